//! What one side of a diagram says in each beat, and on which line, before it is given a place on the page.
//!
//! Words go in the gaps around lanes. Gap `n` is to the left of lane `n`, and one more is to the right of the last.

use std::ops::RangeInclusive;

use super::font::Font;
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::event::{ClientEvent, Ending, Event, Kind, StoreEvent};
use crate::engine::scenario::Side;
use crate::view::{LaneId, Mark, SideView, Timeline, TimelineView, Trip, TripId, WaitKind};

/// Waits that overlap get bars side by side, this far apart.
const TRACK: i32 = 9;
const MAX_TRACKS: usize = 4;
/// From the outermost bar to the words.
const CLEARANCE: i32 = 11;
/// In columns. A longer note gives way to a briefer wording.
const MAX_NOTE_LENGTH: usize = 60;
const MAX_LINES: usize = 4;
const BRIEF_NOTE_LENGTH: usize = 11;

/// How tightly a diagram is set, in pixels.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// For a line of words.
    pub room: i32,
    /// Between two lanes.
    pub least_gap: i32,
    /// Whether notes and labels take their brief wordings, so that many lanes fit a phone.
    pub is_brief: bool,
}

pub(super) struct Script {
    /// One for each beat.
    pub entries: Vec<BeatWords>,
    /// For each of the side's waits, how far right of its lane its bar is.
    pub offsets: Vec<i32>,
    /// For each lane, how far its words keep from it, to the left and to the right.
    pub clearances: Vec<[i32; 2]>,
}

pub(super) struct BeatWords {
    pub step: usize,
    pub notes: Vec<Remark>,
    pub departures: Vec<Departure>,
    /// For each lane, how far right of it is the bar that this beat is about.
    pub offsets: Vec<i32>,
    /// For each gap, how many of its lines are taken.
    taken: Vec<i32>,
    /// For each lane, the line of the last thing that happened on it.
    latest: Vec<i32>,
    /// An arrow or a bar starts or ends here.
    is_anchor: bool,
}

/// Words beside a lifeline, from `line` down.
pub(super) struct Remark {
    pub lane: LaneId,
    pub gap: usize,
    pub line: i32,
    pub lines: Vec<Phrase>,
    pub is_crash: bool,
}

pub(super) struct Departure {
    pub trip: TripId,
    pub line: i32,
    pub label: Phrase,
}

impl Script {
    pub(super) fn new(view: &TimelineView, side: Side, fit: Fit) -> Self {
        let steps = (1..=view.clock().steps()).flat_map(|step| view.beats_in(side, step).map(move |beat| (step, beat)));
        let side = view.side(side);
        let mut entries: Vec<_> = steps.map(|(step, beat)| BeatWords::new(side, step, beat, fit)).collect();

        let mut tracks: Vec<_> = side.timeline().lanes().map(|_| Tracks::default()).collect();
        let mut offsets = Vec::new();
        for wait in side.timeline().waits() {
            let LaneId(lane) = wait.lane;
            let offset = tracks[lane].take(wait.beats.start, wait.beats.end) * if lane == 0 { -1 } else { 1 };
            offsets.push(offset);
            for beat in [wait.beats.start, wait.beats.end] {
                let Some(entry) = entries.get_mut(beat) else { continue };
                (entry.is_anchor, entry.offsets[lane]) = (true, offset);
            }
            if wait.kind == WaitKind::Sleep && wait.until > wait.from {
                let tag = side.brief_tag(&side.trace().events()[side.beats()[wait.beats.start].events.start]);
                let whose = if tag.is_empty() { tag } else { tag + ": " };
                let sleep = format!("{whose}sleep {}", (wait.until - wait.from).spoken().replace(' ', "\u{a0}"));
                entries[wait.beats.start].write(wait.lane, &Phrase::new(Tone::Faint, sleep), fit.room, true);
            }
        }
        let clearance = |(lane, tracks): (usize, &Tracks)| {
            if lane == 0 { [tracks.clearance(), CLEARANCE] } else { [CLEARANCE, tracks.clearance()] }
        };
        Self { entries, offsets, clearances: tracks.iter().enumerate().map(clearance).collect() }
    }

    pub(super) fn of_step(&self, view: &TimelineView, side: Side, step: usize) -> &[BeatWords] {
        &self.entries[view.beats_in(side, step)]
    }

    /// How far right of its lane a remark's near end is.
    pub(super) fn clearance(&self, remark: &Remark) -> i32 {
        let [left, right] = self.clearances[remark.lane.0];
        if remark.gap == remark.lane.0 { -left } else { right }
    }
}

