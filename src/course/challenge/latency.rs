//! Limits on how long most of a run's operations may take.

use crate::base::input::{Word, words};
use crate::engine::scenario::Span;

words! {
    /// A share of a run's operations, taken from the quickest up.
    pub(super) enum Percentile as "percentile" {
        P50 = "p50",
        P90 = "p90",
        P99 = "p99",
    }
}

impl Percentile {
    fn percent(self) -> usize {
        match self {
            Self::P50 => 50,
            Self::P90 => 90,
            Self::P99 => 99,
        }
    }
}

/// The longest that a share of the operations may take to be told done.
#[derive(Clone, Copy, Debug)]
pub(super) struct LatencyLimit {
    pub percentile: Percentile,
    pub most: Span,
}

impl LatencyLimit {
    /// "finish 99% of operations within 200 ms".
    pub(super) fn demand(self) -> String {
        format!("finish {}% of operations within {}", self.percentile.percent(), self.most.spoken())
    }

    /// An operation that is never told done counts as the slowest, or giving up would be a way to pass.
    pub(super) fn excess(self, latencies: &[Option<Span>], whom: &str) -> Option<String> {
        let mut took: Vec<_> = latencies.iter().flatten().copied().collect();
        took.sort_unstable();
        let percent = self.percentile.percent();
        let rank = (latencies.len() * percent).div_ceil(100).checked_sub(1)?;
        let Some(took) = took.get(rank) else { return Some(format!("the success rate is below {percent}%{whom}")) };
        let (name, most) = (self.percentile.name(), self.most.spoken());
        (*took > self.most).then(|| format!("the {name} latency is {}{whom}, and the limit is {most}", took.spoken()))
    }
}
