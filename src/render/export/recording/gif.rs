//! An animated GIF, in which each frame holds only the pixels that changed.

use std::time::Duration;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Rect, Size};
use ratatui::style::Modifier;

use super::font::{CELL_HEIGHT, CELL_WIDTH, Font};
use super::{COLOURS, Frame};
use crate::render::export::{Exported, lacking};

/// Pixels of background around the screen.
const MARGIN: usize = 12;
/// Browsers play anything shorter than two of a GIF's 10 ms ticks as ten of them.
const SHORTEST_DELAY: u128 = 2;

/// Positions in the palette. The screen's colours follow.
const UNCHANGED: u8 = 0;
const BACKGROUND: u8 = 1;
const FOREGROUND: u8 = 2;
const DIM_FOREGROUND: u8 = 3;
const OWN_COLOURS: [u32; 4] = [0x000000, 0x14181f, 0xdde3ea, 0x8b95a3];

pub(crate) fn encode(size: Size, frames: impl Iterator<Item = Frame>) -> Result<Exported, gif::EncodingError> {
    let mut canvas = Canvas::new(size);
    let mut encoder = gif::Encoder::new(Vec::new(), canvas.width as u16, canvas.height as u16, &palette())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;

    // Delays are cut from one running clock, so that rounding does not add up.
    let (mut elapsed, mut ticks_written) = (Duration::ZERO, 0);
    let mut frames = frames.peekable();
    while let Some(frame) = frames.next() {
        elapsed += frame.lasts;
        let ticks = (elapsed.as_millis() / 10).saturating_sub(ticks_written);
        if frames.peek().is_some_and(|next| ticks < SHORTEST_DELAY || next.screen == frame.screen) {
            continue;
        }
        ticks_written += ticks;
        let delay = u16::try_from(ticks.max(SHORTEST_DELAY)).unwrap_or(u16::MAX);
        encoder.write_frame(&gif::Frame { delay, ..canvas.advance_to(frame.screen) })?;
    }
    Ok(Exported { bytes: encoder.into_inner()?, warnings: lacking("GIF", canvas.font.missing) })
}

fn palette() -> Vec<u8> {
    let colours = OWN_COLOURS.into_iter().chain(COLOURS.map(|(.., rgb)| rgb));
    colours.flat_map(|rgb| [16, 8, 0].map(|shift| (rgb >> shift) as u8)).collect()
}

struct Canvas {
    width: usize,
    height: usize,
    pixels: Vec<u8>,
    shown: Option<Buffer>,
    font: Font,
}

impl Canvas {
    fn new(size: Size) -> Self {
        let width = usize::from(size.width) * CELL_WIDTH + 2 * MARGIN;
        let height = usize::from(size.height) * CELL_HEIGHT + 2 * MARGIN;
        Self { width, height, pixels: vec![BACKGROUND; width * height], shown: None, font: Font::default() }
    }

    /// The image that turns what is shown into `screen`.
    fn advance_to(&mut self, screen: Buffer) -> gif::Frame<'static> {
        let image = match self.shown.take() {
            Some(shown) => self.patch(&shown, &screen),
            None => {
                self.paint(&screen, screen.area);
                let (width, height) = (self.width as u16, self.height as u16);
                gif::Frame { width, height, buffer: self.pixels.clone().into(), ..gif::Frame::default() }
            }
        };
        self.shown = Some(screen);
        image
    }

    fn patch(&mut self, shown: &Buffer, screen: &Buffer) -> gif::Frame<'static> {
        // Two cells for each change, in case its old glyph or its new one is wide.
        let changed =
            screen.area.positions().filter(|at| shown[*at] != screen[*at]).map(|at| Rect::new(at.x, at.y, 2, 1));
        let cells = changed.reduce(Rect::union).unwrap_or(Rect::new(0, 0, 1, 1)).intersection(screen.area);
        let (left, top) = corner(cells.x, cells.y);
        let (right, bottom) = corner(cells.right(), cells.bottom());
        let crop = |canvas: &Self| -> Vec<u8> {
            let rows: Vec<_> = (top..bottom).map(|y| &canvas.pixels[y * canvas.width..][left..right]).collect();
            rows.concat()
        };
        let before = crop(self);
        self.paint(screen, cells);
        let mut pixels = crop(self);
        for (pixel, old) in pixels.iter_mut().zip(before) {
            *pixel = if *pixel == old { UNCHANGED } else { *pixel };
        }
        gif::Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left) as u16,
            height: (bottom - top) as u16,
            transparent: Some(UNCHANGED),
            buffer: pixels.into(),
            ..gif::Frame::default()
        }
    }

    /// Whole rows, since only a walk from the left edge tells which cells a wide glyph covers.
    fn paint(&mut self, screen: &Buffer, cells: Rect) {
        for y in cells.top()..cells.bottom() {
            let mut x = 0;
            while x < screen.area.width {
                x += self.paint_cell(x, y, &screen[(x, y)]);
            }
        }
    }

    /// Returns the number of cells covered.
    fn paint_cell(&mut self, x: u16, y: u16, cell: &Cell) -> u16 {
        const UNDERLINE_ROW: usize = 15;
        const STRIKETHROUGH_ROW: usize = 9;

        let mut glyph = self.font.glyph(cell.symbol(), cell.modifier.contains(Modifier::BOLD));
        for (effect, row) in [(Modifier::UNDERLINED, UNDERLINE_ROW), (Modifier::CROSSED_OUT, STRIKETHROUGH_ROW)] {
            if cell.modifier.contains(effect) {
                glyph.rows[row] = u32::MAX;
            }
        }
        let (ink, paper) = ink_and_paper(cell);
        let (left, top) = corner(x, y);
        for (line, row) in self.pixels[top * self.width..].chunks_mut(self.width).zip(glyph.rows) {
            for (bit, pixel) in line[left..][..glyph.width].iter_mut().enumerate() {
                *pixel = if row >> bit & 1 == 1 { ink } else { paper };
            }
        }
        (glyph.width / CELL_WIDTH) as u16
    }
}

/// The pixel at the top left of a cell.
fn corner(x: u16, y: u16) -> (usize, usize) {
    (MARGIN + usize::from(x) * CELL_WIDTH, MARGIN + usize::from(y) * CELL_HEIGHT)
}

fn ink_and_paper(cell: &Cell) -> (u8, u8) {
    let ink = match COLOURS.iter().position(|(colour, ..)| *colour == cell.fg) {
        Some(colour) => (OWN_COLOURS.len() + colour) as u8,
        None if cell.modifier.contains(Modifier::DIM) => DIM_FOREGROUND,
        None => FOREGROUND,
    };
    if cell.modifier.contains(Modifier::REVERSED) { (BACKGROUND, ink) } else { (ink, BACKGROUND) }
}
