//! A program's actions on its own database.

use std::num::NonZeroU32;
use std::sync::Arc;

use super::database::Lock;
use super::{Execution, Performed, Worker, WorkerId, WorkerState};
use crate::base::error::Error;
use crate::engine::event::{
    ClientEvent, DatabaseEvent, Kind, Origin, ProgramEvent, RequestId, StoreEvent, TaskId, WriteEffect,
};
use crate::engine::scenario::program::{Action, Exception, Input, Query, Step};
use crate::engine::scenario::{CrashPlace, Span};
use crate::engine::sim::{Observer, Run, Timer};

const QUERY_TIME: Span = Span::from_millis(1);

impl<O: Observer> Run<'_, O> {
    pub(super) fn query(&mut self, id: WorkerId, step: &Arc<Step>) -> Performed {
        let Action::Database(query) = &step.action else { return Ok(None) };
        let is_relay = self.worker(id).job.is_none();
        let database = &self.execution().database;
        // A relay looks for work every second, and finding none is not worth a line of the timeline.
        match query {
            Query::Get(key) if is_relay && database.get(id, key).is_none() => {
                return Ok(self.sleep(id, QUERY_TIME, Input::nothing()));
            }
            Query::Scan(prefix) if is_relay && database.scan(id, prefix).is_empty() => {
                return Ok(self.sleep(id, QUERY_TIME, Input::Value("[]".to_owned())));
            }
            _ => self.tell(id, ProgramEvent::Reached(step.location())),
        }
        let place = if is_relay { CrashPlace::Relay } else { CrashPlace::Database };
        if !matches!(query, Query::Begin | Query::Rollback) && self.crashes_at(id, place) {
            return Ok(None);
        }
        self.run_query(id, step)
    }

    /// The transaction that it waited for has ended.
    pub(super) fn retry_query(&mut self, id: WorkerId, step: &Arc<Step>) -> Performed {
        self.tell(id, ProgramEvent::Reached(step.location()));
        self.run_query(id, step)
    }

    /// Rolls back whatever is not committed, and lets those who waited for it go on.
    pub(super) fn end_transaction(&mut self, id: WorkerId) {
        self.execution().database.roll_back(id);
        self.wake_waiters(id);
    }

    fn run_query(&mut self, id: WorkerId, step: &Arc<Step>) -> Performed {
        let Action::Database(query) = &step.action else { return Ok(None) };
        let execution = self.execution();
        if execution.database.is_aborted(id) && *query != Query::Rollback {
            if *query == Query::Commit {
                self.tell_of(id, DatabaseEvent::RolledBack);
                self.end_transaction(id);
            }
            return Ok(Some(Input::Raise(Exception::Deadlock)));
        }
        if let Query::Put(key, _) | Query::Insert(key, _) | Query::Delete(key) = query {
            let (lock, key) = (execution.database.lock(id, key), execution.text(key));
            match lock {
                Lock::Free => {}
                Lock::Wait => {
                    self.tell_of(id, DatabaseEvent::Blocked { key });
                    self.worker(id).state = WorkerState::Blocked(Arc::clone(step));
                    return Ok(None);
                }
                Lock::Deadlock => {
                    execution.database.abort(id);
                    self.tell_of(id, DatabaseEvent::Deadlocked { key });
                    self.wake_waiters(id);
                    return Ok(self.sleep(id, QUERY_TIME, Input::Raise(Exception::Deadlock)));
                }
            }
        }
        let result = match query {
            Query::Begin if execution.database.is_open(id) => {
                return Err(Error::new("a transaction is already open, and transactions do not nest"));
            }
            Query::Begin => {
                execution.database.begin(id);
                self.tell_of(id, DatabaseEvent::Began);
                return Ok(Some(Input::nothing()));
            }
            Query::Rollback => {
                self.tell_of(id, DatabaseEvent::RolledBack);
                self.end_transaction(id);
                return Ok(Some(Input::nothing()));
            }
            Query::Commit => {
                let writes = execution.database.commit(id);
                self.tell_of(id, DatabaseEvent::Committed);
                writes.into_iter().for_each(|write| self.store_row(write));
                self.wake_waiters(id);
                Input::nothing()
            }
            Query::Write(write) => {
                let write = execution.plan.origin(write, true)?;
                let is_held = execution.database.hold_write(id, write);
                let Worker { call, .. } = *self.worker(id);
                let about = Origin { part: write.part, ..self.calls[call].origin };
                self.log_about(call, about, ClientEvent::Program(ProgramEvent::Database(DatabaseEvent::Wrote)));
                self.note_work(id);
                if !is_held {
                    self.store_row(write);
                }
                Input::nothing()
            }
            Query::Get(key) => self.access(id, |execution| execution.get(id, key)),
            Query::Scan(prefix) => self.access(id, |execution| execution.scan(id, prefix)),
            Query::Put(key, value) => self.access(id, |execution| execution.put(id, key, Some(value))),
            Query::Delete(key) => self.access(id, |execution| execution.put(id, key, None)),
            Query::Insert(key, value) => self.access(id, |execution| execution.insert(id, key, value)),
        };
        Ok(self.sleep(id, QUERY_TIME, result))
    }

    fn access(&mut self, id: WorkerId, access: impl FnOnce(&mut Execution) -> (DatabaseEvent, String)) -> Input {
        let (event, result) = access(self.execution());
        if matches!(event, DatabaseEvent::Put { .. } | DatabaseEvent::Inserted { .. } | DatabaseEvent::Deleted { .. }) {
            self.note_work(id);
        }
        if matches!(event, DatabaseEvent::Got { value: Some(_), .. } | DatabaseEvent::Scanned { rows: 1.., .. }) {
            self.note_rows_found(id);
        }
        self.tell_of(id, event);
        Input::Value(result)
    }

    /// A local step's write counts as any service's does, although no request carried it.
    fn store_row(&mut self, write: Origin) {
        let rows = &mut self.execution().local_rows;
        let id = TaskId(NonZeroU32::MIN.saturating_add(*rows));
        *rows += 1;
        let request = RequestId::numbered(id.0.get()).within(write.part);
        self.emit(write, Kind::Store(request, StoreEvent::Wrote { effect: WriteEffect::Created(id), stale: false }));
    }

    fn wake_waiters(&mut self, id: WorkerId) {
        for waiter in self.execution().database.take_waiters(id) {
            let call = self.worker(waiter).call;
            self.agenda.schedule(self.now, Timer::WorkerWakes(call));
        }
    }

    fn tell_of(&mut self, id: WorkerId, event: DatabaseEvent) {
        self.tell(id, ProgramEvent::Database(event));
    }
}

