//! What a run's trace says that the client sent and heard.

use std::collections::BTreeMap;

use super::run::{Ending, Run};
use super::{Case, Conflict, Plan};
use crate::engine::event::{Key, Kind, Refusal, Status, StoreEvent, TransportEvent};
use crate::engine::scenario::{Count, Fault, OperationKind, Time};
use crate::os::process::ProcessEnd;

/// A graded request, and what the client heard in reply.
pub(super) struct Attempt {
    pub key: Option<Key>,
    pub heard: Heard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Heard {
    #[error("it got no reply")]
    Nothing,
    #[error("a timeout")]
    Timeout,
    #[error("a {0}")]
    Status(Status),
}

impl Run {
    pub(super) fn count(&self, count: Count) -> u64 {
        self.trace.counts()[count]
    }

    pub(super) fn only_puts(&self) -> bool {
        self.trace.scenario().operations.iter().all(|request| request.kind == OperationKind::Put)
    }

    pub(super) fn refusals(&self, refusal: Refusal) -> impl Iterator<Item = Time> {
        self.trace.events().iter().filter_map(move |event| match event.kind {
            Kind::Store(_, StoreEvent::Refused(given)) if given == refusal => Some(event.at),
            _ => None,
        })
    }

    pub(super) fn was_refused(&self, refusal: Refusal) -> bool {
        self.refusals(refusal).next().is_some()
    }

    pub(super) fn reports_success(&self) -> bool {
        self.endings.iter().all(|ending| *ending == Ending::Process(ProcessEnd::SUCCESS))
    }

    pub(super) fn was_told_done(&self, plan: &Plan) -> bool {
        let is_success = |attempt: &Attempt| matches!(attempt.heard, Heard::Status(status) if status.is_success());
        self.attempts().iter().any(is_success)
            || plan.stand_in.conflict == Conflict::Done && self.has_heard(Status::CONFLICT)
    }

    pub(super) fn has_heard(&self, status: Status) -> bool {
        self.attempts().iter().any(|attempt| attempt.heard == Heard::Status(status))
    }

    pub(super) fn attempts(&self) -> Vec<Attempt> {
        let unheard = if self.case == Case::HeldReply { Heard::Timeout } else { Heard::Nothing };
        let mut attempts = BTreeMap::new();
        for event in self.trace.events() {
            match event.kind {
                Kind::Transport(_, TransportEvent::Departed { message, fault, .. }) => {
                    let is_lost = matches!(fault, Some(Fault::LoseReply | Fault::CrashClient));
                    attempts.insert(event.operation, (Attempt { key: message.key(), heard: unheard }, is_lost));
                }
                Kind::Transport(_, TransportEvent::Replied { reply, .. }) => {
                    if let Some((attempt, false)) = attempts.get_mut(&event.operation) {
                        attempt.heard = Heard::Status(reply.status);
                    }
                }
                _ => {}
            }
        }
        attempts.into_values().map(|(attempt, _)| attempt).collect()
    }
}
