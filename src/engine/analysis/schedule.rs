//! Running one placement of faults, and keeping it if the run has a forbidden problem.

use std::collections::BTreeSet;

use super::late::{LateCall, LateCalls};
use super::seeds::Cost;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::Set;
use crate::engine::event::{ClientEvent, Event, Kind, ProgramEvent, Refusal, StoreEvent};
use crate::engine::scenario::program::Location;
use crate::engine::scenario::{
    CrashPlace, Fault, Name, OperationId, Part, Problem, Scenario, ScriptLine, Span, Target,
};
use crate::engine::sim::{Observer, Simulator, Stopped};
use crate::engine::trace::{Outcome, Trace, Verdict};

/// A program that has not given up after this many is taken to try for ever.
const ACTIONS_WHILE_FAILING: u32 = 300;

/// A run that has a forbidden problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counterexample {
    /// Ready to simulate: it has no chances, and its script is the faults.
    pub scenario: Scenario,
    /// Every problem of the run, with the number of operations that have it.
    pub problems: Vec<(Problem, u64)>,
    /// Those of them that were forbidden.
    pub forbidden: Set<Problem>,
    /// How many requests a fault struck. One line of a script can strike many.
    pub struck: usize,
    /// Some operation is unfinished because the store refused it after another operation's write.
    pub is_superseded: bool,
    /// Some operation is unfinished, and was not superseded and did not fail cleanly.
    is_stuck: bool,
    /// The steps of its first partial workflow.
    pub partial: Option<PartialSteps>,
    /// Set by [`Self::test_outage`].
    pub needs_outage: bool,
    /// Looked for only under [`Forbidden::Late`].
    pub late_call: Option<LateCall>,
}

/// The steps that write, in a workflow that is left partly done.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct PartialSteps {
    pub applied: Vec<Name>,
    pub missing: Vec<Name>,
}

impl Counterexample {
    /// Each is a value for `--fault`. There are none if the design fails unaided.
    pub(crate) fn faults(&self) -> &[ScriptLine] {
        &self.scenario.script
    }

    pub(crate) fn kinds_of_fault(&self) -> Set<Fault> {
        self.faults().iter().filter_map(|line| line.fault).collect()
    }

    /// Among equal counterexamples these come last, since every service refuses something.
    pub(super) fn has_rejection(&self) -> bool {
        self.faults().iter().any(|line| line.fault == Some(Fault::Reject))
    }

    /// Among a program's equal counterexamples these come last, since the others do harm.
    pub(crate) fn is_only_an_unfinished_program(&self) -> bool {
        self.scenario.program.is_some() && self.forbidden.intersection(Problem::safety()).is_empty()
    }

    /// "the task is stored more than once". It holds a user's text.
    pub(crate) fn describe(&self) -> String {
        match self.late_call {
            Some(result) if self.forbidden.is_empty() => result.meaning().to_owned(),
            _ => self.scenario.describe_problems(self.forbidden),
        }
    }

    /// The line of its program at which the problem comes about.
    pub(crate) fn line_at_fault(&self) -> Option<Location> {
        self.scenario.program.as_ref()?;
        Trace::simulate(self.scenario.clone()).ok()?.line_at_fault()
    }

    /// The forbidden problems, without `unfinished` unless an operation is stuck.
    pub(crate) fn unexcused(&self) -> Set<Problem> {
        if self.is_stuck { self.forbidden } else { self.forbidden.without(Problem::Unfinished) }
    }

    /// Finds out whether one of its problems goes away without the scenario's outage.
    pub(super) fn test_outage(&mut self, cancel: &Cancel) -> Result<()> {
        if self.scenario.settings.outage.lasts == Span::ZERO {
            return Ok(());
        }
        let mut calm = self.scenario.clone();
        calm.settings.outage.lasts = Span::ZERO;
        let mut runner = ScriptRunner::new(&calm, Forbidden::Problems(self.forbidden), cancel)?;
        runner.fails(self.faults())?;
        self.needs_outage = runner.forbidden() != self.forbidden;
        Ok(())
    }

    /// The same run as `original` with faults added, so that a few flags can ask for it.
    ///
    /// The original's own chances and script are silenced only if they would strike.
    pub(crate) fn on_top_of(&self, original: &Scenario) -> Result<Scenario> {
        let layered = |first: Option<ScriptLine>| {
            let mut scenario = self.scenario.clone();
            scenario.settings.faults.chances = original.settings.faults.chances.clone();
            scenario.script = original.script.clone();
            for line in first.iter().chain(self.faults()) {
                scenario.place(*line)?;
            }
            Ok(scenario)
        };
        if self.scenario.operations != original.operations {
            return Ok(self.scenario.clone());
        }
        let plain = layered(None)?;
        if strikes(&plain)? == strikes(&self.scenario)? {
            return Ok(plain);
        }
        layered(Some(ScriptLine { target: Target::ALL, fault: None, by: None }))
    }
}

