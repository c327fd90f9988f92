//! Running one placement of faults, and keeping it if it does harm.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::event::{Event, Kind, TransportEvent};
use crate::input::Set;
use crate::scenario::{OperationId, Problem, Scenario, ScriptLine, Target};
use crate::sim::{Observer, Simulator};
use crate::trace::Verdict;

/// A run that has a forbidden problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Counterexample {
    /// Ready to simulate: it has no chances, and its script is the faults.
    pub scenario: Scenario,
    /// Every problem of the run, with the number of operations that have it.
    pub problems: Vec<(Problem, u64)>,
    /// Those of them that were forbidden. Never empty.
    pub forbidden: Set<Problem>,
    /// How many requests a fault struck. One line of a script can strike many.
    pub struck: usize,
}

impl Counterexample {
    /// Each is a value for `--fault`. There are none if the design fails unaided.
    pub(crate) fn faults(&self) -> &[ScriptLine] {
        &self.scenario.script
    }

    /// The same run as `original` with faults added, so that a few flags can ask for it.
    ///
    /// The original's own chances and script are silenced only if they would strike.
    pub(crate) fn on_top_of(&self, original: &Scenario) -> Result<Scenario> {
        let layered = |first: Option<ScriptLine>| {
            let mut scenario = self.scenario.clone();
            scenario.settings.faults.chances = original.settings.faults.chances.clone();
            scenario.script = original.script.clone();
            first.iter().chain(self.faults()).try_for_each(|line| scenario.place(*line)).map(|()| scenario)
        };
        if self.scenario.operations != original.operations {
            return Ok(self.scenario.clone());
        }
        let plain = layered(None)?;
        if strikes(&plain)? == strikes(&self.scenario)? {
            return Ok(plain);
        }
        layered(Some(ScriptLine { target: Target { operation: None, request: None }, fault: None, by: None }))
    }
}

/// The requests that a fault strikes in the scenario's own run.
fn strikes(scenario: &Scenario) -> Result<Vec<Target>> {
    let mut struck = Vec::new();
    Simulator::new(scenario, &Cancel::default())?.run(&mut |event: &Event| {
        if let Kind::Transport(request, TransportEvent::Departed { fault: Some(_), .. }) = event.kind {
            struck.push(Target::one(event.operation, request.number()));
        }
    })?;
    Ok(struck)
}

/// Runs one scenario under script after script.
pub(super) struct Runner {
    calm: Scenario,
    forbid: Set<Problem>,
    simulator: Simulator,
    watcher: Watcher,
}

struct Watcher {
    verdict: Verdict,
    sent: Vec<(OperationId, u32)>,
    struck: usize,
    events: u64,
}

impl Runner {
    pub(crate) fn new(scenario: &Scenario, forbid: Set<Problem>, cancel: &Cancel) -> Result<Self> {
        let calm = scenario.becalmed();
        let simulator = Simulator::new(&calm, cancel)?;
        let watcher = Watcher { verdict: Verdict::new(&calm), sent: Vec::new(), struck: 0, events: 0 };
        Ok(Self { calm, forbid, simulator, watcher })
    }

    /// Runs the script, and says whether it led to a forbidden problem.
    pub(crate) fn fails(&mut self, script: &[ScriptLine]) -> Result<bool> {
        self.watcher.verdict.reset();
        self.watcher.sent.clear();
        self.watcher.struck = 0;
        self.simulator.rescript(script);
        self.simulator.run(&mut self.watcher)?;
        Ok(!self.forbidden().is_empty())
    }

    /// The last run, which had this script.
    pub(crate) fn counterexample(&self, script: &[ScriptLine]) -> Counterexample {
        let mut scenario = self.calm.clone();
        scenario.script = script.to_vec();
        let Watcher { verdict, struck, .. } = &self.watcher;
        Counterexample { scenario, problems: verdict.problem_counts(), forbidden: self.forbidden(), struck: *struck }
    }

    /// The last run's requests, in the order in which they left.
    pub(crate) fn requests(&self) -> impl Iterator<Item = Target> {
        self.watcher.sent.iter().map(|(operation, request)| Target::one(*operation, *request))
    }

    /// In all runs so far: a measure of the time spent that is the same on every machine.
    pub(crate) fn events(&self) -> u64 {
        self.watcher.events
    }

    fn forbidden(&self) -> Set<Problem> {
        self.watcher.verdict.problems().intersection(self.forbid)
    }
}

impl Observer for Watcher {
    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        self.verdict.observe(event);
        self.events += 1;
        if let Kind::Transport(request, TransportEvent::Departed { fault, .. }) = event.kind
            && !request.is_copy()
        {
            self.sent.push((event.operation, request.number()));
            self.struck += usize::from(fault.is_some());
        }
    }
}
