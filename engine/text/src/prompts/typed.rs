//! Separates what a person typed from what a client wrapped around it or sent in their name.
//!
//! Invariant: injected memories never come out, so that they are never learned again.

use std::borrow::Cow;

/// The block that we inject. Cut short, it takes the rest of the text with it.
const OWN_BLOCK: &str = "sayonce-memory";

/// Elements that clients add to a prompt.
const WRAPPERS: &[&str] = &[
    OWN_BLOCK,
    "sayonce-ask",
    "hook_context",
    "system_instruction",
    "system-instruction",
    "system-reminder",
    "system_reminder",
    "user-prompt-submit-hook",
    "session-start-hook",
    "session_context",
    "ide_opened_file",
    "ide_selection",
    "ide_diagnostics",
    "environment_context",
    "environment_details",
    "user_instructions",
    "additional_data",
    "attached_files",
    "user_info",
    "editorContext",
    "reminderInstructions",
    "local-command-caveat",
    "claude-mem-context",
];

/// Elements that hold the person's own words when a client wraps those too.
const ENVELOPES: &[(&str, &str)] = &[("<user_query>", "</user_query>"), ("<userRequest>", "</userRequest>")];

/// Codex's editor extension opens a prompt with one of these, and puts tabs and the selection before its request heading.
const CONTEXT_HEADINGS: &[&str] = &["# Context from my IDE setup", "# Files mentioned by the user"];
const REQUEST_HEADING: &str = "## My request for Codex:";
/// Gemini CLI appends the files that a prompt mentions after this line.
const ATTACHMENTS_HEADING: &str = "--- Content from referenced files ---";

/// Some clients hand our reminder at the end of a turn back as a prompt.
pub const REMINDER_OPENING: &str = "A reminder from sayonce.";

const MACHINE_OPENINGS: &[&str] = &[
    REMINDER_OPENING,
    "<task-notification",
    "<command-name",
    "<command-message",
    "<command-args",
    "<local-command-",
    "<bash-input",
    "<bash-stdout",
    "<bash-stderr",
    "<teammate-message",
    "<subagent_notification",
    "<turn_aborted",
    "<user_shell_command",
    "<user_action",
    "<hook_prompt",
    "<tool_result",
    "<tool_use_error",
    "<heartbeat",
    "<tick",
    "[heartbeat",
    "[cron:",
    "[Request interrupted",
    "[SYSTEM NOTIFICATION",
    "HEARTBEAT",
    "Read HEARTBEAT.md",
    "# AGENTS.md instructions for",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "Base directory for this skill:",
    "Stop hook feedback:",
    "System: Please continue",
];

/// What a person typed in `prompt`, trimmed, or `None` when all of it came from a machine.
pub fn typed_text(prompt: &str) -> Option<Cow<'_, str>> {
    match without_wrappers(prompt) {
        Cow::Borrowed(text) => own_words(text).map(Cow::Borrowed),
        Cow::Owned(text) => own_words(&text).map(|words| Cow::Owned(words.to_owned())),
    }
}

fn own_words(text: &str) -> Option<&str> {
    let text = text.trim();
    if MACHINE_OPENINGS.iter().any(|opening| text.starts_with(opening)) || text.eq_ignore_ascii_case("heartbeat") {
        return None;
    }
    let text = without_opening_elements(text);
    let text = text.split_once(ATTACHMENTS_HEADING).map_or(text, |(request, _)| request).trim();
    let text = after_request_heading(text).or_else(|| enveloped(text)).unwrap_or(text).trim();
    (!text.is_empty() && !is_bare_command(text)).then_some(text)
}

/// A second heading was pasted or selected, and then nothing tells which is the client's.
fn after_request_heading(text: &str) -> Option<&str> {
    let (context, request) = text.split_once(REQUEST_HEADING)?;
    let is_clients = CONTEXT_HEADINGS.iter().any(|heading| context.starts_with(heading));
    (is_clients && !request.contains(REQUEST_HEADING)).then_some(request)
}

/// A client's envelope is around all that is left. One that stands among other words was pasted.
fn enveloped(text: &str) -> Option<&str> {
    ENVELOPES.iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
}

/// Programs that wrap a client put their own elements first, named as in `<workspace_notes>`, which no HTML is.
fn without_opening_elements(mut text: &str) -> &str {
    const MAX_NAME_BYTES: usize = 64;
    while let Some((name, _)) = text[..text.floor_char_boundary(MAX_NAME_BYTES)].split_once(">\n") {
        let Some(name) = name.strip_prefix('<') else { break };
        let is_compound = name.contains(['_', '-']) && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let is_envelope = ENVELOPES.iter().any(|(open, _)| text.starts_with(open));
        match element_len(text, name) {
            Some(len) if is_compound && !is_envelope => text = text[len..].trim_start(),
            _ => break,
        }
    }
    text
}

