//! The timelines of each side in a terminal's cells.
//!
//! `lines` chooses among the lines of the view's layout, and `columns` and `arrow` draw each on a `strip`.

mod arrow;
mod columns;
mod lines;
pub(crate) mod observed;
mod strip;

pub(crate) use lines::{GUTTER, TimelineLines};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use self::columns::Columns;
use super::canvas::{Canvas, Click, follows_gap, row};
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::{Side, Time};
use crate::view::{Position, RunView, TimelineView, Trip};

/// The least width in which each side of a run can be drawn.
pub(crate) fn narrowest_side(run: &RunView) -> usize {
    const CHART: usize = 30;
    run.timelines().map_or(CHART, narrowest)
}

pub(crate) fn narrowest(view: &TimelineView) -> usize {
    view.sides().values().map(|side| Columns::narrowest(side.timeline())).max().unwrap_or_default()
}

/// The lines that the finished timelines of these sides take with their headings: folded, and in full.
pub(super) fn heights(view: &TimelineView, sides: &[Side]) -> [usize; 2] {
    let lines = TimelineLines::new(view, sides, view.clock().end());
    let full = lines.len();
    [lines.folded(sides).len() + 1, full + 1]
}

pub(crate) fn draw(canvas: &mut Canvas, gutter: Rect, sides: &[(Side, Rect)], view: &TimelineView, position: Position) {
    TimelinesPane::new(gutter, sides.to_vec(), view, position).draw(canvas, position.now);
}

/// The timelines at one step, laid out once for all the moments of that step.
pub(super) struct TimelinesPane<'a> {
    view: &'a TimelineView,
    gutter: Rect,
    sides: Vec<(Side, Rect)>,
    lines: TimelineLines<'a>,
    shown: Vec<usize>,
}

impl<'a> TimelinesPane<'a> {
    /// `sides` are the sides' shares of the same lines as `gutter`.
    pub(super) fn new(gutter: Rect, sides: Vec<(Side, Rect)>, view: &'a TimelineView, position: Position) -> Self {
        let drawn: Vec<_> = sides.iter().map(|(side, _)| *side).collect();
        let room = gutter.height.saturating_sub(1).into();
        let ([_, full], lines) = (heights(view, &drawn), TimelineLines::new(view, &drawn, position));
        let lines = if full > gutter.height.into() { lines.folded(&drawn) } else { lines.spread_over(room) };
        Self { view, gutter, sides, shown: lines.in_view(room), lines }
    }

    pub(super) fn draw(&mut self, canvas: &mut Canvas, now: Time) {
        self.lines.move_to(now);
        let &Self { view, gutter, ref sides, ref lines, ref shown } = &*self;
        let under_heading = Layout::vertical([Length(1), Fill(1)]);
        canvas.put(gutter, 0, TimelineLines::gutter_heading());
        let [_, times] = under_heading.areas(gutter);
        if shown.first().is_some_and(|first| *first > 0) {
            canvas.put(gutter, 0, Phrase::new(Tone::Faint, " ↑"));
        }
        for (line, &index) in shown.iter().enumerate() {
            canvas.put(times, line, lines.gutter(index));
            if follows_gap(shown, line) {
                canvas.put(times, line, Phrase::new(Tone::Caution, "⋮"));
            }
            canvas.on_click(row(times, line), Click::Step(lines.step_of(index)));
        }
        for &(side, area) in sides {
            let width = usize::from(area.width);
            let columns = Columns::new(view.side(side).timeline(), width);
            canvas.put(area, 0, lines.headings(side, width));
            let [_, area] = under_heading.areas(area);
            for line in 0..area.height.into() {
                let index = shown.get(line).copied().unwrap_or(lines.len());
                canvas.put(area, line, lines.line_in(index, side, &columns, width));
                if let Some(Trip { operation, request: Some(request), .. }) = lines.trip_on(index, side) {
                    let target = view.side(side).scenario().target(*operation, request.part(), request.number());
                    canvas.on_click(row(area, line), Click::Request(target));
                }
            }
        }
    }
}
