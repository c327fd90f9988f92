//! The sentences that only a workflow needs.

use super::{EventContext, Sentence, context, point};
use crate::base::text::{clip, counted, listed};
use crate::engine::event::{Origin, Reply};
use crate::engine::scenario::Part;
use crate::engine::scenario::settings::Undo;

/// The step or undo that the event is about. Its name is quoted, since it is often a verb.
pub(super) fn name(at: EventContext) -> String {
    at.event.part.map(|part| quoted(at, part)).unwrap_or_default()
}

fn quoted(at: EventContext, part: Part) -> String {
    format!("“{}”", at.side.scenario().part_name(part))
}

/// "operation 2", or "step “charge”" for another step of the same operation.
pub(super) fn who(at: EventContext, other: Origin) -> String {
    match other.part {
        Some(part) if other.operation == at.event.operation => format!("step {}", quoted(at, part)),
        _ => at.side.operation_name(other.operation),
    }
}

pub(super) fn began(at: EventContext) -> Sentence {
    let Some(part) = at.event.part else { return context("A step begins.") };
    let scenario = at.side.scenario();
    let step = scenario.step(part);
    if part.is_undo() {
        point(format!("The client uses {} to undo “{}”.", name(at), step.name))
    } else {
        point(format!(
            "It begins “{}” ({} of {}).",
            clip(step.title(), 40),
            part.step_index() + 1,
            scenario.steps.len()
        ))
    }
}

pub(super) fn undoing(at: EventContext, resumed: bool) -> &'static str {
    match at.settings().workflow.undo {
        _ if resumed => "The checkpoint shows that compensation has begun, so the client continues it.",
        Undo::Tried => "The client starts to compensate every step that it tried.",
        Undo::IfRejected => "That rejection is permanent, so the client compensates the earlier steps.",
        Undo::Done | Undo::Never => "The client starts to compensate the steps that succeeded.",
    }
}

pub(super) fn undid(at: EventContext, writes: u32) -> String {
    let step = who(at, at.event.origin().writer());
    let tasks = at.side.undone_in(at.beat);
    match writes {
        0 => format!("The store has no {} to cancel for {step}.", at.side.noun(at.event.origin())),
        1 | 2 => format!("The store cancels {}.", listed(tasks.iter().map(|id| at.task_name(*id)), "and")),
        _ => format!("The store cancels all {} of {step}.", counted(writes, "write")),
    }
}

/// What is particular to a workflow about a replay of the receipt that was saved for `owner`, if anything is.
pub(super) fn replayed(at: EventContext, key: &str, answer: &str, reply: Reply, owner: Origin) -> Option<String> {
    let origin = at.event.origin();
    let part = origin.part?;
    let is_gone = at.beat.outcome.writes == 0 && reply.id.is_some();
    if owner != origin {
        let owner = who(at, owner);
        Some(format!(
            "The receipt for {key} belongs to {owner}. The store replays {answer}, and {} is not done.",
            name(at)
        ))
    } else if !reply.status.is_success() {
        None
    } else if part.is_undo() {
        Some(format!("The store has a receipt for {key}, so it replays {answer}, and {} does not run.", name(at)))
    } else {
        is_gone.then(|| format!("The receipt for {key} still says {answer}, although that was cancelled."))
    }
}
