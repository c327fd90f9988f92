//! The lines of `serve --plain`.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use crate::cli::output;
use crate::error::{Error, Result};
use crate::live::LiveStore;
use crate::scenario::Side;
use crate::view::TimelineView;

/// About how many events are told at once.
const BATCH: usize = 2_000;
/// A batch has a cost that grows with the log, so events are left to gather for this long for each one in it.
const PAUSE_PER_EVENT: Duration = Duration::from_nanos(250);

/// Reads the lab's log at its own pace, so that a slow reader never holds the server up.
pub(crate) struct Commentary {
    store: watch::Receiver<LiveStore>,
    events_told: usize,
    rejections_told: u64,
}

impl Commentary {
    pub(crate) fn new(store: watch::Receiver<LiveStore>) -> Self {
        Self { store, events_told: 0, rejections_told: 0 }
    }

    /// Returns when the reader has left.
    pub(crate) async fn follow(&mut self) -> Result<()> {
        while self.catch_up().await?.is_continue() && self.store.changed().await.is_ok() {
            tokio::time::sleep(PAUSE_PER_EVENT * self.events_told as u32).await;
        }
        Ok(())
    }

    /// Prints all that is new, and breaks if the reader has left.
    pub(crate) async fn catch_up(&mut self) -> Result<ControlFlow<()>> {
        let events = self.store.borrow_and_update().log().events().len();
        while self.events_told < events || self.rejections_told < self.store.borrow().rejections().count {
            let lines = self.steps() + &self.rejections();
            if tokio::task::spawn_blocking(|| output::offer(lines)).await.map_err(Error::new)??.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn steps(&mut self) -> String {
        let store = self.store.borrow();
        let untold = &store.log().events()[self.events_told..];
        // A batch ends between two instants, and so never in the middle of a step.
        let count = untold.get(BATCH).map_or(untold.len(), |last| untold.partition_point(|event| event.at <= last.at));
        if count == 0 {
            return String::new();
        }
        let excerpt = store.log().excerpt(self.events_told..self.events_told + count);
        self.events_told += count;

        let first_untold = excerpt.events().len() - count;
        let view = TimelineView::of(Arc::new(excerpt));
        let steps = (1..).zip(view.side(Side::A).beats()).filter(|(_, beat)| beat.events.end > first_untold);
        let lines = steps.filter_map(|(step, beat)| {
            let narration = view.narration(Side::A, step)?;
            Some(format!("{:7.3} s  {} {}\n", beat.at.elapsed().millis() / 1e3, narration.tag, narration.full()))
        });
        lines.collect()
    }

    fn rejections(&mut self) -> String {
        let rejections = self.store.borrow().rejections();
        let sentence = rejections.since(std::mem::replace(&mut self.rejections_told, rejections.count));
        sentence.map(|sentence| format!("{:11}{sentence}\n", "")).unwrap_or_default()
    }
}
