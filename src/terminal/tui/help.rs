//! The keys of a screen and the glossary, or some other text, as a page that scrolls.

use crossterm::event::KeyCode;

use super::input::Input;
use super::menu::Reaction;
use crate::base::direction::Direction;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::wrap;
use crate::render::screen::course::wrapped;
use crate::render::screen::{Canvas, Click, TextPopup, glossary};

const TERM_WIDTH: usize = 16;
const PAGE: usize = 15;

/// A title, and terms with their meanings.
pub(crate) type Section = (&'static str, Vec<(String, String)>);

pub(crate) struct Help {
    title: &'static str,
    paragraphs: Vec<Phrase>,
    sections: Vec<Section>,
    scroll: usize,
}

impl Help {
    /// The keys of a screen, and then the glossary.
    pub(crate) fn new(keys: impl IntoIterator<Item = Section>) -> Self {
        Self { sections: keys.into_iter().chain(glossary()).collect(), ..Self::of_text("Keys and words", Vec::new()) }
    }

    pub(crate) fn of_text(title: &'static str, paragraphs: Vec<Phrase>) -> Self {
        Self { title, paragraphs, sections: Vec::new(), scroll: 0 }
    }

    pub(crate) fn after(self, first: Option<Section>) -> Self {
        Self { sections: first.into_iter().chain(self.sections).collect(), ..self }
    }

    pub(crate) fn handle(&mut self, input: Input) -> Reaction {
        self.scroll = match input {
            Input::Key(KeyCode::Up) | Input::Wheel(Direction::Back) => self.scroll.saturating_sub(1),
            Input::Key(KeyCode::Down) | Input::Wheel(Direction::Forward) => self.scroll.saturating_add(1),
            Input::Key(KeyCode::PageUp | KeyCode::Left) => self.scroll.saturating_sub(PAGE),
            Input::Key(KeyCode::PageDown | KeyCode::Right | KeyCode::Char(' ')) => self.scroll.saturating_add(PAGE),
            Input::Key(KeyCode::Home) => 0,
            Input::Key(KeyCode::End) => usize::MAX,
            Input::Click(Some(Click::Popup)) => self.scroll,
            Input::Key(_) | Input::Click(_) => return Reaction::Close,
        };
        Reaction::Stay
    }

    pub(crate) fn draw(&mut self, canvas: &mut Canvas) {
        let width = TextPopup::columns(canvas.area());
        let columns = width.saturating_sub(TERM_WIDTH + 1);
        let mut lines: Vec<_> = self.paragraphs.iter().flat_map(|it| wrapped(it, width)).collect();
        for (title, terms) in &self.sections {
            lines.extend((!lines.is_empty()).then(Phrase::default));
            lines.push(Phrase::new(Tone::Strong, title));
            for (term, meaning) in terms {
                let terms = [term.as_str()].into_iter().chain(std::iter::repeat(""));
                let line = |(term, text)| {
                    Phrase::new(Tone::Accent, format!(" {term}")).padded(TERM_WIDTH + 1).then(Tone::Plain, text)
                };
                lines.extend(terms.zip(wrap(meaning, columns)).map(line));
            }
        }
        let popup =
            TextPopup {
                title: self.title, lines: &lines, scroll: self.scroll, keys: "↑↓ space scroll · esc close"
            };
        self.scroll = popup.draw(canvas);
    }
}
