//! One side of one chart.

use super::canvas::{Anchor, Canvas, Fill, LINE, Point, Stroke, at};
use super::font::Font;
use super::heading::{Swatch, draw_legend};
use super::ink::Ink;
use crate::base::text::grouped;
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::view::{Axis, Chart, ChartSize, Shade};

/// The room for the numbers on the left.
const AXIS: i32 = 50;
/// The least room for a time on the axis below.
const TICK: i32 = 56;
const OUTAGE: Fill = Fill::Tint(Ink::Bad, 22);

pub(super) struct Plot<'a> {
    chart: &'a Chart,
    top: i32,
    from: Point,
    to: Point,
    /// The value at the top.
    ceiling: f64,
}

impl<'a> Plot<'a> {
    pub(super) fn new(chart: &'a Chart, [left, right]: [i32; 2], top: i32) -> Self {
        let (height, ceiling) = match chart.size {
            ChartSize::Strip => (22, chart.peak),
            ChartSize::Small => (64, 2.0 * round_up(chart.peak / 2.0)),
            ChartSize::Large => (104, 2.0 * round_up(chart.peak / 2.0)),
        };
        let y = top + 28 + if chart.marker.is_some() { LINE - 4 } else { 0 };
        Self { chart, top, from: at(left + AXIS, y), to: at(right - 12, y + height), ceiling }
    }

    /// Returns where it ends.
    pub(super) fn draw(&self, canvas: &mut Canvas) -> i32 {
        let Self { chart, from, to, .. } = *self;
        let (name, left) = (Phrase::plain(chart.name).then(Tone::Faint, chart.axis.remark()), from.x - AXIS);
        canvas.text(at(left, self.top + 8), Anchor::Start, Font::NAME, &name);
        if let Some(remark) = &chart.remark {
            let x = left + Font::NAME.width(&name) + 12;
            canvas.text(at(x, self.top + 8), Anchor::Start, Font::BODY, &fitted(remark, to.x - x));
        }
        self.draw_axes(canvas);
        let named = chart.layers.iter().filter(|(_, name)| !name.is_empty());
        let mut legend: Vec<_> =
            named.map(|(shade, name)| (Swatch::Area(Fill::Solid(ink(*shade))), (*name).to_owned())).collect();
        if let Some(outage) = chart.axis.outage().filter(|_| chart.size != ChartSize::Strip) {
            let (start, end) = (self.x(outage.start), self.x(outage.end));
            canvas.rectangle(OUTAGE, at(start, from.y), at(end.max(start + 1), to.y), 0);
            legend.extend((chart.size == ChartSize::Large).then(|| (Swatch::Area(OUTAGE), "outage".to_owned())));
        }
        for (layer, (shade, _)) in chart.layers.iter().enumerate().rev() {
            canvas.polygon(ink(*shade), self.outline(layer));
        }
        if let Some(capacity) = chart.capacity {
            canvas.line(Stroke::DashedHairline, Ink::Text, [from.x, to.x].map(|x| at(x, self.y(capacity))));
            legend.push((Swatch::Capacity, format!("capacity, {}", amount(capacity))));
        }
        if let Some(marker) = &chart.marker {
            let (x, y) = (self.edge(marker.bar), from.y - LINE / 2);
            canvas.line(Stroke::Thick, Ink::Text, [at(x, y - 6), at(x, to.y)]);
            let (anchor, x, room) =
                if to.x - x >= x - left { (Anchor::Start, x + 6, to.x - x) } else { (Anchor::End, x - 6, x - left) };
            canvas.text(at(x, y), anchor, Font::BODY, &Font::BODY.cut(&Phrase::strong(&marker.label), room));
        }
        if legend.is_empty() { to.y + 22 } else { draw_legend(canvas, [left, to.x], to.y + 22, &legend) }
    }

    fn draw_axes(&self, canvas: &mut Canvas) {
        let (from, to) = (self.from, self.to);
        let middle = self.ceiling / if let Axis::Latency(_) = self.chart.axis { 4.0 } else { 2.0 };
        for value in [0.0, middle, self.ceiling].into_iter().filter(|_| self.chart.size != ChartSize::Strip) {
            let y = self.y(value);
            canvas.line(Stroke::Hairline, Ink::Rule, [at(from.x, y), at(to.x, y)]);
            canvas.text(at(from.x - 6, y), Anchor::End, Font::SMALL, &Phrase::new(Tone::Faint, amount(value)));
        }
        for (share, label) in self.chart.axis.ticks(((to.x - from.x) / TICK).max(0) as usize) {
            canvas.text(at(self.x(share), to.y + 12), Anchor::Middle, Font::SMALL, &Phrase::new(Tone::Faint, label));
        }
    }

    /// Of a layer and those below it. Steps and not slopes, because a bar says nothing of what is within it.
    fn outline(&self, layer: usize) -> Vec<Point> {
        let mut points = vec![at(self.from.x, self.to.y)];
        for (index, bar) in self.chart.bars.iter().chain([&[0.0; 3]]).enumerate() {
            let (x, y) = (self.edge(index), self.y(bar[..=layer].iter().sum()));
            let before = points[points.len() - 1].y;
            if y != before {
                points.extend([at(x, before), at(x, y)]);
            }
        }
        points
    }

    fn edge(&self, bar: usize) -> i32 {
        self.x(bar as f64 / self.chart.bars.len() as f64)
    }

    fn x(&self, share: f64) -> i32 {
        self.from.x + (share * f64::from(self.to.x - self.from.x)).round() as i32
    }

    /// Anything at all shows, however little.
    fn y(&self, value: f64) -> i32 {
        let height = (self.chart.height(value, self.ceiling) * f64::from(self.to.y - self.from.y)).round() as i32;
        self.to.y - if value > 0.0 { height.max(3) } else { 0 }
    }
}

fn ink(shade: Shade) -> Ink {
    match shade {
        Shade::Usual => Ink::First,
        Shade::Good => Ink::Success,
        Shade::Caution => Ink::Retry,
        Shade::Bad => Ink::Bad,
        Shade::Queued => Ink::Queue,
        Shade::Empty => Ink::Rule,
    }
}

fn fitted(wordings: &Wordings, room: i32) -> Phrase {
    let full = wordings.within(usize::MAX);
    if Font::BODY.width(&full) <= room { full } else { wordings.within(full.width().saturating_sub(1)) }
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
