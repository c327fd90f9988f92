//! Turning one side's events into marks.

use rustc_hash::FxHashMap;

use super::labels::{self, Label};
use super::lanes::Lanes;
use super::notes::{self, Words};
use super::{Fate, LaneId, Mark, Note, NoteKind, Timeline, Trip, TripEnd, TripId, Wait, WaitKind, store_notes};
use crate::base::text::phrase::{FullAndBrief, Tone};
use crate::base::text::width;
use crate::engine::event::{
    CallId, ClientEvent, Ending, Event, Kind, Reply, RequestId, Sender, StoreEvent, TransportEvent,
};
use crate::engine::scenario::settings::Ack;
use crate::engine::scenario::{OperationId, Span, Told};
use crate::engine::trace::Fact;
use crate::view::beat::Beat;
use crate::view::side::SideView;

pub(super) struct Builder<'a> {
    side: &'a SideView,
    lanes: Lanes,
    timeline: Timeline,
    /// By the lane that each is going to.
    in_flight: FxHashMap<(OperationId, RequestId, LaneId), TripId>,
    waiting: FxHashMap<(OperationId, Waiter), usize>,
    /// The latest trip across the network.
    last_sent: Option<TripId>,
    /// Any earlier trip that is still on its way has been overtaken.
    first_level_trip: TripId,
    /// Whose words each lane last had. A note says whose it is only when that changes.
    last_tags: FxHashMap<LaneId, String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Waiter {
    Call(CallId),
    Proxy(RequestId),
    Worker(RequestId),
}

impl<'a> Builder<'a> {
    pub(super) fn new(side: &'a SideView) -> Self {
        let (timeline, in_flight, waiting, last_sent, first_level_trip, last_tags) = Default::default();
        Self { side, lanes: Lanes::new(side), timeline, in_flight, waiting, last_sent, first_level_trip, last_tags }
    }

    pub(super) fn build(mut self) -> Timeline {
        self.timeline.lanes = std::mem::take(&mut self.lanes.all);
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
        let (waiter, client) = (Waiter::Call(call), self.lanes.client);
        if let ClientEvent::Sent { request, .. } = happening
            && self.side.is_never_sent(event.operation, request)
        {
            return self.stop_waiting(event, waiter);
        }
        match happening {
            ClientEvent::Sent { timeout, .. } | ClientEvent::AwaitingOther { timeout } => {
                self.wait(event, waiter, WaitKind::Timeout, timeout);
            }
            ClientEvent::Waiting { wait, .. } => self.wait(event, waiter, WaitKind::Sleep, wait),
            ClientEvent::Asking { wait } => self.wait(event, waiter, WaitKind::Person, wait),
            ClientEvent::Ignored { .. } | ClientEvent::HedgeDenied => {}
            _ => self.stop_waiting(event, waiter),
        }
        match (happening, self.lanes.caller) {
            (ClientEvent::Heard { request, reply } | ClientEvent::Ignored { request, reply }, _) => {
                self.bring_back(event, request, reply);
            }
            (ClientEvent::Called(_), Some(caller)) => {
                self.hand_over(event, None, [caller, client], labels::call(self.side, event.operation, call));
                self.last_tags.insert(client, self.side.tag(event));
                if self.side.ack() == Some(Ack::Before) {
                    self.hand_over(event, None, [client, caller], labels::ack());
                }
            }
            (ClientEvent::DeadLettered, Some(caller)) => {
                return self.note(event, caller, NoteKind::Remark, notes::words(Tone::Caution, "DLQ", "dead letter"));
            }
            (ClientEvent::Sent { request, .. }, Some(_)) if notes::is_plain_start(self.side, beat, request) => {
                return self.pass_to_proxy(event, happening);
            }
            (ClientEvent::Ended { told, ending, .. }, Some(caller))
                if !matches!(ending, Ending::Crashed | Ending::Hung) =>
            {
                let label = match self.side.ack() {
                    // The caller stopped listening when it had its acknowledgement.
                    Some(Ack::Before) => return,
                    Some(Ack::After) if told == Told::Done => labels::ack(),
                    _ => labels::report(told, self.fresh_tag(event, client).as_ref()),
                };
                return self.hand_over(event, None, [client, caller], label);
            }
            _ => {}
        }
        self.note(event, client, NoteKind::Remark, notes::client(self.side, beat, event.part, happening));
        self.pass_to_proxy(event, happening);
    }

