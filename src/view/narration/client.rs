//! The client's sentences. They say only what the client could know.

use super::{EventContext, Sentence, aside, context, point, workflow};
use crate::base::text::{clip, counted};
use crate::engine::event::{
    BreakerChange, CallId, Cause, ClientEvent, Cutoff, Ending, Finding, JournalNote, Kind, Message, Pause, Reply,
    RequestId, Status, TaskId, TransportEvent,
};
use crate::engine::scenario::settings::{Ack, Jitter, KeyPlacement, Names, OnFailure};
use crate::engine::scenario::{Fault, OperationKind, Span, Told};

pub(super) fn sentence(at: EventContext, call: CallId, event: ClientEvent) -> Sentence {
    match event {
        ClientEvent::Called(Cause::First) if at.side.ack() == Some(Ack::Before) => {
            context(format!("{} The client acknowledges the message before it starts work.", start(at)))
        }
        ClientEvent::Called(Cause::First) => context(start(at)),
        ClientEvent::Called(Cause::Rerun) if at.side.ack().is_some() => {
            context("The caller has no ack for the message, so it delivers the message again.")
        }
        ClientEvent::Called(Cause::VisibilityTimeout) => {
            point("The visibility timeout ends with no ack, so the caller delivers the message again.")
        }
        ClientEvent::DeadLettered => {
            point("No delivery succeeded, and none is left. The caller moves the message to the dead-letter queue.")
        }
        ClientEvent::Called(Cause::Rerun) => {
            context("The last call did not report success, so the caller starts a new call.")
        }
        ClientEvent::Program(_) => aside("The program continues."),
        ClientEvent::Called(Cause::Again) => context("The same operation is called again."),
        ClientEvent::JournalRead(JournalNote::Absent) => aside("The journal has no entry, so the call continues."),
        ClientEvent::JournalRead(JournalNote::Unknown) => {
            point("The journal says UNKNOWN: an earlier call may have succeeded.")
        }
        ClientEvent::JournalRead(JournalNote::Confirmed) => point("The journal says CONFIRMED."),
        ClientEvent::Noted(JournalNote::Unknown) => point("The client writes UNKNOWN in its journal."),
        ClientEvent::Noted(JournalNote::Confirmed) => context("The client writes CONFIRMED in its journal."),
        ClientEvent::Noted(JournalNote::Absent) => context("The client removes UNKNOWN from its journal."),
        ClientEvent::Attempted { number } => aside(format!("Attempt {number} begins.")),
        ClientEvent::Asking { wait } => point(format!(
            "The outcome is unknown, so the client asks a person to check. That takes {}.",
            wait.spoken()
        )),
        ClientEvent::Asked(Finding::Found(id)) => point(format!("The person finds {}.", the_write(at, id))),
        ClientEvent::Asked(_) => point("The person finds no write."),
        ClientEvent::Reading => point(format!("The client first reads the version of {}.", at.record())),
        ClientEvent::Read { version: Some(version) } => point(format!("It reads version {version}.")),
        ClientEvent::Read { version: None } => point("The record no longer exists."),
        ClientEvent::Sent { request, message, .. }
            if !at.side.has_keys() && at.request(request).is_some_and(|request| request.is_hedge) =>
        {
            aside(sent(at, call, request, message))
        }
        ClientEvent::Sent { request, message, .. } => point(sent(at, call, request, message)),
        ClientEvent::Heard { request, reply } => point(heard(at, request, reply)),
        ClientEvent::Ignored { reply, .. } if at.earlier().any(|kind| is_crash_of(call, kind)) => {
            point(format!("A {} arrives, but the client has crashed.", reply.status))
        }
        ClientEvent::Ignored { reply, .. } => {
            point(format!("A {} arrives too late: the client has stopped waiting for it.", reply.status))
        }
        ClientEvent::Reset { .. } => point("The client sees the reset. It cannot tell whether the store did the work."),
        ClientEvent::Unsent { .. } => {
            point("The client knows that this request never arrived, so it is safe to retry.")
        }
        ClientEvent::Hedging => point("No reply has come yet, so the client sends a second request: a hedge."),
        ClientEvent::HedgeDenied => point("No reply has come yet, but the retry budget has no token for a hedge."),
        ClientEvent::AwaitingOther { .. } => point("It waits for the other request's reply."),
        ClientEvent::Breaker(BreakerChange::Opened) => point(format!(
            "The circuit breaker opens, and blocks all requests for {}.",
            at.settings().client.breaker_wait.spoken()
        )),
        ClientEvent::Breaker(BreakerChange::Trial) => {
            point("The circuit breaker is half-open: it allows one trial request.")
        }
        ClientEvent::Breaker(BreakerChange::Closed) => {
            point("The trial request got a reply, so the circuit breaker closes.")
        }
        ClientEvent::StepBegan => workflow::began(at),
        ClientEvent::Checkpointed => context("The client saves a checkpoint."),
        ClientEvent::PassedOver => {
            point(format!("The checkpoint shows that {} is done, so the client skips it.", workflow::name(at)))
        }
        ClientEvent::Undoing { resumed } => point(workflow::undoing(at, resumed)),
        ClientEvent::TimedOut(Cutoff::Timeout) => {
            // An ending says what the client makes of it.
            let doubt =
                if at.beat_has(is_ending) { "" } else { " The client cannot tell whether the store did the work." };
            point(format!("No reply in {}: a timeout.{doubt}", at.settings().client.timeout.spoken()))
        }
        ClientEvent::TimedOut(Cutoff::Deadline) => point("The call reaches its deadline before any reply arrives."),
        ClientEvent::Waiting { wait, pause } => point(waiting(at, wait, pause)),
        ClientEvent::StepEnded { told, id, ending, in_doubt } | ClientEvent::Ended { told, id, ending, in_doubt } => {
            point(ended(at, told, id, ending, in_doubt))
        }
    }
}

