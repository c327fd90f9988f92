//! Turning one side's events into marks.

use std::collections::BTreeMap;

use super::notes::{self, Words};
use super::{Fate, Lane, LaneId, Mark, Note, NoteKind, Role, Timeline, Trip, TripEnd, TripId, Wait, WaitKind};
use crate::event::{CallId, ClientEvent, Event, Kind, RequestId, StoreEvent, TransportEvent};
use crate::phrase::Tone;
use crate::scenario::{OperationId, Span};
use crate::view::beat::Beat;
use crate::view::side::{Perspective, SideView};

const CLIENT: LaneId = LaneId(0);
const STORE: LaneId = LaneId(1);

pub(super) struct Builder<'a> {
    side: &'a SideView,
    timeline: Timeline,
    /// By the lane that each is going to.
    in_flight: BTreeMap<(OperationId, RequestId, LaneId), TripId>,
    waiting: BTreeMap<(OperationId, Waiter), usize>,
    /// Any earlier trip that is still on its way has been overtaken.
    first_level_trip: TripId,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Waiter {
    Call(CallId),
    Worker(RequestId),
}

impl<'a> Builder<'a> {
    pub(super) fn new(side: &'a SideView) -> Self {
        let lanes = [(Role::Client, "Client"), (Role::Store, "Store")];
        let lanes = lanes.map(|(role, name)| Lane { role, name: name.to_owned() }).into();
        let (in_flight, waiting, first_level_trip) = Default::default();
        Self { side, timeline: Timeline { lanes, ..Timeline::default() }, in_flight, waiting, first_level_trip }
    }

    pub(super) fn build(mut self) -> Timeline {
        for beat in self.side.beats() {
            let first_new_trip = self.next_trip();
            self.timeline.marks.push(Vec::new());
            for event in self.side.events_of(beat) {
                match event.kind {
                    Kind::Client(call, happening) => self.client(beat, event, call, happening),
                    Kind::Transport(request, happening) => self.transport(beat, event, request, happening),
                    Kind::Store(request, happening) => self.store(beat, event, request, happening),
                }
            }
            if self.is_eventful() {
                self.first_level_trip = self.first_level_trip.max(first_new_trip);
            }
        }
        self.timeline
    }

    fn client(&mut self, beat: &Beat, event: &Event, call: CallId, happening: ClientEvent) {
        let waiter = Waiter::Call(call);
        match happening {
            // The proxy's own answer crossed no lane.
            ClientEvent::Heard { reply, .. }
                if reply.is_from_proxy() && self.side.perspective() == Perspective::Whole =>
            {
                self.note(event, CLIENT, NoteKind::Remark, Some(notes::proxy_answer(reply)));
            }
            ClientEvent::Ignored { reply, .. } if reply.is_from_proxy() => return,
            ClientEvent::Heard { request, .. } | ClientEvent::Ignored { request, .. } => {
                self.arrive(event, request, CLIENT);
            }
            _ => {}
        }
        match happening {
            ClientEvent::Sent { timeout, .. } => self.wait(event, waiter, WaitKind::Timeout, timeout),
            ClientEvent::Waiting { wait, .. } => self.wait(event, waiter, WaitKind::Sleep, wait),
            ClientEvent::Asking { wait } => self.wait(event, waiter, WaitKind::Person, wait),
            ClientEvent::Ignored { .. } => {}
            _ => self.stop_waiting(event, waiter),
        }
        self.note(event, CLIENT, NoteKind::Remark, notes::client(self.side, beat, happening));
    }

    fn transport(&mut self, beat: &Beat, event: &Event, request: RequestId, happening: TransportEvent) {
        match happening {
            TransportEvent::ProxyAbsorbed(_) | TransportEvent::ProxyIgnored(_) => self.arrive(event, request, CLIENT),
            TransportEvent::RequestLost => self.lose(event, request, STORE),
            TransportEvent::ReplyLost => self.lose(event, request, CLIENT),
            _ => {}
        }
        self.note(event, CLIENT, NoteKind::Remark, notes::transport(self.side, beat, happening));
        match happening {
            TransportEvent::Departed { message, .. } => {
                self.depart(event, request, [CLIENT, STORE], notes::request_label(self.side, request, message));
            }
            TransportEvent::Replied { reply, .. } => {
                self.depart(event, request, [STORE, CLIENT], notes::reply_label(reply));
            }
            _ => {}
        }
    }

