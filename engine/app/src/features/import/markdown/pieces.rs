//! Cuts Markdown into the pieces that each say one thing: paragraphs, and the items of lists.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::features::team::section;

/// Each piece repeats its heading and its lead-in, so longer ones are pieces of their own.
const MAX_HEADING_BYTES: usize = 300;
const MAX_LEAD_IN_BYTES: usize = 1000;
/// A paragraph that is only one of these goes on with the rule before it.
const LABELS: &[&str] =
    &["example", "examples", "for example", "good", "bad", "correct", "incorrect", "wrong", "right", "instead"];

#[derive(Debug, Default)]
pub struct Piece {
    /// Where it starts in the text, in bytes.
    pub offset: usize,
    /// The headings above it, the nearest last.
    pub headings: Vec<String>,
    /// Whether the first of them is the title of the whole text.
    pub has_title: bool,
    pub text: String,
    pub is_item: bool,
    /// Whether its box is ticked, if it has one.
    pub is_ticked: Option<bool>,
}

impl Piece {
    fn has_label(&self) -> bool {
        self.text.rsplit_once('\n').is_some_and(|(_, last)| is_label(last))
    }
}

#[derive(Default)]
struct Cutter {
    pieces: Vec<Piece>,
    headings: Vec<(usize, String)>,
    /// Where each heading of the first level starts.
    top_headings: Vec<usize>,
    /// Whether the last piece is in the present section.
    has_neighbour: bool,
    /// The paragraph that the present list continues, such as `Never:`.
    lead_in: Option<String>,
}

/// The text of a block, without the marker and the indentation that only placed it in a list.
fn item_text(item: &str) -> String {
    let marked = item.trim_start();
    let text = marked.trim_start_matches(|c: char| c.is_ascii_digit()).get(1..).unwrap_or_default().trim_start();
    let width = item.len() - text.len();
    let outdented =
        |line: &str| line[(line.len() - line.trim_start_matches([' ', '\t']).len()).min(width)..].to_owned();
    text.lines().map(outdented).collect::<Vec<_>>().join("\n")
}

/// Comments are notes to the file's editors. One inside code is code. The team's section goes like a comment, since its
/// memories come in by `trust`.
fn comments(text: &str) -> Vec<Range<usize>> {
    let starts = Parser::new(text).into_offset_iter().filter_map(|(event, range)| match event {
        Event::Html(html) | Event::InlineHtml(html) => Some(range.start + html.find("<!--")?),
        _ => None,
    });
    let teams = section::find(text).ok().flatten();
    let mut comments: Vec<Range<usize>> = Vec::new();
    for start in starts {
        if let Some(teams) = teams.as_ref().filter(|teams| teams.start == start) {
            comments.push(teams.clone());
        }
        if comments.last().is_some_and(|last| start < last.end) {
            continue;
        }
        let Some(len) = text[start..].find("-->") else { break };
        comments.push(start..start + len + 3);
    }
    comments
}

impl Cutter {
    fn push(&mut self, offset: usize, text: &str) {
        let text = text.trim().lines().map(str::trim_end).collect::<Vec<_>>().join("\n");
        if !text.is_empty() {
            let headings = self.headings.iter().map(|(_, words)| words.clone()).collect();
            let text = self.lead_in.as_ref().map_or(text.clone(), |lead_in| format!("{lead_in} {text}"));
            self.pieces.push(Piece { offset, headings, text, ..Piece::default() });
            self.has_neighbour = true;
        }
    }

    fn heading(&mut self, offset: usize, level: usize, source: &str) {
        let source = source.trim();
        let above_rule = source.rsplit_once('\n').map(|(words, _)| words.trim());
        let words = above_rule.unwrap_or(source).trim_matches('#');
        // A line of `---` right under a paragraph was meant to close it.
        let is_paragraph = above_rule.is_some_and(|it| it.contains('\n') || it.ends_with(['.', '!', '。']));
        if is_paragraph || words.len() > MAX_HEADING_BYTES {
            return self.push(offset, words);
        }
        if level == 1 {
            self.top_headings.push(offset);
        }
        self.headings.retain(|(outer, _)| *outer < level);
        self.headings.push((level, words.trim_matches([' ', '\t', '*', ':']).to_owned()));
        self.has_neighbour = false;
    }

    fn item(&mut self, offset: usize, source: &str) {
        let text = item_text(source);
        let boxes = [("[ ] ", false), ("[x] ", true), ("[X] ", true)];
        let boxed = boxes.iter().find_map(|(mark, is_ticked)| Some((text.strip_prefix(mark)?, *is_ticked)));
        self.push(offset, boxed.map_or(&text, |(rest, _)| rest));
        if let Some(piece) = self.pieces.last_mut().filter(|piece| piece.offset == offset) {
            piece.is_item = true;
            piece.is_ticked = boxed.map(|(_, is_ticked)| is_ticked);
        }
    }

