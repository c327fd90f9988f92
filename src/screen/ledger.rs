//! The client's log beside what was stored, and a reconciliation job's view of it.

use ratatui::layout::Rect;

use super::canvas::{Canvas, split_bottom, split_left};
use crate::analysis::StoredTasks;
use crate::scenario::{Side, Span};
use crate::text::plural;
use crate::view::{Phrase, Position, TimelineView, Tone, client_log, lettered};

pub(super) fn draw(canvas: &mut Canvas, area: Rect, view: &TimelineView, side: Side, position: Position, window: Span) {
    let (side_view, beats) = (view.side(side), view.beats_shown(side, position.step));
    let ledger = StoredTasks::new(side_view, beats);
    let (lists, job) = split_bottom(area, 1);
    let (log, stored) = split_left(lists, usize::from(lists.width) * 9 / 20);
    let stored = split_left(stored, 1).1;

    let lines = client_log(side_view, beats);
    let log = canvas.titled(log, Phrase::new(Tone::Strong, lettered(view.sides(), side, "the client's log")));
    canvas.put_lines(log, latest(lines, log.height.into()));

    let lines = ledger.entries.iter().map(|entry| entry.phrase(window, stored.width.into())).collect();
    let title = lettered(view.sides(), side, &format!("{} stored", plural(&side_view.noun())));
    let stored = canvas.titled(stored, Phrase::new(Tone::Strong, title));
    canvas.put_lines(stored, latest(lines, stored.height.into()));

    let rule = Phrase::new(Tone::Faint, " Same account and text within ").then(Tone::Strong, window.spoken());
    canvas.put(job, 0, rule.then(Tone::Faint, ": ").and(ledger.reconcile(window).phrase()));
}

fn latest(mut lines: Vec<Phrase>, room: usize) -> Vec<Phrase> {
    if lines.len() > room && room > 0 {
        let hidden = lines.len() - room + 1;
        lines.splice(..hidden, [Phrase::new(Tone::Faint, format!(" ↑ {hidden} earlier"))]);
    }
    lines
}
