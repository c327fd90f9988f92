//! A run at a position: each side's name, its timelines or charts, its counts, the narration and its code.

use std::array;

use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::symbols::border;

use super::canvas::{Canvas, Click, cells};
use super::code::{CodePane, draw_choice};
use super::heights::{Heights, Part};

use super::tables::{table_heights, table_lines};
use super::{crowd, ledger, narration, score, timelines};
use crate::app::{MainPane, Player};
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::Side;
use crate::render::screen::timelines::{GUTTER, TimelinesPane};
use crate::view::{ChoiceCode, Position, Program, RunView, Summary, TimelineView};

/// The least width of a side whose counts are all that is shown of it.
const NARROWEST_SCORE: usize = 30;
/// In less than this, the large digit would take words from the counts beside it.
const LARGE_SCORE_WIDTH: u16 = 40;
/// In less than this, the counts take a second row.
const ONE_LINE_SCORE: usize = 60;
/// The rows in which charts, or a ledger, can be read.
const CHART_ROWS: usize = 13;
/// Timelines with more rows than this scroll in fewer, so that the tables under them can be read.
const LONG_TIMELINE: usize = 16;
/// With more than this they scroll on any screen, and leave the counts their rows too.
const ENDLESS_TIMELINE: usize = 50;
const SCROLLING_ROWS: usize = 13;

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
    pub is_narrated: bool,
    pub code: Option<Code<'a>>,
}

