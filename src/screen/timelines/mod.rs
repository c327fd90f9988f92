//! The timelines of each side in a terminal's cells.
//!
//! `rows` packs a side's marks into rows, `lines` sets both sides' rows against one column of times,
//! and `columns` and `arrow` draw each line on a `strip`.

mod arrow;
mod columns;
mod lines;
mod rows;
mod strip;

pub(crate) use lines::{GUTTER, TimelineLines};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use self::columns::Columns;
use super::canvas::{Canvas, Click, row};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Side, Target};
use crate::view::{Position, RunView, TimelineView};

/// The least width in which each side of a run can be drawn.
pub(crate) fn narrowest_side(run: &RunView) -> usize {
    const CHART: usize = 30;
    let sides = run.timelines().into_iter().flat_map(|view| view.sides().values());
    sides.map(|side| Columns::narrowest(side.timeline())).max().unwrap_or(CHART)
}

/// `sides` are the sides' shares of the same lines as `gutter`.
pub(super) fn draw(canvas: &mut Canvas, gutter: Rect, sides: &[(Side, Rect)], view: &TimelineView, position: Position) {
    let lines = TimelineLines::new(view, position).spread_over(gutter.height.saturating_sub(1).into());
    let under_heading = Layout::vertical([Length(1), Fill(1)]);
    canvas.put(gutter, 0, TimelineLines::gutter_heading());
    let [_, times] = under_heading.areas(gutter);
    let first = lines.len().saturating_sub(times.height.into());
    if first > 0 {
        canvas.put(gutter, 0, Phrase::new(Tone::Faint, " ↑"));
    }
    for (line, index) in (first..lines.len()).enumerate() {
        canvas.put(times, line, lines.gutter(index));
        canvas.on_click(row(times, line), Click::Step(lines.step_of(index)));
    }
    for &(side, area) in sides {
        let width = usize::from(area.width);
        canvas.put(area, 0, lines.headings(side, width));
        let [_, area] = under_heading.areas(area);
        for line in 0..area.height.into() {
            canvas.put(area, line, lines.line(first + line, side, width));
            if let Some(trip) = lines.trip_on(first + line, side) {
                canvas.on_click(row(area, line), Click::Request(Target::one(trip.operation, trip.request.number())));
            }
        }
    }
}
