//! Writes a hook's command line.
//!
//! Invariant: sh, bash and PowerShell read the line as the same words. On Windows a client may use either of the
//! last two without saying which, and Cursor and VS Code run Claude Code's hooks with shells of their own.

use crate::system::host::Platform;

/// Joins words that each begin with a letter, a dash or a slash, as absolute paths and flags do.
///
/// Only the parts of a path that need it are quoted, since PowerShell takes a word that begins with a quote for a
/// string and not a command.
pub fn join(words: &[String]) -> String {
    let quote_word = |word: &String| word.split('/').map(quote_part).collect::<Vec<_>>().join("/");
    words.iter().map(quote_word).collect::<Vec<_>>().join(" ")
}

fn quote_part(part: &str) -> String {
    if part.chars().all(|c| c.is_alphanumeric() || "._-:+".contains(c)) {
        return part.into();
    }
    // The shells share no escape character, so each character goes in the quotes that leave it alone. This also
    // parts `$` from the name after it, which Gemini CLI would expand before any shell saw the line.
    let mark = |c: &char| if "$`\\!\"“”„".contains(*c) { '\'' } else { '"' };
    let characters: Vec<char> = part.chars().collect();
    let mut quoted = String::new();
    for run in characters.chunk_by(|a, b| mark(a) == mark(b)) {
        quoted.push(mark(&run[0]));
        quoted.extend(run);
        quoted.push(mark(&run[0]));
    }
    quoted
}

/// The process that runs `line` as a client would.
pub fn invocation(platform: Platform, line: &str) -> Vec<String> {
    let shell: &[&str] = match platform {
        Platform::Windows => &["powershell.exe", "-NoProfile", "-NonInteractive", "-Command"],
        Platform::Linux | Platform::MacOs => &["/bin/sh", "-c"],
    };
    shell.iter().copied().chain([line]).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(path: &str, quoted: &str) {
        let words = vec![path.to_owned(), "hook".to_owned()];
        assert_eq!(join(&words), format!("{quoted} hook"));
        assert_eq!(shlex::split(&join(&words)), Some(words));
    }

    #[test]
    fn only_awkward_parts_are_quoted() {
        check("/usr/bin/sayonce", "/usr/bin/sayonce");
        check("C:/Users/Zoë/sayonce.exe", "C:/Users/Zoë/sayonce.exe");
        check("C:/Program Files (x86)/sayonce.exe", r#"C:/"Program Files (x86)"/sayonce.exe"#);
        check("/home/O'Neil $HOME/sayonce", r#"/home/"O'Neil "'$'"HOME"/sayonce"#);
        check(r#"/a"b\`c`!/sayonce"#, r#"/"a"'"'"b"'\`'"c"'`!'/sayonce"#);
    }
}