    fn store(&mut self, beat: &Beat, event: &Event, request: RequestId, happening: StoreEvent) {
        let waiter = Waiter::Worker(request);
        let mut kind = NoteKind::Remark;
        match happening {
            StoreEvent::Arrived => self.arrive(event, request, STORE),
            StoreEvent::Began { work, .. } => self.wait(event, waiter, WaitKind::Work, work),
            StoreEvent::Queued { .. } | StoreEvent::Expired(..) | StoreEvent::Claimed => {}
            StoreEvent::ReceiptSaved { .. } | StoreEvent::Emailed | StoreEvent::EmailDropped => {}
            _ => {
                kind = NoteKind::Answer;
                self.stop_waiting(event, waiter);
            }
        }
        self.note(event, STORE, kind, notes::store(self.side, beat, request, happening));
    }

    fn note(&mut self, event: &Event, lane: LaneId, kind: NoteKind, words: Option<Words>) {
        if let Some(words) = words {
            self.mark(Mark::Note(Note { lane, kind, words: words.tagged(&self.side.tag(event)) }));
        }
    }

    fn depart(&mut self, event: &Event, request: RequestId, [from, to]: [LaneId; 2], (tone, label): (Tone, String)) {
        let (id, operation) = (self.next_trip(), event.operation);
        if self.timeline.trips.last().is_some_and(|last| last.to != to) {
            self.first_level_trip = id;
        }
        let departs = event.at;
        self.timeline.trips.push(Trip { operation, request, from, to, label, tone, departs, end: None });
        self.in_flight.insert((operation, request, to), id);
        self.mark(Mark::Departure(id));
    }

    fn arrive(&mut self, event: &Event, request: RequestId, lane: LaneId) {
        let Some(trip) = self.in_flight.remove(&(event.operation, request, lane)) else { return };
        if trip >= self.first_level_trip {
            self.end(event, trip, Fate::Arrived);
        } else {
            self.end(event, trip, Fate::Overtaken);
            self.first_level_trip = self.next_trip();
        }
    }

    fn lose(&mut self, event: &Event, request: RequestId, lane: LaneId) {
        if let Some(trip) = self.in_flight.remove(&(event.operation, request, lane)) {
            self.end(event, trip, Fate::Lost);
        }
    }

    fn end(&mut self, event: &Event, trip: TripId, fate: Fate) {
        self.timeline.trips[trip.0].end = Some(TripEnd { beat: self.beat(), at: event.at, fate });
        self.first_level_trip = self.first_level_trip.max(trip);
        self.mark(Mark::End(trip));
    }

    /// Whether this beat says more than can be written beside a message that it sends or receives.
    fn is_eventful(&self) -> bool {
        let (timeline, beat) = (&self.timeline, self.beat());
        let sends = timeline.departures(beat).next().is_some();
        let receives = timeline.ends(beat).next().is_some();
        timeline.lanes().any(|(lane, _)| match timeline.notes(beat, lane).collect::<Vec<_>>()[..] {
            [] => false,
            [only] => !(sends || receives && only.kind == NoteKind::Remark),
            _ => true,
        })
    }

    fn wait(&mut self, event: &Event, waiter: Waiter, kind: WaitKind, length: Span) {
        self.stop_waiting(event, waiter);
        self.waiting.insert((event.operation, waiter), self.timeline.waits.len());
        let lane = if kind == WaitKind::Work { STORE } else { CLIENT };
        let beats = self.beat()..usize::MAX;
        self.timeline.waits.push(Wait { lane, kind, beats, from: event.at, until: event.at + length });
    }

    fn stop_waiting(&mut self, event: &Event, waiter: Waiter) {
        if let Some(wait) = self.waiting.remove(&(event.operation, waiter)) {
            self.timeline.waits[wait].beats.end = self.beat();
        }
    }

    fn mark(&mut self, mark: Mark) {
        let beat = self.beat();
        self.timeline.marks[beat].push(mark);
    }

    fn beat(&self) -> usize {
        self.timeline.marks.len() - 1
    }

    fn next_trip(&self) -> TripId {
        TripId(self.timeline.trips.len())
    }
}
