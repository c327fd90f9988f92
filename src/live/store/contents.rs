//! The text behind the store's numbers: the store itself knows tasks and records only as ids.
#![expect(clippy::disallowed_types, reason = "a client chooses the paths, so their hash must be keyed")]

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use hyper::body::Bytes;
use serde_json::{Value, json};

use super::conditions::{Conditions, Version};
use super::request::{HttpAction, RecordVerb, Rejection};
use crate::engine::event::{Refusal, TaskId, WriteEffect};
use crate::engine::scenario::OperationId;
use crate::engine::store::{Record, StoreAction};
use crate::live::log::Log;

/// The most that all the PUT bodies of a server's life may add up to.
pub(crate) const MAX_PUT_BYTES: usize = 32 << 20;
/// Less, since what is patched has to be parsed, and parsed JSON is many times the size of its text.
pub(crate) const MAX_PATCH_BYTES: usize = 2 << 20;

#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// The request that made each task, in order of id.
    tasks: Vec<OperationId>,
    patched_tasks: BTreeMap<TaskId, Bytes>,
    paths: HashMap<Arc<str>, Record>,
    records: Vec<AtPath>,
    bytes_put: usize,
    bytes_patched: usize,
}

/// What is at one path. A record that is PUT at a task's path hides the task.
#[derive(Debug)]
struct AtPath {
    record: Option<Bytes>,
    /// The task whose path this is, or will be.
    task: Option<TaskId>,
    writes: u32,
}

/// An [`HttpAction`] whose path has been given a number.
#[derive(Clone, Debug)]
pub(crate) enum NumberedAction {
    Create,
    At(Record, RecordVerb, Conditions),
}

impl NumberedAction {
    pub(crate) fn action(&self) -> StoreAction {
        match self {
            Self::Create => StoreAction::Create,
            Self::At(record, RecordVerb::Put(_) | RecordVerb::Patch(_), _) => StoreAction::Put(*record),
            Self::At(record, RecordVerb::Delete, _) => StoreAction::Delete(*record),
            Self::At(_, RecordVerb::Get, _) => StoreAction::Read,
        }
    }
}

/// What a request leaves, or finds, at its path.
#[derive(Clone, Debug)]
pub(crate) struct Found {
    pub version: Version,
    /// `None` if the client has it already.
    pub content: Option<Bytes>,
}

impl Contents {
    pub(crate) fn admit(&mut self, action: HttpAction) -> Result<NumberedAction, Rejection> {
        let HttpAction::At { path, verb, conditions } = action else { return Ok(NumberedAction::Create) };
        match &verb {
            RecordVerb::Put(body) if self.bytes_put + body.len() > MAX_PUT_BYTES => return Err(Rejection::OutOfRoom),
            RecordVerb::Patch(body) if self.bytes_patched + body.len() > MAX_PATCH_BYTES => {
                return Err(Rejection::OutOfPatches);
            }
            RecordVerb::Put(body) => self.bytes_put += body.len(),
            RecordVerb::Patch(body) => self.bytes_patched += body.len(),
            RecordVerb::Delete | RecordVerb::Get => {}
        }
        Ok(NumberedAction::At(self.record(path), verb, conditions))
    }

    /// Why the action cannot be done at this moment, if it cannot.
    pub(crate) fn check(&self, action: &NumberedAction) -> Result<(), Refusal> {
        let NumberedAction::At(record, verb, conditions) = action else { return Ok(()) };
        let version = self.version(*record);
        match (verb, conditions.check(version)) {
            (RecordVerb::Get | RecordVerb::Patch(_), _) if version.is_none() => Err(Refusal::NoSuchRecord),
            (RecordVerb::Delete, _) if self.at(*record).record.is_none() => Err(Refusal::NoSuchRecord),
            // A client that has this version gets 304.
            (RecordVerb::Get, Err(Refusal::RecordExists)) => Ok(()),
            (_, checked) => checked,
        }
    }

