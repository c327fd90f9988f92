//! A crowd's charts, as many as there is room for, with both sides on one scale.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Click};
use super::chart::{self, compact};

use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::Side;
use crate::view::{Axis, Chart, ChartSize, Crowd, Shade};

pub(super) fn draw(canvas: &mut Canvas, gutter: Rect, sides: &[(Side, Rect)], crowd: &Crowd, step: usize) {
    // A column is left free between the sides.
    let width = sides.first().map_or(0, |(_, area)| usize::from(area.width)).saturating_sub(1).max(1);
    let charts = crowd.charts(step, width);
    let heights = heights(&charts.a, gutter.height.into());
    for &(side, area) in sides {
        let (charts, mut lines) = (&charts.get(side)[..heights.len()], Vec::new());
        for (index, (chart, &height)) in charts.iter().zip(&heights).enumerate() {
            let first = lines.len();
            lines.push(chart::legend(chart, ends_its_axis(charts, index), area.width.into()));
            lines.extend(chart::marker(chart));
            draw_scale(canvas, gutter, lines.len(), chart, height);
            lines.extend(chart::bars(chart, height));
            lines.extend(ends_its_axis(charts, index).then(|| chart::axis(&chart.axis, width)));
            if let Axis::Time { .. } = chart.axis {
                let rows = Rect { y: area.y + first as u16, height: (lines.len() - first) as u16, ..area };
                for (index, column) in rows.intersection(area).columns().take(width).enumerate() {
                    canvas.on_click(column, Click::Step(((index + 1) * crowd.clock().steps()).div_ceil(width)));
                }
            }
        }
        canvas.put_lines(area, lines);
    }
}

/// Charts that have the same axis share it, under the last of them.
pub(super) fn ends_its_axis(charts: &[Chart], index: usize) -> bool {
    charts.get(index + 1).is_none_or(|next| next.axis != charts[index].axis)
}

/// The lines of bars for each of the first charts. The rest are left out.
fn heights(charts: &[Chart], room: usize) -> Vec<usize> {
    // One line cannot show retries on top of first requests.
    let has_retries = |chart: &Chart| chart.layers.contains(&(Shade::Caution, "retry"));
    let least = |chart: &Chart| if chart.size == ChartSize::Large || has_retries(chart) { 2 } else { 1 };
    let needed = |charts: &[Chart]| -> usize {
        let lines = |(index, chart): (usize, &Chart)| {
            1 + usize::from(chart.marker.is_some()) + least(chart) + usize::from(ends_its_axis(charts, index))
        };
        charts.iter().enumerate().map(lines).sum()
    };
    let charts = &charts[..(2..=charts.len()).rfind(|count| needed(&charts[..*count]) <= room).unwrap_or(1)];
    let mut heights: Vec<_> = charts.iter().map(least).collect();
    let growing = |sizes: &'static [ChartSize]| (0..charts.len()).filter(|index| sizes.contains(&charts[*index].size));
    let turns = growing(&[ChartSize::Large, ChartSize::Small]).chain(growing(&[ChartSize::Large]));
    for index in turns.cycle().take(room.saturating_sub(needed(charts))) {
        heights[index] += 1;
    }
    heights
}

fn draw_scale(canvas: &mut Canvas, gutter: Rect, top: usize, chart: &Chart, height: usize) {
    if chart.size != ChartSize::Strip {
        canvas.put(gutter, top, Phrase::new(Tone::Faint, format!("{:>6}", compact(chart.peak))));
    }
    if let Some((line, capacity)) = chart::capacity_line(chart, height).zip(chart.capacity) {
        canvas.put(gutter, top + line, Phrase::plain(format!("{:>5}╌╌", compact(capacity))));
    }
}
