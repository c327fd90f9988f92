//! Who acts in a run, and so has a lane.

use std::collections::BTreeMap;

use super::{Lane, LaneId, Role};
use crate::base::sort;
use crate::base::text::clip;
use crate::engine::event::{Event, Kind, Refusal, RequestId, StoreEvent, TransportEvent};
use crate::engine::scenario::OperationId;
use crate::engine::scenario::settings::Names;
use crate::engine::trace::{Fact, SentRequest};
use crate::view::side::{Perspective, SideView};

/// With more at work at once, the store is drawn as one.
const MAX_WORKERS: usize = 3;
const WIDEST_NAME: usize = 32;

type Request = (OperationId, RequestId);

/// The lanes of one side, and which of them each party has.
pub(super) struct Lanes {
    pub all: Vec<Lane>,
    pub caller: Option<LaneId>,
    pub client: LaneId,
    pub proxy: Option<LaneId>,
    first_store: LaneId,
    /// Each request's service, or in a single service its worker, from 0.
    servers: BTreeMap<Request, usize>,
}

impl Lanes {
    pub(super) fn new(side: &SideView) -> Self {
        let settings = &side.scenario().settings;
        let (names, usual) = (&settings.names, Names::default());
        let sees_all = side.perspective() == Perspective::Whole && side.knows(Fact::Client);
        let services = side.trace().services();
        let workers = if sees_all && services.len() == 1 { racing_workers(side) } else { BTreeMap::new() };

        let mut all = Vec::new();
        let mut add = |role, name: String| {
            all.push(Lane { role, name });
            LaneId(all.len() - 1)
        };
        let caller = (sees_all && (side.has_further_calls || side.ack().is_some()))
            .then(|| add(Role::Caller, name(&names.caller, &usual.caller, "Caller")));
        let client = add(Role::Client, name(&names.client, &usual.client, "Client"));
        let proxy = match settings.proxy.layers {
            layers if layers == 0 || !sees_all => None,
            1 => Some(add(Role::Proxy, name(&names.proxy, &usual.proxy, "Proxy"))),
            layers => Some(add(Role::Proxy, name(&names.proxy, &usual.proxy, &format!("{layers} proxies")))),
        };
        let first_store = LaneId(proxy.unwrap_or(client).0 + 1);
        let servers = match (services, workers.values().max()) {
            ([only], Some(last)) => {
                for number in 1..=last + 1 {
                    add(Role::Store, format!("{} {number}", name(&only.label, &usual.store, "Worker")));
                }
                workers
            }
            _ => {
                for service in services {
                    add(Role::Store, name(&service.label, &usual.store, "Store"));
                }
                let service = |it: &SentRequest| side.trace().service_index(it.origin());
                // A local step's write has no request.
                let written = side.trace().events().iter().filter_map(|event| match event.kind {
                    Kind::Store(id, StoreEvent::Wrote { .. }) => {
                        Some(((event.operation, id), side.trace().service_index(event.origin())))
                    }
                    _ => None,
                });
                sort::collect_unsorted(
                    side.requests().iter().map(|it| ((it.operation, it.id), service(it))).chain(written),
                )
            }
        };
        Self { all, caller, client, proxy, first_store, servers }
    }

    /// The lane from which requests cross the network.
    pub(super) fn sender(&self) -> LaneId {
        self.proxy.unwrap_or(self.client)
    }

    /// The lane that serves a request, or would have.
    pub(super) fn store(&self, operation: OperationId, request: RequestId) -> LaneId {
        LaneId(self.first_store.0 + self.servers.get(&(operation, request)).unwrap_or(&0))
    }
}

fn name(given: &str, usual: &str, otherwise: &str) -> String {
    if given == usual { otherwise.to_owned() } else { clip(given, WIDEST_NAME) }
}

/// Each request's worker, if two that concern one thing are ever served at once.
fn racing_workers(side: &SideView) -> BTreeMap<Request, usize> {
    let mut workers = BTreeMap::new();
    let mut busy = [None; MAX_WORKERS];
    let mut has_race = false;
    for &Event { operation, kind, .. } in side.trace().events() {
        match kind {
            // A queue is the store's, and no worker's.
            Kind::Store(_, StoreEvent::Queued { .. } | StoreEvent::Refused(Refusal::QueueFull)) => {
                return BTreeMap::new();
            }
            Kind::Store(request, StoreEvent::Arrived) => {
                let Some(free) = busy.iter().position(Option::is_none) else { return BTreeMap::new() };
                has_race |= busy.iter().flatten().any(|other| are_rivals(side, (operation, request), *other));
                busy[free] = Some((operation, request));
                workers.insert((operation, request), free);
            }
            Kind::Store(request, StoreEvent::Crashed(_) | StoreEvent::Dropped)
            | Kind::Transport(request, TransportEvent::Replied { .. } | TransportEvent::ReplyDiscarded(_)) => {
                busy = busy.map(|held| held.filter(|held| *held != (operation, request)));
            }
            _ => {}
        }
    }
    if has_race { workers } else { BTreeMap::new() }
}

/// Whether they share an operation, a key or a record.
fn are_rivals(side: &SideView, one: Request, other: Request) -> bool {
    let key = |(operation, request): Request| side.request(operation, request)?.message.key();
    let record = |(operation, _): Request| {
        let operation = side.trace().operation(operation);
        operation.changes_record().then_some(&operation.record)
    };
    one.0 == other.0
        || (key(one).is_some() && key(one) == key(other))
        || (record(one).is_some() && record(one) == record(other))
}
