//! The home screen's keys.

use crossterm::event::KeyCode::{Char, Down, Enter, Left, PageDown, Right, Up};

use super::Request;
use crate::course::Study;
use crate::direction::Direction::{self, Back, Forward};
use crate::screen::course::{Destination, HomeScreen};
use crate::screen::{Canvas, Click};
use crate::tui::app::Input;
use crate::tui::bindings::{Bindings, Offer, bindings};
use crate::tui::help::Help;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Open,
    Select(Direction),
    Across,
    Enter(Destination),
    Reload,
    Help,
    Quit,
}

const KEYS: Bindings<Action> = bindings! { "Home":
    [Enter, Char(' ')] => Action::Open, "open", "Open what is selected. Any lesson can be opened at any time.";
    [Up] => Action::Select(Back), "select", "Select the line above.";
    [Down] => Action::Select(Forward), "select", "Select the line below.";
    [Right, Left] => Action::Across, "column", "Select in the other column.";
    [Char('w')] => Action::Enter(Destination::Demo), "watch", "Watch one task get stored twice.";
    [Char('c'), PageDown] => Action::Enter(Destination::Continue), "course", "Go on with the course.";
    [Char('s')] => Action::Enter(Destination::Sandbox), "sandbox", "Open the sandbox.";
    [Char('r')] => Action::Reload, "reload", "Read a folder of lessons again.";
    [Char('?')] => Action::Help, "help", "Show this help.";
    [Char('q')] => Action::Quit, "quit", "Quit.";
};

pub(crate) struct Home {
    pub cursor: Destination,
    pub notice: Option<String>,
}

impl Home {
    /// On a first start, one key leads to the diverging counts.
    pub(crate) fn new(study: &Study) -> Self {
        let is_first_start = study.is_first_start();
        Self { cursor: if is_first_start { Destination::Demo } else { Destination::Continue }, notice: None }
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, study: &Study) {
        let hints: Vec<_> = offers().into_iter().map(|offer| offer.hint).collect();
        HomeScreen { study, cursor: self.cursor, notice: self.notice.as_deref(), hints: &hints }.draw(canvas);
    }

    pub(crate) fn handle(&mut self, input: Input, study: &mut Study) -> Request {
        self.notice = None;
        let action = match input {
            Input::Key(key) => KEYS.action(key),
            Input::Wheel(direction) => Some(Action::Select(direction)),
            Input::Click(Some(Click::Hint(index))) => offers().get(index).and_then(|offer| KEYS.action(offer.key)),
            Input::Click(Some(Click::Item(index))) => Destination::all(study).get(index).copied().map(Action::Enter),
            Input::Click(_) => None,
        };
        action.map_or(Request::Stay, |action| self.act(action, study))
    }

    fn act(&mut self, action: Action, study: &mut Study) -> Request {
        let destinations = Destination::all(study);
        let here = destinations.iter().position(|destination| *destination == self.cursor).unwrap_or(0);
        match action {
            Action::Open => return Request::Enter(destinations[here]),
            Action::Enter(destination) => return Request::Enter(destination),
            Action::Help => return Request::Help(Help::new([KEYS.help()])),
            Action::Quit => return Request::Quit,
            Action::Select(direction) => self.cursor = destinations[direction.round(here, destinations.len())],
            Action::Across => self.cursor = self.cursor.across(study),
            Action::Reload => {
                self.notice = Some(super::keys::reload(study));
                self.cursor = Destination::Continue;
            }
        }
        Request::Stay
    }
}

fn offers() -> Vec<Offer> {
    let groups: [&[Action]; 7] = [
        &[Action::Open],
        &[Action::Select(Back), Action::Select(Forward)],
        &[Action::Enter(Destination::Demo)],
        &[Action::Enter(Destination::Continue)],
        &[Action::Enter(Destination::Sandbox)],
        &[Action::Help],
        &[Action::Quit],
    ];
    groups.into_iter().map(|actions| KEYS.offer(actions)).collect()
}
