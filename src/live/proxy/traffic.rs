//! The record of what has passed through a proxy, and the faults for what is to come.

use std::fmt::Debug;
use std::time::Instant;

use hyper::Method;
use hyper::http::response::Parts;

use super::action::{Action, Ending};
use super::upstream::UpstreamError;
use super::write::{self, Wait, Write};
use crate::engine::event::{CallId, Key, Kind, Message, Reply, RequestId, Sender, Status, StoreEvent, TransportEvent};
use crate::engine::scenario::{Fault, Name, OperationId, OperationKind, Scenario, Span, Time};
use crate::engine::trace::Basis;
use crate::live::http::operation::Operation;
use crate::live::http::shortened;
use crate::live::log::{Arrival, Log};
use crate::live::watched::{Drawn, ErrorCount, FaultSource, Watched};

/// How many of the latest requests can be scrolled back to, and recorded.
pub(crate) const REQUESTS_KEPT: usize = 10_000;

/// What a proxy has seen. It knows what was sent and answered, and never what was written.
#[derive(Debug)]
pub(crate) struct Traffic {
    log: Log,
    faults: FaultSource,
    /// When the first request came, which is time zero.
    epoch: Option<Instant>,
    /// For each upstream.
    throttled_until: Vec<Time>,
    pub errors: ErrorCount<RelayError>,
    /// The numbered requests, and copies, whose fate is not yet settled.
    pub in_flight: usize,

    // The rest is for a drill.
    pub writes: Vec<Write>,
    pub unnumbered: Vec<Unnumbered>,
    pub plan: Option<Box<dyn Plan>>,
    pub barrier: Barrier,
    /// No reply is held after this.
    pub has_command_ended: bool,
}

/// A request that a drill passed on with no fault: a read, or a write that `--match` leaves out.
#[derive(Clone, Debug)]
pub(crate) struct Unnumbered {
    pub upstream: usize,
    pub operation: Operation,
    pub status: Status,
    /// How many numbered requests came before it.
    pub after: usize,
}

/// Chooses a drill's faults by what each write is, and not by its order of arrival.
pub(crate) trait Plan: Debug + Send + Sync {
    fn action(&mut self, earlier: &[Write], write: &Write) -> Option<Action>;

    /// Whether [`Self::action`] has a fault for the next lookup at this upstream.
    fn fails_lookup(&self, earlier: &[Write], upstream: usize) -> bool;
}

/// Holds writes back, so that effects can be counted between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Barrier {
    Open,
    /// It will close before the first write.
    AtFirstWrite,
    /// It will close before the first write that gets a fault.
    AtFault,
    /// The writes from this index on are waiting.
    Closed(usize),
}

impl Barrier {
    pub(super) fn lets_through(self, index: usize) -> bool {
        !matches!(self, Self::Closed(first) if index >= first)
    }
}

/// Why a request did not go as it was asked to.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum RelayError {
    #[error(transparent)]
    Upstream(UpstreamError),
    #[error("it was for another host: give the client the proxy's address as its base URL, and not as its HTTP proxy")]
    OtherHost,
    #[error("it is not well-formed HTTP/1.1; the proxy itself takes no TLS")]
    Malformed,
    #[error("its body is over {} MiB, so it went once and was not duplicated", super::upload::MAX_HELD >> 20)]
    TooLargeToCopy,
}

/// A numbered request, or the network's copy of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Passage {
    pub operation: OperationId,
    pub id: RequestId,
    pub drawn: Drawn,
    pub action: Action,
    key: Option<Key>,
}

impl Traffic {
    /// `upstreams` has the name of each one's lane.
    pub(super) fn new(scenario: &Scenario, upstreams: Vec<Name>) -> Self {
        Self {
            throttled_until: vec![Time::ZERO; upstreams.len()],
            log: Log::new(scenario, Basis::Proxied { earlier: 0 }, "Requests through the proxy", upstreams),
            faults: FaultSource::new(scenario),
            epoch: None,
            errors: ErrorCount::NONE,
            in_flight: 0,
            unnumbered: Vec::new(),
            writes: Vec::new(),
            plan: None,
            barrier: Barrier::Open,
            has_command_ended: false,
        }
    }

    /// Numbers a request, and draws its fault unless one is `planned`. It is in flight from now on.
    pub(super) fn admit(
        &mut self,
        upstream: usize,
        operation: &Operation,
        key: Option<&str>,
        planned: Option<Action>,
    ) -> Passage {
        let (now, drawn) = (self.now(), self.faults.draw());
        let mut action = planned.or(drawn.fault.map(Action::of)).unwrap_or(Action::NONE);
        if action.fault == Some(Fault::Throttle) {
            self.throttled_until[upstream] = now + self.log.scenario().settings.store.retry_after;
        } else if now < self.throttled_until[upstream] {
            action = Action::of(Fault::Throttle);
        }
        // A hold has no length of its own.
        let drawn = drawn.with_fault(action.fault.filter(|_| !action.forwards || action.ending != Ending::Held));
        let key = key.map(|key| self.log.key(shortened(key)));
        let title = shortened(&operation.to_string()).into();
        let arrival = Arrival { title, kind: kind_of(operation), path: None, key, service: upstream };
        let operation = self.log.add_request(arrival);
        self.log.keep_only(REQUESTS_KEPT);
        let passage = Passage { operation, id: RequestId::numbered(1), drawn, action, key };
        self.depart(passage, Sender::Client, drawn.way_out().trip);
        passage
    }

    pub(super) fn admit_write(&mut self, mut write: Write) -> Passage {
        let planned = self.plan.as_mut().and_then(|plan| plan.action(&self.writes, &write));
        let passage = self.admit(write.endpoint.upstream, &write.operation, write.key.as_deref(), planned);
        if self.barrier == Barrier::AtFirstWrite || self.barrier == Barrier::AtFault && planned.is_some() {
            self.barrier = Barrier::Closed(self.writes.len());
        }
        (write.action, write.came) = (passage.action, self.now());
        self.writes.push(write);
        passage
    }

