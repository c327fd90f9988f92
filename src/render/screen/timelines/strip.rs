//! One line of text that can be written on at any column.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::width;

/// A cell for each column.
pub(super) struct Strip(Vec<(Tone, Cell)>);

#[derive(Clone, PartialEq, Eq)]
enum Cell {
    Char(char),
    /// Several characters that show as one.
    Cluster(String),
    /// By the wide character before it.
    Covered,
}

const BLANK: Cell = Cell::Char(' ');

impl Strip {
    pub(super) fn blank(columns: usize) -> Self {
        Self(vec![(Tone::Plain, BLANK); columns])
    }

    pub(super) fn glyph(&self, column: usize) -> Option<char> {
        if let (_, Cell::Char(glyph)) = self.0.get(column)? { Some(*glyph) } else { None }
    }

    /// `glyph` is one column wide.
    pub(super) fn put(&mut self, column: usize, tone: Tone, glyph: char) {
        self.put_cell(column..column + 1, tone, Cell::Char(glyph));
    }

    pub(super) fn write(&mut self, mut column: usize, phrase: &Phrase) {
        for (tone, text) in phrase.parts() {
            for grapheme in text.graphemes(true) {
                let (end, cell) = (column + width(grapheme), grapheme.parse().map(Cell::Char));
                self.put_cell(column..end, tone, cell.unwrap_or_else(|_| Cell::Cluster(grapheme.to_owned())));
                column = end;
            }
        }
    }

    pub(super) fn finish(self) -> Phrase {
        let mut phrase = Phrase::default();
        for run in self.0.chunk_by(|one, next| one.0 == next.0) {
            let mut text = String::new();
            for (_, cell) in run {
                match cell {
                    Cell::Char(character) => text.push(*character),
                    Cell::Cluster(cluster) => text.push_str(cluster),
                    Cell::Covered => {}
                }
            }
            phrase.push(run[0].0, text);
        }
        phrase
    }

    fn put_cell(&mut self, columns: Range<usize>, tone: Tone, cell: Cell) {
        if columns.is_empty() || columns.end > self.0.len() {
            return;
        }
        // Half of a wide character cannot stay.
        if self.0[columns.start].1 == Cell::Covered {
            self.0[columns.start - 1].1 = BLANK;
        }
        if let Some((_, rest @ Cell::Covered)) = self.0.get_mut(columns.end) {
            *rest = BLANK;
        }
        self.0[columns.start + 1..columns.end].fill((tone, Cell::Covered));
        self.0[columns.start] = (tone, cell);
    }
}