    fn pass_to_proxy(&mut self, event: &Event, happening: ClientEvent) {
        if let (ClientEvent::Sent { request, message, .. }, Some(proxy)) = (happening, self.lanes.proxy) {
            let label = labels::message(self.side, event.origin(), message);
            self.hand_over(event, Some(request), [self.lanes.client, proxy], label);
            self.last_tags.insert(proxy, self.side.tag(event));
        }
    }

    /// A reply's last stretch: over the network, and then from any proxy to the client.
    fn bring_back(&mut self, event: &Event, request: RequestId, reply: Reply) {
        // The proxy's own answer crossed no network.
        if self.lanes.proxy.is_none() || !reply.is_from_proxy() {
            self.arrive(event, request, self.lanes.sender());
        }
        if let Some(proxy) = self.lanes.proxy {
            self.stop_waiting(event, Waiter::Proxy(request));
            self.hand_over(event, Some(request), [proxy, self.lanes.client], labels::reply(reply));
        }
    }

    fn transport(&mut self, beat: &Beat, event: &Event, request: RequestId, happening: TransportEvent) {
        let (sender, store) = (self.lanes.sender(), self.lanes.store(event.operation, request));
        match happening {
            _ if self.side.is_never_sent(event.operation, request) => return,
            TransportEvent::ProxyAbsorbed(_) | TransportEvent::ProxyIgnored(_) => {
                self.arrive(event, request, sender);
                self.stop_waiting(event, Waiter::Proxy(request));
            }
            TransportEvent::ProxyTimedOut => self.stop_waiting(event, Waiter::Proxy(request)),
            TransportEvent::RequestLost | TransportEvent::ProxyAnswered(_) => self.lose(event, request, store),
            TransportEvent::ConnectionRefused => self.disconnect(event, request, "refused"),
            TransportEvent::ConnectionReset => self.disconnect(event, request, "reset"),
            TransportEvent::ReplyLost => self.lose(event, request, sender),
            _ => {}
        }
        self.note(event, sender, NoteKind::Remark, notes::transport(self.side, beat, happening));
        match happening {
            TransportEvent::Departed { message, sender: who, .. } => {
                if self.lanes.proxy.is_some() && who != Sender::Network {
                    let timeout = self.side.scenario().settings.proxy_timeout();
                    self.wait(event, Waiter::Proxy(request), WaitKind::Timeout, timeout);
                }
                let label = labels::request(self.side, event.origin(), request, message);
                self.depart(event, request, [sender, store], label);
            }
            TransportEvent::Replied { reply, .. } => self.depart(event, request, [store, sender], labels::reply(reply)),
            _ => {}
        }
    }

    fn store(&mut self, beat: &Beat, event: &Event, request: RequestId, happening: StoreEvent) {
        let (waiter, lane) = (Waiter::Worker(request), self.lanes.store(event.operation, request));
        let mut kind = NoteKind::Remark;
        match happening {
            StoreEvent::Arrived => self.arrive(event, request, lane),
            StoreEvent::Began { work, .. } => self.wait(event, waiter, WaitKind::Work, work),
            StoreEvent::Queued { .. } | StoreEvent::Expired(..) | StoreEvent::Claimed => {}
            StoreEvent::ReceiptSaved { .. } | StoreEvent::Emailed | StoreEvent::EmailDropped => {}
            _ => {
                kind = NoteKind::Answer;
                self.stop_waiting(event, waiter);
            }
        }
        // Its arrow, or its own words, already say whose it is.
        if matches!(happening, StoreEvent::Arrived | StoreEvent::Wrote { .. }) {
            self.last_tags.insert(lane, self.side.tag(event));
        }
        self.note(event, lane, kind, store_notes::store(self.side, beat, request, happening));
    }

    fn note(&mut self, event: &Event, lane: LaneId, kind: NoteKind, words: Option<Words>) {
        if let Some(words) = words {
            // A blank keeps the words from the lane, and between two lanes from the other one too.
            let gap = self.timeline.gap_of_notes(lane);
            let blanks = if (1..self.timeline.lanes.len()).contains(&gap) { 2 } else { 1 };
            let tag = self.fresh_tag(event, lane);
            // A client's attempt says whose it is. On a store's lane, the arrow has said so.
            let whose = tag.as_ref().filter(|_| gap == 0).map_or(0, |tag| width(&tag.brief) + ": ".len());
            self.timeline.widen(gap, whose + words.usual_width() + blanks);
            let words = words.tagged(tag);
            self.mark(Mark::Note(Note { lane, kind, words }));
        }
    }

