//! The course's screens.

mod cut;
mod prose;

pub use prose::{hanging, page_lines, phrase, prose_lines, spaced};
