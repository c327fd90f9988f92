//! A whole run as lines of text.

use std::ops::RangeInclusive;

use super::chart::BLOCKS;
use super::score::shelf;
use super::timelines::{GUTTER, TimelineLines};
use crate::input::Word;
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Count, Problem, Side, Sides};
use crate::text::{grouped, wrap};
use crate::trace::Fact;
use crate::view::{Bin, Crowd, RunView, Series, TimelineView, heading, lettered, run_names};

const WIDTH: usize = 80;
const CHART_WIDTH: usize = 56;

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

/// The finished timelines with their counts, at most 80 columns wide.
pub(crate) fn timelines_as_text(view: &TimelineView) -> Vec<Phrase> {
    let end = view.clock().end();
    let timelines = TimelineLines::new(view, end);
    let sides = view.sides();
    let width = if sides.is_pair() { 36 } else { 68 };
    let across = |gutter: Phrase, part: &dyn Fn(Side) -> Phrase| {
        gutter.and(Phrase::joined(sides.iter().map(|(side, _)| part(side).padded(width)), " ")).trimmed()
    };
    let blank = || Phrase::blank(GUTTER);
    let scores = Sides { a: view.score(Side::A, end), b: sides.is_pair().then(|| view.score(Side::B, end)) };

    let mut lines = Vec::new();
    if sides.a.knows(Fact::Design) {
        lines.push(across(blank(), &|side| Phrase::new(Tone::Strong, view.name(side))));
    }
    lines.push(across(TimelineLines::gutter_heading(), &|side| timelines.headings(side, width)));
    lines.extend((0..timelines.len()).map(|it| across(timelines.gutter(it), &|side| timelines.line(it, side, width))));
    lines.push(Phrase::default());
    let footer = [
        across(blank(), &|side| Phrase::new(scores.get(side).tone(), scores.get(side).headline())),
        across(blank(), &|side| scores.get(side).judgement()),
        across(blank(), &|side| scores.get(side).account().within(width)),
        across(blank(), &|side| scores.get(side).journal_note()),
        across(blank(), &|side| shelf(scores.get(side), width - 1)),
    ];
    lines.extend(footer.into_iter().filter(|line| !line.is_empty()));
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
    lines.extend([Count::Operations, Count::Requests, Count::Stored].map(count));
    lines.push(row("told done", &|side| Phrase::plain(grouped(crowd.side(side).standing(end.step).done))));
    for problem in Problem::ALL.iter().filter(|problem| sides.iter().any(|(side, _)| having(side, **problem) > 0)) {
        lines.push(row(problem.name(), &|side| match having(side, *problem) {
            0 => Phrase::new(Tone::Good, "0"),
            count => Phrase::new(Tone::Bad, grouped(count)),
        }));
    }
    lines.push(row("time to done", &|side| crowd.side(side).latency(end.step).within(31)));
    lines.push(row("last call ended", &|side| {
        Phrase::plain(crowd.side(side).trace().verdict().map(|it| it.ended.elapsed().spoken()).unwrap_or_default())
    }));
    lines.push(Phrase::default());

    let charts =
        [("requests", Bin::requests as fn(&Bin) -> u64), ("done", |bin| bin.successes), ("queue", |bin| bin.queue)];
    for (label, value) in charts {
        let columns = sides.as_ref().map(|series| series.resampled(CHART_WIDTH, value));
        let peak = columns.values().flatten().copied().fold(0.0, f64::max);
        for (side, columns) in columns.iter().filter(|_| peak > 0.0) {
            let most = crowd.side(side).bins().iter().map(value).max().unwrap_or(0);
            let most =
                if label == "queue" { grouped(most) } else { format!("{}/s", grouped(crowd.rate(most).round())) };
            let level = |value: &f64| BLOCKS[(value / peak * 8.0).ceil() as usize];
            lines.push(
                Phrase::new(Tone::Faint, format!("{:13}", lettered(sides, side, label)))
                    .then(Tone::Plain, columns.iter().map(level).collect::<String>())
                    .then(Tone::Faint, format!(" ≤{most}")),
            );
        }
    }
    let axis = format!("{:13}0{:>width$}", "", end.now.elapsed().spoken(), width = CHART_WIDTH - 1);
    lines.push(Phrase::new(Tone::Faint, axis));
    lines
}
