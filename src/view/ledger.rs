//! The ledger, and what a reconciliation job makes of it, as lines.

use std::collections::BTreeMap;

use super::phrase::{Phrase, Tone};
use super::side::SideView;
use crate::analysis::{Judgement, Reconciliation, StoredTask, StoredTasks};
use crate::event::{ClientEvent, Kind, Message};
use crate::scenario::Span;

/// A line for each attempt in the first `beats` beats: its key, its answer, and how its call ended.
pub(crate) fn client_log(side: &SideView, beats: usize) -> Vec<Phrase> {
    let mut lines: Vec<Phrase> = Vec::new();
    let mut line_of_call = BTreeMap::new();
    for event in side.events_within(beats) {
        let Kind::Client(call, happening) = event.kind else { continue };
        let (tone, text) = match happening {
            ClientEvent::Sent { message: Message::Lookup, .. } => (Tone::Plain, "lookup".to_owned()),
            ClientEvent::Sent { message: Message::Write(None), .. } => (Tone::Plain, "(no key)".to_owned()),
            ClientEvent::Sent { message: Message::Write(Some(key)), .. } => (Tone::of_key(key), side.key_name(key)),
            ClientEvent::Heard { reply, .. } => (Tone::Plain, reply.status.to_string()),
            ClientEvent::TimedOut(_) => (Tone::Caution, "timeout".to_owned()),
            ClientEvent::Ended { told, .. } => (Tone::of_told(told), told.to_string()),
            _ => continue,
        };
        let joint = match happening {
            ClientEvent::Heard { .. } | ClientEvent::TimedOut(_) => ": ",
            ClientEvent::Ended { .. } => ", ",
            _ => " ",
        };
        let starts_line = matches!(happening, ClientEvent::Sent { .. });
        let line = match line_of_call.get(&(event.operation, call)) {
            Some(line) if !starts_line => *line,
            _ => {
                let lead = format!("{:>8} {}", event.at.elapsed().spoken(), side.tag(event));
                lines.push(Phrase::new(Tone::Faint, lead.trim_end()));
                lines.len() - 1
            }
        };
        line_of_call.insert((event.operation, call), line);
        lines[line] = std::mem::take(&mut lines[line]).then(Tone::Faint, joint).then(tone, text);
    }
    lines
}

impl StoredTasks {
    /// The tasks created in the first `beats` beats.
    pub(crate) fn new(side: &SideView, beats: usize) -> Self {
        Self::of(side.trace(), side.requests(), side.events_within(beats))
    }
}

impl StoredTask {
    /// Its id, time, text and what the job makes of it, `columns` wide.
    pub(crate) fn phrase(&self, window: Span, columns: usize) -> Phrase {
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
    pub(crate) fn phrase(self) -> Phrase {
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
