//! Memories as a terminal shows them.

use sayonce_memory::record::content::Scope;
use sayonce_memory::record::memory::Memory;
use sayonce_memory::record::tier::{Tier, Voice};
use sayonce_memory::record::time::Zone;
use sayonce_memory::store::recall::{Caveats, Found};
use sayonce_text::words::{one_line, shorten};

use super::{Console, Style};
use crate::front::history::Reader;

/// `show` has the rest.
const LINE_BYTES: usize = 240;

impl Console {
    /// One memory on one line.
    pub fn memory_line(&self, memory: &Memory, caveats: &Caveats) -> String {
        let states = [
            (memory.scope == Scope::User, "all projects"),
            (memory.pinned, "pinned"),
            (memory.done, "done"),
            (memory.tier() == Tier::Candidate, "candidate"),
            (memory.voice() == Voice::Relayed, "agent's wording"),
            (memory.retired.as_ref().is_some_and(|it| it.replaced_by.is_none()), "forgotten"),
            (memory.retired.as_ref().is_some_and(|it| it.replaced_by.is_some()), "replaced"),
        ];
        let mut notes: Vec<_> = states.iter().filter(|(holds, _)| *holds).map(|(_, note)| note.to_string()).collect();
        if caveats.expired.is_none() {
            notes.extend(memory.until.map(|until| format!("until {}", until.date(&self.zone))));
        }
        if memory.repeats > 0 {
            notes.push(format!("said {} times", memory.repeats.saturating_add(1)));
        }
        notes.extend(caveats.phrases());
        let notes = match notes.is_empty() {
            true => String::new(),
            false => self.paint(Style::Yellow, format!(" [{}]", one_line(&notes.join("; ")))),
        };
        let id = self.paint(Style::Cyan, &memory.id);
        let date = self.paint(Style::Dim, memory.time.date(&self.zone));
        let label = if memory.is_turn() { "turn" } else { memory.kind.name() };
        format!("{id}  {date}  {label:<10}  {}{notes}", shorten(&memory.sentence(), LINE_BYTES))
    }

    pub fn memory_lines<'a>(&self, memories: impl IntoIterator<Item = &'a Memory>) -> Vec<String> {
        memories.into_iter().map(|memory| self.memory_line(memory, &Caveats::default())).collect()
    }

    /// Each signal's part of a score, and how near the match is to being injected.
    pub fn explanation_line(&self, found: &Found) -> String {
        let Found { score, evidence, needed, .. } = found;
        let signals: Vec<_> = found.signals.iter().map(|(name, part)| format!("{name} {part:+.2}")).collect();
        let signals = signals.join(", ");
        let matched = one_line(&found.matched.join(" "));
        let matched = if matched.is_empty() { String::new() } else { format!("; matched: {matched}") };
        let line = format!("    score {score:.2} ({signals}); evidence {evidence:.2}, {needed:.2} to inject{matched}");
        self.paint(Style::Dim, line)
    }
}

impl Reader for Console {
    fn zone(&self) -> &Zone {
        &self.zone
    }

    fn id(&self, memory: &Memory) -> String {
        self.paint(Style::Cyan, &memory.id) + " "
    }

    fn heading(&self, text: String) -> String {
        format!("\n{}", self.paint(Style::Bold, text))
    }

    fn memory(&self, memory: &Memory, caveats: &Caveats) -> String {
        self.memory_line(memory, caveats)
    }
}
