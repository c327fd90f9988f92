//! The sides of a diagram that stand abreast, with the times that they share.

use maud::html;

use super::arrow::Arrow;
use super::bands::Bands;
use super::canvas::{Anchor, Canvas, Fill, LINE, MARGIN, Stroke, at};
use super::columns::{Column, Columns};
use super::font::Font;
use super::heading::draw_captions;
use super::ink::Ink;
use super::side::SideFigure;
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::{Side, Span};
use crate::view::{Mark, Position, TimelineView, Trip};

const NAME_LINE: i32 = 15;

pub(super) struct Panel<'a> {
    view: &'a TimelineView,
    columns: &'a Columns,
    sides: &'a [Side],
    pub bands: Bands,
}

impl<'a> Panel<'a> {
    /// With its lifelines from `top` down.
    pub(super) fn new(view: &'a TimelineView, columns: &'a Columns, sides: &'a [Side], top: i32) -> Self {
        Self { view, columns, sides, bands: Bands::new(view, columns, sides, top) }
    }

    /// Draws its captions and names from `top` down, and makes room for the rest below them.
    pub(super) fn begin(
        canvas: &mut Canvas,
        view: &'a TimelineView,
        columns: &'a Columns,
        sides: &'a [Side],
        top: i32,
    ) -> Self {
        let captions: Vec<_> = sides.iter().map(|side| (view.name(*side), columns.sides.get(*side).edges)).collect();
        let top = draw_captions(canvas, top, &captions) + names_height(columns, sides);
        let panel = Self::new(view, columns, sides, top);
        panel.draw_names(canvas, top);
        panel
    }

    /// Of the lanes, just above `bottom`.
    pub(super) fn draw_names(&self, canvas: &mut Canvas, bottom: i32) {
        let (y, transport) = (bottom - 11, Phrase::new(Tone::Faint, "transport"));
        for Column { lanes, names, .. } in self.each_column() {
            for (&x, name) in lanes.iter().zip(names) {
                for (line, above) in name.iter().rev().zip(0..) {
                    canvas.text(at(x, y - above * NAME_LINE), Anchor::Middle, Font::NAME, line);
                }
            }
            if let [left, right] = lanes[..]
                && Font::NAME.widest(names.iter().flatten()) + Font::SMALL.width(&transport) + 24 < right - left
            {
                canvas.text(at((left + right) / 2, y), Anchor::Middle, Font::SMALL, &transport);
            }
        }
    }

    /// Shades the step that a page is showing.
    pub(super) fn mark_step(&self, canvas: &mut Canvas, step: usize) {
        let across = self.across(step).map(|x| x * 100 / self.columns.width);
        let shade = |canvas: &mut Canvas| self.shade(canvas, step, Fill::Tint(Ink::Accent, 8));
        canvas.add(html! { g.now data-across=[across] { @if step > 0 { (canvas.apart(shade)) } } });
    }

    /// How far across the page a step happens, for a page that is too narrow to show every lane.
    fn across(&self, step: usize) -> Option<i32> {
        let side = *self.sides.first()?;
        let timeline = self.view.side(side).timeline();
        let lane = match *timeline.marks(self.view.beats_in(side, step).next()?).first()? {
            Mark::Note(ref note) => note.lane,
            Mark::Departure(trip) => timeline[trip].from,
            Mark::End(trip) => timeline[trip].to,
        };
        Some(self.columns.sides.get(side).lanes[lane.0])
    }

    /// Room to tap on each message that has left by `step` and has an action.
    pub(super) fn draw_targets(&self, canvas: &mut Canvas, step: usize, action: &dyn Fn(&Trip) -> Option<String>) {
        let arrows = self.figures().into_iter().flat_map(|figure| figure.arrows);
        for Arrow { trip, tail, tip, .. } in arrows.filter(|arrow| arrow.first_step <= step) {
            let Some(action) = action(trip) else { continue };
            canvas.add(html! { line.target x1=(tail.x) y1=(tail.y) x2=(tip.x) y2=(tip.y) data-action=(action) {} });
        }
    }

