//! The boxes that the sandbox opens, and what their answers do.

use std::path::PathBuf;

use crossterm::event::KeyCode;

use super::Sandbox;
use super::inquiry::Sweeps;
use crate::phrase::{Phrase, Tone};
use crate::scenario::builtin::{self, Builtin};
use crate::scenario::{MAX_OPERATIONS, OperationId, Place, Source, syntax};
use crate::screen::{Canvas, Click, MenuItem, TextPopup, draw_copyable, prose, sweep_lines};
use crate::text::grouped;
use crate::tui::app::Input;
use crate::tui::help::Help;
use crate::tui::menu::{Menu, Reaction};
use crate::tui::player::Action;
use crate::view::heading;

pub(super) enum Dialog {
    Help(Help),
    Builtins(Menu<&'static Builtin>),
    Prompt(Prompt),
    Overwrite(Question, PathBuf),
    Share(String),
    Sweeps(Box<Sweeps>),
}

pub(super) struct Prompt {
    question: Question,
    text: String,
    /// A suggestion gives way to the first character typed.
    is_suggestion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Operation,
    Save,
    Export,
}

impl Dialog {
    pub(crate) fn builtins(current: &Source) -> Self {
        let choice = |builtin: &'static Builtin| {
            let line = Phrase::plain(builtin.name).padded(19).then(Tone::Faint, heading(&builtin.scenario()));
            (MenuItem { line, help: builtin.about.to_owned() }, builtin)
        };
        let choices = builtin::ALL.iter().map(choice).collect();
        Self::Builtins(Menu::new("Open a scenario", choices, |builtin| current.place == Place::Builtin(builtin.name)))
    }

    pub(crate) fn draw(&mut self, canvas: &mut Canvas) {
        let columns = TextPopup::columns(canvas.area()).min(72);
        let (title, lines, keys) = match self {
            Self::Help(help) => return help.draw(canvas),
            Self::Builtins(menu) => return menu.draw(canvas, "↑↓ move · type to find · enter open · esc close"),
            Self::Share(command) => {
                return draw_copyable(
                    canvas,
                    "This command reopens this moment, and is printed when you quit",
                    command,
                );
            }
            Self::Prompt(prompt) => {
                (prompt.title().to_owned(), prompt.lines(columns), "enter accept · esc cancel".to_owned())
            }
            Self::Overwrite(_, path) => {
                let lines = prose(Tone::Plain, &format!("{} already exists.", path.display()), columns);
                ("Replace it?".to_owned(), lines, "y replace · n keep".to_owned())
            }
            Self::Sweeps(sweeps) => {
                let jump = sweeps.example.map(|(problem, seed)| format!("enter watch seed {seed} ({problem}) · "));
                let title = format!("{} seeds", grouped(sweeps.sides.a.runs()));
                (title, sweep_lines(&sweeps.sides, &sweeps.names, columns), jump.unwrap_or_default() + "esc close")
            }
        };
        TextPopup { title: &title, lines: &lines, scroll: 0, keys: &keys }.draw(canvas);
    }
}

impl Prompt {
    pub(crate) fn new(question: Question, suggestion: &str) -> Self {
        Self { question, text: suggestion.to_owned(), is_suggestion: true }
    }

    fn title(&self) -> &'static str {
        match self.question {
            Question::Operation => "Open which operation?",
            Question::Save => "Save the scenario as",
            Question::Export => "Export as",
        }
    }

    fn lines(&self, columns: usize) -> Vec<Phrase> {
        let advice = match self.question {
            Question::Operation => "Its number, from 1.",
            Question::Save => "A file that `retrylab play` opens. Edit it, and r reads it again.",
            Question::Export => {
                "The extension picks the format: svg, gif, html, md, mmd, txt, cast, json, or csv for a crowd."
            }
        };
        let tone = if self.is_suggestion { Tone::OddKey } else { Tone::Strong };
        let mut lines = prose(tone, &format!("{}█", self.text), columns);
        lines.push(Phrase::default());
        lines.extend(prose(Tone::Faint, advice, columns));
        lines
    }

    fn edit(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(character) if self.is_suggestion => self.text = character.to_string(),
            KeyCode::Char(character) => self.text.push(character),
            KeyCode::Backspace => drop(self.text.pop()),
            _ => {}
        }
        self.is_suggestion = false;
    }
}

impl Sandbox {
    /// Returns the dialog that is open afterwards.
    pub(super) fn answer(&mut self, mut dialog: Dialog, input: Input) -> Option<Dialog> {
        let reaction = match (&mut dialog, input) {
            (Dialog::Help(help), _) => help.handle(input),
            (Dialog::Builtins(menu), _) => menu.handle(input),
            (_, Input::Click(Some(Click::Popup)) | Input::Wheel(_)) => Reaction::Stay,
            (Dialog::Prompt(_) | Dialog::Sweeps(_), Input::Key(KeyCode::Enter)) => Reaction::Accept,
            (Dialog::Overwrite(..), Input::Key(KeyCode::Char('y' | 'Y'))) => Reaction::Accept,
            (Dialog::Prompt(prompt), Input::Key(key)) if key != KeyCode::Esc => {
                prompt.edit(key);
                Reaction::Stay
            }
            _ => Reaction::Close,
        };
        match (reaction, dialog) {
            (Reaction::Stay, dialog) => return Some(dialog),
            (Reaction::Close, _) | (_, Dialog::Help(_) | Dialog::Share(_)) => {}
            (_, Dialog::Builtins(menu)) => menu.current().into_iter().for_each(|builtin| self.open(builtin)),
            (_, Dialog::Prompt(prompt)) => return self.accept(prompt.question, prompt.text.trim()),
            (_, Dialog::Overwrite(question, path)) => self.write(question, path),
            (_, Dialog::Sweeps(sweeps)) => {
                let (_, seed) = sweeps.example?;
                self.player().act(Action::End);
                self.editor.bench.reseed(seed);
            }
        }
        None
    }

    fn accept(&mut self, question: Question, text: &str) -> Option<Dialog> {
        match question {
            _ if text.is_empty() => {}
            Question::Operation => {
                let number = syntax::whole_number(text, 1, MAX_OPERATIONS.into());
                let focused = number.and_then(|number| self.player().focus_on(OperationId::numbered(number as u32)));
                focused.unwrap_or_else(|error| self.player().say(error));
            }
            Question::Save | Question::Export => match super::files::typed_path(text) {
                path if path.exists() => return Some(Dialog::Overwrite(question, path)),
                path => self.write(question, path),
            },
        }
        None
    }
}
