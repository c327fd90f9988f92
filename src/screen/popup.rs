//! Boxes that open over the screen.

use ratatui::layout::Rect;

use super::canvas::{Canvas, Click, row, scroll_to, split_bottom, split_left, split_top};
use crate::phrase::{Phrase, Tone};
use crate::shell::continued;
use crate::text::wrap;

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
    pub entries: &'a [&'a MenuItem],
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
        let inside = frame(canvas, (MENU_WIDTH, self.entries.len().max(1) + 1 + HELP_LINES), self.title, self.keys);
        let (list, about) =
            split_bottom(inside, if inside.height > 8 || self.entries.len() < 5 { 1 + HELP_LINES } else { 1 });
        let first = scroll_to(self.cursor, self.entries.len(), list.height.into());
        for (line, (index, entry)) in self.entries.iter().enumerate().skip(first).enumerate().take(list.height.into()) {
            let cursor = Phrase::new(Tone::Caution, if index == self.cursor { "▸ " } else { "  " });
            canvas.put(list, line, cursor.and(entry.line.clone()));
            canvas.on_click(row(list, line), Click::Item(index));
        }
        if self.entries.is_empty() {
            canvas.put(list, 0, Phrase::new(Tone::Faint, "  Nothing matches."));
        }
        let more = if first + usize::from(list.height) < self.entries.len() { "↓ more " } else { "" };
        let typed = if self.typed.is_empty() { String::new() } else { format!("typed: {} ", self.typed) };
        let rule = Phrase::new(Tone::Faint, more).then(Tone::Strong, typed);
        let rest = "─".repeat(usize::from(about.width).saturating_sub(rule.width()));
        canvas.put(about, 0, rule.then(Tone::Faint, rest));
        let help = self.entries.get(self.cursor).map_or("", |entry| &entry.help);
        canvas.put_lines(split_top(about, 1).1, prose(Tone::Plain, help, about.width.into()));
    }
}

/// Draws a box around the middle of the screen, and returns its inside.
fn frame(canvas: &mut Canvas, (columns, lines): (usize, usize), title: &str, keys: &str) -> Rect {
    let screen = canvas.area();
    let (width, height) = ((columns + 4).min(screen.width.into()), (lines + 2).min(screen.height.into()));
    let area = split_top(split_top(screen, (usize::from(screen.height) - height) / 2).1, height).0;
    let area = split_left(split_left(area, (usize::from(screen.width) - width) / 2).1, width).0;
    canvas.clear(area);
    canvas.on_click(area, Click::Popup);

    let edge = |[left, right]: [&str; 2], label: Phrase| {
        let label = Phrase::plain(format!("{left}─ ")).and(label.cut(width.saturating_sub(6))).then(Tone::Plain, " ");
        let rest = "─".repeat(width.saturating_sub(label.width() + 1));
        label.then(Tone::Plain, rest + right)
    };
    let walls = Phrase::plain(format!("│{}│", " ".repeat(width.saturating_sub(2))));
    canvas.put_lines(area, std::iter::repeat_n(walls, height));
    canvas.put(area, 0, edge(["┌", "┐"], Phrase::new(Tone::Strong, title)));
    canvas.put(area, height.saturating_sub(1), edge(["└", "┘"], Phrase::new(Tone::Faint, keys)));
    let inside = split_bottom(split_top(area, 1).1, 1).0;
    split_left(split_left(inside, 2).1, width.saturating_sub(4)).0
}

/// A band across the whole screen, with no frame to be selected along with the text.
pub(crate) fn draw_copyable(canvas: &mut Canvas, title: &str, command: &str) {
    let screen = canvas.area();
    let lines = continued(command, screen.width.into());
    let top = usize::from(screen.height).saturating_sub(lines.len() + 4) / 2;
    let area = split_top(split_top(screen, top).1, lines.len() + 4).0;
    canvas.clear(area);
    canvas.on_click(area, Click::Popup);
    let (inside, bottom) = split_bottom(canvas.titled(area, Phrase::plain(title)), 1);
    canvas.put_lines(split_top(inside, 1).1, lines.iter().map(|line| Phrase::new(Tone::Strong, line)));
    canvas.titled(bottom, Phrase::new(Tone::Faint, "hold shift to select it · any key closes"));
}