    /// Whose event it is, in full and in brief, unless the lane's last words were theirs too.
    fn fresh_tag(&mut self, event: &Event, lane: LaneId) -> Option<FullAndBrief> {
        let tag = self.side.tag(event);
        let is_fresh = self.last_tags.insert(lane, tag.clone()).unwrap_or_default() != tag;
        // Real requests come in any order, and nothing else tells them apart.
        (is_fresh || !self.side.knows(Fact::Intent))
            .then(|| FullAndBrief { full: tag, brief: self.side.brief_tag(event) })
    }

    /// A message that sets out across the network.
    fn depart(&mut self, event: &Event, request: RequestId, lanes @ [from, to]: [LaneId; 2], label: Label) {
        let turns_back = self.last_sent.is_some_and(|last| self.timeline[last].is_reply() != (to < from));
        let trip = self.add_trip(event, Some(request), lanes, label);
        if turns_back {
            self.first_level_trip = trip;
        }
        self.last_sent = Some(trip);
        self.in_flight.insert((event.operation, request, to), trip);
    }

    /// A message between two parties with no network between them, which takes no time.
    fn hand_over(&mut self, event: &Event, request: Option<RequestId>, lanes: [LaneId; 2], label: Label) {
        let trip = self.add_trip(event, request, lanes, label);
        self.timeline.trips[trip.0].end = Some(TripEnd { beat: self.beat(), at: event.at, fate: Fate::Arrived });
        self.mark(Mark::End(trip));
    }

    fn add_trip(&mut self, event: &Event, request: Option<RequestId>, [from, to]: [LaneId; 2], label: Label) -> TripId {
        let (id, beat, Event { operation, at: departs, .. }) = (self.next_trip(), self.beat(), *event);
        let Label { tone, full: label, brief: brief_label } = label;
        if from.0.abs_diff(to.0) == 1 {
            // With a little of the arrow on each side.
            self.timeline.widen(from.max(to).0, width(if request.is_some() { &label } else { &brief_label }) + 2);
        }
        let trip =
            Trip { operation, request, from, to, label, brief_label, tone, beat, departs, end: None, loss: "lost" };
        self.timeline.trips.push(trip);
        self.mark(Mark::Departure(id));
        id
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

    /// Ends the request, or its reply if that is on the way, with a connection that its sender knows is gone.
    fn disconnect(&mut self, event: &Event, request: RequestId, loss: &'static str) {
        for lane in [self.lanes.store(event.operation, request), self.lanes.sender()] {
            if let Some(trip) = self.in_flight.get(&(event.operation, request, lane)) {
                self.timeline.trips[trip.0].loss = loss;
            }
            self.lose(event, request, lane);
        }
        self.stop_waiting(event, Waiter::Proxy(request));
    }

    fn end(&mut self, event: &Event, trip: TripId, fate: Fate) {
        self.timeline.trips[trip.0].end = Some(TripEnd { beat: self.beat(), at: event.at, fate });
        self.first_level_trip = self.first_level_trip.max(trip);
        self.mark(Mark::End(trip));
    }

    /// Whether this beat says more than can be written beside a message that it sends or receives.
    fn is_eventful(&self) -> bool {
        let (timeline, beat) = (&self.timeline, self.beat());
        let sends = timeline.departures(beat).any(|trip| !trip.is_instant());
        let receives = timeline.ends(beat).any(|trip| !trip.is_instant());
        let only_hands_over = !sends && !receives && timeline.departures(beat).next().is_some();
        only_hands_over
            || timeline.lanes().any(|(lane, _)| match timeline.notes(beat, lane).collect::<Vec<_>>()[..] {
                [] => false,
                [only] => !(sends || receives && only.kind == NoteKind::Remark),
                _ => true,
            })
    }

    fn wait(&mut self, event: &Event, waiter: Waiter, kind: WaitKind, length: Span) {
        self.stop_waiting(event, waiter);
        self.waiting.insert((event.operation, waiter), self.timeline.waits.len());
        let lane = match waiter {
            Waiter::Call(_) => self.lanes.client,
            Waiter::Proxy(_) => self.lanes.sender(),
            Waiter::Worker(request) => self.lanes.store(event.operation, request),
        };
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
