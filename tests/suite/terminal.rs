//! The real program in a pseudo-terminal.
#![expect(clippy::disallowed_methods, reason = "a real process is waited for in real time")]
#![cfg(unix)]

use std::io::Read;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::support::pty::{END, Pty};
use crate::support::{Folder, PROGRAM};
use rustix::process::{Pid, Signal, kill_process};

fn start(folder: &Folder, arguments: &str) -> Pty {
    Pty::start(PROGRAM, arguments, &folder.path(""))
}

fn send(pty: &Pty, signal: Signal) {
    kill_process(Pid::from_raw(pty.id() as i32).expect("it has a process id"), signal).expect("it is still there");
}

#[test]
fn toggling_the_key_turns_two_tasks_into_one_and_quitting_restores_the_terminal() {
    let folder = Folder::new();
    let mut pty = start(&folder, "play");
    pty.sees("The lost reply").press(END).sees("STORED 2");
    assert!(!pty.is_restored());
    pty.press("k").wait_until(|screen| screen.contents().matches("STORED 1").count() == 2);
    assert_eq!(pty.press("q").finish(), 0);
    assert!(pty.is_restored());
    pty.sees("retrylab play lost-reply --set client.key=per-call");
}

#[test]
fn a_users_own_file_plays_by_itself_to_its_end() {
    let file = "noun = 'order'\nclient.key = 'none'\nscript = [{ request = 1, fault = 'error-after-write' }]";
    let folder = Folder::new().with("mine.toml", file);
    start(&folder, "play mine.toml").sees("▶").press("+++").sees("2 orders stored");
}

#[test]
fn a_scenario_can_be_piped_in_while_the_keys_still_work() {
    let folder = Folder::new();
    let pipeline = format!("-c \"echo 'seed = 9' | '{PROGRAM}' play - --at 0ms\"");
    Pty::start("sh", &pipeline, &folder.path("")).sees("seed 9").press(END).sees("as intended");
}

#[test]
fn every_way_of_being_stopped_restores_the_terminal() {
    let folder = Folder::new();
    for signal in [Signal::TERM, Signal::INT, Signal::HUP, Signal::QUIT].map(Some).into_iter().chain([None]) {
        let mut pty = start(&folder, "play");
        pty.sees("q quit");
        match signal {
            Some(signal) => send(&pty, signal),
            None => _ = pty.press("\x03"),
        }
        assert_eq!(pty.finish(), 0);
        assert!(pty.is_restored(), "after {signal:?}");
    }
}

#[test]
fn sigtstp_gives_the_terminal_back_until_the_program_is_continued() {
    let folder = Folder::new();
    let mut pty = start(&folder, "play --at 1s");
    send(pty.sees("STORED 2"), Signal::TSTP);
    pty.wait_until(|screen| !screen.alternate_screen());
    let stopped = rustix::process::waitpid(Pid::from_raw(pty.id() as i32), rustix::process::WaitOptions::UNTRACED);
    assert!(stopped.unwrap().unwrap().1.stopped());
    assert!(pty.wait_until(|screen| !screen.hide_cursor()).is_restored());
    send(&pty, Signal::CONT);
    pty.sees("STORED 2").press("k").wait_until(|screen| !screen.contents().contains("STORED 2"));
}

#[test]
fn one_ctrl_z_returns_to_the_shell_even_from_inside_a_script() {
    let folder = Folder::new();
    for job in
        [format!("'{PROGRAM}' play"), format!("sh -c \"'{PROGRAM}' play; :\""), format!("'{PROGRAM}' serve --port 0")]
    {
        let script = format!("set -m; {job}; echo suspended; read line; fg");
        let mut pty = Pty::start("sh", &shlex::try_join(["-c", &script]).unwrap(), &folder.path(""));
        assert!(pty.sees("q quit").press("\x1a").sees("suspended").is_restored(), "{job}");
        assert_eq!(pty.press("\r").sees("q quit").press("q").finish(), 0);
    }
}

#[test]
fn ctrl_z_is_ignored_where_no_shell_could_continue_the_program() {
    let folder = Folder::new();
    start(&folder, "play --at 1s").sees("q quit").press("\x1a?").sees("Keys and words");
}

#[test]
fn a_paste_is_never_keys_and_a_prompt_takes_it_as_one_line() {
    let folder = Folder::new();
    let mut pty = start(&folder, "play --at 1s");
    pty.sees("q quit").paste("See notes\r").paste(&"quit\r".repeat(20_000));
    pty.press("S").paste("my\rnotes\r").press(".toml").sees("my notes.toml█");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
    pty.press("\r").sees("Saved my notes.toml");
}

