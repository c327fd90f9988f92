//! The rows of a program's own database.

use super::table::{RowState, Table, TableRow};
use crate::base::text::phrase::{FullAndBrief, Tone};
use crate::base::text::{WIDEST_TEXT, clip};
use crate::engine::event::{CallId, ClientEvent, DatabaseEvent, Kind, ProgramEvent, TextId};
use crate::engine::scenario::OperationId;
use crate::view::side::SideView;

/// Rows past this many are left out.
const MOST_ROWS: usize = 40;

type Call = (OperationId, CallId);

struct Row {
    key: TextId,
    /// `None` once it has been deleted, or until its first change is committed.
    value: Option<TextId>,
    was_committed: bool,
    /// The call whose open transaction has changed it, and its value there.
    change: Option<(Call, Option<TextId>)>,
}

/// Whether the run ever makes a row.
pub(super) fn is_used(side: &SideView) -> bool {
    use DatabaseEvent::{Inserted, Put};
    let is_write = |kind| {
        matches!(kind, Kind::Client(_, ClientEvent::Program(ProgramEvent::Database(Put { .. } | Inserted { .. }))))
    };
    side.scenario().program.is_some() && side.trace().events().iter().any(|event| is_write(event.kind))
}

pub(super) fn table(side: &SideView, beats: usize) -> Option<Table> {
    if !is_used(side) {
        return None;
    }
    let text = |id| clip(side.trace().text(id), WIDEST_TEXT);
    let shown = |row: &Row, change: Option<Option<TextId>>| {
        let value = change.unwrap_or(row.value).map(text).unwrap_or_default();
        let mut shown = TableRow::new(RowState::Committed, text(row.key)).with_value(FullAndBrief::new(value, ""));
        match (change, row.value) {
            (Some(_), _) => shown.mark(RowState::Uncommitted, Tone::Caution, "not committed", "uncommitted"),
            (None, Some(_)) => {}
            (None, None) if row.was_committed => shown.mark(RowState::Removed, Tone::Faint, "deleted", "deleted"),
            (None, None) => shown.mark(RowState::Removed, Tone::Faint, "rolled back", "rolled back"),
        }
        shown
    };
    let last = rows(side, side.beats().len());
    let now = rows(side, beats).into_iter().map(|row| shown(&row, row.change.map(|(_, value)| value)));
    let mut table = Table::new("key-value", now.collect());
    last.iter().for_each(|row| table.make_room_for(&shown(row, Some(row.value))));
    Some(table)
}

fn rows(side: &SideView, beats: usize) -> Vec<Row> {
    let (mut rows, mut open) = (Vec::<Row>::new(), Vec::<Call>::new());
    for event in side.events_within(beats) {
        let Kind::Client(call, happened) = event.kind else { continue };
        let call = (event.operation, call);
        let action = match happened {
            ClientEvent::Program(ProgramEvent::Database(action)) => action,
            ClientEvent::Ended { .. } | ClientEvent::Program(ProgramEvent::RelayCrashed) => DatabaseEvent::RolledBack,
            _ => continue,
        };
        let change = match action {
            DatabaseEvent::Put { key, value } | DatabaseEvent::Inserted { key, value } => Some((key, Some(value))),
            DatabaseEvent::Deleted { key } => Some((key, None)),
            _ => None,
        };
        match change {
            Some((key, value)) if let Some(row) = rows.iter_mut().find(|row| row.key == key) => {
                row.change = Some((call, value));
            }
            Some((key, value @ Some(_))) if rows.len() < MOST_ROWS => {
                rows.push(Row { key, value: None, was_committed: false, change: Some((call, value)) });
            }
            _ => {}
        }
        let is_rollback = matches!(action, DatabaseEvent::RolledBack | DatabaseEvent::Deadlocked { .. });
        if action == DatabaseEvent::Began {
            open.push(call);
        } else if is_rollback || action == DatabaseEvent::Committed || !open.contains(&call) {
            open.retain(|other| *other != call);
            for row in &mut rows {
                if let Some((_, value)) = row.change.take_if(|(owner, _)| *owner == call).filter(|_| !is_rollback) {
                    (row.value, row.was_committed) = (value, true);
                }
            }
        }
    }
    rows
}
