//! A workshop's room over loopback: what a participant can and cannot do, its limits, and what it saves.
#![cfg(unix)]

mod files;
mod resuming;

use std::io::Read;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Signal, kill_process};

use crate::support::http::{self, Response};
use crate::support::pty::Pty;
use crate::support::room::{self, NEXT, Phone, field};
use crate::support::{Folder, PROGRAM};

const OFFER: &str = "Press Enter to resume";

struct Workshop {
    host: Pty,
    link: String,
    folder: Folder,
}

impl Workshop {
    /// With its first question open, whose answer is 2.
    fn begin() -> Self {
        Self::begin_in(Folder::new())
    }

    fn begin_in(folder: Folder) -> Self {
        let mut host = Pty::start(PROGRAM, room::COMMAND, &folder.path(""));
        let link = room::link_on(&mut host);
        host.press(NEXT).sees("0 of 0 answered");
        Self { host, link, folder }
    }

    /// Returns when the program has ended.
    fn signal(&mut self, signal: Signal) {
        kill_process(Pid::from_raw(self.host.id().try_into().unwrap()).unwrap(), signal).unwrap();
        self.host.finish();
    }

    fn start_again(&mut self) -> &mut Pty {
        self.host = Pty::start(PROGRAM, room::COMMAND, &self.folder.path(""));
        &mut self.host
    }

    fn resume(&mut self) {
        assert_eq!(room::link_on(self.start_again().sees(OFFER).press("\r")), self.link);
    }

    fn seat(&self, name: &str) -> Phone {
        Phone::seated(&self.link, name)
    }

    fn beside_the_link(&self, path: &str) -> String {
        format!("{}/{path}", self.link.rsplit_once('/').unwrap().0)
    }

    /// At the private link that the screen shows, once that is not `old`.
    fn remote(&mut self, old: &str) -> Phone {
        let code = |screen: &vt100::Screen| {
            let is_new_code = |word: &&str| word.len() == 23 && word.split('-').count() == 4 && !old.ends_with(word);
            screen.contents().split([' ', '/', '\n']).find(is_new_code).map(str::to_owned)
        };
        let code = code(self.host.wait_until(|screen| code(screen).is_some()).screen()).unwrap();
        Phone::at(&self.beside_the_link(&code))
    }

    fn results(&self) -> Option<PathBuf> {
        let entries = std::fs::read_dir(self.folder.path("")).unwrap().flatten();
        entries.map(|entry| entry.path()).find(|path| path.join("room.jsonl").exists())
    }

    fn file(&self, name: &str) -> PathBuf {
        self.results().unwrap().join(name)
    }

    fn saved(&self, name: &str) -> String {
        std::fs::read_to_string(self.file(name)).unwrap()
    }

    fn table(&self, name: &str) -> Vec<Vec<String>> {
        table(&self.file(name))
    }

    /// The name, the round and the answer of each row in `answers.csv`.
    fn answers(&self) -> Vec<[String; 3]> {
        self.table("answers.csv")[1..].iter().map(|row| [2, 5, 6].map(|column| row[column].clone())).collect()
    }
}

/// With its heading. Every row must be as long as that.
fn table(file: &Path) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_path(file).unwrap();
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_seat_votes_once_and_is_told_its_reply_when_the_screen_has_shown_the_answer() {
    let mut workshop = Workshop::begin();
    let (ana, ben) = (workshop.seat("Ana"), workshop.seat("Ben"));
    let sent = ["poll=0&answer=x", "poll=9&answer=1", "poll=0&answer=1", "poll=0&answer=1", "poll=0&answer=2"];
    assert_eq!(sent.map(|form| ana.post(form).status), [422, 409, 303, 303, 409]);
    assert_eq!(Phone::at(&workshop.link).post("poll=0&answer=2").status, 403);
    assert!(!ben.get("").body.contains("Ana"));

    let news = ben.ask_for_news(&ben.get(""));
    workshop.host.sees("1 of 2 answered").press(NEXT).sees("100%");
    assert!(Response::read(news).unwrap().body.contains("The vote is closed"));
    assert_eq!(ben.post("poll=0&answer=2").status, 409);
    assert!(!ana.get("").body.contains("You said"));
    workshop.host.press(NEXT).sees("0 of 1 right");
    assert!(ana.get("").body.contains("You said"));

    assert_eq!(workshop.host.press("qq").finish(), 0);
    assert!(workshop.host.screen().contents().contains("The results are in room-"));
    assert!(workshop.saved("results.csv").ends_with("1,Ana,0,1,0,0,wrong\n2,Ben,0,0,0,0,\n"));
}

#[test]
fn only_the_private_link_drives_the_slides_and_a_press_acts_only_on_the_slide_that_it_was_made_on() {
    let mut workshop = Workshop::begin();
    let ana = workshop.seat("Ana");
    assert_eq!(["on=0&do=next", "on=0&remove=1"].map(|form| ana.post(form).status), [422; 2]);
    assert_eq!(ana.post("poll=0&answer=2").status, 303);

    workshop.host.press("P");
    let seen_by_all = workshop.remote("");
    workshop.host.press("n");
    let remote = workshop.remote(&seen_by_all.link);
    assert_eq!(seen_by_all.post("on=0&do=next").status, 404);
    workshop.host.press("\r").sees("close the vote");

    // The phone was offline while the host pressed the key.
    let press = |form: &str| format!("on={}&{form}", field(&remote.get(""), "on"));
    let late = press("do=next");
    workshop.host.press(NEXT).sees("play the run");
    let refusal = remote.post(&late);
    assert!(refusal.status == 409 && refusal.body.contains("that press was ignored"));

    let double = press("do=back");
    assert_eq!([remote.post(&double).status, remote.post(&double).status], [303, 409]);
    workshop.host.sees("close the vote");
    assert!(!ana.get("").body.contains("Right:"));
}