    /// What takes time is drawn as far as `position`.
    pub(super) fn draw(&self, canvas: &mut Canvas, position: Position) {
        let (figures, depth) = (self.figures(), self.bands.depth(self.view.clock(), position));
        for &x in self.each_column().flat_map(|column| &column.lanes) {
            canvas.line(Stroke::Solid, Ink::Rule, [at(x, self.bands.top), at(x, self.bands.bottom)]);
        }
        self.draw_times(canvas);
        let reaches: Vec<_> = self.bands.iter().map(|(_, band)| band.end().to_string()).collect();
        canvas.add(html! {
            g.durations data-reaches=(reaches.join(" ")) {
                @for figure in &figures { (canvas.apart(|canvas| figure.draw_durations(canvas, position.step, depth))) }
            }
        });
        self.draw_long_waits(canvas);
        for figure in &figures {
            figure.draw_moments(canvas);
        }
    }

    fn figures(&self) -> Vec<SideFigure<'_>> {
        let figure = |side: &Side| SideFigure::new(&self.bands, self.columns.sides.get(*side), self.view.side(*side));
        self.sides.iter().map(figure).collect()
    }

    fn shade(&self, canvas: &mut Canvas, step: usize, fill: Fill) {
        let band = self.bands.of_step(step);
        canvas.rectangle(fill, at(4, band.y - LINE / 2), at(self.columns.width - MARGIN + 6, band.end()), 4);
    }

    fn each_column(&self) -> impl Iterator<Item = &Column> {
        self.sides.iter().map(|side| self.columns.sides.get(*side))
    }

    fn draw_times(&self, canvas: &mut Canvas) {
        if let Some(step) = self.columns.parting {
            canvas.during_step(step, |canvas| {
                self.shade(canvas, step, Fill::Tint(Ink::Caution, 10));
                canvas.diamond(at(10, self.bands.of_step(step).y));
            });
        }
        // After a long wait the milliseconds would be rounded away, so times count from its end.
        let mut epoch = None;
        for (step, band) in self.bands.iter().filter(|(_, band)| band.is_later()) {
            let now = self.view.clock().after(step).now;
            let time = match epoch {
                Some(epoch) if band.long_wait().is_none() && now.elapsed() >= Span::MAX_EXACT => {
                    format!("+{}", (now - epoch).to_the_millisecond())
                }
                _ => now.elapsed().to_the_millisecond(),
            };
            if band.long_wait().is_some() {
                epoch = Some(now);
            }
            canvas.during_step(step, |canvas| {
                canvas.text(at(self.columns.gutter, band.y), Anchor::End, Font::SMALL, &Phrase::new(Tone::Faint, time));
                for column in self.each_column() {
                    canvas.line(Stroke::Hairline, Ink::Grid, column.span().map(|x| at(x, band.y)));
                }
            });
        }
    }

    fn draw_long_waits(&self, canvas: &mut Canvas) {
        for (step, band) in self.bands.iter() {
            let Some(wait) = band.long_wait() else { continue };
            let (y, words) = (band.y - 2 * LINE, Phrase::new(Tone::Caution, format!("{} later", wait.spoken())));
            canvas.during_step(step, |canvas| {
                for column in self.each_column() {
                    let (middle, half) = (column.span().iter().sum::<i32>() / 2, Font::BODY.width(&words) / 2 + 6);
                    canvas.line(Stroke::DashedHairline, Ink::Caution, column.edges.map(|x| at(x, y)));
                    canvas.rectangle(Fill::Solid(Ink::Paper), at(middle - half, y - 9), at(middle + half, y + 9), 4);
                    canvas.text(at(middle, y), Anchor::Middle, Font::BODY, &words);
                }
            });
        }
    }
}

pub(super) fn names_height(columns: &Columns, sides: &[Side]) -> i32 {
    let names = sides.iter().flat_map(|side| &columns.sides.get(*side).names);
    14 + NAME_LINE * names.map(Vec::len).max().unwrap_or(1) as i32
}
