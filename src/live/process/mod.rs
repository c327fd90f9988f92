//! Running the user's programs, and leaving nothing of them behind.

mod descendants;
mod launch;
mod tail;

use std::process::ExitStatus;

use tokio::process::Child;

use self::descendants::Descendants;
pub(crate) use self::launch::Launch;
use self::tail::Tail;
use crate::error::{Error, Result};

/// A running program. Dropping it kills it, and all that it has started.
pub(crate) struct Process {
    child: Child,
    descendants: Descendants,
    stdout: Tail,
    stderr: Tail,
}

/// The end of what a program printed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Printed {
    /// Whether one of its streams may have lost its start.
    pub(crate) fn is_cut(stream: &str) -> bool {
        stream.len() >= tail::BYTES_KEPT
    }
}

impl Process {
    /// How it ended, if it has.
    pub(crate) fn exit(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub(crate) fn printed(&self) -> Printed {
        Printed { stdout: self.stdout.so_far(), stderr: self.stderr.so_far() }
    }

    /// Waits for the program itself, and not for what it has started.
    pub(crate) async fn wait(&mut self) -> Result<ExitStatus> {
        self.child.wait().await.map_err(|cause| Error::new(format!("lost track of the command: {cause}")))
    }

    /// Kills whatever is still running, with no chance to clear up.
    pub(crate) async fn stop(mut self) -> Printed {
        // All at once, or a worker could outlive its parent for long enough to finish its work.
        self.descendants.kill_group();
        let _ = self.child.kill().await;
        #[cfg_attr(not(unix), allow(clippy::drop_non_drop))]
        drop(self.descendants);
        let (stdout, stderr) = tokio::join!(self.stdout.finish(), self.stderr.finish());
        Printed { stdout, stderr }
    }
}
