//! What `check` found, as JSON and CSV.

use std::collections::BTreeMap;

use serde::Serialize;

use super::spaced;
use crate::base::input::Set;
use crate::cli::rows::Columns;
use crate::engine::analysis::{Caution, Check, Comparison, Counterexample, Finding, LateCall, Weakness};
use crate::engine::scenario::{Fault, Probe, Problem};
use crate::engine::trace::JSON_FORMAT;

/// These field names are a promise.
#[derive(Serialize)]
pub(super) struct CheckJson {
    format: u32,
    holds: bool,
    max_faults: u32,
    schedules: u64,
    faults: Set<Fault>,
    forbidden: Set<Problem>,
    assumed: Vec<String>,
    counterexample: Option<Vec<String>>,
    problems: BTreeMap<Problem, u64>,
    /// A file that replays the counterexample.
    scenario: Option<String>,
    tolerated: BTreeMap<Problem, u64>,
    cautions: Vec<CautionSummary>,
    accepted: Vec<CautionSummary>,
    finishes: bool,
    superseded: bool,
    scripted: bool,
    outage: bool,
    only_fault: Option<Fault>,
    /// The counterexample's.
    seed: Option<u64>,
    seeds: u8,
    probe_seeds: u8,
    cut_down_to: Option<usize>,
    #[serde(flatten)]
    line: Option<LineJson>,
}

/// Where a program's problem comes about.
#[derive(Serialize)]
struct LineJson {
    line: u32,
    called_from: Vec<u32>,
}

impl LineJson {
    fn of(run: &Counterexample) -> Option<Self> {
        run.line_at_fault().map(|at| Self { line: at.line, called_from: at.called_from() })
    }
}

#[derive(Serialize)]
struct CautionSummary {
    probe: Probe,
    problems: BTreeMap<Problem, u64>,
    /// A file that replays it.
    scenario: String,
    late_call: Option<LateCall>,
    #[serde(flatten)]
    line: Option<LineJson>,
}

impl CautionSummary {
    fn of(Caution { probe, counterexample: found }: &Caution) -> Self {
        Self {
            probe: *probe,
            problems: problems(found),
            scenario: found.scenario.to_toml(),
            late_call: found.late_call,
            line: LineJson::of(found),
        }
    }
}

/// Each is a value for `--fault`.
fn faults(found: &Counterexample) -> Vec<String> {
    found.faults().iter().map(ToString::to_string).collect()
}

fn problems(found: &Counterexample) -> BTreeMap<Problem, u64> {
    found.problems.iter().copied().collect()
}

impl CheckJson {
    pub(super) fn of(check: &Check) -> Self {
        let (shortest, tried) = (check.searched.shortest(), &check.searched.tried);
        Self {
            format: JSON_FORMAT,
            holds: check.holds(),
            max_faults: tried.search.max_faults,
            schedules: tried.schedules,
            faults: tried.search.faults,
            forbidden: tried.search.forbid,
            assumed: check.assumed.iter().map(ToString::to_string).collect(),
            scenario: shortest.map(|found| found.scenario.to_toml()),
            counterexample: shortest.map(faults),
            problems: shortest.map(problems).unwrap_or_default(),
            tolerated: check.tolerated().map(problems).unwrap_or_default(),
            cautions: check.cautions().map(CautionSummary::of).collect(),
            accepted: check.accepted().map(CautionSummary::of).collect(),
            finishes: check.finishes(),
            superseded: check.superseded().is_some(),
            scripted: check.searched.is_scripted(),
            outage: shortest.is_some_and(|found| found.needs_outage),
            only_fault: check.searched.only_fault(),
            seed: shortest.map(|found| found.scenario.seed),
            seeds: tried.seeds.count,
            probe_seeds: check.answers.seeds,
            line: shortest.and_then(LineJson::of),
            cut_down_to: tried.cut_down_to,
        }
    }

    pub(super) fn columns(self) -> Columns {
        let columns = [
            ("holds", self.holds.to_string()),
            ("max_faults", self.max_faults.to_string()),
            ("schedules", self.schedules.to_string()),
            ("counterexample", spaced(self.counterexample.into_iter().flatten())),
            ("problems", spaced(self.problems.keys())),
            ("cautions", spaced(self.cautions.iter().map(|caution| caution.probe))),
            ("accepted", spaced(self.accepted.iter().map(|caution| caution.probe))),
            ("finishes", self.finishes.to_string()),
            ("scripted", self.scripted.to_string()),
            ("only_fault", spaced(self.only_fault)),
            ("seed", spaced(self.seed)),
            ("seeds", self.seeds.to_string()),
        ];
        columns.map(|(name, cell)| (name.to_owned(), cell)).into()
    }
}

#[derive(Serialize)]
pub(super) struct ComparisonJson {
    format: u32,
    /// Side B's.
    holds: bool,
    cured: Vec<FindingJson>,
    remaining: Vec<FindingJson>,
    new: Vec<FindingJson>,
    a: CheckJson,
    b: CheckJson,
}

#[derive(Serialize)]
struct FindingJson {
    own_run: bool,
    problem: Option<Problem>,
    probe: Option<Probe>,
    faults: Vec<String>,
    /// A file that replays it.
    scenario: String,
}

impl ComparisonJson {
    pub(super) fn of(comparison: &Comparison) -> Self {
        let list = |findings: &[Finding]| findings.iter().map(FindingJson::of).collect();
        Self {
            format: JSON_FORMAT,
            holds: comparison.b.holds(),
            cured: list(&comparison.cured),
            remaining: list(&comparison.remaining),
            new: list(&comparison.new),
            a: CheckJson::of(&comparison.a),
            b: CheckJson::of(&comparison.b),
        }
    }
}

impl FindingJson {
    fn of(finding: &Finding) -> Self {
        Self {
            own_run: finding.is_of_own_run(),
            problem: finding.problem(),
            probe: if let Weakness::Question(probe) = finding.weakness { Some(probe) } else { None },
            faults: faults(&finding.run),
            scenario: finding.run.scenario.to_toml(),
        }
    }
}
