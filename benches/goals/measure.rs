//! Time and memory of the real program.

use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_retrylab");
const ROUNDS: usize = 7;

/// The quickest of several rounds for each job. The jobs take turns, so that a busy moment favours none.
pub fn seconds<const N: usize>(jobs: [&dyn Fn(); N]) -> [f64; N] {
    let mut quickest = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        for (job, quickest) in jobs.iter().zip(&mut quickest) {
            let start = Instant::now();
            job();
            *quickest = quickest.min(start.elapsed().as_secs_f64());
        }
    }
    quickest
}

/// The program, in `tests/figures`.
pub fn program(arguments: &str) -> Command {
    let mut command = Command::new(PROGRAM);
    command.args(shlex::split(arguments).expect("the arguments are well quoted"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/figures"));
    command
}

pub fn output(mut command: Command, status: i32) -> Output {
    let output = command.output().expect("the program starts");
    assert_eq!(output.status.code(), Some(status), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

pub fn run(arguments: &str) {
    output(program(arguments), 0);
}

pub fn json(arguments: &str) -> serde_json::Value {
    serde_json::from_slice(&output(program(arguments), 0).stdout).expect("the program prints JSON")
}

/// The peak of the program's resident memory.
pub fn megabytes(arguments: &str) -> Option<f64> {
    let mut child = program(arguments).stdout(Stdio::null()).spawn().expect("the program starts");
    let mut peak = None;
    while child.try_wait().expect("the program can be waited for").is_none() {
        peak = peak_megabytes(child.id()).or(peak);
        thread::sleep(Duration::from_micros(200));
    }
    peak
}

/// The high-water mark that Linux keeps for a running process. `None` elsewhere.
pub fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}
