//! The questions that a scenario did not ask of its design.

use std::collections::BTreeSet;

use super::meter::Meter;
use super::schedule::{Counterexample, Runner};
use super::search::{Blow, Tried};
use super::timers::{Timers, just_past};
use crate::error::Result;
use crate::input::{Set, Word, words};
use crate::scenario::settings::KeyPlacement;
use crate::scenario::{Fault, Operation, OperationId, Problem, Scenario, ScriptLine, Span, Target};

/// A scenario with more operations than this is probed with one of each sort.
const FEW_OPERATIONS: usize = 6;
/// A probe's further fault goes on one of an operation's first requests, which is all of them in most designs.
const FIRST_REQUESTS: u32 = 16;
/// An operation that this many well-spaced calls cannot finish is stuck.
const PATIENT_CALLS: u32 = 4;

words! {
    pub(crate) enum Probe as "probe" {
        CalledAgain = "called-again",
        CalledTwiceAtOnce = "called-twice-at-once",
        CalledLate = "called-late",
        SecondOperation = "second-operation",
        SecondAccount = "second-account",
        OutOfAttempts = "out-of-attempts",
        Stuck = "stuck",
    }
}

/// A probe's bad answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Caution {
    pub probe: Probe,
    /// Its scenario is the design, changed to ask the question.
    pub counterexample: Counterexample,
}

impl Probe {
    pub(crate) fn question(self) -> &'static str {
        match self {
            Self::CalledAgain => "What if the client crashes and the operation is called again?",
            Self::CalledTwiceAtOnce => "What if two calls for one operation overlap?",
            Self::CalledLate => "What if it is called again just after a ttl or a lease?",
            Self::SecondOperation => "What if there is a second operation with the same text?",
            Self::SecondAccount => "What if another account uses the same key?",
            Self::OutOfAttempts => "What if one fault strikes every request?",
            Self::Stuck => "What if it is called again and again after one fault?",
        }
    }

    /// What counts as a bad answer.
    fn forbids(self, forbidden: Set<Problem>) -> Set<Problem> {
        match self {
            Self::SecondAccount => Set::EMPTY.with(Problem::Leak),
            Self::Stuck => Set::EMPTY.with(Problem::Unfinished),
            _ => forbidden.intersection(Problem::safety()),
        }
    }
}

/// Puts each probe to a design that has survived a search.
pub(super) struct Prober<'a> {
    design: Scenario,
    timers: Timers,
    tried: &'a Tried,
    blows: Vec<Blow>,
    meter: &'a Meter,
}

impl<'a> Prober<'a> {
    pub(crate) fn new(scenario: &Scenario, tried: &'a Tried, meter: &'a Meter) -> Self {
        let mut design = scenario.becalmed();
        // A store that is down writes nothing, and would pass every probe.
        design.settings.outage.lasts = Span::ZERO;
        if design.operation_count() > FEW_OPERATIONS {
            let mut sorts = BTreeSet::new();
            design.operations.retain(|entry| {
                sorts.insert((entry.kind, entry.keyed, entry.tag, entry.max_attempts, entry.has_valid_title()))
            });
            design.operations.iter_mut().for_each(|entry| entry.count = 1);
        }
        let blows = Blow::all(tried.search.faults, &tried.delays, &design);
        Self { timers: Timers::of(&design), design, tried, blows, meter }
    }

    pub(crate) fn cautions(&self) -> impl Iterator<Item = Result<Caution>> {
        let caution = |probe: &Probe| {
            let found = self.ask(*probe).transpose()?;
            Some(found.map(|counterexample| Caution { probe: *probe, counterexample }))
        };
        Probe::ALL.iter().filter_map(caution)
    }

    /// The probes that arise here, and that could have a bad answer.
    pub(crate) fn asked(&self) -> Set<Probe> {
        let can_fail = |probe: &Probe| !probe.forbids(self.tried.search.forbid).is_empty();
        Set::ALL.iter().filter(can_fail).filter(|probe| !self.variants(*probe).is_empty()).collect()
    }

    /// Tries each way of asking as it is, and then each with one more fault.
    fn ask(&self, probe: Probe) -> Result<Option<Counterexample>> {
        let forbid = probe.forbids(self.tried.search.forbid);
        let mut harmless = Vec::new();
        for variant in self.variants(probe) {
            let mut runner = Runner::new(&variant, forbid, self.meter.cancel())?;
            if runner.fails(&variant.script)? {
                return Ok(Some(runner.counterexample(&variant.script)));
            }
            harmless.push((runner, variant.script));
        }
        for (mut runner, given) in harmless {
            let is_open = |target: &Target| {
                target.request <= Some(FIRST_REQUESTS) && given.iter().all(|line| line.target != *target)
            };
            let targets: Vec<_> = runner.requests().filter(is_open).collect();
            self.meter.plan((targets.len() * self.blows.len()) as u64);
            for line in targets.iter().flat_map(|target| self.blows.iter().map(|blow| blow.at(*target))) {
                let script = [&given[..], &[line]].concat();
                self.meter.advance(1);
                if runner.fails(&script)? {
                    return Ok(Some(runner.counterexample(&script)));
                }
            }
        }
        Ok(None)
    }

