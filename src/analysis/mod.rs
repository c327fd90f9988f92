//! Many runs: the fault search and sweeps.

mod check;
mod estimate;
mod ledger;
mod probe;
mod progress;
mod schedule;
mod search;
mod sweep;
#[cfg(test)]
mod tests;
mod timers;
mod vary;

pub use check::{Breakage, Check, break_design};
pub use estimate::Estimate;
pub use ledger::{Entry, Judgement, Ledger, Reconciliation};
pub use probe::{Caution, Probe};
pub use progress::Progress;
pub use schedule::Counterexample;
pub use search::{Search, Tried, Wanted};
pub use sweep::Sweep;
pub use vary::Combination;
