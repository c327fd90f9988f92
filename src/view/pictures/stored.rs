//! What each service holds, with what it has undone, dropped and refused.

use rustc_hash::FxHashMap;

use super::table::{RowState, Table, TableRow};
use crate::base::text::phrase::{FullAndBrief, Tone};
use crate::base::text::{WIDEST_TEXT, clip, plural};
use crate::engine::event::{Event, Kind, Origin, Refusal, RequestId, StoreEvent, TaskId, WriteEffect};
use crate::engine::scenario::settings::{Names, Receipts};
use crate::engine::scenario::{OperationId, OperationKind, Part, Problem, Service};
use crate::engine::trace::{Fact, Inventory};
use crate::view::beat::Beat;
use crate::view::side::SideView;

const WIDEST_NAME: usize = 16;

/// How much is shown. Each includes the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Detail {
    Stored,
    /// The duplicates that were dropped.
    Outcomes,
    /// The writes that have begun, and are not committed.
    Transactions,
}

/// One for each service that is written to.
pub(super) fn tables(side: &SideView, beats: usize, detail: Detail) -> Vec<Table> {
    let (scenario, rows) = (side.scenario(), rows(side, beats, detail));
    let table = |(index, service): (usize, &Service)| {
        let is_unnamed = service.label == Names::default().store && (scenario.only_creates() || scenario.has_steps());
        let name = if is_unnamed { &plural(&service.noun) } else { &service.label };
        let rows = rows.iter().filter(|(service, _)| *service == index).map(|(_, row)| row.clone());
        let mut table = Table::new(clip(name, WIDEST_NAME), rows.collect());
        if detail == Detail::Transactions {
            // No such row is left at the end, when the table is measured.
            table.make_room_for(&uncommitted(clip(&service.noun, WIDEST_NAME)));
        }
        table
    };
    let is_written = |(_, service): &(usize, &Service)| {
        scenario.endpoints().any(|endpoint| endpoint.service == service.name && endpoint.kind != OperationKind::Read)
    };
    side.trace().services().iter().enumerate().filter(is_written).map(table).collect()
}

/// Each with the place of its service. Records come last.
fn rows(side: &SideView, beats: usize, detail: Detail) -> Vec<(usize, TableRow)> {
    let trace = side.trace();
    let existing = trace.initial_records().map(|(service, record)| {
        let place = trace.services().iter().position(|it| it.name == service).unwrap_or(0);
        ((service, record), (place, record_row(record, "v1".to_owned())))
    });
    let (mut records, mut tasks) =
        (Inventory::new(existing), Tasks { side, detail, entries: Vec::new(), places: FxHashMap::default() });
    for beat in &side.beats()[..beats] {
        for event in side.events_of(beat) {
            let Kind::Store(request, happening) = event.kind else { continue };
            tasks.observe(beat, event, request, happening);
            if !matches!(happening, StoreEvent::Wrote { effect: WriteEffect::Created(_), .. }) {
                records.observe(happening, trace.operation(event.operation).record_in_service(), |effect, stale| {
                    (trace.service_index(event.origin()), written_record(side, beat, effect, stale))
                });
            }
        }
    }
    if side.knows(Fact::Intent) {
        for (operation, problems) in side.certain_problems(beats) {
            problems.iter().for_each(|problem| tasks.show(operation, problem));
        }
    }
    let tasks = tasks.entries.into_iter().map(|entry| (trace.service_index(entry.origin), entry.row));
    tasks.chain(records.into_items()).collect()
}

pub(super) fn uncommitted(key: String) -> TableRow {
    TableRow::new(RowState::Uncommitted, key).with_note(Tone::Caution, "not committed", "uncommitted")
}

fn record_row(record: &str, text: String) -> TableRow {
    TableRow::new(RowState::Committed, clip(record, WIDEST_TEXT)).with_value(FullAndBrief::new(text, ""))
}

fn written_record(side: &SideView, beat: &Beat, effect: WriteEffect, stale: bool) -> TableRow {
    let operation = side.trace().operation(beat.operation);
    let title = clip(&operation.title, WIDEST_TEXT);
    let (text, fault) = match effect {
        WriteEffect::Updated { version } => (
            if operation.title == operation.record { format!("v{version}") } else { format!("v{version} {title}") },
            (beat.outcome.writes > 1).then_some("duplicate"),
        ),
        _ => (title, stale.then_some("stale")),
    };
    let mut row = record_row(&operation.record, text);
    if let Some(fault) = fault {
        row.mark(RowState::Wrong, Tone::Bad, fault, fault);
    }
    row
}

