//! A crowd as charts over time. Both sides have the same scales, so that heights can be compared.

use super::canvas::{Canvas, LINE, MARGIN, Point, at};
use super::outcome::{ResultCard, draw_outcomes};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Side, Time};
use crate::text::grouped;
use crate::view::{Bin, Crowd, Series, heading, side_names};

const AXIS: i32 = 48;
const FIRST_CHART: i32 = 126;
/// From the foot of one chart to the top of the next.
const BETWEEN_CHARTS: i32 = 62;
/// Milliseconds from one tick to the next, chosen so that every tick is a round time.
const TICKS: [u64; 26] = [
    1,
    2,
    5,
    10,
    20,
    50,
    100,
    200,
    500,
    1_000,
    2_000,
    5_000,
    10_000,
    30_000,
    60_000,
    120_000,
    300_000,
    600_000,
    1_800_000,
    3_600_000,
    7_200_000,
    21_600_000,
    43_200_000,
    86_400_000,
    604_800_000,
    2_592_000_000,
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Chart {
    Requests,
    Done,
    Queue,
}

/// One area of a chart: its class, and its count in a bin.
type Layer = (&'static str, fn(&Bin) -> u64);

/// One side of one chart.
struct Plot<'a> {
    crowd: &'a Crowd,
    series: &'a Series,
    chart: Chart,
    from: Point,
    to: Point,
    /// The value at the top.
    ceiling: f64,
}

pub(crate) fn charts(crowd: &Crowd) -> String {
    let scenarios = crowd.sides().as_ref().map(|series| series.trace().scenario());
    let (title, names) = (heading(scenarios.a), side_names(scenarios));
    let width = if scenarios.is_pair() { 420 } else { 700 };
    let spans = scenarios.each().map(|side| {
        let left = MARGIN + AXIS + side as i32 * (width + AXIS + 16);
        [left, left + width]
    });
    let whole_width = spans.get(Side::B)[1] + MARGIN + 8;

    let mut canvas = Canvas::default();
    canvas.title(&title, whole_width);
    names.iter().for_each(|(side, name)| canvas.caption(name, *spans.get(side)));
    let mut top = FIRST_CHART;
    for chart in [Chart::Requests, Chart::Done, Chart::Queue] {
        let peak = crowd.sides().values().map(|series| chart.peak(crowd, series)).fold(0.0, f64::max);
        if chart == Chart::Queue && peak == 0.0 {
            continue;
        }
        let bottom = top + if chart == Chart::Requests { 160 } else { 90 };
        for (side, series) in crowd.sides().iter() {
            let ([left, right], ceiling) = (*spans.get(side), 2.0 * round_up(peak / 2.0));
            Plot { crowd, series, chart, from: at(left, top), to: at(right, bottom), ceiling }.draw(&mut canvas);
        }
        top = bottom + BETWEEN_CHARTS;
    }
    let bottom = draw_outcomes(&mut canvas, spans, top - LINE, |side, columns| outcome(crowd, side, columns));

    let ending = |(side, name)| format!(" {name}. {}", crowd.narration(side, crowd.clock().steps()));
    let endings: String = names.iter().map(ending).collect();
    canvas.finish(at(whole_width, bottom + MARGIN), &title, &format!("Charts of requests over time.{endings}"))
}

fn outcome(crowd: &Crowd, side: Side, columns: usize) -> ResultCard {
    let (series, end) = (crowd.side(side), crowd.clock().steps());
    let standing = series.standing(end);
    let count = |(name, count)| Phrase::new(Tone::Faint, format!("{name} ")).then(Tone::Strong, grouped(count));
    let counts = [("meant", standing.meant), ("requests", standing.requests), ("stored", standing.stored)];
    ResultCard {
        tone: series.judgement(end).0,
        headline: format!("DONE {}", grouped(standing.done)),
        facts: vec![Phrase::joined(counts.map(count), "  "), series.latency(end).within(columns)],
        ledger: Vec::new(),
        sentence: crowd.narration(side, end),
    }
}

impl Chart {
    fn name(self) -> &'static str {
        match self {
            Self::Requests => "REQUESTS A SECOND",
            Self::Done => "TOLD DONE A SECOND",
            Self::Queue => "QUEUE",
        }
    }

    /// From back to front.
    fn layers(self) -> &'static [Layer] {
        match self {
            Self::Requests => &[("retry", Bin::requests), ("first", |bin| bin.first_requests)],
            Self::Done => &[("success", |bin| bin.successes)],
            Self::Queue => &[("queue", |bin| bin.queue)],
        }
    }

    fn value(self, crowd: &Crowd, count: u64) -> f64 {
        if self == Self::Queue { count as f64 } else { crowd.rate(count) }
    }

    fn peak(self, crowd: &Crowd, series: &Series) -> f64 {
        let counts = self.layers().iter().flat_map(|(_, count)| series.bins().iter().map(count));
        self.value(crowd, counts.max().unwrap_or(0))
    }
}

