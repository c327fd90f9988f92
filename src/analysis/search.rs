//! Trying every placement of a few faults, fewest first.
//!
//! A fault changes nothing before its request leaves. So each schedule is a shorter one plus a fault
//! on a later request of that shorter one's run, which reaches every schedule exactly once and never
//! names a request that is not sent.

use std::iter::successors;
use std::ops::ControlFlow;

use super::meter::Meter;
use super::schedule::{Counterexample, Runner};
use super::timers::Timers;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::input::Set;
use crate::scenario::{Fault, Problem, Scenario, ScriptLine, Span, Target};
use crate::text::{counted, grouped};

const MAX_SCHEDULES: u64 = 5_000_000;
/// In all of its runs together: a few minutes' work.
const MAX_EVENTS: u64 = 10_000_000_000;
/// A search that is bound to pass the limit still gets this many events in which to find something short.
const GLANCE_EVENTS: u64 = 2_000_000;

/// What to try, and what must never happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Search {
    pub faults: Set<Fault>,
    pub forbid: Set<Problem>,
    pub max_faults: u32,
    /// How long delays last. Left out: `faults.by`, or failing that several lengths that follow the timers.
    pub delay: Option<Span>,
}

impl Default for Search {
    fn default() -> Self {
        Self { faults: Set::ALL, forbid: Problem::safety(), max_faults: 2, delay: None }
    }
}

/// How many counterexamples are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wanted {
    Shortest,
    /// A kind of fault that has one is left out of longer schedules, where it would only be padding.
    ShortestForEachFault,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Findings {
    /// The ones that the search placed, shortest first.
    pub counterexamples: Vec<Counterexample>,
    /// The scenario's own script, if that is one.
    pub scripted: Option<Counterexample>,
    pub tried: Tried,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tried {
    pub search: Search,
    pub schedules: u64,
    pub delays: Vec<Span>,
    /// The faults that did no harm in any combination. Empty if the search stopped early.
    pub survived: Set<Fault>,
}

impl Findings {
    /// `None` if the design holds.
    pub(crate) fn shortest(&self) -> Option<&Counterexample> {
        self.counterexamples.iter().chain(&self.scripted).min_by_key(|counterexample| counterexample.struck)
    }
}

impl Search {
    /// Stops at the first counterexample, which has the fewest faults possible.
    ///
    /// The scenario's chances are set aside. Its script is run once as written, and counts.
    pub(crate) fn shortest(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Findings> {
        self.run(scenario, Wanted::Shortest, &Meter::new(cancel))
    }

    pub(crate) fn run(&self, scenario: &Scenario, wanted: Wanted, meter: &Meter) -> Result<Findings> {
        let delays = match self.delay.or(scenario.settings.faults.by) {
            _ if !self.faults.iter().any(Fault::has_length) => Vec::new(),
            Some(delay) => vec![delay],
            None => Timers::of(scenario).delays(),
        };
        let mut runner = Runner::new(scenario, self.forbid, meter.cancel())?;
        let script = &scenario.script;
        let scripted = (!script.is_empty() && runner.fails(script)?).then(|| runner.counterexample(script));
        let mut walk = Walk {
            runner,
            blows: Blow::all(self.faults, &delays, scenario),
            max_faults: self.max_faults,
            wanted,
            meter,
            steps: Vec::new(),
            found: Vec::new(),
            harmful: Set::EMPTY,
            schedules: u64::from(!script.is_empty()),
            foreseen: 0,
        };
        let is_complete = walk.explore()?.is_continue();
        if !is_complete && walk.found.is_empty() && scripted.is_none() {
            return Err(Error::new(format!(
                "placing up to {} here is past the limit of {} schedules or {} events: \
                 try fewer operations, attempts, faults or kinds of fault",
                counted(self.max_faults, "fault"),
                grouped(MAX_SCHEDULES),
                grouped(MAX_EVENTS)
            )));
        }
        let survived = if is_complete { self.faults.minus(walk.harmful) } else { Set::EMPTY };
        let tried = Tried { search: *self, schedules: walk.schedules, delays, survived };
        Ok(Findings { counterexamples: walk.found, scripted, tried })
    }
}

/// A fault with its length, not yet aimed at a request.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blow {
    fault: Fault,
    by: Option<Span>,
}

impl Blow {
    pub(crate) fn all(faults: Set<Fault>, delays: &[Span], scenario: &Scenario) -> Vec<Self> {
        let stated = |delay: &Span| Some(*delay).filter(|delay| *delay != scenario.settings.fault_length());
        let lengths = |fault: Fault| if fault.has_length() { delays.iter().map(stated).collect() } else { vec![None] };
        faults.iter().flat_map(|fault| lengths(fault).into_iter().map(move |by| Self { fault, by })).collect()
    }

    pub(crate) fn at(self, target: Target) -> ScriptLine {
        ScriptLine { target, fault: Some(self.fault), by: self.by }
    }
}

/// A request that the run of a harmless schedule sent after its last fault.
#[derive(Clone, Copy)]
struct Opening {
    /// That schedule's last step.
    after: Option<u32>,
    /// The kinds of fault in that schedule.
    faults: Set<Fault>,
    target: Target,
}

/// Schedules share their beginnings, so each is kept as its last line and a link.
#[derive(Clone, Copy)]
struct Step {
    after: Option<u32>,
    line: ScriptLine,
}

struct Walk<'a> {
    runner: Runner,
    blows: Vec<Blow>,
    max_faults: u32,
    wanted: Wanted,
    meter: &'a Meter,
    steps: Vec<Step>,
    found: Vec<Counterexample>,
    harmful: Set<Fault>,
    schedules: u64,
    /// The whole search needs at least this many.
    foreseen: u64,
}

