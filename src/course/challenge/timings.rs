//! How long a run's calls take, and what the run costs.

use std::fmt;

use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::engine::event::{CallId, ClientEvent, Event, Kind};
use crate::engine::scenario::{Count, Scenario, Span, Time, Told};
use crate::engine::sim::{Observer, Simulator};
use crate::engine::trace::Counts;

/// The load that one run puts on the store, and the longest that a caller waits in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RunCost {
    requests: u64,
    slowest_call: Span,
}

pub(super) struct Timings {
    /// For each operation, the time from its start to its first success.
    pub latencies: Vec<Option<Span>>,
    /// For each operation, when each of its calls began.
    starts: Vec<Vec<Time>>,
    slowest_call: Span,
    counts: Counts,
}

impl RunCost {
    pub(super) fn of(scenario: &Scenario, cancel: &Cancel) -> Result<Self> {
        let mut timings = Timings::new(scenario);
        Simulator::new(scenario, cancel)?.run_with(|event| timings.observe(event))?;
        Ok(timings.cost())
    }
}

impl fmt::Display for RunCost {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}, slowest call {}", counted(self.requests, "request"), self.slowest_call.spoken())
    }
}

impl Timings {
    pub(super) fn new(scenario: &Scenario) -> Self {
        let (latencies, starts) =
            (vec![None; scenario.operation_count()], vec![Vec::new(); scenario.operation_count()]);
        Self { latencies, starts, slowest_call: Span::ZERO, counts: Counts::default() }
    }

    pub(super) fn cost(&self) -> RunCost {
        RunCost { requests: self.counts[Count::Requests], slowest_call: self.slowest_call }
    }
}

impl Observer for Timings {
    fn observe(&mut self, event: &Event) {
        match event.kind {
            Kind::Client(_, ClientEvent::Called(_)) => self.starts[event.operation.index()].push(event.at),
            Kind::Client(CallId(number), ClientEvent::Ended { told, .. }) => {
                let starts = &self.starts[event.operation.index()];
                self.slowest_call = self.slowest_call.max(event.at - starts[number as usize - 1]);
                if told == Told::Done {
                    self.latencies[event.operation.index()].get_or_insert(event.at - starts[0]);
                }
            }
            _ => self.counts.observe(event),
        }
    }
}
