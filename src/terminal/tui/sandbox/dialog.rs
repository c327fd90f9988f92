//! The boxes that the sandbox opens, and what their answers do.

use std::path::PathBuf;

use crossterm::event::KeyCode;

use super::NextStep;
use crate::app::{PlayerCommand, Sandbox, SandboxCommand};
use crate::base::text::grouped;
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::builtin::{self, Builtin};
use crate::engine::scenario::{MAX_OPERATIONS, OperationId, Place, WorkflowStep, syntax};
use crate::render::screen::{Canvas, Click, MenuItem, TextPopup, draw_copyable, prose, sweep_lines};
use crate::terminal::tui::input::{Input, InputAction};
use crate::terminal::tui::menu::{Menu, Reaction};
use crate::view::heading;

pub(super) enum Dialog {
    Builtins(Menu<&'static Builtin>),
    Prompt(TextField),
    Overwrite(Question, PathBuf),
    Share(String),
    Sweeps,
}

pub(super) struct TextField {
    question: Question,
    text: String,
    /// A suggestion gives way to the first character typed.
    is_suggestion: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Operation,
    Step,
    Save,
    Export,
}

impl Dialog {
    /// A file's name is suggested from the scenario's.
    pub(crate) fn prompt(question: Question, sandbox: &Sandbox) -> Self {
        let source = sandbox.experiment().source();
        let suggestion = match question {
            Question::Operation | Question::Step => PathBuf::new(),
            Question::Save => source.file_name("toml"),
            Question::Export => source.file_name("svg"),
        };
        Self::Prompt(TextField { question, text: suggestion.to_string_lossy().into_owned(), is_suggestion: true })
    }

    pub(crate) fn takes_text(&self) -> bool {
        matches!(self, Self::Prompt(_) | Self::Builtins(_))
    }

    pub(crate) fn builtins(sandbox: &Sandbox) -> Self {
        let current = sandbox.experiment().source();
        let choice = |builtin: &'static Builtin| {
            let line = Phrase::plain(builtin.name).padded(19).then(Tone::Faint, heading(&builtin.scenario()));
            (MenuItem { line, help: builtin.about.to_owned() }, builtin)
        };
        let choices = builtin::ALL.iter().map(choice).collect();
        Self::Builtins(Menu::new("Open a scenario", choices, |builtin| current.place == Place::Builtin(builtin.name)))
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, sandbox: &Sandbox) {
        let columns = TextPopup::columns(canvas.area()).min(72);
        let (title, lines, keys) = match self {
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
            Self::Sweeps => {
                let Some(sweeps) = sandbox.sweeps() else { return };
                let jump = sweeps.example.map(|(problem, seed)| format!("enter watch seed {seed} ({problem}) · "));
                let title = format!("{} seeds", grouped(sweeps.sides.a.runs()));
                (title, sweep_lines(&sweeps.sides, &sweeps.names, columns), jump.unwrap_or_default() + "esc close")
            }
        };
        TextPopup { title: &title, lines: &lines, scroll: 0, keys: &keys }.draw(canvas);
    }
}

impl TextField {
    fn title(&self) -> &'static str {
        match self.question {
            Question::Operation => "Open which operation?",
            Question::Step => "Add a step at the end",
            Question::Save => "Save the scenario as",
            Question::Export => "Export as",
        }
    }

    fn lines(&self, columns: usize) -> Vec<Phrase> {
        let advice = match self.question {
            Question::Operation => "Its number, from 1.",
            Question::Step => {
                "Type its name, its service and its undo, as in: charge, payments, refund. A new name adds a service. \
                 The service and the undo can be left out."
            }
            Question::Save => "A file that `retrylab play` opens. Edit it, and r reads it again.",
            Question::Export => {
                "The extension picks the format: svg, png, gif, html, md, mmd, txt, cast, json, or csv for a crowd."
            }
        };
        let tone = if self.is_suggestion { Tone::Accent } else { Tone::Strong };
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

impl Dialog {
    pub(super) fn handle(mut self, input: Input) -> NextStep<Self> {
        let reaction = match (&mut self, input) {
            (Self::Builtins(menu), _) => menu.handle(input),
            (_, Input::Click(Some(Click::Popup)) | Input::Wheel(_)) => Reaction::Stay,
            (Self::Prompt(_) | Self::Sweeps, Input::Key(KeyCode::Enter)) => Reaction::Accept,
            (Self::Overwrite(..), Input::Key(KeyCode::Char('y' | 'Y'))) => Reaction::Accept,
            (Self::Prompt(field), Input::Key(key)) if key != KeyCode::Esc => {
                field.edit(key);
                Reaction::Stay
            }
            _ => Reaction::Close,
        };
        let command = match (reaction, self) {
            (Reaction::Stay, dialog) => return (Some(dialog), None),
            (Reaction::Close, Self::Sweeps) => Some(SandboxCommand::CloseSweeps),
            (Reaction::Close, _) | (_, Self::Share(_)) => None,
            (_, Self::Builtins(menu)) => menu.current().copied().map(SandboxCommand::Open),
            (_, Self::Prompt(field)) => return answer(field.question, field.text.trim()),
            (_, Self::Overwrite(question, path)) => Some(write(question, path)),
            (_, Self::Sweeps) => Some(SandboxCommand::WatchExample),
        };
        (None, command.map(InputAction::from))
    }
}

fn answer(question: Question, text: &str) -> NextStep<Dialog> {
    let intent = match question {
        _ if text.is_empty() => return (None, None),
        Question::Operation => match syntax::whole_number(text, 1, MAX_OPERATIONS.into()) {
            Ok(number) => PlayerCommand::OpenOperation(OperationId::numbered(number as u32)).into(),
            Err(error) => InputAction::say(error),
        },
        Question::Step => match WorkflowStep::parse(text) {
            Ok(step) => SandboxCommand::AddStep(Box::new(step)).into(),
            Err(error) => InputAction::say(error),
        },
        Question::Save | Question::Export => match typed_path(text) {
            path if path.exists() => return (Some(Dialog::Overwrite(question, path)), None),
            path => write(question, path).into(),
        },
    };
    (None, Some(intent))
}

fn write(question: Question, path: PathBuf) -> SandboxCommand {
    if question == Question::Export { SandboxCommand::Export(path) } else { SandboxCommand::Save(path) }
}

/// No shell stands between the prompt and the file, so `~` is expanded here.
fn typed_path(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(text),
    }
}