/// The rows that creates and undos have made, in order.
struct Tasks<'a> {
    side: &'a SideView,
    detail: Detail,
    entries: Vec<Entry>,
    /// Where each origin's entries are.
    places: FxHashMap<Origin, Vec<usize>>,
}

struct Entry {
    /// An undo's is that of its step.
    origin: Origin,
    kind: EntryKind,
    row: TableRow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum EntryKind {
    /// A write that stands.
    Task,
    Work(RequestId),
    /// Says why its origin has no write.
    Absence,
    Duplicates,
    /// An undo that no write came before.
    EarlyUndo,
    /// Nothing more can happen to it.
    Closed,
}

impl Tasks<'_> {
    fn observe(&mut self, beat: &Beat, event: &Event, request: RequestId, happening: StoreEvent) {
        let (origin, trace) = (event.origin().writer(), self.side.trace());
        let creates = || !event.origin().is_undo() && trace.endpoint(origin).kind == OperationKind::Create;
        match happening {
            StoreEvent::Wrote { effect: WriteEffect::Created(id), .. } => self.create(beat, origin, request, id),
            StoreEvent::Undid { writes } => self.undo(origin, writes),
            _ if !self.side.knows(Fact::Intent) || !creates() => {}
            StoreEvent::Began { .. } if self.detail == Detail::Transactions => {
                let by = self.side.sender(event.operation, request);
                let row = uncommitted(self.side.noun(origin)).with_value(FullAndBrief::new(format!("by {by}"), ""));
                self.put(origin, EntryKind::Work(request), row);
            }
            StoreEvent::Crashed(_) | StoreEvent::Failed(_) | StoreEvent::Refused(_)
                if let Some(entry) = self.find(origin, EntryKind::Work(request)) =>
            {
                let is_atomic = trace.service(origin).store.receipts == Receipts::Atomic;
                let note = if is_atomic { "rolled back" } else { "never saved" };
                entry.row.mark(RowState::Removed, Tone::Caution, note, note);
            }
            StoreEvent::Refused(Refusal::AlreadyUndone) => {
                self.put(origin, EntryKind::EarlyUndo, self.tombstone(origin));
                let row = self.row(RowState::Prevented, origin, format!("late {}", self.side.noun(origin)));
                self.put(origin, EntryKind::Duplicates, row.with_note(Tone::Good, "blocked", "blocked"));
            }
            StoreEvent::Refused(refusal @ (Refusal::Rejected | Refusal::OtherText)) if beat.outcome.writes == 0 => {
                let note = if refusal == Refusal::Rejected { "rejected" } else { "rejected: the key is used" };
                let row = self.absence(RowState::Rejected, origin).with_note(Tone::Caution, note, "rejected");
                self.put(origin, EntryKind::Absence, row);
            }
            StoreEvent::Replayed { reply, .. } if !reply.status.is_success() => {}
            StoreEvent::Replayed { .. } if beat.outcome.writes == 0 => {
                let row = self.absence(RowState::Missing, origin).with_note(Tone::Bad, "but success was replayed", "");
                self.put(origin, EntryKind::Absence, row);
            }
            StoreEvent::Replayed { .. } if self.detail == Detail::Stored => {}
            // A workflow's tables are the customer's result, to which a replay adds nothing.
            StoreEvent::Replayed { .. } if !trace.scenario().has_several_steps() || trace.scenario().has_queue() => {
                let row = self.row(RowState::Prevented, origin, self.side.sender(event.operation, request));
                self.put(origin, EntryKind::Duplicates, row.with_note(Tone::Good, "dropped as a duplicate", "dropped"));
            }
            _ => {}
        }
    }

    fn create(&mut self, beat: &Beat, origin: Origin, request: RequestId, id: TaskId) {
        let side = self.side;
        let mut row = self.row(RowState::Committed, origin, format!("{} {id}", side.noun(origin)));
        if self.detail == Detail::Stored && side.title(origin.operation).is_none_or(|title| title.is_own) {
            row.value.full = clip(&side.trace().operation(origin.operation).title, WIDEST_TEXT);
        }
        if let Some(tool) = side.tool(origin.operation).filter(|_| origin.part.is_none()) {
            row = TableRow::new(RowState::Committed, clip(tool, WIDEST_TEXT));
        }
        if beat.outcome.writes > 1 {
            row.mark(RowState::Wrong, Tone::Bad, "duplicate", "");
        } else if self.find(origin, EntryKind::EarlyUndo).is_some() {
            row = row.with_note(Tone::Caution, &format!("came after the {}", self.undo_name(origin)), "late");
        }
        let entry = Entry { origin, kind: EntryKind::Task, row };
        match self.place(origin, &[EntryKind::Work(request), EntryKind::Absence]) {
            Some(place) => self.entries[place] = entry,
            None => self.push(entry),
        }
    }

