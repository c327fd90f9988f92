//! A workshop, through the host's keys and screen.

use crossterm::event::KeyCode::{self, Down, Enter, Esc, PageDown, PageUp};
use proptest::prelude::*;
use tempfile::TempDir;

use super::Workshop;
use crate::app::{CourseCommand, Destination, Model, Motion};
use crate::base::cancel::Cancel;

use crate::course::Selection;
use crate::os::files::CourseSource;
use crate::os::runner::Runner;
use crate::render::screen::Glyphs;
use crate::room::server::RoomServer;
use crate::room::slides::Link;
use crate::room::state::{Ballot, SeatToken};
use crate::terminal::tui::driver::{Driver, Gesture, gestures};
use crate::terminal::tui::input::Flow;

type Host = Driver<Workshop>;

/// Closes its room when it is dropped.
struct OpenRoom {
    server: Option<RoomServer>,
    _folder: TempDir,
}

impl Drop for OpenRoom {
    fn drop(&mut self) {
        self.server.take().map(RoomServer::stop);
    }
}

/// Lesson 4, at its invitation, with a seat for each name.
fn open(names: &[&str], glyphs: Glyphs) -> (Host, OpenRoom) {
    let folder = tempfile::tempdir().unwrap();
    let source = CourseSource { path: None, selection: Selection::Named(vec!["key-placement".to_owned()]) };
    let mut runner = Runner::with_course(source.open().unwrap(), source, None, Motion::Still);
    runner.apply(CourseCommand::Go(Destination::Continue));
    let server = RoomServer::open(folder.path(), None, "127.0.0.1:0".parse().unwrap(), None, &mut runner).unwrap();
    let mut host = Driver::new(Workshop::new(runner, &server, glyphs));
    // The real one is random.
    host.app.invitation.link = Link::new("http://192.168.1.20:7171/abcde-23456".to_owned(), glyphs);
    for (name, seat) in names.iter().zip(1..) {
        server.shared.update(|room| room.join(&SeatToken(format!("{seat}")), name)).unwrap();
    }
    (host, OpenRoom { server: Some(server), _folder: folder })
}

impl Host {
    fn hit(&mut self, key: KeyCode) -> &mut Self {
        self.press(key);
        self.settle()
    }

    /// From seat 1 on. Those that the step does not take are left out.
    fn votes(&mut self, each: &[&str]) -> &mut Self {
        self.app.shared.update(|room| {
            let Some((round, step)) = room.poll().and_then(|poll| Some((poll.round(), poll.step()?.clone()))) else {
                return;
            };
            for (fields, seat) in each.iter().zip(1..) {
                let ballot = Ballot::read(&step, fields);
                let _ = ballot.and_then(|ballot| room.vote(&SeatToken(format!("{seat}")), round, ballot, ""));
            }
            while let Some((poll, ballot)) = room.next_to_grade() {
                room.receive_grade(poll, &ballot, ballot.grade(&Cancel::default()));
            }
        });
        self
    }
}

#[test]
fn the_first_slide_has_the_code_the_link_who_can_reach_it_and_names_as_text() {
    let (mut host, _room) = open(&["Ana", "", "\u{1b}[2J"], Glyphs::Unicode);
    insta::assert_snapshot!(host.screen());
}

#[test]
fn where_a_code_cannot_be_drawn_whole_there_is_only_the_link() {
    let (mut ascii, _room) = open(&[], Glyphs::Ascii);
    let (mut small, _room) = open(&[], Glyphs::Unicode);
    small.size = (60, 16);
    for host in [&mut ascii, &mut small] {
        assert!(!host.sees("http://192.168.1.20:7171/abcde-23456").screen().contains('█'));
    }
}

#[test]
fn answers_are_counted_and_their_spread_is_marked_only_after_the_answer() {
    let (mut host, _room) = open(&["Ana", "Ben", "Cy"], Glyphs::Unicode);
    host.hit(PageDown).sees("0 of 3 answered 192.168.1.20:7171/abcde-23456");
    host.votes(&["1", "1", "2"]).sees("3 of 3 answered").hit(PageDown).sees("The room is split.");
    host.type_in("v").sees("0 of 3 answered").votes(&["2", "1", "2"]).hit(PageDown);
    host.sees("vote 2").sees("█ 67% (2, was 1)").sees("█ 33% (1, was 2)");
    assert!(!host.screen().contains(['✓', '✕']));
    host.hit(PageDown).sees("Answer: 2").sees("2 of 3 right").hit(PageUp).sees("✓ 2").sees("✕ 1");
}

#[test]
fn the_lessons_keys_give_nothing_away_from_under_the_spread() {
    let (mut host, _room) = open(&["Ana"], Glyphs::Unicode);
    let spread = host.hit(PageDown).votes(&["1"]).hit(PageDown).screen();
    assert_eq!(host.type_in("2sho ").settle().screen(), spread);
}

#[test]
fn a_design_is_picked_played_and_summed_up() {
    let (mut host, _room) = open(&["Ana", "Ben", "Cy"], Glyphs::Unicode);
    host.hit(PageDown).votes(&["1", "1", "2"]).hit(PageDown).hit(PageDown).hit(PageDown);
    host.votes(&["2", "1 1 1", "1 1 1"]).hit(PageDown).sees("▸ timeout = 5s").hit(Down).sees("▸ key = none");
    host.hit(Enter).sees("Not yet.").hit(PageDown).sees("Solution:");
    host.hit(PageDown).hit(PageDown).votes(&["0", "0", "0"]);
    while !host.screen().contains("What the room found hard") {
        host.hit(PageDown);
    }
    host.sees("░░░░░░░░░░ 0% right").sees("2 votes for “timeout = 5s”").sees("████░░░░░░ 33% right");
    host.sees("In the lessons, 44% of first answers were right.");
}

#[test]
fn someone_is_found_by_name_removed_and_brought_back() {
    let (mut host, _room) = open(&["Ana", "Ben"], Glyphs::Unicode);
    host.type_in("xben").sees("Ben (seat 2)").hit(Esc).sees("2 seats taken");
    host.type_in("xben\n").sees("1 seat taken. Ana");
    host.type_in("xben").sees("Ben (seat 2): removed").type_in("\n").sees("2 seats taken");
}

#[test]
fn a_room_with_people_in_it_is_not_ended_by_one_key() {
    let (mut host, _room) = open(&["Ana"], Glyphs::Unicode);
    let quit = KeyCode::Char('q');
    assert_eq!([quit, PageDown, quit].map(|key| host.press(key)), [Flow::Continue; 3]);
    assert_eq!(host.sees("End the room?").press(quit), Flow::Quit);
}

proptest! {
    #![proptest_config(crate::engine::scenario::strategy::seeded(12))]

    #[test]
    fn no_keys_clicks_sizes_or_votes_panic(gestures in gestures("012 vjpPxdnhsoq?", 150), every in 2..9usize) {
        let (mut host, _room) = open(&["Ana", "", "植物に水をやる植物に水をやる"], Glyphs::Unicode);
        for (count, gesture) in gestures.into_iter().enumerate() {
            if count % every == 0 {
                host.votes(&["1", "2", "0"]);
            }
            // In the sandbox, these would write a program's file.
            let may_write = matches!(gesture, Gesture::Key(KeyCode::Char('p')) | Gesture::Click(..));
            if !(may_write && matches!(host.app.screen.runner.app().model(), Model::Sandbox(_))) {
                host.make(gesture);
            }
            host.screen();
        }
    }
}
