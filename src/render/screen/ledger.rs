//! The client's log beside what was stored, and a reconciliation job's view of it.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::Canvas;
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::analysis::StoredTask;
use crate::engine::scenario::{Side, Span};
use crate::view::{Position, TimelineView, ledger};

pub(super) fn draw(canvas: &mut Canvas, area: Rect, view: &TimelineView, side: Side, position: Position, window: Span) {
    let (side_view, beats) = (view.side(side), view.beats_shown(side, position.step));
    let tasks = side_view.stored_tasks(beats);
    let [lists, job] = Layout::vertical([Fill(1), Length(1)]).areas(area);
    let [log, stored] = Layout::horizontal([Length(lists.width / 2), Fill(1)]).spacing(1).areas(lists);

    let lines = ledger::client_log(side_view, beats);
    let log = canvas.titled(log, Phrase::new(Tone::Strong, ledger::log_title(view, side)));
    canvas.put_lines(log, latest(lines, log.height.into()));

    let has_accounts = ledger::has_accounts(&tasks);
    let lines = tasks.entries.iter().map(|entry| task_line(entry, has_accounts, window, stored.width.into())).collect();
    let stored = canvas.titled(stored, Phrase::new(Tone::Strong, ledger::stored_title(view, side)));
    canvas.put_lines(stored, latest(lines, stored.height.into()));

    canvas.put(job, 0, Phrase::blank(1).and(ledger::reconciliation(&tasks, window)));
}

fn latest(mut lines: Vec<Phrase>, room: usize) -> Vec<Phrase> {
    if lines.len() > room && room > 0 {
        let hidden = lines.len() - room + 1;
        lines.splice(..hidden, [Phrase::new(Tone::Faint, format!(" ↑ {hidden} earlier"))]);
    }
    lines
}

/// Its id, time, text and what the job makes of it, `columns` wide.
fn task_line(task: &StoredTask, has_accounts: bool, window: Span, columns: usize) -> Phrase {
    let wording = ledger::wording(task);
    let head = Phrase::new(Tone::Strong, format!("{:>2} ", task.id.0))
        .then(Tone::Faint, format!("{:>7} ", task.at.elapsed().spoken()))
        .and(Phrase::new(Tone::Faint, if has_accounts { &task.account } else { "" }).cut(6))
        .then(Tone::Plain, " ");
    let judgement = ledger::judgement(task, window);
    let room = columns.saturating_sub(head.width() + 1 + judgement.width());
    let text = Phrase::plain(&task.title).cut(room.saturating_sub(wording.width())).and(wording);
    head.and(text.padded(room)).then(Tone::Plain, " ").and(judgement).cut(columns)
}
