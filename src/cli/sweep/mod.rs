//! `retrylab sweep`

mod text;

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::ThreadPoolBuilder;
use serde::Serialize;

use super::rows::{self, Rows};
use crate::base::error::{Error, Result};
use crate::base::input::Word;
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

/// How each sweep is made.
struct RunFlags {
    runs: u64,
    /// `None` is one for each core.
    threads: Option<u64>,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let effort = RunFlags { runs: self.runs, threads: self.threads };
        let (source, sides) = self.options.open(&self.source, &self.changes, &self.versus)?;
        if self.options.vary.is_empty() {
            self.compare_sides(&source, &sides, &effort)?;
        } else {
            self.compare_rows(&sides.a, &effort)?;
        }
        Ok(ExitStatus::Success)
    }

    fn compare_sides(&self, source: &Source, scenarios: &Sides<Scenario>, effort: &RunFlags) -> Result<()> {
        source::warn_of_sides(scenarios.as_ref());
        warn_unless(scenarios.values().any(|scenario| scenario.is_random()));
        let sweeps = effort.spend(|meter| scenarios.as_ref().try_map(|side| Sweep::run(side, effort.runs, meter)))?;
        if self.options.json {
            output::print_json_sides(sweeps.as_ref().map(SweepJson::of))
        } else if self.options.csv {
            let with_side = |side: String, cells| sweeps.is_pair().then_some(side).into_iter().chain(cells).collect();
            let rows = sweeps.iter().map(|(side, sweep)| with_side(side.to_string(), cells(sweep)));
            rows::print_csv(with_side("side".to_owned(), columns(&scenarios.a)), rows)
        } else {
            output::print(text::report(source, scenarios, &sweeps))
        }
    }

    fn compare_rows(&self, scenario: &Scenario, effort: &RunFlags) -> Result<()> {
        let combinations = self.options.combinations(scenario)?;
        warn_unless(combinations.iter().any(|combination| combination.applied_to(scenario).is_random()));
        let rows =
            effort.spend(|meter| Rows::compute(scenario, combinations, |row| Sweep::run(row, effort.runs, meter)))?;
        if self.options.json {
            rows.print_json(SweepJson::of)
        } else if self.options.csv {
            rows::print_csv(rows.heading(columns(scenario)), rows.cells(cells))
        } else {
            output::print(text::comparison(scenario, &rows))
        }
    }
}

impl RunFlags {
    fn spend<T: Send>(&self, work: impl FnOnce(&Meter) -> Result<T> + Send) -> Result<T> {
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
fn columns(scenario: &Scenario) -> Vec<String> {
    let means = scenario.counts().iter().map(Word::name).chain(["ended_ms"]).map(|name| format!("mean.{name}"));
    let shares = scenario.problems().iter().map(|name| format!("share.{name}"));
    ["runs".to_owned()].into_iter().chain(means).chain(shares).collect()
}

fn cells(sweep: &Sweep) -> Vec<String> {
    let means = sweep.counts().iter().map(|count| sweep.mean(count)).chain([sweep.mean_ended_millis()]);
    let figures = means.chain(sweep.problems().iter().map(|problem| sweep.share(problem)));
    [sweep.runs().to_string()].into_iter().chain(figures.map(|figure| figure.value.to_string())).collect()
}
