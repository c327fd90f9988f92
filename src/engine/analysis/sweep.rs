//! One scenario under many seeds. Only whole numbers are summed, so threads cannot change the result.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(feature = "cli")]
use rayon::prelude::*;

use super::estimate::{Estimate, Sum};
use super::meter::Meter;
use super::run_cache::RunCache;
use crate::base::error::{Error, Result};
use crate::base::input::{Set, Word};
use crate::base::text::{counted, grouped};
use crate::engine::scenario::{Count, MAX_SEED, Problem, Scenario, Sides, Time};
use crate::engine::sim::{Simulator, Stopped};
use crate::engine::trace::{Counts, Verdict};

/// A thread takes about this many operations' worth of runs at a time.
const BATCH_OPERATIONS: u64 = 1_024;

/// The totals of one scenario's runs over many seeds.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sweep {
    runs: u64,
    /// The counts and the problems that its scenario has.
    terms: (Set<Count>, Set<Problem>),
    counts: [Sum; Count::ALL.len()],
    ended_micros: Sum,
    sightings: [Option<Sighting>; Problem::ALL.len()],
    stored: BTreeMap<u64, u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Sighting {
    runs: u64,
    lowest_seed: u64,
}

/// What a sweep keeps of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RunResult {
    counts: Counts,
    ended: Time,
    problems: Set<Problem>,
}

/// The seeds that no thread has taken yet.
struct Batches {
    next: AtomicU64,
    size: u64,
    end: u64,
}

impl RunResult {
    pub(super) fn of(verdict: &Verdict) -> Self {
        Self { counts: verdict.counts, ended: verdict.ended, problems: verdict.problems() }
    }
}

impl Batches {
    fn take(&self) -> Option<Range<u64>> {
        let first = self.next.fetch_add(self.size, Ordering::Relaxed);
        (first < self.end).then(|| first..self.end.min(first + self.size))
    }

    fn stop(&self) {
        self.next.store(self.end, Ordering::Relaxed);
    }
}

impl Sweep {
    /// Runs that many seeds in a row from the scenario's, on the current rayon pool.
    pub(crate) fn run(scenario: &Scenario, runs: u64, meter: &Meter) -> Result<Self> {
        let end = scenario.seed.saturating_add(runs);
        if end > MAX_SEED + 1 {
            let (runs, limit) = (counted(runs, "run"), grouped(MAX_SEED));
            return Err(Error::new(format!(
                "{runs} from seed {} go past the limit of {limit} for a seed",
                scenario.seed
            )));
        }
        meter.plan(runs);
        let batches = Batches {
            next: AtomicU64::new(scenario.seed),
            size: (BATCH_OPERATIONS / scenario.operation_count() as u64).max(1),
            end,
        };
        let work = |_| Self::of_batches(scenario, &batches, meter);
        #[cfg(feature = "cli")]
        let shares: Vec<_> = (0..runs.div_ceil(batches.size).min(rayon::current_num_threads() as u64))
            .into_par_iter()
            .map(work)
            .collect();
        // A browser gives a module no threads.
        #[cfg(not(feature = "cli"))]
        let shares = [work(0)];

        if let Some((seed, stopped)) = shares.iter().filter_map(|share| share.as_ref().err()).min_by_key(|it| it.0) {
            return Err(stopped.clone().after(|| format!("This happened with --seed {seed}.")));
        }
        let empty = Self { terms: (scenario.counts(), scenario.problems()), ..Self::default() };
        Ok(shares.into_iter().flatten().fold(empty, Self::merged))
    }

    /// One thread's share. An error has the seed that caused it.
    fn of_batches(scenario: &Scenario, batches: &Batches, meter: &Meter) -> Result<Self, (u64, Stopped)> {
        let simulator = Simulator::new(scenario, meter.cancel()).map_err(|stopped| (scenario.seed, stopped))?;
        let (mut cache, mut sweep) = (RunCache::new(scenario, simulator), Self::default());
        while let Some(seeds) = batches.take() {
            let before = sweep.runs;
            for seed in seeds {
                match cache.run(seed) {
                    _ if meter.cancel().is_requested() => return Err((seed, Stopped::Cancelled)),
                    Ok(result) => sweep.record(seed, &result),
                    // The whole sweep is made again once the program has answered.
                    Err(Stopped::Unanswered) => {}
                    Err(stopped) => {
                        batches.stop();
                        return Err((seed, stopped));
                    }
                }
            }
            meter.advance(sweep.runs - before);
        }
        Ok(sweep)
    }