#[test]
fn ending_the_room_gives_each_page_its_score_in_a_reply_that_the_browser_keeps() {
    let mut workshop = Workshop::begin();
    let ana = workshop.seat("Ana");
    assert_eq!(ana.post("poll=0&answer=2").status, 303);
    // This one returns at once, and shows the room that the page follows it.
    let news = ana.ask_for_news(&ana.get("?after=0"));
    workshop.host.sees("1 of 1 answered").press("qq");
    assert_eq!(Response::read(news).unwrap().status, 303);
    let last = ana.get("");
    assert!(last.body.contains("The room has ended") && last.body.contains("1 of 1 right"));
    assert!(!last.body.contains("data-version=") && last.header("cache-control").unwrap().contains("max-age"));
    assert_eq!(workshop.host.finish(), 0);
}

#[test]
fn wrong_links_and_a_seat_that_floods_are_refused_and_the_rest_go_on() {
    let mut workshop = Workshop::begin();
    let (ana, flooder, guesser) =
        (workshop.seat("Ana"), workshop.seat(""), Phone::at(&workshop.beside_the_link("22222-22222")));
    for (phone, usual) in [(flooder, 200), (guesser, 404)] {
        let statuses = (0..5_000).map(|_| phone.get("").status);
        let (allowed, refusal) = statuses.enumerate().find(|(_, status)| *status != usual).unwrap();
        assert!(allowed >= 99 && refusal == 429, "{refusal} after {allowed}");
    }
    assert_eq!([ana, workshop.seat("Late")].map(|phone| phone.post("poll=0&answer=2").status), [303; 2]);
    workshop.host.sees("2 of 3 answered");
}

#[test]
fn what_is_too_large_or_half_sent_troubles_nobody_else() {
    let workshop = Workshop::begin();
    let ana = workshop.seat("Ana");
    let _half_sent: Vec<_> = (0..50).map(|_| http::open(&workshop.link, "GET /")).collect();
    assert_eq!(ana.post(&format!("poll=0&answer={}", "2".repeat(4 << 10))).status, 413);
    assert_eq!(Phone::at(&workshop.link).post(&format!("name={}", "n".repeat(41))).status, 422);
    let mut status = [0; 12];
    let endless_head = format!("GET / HTTP/1.1\r\nX: {}", "x".repeat(16 << 10));
    http::open(&workshop.link, &endless_head).read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 431");
    assert_eq!(ana.post("poll=0&answer=2").status, 303);
}

#[test]
fn five_hundred_join_from_one_address_and_the_next_is_told_why_not() {
    let mut workshop = Workshop::begin();
    let seats: Vec<_> = (0..500).map(|_| workshop.seat("")).collect();
    let refusal = Phone::at(&workshop.link).post("name=");
    assert!(refusal.status == 403 && refusal.body.contains("The room is full: it has 500 seats."));
    assert!(seats.iter().all(|phone| phone.post("poll=0&answer=2").status == 303));
    workshop.host.sees("500 of 500 answered");
}

#[test]
fn leaving_a_room_with_no_answers_closes_its_port_and_leaves_no_folder() {
    let mut workshop = Workshop::begin();
    let mut idle: TcpStream = http::open(&workshop.link, "");
    workshop.seat("Ana");
    assert_eq!(workshop.host.press("qq").finish(), 0);
    assert_eq!((idle.read(&mut [0]).unwrap(), std::fs::read_dir(workshop.folder.path("")).unwrap().count()), (0, 0));
}

#[test]
fn a_tunnels_link_is_shown_in_place_of_the_rooms_own() {
    let folder = Folder::new();
    let mut host =
        Pty::start(PROGRAM, "learn --present --room 127.0.0.1:0 --room-url https://example.com/r", &folder.path(""));
    host.sees("https://example.com/r/").sees("anyone who can");
}

#[test]
fn the_sandbox_of_a_room_opens_a_program_in_the_editor() {
    let folder = Folder::new().with("edit", "echo EDITING $1; read _");
    let mut host =
        Pty::start("env", &format!("VISUAL= EDITOR='sh edit' '{PROGRAM}' {}", room::COMMAND), &folder.path(""));
    host.sees("pgdn begin").press(NEXT).sees("0 of 0 answered").press("o").sees("k key").press("p").sees("EDITING ./");
}

#[test]
fn a_room_that_cannot_open_says_why() {
    let (folder, taken) = (Folder::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut host =
        Pty::start(PROGRAM, &format!("learn --present --room {}", taken.local_addr().unwrap()), &folder.path(""));
    assert_eq!(host.sees("is in use: give --room another").finish(), 2);
    assert!(folder.run("learn --room 127.0.0.1").stderr.contains("--present"));
    assert!(folder.run("learn --present --room 4").stderr.contains("put it before --room"));
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_listens_without_the_flag() {
    let listeners = |host: &Pty| {
        let files = std::fs::read_dir(format!("/proc/{}/fd", host.id())).unwrap().flatten();
        let files: Vec<_> = files.flat_map(|file| std::fs::read_link(file.path())).collect();
        let sockets =
            ["tcp", "tcp6"].map(|table| std::fs::read_to_string(format!("/proc/net/{table}")).unwrap_or_default());
        let is_own = |inode: &&str| files.contains(&format!("socket:[{inode}]").into());
        sockets.concat().lines().filter_map(|line| line.split_whitespace().nth(9)).filter(is_own).count()
    };
    let (folder, workshop) = (Folder::new(), Workshop::begin());
    let mut presenter = Pty::start(PROGRAM, "learn 4 --present", &folder.path(""));
    assert_eq!([listeners(presenter.sees("pgdn")), listeners(&workshop.host)], [0, 1]);
}
