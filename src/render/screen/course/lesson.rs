//! One step of a lesson: its text, with its run beside or below it.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::prompt::{self, AnswerInput, PromptLine, Unfolded};
use super::prose::page_lines;
use super::{board, centred, design};
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Page, Prompt, Scene};
use crate::render::screen::bars::{Footer, Header, Hint};
use crate::render::screen::canvas::{Canvas, Click, cells, header_body_footer, scroll_to};

use crate::render::screen::narration::draw_notice;
use crate::render::screen::run::{Code, CountSize, RunPane};
use crate::render::screen::timelines::{GUTTER, narrowest_side};
use crate::view::{ChoiceCode, CodeView, Perspective, Program};

/// With a margin on each side.
const USUAL_TEXT: usize = 36;
/// Beside a run with many lanes.
const NARROWEST_TEXT: usize = 33;
/// What a side of a run wants before any is spared for text beside it.
const SIDE_WIDTH: usize = 37;
/// A run with many lanes has this much under its text at 80 columns, and never gets less on a wider screen.
const MANY_LANES_WIDTH: usize = 80 - GUTTER;
const WIDEST_TEXT: usize = 80;
const TEXT_OVER_A_BOARD: usize = 14;
/// What is left to a run that has text above it.
const LEAST_PICTURE_LINES: usize = 9;
const LEAST_NARRATION_LINES: usize = 2;
/// In fewer, a run with a choice's code under it takes the text's blank lines.
const LINES_WITH_A_CHOICE: usize = 17;
const WIDEST_WITH_A_DESIGN: usize = 116;
/// Under the text, since the design beside it has no line to spare.
const NOTICE_LINES: u16 = 3;

pub(crate) struct LessonScreen<'a> {
    pub header: Header,
    pub page: &'a Page,
    pub input: &'a AnswerInput,
    /// The page's run, once it is ready.
    pub run: Option<RunPane<'a>>,
    pub notice: Option<&'a str>,
    pub venue: Venue,
    pub hints: &'a [Hint],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Venue {
    Desk,
    /// The host tells what happens, and the narration's room goes to the counts.
    Room,
}

/// Which part of a text that is too long for the screen is in view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scroll {
    #[default]
    Top,
    /// So many screenfuls on, going round.
    Pages(usize),
    Cursor,
}

