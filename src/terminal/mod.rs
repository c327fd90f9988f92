//! The two front ends in a terminal: the full screen, and plain lines of text.

pub(crate) mod plain;
pub(crate) mod tui;
pub(crate) mod waiting;
