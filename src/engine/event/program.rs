//! What only a user's own program does.

use crate::engine::scenario::CrashPlace;
use crate::engine::scenario::program::Location;

/// Some text of the program's, by its place in the run's list of texts. Equal texts have one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TextId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProgramEvent {
    /// What the call does next, it does here.
    Reached(Location),
    /// A fault can name this moment.
    CrashPoint {
        place: CrashPlace,
        number: u32,
        crashes: bool,
    },
    Printed(TextId),
    /// An exception has left `handle` or `relay`.
    Raised(TextId),
    RelayCrashed,
    Database(DatabaseEvent),
}

/// An action on the program's own database. Values are JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DatabaseEvent {
    Got {
        key: TextId,
        value: Option<TextId>,
    },
    Scanned {
        prefix: TextId,
        rows: u32,
    },
    Put {
        key: TextId,
        value: TextId,
    },
    Inserted {
        key: TextId,
        value: TextId,
    },
    /// An insert found the key there already.
    NotInserted {
        key: TextId,
    },
    Deleted {
        key: TextId,
    },
    /// The write of a local step. The store's event follows when it is committed.
    Wrote,
    Began,
    Committed,
    RolledBack,
    /// Another open transaction has changed the key.
    Blocked {
        key: TextId,
    },
    /// Waiting for the key would never end, so its transaction is rolled back.
    Deadlocked {
        key: TextId,
    },
}
