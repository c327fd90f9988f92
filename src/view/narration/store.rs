//! The store's sentences.

use super::{EventContext, Sentence, aside, context, point, workflow};
use crate::base::text::counted;
use crate::engine::event::{
    Breakdown, Expiry, Finding, KeyCheck, Kind, Moment, Origin, Refusal, Reply, ReplySource, RequestId, Server, Status,
    StoreEvent, WriteEffect,
};
use crate::engine::scenario::settings::{Email, Receipts, ReceiptsIn};
use crate::engine::scenario::{Fault, OperationKind, Span};
use crate::engine::trace::Fact;

pub(super) fn sentence(at: EventContext, request: RequestId, event: StoreEvent) -> Sentence {
    let store = at.store();
    let key = at.key(request);
    match event {
        StoreEvent::Arrived => arrived(at, request),
        StoreEvent::Queued { ahead: 0 } => point("No worker is free, so the request waits. It is first in the queue."),
        StoreEvent::Queued { ahead } => {
            point(format!("No worker is free, so the request waits behind {}.", counted(ahead, "other")))
        }
        StoreEvent::Dequeued { waited } => point(format!("A worker takes it after {} in the queue.", waited.spoken())),
        StoreEvent::Refused(refusal) => {
            point(format!("{} It answers {}.", refused(at, &key, refusal), refusal.status()))
        }
        StoreEvent::Expired(Expiry::Receipt, _) => point(format!("The receipt for {key} has expired.")),
        StoreEvent::Expired(Expiry::Lease, _) => {
            point(format!("The lease on {key} has expired, so its claim is released."))
        }
        StoreEvent::Replayed { reply, saved_for } => point(replayed(at, &key, reply, saved_for)),
        StoreEvent::Looked(Finding::Found(_)) => point("The lookup finds this operation's write: 200."),
        StoreEvent::Looked(Finding::Absent) => point("The lookup does not find the write: 404."),
        StoreEvent::Looked(Finding::Lagging) => point("The write exists, but the lookup cannot see it yet: 404."),
        StoreEvent::Began { key: check, server, work } => point(began(at, request, check, server, work)),
        StoreEvent::Claimed if store.receipts == Receipts::Atomic => aside("Its transaction locks the key."),
        StoreEvent::Claimed => context("It claims the key, so that no other request can use it."),
        StoreEvent::Released if store.receipts == Receipts::Atomic => aside("Its transaction is rolled back."),
        StoreEvent::Released => context("It releases its claim."),
        StoreEvent::ReceiptSaved { status, .. } => receipt_saved(at, &key, status),
        StoreEvent::Wrote { effect, stale } => point(wrote(at, effect, stale)),
        StoreEvent::Undid { writes } => point(workflow::undid(at, writes)),
        StoreEvent::Dropped => point("The reply would arrive too late for the client, so the store drops the request."),
        StoreEvent::Read if !at.side.knows(Fact::Client) => point("The store reads, and changes nothing."),
        StoreEvent::Read => point("The store reads, changes nothing, and answers 200."),
        StoreEvent::Emailed => point(emailed(at)),
        StoreEvent::EmailDropped => point("The email provider has seen this key, so it drops the duplicate."),
        StoreEvent::EmailUnconfirmed => point("Its confirmation is lost, so the outbox resends."),
        StoreEvent::Failed(Breakdown::Error(Moment::BeforeWrite)) => {
            point("The store fails before it saves anything, and answers 500.")
        }
        StoreEvent::Failed(Breakdown::Error(Moment::AfterWrite)) => point("Then it fails, and answers 500."),
        StoreEvent::Failed(Breakdown::EmailUnconfirmed) => {
            point("The email was sent, but its confirmation is lost. The store saves nothing, and answers 500.")
        }
        StoreEvent::Crashed(moment) => point(crashed(at, request, moment)),
        StoreEvent::Wiped(_) => point("The receipts in its memory are gone."),
    }
}

