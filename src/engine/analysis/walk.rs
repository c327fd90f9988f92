//! Trying every placement of a few faults, fewest first.
//!
//! A fault changes nothing before its request leaves. So each schedule is a shorter one plus a fault
//! on a later request of that shorter one's run, which reaches every schedule exactly once and never
//! names a request that is not sent.

use std::iter::successors;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::meter::Meter;
use super::schedule::{Counterexample, ScriptRunner, Series, Site};
use super::seeds::{Cost, Seeds};
use super::timers::Delays;
use crate::base::error::Result;
use crate::base::input::Set;
use crate::engine::scenario::{Fault, Part, Scenario, ScriptLine, Span, Target};

pub(super) const MAX_SCHEDULES: u64 = 5_000_000;
/// In all of its runs together: a few minutes' work.
pub(super) const MAX_EVENTS: u64 = 10_000_000_000;
/// A search that is bound to pass the limit still gets this many events in which to find something short.
const BRIEF_SEARCH_EVENTS: u64 = 2_000_000;

/// How much work a walk may do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort {
    max_events: u64,
    /// Whether it places no fault in the middle of a long series of retries, where each is like the last.
    skips_repeats: bool,
}

impl Effort {
    /// A lesson's challenge means every schedule.
    pub(super) const EXHAUSTIVE: Self = Self { max_events: MAX_EVENTS, skips_repeats: false };
    pub(super) const USUAL: Self = Self { max_events: MAX_EVENTS, skips_repeats: true };
    /// For a crowd that can be cut down: a few seconds' work.
    pub(super) const BRIEF: Self = Self { max_events: 200_000_000, skips_repeats: true };
}

/// At each end of a long series of retries, this many get a fault.
pub(crate) const RETRIES_AT_EACH_END: u32 = 16;

/// How many counterexamples are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Shortest,
    /// Goes on until a second kind of fault does harm, to learn whether the first is the only one.
    ShortestAndOnlyFault,
    /// A kind of fault that has one is left out of longer schedules, where it would only be padding.
    ShortestForEachFault,
}

/// Why a walk stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WalkEnd {
    Complete,
    /// It has what was wanted.
    Satisfied,
    PastLimit,
}

/// A fault with its length, not yet aimed at a request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    fault: Fault,
    by: Option<Span>,
}

impl Placement {
    pub(crate) fn all(faults: Set<Fault>, delays: &Delays, scenario: &Scenario) -> Vec<Self> {
        let mut all = Vec::new();
        for fault in faults.iter() {
            if fault.has_length() {
                let usual = scenario.program.is_none().then(|| scenario.settings.fault_length());
                let lengths = if fault == Fault::SlowWrite { &delays.of_work } else { &delays.of_messages };
                all.extend(lengths.iter().map(|&delay| Self { fault, by: (Some(delay) != usual).then_some(delay) }));
            } else {
                all.push(Self { fault, by: None });
            }
        }
        all
    }

    pub(crate) fn suits(self, site: Site) -> bool {
        matches!(site.series, Series::Requests(_)) || self.fault == Fault::CrashClient
    }

    pub(crate) fn at(self, target: Target) -> ScriptLine {
        ScriptLine { target, fault: Some(self.fault), by: self.by }
    }
}

/// A site that the run of a harmless schedule reached after its last fault.
#[derive(Clone, Copy)]
struct Opening {
    /// That schedule's last link.
    after: Option<u32>,
    /// The kinds of fault in that schedule.
    faults: Set<Fault>,
    /// Which of the walk's seeds it ran with.
    seed: u8,
    site: Site,
}

/// Schedules share their beginnings, so each is kept as its last fault and a link.
#[derive(Clone, Copy)]
struct ScheduleLink {
    after: Option<u32>,
    placement: Placement,
    site: Site,
}

