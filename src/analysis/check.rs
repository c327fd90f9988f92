//! The whole examination of a design: the search and then, if it holds, the probes.

use super::meter::Meter;
use super::probe::{Caution, Probe, Prober};
use super::schedule::{Counterexample, Runner};
use super::search::{Findings, Search, Tried, Wanted};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::input::Set;
use crate::scenario::{Assignment, Problem, Scenario, ScriptLine, Setting};
use crate::text::{counted, listed};

/// A file that is silent on these gets the safest value, which a real store may not have.
const SAFE_DEFAULTS: [&str; 3] = ["store.receipts", "store.ttl", "store.scope"];

#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub findings: Findings,
    /// The safe defaults that the result leans on.
    pub assumed: Vec<Assignment>,
    /// These three are looked for only if the design holds.
    pub cautions: Vec<Caution>,
    pub passed: Set<Probe>,
    /// The scenario's own run, if it has a problem that was not forbidden.
    pub tolerated: Option<Counterexample>,
}

impl Check {
    pub(crate) fn run(scenario: &Scenario, search: &Search, wanted: Wanted, meter: &Meter) -> Result<Self> {
        let findings = search.run(scenario, wanted, meter)?;
        let (mut cautions, mut passed, mut tolerated) = (Vec::new(), Set::EMPTY, None);
        if findings.shortest().is_none() {
            let prober = Prober::new(scenario, &findings.tried, meter);
            cautions = prober.cautions().collect::<Result<_>>()?;
            passed = prober.asked().minus(cautions.iter().map(|caution| caution.probe).collect());
            let mut runner = Runner::new(scenario, Set::ALL, meter.cancel())?;
            tolerated = runner.fails(&scenario.script)?.then(|| runner.counterexample(&scenario.script));
        }
        let is_assumed = |setting: &&Setting| {
            SAFE_DEFAULTS.contains(&setting.name) && !scenario.is_given(setting) && setting.idle(scenario).is_none()
        };
        let assumed = Setting::all().filter(is_assumed).map(|setting| setting.assignment(&scenario.settings)).collect();
        Ok(Self { findings, assumed, cautions, passed, tolerated })
    }

    pub(crate) fn holds(&self) -> bool {
        self.findings.shortest().is_none()
    }
}

/// The one thing most worth showing to someone who asks to have a design broken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Breakage {
    Broken(Counterexample),
    /// It holds as written, but not under this probe.
    Cautioned(Caution),
    Survived(Tried),
}

/// The default check, stopped at its first result. It fails if cancelled, or past a limit.
pub(crate) fn break_design(scenario: &Scenario, cancel: &Cancel) -> Result<Breakage> {
    let findings = Search::default().shortest(scenario, cancel)?;
    if let Some(counterexample) = findings.shortest() {
        return Ok(Breakage::Broken(counterexample.clone()));
    }
    let caution = Prober::new(scenario, &findings.tried, &Meter::new(cancel)).cautions().next().transpose()?;
    Ok(caution.map_or(Breakage::Survived(findings.tried), Breakage::Cautioned))
}

impl Breakage {
    /// The run to show, if there is one.
    pub(crate) fn counterexample(&self) -> Option<&Counterexample> {
        match self {
            Self::Broken(counterexample) | Self::Cautioned(Caution { counterexample, .. }) => Some(counterexample),
            Self::Survived(_) => None,
        }
    }

    pub(crate) fn sentence(&self) -> String {
        match self {
            Self::Broken(found) => format!("Broken {}: {}.", found.cause(), Problem::harm(found.forbidden)),
            Self::Cautioned(Caution { probe, counterexample }) => {
                format!("{} Then it is {}.", probe.question(), Problem::harm(counterexample.forbidden))
            }
            Self::Survived(tried) => format!(
                "Not broken by any placement of up to {} ({}), nor by a second call, operation or account.",
                counted(tried.search.max_faults, "fault"),
                counted(tried.schedules, "schedule")
            ),
        }
    }
}

impl Counterexample {
    /// "by lose-reply and then throttle"
    fn cause(&self) -> String {
        match self.faults() {
            [] => "with no fault at all".to_owned(),
            faults => format!("by {}", listed(faults.iter().map(ScriptLine::fault_name), "and then")),
        }
    }
}
