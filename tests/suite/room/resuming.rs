//! A room that is killed, or whose terminal closes, and the command that resumes it.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, mpsc};
use std::thread;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustix::process::Signal;

use super::{OFFER, Workshop};
use crate::support::pty::Pty;
use crate::support::room::{self, NEXT, Phone, field};
use crate::support::{Folder, PROGRAM};

const VOTERS: usize = 300;

/// Every phone posts at once, and the host is killed when `moment` of them have started. Says who was acknowledged.
fn kill_during(workshop: &mut Workshop, moment: usize, posts: &[(&Phone, String)]) -> Vec<bool> {
    let (ready, started, (due, is_due)) = (Barrier::new(posts.len()), AtomicUsize::new(0), mpsc::channel());
    let post = |(phone, form): &(&Phone, String)| {
        ready.wait();
        let status = phone.try_post(form);
        if started.fetch_add(1, Ordering::Relaxed) == moment {
            due.send(()).unwrap();
        }
        assert!(matches!(status, None | Some(303)), "{form} was answered with {status:?}");
        status.is_some()
    };
    thread::scope(|scope| {
        let threads: Vec<_> = posts.iter().map(|it| scope.spawn(|| post(it))).collect();
        is_due.recv().unwrap();
        workshop.signal(Signal::KILL);
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn killed_at_random_moments_under_300_voters_it_loses_and_invents_no_answer() {
    let mut random = ChaCha8Rng::seed_from_u64(28);
    let mut workshop = Workshop::begin();
    let phones: Vec<_> = (0..VOTERS).map(|_| Phone::at(&workshop.link)).collect();

    let joins: Vec<_> = phones.iter().enumerate().map(|(person, phone)| (phone, format!("name=p{person}"))).collect();
    let joined = kill_during(&mut workshop, random.random_range(0..VOTERS / 2), &joins);
    workshop.resume();
    for ((phone, form), _) in joins.iter().zip(joined).filter(|(_, was_acknowledged)| !was_acknowledged) {
        assert_eq!(phone.post(form).status, 303);
    }
    workshop.host.sees("0 of 300 answered");

    let mut expected = BTreeSet::new();
    for round in 1..=4 {
        let voters: Vec<_> = (0..VOTERS).filter(|_| random.random_ratio(19, 20)).collect();
        let answers: Vec<u32> = voters.iter().map(|_| random.random_range(0..9)).collect();
        let row = |(person, answer): (&usize, &u32)| [format!("p{person}"), round.to_string(), answer.to_string()];
        let rows: Vec<_> = voters.iter().zip(&answers).map(row).collect();
        let form = |(person, answer): (&usize, _)| (&phones[*person], format!("poll=0&round={round}&answer={answer}"));
        let posts: Vec<_> = voters.iter().zip(&answers).map(form).collect();
        let acknowledged = kill_during(&mut workshop, random.random_range(0..posts.len()), &posts);

        let mut must_be_saved = expected.clone();
        must_be_saved.extend(rows.iter().zip(&acknowledged).filter(|it| *it.1).map(|it| it.0.clone()));
        expected.extend(rows);
        let saved = BTreeSet::from_iter(workshop.answers());
        assert!(saved.is_superset(&must_be_saved) && saved.is_subset(&expected), "round {round}");

        // Only a phone that got no reply sends again.
        workshop.resume();
        for ((phone, form), _) in posts.iter().zip(acknowledged).filter(|(_, was_acknowledged)| !was_acknowledged) {
            assert_eq!(phone.post(form).status, 303);
        }
        workshop.host.sees(&format!(" {} of 300 answered", posts.len())).press("v").sees(" 0 of 300 answered");
    }
    assert_eq!(workshop.host.press("qq").finish(), 0);
    let mut saved = workshop.answers();
    saved.sort();
    assert_eq!(saved, Vec::from_iter(expected.clone()));

    let results = workshop.table("results.csv");
    assert_eq!(results.len(), 1 + VOTERS);
    for row in &results[1..] {
        let first = expected.iter().find(|[name, ..]| *name == row[1]).map(|[.., answer]| answer.as_str());
        assert_eq!(row[6], first.map_or("", |answer| if answer == "2" { "right" } else { "wrong" }), "{row:?}");
    }
}

#[test]
fn a_table_that_a_kill_left_behind_catches_up_before_the_next_answer() {
    let mut workshop = Workshop::begin();
    let (ana, ben) = (workshop.seat("Ana"), workshop.seat("Ben"));
    assert_eq!(ana.post("poll=0&answer=2").status, 303);
    workshop.signal(Signal::KILL);
    let table = workshop.saved("answers.csv");
    fs::write(workshop.file("answers.csv"), table.split_inclusive('\n').next().unwrap()).unwrap();

    workshop.resume();
    assert_eq!(ben.post("poll=0&answer=1").status, 303);
    workshop.signal(Signal::KILL);
    assert_eq!(workshop.answers(), [["Ana", "1", "2"], ["Ben", "1", "1"]]);
}

#[test]
fn after_its_terminal_closes_it_has_the_same_links_seats_place_clock_and_results() {
    let mut workshop = Workshop::begin();
    let (ana, ben) = (workshop.seat("Ana"), workshop.seat("Ben"));
    assert_eq!([ana.post("poll=0&answer=2").status, ben.post("poll=0&answer=1").status], [303; 2]);
    workshop.host.sees("2 of 2 answered").press(NEXT).sees("50%").press(NEXT).sees("1 of 2 right");
    workshop.host.press(NEXT).sees("0 of 2 answered").press("P");
    let remote = workshop.remote("");
    workshop.host.press("\r").sees("0 of 2 answered");
    assert_eq!(ana.post("poll=1&dial-0=0").status, 303);
    workshop.host.sees("1 of 2 answered").press(NEXT).sees("play it");
    let press = format!("on={}&do=next", field(&remote.get(""), "on"));
    workshop.signal(Signal::HUP);

    // As if the host had begun ten minutes earlier.
    let record = workshop.saved("room.jsonl");
    let began = record.lines().find(|line| line.starts_with("{\"clock\"")).unwrap();
    let mut earlier: serde_json::Value = serde_json::from_str(began).unwrap();
    earlier["clock"]["secs_since_epoch"] = (earlier["clock"]["secs_since_epoch"].as_u64().unwrap() - 600).into();
    fs::write(workshop.file("room.jsonl"), record.replace(began, &earlier.to_string())).unwrap();

    workshop.start_again().sees("with 2 participants and 3 answers").sees(OFFER).press("\r");
    workshop.host.sees("▸ key = per-call").sees("play it").sees("1 of 2 answered");
    assert!(ana.get("").body.contains("Your answer is in") && ben.get("").body.contains("Ben (seat 2)"));
    assert!(remote.get("").body.contains("Minute 1"), "the clock must show 10 minutes or a few more");
    assert_eq!(remote.post(&press).status, 409, "a press from before the restart");
    assert_eq!(workshop.host.press(NEXT).sees("1 of 1 right").press("qq").finish(), 0);
    assert!(workshop.saved("results.csv").ends_with("1,Ana,2,2,0,0,right,right\n2,Ben,0,1,0,0,wrong,\n"));

    // It has ended, so the same command opens a new room.
    assert_ne!(room::link_on(workshop.start_again()), workshop.link);
}

#[test]
fn an_exam_is_resumed_on_the_same_paper() {
    let (folder, command) = (Folder::new(), "exam --track 20 --present --room 127.0.0.1:0");
    let mut host = Pty::start(PROGRAM, command, &folder.path(""));
    let ana = Phone::seated(&room::link_on(&mut host), "Ana");
    host.press(NEXT).sees("0 of 1 answered");
    let asked = |phone: &Phone| phone.get("").body.split_once("<h1").unwrap().1.to_owned();
    let before = asked(&ana);
    assert_eq!(host.press("\x03").finish(), 0);
    assert!(host.screen().contents().contains("The room is stopped"));
    let mut host = Pty::start(PROGRAM, command, &folder.path(""));
    host.sees(OFFER).press("\r").sees("0 of 1 answered");
    assert_eq!(asked(&ana), before);
}

#[test]
fn a_room_that_is_declined_gets_its_tables_and_other_lessons_are_not_offered_it() {
    let mut workshop = Workshop::begin();
    assert_eq!(workshop.seat("Ana").post("poll=0&answer=2").status, 303);
    workshop.signal(Signal::KILL);
    let (record, results) = (workshop.file("room.jsonl"), workshop.file("results.csv"));
    assert_eq!(record.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let code = workshop.link.rsplit('/').next().unwrap().replace('-', "");
    assert!(workshop.saved("room.jsonl").contains(&code) && !workshop.saved("answers.csv").contains(&code));

    Pty::start(PROGRAM, "learn --track 20 --present --room 127.0.0.1:0", &workshop.folder.path("")).sees("pgdn begin");
    let link = room::link_on(workshop.start_again().sees(OFFER).press("n\r"));
    assert_ne!(link, workshop.link);
    assert!(fs::read_to_string(results).unwrap().ends_with("1,Ana,1,1,0,0,right\n"));
}

#[test]
fn a_line_cut_short_is_dropped_and_any_other_trouble_is_named_and_changes_nothing() {
    let mut workshop = Workshop::begin();
    let ana = workshop.seat("Ana");
    Pty::start(PROGRAM, room::COMMAND, &workshop.folder.path("")).sees("still open in another terminal");
    workshop.signal(Signal::KILL);
    let (file, record) = (workshop.file("room.jsonl"), workshop.saved("room.jsonl"));
    let damaged = [
        (record.replacen("\"format\":1", "\"format\":2", 1), "a newer retrylab"),
        (record.replacen("\n", "\n{\"removed\":{\"seat\":9}}\n", 1), "line 2 of room.jsonl"),
        (record.replacen("\n", "\n\0\0\0\n", 1), "line 2 of room.jsonl"),
    ];
    for (text, cause) in damaged {
        fs::write(&file, &text).unwrap();
        workshop.start_again().sees(cause).sees("Ctrl-C").press("\x03").finish();
        assert_eq!(fs::read_to_string(&file).unwrap(), text);
    }
    fs::write(&file, format!("{record}{{\"joined\":{{\"token\":\"{}", "0".repeat(2_000))).unwrap();
    workshop.resume();
    assert_eq!(ana.post("poll=0&answer=2").status, 303);
    workshop.signal(Signal::KILL);
    workshop.resume();
    workshop.host.sees("1 of 1 answered");
}

#[test]
fn it_is_not_resumed_on_another_port_unless_the_host_says_so() {
    let mut workshop = Workshop::begin();
    workshop.signal(Signal::KILL);
    let _taken = std::net::TcpListener::bind(workshop.link.split('/').nth(2).unwrap()).unwrap();
    assert_eq!(workshop.start_again().sees(OFFER).press("\r").sees("the room's links need it").finish(), 2);
}

/// The file was written by the program, and has every kind of line that a stopped room has. Only its port was changed.
#[test]
fn a_record_in_format_1_is_resumed() {
    let folder = Folder::new();
    fs::create_dir(folder.path("room-1")).unwrap();
    let folder = folder.with("room-1/room.jsonl", include_str!("format-1.jsonl"));
    let mut host = Pty::start(PROGRAM, room::COMMAND, &folder.path(""));
    host.sees("with 3 participants and 6 answers").sees(OFFER).press("\r").sees("2 of 3 answered");
    assert_eq!(host.press("qq").finish(), 0);
    let results = "1,Ana,1,2,0,0,wrong,right\n2,Ben,1,2,0,0,right,wrong\n3,Cy,0,1,0,0,wrong,\n";
    assert!(folder.read("room-1/results.csv").ends_with(results));
    assert_eq!(folder.read("room-1/answers.csv").lines().count(), 1 + 6);
}
