//! The machine's own Python or Node, running a user's program.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Duration;
use std::{env, thread};

use super::files::read;
use crate::base::error::{Error, Result};
use crate::base::text::clip;
use crate::engine::scenario::Program;
use crate::engine::scenario::program::{Interpreter, Language, PROGRAM_LIMIT, Runtime};

const PYTHON_RUNNER: &str = include_str!("../../assets/runners/runner.py");
const NODE_RUNNER: &str =
    concat!(include_str!("../../assets/runners/runner.js"), include_str!("../../assets/runners/node.js"));
/// A runner stops a slow program itself, and names the line. This is for one that it cannot stop.
const PATIENCE_IN_SECONDS: u32 = 10;
const MAX_ANSWER_BYTES: u64 = 64 << 20;

/// Reads a program. Its interpreter starts with its first run, and ends when the program is dropped.
pub(crate) fn open_program(path: &Path) -> Result<Program> {
    let process = Process { language: Language::of(path)?, running: None };
    Ok(Program::new(read(path, PROGRAM_LIMIT)?, Runtime::Interpreter(Box::new(process))))
}

/// The command that runs a file by itself, outside the simulator.
pub(crate) fn command_for(language: Language, file: &Path) -> Vec<OsString> {
    let flag = match language {
        Language::Python => "-B",
        Language::JavaScript => "--no-warnings",
    };
    vec![interpreter(language), flag.into(), "--".into(), file.into()]
}

fn interpreter(language: Language) -> OsString {
    let usual = match language {
        Language::Python if cfg!(windows) => "python",
        Language::Python => "python3",
        Language::JavaScript => "node",
    };
    env::var_os(variable(language)).unwrap_or_else(|| usual.into())
}

fn variable(language: Language) -> &'static str {
    match language {
        Language::Python => "RETRYLAB_PYTHON",
        Language::JavaScript => "RETRYLAB_NODE",
    }
}

struct Process {
    language: Language,
    running: Option<Running>,
}

struct Running {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    watched: Arc<Watched>,
}

struct Watched {
    child: Mutex<Child>,
    /// It goes up as each exchange begins and ends, so it is odd during one.
    progress: AtomicU64,
}

impl Interpreter for Process {
    fn exchange(&mut self, opening: &str, message: &str) -> Result<String> {
        let (mut running, lines) = match self.running.take() {
            Some(running) => (running, format!("{message}\n")),
            None => (Running::start(self.language)?, format!("{opening}\n{message}\n")),
        };
        match running.exchange(&lines) {
            Ok(answer) if answer.ends_with('\n') => {
                self.running = Some(running);
                Ok(answer)
            }
            _ => Err(running.why_it_ended(self.language)),
        }
    }

    fn stop(&mut self) {
        self.running = None;
    }
}

impl Running {
    fn start(language: Language) -> Result<Self> {
        let (flags, runner) = match language {
            Language::Python => ("-Bc", PYTHON_RUNNER),
            Language::JavaScript => ("-e", NODE_RUNNER),
        };
        let name = interpreter(language);
        let mut command = Command::new(&name);
        command.args([flags, runner]).envs([("PYTHONHASHSEED", "0"), ("PYTHONWARNINGS", "ignore"), ("TZ", "UTC")]);
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.map_err(|cause| {
            let (name, needed, variable) = (name.display(), needed(language), variable(language));
            Error::new(format!(
                "cannot start {name} ({}). Install {needed}, or set {variable} to its path",
                cause.kind()
            ))
        })?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let watched = Arc::new(Watched { child: Mutex::new(child), progress: AtomicU64::new(0) });
        let weak = Arc::downgrade(&watched);
        thread::spawn(move || kill_if_stuck(&weak));
        Ok(Self { input, output: BufReader::new(output), watched })
    }

    fn exchange(&mut self, lines: &str) -> io::Result<String> {
        let mut answer = String::new();
        self.watched.progress.fetch_add(1, Ordering::Relaxed);
        self.input.write_all(lines.as_bytes())?;
        self.output.by_ref().take(MAX_ANSWER_BYTES).read_line(&mut answer)?;
        self.watched.progress.fetch_add(1, Ordering::Relaxed);
        Ok(answer)
    }

    fn why_it_ended(self, language: Language) -> Error {
        let mut errors = String::new();
        if let Some(pipe) = self.watched.end() {
            // What it could not say does not change the advice.
            let _ = pipe.take(1 << 16).read_to_string(&mut errors);
        }
        match errors.lines().rfind(|line| line.contains("rror")).or(errors.lines().next()) {
            Some(last) => {
                Error::new(format!("its interpreter stopped with “{}”. It needs {}", clip(last, 200), needed(language)))
            }
            None => Error::new(format!(
                "its interpreter stopped without an answer: the program ended it, or ran for {PATIENCE_IN_SECONDS} s \
                 without a request, a query or a sleep"
            )),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.watched.end();
    }
}

impl Watched {
    /// Gives its standard error, the first time.
    fn end(&self) -> Option<impl Read + use<>> {
        let mut child = self.child.lock().unwrap_or_else(PoisonError::into_inner);
        // Either fails only if it has ended already.
        let _ = child.kill().and_then(|()| child.wait());
        child.stderr.take()
    }
}

/// It counts its own sleeps, so that time spent suspended is not held against the program.
fn kill_if_stuck(watched: &Weak<Watched>) {
    let (mut last, mut seconds) = (0, 0);
    loop {
        thread::sleep(Duration::from_secs(1));
        let Some(watched) = watched.upgrade() else { return };
        let progress = watched.progress.load(Ordering::Relaxed);
        seconds = if std::mem::replace(&mut last, progress) == progress && progress % 2 == 1 { seconds + 1 } else { 0 };
        if seconds >= PATIENCE_IN_SECONDS {
            watched.end();
        }
    }
}

fn needed(language: Language) -> &'static str {
    match language {
        Language::Python => "Python 3.9 or later",
        Language::JavaScript => "Node 18 or later",
    }
}
