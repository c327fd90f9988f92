//! The timelines as a figure: slanted arrows between lifelines, with each side's ledger below.

use super::canvas::{Canvas, LINE, MARGIN, at, width_of};
use super::layout::{GUTTER, Layout};
use super::outcome::{ResultCard, draw_outcomes};
use super::timeline::{SideFigure, draw_wait};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Side, Span};
use crate::view::{TimelineView, WaitKind, heading};

const MOST_ITEMS: usize = 12;

pub(crate) struct Diagram {
    pub svg: String,
    /// How far down the figure each step reaches.
    pub reaches: Vec<i32>,
    /// The step that is marked as the first in which the sides differ.
    pub parting: Option<usize>,
}

impl Diagram {
    pub(crate) fn new(view: &TimelineView) -> Self {
        let layout = Layout::new(view);
        let title = heading(view.sides().a.scenario());
        let spans = layout.sides.as_ref().map(|column| [column.left, column.right]);
        let mut canvas = draw_run(view, &layout, &title);
        let mut bottom = layout.bottom + LINE / 2;
        canvas.during_step(view.clock().steps(), |canvas| {
            bottom = draw_outcomes(canvas, spans, bottom, |side, columns| outcome(view, side, columns));
        });
        draw_legend(&mut canvas, view, layout.parting, bottom + LINE + 2);

        let svg = canvas.finish(at(layout.width, bottom + LINE + MARGIN), &title, &description(view));
        Self { svg, reaches: layout.bands.iter().map(|band| band.end()).collect(), parting: layout.parting }
    }

    /// The start of a run, with no verdict, and bare lifelines below it to draw the rest on.
    pub(crate) fn unfinished(view: &TimelineView) -> String {
        let mut layout = Layout::new(view);
        layout.bottom += 6 * LINE;
        let title = "So far. Draw what happens next.";
        draw_run(view, &layout, title).finish(at(layout.width, layout.bottom + MARGIN), title, "A sequence diagram.")
    }
}

fn draw_run(view: &TimelineView, layout: &Layout, title: &str) -> Canvas {
    let timelines = view.sides().each().map(|side| SideFigure::new(layout, layout.sides.get(side), view.side(side)));

    let mut canvas = Canvas::default();
    canvas.title(title, layout.width);
    draw_times(&mut canvas, view, layout);
    for (side, column) in layout.sides.iter() {
        canvas.caption(&view.name(side), [column.left, column.right]);
        timelines.get(side).draw_lifelines(&mut canvas);
    }
    canvas.durations(|canvas| timelines.values().for_each(|it| it.draw_durations(canvas)));
    draw_long_waits(&mut canvas, layout);
    timelines.values().for_each(|timeline| timeline.draw_moments(&mut canvas));
    canvas
}

fn draw_times(canvas: &mut Canvas, view: &TimelineView, layout: &Layout) {
    let (left, right) = (MARGIN + GUTTER, layout.width - MARGIN);
    // After a long wait the milliseconds would be rounded away, so times count from its end.
    let mut epoch = None;
    for (band, step) in layout.bands.iter().zip(1..) {
        let now = view.clock().after(step).now;
        if layout.parting == Some(step) {
            canvas.during_step(step, |canvas| {
                canvas.rectangle("wash caution", at(MARGIN - 12, band.y - LINE / 2), at(right, band.end()), 4);
                canvas.text(at(MARGIN - 8, band.y), "small caution", &Phrase::plain("◆"));
            });
        }
        let time = match epoch {
            _ if band.after == Span::ZERO && step > 1 => continue,
            Some(epoch) if !band.follows_long_wait() && now.elapsed() >= Span::LONGEST_EXACT => {
                format!("+{}", (now - epoch).to_the_millisecond())
            }
            _ => now.elapsed().to_the_millisecond(),
        };
        epoch = if band.follows_long_wait() { Some(now) } else { epoch };
        canvas.during_step(step, |canvas| {
            canvas.text(at(left - 10, band.y), "end small faint", &Phrase::plain(time));
            for column in layout.sides.values() {
                canvas.line("stroke hairline grid", column.span().map(|x| at(x, band.y)));
            }
        });
    }
}

fn draw_long_waits(canvas: &mut Canvas, layout: &Layout) {
    for (band, step) in layout.bands.iter().zip(1..).filter(|(band, _)| band.follows_long_wait()) {
        let (y, words) = (band.y - 2 * LINE, Phrase::new(Tone::Caution, format!("{} later", band.after.spoken())));
        canvas.during_step(step, |canvas| {
            for column in layout.sides.values() {
                let (middle, half) = (column.span().iter().sum::<i32>() / 2, width_of(&words) / 2 + 6);
                for ends in [[column.left, middle - half], [middle + half, column.right]] {
                    canvas.line("stroke hairline dashed caution", ends.map(|x| at(x, y)));
                }
                canvas.text(at(middle, y), "middle", &words);
            }
        });
    }
}

fn outcome(view: &TimelineView, side: Side, columns: usize) -> ResultCard {
    let score = view.score(side, view.clock().end());
    let verdict = view.narration(side, view.clock().steps()).filter(|_| score.is_final);
    ResultCard {
        tone: score.tone(),
        headline: score.headline(),
        facts: vec![score.judgement(), score.account().within(columns), score.journal_note()],
        ledger: score.ledger(MOST_ITEMS),
        sentence: verdict.map(|verdict| verdict.full()).unwrap_or_default(),
    }
}

fn draw_legend(canvas: &mut Canvas, view: &TimelineView, parting: Option<usize>, y: i32) {
    let waits = || view.sides().values().flat_map(|side_view| side_view.timeline().waits());
    let meanings = [
        (WaitKind::Timeout, "awaiting a reply"),
        (WaitKind::Sleep, "sleeping"),
        (WaitKind::Person, "asking a person"),
        (WaitKind::Work, "working"),
    ];
    let mut x = MARGIN + GUTTER;
    for (kind, meaning) in meanings.into_iter().filter(|(kind, _)| waits().any(|wait| wait.kind == *kind)) {
        draw_wait(canvas, kind, at(x + 4, y - 7), y + 7);
        x = canvas.legend(at(x + 14, y), meaning);
    }
    if let Some(step) = parting {
        canvas.during_step(step, |canvas| {
            canvas.text(at(x, y), "small caution", &Phrase::plain("◆"));
            canvas.legend(at(x + 14, y), "the sides part");
        });
    }
}

/// The whole narration, as the figure's text alternative.
fn description(view: &TimelineView) -> String {
    let mut sentences = vec!["A sequence diagram.".to_owned()];
    sentences.extend(view.sides().each().values().map(|side| format!("{}.", view.name(*side))));
    for (side, narration) in (1..=view.clock().steps()).flat_map(|step| view.narrations(step)) {
        sentences.push(side.map(|side| format!("{side}: ")).unwrap_or_default() + &narration.tagged());
    }
    sentences.join(" ")
}
