//! asciicast v2: what a terminal would be sent, and when.

use std::time::Duration;

use anstyle::{Effects, Style};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::Modifier;
use serde_json::json;

use super::{COLOURS, Frame};
use crate::base::text::width;

const RESET: &str = "\x1b[0m";
const HIDE_CURSOR_AND_CLEAR: &str = "\x1b[?25l\x1b[2J";
const SHOW_CURSOR: &str = "\x1b[?25h";

const EFFECTS: [(Modifier, Effects); 5] = [
    (Modifier::BOLD, Effects::BOLD),
    (Modifier::DIM, Effects::DIMMED),
    (Modifier::UNDERLINED, Effects::UNDERLINE),
    (Modifier::REVERSED, Effects::INVERT),
    (Modifier::CROSSED_OUT, Effects::STRIKETHROUGH),
];

pub(crate) fn encode(title: &str, size: Size, frames: impl Iterator<Item = Frame>) -> String {
    let title = json!(title);
    let mut cast = format!(r#"{{"version": 2, "width": {}, "height": {}, "title": {title}}}"#, size.width, size.height);
    cast.push('\n');
    let mut emit = |at: Duration, code: &str, data: &str| {
        if !data.is_empty() {
            cast += &format!("[{:.3}, \"{code}\", {}]\n", at.as_secs_f64(), json!(data));
        }
    };
    let mut now = Duration::ZERO;
    let mut shown = Buffer::empty(Rect::from(size));
    emit(now, "o", HIDE_CURSOR_AND_CLEAR);
    for frame in frames {
        emit(now, "o", &redraw(&shown, &frame.screen));
        // After the output, so that a player which pauses here shows the step.
        emit(now, "m", frame.marker.as_deref().unwrap_or_default());
        now += frame.lasts;
        shown = frame.screen;
    }
    // This holds the last frame, and leaves the viewer's prompt below it.
    emit(now, "o", &format!("\x1b[{};1H{SHOW_CURSOR}", size.height));
    cast
}

fn redraw(shown: &Buffer, next: &Buffer) -> String {
    let mut output = String::new();
    let mut cursor = None;
    let mut style = Style::new();
    for (x, y, cell) in shown.diff_iter(next) {
        if cursor != Some(Position { x, y }) {
            output += &format!("\x1b[{};{}H", y + 1, x + 1);
        }
        if style != ansi(cell) {
            style = ansi(cell);
            output += &format!("{RESET}{style}");
        }
        output += cell.symbol();
        // Terminals disagree on the width of anything but a single narrow character.
        let is_plain = width(cell.symbol()) == 1 && cell.symbol().chars().count() == 1;
        cursor = is_plain.then_some(Position { x: x + 1, y });
    }
    if style != Style::new() {
        output += RESET;
    }
    output
}

fn ansi(cell: &Cell) -> Style {
    let colour = COLOURS.iter().find(|(colour, ..)| *colour == cell.fg).map(|(_, ansi, _)| (*ansi).into());
    let effects = EFFECTS.iter().filter(|(modifier, _)| cell.modifier.contains(*modifier));
    effects.fold(Style::new().fg_color(colour), |style, (_, effect)| style | *effect)
}
