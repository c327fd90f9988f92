//! What can happen in a run. Each event carries its cause, so no reader works a rule out again.

mod client;
mod key;
mod message;
mod program;
mod store;
mod transport;

pub(crate) use client::{BreakerChange, CallId, Cause, ClientEvent, Cutoff, Ending, JournalNote, Pause};
pub(crate) use key::{Key, KeyNames};
pub(crate) use message::{Finding, Message, Reply, ReplySource, RequestId, Status, TaskId};
pub(crate) use program::{DatabaseEvent, ProgramEvent, TextId};
pub(crate) use store::{Breakdown, Expiry, KeyCheck, Moment, Origin, Refusal, Server, StoreEvent, WriteEffect};
pub(crate) use transport::{Sender, TransportEvent};

use crate::engine::scenario::{Fault, OperationId, Part, Time};

/// One thing that happened to an operation, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Event {
    pub at: Time,
    pub operation: OperationId,
    /// In a workflow, the step or undo that it is about. What concerns a whole call has none.
    pub part: Option<Part>,
    pub kind: Kind,
}

impl Event {
    pub(crate) fn origin(&self) -> Origin {
        Origin { operation: self.operation, part: self.part }
    }

    /// The request that leaves in this event, and the fault that it has drawn. The network's copy draws nothing.
    #[inline(always)]
    pub(crate) fn departure(&self) -> Option<(RequestId, Option<Fault>)> {
        match self.kind {
            Kind::Transport(request, TransportEvent::Departed { fault, .. }) if !request.is_copy() => {
                Some((request, fault))
            }
            _ => None,
        }
    }
}

/// One variant for each of the three timelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Client(CallId, ClientEvent),
    Transport(RequestId, TransportEvent),
    Store(RequestId, StoreEvent),
}
