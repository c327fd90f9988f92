//! One side's marks packed into rows of text. A row starts at one beat, and later beats may fill it in.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Fate, LaneId, Mark, Note, NoteKind, Timeline, Trip, TripId, WaitKind};
use crate::base::sort;
use crate::base::text::phrase::Tone;
use crate::engine::event::{
    ClientEvent, Ending, Event, Kind, ProgramEvent, Refusal, Sender, StoreEvent, TransportEvent,
};
use crate::engine::scenario::{Fault, FaultKind, RequestFault};
use crate::view::side::SideView;

/// More than any terminal can tell apart.
const MAX_TRACKS: usize = 64;

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub(super) rows: Vec<Row>,
    /// The requests' tracks and the replies', each with its detours in order of arrival.
    tracks: [Vec<Vec<Detour>>; 2],
    /// For each lane and `place` at which it works, the beat in which it began. Empty if only one lane can work.
    work: FxHashMap<(LaneId, usize), usize>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub beat: usize,
    /// Each with its own beat.
    pub notes: Vec<(usize, Note)>,
    pub arrows: Vec<Arrow>,
    pub shows_fault: bool,
    pub shows_write: bool,
}

struct Packer<'a> {
    side: &'a SideView,
    rows: Vec<Row>,
    tracks: [Vec<Vec<Detour>>; 2],
    /// For each trip that has left, the row on which it did.
    departure_rows: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Arrow {
    /// With its track, once it is known to be overtaken.
    Leaving(TripId, Option<usize>),
    /// The end of a detour.
    Arriving(TripId, usize),
}

/// An overtaken trip, which runs down a track from one row to another.
#[derive(Clone, Debug)]
struct Detour {
    trip: TripId,
    rows: Range<usize>,
}

fn gaps_crossed(trip: &Trip) -> Range<usize> {
    trip.from.min(trip.to).0 + 1..trip.from.max(trip.to).0 + 1
}

/// Numbers the rows and the spaces between them together. An empty range is the space where a row would be.
fn place(rows: &Range<usize>) -> usize {
    rows.start + rows.end
}

impl Rows {
    pub(super) fn new(side: &SideView) -> Self {
        let timeline = side.timeline();
        let mut packer = Packer { side, rows: Vec::new(), tracks: Default::default(), departure_rows: Vec::new() };
        // For each beat, the row of its last mark, or of the last before it.
        let mut beat_rows = Vec::new();
        for (beat, marks) in timeline.marks.iter().enumerate() {
            // The row that this beat last touched takes more, if it has the room.
            let open = marks.iter().fold(None, |open, mark| packer.place(beat, mark, open));
            beat_rows.push(open.unwrap_or(packer.rows.len().saturating_sub(1)));
        }

        let Packer { rows, tracks, .. } = packer;
        let mut work = FxHashMap::default();
        // Where workers overlap, that is the point.
        if timeline.lanes().filter(|(_, lane)| !lane.role.asks()).count() > 1 {
            for wait in timeline.waits().iter().filter(|wait| wait.kind == WaitKind::Work) {
                let [first, last] = [wait.beats.start, wait.beats.end]
                    .map(|beat| beat_rows.get(beat).map_or(rows.len(), |row| *row))
                    .map(|row| place(&(row..row + 1)));
                for place in first..=last {
                    work.entry((wait.lane, place)).or_insert(wait.beats.start);
                }
            }
        }
        Self { rows, tracks, work }
    }

    pub(crate) fn slice(&self, rows: &Range<usize>) -> &[Row] {
        &self.rows[rows.clone()]
    }

    /// Whether work that began in the first `beats` beats runs past these rows.
    pub(crate) fn is_working(&self, lane: LaneId, rows: &Range<usize>, beats: usize) -> bool {
        self.work.get(&(lane, place(rows))).is_some_and(|began| *began < beats)
    }

    /// The overtaken trips that leave above these rows and arrive below them, with their tracks.
    pub(crate) fn passing(&self, rows: &Range<usize>) -> Vec<(TripId, usize)> {
        let mut passing = Vec::new();
        for (track, detours) in self.tracks.iter().flat_map(|tracks| tracks.iter().enumerate()) {
            let next = detours.partition_point(|detour| detour.rows.end < rows.end);
            if let Some(detour) = detours.get(next)
                && detour.rows.start < rows.start
            {
                passing.push((detour.trip, track));
            }
        }
        sort::by_key(&mut passing, Clone::clone);
        passing
    }
}

