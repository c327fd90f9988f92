//! What has been written: tasks, records, and on whose behalf.

use std::iter::successors;
use std::num::NonZeroU32;

use super::request::{Record, StoreAction, Write};
use crate::event::{Finding, Origin, Refusal, TaskId, WriteEffect};
use crate::scenario::{Span, Time};

/// What the store has written, and the state of each record.
#[derive(Debug, Default)]
pub(crate) struct Ledger {
    created: u32,
    records: Vec<RecordState>,
    entries: Vec<Written>,
    /// For each origin, its latest entry.
    latest: Vec<Option<u32>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct RecordState {
    exists: bool,
    version: u32,
    /// The highest start order of any write to it. This outlives a deletion, as a fence must.
    newest: u32,
}

#[derive(Clone, Copy, Debug)]
struct Written {
    at: Time,
    id: Option<TaskId>,
    /// The same origin's entry before this one.
    earlier: Option<u32>,
}

/// A write that the ledger would accept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Accepted {
    pub effect: WriteEffect,
    pub stale: bool,
}

impl Ledger {
    pub(super) fn reset(&mut self, existing: &[Record]) {
        self.created = 0;
        self.records.clear();
        self.entries.clear();
        self.latest.clear();
        for record in existing {
            *grown(&mut self.records, record.0 as usize) = RecordState { exists: true, version: 1, newest: 0 };
        }
    }

    /// `None` if the record does not exist.
    pub(crate) fn version(&self, record: Record) -> Option<u32> {
        let state = self.state(record);
        state.exists.then_some(state.version)
    }

    /// The origin's latest write that is at least `lag` old.
    pub(crate) fn find(&self, origin: Origin, now: Time, lag: Span) -> Finding {
        let Some(latest) = self.latest.get(origin.0.index()).copied().flatten() else {
            return Finding::Absent;
        };
        let entry = |index: u32| self.entries[index as usize];
        successors(Some(entry(latest)), |later| later.earlier.map(entry))
            .find(|entry| entry.at + lag <= now)
            .map_or(Finding::Lagging, |entry| Finding::Found(entry.id))
    }

    /// What the write would do, which is nothing for a read.
    pub(super) fn consider(&self, write: &Write) -> Result<Option<Accepted>, Refusal> {
        let fresh = |effect| Ok(Some(Accepted { effect, stale: false }));
        let blind =
            |record, effect| Ok(Some(Accepted { effect, stale: write.start_order < self.state(record).newest }));
        match write.action {
            StoreAction::Read => Ok(None),
            StoreAction::Create => fresh(WriteEffect::Created(TaskId(NonZeroU32::MIN.saturating_add(self.created)))),
            StoreAction::Put(record) if self.state(record).exists => blind(record, WriteEffect::Replaced),
            StoreAction::Insert(record) if self.state(record).exists => Err(Refusal::RecordExists),
            StoreAction::Put(record) | StoreAction::Insert(record) => blind(record, WriteEffect::Added),
            StoreAction::Delete(record) if self.state(record).exists => blind(record, WriteEffect::Removed),
            StoreAction::Delete(_) => Err(Refusal::NoSuchRecord),
            StoreAction::Update { record, version_read } => match self.version(record) {
                None => Err(Refusal::NoSuchRecord),
                Some(version) if Some(version) == version_read => fresh(WriteEffect::Updated { version: version + 1 }),
                Some(_) => Err(Refusal::VersionChanged),
            },
        }
    }

    pub(super) fn commit(&mut self, write: &Write, effect: WriteEffect, origin: Origin, now: Time) {
        match write.action {
            StoreAction::Read => {}
            StoreAction::Create => self.created += 1,
            StoreAction::Put(record)
            | StoreAction::Insert(record)
            | StoreAction::Delete(record)
            | StoreAction::Update { record, .. } => {
                let state = grown(&mut self.records, record.0 as usize);
                state.exists = effect != WriteEffect::Removed;
                state.version += 1;
                state.newest = state.newest.max(write.start_order);
            }
        }
        let earlier = grown(&mut self.latest, origin.0.index()).replace(self.entries.len() as u32);
        self.entries.push(Written { at: now, id: effect.id(), earlier });
    }

    fn state(&self, record: Record) -> RecordState {
        self.records.get(record.0 as usize).copied().unwrap_or_default()
    }
}

fn grown<T: Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if items.len() <= index {
        items.resize_with(index + 1, T::default);
    }
    &mut items[index]
}
