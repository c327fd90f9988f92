//! The sandbox: any scenario, with everything open to change.

mod dialog;
mod files;
mod inquiry;
mod keys;
mod share;
#[cfg(test)]
mod tests;

use std::time::Duration;

use self::dialog::{Dialog, Prompt, Question};
use self::files::Rendered;
use self::inquiry::Inquiry;
use self::keys::{Action, KEYS};
use super::app::{App, Field, Flow, Input};
use super::bench::Bench;
use super::editor::{self, Editor};
use super::help::Help;
use super::job::{self, Job};
use super::player::{self, Player};
use crate::input::Set;
use crate::phrase::{Phrase, Tone};
use crate::scenario::{MAX_SEED, Scenario, Setting, Side, Sides};
use crate::screen::{self, Canvas, Click, SidePane};
use crate::trace::Fact;
use crate::view::{Program, RunView};

/// After the settings that a scenario states, the ones that a learner most often wants.
const EVERYDAY_SETTINGS: [&str; 7] = [
    "client.key",
    "client.attempts",
    "store.receipts",
    "client.backoff",
    "client.jitter",
    "client.retry-on",
    "faults.lose-reply",
];

pub(crate) struct Sandbox {
    editor: Editor,
    side_pane: SidePane,
    dialog: Option<Dialog>,
    inquiry: Option<Job<Inquiry>>,
    export: Option<Job<Rendered>>,
    /// Whether another screen opened it, and can be gone back to.
    is_nested: bool,
}

impl Sandbox {
    pub(crate) fn new(bench: Bench) -> Self {
        let listed = telling_settings(&bench.draft().scenarios);
        let side_pane = first_side_pane(&bench);
        Self {
            editor: Editor::new(bench, listed, Set::ALL),
            side_pane,
            dialog: None,
            inquiry: None,
            export: None,
            is_nested: false,
        }
    }

    pub(crate) fn nested(bench: Bench) -> Self {
        Self { is_nested: true, ..Self::new(bench) }
    }

    pub(crate) fn player(&mut self) -> &mut Player {
        &mut self.editor.bench.player
    }

    fn act(&mut self, action: Action) -> Flow {
        let (selected, has_job) = (self.editor.selected(), self.has_job());
        let bench = &mut self.editor.bench;
        match action {
            Action::Quit => return Flow::Quit,
            Action::Back if has_job => {
                (self.inquiry, self.export) = (None, None);
                bench.player.say("Stopped.");
            }
            Action::Back if bench.player.unfocus() => {}
            Action::Back if self.is_nested => return Flow::Back,
            Action::Back => {}
            Action::Help => {
                self.dialog = Some(Dialog::Help(Help::new([player::KEYS.help(), editor::KEYS.help(), KEYS.help()])));
            }
            Action::EverySetting => self.editor.open_every_setting(),
            Action::Seed => self.next_seed(),
            Action::Versus => bench.change(|sides| sides.b = sides.b.is_none().then(|| sides.a.clone())),
            Action::Copy => {
                let (change, other) =
                    (selected.map(|it| it.assignment(&bench.scenario().settings)), bench.player.side().other());
                bench.change(|sides| change.iter().for_each(|change| sides.get_mut(other).set(change)));
            }
            Action::SidePane => self.side_pane = next_side_pane(self.side_pane),
            Action::Zoom if self.side_pane == SidePane::Shut => self.side_pane = first_side_pane(bench),
            Action::Zoom => self.side_pane = SidePane::Shut,
            Action::Operation => self.dialog = Some(Dialog::Prompt(Prompt::new(Question::Operation, ""))),
            Action::Break | Action::Sweep | Action::Save if !bench.player.traces().a.knows(Fact::Design) => {
                bench.player.say("This is a recording of a real client, so there is no design to try or save.");
            }
            Action::Break => self.start_breaking(),
            Action::Sweep => self.start_sweeping(),
            Action::Open => self.dialog = Some(Dialog::builtins(&bench.draft().source)),
            Action::Save => self.ask_for_file(Question::Save),
            Action::Export if self.export.is_some() => bench.player.say("An export is under way. Esc stops it."),
            Action::Export => self.ask_for_file(Question::Export),
            Action::Reload => self.reload(),
            Action::Share => self.dialog = Some(Dialog::Share(self.share_command())),
        }
        if action == Action::Versus {
            self.player().select(Side::B);
        }
        Flow::Continue
    }

    fn has_job(&self) -> bool {
        self.inquiry.is_some() || self.export.is_some()
    }

