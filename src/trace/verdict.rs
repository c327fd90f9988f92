//! Meant, told and stored, set side by side. A verdict is a fold over events.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Index, IndexMut};

use super::Inventory;
use crate::event::{ClientEvent, Ending, Event, Kind, Sender, StoreEvent, TaskId, TransportEvent};
use crate::input::{Set, Word};
use crate::scenario::settings::Email;
use crate::scenario::{Count, OperationId, OperationKind, Problem, Scenario, Time, Told};
use crate::sim::Observer;

/// The state of a run after the events that it has observed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub counts: Counts,
    /// When the last call ended.
    pub ended: Time,
    outcomes: Vec<Outcome>,
    inventory: Inventory<u32>,
    initial_inventory: Inventory<u32>,
}

/// How many a run has of each [`Count`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts([u64; Count::ALL.len()]);

/// What became of one operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    /// `None` until one of its calls has ended.
    pub told: Option<Told>,
    pub id: Option<TaskId>,
    pub writes: u32,
    pub emails: u32,
    /// The problems that one event shows.
    witnessed: Set<Problem>,
    /// The problems that this kind of operation, so far, cannot have.
    excused: Set<Problem>,
    intent: Intent,
}

/// The part of an outcome that no event changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Intent {
    kind: OperationKind,
    /// Equal for operations on the same record.
    record: u32,
    excused: Set<Problem>,
}

impl Verdict {
    /// Before anything has happened in a run of the whole scenario.
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self::starting_with(scenario, &scenario.initial_records())
    }

    /// Before anything has happened in a store that holds these records.
    pub(super) fn starting_with(scenario: &Scenario, existing: &BTreeSet<&str>) -> Self {
        let mut numbers: BTreeMap<&str, u32> = existing.iter().copied().zip(0..).collect();
        let inventory = Inventory::new(numbers.values().map(|number| (*number, ())));
        let mut outcomes = Vec::with_capacity(scenario.operation_count());
        for operation in &scenario.operations {
            let excuses = [
                (Problem::Duplicate, !matches!(operation.kind, OperationKind::Create | OperationKind::Update)),
                (Problem::FalseSuccess, operation.kind == OperationKind::Read),
                (Problem::MissingEmail, scenario.settings.store.email == Email::None),
                (Problem::Unfinished, !operation.has_valid_title()),
            ];
            let excused = excuses.into_iter().filter_map(|(problem, excused)| excused.then_some(problem)).collect();
            let unused = numbers.len() as u32;
            let record = *numbers.entry(&operation.record).or_insert(unused);
            let outcome = Outcome::new(Intent { kind: operation.kind, record, excused });
            outcomes.extend(std::iter::repeat_n(outcome, operation.count as usize));
        }
        let (counts, initial_inventory) = (Counts::default(), inventory.clone());
        let mut verdict = Self { counts, ended: Time::ZERO, outcomes, inventory, initial_inventory };
        verdict.reset();
        verdict
    }

    /// Back to before anything had happened, for the scenario's next run.
    pub(crate) fn reset(&mut self) {
        self.counts = Counts::default();
        self.counts[Count::Operations] = self.outcomes.len() as u64;
        self.inventory.clone_from(&self.initial_inventory);
        self.counts[Count::Stored] = self.inventory.count();
        self.ended = Time::ZERO;
        for outcome in &mut self.outcomes {
            *outcome = Outcome::new(outcome.intent);
        }
    }

    /// At the end of a run, an operation that was told nothing was left out, and is not unfinished.
    pub(crate) fn excuse_the_absent(&mut self) {
        for outcome in self.outcomes.iter_mut().filter(|outcome| outcome.told.is_none()) {
            outcome.excused = outcome.excused.with(Problem::Unfinished);
            self.counts[Count::Operations] -= 1;
        }
    }

    /// One for each operation, in order.
    pub(crate) fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    pub(crate) fn outcome(&self, operation: OperationId) -> &Outcome {
        &self.outcomes[operation.index()]
    }

    /// The problems that any operation has.
    pub(crate) fn problems(&self) -> Set<Problem> {
        self.outcomes.iter().map(Outcome::problems).fold(Set::EMPTY, Set::union)
    }

    /// The first operation with a problem from `from` on, going round to the start.
    pub(crate) fn next_problem(&self, from: OperationId) -> Option<OperationId> {
        let count = self.outcomes.len();
        let mut order = (from.index()..count).chain(0..from.index().min(count));
        order.find(|index| !self.outcomes[*index].problems().is_empty()).map(OperationId::at_index)
    }

    /// Each problem that occurs, with the number of operations that have it.
    pub(crate) fn problem_counts(&self) -> Vec<(Problem, u64)> {
        let mut counts: Vec<_> = Problem::ALL.iter().map(|problem| (*problem, 0)).collect();
        for problem in self.outcomes.iter().flat_map(|outcome| outcome.problems().iter()) {
            counts[problem.index()].1 += 1;
        }
        counts.retain(|(_, count)| *count > 0);
        counts
    }
}

