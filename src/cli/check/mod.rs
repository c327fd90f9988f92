//! `retrylab check`

mod facts;
mod json;
mod text;
mod versus;

use std::fmt::Display;
use std::path::PathBuf;

use self::json::{CheckJson, ComparisonJson};
use super::rows::{self, Rows};
use crate::base::error::Result;
use crate::base::input::{Set, Word};
use crate::cli::ExitStatus;
use crate::cli::flags::source::{self, ChangeFlags, SOURCE_HELP, Versus};
use crate::engine::analysis::{Check, Comparison, Wanted};
use crate::engine::scenario::{Criteria, Fault, Probe, Problem, Scenario, Sides, Source};
use crate::os::output;
use crate::terminal::waiting;

/// Find the fewest faults that break a design
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab check lost-reply
  retrylab check lost-reply --versus client.key=per-operation
  retrylab check lost-reply --vary client.key=per-attempt,per-call,per-operation
  retrylab check lost-reply --only lose-request,lose-reply --forbid duplicate
  retrylab check checkout --program checkout.py
  retrylab check payment-provider --set caller.wait=1h --accept called-late

A scenario's [check] table can state only, except, forbid, max-faults and accept. A flag replaces that entry.

Exit status: 0 if the design holds, and 1 if it is broken or a question is open.
With --vary, every row must hold. With --versus, side B must hold.")]
pub(crate) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// Place at most this many faults in one run [default: 2]
    #[arg(long, value_name = "N", value_parser = Criteria::parse_max_faults)]
    max_faults: Option<u32>,
    /// Place only these faults, as in lose-request,lose-reply [default: all]
    #[arg(long, value_name = "FAULTS", value_parser = Set::<Fault>::parse)]
    only: Vec<Set<Fault>>,
    /// Never place these faults
    #[arg(long, value_name = "FAULTS", value_parser = Set::<Fault>::parse)]
    except: Vec<Set<Fault>>,
    /// Count these problems as breaking the design [default: all but unfinished]
    #[arg(long, value_name = "PROBLEMS", value_parser = Set::<Problem>::parse)]
    forbid: Vec<Set<Problem>>,
    /// Accept these open questions, as in called-late,unfinished
    #[arg(long, value_name = "QUESTIONS", value_parser = Set::<Probe>::parse)]
    accept: Vec<Set<Probe>>,
    #[command(flatten)]
    options: rows::RowArgs,
    #[command(flatten)]
    changes: ChangeFlags,
    #[command(flatten)]
    versus: Versus,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let (source, sides) = self.options.open(&self.source, &self.changes, &self.versus)?;
        if source.versus.is_none() && sides.a.program.is_none() {
            Check::refuse_empty(&source.scenario).map_err(|error| error.during(self.source.display()))?;
        }
        let flags = Criteria {
            only: union(&self.only),
            except: union(&self.except),
            forbid: union(&self.forbid),
            max_faults: self.max_faults,
            accept: union(&self.accept),
        };
        let criteria = flags.over_table_of(&sides.a)?;
        let holds = match &sides.b {
            None => self.check_rows(&source, &sides.a, criteria)?,
            Some(b) => self.compare(&source, &sides.a, b, criteria)?,
        };
        Ok(ExitStatus::success_if(holds))
    }

    fn check_rows(&self, source: &Source, scenario: &Scenario, criteria: Criteria) -> Result<bool> {
        let combinations = self.options.combinations(scenario)?;
        let shows_each_fault = self.options.vary.is_empty() && !self.options.json && !self.options.csv;
        let wanted = if shows_each_fault { Wanted::ShortestForEachFault } else { Wanted::ShortestAndOnlyFault };
        let rows = waiting::with_bar(|meter| {
            Rows::compute(scenario, combinations, |design| Check::run(design, criteria, wanted, meter))
        })?;
        if self.options.json {
            rows.print_json(CheckJson::of)?;
        } else if self.options.csv {
            rows.print_csv(|check| CheckJson::of(check).columns())?;
        } else if let Some(check) = rows.unvaried() {
            output::print(text::report(source, scenario, check)?)?;
        } else {
            output::print(text::rows(scenario, &rows))?;
        }
        Ok(rows.results().all(Check::holds))
    }

    fn compare(&self, source: &Source, a: &Scenario, b: &Scenario, criteria: Criteria) -> Result<bool> {
        source::warn_of_sides(Sides::two(a, b));
        let comparison = waiting::with_bar(|meter| Comparison::run(a, b, criteria, meter))?;
        if self.options.json {
            output::print_json(&ComparisonJson::of(&comparison))?;
        } else if self.options.csv {
            rows::print_csv_sides(Sides::two(&comparison.a, &comparison.b).map(|it| CheckJson::of(it).columns()))?;
        } else {
            output::print(versus::report(source, a, b, &comparison)?)?;
        }
        Ok(comparison.b.holds())
    }
}

/// All that a repeated flag names, if it was given.
fn union<W: Word>(sets: &[Set<W>]) -> Option<Set<W>> {
    sets.iter().copied().reduce(Set::union)
}

fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
