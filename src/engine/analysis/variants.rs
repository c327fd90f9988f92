//! The scenarios that put each probe's question to a design. A workflow is repeated or twinned whole.

use super::crowd::cut_down;
use super::schedule::Forbidden;
use super::search::Tried;
use super::timers::{Timers, just_past};
use super::walk::Placement;
use crate::base::input::Set;
use crate::engine::scenario::settings::{KeyPlacement, Receipts, Store};
use crate::engine::scenario::{
    CrashPlace, Endpoint, Fault, Limit, Operation, OperationId, Probe, Problem, Program, Scenario, ScriptLine, Setting,
    Span, Target,
};

/// A scenario with more operations than this is probed with one of each sort.
const FEW_OPERATIONS: usize = 6;
/// An operation that this many well-spaced calls cannot finish is stuck.
const PATIENT_CALLS: u32 = 4;

/// One way to ask a probe.
pub(super) struct Variant {
    pub scenario: Scenario,
    /// What counts as a bad answer.
    pub forbidden: Forbidden,
    /// Whether it is also tried with one more fault.
    pub takes_further_fault: bool,
}

impl Variant {
    fn new(scenario: Scenario, forbidden: Forbidden) -> Self {
        Self { scenario, forbidden, takes_further_fault: true }
    }

    fn without_further_fault(self) -> Self {
        Self { takes_further_fault: false, ..self }
    }
}

/// A design that has survived a search, from which each probe's variants are made.
pub(super) struct Variants<'a> {
    pub design: Scenario,
    pub placements: Vec<Placement>,
    timers: Timers,
    tried: &'a Tried,
}

impl<'a> Variants<'a> {
    pub(super) fn new(scenario: &Scenario, tried: &'a Tried) -> Self {
        let is_few = scenario.operation_count() <= FEW_OPERATIONS;
        let mut design = if is_few { scenario.without_faults() } else { cut_down(scenario, 1) };
        // A store that is down writes nothing, and would pass every probe.
        design.settings.outage.lasts = Span::ZERO;
        let placements = Placement::all(tried.search.faults, &tried.delays, &design);
        Self { timers: Timers::of(&design), design, tried, placements }
    }

