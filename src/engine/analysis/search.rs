//! A search for the fewest faults that break a design, and what it found.

use super::crowd::cut_down;
use super::meter::Meter;
use super::schedule::{Counterexample, Forbidden, ScriptRunner};
use super::seeds::{Cost, Seeds};
use super::timers::{Delays, Timers};
use super::walk::{Effort, MAX_EVENTS, MAX_SCHEDULES, Placement, Walk, WalkEnd, Wanted};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::input::Set;
use crate::base::text::{counted, grouped};
use crate::engine::scenario::{Criteria, Fault, Problem, Scenario, Span};

/// Two, so that operations of one sort can still overlap or share a key.
const OPERATIONS_OF_EACH_SORT: u32 = 2;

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

/// The counterexamples that a search found, and what it tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SearchResult {
    /// The ones that the search placed, shortest first.
    pub counterexamples: Vec<Counterexample>,
    /// The scenario's own script, if that is one.
    pub scripted: Option<Counterexample>,
    pub tried: Tried,
}

/// How much a search covered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tried {
    pub search: Search,
    pub schedules: u64,
    pub delays: Delays,
    pub seeds: Seeds,
    /// The faults that are in no counterexample, the scenario's script included. Empty if the search stopped early.
    pub survived: Set<Fault>,
    /// The faults that it found a place for. A program that sends no request can only crash.
    pub placed: Set<Fault>,
    /// How many operations it placed faults on, if it cut a crowd down.
    pub cut_down_to: Option<usize>,
    /// Whether it left out the middle of a long series of retries.
    pub has_skipped_repeats: bool,
}

impl SearchResult {
    /// `None` if nothing broke the design.
    pub(crate) fn shortest(&self) -> Option<&Counterexample> {
        let all = self.counterexamples.iter().chain(&self.scripted);
        all.min_by_key(|found| (found.struck, found.has_rejection(), found.is_only_an_unfinished_program()))
    }

    /// Whether the shortest is the scenario's own script, which `max_faults` does not bound.
    pub(crate) fn is_scripted(&self) -> bool {
        self.scripted.as_ref().zip(self.shortest()).is_some_and(|(script, shortest)| std::ptr::eq(script, shortest))
    }

    /// The one kind of fault that breaks the design, if it holds against all the others that were tried.
    pub(crate) fn only_fault(&self) -> Option<Fault> {
        let Tried { search, survived, .. } = self.tried;
        let mut harmful = search.faults.minus(survived).iter();
        match (harmful.next(), harmful.next()) {
            (Some(fault), None) if !survived.is_empty() && self.scripted.is_none() => Some(fault),
            _ => None,
        }
    }

    /// The seed of a run, unless it is the scenario's own.
    pub(crate) fn other_seed(&self, run: &Counterexample) -> Option<u64> {
        (run.scenario.seed != self.tried.seeds.own).then_some(run.scenario.seed)
    }
}

impl Search {
    /// Every fault, and every safety problem that this scenario can have.
    pub(crate) fn usual(scenario: &Scenario) -> Self {
        let forbid = Problem::safety().intersection(scenario.problems());
        Self { forbid, ..Self::default() }
    }

    pub(crate) fn to_meet(criteria: Criteria, scenario: &Scenario) -> Self {
        let usual = Self::usual(scenario);
        Self {
            faults: criteria.faults(),
            forbid: criteria.forbid.unwrap_or(usual.forbid),
            max_faults: criteria.max_faults.unwrap_or(usual.max_faults),
            ..usual
        }
    }

    /// Stops at the first counterexample, which has the fewest faults possible with the scenario's own seed.
    ///
    /// The scenario's chances are set aside. Its script is run once as written, and counts.
    pub(crate) fn shortest(&self, scenario: &Scenario, cancel: &Cancel) -> Result<SearchResult> {
        self.walk(scenario, Seeds::own(scenario), Wanted::Shortest, Effort::EXHAUSTIVE, &Meter::new(cancel))?
            .conclusive()
    }

