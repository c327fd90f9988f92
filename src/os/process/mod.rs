//! Running the user's programs, and leaving nothing of them behind.

mod descendants;
mod launch;
mod tail;

use std::process::ExitStatus;

use tokio::process::Child;
use tokio::time::timeout;

use self::descendants::Descendants;
pub(crate) use self::launch::Launch;
use self::tail::Tail;
use crate::base::error::{Error, Result};
use crate::engine::scenario::Span;

/// A running program. Dropping it kills it, and all that it has started.
pub(crate) struct Process {
    child: Child,
    descendants: Descendants,
    stdout: Tail,
    stderr: Tail,
}

/// The last few lines of each of a program's streams.
#[derive(Clone, Debug, Default)]
pub(crate) struct Printed {
    pub stdout: Vec<String>,
    pub stderr: Vec<String>,
    /// One of the phrases of [`Launch::look_for`], from any line.
    pub found: Option<&'static str>,
}

impl Printed {
    fn of(stdout: &Tail, stderr: &Tail) -> Self {
        Self { stdout: stdout.so_far(), stderr: stderr.so_far(), found: stdout.found().or(stderr.found()) }
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &String> {
        self.stdout.iter().chain(&self.stderr)
    }
}

/// How a program that was run to its end got there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ProcessEnd {
    #[error("exited with {0}")]
    Exited(i32),
    #[error("was ended by a signal")]
    Signalled,
    #[error("was still running after {}, and was killed", .0.spoken())]
    TimedOut(Span),
    #[error("would not stop sending requests, and was killed")]
    Flooded,
}

impl ProcessEnd {
    pub(crate) const SUCCESS: Self = Self::Exited(0);
}

impl Process {
    /// How it ended, if it has.
    pub(crate) fn exit(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub(crate) fn printed(&self) -> Printed {
        Printed::of(&self.stdout, &self.stderr)
    }

    /// Waits for the program itself, and not for what it has started.
    pub(crate) async fn wait(&mut self, time_limit: Span) -> Result<ProcessEnd> {
        match timeout(time_limit.into(), self.child.wait()).await {
            Ok(Ok(status)) => Ok(status.code().map_or(ProcessEnd::Signalled, ProcessEnd::Exited)),
            Ok(Err(cause)) => Err(Error::new(format!("lost track of the command: {cause}"))),
            Err(_) => Ok(ProcessEnd::TimedOut(time_limit)),
        }
    }

    /// Kills whatever is still running, with no chance to clear up.
    pub(crate) async fn stop(mut self) -> Printed {
        // All at once, or a worker could outlive its parent for long enough to finish its work.
        self.descendants.kill_group();
        let _ = self.child.kill().await;
        #[cfg_attr(not(unix), allow(clippy::drop_non_drop))]
        drop(self.descendants);
        tokio::join!(self.stdout.finish(), self.stderr.finish());
        Printed::of(&self.stdout, &self.stderr)
    }
}
