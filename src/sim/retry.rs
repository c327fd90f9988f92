//! What the retry loop does with an answer or a silence: succeed, wait and try again, or give up.

use super::backoff::wait_range;
use super::client::{Call, CallPhase, CallRef};
use super::{Observer, Run, Timer};
use crate::event::{ClientEvent, Cutoff, Ending, JournalNote, Message, Pause, Reply, ReplySource, Status, TaskId};
use crate::scenario::settings::{OnUnknown, RetryOn, UnknownAs};
use crate::scenario::{OperationKind, Span, Time, Told};
use crate::store::Ticket;

impl<O: Observer> Run<'_, O> {
    /// The answer to a request reaches the client, which may no longer be listening.
    pub(super) fn hear(&mut self, ticket: Ticket, reply: Reply) {
        let flight = &self.flights[ticket];
        let (call, request, message) = (flight.call, flight.id, flight.message);
        if self.calls[call].phase != CallPhase::Awaiting(flight.first) {
            return self.log(call, ClientEvent::Ignored { request, reply });
        }
        self.calls[call].phase = CallPhase::Busy;
        self.log(call, ClientEvent::Heard { request, reply });
        match (message, reply.status) {
            (Message::Lookup, Status::OK) => self.found(call, reply.id),
            (Message::Lookup, Status::NOT_FOUND) => self.found_nothing(call),
            (_, status) if status.is_success() => {
                let ending = match reply.source {
                    ReplySource::Fresh => Ending::Succeeded,
                    ReplySource::Receipt => Ending::Replayed,
                    ReplySource::AnotherAccountsReceipt => Ending::Leaked,
                };
                self.succeed(call, reply.id, ending);
            }
            (_, status) if self.means_already_done(call, status) => self.succeed(call, None, Ending::AcceptedAlready),
            (_, status) => {
                self.calls[call].in_doubt |= status.leaves_doubt();
                self.attempt_failed(call, failure_class(status));
            }
        }
    }

    pub(super) fn time_out(&mut self, ticket: Ticket) {
        let call = self.flights[ticket].call;
        let state = &mut self.calls[call];
        if state.phase != CallPhase::Awaiting(ticket) {
            return;
        }
        state.phase = CallPhase::Busy;
        state.in_doubt = true;
        let cutoff = if self.now >= state.deadline { Cutoff::Deadline } else { Cutoff::Timeout };
        self.log(call, ClientEvent::TimedOut(cutoff));
        self.attempt_failed(call, RetryOn::Timeout);
    }

    fn means_already_done(&self, call: CallRef, status: Status) -> bool {
        let Call { operation, in_doubt, .. } = self.calls[call];
        let already = matches!(
            (self.plan.entry(operation).kind, status),
            (OperationKind::Delete, Status::NOT_FOUND) | (OperationKind::Insert, Status::PRECONDITION_FAILED)
        );
        already && in_doubt && self.plan.settings.client.accept_already
    }

    fn attempt_failed(&mut self, call: CallRef, failure: RetryOn) {
        match self.decide_to_retry(call, failure) {
            Ok((wait, pause)) => {
                self.log(call, ClientEvent::Waiting { wait, pause });
                self.agenda.schedule(self.now + wait, Timer::WaitOver(call));
            }
            Err(ending) => self.give_up(call, ending),
        }
    }

    fn decide_to_retry(&mut self, call: CallRef, failure: RetryOn) -> Result<(Span, Pause), Ending> {
        let settings = &self.plan.settings;
        let client = &settings.client;
        let Call { operation, attempt, draw, last_wait, .. } = self.calls[call];
        let allowed = self.plan.entry(operation).attempts;
        // A client with one attempt has no retry policy to blame.
        if allowed > 1 && !client.retry_on.contains(failure) {
            return Err(Ending::NotRetried);
        }
        if attempt >= allowed {
            return Err(Ending::OutOfAttempts);
        }
        if self.remedy(call) == OnUnknown::Stop {
            return Err(Ending::Stopped);
        }

        let backoff = self.draws.jitter(operation, draw, wait_range(client, attempt, last_wait)).min(client.max_delay);
        self.calls[call].last_wait = backoff;
        let told_to_wait = failure == RetryOn::Throttled && client.obey_retry_after;
        let (wait, pause) = if told_to_wait && settings.store.retry_after > backoff {
            (settings.store.retry_after, Pause::RetryAfter)
        } else {
            (backoff, Pause::Backoff)
        };
        // The deadline comes first, so that a retry which cannot happen costs no token.
        if self.would_reach_deadline(call, wait) {
            return Err(Ending::Deadline);
        }
        if !self.budget.try_spend() {
            return Err(Ending::BudgetSpent);
        }
        Ok((wait, pause))
    }

    /// Whether waiting this long, and then for a person if one is to be asked, uses up the call's time.
    pub(super) fn would_reach_deadline(&self, call: CallRef, wait: Span) -> bool {
        let asking = if self.remedy(call) == OnUnknown::Ask { self.plan.settings.client.ask_wait } else { Span::ZERO };
        let deadline = self.calls[call].deadline;
        deadline != Time::NEVER && self.now + wait + asking >= deadline
    }

    pub(super) fn succeed(&mut self, call: CallRef, id: Option<TaskId>, ending: Ending) {
        let client = &self.plan.settings.client;
        if client.journal && ending != Ending::Confirmed {
            let expires = self.now + client.journal_ttl;
            self.operation_state(self.calls[call].operation).journal.confirm(id, expires);
            self.log(call, ClientEvent::Noted(JournalNote::Confirmed));
        }
        self.calls[call].in_doubt = false;
        self.end(call, Told::Done, id, ending);
    }

    pub(super) fn give_up(&mut self, call: CallRef, ending: Ending) {
        let Call { operation, in_doubt, journal_share, .. } = self.calls[call];
        if !in_doubt
            && let Some(share) = journal_share
            && self.operations[operation.index()].journal.withdraw(share, self.now)
        {
            self.log(call, ClientEvent::Noted(JournalNote::Absent));
        }
        let honest = self.plan.settings.client.unknown_as == UnknownAs::Unknown;
        self.end(call, if in_doubt && honest { Told::Unknown } else { Told::Failed }, None, ending);
    }

    /// A dead client reports nothing and tidies nothing, whatever its settings say.
    pub(super) fn crash(&mut self, call: CallRef) {
        if self.calls[call].phase != CallPhase::Over {
            self.calls[call].in_doubt = true;
            self.end(call, Told::Unknown, None, Ending::Crashed);
        }
    }

    fn end(&mut self, call: CallRef, told: Told, id: Option<TaskId>, ending: Ending) {
        self.calls[call].phase = CallPhase::Over;
        let Call { operation, cause, in_doubt, .. } = self.calls[call];
        self.log(call, ClientEvent::Ended { told, id, ending, in_doubt });
        self.call_ended(operation, cause, told);
    }
}

fn failure_class(status: Status) -> RetryOn {
    match status {
        Status::CONFLICT => RetryOn::Conflict,
        Status::TOO_MANY_REQUESTS => RetryOn::Throttled,
        Status::PRECONDITION_FAILED => RetryOn::PreconditionFailed,
        status if status.is_server_error() => RetryOn::ServerError,
        _ => RetryOn::OtherRefusal,
    }
}
