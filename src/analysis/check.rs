//! The whole examination of a design: the search and then, if it holds, the probes.

use super::probe::{Caution, Probe, Prober};
use super::progress::Progress;
use super::schedule::Counterexample;
use super::search::{Findings, Search, Tried, Wanted};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::input::Word;
use crate::scenario::{Scenario, ScriptLine};
use crate::text::{counted, listed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Check {
    pub findings: Findings,
    /// Looked for only if the design holds.
    pub cautions: Vec<Caution>,
}

impl Check {
    pub(crate) fn run(scenario: &Scenario, search: &Search, wanted: Wanted, progress: &Progress) -> Result<Self> {
        let findings = search.run(scenario, wanted, progress)?;
        let cautions = match findings.shortest() {
            Some(_) => Vec::new(),
            None => Prober::new(scenario, &findings.tried, progress).cautions().collect::<Result<_>>()?,
        };
        Ok(Self { findings, cautions })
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
    let caution = Prober::new(scenario, &findings.tried, &Progress::new(cancel)).cautions().next().transpose()?;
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
            Self::Broken(found) => format!("Broken {}: {}.", found.cause(), found.harm()),
            Self::Cautioned(Caution { probe, counterexample }) => {
                format!("{} Then it is {}.", probe.question(), counterexample.harm())
            }
            Self::Survived(tried) => format!(
                "Not broken by any placement of up to {} ({}), nor by {} further questions.",
                counted(tried.search.max_faults, "fault"),
                counted(tried.schedules, "schedule"),
                Probe::ALL.len()
            ),
        }
    }
}

impl Counterexample {
    /// "written more than once"
    pub(crate) fn harm(&self) -> String {
        self.forbidden.iter().map(|problem| problem.meaning()).collect::<Vec<_>>().join("; ")
    }

    /// "by lose-reply and then throttle"
    fn cause(&self) -> String {
        match self.faults() {
            [] => "with no fault at all".to_owned(),
            faults => format!("by {}", listed(faults.iter().map(ScriptLine::fault_name), "and then")),
        }
    }
}
