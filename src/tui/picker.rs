//! The menus that change a scenario: its requests, their faults, its settings and their values.

use std::collections::BTreeMap;

use crossterm::event::KeyCode;

use super::app::Input;
use super::bench::Bench;
use super::menu::{Menu, Reaction};
use crate::direction::Direction;
use crate::error::Error;
use crate::input::{Set, Word};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Assignment, Count, Fault, OperationId, Scenario, ScriptLine, Setting, Target};
use crate::screen::{Canvas, MenuItem, SettingsPane};
use crate::text::{grouped, listed};
use crate::trace::SentRequest;
use crate::view::{Perspective, SideView};

pub(super) enum Picker {
    Request(Menu<Target>),
    Fault(Target, Menu<Option<Fault>>),
    Setting(Menu<&'static Setting>),
    Value(&'static Setting, Menu<String>),
}

pub(super) enum Pick {
    Nothing,
    Close,
    Request(Target),
    Fault(ScriptLine),
    Setting(&'static Setting),
    Value(Assignment),
    /// A change that leaves the menu open.
    Nudge(Assignment),
    Refused(String),
}

impl Picker {
    /// Every request that either side sends, starting on the latest that has been seen.
    pub(crate) fn requests(bench: &Bench) -> Option<Self> {
        let mut requests: Vec<_> = sent(bench).into_iter().collect();
        requests.sort_by_key(|(_, (_, request))| request.at);
        let now = bench.player.position().now;
        let latest = requests.iter().rfind(|(_, (_, request))| request.at <= now).map(|(target, _)| *target);
        let choice = |((operation, number), (side_view, request)): (_, (&SideView, &SentRequest))| {
            let fault = seen_fault(side_view, request).map_or("", Word::name);
            let line = Phrase::plain(format!("operation {operation}, request {number}")).padded(28);
            let line = line.then(Tone::Faint, format!("{:>9}  ", request.at.elapsed().spoken())).then(Tone::Bad, fault);
            let title = &side_view.trace().operation(operation).title;
            let help = format!("Attempt {} of call {}, for “{title}”.", request.attempt, request.call.0);
            (MenuItem { line, help }, Target::one(operation, number))
        };
        let choices: Vec<_> = requests.into_iter().map(choice).collect();
        let is_latest =
            |target: &Target| latest.is_some_and(|(operation, number)| *target == Target::one(operation, number));
        (!choices.is_empty())
            .then(|| Self::Request(Menu::new("You are the network: which request?", choices, is_latest)))
    }

    pub(crate) fn faults(bench: &Bench, target: Target, allowed: Set<Fault>) -> Self {
        let request = target.operation.zip(target.request);
        let current = request
            .and_then(|request| sent(bench).get(&request).and_then(|(side_view, sent)| seen_fault(side_view, sent)));
        let title =
            request.map(|(operation, number)| format!("What happens to request {number} of operation {operation}?"));
        let usual = bench.scenario().settings.fault_length().spoken();
        let length = |fault| format!(" By {usual}, unless you type {fault}:2s.");
        Self::Fault(target, fault_menu(title.unwrap_or_default(), allowed, current, length))
    }

    pub(crate) fn settings(scenario: &Scenario, current: Option<&Setting>) -> Self {
        Self::Setting(Menu::new("Every setting", setting_choices(scenario), |setting| Some(*setting) == current))
    }

    pub(crate) fn values(setting: &'static Setting, scenario: &Scenario) -> Self {
        let current = setting.show(&scenario.settings);
        let mut values = setting.ladder();
        if !values.contains(&current) {
            values.insert(0, current.clone());
        }
        let choice = |value: String| {
            let line = Phrase::new(if value == current { Tone::Strong } else { Tone::Plain }, &value);
            (MenuItem { line, help: setting.explain(scenario) }, value)
        };
        let choices = values.into_iter().map(choice).collect();
        Self::Value(setting, Menu::new(setting.name, choices, |value| *value == current))
    }

    pub(crate) fn handle(&mut self, input: Input, scenario: &Scenario) -> Pick {
        let reaction = match self {
            Self::Request(menu) => menu.handle(input),
            Self::Fault(_, menu) => menu.handle(input),
            Self::Setting(menu) => menu.handle(input),
            Self::Value(_, menu) => menu.handle(input),
        };
        let nudge = |menu: &Menu<&'static Setting>, direction| {
            menu.current().map(|setting| Pick::Nudge(setting.stepped(&scenario.settings, direction)))
        };
        let refused = |error: Error| Pick::Refused(error.to_string());
        let pick = match (reaction, &*self, input) {
            (Reaction::Close, ..) => Some(Pick::Close),
            (_, Self::Setting(menu), Input::Key(KeyCode::Left)) => nudge(menu, Direction::Back),
            (_, Self::Setting(menu), Input::Key(KeyCode::Right)) => nudge(menu, Direction::Forward),
            (Reaction::Stay, ..) => None,
            (_, Self::Request(menu), _) => menu.current().copied().map(Pick::Request),
            (_, Self::Setting(menu), _) => menu.current().copied().map(Pick::Setting),
            (_, Self::Fault(target, menu), _) => Some(match menu.current() {
                Some(fault) => Pick::Fault(ScriptLine { target: *target, fault: *fault, by: None }),
                None => ScriptLine::parse_effect(*target, menu.typed()).map_or_else(refused, Pick::Fault),
            }),
            (_, Self::Value(setting, menu), _) => {
                // A whole value that was typed wins over a longer one that it happens to match.
                let typed = (input == Input::Key(KeyCode::Enter) && !menu.typed().is_empty())
                    .then(|| setting.assign(menu.typed()));
                let chosen = menu.current().map(|value| setting.assign(value));
                let value = if let Some(Ok(_)) = typed { typed } else { chosen.or(typed) };
                value.map(|value| value.map_or_else(refused, Pick::Value))
            }
        };
        pick.unwrap_or(Pick::Nothing)
    }

    /// The list of settings shows their values, and the counts that they give.
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, bench: &Bench) {
        match self {
            Self::Request(menu) => menu.draw(canvas, "↑↓ move · enter choose · esc close"),
            Self::Fault(_, menu) => menu.draw(canvas, "↑↓ move · enter choose · esc close"),
            Self::Value(_, menu) => menu.draw(canvas, "↑↓ move, or type a value · enter choose · esc close"),
            Self::Setting(menu) => {
                let traces = bench.player.traces();
                let stored = traces.values().map(|trace| match bench.player.perspective() {
                    Perspective::Whole => grouped(trace.counts()[Count::Stored]),
                    Perspective::Client => "?".to_owned(),
                });
                let side = if traces.is_pair() { format!(" of side {}", bench.player.side()) } else { String::new() };
                menu.title = format!("Every setting{side} · stored at the end: {}", listed(stored, "against"));
                menu.choices = setting_choices(bench.scenario());
                menu.draw(canvas, "type to find · ←→ change · enter values · esc close");
            }
        }
    }
}

/// `length` says how long a fault lasts, for those that have a length.
pub(super) fn fault_menu(
    title: String,
    allowed: Set<Fault>,
    current: Option<Fault>,
    length: impl Fn(Fault) -> String,
) -> Menu<Option<Fault>> {
    let choice = |fault: Option<Fault>| {
        let (name, meaning) =
            fault.map_or(("none", "The request goes through untouched."), |it| (it.name(), it.meaning()));
        let line =
            if fault == current { Phrase::new(Tone::Strong, format!("{name} •")) } else { Phrase::plain(name) };
        let help = meaning.to_owned() + &fault.filter(|fault| fault.has_length()).map(&length).unwrap_or_default();
        (MenuItem { line: line.padded(21).then(Tone::Faint, meaning), help }, fault)
    };
    let choices = [None].into_iter().chain(allowed.iter().map(Some)).map(choice).collect();
    Menu::new(title, choices, |fault| *fault == current)
}

fn setting_choices(scenario: &Scenario) -> Vec<(MenuItem, &'static Setting)> {
    let choice = |setting: &'static Setting| {
        let line = SettingsPane::line(setting, scenario, 42).padded(43).then(Tone::Faint, setting.name);
        (MenuItem { line, help: setting.explain(scenario) }, setting)
    };
    Setting::all().map(choice).collect()
}

fn seen_fault(side_view: &SideView, request: &SentRequest) -> Option<Fault> {
    request.fault.filter(|_| side_view.perspective() == Perspective::Whole)
}

/// The selected side's account of a request wins.
fn sent(bench: &Bench) -> BTreeMap<(OperationId, u32), (&SideView, &SentRequest)> {
    let Some(stage) = bench.player.show().timelines() else { return BTreeMap::new() };
    let sides = [bench.player.side().other(), bench.player.side()].map(|side| stage.side(side));
    let all =
        sides.into_iter().flat_map(|side_view| side_view.requests().iter().map(move |request| (side_view, request)));
    let originals = all.filter(|(_, request)| !request.id.is_copy());
    originals.map(|(side_view, request)| ((request.operation, request.id.number()), (side_view, request))).collect()
}
