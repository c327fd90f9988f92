//! The card under each side: how the run ended, what is in the store, and why.

use super::canvas::{Canvas, LINE, at, class_of, columns_in};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Side, Sides};
use crate::text::wrap;

const PADDING: i32 = 14;
const HEADLINE: i32 = 30;
/// Each stored thing is a slip this high, with the gap below it.
const SLIP: i32 = 28;
const BETWEEN_PARTS: i32 = 6;

pub(crate) struct ResultCard {
    pub tone: Tone,
    pub headline: String,
    /// On one line if they fit.
    pub facts: Vec<Phrase>,
    pub ledger: Vec<Phrase>,
    pub sentence: String,
}

/// Draws cards of one height from `top` down, and returns where they end.
///
/// `spans` has each card's left and right edge, and `outcome` is given the columns of text that fit.
pub(crate) fn draw_outcomes(
    canvas: &mut Canvas,
    spans: Sides<[i32; 2]>,
    top: i32,
    outcome: impl Fn(Side, usize) -> ResultCard,
) -> i32 {
    let columns = columns_in(spans.a[1] - spans.a[0] - 2 * PADDING);
    let outcomes = spans.each().map(|side| outcome(side, columns));
    let mut contents = Canvas::default();
    let ends = outcomes.iter().map(|(side, outcome)| outcome.draw(&mut contents, *spans.get(side), top, columns));
    let bottom = ends.max().unwrap_or(top) + PADDING - 2;
    for (side, [left, right]) in spans.iter() {
        canvas.rectangle(&format!("wash {}", class_of(outcomes.get(side).tone)), at(*left, top), at(*right, bottom), 8);
    }
    canvas.cover_with(contents);
    bottom
}

impl ResultCard {
    /// Returns where its last line ends.
    fn draw(&self, canvas: &mut Canvas, [left, right]: [i32; 2], top: i32, columns: usize) -> i32 {
        let (x, mut y) = (left + PADDING, top + PADDING);
        canvas.text(at(x, y + 12), &format!("headline {}", class_of(self.tone)), &Phrase::plain(&self.headline));
        y += HEADLINE;

        let facts = self.facts.iter().filter(|fact| !fact.is_empty()).cloned();
        let in_a_line = Phrase::joined(facts.clone(), "    ");
        let facts = if in_a_line.width() <= columns { vec![in_a_line] } else { facts.collect() };
        y = draw_lines(canvas, x, y, facts.into_iter().map(|fact| fact.cut(columns))) + BETWEEN_PARTS;

        for item in &self.ledger {
            let is_wrong = item.parts().any(|(tone, _)| tone == Tone::Bad);
            let class = if is_wrong { "paper bad" } else { "paper rule" };
            canvas.rectangle(class, at(x, y), at(right - PADDING, y + SLIP - 4), 5);
            canvas.text(at(x + 8, y + SLIP / 2 - 2), "start", &item.clone().cut(columns.saturating_sub(4)));
            y += SLIP;
        }
        draw_lines(
            canvas,
            x,
            y + 2,
            wrap(&self.sentence, columns).into_iter().map(|line| Phrase::new(Tone::Faint, line)),
        )
    }
}

fn draw_lines(canvas: &mut Canvas, x: i32, top: i32, lines: impl Iterator<Item = Phrase>) -> i32 {
    lines.filter(|line| !line.is_empty()).fold(top, |y, line| {
        canvas.text(at(x, y + LINE / 2), "start", &line);
        y + LINE
    })
}
