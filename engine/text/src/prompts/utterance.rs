//! What a person said in one prompt, read once and then asked about.

use super::correction::{self, Caught, Setting, carries};
use super::cues::{self, Cue, Sentence};

/// Any of these makes a sentence worth asking the agent about. It decides, so the list is generous.
const LASTING_CUES: &[Cue] =
    &[Cue::Lasting, Cue::Standing, Cue::Preference, Cue::Rebuke, Cue::Convention, Cue::Prohibition];
const FAULT_CUES: &[Cue] = &[Cue::Rebuke, Cue::Convention, Cue::Prohibition, Cue::Contrast];
/// Fewer words than this say nothing that could last.
const MIN_SUBSTANCE: usize = 3;
/// Raw words are put before the agent as they are, so they must be as short as a rule is.
const MAX_RULE_BYTES: usize = 400;
/// Nobody types more than this twice. It was sent again, with its task.
const MAX_REPEAT_BYTES: usize = 130;
const MAX_MIDDLE_SENTENCES: usize = 4;
const MAX_QUOTE_BYTES: usize = 600;

pub struct Utterance<'a> {
    sentences: Vec<Sentence<'a>>,
}

fn may_last(sentence: &Sentence) -> bool {
    let cues = sentence.cues.iter().filter(|(cue, _)| LASTING_CUES.contains(cue)).count();
    let is_pointed = [Cue::Order, Cue::Rebuke, Cue::Challenge].iter().any(|cue| sentence.has(*cue));
    let needed = if sentence.is_asked() && !is_pointed { 2 } else { 1 };
    cues >= needed && sentence.substance >= MIN_SUBSTANCE && !sentence.has(Cue::Passing)
}

fn is_plain(sentence: &Sentence) -> bool {
    let is_wish = carries(sentence, Cue::Standing) || carries(sentence, Cue::Preference);
    let is_meant_to_last = (is_wish && sentence.has(Cue::Plain)) || sentence.has(Cue::Note);
    is_meant_to_last && !sentence.has(Cue::Narrow) && !sentence.has(Cue::Passing) && !sentence.is_asked()
}

impl<'a> Utterance<'a> {
    /// `typed` is what [`typed_text`](super::typed_text) returned. Pasted logs, code and documents are passed over.
    pub fn read(typed: &'a str) -> Self {
        Self { sentences: cues::read(typed) }
    }

    pub fn correction(&self, setting: Setting) -> Option<Caught> {
        correction::correction(&self.sentences, setting)
    }

    /// Whether it may hold something that will still be true in later tasks.
    pub fn may_last(&self) -> bool {
        match self.sentences.as_slice() {
            // A long prompt is mostly a report or a specification, and has weak cues by chance.
            [first, middle @ .., last] if middle.len() > MAX_MIDDLE_SENTENCES => {
                may_last(first) || may_last(last) || middle.iter().any(is_plain)
            }
            all => all.iter().any(may_last),
        }
    }

    /// Whether these very words, with nothing around them, are a standing wish.
    pub fn is_plainly_standing(&self) -> bool {
        self.bytes() <= MAX_RULE_BYTES && self.sentences.iter().any(is_plain)
    }

    /// Whether these very words could guide another session, once they have recurred. A task that is sent again, or
    /// output that is pasted again, could not.
    pub fn could_stand(&self) -> bool {
        let finds_fault = |it: &Sentence| FAULT_CUES.iter().any(|cue| it.has(*cue));
        let is_work = self.sentences.iter().any(|it| it.has(Cue::Task));
        self.bytes() <= MAX_REPEAT_BYTES && self.instructs() && !is_work && self.sentences.iter().any(finds_fault)
    }

    fn bytes(&self) -> usize {
        self.sentences.iter().map(|it| it.text.len()).sum()
    }

    /// Whether it tells the agent something, and does not merely ask, or speak of the moment.
    pub fn instructs(&self) -> bool {
        let is_passing = |it: &Sentence| it.is_asked() || it.has(Cue::Passing) || it.has(Cue::Report);
        !self.sentences.is_empty() && !self.sentences.iter().any(is_passing)
    }