    /// An inquiry's result waits while a box is open, where it would be lost or would take the box's place.
    fn is_listening(&self) -> bool {
        self.export.is_some() || self.inquiry.is_some() && !self.has_box()
    }

    fn has_box(&self) -> bool {
        self.dialog.is_some() || self.editor.has_menu()
    }

    fn next_seed(&mut self) {
        let bench = &mut self.editor.bench;
        let seed = bench.scenario().seed % MAX_SEED + 1;
        bench.reseed(seed);
        if !bench.draft().scenarios.values().any(|scenario| scenario.settings.is_random()) {
            bench.player.say(inquiry::NO_CHANCE);
        }
    }

    /// Sets the panes up for a scenario that has just been opened.
    fn start_afresh(&mut self) {
        let scenarios = &self.editor.bench.draft().scenarios;
        self.side_pane = first_side_pane(&self.editor.bench);
        self.editor.list(telling_settings(scenarios));
    }
}

impl App for Sandbox {
    fn draw(&mut self, canvas: &mut Canvas) {
        let player = &self.editor.bench.player;
        let mut header = player.header();
        if self.editor.bench.is_busy() || self.has_job() {
            header.status = Phrase::new(Tone::Caution, "working…").into();
        }
        let hints: Vec<_> = self.offers().into_iter().map(|offer| offer.hint).collect();
        screen::Sandbox {
            header,
            run: player.pane(),
            settings: self.editor.pane(),
            side_pane: self.side_pane,
            hints: &hints,
        }
        .draw(canvas);
        self.editor.draw_menu(canvas);
        if let Some(dialog) = &mut self.dialog {
            dialog.draw(canvas);
        }
    }

    fn handle(&mut self, input: Input) -> Flow {
        if let Some(dialog) = self.dialog.take() {
            self.dialog = self.answer(dialog, input);
            return Flow::Continue;
        }
        match input {
            _ if self.editor.has_menu() => self.editor.handle(input),
            Input::Click(Some(Click::Hint(index))) if let Some(offer) = self.offers().get(index) => {
                return self.handle(Input::Key(offer.key));
            }
            Input::Key(key) if let Some(action) = KEYS.action(key) => {
                self.player().notice = None;
                return self.act(action);
            }
            input => self.editor.handle(input),
        }
        Flow::Continue
    }

    fn field(&self) -> Option<Field> {
        match self.dialog {
            Some(Dialog::Prompt(_) | Dialog::Builtins(_)) => Some(Field::Text),
            Some(Dialog::Help(_) | Dialog::Overwrite(..) | Dialog::Share(_) | Dialog::Sweeps(_)) => None,
            None => self.editor.has_menu().then_some(Field::Text),
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        self.editor.bench.tick(elapsed);
        if !self.has_box()
            && let Some(inquiry) = Job::collect(&mut self.inquiry)
        {
            self.conclude(inquiry);
        }
        if let Some(rendered) = Job::collect(&mut self.export) {
            self.finish_export(rendered);
        }
    }

    fn next_tick(&self) -> Option<Duration> {
        self.editor.bench.next_tick().into_iter().chain(self.is_listening().then_some(job::POLL)).min()
    }
}

/// What sets the sides apart, then the key, then what the scenario states, then the everyday ones.
fn telling_settings(sides: &Sides<Scenario>) -> Vec<&'static Setting> {
    let differing = sides.b.iter().flat_map(|b| b.settings_changed_from(&sides.a)).map(|change| change.setting);
    let stated = Setting::all().filter(|setting| sides.a.is_given(setting));
    let everyday = EVERYDAY_SETTINGS.into_iter().filter_map(|name| Setting::named(name).ok());
    let mut listed = Vec::new();
    for setting in differing.chain([Setting::key()]).chain(stated).chain(everyday) {
        if !listed.contains(&setting) {
            listed.push(setting);
        }
    }
    listed
}

fn first_side_pane(bench: &Bench) -> SidePane {
    let sides = &bench.draft().scenarios;
    if !bench.player.traces().a.knows(Fact::Client) {
        // A real client's code is not ours to show.
        SidePane::Code(Program::Store)
    } else if sides.a.operation_count() > RunView::MOST_OPERATIONS {
        SidePane::Policy
    } else {
        SidePane::Code(Program::telling(sides.as_ref()))
    }
}

fn next_side_pane(side_pane: SidePane) -> SidePane {
    match side_pane {
        SidePane::Code(Program::Client) => SidePane::Code(Program::Store),
        SidePane::Code(Program::Store) => SidePane::Receipts,
        SidePane::Receipts => SidePane::Policy,
        SidePane::Policy | SidePane::Shut => SidePane::Code(Program::Client),
    }
}
