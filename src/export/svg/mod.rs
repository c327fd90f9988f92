//! Vector figures. Each brings its own background, and follows the reader's light or dark scheme.

mod canvas;
mod charts;
mod diagram;
mod layout;
mod outcome;
mod script;
mod timeline;

pub(crate) use canvas::class_of;
pub(crate) use charts::charts;
pub(crate) use diagram::Diagram;