impl Plot<'_> {
    fn draw(&self, canvas: &mut Canvas) {
        let (from, to) = (self.from, self.to);
        canvas.text(at(from.x, from.y - 18), "lane faint", &Phrase::plain(self.chart.name()));
        self.draw_axes(canvas);
        let outage = self.series.outage().filter(|outage| outage.start < self.end());
        if let Some(outage) = &outage {
            canvas.rectangle(
                "shade bad",
                at(self.x(outage.start), from.y),
                at(self.x(outage.end.min(self.end())), to.y),
                0,
            );
        }
        for (class, count) in self.chart.layers() {
            canvas.line(&format!("solid {class}"), self.outline(*count));
        }
        if let Some(capacity) = self.capacity() {
            canvas.line("stroke hairline dashed", [from.x, to.x].map(|x| at(x, self.y(capacity))));
        }
        if self.chart == Chart::Requests {
            self.draw_legend(canvas, outage.is_some());
        }
    }

    /// If it is within this chart.
    fn capacity(&self) -> Option<f64> {
        self.series.capacity().filter(|capacity| self.chart == Chart::Requests && *capacity <= self.ceiling)
    }

    fn draw_legend(&self, canvas: &mut Canvas, has_outage: bool) {
        let Point { mut x, y } = at(self.from.x + 150, self.from.y - 18);
        let swatches = [("solid first", "first"), ("solid retry", "retries")].into_iter();
        for (class, meaning) in swatches.chain(has_outage.then_some(("shade bad", "outage"))) {
            canvas.rectangle(class, at(x, y - 5), at(x + 10, y + 5), 2);
            x = canvas.legend(at(x + 14, y), meaning);
        }
        if self.capacity().is_some() {
            canvas.line("stroke hairline dashed", [at(x, y), at(x + 14, y)]);
            canvas.legend(at(x + 18, y), "capacity");
        }
    }

    fn draw_axes(&self, canvas: &mut Canvas) {
        let (from, to) = (self.from, self.to);
        for value in [0.0, self.ceiling / 2.0, self.ceiling] {
            let y = self.y(value);
            canvas.line("stroke hairline rule", [at(from.x, y), at(to.x, y)]);
            canvas.text(at(from.x - 8, y), "end small faint", &Phrase::plain(amount(value)));
        }
        let end = self.end().micros();
        let every = TICKS.iter().map(|millis| millis * 1_000).find(|every| end / every < 7).unwrap_or(end / 4);
        for ticks in 0..=end / every {
            let time = Time::from_micros(ticks * every);
            let label = if ticks == 0 { "0".to_owned() } else { time.elapsed().spoken() };
            canvas.text(at(self.x(time), to.y + 13), "middle small faint", &Phrase::plain(label));
        }
    }

    /// Steps and not slopes, because a bin says nothing of when within it things happened.
    fn outline(&self, count: fn(&Bin) -> u64) -> Vec<Point> {
        let edge = |step| self.x(self.crowd.clock().after(step).now);
        let tops = self.series.bins().iter().enumerate().flat_map(|(index, bin)| {
            let y = self.y(self.chart.value(self.crowd, count(bin)));
            [at(edge(index), y), at(edge(index + 1), y)]
        });
        [at(self.from.x, self.to.y)].into_iter().chain(tops).chain([self.to]).collect()
    }

    fn end(&self) -> Time {
        self.crowd.clock().end().now
    }

    fn x(&self, time: Time) -> i32 {
        let share = time.micros() as f64 / self.end().micros() as f64;
        self.from.x + (share * f64::from(self.to.x - self.from.x)).round() as i32
    }

    /// Rounded up, so that a little still shows.
    fn y(&self, value: f64) -> i32 {
        self.to.y - (value / self.ceiling * f64::from(self.to.y - self.from.y)).ceil() as i32
    }
}

/// The least round number that is at least `value`, and 1 for nothing.
fn round_up(value: f64) -> f64 {
    let mut round =
        (-12..20).flat_map(|power| [1.0, 2.0, 3.0, 4.0, 5.0].map(|digit| digit * libm::exp10(power.into())));
    round.find(|round| *round >= value).filter(|_| value > 0.0).unwrap_or(1.0)
}

fn amount(value: f64) -> String {
    if value >= 10.0 { grouped(value.round()) } else { format!("{}", (value * 1e6).round() / 1e6) }
}
