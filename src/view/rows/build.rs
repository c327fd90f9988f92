//! Laying a story's events out in rows.

use std::collections::BTreeMap;

use super::cells::{self, Words};
use super::{Cell, End, Fate, Heading, Row, Rows, Trip, Wait, WaitKind};
use crate::event::{CallId, ClientEvent, Event, Kind, Message, Reply, RequestId, StoreEvent, TransportEvent};
use crate::scenario::{OperationId, Span};
use crate::text::{WIDEST_TEXT, clip};
use crate::view::phrase::Tone;
use crate::view::side::{Perspective, SideView};

/// More than any terminal can tell apart.
const MOST_TRACKS: usize = 64;

pub(super) struct Builder<'a> {
    side: &'a SideView,
    made: Rows,
    beat: usize,
    /// The row that this beat last touched, if it may take more.
    open: Option<usize>,
    in_flight: BTreeMap<(OperationId, RequestId, Heading), usize>,
    waiting: BTreeMap<(OperationId, Waiter), usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Waiter {
    Call(CallId),
    Worker(RequestId),
}

impl<'a> Builder<'a> {
    pub(crate) fn new(side: &'a SideView) -> Self {
        let (in_flight, waiting) = Default::default();
        Self { side, made: Rows::default(), beat: 0, open: None, in_flight, waiting }
    }

    pub(crate) fn build(mut self) -> Rows {
        let side = self.side;
        for (index, beat) in side.beats().iter().enumerate() {
            (self.beat, self.open) = (index, None);
            for event in side.events_of(beat) {
                match event.kind {
                    Kind::Client(call, happening) => self.client(event, call, happening),
                    Kind::Transport(request, happening) => self.transport(event, request, happening),
                    Kind::Store(request, happening) => self.store(event, request, happening),
                }
            }
        }
        self.made
    }

