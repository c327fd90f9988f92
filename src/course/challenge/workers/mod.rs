//! Two workers whose lines the learner runs one at a time: a store's, with the same key, or a queue's, with the same job.

mod deliveries;
mod replay;

use std::fmt;

use crate::base::error::{Error, Result};
use crate::base::input::{Set, Word, fold, words};
use crate::base::text::phrase::Phrase;
use crate::base::text::quote;
use crate::engine::scenario::Problem;

words! {
    pub(crate) enum Worker as "worker" {
        A = "a",
        B = "b",
    }
}

words! {
    /// What the workers run.
    pub(crate) enum WorkerCode as "code" {
        /// The store's handler.
        Store = "store-code",
        /// The same, as its statements.
        Sql = "sql",
        /// A job from a queue. B gets it if A does not acknowledge it.
        Client = "client-code",
    }
}

/// One decision of the scheduler's. `Display` gives it as a lesson's file has it, and as it is typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorkerMove {
    /// The worker runs its next line.
    Run(Worker),
    Crash(Worker),
    /// Nobody runs until the claim's lease has ended.
    Wait,
    /// The reply to the line that has just run never arrives.
    LoseReply,
}

/// The two workers and their store, after some moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub workers: [WorkerState; 2],
    pub stored: u64,
    pub holdings: Holdings,
    /// A sentence for each move so far.
    pub history: Vec<String>,
    /// Those that can be made now.
    pub moves: Vec<WorkerMove>,
    /// Those that are certain by now.
    pub problems: Set<Problem>,
}

/// What the workers' lines act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Holdings {
    Store {
        /// What a stored thing is called.
        noun: String,
        /// What the store knows of the key, as in "claimed by A".
        receipt: Option<String>,
        is_claim_uncommitted: bool,
        has_uncommitted_write: bool,
    },
    Queue {
        message: MessageState,
        /// Each as in "charge 2", with whether it is a duplicate.
        writes: Vec<(String, bool)>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MessageState {
    Waiting,
    InFlight,
    Acknowledged,
}

/// A worker's code, and how far it has got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WorkerState {
    pub worker: Worker,
    pub lines: Vec<CodeLine>,
    /// The position of the line that it would run next. `None` once it has answered or crashed, or while it has no job.
    pub next: Option<usize>,
    /// The number of the move that killed it.
    pub crashed_at: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CodeLine {
    pub code: String,
    /// The number of the move that ran it, from 1, and what came of it.
    pub ran: Option<(usize, Phrase)>,
}

impl Worker {
    pub(crate) fn letter(self) -> String {
        self.name().to_uppercase()
    }
}

impl WorkerState {
    fn new(worker: Worker, code: &[String]) -> Self {
        let lines = code.iter().map(|code| CodeLine { code: code.clone(), ran: None }).collect();
        Self { worker, lines, next: Some(0), crashed_at: None }
    }

    /// The position of the first line that its crash kept from running, and the crash's move.
    pub(crate) fn crash(&self) -> Option<(usize, usize)> {
        Some((self.lines.iter().rposition(|line| line.ran.is_some())? + 1, self.crashed_at?))
    }
}

impl WorkerMove {
    /// Reads `a b crash a wait lose`, with or without commas.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Self>> {
        let text = fold(text);
        let mut words = text.split([' ', ',', ';']).filter(|word| !word.is_empty());
        let mut moves = Vec::new();
        while let Some(word) = words.next() {
            let next = match word {
                "wait" => Some(Self::Wait),
                "lose" => Some(Self::LoseReply),
                "crash" => words.next().and_then(Worker::named).map(Self::Crash),
                name => Worker::named(name).map(Self::Run),
            };
            let not_a_move =
                || Error::new(format!("{} is not a move: a, b, crash a, crash b, wait or lose", quote(word)));
            moves.push(next.ok_or_else(not_a_move)?);
        }
        Ok(moves)
    }

    /// As it is put to a learner.
    pub(crate) fn offer(self) -> String {
        match self {
            Self::Run(worker) => format!("run {}", worker.letter()),
            Self::Crash(worker) => format!("crash {} here", worker.letter()),
            Self::LoseReply => "lose this reply".to_owned(),
            Self::Wait => "wait for the lease to expire".to_owned(),
        }
    }

    /// Why it is not among a board's moves.
    pub(crate) fn why_not(self) -> String {
        match self {
            Self::Run(worker) => format!("{} has no line to run now.", worker.letter()),
            Self::Crash(worker) => {
                format!("{} can crash only between two of its lines, and only if the goal allows it.", worker.letter())
            }
            Self::LoseReply => {
                "A reply can be lost only just after it is sent, and only if the goal allows it.".to_owned()
            }
            Self::Wait => "There is no claim that could expire.".to_owned(),
        }
    }
}

impl fmt::Display for WorkerMove {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(worker) => write!(formatter, "{worker}"),
            Self::Crash(worker) => write!(formatter, "crash {worker}"),
            Self::Wait => formatter.write_str("wait"),
            Self::LoseReply => formatter.write_str("lose"),
        }
    }
}
