//! The three timelines of each side.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Click, row, split_top};
use crate::scenario::{self, Side};
use crate::view::{Phrase, Position, TimelineView, Timelines, Tone};

/// `columns` are the sides' shares of the same lines as `gutter`.
pub(super) fn draw(
    canvas: &mut Canvas,
    gutter: Rect,
    columns: &[(Side, Rect)],
    view: &TimelineView,
    position: Position,
) {
    let timelines = Timelines::new(view, position).spread_over(gutter.height.saturating_sub(1).into());
    canvas.put(gutter, 0, Timelines::gutter_heading());
    let times = split_top(gutter, 1).1;
    let first = timelines.len().saturating_sub(times.height.into());
    if first > 0 {
        canvas.put(gutter, 0, Phrase::new(Tone::Faint, " ↑"));
    }
    for (line, index) in (first..timelines.len()).enumerate() {
        canvas.put(times, line, timelines.gutter(index));
        if let Some(step) = timelines.step_of(index) {
            canvas.on_click(row(times, line), Click::Step(step));
        }
    }
    for &(side, area) in columns {
        let width = usize::from(area.width);
        canvas.put(area, 0, timelines.headings(width));
        let area = split_top(area, 1).1;
        for line in 0..area.height.into() {
            canvas.put(area, line, timelines.line(first + line, side, width));
            if let Some(trip) = timelines.trip_on(first + line, side) {
                let request = scenario::Target::one(trip.operation, trip.request.number());
                canvas.on_click(row(area, line), Click::Request(request));
            }
        }
    }
}
