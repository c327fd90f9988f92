//! The few words that stand for an event on a timeline.

use crate::event::{
    Breakdown, BreakerChange, ClientEvent, Cutoff, Ending, Expiry, Finding, JournalNote, KeyCheck, Kind, Message,
    Moment, Refusal, ReplySource, RequestId, Sender, StoreEvent, TransportEvent, WriteEffect,
};
use crate::input::Word;
use crate::phrase::{Phrase, Tone, Wordings};
use crate::scenario::settings::Receipts;
use crate::scenario::{Fault, Operation, Part, Told};
use crate::text::{WIDEST_TEXT, clip, counted, cut};
use crate::trace::{Fact, SentRequest};
use crate::view::beat::Beat;
use crate::view::side::{Perspective, SideView};
use crate::view::tone;

/// What a note says, in brief and in full.
pub(super) struct Words {
    tone: Tone,
    short: String,
    long: String,
}

impl Words {
    /// After any tag that says whose they are, in full or in brief, while there is room for that.
    pub(super) fn tagged(self, tag: Option<[String; 2]>) -> Wordings {
        let [long, short] = [&self.long, &self.short].map(|text| Phrase::new(self.tone, text));
        let Some([full, brief]) = tag else { return [long, short].into() };
        let after = |tag: String, words: &Phrase| Phrase::new(Tone::Faint, tag).and(words.clone());
        let (full, brief) = (if full == brief { full + " " } else { full + ": " }, brief + " ");
        [after(full.clone(), &long), after(full, &short), after(brief, &short), short].into()
    }
}

fn words(tone: Tone, short: impl Into<String>, long: impl Into<String>) -> Option<Words> {
    Some(Words { tone, short: short.into(), long: long.into() })
}

/// Whether a request says nothing that the arrow from the caller has not just said.
pub(super) fn is_plain_start(side: &SideView, beat: &Beat, request: RequestId) -> bool {
    let begins_call = side.events_of(beat).any(|event| matches!(event.kind, Kind::Client(_, ClientEvent::Called(_))));
    begins_call
        && request.part().is_none()
        && side.request(beat.operation, request).is_some_and(|request| !side.is_reworded(request))
}

pub(super) fn client(side: &SideView, beat: &Beat, part: Option<Part>, event: ClientEvent) -> Option<Words> {
    let is_log = side.perspective() == Perspective::Client;
    match event {
        ClientEvent::JournalRead(JournalNote::Unknown) => words(Tone::Caution, "UNKNOWN", "journal: UNKNOWN"),
        ClientEvent::JournalRead(JournalNote::Confirmed) => words(Tone::Good, "CONFIRMED", "journal: CONFIRMED"),
        ClientEvent::Asking { .. } => words(Tone::Plain, "ask", "asks a person"),
        ClientEvent::Asked(Finding::Found(_)) => words(Tone::Plain, "found", "person: found"),
        ClientEvent::Asked(_) => words(Tone::Plain, "absent", "person: absent"),
        ClientEvent::Read { version: Some(version) } => {
            words(Tone::Plain, format!("read v{version}"), format!("reads version {version}"))
        }
        ClientEvent::Sent { request, message, .. } => {
            let request = side.request(beat.operation, request)?;
            let attempt = request.attempt;
            let what = match message {
                _ if request.is_hedge => return words(Tone::Caution, "hedge", format!("attempt {attempt}, hedge")),
                _ if let Some(part) = request.id.part() => return of_step(side, request, part),
                _ if !is_log && side.is_reworded(request) => {
                    return words(Tone::Caution, "reworded", format!("attempt {attempt}, reworded"));
                }
                _ if !is_log => String::new(),
                Message::Lookup => " sends a lookup".to_owned(),
                Message::Write(_) if !side.trace().endpoint(beat.origin()).takes_key() => String::new(),
                Message::Write(None) => String::new(),
                Message::Write(Some(key)) => format!(" sends {}", side.key_name(key)),
            };
            let tone = message.key().filter(|_| is_log).map_or(Tone::Plain, tone::of_key);
            words(tone, format!("try {attempt}{what}"), format!("attempt {attempt}{what}"))
        }
        ClientEvent::Heard { reply, .. } if is_log => {
            words(Tone::Plain, reply.status.to_string(), format!("hears {}", reply.status))
        }
        ClientEvent::PassedOver => {
            let name = side.scenario().part_name(part?);
            words(Tone::Faint, format!("skip {name}"), format!("passes over {name}"))
        }
        ClientEvent::StepEnded { ending: Ending::BreakerOpen, .. } => {
            words(Tone::Caution, "not sent", "breaker: not sent")
        }
        ClientEvent::Unsent { .. } => words(Tone::Caution, "unsent", "refused: unsent"),
        ClientEvent::Breaker(BreakerChange::Opened) => words(Tone::Caution, "breaker", "breaker opens"),
        ClientEvent::Breaker(BreakerChange::Closed) => words(Tone::Good, "closes", "breaker closes"),
        ClientEvent::Ignored { .. } => words(Tone::Faint, "ignored", "too late: ignored"),
        ClientEvent::TimedOut(Cutoff::Timeout) => words(Tone::Caution, "timeout", "timeout"),
        ClientEvent::TimedOut(Cutoff::Deadline) => words(Tone::Caution, "deadline", "deadline"),
        ClientEvent::Ended { ending: Ending::Crashed, .. } => words(Tone::Bad, "CRASH", "client crashes"),
        ClientEvent::Ended { told, id, .. } => {
            // Its own title would tell it nothing.
            let is_own_title =
                |id| side.task_title(beat.origin(), id).is_some_and(|title| Some(title) == side.title(beat.operation));
            let id = id.filter(|id| told == Told::Done && !is_own_title(*id));
            let id = id.map(|id| format!(": {}", side.task_name(beat.origin(), id)));
            words(tone::of_told(told), told.name(), format!("told {}{}", told.name(), id.unwrap_or_default()))
        }
        _ => None,
    }
}

