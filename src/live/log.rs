//! A trace that is still growing.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use crate::event::{Event, Key, KeyNames, Kind, TransportEvent};
use crate::scenario::{Count, Operation, OperationId, OperationKind, Scenario};
use crate::sim::Observer;
use crate::trace::{Basis, Counts, Inventory, Trace};

/// The requests and events of a live store, from which its trace is made.
#[derive(Debug)]
pub(crate) struct Log {
    /// With no operations and no script: the requests and their faults are in the rest.
    scenario: Scenario,
    /// Each request, and where its events begin.
    requests: Vec<(Arrival, usize)>,
    keys: Vec<Arc<str>>,
    events: Vec<Event>,
    counts: Counts,
    inventory: Inventory<Option<Arc<str>>>,
}

/// What a trace says of a request, in less room than an [`Operation`].
#[derive(Debug)]
pub(crate) struct Arrival {
    pub title: Box<str>,
    pub kind: OperationKind,
    pub path: Option<Arc<str>>,
}

impl Arrival {
    fn operation(&self) -> Operation {
        let default = Operation::default();
        let record = self.path.as_deref().map_or(default.record, String::from);
        Operation { title: self.title.to_string(), kind: self.kind, record, ..default }
    }
}

impl Log {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let mut scenario = scenario.clone();
        scenario.operations.clear();
        scenario.script.clear();
        scenario.steps.clear();
        scenario.settings.services.clear();
        scenario.expect = None;
        scenario.title = "Requests to the live store".to_owned();
        let (requests, keys, events, counts) = Default::default();
        Self { scenario, requests, keys, events, counts, inventory: Inventory::new([]) }
    }

    pub(super) fn add_request(&mut self, request: Arrival) -> OperationId {
        self.requests.push((request, self.events.len()));
        OperationId::at_index(self.requests.len() - 1)
    }

    pub(super) fn add_key(&mut self, name: Arc<str>) -> Key {
        self.keys.push(name);
        Key::at_index(self.keys.len() - 1)
    }

    pub(super) fn add_event(&mut self, event: Event) {
        self.counts.observe(&event);
        if let Kind::Store(_, change) = event.kind {
            self.inventory.observe(change, self.requests[event.operation.index()].0.path.clone(), |_, _| ());
            self.counts[Count::Stored] = self.inventory.count();
        }
        self.events.push(event);
    }

    pub(super) fn title(&self, request: OperationId) -> &str {
        &self.requests[request.index()].0.title
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn counts(&self) -> &Counts {
        &self.counts
    }

    /// Everything so far.
    pub(crate) fn trace(&self) -> Trace {
        self.excerpt(0..self.events.len())
    }

    /// Some events, after the earlier ones of the same requests. Requests and keys keep their numbers.
    pub(crate) fn excerpt(&self, range: Range<usize>) -> Trace {
        let operations: BTreeSet<_> = self.events[range.clone()].iter().map(|event| event.operation).collect();
        let start = operations.first().map_or(range.start, |first| self.requests[first.index()].1);
        let of_cast = self.events[start..range.end].iter().filter(|event| operations.contains(&event.operation));
        let events: Vec<_> = of_cast.copied().collect();

        let mut keys = vec![String::new(); self.keys.len()];
        for event in &events {
            if let Kind::Transport(_, TransportEvent::Departed { message, .. }) = event.kind
                && let Some(key) = message.key()
            {
                keys[key.index()] = self.keys[key.index()].to_string();
            }
        }
        let mut scenario = self.scenario.clone();
        scenario.operations = self.entries(&operations);
        Trace::from_events(scenario, Basis::Live, KeyNames::new(keys), events)
    }

    /// One stand-in entry fills each gap in the cast.
    fn entries(&self, operations: &BTreeSet<OperationId>) -> Vec<Operation> {
        let mut entries = Vec::new();
        let mut next = 0;
        for request in operations {
            if request.index() > next {
                entries.push(Operation { count: (request.index() - next) as u32, ..Operation::default() });
            }
            entries.push(self.requests[request.index()].0.operation());
            next = request.index() + 1;
        }
        // A scenario is never without an operation.
        if entries.is_empty() { vec![Operation::default()] } else { entries }
    }
}
