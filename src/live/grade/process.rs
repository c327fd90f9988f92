//! One start of the client, and how it ended.

use std::ffi::OsString;

use crate::error::Result;
use crate::live::process::{self, Launch};
use crate::scenario::Span;

/// One operation, as the client is told of it.
#[derive(Debug)]
pub(crate) struct Invocation {
    pub base_url: String,
    pub title: &'static str,
    pub operation: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Exit {
    pub ending: ProcessEnd,
    /// The end of its standard error.
    pub last_words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProcessEnd {
    Done,
    NotDone,
    Signalled,
    TimedOut(Span),
    Flooded,
}

/// A running client. Dropping it kills it, and all that it has started.
pub(crate) struct Process(process::Process);

impl Process {
    pub(crate) fn start(words: &[OsString], Invocation { base_url, title, operation }: &Invocation) -> Result<Self> {
        let launch = Launch::new(words).tell("base_url", base_url).tell("url", &format!("{base_url}/tasks"));
        launch.tell("title", title).tell("operation", operation).start().map(Self)
    }

    pub(crate) async fn wait(&mut self) -> Result<ProcessEnd> {
        Ok(match self.0.wait().await?.code() {
            Some(0) => ProcessEnd::Done,
            Some(_) => ProcessEnd::NotDone,
            None => ProcessEnd::Signalled,
        })
    }

    pub(crate) async fn stop(self, ending: ProcessEnd) -> Exit {
        Exit { ending, last_words: self.0.stop().await.stderr }
    }
}