    /// The sentences that a person might have to say again in another session.
    pub fn requests(&self) -> impl Iterator<Item = &'a str> {
        let is_request = |it: &&Sentence| {
            let only_inquires = (it.is_asked() && !it.has(Cue::Order)) || it.has(Cue::Inquiry);
            !only_inquires && !it.has(Cue::Report) && !it.text.ends_with([':', '：'])
        };
        self.sentences.iter().filter(is_request).map(|it| it.text)
    }

    /// The requests that plainly tell the agent what to do, or how. A heading, a link or a remark does not.
    pub fn demands(&self) -> impl Iterator<Item = &'a str> {
        let is_demand = |it: &&Sentence| {
            let leads_up = it.text.trim_end_matches('\\').ends_with(':');
            !leads_up && (it.has(Cue::Order) || it.has(Cue::Task) || may_last(it))
        };
        let requests: Vec<_> = self.requests().collect();
        self.sentences.iter().filter(is_demand).map(|it| it.text).filter(move |text| requests.contains(text))
    }

    /// A sentence that asks for new work and says by itself what that is.
    pub fn new_work(&self) -> Option<&'a str> {
        let names_work = |it: &&Sentence| {
            let leans_on_context = it.has(Cue::Referring) || it.has(Cue::Narrow) || it.text.ends_with([':', '：']);
            let is_order = it.has(Cue::Task) || (it.has(Cue::Order) && !it.has(Cue::Inquiry));
            let is_wish = it.text.split(' ').next().is_some_and(|word| ["i", "we"].contains(&&*word.to_lowercase()));
            is_order && !is_wish && !leans_on_context && !it.is_asked() && sayonce_search::terms(it.text).len() >= 2
        };
        self.sentences.iter().find(names_work).map(|it| it.text)
    }

    /// Whole sentences to keep as evidence: all of a short prompt, and the telling ones of a long one.
    pub fn quote(&self) -> String {
        let mut order: Vec<usize> = (0..self.sentences.len()).collect();
        order.sort_by_key(|&at| !may_last(&self.sentences[at]));
        let mut chosen = Vec::new();
        let mut bytes = 0;
        for at in order {
            bytes += self.sentences[at].text.len();
            if bytes > MAX_QUOTE_BYTES && !chosen.is_empty() {
                break;
            }
            chosen.push(at);
        }
        chosen.sort_unstable();
        chosen.iter().map(|&at| self.sentences[at].text).collect::<Vec<_>>().join(" ")
    }
}

/// Whether an agent's reply leaves a question with the user.
pub fn ends_in_question(reply: &str) -> bool {
    let last_line = reply.trim_end().lines().next_back().unwrap_or_default();
    last_line.trim_end_matches(['*', '_', ')']).ends_with(['?', '？']) || last_line.contains("? ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_stand_alone_are_plainly_standing() {
        for text in [
            "Never push to main",
            "From now on, log in JSON.",
            "No, never use floats for prices",
            "I prefer tabs over spaces",
            "Please always run the linter before you commit",
            "Remember that staging is at stage.example.com",
            "以后都用 pnpm，不要用 npm",
        ] {
            assert!(Utterance::read(text).is_plainly_standing(), "{text}");
        }
        for text in [
            "I like Plan B",
            "Could you add a guard so that it cannot crash in the future?",
            "there should always be a row for each order",
            "if the cache is cold, always return 503",
            "Never do that again",
            "No, use a map",
        ] {
            assert!(!Utterance::read(text).is_plainly_standing(), "{text}");
        }
    }

    #[test]
    fn an_answer_corrects_nothing() {
        let answer = Utterance::read("no, only the billing job reads it");
        assert!(answer.correction(Setting::AfterWork).is_some());
        assert!(answer.correction(Setting::AfterQuestion).is_none() && !answer.may_last());
        assert!(Utterance::read("No, and never push to main").correction(Setting::AfterQuestion).is_some());
    }

    #[test]
    fn a_pasted_document_is_nobodys_wish() {
        let plan = "Carry out this plan:\n\n# Retries\n\nNever retry a POST. Always log the attempt.";
        let body = "# Review\n\nAlways read the diff first.\n\n## Output\nNever use tables.";
        for text in [plan, body] {
            let utterance = Utterance::read(text);
            assert!(!utterance.may_last() && utterance.requests().next().is_none(), "{text}");
        }
    }
}
