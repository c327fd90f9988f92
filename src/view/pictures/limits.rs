//! What holds a client back: the retry budget's token bucket, and the circuit breaker.

use super::chart::{Bar, Chart, ChartSize, Shade};
use super::load::{Merge, OverTime};
use super::table::{RowState, Table, TableRow};
use crate::base::text::phrase::{FullAndBrief, Phrase, Tone};
use crate::base::text::{clip, counted, grouped};
use crate::engine::event::{BreakerChange, CallId, ClientEvent, Ending, Event, Kind};
use crate::engine::scenario::{Limit, OperationId, Span, Time};
use crate::engine::sim::Budget;
use crate::engine::trace::{Fact, Trace};
use crate::view::side::SideView;

const FULL: f64 = Budget::CAPACITY as f64;

/// All operations share both limits, so some operations picked from a crowd cannot show them.
pub(super) fn are_set(trace: &Trace) -> bool {
    let client = &trace.scenario().settings.client;
    (client.budget != Limit::Unlimited || client.breaker != Limit::Unlimited)
        && !trace.is_excerpt()
        && trace.knows(Fact::Client)
}

/// Both limits, after the events so far.
struct Limits<'a> {
    trace: &'a Trace,
    budget: Budget,
    /// One for each service.
    breakers: Vec<Breaker>,
    denied_retries: u64,
    blocked_calls: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Breaker {
    Closed,
    Open { until: Time },
    HalfOpen { trial: (OperationId, CallId), until: Time },
}

impl<'a> Limits<'a> {
    fn new(trace: &'a Trace) -> Self {
        let (budget, breakers) = (trace.scenario().settings.client.budget, trace.services().len());
        let (budget, breakers) = (Budget::new(budget), vec![Breaker::Closed; breakers]);
        Self { trace, budget, breakers, denied_retries: 0, blocked_calls: 0 }
    }

    fn observe(&mut self, event: &Event) {
        let Kind::Client(call, happening) = event.kind else { return };
        let (client, call) = (&self.trace.scenario().settings.client, (event.operation, call));
        self.budget.follow(happening, client.budget_from);
        let ending = match happening {
            ClientEvent::Breaker(change) => {
                let until = event.at + client.breaker_wait;
                self.breakers[self.trace.service_index(event.origin())] = match change {
                    BreakerChange::Opened => Breaker::Open { until },
                    BreakerChange::Trial => Breaker::HalfOpen { trial: call, until },
                    BreakerChange::Closed => Breaker::Closed,
                };
                return;
            }
            ClientEvent::StepEnded { ending, .. } | ClientEvent::Ended { ending, .. } => Some(ending),
            ClientEvent::Waiting { .. } => None,
            _ => return,
        };
        self.denied_retries += u64::from(ending == Some(Ending::BudgetSpent));
        self.blocked_calls += u64::from(ending == Some(Ending::BreakerOpen));
        // An attempt is over. If it was a trial, it has not closed its breaker.
        for breaker in &mut self.breakers {
            if let Breaker::HalfOpen { trial, until } = *breaker
                && trial == call
            {
                *breaker = Breaker::Open { until };
            }
        }
    }

    /// Half-open is brief, so it outranks open.
    fn breaker(&self) -> Breaker {
        self.breakers.iter().copied().fold(Breaker::Closed, Breaker::max)
    }
}

impl Breaker {
    fn name(self) -> (Tone, &'static str) {
        match self {
            Self::Closed => (Tone::Good, "closed"),
            Self::Open { .. } => (Tone::Bad, "open"),
            Self::HalfOpen { .. } => (Tone::Caution, "half-open"),
        }
    }
}

/// Rounded down, so that it says 1 only if there is a retry to be had.
fn tokens(tokens: f64) -> String {
    format!("{} of {FULL}", (tokens * 10.0).floor() / 10.0)
}

pub(super) fn table(side: &SideView, beats: usize, now: Time) -> Option<Table> {
    let (trace, client) = (side.trace(), &side.scenario().settings.client);
    let mut limits = are_set(trace).then(|| Limits::new(trace))?;
    side.events_within(beats).for_each(|event| limits.observe(event));
    let mut rows = Vec::new();
    if client.budget != Limit::Unlimited {
        let level = limits.budget.tokens();
        let gauge = "▰".repeat(level as usize) + &"▱".repeat(Budget::CAPACITY as usize - level as usize);
        let row = TableRow::new(RowState::Committed, "retry tokens").with_value(FullAndBrief::new(tokens(level), ""));
        rows.push(row.with_note(if level < 1.0 { Tone::Bad } else { Tone::Plain }, &gauge, &gauge));
    }
    for (service, breaker) in
        trace.services().iter().zip(&limits.breakers).filter(|_| client.breaker != Limit::Unlimited)
    {
        let whose = if limits.breakers.len() > 1 { clip(&service.label, 12) } else { "circuit".to_owned() };
        let (tone, name) = breaker.name();
        let note = match *breaker {
            Breaker::Open { until } if now < until => format!("{name}, {} left", (until - now).spoken()),
            _ => name.to_owned(),
        };
        rows.push(TableRow::new(RowState::Marker, format!("{whose} breaker")).with_note(tone, &note, name));
    }
    Some(Table::new(clip(&side.scenario().settings.names.client, 16), rows))
}

