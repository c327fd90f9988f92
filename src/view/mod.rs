//! A trace at a moment: rows, counts and sentences, with no terminal or file format in mind.
//!
//! One side's events are grouped into beats, which make its [`Story`]. A [`Stage`] sets one or two
//! stories on one [`Clock`]. Runs too large for that are a [`Crowd`], and a [`Show`] is either.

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
mod score;
mod show;
mod stage;
mod story;
#[cfg(test)]
mod tests;
mod timelines;
mod transcript;

pub use caption::{captions, heading, side_names};
pub use clock::{Clock, Position};
pub use code::{Listing, Program};
pub use crowd::{BLOCKS, Bin, Crowd, Series};
pub use ledger::client_log;
pub use phrase::{Phrase, Tone};
pub use policy::Policy;
pub use receipts::receipts;
pub use rows::{Cell, Fate, Heading, Trip, WaitKind};
pub use score::{Item, Score};
pub use show::Show;
pub use stage::Stage;
pub use story::{Beat, Eye, Story};
pub use timelines::{LONG_WAIT, Timelines};
pub use transcript::{narrated, timelines_as_text, transcript};

pub use crate::analysis::{Judgement, Ledger};