/// One pass through the schedules of faults, shortest first.
pub(super) struct Walk<'a> {
    runner: ScriptRunner,
    seeds: Seeds,
    placements: Vec<Placement>,
    wanted: Wanted,
    meter: &'a Meter,
    links: Vec<ScheduleLink>,
    pub found: Vec<Counterexample>,
    /// The kinds of fault in those.
    pub harmful: Set<Fault>,
    pub placed: Set<Fault>,
    /// The whole search needs at least this many.
    foreseen: u64,
    effort: Effort,
    pub has_skipped_repeats: bool,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        runner: ScriptRunner,
        seeds: Seeds,
        placements: Vec<Placement>,
        wanted: Wanted,
        effort: Effort,
        meter: &'a Meter,
    ) -> Self {
        let (links, found) = (Vec::new(), Vec::new());
        Self {
            runner,
            seeds,
            placements,
            wanted,
            meter,
            links,
            found,
            harmful: Set::EMPTY,
            placed: Set::EMPTY,
            foreseen: 0,
            effort,
            has_skipped_repeats: false,
        }
    }

    pub(super) fn cost(&self) -> Cost {
        self.runner.cost()
    }

    /// The scenario's own script, with the first seed under which it does harm.
    pub(super) fn try_script(&mut self, script: &[ScriptLine]) -> Result<Option<Counterexample>> {
        if script.is_empty() {
            return Ok(None);
        }
        for seed in self.seeds.iter() {
            self.runner.reseed(seed);
            if self.runner.fails(script)? {
                return Ok(Some(self.runner.counterexample(script)));
            }
        }
        Ok(None)
    }

    pub(super) fn explore(&mut self, max_faults: u32) -> Result<WalkEnd> {
        let mut openings = Vec::new();
        for seed in 0..self.seeds.count {
            self.runner.reseed(self.seeds.nth(seed));
            if self.runner.fails(&[])? {
                self.found.push(self.runner.counterexample(&[]));
                return Ok(WalkEnd::Satisfied);
            }
            let opening = |site| Opening { after: None, faults: Set::EMPTY, seed, site };
            openings.extend(self.sites_after(None).into_iter().map(opening));
        }
        let first_series = [Series::Requests(None), Series::Requests(Some(Part::step(0)))];
        let is_first = |site: Site| site.number == 1 && first_series.contains(&site.series);
        let operations = openings.iter().filter(|opening| opening.seed == 0 && is_first(opening.site)).count();
        self.foreseen = schedule_count(operations as u64, self.placements.len() as u64, max_faults);
        for depth in 1..=max_faults {
            self.placements.retain(|placement| !self.harmful.contains(placement.fault));
            openings.retain(|opening| opening.faults.intersection(self.harmful).is_empty());
            if openings.is_empty() {
                break;
            }
            match self.fill(&openings, depth < max_faults)? {
                ControlFlow::Continue(next) => openings = next,
                ControlFlow::Break(end) => return Ok(end),
            }
        }
        Ok(WalkEnd::Complete)
    }

    /// Tries every placement in every opening, and gives the openings that this leaves.
    fn fill(&mut self, openings: &[Opening], goes_deeper: bool) -> Result<ControlFlow<WalkEnd, Vec<Opening>>> {
        let placements = self.placements.clone();
        let schedules_in = |openings: &[Opening]| openings.len() as u64 * placements.len() as u64;
        let planned = self.cost().schedules + schedules_in(openings);
        self.meter.plan(schedules_in(openings));
        let (mut next, mut script) = (Vec::new(), Vec::new());
        // Among equal counterexamples one with a rejection comes last, so those schedules get a second pass.
        let rejects = placements.iter().any(|placement| placement.fault == Fault::Reject);
        let passes = [false].into_iter().chain(rejects.then_some(true));
        for (with_rejection, opening) in passes.flat_map(|pass| openings.iter().map(move |opening| (pass, opening))) {
            self.recall(opening.after, &mut script);
            self.runner.reseed(self.seeds.nth(opening.seed));
            let target = self.runner.target(opening.site);
            for placement in &placements {
                let faults = opening.faults.with(placement.fault);
                if faults.contains(Fault::Reject) != with_rejection {
                    continue;
                }
                self.meter.advance(1);
                if !placement.suits(opening.site) {
                    continue;
                }
                if self.is_hopeless(self.foreseen.max(planned + schedules_in(&next))) {
                    return Ok(ControlFlow::Break(WalkEnd::PastLimit));
                }
                script.push(placement.at(target));
                self.placed = self.placed.with(placement.fault);
                if self.runner.fails(&script)? {
                    if !faults.minus(self.harmful).is_empty() {
                        self.harmful = self.harmful.union(faults);
                        self.found.push(self.runner.counterexample(&script));
                    }
                    if self.is_satisfied() {
                        return Ok(ControlFlow::Break(WalkEnd::Satisfied));
                    }
                } else if goes_deeper {
                    let after = Some(self.links.len() as u32);
                    self.links.push(ScheduleLink { after: opening.after, placement: *placement, site: opening.site });
                    let later = self.sites_after(Some(opening.site)).into_iter();
                    next.extend(later.map(|site| Opening { after, faults, site, ..*opening }));
                }
                script.pop();
            }
        }
        Ok(ControlFlow::Continue(next))
    }

    /// The last run's sites on which a further fault can go.
    fn sites_after(&mut self, last_fault: Option<Site>) -> Vec<Site> {
        let before = last_fault.and_then(|last| self.runner.sites().position(|site| site == last));
        let mut later: Vec<_> = self.runner.sites().skip(before.map_or(0, |index| index + 1)).collect();
        let count = later.len();
        if self.effort.skips_repeats && count > 2 * RETRIES_AT_EACH_END as usize {
            let mut ends = FxHashMap::default();
            for &Site { operation, series, number } in &later {
                ends.entry((operation, series)).or_insert((number, number)).1 = number;
            }
            later.retain(|&Site { operation, series, number }| {
                let (first, last) = ends[&(operation, series)];
                number.abs_diff(first).min(last.abs_diff(number)) < RETRIES_AT_EACH_END
            });
            self.has_skipped_repeats |= later.len() < count;
        }
        later
    }

    /// Asked after each counterexample.
    fn is_satisfied(&self) -> bool {
        match self.wanted {
            Wanted::Shortest => true,
            Wanted::ShortestAndOnlyFault => self.harmful.iter().count() > 1,
            Wanted::ShortestForEachFault => false,
        }
    }

    fn is_hopeless(&self, needed: u64) -> bool {
        let Cost { schedules, events } = self.cost();
        events > BRIEF_SEARCH_EVENTS
            && (needed > MAX_SCHEDULES || needed.saturating_mul(events / schedules) > self.effort.max_events)
    }

    fn recall(&self, last: Option<u32>, script: &mut Vec<ScriptLine>) {
        let link = |index: u32| self.links[index as usize];
        script.clear();
        let links = successors(last.map(link), |later| later.after.map(link));
        script.extend(links.map(|link| link.placement.at(self.runner.target(link.site))));
        script.reverse();
    }
}

/// The ways to put up to `most` faults on requests that are sent whatever happens, such as first ones.
fn schedule_count(requests: u64, placements: u64, most: u32) -> u64 {
    let with_each_number = (0..requests.min(most.into())).scan(1_u64, |ways, placed| {
        *ways = ways.saturating_mul((requests - placed) * placements) / (placed + 1);
        Some(*ways)
    });
    with_each_number.fold(1, u64::saturating_add)
}
