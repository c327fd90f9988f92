//! One side's run, cut into beats.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::beat::{Beat, beats};
use super::timeline::Timeline;
use crate::analysis::StoredTasks;
use crate::course::{Scene, SceneView};
use crate::event::{CallId, Event, Key, Kind, RequestId, TaskId};
use crate::scenario::{OperationId, Scenario};
use crate::sim::Observer;
use crate::text::clip;
use crate::trace::{Counts, Fact, Requests, SentRequest, Trace};

/// How much of a run is seen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Perspective {
    #[default]
    Whole,
    /// Only what the client's own log would show.
    Client,
}

/// One side's run as it is seen: its beats, and what they draw.
#[derive(Clone, Debug)]
pub(crate) struct SideView {
    trace: Arc<Trace>,
    perspective: Perspective,
    beats: Vec<Beat>,
    initial_counts: Counts,
    requests: Requests,
    operations: BTreeSet<OperationId>,
    has_further_calls: bool,
    timeline: Timeline,
}

impl SideView {
    pub(crate) fn new(trace: Arc<Trace>, perspective: Perspective) -> Self {
        let events = trace.events();
        let mut verdict = trace.verdict_at_start();
        let initial_counts = verdict.counts;
        let seen = beats(events).into_iter().filter_map(|range| {
            events[range.clone()].iter().for_each(|event| verdict.observe(event));
            let Event { at, operation, kind } = events[range.start];
            let outcome = *verdict.outcome(operation);
            perspective.sees(kind).then_some(Beat { at, operation, events: range, counts: verdict.counts, outcome })
        });
        let mut side = Self {
            perspective,
            beats: seen.collect(),
            initial_counts,
            requests: Requests::new(events),
            operations: trace.operations(),
            has_further_calls: events.iter().any(|event| matches!(event.kind, Kind::Client(CallId(2..), _))),
            timeline: Timeline::default(),
            trace,
        };
        side.timeline = Timeline::new(&side);
        side
    }

    pub(crate) fn trace(&self) -> &Arc<Trace> {
        &self.trace
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        self.trace.scenario()
    }

    pub(crate) fn perspective(&self) -> Perspective {
        self.perspective
    }

    pub(crate) fn knows(&self, fact: Fact) -> bool {
        self.trace.knows(fact)
    }

    pub(crate) fn beats(&self) -> &[Beat] {
        &self.beats
    }

    pub(crate) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(crate) fn operations(&self) -> &BTreeSet<OperationId> {
        &self.operations
    }

    /// The events of one beat that are seen.
    pub(crate) fn events_of(&self, beat: &Beat) -> impl DoubleEndedIterator<Item = &Event> + Clone {
        self.trace.events()[beat.events.clone()].iter().filter(|event| self.perspective.sees(event.kind))
    }

    /// The events of the first `beats` beats.
    pub(crate) fn events_within(&self, beats: usize) -> impl DoubleEndedIterator<Item = &Event> {
        self.beats[..beats].iter().flat_map(|beat| self.events_of(beat))
    }

    pub(crate) fn counts_after(&self, beats: usize) -> &Counts {
        self.beats[..beats].last().map_or(&self.initial_counts, |beat| &beat.counts)
    }

    pub(crate) fn request(&self, operation: OperationId, request: RequestId) -> Option<&SentRequest> {
        self.requests.get(operation, request)
    }

    pub(crate) fn requests(&self) -> &Requests {
        &self.requests
    }

    /// The tasks created in the first `beats` beats.
    pub(crate) fn stored_tasks(&self, beats: usize) -> StoredTasks {
        StoredTasks::of(&self.trace, &self.requests, self.events_within(beats))
    }

    /// Whether its text differs from what its operation first sent.
    pub(crate) fn is_reworded(&self, request: &SentRequest) -> bool {
        request.wording(self.scenario().settings.client.reword).is_some_and(|wording| wording > (CallId(1), 1))
    }

    /// Whose event this is: `op2`, `#2` for a second call, or `2#1`. Empty if there is only one of each.
    pub(crate) fn tag(&self, event: &Event) -> String {
        let operation = event.operation;
        let call = match event.kind {
            Kind::Client(call, _) => Some(call),
            Kind::Transport(request, _) | Kind::Store(request, _) => self.request(operation, request).map(|it| it.call),
        };
        match (self.operations.len() > 1, call.filter(|_| self.has_further_calls)) {
            _ if !self.knows(Fact::Intent) => format!("#{operation}"),
            (true, Some(CallId(call))) => format!("{operation}#{call}"),
            (false, Some(CallId(call))) => format!("#{call}"),
            (true, None) => format!("op{operation}"),
            (false, None) => String::new(),
        }
    }

    /// Short enough for a sentence, and safe to show.
    pub(crate) fn key_name(&self, key: Key) -> String {
        match &*self.trace.key_names().name(key) {
            "" => "an empty key".to_owned(),
            name if name.starts_with("key") => clip(name, 24),
            name => format!("key {}", clip(name, 20)),
        }
    }

    pub(crate) fn noun(&self) -> String {
        clip(&self.scenario().noun, 20)
    }

    /// "task 2".
    pub(crate) fn task_name(&self, id: TaskId) -> String {
        format!("{} {id}", self.noun())
    }
}

impl Perspective {
    pub(crate) fn of(scene: &Scene) -> Self {
        if scene.view == SceneView::ClientLog { Self::Client } else { Self::Whole }
    }

    pub(crate) fn other(self) -> Self {
        if self == Self::Whole { Self::Client } else { Self::Whole }
    }

    fn sees(self, kind: Kind) -> bool {
        self == Self::Whole || matches!(kind, Kind::Client(..))
    }
}
