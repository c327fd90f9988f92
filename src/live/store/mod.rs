//! A store, the faults around it and the record of both, with no sockets and no clock of its own.

mod conditions;
mod contents;
pub(crate) mod network;
pub(crate) mod request;
pub(crate) mod response;
pub(crate) mod server;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use tokio::sync::oneshot;

use self::contents::Contents;
use self::network::{Answer, Network, PendingRequest, Statuses};
use self::request::{ParsedRequest, Rejection};
use super::log::{Arrival, Log};
use super::watched::{ErrorCount, FaultSource, Watched};
use crate::engine::event::Refusal;
use crate::engine::scenario::{Fault, Name, OperationKind, Scenario, Span, Time};
use crate::engine::store::{KeyUse, Store, Write};
use crate::engine::trace::Basis;

/// Forgetting a receipt would let a duplicate through, so a full store refuses instead.
pub(crate) const MAX_REQUESTS: u32 = 100_000;

/// The store that real clients talk to, with its faults and its log.
#[derive(Debug)]
pub(crate) struct LiveStore {
    store: Store,
    network: Network,
    faults: FaultSource,
    /// When the first request came, which is time zero.
    epoch: Option<Instant>,
    /// The requests that never reached the store.
    pub(super) rejections: ErrorCount<Rejection>,
    /// How many connections have ended with no answer. With `Lost::Hang`, that happens when the client leaves.
    pub(super) unanswered: u64,
}

impl LiveStore {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        Self {
            store: Store::new(&scenario.settings, Vec::new()),
            network: Network::new(Log::new(scenario, Basis::Live, "Requests to the live store", vec![Name::store()])),
            faults: FaultSource::new(scenario),
            epoch: None,
            rejections: ErrorCount::NONE,
            unanswered: 0,
        }
    }

    /// Takes a request. If no answer is to come, the channel closes when that is settled.
    ///
    /// The request is served whether or not anybody listens.
    pub(super) fn submit(
        &mut self,
        now: Instant,
        parsed: ParsedRequest,
    ) -> Result<oneshot::Receiver<Answer>, Rejection> {
        if self.faults.requests == MAX_REQUESTS {
            return Err(Rejection::OutOfRequests);
        }
        let ParsedRequest { action, title, key, text, flaw } = parsed;
        let (kind, path) = (action.kind(), action.shown_path());
        let action = self.network.contents.admit(action)?;

        self.epoch.get_or_insert(now);
        self.advance(now);
        let drawn = self.faults.draw();
        let name = key.filter(|_| kind != OperationKind::Read);
        let key = name.as_deref().map(|name| self.network.log.key(name));
        let empty_key = (name.as_deref() == Some("")).then_some(Refusal::EmptyKey);
        let write = Write {
            action: action.action(),
            key: if kind == OperationKind::Read { KeyUse::Unkeyed } else { key.map_or(KeyUse::Missing, KeyUse::Keyed) },
            text,
            flaw: flaw.or(empty_key),
            start_order: self.faults.requests,
        };
        Ok(self.network.send(Arrival { title, kind, path, key, service: 0 }, PendingRequest::new(write, action, drawn)))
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

    pub(super) fn with_statuses(mut self, statuses: Statuses) -> Self {
        self.network.statuses = statuses;
        self
    }

    pub(super) fn contents(&self) -> &Contents {
        &self.network.contents
    }
}

impl Watched for LiveStore {
    fn log(&self) -> &Log {
        &self.network.log
    }

    fn armed(&self) -> Option<Fault> {
        self.faults.armed
    }

    fn arm(&mut self, fault: Option<Fault>) {
        self.faults.armed = fault;
    }

    fn mishaps(&self) -> u64 {
        self.rejections.count
    }

    fn notice(&self, known: u64) -> Option<String> {
        self.rejections.sentence(known, "turned away")
    }
}
