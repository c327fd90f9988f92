//! A trace at a moment: rows, counts and sentences, with no terminal or file format in mind.
//!
//! One side's events are grouped into beats, which make its [`SideView`]. A [`TimelineView`] sets one or two
//! stories on one [`Clock`]. Runs too large for that are a [`Crowd`], and a [`RunView`] is either.

mod beat;
mod caption;
mod clock;
mod code;
mod crowd;
mod lane;
mod ledger;
mod narration;
mod phrase;
mod policy;
mod receipts;
mod rows;
mod run;
mod score;
mod side;
#[cfg(test)]
mod tests;
mod timeline_view;
mod timelines;
mod transcript;

pub(crate) use caption::{captions, heading, lettered, run_names, side_names};
pub(crate) use clock::{Clock, Position};
pub(crate) use code::{Listing, Program};
pub(crate) use crowd::{BLOCKS, Bin, Crowd, Series};
pub(crate) use ledger::client_log;
pub(crate) use phrase::{Phrase, Tone};
pub(crate) use policy::Policy;
pub(crate) use receipts::receipts;
pub(crate) use rows::{Cell, Fate, Heading, Trip, WaitKind};
pub(crate) use run::RunView;
pub(crate) use score::{Item, Score};
pub(crate) use side::{Beat, Perspective, SideView};
pub(crate) use timeline_view::TimelineView;
pub(crate) use timelines::{LONG_WAIT, Timelines};
pub(crate) use transcript::{narrated, timelines_as_text, transcript};

pub(crate) use crate::analysis::{Judgement, StoredTasks};
