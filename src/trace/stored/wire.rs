//! The stored form of every event. Each name here is documented in docs/trace-format.md.

use serde::{Deserialize, Serialize};

use super::value::{
    Call, Code, FaultName, Flag, Id, Key, KeysByName, Micros, Number, Operation, Origin, Request, Server, ToldName,
    Wire, wire_enum,
};
use crate::error::Result;
use crate::event::{self, ClientEvent, KeyNames, Kind, RequestId, StoreEvent, TransportEvent};
use crate::scenario::Time;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an event")]
pub(crate) struct Event {
    at_us: u64,
    operation: Operation,
    #[serde(flatten)]
    lane: Lane,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "lane", rename_all = "kebab-case")]
enum Lane {
    Client {
        call: Call,
        #[serde(flatten)]
        event: Client,
    },
    Transport(OfRequest<Transport>),
    Store(OfRequest<Store>),
}

#[derive(Serialize, Deserialize)]
struct OfRequest<E> {
    request: Request,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    copy: bool,
    #[serde(flatten)]
    event: E,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Reply {
    status: Code,
    id: Option<Id>,
    source: ReplySource,
}

wire_enum! {
    #[serde(tag = "event")]
    enum Client for ClientEvent {
        Called { cause: Cause } = [ClientEvent::Called(cause)],
        JournalRead { note: JournalNote } = [ClientEvent::JournalRead(note)],
        Noted { note: JournalNote } = [ClientEvent::Noted(note)],
        Attempted { attempt: Number } = [ClientEvent::Attempted { number: attempt }],
        Asking { wait_us: Micros } = [ClientEvent::Asking { wait: wait_us }],
        Asked { finding: Finding } = [ClientEvent::Asked(finding)],
        Reading = [ClientEvent::Reading],
        Read { version: Option<Number> } = [ClientEvent::Read { version }],
        Sent { request: Request, message: Message, timeout_us: Micros } =
            [ClientEvent::Sent { request, message, timeout: timeout_us }],
        Heard { request: Request, reply: Reply } = [ClientEvent::Heard { request, reply }],
        Ignored { request: Request, reply: Reply } = [ClientEvent::Ignored { request, reply }],
        TimedOut { cutoff: Cutoff } = [ClientEvent::TimedOut(cutoff)],
        Waiting { wait_us: Micros, pause: Pause } = [ClientEvent::Waiting { wait: wait_us, pause }],
        Ended { told: ToldName, id: Option<Id>, ending: Ending, in_doubt: Flag } =
            [ClientEvent::Ended { told, id, ending, in_doubt }],
    }

    #[serde(tag = "event")]
    enum Transport for TransportEvent {
        Departed { call: Call, sender: Sender, message: Message, fault: Option<FaultName>, trip_us: Micros } =
            [TransportEvent::Departed { call, sender, message, fault, trip: trip_us }],
        RequestLost = [TransportEvent::RequestLost],
        Replied { reply: Reply, trip_us: Micros } = [TransportEvent::Replied { reply, trip: trip_us }],
        ReplyLost = [TransportEvent::ReplyLost],
        ReplyDiscarded { reply: Reply } = [TransportEvent::ReplyDiscarded(reply)],
        ProxyAbsorbed { reply: Reply } = [TransportEvent::ProxyAbsorbed(reply)],
        ProxyIgnored { reply: Reply } = [TransportEvent::ProxyIgnored(reply)],
        ProxyTimedOut = [TransportEvent::ProxyTimedOut],
    }

    #[serde(tag = "event")]
    enum Store for StoreEvent {
        Arrived = [StoreEvent::Arrived],
        Queued { ahead: Number } = [StoreEvent::Queued { ahead }],
        Dequeued { waited_us: Micros } = [StoreEvent::Dequeued { waited: waited_us }],
        Refused { refusal: Refusal } = [StoreEvent::Refused(refusal)],
        Expired { expiry: Expiry, server: Server } = [StoreEvent::Expired(expiry, server)],
        Replayed { reply: Reply, saved_for: Origin } = [StoreEvent::Replayed { reply, saved_for }],
        Looked { finding: Finding } = [StoreEvent::Looked(finding)],
        Began { key_check: KeyCheck, server: Server, work_us: Micros } =
            [StoreEvent::Began { key: key_check, server, work: work_us }],
        Claimed = [StoreEvent::Claimed],
        Released = [StoreEvent::Released],
        ReceiptSaved { status: Code, id: Option<Id> } = [StoreEvent::ReceiptSaved { status, id }],
        Wrote { effect: WriteEffect, stale: Flag } = [StoreEvent::Wrote { effect, stale }],
        Read = [StoreEvent::Read],
        Emailed = [StoreEvent::Emailed],
        EmailDropped = [StoreEvent::EmailDropped],
        EmailUnconfirmed = [StoreEvent::EmailUnconfirmed],
        Failed { breakdown: Breakdown } = [StoreEvent::Failed(breakdown)],
        Crashed { moment: Moment } = [StoreEvent::Crashed(moment)],
        Wiped { server: Server } = [StoreEvent::Wiped(server)],
    }

    #[serde(tag = "type")]
    enum Message for event::Message {
        Write { key: Option<Key> } = [event::Message::Write(key)],
        Lookup = [event::Message::Lookup],
    }

    #[serde(tag = "type")]
    enum Finding for event::Finding {
        Found { id: Option<Id> } = [event::Finding::Found(id)],
        Absent = [event::Finding::Absent],
        Lagging = [event::Finding::Lagging],
    }

    #[serde(tag = "type")]
    enum WriteEffect for event::WriteEffect {
        Created { id: Id } = [event::WriteEffect::Created(id)],
        Added = [event::WriteEffect::Added],
        Replaced = [event::WriteEffect::Replaced],
        Updated { version: Number } = [event::WriteEffect::Updated { version }],
        Removed = [event::WriteEffect::Removed],
        Edited { id: Id } = [event::WriteEffect::Edited(id)],
    }

    enum Breakdown for event::Breakdown {
        ErrorBeforeWrite = [event::Breakdown::Error(event::Moment::BeforeWrite)],
        ErrorAfterWrite = [event::Breakdown::Error(event::Moment::AfterWrite)],
        EmailUnconfirmed = [event::Breakdown::EmailUnconfirmed],
    }
}

/// The stored forms of enums without fields, whose variants have the inner ones' names today.
macro_rules! wire_words {
    ($($name:ident { $($variant:ident),+ })+) => {
        wire_enum! { $(enum $name for event::$name { $($variant = [event::$name::$variant],)+ })+ }
    };
}

wire_words! {
    Cause { First, Rerun, Again }
    JournalNote { Absent, Unknown, Confirmed }
    Cutoff { Timeout, Deadline }
    Pause { Backoff, RetryAfter }
    Ending {
        Succeeded, Replayed, Leaked, Found, Confirmed, AcceptedAlready, NotRetried, OutOfAttempts, Stopped, Blocked,
        Deadline, BudgetSpent, Crashed
    }
    Sender { Client, Proxy, Network }
    ReplySource { Fresh, Receipt, AnotherAccountsReceipt }
    Refusal {
        Outage, QueueFull, Throttled, BlankTitle, EmptyKey, OtherText, Claimed, NoSuchRecord, RecordExists,
        VersionChanged, Fenced
    }
    Expiry { Receipt, Lease }
    KeyCheck { New, NoKey, Unkeyed, NoReceipts }
    Moment { BeforeWrite, AfterWrite }
}

impl Wire for Event {
    type Inner = event::Event;