/// Where a fault strikes in the scenario's own run.
fn strikes(scenario: &Scenario) -> Result<Vec<Site>> {
    let mut struck = Vec::new();
    Simulator::new(scenario, &Cancel::default())?.run_with(|event| {
        if let Some((site, true)) = Site::of(event) {
            struck.push(site);
        }
    })?;
    Ok(struck)
}

/// A moment of a run on which a fault can be placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Site {
    pub operation: OperationId,
    pub series: Series,
    /// Within its series, from 1.
    pub number: u32,
}

/// What a fault's number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Series {
    Requests(Option<Part>),
    CrashPoints(CrashPlace),
}

impl Site {
    /// The site that an event is, and whether a fault struck there.
    #[inline(always)]
    fn of(event @ &Event { operation, part, kind, .. }: &Event) -> Option<(Self, bool)> {
        match kind {
            _ if let Some((request, fault)) = event.departure() => {
                Some((Self { operation, series: Series::Requests(part), number: request.number() }, fault.is_some()))
            }
            Kind::Client(_, ClientEvent::Program(ProgramEvent::CrashPoint { place, number, crashes })) => {
                Some((Self { operation, series: Series::CrashPoints(place), number }, crashes))
            }
            _ => None,
        }
    }
}

/// What makes a run a counterexample.
#[derive(Clone, Copy, Debug)]
pub(super) enum Forbidden {
    Problems(Set<Problem>),
    /// One of these problems, in a run where every request fails. No workflow can go forward or back then, so
    /// `partial` counts only if the workflow claims that it has rolled back.
    WhileFailing(Set<Problem>),
    /// An operation is unfinished, and was not superseded and did not fail cleanly.
    Stuck,
    /// One of these problems, or a call this long after its operation's first that is refused or runs again.
    Late(Set<Problem>, Span),
}

/// Runs one scenario under script after script.
pub(super) struct ScriptRunner {
    faultless: Scenario,
    forbidden: Forbidden,
    simulator: Simulator,
    watcher: Watcher,
}

struct Watcher {
    verdict: Verdict,
    sites: Vec<Site>,
    struck: usize,
    /// The operations that the store refused because of another operation's write.
    overtaken: BTreeSet<OperationId>,
    late_calls: Option<LateCalls>,
    /// Of all runs so far.
    cost: Cost,
}

impl ScriptRunner {
    pub(crate) fn new(scenario: &Scenario, forbidden: Forbidden, cancel: &Cancel) -> Result<Self> {
        let faultless = scenario.without_faults();
        let mut simulator = Simulator::new(&faultless, cancel)?;
        if let Forbidden::WhileFailing(_) = forbidden {
            simulator.limit_actions(ACTIONS_WHILE_FAILING);
        }
        let late_calls = match forbidden {
            Forbidden::Late(_, after) => Some(LateCalls::new(after, faultless.operation_count())),
            Forbidden::Problems(_) | Forbidden::WhileFailing(_) | Forbidden::Stuck => None,
        };
        let watcher = Watcher {
            verdict: Verdict::new(&faultless),
            sites: Vec::new(),
            struck: 0,
            overtaken: BTreeSet::new(),
            late_calls,
            cost: Cost::default(),
        };
        Ok(Self { faultless, forbidden, simulator, watcher })
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.faultless.reseed(seed);
        self.simulator.reseed(seed);
    }

    /// Runs the script, and says whether anything forbidden happened.
    pub(crate) fn fails(&mut self, script: &[ScriptLine]) -> Result<bool> {
        self.watcher.begin_run();
        self.simulator.rescript(script);
        match self.simulator.run(&mut self.watcher) {
            Ok(()) => return Ok(!self.forbidden().is_empty() || self.late_call().is_some()),
            // Trying for ever does no harm while every request fails.
            Err(Stopped::Endless(_)) if matches!(self.forbidden, Forbidden::WhileFailing(_)) => {}
            // The whole search is made again once the program has answered.
            Err(Stopped::Unanswered) => {
                self.faultless.program.iter().for_each(|it| it.postpone(|| self.scenario(script)));
            }
            Err(stopped) => return Err(stopped.after(|| self.faultless.describe_cause(script))),
        }
        self.watcher.sites.clear();
        Ok(false)
    }

    /// The last run, which had this script.
    pub(crate) fn counterexample(&self, script: &[ScriptLine]) -> Counterexample {
        Counterexample {
            scenario: self.scenario(script),
            problems: self.watcher.verdict.problem_counts(),
            forbidden: self.forbidden(),
            struck: self.watcher.struck,
            is_superseded: self.is_superseded(),
            is_stuck: self.is_stuck(),
            partial: self.partial_steps(),
            needs_outage: false,
            late_call: self.late_call(),
        }
    }

