//! The room, as the terminal's thread and the server's share it.

use std::net::SocketAddr;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, SystemTime};

use tokio::sync::{oneshot, watch};

use crate::base::error::{Error, Result};
use crate::room::lock;
use crate::room::secret::Code;
use crate::room::state::{HostCommand, Room};
use crate::room::storage::{Folder, Line, Links, StoredRoom, Tables};

/// A room behind a lock, with its links, its folder, and ways to wait for it to change.
pub(crate) struct SharedRoom {
    room: Mutex<Room>,
    pub(super) folder: Folder,
    links: Mutex<Links>,
    /// When the host's clock was at zero.
    began: OnceLock<SystemTime>,
    presses: Mutex<Vec<RemotePress>>,
    save_error: Mutex<Option<String>>,
    /// Held while the tables are made and written, so that older ones cannot replace newer ones.
    saving: Mutex<()>,
    /// The version of what participants may see.
    announcements: watch::Sender<u64>,
    /// Changes with everything that the host may see.
    changes: watch::Sender<u64>,
    /// Whether any page has asked for news, and so must be told when the room ends.
    pub(super) is_followed: AtomicBool,
}

/// A press on the host's private page. It waits for the terminal's thread, which has the app.
pub(crate) struct RemotePress {
    pub command: HostCommand,
    /// What [`Room::version_for`] gave when the page was made.
    pub version: u64,
    /// Takes whether the press was applied.
    pub outcome: oneshot::Sender<bool>,
}

impl SharedRoom {
    pub(super) fn new(stored: StoredRoom, address: SocketAddr, base_url: String) -> Result<Self> {
        let StoredRoom { room, folder, links, began, .. } = stored;
        let links = match links {
            Some(earlier) => Links { address, base_url, ..earlier },
            None => Links { address, base_url, code: Code::for_participants(), host_code: Code::for_the_host() },
        };
        folder.append([Line::Links(links.clone())].into_iter().chain(began.map(Line::Clock)))?;
        // After a kill `answers.csv` may be behind the record, and nothing is added to it until it has caught up.
        let save_error = folder.save(Tables::of(&room)).err().map(|error| error.to_string());
        Ok(Self {
            announcements: watch::Sender::new(room.version().public),
            changes: watch::Sender::new(room.version().all),
            is_followed: AtomicBool::default(),
            room: Mutex::new(room),
            folder,
            links: Mutex::new(links),
            began: began.map(OnceLock::from).unwrap_or_default(),
            presses: Mutex::default(),
            save_error: Mutex::new(save_error),
            saving: Mutex::default(),
        })
    }

    pub(crate) fn link(&self) -> String {
        let links = lock(&self.links);
        format!("{}{}", links.base_url, links.code)
    }

    pub(crate) fn private_link(&self) -> String {
        let links = lock(&self.links);
        format!("{}{}", links.base_url, links.host_code)
    }

    /// The old link stops working.
    pub(crate) fn renew_private_link(&self) {
        let mut links = lock(&self.links);
        links.host_code = Code::for_the_host();
        self.report(self.folder.append([Line::Links(links.clone())]));
        self.note_change();
    }

    pub(crate) fn folder_name(&self) -> &str {
        self.folder.name()
    }

    /// Why the room could not be saved, the last time that was tried.
    pub(crate) fn save_error(&self) -> Option<String> {
        lock(&self.save_error).clone()
    }

    pub(crate) fn read<T>(&self, look: impl FnOnce(&Room) -> T) -> T {
        look(&lock(&self.room))
    }

    /// Records what `change` did before anyone can see it, and then wakes whoever is waiting for it.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut Room) -> T) -> T {
        let mut room = lock(&self.room);
        let before = room.version();
        let result = change(&mut room);
        if room.version() == before {
            return result;
        }
        if room.has_begun() && self.began.get().is_none() {
            self.report(self.folder.append([Line::Clock(*self.began.get_or_init(SystemTime::now))]));
        }
        self.report(self.folder.append_changes(&mut room));
        if room.version().public != before.public {
            self.announcements.send_replace(room.version().public);
        }
        self.note_change();
        result
    }

    pub(crate) fn changes(&self) -> watch::Receiver<u64> {
        self.changes.subscribe()
    }

    /// What the private page has asked for since this was last called.
    pub(crate) fn take_presses(&self) -> Vec<RemotePress> {
        std::mem::take(&mut lock(&self.presses))
    }

    /// Syncs the record, writes the tables, and sets [`Self::save_error`].
    pub(crate) fn save(&self) {
        let saved = self.folder.sync().and(self.save_tables());
        self.set_save_error(saved.err());
    }

    pub(super) fn save_tables(&self) -> Result<()> {
        let _saving = lock(&self.saving);
        self.folder.save(self.read(Tables::of))
    }

    pub(super) fn announcements(&self) -> watch::Receiver<u64> {
        self.announcements.subscribe()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.began.get().and_then(|began| began.elapsed().ok()).unwrap_or_default()
    }

    pub(super) fn is_code(&self, typed: &str) -> bool {
        lock(&self.links).code.matches(typed)
    }

    pub(super) fn is_private_code(&self, typed: &str) -> bool {
        lock(&self.links).host_code.matches(typed)
    }

    /// Returns whether the press was applied.
    pub(super) async fn press(&self, command: HostCommand, version: u64) -> bool {
        let (outcome, applied) = oneshot::channel();
        lock(&self.presses).push(RemotePress { command, version, outcome });
        self.note_change();
        applied.await.unwrap_or(false)
    }

    /// A full disk does not stop the workshop. The host is told, and the lines are kept for the next try.
    fn report(&self, written: Result<()>) {
        if written.is_err() {
            self.set_save_error(written.err());
        }
    }

    fn set_save_error(&self, error: Option<Error>) {
        let error = error.map(|error| error.to_string());
        if std::mem::replace(&mut *lock(&self.save_error), error.clone()) != error {
            self.note_change();
        }
    }

    fn note_change(&self) {
        self.changes.send_modify(|count| *count += 1);
    }
}