    /// The ways of asking. There are none if the question does not arise, or could have no bad answer.
    pub(super) fn of(&self, probe: Probe) -> Vec<Variant> {
        let (design, timers, settings) = (&self.design, &self.timers, &self.design.settings);
        let entries = 0..design.operations.len();
        let operations = (0..design.operation_count()).map(OperationId::at_index);
        let forbidden = self.tried.search.forbid.intersection(Problem::safety());
        match probe {
            // The scenario's own run answers this one.
            Probe::Unfinished => Vec::new(),
            Probe::CalledAgain => forbidding(forbidden, operations.flat_map(|operation| self.crashed(operation))),
            Probe::CalledTwiceAtOnce if design.program.is_some() => {
                // If work takes no time, no 409 holds the second call back, and both reach the database together.
                let close_behind = |entry| {
                    let mut scenario = self.called_again(entry, Span::from_millis(1));
                    scenario.settings.store.work = Span::ZERO;
                    scenario
                };
                let together = entries.clone().map(|entry| self.called_again(entry, Span::ZERO));
                forbidding(forbidden, together.chain(entries.map(close_behind)))
            }
            Probe::CalledTwiceAtOnce => forbidding(
                forbidden,
                entries.map(|entry| self.called_again(entry, self.first_work(entry).scaled(1, 2))),
            ),
            Probe::CalledLate => {
                let lives = timers.ttls.iter().chain(&timers.leases).chain(&timers.journal_ttl).copied();
                lives.flat_map(|life| self.called_late(just_past(life + timers.call), forbidden)).collect()
            }
            Probe::SecondOperation => forbidding(forbidden, entries.map(|entry| self.with_twin(entry))),
            // These give two operations one key, and a program makes its own keys.
            Probe::SecondAccount | Probe::OtherText if design.program.is_some() => Vec::new(),
            // A relay keeps its work until the service is back, so success without the write is no fault of its own.
            Probe::OutOfAttempts if design.program.as_ref().is_some_and(Program::has_relay) => Vec::new(),
            Probe::SecondAccount | Probe::OtherText if settings.client.key == KeyPlacement::None => Vec::new(),
            Probe::SecondAccount => {
                let shared = design.operations.iter().map(|entry| self.sharing_a_key(entry, of_another_account));
                forbidding(Set::EMPTY.with(Problem::Leak), shared)
            }
            Probe::OtherText if settings.proxy_drops_key() => Vec::new(),
            Probe::OtherText => {
                let keyed =
                    design.operations.iter().filter(|entry| self.gets_receipts(entry) && entry.has_valid_title());
                let shared = keyed.map(|entry| self.sharing_a_key(entry, with_other_text));
                // A fault could cause a false success of its own, for which the other text would get the blame.
                forbidding(Set::EMPTY.with(Problem::FalseSuccess), shared)
                    .into_iter()
                    .map(Variant::without_further_fault)
                    .collect()
            }
            Probe::OutOfAttempts if forbidden.is_empty() => Vec::new(),
            Probe::OutOfAttempts => {
                let steps = [None].into_iter().chain(design.steps.iter().map(|step| Some(step.name)));
                let targets = operations.flat_map(|operation| {
                    steps.clone().map(move |step| Target { operation: Some(operation), step, request: None })
                });
                let lines =
                    targets.flat_map(|target| self.placements.iter().map(move |placement| placement.at(target)));
                let undos =
                    self.failing_undos().into_iter().map(|it| Variant::new(it, Forbidden::WhileFailing(forbidden)));
                let undos = undos.map(Variant::without_further_fault);
                lines.flat_map(|line| self.always_failing(line, forbidden)).chain(undos).collect()
            }
            Probe::Stuck => vec![Variant::new(self.patient(), Forbidden::Stuck)],
        }
    }

    fn changed(&self, change: impl FnOnce(&mut Scenario)) -> Scenario {
        let mut variant = self.design.clone();
        change(&mut variant);
        variant
    }

    /// What an entry's operations call on their way forward, in order.
    fn endpoints(&self, entry: &Operation) -> Vec<Endpoint> {
        if self.design.has_steps() {
            self.design.endpoints().filter(|endpoint| !endpoint.is_undo).collect()
        } else {
            vec![entry.endpoint()]
        }
    }

    fn store(&self, endpoint: &Endpoint) -> Store {
        self.design.service(endpoint.service).store
    }

    fn first_work(&self, entry: usize) -> Span {
        self.store(&self.endpoints(&self.design.operations[entry])[0]).work
    }

    fn gets_receipts(&self, entry: &Operation) -> bool {
        self.endpoints(entry).iter().any(|it| it.takes_key() && self.store(it).receipts != Receipts::None)
    }

    /// The client crashes as it sends its first request, or in a workflow that of each step in turn.
    /// A program also crashes as its first call ends.
    fn crashed(&self, operation: OperationId) -> Vec<Scenario> {
        let design = &self.design;
        let sent = design.steps.iter().filter(|step| !step.local).map(|step| Some(step.name));
        let end = design.program.as_ref().map(|_| Some(CrashPlace::End.as_step()));
        let steps: Vec<_> = sent.chain(end).collect();
        // A workflow is partial until a call finishes it, so it gets a call after the probe's further fault too.
        let calls = if self.design.has_steps() { 3 } else { 2 };
        let crashed = |step| {
            let target = Target { step, ..Target::one(operation, 1) };
            self.changed(|variant| {
                variant.settings.caller.calls = variant.settings.caller.calls.max(calls);
                variant.script.push(ScriptLine { target, fault: Some(Fault::CrashClient), by: None });
            })
        };
        if steps.is_empty() { vec![crashed(None)] } else { steps.into_iter().map(crashed).collect() }
    }

