//! A check cut down to one sentence and one run.

use super::check::Check;
use super::meter::Meter;
use super::probe::Caution;
use super::schedule::Counterexample;
use super::search::Search;
use super::walk::Wanted;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::text::{counted, listed};
use crate::engine::scenario::{Criteria, Scenario, ScriptLine};

/// The one thing most worth showing to someone who asks to have a design broken.
#[derive(Clone, Debug)]
pub(crate) struct BreakSummary {
    pub sentence: String,
    /// `None` if there is nothing to show.
    pub run: Option<Scenario>,
}

/// Checks it as its `[check]` table says. It fails if cancelled, or past a limit.
pub(crate) fn break_design(scenario: &Scenario, cancel: &Cancel) -> Result<BreakSummary> {
    let criteria = Criteria::default().over_table_of(scenario)?;
    let check = Check::run(scenario, criteria, Wanted::ShortestAndOnlyFault, &Meter::new(cancel))?;
    let (sentence, shown) = if let Some(found) = check.searched.shortest() {
        (broken(&check, found), Some(found))
    } else if !check.allowed_problems().is_empty() {
        let problems = scenario.describe_problems(check.allowed_problems());
        (format!("In the scenario's own run, {problems}."), check.tolerated())
    } else if let Some(Caution { probe, counterexample }) = check.cautions().next() {
        (format!("{} In this run, {}.", probe.question(), counterexample.describe()), Some(counterexample))
    } else {
        (survived(scenario, &check), None)
    };
    Ok(BreakSummary { sentence, run: shown.map(|found| found.scenario.clone()) })
}

fn broken(check: &Check, found: &Counterexample) -> String {
    let searched = &check.searched;
    let cause = match found.faults() {
        [] if found.needs_outage => "by its outage".to_owned(),
        [] => "with no fault at all".to_owned(),
        _ if searched.is_scripted() => "by its own script".to_owned(),
        faults => format!("by {}", listed(faults.iter().map(ScriptLine::fault_name), "and then")),
    };
    let timing = searched.other_seed(found).map(|seed| format!(", under seed {seed}")).unwrap_or_default();
    let only = if searched.only_fault().is_some_and(|fault| !fault.crashes_client()) {
        " No other fault breaks it, and [check] can leave this one out."
    } else {
        ""
    };
    format!("Broken {cause}{timing}: {}.{only}", found.describe())
}

fn survived(scenario: &Scenario, check: &Check) -> String {
    let tried = &check.searched.tried;
    let mut effort = counted(tried.schedules, "schedule");
    if tried.seeds.count > 1 {
        effort += &format!(", {}", counted(tried.seeds.count, "seed"));
    }
    if let Some(few) = tried.cut_down_to {
        effort += &format!(", on {few} of the operations");
    }
    let usual = Search::usual(scenario);
    if (tried.search.faults, tried.search.forbid) != (usual.faults, usual.forbid) {
        effort += ", as [check] says";
    }
    let probes = match listed(check.accepted().map(|caution| caution.probe), "and").as_str() {
        "" if scenario.program.is_some() => ", nor by a second call or operation".to_owned(),
        "" => ", nor by a second call, operation or account".to_owned(),
        accepted => format!(". Accepted: {accepted}"),
    };
    let superseded = if check.superseded().is_some() { " The store correctly refuses a superseded write." } else { "" };
    format!(
        "Not broken by any placement of up to {} ({effort}){probes}.{superseded}",
        counted(tried.search.max_faults, "fault")
    )
}
