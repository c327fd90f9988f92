//! Running a real client through the retry contract, each case against a fresh store.
#![expect(clippy::disallowed_methods, reason = "each case is stamped with the time")]

mod case;
mod failure;
mod judge;
mod process;

use std::ffi::OsString;
use std::time::{Duration, SystemTime};

pub(crate) use case::Case;
pub(crate) use failure::Failure;

use self::process::{Exit, Invocation, Process, ProcessEnd};
use super::{LiveStore, Lost, Server};
use crate::error::Result;
use crate::scenario::{Count, Span};
use crate::trace::Trace;

/// A client that sends more than this for one operation is not going to stop.
const MAX_REQUESTS: u64 = 50;

/// Runs a real client through the cases.
pub(crate) struct Grader {
    /// The program and its arguments, with their placeholders.
    pub command: Vec<OsString>,
    /// For each start of the client.
    pub time_limit: Span,
    pub lost: Lost,
}

/// What one case showed.
#[derive(Debug)]
pub(crate) struct Trial {
    pub trace: Trace,
    /// The last start of the client.
    pub exit: Exit,
    pub failure: Option<Failure>,
}

impl Grader {
    pub(crate) async fn try_case(&self, case: Case) -> Result<Trial> {
        let server = Server::start(&case.scenario(), Server::PRIVATE, self.lost)?;
        let url = format!("{}/tasks", server.url());
        let stamp = stamp();
        let invocation =
            |number| Invocation { url: url.clone(), title: case.title(), operation: format!("op{number}-{stamp}") };
        let mut exits = Vec::new();
        let last = match case {
            Case::SameTitleTwice => {
                exits.push(self.start(&server, &invocation(1), MAX_REQUESTS).await?);
                invocation(2)
            }
            Case::Restarted => {
                self.start(&server, &invocation(1), 0).await?;
                invocation(1)
            }
            _ => invocation(1),
        };
        let exit = self.start(&server, &last, MAX_REQUESTS).await?;
        exits.push(exit.clone());
        let store = server.store().borrow();
        let trace = store.log().trace();
        let failure = judge::judge(case, &trace, store.rejections().latest, &exits).err();
        Ok(Trial { trace, exit, failure })
    }

    /// Runs the client until it exits, runs out of time or sends more than `allowance` requests.
    async fn start(&self, server: &Server, invocation: &Invocation, allowance: u64) -> Result<Exit> {
        let requests = |store: &LiveStore| store.log().counts()[Count::Requests];
        let mut store = server.store().subscribe();
        let before = requests(&store.borrow());
        let mut process = Process::start(&self.command, invocation)?;
        let ending = tokio::select! {
            ending = process.wait() => ending?,
            _ = store.wait_for(|store| requests(store) - before > allowance) => ProcessEnd::Flooded,
            () = tokio::time::sleep(Duration::from_micros(self.time_limit.micros())) => ProcessEnd::TimedOut(self.time_limit),
        };
        let exit = process.stop(ending).await;
        // What it left in flight still counts.
        let _ = store.wait_for(|store| store.next_due().is_none()).await;
        Ok(exit)
    }
}

/// New for every case, so that a client which keeps a journal is not misled by an earlier one.
fn stamp() -> String {
    format!("{:x}", SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() % (1 << 40))
}