    /// The ways of asking. There are none if the question does not arise.
    fn variants(&self, probe: Probe) -> Vec<Scenario> {
        let (design, timers) = (&self.design, &self.timers);
        let entries = 0..design.operations.len();
        let operations = (0..design.operation_count()).map(OperationId::at_index);
        match probe {
            Probe::CalledAgain => operations.map(|operation| self.crashed(operation)).collect(),
            Probe::CalledTwiceAtOnce => {
                entries.map(|entry| self.called_again(entry, design.settings.store.work.scaled(1, 2))).collect()
            }
            Probe::CalledLate => {
                let lives = [timers.ttl, timers.lease, timers.journal_ttl].into_iter().flatten();
                lives.flat_map(|life| self.called_late(just_past(life + timers.call))).collect()
            }
            Probe::SecondOperation => entries.map(|entry| self.with_twin(entry)).collect(),
            Probe::SecondAccount if design.settings.client.key == KeyPlacement::None => Vec::new(),
            Probe::SecondAccount => design.operations.iter().map(|entry| self.sharing_a_key(entry)).collect(),
            Probe::OutOfAttempts => operations
                .map(|operation| Target { operation: Some(operation), request: None })
                .flat_map(|target| self.blows.iter().map(move |blow| blow.at(target)))
                .map(|line| self.changed(|variant| variant.script.push(line)))
                .collect(),
            Probe::Stuck => vec![self.patient()],
        }
    }

    fn changed(&self, change: impl FnOnce(&mut Scenario)) -> Scenario {
        let mut variant = self.design.clone();
        change(&mut variant);
        variant
    }

    fn crashed(&self, operation: OperationId) -> Scenario {
        let crash = ScriptLine { target: Target::one(operation, 1), fault: Some(Fault::CrashClient), by: None };
        self.changed(|variant| {
            variant.settings.caller.calls = variant.settings.caller.calls.max(2);
            variant.script.push(crash);
        })
    }

    fn called_again(&self, entry: usize, offset: Span) -> Scenario {
        self.changed(|variant| variant.operations[entry].again.push(offset))
    }

    /// A redelivery comes first, because flags can say it and so its command is short.
    fn called_late(&self, offset: Span) -> impl Iterator<Item = Scenario> {
        let mut redelivered = self.crashed(OperationId::FIRST);
        redelivered.settings.caller.wait = offset;
        let repeated = (0..self.design.operations.len()).map(move |entry| self.called_again(entry, offset));
        [redelivered].into_iter().chain(repeated)
    }

    fn with_twin(&self, entry: usize) -> Scenario {
        let twin = Operation { key: None, ..alone(&self.design.operations[entry]) };
        self.changed(|variant| variant.operations.insert(entry + 1, twin))
    }

    /// The question is about the store, so the clients are made to choose one key however they make theirs.
    fn sharing_a_key(&self, entry: &Operation) -> Scenario {
        let first = Operation { key: entry.key.clone().or_else(|| Some("order-1".to_owned())), ..alone(entry) };
        let stranger = if first.account == "b" { "a" } else { "b" };
        let second = Operation { account: stranger.to_owned(), ..first.clone() };
        self.changed(|variant| {
            variant.settings.client.key = KeyPlacement::PerOperation;
            variant.operations = vec![first, second];
        })
    }

    /// A caller who outwaits everything that passes by itself.
    fn patient(&self) -> Scenario {
        let settings = &self.design.settings;
        let passing = [settings.store.retry_after, settings.store.work];
        let longest = passing.into_iter().chain(self.timers.lease).chain(self.tried.delays.iter().copied()).max();
        self.changed(|variant| {
            let caller = &mut variant.settings.caller;
            caller.calls = caller.calls.max(PATIENT_CALLS);
            caller.wait = caller.wait.max(longest.unwrap_or_default());
        })
    }
}

/// One operation of an entry, called once, when the one before it has ended.
fn alone(entry: &Operation) -> Operation {
    Operation { at: None, count: 1, every: None, again: Vec::new(), ..entry.clone() }
}
