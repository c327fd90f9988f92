//! One side's run, cut into beats.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::beat::{Beat, beats};
use super::timeline::Timeline;
use super::titles::{Title, titles};
use crate::base::input::Set;
use crate::base::sort;
use crate::base::text::clip;
use crate::course::{Scene, SceneView};
use crate::engine::analysis::StoredTasks;
use crate::engine::event::{CallId, Event, Key, Kind, Origin, RequestId, Sender, StoreEvent, TaskId};
use crate::engine::scenario::settings::{Ack, KeyPlacement, OnFailure, Receipts};
use crate::engine::scenario::{Fault, Operation, OperationId, Problem, Scenario};
use crate::engine::sim::Observer;
use crate::engine::trace::{Counts, Fact, Requests, SentRequest, Trace};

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
    /// Empty if there is only one operation, or none is known.
    titles: FxHashMap<OperationId, Title>,
    /// Whose write made each task, by its service and id.
    authors: FxHashMap<(usize, TaskId), OperationId>,
    /// Whether anything calls an operation again, once its first call has begun.
    pub(super) has_further_calls: bool,
    timeline: Timeline,
}

impl SideView {
    pub(crate) fn new(trace: Arc<Trace>, perspective: Perspective) -> Self {
        let events = trace.events();
        let mut verdict = trace.verdict_at_start();
        let initial_counts = verdict.counts;
        let seen = beats(events).into_iter().filter_map(|range| {
            events[range.clone()].iter().for_each(|event| verdict.observe(event));
            let Event { at, operation, kind, .. } = events[range.start];
            let part = events[range.clone()].iter().rev().find_map(|event| event.part);
            let outcome = verdict.outcome_for(Origin { operation, part });
            perspective.sees(kind).then_some(Beat {
                at,
                operation,
                part,
                events: range,
                counts: verdict.counts,
                outcome,
            })
        });
        let operations = trace.operations();
        let has_several = operations.len() > 1 && trace.knows(Fact::Intent);
        let author = |event: &Event| match event.kind {
            Kind::Store(_, StoreEvent::Wrote { effect, .. }) => {
                Some(((trace.service_index(event.origin()), effect.id()?), event.operation))
            }
            _ => None,
        };
        let mut side = Self {
            perspective,
            beats: seen.collect(),
            initial_counts,
            requests: Requests::new(events),
            titles: if has_several { titles(&trace, &operations) } else { FxHashMap::default() },
            authors: events.iter().filter_map(author).collect(),
            operations,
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

    pub(super) fn fault(&self, operation: OperationId, request: RequestId) -> Option<Fault> {
        self.request(operation, request)?.fault
    }

    /// The events before a beat, from the latest back.
    pub(super) fn before(&self, beat: &Beat) -> impl Iterator<Item = &Event> + use<'_> {
        self.trace.events()[..beat.events.start].iter().rev()
    }

    /// For each operation that has begun within the first `beats` beats, the problems that are certain by then.
    pub(super) fn certain_problems(&self, beats: usize) -> BTreeMap<OperationId, Set<Problem>> {
        let (shown, to_come) = self.beats.split_at(beats);
        let certain = |operation: &OperationId| {
            let outcome = shown.iter().rfind(|beat| beat.operation == *operation)?.outcome;
            let is_over = to_come.iter().all(|beat| beat.operation != *operation);
            Some((*operation, if is_over { outcome.problems() } else { outcome.lasting_problems() }))
        };
        sort::collect_unsorted(self.operations.iter().filter_map(certain))
    }

    /// Whether any request brings a key to a store that keeps receipts.
    pub(super) fn files_keys(&self) -> bool {
        let is_filed = |request: &SentRequest| {
            let origin = request.origin();
            self.trace.endpoint(origin).takes_key() && self.trace.service(origin).store.receipts != Receipts::None
        };
        self.knows(Fact::Writes) && self.has_keys() && self.requests.iter().any(is_filed)
    }

    /// Who sent a request, in a word or two that tell it from the others: "call 2", or "attempt 2".
    pub(super) fn sender(&self, operation: OperationId, request: RequestId) -> String {
        match (self.request(operation, request), self.title(operation)) {
            _ if request.is_copy() => "the copy".to_owned(),
            (Some(sent), _) if sent.is_hedge => "the hedge".to_owned(),
            (Some(sent), _) if self.has_further_calls => format!("{} {}", self.call_noun(), sent.call.0),
            (_, Some(title)) => title.brief.clone(),
            (Some(sent), _) if sent.sender == Sender::Client => format!("attempt {}", sent.attempt),
            _ => format!("request {}", request.number()),
        }
    }

    /// The tasks created in the first `beats` beats.
    pub(crate) fn stored_tasks(&self, beats: usize) -> StoredTasks {
        StoredTasks::of(&self.trace, &self.requests, self.events_within(beats))
    }

    /// The tasks that the undo in this beat takes back.
    pub(super) fn undone_in(&self, beat: &Beat) -> Vec<TaskId> {
        let writer = beat.origin().writer();
        let mut standing = Vec::new();
        for event in self.trace.events()[..beat.events.start].iter().filter(|it| it.origin().writer() == writer) {
            match event.kind {
                Kind::Store(_, StoreEvent::Wrote { effect, .. }) => standing.extend(effect.id()),
                Kind::Store(_, StoreEvent::Undid { .. }) => standing.clear(),
                _ => {}
            }
        }
        standing
    }

    /// Whether the client is seen to crash before it sends this request. A proxy would act as if it had been sent.
    pub(super) fn is_never_sent(&self, operation: OperationId, request: RequestId) -> bool {
        self.perspective == Perspective::Whole
            && self.scenario().settings.proxy.layers == 0
            && self.fault(operation, request) == Some(Fault::CrashBeforeSend)
    }

    /// Whether its text differs from what its operation first sent.
    pub(crate) fn is_reworded(&self, request: &SentRequest) -> bool {
        request.wording(self.scenario().settings.client.reword).is_some_and(|wording| wording > (CallId(1), 1))
    }

    /// When the client acknowledges its caller's message, if the caller is a queue.
    pub(super) fn ack(&self) -> Option<Ack> {
        self.scenario().has_queue().then_some(self.scenario().settings.caller.ack)
    }

    /// Steps that go on after a failure are a batch, in which each is a message of the queue.
    pub(super) fn is_batch(&self) -> bool {
        let scenario = self.scenario();
        scenario.has_queue() && scenario.has_steps() && scenario.settings.workflow.on_failure == OnFailure::Continue
    }

    pub(super) fn call_noun(&self) -> &'static str {
        if self.scenario().has_queue() { "delivery" } else { "call" }
    }

