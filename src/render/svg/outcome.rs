//! The card under each side: how the run ended, what is in the store, and why.

use std::iter;

use super::canvas::{Canvas, Fill, LINE, Point, Stroke, at};
use super::font::Font;

use super::tables::draw_tables;
use crate::base::text::phrase::{Phrase, Tone};
use crate::view::{Summary, Table};

const PADDING: i32 = 14;
const BETWEEN_PARTS: i32 = 6;
const MAX_LINES: usize = 12;

pub(super) struct ResultCard {
    /// Its left and right.
    pub edges: [i32; 2],
    pub summary: Summary,
    pub tables: Vec<Table>,
    pub sentence: String,
}

/// Draws cards of one height from `top` down, and returns where they end.
pub(super) fn draw_outcomes(canvas: &mut Canvas, top: i32, cards: &[ResultCard]) -> i32 {
    let mut bottom = top;
    let contents = canvas.apart(|canvas| {
        for card in cards {
            bottom = bottom.max(card.draw(canvas, top) + PADDING - 2);
        }
    });
    for ResultCard { edges: [left, right], summary, .. } in cards {
        canvas.rectangle(Fill::Tint(summary.tone.into(), 9), at(*left, top), at(*right, bottom), 8);
    }
    canvas.add(contents);
    bottom
}

impl ResultCard {
    /// Returns where its last line ends.
    fn draw(&self, canvas: &mut Canvas, top: i32) -> i32 {
        let [left, right] = [self.edges[0] + PADDING, self.edges[1] - PADDING];
        let write = |canvas: &mut Canvas, corner: Point, font: Font, words: &Phrase| {
            canvas.paragraph(corner, font, &font.wrap(words, right - corner.x, MAX_LINES))
        };
        let mut y = write(
            canvas,
            at(left, top + PADDING - 2),
            Font::HEADLINE,
            &Phrase::new(self.summary.tone, &self.summary.headline),
        ) + 4;

        let (judgement, indent) = self.draw_mark(canvas, at(left + 5, y + LINE / 2));
        let facts: Vec<_> =
            Some(judgement).filter(|it| !it.is_empty()).into_iter().chain(self.summary.facts(60)).collect();
        let in_a_line = Phrase::joined(facts.clone(), "    ");
        let facts = if indent + Font::BODY.width(&in_a_line) <= right - left { vec![in_a_line] } else { facts };
        for (fact, indent) in facts.iter().zip([indent].into_iter().chain(iter::repeat(0))) {
            y = write(canvas, at(left + indent, y), Font::BODY, fact);
        }
        y += BETWEEN_PARTS;

        y = draw_tables(canvas, [left, right], y, &self.tables);
        write(canvas, at(left, y + 2), Font::BODY, &Phrase::new(Tone::Faint, &self.sentence))
    }

    /// Arial has no tick or cross, so the one that starts a judgement is drawn. Returns the rest, and its indent.
    fn draw_mark(&self, canvas: &mut Canvas, Point { x, y }: Point) -> (Phrase, i32) {
        let judgement = self.summary.judgement.to_string();
        let (strokes, words) = match judgement.split_once(' ') {
            Some(("✓", words)) => ([[at(x - 4, y), at(x - 1, y + 4)], [at(x - 1, y + 4), at(x + 4, y - 4)]], words),
            Some(("✕", words)) => {
                ([[at(x - 4, y - 4), at(x + 4, y + 4)], [at(x - 4, y + 4), at(x + 4, y - 4)]], words)
            }
            _ => return (self.summary.judgement.clone(), 0),
        };
        for ends in strokes {
            canvas.line(Stroke::Solid, self.summary.tone.into(), ends);
        }
        (Phrase::new(self.summary.tone, words), 15)
    }
}