    /// Whether the next lookup at this upstream is to get a fault, and so must be admitted.
    pub(super) fn fails_lookup(&self, upstream: usize) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.fails_lookup(&self.writes, upstream))
    }

    pub(super) fn note_unnumbered(&mut self, upstream: usize, operation: Operation, status: Status) {
        if self.unnumbered.len() < REQUESTS_KEPT {
            self.unnumbered.push(Unnumbered { upstream, operation, status, after: self.writes.len() });
        }
    }

    pub(super) fn admit_copy(&mut self, original: Passage, trip: Span) -> Passage {
        let (id, drawn) = (original.id.copy(), original.drawn.with_fault(None));
        let copy = Passage { id, drawn, action: Action::NONE, ..original };
        self.depart(copy, Sender::Network, trip);
        copy
    }

    fn depart(&mut self, passage: Passage, sender: Sender, trip: Span) {
        let (message, fault) = (Message::Write(passage.key), passage.action.fault);
        self.in_flight += 1;
        self.note(passage, TransportEvent::Departed { call: CallId(1), sender, message, fault, trip });
    }

    pub(super) fn note(&mut self, passage: Passage, event: TransportEvent) {
        let now = self.now();
        self.log.add_event(now, passage.operation, Kind::Transport(passage.id, event));
    }

    /// The request is being handed to the upstream.
    pub(super) fn note_arrival(&mut self, passage: Passage) {
        let now = self.now();
        self.log.add_event(now, passage.operation, Kind::Store(passage.id, StoreEvent::Arrived));
        self.change_write(passage, |write, _| write.deliveries += 1);
    }

    /// The upstream has answered.
    pub(super) fn note_reply(&mut self, passage: Passage, status: Status) {
        let (reply, trip) = (Reply::fresh(status, None), passage.drawn.way_back().trip);
        let is_copy = passage.id.is_copy();
        let event =
            if is_copy { TransportEvent::ReplyDiscarded(reply) } else { TransportEvent::Replied { reply, trip } };
        self.note(passage, event);
        self.change_write(passage, |write, now| write.took = now - write.came);
    }

    /// The upstream's reply has been read, and `body` is its start.
    pub(super) fn note_body(&mut self, passage: Passage, head: &Parts, body: &[u8]) {
        self.change_write(passage, |write, _| write.replies.push(write::Reply::new(write, head, body)));
    }

    pub(super) fn note_wait(&mut self, passage: Passage, wait: Wait) {
        self.change_write(passage, |write, now| write.wait = Some((wait, now - write.came)));
    }

    /// The request is no longer in flight.
    pub(super) fn note_end(&mut self, passage: Passage) {
        self.in_flight -= 1;
        self.change_write(passage, |write, _| write.is_over = true);
    }

    /// Does nothing outside a drill.
    fn change_write(&mut self, passage: Passage, change: impl FnOnce(&mut Write, Time)) {
        if passage.operation.index() < self.writes.len() {
            let now = self.now();
            change(&mut self.writes[passage.operation.index()], now);
        }
    }

    fn now(&mut self) -> Time {
        let now = Instant::now();
        Time::from_micros(now.duration_since(*self.epoch.get_or_insert(now)).as_micros() as u64)
    }
}

impl Watched for Traffic {
    fn log(&self) -> &Log {
        &self.log
    }

    fn armed(&self) -> Option<Fault> {
        self.faults.armed
    }

    fn arm(&mut self, fault: Option<Fault>) {
        self.faults.armed = fault;
    }

    fn mishaps(&self) -> u64 {
        self.errors.count
    }

    fn notice(&self, known: u64) -> Option<String> {
        self.errors.sentence(known, "not passed on as asked")
    }
}

fn kind_of(operation: &Operation) -> OperationKind {
    match operation.route.method {
        _ if operation.is_read => OperationKind::Read,
        Method::PUT => OperationKind::Put,
        Method::PATCH => OperationKind::Update,
        Method::DELETE => OperationKind::Delete,
        _ => OperationKind::Create,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::scenario::{Count, Side, Sides};
    use crate::engine::trace::stored;
    use crate::view::TimelineView;

    #[test]
    fn old_requests_are_forgotten_and_the_rest_keep_their_numbers_and_keys() {
        let mut traffic = Traffic::new(&Scenario::default(), vec![Name::store()]);
        let post = write::example("POST /a - - - -").operation;
        let slow = traffic.admit(0, &post, Some("slow"), None);
        for number in 2..=REQUESTS_KEPT + 500 {
            if number == 1_000 {
                traffic.note_arrival(slow);
            }
            let passage = traffic.admit(0, &post, Some(&format!("k{number}")), None);
            traffic.note_reply(passage, Status::OK);
        }
        traffic.note_reply(slow, Status::OK);
        let (log, trace) = (traffic.log(), traffic.log().trace());
        assert_eq!([log.counts()[Count::Requests], trace.counts()[Count::Requests]], [10_500, 10_000]);
        assert!(trace.keys_sent().eq((501..=10_500).map(|number| format!("k{number}"))));
        assert!(trace.key_names().given().len() <= REQUESTS_KEPT + 1);
        let text = String::from_utf8(stored::write(Sides::one(&trace)).unwrap()).unwrap();
        assert!(stored::read(&crate::base::input::Document::new("a.json", text)).is_ok());

        let end = log.events().end;
        let view = TimelineView::of(log.excerpt(end - 1..end).trace);
        assert_eq!(view.narration(Side::A, 1).unwrap().tag, "#10500");
    }
}