    fn client(&mut self, event: &Event, call: CallId, happening: ClientEvent) {
        let waiter = Waiter::Call(call);
        match happening {
            // A 504 is the proxy's own answer, and crossed no lane.
            ClientEvent::Heard { reply, .. } if reply.is_from_proxy() && self.is_seen_whole() => {
                self.note(event, Some((Tone::Caution, "504".into(), "504 from proxy".into())), |row| &mut row.client);
            }
            ClientEvent::Ignored { reply, .. } if reply.is_from_proxy() => return,
            ClientEvent::Heard { request, .. } | ClientEvent::Ignored { request, .. } => {
                self.land(event, request, Heading::ToClient);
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
        self.note(event, cells::client(self.side, &self.side.beats()[self.beat], happening), |row| &mut row.client);
    }

    fn transport(&mut self, event: &Event, request: RequestId, happening: TransportEvent) {
        match happening {
            TransportEvent::ProxyAbsorbed(_) | TransportEvent::ProxyIgnored(_) => {
                self.land(event, request, Heading::ToClient);
            }
            TransportEvent::RequestLost => self.lose(event, request, Heading::ToStore),
            TransportEvent::ReplyLost => self.lose(event, request, Heading::ToClient),
            _ => {}
        }
        let sent = cells::live_client(self.side, &self.side.beats()[self.beat], happening);
        self.note(event, sent.or(cells::proxy(happening)), |row| &mut row.client);
        let (heading, tone, label) = match happening {
            TransportEvent::Departed { .. } if request.is_copy() => (Heading::ToStore, Tone::Caution, "copy".into()),
            TransportEvent::Departed { message: Message::Lookup, .. } => {
                (Heading::ToStore, Tone::Plain, "lookup".into())
            }
            TransportEvent::Departed { message: Message::Write(None), .. } => {
                (Heading::ToStore, Tone::Plain, "no key".into())
            }
            TransportEvent::Departed { message: Message::Write(Some(key)), .. } => {
                let name = clip(&self.side.trace().key_names().name(key), WIDEST_TEXT);
                // A bare number would pass for a status.
                let is_bare = name.chars().all(|character| character.is_ascii_digit());
                (Heading::ToStore, Tone::of_key(key), if is_bare { format!("key \"{name}\"") } else { name })
            }
            TransportEvent::Replied { reply: Reply { status, .. }, .. } => {
                (Heading::ToClient, if status.is_success() { Tone::Plain } else { Tone::Caution }, status.to_string())
            }
            _ => return,
        };
        let (operation, trip) = (event.operation, self.made.trips.len());
        let row = self.row_with(|row| row.trip.is_none());
        self.made.rows[row].trip = Some(trip);
        self.made.trips.push(Trip { operation, request, heading, label, tone, row, departs: event.at, end: None });
        self.in_flight.insert((operation, request, heading), trip);
    }

    fn store(&mut self, event: &Event, request: RequestId, happening: StoreEvent) {
        let waiter = Waiter::Worker(request);
        match happening {
            StoreEvent::Arrived => self.land(event, request, Heading::ToStore),
            StoreEvent::Began { work, .. } => self.wait(event, waiter, WaitKind::Work, work),
            StoreEvent::Queued { .. } | StoreEvent::Expired(..) | StoreEvent::Claimed => {}
            StoreEvent::ReceiptSaved { .. } | StoreEvent::Emailed | StoreEvent::EmailDropped => {}
            // What settles a request shares a row with the reply, and not with the request.
            _ => {
                self.open = self.open.filter(|row| self.made.rows[*row].trip.is_none());
                self.stop_waiting(event, waiter);
            }
        }
        let words = cells::store(self.side, &self.side.beats()[self.beat], request, happening);
        self.note(event, words, |row| &mut row.store);
    }

    fn is_seen_whole(&self) -> bool {
        self.side.perspective() == Perspective::Whole
    }

    fn note(&mut self, event: &Event, words: Option<Words>, place: fn(&mut Row) -> &mut Option<Cell>) {
        let Some((tone, short, long)) = words else { return };
        let row = self.row_with(|row| place(row).is_none());
        *place(&mut self.made.rows[row]) = Some(Cell { beat: self.beat, tag: self.side.tag(event), tone, short, long });
    }

    /// The open row if it has the room, or else a new one.
    fn row_with(&mut self, has_room: impl Fn(&mut Row) -> bool) -> usize {
        let rows = &mut self.made.rows;
        let row = self.open.filter(|row| has_room(&mut rows[*row])).unwrap_or_else(|| {
            rows.push(Row { beat: self.beat, client: None, store: None, trip: None });
            rows.len() - 1
        });
        self.open = Some(row);
        row
    }

    fn lose(&mut self, event: &Event, request: RequestId, heading: Heading) {
        if let Some(trip) = self.in_flight.remove(&(event.operation, request, heading)) {
            self.made.trips[trip].end = Some(End { beat: self.beat, at: event.at, fate: Fate::Lost });
        }
    }

    fn land(&mut self, event: &Event, request: RequestId, heading: Heading) {
        let Some(trip) = self.in_flight.remove(&(event.operation, request, heading)) else { return };
        let Rows { rows, trips, .. } = &self.made;
        let start = trips[trip].row;
        let follows = |row: &Row| row.trip.is_some_and(|it| trips[it].heading == heading && trips[it].end.is_none());
        let fate = if rows[start + 1..].iter().all(follows) {
            self.open = Some(start);
            Fate::Arrived
        } else {
            let row = self.row_with(|_| false);
            self.made.rows[row].trip = Some(trip);
            Fate::Overtaken { row, track: self.take_track(trip) }
        };
        self.made.trips[trip].end = Some(End { beat: self.beat, at: event.at, fate });
    }

    /// The first track that is free for the whole of a trip, or else the last, which all the rest share.
    fn take_track(&mut self, trip: usize) -> usize {
        let Rows { trips, tracks, .. } = &mut self.made;
        let tracks = tracks.entry(trips[trip].heading).or_default();
        let is_free = |track: &Vec<usize>| track.last().is_none_or(|last| trips[*last].last_row() < trips[trip].row);
        let track = tracks.iter().position(is_free).unwrap_or(tracks.len().min(MOST_TRACKS - 1));
        tracks.resize(tracks.len().max(track + 1), Vec::new());
        tracks[track].push(trip);
        track
    }

    fn wait(&mut self, event: &Event, waiter: Waiter, kind: WaitKind, length: Span) {
        self.stop_waiting(event, waiter);
        self.waiting.insert((event.operation, waiter), self.made.waits.len());
        self.made.waits.push(Wait { kind, beats: self.beat..usize::MAX, from: event.at, until: event.at + length });
    }

    fn stop_waiting(&mut self, event: &Event, waiter: Waiter) {
        if let Some(wait) = self.waiting.remove(&(event.operation, waiter)) {
            self.made.waits[wait].beats.end = self.beat;
        }
    }
}