impl BeatWords {
    /// Each mark takes the first free line that is not above its cause.
    fn new(side: &SideView, step: usize, beat: usize, fit: Fit) -> Self {
        let (timeline, lanes) = (side.timeline(), side.timeline().lanes().len());
        let (notes, departures, is_anchor) = Default::default();
        let (offsets, latest, taken) = (vec![0; lanes], vec![0; lanes], vec![0; lanes + 1]);
        let mut words = Self { step, notes, departures, offsets, taken, latest, is_anchor };
        for mark in timeline.marks(beat) {
            match mark {
                Mark::End(trip) => words.end(timeline, *trip),
                Mark::Departure(trip) => words.depart(timeline, *trip, fit),
                Mark::Note(note) => {
                    let leaving = timeline.departures(beat).find(|trip| trip.from == note.lane);
                    // The network is on the right of those that ask.
                    let prefers_left = leaving.map_or(timeline[note.lane].role.asks(), |trip| !trip.is_reply());
                    let text = match fit.is_brief {
                        true => note.words.nearest(BRIEF_NOTE_LENGTH).cut(MAX_NOTE_LENGTH),
                        false => note.words.within(MAX_NOTE_LENGTH),
                    };
                    words.write(note.lane, &text, fit.room, prefers_left);
                }
            }
        }
        if let Some(last) = words.notes.last_mut() {
            last.is_crash = side.events_of(&side.beats()[beat]).any(is_crash);
        }
        words
    }

    /// In lines. 0 if it shows nothing.
    pub(super) fn height(&self) -> i32 {
        self.taken.iter().copied().fold(self.is_anchor.into(), i32::max)
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &Phrase> {
        self.notes.iter().flat_map(|note| &note.lines).chain(self.departures.iter().map(|it| &it.label))
    }

    fn end(&mut self, timeline: &Timeline, id: TripId) {
        let line = self.departures.iter().find(|it| it.trip == id).map_or(0, |departure| departure.line);
        let trip = &timeline[id];
        self.latest[trip.to.0] = self.latest[trip.to.0].max(line);
        for taken in &mut self.taken[gaps_crossed(trip)] {
            *taken = (*taken).max(line + 1);
        }
    }

    fn depart(&mut self, timeline: &Timeline, id: TripId, Fit { room, is_brief, .. }: Fit) {
        let trip = &timeline[id];
        let line = self.taken[gaps_crossed(trip)].iter().copied().fold(self.latest[trip.from.0], i32::max);
        self.taken[gaps_crossed(trip)].fill(line + 1);
        self.latest[trip.from.0] = line;
        let fits = !is_brief && Font::LABEL.width_of(trip.tone, &trip.label) <= room;
        let label = Font::LABEL.cut(&Phrase::new(trip.tone, if fits { &trip.label } else { &trip.brief_label }), room);
        self.departures.push(Departure { trip: id, line, label });
    }

    /// The outer lanes write outward. The others write where there is most room.
    fn write(&mut self, LaneId(lane): LaneId, words: &Phrase, room: i32, prefers_left: bool) {
        let (left, right) = (lane, lane + 1);
        let gap = match self.notes.iter().find(|note| note.lane.0 == lane) {
            Some(earlier) => earlier.gap,
            None if lane == 0 => left,
            None if right == self.latest.len() => right,
            None if self.taken[left] < self.taken[right] => left,
            None if self.taken[left] == self.taken[right] && prefers_left => left,
            None => right,
        };
        let (line, mut lines) = (self.latest[lane].max(self.taken[gap]), Font::BODY.wrap(words, room, MAX_LINES));
        // A "+" alone on its line is worse than a line that is a little long.
        if lines[0].width() <= 2 {
            lines = Font::BODY.wrap(words, room * 5 / 4, MAX_LINES);
        }
        (self.latest[lane], self.taken[gap]) = (line, line + lines.len() as i32);
        self.notes.push(Remark { lane: LaneId(lane), gap, line, lines, is_crash: false });
    }
}

fn gaps_crossed(trip: &Trip) -> RangeInclusive<usize> {
    trip.from.min(trip.to).0 + 1..=trip.from.max(trip.to).0
}

/// For each track beside a lifeline, the beat until which it is taken.
#[derive(Default)]
struct Tracks(Vec<usize>);

impl Tracks {
    /// Returns the offset of the track. A wait that follows another in one beat stays on its track.
    fn take(&mut self, from: usize, until: usize) -> i32 {
        let taken = &mut self.0;
        let free = taken.iter().position(|end| *end == from).or_else(|| taken.iter().position(|end| *end < from));
        let track = free.unwrap_or(taken.len()).min(MAX_TRACKS - 1);
        taken.resize(taken.len().max(track + 1), 0);
        taken[track] = taken[track].max(until);
        track as i32 * TRACK
    }

    fn clearance(&self) -> i32 {
        CLEARANCE + TRACK * self.0.len().saturating_sub(1) as i32
    }
}

fn is_crash(event: &Event) -> bool {
    matches!(
        event.kind,
        Kind::Store(_, StoreEvent::Crashed(_)) | Kind::Client(_, ClientEvent::Ended { ending: Ending::Crashed, .. })
    )
}
