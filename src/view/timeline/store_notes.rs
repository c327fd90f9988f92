//! The few words that stand for an event on a store's lane.

use super::notes::{Words, narrowed, words};
use crate::base::text::phrase::Tone;
use crate::base::text::{WIDEST_TEXT, clip, counted, cut};
use crate::engine::event::{
    Breakdown, Expiry, Finding, KeyCheck, Kind, Moment, Refusal, ReplySource, RequestId, StoreEvent, TaskId,
    WriteEffect,
};
use crate::engine::scenario::settings::Receipts;
use crate::engine::scenario::{Fault, Operation};
use crate::engine::trace::Fact;
use crate::view::beat::Beat;
use crate::view::side::SideView;

pub(super) fn store(side: &SideView, beat: &Beat, request: RequestId, event: StoreEvent) -> Option<Words> {
    let settings = &side.trace().service(beat.origin()).store;
    let has = |is_wanted: fn(StoreEvent) -> bool| {
        side.events_of(beat).any(|it| matches!(it.kind, Kind::Store(_, happening) if is_wanted(happening)))
    };
    match event {
        StoreEvent::Queued { ahead } => words(Tone::Caution, "queued", format!("queued behind {ahead}")),
        StoreEvent::Refused(refusal) => refused(refusal),
        StoreEvent::Expired(Expiry::Receipt, _) => words(Tone::Caution, "expired", "receipt expired"),
        StoreEvent::Expired(Expiry::Lease, _) => words(Tone::Caution, "lease ends", "lease expired"),
        StoreEvent::Replayed { reply, saved_for } => {
            let is_own = saved_for == beat.origin() && (beat.outcome.writes > 0 || saved_for.is_undo());
            let is_right = reply.source == ReplySource::Receipt
                && reply.status.is_success()
                && (is_own || !side.knows(Fact::Intent));
            let tone = if is_right { Tone::Good } else { Tone::Bad };
            match reply.id {
                _ if is_right && side.ack().is_some() => words(tone, "dropped", "duplicate: dropped"),
                Some(id) => {
                    words(tone, format!("replay {id}"), format!("replays {}", side.task_name(beat.origin(), id)))
                }
                None => words(tone, "replay", format!("replays {}", reply.status)),
            }
        }
        StoreEvent::Looked(Finding::Found(_)) => words(Tone::Good, "found", "write found"),
        StoreEvent::Looked(Finding::Absent) => words(Tone::Plain, "not found", "no write found"),
        StoreEvent::Looked(Finding::Lagging) => words(Tone::Caution, "not seen", "not visible yet"),
        StoreEvent::Began { .. } if side.fault(beat.operation, request) == Some(Fault::SlowWrite) => {
            words(Tone::Caution, "slow work", "slow work starts")
        }
        StoreEvent::Began { key: KeyCheck::New, server, .. } => match (settings.receipts, server.0 + 1) {
            (_, server) if settings.spreads_receipts() => {
                words(Tone::Faint, format!("server {server}"), format!("new to server {server}"))
            }
            (Receipts::Claim, _) => words(Tone::Faint, "claim", "claims the key"),
            (Receipts::BeforeWrite, _) => words(Tone::Faint, "receipt", "receipt first"),
            _ => words(Tone::Faint, "new key", "no receipt: new key"),
        },
        // The arrow that has just arrived says as much.
        StoreEvent::Began { .. } if !side.has_keys() && has(|it| matches!(it, StoreEvent::Arrived)) => None,
        StoreEvent::Began { .. } if !side.has_keys() => words(Tone::Faint, "starts", "starts work"),
        StoreEvent::Began { key: KeyCheck::NoKey, .. } => words(Tone::Faint, "no key", "no key to check"),
        StoreEvent::Began { key: KeyCheck::Unkeyed, .. } => words(Tone::Faint, "no key", "accepts no key"),
        StoreEvent::Began { key: KeyCheck::NoReceipts, .. } => words(Tone::Faint, "key ignored", "keeps no receipts"),
        StoreEvent::ReceiptSaved { status, .. } if !status.is_success() => {
            words(Tone::Caution, format!("saves {status}"), format!("receipt holds {status}"))
        }
        // Whether the receipt outlives a crash is the whole story there.
        StoreEvent::ReceiptSaved { .. } if has(|it| matches!(it, StoreEvent::Crashed(_))) => {
            words(Tone::Good, "+ receipt", "+ receipt")
        }
        // Work that outlasts the timeout is retried before its receipt exists.
        StoreEvent::ReceiptSaved { .. }
            if settings.receipts == Receipts::AfterWrite && settings.work > side.scenario().settings.client.timeout =>
        {
            words(Tone::Plain, "+ receipt", "+ receipt")
        }
        StoreEvent::Wrote { effect, stale } => wrote(side, beat, effect, stale),
        StoreEvent::Undid { writes: 0 } => words(Tone::Plain, "no write", "nothing to cancel"),
        StoreEvent::Undid { writes } => match side.undone_in(beat)[..] {
            [id] => {
                let long = format!("- {}: cancelled", side.task_name(beat.origin(), id));
                numbered(Tone::Strong, '-', &side.noun(beat.origin()), id, long)
            }
            _ => words(Tone::Strong, format!("{writes} undone"), format!("{} cancelled", counted(writes, "write"))),
        },
        StoreEvent::Dropped => words(Tone::Caution, "dropped", "too late: dropped"),
        StoreEvent::Read => words(Tone::Plain, "read", "reads"),
        StoreEvent::Emailed if beat.outcome.emails > 1 => words(Tone::Bad, "+ email", "+ email"),
        StoreEvent::Emailed => words(Tone::Strong, "+ email", "+ email"),
        StoreEvent::EmailDropped => words(Tone::Good, "no email", "duplicate email dropped"),
        StoreEvent::Failed(Breakdown::Error(Moment::BeforeWrite)) => words(Tone::Bad, "error", "error, no write"),
        StoreEvent::Failed(Breakdown::Error(Moment::AfterWrite)) => words(Tone::Bad, "error", "error after write"),
        StoreEvent::Failed(Breakdown::EmailUnconfirmed) => words(Tone::Bad, "error", "email unconfirmed"),
        StoreEvent::Crashed(_) => words(Tone::Bad, "CRASH", "worker crashes"),
        StoreEvent::Wiped(_) => words(Tone::Bad, "keys lost", "receipts lost"),
        _ => None,
    }
}

