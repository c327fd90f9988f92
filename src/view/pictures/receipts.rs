//! The store's table of claims and receipts, with what has become of each.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::table::{RowState, Table, TableRow};
use crate::base::text::phrase::{FullAndBrief, Tone};
use crate::base::text::{WIDEST_TEXT, clip};
use crate::engine::event::{
    ClientEvent, Event, Key, Kind, Origin, Refusal, RequestId, Server, Status, StoreEvent, TaskId,
};
use crate::engine::scenario::settings::Receipts;
use crate::engine::scenario::{Name, OperationId, Service, Time};
use crate::engine::trace::Fact;
use crate::view::side::SideView;
use crate::view::tone;

type Request = (OperationId, RequestId);

/// One claim or receipt, from when it is saved.
#[derive(Clone, Copy)]
struct Entry<'a> {
    service: &'a Service,
    server: Server,
    owner: Option<&'a str>,
    key: Key,
    by: Request,
    content: Content,
    expires: Time,
    is_wiped: bool,
    used: Option<Use>,
    /// The last request that its claim turned away, and whose claim that was.
    blocked: Option<[Request; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Claim,
    /// A claim whose worker has died.
    Abandoned,
    Released,
    /// An atomic claim whose worker has died.
    RolledBack,
    Answer(Status, Option<TaskId>),
}

/// What the latest request with the key did with it.
#[derive(Clone, Copy)]
enum Use {
    Replayed(Request),
    OtherBody(Request),
    /// It saved its own answer over this one.
    Overwritten,
}

/// Each key, with any request that it has turned away under it. `None` if the store is given no key to keep.
pub(super) fn table(side: &SideView, beats: usize, now: Time) -> Option<Table> {
    let mut keys = side.files_keys().then(|| Keys {
        side,
        entries: Vec::new(),
        latest: BTreeMap::new(),
        servers: FxHashMap::default(),
    })?;
    side.events_within(beats).for_each(|event| keys.observe(event));
    let has_owners = keys.entries.iter().any(|entry| entry.owner != keys.entries[0].owner);
    let rows =
        |entry: &Entry| [Some(entry.row(side, has_owners, now)), entry.waiter(side, beats, now), entry.mismatch(side)];
    Some(Table::new("receipts", keys.entries.iter().flat_map(rows).flatten().collect()))
}

struct Keys<'a> {
    side: &'a SideView,
    entries: Vec<Entry<'a>>,
    /// For each service, key and owner, the last entry on each server.
    latest: BTreeMap<(Name, Key, Option<&'a str>), BTreeMap<Server, usize>>,
    servers: FxHashMap<Request, Server>,
}

impl Keys<'_> {
    fn observe(&mut self, event: &Event) {
        let Kind::Store(request, happening) = event.kind else { return };
        let service = self.side.trace().service(event.origin());
        let (settings, by) = (&service.store, (event.operation, request));
        match happening {
            StoreEvent::Began { server, .. } => drop(self.servers.insert(by, server)),
            StoreEvent::Wiped(server) => {
                for entry in self.entries.iter_mut().filter(|it| (it.service.name, it.server) == (service.name, server))
                {
                    entry.is_wiped |= entry.stands(event.at);
                }
            }
            _ => {}
        }
        let Some(key) = self.side.request(event.operation, request).and_then(|it| it.message.key()) else { return };
        let owner = settings.receipt_owner(self.side.trace().operation(event.operation).account.as_str());
        let latest = self.latest.entry((service.name, key, owner)).or_default();

        let saved = match happening {
            StoreEvent::Claimed => Some((Content::Claim, settings.claim_lasts())),
            StoreEvent::ReceiptSaved { status, id } => Some((Content::Answer(status, id), settings.ttl)),
            _ => None,
        };
        if let Some((content, life)) = saved {
            let (server, expires) = (self.servers.get(&by).copied().unwrap_or_default(), event.at + life);
            let entry =
                Entry { service, server, owner, key, by, content, expires, is_wiped: false, used: None, blocked: None };
            // What was lost stays in view, because its loss is why this one is saved.
            match latest.get(&server).map(|index| &mut self.entries[*index]) {
                Some(old) if old.stands(event.at) || old.content == Content::Released => {
                    let was_anothers = old.by != by && matches!(old.content, Content::Answer(..));
                    let used = if was_anothers { Some(Use::Overwritten) } else { old.used };
                    *old = Entry { used, blocked: old.blocked, ..entry };
                }
                _ => {
                    latest.insert(server, self.entries.len());
                    self.entries.push(entry);
                }
            }
            return;
        }
        // A request that starts no work names no server, so its answer must say which entry it met.
        let changed = |index: &usize| Some((*index, self.entries[*index].after(happening, by, event.at)?));
        if let Some((index, entry)) = latest.values().find_map(changed) {
            self.entries[index] = entry;
        }
    }
}

