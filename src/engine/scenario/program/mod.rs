//! A user's own program, which stands in for the settings of the client and the workflow.
//!
//! Nothing here runs code. A front end lends an [`Interpreter`], or answers the program's questions later.

mod attach;
mod histories;
mod protocol;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use attach::{CrashPlace, Job};
pub(crate) use histories::History;
pub(crate) use protocol::{Action, Exception, Input, Location, Query, Raised, Step, Write};

use self::histories::{BadAnswer, Histories, Question};
use self::protocol::Opening;
use super::Scenario;
use crate::base::error::{Error, Result};
use crate::base::input::{Document, SizeLimit, words};
use crate::base::text::secrets;

pub(crate) const PROGRAM_LIMIT: SizeLimit = SizeLimit { of: "a program", mebibytes: 1 };

/// A sweep of a program that draws random numbers never repeats a history, so past this many all are forgotten.
const MAX_HISTORIES: usize = 200_000;

/// A program's text, and what is known of how it acts. Its clones share that knowledge.
#[derive(Clone)]
pub(crate) struct Program(Arc<Shared>);

struct Shared {
    source: Document,
    can_run: bool,
    behaviour: Mutex<Behaviour>,
}

words! {
    pub(crate) enum Language as "language" {
        Python = "python",
        JavaScript = "javascript",
    }
}

/// A language's runner, with the program in it.
pub(crate) trait Interpreter: Send {
    /// Sends a line, and gives the line that answers it. A runner that has just started gets `opening` first.
    fn exchange(&mut self, opening: &str, message: &str) -> Result<String>;

    /// Ends the runner. The next exchange starts another.
    fn stop(&mut self);
}

/// Who says what a worker does next.
pub(crate) enum Runtime {
    /// Nobody. The program came from a trace, and opening a file never runs code.
    None,
    /// Nobody need be asked: every call returns at once.
    Empty,
    Interpreter(Box<dyn Interpreter>),
    /// A browser, which cannot wait for an answer. A run stops at its first question, and is made again later.
    Later,
}

pub(crate) struct Behaviour {
    runtime: Runtime,
    opening: String,
    histories: Histories,
    /// That of the worker which the runner holds now.
    current: Option<History>,
    open: Vec<OpenQuestion>,
    /// Why no more questions will be answered later.
    failure: Option<Error>,
    has_relay: bool,
    draws: bool,
    reads_clock: bool,
}

struct OpenQuestion {
    question: Question,
    /// The run that stopped at it, if that is one of many.
    run: Option<Scenario>,
}

impl Language {
    /// As its makers write it.
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Python => "Python",
            Self::JavaScript => "JavaScript",
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Python => "py",
            Self::JavaScript => "js",
        }
    }

    pub(crate) fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("py") => Ok(Self::Python),
            Some("js" | "mjs" | "cjs") => Ok(Self::JavaScript),
            _ => Err(Error::new(format!("{} is not a program: its name must end in .py or .js", path.display()))),
        }
    }
}

impl Program {
    pub(crate) fn new(mut source: Document, runtime: Runtime) -> Self {
        source.text = source.text.replace("\r\n", "\n").replace('\r', "\n");
        let opening = Opening { file: &source.name, source: &source.text };
        let can_run = !matches!(runtime, Runtime::None | Runtime::Empty);
        let behaviour = Behaviour {
            runtime,
            opening: serde_json::to_string(&opening).expect("it has only text"),
            histories: Histories::default(),
            current: None,
            open: Vec::new(),
            failure: None,
            has_relay: false,
            draws: false,
            reads_clock: false,
        };
        Self(Arc::new(Shared { source, can_run, behaviour: Mutex::new(behaviour) }))
    }

    /// Its path, as it was given.
    pub(crate) fn name(&self) -> &str {
        &self.0.source.name
    }

    /// The last part of its path.
    pub(crate) fn file_name(&self) -> &str {
        self.name().rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub(crate) fn text(&self) -> &str {
        &self.0.source.text
    }

    /// With anything that looks like a secret hidden, since these lines go into traces and figures.
    pub(crate) fn shown_lines(&self) -> impl Iterator<Item = String> {
        self.text().lines().map(secrets::mask)
    }

    /// Counted from 1.
    pub(crate) fn line(&self, number: u32) -> Option<&str> {
        self.text().lines().nth(number.checked_sub(1)? as usize)
    }

    /// Not if it came from a trace, or is empty.
    pub(crate) fn can_run(&self) -> bool {
        self.0.can_run
    }

    /// Whether a run has shown that it defines `relay`.
    pub(crate) fn has_relay(&self) -> bool {
        self.lock().has_relay
    }

    /// Whether it has drawn a random number in some run.
    pub(crate) fn draws(&self) -> bool {
        self.lock().draws
    }

    /// Whether it has asked for the time in some run.
    pub(crate) fn reads_clock(&self) -> bool {
        self.lock().reads_clock
    }

    /// For the length of one run. Runs on other threads wait, since there is one interpreter.
    pub(crate) fn begin_run(&self) -> MutexGuard<'_, Behaviour> {
        let mut behaviour = self.lock();
        if behaviour.histories.len() > MAX_HISTORIES && !behaviour.answers_later() {
            (behaviour.histories, behaviour.current) = (Histories::default(), None);
        }
        behaviour
    }

