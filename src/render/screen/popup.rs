//! Boxes that open over the screen.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::widgets::{Block, Padding};

use super::canvas::{Canvas, Click, cells, faint_rule, pointer, styled};
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::shell::continued;
use crate::base::text::wrap;

pub(crate) struct TextPopup<'a> {
    pub title: &'a str,
    pub lines: &'a [Phrase],
    /// The first line wanted. Drawing returns the one shown.
    pub scroll: usize,
    /// The keys that work here.
    pub keys: &'a str,
}

pub(crate) struct MenuPopup<'a> {
    pub title: &'a str,
    /// Each with the heading that it is under, which may be empty.
    pub entries: &'a [(&'a str, &'a MenuItem)],
    pub cursor: usize,
    /// What has been typed.
    pub typed: &'a str,
    pub keys: &'a str,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MenuItem {
    pub line: Phrase,
    pub help: String,
}

const MENU_WIDTH: usize = 76;
const HELP_LINES: usize = 3;

/// Text broken into lines for a popup.
pub(crate) fn prose(tone: Tone, text: &str, columns: usize) -> Vec<Phrase> {
    wrap(text, columns).into_iter().map(|line| Phrase::new(tone, line)).collect()
}

impl TextPopup<'_> {
    /// The widest that its lines can be on a screen of this size.
    pub(crate) fn columns(screen: Rect) -> usize {
        usize::from(screen.width).saturating_sub(4).min(100)
    }

    pub(crate) fn draw(self, canvas: &mut Canvas) -> usize {
        let width = self.lines.iter().map(Phrase::width).max().unwrap_or(0).max(self.keys.len() + 12);
        let room = usize::from(canvas.area().height).saturating_sub(2).min(self.lines.len());
        let first = self.scroll.min(self.lines.len() - room);
        let more = if first + room < self.lines.len() { "↓ more · " } else { "" };
        let inside = frame(canvas, (width, room), self.title, &format!("{more}{}", self.keys));
        canvas.put_lines(inside, self.lines.iter().skip(first).cloned());
        first
    }
}

impl MenuPopup<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas) {
        let mut lines = Vec::new();
        for (index, (heading, entry)) in self.entries.iter().enumerate() {
            if *heading != index.checked_sub(1).map_or("", |above| self.entries[above].0) {
                lines.push((None, Phrase::new(Tone::Code, heading)));
            }
            lines.push((Some(Click::Item(index)), pointer(index == self.cursor).and(entry.line.clone())));
        }
        let inside = frame(canvas, (MENU_WIDTH, lines.len().max(1) + 1 + HELP_LINES), self.title, self.keys);
        let help_lines = if inside.height > 8 || lines.len() < 5 { HELP_LINES } else { 0 };
        let [list, rule, about] = Layout::vertical([Fill(1), Length(1), cells(help_lines)]).areas(inside);
        let selected = lines.iter().position(|(target, _)| *target == Some(Click::Item(self.cursor)));
        let more = if canvas.list(list, lines, selected.unwrap_or(0)) { "↓ more " } else { "" };
        if self.entries.is_empty() {
            canvas.put(list, 0, Phrase::new(Tone::Faint, "  Nothing matches."));
        }
        let typed = if self.typed.is_empty() { String::new() } else { format!("typed: {} ", self.typed) };
        canvas.block(rule, faint_rule().title(styled(&Phrase::new(Tone::Faint, more).then(Tone::Strong, typed))));
        let help = self.entries.get(self.cursor).map_or("", |(_, entry)| &entry.help);
        canvas.put_lines(about, prose(Tone::Plain, help, about.width.into()));
    }
}

/// Draws a box around the middle of the screen, and returns its inside.
fn frame(canvas: &mut Canvas, (columns, lines): (usize, usize), title: &str, keys: &str) -> Rect {
    let area = middle(canvas.area(), columns + 4, lines + 2);
    canvas.clear(area);
    canvas.on_click(area, Click::Popup);
    let label = |tone, text| {
        let text = Phrase::new(tone, text).cut(area.width.saturating_sub(6).into());
        styled(&Phrase::plain("─ ").and(text).then(Tone::Plain, " "))
    };
    let block = Block::bordered().title(label(Tone::Strong, title)).title_bottom(label(Tone::Faint, keys));
    canvas.block(area, block.padding(Padding::horizontal(1)))
}

/// An odd cell to spare goes to the right and below.
fn middle(screen: Rect, columns: usize, lines: usize) -> Rect {
    let centred = |length: usize, room: u16| [cells(usize::from(room).saturating_sub(length) / 2), cells(length)];
    let [_, band] = Layout::vertical(centred(lines, screen.height)).areas(screen);
    let [_, area] = Layout::horizontal(centred(columns, screen.width)).areas(band);
    area
}

/// A band across the whole screen, with no frame to be selected along with the text.
pub(crate) fn draw_copyable(canvas: &mut Canvas, title: &str, command: &str) {
    let screen = canvas.area();
    let lines = continued(command, screen.width.into());
    let area = middle(screen, screen.width.into(), lines.len() + 4);
    canvas.clear(area);
    canvas.on_click(area, Click::Popup);
    let inside = canvas.titled(area, Phrase::plain(title));
    let [_, text, bottom] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(inside);
    canvas.put_lines(text, lines.iter().map(|line| Phrase::new(Tone::Strong, line)));
    canvas.titled(bottom, Phrase::new(Tone::Faint, "hold shift to select it · any key closes"));
}
