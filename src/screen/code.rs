//! One side's code with its running line marked, and its store's receipts.

use ratatui::layout::Rect;

use super::canvas::{Canvas, scroll_to};
use crate::phrase::{Phrase, Tone};
use crate::scenario::Side;
use crate::view::{Listing, Perspective, Position, Program, RunView, receipts};

#[derive(Clone, Copy)]
pub(crate) struct CodePane<'a> {
    pub run: &'a RunView,
    pub position: Position,
    pub side: Side,
}

impl CodePane<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas, area: Rect, program: Program) {
        let listing = Listing::new(program, &self.run.traces().get(self.side).scenario().settings);
        let running = self
            .run
            .timelines()
            .and_then(|view| listing.running(view.side(self.side), view.beats_shown(self.side, self.position.step)));
        let area = canvas.titled(area, self.title(if program == Program::Client { "client" } else { "store" }));
        let first = running.map_or(0, |running| (running + 1).saturating_sub(area.height.into()));
        let line = |(index, line): (usize, &Phrase)| {
            Phrase::new(Tone::Caution, if running == Some(index) { "▸ " } else { "  " }).and(line.clone())
        };
        canvas.put_lines(area, listing.lines().enumerate().skip(first).map(line));
    }

    pub(crate) fn draw_receipts(self, canvas: &mut Canvas, area: Rect) {
        let area = canvas.titled(area, self.title("receipts"));
        let Some(view) = self.run.timelines() else { return };
        let side_view = view.side(self.side);
        let mut lines = receipts(side_view, view.beats_shown(self.side, self.position.step), self.position.now);
        if lines.is_empty() {
            lines.push(Phrase::new(
                Tone::Faint,
                if side_view.perspective() == Perspective::Whole { "none" } else { "out of sight" },
            ));
        }
        let first = scroll_to(lines.len() - 1, lines.len(), area.height.into());
        canvas.put_lines(area, lines.into_iter().skip(first).map(|line| Phrase::blank(2).and(line)));
    }

    pub(super) fn title(self, name: &str) -> Phrase {
        let side = if self.run.traces().is_pair() { format!(" {}", self.side) } else { String::new() };
        Phrase::plain(format!("{name}{side}"))
    }
}