    fn undo(&mut self, origin: Origin, writes: u32) {
        let name = self.undo_name(origin);
        while let Some(entry) = self.find(origin, EntryKind::Task) {
            entry.kind = EntryKind::Closed;
            entry.row.mark(RowState::Removed, Tone::Plain, &format!("undone by {name}"), "undone");
        }
        if writes > 0 {
            return;
        }
        if self.side.trace().service(origin).store.fencing {
            self.put(origin, EntryKind::EarlyUndo, self.tombstone(origin));
        } else {
            let row = self.row(RowState::Past, origin, name).with_note(Tone::Faint, "found nothing", "too early");
            self.put(origin, EntryKind::EarlyUndo, row);
        }
    }

    /// Marks the rows that an operation's problem is about, if it has not shown in them already.
    fn show(&mut self, operation: OperationId, problem: Problem) {
        let steps = &self.side.scenario().steps;
        let parts = (0..steps.len().max(1)).map(|step| (step < steps.len()).then(|| Part::step(step)));
        for origin in parts.map(|part| Origin { operation, part }) {
            let is_harmless = origin.part.is_some_and(|part| steps[part.step_index()].harmless);
            let creates = self.side.trace().endpoint(origin).kind == OperationKind::Create;
            let is_explained = self.find(origin, EntryKind::Absence).is_some();
            match (problem, self.find(origin, EntryKind::Task)) {
                (Problem::Partial, Some(Entry { row, .. })) if !is_harmless && row.note.full.is_empty() => {
                    row.mark(RowState::Wrong, Tone::Bad, "left behind", "left behind");
                }
                (Problem::Partial, Some(Entry { row, .. })) if !is_harmless => row.state = RowState::Wrong,
                (Problem::FalseSuccess, None) if creates && !is_explained => {
                    self.put(origin, EntryKind::Absence, self.absence(RowState::Missing, origin));
                }
                _ => {}
            }
        }
    }

    fn find(&mut self, origin: Origin, kind: EntryKind) -> Option<&mut Entry> {
        self.place(origin, &[kind]).map(|place| &mut self.entries[place])
    }

    fn place(&self, origin: Origin, kinds: &[EntryKind]) -> Option<usize> {
        self.places.get(&origin)?.iter().copied().find(|place| kinds.contains(&self.entries[*place].kind))
    }

    fn push(&mut self, entry: Entry) {
        self.places.entry(entry.origin).or_default().push(self.entries.len());
        self.entries.push(entry);
    }

    /// An origin has at most one row of this kind, however often the thing happens.
    fn put(&mut self, origin: Origin, kind: EntryKind, row: TableRow) {
        match self.find(origin, kind) {
            Some(entry) => entry.row = row,
            None => self.push(Entry { origin, kind, row }),
        }
    }

    /// It says whose it is, if its table has rows for several operations or steps.
    fn row(&self, state: RowState, origin: Origin, key: String) -> TableRow {
        let scenario = self.side.scenario();
        let step = origin.part.map(|part| scenario.step(part)).filter(|step| {
            scenario
                .steps
                .iter()
                .any(|other| other.service == step.service && other.name != step.name && !other.is_read())
        });
        let step = step.map(|step| clip(step.name.as_str(), WIDEST_NAME));
        let title = self.side.title(origin.operation);
        let both = |title: Option<&String>| match (title, &step) {
            (Some(title), Some(step)) => format!("for {title}: {step}"),
            (Some(whose), None) | (None, Some(whose)) => format!("for {whose}"),
            (None, None) => String::new(),
        };
        let value = FullAndBrief { full: both(title.map(|it| &it.full)), brief: both(title.map(|it| &it.brief)) };
        TableRow::new(state, key).with_value(value)
    }

    fn absence(&self, state: RowState, origin: Origin) -> TableRow {
        self.row(state, origin, format!("no {}", self.side.noun(origin)))
    }

    fn tombstone(&self, origin: Origin) -> TableRow {
        let note = format!("saved by {}", self.undo_name(origin));
        self.row(RowState::Marker, origin, "tombstone".to_owned()).with_note(Tone::Plain, &note, "")
    }

    fn undo_name(&self, origin: Origin) -> String {
        let undo = origin.part.and_then(|part| self.side.scenario().step(part).undo);
        clip(undo.as_ref().map_or("undo", |name| name.as_str()), WIDEST_NAME)
    }
}