impl LessonScreen<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas, scroll: Scroll) {
        let [header, body, footer] = header_body_footer(canvas.area());
        let [_, body] = Layout::vertical([Length((body.height >= 28).into()), Fill(1)]).areas(body);
        let choice = self.choice();
        let [mut text, run] = self.divide(body, choice.is_some());
        if let (Some(_), Some(notice)) = (&self.page.design, self.notice) {
            let [rest, area] = Layout::vertical([Fill(1), Length(NOTICE_LINES)]).areas(text);
            draw_notice(canvas, area, notice);
            text = rest;
        }
        self.draw_text(canvas, text, scroll);
        match (self.run, &self.page.scene, self.notice) {
            _ if let Some(workers) = &self.page.board => board::draw(canvas, run, workers, self.notice),
            _ if let Some(design) = &self.page.design => design::draw(canvas, run, design),
            (Some(pane), Some(scene), _) => self.draw_run(canvas, run, pane, scene, choice.as_ref()),
            (_, _, Some(notice)) => draw_notice(canvas, run, notice),
            _ => {}
        }
        self.header.draw(canvas, header);
        Footer(self.hints).draw(canvas, footer);
    }

    /// The code of the selected dial. The run that has just defeated a design gets the room instead.
    fn choice(&self) -> Option<ChoiceCode> {
        let (Prompt::Dials(dials), false) = (&self.page.prompt, self.page.is_defeat()) else { return None };
        let choice = ChoiceCode::of(dials.get(self.input.cursor)?, &self.page.scene.as_ref()?.scenarios.a)?;
        self.run.map(|pane| choice.at(pane.run, pane.position.step))
    }

    /// The text's share, and the run's or else a notice's.
    fn divide(&self, body: Rect, has_choice: bool) -> [Rect; 2] {
        let width = usize::from(body.width);
        if self.page.design.is_some() {
            let body = centred(body, WIDEST_WITH_A_DESIGN);
            return Layout::horizontal([Length(body.width * 7 / 16), Fill(1)]).areas(body);
        }
        if let Some(workers) = &self.page.board {
            // The board keeps its place as the text above it changes.
            let text = usize::from(body.height).saturating_sub(board::height(workers)).min(TEXT_OVER_A_BOARD);
            return Layout::vertical([cells(text), Fill(1)]).areas(centred(body, WIDEST_TEXT));
        }
        let Some(scene) = &self.page.scene else {
            let notice = Length(if self.notice.is_some() { 3 } else { 0 });
            return Layout::vertical([Fill(1), notice]).areas(centred(body, WIDEST_TEXT));
        };
        let sides = if scene.scenarios.is_pair() || scene.window.is_some() { 2 } else { 1 };
        let run_width = match self.run.map_or(0, |pane| narrowest_side(pane.run)) {
            narrowest if narrowest + GUTTER + NARROWEST_TEXT > 80 => MANY_LANES_WIDTH.max(sides * narrowest + 1),
            narrowest => sides * narrowest.max(SIDE_WIDTH),
        };
        let spare = width.saturating_sub(GUTTER + run_width);
        if spare >= NARROWEST_TEXT {
            let text = (USUAL_TEXT.min(spare) + spare.saturating_sub(USUAL_TEXT) / 2).min(WIDEST_TEXT - 16);
            return Layout::horizontal([cells(text), Fill(1)]).areas(body);
        }
        let height = usize::from(body.height);
        let narration = if self.venue == Venue::Desk { LEAST_NARRATION_LINES } else { 0 };
        let most = height.saturating_sub(LEAST_PICTURE_LINES + narration).max(height / 2);
        let mut lines = self.lines(width.min(WIDEST_TEXT).saturating_sub(2), most.saturating_sub(1));
        let is_dense = has_choice && lines.len() + 2 + LINES_WITH_A_CHOICE > height;
        lines.retain(|line| !is_dense || !line.text.is_empty());
        let wanted = lines.len() + if is_dense { 1 } else { 2 };
        let [text, run] = Layout::vertical([cells(wanted.min(most)), Fill(1)]).areas(body);
        let [text] = Layout::horizontal([cells(WIDEST_TEXT)]).areas(text);
        [text, run]
    }

    /// The lines under the heading, in the fullest form that fits. A room is always shown every value.
    fn lines(&self, columns: usize, room: usize) -> Vec<PromptLine> {
        let forms: &[_] = match self.venue {
            Venue::Desk => &[Unfolded::All, Unfolded::Selected, Unfolded::None],
            Venue::Room => &[Unfolded::All],
        };
        let abridged = self.page.abridged();
        let (mut lines, mut fullest_dense) = (Vec::new(), None);
        for unfolded in forms {
            let prompt = prompt::lines(&self.page.prompt, self.input, *unfolded, columns);
            for page in [self.page].into_iter().chain(&abridged) {
                let gap = (!prompt.is_empty()).then(Phrase::default);
                let text = page_lines(page, columns).into_iter().chain(gap);
                lines = text.map(|text| PromptLine { text, ..PromptLine::default() }).chain(prompt.clone()).collect();
                if lines.len() <= room {
                    return lines;
                }
                let dense: Vec<_> = lines.iter().filter(|line| !line.text.is_empty()).cloned().collect();
                fullest_dense = fullest_dense.or((dense.len() <= room).then_some(dense));
            }
        }
        // It is easier to read a page with no blank lines than a page that scrolls.
        fullest_dense.unwrap_or(lines)
    }

    fn draw_text(&self, canvas: &mut Canvas, area: Rect, scroll: Scroll) {
        let area = area.inner(Margin::new(1, 0));
        let columns = usize::from(area.width);
        let area = canvas.titled(area, Phrase::new(Tone::Strong, &self.page.heading));
        let lines = self.lines(columns, area.height.into());
        let overflows = lines.len() > area.height.into();
        let has_spare_line = lines.len() + 2 <= area.height.into();
        let [_, area, last] =
            Layout::vertical([Length(has_spare_line.into()), Fill(1), Length(overflows.into())]).areas(area);
        let room = usize::from(area.height).max(1);
        let first = match scroll {
            Scroll::Top => 0,
            Scroll::Pages(pages) => {
                (pages % lines.len().div_ceil(room).max(1) * room).min(lines.len().saturating_sub(room))
            }
            Scroll::Cursor => {
                let line = lines.iter().rposition(|line| line.owner == Some(self.input.cursor)).unwrap_or(0);
                scroll_to(line, lines.len(), room)
            }
        };
        let more = if first + room < lines.len() { "↓ m for more" } else { "↑ m for the start" };
        canvas.put(last, 0, Phrase::new(Tone::Caution, more));

        for (PromptLine { text, owner, values }, area) in lines.into_iter().skip(first).zip(area.rows()) {
            canvas.put(area, 0, text);
            let Some(owner) = owner else { continue };
            canvas.on_click(area, Click::Item(owner));
            for (option, columns) in values {
                let [_, cell] = Layout::horizontal([cells(columns.start), cells(columns.len())]).areas(area);
                canvas.on_click(cell, Click::Value { dial: owner, option });
            }
        }
    }

    /// What is said of a client's log would answer the question that is asked about it.
    fn is_narrated(&self, scene: &Scene) -> bool {
        self.venue == Venue::Desk && scene.window.is_none() && Perspective::of(scene) == Perspective::Whole
    }

    fn draw_run(&self, canvas: &mut Canvas, area: Rect, pane: RunPane, scene: &Scene, choice: Option<&ChoiceCode>) {
        let code = match Program::of(scene) {
            _ if let Some(choice) = choice => Some(Code::Chosen(self.input.cursor, choice)),
            Some(program) => Some(Code::Asked(program)),
            None => CodeView::program_of(scene).map(Code::Extra),
        };
        let counts = if self.venue == Venue::Room { CountSize::Large } else { pane.counts };
        RunPane { counts, code, notice: self.notice, is_narrated: self.is_narrated(scene), ..pane }.draw(canvas, area);
    }
}
