//! A trace that is still growing.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use super::http::keys::KeyTable;
use crate::engine::event::{Event, Key, KeyNames, Kind, TransportEvent};
use crate::engine::scenario::{Count, Name, Operation, OperationId, OperationKind, Scenario, Time};
use crate::engine::sim::Observer;
use crate::engine::trace::{Basis, Counts, Inventory, Trace};

/// The requests and events of a live store or a proxy, from which its trace is made.
///
/// Requests and events keep their places when earlier ones are forgotten.
#[derive(Debug)]
pub(crate) struct Log {
    /// With no operations and no script: the requests and their faults are in the rest.
    scenario: Scenario,
    basis: Basis,
    /// Never empty. Each has a lane.
    services: Vec<Name>,
    requests: VecDeque<Entry>,
    requests_forgotten: usize,
    events: VecDeque<Event>,
    events_forgotten: usize,
    keys: KeyTable,
    counts: Counts,
    inventory: Inventory<Option<Arc<str>>>,
}

/// What a trace says of a request, in less room than an [`Operation`].
#[derive(Debug)]
pub(crate) struct Arrival {
    pub title: Box<str>,
    pub kind: OperationKind,
    pub path: Option<Arc<str>>,
    /// From [`Log::key`].
    pub key: Option<Key>,
    /// An index into the log's services.
    pub service: usize,
}

#[derive(Debug)]
struct Entry {
    request: Arrival,
    /// The place of its first event.
    start: usize,
}

/// Some events of a log, after the earlier ones of the same requests.
pub(crate) struct Excerpt {
    pub trace: Arc<Trace>,
    /// How many of its events are those earlier ones.
    pub lead_in: usize,
}

impl Log {
    pub(super) fn new(scenario: &Scenario, basis: Basis, title: &str, services: Vec<Name>) -> Self {
        let mut scenario = scenario.clone();
        scenario.operations.clear();
        scenario.script.clear();
        scenario.steps.clear();
        scenario.settings.services.clear();
        scenario.expect = None;
        scenario.title = title.to_owned();
        Self {
            scenario,
            basis,
            services,
            requests: VecDeque::new(),
            requests_forgotten: 0,
            events: VecDeque::new(),
            events_forgotten: 0,
            keys: KeyTable::default(),
            counts: Counts::default(),
            inventory: Inventory::new([]),
        }
    }

    /// The number of a key, for a request that is about to be added.
    pub(super) fn key(&mut self, name: &str) -> Key {
        self.keys.take(name)
    }

    pub(super) fn add_request(&mut self, request: Arrival) -> OperationId {
        self.requests.push_back(Entry { request, start: self.events().end });
        OperationId::at_index(self.requests_forgotten + self.requests.len() - 1)
    }

    pub(super) fn add_event(&mut self, at: Time, operation: OperationId, kind: Kind) {
        let event = Event { at, operation, part: None, kind };
        self.counts.observe(&event);
        let Some(Entry { request, .. }) = self.request(operation) else { return };
        if let Kind::Store(_, change) = kind {
            self.inventory.observe(change, request.path.clone(), |_, _| ());
            self.counts[Count::Stored] = self.inventory.count();
        }
        self.events.push_back(event);
    }

    /// Forgets all but the latest requests. The counts are still of every one.
    pub(super) fn keep_only(&mut self, most: usize) {
        while self.requests.len() > most
            && let Some(Entry { request, .. }) = self.requests.pop_front()
        {
            self.requests_forgotten += 1;
            if let Some(key) = request.key {
                self.keys.release(key);
            }
        }
        if let Some(&Entry { start, .. }) = self.requests.front() {
            self.events.drain(..start - self.events_forgotten);
            self.events_forgotten = start;
        }
    }

    pub(super) fn title(&self, request: OperationId) -> &str {
        self.request(request).map_or("", |entry| &entry.request.title)
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The places of the events that it still has.
    pub(crate) fn events(&self) -> Range<usize> {
        self.events_forgotten..self.events_forgotten + self.events.len()
    }

    /// The first place from `place` on that is between two instants, and so not in the middle of a step.
    pub(crate) fn end_of_instant(&self, place: usize) -> usize {
        match self.events.get(place - self.events_forgotten) {
            Some(last) => self.events_forgotten + self.events.partition_point(|event| event.at <= last.at),
            None => self.events().end,
        }
    }

    pub(crate) fn counts(&self) -> &Counts {
        &self.counts
    }

    /// All that it still has.
    pub(crate) fn trace(&self) -> Trace {
        Arc::unwrap_or_clone(self.excerpt(self.events()).trace)
    }

    /// As much of `wanted` as it still has. Requests and keys keep their numbers.
    pub(crate) fn excerpt(&self, wanted: Range<usize>) -> Excerpt {
        let kept = |place: usize| place.clamp(self.events_forgotten, self.events().end) - self.events_forgotten;
        let range = kept(wanted.start)..kept(wanted.end);
        let operations = self.events.range(range.clone()).map(|event| event.operation);
        let operations: BTreeSet<_> = operations.filter(|operation| self.request(*operation).is_some()).collect();
        let first = operations.first().and_then(|first| self.request(*first));
        let start = first.map_or(range.start, |entry| kept(entry.start).min(range.start));
        let of_these = |range| self.events.range(range).filter(|event| operations.contains(&event.operation)).copied();
        let mut events: Vec<_> = of_these(start..range.start).collect();
        let lead_in = events.len();
        events.extend(of_these(range));

        // A trace takes room for each request before its first, and a proxy can have seen any number.
        let (basis, earlier) = match (self.basis, operations.first()) {
            (Basis::Proxied { .. }, Some(first)) => (Basis::Proxied { earlier: first.index() as u32 }, first.index()),
            (basis, _) => (basis, 0),
        };
        let mut keys = Vec::new();
        for event in &mut events {
            event.operation = OperationId::at_index(event.operation.index() - earlier);
            if let Kind::Transport(_, TransportEvent::Departed { message, .. }) = event.kind
                && let Some(key) = message.key()
            {
                keys.resize(keys.len().max(key.index() + 1), String::new());
                keys[key.index()] = self.keys.name(key).to_owned();
            }
        }
        let mut scenario = self.scenario.clone();
        scenario.operations = self.entries(&operations, earlier);
        Excerpt { trace: Arc::new(Trace::from_events(scenario, basis, KeyNames::new(keys), events)), lead_in }
    }

    fn request(&self, request: OperationId) -> Option<&Entry> {
        self.requests.get(request.index().checked_sub(self.requests_forgotten)?)
    }

    /// One stand-in entry fills each gap among the `operations`, from the place `next` on.
    fn entries(&self, operations: &BTreeSet<OperationId>, mut next: usize) -> Vec<Operation> {
        let mut entries = Vec::new();
        for (id, Entry { request, .. }) in operations.iter().filter_map(|id| Some((id, self.request(*id)?))) {
            let blank = Operation { service: self.services[request.service], ..Operation::default() };
            if id.index() > next {
                entries.push(Operation { count: (id.index() - next) as u32, ..blank.clone() });
            }
            let record = request.path.as_deref().map_or(blank.record, String::from);
            entries.push(Operation { title: request.title.to_string(), kind: request.kind, record, ..blank });
            next = id.index() + 1;
        }
        // A scenario is never without an operation.
        if entries.is_empty() { vec![Operation { service: self.services[0], ..Operation::default() }] } else { entries }
    }
}
