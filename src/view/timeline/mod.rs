//! One side of a run as a sequence diagram, with no page or screen in mind.
//!
//! There is a [`Lane`] for each party. Each beat adds [`Mark`]s: words on a lane, or a message
//! leaving one or reaching another. For text, `rows` and `text_layout` pack those into lines.

mod build;
mod labels;
mod lanes;
mod notes;
pub(super) mod observed;
mod program_notes;
pub(super) mod rows;
mod store_notes;
pub(super) mod text_layout;

use std::ops::{Index, Range};

use super::side::SideView;
use crate::base::text::phrase::{Tone, Wordings};
use crate::engine::event::RequestId;
use crate::engine::scenario::{OperationId, Span, Time};

/// A silence this long is called out, because no drawing could show it to scale.
pub(crate) const LONG_WAIT: Span = Span::from_secs(10);

/// The lanes of one side of a run, and all that is drawn on and between them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timeline {
    /// From left to right.
    lanes: Vec<Lane>,
    /// For each beat, what it adds, in order.
    marks: Vec<Vec<Mark>>,
    /// In order of departure.
    trips: Vec<Trip>,
    waits: Vec<Wait>,
    /// For each gap around the lanes, the columns in which its notes and labels lose no word that matters.
    gap_widths: Vec<usize>,
}

/// One party to a run, whose line runs down the diagram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lane {
    pub role: Role,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    /// The queue or the person that calls the client, and calls again.
    Caller,
    Client,
    Proxy,
    /// The store, or one of its workers.
    Store,
}

/// A lane's place from the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LaneId(pub usize);

/// One thing that a beat adds to the diagram.
#[derive(Clone, Debug)]
pub(crate) enum Mark {
    Note(Note),
    Departure(TripId),
    /// The trip is over, in whatever way.
    End(TripId),
}

/// A few words on a lane.
#[derive(Clone, Debug)]
pub(crate) struct Note {
    pub lane: LaneId,
    pub kind: NoteKind,
    pub words: Wordings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoteKind {
    /// It belongs with the message that has just come, if one has.
    Remark,
    /// It settles a request, and so belongs with the reply.
    Answer,
}

/// A trip's place in the order of departure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TripId(pub usize);

/// One message's way from a lane to another.
#[derive(Clone, Debug)]
pub(crate) struct Trip {
    pub operation: OperationId,
    /// `None` between the caller and the client.
    pub request: Option<RequestId>,
    pub from: LaneId,
    pub to: LaneId,
    pub label: String,
    /// For where the label does not fit.
    pub brief_label: String,
    pub tone: Tone,
    /// The beat in which it leaves.
    pub beat: usize,
    pub departs: Time,
    /// `None` if nobody saw it arrive.
    pub end: Option<TripEnd>,
    /// What is written beside it if it does not arrive.
    pub loss: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct TripEnd {
    pub beat: usize,
    pub at: Time,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// With nothing to tell on its way, so it can be drawn level.
    Arrived,
    /// It arrived, after other things had happened.
    Overtaken,
    Lost,
}

/// A stretch of time that a lane spends waiting or working.
#[derive(Clone, Debug)]
pub(crate) struct Wait {
    pub lane: LaneId,
    pub kind: WaitKind,
    /// From the beat that starts it to the one that ends it.
    pub beats: Range<usize>,
    pub from: Time,
    pub until: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaitKind {
    Timeout,
    Sleep,
    Person,
    Work,
}

impl Timeline {
    pub(super) fn new(side: &SideView) -> Self {
        build::Builder::new(side).build()
    }

    pub(crate) fn lanes(&self) -> impl ExactSizeIterator<Item = (LaneId, &Lane)> + Clone {
        self.lanes.iter().enumerate().map(|(index, lane)| (LaneId(index), lane))
    }

    pub(crate) fn client_lane(&self) -> LaneId {
        LaneId(self.lanes.iter().take_while(|lane| lane.role < Role::Client).count())
    }

    #[cfg(test)]
    pub(crate) fn trips(&self) -> &[Trip] {
        &self.trips
    }

    pub(crate) fn waits(&self) -> &[Wait] {
        &self.waits
    }

    /// Where a lane's notes go in a line of text. Gap `n` is left of lane `n`, and one more is right of the last.
    pub(crate) fn gap_of_notes(&self, lane: LaneId) -> usize {
        lane.0 + usize::from(!self[lane].role.asks())
    }

    pub(crate) fn gap_width(&self, gap: usize) -> usize {
        self.gap_widths.get(gap).copied().unwrap_or(0)
    }

    fn widen(&mut self, gap: usize, columns: usize) {
        self.gap_widths.resize(self.lanes.len() + 1, 0);
        self.gap_widths[gap] = self.gap_widths[gap].max(columns);
    }

    pub(crate) fn marks(&self, beat: usize) -> &[Mark] {
        &self.marks[beat]
    }

    pub(crate) fn notes(&self, beat: usize, lane: LaneId) -> impl Iterator<Item = &Note> {
        self.marks[beat].iter().filter_map(move |mark| match mark {
            Mark::Note(note) if note.lane == lane => Some(note),
            _ => None,
        })
    }

    pub(crate) fn departures(&self, beat: usize) -> impl Iterator<Item = &Trip> {
        self.marks[beat].iter().filter_map(|mark| match mark {
            Mark::Departure(trip) => Some(&self[*trip]),
            _ => None,
        })
    }

    pub(crate) fn ends(&self, beat: usize) -> impl Iterator<Item = &Trip> {
        self.marks[beat].iter().filter_map(|mark| match mark {
            Mark::End(trip) => Some(&self[*trip]),
            _ => None,
        })
    }
}

impl Index<TripId> for Timeline {
    type Output = Trip;

    fn index(&self, trip: TripId) -> &Trip {
        &self.trips[trip.0]
    }
}

impl Index<LaneId> for Timeline {
    type Output = Lane;

    fn index(&self, lane: LaneId) -> &Lane {
        &self.lanes[lane.0]
    }
}

impl Role {
    /// Whether it asks, and so stands to the left of those that answer, with its words on its left.
    pub(crate) fn asks(self) -> bool {
        self < Self::Store
    }
}

impl Trip {
    pub(crate) fn fate(&self) -> Option<Fate> {
        self.end.map(|end| end.fate)
    }

    /// Whether it crosses no network, and so ends in the beat in which it leaves.
    pub(crate) fn is_instant(&self) -> bool {
        self.end.is_some_and(|end| end.beat == self.beat)
    }

    /// Requests go to the right, and replies to the left.
    pub(crate) fn is_reply(&self) -> bool {
        self.to < self.from
    }
}