fn is_ending(kind: Kind) -> bool {
    matches!(kind, Kind::Client(_, ClientEvent::Ended { .. } | ClientEvent::StepEnded { .. }))
}

fn start(at: EventContext) -> String {
    let operations = &at.side.scenario().operations;
    let operation = at.operation();
    let who = if operations.iter().any(|other| other.account != operation.account) {
        format!("Account {}", clip(&operation.account, 16))
    } else if at.settings().names.client != Names::default().client {
        "The client".to_owned()
    } else {
        "The user".to_owned()
    };
    let (title, record) = (at.title(), at.record());
    match operation.kind {
        _ if at.side.scenario().has_steps() => {
            format!("{who} starts {title}, which has {}.", counted(at.side.scenario().steps.len(), "step"))
        }
        _ if let Some(tool) = at.tool() => format!("The client calls {tool}."),
        OperationKind::Create if !operation.has_valid_title() => format!("{who} sends an empty title."),
        OperationKind::Create => format!("{who} wants one {}: {title}.", at.side.noun(at.event.origin())),
        OperationKind::Put => format!("{who} wants to set {record} to {title}."),
        OperationKind::Insert => format!("{who} wants to add {record}: {title}."),
        OperationKind::Delete => format!("{who} wants to delete {record}."),
        OperationKind::Update => format!("{who} wants to update {record} once: {title}."),
        OperationKind::Read => format!("{who} only wants to read: {title}."),
    }
}

fn sent(at: EventContext, call: CallId, request: RequestId, message: Message) -> String {
    let client = &at.settings().client;
    let (attempt, used_by) = at.request(request).map_or((1, None), |it| (it.attempt, it.key_used_by));
    let is_reworded = at.request(request).is_some_and(|request| at.side.is_reworded(request));
    let is_hedge = at.request(request).is_some_and(|request| request.is_hedge);
    let sender = if is_hedge { "The hedge".to_owned() } else { format!("Attempt {attempt}") };
    let sends = sends(at, request);
    let sentence = match message {
        Message::Lookup => return format!("Before it retries, attempt {attempt} checks whether the write exists."),
        Message::Write(_) if !at.side.has_keys() || !at.endpoint().takes_key() => {
            format!("{sender} {sends} the request.")
        }
        Message::Write(None) => return format!("{sender} {sends} the request with no key."),
        Message::Write(Some(key)) => {
            let (key, is_new_call) = (at.side.key_name(key), call > CallId(1));
            match (used_by, client.key) {
                (Some(user), _) if user == at.event.origin() => format!("{sender} {sends} {key} again."),
                (Some(user), _) => {
                    format!("{sender} {sends} {key}, which {} has already used.", workflow::who(at, user))
                }
                (None, KeyPlacement::PerAttempt) if is_new_call || attempt > 1 => {
                    format!("{sender} {sends} {key}. The key is made inside the loop, so it is new each time.")
                }
                (None, KeyPlacement::PerAttempt) => format!("{sender} {sends} {key}, made inside the loop."),
                (None, KeyPlacement::PerCall) if is_new_call => {
                    format!("{sender} {sends} {key}, because a new call makes a new key.")
                }
                (None, KeyPlacement::PerCall) => format!("{sender} {sends} {key}, made before the loop."),
                (None, KeyPlacement::PerOperation) => format!("{sender} {sends} {key}, saved with the operation."),
                (None, KeyPlacement::PerContent) => format!("{sender} {sends} {key}, a hash of the body."),
                (None, KeyPlacement::PerAccount) => format!("{sender} {sends} {key}, made once for the account."),
                (None, KeyPlacement::None) => format!("{sender} {sends} {key}."),
            }
        }
    };
    if is_reworded { sentence + " Its body has changed." } else { sentence }
}

fn heard(at: EventContext, request: RequestId, reply: Reply) -> String {
    let is_lookup = at.request(request).is_some_and(|request| request.message == Message::Lookup);
    match (reply.status, reply.id) {
        (Status::OK, id) if is_lookup => format!("The lookup found {}.", the_write(at, id)),
        (Status::NOT_FOUND, _) if is_lookup => {
            "The lookup found nothing, so the client assumes that nothing was saved.".into()
        }
        (status, Some(id)) => format!("The client receives {status}, with {}.", at.task_name(id)),
        (Status::CONFLICT, _) => "The client receives 409: another request may still be doing the work.".to_owned(),
        (status, _) if status.leaves_doubt() => {
            format!("The client receives {status}, which does not say whether the work was done.")
        }
        (status, None) => format!("The client receives {status}."),
    }
}

