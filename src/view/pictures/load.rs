//! A crowd's load over time: what is sent, what succeeds, what waits and what is stored.

use super::chart::{Axis, Bar, Chart, Shade};
use crate::view::crowd::{Bin, Crowd, Series};

/// Makes charts of one side's bins, as far as `step`.
#[derive(Clone, Copy)]
pub(super) struct OverTime<'a> {
    pub crowd: &'a Crowd,
    pub series: &'a Series,
    pub step: usize,
    pub bars: usize,
}

/// Makes one bar from the bins that share it, given the bar before. `None` if there are no bins.
pub(super) type Merge = fn(&[Bar], Bar) -> Option<Bar>;

/// So that no peak is lost.
fn tallest(bins: &[Bar], _: Bar) -> Option<Bar> {
    bins.iter().copied().max_by(|a, b| a.iter().sum::<f64>().total_cmp(&b.iter().sum()))
}

impl OverTime<'_> {
    pub(super) fn requests(self) -> Chart {
        let rate = |bin: &Bin, count| self.crowd.request_rate(self.series, bin, count);
        let capacity = self.series.capacity();
        // Beside a capacity, calls that were never sent would pass for load.
        let blocked = |bin: &Bin| if capacity.is_none() { self.crowd.rate(bin.blocked) } else { 0.0 };
        let layers = vec![(Shade::Usual, "first"), (Shade::Caution, "retry"), (Shade::Empty, "not sent")];
        let chart = self.of_bins("requests/s", layers, &|bin| {
            [rate(bin, bin.first_requests), rate(bin, bin.retries), blocked(bin)]
        });
        Chart { peak: chart.peak.max(capacity.unwrap_or(0.0)), capacity, ..chart }
    }

    /// A store that answers only after each timeout is busy and useless, which the second layer shows.
    pub(super) fn successes(self) -> Chart {
        let layers = vec![(Shade::Good, "in time"), (Shade::Bad, "too late")];
        self.of_bins("successes/s", layers, &|bin| [bin.successes, bin.late_successes, 0].map(|it| self.crowd.rate(it)))
    }

    pub(super) fn queue(self) -> Chart {
        self.of_bins("queue", vec![(Shade::Queued, "")], &|bin| [bin.queue as f64, 0.0, 0.0])
    }

    pub(super) fn stored(self) -> Chart {
        let name = if self.series.trace().scenario().only_creates() { "stored" } else { "writes" };
        let layers = vec![(Shade::Usual, ""), (Shade::Bad, "duplicates"), (Shade::Empty, "missing")];
        self.of_bins(name, layers, &|bin| {
            let (made, meant) = (bin.so_far.writes, bin.so_far.writes_meant);
            [made.min(meant), made.saturating_sub(meant), meant.saturating_sub(made)].map(|count| count as f64)
        })
    }

    fn of_bins(self, name: &'static str, layers: Vec<(Shade, &'static str)>, bar: &dyn Fn(&Bin) -> Bar) -> Chart {
        self.chart(name, layers, &Vec::from_iter(self.series.bins().iter().map(bar)), tallest)
    }

    pub(super) fn chart(
        self,
        name: &'static str,
        layers: Vec<(Shade, &'static str)>,
        by_bin: &[Bar],
        merge: Merge,
    ) -> Chart {
        let until = |bins: usize| {
            let bars = (0..self.bars).scan(Bar::default(), |previous, bar| {
                let first = bar * by_bin.len() / self.bars;
                let covered = first..((bar + 1) * by_bin.len() / self.bars).max(first + 1).min(bins);
                *previous = merge(by_bin.get(covered).unwrap_or_default(), *previous).unwrap_or_default();
                Some(*previous)
            });
            bars.collect()
        };
        let axis = Axis::Time { end: self.crowd.clock().end().now, outage: self.series.outage() };
        Chart { bars: until(self.step), ..Chart::new(name, axis, layers, until(by_bin.len())) }
    }
}
