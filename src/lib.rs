//! A simulator that teaches retry semantics. The `retrylab` program is the product; this library
//! runs its scenarios from Rust.
//!
//! ```
//! use retrylab::{Problem, Scenario};
//!
//! let mut scenario: Scenario = "script = [{ request = 1, fault = 'lose-reply' }]".parse()?;
//! assert_eq!(scenario.run()?.stored(), 1);
//!
//! scenario.set("client.key=per-attempt")?;
//! let verdict = scenario.run()?;
//! assert_eq!(verdict.stored(), 2);
//! assert!(verdict.problems().eq([(Problem::Duplicate, 1)]));
//! # Ok::<(), retrylab::Error>(())
//! ```
#![warn(unreachable_pub)]
// Without the program, no front end calls the app or the exports.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod api;
mod app;
mod base;
// Built with or without its feature, so that every build checks it against the app.
#[cfg_attr(not(feature = "web"), allow(dead_code, unreachable_pub))]
mod browser;
mod course;
mod engine;
#[cfg(any(fuzzing, test))]
#[doc(hidden)]
pub mod fuzz;
mod render;
mod view;

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod live;
#[cfg(feature = "cli")]
mod os;
#[cfg(feature = "cli")]
mod room;
#[cfg(feature = "cli")]
mod terminal;

pub use api::{Scenario, Verdict};
pub use base::error::Error;
#[cfg(feature = "web")]
#[doc(hidden)]
pub use browser::browser;
#[cfg(feature = "cli")]
pub use cli::main;
pub use engine::scenario::Problem;
