//! The part of a scenario that a proxy can act on.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::input::Word;
use crate::base::text::listed;
use crate::cli::flags::session::{can_strike, possible_faults, read_scenario};
use crate::cli::flags::source::ChangeFlags;
use crate::engine::scenario::{Fault, Scenario, Section, Setting, Span};
use crate::live::proxy;

/// A scenario with only the faults, the transport and the names that were asked for.
pub(super) fn read(source: Option<&Path>, changes: &ChangeFlags) -> Result<Scenario> {
    let given = read_scenario(source, changes, is_used)?;
    let mut scenario = plain();
    let is_asked_for =
        |setting: &&Setting| given.is_given(setting) || !setting.is_same_in(&given.settings, &Default::default());
    for setting in Setting::all().filter(|setting| is_used(setting)).filter(is_asked_for) {
        scenario.set(&setting.assignment(&given.settings));
    }
    scenario.reseed(given.seed);
    scenario.script.extend(given.script.iter().copied().filter(can_strike));
    possible_faults(&scenario).try_for_each(check_fault)?;
    Ok(scenario)
}

/// What a proxy does unless it is told otherwise. The real network has a latency of its own.
pub(super) fn plain() -> Scenario {
    let mut scenario = Scenario::default();
    scenario.settings.transport.latency = Span::ZERO;
    scenario.settings.names.store = "Server".to_owned();
    scenario
}

fn is_used(setting: &Setting) -> bool {
    matches!(setting.section, Section::Transport | Section::Faults | Section::Names)
        || setting == Setting::STORE_RETRY_AFTER
}

pub(super) fn check_fault(fault: Fault) -> Result<()> {
    if proxy::faults().contains(fault) {
        return Ok(());
    }
    let offered = listed(proxy::faults().iter().map(Word::name), "and");
    Err(Error::new(format!("a proxy cannot make {fault} from outside: it has {offered}")))
}
