//! Starting the client, and leaving nothing of it behind.

use std::ffi::OsString;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, Command};
use tokio::task::JoinHandle;

use crate::error::{Error, Result};
use crate::scenario::Span;
use crate::text::quote;

/// How many bytes are kept of the end of its standard error.
const LAST_WORDS: usize = 2_000;

/// One operation, as the client is told of it.
#[derive(Debug)]
pub(crate) struct Invocation {
    pub url: String,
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
pub(crate) struct Process {
    child: Child,
    family: family::ProcessGroup,
    last_words: JoinHandle<Vec<u8>>,
}

impl Process {
    pub(crate) fn start(words: &[OsString], invocation: &Invocation) -> Result<Self> {
        let facts =
            [("url", invocation.url.as_str()), ("title", invocation.title), ("operation", &invocation.operation)];
        let fill = |word: &OsString| {
            let replace = |word: String, (name, value): &(&str, &str)| word.replace(&format!("{{{name}}}"), value);
            word.to_str().map_or_else(|| word.clone(), |word| facts.iter().fold(word.to_owned(), replace).into())
        };
        let (program, arguments) = words.split_first().ok_or_else(|| Error::new("there is no command to grade"))?;
        let mut command = Command::new(program);
        command
            .args(arguments.iter().map(fill))
            .envs(facts.map(|(name, value)| (format!("RETRYLAB_{}", name.to_uppercase()), value)))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let (mut child, family) = family::found(&mut command).map_err(|cause| {
            let program = program.to_string_lossy();
            let advice = match &*program {
                quoted if quoted.contains(' ') => " (there is no shell, so leave the quotes off)",
                script if Path::new(script).is_file() => " (put its interpreter first, as in python3 client.py)",
                _ => "",
            };
            Error::new(format!("cannot start {}: {cause}{advice}", quote(&program)))
        })?;
        let last_words = tokio::spawn(read_to_last_words(child.stderr.take()));
        Ok(Self { child, family, last_words })
    }

    pub(crate) async fn wait(&mut self) -> Result<ProcessEnd> {
        let status =
            self.child.wait().await.map_err(|cause| Error::new(format!("lost track of the client: {cause}")))?;
        Ok(match status.code() {
            Some(0) => ProcessEnd::Done,
            Some(_) => ProcessEnd::NotDone,
            None => ProcessEnd::Signalled,
        })
    }

    pub(crate) async fn stop(mut self, ending: ProcessEnd) -> Exit {
        let _ = self.child.kill().await;
        #[cfg_attr(not(unix), allow(clippy::drop_non_drop))]
        drop(self.family);
        // The pipe stays open only if some process has escaped.
        let read = tokio::time::timeout(Duration::from_millis(200), self.last_words).await;
        let bytes = read.ok().and_then(Result::ok).unwrap_or_default();
        Exit { ending, last_words: String::from_utf8_lossy(&bytes).into_owned() }
    }
}

async fn read_to_last_words(mut stderr: Option<ChildStderr>) -> Vec<u8> {
    let mut kept = Vec::with_capacity(32 * LAST_WORDS);
    while let Some(stderr) = &mut stderr
        && stderr.read_buf(&mut kept).await.is_ok_and(|length| length > 0)
    {
        kept.drain(..kept.len().saturating_sub(LAST_WORDS));
    }
    kept
}

#[cfg(unix)]
mod family {
    use std::{fs, io};

    use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, waitpid};
    use tokio::process::{Child, Command};

    /// A process and its descendants, all killed when this is dropped.
    pub(crate) struct ProcessGroup {
        group: Option<Pid>,
        /// Children that this program had before, as it can after a shell's `exec`.
        strangers: Vec<Pid>,
    }

    pub(crate) fn found(command: &mut Command) -> io::Result<(Child, ProcessGroup)> {
        // A descendant that leaves the group then becomes our own child when its parent dies.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        let strangers = children();
        let child = command.process_group(0).spawn()?;
        let group = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        Ok((child, ProcessGroup { group, strangers }))
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            if let Some(group) = self.group {
                let _ = kill_process_group(group, Signal::KILL);
            }
            while let Some(orphan) = children().into_iter().find(|child| !self.strangers.contains(child)) {
                if kill_process(orphan, Signal::KILL)
                    .and_then(|()| waitpid(Some(orphan), WaitOptions::empty()))
                    .is_err()
                {
                    self.strangers.push(orphan);
                }
            }
        }
    }

    /// Empty on a system with no `/proc`.
    fn children() -> Vec<Pid> {
        let list = fs::read_to_string(format!("/proc/self/task/{}/children", getpid())).unwrap_or_default();
        list.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
    }
}

/// Elsewhere only the process itself is killed.
#[cfg(not(unix))]
mod family {
    use tokio::process::{Child, Command};

    pub(crate) struct ProcessGroup;

    pub(crate) fn found(command: &mut Command) -> std::io::Result<(Child, ProcessGroup)> {
        Ok((command.spawn()?, ProcessGroup))
    }
}
