//! A whole run as lines of text.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::course::wrapped;
use super::tables::table_lines;
use super::timelines::{GUTTER, TimelineLines, narrowest};
use super::{chart, crowd};
use crate::base::input::Word;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{grouped, wrap};
use crate::engine::scenario::{Count, Problem, Side, Sides};
use crate::engine::trace::Fact;
use crate::view::{ChartSize, Crowd, RunView, Series, Shade, TimelineView, heading, lettered, run_names};

const WIDTH: usize = 80;
const HALF_WIDTH: usize = 36;
const LABEL_WIDTH: usize = 17;
const CHART_WIDTH: usize = 54;

/// The heading, the timelines and every step's sentence; or for a crowd, a screenful of figures.
pub(crate) fn transcript(run: &RunView) -> Vec<Phrase> {
    let trace = run.traces().a;
    let seed = format!("  seed {}", trace.scenario().seed);
    let seed = if !trace.knows(Fact::Design) { "" } else { &seed };
    let mut lines =
        vec![Phrase::new(Tone::Strong, heading(trace.scenario())).then(Tone::Faint, seed), Phrase::default()];
    match run {
        RunView::Timelines(view) => {
            lines.extend(timelines_as_text(view));
            lines.push(Phrase::default());
            lines.extend(narrated(view, 1..=view.clock().steps()));
        }
        RunView::Crowd(crowd) => lines.extend(summary(crowd)),
    }
    lines.into_iter().map(Phrase::trimmed).collect()
}

/// The finished timelines with their counts, in 80 columns if their lanes allow: side by side, or one above the other.
pub(crate) fn timelines_as_text(view: &TimelineView) -> Vec<Phrase> {
    let names = view.sides().each().map(|side| view.name(side));
    if !view.sides().is_pair() || narrowest(view) <= HALF_WIDTH {
        return side_by_side(view, &names);
    }
    let alone = view.sides().iter().map(|(side, seen)| {
        let view = TimelineView::new(Sides::one(Arc::clone(seen.trace())), seen.perspective());
        side_by_side(&view, &Sides::one(names.get(side).clone()))
    });
    alone.collect::<Vec<_>>().join(&Phrase::default())
}

fn side_by_side(view: &TimelineView, names: &Sides<String>) -> Vec<Phrase> {
    let end = view.clock().end();
    let timelines = TimelineLines::new(view, &[Side::A, Side::B], end);
    let sides = view.sides();
    let width = if sides.is_pair() { HALF_WIDTH } else { narrowest(view).max(68) };
    let across = |gutter: Phrase, part: &dyn Fn(Side) -> Phrase| {
        gutter.and(Phrase::joined(sides.iter().map(|(side, _)| part(side).padded(width)), " ")).trimmed()
    };
    let blank = || Phrase::blank(GUTTER);
    let mut lines = Vec::new();
    if sides.a.knows(Fact::Design) || sides.a.scenario().settings.names.side.is_some() {
        lines.push(across(blank(), &|side| Phrase::new(Tone::Strong, names.get(side))));
    }
    lines.push(across(TimelineLines::gutter_heading(), &|side| timelines.headings(side, width)));
    lines.extend((0..timelines.len()).map(|it| across(timelines.gutter(it), &|side| timelines.line(it, side, width))));
    lines.push(Phrase::default());
    let details = sides.each().map(|side| {
        let summary = view.score(side, end).summary();
        let result =
            Phrase::new(summary.tone, &summary.headline).then(Tone::Plain, "  ").and(summary.judgement.clone());
        let words = [result].into_iter().chain(summary.facts(width)).flat_map(|line| wrapped(&line, width));
        words.chain(table_lines(&view.tables(side, end), width, usize::MAX)).collect::<Vec<_>>()
    });
    let rows = 0..details.values().map(Vec::len).max().unwrap_or(0);
    lines.extend(rows.map(|it| across(blank(), &|side| details.get(side).get(it).cloned().unwrap_or_default())));
    lines
}

