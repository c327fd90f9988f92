//! From what the store saw, and how the client ended, to the cause of a failure.

use std::collections::BTreeSet;

use super::case::Case;
use super::failure::{Failure, KeyMistake};
use super::process::{Exit, ProcessEnd};
use crate::event::{Kind, Refusal, StoreEvent, TransportEvent};
use crate::live::request::Rejection;
use crate::scenario::{Count, Fault, OperationKind, Time};
use crate::trace::Trace;

/// The checks run from cause to symptom, so the first to fail is the one to fix.
pub(crate) fn judge(case: Case, trace: &Trace, rejection: Option<Rejection>, exits: &[Exit]) -> Result<(), Failure> {
    for exit in exits {
        match exit.ending {
            ProcessEnd::TimedOut(limit) => return Err(Failure::Hung(limit)),
            // In these two cases, a flood has a more telling cause.
            ProcessEnd::Flooded if case != Case::BlankTitle && case != Case::Throttled => return Err(Failure::Flooded),
            ProcessEnd::Signalled => return Err(Failure::Crashed),
            ProcessEnd::Done | ProcessEnd::NotDone | ProcessEnd::Flooded => {}
        }
    }
    // A client may see for itself that a title is blank.
    if trace.counts()[Count::Requests] == 0 && case != Case::BlankTitle {
        return Err(rejection.map_or(Failure::NeverConnected, Failure::Rejected));
    }
    // Any other request could take the fault that was meant for the POST, and let a wrong client pass.
    if trace.scenario().operations.iter().any(|request| request.kind != OperationKind::Create) {
        return Err(Failure::OtherMethod);
    }
    judge_requests(case, trace)?;
    judge_ledger(case, trace)?;
    judge_claims(case, trace, exits)
}

fn refusals(trace: &Trace, refusal: Refusal) -> impl Iterator<Item = Time> {
    trace.events().iter().filter_map(move |event| match event.kind {
        Kind::Store(_, StoreEvent::Refused(given)) if given == refusal => Some(event.at),
        _ => None,
    })
}

fn judge_requests(case: Case, trace: &Trace) -> Result<(), Failure> {
    let refused = |refusal| refusals(trace, refusal);
    let counts = trace.counts();
    let invalid = refused(Refusal::BlankTitle).count() as u64;
    let sent_another_title = match case {
        Case::BlankTitle => counts[Count::Stored] > 0,
        Case::SameTitleTwice => trace.scenario().operations.iter().any(|request| request.title != case.title()),
        _ => invalid > 0,
    };
    if let [first, second, ..] = refused(Refusal::Throttled).collect::<Vec<_>>()[..] {
        Err(Failure::TooSoon { waited: second - first })
    } else if refused(Refusal::EmptyKey).next().is_some() {
        Err(Failure::EmptyKey)
    } else if sent_another_title {
        Err(Failure::TitleIgnored)
    } else if invalid > 1 {
        Err(Failure::RepeatedInvalid { requests: invalid })
    } else if refused(Refusal::OtherText).next().is_some() {
        Err(if case == Case::SameTitleTwice { Failure::SharedKey } else { Failure::Reworded })
    } else {
        Ok(())
    }
}

fn judge_ledger(case: Case, trace: &Trace) -> Result<(), Failure> {
    let counts = trace.counts();
    let stored = counts[Count::Stored];
    if stored > case.tasks_meant() {
        let keys: BTreeSet<_> = trace.keys_sent().collect();
        let cause = match case {
            _ if (keys.len() as u64) < stored => KeyMistake::Missing,
            Case::Restarted => KeyMistake::NewEachStart,
            _ if refusals(trace, Refusal::Claimed).next().is_some() => KeyMistake::NewAfterConflict,
            _ => KeyMistake::NewEachAttempt,
        };
        return Err(Failure::Duplicate { stored, cause });
    }
    match (case, stored) {
        (Case::SameTitleTwice, 1) if counts[Count::Replays] > 0 => Err(Failure::SharedKey),
        (Case::SameTitleTwice, 1) => Err(Failure::SkippedSecond),
        _ => Ok(()),
    }
}

fn judge_claims(case: Case, trace: &Trace, exits: &[Exit]) -> Result<(), Failure> {
    let claims_success = |exit: &Exit| exit.ending == ProcessEnd::Done;
    match (was_told_done(trace), exits.iter().all(claims_success)) {
        (true, true) => Ok(()),
        (true, false) => Err(Failure::DeniedSuccess),
        (false, true) => Err(Failure::FalseSuccess),
        // After a restart, stopping in doubt is as safe as retrying with the key.
        (false, false)
            if matches!(case, Case::AllRepliesLost | Case::InProgress | Case::BlankTitle | Case::Restarted) =>
        {
            Ok(())
        }
        (false, false) => Err(Failure::GaveUp),
    }
}

/// Whether any success got back to the client.
fn was_told_done(trace: &Trace) -> bool {
    let mut successes = BTreeSet::new();
    let mut unheard = BTreeSet::new();
    for event in trace.events() {
        match event.kind {
            Kind::Transport(_, TransportEvent::Replied { reply, .. }) if reply.status.is_success() => {
                successes.insert(event.operation);
            }
            Kind::Transport(_, TransportEvent::Departed { fault: Some(Fault::LoseReply | Fault::CrashClient), .. }) => {
                unheard.insert(event.operation);
            }
            _ => {}
        }
    }
    !successes.is_subset(&unheard)
}