    /// Whether keys are any part of this run. If not, nothing speaks of them.
    pub(crate) fn has_keys(&self) -> bool {
        !self.knows(Fact::Client)
            || self.scenario().settings.client.key != KeyPlacement::None
            || !self.trace.key_names().given().is_empty()
    }

    /// `None` unless there are several operations to tell apart.
    pub(super) fn title(&self, operation: OperationId) -> Option<&Title> {
        self.titles.get(&operation)
    }

    /// Its title, if that names the whole action, as an agent's `set_address` does. Such an operation is its own record.
    pub(super) fn tool(&self, operation: OperationId) -> Option<&str> {
        let Operation { title, record, .. } = self.trace.operation(operation);
        (title == record && title.contains('_')).then_some(title)
    }

    /// An operation within a sentence.
    pub(super) fn operation_name(&self, operation: OperationId) -> String {
        self.title(operation).map_or_else(|| format!("operation {operation}"), |title| format!("“{}”", title.full))
    }

    pub(super) fn call_of(&self, event: &Event) -> Option<CallId> {
        match event.kind {
            Kind::Client(call, _) => Some(call),
            Kind::Transport(request, _) | Kind::Store(request, _) => Some(self.request(event.operation, request)?.call),
        }
    }

    /// Whose event this is: "Charge $80", "call 2" or both. Empty if there is only one of each.
    pub(crate) fn tag(&self, event: &Event) -> String {
        self.tag_with(event, |title| &title.full)
    }

    /// As [`Self::tag`], with a word for the title.
    pub(crate) fn brief_tag(&self, event: &Event) -> String {
        self.tag_with(event, |title| &title.brief)
    }

    /// As [`Self::brief_tag`], but an operation that shares its title keeps a word of that: "2nd Coffee".
    pub(super) fn log_tag(&self, event: &Event) -> String {
        self.tag_with(event, |title| if title.is_own { &title.brief } else { first_two_words(&title.full) })
    }

    fn tag_with(&self, event: &Event, name: fn(&Title) -> &str) -> String {
        let noun = self.call_noun();
        match (self.title(event.operation).map(name), self.call_of(event)) {
            _ if !self.knows(Fact::Intent) => format!("#{}", self.trace.arrival_number(event.operation)),
            (_, Some(CallId::RELAY)) => "relay".to_owned(),
            (Some(title), Some(CallId(call @ 2..))) => format!("{title}, {noun} {call}"),
            (Some(title), _) => title.to_owned(),
            (None, Some(CallId(call))) if self.has_further_calls => format!("{noun} {call}"),
            (None, _) => String::new(),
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

    /// What a thing is called in the service that `origin` calls.
    pub(crate) fn noun(&self, origin: Origin) -> String {
        clip(&self.trace.service(origin).noun, 20)
    }

    /// What the things in all services are called together.
    pub(crate) fn common_noun(&self) -> String {
        clip(&self.scenario().common_noun(), 20)
    }

    /// "task 2", or its title where that says more. Ids are those of the service that `origin` calls.
    pub(crate) fn task_name(&self, origin: Origin, id: TaskId) -> String {
        match self.task_title(origin, id) {
            Some(title) => format!("“{}”", title.full),
            None => format!("{} {id}", self.noun(origin)),
        }
    }

    /// The title of the operation that made a task, if that is its own and the maker can be seen.
    pub(super) fn task_title(&self, origin: Origin, id: TaskId) -> Option<&Title> {
        let author = self.authors.get(&(self.trace.service_index(origin), id))?;
        let names_it = self.perspective == Perspective::Whole && origin.part.is_none();
        self.title(*author).filter(|title| names_it && title.is_own)
    }
}

fn first_two_words(text: &str) -> &str {
    text.match_indices(' ').nth(1).map_or(text, |(end, _)| &text[..end])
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
