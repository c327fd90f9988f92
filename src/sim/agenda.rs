//! What is left to happen, in order of time and then of scheduling.

use std::collections::VecDeque;
use std::mem;

use super::client::CallRef;
use crate::event::Cause;
use crate::scenario::{OperationId, Time};
use crate::store::{self, Ticket};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timer {
    Call(OperationId, Cause),
    WaitOver(CallRef),
    PersonAnswers(CallRef),
    ReadArrives(CallRef),
    ReadReturns(CallRef),
    ClientTimeout(Ticket),
    ProxyTimeout(Ticket),
    RequestArrives(Ticket),
    RequestLost(Ticket),
    ReplyArrives(Ticket),
    ReplyLost(Ticket),
    Store(store::Timer),
}

/// An emptied bucket keeps room for this many, so that a crowd's memory is not held once for each bucket.
const KEPT_ROOM: usize = 4_096;

/// A radix heap, which can be used because time only moves on.
///
/// It reads and writes memory in order, where a binary heap of a million timers misses the cache at
/// every level. Timers for one instant always share a bucket, so they keep their order.
#[derive(Debug)]
pub(super) struct Agenda {
    now: Time,
    due: VecDeque<Timer>,
    /// Bucket n has the times whose highest bit that differs from `now` is bit n.
    buckets: [Vec<(Time, Timer)>; u64::BITS as usize],
    /// A bit for each bucket that is not empty.
    filled: u64,
}

impl Default for Agenda {
    fn default() -> Self {
        Self { now: Time::ZERO, due: VecDeque::new(), buckets: [const { Vec::new() }; _], filled: 0 }
    }
}

impl Agenda {
    pub(crate) fn clear(&mut self) {
        // Only a run that was stopped leaves anything behind.
        if self.filled != 0 || !self.due.is_empty() {
            *self = Self::default();
        }
        self.now = Time::ZERO;
    }

    #[inline(always)]
    pub(crate) fn schedule(&mut self, at: Time, timer: Timer) {
        debug_assert!(at >= self.now);
        match (at.micros() ^ self.now.micros()).checked_ilog2() {
            None => self.due.push_back(timer),
            Some(bit) => {
                self.buckets[bit as usize].push((at, timer));
                self.filled |= 1 << bit;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<(Time, Timer)> {
        if self.due.is_empty() {
            let bit = self.filled.trailing_zeros() as usize;
            let soonest = self.buckets.get_mut(bit)?;
            self.filled ^= 1 << bit;
            if let [only] = soonest[..] {
                soonest.clear();
                self.now = only.0;
                return Some(only);
            }
            self.spread(bit);
        }
        self.due.pop_front().map(|timer| (self.now, timer))
    }

    /// Moves on to a bucket's first time, which sends all of its timers to lower buckets or makes them due.
    fn spread(&mut self, bit: usize) {
        let mut bucket = mem::take(&mut self.buckets[bit]);
        self.now = bucket.iter().map(|(at, _)| *at).min().unwrap_or(self.now);
        bucket.drain(..).for_each(|(at, timer)| self.schedule(at, timer));
        bucket.shrink_to(KEPT_ROOM);
        self.buckets[bit] = bucket;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::scenario::{Span, strategy};

    proptest! {
        #![proptest_config(strategy::seeded(128))]

        #[test]
        fn timers_fire_by_time_and_then_in_order(rounds in vec(vec((0..4u64, 0..64u32), 0..5), 0..60)) {
            let (mut agenda, mut model) = (Agenda::default(), BTreeSet::new());
            let (mut now, mut tickets) = (Time::ZERO, 0..);
            for round in rounds.into_iter().chain(std::iter::repeat_n(Vec::new(), 240)) {
                for ((amount, shift), ticket) in round.into_iter().zip(&mut tickets) {
                    let at = now + Span::from_micros(amount << shift);
                    agenda.schedule(at, Timer::ReplyLost(Ticket(ticket)));
                    model.insert((at, ticket));
                }
                let expected = model.pop_first();
                now = expected.map_or(now, |(at, _)| at);
                prop_assert_eq!(agenda.next(), expected.map(|(at, ticket)| (at, Timer::ReplyLost(Ticket(ticket)))));
            }
        }
    }
}
