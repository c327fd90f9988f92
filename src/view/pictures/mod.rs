//! The thing that a run is about, at one position: a queue, a database's rows, a histogram, a circuit breaker.
//!
//! Every picture is a [`Table`] or a [`Chart`], so a renderer draws those two and knows nothing of what they show.
//! A run that is followed step by step has tables, and a crowd has charts.

mod board;
mod chart;
mod database;
mod latency;
mod limits;
mod load;
mod queue;
mod receipts;
mod stored;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use board::board_tables;
pub(crate) use chart::{Axis, Bar, Chart, ChartSize, Shade};
pub(super) use latency::Latencies;
pub(super) use limits::LimitsByBin;

pub(crate) use table::{RowState, Table, TableRow, TableSize};

use self::stored::Detail;
use super::crowd::{Crowd, Series};

use super::side::{Perspective, SideView};
use crate::engine::event::{Kind, Refusal, StoreEvent};
use crate::engine::scenario::settings::{Email, Receipts};
use crate::engine::scenario::{Side, Sides, Time};
use crate::engine::trace::Fact;

/// Which tables a run calls for, and the room that each takes by the end.
#[derive(Clone, Debug)]
pub(super) struct Tables {
    /// The same for both sides, so that they can be compared.
    detail: Detail,
    pub sizes: Sides<Vec<TableSize>>,
}

impl Tables {
    pub(super) fn new(sides: &Sides<SideView>) -> Self {
        let detail = sides.values().map(detail).fold(Detail::Stored, Detail::max);
        let sizes = |side: &SideView| {
            tables(side, detail, side.beats().len(), side.trace().end()).iter().map(|table| table.size).collect()
        };
        let mut sizes: Sides<Vec<TableSize>> = sides.as_ref().map(sizes);
        // Sides with the same tables look alike.
        if let Sides { a, b: Some(b) } = &mut sizes
            && a.len() == b.len()
        {
            for (a, b) in a.iter_mut().zip(b) {
                *a = a.union(*b);
                *b = *a;
            }
        }
        Self { detail, sizes }
    }

    /// They are not, if a count tells it.
    pub(super) fn are_the_story(&self) -> bool {
        self.detail > Detail::Stored
    }

    pub(super) fn at(&self, sides: &Sides<SideView>, side: Side, beats: usize, now: Time) -> Vec<Table> {
        let mut tables = tables(sides.get(side), self.detail, beats, now);
        for (table, size) in tables.iter_mut().zip(self.sizes.get(side)) {
            table.size = *size;
        }
        tables
    }
}

fn detail(side: &SideView) -> Detail {
    let (scenario, trace, store) = (side.scenario(), side.trace(), &side.trace().services()[0].store);
    let has_gap = |receipts| matches!(receipts, Receipts::AfterWrite | Receipts::BeforeWrite | Receipts::Claim);
    let tests_the_store = |kind| {
        matches!(
            kind,
            Kind::Store(_, StoreEvent::Crashed(_) | StoreEvent::Refused(Refusal::Claimed | Refusal::OtherText))
        )
    };
    if side.perspective() == Perspective::Client || !side.knows(Fact::Intent) {
        Detail::Stored
    } else if scenario.has_several_steps()
        || scenario.has_queue()
        || trace.services().len() > 1
        || database::is_used(side)
    {
        Detail::Outcomes
    } else if side.files_keys()
        // An email is in no table, and its count is then the story.
        && store.email == Email::None
        && (has_gap(store.receipts) || trace.events().iter().any(|it| tests_the_store(it.kind)))
    {
        Detail::Transactions
    } else if limits::are_set(trace) {
        Detail::Outcomes
    } else {
        Detail::Stored
    }
}

fn tables(side: &SideView, detail: Detail, beats: usize, now: Time) -> Vec<Table> {
    if side.perspective() == Perspective::Client || !side.knows(Fact::Writes) {
        return Vec::new();
    }
    let mut tables = queue::tables(side, beats, now);
    tables.extend(database::table(side, beats));
    tables.extend(limits::table(side, beats, now));
    if detail != Detail::Outcomes {
        tables.extend(receipts::table(side, beats, now));
    }
    tables.extend(stored::tables(side, beats, detail));
    tables
}

impl Crowd {
    /// The most telling first, each with so many bars. Both sides have the same charts, on the same scales.
    pub(crate) fn charts(&self, step: usize, bars: usize) -> Sides<Vec<Chart>> {
        self.charts_with(step, bars, bars)
    }

    /// As [`Self::charts`], with another number of bars in the histograms.
    pub(crate) fn charts_with(&self, step: usize, bars: usize, histogram_bars: usize) -> Sides<Vec<Chart>> {
        let any = |test: fn(&Series) -> bool| self.sides().values().any(test);
        let has_queue = any(|series| series.bins().iter().any(|bin| bin.queue > 0));
        let is_overloaded = has_queue || any(|series| series.outage().is_some());
        let (has_limits, has_writes) = (any(|it| it.limits().is_some()), any(|it| !it.trace().scenario().only_reads()));
        let mut charts = self.sides().as_ref().map(|series| {
            let over_time = load::OverTime { crowd: self, series, step, bars };
            let mut histograms = latency::histograms(self, series, step, histogram_bars);
            let has_successes = is_overloaded || histograms.is_empty();
            let mut charts = if is_overloaded { Vec::new() } else { std::mem::take(&mut histograms) };
            let size = if charts.is_empty() { ChartSize::Large } else { ChartSize::Small };
            charts.push(Chart { size, ..over_time.requests() });
            charts.extend(limits::charts(over_time));
            charts.extend(has_successes.then(|| over_time.successes()));
            charts.extend(has_queue.then(|| over_time.queue()));
            charts.extend((has_writes && !has_limits).then(|| over_time.stored()));
            charts.append(&mut histograms);
            charts
        });
        for (a, b) in charts.a.iter_mut().zip(charts.b.iter_mut().flatten()) {
            a.peak = a.peak.max(b.peak);
            b.peak = a.peak;
        }
        charts
    }
}
