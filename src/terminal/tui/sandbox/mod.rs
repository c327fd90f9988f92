//! The sandbox's controls: its keys, its side pane, and the menu or dialog that is open.

mod dialog;
mod keys;
mod picker;
#[cfg(test)]
mod tests;

pub(crate) use picker::fault_menu;

use self::dialog::{Dialog, Question};
use self::keys::{Action, CHANGE_KEYS, KEYS};
use self::picker::Picker;
use super::help::Help;
use super::input::{Field, Input, InputAction};
use super::{advice, watch};
use crate::app::{App, Command, Sandbox, SandboxCommand};
use crate::base::text::phrase::{Phrase, Tone};
use crate::render::screen::{Canvas, Click, Header, RunPane, SandboxScreen, SettingsPane, SidePane};

#[derive(Default)]
pub(super) struct SandboxControls {
    /// The one that was chosen, if any has been for this scenario.
    side_pane: Option<SidePane>,
    /// How many scenarios had been opened when it was chosen.
    openings: u32,
    picker: Option<Picker>,
    dialog: Option<Dialog>,
}

/// What comes of input to a popup: the popup that is open afterwards, and what is asked of the app.
type NextStep<Popup> = (Option<Popup>, Option<InputAction>);

impl SandboxControls {
    pub(super) fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    pub(super) fn has_popup(&self) -> bool {
        self.dialog.is_some() || self.picker.is_some()
    }

    pub(super) fn field(&self) -> Option<Field> {
        let takes_text = self.dialog.as_ref().map_or(self.picker.is_some(), Dialog::takes_text);
        takes_text.then_some(Field::Text)
    }

    pub(super) fn follow(&mut self, sandbox: &Sandbox) {
        if std::mem::replace(&mut self.openings, sandbox.openings()) != sandbox.openings() || self.side_pane.is_none() {
            self.side_pane = Some(SidePane::first(sandbox.experiment()));
        }
        if sandbox.sweeps().is_some() {
            self.dialog = Some(Dialog::Sweeps);
        }
    }

    pub(super) fn draw(&mut self, canvas: &mut Canvas, sandbox: &Sandbox, app: &App) {
        let mut header = Header::of_player(sandbox.player());
        if sandbox.is_working() {
            header.status = Phrase::new(Tone::Caution, "working…").into();
        }
        let hints: Vec<_> = keys::offers(sandbox, app).into_iter().map(|offer| offer.hint).collect();
        let notice = advice::worded(sandbox.player().notice());
        let screen = SandboxScreen {
            header,
            run: RunPane::of(sandbox.player(), notice.as_deref()),
            settings: SettingsPane::of(sandbox),
            side_pane: self.side_pane.unwrap_or(SidePane::Shut),
            hints: &hints,
        };
        screen.draw(canvas);
        if let Some(picker) = &mut self.picker {
            picker.draw(canvas, sandbox);
        }
        if let Some(dialog) = &self.dialog {
            dialog.draw(canvas, sandbox);
        }
    }

    pub(super) fn handle(&mut self, input: Input, sandbox: &Sandbox, app: &App) -> Option<InputAction> {
        let intent;
        if let Some(dialog) = self.dialog.take() {
            (self.dialog, intent) = dialog.handle(input);
            return intent;
        }
        if let Some(picker) = self.picker.take() {
            (self.picker, intent) = picker.handle(input, sandbox);
            return intent;
        }
        match input {
            Input::Key(key) if let Some(action) = KEYS.action(key).or(CHANGE_KEYS.action(key)) => {
                self.act(action, sandbox)
            }
            Input::Click(Some(Click::Hint(index))) => {
                self.handle(Input::Key(keys::offers(sandbox, app).get(index)?.key), sandbox, app)
            }
            Input::Click(Some(Click::Request(request))) => self.pick(Picker::faults(sandbox, request)),
            Input::Click(Some(Click::Setting(setting))) => {
                self.pick(Picker::values(setting, sandbox));
                Some(SandboxCommand::Select(setting).into())
            }
            input => watch::command(input).map(InputAction::from),
        }
    }

    fn act(&mut self, action: Action, sandbox: &Sandbox) -> Option<InputAction> {
        let command = match action {
            Action::Key => SandboxCommand::MoveKey,
            Action::Select(direction) => SandboxCommand::SelectNext(direction),
            Action::Change(direction) => SandboxCommand::Turn(direction),
            Action::Undo => SandboxCommand::Undo,
            Action::Redo => SandboxCommand::Redo,
            Action::Seed => SandboxCommand::NextSeed,
            Action::Versus => SandboxCommand::Versus,

            Action::Break => SandboxCommand::Break,
            Action::Sweep => SandboxCommand::Sweep,
            Action::Reload => SandboxCommand::Reload,
            Action::Program => SandboxCommand::EditProgram,
            Action::Back => return Some(Command::Back.into()),
            Action::Quit => return Some(InputAction::Quit),
            Action::Help => {
                return Some(InputAction::Help(Help::new([watch::KEYS.help(), CHANGE_KEYS.help(), KEYS.help()])));
            }
            Action::Fault if let Some(picker) = Picker::requests(sandbox) => return self.pick(picker),
            Action::Fault => return Some(InputAction::say("In a crowd, first open an operation with g or n.")),
            Action::Values => return self.pick(Picker::values(sandbox.selected_setting(), sandbox)),
            Action::EverySetting => return self.pick(Picker::settings(sandbox)),
            Action::Save if let Some(why) = sandbox.why_not_save() => return Some(InputAction::say(why)),
            Action::Export if let Some(why) = sandbox.why_not_export() => return Some(InputAction::say(why)),
            Action::Save => return self.ask(Dialog::prompt(Question::Save, sandbox)),
            Action::Export => return self.ask(Dialog::prompt(Question::Export, sandbox)),
            Action::Operation => return self.ask(Dialog::prompt(Question::Operation, sandbox)),
            Action::AddStep => return self.ask(Dialog::prompt(Question::Step, sandbox)),
            Action::Open => return self.ask(Dialog::builtins(sandbox)),
            Action::Share => return self.ask(Dialog::Share(sandbox.share_command())),
            Action::SidePane | Action::Zoom => {
                self.side_pane = self.side_pane.map(|pane| match action {
                    Action::SidePane => pane.next(),
                    _ if pane == SidePane::Shut => SidePane::first(sandbox.experiment()),
                    _ => SidePane::Shut,
                });
                return None;
            }
        };
        Some(command.into())
    }

    fn pick(&mut self, picker: Picker) -> Option<InputAction> {
        self.picker = Some(picker);
        None
    }

    fn ask(&mut self, dialog: Dialog) -> Option<InputAction> {
        self.dialog = Some(dialog);
        None
    }
}