impl Entry<'_> {
    fn stands(&self, now: Time) -> bool {
        !self.is_wiped
            && !matches!(self.content, Content::Released | Content::RolledBack)
            && !self.expires.has_passed(now)
    }

    /// `None` if the event is not about this entry.
    fn after(mut self, event: StoreEvent, by: Request, now: Time) -> Option<Self> {
        match (event, self.content) {
            _ if !self.stands(now) => return None,
            (StoreEvent::Replayed { reply, .. }, content) if content == Content::Answer(reply.status, reply.id) => {
                self.used = Some(Use::Replayed(by));
            }
            (StoreEvent::Refused(Refusal::OtherText), _) => self.used = Some(Use::OtherBody(by)),
            (StoreEvent::Refused(Refusal::Claimed), Content::Claim | Content::Abandoned) => {
                self.blocked = Some([by, self.by]);
            }
            (StoreEvent::Crashed(_), Content::Claim) if self.by == by => self.content = Content::Abandoned,
            (StoreEvent::Released, Content::Claim) if self.by == by => self.content = Content::Released,
            (StoreEvent::Released, Content::Abandoned) if self.by == by => self.content = Content::RolledBack,
            _ => return None,
        }
        Some(self)
    }

    fn row(&self, side: &SideView, has_owners: bool, now: Time) -> TableRow {
        let is_atomic = self.service.store.receipts == Receipts::Atomic;
        let is_anothers = |request| origin(request) != origin(self.by) && side.knows(Fact::Intent);
        let row = TableRow::new(RowState::Committed, self.name(side, has_owners));
        let mut row = TableRow { colour: Some(tone::of_key(self.key)), ..row.with_value(self.value(side)) };
        let (state, tone, note) = match (self.content, self.used) {
            _ if self.is_wiped => (RowState::Removed, Tone::Bad, "lost"),
            (Content::Released | Content::RolledBack, _) if is_atomic => {
                (RowState::Removed, Tone::Caution, "rolled back")
            }
            (Content::Released, _) => (RowState::Removed, Tone::Caution, "released"),
            _ if self.expires.has_passed(now) => (RowState::Removed, Tone::Bad, "expired"),
            (Content::Claim, _) if is_atomic => (RowState::Uncommitted, Tone::Caution, "not committed"),
            (Content::Abandoned, _) => (RowState::Wrong, Tone::Bad, "never released"),
            (_, Some(Use::Overwritten)) => (RowState::Wrong, Tone::Bad, "saved twice"),
            (_, Some(Use::Replayed(to))) if is_anothers(to) => {
                return row.with_note(Tone::Bad, &format!("replayed to {}", side.sender(to.0, to.1)), "replayed");
            }
            (_, Some(Use::Replayed(_))) => (RowState::Committed, Tone::Good, "replayed"),
            _ if self.expires < Time::NEVER => {
                return row.with_note(Tone::Faint, &format!("{} left", (self.expires - now).spoken()), "");
            }
            _ => return row,
        };
        row.mark(state, tone, note, note);
        row
    }

    fn name(&self, side: &SideView, has_owners: bool) -> String {
        let service = (side.trace().services().len() > 1).then(|| format!("{} ", clip(&self.service.label, 10)));
        let server = self.service.store.spreads_receipts().then(|| format!("server {} ", self.server.0 + 1));
        let owner = self.owner.filter(|_| has_owners).map(|owner| format!("{}: ", clip(owner, 8)));
        [service, server, owner, Some(side.key_name(self.key))].into_iter().flatten().collect()
    }

    fn value(&self, side: &SideView) -> FullAndBrief {
        match self.content {
            _ if let Some(Use::OtherBody(_)) = self.used => body(side, self.by, "reworded body"),
            Content::Answer(status, None) => FullAndBrief::new(status.to_string(), status.to_string()),
            Content::Answer(status, Some(id)) => {
                let (name, title) = (side.task_name(origin(self.by), id), side.task_title(origin(self.by), id));
                FullAndBrief::new(format!("{status}, {name}"), title.map_or(&name, |title| &title.brief))
            }
            _ => FullAndBrief::new(format!("claimed by {}", side.sender(self.by.0, self.by.1)), "claim"),
        }
    }

    /// The last request that found the key claimed.
    fn waiter(&self, side: &SideView, beats: usize, now: Time) -> Option<TableRow> {
        let [(operation, request), holder] = self.blocked?;
        let call = side.request(operation, request)?.call;
        let has_ended = side.events_within(beats).any(|event| {
            event.operation == operation
                && matches!(event.kind, Kind::Client(it, ClientEvent::Ended { .. }) if it == call)
        });
        let is_held = self.stands(now) && matches!(self.content, Content::Claim | Content::Abandoned);
        let (state, verb, note) = match (is_held, has_ended) {
            (true, false) => (RowState::Waiting, "waits for", "409"),
            (true, true) => (RowState::Rejected, "blocked by", "409"),
            (false, _) => (RowState::Past, "got 409 during", ""),
        };
        let value = format!("{verb} {}", side.sender(holder.0, holder.1));
        let row = TableRow::new(state, side.sender(operation, request)).with_value(FullAndBrief::new(&value, &value));
        Some(row.with_note(Tone::Caution, note, ""))
    }

    /// The last request that brought the key with another body.
    fn mismatch(&self, side: &SideView) -> Option<TableRow> {
        let Some(Use::OtherBody(other)) = self.used else { return None };
        let row = TableRow::new(RowState::Rejected, side.sender(other.0, other.1));
        Some(row.with_value(body(side, other, "a different body")).with_note(Tone::Caution, "422", "422"))
    }
}

fn origin((operation, request): Request) -> Origin {
    Origin { operation, part: request.part() }
}

/// What a request carried. The words of a reworded one are not known.
fn body(side: &SideView, (operation, request): Request, if_reworded: &str) -> FullAndBrief {
    if side.request(operation, request).is_some_and(|sent| side.is_reworded(sent)) {
        return FullAndBrief::new(if_reworded, if_reworded);
    }
    // The step comes first, since that is often all that differs.
    let step = request.part().map(|part| format!("{}: ", side.scenario().part_name(part)));
    let text = step.unwrap_or_default() + &side.trace().operation(operation).title;
    FullAndBrief::new(format!("for “{}”", clip(&text, WIDEST_TEXT)), format!("“{}”", clip(&text, 16)))
}
