//! Between the socket and the store: the trips, and the faults on the way.

use rustc_hash::FxHashMap;
use tokio::sync::oneshot;

use super::contents::{Contents, Found, NumberedAction};
use crate::engine::event::{
    CallId, Kind, Message, Refusal, Reply, ReplySource, RequestId, Sender, Status, StoreEvent, TransportEvent,
};
use crate::engine::scenario::{Fault, OperationId, Time};
use crate::engine::sim::{Agenda, Delivery};
use crate::engine::store::{Account, Body, Host, Request, Store, StoreAction, StoreTimer, Ticket, Write, Writer};
use crate::live::http::connection::NoAnswer;
use crate::live::log::{Arrival, Log};
use crate::live::watched::Drawn;

/// Everything in a live store but the store, to which it is the [`Host`].
#[derive(Debug)]
pub(crate) struct Network {
    pub log: Log,
    pub contents: Contents,
    pub statuses: Statuses,
    now: Time,
    agenda: Agenda<NetworkTimer>,
    pending: FxHashMap<Ticket, PendingRequest>,
    /// The connections that wait for an answer. The network's copy of a request has none.
    waiting: FxHashMap<Ticket, oneshot::Sender<Answer>>,
}

/// The statuses that a client gets in place of the store's own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Statuses {
    /// In place of a 500, as from a gateway.
    pub error: Option<Status>,
    /// In place of a replayed success.
    pub replay: Option<Status>,
}

/// What reaches a client.
pub(crate) type Answer = Result<FullReply, NoAnswer>;

/// A request that the store has yet to answer.
#[derive(Clone, Debug)]
pub(crate) struct PendingRequest {
    write: Write,
    action: NumberedAction,
    drawn: Drawn,
    refusal: Option<Refusal>,
    found: Option<Found>,
}

/// A reply, with what else its HTTP response needs.
#[derive(Debug)]
pub(crate) struct FullReply {
    pub reply: Reply,
    pub refusal: Option<Refusal>,
    pub found: Option<Found>,
}

#[derive(Debug)]
enum NetworkTimer {
    RequestArrives(Request),
    ReplyArrives(Ticket, FullReply),
    Lost(Ticket, TransportEvent),
    Reset(Ticket),
    Store(StoreTimer),
}

impl PendingRequest {
    pub(super) fn new(write: Write, action: NumberedAction, drawn: Drawn) -> Self {
        Self { write, action, drawn, refusal: None, found: None }
    }
}

impl Network {
    pub(crate) fn new(log: Log) -> Self {
        Self {
            log,
            contents: Contents::default(),
            statuses: Statuses::default(),
            now: Time::ZERO,
            agenda: Agenda::default(),
            pending: FxHashMap::default(),
            waiting: FxHashMap::default(),
        }
    }

    pub(crate) fn send(&mut self, arrival: Arrival, request: PendingRequest) -> oneshot::Receiver<Answer> {
        let ticket = Ticket(2 * self.log.add_request(arrival).index() as u32);
        let (sender, receiver) = oneshot::channel();
        // No server can crash its client. The nearest thing is to leave it with no answer.
        if request.drawn.fault != Some(Fault::CrashClient) {
            self.waiting.insert(ticket, sender);
        }
        let delivery = request.drawn.way_out();
        self.depart(ticket, request.clone(), Sender::Client, delivery);
        if let Some(copy) = delivery.copy() {
            self.depart(
                Ticket(ticket.0 + 1),
                PendingRequest { drawn: request.drawn.with_fault(None), ..request },
                Sender::Network,
                copy,
            );
        }
        receiver
    }

    pub(crate) fn advance(&mut self, until: Time, store: &mut Store) {
        while self.next_due().is_some_and(|at| at <= until)
            && let Some((at, timer)) = self.agenda.next()
        {
            self.now = at;
            match timer {
                NetworkTimer::RequestArrives(request) => store.receive(&request, self),
                NetworkTimer::ReplyArrives(ticket, reply) => self.answer(ticket, Ok(reply)),
                NetworkTimer::Reset(ticket) => {
                    self.answer(ticket, Err(NoAnswer::Reset));
                    self.note(ticket, TransportEvent::ConnectionReset);
                }
                NetworkTimer::Lost(ticket, loss) => {
                    self.waiting.remove(&ticket);
                    self.note(ticket, loss);
                }
                NetworkTimer::Store(timer) => store.wake(timer, self),
            }
        }
        self.now = self.now.max(until);
    }

    pub(crate) fn next_due(&self) -> Option<Time> {
        self.agenda.next_due()
    }

