//! One side's timelines as rows. A row starts at one beat, and later beats may fill it in.

mod build;
mod cells;

use super::phrase::Tone;
use super::story::Story;
use crate::event::RequestId;
use crate::scenario::{OperationId, Time};

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub rows: Vec<Row>,
    pub trips: Vec<Trip>,
    pub waits: Vec<Wait>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub beat: usize,
    pub client: Option<Cell>,
    pub store: Option<Cell>,
    /// The trip that starts here or, being late, ends here.
    pub trip: Option<usize>,
}

/// A few words on the client's or the store's timeline.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub beat: usize,
    pub tag: String,
    pub tone: Tone,
    pub short: String,
    pub long: String,
}

/// One message's way across the transport.
#[derive(Clone, Debug)]
pub(crate) struct Trip {
    pub operation: OperationId,
    pub request: RequestId,
    pub heading: Heading,
    pub label: String,
    pub tone: Tone,
    pub row: usize,
    pub departs: Time,
    /// `None` for a live reply, whose arrival nobody saw.
    pub end: Option<End>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Heading {
    ToStore,
    ToClient,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub beat: usize,
    pub at: Time,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Arrived,
    Lost,
    /// Other things happened on its way, so it runs down a track to a row of its own.
    Overtaken {
        row: usize,
        track: usize,
    },
}

/// A stretch of time that runs down on screen.
#[derive(Clone, Debug)]
pub(crate) struct Wait {
    pub kind: WaitKind,
    /// From the beat that starts it to the one that ends it.
    pub beats: std::ops::Range<usize>,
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

impl Rows {
    pub(super) fn new(story: &Story) -> Self {
        build::Builder::new(story).build()
    }
}

impl Trip {
    /// The row on which it ends and its track, if it is overtaken.
    pub(crate) fn detour(&self) -> Option<(usize, usize)> {
        match self.end?.fate {
            Fate::Overtaken { row, track } => Some((row, track)),
            Fate::Arrived | Fate::Lost => None,
        }
    }
}
