//! Work that runs off the thread that reads the keys.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::cancel::Cancel;

/// Dropping a job cancels it, so a stale result can never arrive.
pub(crate) struct Job<T> {
    cancel: Cancel,
    thread: Option<JoinHandle<T>>,
}

/// How often a running job is looked in on.
pub(crate) const POLL: Duration = Duration::from_millis(15);

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(work: impl FnOnce(&Cancel) -> T + Send + 'static) -> Self {
        let cancel = Cancel::default();
        let shared = cancel.clone();
        Self { cancel, thread: Some(thread::spawn(move || work(&shared))) }
    }

    /// Takes the job out of `slot` if it has finished, and gives its result.
    pub(crate) fn collect(slot: &mut Option<Self>) -> Option<T> {
        let mut job = slot.take_if(|job| job.thread.as_ref().is_some_and(JoinHandle::is_finished))?;
        Some(job.thread.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel.request();
    }
}
