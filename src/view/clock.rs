//! The steps of a run, positions among them, and the pace at which they play.

use std::time::Duration;

use crate::course::RunPoint;
use crate::engine::scenario::{Span, Time};

/// Everything that is shown is a function of a run and one of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    /// How many steps have been taken.
    pub step: usize,
    /// From the time of that step to the time of the next.
    pub now: Time,
}

/// The time of each step of a run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Clock {
    times: Vec<Time>,
    pace: Pace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pace {
    /// Each step has a sentence to read.
    #[default]
    Narrated,
    Flowing,
}

impl Clock {
    pub(super) fn new(times: Vec<Time>, pace: Pace) -> Self {
        Self { times, pace }
    }

    pub(crate) fn steps(&self) -> usize {
        self.times.len()
    }

    /// The position just after a step, or the end if there are not so many.
    pub(crate) fn after(&self, step: usize) -> Position {
        let step = step.min(self.steps());
        Position { step, now: self.times[..step].last().copied().unwrap_or_default() }
    }

    pub(crate) fn end(&self) -> Position {
        self.after(self.steps())
    }

    pub(crate) fn is_end(&self, position: Position) -> bool {
        position.step >= self.steps()
    }

    /// With every step up to and at that time taken.
    pub(crate) fn at(&self, time: Time) -> Position {
        Position { step: self.times.partition_point(|step| *step <= time), now: time.min(self.end().now) }
    }

    pub(crate) fn at_point(&self, point: RunPoint) -> Position {
        match point {
            RunPoint::Start => Position::default(),
            // The last step is the verdict, which only the end gives away.
            RunPoint::After(time) => self.after(self.at(time).step.min(self.steps().saturating_sub(1))),
            RunPoint::End => self.end(),
        }
    }

    /// A `fraction` of the way in time from `from` to its next step, which is not yet taken.
    pub(crate) fn toward_next(&self, from: Position, fraction: f64) -> Position {
        let way = self.gap_after(from).micros() as f64;
        Position { now: from.now + Span::from_micros((way * fraction.clamp(0.0, 1.0)) as u64), ..from }
    }

    /// The position in this clock that is most like `position` in `other`.
    pub(crate) fn matching(&self, other: &Self, position: Position) -> Position {
        if position.step == 0 {
            return Position::default();
        }
        if other.is_end(position) {
            return self.end();
        }
        let before = |clock: &Self| clock.times.partition_point(|step| *step < position.now);
        let latest = self.at(position.now);
        Position { step: latest.step.min(before(self) + position.step.saturating_sub(before(other))), ..latest }
    }

    /// How long the way from `from` to its next step takes to play. Long waits are compressed.
    pub(crate) fn travel(&self, from: Position) -> Duration {
        Duration::from_millis(match (self.pace, self.gap_after(from).micros() / 1_000) {
            (Pace::Flowing, _) | (_, 0) => 0,
            (_, gap) => (900 + 70 * u64::from(gap.ilog2())).min(1_800),
        })
    }

    /// How long playing rests on a step. A sentence is read while the next thing is on its way, if anything is.
    pub(crate) fn dwell(&self, on: Position) -> Duration {
        Duration::from_millis(match self.pace {
            Pace::Narrated if self.travel(on).is_zero() => 1_200,
            Pace::Narrated => 200,
            Pace::Flowing => 120,
        })
    }

    fn gap_after(&self, position: Position) -> Span {
        self.after(position.step + 1).now - position.now
    }
}
