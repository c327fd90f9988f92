//! Views drawn into a buffer, with a file for each pane. Nothing here knows a terminal or a clock.
//!
//! Every pane draws into whatever `Rect` it is given, down to an empty one.

mod bars;
mod canvas;
mod chart;
mod code;
pub mod course;
mod crowd;
mod digits;
mod glossary;
mod ledger;
mod live;
mod look;
mod narration;
mod policy;
mod popup;
mod run;
mod sandbox;
mod score;
mod settings;
mod sweep;
mod timelines;

pub use bars::{Header, Hint};
pub use canvas::{Canvas, Target};
pub use glossary::glossary;
pub use live::Live;
pub use look::{Colour, Glyphs, Look};
pub use popup::{Entry, MenuPopup, TextPopup, draw_copyable, prose};
pub use run::{Lens, RunPane};
pub use sandbox::{Drawer, Recording, Sandbox};
pub use settings::SettingsPane;
pub use sweep::sweep_lines;
