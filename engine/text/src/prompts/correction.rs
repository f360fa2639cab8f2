//! Decides whether a prompt corrects the agent or states a standing wish, by weighing the cues in it.
//!
//! Invariant: a correction is contextual unless the person plainly made it standing. A wrong rule is shown in every
//! later session, where a wrong correction is shown only on a similar task.

use std::collections::BTreeSet;

use super::cues::{Cue, Sentence};
use super::is_chatter;

/// A correction found in a prompt.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caught {
    /// The person's own sentences that carry it, without pasted logs or code blocks.
    pub words: String,
    pub sort: Sort,
    /// The sentences beside it that ask for new work.
    pub request: Option<String>,
}

/// How widely a correction applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    /// To tasks like the one corrected.
    Contextual,
    /// Always: "never ...", "from now on ...".
    Rule,
    /// Always, as a taste: "I prefer ...".
    Preference,
    /// Wherever its subject comes up: "remember that ...".
    Reminder,
}

/// What came before the words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Setting {
    /// The agent has done nothing yet.
    #[default]
    Opening,
    AfterWork,
    /// The agent ended on a question, so a "no" answers it and finds no fault.
    AfterQuestion,
}

/// Evidence for a correction: a cue, its weight, and whether it counts when the agent has done nothing yet.
const EVIDENCE: &[(Cue, usize, bool)] = &[
    (Cue::Standing, 6, true),
    (Cue::Preference, 6, true),
    (Cue::Rebuke, 5, true),
    (Cue::Convention, 3, true),
    (Cue::Prohibition, 2, true),
    (Cue::Contrast, 2, false),
];
const MAX_HINTS: usize = 2;
const ENOUGH: usize = 2;

/// In a request for new work, "don't" and "instead of" are part of the specification.
const TASK_DOUBT: usize = 3;
const REPORT_DOUBT: usize = 1;
/// The longer a prompt, the likelier that it holds a cue by chance: one more point is needed for this many words.
const WORDS_PER_DOUBT: usize = 35;
const MAX_LENGTH_DOUBT: usize = 4;

/// "That's wrong" teaches nothing without this many words more.
const MIN_SUBSTANCE: usize = 2;
/// A shorter request cannot say what it is about.
const MIN_REQUEST: usize = 3;
/// In a prompt of at most this many sentences, those without a cue explain those with one.
const SHORT_PROMPT: usize = 3;

pub(super) fn correction(sentences: &[Sentence], setting: Setting) -> Option<Caught> {
    let has_work_to_correct = match setting {
        Setting::Opening => false,
        Setting::AfterWork => true,
        Setting::AfterQuestion => !sentences.first().is_some_and(opens_with_answer),
    };
    if weight(sentences, has_work_to_correct) < ENOUGH + doubt(sentences) {
        return None;
    }
    let is_standing = |it: &Sentence, cue| carries(it, cue) && !it.has(Cue::Narrow) && !it.has(Cue::Passing);
    let (sort, chosen) = [(Cue::Standing, Sort::Rule), (Cue::Preference, Sort::Preference)]
        .into_iter()
        .find(|(cue, _)| sentences.iter().any(|it| is_standing(it, *cue)))
        .map_or_else(
            || (if is_note(sentences) { Sort::Reminder } else { Sort::Contextual }, contextual_sentences(sentences)),
            |(_, sort)| (sort, standing_sentences(sentences)),
        );
    let substance: usize = chosen.iter().map(|it| it.substance).sum();
    let words = chosen.iter().map(|it| it.text).collect::<Vec<_>>().join(" ");
    let is_request = |it: &&Sentence| {
        let is_new_work = it.has(Cue::Task) && !it.has(Cue::Referring) && it.substance >= MIN_REQUEST;
        is_new_work && !chosen.iter().any(|kept| std::ptr::eq(*kept, *it))
    };
    let request = sentences.iter().filter(is_request).map(|it| it.text).collect::<Vec<_>>().join(" ");
    let request = Some(request).filter(|it| !it.is_empty());
    (substance >= MIN_SUBSTANCE && !is_chatter(&words)).then_some(Caught { words, sort, request })
}

/// "No, …" or "yes, …", in any language.
fn opens_with_answer(sentence: &Sentence) -> bool {
    let opening = sentence.text.split([',', '，', '、', '.', '-', '—']).next().unwrap_or_default();
    is_chatter(opening) || opening.split(' ').next().is_some_and(|word| word.eq_ignore_ascii_case("no"))
}

