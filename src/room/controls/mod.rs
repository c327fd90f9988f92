//! Presenting with a room: the full screen as ever, with the room's slides and keys laid over it.

mod keys;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use self::keys::Action;
use crate::app::{Command, Model};
use crate::base::direction::Direction;
use crate::base::text::phrase::{Phrase, Tone};
use crate::os::runner::Runner;
use crate::render::screen::course::{spaced, wrapped};
use crate::render::screen::{Canvas, Click, Glyphs, MenuItem, TextPopup};
use crate::room::server::{RemotePress, RoomServer, SharedRoom};
use crate::room::slides::{Invitation, Link, LinkSlide, RoomScreen};
use crate::room::state::{Door, HostCommand, Room, RoomSlide, Seat};
use crate::terminal::tui::FullScreen;
use crate::terminal::tui::bindings::Offer;
use crate::terminal::tui::input::{Field, Flow, Input, Interactive};
use crate::terminal::tui::menu::{Menu, Reaction};

/// A presentation that a room takes part in.
pub(crate) struct Workshop {
    pub screen: FullScreen,
    shared: Arc<SharedRoom>,
    changes: watch::Receiver<u64>,
    invitation: Invitation,
    glyphs: Glyphs,
    dialog: Option<RoomDialog>,
    /// Whether the host chose to end the room. A closed terminal or a signal only stops it.
    pub is_ended: bool,
}

enum RoomDialog {
    PrivateLink(Link),
    Removal(Menu<HostCommand>),
    /// A room that has ended cannot be resumed, so one stray key must not end it.
    Leaving,
}

impl Workshop {
    pub(crate) fn new(runner: Runner, server: &RoomServer, glyphs: Glyphs) -> Self {
        let shared = Arc::clone(&server.shared);
        let invitation = Invitation { link: Link::new(shared.link(), glyphs), reach: server.reach.clone() };
        let screen = FullScreen::new(runner).with_keys(keys::help());
        Self { screen, changes: shared.changes(), shared, invitation, glyphs, dialog: None, is_ended: false }
    }

    fn model(&self) -> Model<'_> {
        self.screen.runner.app().model()
    }

    fn follow(&self) {
        self.shared.update(|room| room.follow(self.model()));
    }

    fn apply(&mut self, command: HostCommand) {
        self.screen.apply(Command::Dismiss);
        for command in self.shared.update(|room| room.apply(command, self.model())) {
            self.screen.apply(command);
        }
        self.follow();
    }

    fn apply_remote(&mut self, RemotePress { command, version, outcome }: RemotePress) {
        // A page that has stopped waiting has already told the host that the press failed.
        let is_current = !outcome.is_closed() && self.shared.read(|room| room.version_for(command)) == version;
        if is_current {
            // The host has scanned the private link by now, and the room is watching the screen.
            self.dialog.take_if(|dialog| matches!(dialog, RoomDialog::PrivateLink(_)));
            self.apply(command);
        }
        let _ = outcome.send(is_current);
    }

    /// Whether the keys and the screen are wholly the app's.
    fn is_covered(&self) -> bool {
        self.screen.has_help() || matches!(self.model(), Model::Sandbox(_))
    }

    fn offers(&self) -> Vec<Offer> {
        self.shared.read(keys::offers)
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::Turn(direction) => self.apply(HostCommand::Turn(direction)),
            Action::VoteAgain => self.apply(HostCommand::VoteAgain),
            Action::Invite => self.apply(HostCommand::ShowInvitation),
            Action::Door => {
                let door = if self.shared.read(|room| room.seating().door()) == Door::Open {
                    Door::Closed
                } else {
                    Door::Open
                };
                self.apply(HostCommand::SetDoor(door));
                self.screen.apply(Command::Say(format!("The door is {door} to newcomers.").into()));
            }
            Action::PrivateLink => {
                self.dialog = Some(RoomDialog::PrivateLink(Link::new(self.shared.private_link(), self.glyphs)));
            }
            Action::Remove => {
                let seats = self.shared.read(|room| room.seating().all().iter().map(removal).collect());
                self.dialog = Some(RoomDialog::Removal(Menu::new("Remove someone", seats, |_| false)));
            }
        }
    }

    fn handle_in_dialog(&mut self, dialog: RoomDialog, input: Input) -> Flow {
        match dialog {
            RoomDialog::PrivateLink(_) if input == Input::Key(keys::RENEW) => {
                self.shared.renew_private_link();
                self.act(Action::PrivateLink);
            }
            RoomDialog::Leaving if input == Input::Key(keys::QUIT) => return self.end(),
            RoomDialog::PrivateLink(_) | RoomDialog::Leaving => {}
            RoomDialog::Removal(mut menu) => match (menu.handle(input), menu.current()) {
                (Reaction::Stay, _) => self.dialog = Some(RoomDialog::Removal(menu)),
                (Reaction::Accept, Some(command)) => self.apply(*command),
                (Reaction::Accept | Reaction::Close, _) => {}
            },
        }
        Flow::Continue
    }

    /// The lesson that is under one of the room's slides gets no key but those for help and leaving.
    fn handle_on_slide(&mut self, slide: RoomSlide, input: Input) -> Flow {
        let selected = if let RoomSlide::Spread { selected } = slide { selected } else { 0 };
        match input {
            Input::Key(key) if keys::reaches_the_lesson(key, slide) => return self.screen.handle(input),
            Input::Key(keys::CONFIRM) => self.apply(HostCommand::Turn(Direction::Forward)),
            Input::Key(keys::UP) => self.apply(HostCommand::Select(selected.saturating_sub(1))),
            Input::Key(keys::DOWN) => self.apply(HostCommand::Select(selected + 1)),
            Input::Click(Some(Click::Item(row))) => self.apply(HostCommand::Select(row)),
            _ => {}
        }
        Flow::Continue
    }

    fn end(&mut self) -> Flow {
        self.is_ended = true;
        Flow::Quit
    }

    fn draw_leaving(&self, canvas: &mut Canvas) {
        let columns = TextPopup::columns(canvas.area()).min(64);
        let paragraphs = match self.shared.save_error() {
            None => [
                Phrase::plain(
                    "Each phone will show its results, and the links will stop working. All answers are saved.",
                ),
                Phrase::plain("To take a break instead, press Ctrl-C. The same command resumes the room."),
            ],
            Some(error) => [
                Phrase::new(Tone::Bad, format!("The results are not saved: {error}.")),
                Phrase::plain("If you leave now, answers may be lost. Stay and fix that, and the room will save them."),
            ],
        };
        let lines = &spaced(paragraphs.iter().map(|paragraph| wrapped(paragraph, columns)));
        TextPopup { title: "End the room?", lines, scroll: 0, keys: "q end it · any other key stay" }.draw(canvas);
    }
}