    /// An error about one of its lines.
    pub(crate) fn error(&self, line: u32, message: impl fmt::Display) -> Error {
        let Some(code) = self.line(line).map(str::trim) else { return Error::new(message).during(self.name()) };
        let start = code.as_ptr().addr() - self.text().as_ptr().addr();
        self.0.source.error(start..start + code.len(), message)
    }

    /// A worker's next step. `None` if that will be answered later.
    pub(crate) fn advance(
        &self,
        behaviour: &mut Behaviour,
        question: Question,
    ) -> Result<Option<(History, Arc<Step>)>> {
        if let Some(known) = behaviour.histories.get(&question) {
            return Ok(Some(known));
        }
        behaviour.failure.clone().map_or(Ok(()), Err)?;
        let Behaviour { runtime, opening, histories, current, open, .. } = behaviour;
        match runtime {
            Runtime::None => Err(Error::new(format!(
                "a trace shows {0}, but never runs it: to change this run, add --program {0}",
                self.file_name()
            ))),
            Runtime::Empty => {
                let answer = if question.1 == Input::Start { r#"[[0,{"ready":false}]]"# } else { r#"[[0,"return"]]"# };
                self.learn(behaviour, &question, false, answer)?;
                Ok(behaviour.histories.get(&question))
            }
            Runtime::Later => {
                if open.iter().all(|it| it.question != question) {
                    open.push(OpenQuestion { question, run: None });
                }
                Ok(None)
            }
            Runtime::Interpreter(interpreter) => {
                let restart = current.take() != Some(question.0);
                let answer = interpreter.exchange(opening, &histories.message(&question, restart));
                self.learn(behaviour, &question, restart, &answer.map_err(|error| error.during(self.name()))?)?;
                Ok(behaviour.histories.get(&question))
            }
        }
    }

    fn learn(&self, behaviour: &mut Behaviour, question: &Question, restart: bool, answer: &str) -> Result<()> {
        let learned = behaviour.histories.learn(question.clone(), restart, answer);
        let step = behaviour.histories.get(question).map(|(_, step)| step);
        behaviour.current = learned.as_ref().ok().copied();
        match step.as_deref().map(|step| &step.action) {
            Some(Action::Ready(has_relay)) => behaviour.has_relay |= has_relay,
            Some(Action::Clock) => behaviour.reads_clock = true,
            Some(Action::Seed) => behaviour.draws = true,
            Some(Action::Error(..)) | None => behaviour.stop_runner(),
            Some(_) => {}
        }
        learned.map(drop).map_err(|bad| match bad {
            BadAnswer::Unreadable => self.error(0, "its interpreter gave an answer that retrylab cannot read"),
            BadAnswer::Differs(before, now) => self.error(
                if now == 0 { before } else { now },
                "the program acted differently here in two runs that were the same until now. The usual causes are \
                 state outside the file, such as in an imported module, and the order or the addresses of objects",
            ),
        })
    }

    fn lock(&self) -> MutexGuard<'_, Behaviour> {
        self.0.behaviour.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// For [`Runtime::Later`].
impl Program {
    /// Notes the run that has just stopped, so that it can be taken to its end before a whole search is repeated.
    pub(crate) fn postpone(&self, run: impl FnOnce() -> Scenario) {
        if let Some(last) = self.lock().open.last_mut() {
            last.run.get_or_insert_with(run);
        }
    }

    /// The runner's first line, and a message for each open question.
    pub(crate) fn questions(&self) -> Option<(String, Vec<String>)> {
        let Behaviour { opening, histories, open, .. } = &*self.lock();
        let messages = open.iter().map(|it| histories.message(&it.question, true));
        (!open.is_empty()).then(|| (opening.clone(), messages.collect()))
    }

    /// Takes the answers to [`Self::questions`], and gives the runs that were postponed.
    pub(crate) fn answer(&self, answers: Result<Vec<String>>) -> Vec<Scenario> {
        let mut behaviour = self.lock();
        let open = std::mem::take(&mut behaviour.open);
        let learned = answers.map_err(|error| error.during(self.name())).and_then(|answers| {
            open.iter()
                .zip(answers)
                .try_for_each(|(it, answer)| self.learn(&mut behaviour, &it.question, true, &answer))
        });
        behaviour.failure = learned.err();
        open.into_iter().filter_map(|it| it.run).collect()
    }
}

impl Behaviour {
    pub(crate) fn answers_later(&self) -> bool {
        matches!(self.runtime, Runtime::Later)
    }

    fn stop_runner(&mut self) {
        self.current = None;
        if let Runtime::Interpreter(interpreter) = &mut self.runtime {
            interpreter.stop();
        }
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), self.text()) == (other.name(), other.text())
    }
}

impl Eq for Program {}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Program").field(&self.name()).finish()
    }
}
