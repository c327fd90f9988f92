//! One side's timelines as rows. A row starts at one beat, and later beats may fill it in.

mod build;
mod cells;

use std::collections::BTreeMap;
use std::ops::Range;

use super::phrase::Tone;
use super::side::SideView;
use crate::event::RequestId;
use crate::scenario::{OperationId, Time};

#[derive(Clone, Debug, Default)]
pub(crate) struct Rows {
    pub rows: Vec<Row>,
    pub trips: Vec<Trip>,
    pub waits: Vec<Wait>,
    /// The overtaken trips on each track, in order of arrival.
    tracks: BTreeMap<Heading, Vec<Vec<usize>>>,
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

impl Rows {
    pub(super) fn new(side: &SideView) -> Self {
        build::Builder::new(side).build()
    }

    /// The overtaken trips that leave above these rows and arrive below them, with their tracks.
    pub(crate) fn passing(&self, rows: &Range<usize>) -> Vec<(&Trip, usize)> {
        let mut passing = Vec::new();
        for (number, track) in self.tracks.values().flat_map(|tracks| tracks.iter().enumerate()) {
            let next = track.get(track.partition_point(|trip| self.trips[*trip].last_row() < rows.end));
            passing.extend(next.map(|trip| (&self.trips[*trip], number)).filter(|(trip, _)| trip.row < rows.start));
        }
        passing.sort_by_key(|(trip, _)| trip.row);
        passing
    }
}

impl Trip {
    fn last_row(&self) -> usize {
        self.detour().map_or(self.row, |(row, _)| row)
    }

    /// The row on which it ends and its track, if it is overtaken.
    pub(crate) fn detour(&self) -> Option<(usize, usize)> {
        match self.end?.fate {
            Fate::Overtaken { row, track } => Some((row, track)),
            Fate::Arrived | Fate::Lost => None,
        }
    }
}