    /// Every call fails here, so a design with many calls gets its further fault in a run that has only a few.
    fn always_failing(&self, line: ScriptLine, forbidden: Set<Problem>) -> Vec<Variant> {
        let whole = self.changed(|variant| variant.script.push(line));
        let variant = |scenario| Variant::new(scenario, Forbidden::WhileFailing(forbidden));
        if whole.program.is_some() {
            return vec![variant(whole).without_further_fault()];
        }
        if whole.settings.caller.calls <= PATIENT_CALLS {
            return vec![variant(whole)];
        }
        let mut short = whole.clone();
        short.settings.caller.calls = PATIENT_CALLS;
        vec![variant(whole).without_further_fault(), variant(short)]
    }

    /// A step is rejected, and then another step's undo always fails. Only a program can hide that failure.
    fn failing_undos(&self) -> Vec<Scenario> {
        let design = &self.design;
        if design.program.is_none() || !self.tried.search.faults.contains(Fault::Reject) {
            return Vec::new();
        }
        let every_request = |step| Target { step: Some(step), ..Target::ALL };
        let mut variants = Vec::new();
        for rejected in design.steps.iter().filter(|step| step.rejectable && !step.local) {
            let rejection = ScriptLine { target: every_request(rejected.name), fault: Some(Fault::Reject), by: None };
            // A program chooses the order of its steps, so any other step may be the earlier one.
            for undo in design.steps.iter().filter(|step| step.name != rejected.name).filter_map(|step| step.undo) {
                let failures = self.placements.iter().map(|placement| placement.at(every_request(undo)));
                variants.extend(failures.map(|failure| self.changed(|it| it.script.extend([rejection, failure]))));
            }
        }
        variants
    }

    fn called_again(&self, entry: usize, offset: Span) -> Scenario {
        self.changed(|variant| variant.operations[entry].again.push(offset))
    }

    /// A redelivery comes first, because flags can say it and so its command is short.
    fn called_late(&self, offset: Span, forbidden: Set<Problem>) -> impl Iterator<Item = Variant> {
        let mut redelivered = self.crashed(OperationId::FIRST);
        for scenario in &mut redelivered {
            scenario.settings.caller.wait = offset;
        }
        let repeated = (0..self.design.operations.len()).map(move |entry| self.called_again(entry, offset));
        redelivered
            .into_iter()
            .chain(repeated)
            .map(move |scenario| Variant::new(scenario, Forbidden::Late(forbidden, offset)))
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
            variant.drop_unused_services();
            for table in &mut variant.settings.services {
                table.given.retain(|given| given.setting != Setting::STORE_SERVERS);
            }
        })
    }

    /// A caller who outwaits everything that passes by itself.
    fn patient(&self) -> Scenario {
        let client = &self.design.settings.client;
        let of_stores = self.design.services().into_iter().flat_map(|it| [it.store.retry_after, it.store.work]);
        let breaker = (client.breaker != Limit::Unlimited).then_some(client.breaker_wait);
        // A program that reads the clock may keep a lease of its own, whose length cannot be seen.
        let own_lease = self.design.program.iter().any(|it| it.reads_clock()).then_some(Span::from_secs(3_600));
        let longest = of_stores
            .chain(breaker)
            .chain(own_lease)
            .chain(self.timers.leases.iter().chain(&self.tried.delays.of_messages).copied())
            .max();
        self.changed(|variant| {
            let caller = &mut variant.settings.caller;
            caller.calls = caller.calls.max(PATIENT_CALLS);
            caller.wait = caller.wait.max(longest.unwrap_or_default());
            // The first would use up the calls without waiting, and the second would hide the answer.
            (caller.visibility, caller.dead_letter) = (Limit::Unlimited, false);
        })
    }
}

fn forbidding(problems: Set<Problem>, scenarios: impl Iterator<Item = Scenario>) -> Vec<Variant> {
    if problems.is_empty() {
        return Vec::new();
    }
    scenarios.map(|scenario| Variant::new(scenario, Forbidden::Problems(problems))).collect()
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
