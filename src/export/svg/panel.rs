//! The sides of a diagram that stand abreast, with the times that they share.

use maud::html;

use super::bands::{Bands, parting};
use super::canvas::{Anchor, Canvas, Fill, LINE, MARGIN, Stroke, at};
use super::columns::{Column, Columns};
use super::font::Font;
use super::heading::draw_captions;
use super::ink::Ink;
use super::side::{NAME_LINE, SideFigure};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Side, Span};
use crate::view::TimelineView;

pub(super) struct Panel<'a> {
    view: &'a TimelineView,
    columns: &'a Columns,
    sides: &'a [Side],
    pub bands: Bands,
}

impl<'a> Panel<'a> {
    /// Draws its captions from `top` down, and makes room for the rest below them.
    pub(super) fn begin(
        canvas: &mut Canvas,
        view: &'a TimelineView,
        columns: &'a Columns,
        sides: &'a [Side],
        top: i32,
    ) -> Self {
        let captions: Vec<_> = sides.iter().map(|side| (view.name(*side), columns.sides.get(*side).edges)).collect();
        let names = sides.iter().flat_map(|side| &columns.sides.get(*side).names);
        let top =
            draw_captions(canvas, top, &captions) + 14 + NAME_LINE * names.map(Vec::len).max().unwrap_or(1) as i32;
        Self { view, columns, sides, bands: Bands::new(view, columns, sides, top) }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        let figure = |side: &Side| SideFigure::new(&self.bands, self.columns.sides.get(*side), self.view.side(*side));
        let figures: Vec<_> = self.sides.iter().map(figure).collect();
        self.draw_times(canvas);
        for figure in &figures {
            figure.draw_lifelines(canvas);
        }
        let reaches: Vec<_> = self.bands.iter().map(|(_, band)| band.end().to_string()).collect();
        canvas.add(html! {
            g.durations data-reaches=(reaches.join(" ")) {
                @for figure in &figures { (canvas.apart(|canvas| figure.draw_durations(canvas))) }
            }
        });
        self.draw_long_waits(canvas);
        for figure in &figures {
            figure.draw_moments(canvas);
        }
    }

    fn each_column(&self) -> impl Iterator<Item = &Column> {
        self.sides.iter().map(|side| self.columns.sides.get(*side))
    }

    fn draw_times(&self, canvas: &mut Canvas) {
        if let Some(step) = parting(self.view, self.columns) {
            let band = self.bands.of_step(step);
            canvas.during_step(step, |canvas| {
                let corner = at(self.columns.width - MARGIN + 6, band.end());
                canvas.rectangle(Fill::Tint(Ink::Caution, 10), at(4, band.y - LINE / 2), corner, 4);
                canvas.diamond(at(10, band.y));
            });
        }
        // After a long wait the milliseconds would be rounded away, so times count from its end.
        let mut epoch = None;
        for (step, band) in self.bands.iter().filter(|(_, band)| band.is_later()) {
            let now = self.view.clock().after(step).now;
            let time = match epoch {
                Some(epoch) if band.long_wait().is_none() && now.elapsed() >= Span::LONGEST_EXACT => {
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
