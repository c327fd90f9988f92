//! Meant, told and stored, set side by side. A verdict is a fold over events.

use std::ops::{Index, IndexMut};

use super::Basis;
use crate::event::{ClientEvent, Effect, Ending, Event, Kind, Sender, StoreEvent, TaskId, TransportEvent};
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
    initially_stored: u64,
}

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
    excused: Set<Problem>,
}

impl Verdict {
    /// Before anything has happened.
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let outcomes = scenario.each_operation().map(|(_, operation)| {
            let excuses = [
                (Problem::Duplicate, !matches!(operation.kind, OperationKind::Create | OperationKind::Update)),
                (Problem::FalseSuccess, operation.kind == OperationKind::Read),
                (Problem::MissingEmail, scenario.settings.store.email == Email::None),
                (Problem::Unfinished, !operation.has_valid_title()),
            ];
            let excused = excuses.into_iter().filter_map(|(problem, excused)| excused.then_some(problem)).collect();
            Outcome::new(Intent { kind: operation.kind, excused })
        });
        let mut verdict = Self {
            counts: Counts::default(),
            ended: Time::ZERO,
            outcomes: outcomes.collect(),
            initially_stored: scenario.initial_records().len() as u64,
        };
        verdict.reset();
        verdict
    }

    /// As [`Self::new`], but a live store starts empty, whatever its requests go on to delete.
    pub(crate) fn on_basis(scenario: &Scenario, basis: Basis) -> Self {
        let mut verdict = Self::new(scenario);
        if basis == Basis::Live {
            verdict.initially_stored = 0;
            verdict.counts[Count::Stored] = 0;
        }
        verdict
    }

    /// Back to before anything had happened, for the scenario's next run.
    pub(crate) fn reset(&mut self) {
        self.counts = Counts::default();
        self.counts[Count::Operations] = self.outcomes.len() as u64;
        self.counts[Count::Stored] = self.initially_stored;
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
        self.outcomes[event.operation.index()].observe(event);
    }
}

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
            Kind::Store(_, StoreEvent::Wrote { effect, .. }) => {
                self[Count::Writes] += 1;
                self[Count::Stored] = match effect {
                    Effect::Created(_) | Effect::Added => self[Count::Stored] + 1,
                    Effect::Removed => self[Count::Stored].saturating_sub(1),
                    Effect::Replaced | Effect::Updated { .. } => self[Count::Stored],
                };
            }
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
