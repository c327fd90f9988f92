//! The program in a pseudo-terminal, beside `echo` and `cat` in another.
//!
//! Each time runs from a key, or the start, to its effect on an emulated screen.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::measure::{PROGRAM, peak_megabytes};
use crate::pty::{END, Pty};
use crate::report::{Goal, Report};

const HOME: &str = "\x1b[H";
const LEFT: &str = "\x1b[D";

const ROUNDS: usize = 41;

pub fn measure(report: &mut Report) {
    demo(report);
    storm(report);
}

fn demo(report: &mut Report) {
    println!("The lost reply, two sides, 80x24: medians of {ROUNDS}");
    report.note("echo's first line, ms", startup("echo", "ready", "ready"));
    report.hold("first frame, ms", startup(PROGRAM, "play", "q quit"), Goal::AtMost(50.0));

    let mut cat = start("sh", "-c 'stty raw -echo; echo ready; exec cat'", "ready");
    let mut letters = ["\rx", "\ry"].into_iter().cycle();
    let echo = median(|| {
        let key = letters.next().unwrap_or_default();
        cat.press(key).wait_until(|screen| screen.contents().lines().any(|line| line.starts_with(&key[1..])));
    });
    report.note("a key through cat, ms", echo);

    let mut demo = start(PROGRAM, "play --at 1s", "q quit");
    let mut toggles = [("]", "per-call"), ("[", "per-attempt")].into_iter().cycle();
    let toggle = median(|| {
        let (key, placement) = toggles.next().unwrap_or_default();
        demo.press(key).sees(placement);
    });
    report.hold("a toggle, rerun and redrawn, ms", toggle, Goal::AtMost(5.0));

    // A toggle plays the run again, and its last change fades.
    demo.sees("space play");
    std::thread::sleep(Duration::from_secs(2));
    let before = processor_nanos(demo.id());
    std::thread::sleep(Duration::from_secs(2));
    report.hold(
        "processor time in 2 s of pause, ms",
        (processor_nanos(demo.id()) - before) as f64 / 1e6,
        Goal::AtMost(0.0),
    );
    report.hold("peak memory, MB", megabytes(&demo), Goal::AtMost(20.0));
}

fn storm(report: &mut Report) {
    println!("The storm, 67,200 operations, 80x24");
    report.hold("on screen, ms", startup(PROGRAM, "play storm --at 0s", "q quit"), Goal::AtMost(500.0));
    let mut storm = start(PROGRAM, "play storm --at 0s", "q quit");
    report.hold("peak memory, MB", megabytes(&storm), Goal::AtMost(150.0));

    let arguments = "play storm --versus store.queue=100 --at 0s";
    report.note("on screen with a side B, ms", startup(PROGRAM, arguments, "q quit"));
    storm = start(PROGRAM, arguments, "q quit");
    report.hold("peak memory with a side B, MB", megabytes(&storm), Goal::AtMost(300.0));
    let mut seeks = [END, LEFT, HOME].into_iter().cycle();
    let mut seek = || {
        let header = |screen: &vt100::Screen| screen.contents().lines().next().map(str::to_owned);
        let before = header(storm.screen());
        storm.press(seeks.next().unwrap_or_default()).wait_until(|screen| header(screen) != before);
    };
    report.hold("a seek, redrawn, ms", median(&mut seek), Goal::AtMost(16.0));
    report.hold("the slowest of as many more, ms", times(&mut seek)[ROUNDS - 1], Goal::AtMost(16.0));
}

fn start(program: &str, arguments: &str, ready: &str) -> Pty {
    let mut pty = Pty::start(program, arguments, Path::new(env!("CARGO_TARGET_TMPDIR")));
    pty.sees(ready);
    pty
}

fn startup(program: &str, arguments: &str, ready: &str) -> f64 {
    median(|| start(program, arguments, ready))
}

/// In milliseconds, from the quickest. Clearing up after a job is not timed.
fn times<T>(mut job: impl FnMut() -> T) -> [f64; ROUNDS] {
    let mut times = [(); ROUNDS].map(|()| {
        let start = Instant::now();
        let _leftovers = job();
        start.elapsed().as_secs_f64() * 1e3
    });
    times.sort_by(f64::total_cmp);
    times
}

fn median<T>(job: impl FnMut() -> T) -> f64 {
    times(job)[ROUNDS / 2]
}

fn megabytes(pty: &Pty) -> f64 {
    peak_megabytes(pty.id()).expect("the program is running")
}

/// Over all of a process's threads.
fn processor_nanos(process: u32) -> u64 {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).expect("the program is running");
    let nanos = |thread: std::fs::DirEntry| {
        std::fs::read_to_string(thread.path().join("schedstat")).ok()?.split_whitespace().next()?.parse::<u64>().ok()
    };
    threads.flatten().map(|thread| nanos(thread).expect("the kernel keeps scheduler statistics")).sum()
}
