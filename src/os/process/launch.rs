//! A user's command, and what it is told before it starts.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::Path;
use std::process::Stdio;

use tokio::process::Command;

use super::{Descendants, Process, Tail};
use crate::base::error::{Error, Result};
use crate::base::text::quote;

/// A command that is ready to start, with no shell.
#[derive(Clone, Debug)]
pub(crate) struct Launch {
    words: Vec<OsString>,
    variables: Vec<(String, OsString)>,
    sought: &'static [&'static str],
}

impl Launch {
    /// `words` are the program and its arguments.
    pub(crate) fn new(words: &[OsString]) -> Self {
        Self { words: words.to_vec(), variables: Vec::new(), sought: &[] }
    }

    /// Gives it a value both ways: for the name `url`, as `RETRYLAB_URL` and in place of `{url}`.
    pub(crate) fn tell(self, name: &str, value: &str) -> Self {
        self.fill(name, value).variable(&format!("RETRYLAB_{}", name.to_uppercase()), value)
    }

    /// Replaces `{name}` in the arguments.
    pub(crate) fn fill(mut self, name: &str, value: &str) -> Self {
        for argument in self.words.iter_mut().skip(1) {
            if let Some(text) = argument.to_str() {
                *argument = text.replace(&format!("{{{name}}}"), value).into();
            }
        }
        self
    }

    pub(crate) fn variable(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.to_owned(), value.as_ref().to_owned()));
        self
    }

    /// Has its output searched for these phrases, which are in lower case.
    pub(crate) fn look_for(self, sought: &'static [&'static str]) -> Self {
        Self { sought, ..self }
    }

    /// This must be called inside a tokio runtime.
    pub(crate) fn start(&self) -> Result<Process> {
        let (program, arguments) = self.words.split_first().ok_or_else(|| Error::new("there is no command to run"))?;
        let mut command = Command::new(program);
        command
            .args(arguments)
            .envs(proxy_exceptions())
            .envs(self.variables.iter().cloned())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .kill_on_drop(true);
        let (mut child, descendants) =
            Descendants::spawn(&mut command).map_err(|cause| cannot_start(&program.to_string_lossy(), &cause))?;
        let stdout = Tail::follow(child.stdout.take(), self.sought);
        let stderr = Tail::follow(child.stderr.take(), self.sought);
        Ok(Process { child, descendants, stdout, stderr })
    }
}

/// Of what was meant for a shell, this shows only the first name, since the rest may hold a password.
fn cannot_start(program: &str, cause: &io::Error) -> Error {
    let (name, advice) = match (program.split_once(' '), program.split_once('=')) {
        _ if Path::new(program).is_file() => (program.to_owned(), " (put its interpreter first, as in python3 app.py)"),
        (_, Some((name, _))) if !name.contains(' ') => (format!("{name}=…"), " (there is no shell, so put env first)"),
        (Some((first, _)), _) => (format!("{first} …"), " (there is no shell, so leave the quotes off)"),
        (None, _) => (program.to_owned(), ""),
    };
    Error::new(format!("cannot start {}: {cause}{advice}", quote(&name)))
}

/// A proxy that is set for this machine cannot reach our loopback ports. Programs differ in which spelling they read.
fn proxy_exceptions() -> [(&'static str, String); 2] {
    let read = |name| std::env::var(name).ok().filter(|hosts: &String| !hosts.is_empty());
    [("no_proxy", "NO_PROXY"), ("NO_PROXY", "no_proxy")]
        .map(|(name, other)| (name, with_loopback(read(name).or_else(|| read(other)))))
}

fn with_loopback(hosts: Option<String>) -> String {
    match hosts {
        None => "127.0.0.1".to_owned(),
        // It means every host only while it stands alone.
        Some(hosts) if hosts == "*" => hosts,
        Some(hosts) => format!("{hosts},127.0.0.1"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_was_meant_for_a_shell_gets_advice_and_is_not_repeated() {
        for (program, advice) in [
            ("PGPASSWORD=hunter2", "put env first"),
            ("PGPASSWORD=hunter2 psql", "put env first"),
            ("node app.js --password=hunter2", "leave the quotes off"),
        ] {
            let message = cannot_start(program, &io::ErrorKind::NotFound.into()).to_string();
            assert!(message.contains(advice) && !message.contains("hunter2"), "{message}");
        }
    }

    #[test]
    fn loopback_joins_the_hosts_that_skip_the_proxy() {
        let lists = [None, Some("*"), Some("a.test")].map(|hosts| with_loopback(hosts.map(String::from)));
        assert_eq!(lists, ["127.0.0.1", "*", "a.test,127.0.0.1"]);
    }
}
