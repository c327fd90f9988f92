//! A program's requests. They cross the same network as the built-in client's, to the same stores.

use super::{Performed, Worker, WorkerId};
use crate::engine::event::{CallId, Cause, ClientEvent, Key, Message, Origin, ProgramEvent, Reply, Status};
use crate::engine::scenario::program::{Exception, Input, Location, Write};
use crate::engine::scenario::{Span, Time};
use crate::engine::sim::call::{Call, CallPhase, CallRef};
use crate::engine::sim::keys::Wording;
use crate::engine::sim::{Observer, Run, Timer};

impl<O: Observer> Run<'_, O> {
    pub(super) fn post(
        &mut self,
        id: WorkerId,
        at: Location,
        write: &Write,
        key: Option<&str>,
        timeout: Option<u64>,
    ) -> Performed {
        let origin = self.execution().plan.origin(write, false)?;
        let number = key.map(|key| Key::at_index(self.execution().texts.keys.number(key) as usize));
        if key == Some("") {
            self.keys.empty = number;
        }
        self.request(id, at, origin, Message::Write(number), timeout);
        Ok(None)
    }

    pub(super) fn look_up(&mut self, id: WorkerId, at: Location, write: &Write, timeout: Option<u64>) -> Performed {
        let origin = self.execution().plan.origin(write, false)?;
        self.request(id, at, origin, Message::Lookup, timeout);
        Ok(None)
    }

    /// The request that this call awaits has a reply, or has failed.
    #[inline(never)]
    pub(in crate::engine::sim) fn answer_worker(&mut self, call: CallRef, answer: Result<Reply, Exception>) {
        let Call { origin, worker, .. } = self.calls[call];
        self.abandon_request(worker);
        let input = answer.map_or_else(Input::Raise, |Reply { status, .. }| {
            let store = &self.plan.services[self.plan.endpoint(origin).service.index()].settings.store;
            Input::Value(match status {
                Status::TOO_MANY_REQUESTS => format!("[{status},{}]", store.retry_after.millis() / 1e3),
                _ => format!("[{status},null]"),
            })
        });
        self.resume(worker, input);
    }

    /// From now on, a reply to the worker's last request is ignored.
    pub(super) fn abandon_request(&mut self, id: WorkerId) {
        let Worker { call, request, .. } = *self.worker(id);
        if self.calls[request].phase != CallPhase::Over {
            self.calls[request].phase = if request == call { CallPhase::Busy } else { CallPhase::Over };
        }
        self.calls[call].origin.part = None;
    }

    fn request(&mut self, id: WorkerId, at: Location, origin: Origin, message: Message, timeout: Option<u64>) {
        let call = self.call_for(id, origin);
        let attempts = &mut self.worker(id).attempts;
        let known = attempts.iter().position(|(known, _)| *known == origin).unwrap_or_else(|| {
            attempts.push((origin, 0));
            attempts.len() - 1
        });
        attempts[known].1 += 1;
        let number = attempts[known].1;
        self.note_work(id);
        self.log(call, ClientEvent::Program(ProgramEvent::Reached(at)));
        self.log(call, ClientEvent::Attempted { number });

        let ticket = self.flights.next_ticket();
        let timeout = timeout.map(Span::from_micros).filter(|timeout| *timeout < Span::LONGEST);
        let expires = timeout.map_or(Time::NEVER, |timeout| self.now + timeout);
        self.calls[call].phase = CallPhase::Awaiting(ticket);
        if timeout.is_some() {
            self.agenda.schedule(expires, Timer::ClientTimeout(ticket));
        }
        self.draws.set_fault_length(self.plan.settings.fault_length_for(timeout));
        self.send(call, ticket, message, Wording::default(), expires);
    }

    /// An event belongs to one operation and one of its calls. A request for another job belongs to none of them.
    fn call_for(&mut self, id: WorkerId, origin: Origin) -> CallRef {
        let Worker { call, job, .. } = *self.worker(id);
        let request = if job == Some(origin.operation) {
            call
        } else {
            let other = Call::new(origin.operation, CallId::RELAY, Cause::First, self.now, &self.plan.settings);
            self.calls.add(Call { worker: id, ..other })
        };
        self.calls[request].origin = origin;
        self.worker(id).request = request;
        request
    }
}