impl Observer for Verdict {
    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        self.counts.observe(event);
        if let Kind::Client(_, ClientEvent::Ended { .. }) = event.kind {
            self.ended = event.at;
        }
        let outcome = &mut self.outcomes[event.operation.index()];
        outcome.observe(event);
        if let Kind::Store(_, change @ (StoreEvent::Wrote { .. } | StoreEvent::Refused(_))) = event.kind {
            self.inventory.observe(change, outcome.intent.record, |_, _| ());
            self.counts[Count::Stored] = self.inventory.count();
        }
    }
}

/// Every count but `operations` and `stored`, which no single event can tell.
impl Observer for Counts {
    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        match event.kind {
            Kind::Client(_, ClientEvent::Called(_)) => self[Count::Calls] += 1,
            Kind::Client(_, ClientEvent::Attempted { .. }) => self[Count::Attempts] += 1,
            Kind::Transport(_, TransportEvent::Departed { sender: Sender::Client | Sender::Proxy, .. }) => {
                self[Count::Requests] += 1;
            }
            Kind::Store(_, StoreEvent::Replayed { .. }) => self[Count::Replays] += 1,
            Kind::Store(_, StoreEvent::Emailed) => self[Count::Emails] += 1,
            Kind::Store(_, StoreEvent::Wrote { .. }) => self[Count::Writes] += 1,
            _ => {}
        }
    }
}

impl Outcome {
    fn new(intent: Intent) -> Self {
        Self { told: None, id: None, writes: 0, emails: 0, witnessed: Set::EMPTY, excused: intent.excused, intent }
    }

    /// Its problems, if nothing more were to happen to it.
    pub(crate) fn problems(&self) -> Set<Problem> {
        let (written, done) = (self.writes > 0, self.told == Some(Told::Done));
        let tests = [
            (Problem::Duplicate, self.writes > 1),
            (Problem::FalseSuccess, done && !written),
            (Problem::FalseFailure, self.told == Some(Told::Failed) && written),
            (Problem::DuplicateEmail, self.emails > 1),
            (Problem::StrayEmail, self.emails > 0 && !written),
            (Problem::MissingEmail, self.emails == 0 && written),
            (Problem::Unfinished, !done),
        ];
        let found: Set<_> = tests.into_iter().filter_map(|(problem, has)| has.then_some(problem)).collect();
        found.minus(self.excused).union(self.witnessed)
    }

    /// The problems that no later event can undo.
    pub(crate) fn lasting_problems(&self) -> Set<Problem> {
        let lasting = [Problem::Duplicate, Problem::Leak, Problem::Stale, Problem::DuplicateEmail];
        self.problems().intersection(lasting.into_iter().collect())
    }

    #[inline(always)]
    fn observe(&mut self, event: &Event) {
        match event.kind {
            Kind::Client(_, ClientEvent::Ended { told, id, ending, .. }) => {
                self.told = self.told.max(Some(told));
                if told == Told::Done {
                    self.id = id;
                }
                match (ending, self.intent.kind) {
                    (Ending::Leaked, _) => self.witnessed = self.witnessed.with(Problem::Leak),
                    (Ending::AcceptedAlready, OperationKind::Delete) => {
                        self.excused = self.excused.with(Problem::FalseSuccess);
                    }
                    _ => {}
                }
            }
            Kind::Store(_, StoreEvent::Wrote { stale, .. }) => {
                self.writes += 1;
                if stale {
                    self.witnessed = self.witnessed.with(Problem::Stale);
                }
            }
            Kind::Store(_, StoreEvent::Emailed) => self.emails += 1,
            _ => {}
        }
    }
}

impl Index<Count> for Counts {
    type Output = u64;

    fn index(&self, count: Count) -> &u64 {
        &self.0[count.index()]
    }
}

impl IndexMut<Count> for Counts {
    fn index_mut(&mut self, count: Count) -> &mut u64 {
        &mut self.0[count.index()]
    }
}
