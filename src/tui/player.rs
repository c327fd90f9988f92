//! Moving through a run, and choosing how to look at it.

use std::sync::Arc;
use std::time::Duration;

use crossterm::event::KeyCode::{Char, End, Home, Left, PageDown, PageUp, Right, Tab};

use super::app::Input;
use super::bindings::{Bindings, bindings};
use super::playback::{Motion, Playback};
use crate::direction::Direction::{self, Back, Forward};
use crate::error::{Error, Result};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{OperationId, Side, Sides, Span};
use crate::screen::{Click, Header, MainPane, RunPane};
use crate::text::counted;
use crate::trace::{Fact, Trace};
use crate::view::{Perspective, Position, RunView};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Play,
    Step(Direction),
    Start,
    End,
    Parting,
    Speed(Direction),
    OtherSide,
    Perspective,
    Ledger,
    Window(Direction),
    NextProblem,
}

pub(crate) const KEYS: Bindings<Action> = bindings! { "Watch":
    [Char(' ')] => Action::Play, "play", "Play or pause.";
    [Left, PageUp] => Action::Step(Back), "step", "Step back. So does the mouse wheel.";
    [Right, PageDown] => Action::Step(Forward), "step", "Step forward.";
    [Home] => Action::Start, "start", "Jump to the start.";
    [End] => Action::End, "end", "Jump to the end.";
    [Char('d')] => Action::Parting, "diverge", "Jump to where the two sides part.";
    [Char('-')] => Action::Speed(Back), "speed", "Play more slowly.";
    [Char('+'), Char('=')] => Action::Speed(Forward), "speed", "Play faster.";
    [Tab] => Action::OtherSide, "side", "Select the other side.";
    [Char('i')] => Action::Perspective, "client's eye", "See only what the client sees.";
    [Char('l')] => Action::Ledger, "ledger", "Set the client's log beside what was stored.";
    [Char('W')] => Action::Window(Back), "window", "In the ledger, shorten the reconciliation window.";
    [Char('w')] => Action::Window(Forward), "window", "In the ledger, lengthen it.";
    [Char('n')] => Action::NextProblem, "next problem", "In a crowd, open the next operation with a problem.";
};

/// The reconciliation job's windows, in milliseconds.
const WINDOWS: [u64; 9] = [100, 1_000, 10_000, 60_000, 300_000, 3_600_000, 21_600_000, 86_400_000, 604_800_000];

pub(crate) struct Player {
    show: RunView,
    playback: Playback,
    perspective: Perspective,
    /// Set while one operation of a crowd is on the timelines.
    focus: Option<Focus>,
    side: Side,
    pub lens: MainPane,
    /// Stands in for the narration until the next key.
    pub notice: Option<String>,
}

struct Focus {
    operation: OperationId,
    crowd: RunView,
    position: Position,
}

impl Player {
    pub(crate) fn new(traces: Sides<Arc<Trace>>, motion: Motion) -> Self {
        let (show, playback) = (RunView::new(traces, Perspective::Whole), Playback::new(motion));
        Self {
            show,
            playback,
            perspective: Perspective::Whole,
            focus: None,
            side: Side::A,
            lens: MainPane::default(),
            notice: None,
        }
    }

    /// What is on screen.
    pub(crate) fn show(&self) -> &RunView {
        &self.show
    }

    /// The whole runs, even while one operation is picked out.
    pub(crate) fn traces(&self) -> Sides<&Arc<Trace>> {
        self.whole().traces()
    }

    pub(crate) fn position(&self) -> Position {
        self.playback.position
    }

    pub(crate) fn side(&self) -> Side {
        if self.show.traces().is_pair() { self.side } else { Side::A }
    }

    pub(crate) fn perspective(&self) -> Perspective {
        self.perspective
    }

    pub(crate) fn focused(&self) -> Option<OperationId> {
        self.focus.as_ref().map(|focus| focus.operation)
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playback.is_playing()
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.show.clock().is_end(self.position())
    }

