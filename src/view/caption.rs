//! What a run and its sides are called.

use std::sync::Arc;

use crate::scenario::settings::KeyPlacement;
use crate::scenario::{Scenario, Setting, Side, Sides};
use crate::text::escape;
use crate::trace::{Fact, Trace};

pub(crate) fn heading(scenario: &Scenario) -> String {
    match scenario.title.trim() {
        "" => "Untitled scenario".to_owned(),
        title => escape(title).into_owned(),
    }
}

/// Each side named by the settings in which the two differ, or else by its key.
pub(crate) fn captions(sides: Sides<&Scenario>) -> Sides<String> {
    let changes = sides.b.map(|b| b.settings_changed_from(sides.a)).unwrap_or_default();
    let mut telling: Vec<_> = changes.iter().map(|change| change.setting).filter(|it| !it.is_label()).collect();
    if telling.is_empty() {
        telling.push(Setting::CLIENT_KEY);
    }
    sides.map(|scenario| telling.iter().map(|setting| describe(setting, scenario)).collect::<Vec<_>>().join(", "))
}

/// "A · key inside the loop".
pub(crate) fn side_names(scenarios: Sides<&Scenario>) -> Sides<String> {
    let captions = captions(scenarios);
    captions.each().map(|side| lettered(&captions, side, captions.get(side)))
}

/// As [`side_names`], but a real client's settings are not known.
pub(crate) fn run_names(traces: Sides<&Arc<Trace>>) -> Sides<String> {
    if !traces.a.knows(Fact::Design) {
        return traces.map(|_| "a real client".to_owned());
    }
    side_names(traces.map(|trace| trace.scenario()))
}

/// Text that belongs to a side, after its letter if there are two.
pub(crate) fn lettered<T>(sides: &Sides<T>, side: Side, text: &str) -> String {
    if sides.is_pair() { format!("{side} · {text}") } else { text.to_owned() }
}

fn describe(setting: &Setting, scenario: &Scenario) -> String {
    if setting == Setting::CLIENT_KEY {
        return key_caption(scenario.settings.client.key).to_owned();
    }
    match setting.show(&scenario.settings).as_str() {
        "true" => format!("{} on", setting.label),
        "false" => format!("{} off", setting.label),
        value => format!("{}: {value}", setting.label),
    }
}

fn key_caption(placement: KeyPlacement) -> &'static str {
    match placement {
        KeyPlacement::None => "no key",
        KeyPlacement::PerAttempt => "key inside the loop",
        KeyPlacement::PerCall => "key before the loop",
        KeyPlacement::PerOperation => "key saved with the operation",
        KeyPlacement::PerContent => "key from the text",
        KeyPlacement::PerAccount => "one key for the account",
    }
}
