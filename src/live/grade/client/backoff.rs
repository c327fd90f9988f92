//! Whether a client's waits show that it does not back off.
//!
//! Full jitter can make any wait tiny, and no measurement is exact. So runs vote, until one side leads.

use super::stopwatch::Wait;
use crate::engine::scenario::Span;

/// A wait that is shorter than this is only the time to send the next request.
const NO_WAIT: Span = Span::from_millis(10);
/// With this many waits, the later ones must have doubled, or be at least [`LONG_ENOUGH`].
const MANY_WAITS: usize = 10;
const LONG_ENOUGH: Span = Span::from_millis(500);

const LEAD_TO_PASS: i32 = 3;
const LEAD_TO_FAIL: i32 = 5;
const MAX_RUNS: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    BacksOff,
    /// With the length of its later waits.
    TooQuick(Span),
    Unclear,
}

#[derive(Default)]
pub(super) struct Votes {
    runs: u32,
    /// How many more runs had waits that were too short than had not.
    lead: i32,
}

impl Votes {
    /// Counts the waits of one run. Gives the verdict, unless another run is needed.
    pub(super) fn add(&mut self, waits: &[Wait]) -> Option<Pace> {
        // One immediate retry is a common and harmless design.
        if waits.len() < 2 {
            return Some(Pace::BacksOff);
        }
        let (earlier, later) = waits.split_at(waits.len() / 2);
        let (earlier, later) = (median(earlier), median(later));
        let keeps_pace = waits.len() >= MANY_WAITS && later.max < LONG_ENOUGH.min(earlier.max + earlier.max + NO_WAIT);
        self.runs += 1;
        if later.max < NO_WAIT || keeps_pace {
            self.lead += 1;
        } else if later.min >= NO_WAIT {
            self.lead -= 1;
        }
        if later.min >= LONG_ENOUGH || self.lead <= -LEAD_TO_PASS {
            Some(Pace::BacksOff)
        } else if self.lead >= LEAD_TO_FAIL {
            Some(Pace::TooQuick(later.max))
        } else {
            (self.runs == MAX_RUNS).then_some(Pace::Unclear)
        }
    }
}

fn median(waits: &[Wait]) -> Wait {
    let of = |bound: fn(&Wait) -> Span| {
        let mut sorted: Vec<_> = waits.iter().map(bound).collect();
        sorted.sort();
        sorted[sorted.len() / 2]
    };
    Wait { min: of(|wait| wait.min), max: of(|wait| wait.max) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The verdict on runs whose waits, in milliseconds, repeat in this order, and the number of runs that it took.
    fn verdict(runs: &[&[u64]]) -> (&'static str, u32) {
        let mut votes = Votes::default();
        let spans = |waits: &[u64]| {
            waits.iter().copied().map(Span::from_millis).map(|it| Wait { min: it, max: it }).collect::<Vec<_>>()
        };
        let verdict = runs.iter().cycle().find_map(|waits| votes.add(&spans(waits))).unwrap();
        let result = match verdict {
            Pace::BacksOff => "pass",
            Pace::TooQuick(_) => "fail",
            Pace::Unclear => "not-judged",
        };
        (result, votes.runs)
    }

    #[test]
    fn no_wait_fails_and_so_does_a_quick_steady_pace() {
        assert_eq!([verdict(&[&[2, 1]]), verdict(&[&[20; 44]])], [("fail", 5); 2]);
    }

    #[test]
    fn long_waits_and_a_single_retry_pass_at_once() {
        assert_eq!(
            [verdict(&[&[1_000; 15]]), verdict(&[&[0]]), verdict(&[&[]])],
            [("pass", 1), ("pass", 0), ("pass", 0)]
        );
    }

    #[test]
    fn a_run_in_which_the_grader_was_kept_waiting_has_no_vote() {
        let (mut votes, wait) = (Votes::default(), Wait { min: Span::ZERO, max: Span::from_millis(90) });
        assert!((0..10).all(|_| votes.add(&[wait; 3]).is_none()));
    }

    #[test]
    fn neither_unlucky_jitter_nor_a_busy_moment_decides() {
        assert_eq!(verdict(&[&[3, 8], &[40, 90], &[7, 30], &[20, 60]]).0, "pass");
        assert_eq!(verdict(&[&[1, 80], &[1, 1], &[2, 1], &[30, 1]]).0, "fail");
        assert_eq!(verdict(&[&[1, 1], &[1, 20]]), ("not-judged", MAX_RUNS));
    }
}
