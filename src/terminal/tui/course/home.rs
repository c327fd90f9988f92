//! The home screen's keys.

use crossterm::event::KeyCode::{Char, Down, Enter, Esc, Left, PageDown, Right, Up};

use super::GlossaryControls;
use crate::app::{CourseApp, CourseCommand, Destination, Model};
use crate::base::direction::Direction::{self, Back, Forward};
use crate::render::screen::course::{HomeScreen, destinations, in_the_next_part};
use crate::render::screen::{Canvas, Click};
use crate::terminal::tui::advice;
use crate::terminal::tui::bindings::{Bindings, Offer, bindings};
use crate::terminal::tui::help::Help;
use crate::terminal::tui::input::{Input, InputAction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Open,
    Select(Direction),
    Part(Direction),
    Enter(Destination),
    Reload,
    Glossary,
    Help,
    Quit,
}

const KEYS: Bindings<Action> = bindings! { "Home":
    [Enter, Char(' ')] => Action::Open, "open", "Open what is selected. Any lesson can be opened at any time.";
    [Up] => Action::Select(Back), "select", "Select the line above.";
    [Down] => Action::Select(Forward), "select", "Select the line below.";
    [Left] => Action::Part(Back), "part", "Select the part of the course before this one.";
    [Right] => Action::Part(Forward), "part", "Select the next part.";
    [Char('i')] => Action::Enter(Destination::Intro), "intro", "Take the one-minute introduction.";
    [Char('c'), PageDown] => Action::Enter(Destination::Continue), "continue", "Continue from where you stopped.";
    [Char('v')] => Action::Enter(Destination::Review), "review", "Review what you missed a day or more ago.";
    [Char('x')] => Action::Enter(Destination::Exercises), "exercises", "Open the next exercise, and write the code yourself.";
    [Char('s')] => Action::Enter(Destination::Sandbox), "sandbox", "Open the sandbox.";
    [Char('p')] => Action::Enter(Destination::Puzzles), "puzzles", "Open the puzzles.";
    [Char('e')] => Action::Enter(Destination::Exam), "exam", "Take an exam on these lessons.";
    [Esc] => Action::Enter(Destination::Course), "back", "Leave the puzzles.";
    [Char('r')] => Action::Reload, "reload", "Read a folder of lessons again.";
    [Char('g')] => Action::Glossary, "glossary", "Search the terms that the lessons teach, such as saga.";
    [Char('?')] => Action::Help, "help", "Show this help.";
    [Char('q')] => Action::Quit, "quit", "Quit.";
};

pub(crate) struct HomeControls {
    cursor: Destination,
}

impl HomeControls {
    /// On a first start, one key leads to the first minute.
    pub(crate) fn new(model: Model) -> Self {
        let is_first_start = matches!(model, Model::Home(course) if course.study().is_first_start() && course.destinations().contains(&Destination::Intro));
        Self { cursor: if is_first_start { Destination::Intro } else { Destination::Continue } }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, course: &CourseApp) {
        let hints: Vec<_> = offers(course).into_iter().map(|offer| offer.hint).collect();
        let notice = advice::worded(course.notice());
        HomeScreen { course, cursor: self.cursor, notice: notice.as_deref(), hints: &hints }.draw(canvas);
    }

    pub(in crate::terminal::tui) fn handle(&mut self, input: Input, course: &CourseApp) -> Option<InputAction> {
        let (study, destinations) = (course.study(), destinations(course));
        let here = destinations.iter().position(|destination| *destination == self.cursor).unwrap_or(0);
        let action = match input {
            Input::Key(key) => KEYS.action(key)?,
            Input::Wheel(direction) => Action::Select(direction),
            Input::Click(Some(Click::Hint(index))) => KEYS.action(offers(course).get(index)?.key)?,
            Input::Click(Some(Click::Item(index))) => Action::Enter(*destinations.get(index)?),
            Input::Click(Some(Click::Part(lesson))) => {
                self.cursor = Destination::Lesson(lesson);
                return None;
            }
            Input::Click(_) => return None,
        };
        match action {
            Action::Open => return Some(self.go(destinations[here])),
            Action::Enter(destination) if !destinations.contains(&destination) => {}
            Action::Enter(destination) => return Some(self.go(destination)),
            Action::Help => return Some(InputAction::Help(Help::new([KEYS.help()]))),
            Action::Glossary => return Some(InputAction::Glossary(GlossaryControls::new(study.course()))),
            Action::Quit => return Some(InputAction::Quit),
            Action::Select(direction) => self.cursor = destinations[direction.round(here, destinations.len())],
            Action::Part(direction) => self.cursor = in_the_next_part(self.cursor, direction, study),
            Action::Reload => {
                self.cursor = Destination::Continue;
                return Some(super::reload(study));
            }
        }
        None
    }

    fn go(&mut self, destination: Destination) -> InputAction {
        if destination != Destination::Sandbox {
            self.cursor = Destination::Continue;
        }
        CourseCommand::Go(destination).into()
    }
}

fn offers(course: &CourseApp) -> Vec<Offer> {
    let moving: [&[Action]; 3] = [
        &[Action::Open],
        &[Action::Select(Back), Action::Select(Forward)],
        &[Action::Part(Back), Action::Part(Forward)],
    ];
    let going = course.destinations().into_iter().map(Action::Enter);
    let others = [Action::Glossary]
        .into_iter()
        .chain(going)
        .chain([Action::Help, Action::Quit])
        .map(|action| KEYS.offer(&[action]));
    moving.into_iter().map(|actions| KEYS.offer(actions)).chain(others).collect()
}
