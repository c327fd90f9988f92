//! A store, the faults around it and the record of both, with no sockets and no clock of its own.
#![expect(clippy::disallowed_types, reason = "a client chooses the keys, so their hash must be keyed")]

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use super::contents::Contents;
use super::log::{Arrival, Log};
use super::network::{FullReply, Network, PendingRequest};
use super::request::{ParsedRequest, Rejection};
use crate::event::{Key, Refusal, Status};
use crate::scenario::{Fault, OperationId, OperationKind, Scenario, Span, Time};
use crate::sim::{Draws, Leg};
use crate::store::{KeyUse, Store, Write};
use crate::text::grouped;

/// Forgetting a receipt would let a duplicate through, so a full store refuses instead.
pub(crate) const MAX_REQUESTS: u32 = 100_000;

/// The store that real clients talk to, with its faults and its log.
#[derive(Debug)]
pub(crate) struct LiveStore {
    store: Store,
    network: Network,
    /// To the draws, all that arrives is one operation, whose requests are numbered as they come.
    draws: Draws,
    armed: Option<Fault>,
    keys: HashMap<Arc<str>, Key>,
    requests: u32,
    /// When the first request came, which is time zero.
    epoch: Option<Instant>,
    rejections: Rejections,
}

/// The requests that never reached the store.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rejections {
    pub count: u64,
    pub latest: Option<Rejection>,
}

impl Rejections {
    /// A sentence about those after the first `known`, if there are any.
    pub(crate) fn since(self, known: u64) -> Option<String> {
        match (self.count - known, self.latest?) {
            (0, _) => None,
            (1, why) => Some(format!("A request was turned away: {why}.")),
            (count, why) => Some(format!("{} requests were turned away. The last: {why}.", grouped(count))),
        }
    }
}

impl LiveStore {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self {
            store: Store::new(&scenario.settings, Vec::new()),
            network: Network::new(Log::new(scenario)),
            draws: Draws::new(scenario),
            armed: None,
            keys: HashMap::new(),
            requests: 0,
            epoch: None,
            rejections: Rejections::default(),
        }
    }

    /// Takes a request. If no answer is to come, the channel closes when that is settled.
    ///
    /// The request is served whether or not anybody listens.
    pub(super) fn submit(
        &mut self,
        now: Instant,
        parsed: ParsedRequest,
    ) -> Result<oneshot::Receiver<FullReply>, Rejection> {
        if self.requests == MAX_REQUESTS {
            return Err(Rejection::OutOfRequests);
        }
        let ParsedRequest { action, title, key, text, has_blank_title } = parsed;
        let arrival = Arrival { title, kind: action.kind(), path: action.path() };
        let takes_key = arrival.kind != OperationKind::Read;
        let action = self.network.contents.admit(action)?;

        self.epoch.get_or_insert(now);
        self.advance(now);
        self.requests += 1;
        let blank_title = has_blank_title.then_some(Refusal::BlankTitle);
        let empty_key = (takes_key && key.as_deref() == Some("")).then_some(Refusal::EmptyKey);
        let write = Write {
            action: action.action(),
            key: if takes_key { self.key_use(key) } else { KeyUse::Unkeyed },
            text,
            flaw: blank_title.or(empty_key),
            start_order: self.requests,
        };
        let (fault, fault_length) = self.fault();
        let trips = [Leg::Request, Leg::Reply].map(|leg| self.draws.trip(OperationId::FIRST, self.requests, leg));
        let request = PendingRequest::new(write, action, fault, fault_length, trips);
        Ok(self.network.send(arrival, request))
    }

    /// Makes everything happen that is due by `now`, each thing at its own time.
    pub(super) fn advance(&mut self, now: Instant) {
        if let Some(epoch) = self.epoch {
            let whole_millis = Span::from_millis(now.duration_since(epoch).as_millis() as u64);
            self.network.advance(Time::ZERO + whole_millis, &mut self.store);
        }
    }

    /// When [`Self::advance`] will next have something to do.
    pub(super) fn next_due(&self) -> Option<Instant> {
        let due = self.network.next_due()?.micros().div_ceil(1_000);
        self.epoch?.checked_add(Duration::from_millis(due))
    }

    pub(super) fn note_rejection(&mut self, rejection: Rejection) {
        self.rejections = Rejections { count: self.rejections.count + 1, latest: Some(rejection) };
    }

    /// Stands a gateway in front of the store, which gives this status in place of each 500.
    pub(super) fn behind_gateway(mut self, status: Option<Status>) -> Self {
        self.network.gateway_error = status;
        self
    }

    /// Gives the next request this fault, in place of whatever the scenario has for it.
    pub(crate) fn arm(&mut self, fault: Option<Fault>) {
        self.armed = fault;
    }

    pub(crate) fn armed(&self) -> Option<Fault> {
        self.armed
    }

    pub(crate) fn log(&self) -> &Log {
        &self.network.log
    }

    pub(crate) fn rejections(&self) -> Rejections {
        self.rejections
    }

    pub(super) fn contents(&self) -> &Contents {
        &self.network.contents
    }

    fn fault(&mut self) -> (Option<Fault>, Span) {
        match self.armed.take() {
            Some(fault) => (Some(fault), self.log().scenario().settings.fault_length()),
            None => self.draws.fault(OperationId::FIRST, self.requests),
        }
    }

    fn key_use(&mut self, name: Option<Arc<str>>) -> KeyUse {
        name.map_or(KeyUse::Missing, |name| {
            KeyUse::Keyed(*self.keys.entry(name).or_insert_with_key(|name| self.network.log.add_key(Arc::clone(name))))
        })
    }
}
