//! The stored form of every event. Each name here is documented in docs/trace-format.md.

use serde::{Deserialize, Serialize};

use super::value::{
    Call, Callers, Code, FaultName, Flag, Id, Key, Micros, Naming, Number, Numbering, Operation, PlaceName, Request,
    Server, StepName, Text, ToldName, Wire, wire_enum,
};
use crate::base::error::Result;
use crate::engine::event::{
    self, ClientEvent, DatabaseEvent, Kind, Origin, ProgramEvent, RequestId, StoreEvent, TransportEvent,
};
use crate::engine::scenario::Time;
use crate::engine::scenario::program::Location;

#[derive(Serialize, Deserialize)]
#[serde(expecting = "an event")]
pub(crate) struct Event {
    at_us: u64,
    operation: Operation,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    step: Option<StepName>,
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
        Reached { line: Number, called_from: Callers } =
            [ClientEvent::Program(ProgramEvent::Reached(Location { line, callers: called_from }))],
        CrashPoint { place: PlaceName, number: Number, crashes: Flag } =
            [ClientEvent::Program(ProgramEvent::CrashPoint { place, number, crashes })],
        Printed { text: Text } = [ClientEvent::Program(ProgramEvent::Printed(text))],
        Raised { text: Text } = [ClientEvent::Program(ProgramEvent::Raised(text))],
        RelayCrashed = [ClientEvent::Program(ProgramEvent::RelayCrashed)],
        Database { action: Database } = [ClientEvent::Program(ProgramEvent::Database(action))],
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
        Unsent { request: Request } = [ClientEvent::Unsent { request }],
        Reset { request: Request } = [ClientEvent::Reset { request }],
        Hedging = [ClientEvent::Hedging],
        HedgeDenied = [ClientEvent::HedgeDenied],
        AwaitingOther { timeout_us: Micros } = [ClientEvent::AwaitingOther { timeout: timeout_us }],
        Breaker { change: BreakerChange } = [ClientEvent::Breaker(change)],
        TimedOut { cutoff: Cutoff } = [ClientEvent::TimedOut(cutoff)],
        Waiting { wait_us: Micros, pause: Pause } = [ClientEvent::Waiting { wait: wait_us, pause }],
        StepBegan = [ClientEvent::StepBegan],
        StepEnded { told: ToldName, id: Option<Id>, ending: Ending, in_doubt: Flag } =
            [ClientEvent::StepEnded { told, id, ending, in_doubt }],
        Checkpointed = [ClientEvent::Checkpointed],
        PassedOver = [ClientEvent::PassedOver],
        Undoing { resumed: Flag } = [ClientEvent::Undoing { resumed }],
        Ended { told: ToldName, id: Option<Id>, ending: Ending, in_doubt: Flag } =
            [ClientEvent::Ended { told, id, ending, in_doubt }],
        DeadLettered = [ClientEvent::DeadLettered],
    }

    #[serde(tag = "event")]
    enum Transport for TransportEvent {
        Departed { call: Call, sender: Sender, message: Message, fault: Option<FaultName>, trip_us: Micros } =
            [TransportEvent::Departed { call, sender, message, fault, trip: trip_us }],
        RequestLost = [TransportEvent::RequestLost],
        ConnectionRefused = [TransportEvent::ConnectionRefused],
        ConnectionReset = [TransportEvent::ConnectionReset],
        Replied { reply: Reply, trip_us: Micros } = [TransportEvent::Replied { reply, trip: trip_us }],
        ReplyLost = [TransportEvent::ReplyLost],
        ReplyDiscarded { reply: Reply } = [TransportEvent::ReplyDiscarded(reply)],
        ProxyAbsorbed { reply: Reply } = [TransportEvent::ProxyAbsorbed(reply)],
        ProxyIgnored { reply: Reply } = [TransportEvent::ProxyIgnored(reply)],
        ProxyTimedOut = [TransportEvent::ProxyTimedOut],
        ProxyAnswered { status: Code } = [TransportEvent::ProxyAnswered(status)],
    }

    #[serde(tag = "event")]
    enum Store for StoreEvent {
        Arrived = [StoreEvent::Arrived],
        Queued { ahead: Number } = [StoreEvent::Queued { ahead }],
        Dequeued { waited_us: Micros } = [StoreEvent::Dequeued { waited: waited_us }],
        Refused { refusal: Refusal } = [StoreEvent::Refused(refusal)],
        Expired { expiry: Expiry, server: Server } = [StoreEvent::Expired(expiry, server)],
        Dropped = [StoreEvent::Dropped],
        Replayed {
            reply: Reply,
            saved_for: Operation,
            #[serde(default, skip_serializing_if = "Option::is_none")]
            saved_for_step: Option<StepName>
        } = [StoreEvent::Replayed { reply, saved_for: Origin { operation: saved_for, part: saved_for_step } }],
        Looked { finding: Finding } = [StoreEvent::Looked(finding)],
        Began { key_check: KeyCheck, server: Server, work_us: Micros } =
            [StoreEvent::Began { key: key_check, server, work: work_us }],
        Claimed = [StoreEvent::Claimed],
        Released = [StoreEvent::Released],
        ReceiptSaved { status: Code, id: Option<Id> } = [StoreEvent::ReceiptSaved { status, id }],
        Wrote { effect: WriteEffect, stale: Flag } = [StoreEvent::Wrote { effect, stale }],
        Undid { writes: Number } = [StoreEvent::Undid { writes }],
        Read = [StoreEvent::Read],
        Emailed = [StoreEvent::Emailed],
        EmailDropped = [StoreEvent::EmailDropped],
        EmailUnconfirmed = [StoreEvent::EmailUnconfirmed],
        Failed { breakdown: Breakdown } = [StoreEvent::Failed(breakdown)],
        Crashed { moment: Moment } = [StoreEvent::Crashed(moment)],
        Wiped { server: Server } = [StoreEvent::Wiped(server)],
    }

    #[serde(tag = "type")]
    enum Database for DatabaseEvent {
        Got { key: Text, value: Option<Text> } = [DatabaseEvent::Got { key, value }],
        Scanned { prefix: Text, rows: Number } = [DatabaseEvent::Scanned { prefix, rows }],
        Put { key: Text, value: Text } = [DatabaseEvent::Put { key, value }],
        Inserted { key: Text, value: Text } = [DatabaseEvent::Inserted { key, value }],
        NotInserted { key: Text } = [DatabaseEvent::NotInserted { key }],
        Deleted { key: Text } = [DatabaseEvent::Deleted { key }],
        Wrote = [DatabaseEvent::Wrote],
        Began = [DatabaseEvent::Began],
        Committed = [DatabaseEvent::Committed],
        RolledBack = [DatabaseEvent::RolledBack],
        Blocked { key: Text } = [DatabaseEvent::Blocked { key }],
        Deadlocked { key: Text } = [DatabaseEvent::Deadlocked { key }],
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
    Cause { First, Rerun, Again, VisibilityTimeout }
    JournalNote { Absent, Unknown, Confirmed }
    Cutoff { Timeout, Deadline }
    BreakerChange { Opened, Trial, Closed }
    Pause { Backoff, RetryAfter, Sleep }
    Ending {
        Succeeded, Replayed, Leaked, Found, Confirmed, AcceptedAlready, NotRetried, OutOfAttempts, Stopped, Blocked,
        Deadline, BudgetSpent, BreakerOpen, Crashed, StepsDone, StepFailed, RolledBack, UndoFailed, AlreadyRunning,
        Returned, RaisedFailed, Raised, Hung
    }
    Sender { Client, Proxy, Network }
    ReplySource { Fresh, Receipt, AnotherAccountsReceipt }
    Refusal {
        Outage, QueueFull, Throttled, BlankTitle, EmptyKey, Forbidden, OtherText, Claimed, NoSuchRecord, RecordExists,
        VersionChanged, Fenced, Rejected, AlreadyUndone
    }
    Expiry { Receipt, Lease }
    KeyCheck { New, NoKey, Unkeyed, NoReceipts }
    Moment { BeforeWrite, AfterWrite }
}

