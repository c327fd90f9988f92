//! The pixels of a cell's text, from the public-domain X11 fixed fonts.

use std::collections::{BTreeMap, BTreeSet};

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::prelude::{OriginDimensions, Point};
use embedded_graphics_unicodefonts::{MONO_9X18, MONO_9X18_BOLD, MONO_18X18_JA, MONO_18X18_KO};

use crate::base::text::width;

pub(crate) const CELL_WIDTH: usize = 9;
pub(crate) const CELL_HEIGHT: usize = 18;

static BOLD: [MonoFont; 2] = [MONO_9X18_BOLD, MONO_9X18];
static WIDE: [MonoFont; 2] = [MONO_18X18_JA, MONO_18X18_KO];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Glyph {
    /// In pixels: one cell or two.
    pub width: usize,
    /// Bit x of row y is the pixel there.
    pub rows: [u32; CELL_HEIGHT],
}

/// Remembers each glyph, because the fonts find a character by a linear search.
#[derive(Default)]
pub(crate) struct Font {
    /// The regular ones, and the bold.
    known: [BTreeMap<String, Glyph>; 2],
    /// What was drawn as a box.
    pub missing: BTreeSet<String>,
}

impl Font {
    pub(crate) fn glyph(&mut self, symbol: &str, is_bold: bool) -> Glyph {
        let known = &mut self.known[usize::from(is_bold)];
        if let Some(glyph) = known.get(symbol) {
            return *glyph;
        }
        let (cells, fonts) = match (width(symbol), is_bold) {
            (2.., _) => (2, &WIDE[..]),
            (_, true) => (1, &BOLD[..]),
            (_, false) => (1, &BOLD[1..]),
        };
        let blank = Glyph { width: cells * CELL_WIDTH, rows: [0; CELL_HEIGHT] };
        // An accent is drawn over its letter.
        let drawn = symbol
            .chars()
            .try_fold(blank, |glyph, character| fonts.iter().find_map(|font| glyph.with(character, font)));
        let glyph = drawn.unwrap_or_else(|| {
            self.missing.insert(symbol.to_owned());
            blank.boxed()
        });
        known.insert(symbol.to_owned(), glyph);
        glyph
    }
}

impl Glyph {
    fn with(mut self, character: char, font: &MonoFont) -> Option<Self> {
        let index = font.glyph_mapping.index(character);
        // A font answers for every character that it lacks with one stand-in.
        if index == font.glyph_mapping.index(char::MAX) {
            return None;
        }
        let per_row = font.image.size().width as usize / self.width;
        let (left, top) = (index % per_row * self.width, index / per_row * CELL_HEIGHT);
        for (y, row) in self.rows.iter_mut().enumerate() {
            for x in 0..self.width {
                let pixel = font.image.pixel(Point::new((left + x) as i32, (top + y) as i32))?;
                *row |= u32::from(pixel.is_on()) << x;
            }
        }
        Some(self)
    }

    fn boxed(mut self) -> Self {
        let (top, bottom) = (3, CELL_HEIGHT - 4);
        let right = 1 << (self.width - 2);
        self.rows[top..bottom].fill(right | 0b10);
        for edge in [top, bottom] {
            self.rows[edge] = 2 * right - 0b10;
        }
        self
    }
}