    fn pack(event: event::Event, keys: &KeyNames) -> Self {
        let lane = match event.kind {
            Kind::Client(call, event) => Lane::Client { call: Wire::pack(call, keys), event: Wire::pack(event, keys) },
            Kind::Transport(request, event) => Lane::Transport(Wire::pack((request, event), keys)),
            Kind::Store(request, event) => Lane::Store(Wire::pack((request, event), keys)),
        };
        Self { at_us: event.at.micros(), operation: Wire::pack(event.operation, keys), lane }
    }

    fn unpack(self, keys: &KeysByName) -> Result<event::Event> {
        let kind = match self.lane {
            Lane::Client { call, event } => Kind::Client(call.unpack(keys)?, event.unpack(keys)?),
            Lane::Transport(wire) => wire.unpack(keys).map(|(request, event)| Kind::Transport(request, event))?,
            Lane::Store(wire) => wire.unpack(keys).map(|(request, event)| Kind::Store(request, event))?,
        };
        Ok(event::Event { at: Time::from_micros(self.at_us), operation: self.operation.unpack(keys)?, kind })
    }
}

impl<E: Wire> Wire for OfRequest<E> {
    type Inner = (RequestId, E::Inner);

    fn pack((request, event): Self::Inner, keys: &KeyNames) -> Self {
        Self { request: Wire::pack(request, keys), copy: request.is_copy(), event: E::pack(event, keys) }
    }

    fn unpack(self, keys: &KeysByName) -> Result<Self::Inner> {
        let request = self.request.unpack(keys)?;
        Ok((if self.copy { request.copy() } else { request }, self.event.unpack(keys)?))
    }
}

impl Wire for Reply {
    type Inner = event::Reply;

    fn pack(event::Reply { status, id, source }: event::Reply, keys: &KeyNames) -> Self {
        Self { status: Wire::pack(status, keys), id: Wire::pack(id, keys), source: Wire::pack(source, keys) }
    }

    fn unpack(self, keys: &KeysByName) -> Result<event::Reply> {
        let Self { status, id, source } = self;
        Ok(event::Reply { status: status.unpack(keys)?, id: id.unpack(keys)?, source: source.unpack(keys)? })
    }
}
