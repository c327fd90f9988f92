//! Input from the terminal, and what takes it.

use std::time::Duration;

use crossterm::event::KeyCode;

use super::course::GlossaryControls;
use super::help::Help;
use crate::app::{Command, Notice};
use crate::base::direction::Direction;
use crate::os::runner::Runner;
use crate::render::screen::{Canvas, Click};

/// What the event loop drives.
pub(crate) trait Interactive {
    fn draw(&mut self, canvas: &mut Canvas);

    fn handle(&mut self, input: Input) -> Flow;

    /// The field that has the keys, if one does.
    fn field(&self) -> Option<Field>;

    /// Lets time pass, and collects finished work.
    fn tick(&mut self, elapsed: Duration);

    /// How soon it wants a tick. With `None` the program sleeps until there is input.
    fn next_tick(&self) -> Option<Duration>;

    /// The app's runner, if it has one. The last input may have asked it for the user's editor.
    fn runner(&mut self) -> Option<&mut Runner> {
        None
    }

    /// Resolves when something other than input or time has changed what it would draw.
    fn news(&mut self) -> impl Future<Output = ()>
    where
        Self: Sized,
    {
        std::future::pending()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Key(KeyCode),
    Click(Option<Click>),
    Wheel(Direction),
}

/// A place to type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// Takes every character.
    Text,
    /// Takes digits, and leaves other characters their meaning as keys.
    Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Continue,
    Quit,
}

/// What some input asks of the full screen.
pub(super) enum InputAction {
    Apply(Command),
    Help(Help),
    Glossary(GlossaryControls),
    Quit,
}

impl<T: Into<Command>> From<T> for InputAction {
    fn from(command: T) -> Self {
        Self::Apply(command.into())
    }
}

impl InputAction {
    pub(super) fn say(notice: impl Into<Notice>) -> Self {
        Self::Apply(Command::Say(notice.into()))
    }
}
