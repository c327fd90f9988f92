//! A limit on a rate, which lets a burst through.

use std::time::{Duration, Instant};

/// So many requests are allowed at once, and then one in each [`INTERVAL`].
const BURST: u32 = 100;
const INTERVAL: Duration = Duration::from_millis(100);

/// What is left of that to one party.
#[derive(Default)]
pub(super) struct Allowance {
    /// When all that has been spent will have come back.
    whole_at: Option<Instant>,
}

impl Allowance {
    /// A request that is refused costs nothing.
    pub(super) fn spend(&mut self, now: Instant) -> bool {
        let whole_at = self.whole_at.map_or(now, |whole_at| whole_at.max(now)) + INTERVAL;
        let is_allowed = whole_at <= now + BURST * INTERVAL;
        if is_allowed {
            self.whole_at = Some(whole_at);
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_steady_rate() {
        let (mut allowance, start) = (Allowance::default(), Instant::now());
        let mut allowed_at =
            |seconds| (0..200).filter(|_| allowance.spend(start + Duration::from_secs(seconds))).count();
        assert_eq!([0, 0, 1, 3, 100].map(&mut allowed_at), [100, 0, 10, 20, 100]);
    }
}
