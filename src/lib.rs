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

mod analysis;
mod api;
mod app;
mod audit;
mod cancel;
mod cli;
mod course;
mod direction;
mod error;
mod event;
mod export;
mod files;
mod input;
mod live;
mod phrase;
mod runner;
mod scenario;
mod screen;
mod share;
mod shell;
mod sim;
mod store;
mod text;
mod trace;
mod tui;
mod view;

pub use api::{Scenario, Verdict};
pub use cli::main;
pub use error::Error;
pub use scenario::Problem;
