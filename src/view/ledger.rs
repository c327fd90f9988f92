//! What was stored, as a reconciliation job finds it afterwards.
//!
//! The job sees only the ledger. It flags a task when an earlier one has the same account and text
//! and is within its window. The run knows which tasks really are duplicates.

use std::collections::BTreeMap;

use super::phrase::{Phrase, Tone};
use super::story::Story;
use crate::event::{CallId, Effect, Kind, StoreEvent, TaskId};
use crate::scenario::settings::Reword;
use crate::scenario::{OperationId, Span, Time};

#[derive(Clone, Debug, Default)]
pub struct Ledger {
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub id: TaskId,
    pub at: Time,
    pub operation: OperationId,
    pub account: String,
    pub title: String,
    /// Which rewording of its title it has, from 1, if the client rewords.
    pub wording: Option<usize>,
    pub is_duplicate: bool,
    /// How long before it the last task with the same account and text was written.
    pub since_its_like: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    /// Meant, and left alone.
    Kept,
    Caught,
    Missed,
    /// Meant, and flagged all the same.
    Accused,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reconciliation {
    pub caught: usize,
    pub missed: usize,
    pub accused: usize,
}

impl Ledger {
    /// The tasks created in the first `beats` beats.
    pub fn new(story: &Story, beats: usize) -> Self {
        let reword = story.scenario().settings.client.reword;
        let mut wordings = BTreeMap::new();
        let mut last_written = BTreeMap::new();
        let mut entries = Vec::new();
        for beat in &story.beats()[..beats] {
            for event in story.events_of(beat) {
                let Kind::Store(request, StoreEvent::Wrote { effect: Effect::Created(id), .. }) = event.kind else {
                    continue;
                };
                let (call, attempt) =
                    story.request(beat.operation, request).map_or((CallId(1), 1), |it| (it.call, it.attempt));
                let author = match reword {
                    Reword::Never => None,
                    Reword::PerCall => Some((beat.operation, call, 1)),
                    Reword::PerAttempt => Some((beat.operation, call, attempt)),
                };
                let fresh = wordings.len() + 1;
                let wording = author.map(|author| *wordings.entry(author).or_insert(fresh));
                let operation = story.trace().operation(beat.operation);
                let its_like = last_written.insert((&operation.account, &operation.title, wording), beat.at);
                entries.push(Entry {
                    id,
                    at: beat.at,
                    operation: beat.operation,
                    account: operation.account.clone(),
                    title: operation.title.clone(),
                    wording,
                    is_duplicate: beat.outcome.writes > 1,
                    since_its_like: its_like.map(|earlier| beat.at - earlier),
                });
            }
        }
        Self { entries }
    }

    pub fn reconcile(&self, window: Span) -> Reconciliation {
        let count = |judgement| self.entries.iter().filter(|entry| entry.judge(window) == judgement).count();
        Reconciliation {
            caught: count(Judgement::Caught),
            missed: count(Judgement::Missed),
            accused: count(Judgement::Accused),
        }
    }
}

impl Entry {
    pub fn judge(&self, window: Span) -> Judgement {
        match (self.since_its_like.is_some_and(|since| since <= window), self.is_duplicate) {
            (false, false) => Judgement::Kept,
            (true, true) => Judgement::Caught,
            (false, true) => Judgement::Missed,
            (true, false) => Judgement::Accused,
        }
    }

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