fn waiting(at: EventContext, wait: Span, pause: Pause) -> String {
    match pause {
        _ if wait == Span::ZERO => "It retries immediately.".to_owned(),
        Pause::RetryAfter => format!("It will wait {}, as the Retry-After header asks.", wait.spoken()),
        Pause::Backoff if at.settings().client.jitter == Jitter::None => {
            format!("It will retry in {}.", wait.spoken())
        }
        Pause::Sleep => format!("It sleeps for {}.", wait.spoken()),
        Pause::Backoff => format!("It will retry in {}. Jitter chose that wait at random.", wait.spoken()),
    }
}

/// Why a call or a step ends, and then what it reports.
fn ended(at: EventContext, told: Told, id: Option<TaskId>, ending: Ending, in_doubt: bool) -> String {
    let is_acknowledged = told == Told::Done && !ending.is_success();
    let reason = match ending {
        Ending::Succeeded | Ending::Replayed | Ending::Leaked => None,
        Ending::Returned | Ending::RaisedFailed | Ending::Raised | Ending::Hung => None,
        Ending::Found => Some("The write exists, so the client does not send it again.".to_owned()),
        Ending::Confirmed => {
            Some(format!("The client knows that {} is saved, so it sends nothing.", the_write(at, id)))
        }
        Ending::AcceptedAlready => Some("It assumes that its own earlier attempt did the work.".into()),
        Ending::NotRetried => Some("It does not retry this kind of error.".into()),
        Ending::OutOfAttempts => Some("No attempts are left.".into()),
        Ending::Stopped => Some("The outcome is unknown, so it does not retry.".into()),
        Ending::Blocked => Some("The client sends nothing.".into()),
        Ending::Deadline => Some("No time is left for a retry.".into()),
        Ending::BudgetSpent => Some("The retry budget is empty.".into()),
        Ending::BreakerOpen => Some("The circuit breaker is open, so the client sends nothing.".into()),
        Ending::StepsDone => Some("Every step is done.".into()),
        Ending::StepFailed if at.settings().workflow.on_failure == OnFailure::Stop => {
            Some("The client undoes nothing.".into())
        }
        Ending::StepFailed => Some("Not every step succeeded.".into()),
        Ending::RolledBack => Some("The client has no more steps to compensate.".into()),
        Ending::UndoFailed => Some("A compensation did not succeed.".into()),
        Ending::AlreadyRunning => Some("Another call has locked the checkpoint.".into()),
        Ending::Crashed => return crashed(at, is_acknowledged).to_owned(),
    };
    let report = match (told, at.event.part.map(|_| workflow::name(at))) {
        _ if is_acknowledged => "The message was already acknowledged, so it will not come again.".to_owned(),
        (Told::Done, None) => "It reports success.".to_owned(),
        (Told::Failed, None) if in_doubt => "It reports a failure, although it cannot be sure.".to_owned(),
        (Told::Failed, None) => "It reports a failure.".to_owned(),
        (Told::Unknown, None) => "It reports UNKNOWN.".to_owned(),
        (Told::Done, Some(step)) => format!("It marks {step} as done."),
        (Told::Failed, Some(step)) if in_doubt => format!("It marks {step} as failed, although it cannot be sure."),
        (Told::Failed, Some(step)) => format!("It marks {step} as failed."),
        (Told::Unknown, Some(step)) => format!("It marks {step} as UNKNOWN."),
    };
    reason.into_iter().chain([report]).collect::<Vec<_>>().join(" ")
}

fn crashed(at: EventContext, is_acknowledged: bool) -> &'static str {
    let before = at.side.before(at.beat).next().map(|event| event.kind);
    if is_acknowledged {
        "The client crashes. The message was already acknowledged, so it will not come again."
    } else if let Some(Kind::Transport(_, TransportEvent::Departed { fault: Some(Fault::CrashBeforeSend), .. })) =
        before
    {
        "The client crashes, and loses everything in its memory."
    } else {
        "The client crashes, and loses everything in its memory. Its request is still on the way."
    }
}

fn the_write(at: EventContext, id: Option<TaskId>) -> String {
    id.map_or_else(|| "the earlier write".to_owned(), |id| at.task_name(id))
}

fn is_crash_of(call: CallId, kind: Kind) -> bool {
    matches!(kind, Kind::Client(ended, ClientEvent::Ended { ending: Ending::Crashed, .. }) if ended == call)
}

/// The verb for a request, which a crash may keep from leaving.
pub(super) fn sends(at: EventContext, request: RequestId) -> &'static str {
    if at.fault(request) == Some(Fault::CrashBeforeSend) { "is about to send" } else { "sends" }
}
