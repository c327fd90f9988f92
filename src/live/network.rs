//! Between the socket and the store: the trips, and the faults that strike on the way.

use hyper::body::Bytes;
use rustc_hash::FxHashMap;
use tokio::sync::oneshot;

use super::contents::{Contents, Intent};
use super::log::{Arrival, Log};
use crate::event::{CallId, Event, Kind, Message, Refusal, Reply, RequestId, Sender, StoreEvent, TransportEvent};
use crate::scenario::{Fault, OperationId, Span, Time};
use crate::sim::{Agenda, Delivery};
use crate::store::{self, Account, Body, Host, Request, Store, Ticket, Write};

/// Everything in a lab but the store, to which it is the [`Host`].
#[derive(Debug)]
pub(crate) struct Network {
    pub log: Log,
    pub contents: Contents,
    now: Time,
    agenda: Agenda<Timer>,
    flights: FxHashMap<Ticket, Flight>,
    /// The connections that wait for an answer. The network's copy of a request has none.
    waiting: FxHashMap<Ticket, oneshot::Sender<Answer>>,
}

/// A request that the store has yet to answer.
#[derive(Clone, Debug)]
pub(crate) struct Flight {
    write: Write,
    intent: Intent,
    fault: Option<Fault>,
    fault_length: Span,
    /// Out and back, before any delay.
    trips: [Span; 2],
    refusal: Option<Refusal>,
    found: Option<Bytes>,
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub reply: Reply,
    pub refusal: Option<Refusal>,
    /// What a GET found.
    pub content: Option<Bytes>,
}

#[derive(Debug)]
enum Timer {
    RequestArrives(Request),
    ReplyArrives(Ticket, Answer),
    Lost(Ticket, TransportEvent),
    Store(store::Timer),
}

impl Flight {
    pub(crate) fn new(
        write: Write,
        intent: Intent,
        fault: Option<Fault>,
        fault_length: Span,
        trips: [Span; 2],
    ) -> Self {
        Self { write, intent, fault, fault_length, trips, refusal: None, found: None }
    }
}

impl Network {
    pub(crate) fn new(log: Log) -> Self {
        Self {
            log,
            contents: Contents::default(),
            now: Time::ZERO,
            agenda: Agenda::default(),
            flights: FxHashMap::default(),
            waiting: FxHashMap::default(),
        }
    }

    pub(crate) fn send(&mut self, arrival: Arrival, flight: Flight) -> oneshot::Receiver<Answer> {
        let ticket = Ticket(2 * self.log.add_request(arrival).index() as u32);
        let (sender, receiver) = oneshot::channel();
        // No server can crash its client. The nearest thing is to leave it with no answer.
        if flight.fault != Some(Fault::CrashClient) {
            self.waiting.insert(ticket, sender);
        }
        let delivery = Delivery::of_request(flight.trips[0], flight.fault, flight.fault_length);
        self.depart(ticket, flight.clone(), Sender::Client, delivery);
        if let Some(copy) = delivery.copy() {
            self.depart(Ticket(ticket.0 + 1), Flight { fault: None, ..flight }, Sender::Network, copy);
        }
        receiver
    }

    pub(crate) fn advance(&mut self, until: Time, store: &mut Store) {
        while self.next_due().is_some_and(|at| at <= until)
            && let Some((at, timer)) = self.agenda.next()
        {
            self.now = at;
            match timer {
                Timer::RequestArrives(request) => store.receive(&request, self),
                Timer::ReplyArrives(ticket, answer) => {
                    if let Some(connection) = self.waiting.remove(&ticket) {
                        // A client that has left hears nothing, and changes nothing.
                        let _ = connection.send(answer);
                    }
                }
                Timer::Lost(ticket, loss) => {
                    self.waiting.remove(&ticket);
                    self.note(ticket, loss);
                }
                Timer::Store(timer) => store.wake(timer, self),
            }
        }
        self.now = self.now.max(until);
    }

    pub(crate) fn next_due(&self) -> Option<Time> {
        self.agenda.next_due()
    }

    fn depart(&mut self, ticket: Ticket, flight: Flight, sender: Sender, delivery: Delivery) {
        let Flight { write, fault, fault_length, .. } = flight;
        let message = Message::Write(write.key.key());
        self.note(ticket, TransportEvent::Departed { call: CallId(1), sender, message, fault, trip: delivery.trip });
        let end = self.now + delivery.ends_after();
        if delivery.is_lost {
            return self.agenda.schedule(end, Timer::Lost(ticket, TransportEvent::RequestLost));
        }
        let origin = identify(ticket).0.into();
        let request = Request { ticket, origin, account: Account(0), body: Body::Write(write), fault, fault_length };
        self.flights.insert(ticket, flight);
        self.agenda.schedule(end, Timer::RequestArrives(request));
    }

    fn note(&mut self, ticket: Ticket, event: TransportEvent) {
        let (operation, id) = identify(ticket);
        self.log.add_event(Event { at: self.now, operation, kind: Kind::Transport(id, event) });
    }
}

impl Host for Network {
    fn now(&self) -> Time {
        self.now
    }

    fn report(&mut self, ticket: Ticket, mut event: StoreEvent) {
        let (operation, id) = identify(ticket);
        // The store's reads always succeed, but a GET may find nothing.
        if event == StoreEvent::Read
            && let Some(Flight { intent: Intent::Get(record), found, .. }) = self.flights.get_mut(&ticket)
        {
            *found = self.contents.content(*record);
            event = if found.is_some() { event } else { StoreEvent::Refused(Refusal::NoSuchRecord) };
        }
        self.log.add_event(Event { at: self.now, operation, kind: Kind::Store(id, event) });
        let Some(flight) = self.flights.get_mut(&ticket) else { return };
        match event {
            StoreEvent::Refused(refusal) => flight.refusal = Some(refusal),
            StoreEvent::Failed(_) => flight.refusal = None,
            StoreEvent::Wrote { .. } => self.contents.apply(operation, &flight.intent),
            StoreEvent::Crashed(_) => {
                self.flights.remove(&ticket);
                self.waiting.remove(&ticket);
            }
            _ => {}
        }
    }

    fn reply(&mut self, ticket: Ticket, reply: Reply) {
        let Some(flight) = self.flights.remove(&ticket) else { return };
        let reply = flight.refusal.map_or(reply, |refusal| Reply::fresh(refusal.status(), None));
        if identify(ticket).1.is_copy() {
            return self.note(ticket, TransportEvent::ReplyDiscarded(reply));
        }
        let delivery = Delivery::of_reply(flight.trips[1], flight.fault, flight.fault_length);
        self.note(ticket, TransportEvent::Replied { reply, trip: delivery.trip });
        let end = if delivery.is_lost {
            Timer::Lost(ticket, TransportEvent::ReplyLost)
        } else {
            Timer::ReplyArrives(ticket, Answer { reply, refusal: flight.refusal, content: flight.found })
        };
        self.agenda.schedule(self.now + delivery.ends_after(), end);
    }

    fn set_timer(&mut self, at: Time, timer: store::Timer) {
        self.agenda.schedule(at, Timer::Store(timer));
    }
}

/// Each request has an even ticket, and the network's copy of it the odd one after.
fn identify(ticket: Ticket) -> (OperationId, RequestId) {
    let request = RequestId::numbered(1);
    (OperationId::at_index(ticket.0 as usize / 2), if ticket.0.is_multiple_of(2) { request } else { request.copy() })
}