impl Packer<'_> {
    /// Returns the row that is open afterwards.
    fn place(&mut self, beat: usize, mark: &Mark, open: Option<usize>) -> Option<usize> {
        let side = self.side;
        let mut events = side.events_of(&side.beats()[beat]);
        let has_fault = events.clone().any(|event| shows_fault(side, event));
        match *mark {
            Mark::Note(ref note) => {
                let open = open.filter(|row| note.kind == NoteKind::Remark || self.rows[*row].arrows.is_empty());
                let gap = self.side.timeline().gap_of_notes(note.lane);
                let row = self.row_with_room(beat, open, gap..gap + 1);
                self.rows[row].notes.push((beat, note.clone()));
                self.rows[row].shows_fault |= has_fault;
                self.rows[row].shows_write |= events.any(shows_write);
                Some(row)
            }
            Mark::Departure(trip) => {
                let row = self.row_with_room(beat, open, gaps_crossed(&self.side.timeline()[trip]));
                self.rows[row].arrows.push(Arrow::Leaving(trip, None));
                self.rows[row].shows_fault |= has_fault;
                self.departure_rows.push(row);
                Some(row)
            }
            Mark::End(trip) => match self.side.timeline()[trip].fate()? {
                Fate::Lost => open,
                Fate::Arrived => Some(self.departure_rows[trip.0]),
                Fate::Overtaken => Some(self.add_detour(beat, trip)),
            },
        }
    }

    /// The open row if these gaps are free in it, or else a new one.
    fn row_with_room(&mut self, beat: usize, open: Option<usize>, gaps: Range<usize>) -> usize {
        if let Some(open) = open {
            let Row { notes, arrows, .. } = &self.rows[open];
            let mut taken = (notes.iter().map(|(_, note)| self.side.timeline().gap_of_notes(note.lane)))
                .chain(arrows.iter().flat_map(|arrow| gaps_crossed(&self.side.timeline()[arrow.trip()])));
            if !taken.any(|gap| gaps.contains(&gap)) {
                return open;
            }
        }
        self.rows.push(Row { beat, ..Row::default() });
        self.rows.len() - 1
    }

    /// Takes the first track that is free all the way, or else the last. Returns the row of the arrival.
    fn add_detour(&mut self, beat: usize, trip: TripId) -> usize {
        let rows = self.departure_rows[trip.0]..self.rows.len();
        let tracks = &mut self.tracks[usize::from(self.side.timeline()[trip].is_reply())];
        let is_free = |detours: &Vec<Detour>| detours.last().is_none_or(|last| last.rows.end < rows.start);
        let track = tracks.iter().position(is_free).unwrap_or(tracks.len().min(MAX_TRACKS - 1));
        tracks.resize(tracks.len().max(track + 1), Vec::new());
        tracks[track].push(Detour { trip, rows: rows.clone() });
        for arrow in self.rows[rows.start].arrows.iter_mut().filter(|arrow| arrow.trip() == trip) {
            *arrow = Arrow::Leaving(trip, Some(track));
        }
        self.rows.push(Row { beat, arrows: vec![Arrow::Arriving(trip, track)], ..Row::default() });
        rows.end
    }
}

impl Row {
    /// Whether it shows nothing but the reply that comes straight back to the request in `above`.
    pub(crate) fn only_answers(&self, above: &Self, timeline: &Timeline) -> bool {
        let ([.., Arrow::Leaving(request, None)], [Arrow::Leaving(reply, None)]) =
            (&above.arrows[..], &self.arrows[..])
        else {
            return false;
        };
        let (request, reply) = (&timeline[*request], &timeline[*reply]);
        // An error must have words of its own, since its status is then not drawn.
        let is_told = reply.tone == Tone::Plain || !self.notes.is_empty();
        is_told
            && reply.fate() == Some(Fate::Arrived)
            && !above.shows_fault
            && (reply.operation, reply.request, reply.to) == (request.operation, request.request, request.from)
            && reply.is_reply()
            && self.notes.iter().all(|(_, note)| note.lane == reply.from)
    }
}

impl Arrow {
    pub(crate) fn trip(self) -> TripId {
        match self {
            Self::Leaving(trip, _) | Self::Arriving(trip, _) => trip,
        }
    }
}

/// Whether a fault can be seen to strike.
fn shows_fault(side: &SideView, event: &Event) -> bool {
    let fault_of = |request| side.fault(event.operation, request);
    match event.kind {
        Kind::Transport(_, TransportEvent::Departed { sender: Sender::Network, .. }) => true,
        Kind::Transport(request, TransportEvent::Departed { .. } | TransportEvent::Replied { .. })
        | Kind::Store(request, StoreEvent::Began { .. }) => {
            fault_of(request).is_some_and(|fault| begins_with(fault, event.kind))
        }
        Kind::Store(request, StoreEvent::Refused(Refusal::Throttled)) => fault_of(request).is_some(),
        // A rejection lasts, so only the first is news.
        Kind::Store(_, StoreEvent::Refused(Refusal::Rejected)) => {
            let is_alike = |other: &&Event| {
                other.origin() == event.origin()
                    && matches!(other.kind, Kind::Store(_, StoreEvent::Refused(Refusal::Rejected)))
            };
            side.trace().events().iter().find(is_alike) == Some(event)
        }
        Kind::Store(_, StoreEvent::Failed(_) | StoreEvent::Crashed(_) | StoreEvent::EmailUnconfirmed)
        | Kind::Client(_, ClientEvent::Program(ProgramEvent::RelayCrashed))
        | Kind::Client(_, ClientEvent::Ended { ending: Ending::Crashed, .. }) => true,
        _ => false,
    }
}

fn shows_write(event: &Event) -> bool {
    use StoreEvent::{Emailed, Replayed, Undid, Wrote};

    matches!(event.kind, Kind::Store(_, Wrote { .. } | Replayed { .. } | Undid { .. } | Emailed))
}

/// Whether a fault on a request is first seen at this event of the request.
fn begins_with(fault: Fault, event: Kind) -> bool {
    match fault.kind() {
        // These have events of their own.
        FaultKind::Request(RequestFault::Duplicated) | FaultKind::Store | FaultKind::ClientCrash { .. } => false,
        FaultKind::Request(_) => matches!(event, Kind::Transport(_, TransportEvent::Departed { .. })),
        FaultKind::Reply(_) => matches!(event, Kind::Transport(_, TransportEvent::Replied { .. })),
        FaultKind::SlowWork => matches!(event, Kind::Store(_, StoreEvent::Began { .. })),
    }
}
