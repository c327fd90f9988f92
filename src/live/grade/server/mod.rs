//! Grading a real server from outside: real retries, races and kills, judged by the effects that they leave.
#![expect(clippy::disallowed_methods, reason = "a real server runs in real time")]

mod breakpoints;
mod case;
mod cases;
mod counter;
mod exchange;
mod failure;
mod grader;
mod history;
mod response;
mod retrying;
mod scenario;
mod target;
mod template;
mod timeline;

pub(crate) use case::ServerCase;
pub(crate) use counter::Counter;
pub(crate) use grader::{GradePlan, ServerGrader};
pub(crate) use target::ServerSource;
pub(crate) use template::{HeaderLine, RequestTemplate};
