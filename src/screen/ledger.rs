//! The client's log beside what was stored, and a reconciliation job's view of it.

use std::collections::BTreeMap;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::Canvas;
use crate::analysis::{Judgement, Reconciliation, StoredTask};
use crate::event::{ClientEvent, Kind, Message};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Side, Span};
use crate::text::plural;
use crate::view::{Position, SideView, TimelineView, lettered, tone};

pub(super) fn draw(canvas: &mut Canvas, area: Rect, view: &TimelineView, side: Side, position: Position, window: Span) {
    let (side_view, beats) = (view.side(side), view.beats_shown(side, position.step));
    let ledger = side_view.stored_tasks(beats);
    let [lists, job] = Layout::vertical([Fill(1), Length(1)]).areas(area);
    let [log, stored] = Layout::horizontal([Length(lists.width * 9 / 20), Fill(1)]).spacing(1).areas(lists);

    let lines = client_log(side_view, beats);
    let log = canvas.titled(log, Phrase::new(Tone::Strong, lettered(view.sides(), side, "the client's log")));
    canvas.put_lines(log, latest(lines, log.height.into()));

    let lines = ledger.entries.iter().map(|entry| task_line(entry, window, stored.width.into())).collect();
    let title = lettered(view.sides(), side, &format!("{} stored", plural(&side_view.common_noun())));
    let stored = canvas.titled(stored, Phrase::new(Tone::Strong, title));
    canvas.put_lines(stored, latest(lines, stored.height.into()));

    let rule = Phrase::new(Tone::Faint, " Same account and text within ").then(Tone::Strong, window.spoken());
    canvas.put(job, 0, rule.then(Tone::Faint, ": ").and(totals(ledger.reconcile(window))));
}

fn latest(mut lines: Vec<Phrase>, room: usize) -> Vec<Phrase> {
    if lines.len() > room && room > 0 {
        let hidden = lines.len() - room + 1;
        lines.splice(..hidden, [Phrase::new(Tone::Faint, format!(" ↑ {hidden} earlier"))]);
    }
    lines
}

/// A line for each attempt in the first `beats` beats: its key, its answer, and how its call ended.
pub(crate) fn client_log(side: &SideView, beats: usize) -> Vec<Phrase> {
    let mut lines: Vec<Phrase> = Vec::new();
    let mut line_of_call = BTreeMap::new();
    for event in side.events_within(beats) {
        let Kind::Client(call, happening) = event.kind else { continue };
        let has_key_to_send = side.has_keys() && side.trace().endpoint(event.origin()).takes_key();
        let (tone, text) = match happening {
            ClientEvent::Sent { message: Message::Lookup, .. } => (Tone::Plain, "lookup".to_owned()),
            ClientEvent::Sent { message: Message::Write(_), .. } if !has_key_to_send => {
                (Tone::Plain, "sent".to_owned())
            }
            ClientEvent::Sent { message: Message::Write(None), .. } => (Tone::Plain, "(no key)".to_owned()),
            ClientEvent::Sent { message: Message::Write(Some(key)), .. } => (tone::of_key(key), side.key_name(key)),
            ClientEvent::Heard { reply, .. } => (Tone::Plain, reply.status.to_string()),
            ClientEvent::Unsent { .. } => (Tone::Caution, "refused".to_owned()),
            ClientEvent::TimedOut(_) => (Tone::Caution, "timeout".to_owned()),
            ClientEvent::Ended { told, .. } => (tone::of_told(told), told.to_string()),
            _ => continue,
        };
        let joint = match happening {
            ClientEvent::Heard { .. } | ClientEvent::Unsent { .. } | ClientEvent::TimedOut(_) => ": ",
            ClientEvent::Ended { .. } => ", ",
            _ => " ",
        };
        let starts_line = matches!(happening, ClientEvent::Sent { .. });
        let line = match line_of_call.get(&(event.operation, call)) {
            Some(line) if !starts_line => *line,
            _ => {
                let mut lead = format!("{:>8} {}", event.at.elapsed().spoken(), side.brief_tag(event));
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

/// Its id, time, text and what the job makes of it, `columns` wide.
fn task_line(task: &StoredTask, window: Span, columns: usize) -> Phrase {
    let (tone, judgement) = match task.judge(window) {
        Judgement::Kept => (Tone::Plain, ""),
        Judgement::Caught => (Tone::Good, "✓ caught"),
        Judgement::Missed => (Tone::Bad, "✕ missed"),
        Judgement::Accused => (Tone::Caution, "! accused"),
    };
    let wording = task.wording.map(|wording| format!(" (v{wording})")).unwrap_or_default();
    let head = Phrase::new(Tone::Strong, format!("{:>2} ", task.id.0))
        .then(Tone::Faint, format!("{:>8} ", task.at.elapsed().spoken()))
        .and(Phrase::new(Tone::Faint, &task.account).cut(6))
        .then(Tone::Plain, " ");
    let room = columns.saturating_sub(head.width() + 10);
    let text = Phrase::plain(&task.title).cut(room.saturating_sub(wording.len())).then(Tone::Caution, wording);
    head.and(text.padded(room)).then(tone, format!(" {judgement}")).cut(columns)
}

fn totals(Reconciliation { caught, missed, accused }: Reconciliation) -> Phrase {
    let parts =
        [(caught, Tone::Good, "caught"), (missed, Tone::Bad, "missed"), (accused, Tone::Caution, "wrongly accused")];
    let part = |(count, tone, text)| Phrase::new(if count > 0 { tone } else { Tone::Plain }, format!("{count} {text}"));
    Phrase::joined(parts.map(part), ", ")
}
