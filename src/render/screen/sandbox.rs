//! The whole screen: a run, with its code and settings below or beside it.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::bars::{Footer, Header, Hint};
use super::canvas::{Canvas, cells, halves, header_body_footer};
use super::code::CodePane;
use super::policy;
use super::run::{Code, RunPane};
use super::settings::SettingsPane;
use crate::app::Experiment;
use crate::base::text::phrase::Phrase;
use crate::engine::scenario::{Side, Time};
use crate::engine::trace::Fact;
use crate::view::{Position, Program, RunView};

const SIDEBAR_WIDTH: u16 = 40;

pub(crate) struct SandboxScreen<'a> {
    pub header: Header,
    pub run: RunPane<'a>,
    pub settings: SettingsPane<'a>,
    pub side_pane: SidePane,
    pub hints: &'a [Hint],
}

/// What sits beside the settings on a screen too small for everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SidePane {
    Code(Program),
    Policy,
    /// No side pane and no settings, so that the run has the whole screen.
    Shut,
}

impl SidePane {
    /// The one that says most about these scenarios.
    pub(crate) fn first(experiment: &Experiment) -> Self {
        let scenarios = experiment.scenarios();
        if !experiment.player.traces().a.knows(Fact::Client) {
            Self::Code(Program::Store)
        } else if scenarios.a.is_crowd() {
            Self::Policy
        } else {
            Self::Code(Program::telling(scenarios.as_ref()))
        }
    }

    pub(crate) fn next(self) -> Self {
        match self {
            Self::Code(Program::Client) => Self::Code(Program::Store),
            Self::Code(Program::Store) => Self::Policy,
            Self::Policy | Self::Shut => Self::Code(Program::Client),
        }
    }
}

/// The screen as a recording shows it: with both sides' code, and nothing to press.
#[derive(Clone, Copy)]
pub(crate) struct Recording<'a>(RunPane<'a>);

impl SandboxScreen<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas) {
        let [header, body, footer] = header_body_footer(canvas.area());
        if self.side_pane == SidePane::Shut || body.height < 16 {
            self.run.draw(canvas, body);
        } else if body.width >= 150 && body.height >= 34 {
            self.draw_wide(canvas, body);
        } else {
            self.draw_compact(canvas, body);
        }
        self.header.draw(canvas, header);
        Footer(self.hints).draw(canvas, footer);
    }

    fn draw_compact(&self, canvas: &mut Canvas, area: Rect) {
        let lines = (usize::from(area.height) * 3 / 10).min(12) - usize::from(self.run.run.timelines().is_none());
        let [run, below] = Layout::vertical([Fill(1), cells(lines)]).areas(area);
        self.run.draw(canvas, run);
        let [side_pane, settings] = if area.width >= 60 { halves(below) } else { [Rect::ZERO, below] };
        let code = self.code(self.selected());
        match self.side_pane {
            SidePane::Code(program) => code.draw(canvas, side_pane, program),
            SidePane::Policy | SidePane::Shut => self.draw_policy(canvas, side_pane),
        }
        self.settings.draw(canvas, settings, code.title("settings"));
    }

    fn draw_wide(&self, canvas: &mut Canvas, area: Rect) {
        let [_, area] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        let [main, sidebar] = Layout::horizontal([Fill(1), Length(SIDEBAR_WIDTH)]).spacing(2).areas(area);
        let listed = (self.settings.listed.len() + 1).min(usize::from(sidebar.height) - 23);
        let [list, _, about, policy] = Layout::vertical([cells(listed), Length(1), Fill(1), Length(14)]).areas(sidebar);
        self.settings.draw(canvas, list, self.code(self.selected()).title("settings"));
        self.settings.draw_explanation(canvas, about);
        self.draw_policy(canvas, policy);

        let are_side_by_side = self.run.columns(main).iter().all(|(_, area)| area.width >= 80);
        let tallest = |program| [Side::A, Side::B].map(|side| self.code(side).height(program)).into_iter().max();
        let [client, store] = [Program::Client, Program::Store].map(|program| tallest(program).unwrap_or_default());
        let code_lines = match self.run.run {
            RunView::Crowd(_) => 0,
            RunView::Timelines(_) if are_side_by_side => client.max(store),
            RunView::Timelines(_) => client + store,
        };
        let [run, below] =
            Layout::vertical([Fill(1), cells(code_lines.min(usize::from(main.height) * 2 / 5))]).areas(main);
        self.run.draw(canvas, run);
        let stacked = Layout::vertical([Fill(client as u16), Fill(store as u16)]);
        for (side, area) in self.run.columns(below) {
            let [client, store] = if are_side_by_side { halves(area) } else { stacked.areas(area) };
            self.code(side).draw(canvas, client, Program::Client);
            self.code(side).draw(canvas, store, Program::Store);
        }
    }

    fn draw_policy(&self, canvas: &mut Canvas, area: Rect) {
        let title = self.code(self.selected()).title("retry policy");
        policy::draw(canvas, area, title, self.settings.scenario);
    }

    fn selected(&self) -> Side {
        self.run.selected.unwrap_or_default()
    }

    fn code(&self, side: Side) -> CodePane<'_> {
        CodePane { run: self.run.run, position: self.run.position, side }
    }
}

impl<'a> Recording<'a> {
    pub(crate) fn new(run: &'a RunView) -> Self {
        let traces = run.traces();
        let program = if !traces.a.knows(Fact::Client) {
            Program::Store
        } else {
            Program::telling(traces.map(|trace| trace.scenario()))
        };
        let code = run.timelines().map(|_| Code::Extra(program));
        Self(RunPane { code, ..RunPane::new(run, Position::default()) })
    }

    /// Draws what stays the same throughout a step. What it returns draws the rest, at any moment of the step.
    pub(crate) fn draw_still(self, canvas: &mut Canvas, position: Position) -> impl FnMut(&mut Canvas, Time) + use<'a> {
        let [header, body] = Layout::vertical([Length(1), Fill(1)]).areas(canvas.area());
        let mut moving = RunPane { position, ..self.0 }.draw_still(canvas, body);
        move |canvas, now| {
            Header::of_run(self.0.run, Position { now, ..position }, Phrase::default()).draw(canvas, header);
            moving.iter_mut().for_each(|timelines| timelines.draw(canvas, now));
        }
    }
}
