//! The timelines as a figure: slanted arrows between lifelines, with each side's ledger below.

use super::canvas::{Canvas, Figure, LINE, MARGIN, at};
use super::columns::Columns;
use super::heading::{Swatch, draw_legend, draw_title};
use super::outcome::{ResultCard, draw_outcomes};
use super::panel::Panel;
use super::{BETWEEN_PANELS, Style};
use crate::engine::scenario::Side;
use crate::view::{TimelineView, WaitKind, heading};

pub(crate) struct Diagram {
    pub figure: Figure,
    /// The step that is marked as the first in which the sides differ.
    pub parting: Option<usize>,
}

impl Diagram {
    pub(crate) fn new(view: &TimelineView, Style { theme, layout }: Style) -> Self {
        let columns = Columns::new(view, layout, layout.widths(view.sides()));
        let (title, parting) = (heading(view.sides().a.scenario()), columns.parting);
        let mut canvas = Canvas::new(theme);
        let mut top = draw_title(&mut canvas, &title, columns.width);
        for sides in layout.panels(view.sides()) {
            let panel = Panel::begin(&mut canvas, view, &columns, sides, top);
            panel.draw(&mut canvas, view.clock().end());
            let cards: Vec<_> = sides.iter().map(|side| outcome(view, *side, columns.sides.get(*side).edges)).collect();
            canvas.during_step(view.clock().steps(), |canvas| {
                top = draw_outcomes(canvas, panel.bands.bottom + LINE / 2, &cards) + BETWEEN_PANELS;
            });
        }
        let edges = [columns.sides.a.edges[0], columns.width - MARGIN];
        let bottom = draw_legend(&mut canvas, edges, top - BETWEEN_PANELS / 2, &legend(view, parting));
        Self { figure: canvas.finish(at(columns.width, bottom + MARGIN - 4), &title, &description(view)), parting }
    }

    /// The start of one side's run, with no verdict, and bare lifelines below it to draw the rest on.
    pub(crate) fn unfinished(view: &TimelineView) -> String {
        let Style { theme, layout } = Style::PRINTED;
        let (columns, title) = (Columns::new(view, layout, layout.widths(view.sides())), "Draw what happens next.");
        let mut canvas = Canvas::new(theme);
        let top = draw_title(&mut canvas, title, columns.width);
        let mut panel = Panel::begin(&mut canvas, view, &columns, &[Side::A], top);
        panel.bands.bottom += 6 * LINE;
        panel.draw(&mut canvas, view.clock().end());
        canvas.finish(at(columns.width, panel.bands.bottom + MARGIN), title, "A sequence diagram.").svg.into_string()
    }
}

fn outcome(view: &TimelineView, side: Side, edges: [i32; 2]) -> ResultCard {
    let score = view.score(side, view.clock().end());
    let verdict = view.narration(side, view.clock().steps()).filter(|_| score.is_final);
    ResultCard {
        edges,
        summary: score.summary(),
        tables: view.tables(side, view.clock().end()),
        sentence: verdict.map(|verdict| verdict.full()).unwrap_or_default(),
    }
}

fn legend(view: &TimelineView, parting: Option<usize>) -> Vec<(Swatch, String)> {
    let waits = || view.sides().values().flat_map(|side_view| side_view.timeline().waits());
    let meanings = [
        (WaitKind::Timeout, "waiting for a reply"),
        (WaitKind::Sleep, "sleeping"),
        (WaitKind::Person, "asking a person"),
        (WaitKind::Work, "working"),
    ];
    let shown = meanings.into_iter().filter(|(kind, _)| waits().any(|wait| wait.kind == *kind));
    let entries = shown.map(|(kind, meaning)| (Swatch::Wait(kind), meaning.to_owned()));
    entries.chain(parting.map(|step| (Swatch::Parting(step), "the sides diverge".to_owned()))).collect()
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
