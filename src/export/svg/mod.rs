//! Vector figures. Each brings its own background, and follows the reader's light or dark scheme.

mod canvas;
mod charts;
mod diagram;
mod layout;
mod outcome;
mod script;
mod timeline;

pub use canvas::{spans, xml};
pub use charts::charts;
pub use diagram::Diagram;
