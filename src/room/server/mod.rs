//! A room over HTTP, on a thread of its own.
#![expect(clippy::disallowed_methods, reason = "a workshop takes place in real time")]

mod address;
mod allowance;
mod connections;
mod host_routes;
mod routes;
mod seat_routes;
mod shared;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::sync::oneshot;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

pub(crate) use self::address::{PublicUrl, RoomAddress};
pub(crate) use self::shared::{RemotePress, SharedRoom};
use super::state::Room;
use super::storage::{StoredRoom, presentation};
use crate::app::Command;
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::os::runner::Runner;

/// The record is synced, and the tables are written, no more often than this.
const BETWEEN_SAVES: Duration = Duration::from_millis(500);
/// An idle room is saved too, so that its record shows when it stopped.
const MAX_BETWEEN_SAVES: Duration = Duration::from_secs(30);
/// How long a room that has ended keeps listening, so that pages can fetch their results.
const WAIT_FOR_PAGES: Duration = Duration::from_secs(2);

/// A room that is open. It listens until it is ended or stopped.
pub(crate) struct RoomServer {
    pub(super) shared: Arc<SharedRoom>,
    /// Who can reach it, as a sentence.
    pub(super) reach: String,
    stop: oneshot::Sender<()>,
    thread: JoinHandle<()>,
}

impl RoomServer {
    /// Takes `runner` to where a `resumed` room stopped. With none, it opens a new room in a folder under `parent`.
    pub(crate) fn open(
        parent: &Path,
        resumed: Option<StoredRoom>,
        at: RoomAddress,
        url: Option<&PublicUrl>,
        runner: &mut Runner,
    ) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::new)?;
        let earlier = resumed.as_ref().and_then(|stored| stored.links.clone());
        let listening = runtime.block_on(async { at.listen(url, earlier.as_ref().map(|links| links.address)) })?;
        let stored = resumed.map_or_else(|| StoredRoom::create(parent, &presentation(runner)), Ok)?;
        let has_moved = earlier.is_some_and(|links| links.base_url != listening.base_url);
        let shared = Arc::new(SharedRoom::new(stored, listening.listener.address, listening.base_url)?);
        // This comes before the first request is served, or an answer that a phone is retrying would find no vote.
        shared.update(|room| {
            room.restore(runner);
            room.follow(runner.app().model());
        });
        if has_moved {
            runner.apply(Command::Say("The room's address has changed. Press j to show the new link.".into()));
        }
        let (stop, stopped) = oneshot::channel();
        let room = Arc::clone(&shared);
        let thread = thread::spawn(move || {
            let cancel = Cancel::default();
            runtime.block_on(async {
                tokio::select! {
                    () = connections::serve(listening.listener, routes::router(Arc::clone(&room))) => {}
                    () = grade_designs(&room, &cancel) => {}
                    () = keep_saving(&room) => {}
                    () = wait_to_stop(&room, stopped) => {}
                }
            });
            cancel.request();
        });
        Ok(Self { shared, reach: listening.reach, stop, thread })
    }

    /// Gives every phone its results, and closes the room permanently. Returns what to tell the host.
    ///
    /// A room whose results cannot be written is only stopped, so that it can be resumed and they can be written then.
    pub(crate) fn end(self) -> Result<Option<String>> {
        if self.shared.save_tables().is_err() {
            return self.stop().map(Some);
        }
        self.shared.update(Room::end);
        let shared = self.join();
        if shared.read(Room::answer_count) == 0 {
            shared.folder.remove();
            return Ok(None);
        }
        shared.save_tables()?;
        // The results are whole, so nothing depends on the record any more.
        let _ = shared.folder.sync();
        Ok(Some(format!("The results are in {}: summary.csv, results.csv and answers.csv", shared.folder.name())))
    }

    /// Closes the room so that it can be resumed. Returns what to tell the host.
    pub(crate) fn stop(self) -> Result<String> {
        let shared = self.join();
        let (name, resume) = (shared.folder.name(), "Run the same command to resume the room");
        match (shared.folder.sync(), shared.save_tables()) {
            (Ok(()), Ok(())) => Ok(format!("The room is stopped, and saved in {name}.\n{resume}.")),
            (Ok(()), Err(error)) => Err(Error::new(format!(
                "{error}. No answer is lost. {resume} when that file can be written, and it will be completed"
            ))),
            (Err(error), Ok(())) => Err(Error::new(format!(
                "{error}. The CSV files in {name} have every answer, but a resumed room would lack the latest ones"
            ))),
            (Err(error), Err(_)) => {
                Err(Error::new(format!("{error}. The latest answers are lost, and the files in {name} are incomplete")))
            }
        }
    }

    fn join(self) -> Arc<SharedRoom> {
        drop(self.stop);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.shared
    }
}

/// One at a time, so that however many designs there are, a core is left for the projector.
async fn grade_designs(shared: &SharedRoom, cancel: &Cancel) {
    let mut changes = shared.changes();
    loop {
        while let Some((poll, ballot)) = shared.read(Room::next_to_grade) {
            let (design, cancel) = (ballot.clone(), cancel.clone());
            let grade = spawn_blocking(move || design.grade(&cancel)).await.unwrap_or_else(|it| Err(Error::new(it)));
            shared.update(|room| room.receive_grade(poll, &ballot, grade));
        }
        let _ = changes.changed().await;
    }
}

/// After each change, and again after a failure, which the host's screen shows meanwhile.
async fn keep_saving(shared: &Arc<SharedRoom>) {
    let mut changes = shared.changes();
    loop {
        sleep(BETWEEN_SAVES).await;
        changes.mark_unchanged();
        let saving = Arc::clone(shared);
        let _ = spawn_blocking(move || saving.save()).await;
        if shared.save_error().is_none() {
            let _ = timeout(MAX_BETWEEN_SAVES, changes.changed()).await;
        }
    }
}

async fn wait_to_stop(shared: &SharedRoom, stopped: oneshot::Receiver<()>) {
    let _ = stopped.await;
    if shared.read(Room::has_ended) && shared.is_followed.load(Ordering::Relaxed) {
        sleep(WAIT_FOR_PAGES).await;
    }
}