fn arrived(at: EventContext, request: RequestId) -> Sentence {
    match at.request(request) {
        _ if request.is_copy() => point("The copy arrives."),
        Some(late) if late.fault == Some(Fault::DelayRequest) => {
            point(format!("The delayed request arrives, {} after it was sent.", (at.event.at - late.at).spoken()))
        }
        _ => aside("The request arrives."),
    }
}

fn refused(at: EventContext, key: &str, refusal: Refusal) -> String {
    let record = at.record();
    match refusal {
        Refusal::Outage => "The store is down.".to_owned(),
        Refusal::QueueFull => "The store has no free worker, and no room in its queue.".to_owned(),
        Refusal::Throttled => "The store has a rate limit, and this account is over it.".to_owned(),
        Refusal::Forbidden => "The client has no permission to do this. A retry cannot fix that.".to_owned(),
        Refusal::BlankTitle => "The store rejects the empty title. A retry cannot fix that.".to_owned(),
        Refusal::EmptyKey => "The store does not accept an empty key.".to_owned(),
        Refusal::OtherText => format!("The store has seen {key} with a different body."),
        Refusal::Claimed => format!("The store finds that {key} is still claimed."),
        Refusal::Rejected => "The store rejects the request permanently. A retry cannot fix that.".to_owned(),
        Refusal::AlreadyUndone => {
            "The store has a cancellation marker for this step, so it blocks the late write.".to_owned()
        }
        Refusal::NoSuchRecord => format!("The store no longer has {record}."),
        Refusal::RecordExists => format!("The store already has {record}."),
        Refusal::VersionChanged => format!("The store has a newer version of {record} than the client read."),
        Refusal::Fenced => format!("The store has a newer version of {record}, so it rejects this write."),
    }
}

fn replayed(at: EventContext, key: &str, reply: Reply, owner: Origin) -> String {
    let answer = reply.id.map_or_else(|| reply.status.to_string(), |id| at.task_name(id));
    let saved_for = owner.operation;
    match reply.source {
        ReplySource::AnotherAccountsReceipt => {
            format!("The receipt for {key} belongs to another account. The store returns that account's {answer}.")
        }
        _ if saved_for != at.event.operation && at.side.knows(Fact::Intent) => {
            let owner = at.side.operation_name(saved_for);
            format!("The receipt for {key} belongs to {owner}. The store replays that reply and saves nothing.")
        }
        _ if let Some(remark) = workflow::replayed(at, key, &answer, reply, owner) => remark,
        _ if !reply.status.is_success() => {
            format!("The receipt for {key} holds a {answer}, so the store replays that error.")
        }
        _ if at.beat.outcome.writes == 0 && at.side.knows(Fact::Intent) => {
            format!("The receipt for {key} says {answer}, so the store replays it. But nothing was ever saved.")
        }
        _ => format!("The store has a receipt for {key}, so it returns {answer} again and saves nothing."),
    }
}

fn began(at: EventContext, request: RequestId, check: KeyCheck, Server(server): Server, work: Span) -> String {
    let store = at.store();
    let key = at.key(request);
    let start = match check {
        KeyCheck::New if at.beat_has(|kind| matches!(kind, Kind::Store(_, StoreEvent::Expired(..)))) => {
            "The key now looks new, so the store starts work.".to_owned()
        }
        KeyCheck::New if store.spreads_receipts() => {
            format!("Server {} has no receipt for {key} in its own memory, so it starts work.", server + 1)
        }
        KeyCheck::New => format!("The store has no receipt for {key}, so it starts work."),
        _ if !at.side.has_keys() && at.operation().kind != OperationKind::Read => {
            if request.number() == 1 && !request.is_copy() {
                "The store receives the request and starts work.".to_owned()
            } else {
                "The store cannot tell a retry from a new request, so it starts work.".to_owned()
            }
        }
        KeyCheck::NoKey => "With no key, the store cannot tell a retry from a new request. It starts work.".to_owned(),
        KeyCheck::Unkeyed if at.endpoint().kind == OperationKind::Read => {
            "A read needs no key. The store starts work.".to_owned()
        }
        KeyCheck::Unkeyed => "This endpoint does not accept a key. The store starts work.".to_owned(),
        KeyCheck::NoReceipts => format!("The store keeps no receipts, so it ignores {key} and starts work."),
    };
    if at.fault(request) == Some(Fault::SlowWrite) {
        format!("{start} The work is slow, and will take {}.", work.spoken())
    } else {
        start
    }
}

