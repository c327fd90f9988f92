//! Many runs: the fault search and sweeps.

mod breakage;
mod check;
mod comparison;
mod crowd;
mod estimate;
mod late;
mod meter;
mod probe;
mod reconciliation;
mod run_cache;
mod schedule;
mod search;
mod seeds;
mod sweep;
#[cfg(test)]
mod tests;
mod timers;
mod variants;
mod vary;
mod walk;

pub(crate) use breakage::{BreakSummary, break_design};
pub(crate) use check::Check;
pub(crate) use comparison::{Comparison, Finding, Weakness};
pub(crate) use estimate::Estimate;
pub(crate) use late::LateCall;
pub(crate) use meter::Meter;
pub(crate) use probe::Caution;
pub(crate) use reconciliation::{MatchResult, Reconciliation, StoredTask, StoredTasks};
pub(crate) use schedule::Counterexample;
pub(crate) use search::{Search, Tried};
pub(crate) use sweep::Sweep;
pub(crate) use vary::Combination;
pub(crate) use walk::{RETRIES_AT_EACH_END, Wanted};
