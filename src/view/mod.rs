//! A trace at a moment, as data: lanes, beats, counts and sentences, with no screen or file format in mind.
//!
//! One side's events are grouped into beats, which make its [`SideView`] and its [`Timeline`]. A
//! [`TimelineView`] sets one or two sides on one [`Clock`]. Runs too large for that are a [`Crowd`],
//! and a [`RunView`] is either.

mod beat;
mod caption;
mod choice;
mod clock;
mod code;
mod code_view;
mod commentary;
mod crowd;
mod design;

pub(crate) mod ledger;
mod narration;
mod pictures;
mod policy;

mod run;
mod score;
mod side;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod timeline;
mod timeline_view;
mod titles;
pub(crate) mod tone;

pub(crate) use caption::{captions, describe, heading, lettered, run_names, side_names};
pub(crate) use choice::ChoiceCode;
pub(crate) use clock::{Clock, Position};
pub(crate) use code::{Listing, Program, javascript_starter, python_file};
pub(crate) use code_view::CodeView;
pub(crate) use commentary::commentary;
pub(crate) use crowd::{Bin, Crowd, Series};
pub(crate) use design::design_sections;
pub(crate) use pictures::{Axis, Bar, Chart, ChartSize, RowState, Shade, Table, TableRow, TableSize, board_tables};
pub(crate) use policy::Policy;

pub(crate) use run::RunView;
pub(crate) use score::{Score, Summary};
pub(crate) use side::{Perspective, SideView};
pub(crate) use timeline::observed::ObservedTimeline;
pub(crate) use timeline::rows::{Arrow, Row};
pub(crate) use timeline::text_layout::{Line, LineKind, TextLayout};
pub(crate) use timeline::{Fate, LONG_WAIT, Lane, LaneId, Mark, Note, Role, Timeline, Trip, TripId, Wait, WaitKind};
pub(crate) use timeline_view::TimelineView;