impl Walk<'_> {
    /// Breaks if it stopped early: with what was wanted, or at the limit.
    fn explore(&mut self) -> Result<ControlFlow<()>> {
        self.schedules += 1;
        if self.runner.fails(&[])? {
            self.found.push(self.runner.counterexample(&[]));
            return Ok(ControlFlow::Break(()));
        }
        let mut openings: Vec<_> =
            self.runner.requests().map(|target| Opening { after: None, faults: Set::EMPTY, target }).collect();
        let operations = openings.iter().filter(|opening| opening.target.request == Some(1)).count();
        self.foreseen = placements(operations as u64, self.blows.len() as u64, self.max_faults);
        for depth in 1..=self.max_faults {
            self.blows.retain(|blow| !self.harmful.contains(blow.fault));
            openings.retain(|opening| opening.faults.intersection(self.harmful).is_empty());
            if openings.is_empty() {
                break;
            }
            match self.fill(&openings, depth < self.max_faults)? {
                ControlFlow::Continue(next) => openings = next,
                ControlFlow::Break(()) => return Ok(ControlFlow::Break(())),
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Tries every blow in every opening, and gives the openings that this leaves.
    fn fill(&mut self, openings: &[Opening], goes_deeper: bool) -> Result<ControlFlow<(), Vec<Opening>>> {
        let blows = self.blows.clone();
        let schedules_in = |openings: &[Opening]| openings.len() as u64 * blows.len() as u64;
        let planned = self.schedules + schedules_in(openings);
        self.meter.plan(schedules_in(openings));
        let (mut next, mut script) = (Vec::new(), Vec::new());
        for opening in openings {
            self.recall(opening.after, &mut script);
            for blow in &blows {
                if self.is_hopeless(self.foreseen.max(planned + schedules_in(&next))) {
                    return Ok(ControlFlow::Break(()));
                }
                let (line, faults) = (blow.at(opening.target), opening.faults.with(blow.fault));
                script.push(line);
                self.schedules += 1;
                self.meter.advance(1);
                if self.runner.fails(&script)? {
                    if !faults.minus(self.harmful).is_empty() {
                        self.harmful = self.harmful.union(faults);
                        self.found.push(self.runner.counterexample(&script));
                    }
                    if self.wanted == Wanted::Shortest {
                        return Ok(ControlFlow::Break(()));
                    }
                } else if goes_deeper {
                    let after = Some(self.steps.len() as u32);
                    self.steps.push(Step { after: opening.after, line });
                    let later = self.runner.requests().skip_while(|target| *target != opening.target).skip(1);
                    next.extend(later.map(|target| Opening { after, faults, target }));
                }
                script.pop();
            }
        }
        Ok(ControlFlow::Continue(next))
    }

    fn is_hopeless(&self, needed: u64) -> bool {
        let spent = self.runner.events();
        spent > GLANCE_EVENTS && (needed > MAX_SCHEDULES || needed.saturating_mul(spent / self.schedules) > MAX_EVENTS)
    }

    fn recall(&self, last: Option<u32>, script: &mut Vec<ScriptLine>) {
        let step = |index: u32| self.steps[index as usize];
        script.clear();
        script.extend(successors(last.map(step), |later| later.after.map(step)).map(|step| step.line));
        script.reverse();
    }
}

/// The ways to put up to `most` blows on requests that are sent whatever happens, such as first ones.
fn placements(requests: u64, blows: u64, most: u32) -> u64 {
    let with_each_number = (0..requests.min(most.into())).scan(1_u64, |ways, placed| {
        *ways = ways.saturating_mul((requests - placed) * blows) / (placed + 1);
        Some(*ways)
    });
    with_each_number.fold(1, u64::saturating_add)
}
