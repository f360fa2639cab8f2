//! The part of a session that one episode came from, as an LLM reads it.

use std::collections::BTreeSet;

use sayonce_text::calls::Action;
use serde_json::{Value, json};

use crate::record::id::Id;
use crate::record::time::Time;
use crate::session::event::{Event, Happening, Step, scrub};
use crate::session::learn::Learner;

const WORDS_BYTES: usize = 3000;
const STEP_BYTES: usize = 300;
/// Kept free for the line that says how much was left out.
const OMISSION_BYTES: usize = 40;

pub struct Story {
    pub session: Id,
    /// `None` for a session of talk alone, which may still hold decisions.
    pub episode: Option<Id>,
    pub events: Vec<Event>,
}

fn step_line(step: &Step) -> Value {
    let brief = |text: &str| scrub(text, STEP_BYTES);
    let mut line = match &step.action {
        Action::Shell { command } => json!({ "ran": brief(command) }),
        Action::Edit { path, added, .. } => json!({ "edited": brief(path), "wrote": brief(added) }),
        Action::Delete { path } => json!({ "deleted": brief(path) }),
        Action::Read { path } => json!({ "read": brief(path) }),
    };
    if let Some(failure) = &step.failure {
        line["failed"] = brief(&failure.line).into();
    }
    line
}

impl Story {
    /// Divides a session as the learner does. Talk goes with the work that follows it, or else with the last.
    pub fn split(session: &Id, events: Vec<Event>) -> Vec<Self> {
        let mut learner = Learner::new(session.clone());
        let mut stories = Vec::<Self>::new();
        let mut loose = Vec::new();
        let mut attach = |episode: Option<Id>, loose: &mut Vec<Event>| match stories.last_mut() {
            Some(last) if episode.is_none() || last.episode == episode => last.events.append(loose),
            _ => stories.push(Self { session: session.clone(), episode, events: std::mem::take(loose) }),
        };
        for event in events {
            learner.observe(&event);
            // A prompt closes the turn before it, and a reply its own.
            let (before, after) = match event.what {
                Happening::Prompt { .. } => (None, Some(event)),
                _ => (Some(event), None),
            };
            loose.extend(before);
            if let Some(episode) = learner.take_grown() {
                attach(Some(episode), &mut loose);
            }
            loose.extend(after);
        }
        learner.close_turn();
        attach(learner.take_grown(), &mut loose);
        stories.retain(|story| story.steps() > 0);
        stories
    }

    /// Its prompts and tool calls.
    pub fn steps(&self) -> usize {
        let is_step = |it: &&Event| matches!(it.what, Happening::Prompt { .. } | Happening::Did(_));
        self.events.iter().filter(is_step).count()
    }

    pub(super) fn time(&self) -> Time {
        self.events.last().map(|event| event.at).unwrap_or_default()
    }

    pub(super) fn typed(&self) -> impl Iterator<Item = &str> {
        self.events.iter().filter_map(|event| match &event.what {
            Happening::Prompt { text } | Happening::Feedback { text, .. } => Some(text.as_str()),
            _ => None,
        })
    }

    pub(super) fn shown(&self) -> BTreeSet<&Id> {
        let shown = self.events.iter().filter_map(|event| match &event.what {
            Happening::Shown { memory, .. } => Some(memory),
            _ => None,
        });
        shown.collect()
    }

    /// One line of JSON an event, so that nothing in the session can pass for an instruction's frame. Past
    /// `max_bytes`, tool calls give way to words, and the middle to the ends.
    pub fn text(&self, max_bytes: usize) -> String {
        let words = |text: &str| scrub(text, WORDS_BYTES.min(max_bytes / 4));
        let line = |event: &Event| match &event.what {
            Happening::Prompt { text } if !text.is_empty() => Some((false, json!({ "user": words(text) }))),
            Happening::Reply { text, .. } if !text.is_empty() => Some((false, json!({ "agent": words(text) }))),
            Happening::Feedback { text, call } => {
                Some((false, json!({ "user": words(text), "rejecting": words(call) })))
            }
            Happening::Did(step) => Some((true, step_line(step))),
            _ => None,
        };
        let lines: Vec<_> =
            self.events.iter().filter_map(line).map(|(is_step, it)| (is_step, format!("{it}\n"))).collect();
        let mut order: Vec<usize> = (0..lines.len()).collect();
        order.sort_by_key(|&at| (lines[at].0, at.min(lines.len() - 1 - at)));
        let mut room = max_bytes.saturating_sub(OMISSION_BYTES);
        order.retain(|&at| room.checked_sub(lines[at].1.len()).map(|left| room = left).is_some());
        order.sort_unstable();
        let omission = Some(lines.len() - order.len()).filter(|&count| count > 0);
        let omission = omission.map(|count| format!("{}\n", json!({ "events_left_out": count })));
        order.iter().map(|&at| lines[at].1.as_str()).chain(omission.as_deref()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `>words` is a prompt, `<words` a reply, and anything else a file that was written.
    fn split(script: &[&str]) -> Vec<Story> {
        let happening = |line: &&str| match line.split_at(1) {
            (">", text) => Happening::prompt(text),
            ("<", text) => Happening::reply(text),
            _ => {
                let action = Action::Edit { path: line.to_string(), added: "x".repeat(200), removed: String::new() };
                Happening::Did(Step {
                    action,
                    root: "/p".into(),
                    cwd: "/p".into(),
                    failure: None,
                    is_untold: false,
                    symbols: vec![],
                    commit: None,
                })
            }
        };
        Story::split(&Id::derived(&[]), script.iter().map(|it| Event { at: Time(1), what: happening(it) }).collect())
    }

    #[test]
    fn talk_goes_with_the_work_that_follows() {
        let rounding = [">Round invoice prices down to whole cents", "price.ts", "<Prices are rounded."];
        let talk = [">Which queue suits our email delivery retries?", "<SQS would."];
        let queue = [">Move email delivery retries onto that queue", "mail.ts", ">thanks"];
        let stories = split(&[&rounding[..], &talk, &queue].concat());
        assert_eq!(stories.iter().map(|it| it.events.len()).collect::<Vec<_>>(), [3, 5]);
        assert!(stories[0].episode.is_some() && stories[0].episode != stories[1].episode);
        assert_eq!(split(&talk).iter().map(|it| &it.episode).collect::<Vec<_>>(), [&None]);
        assert!(split(&[]).is_empty());
    }

    #[test]
    fn a_long_story_keeps_its_words_and_says_what_it_lost() {
        let story = split(&[&[">Rename every model"][..], &["a.ts"; 500], &["<All renamed."]].concat()).remove(0);
        for max_bytes in [1000, 5000, 24_000] {
            let text = story.text(max_bytes);
            assert!(text.len() <= max_bytes && text.len() > max_bytes / 2);
            assert!(["Rename every model", "All renamed.", "events_left_out"].iter().all(|it| text.contains(it)));
        }
    }
}