/// Both limits in each bin of a crowd's time.
#[derive(Clone, Debug)]
pub(in crate::view) struct LimitsByBin(Vec<BinLimits>);

#[derive(Clone, Copy, Debug)]
struct BinLimits {
    /// At any time within the bin. The rest is as the bin ends.
    was_open: bool,
    was_half_open: bool,
    breaker: Breaker,
    tokens: f64,
    denied_retries: u64,
    blocked_calls: u64,
}

impl LimitsByBin {
    /// `None` if the client has neither limit.
    pub(in crate::view) fn new(trace: &Trace, bin_length: Span, count: usize) -> Option<Self> {
        let (mut limits, mut events) = (are_set(trace).then(|| Limits::new(trace))?, trace.events().iter().peekable());
        let bin = |bin: u64| {
            let (mut was_open, mut was_half_open) = (false, false);
            let mut note = |limits: &Limits| {
                was_open |= matches!(limits.breaker(), Breaker::Open { .. });
                was_half_open |= matches!(limits.breaker(), Breaker::HalfOpen { .. });
            };
            note(&limits);
            while let Some(event) = events.next_if(|event| event.at.elapsed() < bin_length * bin) {
                limits.observe(event);
                if let Kind::Client(_, ClientEvent::Breaker(_)) = event.kind {
                    note(&limits);
                }
            }
            note(&limits);
            let (breaker, tokens) = (limits.breaker(), limits.budget.tokens());
            let Limits { denied_retries, blocked_calls, .. } = limits;
            BinLimits { was_open, was_half_open, breaker, tokens, denied_retries, blocked_calls }
        };
        Some(Self((1..=count as u64).map(bin).collect()))
    }
}

/// A chart for each limit that either side has. It is empty for a side that lacks the limit.
pub(super) fn charts(over_time: OverTime) -> Vec<Chart> {
    let chart = |name, layers, is_set: fn(&Trace) -> bool, look: &Look| {
        over_time.crowd.sides().values().find(|it| it.limits().is_some() && is_set(it.trace()))?;
        let bins = over_time.series.limits().filter(|_| is_set(over_time.series.trace())).map_or(&[][..], |it| &it.0);
        let bars: Vec<_> = bins.iter().map(look.bar).collect();
        let remark = match bins.get(..over_time.step) {
            _ if bins.is_empty() => Phrase::new(Tone::Faint, "none").into(),
            Some([.., bin]) => {
                let (state, count, what) = (look.remark)(bin);
                let with = |blocked: String| match count {
                    0 => state.clone(),
                    _ => state.clone().then(Tone::Plain, format!(", {blocked} blocked")),
                };
                [with(counted(count, what)), with(grouped(count)), state].into()
            }
            _ => Phrase::default().into(),
        };
        Some(Chart { size: look.size, remark: Some(remark), ..over_time.chart(name, layers, &bars, look.merge) })
    };
    let states = vec![(Shade::Bad, "open"), (Shade::Caution, "half-open"), (Shade::Good, "closed")];
    let level = vec![(Shade::Usual, ""), (Shade::Empty, "")];
    let breaker = chart("breaker", states, |it| it.scenario().settings.client.breaker != Limit::Unlimited, &BREAKER);
    let bucket = chart("retry tokens", level, |it| it.scenario().settings.client.budget != Limit::Unlimited, &BUCKET);
    breaker.into_iter().chain(bucket).collect()
}

/// How one limit is charted.
struct Look {
    size: ChartSize,
    bar: fn(&BinLimits) -> Bar,
    merge: Merge,
    /// Its state, and how many of what it has blocked.
    remark: fn(&BinLimits) -> (Phrase, u64, &'static str),
}

const BREAKER: Look = Look {
    size: ChartSize::Strip,
    bar: |bin| [bin.was_open.into(), bin.was_half_open.into(), 0.0],
    merge: breaker_state,
    remark: |bin| {
        let (tone, name) = bin.breaker.name();
        (Phrase::new(tone, name), bin.blocked_calls, "call")
    },
};

/// Half-open is brief, so it gets a whole bar, but only after the open state before it has had one.
fn breaker_state(bins: &[Bar], previous: Bar) -> Option<Bar> {
    const OPEN: Bar = [1.0, 0.0, 0.0];
    const HALF_OPEN: Bar = [0.0, 1.0, 0.0];
    const CLOSED: Bar = [0.0, 0.0, 1.0];
    let [was_open, was_half_open] = [0, 1].map(|layer| bins.iter().any(|bin| bin[layer] > 0.0));
    (!bins.is_empty()).then_some(match (was_open, was_half_open) {
        (true, true) if previous == OPEN => HALF_OPEN,
        (true, _) => OPEN,
        (false, true) => HALF_OPEN,
        (false, false) => CLOSED,
    })
}

const BUCKET: Look = Look {
    size: ChartSize::Small,
    bar: |bin| [bin.tokens, FULL - bin.tokens, 0.0],
    merge: |bins, _| bins.iter().copied().min_by(|[a, ..], [b, ..]| a.total_cmp(b)),
    remark: |bin| {
        let tone = if bin.tokens < 1.0 { Tone::Bad } else { Tone::Plain };
        (Phrase::new(tone, tokens(bin.tokens)), bin.denied_retries, "retry")
    },
};
