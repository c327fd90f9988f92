//! A run with too many operations for timelines, as series over equal bins of time.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::clock::{Clock, Pace};
use super::pictures::{Latencies, LimitsByBin};
use super::score::{Summary, judgement};
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::base::text::{counted, grouped, listed};
use crate::engine::event::{CallId, ClientEvent, Ending, Kind, Sender, StoreEvent, TransportEvent};
use crate::engine::scenario::{
    Count, Limit, OperationId, OperationKind, Problem, Service, Side, Sides, Span, Time, Told,
};
use crate::engine::sim::Observer;
use crate::engine::trace::{Outcome, Trace, Verdict};
use crate::view::tone;

const MAX_BINS: u64 = 120;

/// One side or two of a large run, on one scale of time.
#[derive(Clone, Debug)]
pub(crate) struct Crowd {
    sides: Sides<Series>,
    bin_length: Span,
    clock: Clock,
}

/// One side of a crowd, bin by bin.
#[derive(Clone, Debug)]
pub(crate) struct Series {
    trace: Arc<Trace>,
    bins: Vec<Bin>,
    latencies: Latencies,
    limits: Option<LimitsByBin>,
    problem_counts: Vec<(Problem, u64)>,
}

/// What happened in one stretch of time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bin {
    /// Requests that were their operation's first, and all others.
    pub first_requests: u64,
    pub retries: u64,
    /// Calls that an open circuit breaker ended.
    pub blocked: u64,
    /// The most requests within the time that one takes to serve.
    pub burst: u64,
    /// Operations first told done.
    pub successes: u64,
    /// Replies of success that came after the client had stopped waiting.
    pub late_successes: u64,
    /// The longest that the queue was.
    pub queue: u64,
    pub so_far: Totals,
}

/// Totals from the start of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totals {
    /// Operations that have started.
    pub meant: u64,
    pub requests: u64,
    pub done: u64,
    pub stored: u64,
    /// The writes that those operations mean, and those made that have not been undone.
    pub writes_meant: u64,
    pub writes: u64,
    /// Operations written more than once.
    pub duplicated: u64,
}

impl Crowd {
    pub(crate) fn new(traces: Sides<Arc<Trace>>) -> Self {
        let end = traces.values().map(|trace| trace.end().micros()).max().unwrap_or(0);
        let round_lengths = (3..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let length = round_lengths.into_iter().find(|length| end / length < MAX_BINS).unwrap_or(u64::MAX);
        let (bin_length, bins) = (Span::from_micros(length), end / length + 1);
        let times = (1..=bins).map(|bin| Time::ZERO + bin_length * bin).collect();
        let has_histograms = traces.values().any(|trace| Latencies::matter_in(trace.scenario()));
        let sides = traces.map(|trace| Series::new(trace, bin_length, bins as usize, has_histograms));
        Self { sides, bin_length, clock: Clock::new(times, Pace::Flowing) }
    }

    pub(crate) fn sides(&self) -> &Sides<Series> {
        &self.sides
    }

    pub(crate) fn side(&self, side: Side) -> &Series {
        self.sides.get(side)
    }

    /// It has a step at the end of each bin.
    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The first step at which the two sides do different things.
    pub(crate) fn parting(&self) -> Option<usize> {
        let (a, b) = (self.sides.a.trace.events(), self.sides.b.as_ref()?.trace.events());
        let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
        let at = [a, b].into_iter().filter_map(|events| Some(events.get(shared)?.at)).min()?;
        Some((at.micros() / self.bin_length.micros()) as usize + 1)
    }

    /// A count within one bin, as so many a second.
    pub(crate) fn rate(&self, count: u64) -> f64 {
        count as f64 * 1e3 / self.bin_length.millis()
    }

    /// Some of a bin's requests, as so many a second. If the whole bin is one burst that is too large for the
    /// workers, the rate is the burst's, so that averaging does not hide it.
    pub(crate) fn request_rate(&self, series: &Series, bin: &Bin, count: u64) -> f64 {
        let in_burst = |count: u64| count as f64 * 1e3 / series.trace.services()[0].store.work.millis();
        let all = bin.requests();
        match series.capacity() {
            Some(capacity) if bin.burst >= all && in_burst(all) > capacity.max(self.rate(all)) => in_burst(count),
            _ => self.rate(count),
        }
    }

    /// What a side is going through in the bin that `step` ends.
    pub(crate) fn narration(&self, side: Side, step: usize) -> String {
        let series = self.side(side);
        let Some(bin) = series.bins[..step].last() else { return String::new() };
        if step == series.bins.len() {
            return series.verdict();
        }
        let (from, until) = (self.clock.after(step - 1).now, self.clock.after(step).now);
        let is_out = series.outage().is_some_and(|outage| outage.start < until && from < outage.end);
        let requests = bin.requests();
        let is_overloaded =
            series.capacity().is_some_and(|capacity| self.request_rate(series, bin, requests) > capacity);
        let timeout = series.trace.scenario().settings.client.timeout;
        let is_slow = series.capacity().is_some_and(|capacity| bin.queue as f64 / capacity > timeout.millis() / 1e3);
        if requests == 0 && bin.successes == 0 && bin.queue == 0 && !is_out {
            return "No request is sent.".to_owned();
        }
        let causes = [
            (is_out, "The store is down. "),
            (bin.queue > 0 && bin.successes == 0 && is_slow, "Every reply comes after its timeout. "),
            (is_overloaded, "The store is overloaded. "),
            (bin.queue > 0, "Requests wait in the queue. "),
        ];
        let cause = causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause)).unwrap_or_default();
        let first = counted(bin.first_requests, "new request");
        let [retries, done] = [bin.retries, bin.successes].map(grouped);
        format!("{cause}Last {}: {first}, {retries} retried, {done} done.", self.bin_length.spoken())
    }
}

