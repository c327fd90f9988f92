//! The questions that a scenario did not ask of its design.

use std::collections::BTreeSet;

use super::meter::Meter;
use super::schedule::{Counterexample, Harm, Runner};
use super::search::Tried;
use super::seeds::{Cost, Seeds};
use super::timers::{Timers, just_past};
use super::walk::Placement;
use crate::error::Result;
use crate::input::Set;
use crate::scenario::settings::{KeyPlacement, Receipts};
use crate::scenario::{Fault, Operation, OperationId, Probe, Problem, Scenario, ScriptLine, Span, Target};

/// A scenario with more operations than this is probed with one of each sort.
const FEW_OPERATIONS: usize = 6;
/// A probe's further fault goes on one of an operation's first requests, which is all of them in most designs.
const FIRST_REQUESTS: u32 = 16;
/// An operation that this many well-spaced calls cannot finish is stuck.
const PATIENT_CALLS: u32 = 4;

/// What the probes found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Answers {
    /// In the order of the probes.
    pub cautions: Vec<Caution>,
    /// The probes that arose, and were answered well.
    pub passed: Set<Probe>,
    /// A run that would be stuck, if a fence had not rightly refused the write.
    pub superseded: Option<Counterexample>,
    /// With how many seeds they were asked.
    pub seeds: u8,
}

/// A probe's bad answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Caution {
    pub probe: Probe,
    /// Its scenario is the design, changed to ask the question.
    pub counterexample: Counterexample,
}

/// One way to ask a probe.
struct Variant {
    scenario: Scenario,
    /// What counts as a bad answer.
    harm: Harm,
}

/// Puts each probe to a design that has survived a search.
pub(super) struct Prober<'a> {
    design: Scenario,
    timers: Timers,
    tried: &'a Tried,
    placements: Vec<Placement>,
    meter: &'a Meter,
    answers: Answers,
    cost: Cost,
}

impl<'a> Prober<'a> {
    pub(crate) fn new(scenario: &Scenario, tried: &'a Tried, meter: &'a Meter) -> Self {
        let mut design = scenario.without_faults();
        // A store that is down writes nothing, and would pass every probe.
        design.settings.outage.lasts = Span::ZERO;
        if design.operation_count() > FEW_OPERATIONS {
            let mut sorts = BTreeSet::new();
            design.operations.retain(|entry| {
                sorts.insert((entry.kind, entry.keyed, entry.tag, entry.max_attempts, entry.has_valid_title()))
            });
            for entry in &mut design.operations {
                entry.count = 1;
            }
        }
        let placements = Placement::all(tried.search.faults, &tried.delays, &design);
        Self {
            timers: Timers::of(&design),
            design,
            tried,
            placements,
            meter,
            answers: Answers::default(),
            cost: Cost::default(),
        }
    }

    pub(crate) fn answers(mut self) -> Result<Answers> {
        self.answers.passed = Set::ALL.iter().filter(|probe| !self.variants(*probe).is_empty()).collect();
        self.ask_all(self.design.seed)?;
        let seeds = Seeds::affordable(&self.design, self.cost);
        for seed in seeds.iter().skip(1) {
            self.ask_all(seed)?;
        }
        self.answers.cautions.sort_by_key(|caution| caution.probe);
        Ok(Answers { seeds: seeds.count, ..self.answers })
    }

    /// Asks each probe that has had no bad answer yet.
    fn ask_all(&mut self, seed: u64) -> Result<()> {
        for probe in self.answers.passed.iter() {
            if let Some(counterexample) = self.ask(probe, seed)? {
                self.answers.passed = self.answers.passed.without(probe);
                self.answers.cautions.push(Caution { probe, counterexample });
            }
        }
        Ok(())
    }

    /// Tries each way of asking as it is, and then each with one more fault.
    fn ask(&mut self, probe: Probe, seed: u64) -> Result<Option<Counterexample>> {
        let mut harmless = Vec::new();
        for Variant { scenario, harm } in self.variants(probe) {
            let mut runner = Runner::new(&scenario, harm, self.meter.cancel())?;
            runner.reseed(seed);
            if self.fails(probe, &mut runner, &scenario.script)? {
                return Ok(Some(runner.counterexample(&scenario.script)));
            }
            harmless.push((runner, scenario.script));
        }
        // A fault could bring a false success of its own, for which the other text would get the blame.
        if probe == Probe::OtherText {
            return Ok(None);
        }
        for (mut runner, given) in harmless {
            let is_open = |target: &Target| {
                target.request <= Some(FIRST_REQUESTS) && given.iter().all(|line| line.target != *target)
            };
            let targets = runner.requests().filter(is_open);
            let lines: Vec<_> =
                targets.flat_map(|target| self.placements.iter().map(move |placement| placement.at(target))).collect();
            self.meter.plan(lines.len() as u64);
            for line in lines {
                let script = [&given[..], &[line]].concat();
                self.meter.advance(1);
                if self.fails(probe, &mut runner, &script)? {
                    return Ok(Some(runner.counterexample(&script)));
                }
            }
        }
        Ok(None)
    }

