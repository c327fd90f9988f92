//! What a fault does to a request, in terms that fit any protocol. `relay` carries it out for HTTP.

use crate::base::input::{Set, Word};
use crate::engine::event::Status;
use crate::engine::scenario::Fault;

/// What the proxy does with one request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Action {
    /// The simulator's nearest fault, which the trace records. It also decides any delay or copy.
    pub fault: Option<Fault>,
    /// Whether the upstream receives the request.
    pub forwards: bool,
    pub ending: Ending,
}

/// What the client gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The upstream's reply.
    Reply,
    /// Nothing. The connection closes or hangs, as `--lost` says.
    Lost,
    Reset,
    /// Silence. Any reply of the upstream's follows, but only if the client is still waiting when `--patience` ends.
    Held,
    /// The proxy gives this in the upstream's name.
    Error(Status),
}

impl Action {
    pub(crate) const NONE: Self = Self { fault: None, forwards: true, ending: Ending::Reply };

    /// A fault that a proxy cannot make does nothing.
    pub(crate) fn of(fault: Fault) -> Self {
        describe(fault).map_or(Self::NONE, |(action, _)| action)
    }

    pub(crate) fn ending_with(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }
}

/// What a fault means when it is made from outside the server. `None` for one that cannot be.
pub(crate) fn meaning(fault: Fault) -> Option<&'static str> {
    describe(fault).map(|(_, meaning)| meaning)
}

/// The faults that a proxy can make.
pub(crate) fn faults() -> Set<Fault> {
    Fault::ALL.iter().copied().filter(|fault| describe(*fault).is_some()).collect()
}

fn describe(fault: Fault) -> Option<(Action, &'static str)> {
    let before = |ending| Action { fault: Some(fault), forwards: false, ending };
    let after = |ending| Action { fault: Some(fault), forwards: true, ending };
    let error = Ending::Error(Status::SERVER_ERROR);
    Some(match fault {
        Fault::LoseRequest => (before(Ending::Lost), fault.meaning()),
        Fault::LoseReply => (after(Ending::Lost), fault.meaning()),
        Fault::ResetBeforeWrite => (before(Ending::Reset), fault.meaning()),
        Fault::ResetAfterWrite => (after(Ending::Reset), fault.meaning()),
        Fault::DelayRequest | Fault::DelayReply | Fault::DuplicateRequest => (after(Ending::Reply), fault.meaning()),
        Fault::ErrorBeforeWrite => (before(error), "The proxy answers 500, and forwards nothing."),
        Fault::ErrorAfterWrite => (after(error), "The proxy answers 500 in place of the reply."),
        Fault::Throttle => (before(Ending::Error(Status::TOO_MANY_REQUESTS)), "The proxy answers 429 for a while."),
        Fault::SlowWrite
        | Fault::CrashBeforeWrite
        | Fault::CrashAfterWrite
        | Fault::CrashClient
        | Fault::LoseEmailReply
        | Fault::Reject
        | Fault::RefuseConnection
        | Fault::CrashBeforeSend => return None,
    })
}