/// A workflow's request goes by its step's name.
fn of_step(side: &SideView, request: &SentRequest, part: Part) -> Option<Words> {
    let (name, attempt) = (side.scenario().part_name(part), request.attempt);
    let tone = if part.is_undo() || side.is_reworded(request) { Tone::Caution } else { Tone::Plain };
    let short = if attempt == 1 { name.to_string() } else { format!("{name} ×{attempt}") };
    let mut long = if attempt == 1 { name.to_string() } else { format!("{name}, try {attempt}") };
    match request.client_key {
        Some(key) if side.perspective() == Perspective::Client => long += &format!(" sends {}", side.key_name(key)),
        _ if side.is_reworded(request) => long += ", reworded",
        _ => {}
    }
    words(tone, short, long)
}

pub(super) fn transport(side: &SideView, beat: &Beat, event: TransportEvent) -> Option<Words> {
    let beat_has = |wanted| side.events_of(beat).any(|it| matches!(it.kind, Kind::Transport(_, it) if it == wanted));
    match event {
        // All that is seen of a real client is what it sends.
        TransportEvent::Departed { sender: Sender::Client, .. } if !side.knows(Fact::Client) => {
            let operation = side.trace().operation(beat.operation);
            words(Tone::Plain, operation.kind.name(), clip(&operation.title, WIDEST_TEXT))
        }
        TransportEvent::Departed { sender: Sender::Proxy, .. } if beat_has(TransportEvent::ProxyTimedOut) => {
            words(Tone::Caution, "resends", "timeout: resends")
        }
        TransportEvent::Departed { sender: Sender::Proxy, .. } => words(Tone::Caution, "resends", "resends"),
        TransportEvent::ProxyTimedOut if beat.events.len() == 1 => words(Tone::Caution, "timeout", "stops waiting"),
        TransportEvent::ProxyAbsorbed(_) => words(Tone::Faint, "hides it", "hides it"),
        TransportEvent::ProxyIgnored(_) => words(Tone::Caution, "drops it", "too late: drops it"),
        _ => None,
    }
}

