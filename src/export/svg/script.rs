//! What one side of a diagram says in each beat, before it is given a place on the page.

use crate::event::{ClientEvent, Ending, Event, Kind, StoreEvent};
use crate::phrase::{Phrase, Tone};
use crate::scenario::Side;
use crate::view::{LaneId, SideView, TimelineView, Trip, WaitKind};

/// Waits that overlap get bars side by side, this far apart.
const TRACK: i32 = 9;
const MOST_TRACKS: usize = 4;
/// From the outermost bar to the words.
const CLEARANCE: i32 = 12;
const WIDEST_NOTE: usize = 30;
const WIDEST_MESSAGE: usize = 24;

pub(crate) struct Script {
    /// One for each beat.
    pub entries: Vec<BeatWords>,
    /// For each of the side's waits, how far its bar is from its lane.
    pub offsets: Vec<i32>,
    /// From each lane to its words.
    pub clearances: Vec<i32>,
}

pub(crate) struct BeatWords {
    pub step: usize,
    /// For each lane.
    pub notes: Vec<Notes>,
    /// The labels of the messages that leave, a line each from `departure_line` down.
    pub messages: Vec<Phrase>,
    pub departure_line: i32,
    /// An arrow or a bar starts or ends here.
    is_anchor: bool,
}

/// What is written beside one lifeline.
pub(crate) struct Notes {
    pub lines: Vec<Phrase>,
    /// From the lifeline to the bar that they are about.
    pub offset: i32,
    pub end_in_crash: bool,
}

impl Script {
    pub(crate) fn new(view: &TimelineView, side: Side) -> Self {
        let steps = (1..=view.clock().steps()).flat_map(|step| view.beats_in(side, step).map(move |beat| (step, beat)));
        let side = view.side(side);
        let mut entries: Vec<_> = steps.map(|(step, beat)| BeatWords::new(side, step, beat)).collect();

        let mut tracks: Vec<_> = side.timeline().lanes().map(|_| Tracks::default()).collect();
        let mut offsets = Vec::new();
        for wait in side.timeline().waits() {
            let LaneId(lane) = wait.lane;
            let offset = tracks[lane].take(wait.beats.start, wait.beats.end);
            offsets.push(offset);
            for beat in [wait.beats.start, wait.beats.end] {
                let Some(entry) = entries.get_mut(beat) else { continue };
                entry.is_anchor = true;
                entry.notes[lane].offset = offset;
            }
            if wait.kind == WaitKind::Sleep && wait.until > wait.from {
                let tag = side.tag(&side.trace().events()[side.beats()[wait.beats.start].events.start]);
                let sleep = format!("{tag} sleep {}", (wait.until - wait.from).spoken());
                entries[wait.beats.start].notes[lane].lines.push(Phrase::new(Tone::Faint, sleep.trim_start()));
            }
        }
        Self { entries, offsets, clearances: tracks.iter().map(Tracks::clearance).collect() }
    }
}

impl BeatWords {
    fn new(side: &SideView, step: usize, beat: usize) -> Self {
        let timeline = side.timeline();
        let notes = timeline.lanes().map(|(lane, _)| Notes {
            lines: timeline.notes(beat, lane).map(|note| note.words.within(WIDEST_NOTE)).collect(),
            offset: 0,
            end_in_crash: side.events_of(&side.beats()[beat]).any(is_crash),
        });
        let ends_a_trip = timeline.ends(beat).next().is_some();
        let messages = timeline.departures(beat).map(message).collect();
        let mut words = Self { step, notes: notes.collect(), messages, departure_line: 0, is_anchor: ends_a_trip };
        // A line down, or an answer's label would lie on the arrow that it answers.
        words.departure_line = (words.note_lines() - 1).max(ends_a_trip.into());
        words
    }

    pub(crate) fn note_lines(&self) -> i32 {
        self.notes.iter().map(|notes| notes.lines.len() as i32).max().unwrap_or(0)
    }

    /// In lines. 0 if it shows nothing.
    pub(crate) fn height(&self) -> i32 {
        let departures = if self.messages.is_empty() { 0 } else { self.departure_line + self.messages.len() as i32 };
        departures.max(self.note_lines()).max(self.is_anchor.into())
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &Phrase> {
        self.notes.iter().flat_map(|notes| &notes.lines).chain(&self.messages)
    }
}

/// For each track beside a lifeline, the beat until which it is taken.
#[derive(Default)]
struct Tracks(Vec<usize>);

impl Tracks {
    /// Returns the offset of the track. A wait that follows another in one beat stays on its track.
    fn take(&mut self, from: usize, until: usize) -> i32 {
        let taken = &mut self.0;
        let free = taken.iter().position(|end| *end == from).or_else(|| taken.iter().position(|end| *end < from));
        let track = free.unwrap_or(taken.len()).min(MOST_TRACKS - 1);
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

/// What is written on a message's arrow.
pub(crate) fn message(trip: &Trip) -> Phrase {
    Phrase::plain(&trip.label).cut(WIDEST_MESSAGE)
}