/// Whether the person only says what is so, and finds no fault.
fn is_note(sentences: &[Sentence]) -> bool {
    let finds_fault = |it: &Sentence| [Cue::Rebuke, Cue::Prohibition, Cue::Standing].iter().any(|cue| it.has(*cue));
    sentences.iter().filter(|it| is_evidence(it)).all(|it| it.has(Cue::Note) && !finds_fault(it))
        && sentences.iter().any(|it| it.has(Cue::Note))
}

/// Whether `cue` is in the sentence and meant: not merely asked about, and not for the moment only.
pub(super) fn carries(sentence: &Sentence, cue: Cue) -> bool {
    let is_wondering = sentence.is_asked() && !sentence.has(Cue::Order);
    sentence.has(cue)
        && match cue {
            Cue::Rebuke => true,
            Cue::Hint => !sentence.has(Cue::Passing) && !sentence.is_asked(),
            Cue::Preference => !is_wondering,
            _ => !is_wondering && !sentence.has(Cue::Passing),
        }
}

fn weight(sentences: &[Sentence], after_agent_work: bool) -> usize {
    let weigh = |&(cue, full, unprompted): &(Cue, usize, bool)| {
        let carriers = sentences.iter().filter(|it| (after_agent_work || unprompted) && carries(it, cue));
        // "It should never do that" says no more than "don't".
        carriers.map(|it| if cue == Cue::Standing && it.has(Cue::Narrow) { ENOUGH } else { full }).max().unwrap_or(0)
    };
    let hinting = sentences.iter().filter(|it| after_agent_work && carries(it, Cue::Hint));
    let hints: BTreeSet<_> =
        hinting.flat_map(|it| &it.cues).filter(|(cue, _)| *cue == Cue::Hint).map(|it| it.1).collect();
    let is_explained = |it: &Sentence| !it.is_asked() && !it.has(Cue::Inquiry) && !it.has(Cue::Harmless);
    let is_challenged = sentences.windows(2).any(|pair| pair[0].has(Cue::Challenge) && is_explained(&pair[1]));
    EVIDENCE.iter().map(weigh).sum::<usize>() + hints.len().min(MAX_HINTS) + usize::from(is_challenged) * ENOUGH
}

fn doubt(sentences: &[Sentence]) -> usize {
    let is_about_new_work = match sentences.iter().find(|it| !it.cues.is_empty() && !is_chatter(it.text)) {
        // "We use Stripe" before a task is its background.
        Some(lead) if lead.has(Cue::Convention) && !lead.has(Cue::Task) => sentences.iter().any(|it| it.has(Cue::Task)),
        lead => lead.is_some_and(|it| it.has(Cue::Task)),
    };
    let words: usize = sentences.iter().map(|it| it.substance).sum();
    usize::from(is_about_new_work) * TASK_DOUBT
        + usize::from(sentences.iter().any(|it| it.has(Cue::Report) && !it.has(Cue::Prohibition))) * REPORT_DOUBT
        + (words / WORDS_PER_DOUBT).min(MAX_LENGTH_DOUBT)
}

fn is_evidence(sentence: &Sentence) -> bool {
    sentence.has(Cue::Challenge) || EVIDENCE.iter().any(|(cue, ..)| carries(sentence, *cue))
}

/// A rule is read without its prompt, so it leaves out what was only about the work at hand.
fn standing_sentences<'a>(sentences: &'a [Sentence<'a>]) -> Vec<&'a Sentence<'a>> {
    let is_standing = |it: &Sentence| carries(it, Cue::Standing) || carries(it, Cue::Preference);
    let is_fragment = |it: &Sentence| is_standing(it) && (it.substance <= 3 || it.text.ends_with([':', '：']));
    let mut in_list = false;
    let belongs = |(at, it): &(usize, &Sentence)| {
        let completes = in_list || sentences.get(at + 1).is_some_and(|next| is_fragment(next) && next.substance <= 2);
        let elaborates = carries(it, Cue::Prohibition) || carries(it, Cue::Convention);
        in_list |= is_fragment(it);
        is_standing(it) || (!it.has(Cue::Task) && !it.is_asked() && (completes || (elaborates && !it.has(Cue::Narrow))))
    };
    sentences.iter().enumerate().filter(belongs).map(|(_, it)| it).collect()
}

