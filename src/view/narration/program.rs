//! The sentences of a user's own program, which name its lines.

use super::{EventContext, Sentence, aside, client, context, point, workflow};
use crate::base::text::{clip, counted};
use crate::engine::event::{
    CallId, Cause, ClientEvent, DatabaseEvent, Ending, Kind, Message, ProgramEvent, RequestId, TextId,
};
use crate::engine::scenario::{CrashPlace, Span, Told};
use crate::view::side::SideView;

/// `None` where the built-in client's sentence is true of a program too.
pub(super) fn sentence(at: EventContext, call: CallId, event: ClientEvent) -> Option<Sentence> {
    at.side.scenario().program.as_ref()?;
    let line = line(at);
    Some(match event {
        ClientEvent::Called(Cause::First) => context(format!("The program gets the job {}.", at.title())),
        ClientEvent::Program(event) => of_its_own(at, &line, event),
        ClientEvent::Sent { request, message, timeout } => {
            let unbounded = if timeout >= Span::LONGEST { " It sets no timeout." } else { "" };
            point(sent(at, &line, request, message) + unbounded)
        }
        ClientEvent::TimedOut(_) => point(format!(
            "No reply in {}: a timeout. The program cannot tell whether the store did the work.",
            timeout(at, call)?.spoken()
        )),
        ClientEvent::Waiting { wait, .. } => point(format!("{line} sleeps for {}.", wait.spoken())),
        ClientEvent::Ended { ending: Ending::Returned, .. } => point("The program returns, which reports success."),
        ClientEvent::Ended { ending: Ending::RaisedFailed, told: Told::Failed, .. } => {
            point("That reports a failure, and the job is not called again.")
        }
        ClientEvent::Ended { ending: Ending::Hung, .. } => {
            point("The program is still waiting, and nothing more will come. This call never ends.")
        }
        ClientEvent::Ended { ending: Ending::Crashed, .. } if is_after_a_crash_point(at) => {
            point("The worker crashes. It loses its memory, and whatever it has not committed.")
        }
        _ => return None,
    })
}

/// For the end of a run that has a problem.
pub(super) fn line_at_fault(side: &SideView) -> Option<Sentence> {
    let at = side.trace().line_at_fault()?;
    let callers: String = at.called_from().iter().map(|caller| format!(", called from line {caller}")).collect();
    Some(point(format!("See line {}{callers}.", at.line)))
}

/// "Line 12", as the subject of a sentence.
fn line(at: EventContext) -> String {
    let reached = at.side.events_of(at.beat).find_map(|event| match event.kind {
        Kind::Client(_, ClientEvent::Program(ProgramEvent::Reached(at))) if at.line > 0 => Some(at.line),
        _ => None,
    });
    reached.map_or_else(|| "The program".to_owned(), |line| format!("Line {line}"))
}

fn of_its_own(at: EventContext, line: &str, event: ProgramEvent) -> Sentence {
    let text = |text: TextId| clip(at.side.trace().text(text), 80);
    match event {
        ProgramEvent::Reached { .. } | ProgramEvent::CrashPoint { crashes: false, .. } => {
            aside(format!("{line} runs."))
        }
        ProgramEvent::CrashPoint { place: CrashPlace::End, .. } => {
            point("The program has finished, but the caller has not heard that yet.")
        }
        ProgramEvent::CrashPoint { .. } => point(format!("{line} is about to use the database.")),
        ProgramEvent::Printed(printed) => point(format!("{line} prints “{}”.", text(printed))),
        ProgramEvent::Raised(error) => point(format!("{line} raises “{}”.", text(error))),
        ProgramEvent::RelayCrashed => {
            point("The relay crashes. It loses its memory, and whatever it has not committed.")
        }
        ProgramEvent::Database(event) => point(queried(at, line, event)),
    }
}

fn queried(at: EventContext, line: &str, event: DatabaseEvent) -> String {
    let text = |text: TextId| clip(at.side.trace().text(text), 40);
    match event {
        DatabaseEvent::Got { key, value: None } => format!("{line} reads “{}”, and finds nothing.", text(key)),
        DatabaseEvent::Got { key, value: Some(value) } => {
            format!("{line} reads “{}”, and finds {}.", text(key), text(value))
        }
        DatabaseEvent::Scanned { prefix, rows } => {
            format!("{line} scans “{}”, and finds {}.", text(prefix), counted(rows, "row"))
        }
        DatabaseEvent::Put { key, value } => format!("{line} sets “{}” to {}.", text(key), text(value)),
        DatabaseEvent::Inserted { key, .. } => format!("{line} inserts “{}”, which is new.", text(key)),
        DatabaseEvent::NotInserted { key } => format!("{line} cannot insert “{}”, because it exists.", text(key)),
        DatabaseEvent::Deleted { key } => format!("{line} deletes “{}”.", text(key)),
        DatabaseEvent::Wrote => format!("{line} writes {} to the database.", workflow::name(at)),
        DatabaseEvent::Began => format!("{line} begins a transaction. Nobody else sees its changes until it commits."),
        DatabaseEvent::Committed => "The transaction commits.".to_owned(),
        DatabaseEvent::RolledBack => "The transaction rolls back, so its changes are gone.".to_owned(),
        DatabaseEvent::Blocked { key } => {
            format!("{line} waits, because another open transaction has changed “{}”.", text(key))
        }
        DatabaseEvent::Deadlocked { key } => format!(
            "{line} needs “{}” from a transaction that waits for this one. That is a deadlock, so this one rolls back.",
            text(key)
        ),
    }
}

fn sent(at: EventContext, line: &str, request: RequestId, message: Message) -> String {
    let (step, sends) = (workflow::name(at), client::sends(at, request));
    let key = match message {
        Message::Lookup => return format!("{line} asks whether {step} has been saved."),
        Message::Write(_) if !at.endpoint().takes_key() => {
            return format!("{line} {sends} {step}, which takes no key.");
        }
        Message::Write(None) => return format!("{line} {sends} {step} with no key."),
        Message::Write(Some(key)) => at.side.key_name(key),
    };
    match at.request(request).and_then(|request| request.key_used_by) {
        Some(user) if user == at.event.origin() => format!("{line} {sends} {step} again, with the same key."),
        Some(user) => format!("{line} {sends} {step} with {key}, which {} has already used.", workflow::who(at, user)),
        None if request.number() > 1 => format!("{line} {sends} {step} with {key}, which is new."),
        None => format!("{line} {sends} {step} with {key}."),
    }
}

fn timeout(at: EventContext, call: CallId) -> Option<Span> {
    at.side.before(at.beat).filter(|event| event.origin() == at.event.origin()).find_map(|event| match event.kind {
        Kind::Client(sender, ClientEvent::Sent { timeout, .. }) if sender == call => Some(timeout),
        _ => None,
    })
}

fn is_after_a_crash_point(at: EventContext) -> bool {
    let before = at.side.before(at.beat).next().map(|event| event.kind);
    matches!(before, Some(Kind::Client(_, ClientEvent::Program(ProgramEvent::CrashPoint { .. }))))
}
