//! What can happen in a run. Each event carries its cause, so no reader works a rule out again.

mod client;
mod key;
mod message;
mod store;
mod transport;

pub use client::{CallId, Cause, ClientEvent, Cutoff, Ending, Note, Pause};
pub use key::{Key, KeyNames};
pub use message::{Finding, Message, Reply, RequestId, Source, Status, TaskId};
pub use store::{Breakdown, Effect, Expiry, KeyCheck, Moment, Origin, Refusal, Server, StoreEvent};
pub use transport::{Sender, TransportEvent};

use crate::scenario::{OperationId, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    pub at: Time,
    pub operation: OperationId,
    pub kind: Kind,
}

/// One variant for each of the three timelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Client(CallId, ClientEvent),
    Transport(RequestId, TransportEvent),
    Store(RequestId, StoreEvent),
}
