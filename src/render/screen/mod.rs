//! Views drawn into a buffer, with a file for each pane. Nothing here knows a terminal or a clock.
//!
//! Every pane draws into whatever `Rect` it is given, down to an empty one.

pub(crate) mod bars;
pub(crate) mod canvas;
mod chart;
mod code;
pub(crate) mod course;
mod crowd;
mod digits;
pub(crate) mod glossary;
mod heights;

mod ledger;
pub(crate) mod look;
mod narration;
mod policy;
pub(crate) mod popup;

mod run;
mod sandbox;
pub(crate) mod score;
mod settings;
mod sweep;
pub(crate) mod tables;
pub(crate) mod timelines;
pub(crate) mod transcript;

pub(crate) use bars::{Header, Hint};
pub(crate) use canvas::{Canvas, Click};
pub(crate) use glossary::glossary;
pub(crate) use look::{Colour, Glyphs, Look};
pub(crate) use popup::{MenuItem, MenuPopup, TextPopup, draw_copyable, prose};
pub(crate) use run::RunPane;
pub(crate) use sandbox::{Recording, SandboxScreen, SidePane};
pub(crate) use settings::SettingsPane;
pub(crate) use sweep::sweep_lines;
pub(crate) use timelines::{TimelineLines, narrowest};
pub(crate) use transcript::{narrated, timelines_as_text, transcript};
