//! The end of a stream of any length.

use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::sync::watch;
use tokio::time::timeout;

use crate::base::text::secrets::hide;

const BYTES_KEPT: usize = 4_000;
/// Enough to show the assertion in a test runner's summary.
const LINES_GIVEN: usize = 12;
/// Once a program is killed, its pipe stays open only if some process has escaped.
const WAIT_FOR_END: Duration = Duration::from_millis(200);

/// Reads a pipe as it fills, so that its writer never waits, and keeps only its end.
pub(super) struct Tail(watch::Receiver<Kept>);

#[derive(Default)]
struct Kept {
    end: Vec<u8>,
    found: Option<&'static str>,
}

impl Tail {
    /// All of the stream is searched for the `sought` phrases, which are in lower case.
    pub(super) fn follow(pipe: Option<impl AsyncRead + Send + Unpin + 'static>, sought: &'static [&str]) -> Self {
        let (kept, tail) = watch::channel(Kept::default());
        tokio::spawn(async move {
            let Some(mut pipe) = pipe else { return };
            let mut chunk = vec![0; 64 << 10];
            while let Ok(length @ 1..) = pipe.read(&mut chunk).await {
                kept.send_modify(|Kept { end, found }| {
                    end.extend_from_slice(&chunk[..length]);
                    if found.is_none() && !sought.is_empty() {
                        let text = String::from_utf8_lossy(end).to_lowercase();
                        *found = sought.iter().copied().find(|phrase| text.contains(phrase));
                    }
                    end.drain(..end.len().saturating_sub(BYTES_KEPT));
                });
                tokio::task::yield_now().await;
            }
        });
        Self(tail)
    }

    pub(super) async fn finish(&mut self) {
        let _ = timeout(WAIT_FOR_END, self.0.wait_for(|_| false)).await;
    }

    pub(super) fn found(&self) -> Option<&'static str> {
        self.0.borrow().found
    }

    /// The last few lines that are not blank.
    pub(super) fn so_far(&self) -> Vec<String> {
        let kept = &self.0.borrow().end;
        let mut text = String::from_utf8_lossy(kept).into_owned();
        if kept.len() == BYTES_KEPT {
            // A secret that has lost its start could not be recognised.
            text.replace_range(..text.find(char::is_whitespace).unwrap_or(text.len()), "…");
        }
        let lines: Vec<_> = text.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(LINES_GIVEN)..].iter().map(|line| hide(line)).collect()
    }
}
