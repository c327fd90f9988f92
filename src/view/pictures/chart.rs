//! Stacked bars along an axis: amounts over time, or a histogram of latencies.

use std::ops::Range;

use crate::base::text::phrase::{Phrase, Wordings};
use crate::engine::scenario::{Span, Time};

/// Round times in seconds, from one tick to the next. Shorter ones are 1, 2 or 5 times a power of ten.
const LONG_TICKS: [u64; 13] = [30, 60, 120, 300, 600, 1_800, 3_600, 7_200, 21_600, 43_200, 86_400, 604_800, 2_592_000];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chart {
    pub name: &'static str,
    pub size: ChartSize,
    /// From the bottom up, with what the legend calls each.
    pub layers: Vec<(Shade, &'static str)>,
    /// From the left. Those of a later time are zero.
    pub bars: Vec<Bar>,
    /// The tallest that a bar gets in the whole run, so that the scale holds still.
    pub peak: f64,
    pub axis: Axis,
    /// What the store can serve, as a line across.
    pub capacity: Option<f64>,
    pub marker: Option<Marker>,
    /// What it comes to now, in a few words.
    pub remark: Option<Wordings>,
}

/// An amount for each layer.
pub(crate) type Bar = [f64; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChartSize {
    /// A band of states, with no scale.
    Strip,
    Small,
    Large,
}

/// What a layer's colour stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shade {
    Usual,
    Good,
    Caution,
    Bad,
    Queued,
    /// Room that is not filled.
    Empty,
}

/// An upright line at the left edge of a bar.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Marker {
    pub bar: usize,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Axis {
    Time {
        end: Time,
        outage: Option<Range<Time>>,
    },
    /// In microseconds. It is logarithmic, so that the usual latency and the tail can both be seen.
    Latency(Range<f64>),
}

impl Chart {
    /// `whole` has the bars as they are at the end of the run.
    pub(super) fn new(name: &'static str, axis: Axis, mut layers: Vec<(Shade, &'static str)>, whole: Vec<Bar>) -> Self {
        // The legend leaves out what never happens.
        for (layer, (_, name)) in layers.iter_mut().enumerate() {
            if whole.iter().all(|bar| bar[layer] == 0.0) {
                *name = "";
            }
        }
        let peak = whole.iter().map(|bar| bar.iter().sum()).fold(1.0, f64::max);
        Self {
            name,
            size: ChartSize::Small,
            layers,
            bars: whole,
            peak,
            axis,
            capacity: None,
            marker: None,
            remark: None,
        }
    }

    /// How high an amount is drawn, as a share of the height of `top`. A histogram takes the square root of that,
    /// or its tail could not be seen beside its peak.
    pub(crate) fn height(&self, amount: f64, top: f64) -> f64 {
        if let Axis::Latency(_) = self.axis { (amount / top).sqrt() } else { amount / top }
    }

    /// `None` if it has only its bars, which the narration tells.
    pub(crate) fn in_words(&self) -> Option<Phrase> {
        let marker = self.marker.iter().map(|marker| Phrase::plain(&marker.label));
        let remark = self.remark.iter().map(|remark| remark.within(usize::MAX));
        let parts = Phrase::joined(marker.chain(remark).filter(|part| !part.is_empty()), "; ");
        (!parts.is_empty()).then(|| Phrase::plain(format!("{}: {parts}.", self.name)))
    }
}

impl Axis {
    /// At most `most` labels, each with its share of the way along.
    pub(crate) fn ticks(&self, most: usize) -> Vec<(f64, String)> {
        let times: Vec<u64> = match self {
            Self::Time { end, .. } => {
                let (end, most) = (end.micros(), most.max(2) as u64);
                let short = (3..7).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
                let mut round = short.chain([10_000_000]).chain(LONG_TICKS.map(|seconds| seconds * 1_000_000));
                let every = round.find(|every| end <= most * every).unwrap_or(end / most);
                (0..=end / every).map(|ticks| ticks * every).collect()
            }
            Self::Latency(range) => {
                let round = (2..19).flat_map(|power| [1, 3].map(|digit| digit * 10u64.pow(power)));
                let shown: Vec<_> = round.filter(|micros| range.contains(&(*micros as f64))).collect();
                let has_room = shown.len() <= most;
                shown.into_iter().filter(|micros| has_room || micros % 3 != 0).collect()
            }
        };
        let label = |micros| if micros == 0 { "0".to_owned() } else { Span::from_micros(micros).spoken() };
        times.into_iter().map(|micros| (self.share(micros), label(micros))).collect()
    }

    /// What a reader must be told of its scale.
    pub(crate) fn remark(&self) -> &'static str {
        if let Self::Latency(_) = self { " (log scale)" } else { "" }
    }

    /// As shares of the way along.
    pub(crate) fn outage(&self) -> Option<Range<f64>> {
        let Self::Time { end, outage: Some(outage) } = self else { return None };
        (outage.start < *end).then(|| self.share(outage.start.micros())..self.share(outage.end.min(*end).micros()))
    }

    pub(super) fn share(&self, micros: u64) -> f64 {
        match self {
            Self::Time { end, .. } => micros as f64 / end.micros() as f64,
            Self::Latency(Range { start, end }) => libm::log(micros as f64 / start) / libm::log(end / start),
        }
    }
}
