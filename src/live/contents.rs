//! The text behind the store's numbers: the store itself knows tasks and records only as ids.
#![expect(clippy::disallowed_types, reason = "a client chooses the paths, so their hash must be keyed")]

use std::collections::HashMap;
use std::sync::Arc;

use hyper::body::Bytes;

use super::request::{HttpAction, Rejection};
use crate::event::TaskId;
use crate::scenario::OperationId;
use crate::store::{Record, StoreAction};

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

/// An [`HttpAction`] whose path has been given a number.
#[derive(Clone, Debug)]
pub(crate) enum NumberedAction {
    Create,
    Put(Record, Bytes),
    Delete(Record),
    Get(Record),
}

impl NumberedAction {
    pub(crate) fn action(&self) -> StoreAction {
        match self {
            Self::Create => StoreAction::Create,
            Self::Put(record, _) => StoreAction::Put(*record),
            Self::Delete(record) => StoreAction::Delete(*record),
            Self::Get(_) => StoreAction::Read,
        }
    }
}

impl Contents {
    pub(crate) fn admit(&mut self, action: HttpAction) -> Result<NumberedAction, Rejection> {
        Ok(match action {
            HttpAction::Create => NumberedAction::Create,
            HttpAction::Put { content, .. } if self.bytes_taken + content.len() > MAX_BYTES => {
                Err(Rejection::OutOfRoom)?
            }
            HttpAction::Put { path, content } => {
                self.bytes_taken += content.len();
                NumberedAction::Put(self.record(path), content)
            }
            HttpAction::Delete { path } => NumberedAction::Delete(self.record(path)),
            HttpAction::Get { path } => NumberedAction::Get(self.record(path)),
        })
    }

    /// Follows a write that the store has made.
    pub(crate) fn apply(&mut self, request: OperationId, action: &NumberedAction) {
        match action {
            NumberedAction::Create => self.tasks.push(request),
            NumberedAction::Put(record, content) => self.records[record.0 as usize] = Some(content.clone()),
            NumberedAction::Delete(record) => self.records[record.0 as usize] = None,
            NumberedAction::Get(_) => {}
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
