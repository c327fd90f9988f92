//! One line of text that can be written on at any column.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::width;

/// What each column shows. That is nothing where a wide character before it covers it.
pub(super) struct Strip(Vec<(Tone, Cow<'static, str>)>);

impl Strip {
    pub(super) fn blank(columns: usize) -> Self {
        Self(vec![(Tone::Plain, " ".into()); columns])
    }

    pub(super) fn glyph(&self, column: usize) -> Option<&str> {
        self.0.get(column).map(|(_, glyph)| &**glyph)
    }

    /// `glyph` is one column wide.
    pub(super) fn put(&mut self, column: usize, tone: Tone, glyph: &'static str) {
        self.cover(column, column + 1, tone, glyph.into());
    }

    pub(super) fn write(&mut self, mut column: usize, phrase: &Phrase) {
        for (tone, text) in phrase.parts() {
            for grapheme in text.graphemes(true) {
                let end = column + width(grapheme);
                self.cover(column, end, tone, grapheme.to_owned().into());
                column = end;
            }
        }
    }

    pub(super) fn finish(self) -> Phrase {
        let text = |run: &[(Tone, Cow<str>)]| run.iter().map(|(_, glyph)| &**glyph).collect::<String>();
        let runs = self.0.chunk_by(|one, next| one.0 == next.0);
        runs.fold(Phrase::default(), |phrase, run| phrase.then(run[0].0, text(run)))
    }

    fn cover(&mut self, start: usize, end: usize, tone: Tone, glyph: Cow<'static, str>) {
        if start == end || end > self.0.len() {
            return;
        }
        // Half of a wide character cannot stay.
        if self.glyph(start) == Some("") {
            self.0[start - 1].1 = " ".into();
        }
        if self.glyph(end) == Some("") {
            self.0[end].1 = " ".into();
        }
        self.0[start + 1..end].fill((tone, "".into()));
        self.0[start] = (tone, glyph);
    }
}