impl Wire for Event {
    type Inner = event::Event;

    fn pack(event: event::Event, names: &Naming) -> Self {
        let lane = match event.kind {
            Kind::Client(call, event) => {
                Lane::Client { call: Wire::pack(call, names), event: Wire::pack(event, names) }
            }
            Kind::Transport(request, event) => Lane::Transport(Wire::pack((request, event), names)),
            Kind::Store(request, event) => Lane::Store(Wire::pack((request, event), names)),
        };
        Self {
            at_us: event.at.micros(),
            operation: Wire::pack(event.operation, names),
            step: Wire::pack(event.part, names),
            lane,
        }
    }

    fn unpack(self, names: &Numbering) -> Result<event::Event> {
        let mut kind = match self.lane {
            Lane::Client { call, event } => Kind::Client(call.unpack(names)?, event.unpack(names)?),
            Lane::Transport(wire) => wire.unpack(names).map(|(request, event)| Kind::Transport(request, event))?,
            Lane::Store(wire) => wire.unpack(names).map(|(request, event)| Kind::Store(request, event))?,
        };
        // The file gives an event's step once, and a request's number alone.
        let part = self.step.unpack(names)?;
        if let Kind::Transport(request, _)
        | Kind::Store(request, _)
        | Kind::Client(
            _,
            ClientEvent::Sent { request, .. }
            | ClientEvent::Heard { request, .. }
            | ClientEvent::Ignored { request, .. }
            | ClientEvent::Unsent { request }
            | ClientEvent::Reset { request },
        ) = &mut kind
        {
            *request = request.within(part);
        }
        Ok(event::Event { at: Time::from_micros(self.at_us), operation: self.operation.unpack(names)?, part, kind })
    }
}

impl<E: Wire> Wire for OfRequest<E> {
    type Inner = (RequestId, E::Inner);

    fn pack((request, event): Self::Inner, names: &Naming) -> Self {
        Self { request: Wire::pack(request, names), copy: request.is_copy(), event: E::pack(event, names) }
    }

    fn unpack(self, names: &Numbering) -> Result<Self::Inner> {
        let request = self.request.unpack(names)?;
        Ok((if self.copy { request.copy() } else { request }, self.event.unpack(names)?))
    }
}

impl Wire for Reply {
    type Inner = event::Reply;

    fn pack(event::Reply { status, id, source }: event::Reply, names: &Naming) -> Self {
        Self { status: Wire::pack(status, names), id: Wire::pack(id, names), source: Wire::pack(source, names) }
    }

    fn unpack(self, names: &Numbering) -> Result<event::Reply> {
        let Self { status, id, source } = self;
        Ok(event::Reply { status: status.unpack(names)?, id: id.unpack(names)?, source: source.unpack(names)? })
    }
}
