//! The retry loop, from the start of a call to the sending of each request.
//!
//! What the loop does with an answer, or the lack of one, is in `retry`.

use std::ops::{Index, IndexMut};

use super::draws::Leg;
use super::journal::NoteShare;
use super::keys::{Held, Wording};
use super::{Observer, Run, Timer};
use crate::event::{CallId, Cause, ClientEvent, Ending, Finding, JournalNote, Kind, Message, RequestId, TaskId};
use crate::scenario::settings::OnUnknown;
use crate::scenario::{OperationId, OperationKind, Span, Time};
use crate::store::{Ledger, Ticket};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CallRef(u32);

/// One run of the client's retry loop for an operation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Call {
    pub operation: OperationId,
    pub id: CallId,
    pub cause: Cause,
    pub deadline: Time,
    pub phase: CallPhase,
    pub in_doubt: bool,
    /// Within this call.
    pub attempt: u32,
    /// Within the operation, which is how an attempt's draws are numbered.
    pub draw: u32,
    pub last_wait: Span,
    pub journal_share: Option<NoteShare>,
    pub version_read: Option<u32>,
    held: Held,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CallPhase {
    Busy,
    /// Waiting for the answer to the message that left as this request.
    Awaiting(Ticket),
    Over,
}

#[derive(Debug, Default)]
pub(super) struct Calls(Vec<Call>);

impl Calls {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl Index<CallRef> for Calls {
    type Output = Call;

    fn index(&self, call: CallRef) -> &Call {
        &self.0[call.0 as usize]
    }
}

impl IndexMut<CallRef> for Calls {
    fn index_mut(&mut self, call: CallRef) -> &mut Call {
        &mut self.0[call.0 as usize]
    }
}

impl<O: Observer> Run<'_, O> {
    pub(super) fn begin_call(&mut self, operation: OperationId, id: CallId, cause: Cause) {
        let client = &self.plan.settings.client;
        let call = CallRef(self.calls.0.len() as u32);
        self.calls.0.push(Call {
            operation,
            id,
            cause,
            deadline: self.now + client.deadline,
            phase: CallPhase::Busy,
            in_doubt: false,
            attempt: 0,
            draw: 0,
            last_wait: client.delay,
            journal_share: None,
            version_read: None,
            held: Held::default(),
        });
        self.log(call, ClientEvent::Called(cause));
        if client.journal { self.consult_journal(call) } else { self.attempt(call) }
    }

    fn consult_journal(&mut self, call: CallRef) {
        let operation = self.calls[call].operation;
        let (note, id) = self.operations[operation.index()].journal.read(self.now);
        self.log(call, ClientEvent::JournalRead(note));
        self.calls[call].in_doubt = note == JournalNote::Unknown;
        match note {
            JournalNote::Confirmed => self.succeed(call, id, Ending::Confirmed),
            JournalNote::Unknown if self.remedy(call) == OnUnknown::Stop => self.give_up(call, Ending::Blocked),
            JournalNote::Unknown if self.would_reach_deadline(call, Span::ZERO) => self.give_up(call, Ending::Deadline),
            JournalNote::Unknown | JournalNote::Absent => self.attempt(call),
        }
    }

    /// How the call's next attempt will begin.
    pub(super) fn remedy(&self, call: CallRef) -> OnUnknown {
        let Call { operation, in_doubt, .. } = self.calls[call];
        if in_doubt { self.plan.entry(operation).on_unknown } else { OnUnknown::Retry }
    }

    pub(super) fn attempt(&mut self, call: CallRef) {
        let state = &mut self.calls[call];
        let operation_state = &mut self.operations[state.operation.index()];
        operation_state.attempts += 1;
        state.draw = operation_state.attempts;
        state.attempt += 1;
        let number = state.attempt;
        if number == 1 {
            self.budget.earn();
        }
        self.log(call, ClientEvent::Attempted { number });
        match self.remedy(call) {
            OnUnknown::Retry | OnUnknown::Stop => self.begin_write(call),
            OnUnknown::Lookup => self.send(call, Message::Lookup, Wording::default()),
            OnUnknown::Ask => {
                let wait = self.plan.settings.client.ask_wait;
                self.log(call, ClientEvent::Asking { wait });
                self.agenda.schedule(self.now + wait, Timer::PersonAnswers(call));
            }
        }
    }

    pub(super) fn person_answers(&mut self, call: CallRef, ledger: &Ledger) {
        let finding = ledger.find(self.calls[call].operation.into(), self.now, Span::ZERO);
        self.log(call, ClientEvent::Asked(finding));
        match finding {
            Finding::Found(id) => self.found(call, id),
            Finding::Absent | Finding::Lagging => self.found_nothing(call),
        }
    }

    pub(super) fn found(&mut self, call: CallRef, id: Option<TaskId>) {
        self.succeed(call, id, Ending::Found);
    }

    pub(super) fn found_nothing(&mut self, call: CallRef) {
        self.calls[call].in_doubt = false;
        self.begin_write(call);
    }

    fn begin_write(&mut self, call: CallRef) {
        let client = &self.plan.settings.client;
        let Call { operation, draw, .. } = self.calls[call];
        let journal = &mut self.operations[operation.index()].journal;
        if client.journal
            && journal.note_unknown(&mut self.calls[call].journal_share, self.now, self.now + client.journal_ttl)
        {
            self.log(call, ClientEvent::Noted(JournalNote::Unknown));
        }
        if self.plan.entry(operation).kind != OperationKind::Update {
            return self.send_write(call);
        }
        self.log(call, ClientEvent::Reading);
        let trip = self.draws.trip(operation, draw, Leg::ReadOut);
        self.agenda.schedule(self.now + trip, Timer::ReadArrives(call));
    }

    pub(super) fn read_arrives(&mut self, call: CallRef, ledger: &Ledger) {
        let state = &mut self.calls[call];
        state.version_read = ledger.version(self.plan.entry(state.operation).record);
        let trip = self.draws.trip(state.operation, state.draw, Leg::ReadBack);
        self.agenda.schedule(self.now + trip, Timer::ReadReturns(call));
    }

    pub(super) fn read_returns(&mut self, call: CallRef) {
        self.log(call, ClientEvent::Read { version: self.calls[call].version_read });
        if self.now >= self.calls[call].deadline { self.give_up(call, Ending::Deadline) } else { self.send_write(call) }
    }

    fn send_write(&mut self, call: CallRef) {
        let client = &self.plan.settings.client;
        let Call { operation, attempt, held, .. } = &mut self.calls[call];
        let key = self.keys.key(client, *operation, self.plan.entry(*operation), held);
        let wording = self.keys.wording(client.reword, *attempt, held);
        self.send(call, Message::Write(key), wording);
    }

    fn send(&mut self, call: CallRef, message: Message, wording: Wording) {
        let Call { operation, deadline, .. } = self.calls[call];
        let expires = deadline.min(self.now + self.plan.settings.client.timeout);
        let request = RequestId::numbered(self.operation_state(operation).requests + 1);
        let ticket = self.flights.next_ticket();
        self.calls[call].phase = CallPhase::Awaiting(ticket);
        self.log(call, ClientEvent::Sent { request, message, timeout: expires - self.now });
        // Scheduled before the request, so that a timeout wins a tie with its reply.
        self.agenda.schedule(expires, Timer::ClientTimeout(ticket));
        self.forward(call, message, wording);
    }

    #[inline(always)]
    pub(super) fn log(&mut self, call: CallRef, event: ClientEvent) {
        let Call { operation, id, .. } = self.calls[call];
        self.emit(operation, Kind::Client(id, event));
    }
}