fn contextual_sentences<'a>(sentences: &'a [Sentence<'a>]) -> Vec<&'a Sentence<'a>> {
    let belongs = |(at, it): &(usize, &Sentence)| {
        let follows_evidence = sentences[..*at].last().is_some_and(is_evidence);
        let explains = follows_evidence || sentences.len() <= SHORT_PROMPT;
        let is_aside = is_chatter(it.text) || (it.has(Cue::Task) && !follows_evidence) || it.has(Cue::Passing);
        is_evidence(it) || carries(it, Cue::Hint) || (explains && !is_aside)
    };
    sentences.iter().enumerate().filter(belongs).map(|(_, it)| it).collect()
}

#[cfg(test)]
mod tests {
    use super::{Caught, Setting, Sort};
    use crate::prompts::Utterance;

    fn correction(prompt: &str, after_work: bool) -> Option<Caught> {
        Utterance::read(prompt).correction(if after_work { Setting::AfterWork } else { Setting::Opening })
    }

    /// Model-labelled prompts, one a line after its label: `r`ule, `p`reference, `c`ontextual or `-` for none.
    const CASES: &str = include_str!("correction_cases.txt");

    /// Some prompts cannot be told apart by wording, so the cases are held to rates and not one by one.
    #[test]
    fn labelled_prompts_are_sorted_within_the_error_budget() {
        let cases = CASES.lines().filter_map(|line| line.split_once(' '));
        let read = |(label, text): (_, &'static str)| (label, text, correction(&text.replace('⏎', "\n"), true));
        let results: Vec<_> = cases.map(read).collect();
        let check = |labels: &str, max_percent: usize, is_wrong: fn(Option<Sort>) -> bool| {
            let group: Vec<_> = results.iter().filter(|(label, ..)| labels.contains(label)).collect();
            let wrong: Vec<_> =
                group.iter().filter(|(.., caught)| is_wrong(caught.as_ref().map(|it| it.sort))).collect();
            assert!(wrong.len() * 100 <= group.len() * max_percent, "of {}: {wrong:#?}", group.len());
        };
        check("rpc", 4, |sort| sort.is_none());
        check("-", 3, |sort| sort.is_some());
        check("c", 3, |sort| matches!(sort, Some(Sort::Rule | Sort::Preference)));
        check("r", 10, |sort| sort != Some(Sort::Rule));
        check("p", 10, |sort| sort != Some(Sort::Preference));
    }

    #[test]
    fn only_the_correcting_words_are_kept() {
        for (prompt, words) in [
            ("Thanks! Never edit the lock file by hand. Now add a health check.", "Never edit the lock file by hand."),
            ("Wrong table. Invoices are in billing.\n```sql\nselect 1;\n```", "Wrong table. Invoices are in billing."),
            ("TypeError: x is null\n    at f (a.js:1)\nDon't hide it with a cast.", "Don't hide it with a cast."),
            (
                "From now on:\n- squash before merging\n- sign commits",
                "From now on: squash before merging sign commits",
            ),
        ] {
            assert_eq!(correction(prompt, true).map(|it| it.words).as_deref(), Some(words));
        }
    }

    #[test]
    fn pasted_passing_and_specifying_words_are_no_rule() {
        let sort = |prompt| correction(prompt, true).map(|it| it.sort);
        for prompt in [
            "here's the README:\n\nNever use yarn. Always use npm.\n\nsummarize it",
            "Below is their contributing guide:\nNever use yarn.",
            "Never use yarn. Always use npm.\n\ntranslate this to French",
            "Never run git push in this session",
            "Don't commit, I'll do that myself",
            "Add validation: never accept negative amounts",
            "Add an eslint rule: never use var",
            "Always return 404 if the user is missing",
            "Write a function that retries. Never retry on 4xx. Always log the attempt.",
        ] {
            assert_eq!(sort(prompt), None, "{prompt}");
        }
        assert_eq!(sort("Remember that staging is at stage.example.com"), Some(Sort::Reminder));
        for prompt in [
            "Add a health check. And never push to main.",
            "Add a health check. From now on, log in JSON.",
            "Here are my rules:\nNever use yarn.",
            "From today, squash before merging",
            "Never run terraform apply, I'll do that myself",
            "Never commit, I will commit myself",
            "Never push, I will do it",
        ] {
            assert_eq!(sort(prompt), Some(Sort::Rule), "{prompt}");
        }
    }

    #[test]
    fn a_contrast_needs_work_to_correct() {
        assert!(correction("Use a map instead of the list", true).is_some());
        assert!(correction("Use a map instead of the list", false).is_none());
        assert!(correction("Never commit to main", false).is_some());
    }
}
