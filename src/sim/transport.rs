//! Between client and store: the proxies, the trips, and the faults on the way.
//!
//! Proxy layers resend at once and add no latency, so together they act as one layer that makes
//! `attempts` to the power of `layers` tries.

use std::ops::{Index, IndexMut};

use super::client::{Call, CallRef};
use super::delivery::Delivery;
use super::draws::Leg;
use super::keys::Wording;
use super::{Observer, Run, Timer};
use crate::event::{Kind, Message, Refusal, Reply, RequestId, Sender, StoreEvent, TransportEvent};
use crate::scenario::{Fault, OperationId, OperationKind, Span, Time};
use crate::store::{Body, Fingerprint, Host, KeyUse, Request, StoreAction, StoreTimer, Ticket, Write};

/// One request, from when it leaves until its reply is back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    pub call: CallRef,
    pub id: RequestId,
    pub message: Message,
    /// The request as which the client sent this message: itself, unless a proxy resent it.
    pub first: Ticket,
    operation: OperationId,
    wording: Wording,
    version_read: Option<u32>,
    fault: Option<Fault>,
    fault_length: Span,
    proxy_try: u32,
    proxy_moved_on: bool,
    reply: Option<Reply>,
}

#[derive(Debug, Default)]
pub(super) struct Flights(Vec<Flight>);

impl Flights {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn next_ticket(&self) -> Ticket {
        Ticket(self.0.len() as u32)
    }
}

impl Index<Ticket> for Flights {
    type Output = Flight;

    fn index(&self, ticket: Ticket) -> &Flight {
        &self.0[ticket.0 as usize]
    }
}

impl IndexMut<Ticket> for Flights {
    fn index_mut(&mut self, ticket: Ticket) -> &mut Flight {
        &mut self.0[ticket.0 as usize]
    }
}