    /// Code, tables and the steps of a procedure belong to the words before them.
    fn attach(&mut self, offset: usize, source: &str) {
        match self.pieces.last_mut() {
            Some(piece) if self.has_neighbour => {
                piece.text.extend(source.trim_end().lines().flat_map(|line| ["\n", line.trim_end()]))
            }
            _ => self.push(offset, source),
        }
    }

    fn is_introduced(&self) -> bool {
        self.has_neighbour && self.pieces.last().is_some_and(|it| it.text.trim_end_matches('*').ends_with([':', '：']))
    }
}

fn is_label(text: &str) -> bool {
    LABELS.contains(&text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().as_str())
}

/// `is_one` tells whether a list stays in one piece with the words that lead into it.
pub fn pieces(text: &str, is_one: impl Fn(&str, &str) -> bool) -> Vec<Piece> {
    let mut bytes = text.as_bytes().to_vec();
    for comment in comments(text) {
        bytes[comment].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = 0);
    }
    // Blanking keeps every offset. A block that held only a comment comes out empty.
    let blanked = String::from_utf8_lossy(&bytes);
    let mut cutter = Cutter::default();
    let mut taken_to = 0;
    let mut list_end = 0;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        let offset = range.start;
        let source = || blanked[range.clone()].replace('\0', "");
        cutter.lead_in.take_if(|_| offset >= list_end);
        match event {
            _ if offset < taken_to => continue,
            Event::Start(Tag::Heading { level, .. }) => cutter.heading(offset, level as usize, &source()),
            Event::Start(Tag::List(Some(_))) if cutter.is_introduced() => cutter.attach(offset, &source()),
            Event::Start(Tag::List(_))
                if cutter.is_introduced()
                    && cutter.pieces.last().is_some_and(|it| it.has_label() || is_one(&it.text, &source())) =>
            {
                cutter.attach(offset, &source())
            }
            Event::Start(Tag::Paragraph) if is_label(&source()) => cutter.attach(offset, &source()),
            Event::Start(Tag::List(_)) => {
                let is_introduced = cutter.is_introduced();
                let lead_in = cutter.pieces.pop_if(|it| is_introduced && it.text.len() <= MAX_LEAD_IN_BYTES);
                cutter.lead_in = lead_in.map(|it| it.text);
                list_end = range.end;
                continue;
            }
            Event::Start(Tag::Item) => cutter.item(offset, &source()),
            Event::Start(Tag::CodeBlock(_) | Tag::Table(_)) => cutter.attach(offset, &source()),
            Event::Start(_) => cutter.push(offset, &source()),
            _ => continue,
        }
        taken_to = range.end;
    }
    if let [title] = cutter.top_headings[..] {
        cutter.pieces.iter_mut().for_each(|piece| piece.has_title = piece.offset > title);
    }
    cutter.pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(markdown: &str, expected: &[&str]) {
        let found =
            pieces(markdown, |_, _| false).into_iter().map(|it| [it.headings, vec![it.text]].concat().join(" > "));
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn paragraphs_and_items_are_pieces() {
        check(
            "# A\none\ntwo\n\n* x\n  - y\n* z\n\nB\n---\n1. p\n2) q\n# C\nr",
            &["A > one\ntwo", "A > x\n- y", "A > z", "A > B > p", "A > B > q", "C > r"],
        );
    }

    #[test]
    fn what_leans_on_other_words_keeps_them() {
        check("Never:\n- push\n- rebase\n\n\nFine.\n- x", &["Never: push", "Never: rebase", "Fine.", "x"]);
        check("Use tabs.\n\n**Bad:**\n```\n  x\n```\nGood:\n- y", &["Use tabs.\n**Bad:**\n```\n  x\n```\nGood:\n- y"]);
        check("To release:\n1. tag\n2. push", &["To release:\n1. tag\n2. push"]);
        check("Build it:\n\n```sh\n# all\n- make\n```", &["Build it:\n```sh\n# all\n- make\n```"]);
    }

    #[test]
    fn a_paragraph_above_a_rule_is_no_heading() {
        check("one\ntwo\n---\nNever push.\n---\n# A\nx", &["one\ntwo", "Never push.", "A > x"]);
    }

    #[test]
    fn long_words_are_not_repeated_for_each_item() {
        let long = "word ".repeat(300) + "end:";
        check(&format!("# {long}\n- a\n- b"), &[&long, "a", "b"]);
        check(&format!("{long}\n- a\n- b"), &[&long, "a", "b"]);
    }

    #[test]
    fn comments_are_left_out() {
        check("<!-- é\n\n- old -->\n- kept <!-- why -->\n- `<!-- code -->`", &["kept", "`<!-- code -->`"]);
    }
}
