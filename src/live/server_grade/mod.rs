//! Grading a real server from outside: real retries, races and kills, judged by the effects that they leave.
#![expect(clippy::disallowed_methods, reason = "a real server runs in real time")]

mod address;
mod case;
mod cases;
mod counter;
mod design;
mod flaw;
mod gate;
mod grader;
mod history;
mod response;
mod retrying;
mod secrets;
mod subject;
mod template;
mod upload;

pub(crate) use address::{ServerUrl, StoreAddress};
pub(crate) use case::{CaseFinding, CaseResult, ServerCase};
pub(crate) use counter::Counter;

pub(crate) use super::{CountCommand, Reach};
pub(crate) use design::implied_scenario;
pub(crate) use flaw::ShownFlaw;
pub(crate) use grader::{GradePlan, ServerGrader};
pub(crate) use history::Observation;
pub(crate) use response::RequestEnd;
pub(crate) use subject::ServerSource;
pub(crate) use template::{HeaderLine, RequestTemplate};