    /// The last run's, in order of time.
    pub(crate) fn sites(&self) -> impl Iterator<Item = Site> {
        self.watcher.sites.iter().copied()
    }

    pub(crate) fn target(&self, Site { operation, series, number }: Site) -> Target {
        match series {
            Series::Requests(part) => self.faultless.target(operation, part, number),
            Series::CrashPoints(place) => Target { step: Some(place.as_step()), ..Target::one(operation, number) },
        }
    }

    /// Whether the last run left an operation unfinished because of another operation's write.
    pub(crate) fn is_superseded(&self) -> bool {
        let Watcher { verdict, overtaken, .. } = &self.watcher;
        overtaken.iter().any(|operation| is_unfinished(verdict.outcome(*operation)))
    }

    pub(crate) fn cost(&self) -> Cost {
        self.watcher.cost
    }

    fn scenario(&self, script: &[ScriptLine]) -> Scenario {
        let mut scenario = self.faultless.clone();
        scenario.script = script.to_vec();
        scenario
    }

    fn forbidden(&self) -> Set<Problem> {
        let verdict = &self.watcher.verdict;
        match self.forbidden {
            Forbidden::Problems(forbid) | Forbidden::Late(forbid, _) => verdict.problems().intersection(forbid),
            Forbidden::WhileFailing(forbid) => {
                let avoidable = |outcome: &Outcome| {
                    if outcome.is_rolled_back {
                        outcome.problems()
                    } else {
                        outcome.problems().without(Problem::Partial)
                    }
                };
                verdict.outcomes().iter().map(avoidable).fold(Set::EMPTY, Set::union).intersection(forbid)
            }
            Forbidden::Stuck => self.is_stuck().then_some(Problem::Unfinished).into_iter().collect(),
        }
    }

    fn is_stuck(&self) -> bool {
        let Watcher { verdict, overtaken, struck, .. } = &self.watcher;
        // A workflow that fails when nothing has gone wrong can never succeed, however cleanly it fails.
        let may_fail = *struck > 0 || self.faultless.settings.outage.lasts > Span::ZERO;
        self.operations_with(Problem::Unfinished)
            .any(|operation| !(overtaken.contains(&operation) || may_fail && verdict.has_failed_cleanly(operation)))
    }

    fn partial_steps(&self) -> Option<PartialSteps> {
        let operation = self.operations_with(Problem::Partial).next()?;
        let steps = self.faultless.steps.iter().zip(self.watcher.verdict.steps(operation));
        let named = |is_applied: bool| {
            let steps = steps.clone().filter(|(step, outcome)| !step.is_read() && (outcome.standing > 0) == is_applied);
            steps.map(|(step, _)| step.name).collect()
        };
        Some(PartialSteps { applied: named(true), missing: named(false) })
    }

    fn operations_with(&self, problem: Problem) -> impl Iterator<Item = OperationId> {
        let outcomes = self.watcher.verdict.outcomes().iter().enumerate();
        outcomes
            .filter(move |(_, outcome)| outcome.problems().contains(problem))
            .map(|(index, _)| OperationId::at_index(index))
    }

    fn late_call(&self) -> Option<LateCall> {
        self.watcher.late_calls.as_ref()?.result()
    }
}

fn is_unfinished(outcome: &Outcome) -> bool {
    outcome.problems().contains(Problem::Unfinished)
}

impl Watcher {
    fn begin_run(&mut self) {
        self.verdict.reset();
        self.sites.clear();
        self.struck = 0;
        self.overtaken.clear();
        if let Some(late_calls) = &mut self.late_calls {
            late_calls.reset();
        }
        self.cost.schedules += 1;
    }
}

impl Observer for Watcher {
    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        self.verdict.observe(event);
        self.cost.events += 1;
        if let Some(late_calls) = &mut self.late_calls {
            late_calls.observe(event);
        }
        if let Some((site, is_struck)) = Site::of(event) {
            self.sites.push(site);
            self.struck += usize::from(is_struck);
        }
        match event.kind {
            Kind::Store(_, StoreEvent::Refused(Refusal::Fenced)) => {
                self.overtaken.insert(event.operation);
            }
            // Of two inserts or two deletes of one record, only one can succeed.
            Kind::Store(_, StoreEvent::Refused(Refusal::RecordExists | Refusal::NoSuchRecord))
                if self.verdict.outcome(event.operation).writes == 0 =>
            {
                self.overtaken.insert(event.operation);
            }
            _ => {}
        }
    }
}
