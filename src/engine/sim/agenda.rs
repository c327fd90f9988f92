//! What is left to happen, in order of time and then of scheduling.

use std::collections::VecDeque;
use std::mem;

use crate::engine::scenario::Time;

/// An emptied bucket keeps room for this many, so that a crowd's memory is not held once for each bucket.
const KEPT_ROOM: usize = 4_096;
const BUCKETS: usize = u64::BITS as usize;

/// The timers that have yet to fire.
///
/// It is a radix heap, which can be used because time only moves on. That reads and writes memory in
/// order, where a binary heap of a million timers misses the cache at every level. Timers for one
/// instant always share a bucket, so they keep their order.
#[derive(Debug)]
pub(crate) struct Agenda<T> {
    now: Time,
    due: VecDeque<T>,
    /// Bucket n has the times whose highest bit that differs from `now` is bit n.
    buckets: [Vec<(Time, T)>; BUCKETS],
    /// The earliest time in each bucket that is filled.
    earliest: [Time; BUCKETS],
    /// A bit for each bucket that is not empty.
    filled: u64,
}

impl<T> Default for Agenda<T> {
    fn default() -> Self {
        Self {
            now: Time::ZERO,
            due: VecDeque::new(),
            buckets: [const { Vec::new() }; _],
            earliest: [Time::NEVER; _],
            filled: 0,
        }
    }
}

impl<T> Agenda<T> {
    pub(crate) fn clear(&mut self) {
        // Only a run that was stopped leaves anything behind.
        if self.filled != 0 || !self.due.is_empty() {
            *self = Self::default();
        }
        self.now = Time::ZERO;
    }

    #[inline(always)]
    pub(crate) fn schedule(&mut self, at: Time, timer: T) {
        assert!(at >= self.now, "a timer was set in the past");
        match (at.micros() ^ self.now.micros()).checked_ilog2() {
            None => self.due.push_back(timer),
            Some(bit) => {
                let (bucket, earliest) = (&mut self.buckets[bit as usize], &mut self.earliest[bit as usize]);
                *earliest = if bucket.is_empty() { at } else { at.min(*earliest) };
                bucket.push((at, timer));
                self.filled |= 1 << bit;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<(Time, T)> {
        if self.due.is_empty() {
            let bit = self.filled.trailing_zeros() as usize;
            let soonest = self.buckets.get_mut(bit)?;
            self.filled ^= 1 << bit;
            if soonest.len() == 1 {
                let only = soonest.pop()?;
                self.now = only.0;
                return Some(only);
            }
            self.spread(bit);
        }
        self.due.pop_front().map(|timer| (self.now, timer))
    }

    /// In no order.
    pub(crate) fn timers(&self) -> impl Iterator<Item = &T> {
        self.due.iter().chain(self.buckets.iter().flatten().map(|(_, timer)| timer))
    }

    /// Moves on to a bucket's first time, which sends all of its timers to lower buckets or makes them due.
    fn spread(&mut self, bit: usize) {
        let mut bucket = mem::take(&mut self.buckets[bit]);
        self.now = self.earliest[bit];
        for (at, timer) in bucket.drain(..) {
            self.schedule(at, timer);
        }
        bucket.shrink_to(KEPT_ROOM);
        self.buckets[bit] = bucket;
    }

    /// When the next timer fires.
    pub(crate) fn next_due(&self) -> Option<Time> {
        if self.due.is_empty() {
            self.earliest.get(self.filled.trailing_zeros() as usize).copied()
        } else {
            Some(self.now)
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::engine::scenario::{Span, strategy};

    proptest! {
        #![proptest_config(strategy::seeded(128))]

        #[test]
        fn timers_fire_by_time_and_then_in_order(rounds in vec(vec((0..4u64, 0..64u32), 0..5), 0..60)) {
            let (mut agenda, mut model) = (Agenda::default(), BTreeSet::new());
            let (mut now, mut tickets) = (Time::ZERO, 0..);
            for round in rounds.into_iter().chain(std::iter::repeat_n(Vec::new(), 240)) {
                for ((amount, shift), ticket) in round.into_iter().zip(&mut tickets) {
                    let at = now + Span::from_micros(amount << shift);
                    agenda.schedule(at, ticket);
                    model.insert((at, ticket));
                }
                let expected = model.pop_first();
                now = expected.map_or(now, |(at, _)| at);
                prop_assert_eq!(agenda.next_due(), expected.map(|(at, _)| at));
                prop_assert_eq!(agenda.next(), expected);
            }
        }
    }
}
