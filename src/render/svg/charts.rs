//! A crowd as charts over time. Both sides have the same scales, so that heights can be compared.

use super::canvas::{Canvas, Figure, MARGIN, at};
use super::heading::{draw_captions, draw_title};
use super::outcome::{ResultCard, draw_outcomes};
use super::plot::Plot;
use super::{BETWEEN_PANELS, BETWEEN_SIDES, Style};

use crate::engine::scenario::Side;
use crate::view::{Crowd, heading, run_names};

const HISTOGRAM_BARS: usize = 40;

pub(crate) fn charts(crowd: &Crowd, Style { theme, layout }: Style) -> Figure {
    let traces = crowd.sides().as_ref().map(|series| series.trace());
    let (title, width) = (heading(traces.a.scenario()), *layout.widths(&traces).start());
    let (names, mut canvas) = (run_names(traces), Canvas::new(theme));
    let mut top = draw_title(&mut canvas, &title, width);
    for sides in layout.panels(&traces) {
        let places = places(sides, width);
        let captions: Vec<_> = places.iter().map(|(side, edges)| (names.get(*side).clone(), *edges)).collect();
        top = draw_captions(&mut canvas, top, &captions) + 10;
        top = draw_charts(&mut canvas, crowd, &places, top, crowd.clock().steps());
        let cards: Vec<_> = places.iter().map(|(side, edges)| outcome(crowd, *side, *edges)).collect();
        top = draw_outcomes(&mut canvas, top, &cards) + BETWEEN_PANELS;
    }

    let ending = |(side, name)| format!(" {name}. {}", crowd.narration(side, crowd.clock().steps()));
    let endings: String = names.iter().map(ending).collect();
    canvas.finish(at(width, top - BETWEEN_PANELS + MARGIN), &title, &format!("Charts of the run.{endings}"))
}

/// The left and right of each of the sides that stand abreast.
pub(super) fn places(sides: &[Side], width: i32) -> Vec<(Side, [i32; 2])> {
    let pitch = (width - 2 * MARGIN + BETWEEN_SIDES) / sides.len() as i32;
    let lefts = (0..).map(|nth| MARGIN + nth * pitch);
    sides.iter().zip(lefts).map(|(side, left)| (*side, [left, left + pitch - BETWEEN_SIDES])).collect()
}

/// As far in time as `step`. Returns where they end.
pub(super) fn draw_charts(
    canvas: &mut Canvas,
    crowd: &Crowd,
    places: &[(Side, [i32; 2])],
    mut top: i32,
    step: usize,
) -> i32 {
    let charts = crowd.charts_with(step, crowd.clock().steps(), HISTOGRAM_BARS);
    for index in 0..charts.a.len() {
        let mut bottom = top;
        for (side, edges) in places {
            bottom = bottom.max(Plot::new(&charts.get(*side)[index], *edges, top).draw(canvas));
        }
        top = bottom + 12;
    }
    top
}

fn outcome(crowd: &Crowd, side: Side, edges: [i32; 2]) -> ResultCard {
    let end = crowd.clock().steps();
    ResultCard {
        edges,
        summary: crowd.side(side).summary(end),
        tables: Vec::new(),
        sentence: crowd.narration(side, end),
    }
}
