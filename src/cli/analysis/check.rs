//! `retrylab check`

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::PathBuf;

use serde::Serialize;

use super::rows::{self, Rows};
use super::{bar, check_text};
use crate::analysis::{Check, Counterexample, Probe, Search, Wanted};
use crate::cli::source::{self, ChangeFlags, SOURCE_HELP};
use crate::cli::{Conclusion, output};
use crate::error::{Error, Result};
use crate::input::{Set, Word};
use crate::scenario::syntax::whole_number;
use crate::scenario::{Fault, Problem};
use crate::trace::JSON_FORMAT;

/// Try every placement of a few faults, and show the shortest that breaks the design
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab check lost-reply
  retrylab check lost-reply --set client.key=per-operation --max-faults 3
  retrylab check lost-reply --only lose-request,lose-reply --forbid duplicate
  retrylab check lost-reply --vary client.key=per-attempt,per-call,per-operation

Exit status: 1 if there is a counterexample, in any row. Cautions do not change it.")]
pub(crate) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// The most faults in one run
    #[arg(long, value_name = "N", default_value_t = Search::default().max_faults.to_string())]
    max_faults: String,
    /// Place only these faults, as in lose-request,lose-reply [default: all]
    #[arg(long, value_name = "FAULTS")]
    only: Vec<String>,
    /// Never place these faults
    #[arg(long, value_name = "FAULTS")]
    except: Vec<String>,
    /// The problems that break the design [default: all but unfinished]
    #[arg(long, value_name = "PROBLEMS")]
    forbid: Vec<String>,
    #[command(flatten)]
    options: rows::Options,
    #[command(flatten)]
    changes: ChangeFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<Conclusion> {
        let search = self.search()?;
        let source = source::open_scenario(&self.source)?;
        let scenario = self.changes.apply(&source.scenario)?;
        let combinations = self.options.combinations(&scenario)?;
        let shows_each_fault = self.options.vary.is_empty() && !self.options.json && !self.options.csv;
        let wanted = if shows_each_fault { Wanted::ShortestForEachFault } else { Wanted::Shortest };
        let rows = bar::watch(|meter| {
            Rows::compute(&scenario, combinations, |design| Check::run(design, &search, wanted, meter))
        })?;

        if self.options.json {
            rows.print_json(Summary::of)?;
        } else if self.options.csv {
            rows::print_csv(rows.heading(Summary::COLUMNS), rows.cells(|check| Summary::of(check).cells()))?;
        } else if let Some(check) = rows.unvaried() {
            output::print(check_text::report(&source, &scenario, check)?)?;
        } else {
            output::print(check_text::comparison(&scenario, &rows))?;
        }
        Ok(Conclusion::from_holds(rows.results().all(Check::holds)))
    }

    /// A search with no fault to place or no problem to find is refused, since it would call any design safe.
    fn search(&self) -> Result<Search> {
        let default = Search::default();
        let faults = chosen("--only", &self.only, default.faults)?.minus(chosen("--except", &self.except, Set::EMPTY)?);
        if faults.is_empty() {
            return Err(Error::new("--only and --except leave no fault to place"));
        }
        let forbid = chosen("--forbid", &self.forbid, default.forbid)?;
        if forbid.is_empty() {
            return Err(Error::new("--forbid names no problem to look for"));
        }
        let most = whole_number(&self.max_faults, 0, u32::MAX.into()).map_err(|error| error.during("--max-faults"))?;
        Ok(Search { faults, forbid, max_faults: most as u32, delay: None })
    }
}

fn chosen<W: Word>(flag: &str, lists: &[String], default: Set<W>) -> Result<Set<W>> {
    if lists.is_empty() { Ok(default) } else { Set::parse(&lists.join(",")).map_err(|error| error.during(flag)) }
}

/// These field names are a promise.
#[derive(Serialize)]
struct Summary {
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
}

#[derive(Serialize)]
struct CautionSummary {
    probe: Probe,
    problems: BTreeMap<Problem, u64>,
    /// A file that replays it.
    scenario: String,
}

impl Summary {
    const COLUMNS: [&str; 6] = ["holds", "max_faults", "schedules", "counterexample", "problems", "cautions"];

    fn of(check: &Check) -> Self {
        let (shortest, tried) = (check.findings.shortest(), &check.findings.tried);
        let problems = |found: &Counterexample| found.problems.iter().copied().collect();
        let cautions = check.cautions.iter().map(|caution| CautionSummary {
            probe: caution.probe,
            problems: problems(&caution.counterexample),
            scenario: caution.counterexample.scenario.to_toml(),
        });
        Self {
            format: JSON_FORMAT,
            holds: check.holds(),
            max_faults: tried.search.max_faults,
            schedules: tried.schedules,
            faults: tried.search.faults,
            forbidden: tried.search.forbid,
            assumed: check.assumed.iter().map(ToString::to_string).collect(),
            scenario: shortest.map(|found| found.scenario.to_toml()),
            counterexample: shortest.map(|found| found.faults().iter().map(ToString::to_string).collect()),
            problems: shortest.map(problems).unwrap_or_default(),
            tolerated: check.tolerated.as_ref().map(problems).unwrap_or_default(),
            cautions: cautions.collect(),
        }
    }

    fn cells(self) -> Vec<String> {
        vec![
            self.holds.to_string(),
            self.max_faults.to_string(),
            self.schedules.to_string(),
            spaced(self.counterexample.into_iter().flatten()),
            spaced(self.problems.keys()),
            spaced(self.cautions.iter().map(|caution| caution.probe)),
        ]
    }
}

pub(super) fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