    /// Runs one script, and notes its cost and what was excused.
    fn fails(&mut self, probe: Probe, runner: &mut Runner, script: &[ScriptLine]) -> Result<bool> {
        let events_before = runner.cost().events;
        let fails = runner.fails(script)?;
        self.cost.schedules += 1;
        self.cost.events += runner.cost().events - events_before;
        if probe == Probe::Stuck && !fails && runner.superseded() > 0 {
            self.answers.superseded.get_or_insert_with(|| runner.counterexample(script));
        }
        Ok(fails)
    }

    /// The ways of asking. There are none if the question does not arise, or could have no bad answer.
    fn variants(&self, probe: Probe) -> Vec<Variant> {
        let (design, timers, settings) = (&self.design, &self.timers, &self.design.settings);
        let entries = 0..design.operations.len();
        let operations = (0..design.operation_count()).map(OperationId::at_index);
        let forbidden = self.tried.search.forbid.intersection(Problem::safety());
        match probe {
            Probe::CalledAgain => forbidding(forbidden, operations.map(|operation| self.crashed(operation))),
            Probe::CalledTwiceAtOnce => {
                forbidding(forbidden, entries.map(|entry| self.called_again(entry, settings.store.work.scaled(1, 2))))
            }
            Probe::CalledLate => {
                let lives = [timers.ttl, timers.lease, timers.journal_ttl].into_iter().flatten();
                lives.flat_map(|life| self.called_late(just_past(life + timers.call), forbidden)).collect()
            }
            Probe::SecondOperation => forbidding(forbidden, entries.map(|entry| self.with_twin(entry))),
            Probe::SecondAccount | Probe::OtherText if settings.client.key == KeyPlacement::None => Vec::new(),
            Probe::SecondAccount => {
                let shared = design.operations.iter().map(|entry| self.sharing_a_key(entry, of_another_account));
                forbidding(Set::EMPTY.with(Problem::Leak), shared)
            }
            Probe::OtherText if settings.store.receipts == Receipts::None || settings.proxy_drops_key() => Vec::new(),
            Probe::OtherText => {
                let keyed = design.operations.iter().filter(|entry| entry.takes_key() && entry.has_valid_title());
                let shared = keyed.map(|entry| self.sharing_a_key(entry, with_other_text));
                forbidding(Set::EMPTY.with(Problem::FalseSuccess), shared)
            }
            Probe::OutOfAttempts => {
                let targets = operations.map(|operation| Target { operation: Some(operation), request: None });
                let lines =
                    targets.flat_map(|target| self.placements.iter().map(move |placement| placement.at(target)));
                forbidding(forbidden, lines.map(|line| self.changed(|variant| variant.script.push(line))))
            }
            Probe::Stuck => vec![Variant { scenario: self.patient(), harm: Harm::Stuck }],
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
    fn called_late(&self, offset: Span, forbidden: Set<Problem>) -> impl Iterator<Item = Variant> {
        let mut redelivered = self.crashed(OperationId::FIRST);
        redelivered.settings.caller.wait = offset;
        let repeated = (0..self.design.operations.len()).map(move |entry| self.called_again(entry, offset));
        [redelivered]
            .into_iter()
            .chain(repeated)
            .map(move |scenario| Variant { scenario, harm: Harm::Late(forbidden, offset) })
    }

    fn with_twin(&self, entry: usize) -> Scenario {
        let twin = Operation { key: None, ..alone(&self.design.operations[entry]) };
        self.changed(|variant| variant.operations.insert(entry + 1, twin))
    }

    /// The question is about the store, so two operations are made to bring one key to one server.
    fn sharing_a_key(&self, entry: &Operation, second: fn(Operation) -> Operation) -> Scenario {
        let key = entry.key.clone().filter(|key| !key.is_empty()).unwrap_or_else(|| "order-1".to_owned());
        let first = Operation { key: Some(key), ..alone(entry) };
        self.changed(|variant| {
            variant.settings.client.key = KeyPlacement::PerOperation;
            variant.settings.store.servers = 1;
            variant.operations = vec![first.clone(), second(first)];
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

fn forbidding(problems: Set<Problem>, scenarios: impl Iterator<Item = Scenario>) -> Vec<Variant> {
    if problems.is_empty() {
        return Vec::new();
    }
    scenarios.map(|scenario| Variant { scenario, harm: Harm::Problems(problems) }).collect()
}

fn of_another_account(operation: Operation) -> Operation {
    let stranger = if operation.account == "b" { "a" } else { "b" };
    Operation { account: stranger.to_owned(), ..operation }
}

fn with_other_text(operation: Operation) -> Operation {
    Operation { title: format!("{} (changed)", operation.title), ..operation }
}

/// One operation of an entry, called once, when the one before it has ended.
fn alone(entry: &Operation) -> Operation {
    Operation { at: None, count: 1, every: None, again: Vec::new(), ..entry.clone() }
}
