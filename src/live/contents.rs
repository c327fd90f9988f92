//! The text behind the store's numbers: the store itself knows tasks and records only as ids.

use std::collections::HashMap;
use std::sync::Arc;

use hyper::body::Bytes;

use super::request::{Action, Rejection};
use crate::event::TaskId;
use crate::scenario::OperationId;
use crate::store::{Change, Record};

/// The most that all the PUT bodies of a server's life may add up to.
pub(crate) const MAX_BYTES: usize = 32 << 20;

#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// The request that made each task, in order of id.
    tasks: Vec<OperationId>,
    paths: HashMap<Arc<str>, Record>,
    /// For each record, what it holds if it exists.
    records: Vec<Option<Bytes>>,
    bytes_taken: usize,
}

/// An [`Action`] whose path has been given a number.
#[derive(Clone, Debug)]
pub(crate) enum Intent {
    Create,
    Put(Record, Bytes),
    Delete(Record),
    Get(Record),
}

impl Intent {
    pub(crate) fn change(&self) -> Change {
        match self {
            Self::Create => Change::Create,
            Self::Put(record, _) => Change::Put(*record),
            Self::Delete(record) => Change::Delete(*record),
            Self::Get(_) => Change::Read,
        }
    }
}

impl Contents {
    pub(crate) fn admit(&mut self, action: Action) -> Result<Intent, Rejection> {
        Ok(match action {
            Action::Create => Intent::Create,
            Action::Put { content, .. } if self.bytes_taken + content.len() > MAX_BYTES => Err(Rejection::OutOfRoom)?,
            Action::Put { path, content } => {
                self.bytes_taken += content.len();
                Intent::Put(self.record(path), content)
            }
            Action::Delete { path } => Intent::Delete(self.record(path)),
            Action::Get { path } => Intent::Get(self.record(path)),
        })
    }

    /// Follows a write that the store has made.
    pub(crate) fn apply(&mut self, request: OperationId, intent: &Intent) {
        match intent {
            Intent::Create => self.tasks.push(request),
            Intent::Put(record, content) => self.records[record.0 as usize] = Some(content.clone()),
            Intent::Delete(record) => self.records[record.0 as usize] = None,
            Intent::Get(_) => {}
        }
    }

    pub(crate) fn content(&self, record: Record) -> Option<Bytes> {
        self.records[record.0 as usize].clone()
    }

    pub(crate) fn makers(&self) -> &[OperationId] {
        &self.tasks
    }

    pub(crate) fn maker(&self, task: TaskId) -> OperationId {
        self.tasks[task.0.get() as usize - 1]
    }

    fn record(&mut self, path: Arc<str>) -> Record {
        *self.paths.entry(path).or_insert_with(|| {
            self.records.push(None);
            Record(self.records.len() as u32 - 1)
        })
    }
}