fn receipt_saved(at: EventContext, key: &str, status: Status) -> Sentence {
    let wrote = at.beat_has(|kind| matches!(kind, Kind::Store(_, StoreEvent::Wrote { .. } | StoreEvent::Undid { .. })));
    let crashed = at.beat_has(|kind| matches!(kind, Kind::Store(_, StoreEvent::Crashed(_))));
    match at.store().receipts {
        _ if !status.is_success() => point(format!("The {status} is saved as the receipt for {key}.")),
        _ if !wrote => point("It saves a receipt that says \"success\" before it does the write."),
        Receipts::Atomic if at.store().email == Email::Outbox => {
            let committed = format!("The receipt for {key} was in the same commit.");
            if crashed { point(committed) } else { context(committed) }
        }
        Receipts::Atomic if crashed => point(format!("The receipt for {key} is committed with the write.")),
        Receipts::Atomic => context(format!("The receipt for {key} is committed with the write.")),
        _ => context(format!("Then it saves the receipt for {key}.")),
    }
}

fn wrote(at: EventContext, effect: WriteEffect, stale: bool) -> String {
    let (record, is_repeat) = (at.record(), at.beat.outcome.writes > 1);
    let write = match effect {
        _ if let Some(tool) = at.tool() => format!("The store runs {tool}."),
        WriteEffect::Created(id) => format!("The store saves {}.", at.task_name(id)),
        WriteEffect::Added | WriteEffect::Replaced => format!("The store sets {record} to {}.", at.title()),
        WriteEffect::Updated { version } => format!("The store updates {record} to version {version}."),
        WriteEffect::Edited(id) => format!("The store edits {}.", at.task_name(id)),
        WriteEffect::Removed => format!("The store deletes {record}."),
    };
    let remark = match effect {
        _ if stale => " This overwrites a newer write.",
        _ if !is_repeat => "",
        WriteEffect::Created(_) if at.event.part.is_some() => " It is a duplicate: this step was already done.",
        WriteEffect::Created(_) => " It is a duplicate: this operation was already saved.",
        WriteEffect::Updated { .. } => " The same update has now been applied again.",
        _ => " It has made this same change before.",
    };
    write + remark
}

fn emailed(at: EventContext) -> &'static str {
    let events = at.side.events_of(at.beat);
    let later = events.skip_while(|event| !std::ptr::eq(*event, at.event)).skip(1);
    let still_to_send = later.filter(|event| matches!(event.kind, Kind::Store(_, StoreEvent::Emailed))).count();
    match at.store().email {
        _ if at.beat.outcome.emails as usize > still_to_send + 1 => "The email is sent again.",
        Email::Inline => "The store sends the email before it saves anything.",
        Email::Outbox => "After the commit, its outbox sends the email.",
        Email::AfterWrite | Email::None => "Then it sends the email.",
    }
}

fn crashed(at: EventContext, request: RequestId, moment: Moment) -> String {
    let store = at.store();
    let has_key = at.endpoint().takes_key() && at.request(request).is_some_and(|it| it.message.key().is_some());
    let left = match (store.receipts, moment) {
        _ if !has_key || store.receipts_in == ReceiptsIn::Memory => "",
        (Receipts::Claim, _) => " Its claim stays.",
        (Receipts::BeforeWrite, Moment::BeforeWrite) => " Its receipt still says \"success\".",
        (Receipts::AfterWrite, Moment::AfterWrite) => " No receipt was saved.",
        _ => "",
    };
    match moment {
        Moment::BeforeWrite => format!("The worker crashes before the write is committed, and sends no reply.{left}"),
        Moment::AfterWrite if store.email == Email::AfterWrite => {
            format!("Then the worker crashes, before it sends the email.{left}")
        }
        Moment::AfterWrite => format!("Then the worker crashes, and sends no reply.{left}"),
    }
}
