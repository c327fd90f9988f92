//! A link to scan or type, with a few words beside it.

use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Flex, Layout};
use ratatui::style::{Color, Style};
use ratatui::widgets::Block;

use super::blank_slide;
use super::qr::Link;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{counted, width};
use crate::render::screen::canvas::{Canvas, cells};
use crate::render::screen::course::{spaced, wrapped};
use crate::room::state::{Door, Seating};

const NARROWEST_TEXT: u16 = 24;
const GAP: u16 = 2;
/// From the fixed part of the palette, which no theme changes.
const WHITE_ON_BLACK: Style = Style::new().fg(Color::Indexed(231)).bg(Color::Indexed(16));
/// The latest to join are named, so that each can see that it worked.
const NAMES_SHOWN: usize = 6;

/// How to join a room.
pub(crate) struct Invitation {
    pub link: Link,
    /// Who can reach it, as a sentence.
    pub reach: String,
}

/// A whole screen that shows one link.
pub(crate) struct LinkSlide<'a> {
    pub title: &'a str,
    pub lead: &'a str,
    pub link: &'a Link,
    pub paragraphs: Vec<Phrase>,
}

impl Invitation {
    /// As it can be typed into a browser.
    pub(super) fn short_link(&self) -> &str {
        self.link.text.trim_start_matches("http://")
    }

    pub(super) fn slide(&self, seating: &Seating) -> LinkSlide<'_> {
        let joined = match seating.present().count() {
            0 => Phrase::plain("Nobody has joined yet."),
            count => Phrase::new(Tone::Good, format!("{} taken.", counted(count, "seat"))),
        };
        let named = seating.present().rev().filter(|seat| !seat.name.is_empty()).take(NAMES_SHOWN);
        let names = Phrase::joined(named.map(|seat| Phrase::plain(&seat.name).cut(20)), ", ");
        let door = match seating.door() {
            Door::Open => Phrase::new(Tone::Faint, &self.reach),
            Door::Closed => Phrase::new(Tone::Caution, "The door is closed to newcomers. d opens it."),
        };
        let paragraphs = vec![door, joined.then(Tone::Plain, " ").and(names)];
        LinkSlide { title: "Join the room", lead: "On a phone or a laptop, open", link: &self.link, paragraphs }
    }
}

impl LinkSlide<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas) {
        let body = blank_slide(canvas, self.title, Phrase::default());
        let size = |picture: &str| (picture.lines().next().map_or(0, width), picture.lines().count());
        let fits = |(columns, lines): (usize, usize)| {
            columns + usize::from(NARROWEST_TEXT + GAP) <= body.width.into() && lines <= usize::from(body.height)
        };
        let mut text = body;
        if let Some(picture) = self.link.pictures.iter().find(|picture| fits(size(picture))) {
            let (columns, lines) = size(picture);
            let [left, right] = Layout::horizontal([cells(columns), Fill(1)]).spacing(GAP).areas(body);
            let [area] = Layout::vertical([cells(lines)]).flex(Flex::Center).areas(left);
            canvas.put_lines(area, picture.lines().map(Phrase::plain));
            canvas.block(area, Block::new().style(WHITE_ON_BLACK));
            text = right;
        }
        let columns = usize::from(text.width);
        let link = self.link.text.as_str();
        // A link that must be broken is broken before its code.
        let link = match link.rfind('/') {
            Some(slash) if width(link) > columns => vec![&link[..=slash], &link[slash + 1..]],
            _ => vec![link],
        };
        let link = link.into_iter().flat_map(|part| wrapped(&Phrase::strong(part), columns)).collect();
        let opening = [wrapped(&Phrase::plain(self.lead), columns), link];
        let lines = spaced(opening.into_iter().chain(self.paragraphs.iter().map(|it| wrapped(it, columns))));
        // The link keeps its place as names are added below it.
        let [_, area] = Layout::vertical([cells(usize::from(text.height).saturating_sub(16) / 2), Fill(1)]).areas(text);
        canvas.put_lines(area, lines);
    }
}