/// The code under a run, and why it is there.
#[derive(Clone, Copy)]
pub(crate) enum Code<'a> {
    /// The learner is choosing it, with the dial at this position.
    Chosen(usize, &'a ChoiceCode),
    /// The text speaks of it, so it gets a few rows even if the timelines lack some.
    Asked(Program),
    /// It is shown if the timelines leave room.
    Extra(Program),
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
        let (main, counts) = (MainPane::default(), CountSize::Fitted);
        Self { run, position, selected: None, main, counts, notice: None, is_narrated: true, code: None }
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
        if let Some(mut timelines) = self.draw_still(canvas, area) {
            timelines.draw(canvas, self.position.now);
        }
    }

    /// Draws what stays the same throughout the step, and returns the rest.
    pub(super) fn draw_still(self, canvas: &mut Canvas, area: Rect) -> Option<TimelinesPane<'a>> {
        let are_both_shown = self.columns(area).len() > 1;
        let heights = self.heights(area);
        let gap = |number: usize| usize::from(heights[Part::Gaps] >= number);
        let [titles, body, _, tables, _, score_titles, scores, _, words, code] = Layout::vertical([
            cells(heights[Part::Title]),
            Fill(1),
            cells(gap(1).min(heights[Part::Tables])),
            cells(heights[Part::Tables]),
            cells(gap(2)),
            cells(heights[Part::ScoreTitles]),
            cells(heights[Part::Scores]),
            cells(gap(3)),
            cells(heights[Part::Narration]),
            cells(heights[Part::Code]),
        ])
        .areas(area);
        match self.notice {
            Some(notice) => narration::draw_notice(canvas, words, notice),
            None => narration::draw(canvas, words, self.run, self.position),
        }
        self.draw_code(canvas, code);

        let area = Rect { height: scores.bottom() - area.y, ..area };
        for (side, area) in self.columns(area) {
            canvas.on_click(area, Click::Side(side));
        }
        let narrowest_score =
            if score_titles.is_empty() { timelines::narrowest_side(self.run) } else { NARROWEST_SCORE };
        for (side, area) in self.columns(titles) {
            let is_all_of_other = self.run.traces().is_pair() && !are_both_shown && score_titles.is_empty();
            self.draw_title(
                canvas,
                area,
                side,
                if is_all_of_other { self.count_of(side.other()) } else { Phrase::default() },
            );
        }
        for (side, area) in self.share(score_titles, narrowest_score) {
            self.draw_title(canvas, area, side, Phrase::default());
            canvas.on_click(area.union(Rect { y: scores.y, height: scores.height, ..area }), Click::Side(side));
        }

        for (side, area) in self.table_columns(tables).into_iter().filter(|(_, area)| !area.is_empty()) {
            let (tables, room) = (self.run.tables(side, self.position), usize::from(area.height));
            // What is stored comes last, and outlasts the receipts.
            let is_about_tables = self.run.timelines().is_some_and(TimelineView::is_about_its_tables);
            let first = if is_about_tables { 0 } else { tables.len().saturating_sub(room) };
            canvas.put_lines(area, table_lines(&tables[first..], area.width.into(), room));
        }
        for (side, area) in self.share(scores, narrowest_score) {
            score::draw(
                canvas,
                Rect { width: area.width.saturating_sub(self.run.traces().is_pair().into()), ..area },
                &self.run.summary(side, self.position),
            );
        }
        let [gutter] = Layout::horizontal([cells(GUTTER)]).areas(body);
        match (self.run, self.main) {
            (RunView::Timelines(view), MainPane::Timelines) => {
                return Some(TimelinesPane::new(gutter, self.columns(body), view, self.position));
            }
            (RunView::Timelines(view), MainPane::Ledger(window)) => {
                ledger::draw(canvas, body, view, self.selected.unwrap_or_default(), self.position, window);
            }
            (RunView::Crowd(crowd), _) => crowd::draw(canvas, gutter, &self.columns(body), crowd, self.position.step),
        }
        None
    }

    fn draw_code(self, canvas: &mut Canvas, area: Rect) {
        let program = match self.code.filter(|_| !area.is_empty()) {
            Some(Code::Asked(program) | Code::Extra(program)) => program,
            Some(Code::Chosen(dial, choice)) => return draw_choice(canvas, area, dial, choice),
            None => return,
        };
        let shares = self.share(area, NARROWEST_SCORE);
        for &(side, share) in &shares {
            let pane = CodePane { run: self.run, position: self.position, side };
            pane.draw(canvas, if shares.len() > 1 { share } else { area }, program);
        }
    }

    /// After the least that says how the run went, the timelines get every row that they need.
    fn heights(self, area: Rect) -> Heights {
        use Part::{Gaps, Main, Narration, ScoreTitles, Scores, Tables, Title};
        let only_if = |is_wanted: bool, rows: usize| if is_wanted { rows } else { 0 };
        let is_pair = self.run.traces().is_pair();
        let view = self.run.timelines().filter(|_| self.main == MainPane::Timelines);
        let drawn: Vec<_> = self.columns(area).iter().map(|(side, _)| *side).collect();
        let [folded, main] = view.map_or([CHART_ROWS; 2], |view| timelines::heights(view, &drawn));
        let [shelves, brief_tables, tables] = view.map_or([0; 3], |view| self.table_heights(view, area));
        let is_about_tables = view.is_some_and(TimelineView::is_about_its_tables);
        let most_scores = match self.run {
            RunView::Crowd(_) => 4,
            // The ledger lists what is stored.
            _ if view.is_none() => 1,
            _ if is_about_tables && self.counts == CountSize::Fitted => 2,
            _ => 5,
        };
        let scores = |rows: usize| (Scores, rows.min(most_scores));
        let narration = |rows| (Narration, only_if(self.is_narrated || self.notice.is_some(), rows));
        // At the end it only repeats the counts.
        let is_news = self.notice.is_some() || self.run.timelines().is_none_or(|it| !it.clock().is_end(self.position));
        let code_rows = self.code.map_or(0, |code| match code {
            Code::Chosen(_, choice) => choice.code.lines.len() + 1,
            Code::Asked(program) | Code::Extra(program) => {
                let height =
                    |side: &Side| CodePane { run: self.run, position: self.position, side: *side }.height(program);
                self.run.traces().each().values().map(height).max().unwrap_or(0)
            }
        });
        let is_choosing = matches!(self.code, Some(Code::Chosen(..)));
        let code = |rows: usize| (Part::Code, rows.min(code_rows));
        // Unless it has a label, a lone side is named for its key, which only timelines show.
        let is_named = view.is_some() || self.run.traces().a.scenario().settings.names.side.is_some();
        let is_endless = main > ENDLESS_TIMELINE;
        let lacks_timelines = drawn.len() < self.share(area, NARROWEST_SCORE).len();
        let requests = [
            scores(1),
            (Title, only_if(is_pair, 1)),
            (Main, main.min(4)),
            scores(only_if(!is_about_tables, if view.is_some() { 2 } else { 3 })),
            // While the learner chooses, the step's text and code say more than the narration.
            narration(only_if(is_news && !(is_choosing && view.is_some() && self.notice.is_none()), 2)),
            (Tables, only_if(is_about_tables, 1)),
            code(only_if(is_choosing, 4)),
            (Main, folded.min(7)),
            scores(only_if(self.counts == CountSize::Large, 5)),
            (Main, only_if(view.is_some(), folded.min(10))),
            code(only_if(matches!(self.code, Some(Code::Asked(_))), 4)),
            code(only_if(is_choosing && view.is_some(), 6)),
            (Main, if is_endless || (is_about_tables && folded > LONG_TIMELINE) { SCROLLING_ROWS } else { folded }),
            narration(only_if(is_news, 2)),
            (ScoreTitles, only_if(lacks_timelines, 1)),
            scores(only_if(usize::from(area.width) < ONE_LINE_SCORE, 2)),
            (Tables, only_if(is_about_tables, brief_tables)),
            scores(only_if(is_endless, 3)),
            (Main, main),
            scores(3),
            code(4),
            (Title, only_if(is_named, 1)),
            narration(2),
            (Tables, shelves),
            (Gaps, 1),
            code(6),
            narration(if is_pair { 4 } else { 3 }),
            code(7),
            scores(only_if(view.is_none(), 4)),
            (Tables, brief_tables),
            (Gaps, 2),
            code(9),
            (Tables, tables),
            narration(4),
            (Gaps, 3),
            scores(only_if(self.share(area, NARROWEST_SCORE)[0].1.width >= LARGE_SCORE_WIDTH, 5)),
            code(code_rows),
        ];
        let heights = Heights::share(area.height.into(), &requests);
        // A line or two of code say nothing, and nor does the start of a sentence.
        match (heights[Part::Code], heights[Narration]) {
            (code, _) if (1..code_rows.min(4)).contains(&code) => Self { code: None, ..self }.heights(area),
            (_, 1) if self.is_narrated => Self { is_narrated: false, ..self }.heights(area),
            _ => heights,
        }
    }

    /// The most that either side takes.
    fn table_heights(self, view: &TimelineView, area: Rect) -> [usize; 3] {
        let columns = self.table_columns(area)[0].1.width.into();
        let of_each = view.sides().each().map(|side| table_heights(view.table_sizes(side), columns));
        array::from_fn(|form| of_each.values().map(|heights| heights[form]).fold(0, usize::max))
    }

    /// Tables have no times, so those of a lone side take the gutter too.
    fn table_columns(self, area: Rect) -> Vec<(Side, Rect)> {
        match self.columns(area)[..] {
            [(side, _)] => vec![(side, area.inner(Margin::new(1, 0)))],
            ref both => both.to_vec(),
        }
    }

    /// The sides whose timelines there is room for, each with its share of `area` right of the gutter.
    pub(super) fn columns(self, area: Rect) -> Vec<(Side, Rect)> {
        self.share(area, timelines::narrowest_side(self.run))
    }

    /// Both sides if each can be `narrowest` wide, or else the selected one.
    fn share(self, area: Rect, narrowest: usize) -> Vec<(Side, Rect)> {
        let [_, area] = Layout::horizontal([cells(GUTTER), Fill(1)]).areas(area);
        let half = area.width.saturating_sub(1) / 2;
        if self.run.traces().is_pair() && usize::from(half) >= narrowest {
            let [left, right] = Layout::horizontal([half; 2]).spacing(1).areas(area);
            vec![(Side::A, left), (Side::B, right)]
        } else {
            vec![(self.selected.unwrap_or_default(), area)]
        }
    }

    fn draw_title(self, canvas: &mut Canvas, area: Rect, side: Side, aside: Phrase) {
        let is_selected = self.run.traces().is_pair() && self.selected == Some(side);
        let room = usize::from(area.width).saturating_sub(3 + aside.width());
        let title = Phrase::new(Tone::Strong, self.run.name(side)).cut(room).and(aside);
        canvas.ruled(area, title, if is_selected { border::THICK } else { border::PLAIN });
    }

    /// All that shows of a side that there is no room for.
    fn count_of(self, side: Side) -> Phrase {
        let Summary { tone, headline, .. } = self.run.summary(side, self.position);
        Phrase::new(Tone::Faint, " · ").then(tone, format!("{side} {headline}"))
    }
}