    pub(crate) fn pane(&self) -> RunPane<'_> {
        let pane = RunPane::new(&self.show, self.position());
        RunPane { selected: Some(self.side()), lens: self.lens, notice: self.notice.as_deref(), ..pane }
    }

    pub(crate) fn header(&self) -> Header {
        let state = match self.playback.speed {
            1.0 if self.is_playing() => "▶ ".to_owned(),
            1.0 => String::new(),
            speed => format!("{}{speed}× ", if self.is_playing() { "▶ " } else { "" }),
        };
        let mut header = Header::of_run(&self.show, self.position(), Phrase::new(Tone::Good, state));
        if let Some(operation) = self.focused() {
            header.title = format!("Operation {operation} · {}", header.title);
        }
        header
    }

    /// Shows a changed run, and keeps the learner's place in it.
    pub(crate) fn replace(&mut self, mut show: RunView) {
        if let Some(Focus { operation, crowd, position }) = self.focus.take()
            && let Ok(picked) = self.pick(&show, operation)
        {
            let position = show.clock().matching(crowd.clock(), position);
            self.focus = Some(Focus { operation, crowd: std::mem::replace(&mut show, picked), position });
        }
        let show = show.seen_from(self.perspective).unwrap_or(show);
        self.carry_over_to(show);
        self.adjust_view();
    }

    pub(crate) fn seek(&mut self, position: Position) {
        self.playback.seek(position);
    }

    pub(crate) fn seek_step(&mut self, step: usize) {
        self.seek(self.show.clock().after(step));
    }

    /// Plays as far as a step, or to the end if there are not so many.
    pub(crate) fn play_until(&mut self, step: usize) {
        if self.position().step < step.min(self.show.clock().steps()) {
            self.playback.play(step);
        }
    }

    pub(crate) fn speed(&self) -> f64 {
        self.playback.speed
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        self.playback.speed = speed;
    }

    pub(crate) fn select(&mut self, side: Side) {
        self.side = side;
    }

    pub(crate) fn set_perspective(&mut self, perspective: Perspective) {
        self.perspective = perspective;
        if let Some(show) = self.show.seen_from(perspective) {
            self.carry_over_to(show);
        }
    }

    /// Drops from a crowd into one operation's timelines.
    pub(crate) fn focus_on(&mut self, operation: OperationId) -> Result<()> {
        let picked = self.pick(self.whole(), operation)?;
        let left = (std::mem::replace(&mut self.show, picked), self.position());
        let (crowd, position) = self.focus.take().map_or(left, |focus| (focus.crowd, focus.position));
        self.focus = Some(Focus { operation, crowd, position });
        self.seek(self.show.clock().end());
        Ok(())
    }

    /// Returns whether there was a crowd to go back to.
    pub(crate) fn unfocus(&mut self) -> bool {
        let Some(Focus { crowd, position, .. }) = self.focus.take() else { return false };
        self.show = crowd;
        self.seek(position);
        self.adjust_view();
        true
    }

    pub(crate) fn tick(&mut self, elapsed: Duration) {
        self.playback.tick(self.show.clock(), elapsed);
    }

    pub(crate) fn next_tick(&self) -> Option<Duration> {
        self.playback.next_tick(self.show.clock())
    }

    /// Acts on its own keys and clicks, and ignores any others.
    pub(crate) fn handle(&mut self, input: Input) {
        match input {
            Input::Key(key) => KEYS.action(key).into_iter().for_each(|action| self.act(action)),
            Input::Wheel(direction) => self.act(Action::Step(direction)),
            Input::Click(Some(Click::Step(step))) => self.seek_step(step),
            Input::Click(Some(Click::Side(side))) => self.side = side,
            Input::Click(_) => {}
        }
    }

    pub(crate) fn act(&mut self, action: Action) {
        let position = self.position();
        match action {
            Action::Play if self.is_playing() => self.seek(position),
            Action::Play => {
                self.seek(if self.is_at_end() { Position::default() } else { position });
                self.play_until(usize::MAX);
            }
            Action::Step(Forward) => self.seek_step(position.step + 1),
            Action::Step(Back) if position != self.show.clock().after(position.step) => self.seek_step(position.step),
            Action::Step(Back) => self.seek_step(position.step.saturating_sub(1)),
            Action::Start => self.seek_step(0),
            Action::End => self.seek(self.show.clock().end()),
            Action::Parting => match self.show.parting() {
                Some(step) => self.seek_step(step),
                None if self.show.traces().is_pair() => self.say("The two sides do just the same in this run."),
                None => self.say("There is only one side."),
            },
            Action::Speed(direction) => self.playback.change_speed(direction),
            Action::OtherSide => self.side = self.side().other(),
            Action::Perspective | Action::Ledger | Action::Window(_) if self.show.timelines().is_none() => {
                self.say("That is for timelines: n opens an operation with a problem, and g any other.");
            }
            Action::Perspective | Action::Ledger | Action::Window(_) if !self.traces().a.knows(Fact::Client) => {
                self.say("The store cannot see a real client's log.");
            }
            Action::Perspective => {
                self.lens = MainPane::Timelines;
                self.set_perspective(self.perspective.other());
            }
            Action::Ledger if self.lens != MainPane::Timelines => self.lens = MainPane::Timelines,
            Action::Ledger | Action::Window(_) => self.open_ledger(action),
            Action::NextProblem => self.open_next_problem(),
        }
    }

    pub(crate) fn say(&mut self, notice: impl ToString) {
        self.notice = Some(notice.to_string());
    }

    fn open_ledger(&mut self, action: Action) {
        let mut windows = WINDOWS.map(Span::from_millis).into_iter();
        self.lens = MainPane::Ledger(match (self.lens, action) {
            (MainPane::Ledger(now), Action::Window(Forward)) => windows.find(|window| *window > now).unwrap_or(now),
            (MainPane::Ledger(now), _) => windows.rfind(|window| *window < now).unwrap_or(now),
            (MainPane::Timelines, _) => Span::from_secs(60),
        });
        if self.perspective == Perspective::Client {
            self.set_perspective(Perspective::Whole);
        }
    }

    fn whole(&self) -> &RunView {
        self.focus.as_ref().map_or(&self.show, |focus| &focus.crowd)
    }

    fn carry_over_to(&mut self, show: RunView) {
        self.playback.carry_over(show.clock().matching(self.show.clock(), self.position()));
        self.show = show;
    }

    /// Timelines keep the eye and the ledger. Charts have neither.
    fn adjust_view(&mut self) {
        if self.show.timelines().is_none() {
            (self.perspective, self.lens) = (Perspective::Whole, MainPane::Timelines);
        }
        self.set_perspective(self.perspective);
    }

    fn open_next_problem(&mut self) {
        if self.focus.is_none() && self.show.timelines().is_some() {
            return self.say("That is for crowds: here every operation is already on the timelines.");
        }
        let from = self.focused().map_or(OperationId::FIRST, |last| OperationId::at_index(last.index() + 1));
        match self.traces().get(self.side()).verdict().and_then(|verdict| verdict.next_problem(from)) {
            Some(operation) => self.focus_on(operation).unwrap_or_else(|error| self.say(error)),
            None => self.say("No operation on this side has a problem."),
        }
    }

    fn pick(&self, crowd: &RunView, operation: OperationId) -> Result<RunView> {
        let count = crowd.traces().a.scenario().operation_count();
        if operation.index() >= count {
            return Err(Error::new(format!(
                "There is no operation {operation}: the run has {}.",
                counted(count, "operation")
            )));
        }
        let traces = crowd.traces().map(|trace| Arc::new(trace.only(|it| it == operation)));
        if !traces.values().all(|trace| RunView::fits_timelines(trace)) {
            return Err(Error::new(format!("Operation {operation} has too many events for timelines.")));
        }
        Ok(RunView::new(traces, self.perspective))
    }
}
