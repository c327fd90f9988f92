//! The keys and menus that change a bench's settings and faults.

use crossterm::event::KeyCode::{Char, Down, Enter, Up};

use super::app::Input;
use super::bench::Bench;
use super::bindings::{Bindings, bindings};
use super::picker::{Pick, Picker};
use crate::direction::Direction::{self, Back, Forward};
use crate::input::Set;
use crate::scenario::{self, Assignment, Fault, Setting};
use crate::screen::{Canvas, Click, SettingsPane};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Key(Direction),
    Fault,
    Select(Direction),
    Change(Direction),
    Values,
    Undo,
    Redo,
}

pub(crate) const KEYS: Bindings<Action> = bindings! { "Change":
    [Char('k')] => Action::Key(Forward), "key", "Move the selected side's key to the next placement.";
    [Char('K')] => Action::Key(Back), "key", "Move it back.";
    [Char('f')] => Action::Fault, "fault", "Give a request a fault, or take one away. Or click its arrow.";
    [Up] => Action::Select(Back), "setting", "Select the setting above, and read what it does.";
    [Down] => Action::Select(Forward), "setting", "Select the setting below.";
    [Char('[')] => Action::Change(Back), "change", "Give the selected setting its previous value.";
    [Char(']')] => Action::Change(Forward), "change", "Give it its next value.";
    [Enter] => Action::Values, "values", "Choose its value from a list, or type one.";
    [Char('u')] => Action::Undo, "undo", "Undo a change.";
    [Char('U')] => Action::Redo, "redo", "Redo it.";
};

pub(crate) struct Editor {
    pub bench: Bench,
    /// The settings in the pane, which are the ones that its keys can change.
    listed: Vec<&'static Setting>,
    cursor: usize,
    /// The faults that can be placed by hand.
    faults: Set<Fault>,
    picker: Option<Picker>,
}

impl Editor {
    pub(crate) fn new(bench: Bench, listed: Vec<&'static Setting>, faults: Set<Fault>) -> Self {
        Self { bench, listed, cursor: 0, faults, picker: None }
    }

    pub(crate) fn list(&mut self, listed: Vec<&'static Setting>) {
        (self.listed, self.cursor) = (listed, 0);
    }

    pub(crate) fn selected(&self) -> Option<&'static Setting> {
        self.listed.get(self.cursor).copied()
    }

    pub(crate) fn pane(&self) -> SettingsPane<'_> {
        SettingsPane { scenario: self.bench.scenario(), listed: &self.listed, cursor: self.cursor }
    }

    /// While a menu is open it takes every key.
    pub(crate) fn has_menu(&self) -> bool {
        self.picker.is_some()
    }

    pub(crate) fn draw_menu(&mut self, canvas: &mut Canvas) {
        if let Some(picker) = &mut self.picker {
            picker.draw(canvas, &self.bench);
        }
    }

    /// Whatever is changed from there joins the pane.
    pub(crate) fn open_every_setting(&mut self) {
        self.picker = Some(Picker::settings(self.bench.scenario(), self.selected()));
    }

    /// Acts on its own input and its player's, and ignores any other.
    pub(crate) fn handle(&mut self, input: Input) {
        self.bench.player.notice = None;
        if let Some(picker) = &mut self.picker {
            let pick = picker.handle(input, self.bench.scenario());
            return self.apply(pick);
        }
        match input {
            Input::Key(key) if let Some(action) = KEYS.action(key) => self.act(action),
            Input::Click(Some(Click::Request(request))) if !self.faults.is_empty() => self.pick_fault(request),
            Input::Click(Some(Click::Setting(setting))) => {
                self.select(setting);
                self.act(Action::Values);
            }
            input => self.bench.player.handle(input),
        }
    }

    pub(crate) fn act(&mut self, action: Action) {
        match (action, self.selected()) {
            (Action::Undo, _) => self.bench.undo(),
            (Action::Redo, _) => self.bench.redo(),
            (Action::Fault, _) => self.pick_request(),
            (Action::Key(direction), _) if self.listed.contains(&Setting::key()) => {
                self.assign(&Setting::key().stepped(&self.bench.scenario().settings, direction));
            }
            (Action::Key(_), _) => self.bench.player.say("The key cannot be moved here."),
            (_, None) => self.bench.player.say("No setting can be changed here."),
            (Action::Select(direction), _) => {
                self.cursor = direction.round(self.cursor, self.listed.len());
                self.explain(self.listed[self.cursor]);
            }
            (Action::Change(direction), Some(setting)) => {
                self.assign(&setting.stepped(&self.bench.scenario().settings, direction));
            }
            (Action::Values, Some(setting)) => self.picker = Some(Picker::values(setting, self.bench.scenario())),
        }
    }

    fn apply(&mut self, pick: Pick) {
        let picker = self.picker.take();
        match pick {
            Pick::Nothing => self.picker = picker,
            Pick::Close => {}
            Pick::Request(request) => self.pick_fault(request),
            Pick::Fault(line) if line.fault.is_none_or(|fault| self.faults.contains(fault)) => self.bench.place(line),
            Pick::Fault(line) => self.bench.player.say(format!("{} cannot be placed here.", line.fault_name())),
            Pick::Setting(setting) => self.picker = Some(Picker::values(setting, self.bench.scenario())),
            Pick::Value(assignment) => self.assign(&assignment),
            Pick::Nudge(assignment) => {
                self.assign(&assignment);
                self.picker = picker;
            }
            Pick::Refused(why) => self.bench.player.say(why),
        }
    }

    fn assign(&mut self, assignment: &Assignment) {
        self.select(assignment.setting);
        self.bench.assign(assignment);
        if assignment.setting.idle(self.bench.scenario()).is_some() {
            self.explain(assignment.setting);
        }
    }

    fn select(&mut self, setting: &'static Setting) {
        if !self.listed.contains(&setting) {
            self.listed.push(setting);
        }
        self.cursor = self.listed.iter().position(|listed| *listed == setting).unwrap_or(0);
    }

    fn explain(&mut self, setting: &Setting) {
        let explanation = format!("{}: {}", setting.name, setting.explain(self.bench.scenario()));
        self.bench.player.say(explanation);
    }

    fn pick_request(&mut self) {
        match Picker::requests(&self.bench) {
            _ if self.faults.is_empty() => self.bench.player.say("Faults cannot be placed here."),
            None => self.bench.player.say("In a crowd, first open an operation with g or n."),
            Some(Picker::Request(menu)) if menu.choices.len() == 1 => self.pick_fault(menu.choices[0].1),
            picker => self.picker = picker,
        }
    }

    fn pick_fault(&mut self, request: scenario::Target) {
        self.picker = Some(Picker::faults(&self.bench, request, self.faults));
    }
}
