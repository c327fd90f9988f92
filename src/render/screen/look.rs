//! Plainer looks, applied to a finished buffer so that no pane has to know of them.

use ratatui::buffer::Buffer;
use ratatui::style::Color;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Look {
    pub glyphs: Glyphs,
    pub colour: Colour,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Glyphs {
    #[default]
    Unicode,
    Ascii,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Colour {
    #[default]
    On,
    Off,
}

impl Look {
    pub(crate) fn apply(self, buffer: &mut Buffer) {
        for cell in &mut buffer.content {
            if self.colour == Colour::Off {
                (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
            }
            if self.glyphs == Glyphs::Ascii && !cell.symbol().is_ascii() {
                cell.set_char(cell.symbol().chars().next().map_or('?', ascii));
            }
        }
    }
}

fn ascii(glyph: char) -> char {
    match glyph {
        '─' | '–' | '╌' | '▱' => '-',
        '━' | '▰' => '=',
        '│' | '├' | '┤' => '|',
        '┆' | '⋮' => ':',
        '┃' => 'H',
        '┼' | '┌' | '┐' | '└' | '┘' | '╭' | '╮' | '╰' | '╯' => '+',
        '▶' | '▸' | '→' => '>',
        '◀' | '◂' | '←' => '<',
        '▼' | '↓' => 'v',
        '↑' => '^',
        '▲' => '!',
        '◇' => '~',
        '✕' => 'x',
        '✓' | '◆' | '•' => '*',
        '█' | '■' | '▇' | '▆' | '▅' => '#',
        '▒' => '%',
        '▀' | '“' | '”' => '"',
        '▄' | '▃' | '□' => 'o',
        '▁' | '▂' => '_',
        '░' | '·' | '…' => '.',
        '‘' | '’' => '\'',
        '×' => 'x',
        glyph if glyph.is_ascii() => glyph,
        _ => '?',
    }
}