    /// The forbidden problems that some schedule causes, with the scenario's own seed.
    pub(crate) fn every_problem(&self, scenario: &Scenario, cancel: &Cancel) -> Result<Set<Problem>> {
        let mut rest = *self;
        while !rest.forbid.is_empty()
            && let Some(found) = rest.shortest(scenario, cancel)?.shortest()
        {
            rest.forbid = rest.forbid.minus(found.forbidden);
        }
        Ok(self.forbid.minus(rest.forbid))
    }

    /// As [`Self::shortest`], and with other seeds too if they draw other timing.
    ///
    /// A crowd that is too large to search runs whole with its script and with no fault, and is then cut down.
    pub(crate) fn run(&self, scenario: &Scenario, wanted: Wanted, meter: &Meter) -> Result<SearchResult> {
        let few = scenario.is_crowd().then(|| cut_down(scenario, OPERATIONS_OF_EACH_SORT));
        let few = few.filter(|few| few.operation_count() < scenario.operation_count());
        let effort = if few.is_some() { Effort::BRIEF } else { Effort::USUAL };
        let own = self.walk(scenario, Seeds::own(scenario), wanted, effort, meter)?;
        if let Some(few) = few.filter(|_| own.is_inconclusive()) {
            let mut result = self.run(&few, wanted, meter)?;
            result.tried.cut_down_to = Some(few.operation_count());
            return Ok(result);
        }
        let seeds = Seeds::affordable(scenario, own.cost);
        let fewest = own.result.shortest().map(|found| found.struck);
        if seeds.count == 1 || own.end == WalkEnd::PastLimit || fewest == Some(0) {
            return own.conclusive();
        }
        // All seeds go through one walk, so that the first counterexample is the shortest under any of them.
        let all = self.walk(scenario, seeds, wanted, Effort::USUAL, meter)?;
        let is_news = fewest.is_none() && all.result.shortest().is_some();
        Ok(if all.end != WalkEnd::PastLimit || is_news { all.result } else { own.result })
    }

    pub(super) fn walk(
        &self,
        scenario: &Scenario,
        seeds: Seeds,
        wanted: Wanted,
        effort: Effort,
        meter: &Meter,
    ) -> Result<Walked> {
        let delays = match self.delay.or(scenario.settings.faults.by) {
            _ if !self.faults.iter().any(Fault::has_length) => Delays::default(),
            Some(delay) => Delays { of_messages: vec![delay], of_work: vec![delay] },
            None => Timers::of(scenario).delays(),
        };
        let runner = ScriptRunner::new(scenario, Forbidden::Problems(self.forbid), meter.cancel())?;
        let mut walk = Walk::new(runner, seeds, Placement::all(self.faults, &delays, scenario), wanted, effort, meter);
        let scripted = walk.try_script(&scenario.script)?;
        let (end, cost) = (walk.explore(self.max_faults)?, walk.cost());
        let in_script = scripted.as_ref().map_or(Set::EMPTY, Counterexample::kinds_of_fault);
        let survived =
            if end == WalkEnd::Complete { self.faults.minus(walk.harmful).minus(in_script) } else { Set::EMPTY };
        let tried = Tried {
            search: *self,
            schedules: cost.schedules,
            delays,
            seeds,
            survived,
            placed: walk.placed,
            cut_down_to: None,
            has_skipped_repeats: walk.has_skipped_repeats,
        };
        Ok(Walked { result: SearchResult { counterexamples: walk.found, scripted, tried }, end, cost })
    }
}

pub(super) struct Walked {
    result: SearchResult,
    end: WalkEnd,
    cost: Cost,
}

impl Walked {
    fn is_inconclusive(&self) -> bool {
        self.end == WalkEnd::PastLimit && self.result.shortest().is_none()
    }

    /// Fails if it neither broke the design nor cleared it.
    pub(super) fn conclusive(self) -> Result<SearchResult> {
        if self.is_inconclusive() {
            return Err(Error::new(format!(
                "placing up to {} here is past the limit of {} schedules or {} events: \
                 try fewer operations, attempts, faults or kinds of fault",
                counted(self.result.tried.search.max_faults, "fault"),
                grouped(MAX_SCHEDULES),
                grouped(MAX_EVENTS)
            )));
        }
        Ok(self.result)
    }
}