#[test]
fn a_burst_of_keys_is_taken_to_its_end() {
    let folder = Folder::new();
    start(&folder, "play --at 1s").sees("q quit").press(&(END.repeat(1_000) + "?")).sees("Keys and words");
}

#[test]
fn a_click_straight_after_a_key_lands_on_what_the_key_drew() {
    let folder = Folder::new();
    let mut pty = start(&folder, "play --at 1s");
    let menu = pty.sees("q quit").press("o").sees("esc close").screen().contents();
    let row = menu.lines().position(|line| line.contains("late-request")).unwrap() + 1;
    pty.press("\x1b").wait_until(|screen| !screen.contents().contains("Open a scenario"));
    pty.press(&format!("o\x1b[<0;40;{row}Mq")).sees("retrylab play late-request");
}

#[test]
fn whatever_size_is_claimed_the_screen_is_drawn_within_500_by_200() {
    let folder = Folder::new();
    let ends_at = |columns: usize, rows: usize| {
        move |screen: &vt100::Screen| {
            let contents = screen.contents();
            let lines: Vec<_> = contents.lines().map(str::trim_end).collect();
            let width = lines.iter().map(|line| line.chars().count()).max();
            width == Some(columns) && lines.get(rows - 1).is_some_and(|line| line.contains("q quit"))
        }
    };
    for (claimed, drawn) in [(u16::MAX, ends_at(500, 200)), (0, ends_at(80, 24))] {
        let script = format!("-c \"read line; exec '{PROGRAM}' play --at 1s\"");
        let mut pty = Pty::start("sh", &script, &folder.path(""));
        pty.emulate_size(510, 210).claim_size(claimed, claimed).press("\r").wait_until(drawn);
        pty.claim_size(100, 30).wait_until(ends_at(100, 30));
        pty.claim_size(claimed, claimed).wait_until(drawn);
        assert_eq!(pty.press("q").finish(), 0);
    }
}

/// Not its controlling terminal, so no SIGHUP comes.
#[test]
fn the_program_ends_when_its_terminal_is_closed_under_it() {
    let pair = portable_pty::native_pty_system().openpty(Default::default()).unwrap();
    let device = std::fs::File::options().read(true).write(true).open(pair.master.tty_name().unwrap()).unwrap();
    let terminal = || Stdio::from(device.try_clone().unwrap());
    let folder = Folder::new();
    let mut command = folder.command("play --at 0ms");
    let mut child =
        command.env("TERM", "xterm").stdin(terminal()).stdout(terminal()).stderr(terminal()).spawn().unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 100]).unwrap();
    drop(pair);

    let deadline = Instant::now() + Duration::from_secs(60);
    while child.try_wait().unwrap().is_none() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    let _ = child.kill();
    assert!(matches!(child.wait().unwrap().code(), Some(0 | 2)));
}

#[test]
fn no_color_and_ascii_are_honoured() {
    let folder = Folder::new();
    let has_colour = |pty: &Pty| {
        (0..24 * 80).any(|cell| pty.screen().cell(cell / 80, cell % 80).unwrap().fgcolor() != vt100::Color::Default)
    };
    assert!(has_colour(start(&folder, "play --at 1s").sees("q quit")));
    let mut plain = Pty::start("env", &format!("NO_COLOR=1 '{PROGRAM}' play --at 1s --ascii"), &folder.path(""));
    assert!(!has_colour(plain.sees("q quit")));
    assert!(plain.screen().contents().is_ascii());
}

#[test]
fn without_a_terminal_it_names_the_plain_command() {
    let output = Folder::new().run("play");
    assert_eq!(output.status, 2);
    assert!(output.stderr.contains("`retrylab run`"), "{}", output.stderr);
}

#[test]
fn a_write_that_fails_is_reported_and_loses_nothing() {
    let folder = Folder::new().with("old.svg", "old").with("old.toml", "old");
    let limited = |arguments: &str| {
        Pty::start("sh", &format!("-c \"ulimit -f 0; exec '{PROGRAM}' {arguments}\""), &folder.path(""))
    };
    assert_eq!(limited("export lost-reply -o old.svg").sees("cannot write old.svg").finish(), 2);

    let mut pty = limited("play --at 1s");
    pty.sees("q quit").press("Sold.toml\ry").sees("cannot write old.toml");
    pty.press("eold.svg\ry").sees("cannot write old.svg");
    assert_eq!(pty.press("q").finish(), 0);
    assert_eq!([folder.read("old.svg"), folder.read("old.toml")], ["old", "old"]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
}
