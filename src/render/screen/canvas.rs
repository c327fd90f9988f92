//! A buffer to draw on, which remembers what a click on each part would mean.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{self, Fill, Length};
use ratatui::layout::{Layout, Position, Rect};
use ratatui::style::{Color, Modifier, Style};
use ratatui::symbols::border;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Clear, Widget};

use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::{self, ScopedSetting, Side};

pub(crate) struct Canvas<'a> {
    buffer: &'a mut Buffer,
    targets: Vec<(Rect, Click)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Click {
    Side(Side),
    Step(usize),
    Request(scenario::Target),
    Setting(ScopedSetting),
    /// An entry of a menu or a list, by its index.
    Item(usize),
    /// A part of the course, by the position of its first lesson.
    Part(usize),
    /// One value of a lesson's dial, by their indexes.
    Value {
        dial: usize,
        option: usize,
    },
    /// A hint in the footer, by its index.
    Hint(usize),
    /// The inside of a popup, where a click does nothing.
    Popup,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(buffer: &'a mut Buffer) -> Self {
        Self { buffer, targets: Vec::new() }
    }

    pub(crate) fn area(&self) -> Rect {
        self.buffer.area
    }

    /// Writes a phrase on one line of `area`, if it has that line.
    pub(crate) fn put(&mut self, area: Rect, line: usize, phrase: Phrase) {
        let row = row(area, line).intersection(self.area());
        if row.is_empty() {
            return;
        }
        let mut x = row.x;
        for (tone, text) in phrase.cut(row.width.into()).parts() {
            x = self.buffer.set_stringn(x, row.y, text, (row.right() - x).into(), style(tone)).0;
        }
    }

    pub(crate) fn put_lines(&mut self, area: Rect, lines: impl IntoIterator<Item = Phrase>) {
        for (line, phrase) in lines.into_iter().take(area.height.into()).enumerate() {
            self.put(area, line, phrase);
        }
    }

    /// As many lines as fit, with the `selected` one in view. Returns whether more follow.
    pub(super) fn list(&mut self, area: Rect, lines: Vec<(Option<Click>, Phrase)>, selected: usize) -> bool {
        let (count, room) = (lines.len(), usize::from(area.height));
        let first = scroll_to(selected, count, room);
        for ((target, text), row) in lines.into_iter().skip(first).zip(area.rows()) {
            self.put(row, 0, text);
            self.targets.extend(target.map(|target| (row, target)));
        }
        first + room < count
    }

    /// Draws a block's borders and titles, and returns its inside.
    pub(crate) fn block(&mut self, area: Rect, block: Block) -> Rect {
        let inside = block.inner(area);
        block.render(area, self.buffer);
        inside
    }

    /// Writes a title on a rule across the top of `area`, and returns the rest.
    pub(crate) fn titled(&mut self, area: Rect, title: Phrase) -> Rect {
        self.ruled(area, title, border::PLAIN)
    }

    pub(super) fn ruled(&mut self, area: Rect, title: Phrase, strokes: border::Set) -> Rect {
        let title = Phrase::new(Tone::Faint, format!("{} ", strokes.horizontal_top)).and(title).then(Tone::Plain, " ");
        self.block(area, faint_rule().border_set(strokes).title(styled(&title.cut(area.width.into()))))
    }

    /// Swaps foreground and background, which shows with or without colour.
    pub(crate) fn highlight(&mut self, area: Rect) {
        self.buffer.set_style(area, Style::new().add_modifier(Modifier::REVERSED).remove_modifier(Modifier::DIM));
    }

    pub(crate) fn clear(&mut self, area: Rect) {
        let area = area.intersection(self.area());
        for row in area.rows() {
            // A wide character just outside would otherwise cover the first column.
            if let Some(cell) = row.x.checked_sub(1).and_then(|x| self.buffer.cell_mut((x, row.y)))
                && crate::base::text::width(cell.symbol()) > 1
            {
                cell.reset();
            }
        }
        Clear.render(area, self.buffer);
    }

    pub(crate) fn on_click(&mut self, area: Rect, target: Click) {
        self.targets.push((area, target));
    }

    /// What is drawn last is on top.
    pub(crate) fn finish(self) -> impl Fn(u16, u16) -> Option<Click> + use<> {
        let targets = self.targets;
        move |x, y| targets.iter().rev().find(|(area, _)| area.contains(Position { x, y })).map(|(_, target)| *target)
    }
}

/// The terminal's own colours, by role.
fn style(tone: Tone) -> Style {
    let plain = Style::reset();
    match tone {
        Tone::Plain => plain,
        Tone::Strong => plain.add_modifier(Modifier::BOLD),
        Tone::Faint => plain.add_modifier(Modifier::DIM),
        Tone::Struck => plain.add_modifier(Modifier::DIM | Modifier::CROSSED_OUT),
        Tone::Good => plain.fg(Color::Green).add_modifier(Modifier::BOLD),
        Tone::Caution => plain.fg(Color::Yellow),
        Tone::Bad => plain.fg(Color::Red).add_modifier(Modifier::BOLD),
        Tone::Code | Tone::Accent => plain.fg(Color::Cyan),
        Tone::Queue => plain.fg(Color::Magenta),
        Tone::Key(look) => {
            let (hue, is_underlined) = Tone::hue_and_underline(look);
            let style = plain.fg([Color::Cyan, Color::Magenta, Color::LightBlue][usize::from(hue)]);
            if is_underlined { style.add_modifier(Modifier::UNDERLINED) } else { style }
        }
    }
}

pub(super) fn faint_rule() -> Block<'static> {
    Block::new().borders(Borders::TOP).border_style(style(Tone::Faint))
}

pub(super) fn styled(phrase: &Phrase) -> Line<'static> {
    phrase.parts().map(|(tone, text)| Span::styled(text.to_owned(), style(tone))).collect()
}

/// What leads an entry of a list.
pub(super) fn pointer(is_selected: bool) -> Phrase {
    Phrase::new(Tone::Caution, if is_selected { "▸ " } else { "  " })
}

/// So many lines or columns of a layout.
pub(crate) fn cells(count: usize) -> Constraint {
    Length(u16::try_from(count).unwrap_or(u16::MAX))
}

/// One line of `area`, or nothing if it has too few.
pub(super) fn row(area: Rect, line: usize) -> Rect {
    area.rows().nth(line).unwrap_or_default()
}

/// A screen's top line, its bottom line, and what is between.
pub(crate) fn header_body_footer(screen: Rect) -> [Rect; 3] {
    Layout::vertical([Length(1), Fill(1), Length(screen.height.saturating_sub(1).min(1))]).areas(screen)
}

/// Two columns with a gap between.
pub(super) fn halves(area: Rect) -> [Rect; 2] {
    Layout::horizontal([Length(area.width.saturating_sub(1) / 2), Fill(1)]).spacing(1).areas(area)
}

/// The first of `count` lines to show in `room`, so that `wanted` is in view with a line after it.
pub(super) fn scroll_to(wanted: usize, count: usize, room: usize) -> usize {
    (wanted + 2).min(count).saturating_sub(room).min(wanted)
}

/// Whether lines are left out above this one of those `shown`.
pub(super) fn follows_gap(shown: &[usize], line: usize) -> bool {
    line > 0 && shown[line - 1] + 1 < shown[line]
}
