//! The user's command that counts effects, as `--count` gives it.

use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::process::{Launch, Printed};
use crate::error::{Error, Result};
use crate::scenario::Span;
use crate::text::quote;

/// A database can be locked for a moment.
const TRIES: usize = 3;

/// A command that prints a whole number. `Display` gives it as it was typed.
#[derive(Clone, Debug)]
pub(crate) struct CountCommand {
    text: String,
    words: Vec<OsString>,
}

impl CountCommand {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let words = shlex::split(text).ok_or_else(|| Error::new("a quote in the command is not closed"))?;
        if words.is_empty() {
            return Err(Error::new("there is no command"));
        }
        if words.iter().any(|word| ["|", "<", ">", "&&", ";"].contains(&word.as_str())) {
            return Err(Error::new("there is no shell: put a pipeline in a script, or after sh -c"));
        }
        Ok(Self { text: text.to_owned(), words: words.into_iter().map(OsString::from).collect() })
    }

    pub(super) fn launch(&self) -> Launch {
        Launch::new(&self.words)
    }
}

impl fmt::Display for CountCommand {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// The number that it prints. If it prints none, the error quotes its `last_line`.
pub(super) async fn run(
    launch: &Launch,
    time_limit: Span,
    last_line: impl Fn(&Printed) -> Option<String>,
) -> Result<u64> {
    let mut trouble = String::new();
    for _ in 0..TRIES {
        let mut process = launch.start().map_err(|error| error.during("--count"))?;
        let late = |_| Error::new(format!("--count was still running after {}", time_limit.spoken()));
        let status = timeout(Duration::from_micros(time_limit.micros()), process.wait()).await.map_err(late)??;
        let printed = process.stop().await;
        let said = quote(&last_line(&printed).unwrap_or_default());
        trouble = match (printed.stdout.trim().parse(), status.code()) {
            // `grep -c` exits with 1 when it prints 0.
            (Ok(count), Some(0)) | (Ok(count @ 0), Some(1)) => return Ok(count),
            (Err(_), Some(0)) => format!("--count should print only a whole number, and its output ends {said}"),
            _ => format!("--count failed ({status}), and its output ends {said}"),
        };
        sleep(Duration::from_millis(100)).await;
    }
    Err(Error::new(trouble))
}