    fn answer(&mut self, ticket: Ticket, answer: Answer) {
        if let Some(connection) = self.waiting.remove(&ticket) {
            // The client may have left.
            let _ = connection.send(answer);
        }
    }

    fn depart(&mut self, ticket: Ticket, pending: PendingRequest, sender: Sender, delivery: Delivery) {
        let (write, Drawn { fault, fault_length, .. }) = (pending.write, pending.drawn);
        let message = Message::Write(write.key.key());
        self.note(ticket, TransportEvent::Departed { call: CallId(1), sender, message, fault, trip: delivery.trip });
        if fault == Some(Fault::ResetBeforeWrite) {
            let round_trip = delivery.trip + pending.drawn.way_back().trip;
            return self.agenda.schedule(self.now + round_trip, NetworkTimer::Reset(ticket));
        }
        let end = self.now + delivery.ends_after();
        if delivery.is_lost {
            return self.agenda.schedule(end, NetworkTimer::Lost(ticket, TransportEvent::RequestLost));
        }
        let origin = identify(ticket).0.into();
        // A real client does not say how long it will wait.
        let (writer, expires) = (Writer(ticket.0 / 2), Time::NEVER);
        let request = Request {
            ticket,
            origin,
            writer,
            account: Account(0),
            body: Body::Write(write),
            fault,
            fault_length,
            expires,
        };
        self.pending.insert(ticket, pending);
        self.agenda.schedule(end, NetworkTimer::RequestArrives(request));
    }

    fn note(&mut self, ticket: Ticket, event: TransportEvent) {
        let (operation, id) = identify(ticket);
        self.log.add_event(self.now, operation, Kind::Transport(id, event));
    }
}

impl Host for Network {
    fn now(&self) -> Time {
        self.now
    }

    fn precondition(&self, ticket: Ticket) -> Result<(), Refusal> {
        self.pending.get(&ticket).map_or(Ok(()), |request| self.contents.check(&request.action))
    }

    fn report(&mut self, ticket: Ticket, mut event: StoreEvent) {
        let (operation, id) = identify(ticket);
        if let Some(request) = self.pending.get_mut(&ticket) {
            match &mut event {
                StoreEvent::Refused(refusal) => request.refusal = Some(*refusal),
                StoreEvent::Read => request.found = self.contents.found(&request.action, &self.log),
                StoreEvent::Wrote { effect, .. } => {
                    *effect = self.contents.apply(operation, &request.action, *effect, &self.log);
                    request.found = self.contents.found(&request.action, &self.log);
                }
                StoreEvent::Crashed(_) => {
                    self.pending.remove(&ticket);
                    self.waiting.remove(&ticket);
                }
                _ => {}
            }
        }
        self.log.add_event(self.now, operation, Kind::Store(id, event));
    }

    fn reply(&mut self, ticket: Ticket, mut reply: Reply) {
        let Some(request) = self.pending.remove(&ticket) else { return };
        let is_unchanged = request.write.action == StoreAction::Read
            && request.found.as_ref().is_some_and(|found| found.content.is_none());
        reply.status = match reply.status {
            Status::OK if is_unchanged => Status::NOT_MODIFIED,
            Status::SERVER_ERROR => self.statuses.error.unwrap_or(reply.status),
            status if status.is_success() && reply.source != ReplySource::Fresh => {
                self.statuses.replay.unwrap_or(status)
            }
            status => status,
        };
        if identify(ticket).1.is_copy() {
            return self.note(ticket, TransportEvent::ReplyDiscarded(reply));
        }
        let delivery = request.drawn.way_back();
        self.note(ticket, TransportEvent::Replied { reply, trip: delivery.trip });
        if request.drawn.fault == Some(Fault::ResetAfterWrite) {
            return self.agenda.schedule(self.now + delivery.trip, NetworkTimer::Reset(ticket));
        }
        let end = if delivery.is_lost {
            NetworkTimer::Lost(ticket, TransportEvent::ReplyLost)
        } else {
            NetworkTimer::ReplyArrives(ticket, FullReply { reply, refusal: request.refusal, found: request.found })
        };
        self.agenda.schedule(self.now + delivery.ends_after(), end);
    }

    fn set_timer(&mut self, at: Time, timer: StoreTimer) {
        self.agenda.schedule(at, NetworkTimer::Store(timer));
    }
}

/// Each request has an even ticket, and the network's copy of it the odd one after.
fn identify(ticket: Ticket) -> (OperationId, RequestId) {
    let request = RequestId::numbered(1);
    (OperationId::at_index(ticket.0 as usize / 2), if ticket.0.is_multiple_of(2) { request } else { request.copy() })
}
