//! From what the store saw, and how the client ended, to the cause of a failure.

use std::collections::BTreeSet;
use std::fmt;

use super::MAX_REQUESTS;
use super::case::{Case, RETRY_AFTER};
use super::process::{Ending, Exit};
use crate::event::{Kind, Refusal, StoreEvent, TransportEvent};
use crate::live::request::Rejection;
use crate::scenario::{Count, Fault, Span};
use crate::text::counted;
use crate::trace::Trace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    NeverConnected,
    Rejected(Rejection),
    Hung(Span),
    Flooded,
    Crashed,
    NoPost,
    TitleIgnored,
    EmptyKey,
    RepeatedInvalid { requests: u64 },
    TooSoon { waited: Span },
    Duplicate { stored: u64, cause: KeyMistake },
    SharedKey,
    Reworded,
    SkippedSecond,
    FalseSuccess,
    GaveUp,
    DeniedSuccess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyMistake {
    Missing,
    NewEachAttempt,
    NewEachStart,
}

impl Failure {
    /// Whether every other case would only show the same again.
    pub fn is_hopeless_in(self, case: Case) -> bool {
        case == Case::Quiet && matches!(self, Self::NeverConnected | Self::Rejected(_) | Self::Hung(_) | Self::Flooded)
    }
}

/// The checks run from cause to symptom, so the first to fail is the one to fix.
pub fn judge(case: Case, trace: &Trace, rejection: Option<Rejection>, exits: &[Exit]) -> Result<(), Failure> {
    for exit in exits {
        match exit.ending {
            Ending::TimedOut(limit) => return Err(Failure::Hung(limit)),
            Ending::Flooded if case != Case::BlankTitle && case != Case::Throttled => return Err(Failure::Flooded),
            Ending::Signalled => return Err(Failure::Crashed),
            Ending::Done | Ending::NotDone | Ending::Flooded => {}
        }
    }
    // A client may see for itself that a title is blank.
    if trace.counts()[Count::Requests] == 0 && case != Case::BlankTitle {
        return Err(rejection.map_or(Failure::NeverConnected, Failure::Rejected));
    }
    judge_requests(case, trace)?;
    judge_ledger(case, trace)?;
    judge_claims(case, trace, exits)
}

fn judge_requests(case: Case, trace: &Trace) -> Result<(), Failure> {
    let refused = |refusal| {
        trace.events().iter().filter_map(move |event| match event.kind {
            Kind::Store(_, StoreEvent::Refused(given)) if given == refusal => Some(event.at),
            _ => None,
        })
    };
    let counts = trace.counts();
    let invalid = refused(Refusal::BlankTitle).count() as u64;
    let sent_another_title = if case == Case::BlankTitle { counts[Count::Stored] > 0 } else { invalid > 0 };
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
    } else if counts[Count::Stored] == 0 && refused(Refusal::NoSuchRecord).next().is_some() {
        Err(Failure::NoPost)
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
            _ => KeyMistake::NewEachAttempt,
        };
        return Err(Failure::Duplicate { stored, cause });
    }
    match (case, stored) {
        (Case::SameTitleTwice, 1) if counts[Count::Replays] > 0 => Err(Failure::SharedKey),
        (Case::SameTitleTwice, 1) => Err(Failure::SkippedSecond),
        (Case::Quiet | Case::AllRepliesLost | Case::SameTitleTwice, 0) => Err(Failure::NoPost),
        _ => Ok(()),
    }
}

fn judge_claims(case: Case, trace: &Trace, exits: &[Exit]) -> Result<(), Failure> {
    let claims_success = |exit: &Exit| exit.ending == Ending::Done;
    match (was_told_done(trace), exits.iter().all(claims_success)) {
        (true, true) => Ok(()),
        (true, false) => Err(Failure::DeniedSuccess),
        (false, true) => Err(Failure::FalseSuccess),
        // After a restart, stopping in doubt is as safe as retrying with the key.
        (false, false) if matches!(case, Case::AllRepliesLost | Case::BlankTitle | Case::Restarted) => Ok(()),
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

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&match self {
            Self::NeverConnected => "It never connected. It should POST to RETRYLAB_URL, or to {url} in its arguments.".into(),
            Self::Rejected(rejection) => format!("No request of its reached the store, because {rejection}."),
            Self::Hung(limit) => format!(
                "It was still running after {}, and was killed. Give each request a timeout and cap the attempts; if it is only slow, raise --timeout.",
                limit.spoken()
            ),
            Self::Flooded => format!("It sent more than {MAX_REQUESTS} requests for one operation, and was killed. Cap the attempts."),
            Self::Crashed => "It crashed: a signal ended it.".into(),
            Self::NoPost => "It stored nothing. It should POST a JSON title to RETRYLAB_URL.".into(),
            Self::TitleIgnored => "It did not send the title that it was given. The body should be {\"title\": RETRYLAB_TITLE}.".into(),
            Self::EmptyKey => "Its Idempotency-Key was empty.".into(),
            Self::RepeatedInvalid { requests } => format!("It sent an invalid request {requests} times. A 400 will be a 400 again: do not retry it."),
            Self::TooSoon { waited } => format!(
                "It retried {} after a 429 whose Retry-After asked for {}. Wait at least that long.",
                waited.spoken(),
                RETRY_AFTER.spoken()
            ),
            Self::Duplicate { stored, cause } => format!("It stored {}, because {}", counted(stored, "task"), cause.advice()),
            Self::SharedKey => "Two operations shared a key, so the second was taken for a retry and never stored. Make the key from the operation, not from its text, and never reuse one.".into(),
            Self::Reworded => "Its retry had the same key and a different body, and got 422. Build the body once, before the loop.".into(),
            Self::SkippedSecond => "It never stored the second operation. The same title twice can be meant: tell operations apart by RETRYLAB_OPERATION.".into(),
            Self::FalseSuccess => "It exited with 0, though no success ever reached it. Exit with 0 only after a 2xx.".into(),
            Self::GaveUp => "It gave up where one more attempt would have succeeded. Retry after no answer, a 5xx, a 409 or a 429.".into(),
            Self::DeniedSuccess => "The store told it done, and it exited with a failure. Exit with 0 after a 2xx, replayed or not.".into(),
        })
    }
}

impl KeyMistake {
    fn advice(self) -> &'static str {
        match self {
            Self::Missing => "it repeated a POST with no key. Send the same Idempotency-Key header on every attempt.",
            Self::NewEachAttempt => "each attempt had a new key. Make the key once, before the retry loop.",
            Self::NewEachStart => {
                "its key died with the process. Save the key with the operation, or use RETRYLAB_OPERATION as the key."
            }
        }
    }
}