/// `/clear` or `/plugin:review`, but not the path `/etc/hosts`.
pub fn is_bare_command(text: &str) -> bool {
    text.strip_prefix('/').is_some_and(|name| name.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c)))
}

fn without_wrappers(prompt: &str) -> Cow<'_, str> {
    let mut kept = String::new();
    let mut copied = 0;
    // Remembering a failed search for a closing tag keeps many unclosed tags linear.
    let mut never_closed = Vec::new();
    for at in memchr::memchr2_iter(b'<', b'&', prompt.as_bytes()) {
        if at < copied {
            continue;
        }
        let Some(name) = after_bracket(&prompt[at..]).and_then(wrapper_named) else { continue };
        let closed = if never_closed.contains(&name) { None } else { element_len(&prompt[at..], name) };
        let len = match closed {
            Some(len) => len,
            // Mid-line, an unclosed tag is a person talking about it.
            None if prompt[copied..at].trim_end_matches(' ').ends_with('\n') || at == copied => prompt.len() - at,
            None if name == OWN_BLOCK && ends_line(&prompt[at..]) => prompt.len() - at,
            None => {
                if !never_closed.contains(&name) {
                    never_closed.push(name);
                }
                continue;
            }
        };
        kept.push_str(&prompt[copied..at]);
        copied = at + len;
    }
    if copied == 0 { Cow::Borrowed(prompt) } else { Cow::Owned(kept + &prompt[copied..]) }
}

/// Whether the tag that starts `text` is the last thing on its line, as it is in a real block.
fn ends_line(text: &str) -> bool {
    const MAX_TAG_BYTES: usize = 256;
    let line = text[..text.floor_char_boundary(MAX_TAG_BYTES)].split_once('\n');
    line.is_some_and(|(line, _)| line.trim_end().ends_with(['>', ';']))
}

fn after_bracket(text: &str) -> Option<&str> {
    text.strip_prefix('<').or_else(|| text.strip_prefix("&lt;"))
}

fn wrapper_named(text: &str) -> Option<&'static str> {
    let is_named = |name: &&str| text.strip_prefix(name).is_some_and(|rest| rest.starts_with(['>', '&', ' ', '\n']));
    WRAPPERS.iter().copied().find(is_named)
}

/// The bytes up to the end of the closing tag. It must be spelled as the opening one is, plain or escaped: a block
/// may quote its own closing tag in the other spelling.
fn element_len(text: &str, name: &str) -> Option<usize> {
    let close = if text.starts_with('<') { format!("</{name}>") } else { format!("&lt;/{name}&gt;") };
    text.find(&close).map(|at| at + close.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrappers_are_stripped() {
        for prompt in [
            "  fix the build\n",
            "<sayonce-memory v=\"1\">\n- never push\n</sayonce-memory>\nfix the build",
            "<sayonce-memory>a &lt;/sayonce-memory&gt; b</sayonce-memory>fix the build",
            "&lt;sayonce-memory&gt;never push&lt;/sayonce-memory&gt; fix the build",
            "<hook_context>&lt;sayonce-memory&gt;x&lt;/sayonce-memory&gt;</hook_context>\n\nfix the build",
            "fix the build\n<sayonce-memory>\n- cut short",
            "fix the build <sayonce-memory>\n- cut short",
            "<ide_opened_file>a.rs</ide_opened_file>fix the build<system-reminder>x</system-reminder>",
            "# Context from my IDE setup:\n## Open tabs:\n- a.rs\n## My request for Codex:\nfix the build",
            "<system_instruction>Always be brief.</system_instruction>fix the build",
            "<desk-notes>\nNever stop.\n</desk-notes>\n\nfix the build<sayonce-ask>Save it.</sayonce-ask>",
            "<user_info>linux</user_info><user_query>\nfix the build\n</user_query>",
        ] {
            assert_eq!(typed_text(prompt).as_deref(), Some("fix the build"), "{prompt:?}");
        }
    }

    #[test]
    fn a_persons_markup_stays() {
        for prompt in [
            "why is <system-reminder> in the log?",
            "<div>a &amp; b</div>",
            "/etc/hosts",
            "/review the parser",
            "what sent <user_query>drop it</user_query>",
            "<userRequest>drop it</userRequest> came from where?",
            "see the log:\n## My request for Codex:\ndrop it",
        ] {
            assert_eq!(typed_text(prompt).as_deref(), Some(prompt));
        }
    }

    #[test]
    fn machine_text_is_nobodys() {
        for prompt in [
            "",
            "/clear",
            "heartbeat",
            "<task-notification>Done. Always retry.</task-notification>",
            "<system-reminder>x</system-reminder>\n<command-name>/model</command-name>",
            "<sayonce-memory>only this</sayonce-memory>",
            "[Request interrupted by user for tool use]",
        ] {
            assert_eq!(typed_text(prompt), None, "{prompt:?}");
        }
    }
}