impl Bin {
    pub(crate) fn requests(&self) -> u64 {
        self.first_requests + self.retries
    }
}

impl Series {
    fn new(trace: Arc<Trace>, bin_length: Span, count: usize, has_histograms: bool) -> Self {
        let mut verdict = trace.verdict_at_start();
        let (mut bins, mut latencies) =
            (Vec::with_capacity(count), Latencies::new(verdict.outcomes().len(), has_histograms));
        let (mut so_far, mut queue) = (Totals::default(), 0u64);
        let (work, mut recent) = (trace.services()[0].store.work, VecDeque::new());
        let mut events = trace.events().iter().peekable();
        for index in 0..count as u64 {
            let mut bin = Bin { queue, ..Bin::default() };
            while let Some(event) = events.next_if(|event| event.at.micros() / bin_length.micros() <= index) {
                let before = *verdict.outcome(event.operation);
                verdict.observe(event);
                latencies.observe(event);
                match event.kind {
                    Kind::Client(CallId(1), ClientEvent::Called(_)) => {
                        so_far.meant += 1;
                        so_far.writes_meant += writes_meant(&trace, event.operation);
                    }
                    Kind::Client(_, ClientEvent::Ended { told: Told::Done, .. }) if before.told != Some(Told::Done) => {
                        bin.successes += 1;
                    }
                    Kind::Client(_, ClientEvent::Ended { ending: Ending::BreakerOpen, .. }) => bin.blocked += 1,
                    Kind::Client(_, ClientEvent::Ignored { reply, .. }) => {
                        let is_wanted = before.told != Some(Told::Done);
                        bin.late_successes += u64::from(is_wanted && reply.status.is_success());
                    }
                    Kind::Transport(_, TransportEvent::Departed { sender: Sender::Network, .. }) => {}
                    Kind::Transport(request, TransportEvent::Departed { .. }) => {
                        if request.number() == 1 {
                            bin.first_requests += 1;
                        } else {
                            bin.retries += 1;
                        }
                        while recent.pop_front_if(|sent: &mut Time| event.at - *sent >= work).is_some() {}
                        recent.push_back(event.at);
                        bin.burst = bin.burst.max(recent.len() as u64);
                    }
                    Kind::Store(_, StoreEvent::Queued { .. }) => {
                        queue += 1;
                        bin.queue = bin.queue.max(queue);
                    }
                    Kind::Store(_, StoreEvent::Dequeued { .. }) => queue = queue.saturating_sub(1),
                    Kind::Store(_, StoreEvent::Wrote { .. }) => {
                        let is_duplicate = |outcome: &Outcome| outcome.lasting_problems().contains(Problem::Duplicate);
                        so_far.duplicated +=
                            u64::from(!is_duplicate(&before) && is_duplicate(verdict.outcome(event.operation)));
                    }
                    _ => {}
                }
            }
            so_far.writes = verdict.counts[Count::Writes].saturating_sub(verdict.counts[Count::Undone]);
            so_far.done += bin.successes;
            (so_far.requests, so_far.stored) = (verdict.counts[Count::Requests], verdict.counts[Count::Stored]);
            bins.push(Bin { so_far, ..bin });
            latencies.end_bin();
        }
        let problem_counts = trace.verdict().map(Verdict::problem_counts).unwrap_or_default();
        Self { bins, latencies, limits: LimitsByBin::new(&trace, bin_length, count), problem_counts, trace }
    }

    pub(crate) fn trace(&self) -> &Arc<Trace> {
        &self.trace
    }