fn refused(refusal: Refusal) -> Option<Words> {
    let (short, long) = match refusal {
        Refusal::Outage => ("down", "store is down"),
        Refusal::QueueFull => ("full", "queue is full"),
        Refusal::Throttled => ("throttled", "rate limited"),
        Refusal::Forbidden => ("forbidden", "no permission"),
        Refusal::BlankTitle => ("blank title", "title is blank"),
        Refusal::EmptyKey => ("empty key", "key is empty"),
        Refusal::OtherText => ("text differs", "same key, other text"),
        Refusal::Claimed => ("key busy", "key is still busy"),
        Refusal::NoSuchRecord => ("no record", "no such record"),
        Refusal::RecordExists => ("exists", "record exists"),
        Refusal::VersionChanged => ("changed", "version changed"),
        Refusal::Rejected => ("rejected", "rejected permanently"),
        Refusal::AlreadyUndone => ("blocked", "already cancelled"),
        Refusal::Fenced => ("too old", "too old: blocked"),
    };
    words(Tone::Caution, short, long)
}

fn wrote(side: &SideView, beat: &Beat, effect: WriteEffect, stale: bool) -> Option<Words> {
    let Operation { record, title, .. } = side.trace().operation(beat.operation);
    // An agent's tool is named for what it does.
    let is_tool = record == title;
    let record = clip(record, WIDEST_TEXT);
    let (text, counts_twice) = match effect {
        WriteEffect::Created(id) => (format!("+ {}", side.task_name(beat.origin(), id)), true),
        WriteEffect::Added | WriteEffect::Replaced | WriteEffect::Removed if is_tool => (record.clone(), false),
        WriteEffect::Added | WriteEffect::Replaced => (format!("{record}={}", clip(title, 12)), false),
        WriteEffect::Updated { version } if is_tool => (format!("writes v{version}"), true),
        WriteEffect::Updated { version } => (format!("{record} → v{version}"), true),
        WriteEffect::Edited(id) => (format!("edit {}", side.task_name(beat.origin(), id)), false),
        WriteEffect::Removed => (format!("delete {record}"), false),
    };
    let (tone, long) = if stale {
        (Tone::Bad, format!("{text}: stale"))
    } else if counts_twice && beat.outcome.writes > 1 {
        (Tone::Bad, format!("{text}: duplicate"))
    } else {
        (Tone::Strong, text.clone())
    };
    match effect.id().map(|id| (id, side.task_title(beat.origin(), id))) {
        Some((_, Some(title))) => words(tone, format!("+ {}", title.brief), long),
        Some((id, None)) => numbered(tone, '+', &side.noun(beat.origin()), id, long),
        None if is_tool || !matches!(effect, WriteEffect::Added | WriteEffect::Replaced) => words(tone, text, long),
        None => narrowed(tone, format!("set {record}"), text, long),
    }
}

/// "+ task 2". A long noun gives way to the id, which is what shows a duplicate.
fn numbered(tone: Tone, sign: char, noun: &str, id: TaskId, long: String) -> Option<Words> {
    narrowed(tone, format!("{sign} {noun}"), format!("{sign} {} {id}", cut(noun, 7)), long)
}
