//! What one side of a diagram says in each beat, before it is given a place on the page.

use crate::event::{ClientEvent, Ending, Event, Kind, StoreEvent};
use crate::export::cue::{Cue, cues};
use crate::scenario::Side;
use crate::view::{Beat, Cell, Phrase, SideView, TimelineView, Tone, Trip, WaitKind};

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
    /// For each of the story's waits, how far its bar is from its lifeline.
    pub offsets: Vec<i32>,
    /// From each lifeline to its words.
    pub client_clearance: i32,
    pub store_clearance: i32,
}

pub(crate) struct BeatWords {
    pub step: usize,
    pub client: Notes,
    pub store: Notes,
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
        let side_view = view.side(side);
        let steps = (1..=view.clock().steps()).flat_map(|step| view.beats_in(side, step).map(move |_| step));
        let beats = steps.zip(side_view.beats()).zip(cues(side_view));
        let mut entries: Vec<_> =
            beats.map(|((step, beat), cue)| BeatWords::new(side_view, step, beat, &cue)).collect();

        let (mut client, mut store) = (Tracks::default(), Tracks::default());
        let mut offsets = Vec::new();
        for wait in &side_view.rows().waits {
            let is_work = wait.kind == WaitKind::Work;
            let offset = if is_work { &mut store } else { &mut client }.take(wait.beats.start, wait.beats.end);
            offsets.push(offset);
            for beat in [wait.beats.start, wait.beats.end] {
                let Some(entry) = entries.get_mut(beat) else { continue };
                entry.is_anchor = true;
                if is_work { &mut entry.store } else { &mut entry.client }.offset = offset;
            }
            if wait.kind == WaitKind::Sleep && wait.until > wait.from {
                let tag = side_view.tag(&side_view.trace().events()[side_view.beats()[wait.beats.start].events.start]);
                let sleep = format!("{tag} sleep {}", (wait.until - wait.from).spoken());
                entries[wait.beats.start].client.lines.push(Phrase::new(Tone::Faint, sleep.trim_start()));
            }
        }
        Self { entries, offsets, client_clearance: client.clearance(), store_clearance: store.clearance() }
    }
}

impl BeatWords {
    fn new(side_view: &SideView, step: usize, beat: &Beat, cue: &Cue) -> Self {
        let notes = |cells: &[&Cell]| Notes {
            lines: cells.iter().map(|cell| cell.phrase(WIDEST_NOTE)).collect(),
            offset: 0,
            end_in_crash: side_view.events_of(beat).any(is_crash),
        };
        let last_note = cue.client.len().max(cue.store.len()).saturating_sub(1) as i32;
        Self {
            step,
            client: notes(&cue.client),
            store: notes(&cue.store),
            messages: cue.departed.iter().map(|trip| message(trip)).collect(),
            // A line down, or an answer's label would lie on the arrow that it answers.
            departure_line: last_note.max(i32::from(!cue.ended.is_empty())),
            is_anchor: !cue.ended.is_empty(),
        }
    }

    /// In lines. 0 if it shows nothing.
    pub(crate) fn height(&self) -> i32 {
        let departures = if self.messages.is_empty() { 0 } else { self.departure_line + self.messages.len() as i32 };
        departures.max(self.client.lines.len().max(self.store.lines.len()) as i32).max(self.is_anchor.into())
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &Phrase> {
        self.client.lines.iter().chain(&self.store.lines).chain(&self.messages)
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