    pub(crate) fn bins(&self) -> &[Bin] {
        &self.bins
    }

    pub(super) fn latencies(&self) -> &Latencies {
        &self.latencies
    }

    pub(super) fn limits(&self) -> Option<&LimitsByBin> {
        self.limits.as_ref()
    }

    pub(crate) fn summary(&self, step: usize) -> Summary {
        let (scenario, Totals { meant, stored, done, requests, .. }) = (self.trace.scenario(), self.standing(step));
        // Reads store nothing, and a workflow stores things of several kinds, so those are counted as they succeed.
        let (headline, name, count) = match scenario.only_reads() || scenario.has_several_steps() {
            true => (format!("DONE {}", grouped(done)), "  requests ", requests),
            false => (format!("STORED {}", grouped(stored)), "  succeeded ", done),
        };
        let meant = Phrase::new(Tone::Faint, "intended ").then(Tone::Strong, grouped(meant));
        let account = meant.then(Tone::Faint, name).then(Tone::Plain, grouped(count));
        let (tone, judgement) = self.judgement(step);
        Summary { tone, count: None, headline, judgement, facts: [account.into(), self.latency(step)] }
    }

    pub(crate) fn problem_counts(&self) -> &[(Problem, u64)] {
        &self.problem_counts
    }

    pub(crate) fn standing(&self, step: usize) -> Totals {
        self.bins[..step].last().map(|bin| bin.so_far).unwrap_or_default()
    }

    /// The requests a second that the workers can serve, if there is one service and it has a limit.
    pub(crate) fn capacity(&self) -> Option<f64> {
        let [Service { store, .. }] = self.trace.services() else { return None };
        let Limit::At(workers) = store.workers else { return None };
        (store.work > Span::ZERO).then(|| f64::from(workers) * 1e3 / store.work.millis())
    }

    pub(crate) fn outage(&self) -> Option<Range<Time>> {
        let outage = &self.trace.scenario().settings.outage;
        (outage.lasts > Span::ZERO).then(|| Time::ZERO + outage.at..Time::ZERO + outage.at + outage.lasts)
    }

    /// "successes took p50 50ms  p90 …". Those that failed are in no percentile, so every wording says so.
    pub(crate) fn latency(&self, step: usize) -> Wordings {
        let percentile = |percent| Some((percent, self.latencies.successes.percentile(step, percent)?));
        let [Some(p50), Some(p90), Some(p99)] = [50, 90, 99].map(percentile) else {
            return Phrase::new(Tone::Faint, "none done yet").into();
        };
        let part = |(percent, span): &(usize, Span)| {
            Phrase::new(Tone::Faint, format!("p{percent} ")).then(Tone::Plain, span.spoken().replace(' ', ""))
        };
        let line =
            |lead, parts: &[_], gap| Phrase::new(Tone::Faint, lead).and(Phrase::joined(parts.iter().map(part), gap));
        let all = [p50, p90, p99];
        [
            line("successes took  ", &all, "  "),
            line("successes ", &all, " "),
            line("successes ", &[p50, p99], " "),
            line("successes ", &[p99], " "),
        ]
        .into()
    }

    /// "✕ 40 unfinished", "✓ as intended", or nothing yet.
    pub(crate) fn judgement(&self, step: usize) -> (Tone, Phrase) {
        let duplicates = [(Problem::Duplicate, self.standing(step).duplicated)];
        let is_final = step == self.bins.len();
        let certain = if is_final { self.problem_counts() } else { &duplicates };
        let certain = certain.iter().filter(|(_, count)| *count > 0);
        let tone = tone::of_verdict(certain.clone().map(|(problem, _)| *problem).collect(), is_final);
        (tone, judgement(tone, certain.map(|(problem, count)| format!("{} {problem}", grouped(count)))))
    }

    fn verdict(&self) -> String {
        let problems = self.problem_counts();
        let Totals { meant, requests, .. } = self.standing(self.bins.len());
        let found = problems.iter().map(|(problem, count)| {
            format!("{} {} {}", grouped(count), if *count == 1 { "was" } else { "were" }, problem.meaning())
        });
        let result = if problems.is_empty() {
            "Every operation succeeded".to_owned()
        } else {
            format!("Of these operations, {}", listed(found, "and"))
        };
        format!("The end: {} sent {}. {result}.", counted(meant, "operation"), counted(requests, "request"))
    }
}

fn writes_meant(trace: &Trace, operation: OperationId) -> u64 {
    match &trace.scenario().steps[..] {
        [] => u64::from(trace.operation(operation).kind != OperationKind::Read),
        steps => steps.iter().filter(|step| !step.is_read()).count() as u64,
    }
}