/// Each gives its event, and its result as JSON.
impl Execution<'_> {
    fn get(&mut self, id: WorkerId, key: &str) -> (DatabaseEvent, String) {
        let found = self.database.get(id, key).map(str::to_owned);
        let event = DatabaseEvent::Got { key: self.text(key), value: found.as_ref().map(|value| self.text(value)) };
        (event, found.unwrap_or_else(|| "null".to_owned()))
    }

    fn scan(&mut self, id: WorkerId, prefix: &str) -> (DatabaseEvent, String) {
        let pair = |(key, value)| format!("[{},{value}]", serde_json::Value::from(key));
        let pairs: Vec<_> = self.database.scan(id, prefix).into_iter().map(pair).collect();
        (
            DatabaseEvent::Scanned { prefix: self.text(prefix), rows: pairs.len() as u32 },
            format!("[{}]", pairs.join(",")),
        )
    }

    fn put(&mut self, id: WorkerId, key: &str, value: Option<&str>) -> (DatabaseEvent, String) {
        self.database.change(id, key, value);
        let key = self.text(key);
        let event = value.map_or(DatabaseEvent::Deleted { key }, |it| DatabaseEvent::Put { key, value: self.text(it) });
        (event, "null".to_owned())
    }

    fn insert(&mut self, id: WorkerId, key: &str, value: &str) -> (DatabaseEvent, String) {
        if self.database.get(id, key).is_some() {
            return (DatabaseEvent::NotInserted { key: self.text(key) }, false.to_string());
        }
        self.database.change(id, key, Some(value));
        (DatabaseEvent::Inserted { key: self.text(key), value: self.text(value) }, true.to_string())
    }
}
