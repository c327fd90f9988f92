//! Whoever stands above the retry loop: starts calls, hears how they end, and calls again.

use super::journal::Journal;
use super::{Observer, Run, Timer};
use crate::event::{CallId, Cause};
use crate::scenario::{OperationId, Told};

/// How far one operation has got.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct OperationState {
    pub start_order: u32,
    pub attempts: u32,
    pub requests: u32,
    pub journal: Journal,
    calls: u32,
    reruns: u32,
    done: bool,
}

impl<O: Observer> Run<'_, O> {
    pub(super) fn call(&mut self, operation: OperationId, cause: Cause) {
        if cause == Cause::First {
            self.operations_started += 1;
            self.operation_state(operation).start_order = self.operations_started;
            for offset in &self.plan.entry(operation).again {
                self.agenda.schedule(self.now + *offset, Timer::Call(operation, Cause::Again));
            }
        }
        let operation_state = self.operation_state(operation);
        operation_state.calls += 1;
        let id = CallId(operation_state.calls);
        self.begin_call(operation, id, cause);
    }

    pub(super) fn call_ended(&mut self, operation: OperationId, cause: Cause, told: Told) {
        let caller = &self.plan.settings.caller;
        let operation_state = &mut self.operations[operation.index()];
        operation_state.done |= told == Told::Done;
        if cause == Cause::Again {
            return;
        }
        if !operation_state.done && operation_state.reruns + 1 < caller.calls {
            operation_state.reruns += 1;
            self.agenda.schedule(self.now + caller.wait, Timer::Call(operation, Cause::Rerun));
        } else if let Some(follower) = self.plan.follower(operation) {
            self.agenda.schedule(self.now, Timer::Call(follower, Cause::First));
        }
    }

    pub(super) fn operation_state(&mut self, operation: OperationId) -> &mut OperationState {
        &mut self.operations[operation.index()]
    }
}
