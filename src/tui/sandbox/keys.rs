//! The sandbox's own keys, and the ones that its footer offers.

use crossterm::event::KeyCode::{Char, Esc};

use super::Sandbox;
use crate::direction::Direction::{Back, Forward};
use crate::screen::MainPane;
use crate::tui::bindings::{Bindings, Offer, bindings};
use crate::tui::editor::{self, Action as Edit};
use crate::tui::player::{self, Action as Watch};
use crate::view::Perspective;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    EverySetting,
    Seed,
    Versus,
    Copy,
    Break,
    Sweep,
    SidePane,
    Zoom,
    Operation,
    Open,
    Save,
    Reload,
    Export,
    Share,
    Help,
    Back,
    Quit,
}

pub(super) const KEYS: Bindings<Action> = bindings! { "Sandbox":
    [Char('a')] => Action::EverySetting, "all settings", "List every setting.";
    [Char('s')] => Action::Seed, "seed", "Try the next seed.";
    [Char('v')] => Action::Versus, "versus", "Add a side B, or take it away.";
    [Char('x')] => Action::Copy, "copy", "Give the other side the selected setting too.";
    [Char('b')] => Action::Break, "break", "Break this design: find the fewest faults that it cannot survive.";
    [Char('m')] => Action::Sweep, "many seeds", "Run many seeds, and see how often it goes wrong.";
    [Char('c')] => Action::SidePane, "code", "Show the client, the store, its receipts or the retry policy.";
    [Char('z')] => Action::Zoom, "zoom", "Give the run the whole screen.";
    [Char('g')] => Action::Operation, "go to", "Open one operation by its number.";
    [Char('o')] => Action::Open, "open", "Open a built-in scenario.";
    [Char('S')] => Action::Save, "save", "Save the selected side as a scenario file.";
    [Char('r')] => Action::Reload, "reload", "Read the scenario's file again.";
    [Char('e')] => Action::Export, "export", "Export the run as a diagram, a recording or a trace.";
    [Char('y')] => Action::Share, "share", "Show the command that reopens this moment.";
    [Char('?')] => Action::Help, "help", "Show this help.";
    [Esc] => Action::Back, "back", "Stop a search or an export, leave an operation, or go back.";
    [Char('q')] => Action::Quit, "quit", "Quit.";
};

impl Sandbox {
    /// From the most wanted to the least, and then help and quit, which always show.
    pub(super) fn offers(&self) -> Vec<Offer> {
        let player = &self.editor.bench.player;
        let watch = |action| player::KEYS.offer(&[action]);
        let edit = |action| editor::KEYS.offer(&[action]);
        let own = |action| KEYS.offer(&[action]);

        let play = if player.is_playing() { watch(Watch::Play).labelled("pause") } else { watch(Watch::Play) };
        let mut offers = vec![play, player::KEYS.offer(&[Watch::Step(Back), Watch::Step(Forward)])];
        if self.has_job() || player.focused().is_some() {
            offers.push(own(Action::Back));
        }
        if player.perspective() == Perspective::Client {
            offers.push(watch(Watch::Perspective).labelled("see all"));
        }
        if let MainPane::Ledger(_) = player.lens {
            offers.extend([player::KEYS.offer(&[Watch::Window(Back), Watch::Window(Forward)]), watch(Watch::Ledger)]);
        }
        let change = editor::KEYS.offer(&[Edit::Change(Back), Edit::Change(Forward)]);
        if player.show().timelines().is_none() || player.focused().is_some() {
            offers.extend([watch(Watch::NextProblem), change, own(Action::Operation)]);
        } else {
            offers.extend([edit(Edit::Key(Forward)), edit(Edit::Fault), change]);
        }
        offers.push(if player.traces().is_pair() { watch(Watch::OtherSide) } else { own(Action::Versus) });
        offers.extend([own(Action::Break), own(Action::Seed), own(Action::EverySetting), edit(Edit::Undo)]);
        offers.extend((player.perspective() == Perspective::Whole).then(|| watch(Watch::Perspective)));
        offers.extend([own(Action::Sweep), own(Action::Open), own(Action::Export), own(Action::Share)]);
        offers.extend([own(Action::Help), own(if self.is_nested { Action::Back } else { Action::Quit })]);
        offers
    }
}
