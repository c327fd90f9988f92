//! The sandbox's keys, and the ones that its footer offers.

use crossterm::event::KeyCode::{Char, Down, Enter, Esc, Up};

use crate::app::{App, MainPane, PlayerCommand, Sandbox};
use crate::base::direction::Direction::{self, Back, Forward};
use crate::terminal::tui::bindings::{Bindings, Offer, bindings};
use crate::terminal::tui::watch;
use crate::view::Perspective;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Key,
    Fault,
    Select(Direction),
    Change(Direction),
    Values,
    Undo,
    Redo,
    EverySetting,
    AddStep,
    Seed,
    Versus,
    Break,
    Sweep,
    SidePane,
    Zoom,
    Operation,
    Open,
    Save,
    Reload,
    Export,
    Program,
    Share,
    Help,
    Back,
    Quit,
}

pub(super) const CHANGE_KEYS: Bindings<Action> = bindings! { "Change":
    [Char('k')] => Action::Key, "key", "Move the selected side's key to the next placement.";
    [Char('f')] => Action::Fault, "fault", "Add a fault to a request, or remove one. Or click its arrow.";
    [Up] => Action::Select(Back), "setting", "Select the setting above, and read what it does.";
    [Down] => Action::Select(Forward), "setting", "Select the setting below.";
    [Char('[')] => Action::Change(Back), "change", "Give the selected setting its previous value.";
    [Char(']')] => Action::Change(Forward), "change", "Give it its next value.";
    [Enter] => Action::Values, "values", "Choose its value from a list, or type one.";
    [Char('u')] => Action::Undo, "undo", "Undo a change.";
    [Char('U')] => Action::Redo, "redo", "Redo it.";
};

pub(super) const KEYS: Bindings<Action> = bindings! { "Sandbox":
    [Char('a')] => Action::EverySetting, "all settings", "List every setting, by topic.";
    [Char('A')] => Action::AddStep, "add step", "Add a step to the workflow, and the service that it calls.";
    [Char('s')] => Action::Seed, "seed", "Try the next seed.";
    [Char('v')] => Action::Versus, "versus", "Add a side B, or remove it.";
    [Char('b')] => Action::Break, "break", "Break this design: find the fewest faults that it cannot survive.";
    [Char('m')] => Action::Sweep, "many seeds", "Run many seeds, and see how often it goes wrong.";
    [Char('c')] => Action::SidePane, "code", "Show the client's code, the store's or the retry policy.";
    [Char('z')] => Action::Zoom, "zoom", "Give the run the whole screen.";
    [Char('g')] => Action::Operation, "go to", "Open one operation by its number.";
    [Char('o')] => Action::Open, "open", "Open a built-in scenario.";
    [Char('S')] => Action::Save, "save", "Save the selected side as a scenario file.";
    [Char('r')] => Action::Reload, "reload", "Read the scenario's file again.";
    [Char('e')] => Action::Export, "export", "Export the run as a diagram, a recording or a trace.";
    [Char('p')] => Action::Program, "program", "Write this design as a Python file, run it, and open it in your editor.";
    [Char('y')] => Action::Share, "share", "Show the command that reopens this moment.";
    [Char('?')] => Action::Help, "help", "Show this help.";
    [Esc] => Action::Back, "back", "Stop a search or an export, leave an operation, or go back.";
    [Char('q')] => Action::Quit, "quit", "Quit.";
};

/// From the most wanted to the least, and then help and the way out, which always show.
pub(super) fn offers(sandbox: &Sandbox, app: &App) -> Vec<Offer> {
    let player = sandbox.player();
    let watch = |command| watch::KEYS.offer(&[command]);
    let both_ways = |command: fn(Direction) -> PlayerCommand| watch::KEYS.offer(&[command(Back), command(Forward)]);
    let edit = |action| CHANGE_KEYS.offer(&[action]);
    let own = |action| KEYS.offer(&[action]);

    let play = watch(PlayerCommand::Play).labelled(if player.is_playing() { "pause" } else { "play" });
    let mut offers = vec![play, both_ways(PlayerCommand::Step)];
    if sandbox.can_be_stopped() || player.operation().is_some() {
        offers.push(own(Action::Back));
    }
    if player.perspective() == Perspective::Client {
        offers.push(watch(PlayerCommand::OtherPerspective).labelled("see all"));
    }
    if let MainPane::Ledger(_) = player.pane() {
        offers.extend([both_ways(PlayerCommand::Window), watch(PlayerCommand::Ledger)]);
    }
    let change = CHANGE_KEYS.offer(&[Action::Change(Back), Action::Change(Forward)]);
    if player.run().timelines().is_none() || player.operation().is_some() {
        offers.extend([watch(PlayerCommand::NextProblem), change, own(Action::Operation)]);
    } else if sandbox.experiment().scenario().program.is_some() {
        offers.extend([own(Action::Program).labelled("edit"), edit(Action::Fault)]);
    } else {
        offers.extend([edit(Action::Key), edit(Action::Fault), change]);
    }
    offers.push(if player.traces().is_pair() { watch(PlayerCommand::OtherSide) } else { own(Action::Versus) });
    offers.extend([Action::EverySetting, Action::Break].map(own));
    if sandbox.experiment().scenario().program.is_none() {
        offers.extend([Action::Program, Action::AddStep].map(own));
    }
    offers.extend([own(Action::Seed), edit(Action::Undo)]);
    if player.perspective() == Perspective::Whole {
        offers.push(watch(PlayerCommand::OtherPerspective));
    }
    offers.extend([own(Action::Sweep), own(Action::Open), own(Action::Export), own(Action::Share)]);
    offers.extend([own(Action::Help), own(if app.has_course() { Action::Back } else { Action::Quit })]);
    offers
}
