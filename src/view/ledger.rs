//! The words of the client's log, and of a reconciliation job's view of what was stored.

use rustc_hash::FxHashMap;

use super::{SideView, TimelineView, lettered, tone};
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::plural;
use crate::engine::analysis::{MatchResult, Reconciliation, StoredTask, StoredTasks};
use crate::engine::event::{ClientEvent, Kind, Message};
use crate::engine::scenario::{Side, Span};

pub(crate) fn log_title(view: &TimelineView, side: Side) -> String {
    lettered(view.sides(), side, "the client's log")
}

pub(crate) fn stored_title(view: &TimelineView, side: Side) -> String {
    lettered(view.sides(), side, &format!("{} stored", plural(&view.side(side).common_noun())))
}

/// A line for each attempt in the first `beats` beats: its key, its answer, and how its call ended.
pub(crate) fn client_log(side: &SideView, beats: usize) -> Vec<Phrase> {
    let mut lines: Vec<Phrase> = Vec::new();
    let mut line_of_call = FxHashMap::default();
    for event in side.events_within(beats) {
        let Kind::Client(call, happening) = event.kind else { continue };
        let has_key_to_send = side.has_keys() && side.trace().endpoint(event.origin()).takes_key();
        let (joint, tone, text) = match happening {
            ClientEvent::Sent { message, .. } => match message {
                Message::Lookup => (" ", Tone::Plain, "lookup".to_owned()),
                Message::Write(_) if !has_key_to_send => (" ", Tone::Plain, "sent".to_owned()),
                Message::Write(None) => (" ", Tone::Plain, "(no key)".to_owned()),
                Message::Write(Some(key)) => (" ", tone::of_key(key), side.key_name(key)),
            },
            ClientEvent::Heard { reply, .. } => (": ", Tone::Plain, reply.status.to_string()),
            ClientEvent::Unsent { .. } => (": ", Tone::Caution, "refused".to_owned()),
            ClientEvent::Reset { .. } => (": ", Tone::Caution, "reset".to_owned()),
            ClientEvent::TimedOut(_) => (": ", Tone::Caution, "timeout".to_owned()),
            ClientEvent::Ended { told, .. } => (", ", tone::of_told(told), told.to_string()),
            _ => continue,
        };
        let starts_line = matches!(happening, ClientEvent::Sent { .. });
        let line = match line_of_call.get(&(event.operation, call)) {
            Some(line) if !starts_line => *line,
            _ => {
                let mut lead = format!("{:>8} {}", event.at.elapsed().spoken(), side.log_tag(event));
                if let Some(part) = event.part {
                    lead = format!("{} {}", lead.trim_end(), side.scenario().part_name(part));
                }
                lines.push(Phrase::new(Tone::Faint, lead.trim_end()));
                lines.len() - 1
            }
        };
        line_of_call.insert((event.operation, call), line);
        lines[line] = std::mem::take(&mut lines[line]).then(Tone::Faint, joint).then(tone, text);
    }
    lines
}

/// Whether there are several to tell apart.
pub(crate) fn has_accounts(stored: &StoredTasks) -> bool {
    stored.entries.iter().any(|task| task.account != stored.entries[0].account)
}

/// Which wording of its text a task has, if it has been reworded.
pub(crate) fn wording(task: &StoredTask) -> Phrase {
    Phrase::new(Tone::Caution, task.wording.map(|wording| format!(" (v{wording})")).unwrap_or_default())
}

/// What the job makes of one task.
pub(crate) fn judgement(task: &StoredTask, window: Span) -> Phrase {
    let (tone, judgement) = match task.judge(window) {
        MatchResult::Kept => (Tone::Plain, ""),
        MatchResult::Caught => (Tone::Good, "duplicate: found"),
        MatchResult::Missed => (Tone::Bad, "duplicate: missed"),
        MatchResult::Accused => (Tone::Caution, "wrongly flagged"),
    };
    Phrase::new(tone, judgement)
}

/// The job's rule, and what it comes to.
pub(crate) fn reconciliation(stored: &StoredTasks, window: Span) -> Phrase {
    let rule = Phrase::new(Tone::Faint, "Same account and text within ").then(Tone::Strong, window.spoken());
    let Reconciliation { caught, missed, accused } = stored.reconcile(window);
    let parts =
        [(caught, Tone::Good, "found"), (missed, Tone::Bad, "missed"), (accused, Tone::Caution, "wrongly flagged")];
    let part = |(count, tone, text)| Phrase::new(if count > 0 { tone } else { Tone::Plain }, format!("{count} {text}"));
    rule.then(Tone::Faint, ": ").and(Phrase::joined(parts.map(part), ", "))
}