    /// Follows a write that the store has made, and says what it came to: the store takes a PATCH for a PUT.
    pub(crate) fn apply(
        &mut self,
        request: OperationId,
        action: &NumberedAction,
        effect: WriteEffect,
        log: &Log,
    ) -> WriteEffect {
        let NumberedAction::At(record, verb, _) = action else {
            self.tasks.push(request);
            return effect;
        };
        let content = match verb {
            RecordVerb::Put(content) => Some(content.clone()),
            RecordVerb::Patch(patch) => self.content(*record, log).map(|content| patched(&content, patch)),
            RecordVerb::Delete | RecordVerb::Get => None,
        };
        let is_patch = matches!(verb, RecordVerb::Patch(_));
        let at = &mut self.records[record.0 as usize];
        at.writes += 1;
        if let Some(task) = at.task.filter(|_| is_patch && at.record.is_none()) {
            self.patched_tasks.extend(content.map(|content| (task, content)));
            return WriteEffect::Edited(task);
        }
        at.record = content;
        match self.version(*record) {
            Some(Version(version)) if is_patch => WriteEffect::Updated { version },
            _ => effect,
        }
    }

    /// What to answer an action that has just been done with.
    pub(crate) fn found(&self, action: &NumberedAction, log: &Log) -> Option<Found> {
        let NumberedAction::At(record, verb, conditions) = action else { return None };
        let version = self.version(*record)?;
        let content = match verb {
            RecordVerb::Delete => return None,
            RecordVerb::Put(_) => None,
            RecordVerb::Get if conditions.check(Some(version)).is_err() => None,
            RecordVerb::Get | RecordVerb::Patch(_) => self.content(*record, log),
        };
        Some(Found { version, content })
    }

    /// Every task's id, in order.
    pub(crate) fn tasks(&self) -> impl ExactSizeIterator<Item = TaskId> {
        (0..self.tasks.len() as u32).map(|index| TaskId(std::num::NonZeroU32::MIN.saturating_add(index)))
    }

    /// A task as it was created.
    pub(crate) fn new_task(&self, task: TaskId, log: &Log) -> Value {
        json!({"id": task.0, "title": log.title(self.tasks[task.0.get() as usize - 1])})
    }

    /// A task as it is now.
    pub(crate) fn task(&self, task: TaskId, log: &Log) -> Value {
        let patched = self.patched_tasks.get(&task).and_then(|content| serde_json::from_slice(content).ok());
        patched.unwrap_or_else(|| self.new_task(task, log))
    }

    fn content(&self, record: Record, log: &Log) -> Option<Bytes> {
        let task = || self.task_at(record).map(|task| self.task(task, log).to_string().into());
        self.at(record).record.clone().or_else(task)
    }

    fn version(&self, record: Record) -> Option<Version> {
        let (at, is_task) = (self.at(record), self.task_at(record).is_some());
        (is_task || at.record.is_some()).then_some(Version(at.writes + u32::from(is_task)))
    }

    fn task_at(&self, record: Record) -> Option<TaskId> {
        self.at(record).task.filter(|task| task.0.get() as usize <= self.tasks.len())
    }

    fn at(&self, record: Record) -> &AtPath {
        &self.records[record.0 as usize]
    }

    fn record(&mut self, path: Arc<str>) -> Record {
        *self.paths.entry(path).or_insert_with_key(|path| {
            let task = path.strip_prefix("/tasks/").and_then(|id| id.parse().ok()).map(TaskId);
            let task = task.filter(|id| **path == format!("/tasks/{id}"));
            self.records.push(AtPath { record: None, task, writes: 0 });
            Record(self.records.len() as u32 - 1)
        })
    }
}

/// `patch` has been found to be a JSON object.
fn patched(content: &[u8], patch: &[u8]) -> Bytes {
    let [mut content, patch] = [content, patch].map(|bytes| serde_json::from_slice(bytes).unwrap_or_default());
    json_patch::merge(&mut content, &patch);
    content.to_string().into()
}
