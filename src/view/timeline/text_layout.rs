//! The rows of both sides set against one column of times, for a diagram that is made of lines of text.

use std::ops::Range;

use super::LONG_WAIT;
use super::rows::Rows;
use crate::engine::scenario::{Side, Sides, Span, Time};
use crate::view::{Position, TimelineView};

/// The lines of a whole run. Those of any position are the first so many.
#[derive(Clone, Debug)]
pub(crate) struct TextLayout {
    pub rows: Sides<Rows>,
    pub lines: Vec<Line>,
}

#[derive(Clone, Debug)]
pub(crate) struct Line {
    pub kind: LineKind,
    pub step: usize,
    pub at: Time,
    /// When the last long wait ended. Later times are shown from there.
    pub epoch: Option<Time>,
    /// Each side's row on this line, or the empty range where one would be.
    pub rows: Sides<Range<usize>>,
    /// The first line on which the sides differ.
    pub is_parting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    Rows,
    Later(Span),
    Space,
    /// The present moment, with the waits that are running down.
    Now,
}

impl TextLayout {
    /// Rows of the two sides that start in the same step share a line.
    pub(in crate::view) fn new(view: &TimelineView, only: Option<Side>) -> Self {
        let is_drawn = |side| !view.sides().is_pair() || only.is_none_or(|only| only == side);
        let rows =
            view.sides().as_ref().map_each(|side, seen| if is_drawn(side) { Rows::new(seen) } else { Rows::default() });
        let mut lines = Vec::new();
        let mut next = rows.as_ref().map(|_| 0);
        let (mut epoch, mut last, mut parting) = (None, Time::ZERO, view.parting());
        for step in 1..=view.clock().steps() {
            let at = view.clock().after(step).now;
            loop {
                let due = next.map_each(|side, row| {
                    let is_due =
                        rows.get(side).rows.get(row).is_some_and(|row| row.beat < view.beats_shown(side, step));
                    row..row + usize::from(is_due)
                });
                if due.values().all(Range::is_empty) {
                    break;
                }
                if at - last >= LONG_WAIT {
                    epoch = Some(at);
                    let (kind, rows) = (LineKind::Later(at - last), next.map(|row| row..row));
                    lines.push(Line { kind, step, at, epoch, rows, is_parting: false });
                }
                (last, next) = (at, due.as_ref().map(|rows| rows.end));
                let is_parting = parting.take_if(|parting| step >= *parting).is_some();
                lines.push(Line { kind: LineKind::Rows, step, at, epoch, rows: due, is_parting });
            }
        }
        Self { rows, lines }
    }

    /// The lines that have been made by `step`.
    pub(crate) fn until(&self, step: usize) -> &[Line] {
        &self.lines[..self.lines.partition_point(|line| line.step <= step)]
    }

    /// The line that follows those.
    pub(crate) fn now(&self, Position { step, now: at }: Position) -> Line {
        let last = self.until(step).last();
        let rows = self.rows.each().map(|side| last.map_or(0, |line| line.rows.get(side).end)).map(|row| row..row);
        Line { kind: LineKind::Now, step, at, epoch: last.and_then(|line| line.epoch), rows, is_parting: false }
    }
}
