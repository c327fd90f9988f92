//! What is left to happen, in order of time and then of scheduling.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::client::CallRef;
use crate::event::Cause;
use crate::scenario::{OperationId, Time};
use crate::store::{self, Ticket};

#[derive(Clone, Copy, Debug)]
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

#[derive(Debug, Default)]
pub(super) struct Agenda {
    /// Sooner than all of `later`. Most timers are the next to fire, and so never enter the heap.
    soonest: Option<Pending>,
    later: BinaryHeap<Pending>,
    scheduled: u32,
    timed_starts_taken: usize,
}

#[derive(Debug)]
struct Pending {
    at: Time,
    sequence: u32,
    timer: Timer,
}

impl Agenda {
    pub fn clear(&mut self) {
        self.soonest = None;
        self.later.clear();
        self.scheduled = 0;
        self.timed_starts_taken = 0;
    }

    #[inline(always)]
    pub fn schedule(&mut self, at: Time, timer: Timer) {
        let pending = Pending { at, sequence: self.scheduled, timer };
        self.scheduled += 1;
        if self.peek().is_some_and(|first| first.at <= at) {
            self.later.push(pending);
        } else if let Some(overtaken) = self.soonest.replace(pending) {
            self.later.push(overtaken);
        }
    }

    /// Timed starts stay in their sorted list, which keeps the heap small. They win every tie.
    #[inline(always)]
    pub fn next(&mut self, timed_starts: &[(Time, OperationId)]) -> Option<(Time, Timer)> {
        if let Some(&(at, operation)) = timed_starts.get(self.timed_starts_taken)
            && self.peek().is_none_or(|first| at <= first.at)
        {
            self.timed_starts_taken += 1;
            return Some((at, Timer::Call(operation, Cause::First)));
        }
        self.soonest.take().or_else(|| self.later.pop()).map(|pending| (pending.at, pending.timer))
    }

    fn peek(&self) -> Option<&Pending> {
        self.soonest.as_ref().or(self.later.peek())
    }
}

/// Reversed, because the heap gives its greatest first.
impl Ord for Pending {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.at, other.sequence).cmp(&(self.at, self.sequence))
    }
}

impl PartialOrd for Pending {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Pending {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Pending {}
