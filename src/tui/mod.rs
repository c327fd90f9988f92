//! State and actions. Only `terminal`, `keyboard`, `signals` and `event_loop` know that there is a real terminal.
//!
//! A [`Player`] moves through a run. A [`Bench`] adds scenarios that can be changed, an [`Editor`] the
//! keys and menus that change them, and the [`Sandbox`] everything else.

mod app;
mod bench;
mod bindings;
mod course;
#[cfg(test)]
mod driver;
mod editor;
mod event_loop;
mod help;
mod interruption;
mod job;
mod keyboard;
mod live;
mod menu;
mod paste;
mod picker;
mod playback;
mod player;
mod sandbox;
#[cfg(unix)]
mod signals;
mod terminal;

pub(crate) use bench::{Bench, Draft};
pub(crate) use course::School;
pub(crate) use event_loop::run;
pub(crate) use interruption::interruption;
pub(crate) use live::Live;
pub(crate) use playback::Motion;
pub(crate) use sandbox::Sandbox;
pub(crate) use terminal::require_terminal;
