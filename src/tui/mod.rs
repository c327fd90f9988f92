//! The full-screen front end: keys and clicks become the app's commands, and its model is drawn by `screen`.
//!
//! All that is kept here is what only a terminal has: cursors, menus and half-typed text.

mod advice;
mod bindings;
mod course;
#[cfg(test)]
mod driver;
mod event_loop;
mod full_screen;
mod help;
mod input;
mod interruption;
mod keyboard;
mod live;
mod menu;
mod paste;
mod room;
mod sandbox;
#[cfg(unix)]
mod signals;
mod terminal;
mod watch;

pub(crate) use event_loop::run;
pub(crate) use full_screen::FullScreen;
pub(crate) use interruption::interruption;
pub(crate) use live::LiveMonitor;
pub(crate) use room::Workshop;
pub(crate) use terminal::require_terminal;