pub(super) fn store(side: &SideView, beat: &Beat, request: RequestId, event: StoreEvent) -> Option<Words> {
    let settings = &side.trace().service(beat.origin()).store;
    match event {
        StoreEvent::Queued { ahead } => words(Tone::Caution, "queued", format!("queued behind {ahead}")),
        StoreEvent::Refused(refusal) => refused(refusal),
        StoreEvent::Expired(Expiry::Receipt, _) => words(Tone::Caution, "expired", "receipt expired"),
        StoreEvent::Expired(Expiry::Lease, _) => words(Tone::Caution, "lease over", "lease is over"),
        StoreEvent::Replayed { reply, saved_for } => {
            let is_own = saved_for == beat.origin() && (beat.outcome.writes > 0 || saved_for.is_undo());
            let is_right = reply.source == ReplySource::Receipt
                && reply.status.is_success()
                && (is_own || !side.knows(Fact::Intent));
            let tone = if is_right { Tone::Good } else { Tone::Bad };
            match reply.id {
                Some(id) => {
                    words(tone, format!("replay {id}"), format!("replays {}", side.task_name(beat.origin(), id)))
                }
                None => words(tone, "replay", format!("replays {}", reply.status)),
            }
        }
        StoreEvent::Looked(Finding::Found(_)) => words(Tone::Good, "found", "write found"),
        StoreEvent::Looked(Finding::Absent) => words(Tone::Plain, "not found", "no write found"),
        StoreEvent::Looked(Finding::Lagging) => words(Tone::Caution, "not seen", "too new to see"),
        StoreEvent::Began { .. }
            if side.request(beat.operation, request).is_some_and(|it| it.fault == Some(Fault::SlowWrite)) =>
        {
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
        StoreEvent::Began { .. } if !side.has_keys() => words(Tone::Faint, "starts", "starts work"),
        StoreEvent::Began { key: KeyCheck::NoKey, .. } => words(Tone::Faint, "no key", "no key to check"),
        StoreEvent::Began { key: KeyCheck::Unkeyed, .. } => words(Tone::Faint, "unkeyed", "takes no key"),
        StoreEvent::Began { key: KeyCheck::NoReceipts, .. } => words(Tone::Faint, "key ignored", "keeps no receipts"),
        StoreEvent::ReceiptSaved { status, .. } if !status.is_success() => {
            words(Tone::Caution, format!("saves {status}"), format!("receipt holds {status}"))
        }
        // Whether the receipt outlives a crash is the whole story there.
        StoreEvent::ReceiptSaved { .. }
            if side.events_of(beat).any(|it| matches!(it.kind, Kind::Store(_, StoreEvent::Crashed(_)))) =>
        {
            words(Tone::Good, "+ receipt", "+ receipt")
        }
        StoreEvent::Wrote { effect, stale } => wrote(side, beat, effect, stale),
        StoreEvent::Undid { writes: 0 } => words(Tone::Plain, "none", "nothing to undo"),
        StoreEvent::Undid { writes } => words(Tone::Strong, "undone", format!("undoes {}", counted(writes, "write"))),
        StoreEvent::Dropped => words(Tone::Caution, "dropped", "too late: dropped"),
        StoreEvent::Read => words(Tone::Plain, "read", "reads"),
        StoreEvent::Emailed if beat.outcome.emails > 1 => words(Tone::Bad, "+ email", "+ email"),
        StoreEvent::Emailed => words(Tone::Strong, "+ email", "+ email"),
        StoreEvent::EmailDropped => words(Tone::Good, "no re-email", "repeat email dropped"),
        StoreEvent::Failed(Breakdown::Error(Moment::BeforeWrite)) => words(Tone::Bad, "error", "error, no write"),
        StoreEvent::Failed(Breakdown::Error(Moment::AfterWrite)) => words(Tone::Bad, "error", "error after write"),
        StoreEvent::Failed(Breakdown::EmailUnconfirmed) => words(Tone::Bad, "error", "email unconfirmed"),
        StoreEvent::Crashed(_) => words(Tone::Bad, "CRASH", "worker crashes"),
        StoreEvent::Wiped(_) => words(Tone::Bad, "keys wiped", "receipts wiped"),
        _ => None,
    }
}

fn refused(refusal: Refusal) -> Option<Words> {
    let (short, long) = match refusal {
        Refusal::Outage => ("down", "store is down"),
        Refusal::QueueFull => ("full", "queue is full"),
        Refusal::Throttled => ("throttled", "throttled"),
        Refusal::BlankTitle => ("blank title", "title is blank"),
        Refusal::EmptyKey => ("empty key", "key is empty"),
        Refusal::OtherText => ("other text", "key has other text"),
        Refusal::Claimed => ("key busy", "key is still busy"),
        Refusal::NoSuchRecord => ("no record", "no such record"),
        Refusal::RecordExists => ("exists", "record exists"),
        Refusal::VersionChanged => ("changed", "version changed"),
        Refusal::Rejected => ("rejected", "refused for good"),
        Refusal::AlreadyUndone => ("fenced", "undone: fenced"),
        Refusal::Fenced => ("fenced", "too old: fenced"),
    };
    words(Tone::Caution, short, long)
}

fn wrote(side: &SideView, beat: &Beat, effect: WriteEffect, stale: bool) -> Option<Words> {
    let Operation { record, title, .. } = side.trace().operation(beat.operation);
    let record = clip(record, WIDEST_TEXT);
    let (text, counts_twice) = match effect {
        WriteEffect::Created(id) => (format!("+ {}", side.task_name(beat.origin(), id)), true),
        WriteEffect::Added | WriteEffect::Replaced => (format!("{record}={}", clip(title, 12)), false),
        WriteEffect::Updated { version } => (format!("{record} → v{version}"), true),
        WriteEffect::Edited(id) => (format!("edit {}", side.task_name(beat.origin(), id)), false),
        WriteEffect::Removed => (format!("delete {record}"), false),
    };
    // A long noun gives way to the id, which is what shows a duplicate.
    let short = match effect.id().map(|id| (id, side.task_title(beat.origin(), id))) {
        Some((_, Some(title))) => format!("+ {}", title.brief),
        Some((id, None)) => format!("+ {} {id}", cut(&side.noun(beat.origin()), 7)),
        None => text.clone(),
    };
    if stale {
        words(Tone::Bad, short, format!("{text}: stale"))
    } else if counts_twice && beat.outcome.writes > 1 {
        words(Tone::Bad, short, format!("{text}: duplicate"))
    } else {
        words(Tone::Strong, short, text)
    }
}
