//! What the simulator and a language's runner say to each other, as lines of JSON. The runners are in `assets/runners`.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

/// The first line that a runner reads. It has no answer.
#[derive(Serialize)]
pub(super) struct Opening<'a> {
    pub file: &'a str,
    pub source: &'a str,
}

/// Every later line. Its answer is a list with one [`Step`] for each input.
#[derive(Serialize)]
pub(super) struct Message<'a> {
    /// Whether the inputs are for a new worker. If not, they continue the last message's.
    pub restart: bool,
    pub inputs: Vec<&'a Input>,
}

/// All that a worker ever learns.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Input {
    /// Load the file.
    Start,
    Handle {
        id: String,
        title: String,
        account: String,
    },
    Relay,
    /// The result of its last action, as JSON.
    Value(String),
    /// Its last action failed.
    Raise(Exception),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) enum Exception {
    Timeout,
    Refused,
    Reset,
    Deadlock,
}

/// What a worker does next, and where. A runner writes it as a list.
#[derive(Debug, Deserialize)]
pub(crate) struct Step {
    pub line: u32,
    pub action: Action,
    #[serde(default)]
    callers: [u32; 2],
}

/// A place in a program. Line 0 is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    pub line: u32,
    /// The nearest and the outermost line that led there. A helper's own line does not say which use of it this is.
    pub callers: [u32; 2],
}

/// Times are in microseconds.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Action {
    /// The file is loaded, and this is whether it defines `relay`.
    Ready(bool),
    Post(Write, Option<String>, Option<u64>),
    Lookup(Write, Option<u64>),
    Sleep(u64),
    /// Reads the time. A worker that never asks acts the same at any time, so runs can share what it did.
    Clock,
    /// Asks for a seed, before its first random draw.
    Seed,
    Print(String),
    Database(Query),
    Return,
    Raise(Raised, String),
    /// The program has a bug that says nothing of its design. The traceback has lines and functions, outermost first.
    Error(String, Vec<(u32, String)>),
}

/// The name of a step or an undo, and a job's id.
#[derive(Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Write(pub String, pub String);

/// Values are JSON text, which the simulator never reads.
#[derive(Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Query {
    Get(String),
    Scan(String),
    Put(String, String),
    Insert(String, String),
    Delete(String),
    Write(Write),
    Begin,
    Commit,
    Rollback,
}

/// What an exception tells the caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Raised {
    Failed,
    /// `Failed`, but the caller may call again.
    FailedForNow,
    Other,
}

impl Input {
    pub(crate) fn nothing() -> Self {
        Self::Value("null".to_owned())
    }
}

impl Step {
    pub(crate) fn location(&self) -> Location {
        Location { line: self.line, callers: self.callers }
    }

    /// Text for people may hold an object's address, which differs in every run.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.line == other.line
            && match self.action {
                Action::Print(_) | Action::Raise(..) => discriminant(&self.action) == discriminant(&other.action),
                _ => self.action == other.action,
            }
    }
}

impl Location {
    /// The callers that are known, and are other lines.
    pub(crate) fn called_from(self) -> Vec<u32> {
        let mut lines: Vec<_> = self.callers.into_iter().filter(|caller| ![0, self.line].contains(caller)).collect();
        lines.dedup();
        lines
    }
}
