//! A run at a position: each side's name, its timelines or charts, its counts, and the narration.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::symbols::border;

use super::canvas::{Canvas, Click, cells};
use super::{crowd, ledger, narration, score, timelines};
use crate::app::{MainPane, Player};
use crate::phrase::{Phrase, Tone};
use crate::scenario::Side;
use crate::screen::timelines::GUTTER;
use crate::text::grouped;
use crate::view::{Position, RunView, run_names};

#[derive(Clone, Copy)]
pub(crate) struct RunPane<'a> {
    pub run: &'a RunView,
    pub position: Position,
    /// The side that keys act on, if any do.
    pub selected: Option<Side>,
    pub main: MainPane,
    pub counts: CountSize,
    /// Shown in place of the narration.
    pub notice: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CountSize {
    /// As large as the timelines can spare room for.
    Fitted,
    /// To be read from the back of a room.
    Large,
}

impl<'a> RunPane<'a> {
    pub(crate) fn new(run: &'a RunView, position: Position) -> Self {
        Self { run, position, selected: None, main: MainPane::default(), counts: CountSize::Fitted, notice: None }
    }

    pub(crate) fn of(player: &'a Player, notice: Option<&'a str>) -> Self {
        Self {
            selected: Some(player.side()),
            main: player.pane(),
            notice,
            ..Self::new(player.run(), player.position())
        }
    }

    pub(crate) fn draw(self, canvas: &mut Canvas, area: Rect) {
        let lines = match (self.run, area.height) {
            (_, ..10) => 1,
            (RunView::Crowd(_), ..28) if self.notice.is_none() => 2,
            (_, ..14) => 2,
            (_, 14..) => 4,
        };
        let gap = u16::from(area.height >= 20);
        let [picture, _, words] = Layout::vertical([Fill(1), Length(gap), Length(lines)]).areas(area);
        self.draw_picture(canvas, picture);
        self.draw_narration(canvas, words);
    }

    pub(crate) fn draw_narration(self, canvas: &mut Canvas, area: Rect) {
        match self.notice {
            Some(notice) => narration::draw_notice(canvas, area, notice),
            None => narration::draw(canvas, area, self.run, self.position),
        }
    }

    /// All but the narration.
    pub(crate) fn draw_picture(self, canvas: &mut Canvas, area: Rect) {
        let (score_lines, gap) = match (self.run, area.height) {
            (_, ..7) => (1, 0),
            (_, ..10) => (2, 0),
            (RunView::Timelines(_), 13..21) if self.counts == CountSize::Large && self.main == MainPane::Timelines => {
                (5, 0)
            }
            (RunView::Timelines(_), ..15) | (RunView::Crowd(_), ..20) => (3, 0),
            (RunView::Timelines(_), 21..) => (5, 1),
            (_, 15..) => (3, 1),
        };
        let [titles, body, _, scores] =
            Layout::vertical([Length(1), Fill(1), Length(gap), Length(score_lines)]).areas(area);
        for (side, area) in self.columns(area) {
            canvas.on_click(area, Click::Side(side));
        }
        self.draw_titles(canvas, titles);

        let [gutter] = Layout::horizontal([cells(GUTTER)]).areas(body);
        let step = self.position.step;
        match (self.run, self.main) {
            (RunView::Timelines(view), MainPane::Timelines) => {
                timelines::draw(canvas, gutter, &self.columns(body), view, self.position);
            }
            (RunView::Timelines(view), MainPane::Ledger(window)) => {
                ledger::draw(canvas, body, view, self.selected.unwrap_or_default(), self.position, window);
            }
            (RunView::Crowd(crowd), _) => crowd::draw(canvas, gutter, &self.columns(body), crowd, step),
        }
        for (side, area) in self.columns(scores) {
            let area = Rect { width: area.width.saturating_sub(1), ..area };
            match self.run {
                RunView::Timelines(view) => score::draw(canvas, area, &view.score(side, self.position)),
                RunView::Crowd(crowd) => crowd::draw_score(canvas, area, crowd.side(side), step),
            }
        }
    }

    /// The sides that there is room for, each with its share of `area` right of the gutter.
    pub(super) fn columns(self, area: Rect) -> Vec<(Side, Rect)> {
        let [_, area] = Layout::horizontal([cells(GUTTER), Fill(1)]).areas(area);
        let half = area.width.saturating_sub(1) / 2;
        if self.run.traces().is_pair() && usize::from(half) >= timelines::narrowest_side(self.run) {
            let [left, right] = Layout::horizontal([half; 2]).spacing(1).areas(area);
            vec![(Side::A, left), (Side::B, right)]
        } else {
            vec![(self.selected.unwrap_or_default(), area)]
        }
    }

    fn draw_titles(self, canvas: &mut Canvas, area: Rect) {
        let traces = self.run.traces();
        let names = run_names(traces);
        let columns = self.columns(area);
        for &(side, area) in &columns {
            let is_selected = traces.is_pair() && self.selected == Some(side);
            let hides_other = traces.is_pair() && columns.len() == 1;
            let aside = if hides_other { self.count_of(side.other()) } else { Phrase::default() };
            let room = usize::from(area.width).saturating_sub(3 + aside.width());
            let title = Phrase::new(Tone::Strong, names.get(side)).cut(room).and(aside);
            canvas.ruled(area, title, if is_selected { border::THICK } else { border::PLAIN });
        }
    }

    /// All that shows of a side that there is no room for.
    fn count_of(self, side: Side) -> Phrase {
        let (tone, count) = match self.run {
            RunView::Timelines(view) => {
                let score = view.score(side, self.position);
                (score.tone(), score.stored.map_or_else(|| "?".to_owned(), grouped))
            }
            RunView::Crowd(crowd) => (Tone::Strong, grouped(crowd.side(side).standing(self.position.step).stored)),
        };
        Phrase::new(Tone::Faint, " · ").then(tone, format!("{side} STORED {count}"))
    }
}
