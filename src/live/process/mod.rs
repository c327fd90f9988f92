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
    #[allow(dead_code, reason = "a client is judged without it")]
    pub stdout: String,
    pub stderr: String,
}

impl Process {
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