    pub(crate) fn runs(&self) -> u64 {
        self.runs
    }

    pub(crate) fn counts(&self) -> Set<Count> {
        self.terms.0
    }

    pub(crate) fn problems(&self) -> Set<Problem> {
        self.terms.1
    }

    pub(crate) fn mean(&self, count: Count) -> Estimate {
        self.counts[count.index()].mean(self.runs, 1.0)
    }

    /// When the last call ended.
    pub(crate) fn mean_ended_millis(&self) -> Estimate {
        self.ended_micros.mean(self.runs, 1e3)
    }

    /// The fraction of runs that have the problem.
    pub(crate) fn share(&self, problem: Problem) -> Estimate {
        Estimate::share(self.sightings[problem.index()].map_or(0, |seen| seen.runs), self.runs)
    }

    /// The lowest seed that shows the problem.
    pub(crate) fn example_seed(&self, problem: Problem) -> Option<u64> {
        self.sightings[problem.index()].map(|seen| seen.lowest_seed)
    }

    /// Each problem that some run had, with the lowest seed that shows it.
    pub(crate) fn examples(&self) -> impl Iterator<Item = (Problem, u64)> {
        Problem::ALL.iter().filter_map(|problem| Some((*problem, self.example_seed(*problem)?)))
    }

    /// For each number of things stored at the end, how many runs ended so.
    #[cfg(test)]
    pub(crate) fn stored(&self) -> &BTreeMap<u64, u64> {
        &self.stored
    }

    /// How much was stored, in at most `rows` equal ranges that cover both sides, with each one's share of the runs.
    pub(crate) fn histogram(sweeps: &Sides<Self>, rows: u64) -> Vec<(RangeInclusive<u64>, Sides<f64>)> {
        let stored = sweeps.values().flat_map(|sweep| sweep.stored.keys().copied());
        let (least, most) = (stored.clone().min().unwrap_or(0), stored.max().unwrap_or(0));
        let size = (most - least + 1).div_ceil(rows);
        let row = |first: u64| {
            let range = first..=first + size - 1;
            let runs = |sweep: &Self| sweep.stored.range(range.clone()).map(|(_, runs)| runs).sum::<u64>();
            (range.clone(), sweeps.as_ref().map(|sweep| runs(sweep) as f64 / sweep.runs as f64))
        };
        (least..=most).step_by(size as usize).map(row).collect()
    }

    fn record(&mut self, seed: u64, result: &RunResult) {
        self.runs += 1;
        for (sum, count) in self.counts.iter_mut().zip(Count::ALL) {
            *sum += Sum::of(result.counts[*count]);
        }
        self.ended_micros += Sum::of(result.ended.micros());
        for problem in result.problems.iter() {
            self.sight(problem, Sighting { runs: 1, lowest_seed: seed });
        }
        *self.stored.entry(result.counts[Count::Stored]).or_default() += 1;
    }

    fn merged(mut self, other: Self) -> Self {
        self.runs += other.runs;
        for (sum, other) in self.counts.iter_mut().zip(other.counts) {
            *sum += other;
        }
        self.ended_micros += other.ended_micros;
        for (problem, sighting) in Problem::ALL.iter().zip(other.sightings) {
            if let Some(sighting) = sighting {
                self.sight(*problem, sighting);
            }
        }
        for (stored, runs) in other.stored {
            *self.stored.entry(stored).or_default() += runs;
        }
        self
    }

    fn sight(&mut self, problem: Problem, more: Sighting) {
        let seen = self.sightings[problem.index()].get_or_insert(Sighting { runs: 0, ..more });
        seen.runs += more.runs;
        seen.lowest_seed = seen.lowest_seed.min(more.lowest_seed);
    }
}