impl<O: Observer> Run<'_, O> {
    /// Takes a message from the client.
    pub(super) fn forward(&mut self, call: CallRef, message: Message, wording: Wording) {
        let Call { operation, version_read, .. } = self.calls[call];
        let message = match message {
            Message::Write(_) if self.plan.settings.proxy_drops_key() => Message::Write(None),
            message => message,
        };
        let flight = Flight {
            call,
            id: RequestId::numbered(0),
            message,
            first: self.flights.next_ticket(),
            operation,
            wording,
            version_read,
            fault: None,
            fault_length: Span::ZERO,
            proxy_try: 1,
            proxy_moved_on: false,
            reply: None,
        };
        self.dispatch(flight, Sender::Client);
    }

    /// Numbers a request, draws its fault and sends it on the last leg.
    fn dispatch(&mut self, mut flight: Flight, sender: Sender) {
        let operation_state = self.operation_state(flight.operation);
        operation_state.requests += 1;
        let number = operation_state.requests;
        flight.id = RequestId::numbered(number);
        (flight.fault, flight.fault_length) = self.draws.fault(flight.operation, number);
        let trip = self.draws.trip(flight.operation, number, Leg::Request);
        let delivery = Delivery::of_request(trip, flight.fault, flight.fault_length);

        if self.has_proxy() {
            let timeout = Timer::ProxyTimeout(self.flights.next_ticket());
            self.agenda.schedule(self.now + self.plan.settings.proxy_timeout(), timeout);
        }
        self.depart(flight, sender, delivery);
        if let Some(copy) = delivery.copy() {
            self.depart(Flight { id: flight.id.copy(), fault: None, ..flight }, Sender::Network, copy);
        } else if flight.fault == Some(Fault::CrashClient) {
            self.crash(flight.call);
        }
    }

    fn depart(&mut self, flight: Flight, sender: Sender, delivery: Delivery) {
        let ticket = self.flights.next_ticket();
        self.flights.0.push(flight);
        let Flight { message, fault, .. } = flight;
        let call = self.calls[flight.call].id;
        self.note(ticket, TransportEvent::Departed { call, sender, message, fault, trip: delivery.trip });
        let end = if delivery.is_lost { Timer::RequestLost(ticket) } else { Timer::RequestArrives(ticket) };
        self.agenda.schedule(self.now + delivery.ends_after(), end);
    }

    /// The request as the store sees it.
    pub(super) fn request(&self, ticket: Ticket) -> Request {
        let flight = &self.flights[ticket];
        let entry = self.plan.entry(flight.operation);
        let body = match flight.message {
            Message::Lookup => Body::Lookup,
            Message::Write(key) => {
                let key = if entry.takes_key { key.map_or(KeyUse::Missing, KeyUse::Keyed) } else { KeyUse::Unkeyed };
                let key_is_empty = key.key().is_some() && key.key() == self.plan.empty_key;
                let blank_title = (!entry.has_valid_title).then_some(Refusal::BlankTitle);
                Body::Write(Write {
                    action: match entry.kind {
                        OperationKind::Create => StoreAction::Create,
                        OperationKind::Put => StoreAction::Put(entry.record),
                        OperationKind::Insert => StoreAction::Insert(entry.record),
                        OperationKind::Delete => StoreAction::Delete(entry.record),
                        OperationKind::Update => {
                            StoreAction::Update { record: entry.record, version_read: flight.version_read }
                        }
                        OperationKind::Read => StoreAction::Read,
                    },
                    key,
                    text: Fingerprint(u64::from(entry.text) << 32 | u64::from(flight.wording.0)),
                    flaw: blank_title.or(key_is_empty.then_some(Refusal::EmptyKey)),
                    start_order: self.operations[flight.operation.index()].start_order,
                })
            }
        };
        let Flight { fault, fault_length, .. } = *flight;
        Request { ticket, origin: flight.operation.into(), account: entry.account, body, fault, fault_length }
    }

    pub(super) fn reply_arrives(&mut self, ticket: Ticket) {
        let has_proxy = self.has_proxy();
        let flight = &mut self.flights[ticket];
        let Some(reply) = flight.reply else { return };
        if !has_proxy {
            self.hear(ticket, reply);
        } else if flight.proxy_moved_on {
            self.note(ticket, TransportEvent::ProxyIgnored(reply));
        } else if reply.status.is_server_error() && self.proxy_has_tries_left(ticket) {
            self.note(ticket, TransportEvent::ProxyAbsorbed(reply));
            self.resend(ticket);
        } else {
            self.flights[ticket].proxy_moved_on = true;
            self.hear(ticket, reply);
        }
    }

    pub(super) fn proxy_times_out(&mut self, ticket: Ticket) {
        if std::mem::replace(&mut self.flights[ticket].proxy_moved_on, true) {
            return;
        }
        self.note(ticket, TransportEvent::ProxyTimedOut);
        if self.proxy_has_tries_left(ticket) {
            self.resend(ticket);
        } else {
            self.hear(ticket, Reply::PROXY_TIMEOUT);
        }
    }

    fn resend(&mut self, ticket: Ticket) {
        let flight = self.flights[ticket];
        self.flights[ticket].proxy_moved_on = true;
        self.dispatch(
            Flight { proxy_try: flight.proxy_try + 1, proxy_moved_on: false, reply: None, ..flight },
            Sender::Proxy,
        );
    }

    fn has_proxy(&self) -> bool {
        self.plan.settings.proxy.layers > 0
    }

    fn proxy_has_tries_left(&self, ticket: Ticket) -> bool {
        u64::from(self.flights[ticket].proxy_try) < self.plan.proxy_tries
    }

    #[inline(always)]
    pub(super) fn note(&mut self, ticket: Ticket, event: TransportEvent) {
        let Flight { operation, id, .. } = self.flights[ticket];
        self.emit(operation, Kind::Transport(id, event));
    }
}

impl<O: Observer> Host for Run<'_, O> {
    fn now(&self) -> Time {
        self.now
    }

    #[inline(always)]
    fn report(&mut self, ticket: Ticket, event: StoreEvent) {
        let Flight { operation, id, .. } = self.flights[ticket];
        self.emit(operation, Kind::Store(id, event));
    }

    fn reply(&mut self, ticket: Ticket, reply: Reply) {
        let flight = &mut self.flights[ticket];
        if flight.id.is_copy() {
            return self.note(ticket, TransportEvent::ReplyDiscarded(reply));
        }
        flight.reply = Some(reply);
        let trip = self.draws.trip(flight.operation, flight.id.number(), Leg::Reply);
        let delivery = Delivery::of_reply(trip, flight.fault, flight.fault_length);
        let end = if delivery.is_lost { Timer::ReplyLost(ticket) } else { Timer::ReplyArrives(ticket) };
        self.agenda.schedule(self.now + delivery.ends_after(), end);
        self.note(ticket, TransportEvent::Replied { reply, trip: delivery.trip });
    }

    fn set_timer(&mut self, at: Time, timer: StoreTimer) {
        self.agenda.schedule(at, Timer::Store(timer));
    }
}