/// What is said in each of these steps, with its time.
pub(crate) fn narrated(view: &TimelineView, steps: RangeInclusive<usize>) -> Vec<Phrase> {
    let mut lines = Vec::new();
    for step in steps {
        let mut time = view.clock().after(step).now.elapsed().spoken();
        for (voice, narration) in view.narrations(step) {
            let text = narration.tagged();
            let mut voice = voice.map_or("", |side| if side == Side::A { "A" } else { "B" });
            let margin = if view.sides().is_pair() { 2 } else { 0 };
            for line in wrap(&text, WIDTH - 10 - margin) {
                let lead = Phrase::new(Tone::Faint, format!("{:>8}  ", std::mem::take(&mut time)));
                let lead = lead.then(Tone::Strong, format!("{:margin$}", std::mem::take(&mut voice)));
                lines.push(lead.then(Tone::Plain, line));
            }
        }
    }
    lines
}

fn summary(crowd: &Crowd) -> Vec<Phrase> {
    let sides = crowd.sides();
    let end = crowd.clock().end();
    let names = run_names(sides.as_ref().map(Series::trace));
    let row = |label: &str, cell: &dyn Fn(Side) -> Phrase| {
        let cells = sides.iter().map(|(side, _)| cell(side).padded(if sides.is_pair() { 31 } else { 62 }));
        Phrase::new(Tone::Faint, format!("{label:17}")).and(Phrase::joined(cells, " "))
    };
    let count =
        |count: Count| row(count.name(), &|side| Phrase::plain(grouped(crowd.side(side).trace().counts()[count])));
    let having = |side, problem| {
        crowd.side(side).problem_counts().iter().find(|(it, _)| *it == problem).map_or(0, |(_, count)| *count)
    };

    let mut lines = vec![row("", &|side| Phrase::new(Tone::Strong, names.get(side)))];
    lines.extend([Count::Operations, Count::Requests].map(count));
    lines.extend((!sides.a.trace().scenario().only_reads()).then(|| count(Count::Stored)));
    lines.push(row("succeeded", &|side| Phrase::plain(grouped(crowd.side(side).standing(end.step).done))));
    for problem in Problem::ALL.iter().filter(|problem| sides.iter().any(|(side, _)| having(side, **problem) > 0)) {
        lines.push(row(problem.name(), &|side| match having(side, *problem) {
            0 => Phrase::new(Tone::Good, "0"),
            count => Phrase::new(Tone::Bad, grouped(count)),
        }));
    }
    lines.push(row("time to success", &|side| {
        crowd.side(side).latency(end.step).within(if sides.is_pair() { 31 } else { 62 })
    }));
    lines.push(row("last call ended", &|side| {
        Phrase::plain(crowd.side(side).trace().verdict().map(|it| it.ended.elapsed().spoken()).unwrap_or_default())
    }));
    lines.push(Phrase::default());

    let charts = crowd.charts(end.step, CHART_WIDTH);
    let indented = |line: Phrase| Phrase::blank(LABEL_WIDTH).and(line);
    for index in 0..charts.a.len() {
        for (side, chart) in charts.iter().map(|(side, charts)| (side, &charts[index])) {
            let label = Phrase::new(Tone::Faint, lettered(sides, side, chart.name)).padded(LABEL_WIDTH);
            let filled = chart.layers.iter().take_while(|(shade, _)| *shade != Shade::Empty).count();
            let most = chart.bars.iter().map(|bar| bar[..filled].iter().sum()).fold(0.0, f64::max);
            let most =
                if chart.size == ChartSize::Strip { String::new() } else { format!(" ≤{}", grouped(most.round())) };
            lines.extend(chart::marker(chart).map(indented));
            lines.push(label.and(Phrase::joined(chart::bars(chart, 1), "")).then(Tone::Faint, most));
        }
        if charts.a[index].size == ChartSize::Strip {
            lines.extend(
                charts.values().map(|charts| chart::key(&charts[index])).max_by_key(Phrase::width).map(indented),
            );
        }
        if crowd::ends_its_axis(&charts.a, index) {
            let axis = &charts.a[index].axis;
            lines.push(Phrase::new(Tone::Faint, axis.remark()).padded(LABEL_WIDTH).and(chart::axis(axis, CHART_WIDTH)));
        }
    }
    lines
}
