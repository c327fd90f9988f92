//! How a cell looks in a recording.

use anstyle::{AnsiColor, Effects, Style};
use ratatui::buffer::Cell;
use ratatui::style::{Color, Modifier};

/// Every colour that the screen uses, as a terminal is told it and as a GIF shows it.
pub(super) const COLOURS: [(Color, AnsiColor, u32); 6] = [
    (Color::Red, AnsiColor::Red, 0xff7b72),
    (Color::Green, AnsiColor::Green, 0x5fd37c),
    (Color::Yellow, AnsiColor::Yellow, 0xe8bb54),
    (Color::Magenta, AnsiColor::Magenta, 0xcba0ff),
    (Color::Cyan, AnsiColor::Cyan, 0x56cfdb),
    (Color::LightBlue, AnsiColor::BrightBlue, 0x9ccaff),
];

const EFFECTS: [(Modifier, Effects); 5] = [
    (Modifier::BOLD, Effects::BOLD),
    (Modifier::DIM, Effects::DIMMED),
    (Modifier::UNDERLINED, Effects::UNDERLINE),
    (Modifier::REVERSED, Effects::INVERT),
    (Modifier::CROSSED_OUT, Effects::STRIKETHROUGH),
];

pub(super) fn ansi(cell: &Cell) -> Style {
    let colour = COLOURS.iter().find(|(colour, ..)| *colour == cell.fg).map(|(_, ansi, _)| (*ansi).into());
    let effects = EFFECTS.iter().filter(|(modifier, _)| cell.modifier.contains(*modifier));
    effects.fold(Style::new().fg_color(colour), |style, (_, effect)| style | *effect)
}
