//! The ledger, and what a reconciliation job makes of it, as lines.

use super::phrase::{Phrase, Tone};
use super::story::Story;
use crate::analysis::{Entry, Judgement, Ledger, Reconciliation};
use crate::scenario::Span;

impl Ledger {
    /// The tasks created in the first `beats` beats.
    pub fn new(story: &Story, beats: usize) -> Self {
        Self::of(story.trace(), story.events_within(beats))
    }
}

impl Entry {
    /// Its id, time, text and what the job makes of it, `columns` wide.
    pub fn phrase(&self, window: Span, columns: usize) -> Phrase {
        let (tone, judgement) = match self.judge(window) {
            Judgement::Kept => (Tone::Plain, ""),
            Judgement::Caught => (Tone::Good, "✓ caught"),
            Judgement::Missed => (Tone::Bad, "✕ missed"),
            Judgement::Accused => (Tone::Caution, "! accused"),
        };
        let wording = self.wording.map(|wording| format!(" (v{wording})")).unwrap_or_default();
        let head = Phrase::new(Tone::Strong, format!("{:>2} ", self.id.0))
            .then(Tone::Faint, format!("{:>8} ", self.at.elapsed().spoken()))
            .and(Phrase::new(Tone::Faint, &self.account).cut(6))
            .then(Tone::Plain, " ");
        let room = columns.saturating_sub(head.width() + 10);
        let text = Phrase::plain(&self.title).cut(room.saturating_sub(wording.len())).then(Tone::Caution, wording);
        head.and(text.padded(room)).then(tone, format!(" {judgement}")).cut(columns)
    }
}

impl Reconciliation {
    pub fn phrase(self) -> Phrase {
        let part = |count: usize, tone, text: &str| {
            Phrase::new(if count > 0 { tone } else { Tone::Plain }, format!("{count} {text}"))
        };
        let parts = [
            part(self.caught, Tone::Good, "caught"),
            part(self.missed, Tone::Bad, "missed"),
            part(self.accused, Tone::Caution, "wrongly accused"),
        ];
        Phrase::joined(parts, ", ")
    }
}
