//! `retrylab sweep`

mod text;

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::ThreadPoolBuilder;
use serde::Serialize;

use super::rows::{self, Columns, Rows};
use crate::base::error::{Error, Result};
use crate::cli::ExitStatus;
use crate::cli::flags::source::{self, ChangeFlags, SOURCE_HELP, Versus};
use crate::engine::analysis::{Meter, Sweep};
use crate::engine::scenario::syntax::whole_number;
use crate::engine::scenario::{Count, MAX_SEED, Problem, Scenario, Sides, Source};
use crate::engine::trace::JSON_FORMAT;
use crate::os::output;
use crate::terminal::waiting;

const MAX_THREADS: u64 = 1_024;

/// Run many seeds, and count how often each problem happens
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab sweep lossy-link
  retrylab sweep lossy-link --versus client.key=per-call
  retrylab sweep lossy-link --runs 1000000 --vary client.attempts=1,2,4,8 --csv")]
pub(crate) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// Run this many seeds in a row, starting from the scenario's seed
    #[arg(long, value_name = "N", default_value = "10000", value_parser = |text: &str| whole_number(text, 1, MAX_SEED))]
    runs: u64,
    /// Use this many threads. The result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = |text: &str| whole_number(text, 1, MAX_THREADS))]
    threads: Option<u64>,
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
        if self.options.vary.is_empty() {
            self.compare_sides(&source, &sides)?;
        } else {
            self.compare_rows(&sides.a)?;
        }
        Ok(ExitStatus::Success)
    }

    fn compare_sides(&self, source: &Source, scenarios: &Sides<Scenario>) -> Result<()> {
        source::warn_of_sides(scenarios.as_ref());
        warn_unless(scenarios.values().any(|scenario| scenario.is_random()));
        let sweeps = self.on_threads(|meter| scenarios.as_ref().try_map(|side| Sweep::run(side, self.runs, meter)))?;
        if self.options.json {
            output::print_json_sides(sweeps.as_ref().map(SweepJson::of))
        } else if self.options.csv {
            rows::print_csv_sides(sweeps.as_ref().map(columns))
        } else {
            output::print(text::report(source, scenarios, &sweeps))
        }
    }

    fn compare_rows(&self, scenario: &Scenario) -> Result<()> {
        let combinations = self.options.combinations(scenario)?;
        warn_unless(combinations.iter().any(|combination| combination.applied_to(scenario).is_random()));
        let rows =
            self.on_threads(|meter| Rows::compute(scenario, combinations, |row| Sweep::run(row, self.runs, meter)))?;
        if self.options.json {
            rows.print_json(SweepJson::of)
        } else if self.options.csv {
            rows.print_csv(columns)
        } else {
            output::print(text::comparison(scenario, &rows))
        }
    }

    fn on_threads<T: Send>(&self, work: impl FnOnce(&Meter) -> Result<T> + Send) -> Result<T> {
        let pool = ThreadPoolBuilder::new().num_threads(self.threads.unwrap_or(0) as usize).build();
        let pool = pool.map_err(|cause| Error::new(format!("cannot start the threads: {cause}")))?;
        waiting::with_bar(|meter| pool.install(|| work(meter)))
    }
}

fn warn_unless(is_random: bool) {
    if !is_random {
        output::warn("nothing in this scenario is random, so every run is the same: try --set faults.lose-reply=0.1");
    }
}

/// These field names are a promise.
#[derive(Serialize)]
struct SweepJson {
    format: u32,
    runs: u64,
    mean: Means,
    share: BTreeMap<Problem, f64>,
    example_seed: BTreeMap<Problem, u64>,
}

#[derive(Serialize)]
struct Means {
    #[serde(flatten)]
    counts: BTreeMap<Count, f64>,
    ended_ms: f64,
}

impl SweepJson {
    fn of(sweep: &Sweep) -> Self {
        let counts = sweep.counts().iter().map(|count| (count, sweep.mean(count).value)).collect();
        Self {
            format: JSON_FORMAT,
            runs: sweep.runs(),
            mean: Means { counts, ended_ms: sweep.mean_ended_millis().value },
            share: sweep.examples().map(|(problem, _)| (problem, sweep.share(problem).value)).collect(),
            example_seed: sweep.examples().collect(),
        }
    }
}

/// Named as the JSON's fields are.
fn columns(sweep: &Sweep) -> Columns {
    let means = sweep.counts().iter().map(|count| (format!("mean.{count}"), sweep.mean(count)));
    let ended = ("mean.ended_ms".to_owned(), sweep.mean_ended_millis());
    let shares = sweep.problems().iter().map(|problem| (format!("share.{problem}"), sweep.share(problem)));
    let figures = means.chain([ended]).chain(shares).map(|(name, figure)| (name, figure.value.to_string()));
    [("runs".to_owned(), sweep.runs().to_string())].into_iter().chain(figures).collect()
}
