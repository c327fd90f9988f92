//! Many runs: the fault search and sweeps.

mod check;
mod estimate;
mod ledger;
mod meter;
mod probe;
mod schedule;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod timers;
mod vary;

pub(crate) use check::{Breakage, Check, break_design};
pub(crate) use estimate::Estimate;
pub(crate) use ledger::{Entry, Judgement, Ledger, Reconciliation};
pub(crate) use meter::Meter;
pub(crate) use probe::{Caution, Probe};
pub(crate) use schedule::Counterexample;
pub(crate) use search::{Search, Tried, Wanted};
pub(crate) use sweep::Sweep;
pub(crate) use vary::Combination;