fn draw_private_link(canvas: &mut Canvas, link: &Link) {
    let paragraphs = vec![
        Phrase::plain("It has your notes, the clock, and next and back."),
        Phrase::new(
            Tone::Caution,
            "Anyone who has it can control the slides. If others have seen it, press n for a new one.",
        ),
        Phrase::new(Tone::Faint, "Any other key hides it."),
    ];
    LinkSlide { title: "For the host only", lead: "On your own phone, open", link, paragraphs }.draw(canvas);
}

fn removal(seat: &Seat) -> (MenuItem, HostCommand) {
    if seat.is_removed {
        let line = Phrase::new(Tone::Faint, format!("{seat}: removed"));
        let help = "Enter brings them back, with their answers.".to_owned();
        return (MenuItem { line, help }, HostCommand::Readmit(seat.number));
    }
    let help =
        "Enter removes them, and their answers stop counting. They can join again, unless you close the door with d.";
    (MenuItem { line: Phrase::plain(seat.to_string()), help: help.to_owned() }, HostCommand::Remove(seat.number))
}

impl Interactive for Workshop {
    fn draw(&mut self, canvas: &mut Canvas) {
        let is_sandbox = matches!(self.model(), Model::Sandbox(_));
        if is_sandbox || self.shared.read(Room::slide).is_none() {
            self.screen.draw_app(canvas);
        }
        if !is_sandbox {
            let hints: Vec<_> = self.offers().into_iter().map(|offer| offer.hint).collect();
            let (folder, save_error) = (self.shared.folder_name(), self.shared.save_error());
            self.shared.read(|room| {
                RoomScreen {
                    room,
                    invitation: &self.invitation,
                    folder,
                    save_error: save_error.as_deref(),
                    hints: &hints,
                }
                .draw(canvas);
            });
        }
        match &self.dialog {
            Some(RoomDialog::PrivateLink(link)) => draw_private_link(canvas, link),
            Some(RoomDialog::Removal(menu)) => menu.draw(canvas, "type to search · enter choose · esc close"),
            Some(RoomDialog::Leaving) => self.draw_leaving(canvas),
            None => self.screen.draw_help(canvas),
        }
    }

    fn handle(&mut self, input: Input) -> Flow {
        if let Some(dialog) = self.dialog.take() {
            return self.handle_in_dialog(dialog, input);
        }
        let (slide, next_press) = self.shared.read(|room| (room.slide(), room.next_press()));
        let flow = match (input, slide) {
            _ if self.is_covered() => self.screen.handle(input),
            (Input::Click(Some(Click::Hint(index))), _) => {
                return self.offers().get(index).map_or(Flow::Continue, |offer| self.handle(Input::Key(offer.key)));
            }
            (Input::Key(key), _) if let Some(action) = keys::action(key, next_press) => {
                self.act(action);
                Flow::Continue
            }
            (_, Some(slide)) => self.handle_on_slide(slide, input),
            (_, None) => self.screen.handle(input),
        };
        self.follow();
        if flow == Flow::Continue {
            return flow;
        }
        // What the dialog says about the results must be true now.
        self.shared.save();
        if self.shared.read(Room::is_under_way) || self.shared.save_error().is_some() {
            self.dialog = Some(RoomDialog::Leaving);
            return Flow::Continue;
        }
        self.end()
    }

    fn field(&self) -> Option<Field> {
        match self.dialog {
            Some(RoomDialog::Removal(_)) => Some(Field::Text),
            Some(RoomDialog::PrivateLink(_) | RoomDialog::Leaving) => None,
            None => self.screen.field(),
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        self.screen.tick(elapsed);
        self.follow();

        for press in self.shared.take_presses() {
            self.apply_remote(press);
        }
    }

    fn next_tick(&self) -> Option<Duration> {
        self.screen.next_tick()
    }

    fn runner(&mut self) -> Option<&mut Runner> {
        self.screen.runner()
    }

    async fn news(&mut self) {
        let _ = self.changes.changed().await;
    }
}
