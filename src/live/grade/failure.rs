//! The ways in which a client can fail a case, each with its cause and its cure.

use super::MAX_REQUESTS;
use super::case::{Case, RETRY_AFTER};
use crate::live::request::Rejection;
use crate::scenario::Span;

/// How a client failed a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("It never connected. It should POST to RETRYLAB_URL, or to {{url}} in its arguments.")]
    NeverConnected,
    #[error("None of its requests reached the store, because {0}.")]
    Rejected(Rejection),
    #[error(
        "It was still running after {}, and was killed. Give each request a timeout and cap the attempts; \
         if it is only slow, raise --timeout.",
        .0.spoken()
    )]
    Hung(Span),
    #[error("It sent more than {MAX_REQUESTS} requests for one operation, and was killed. Cap the attempts.")]
    Flooded,
    #[error("It crashed: a signal ended it.")]
    Crashed,
    #[error("It sent something other than a POST. To be graded, it should only POST to RETRYLAB_URL.")]
    OtherMethod,
    #[error(
        r#"It did not send the title that it was given. It should POST {{"title": RETRYLAB_TITLE}} to RETRYLAB_URL."#
    )]
    TitleIgnored,
    #[error("Its Idempotency-Key was empty.")]
    EmptyKey,
    #[error("It sent an invalid request {requests} times. A 400 will be a 400 again: do not retry it.")]
    RepeatedInvalid { requests: u64 },
    #[error(
        "It retried {} after a 429 whose Retry-After asked for {}. Wait at least that long.",
        waited.spoken(),
        RETRY_AFTER.spoken()
    )]
    TooSoon { waited: Span },
    #[error("It stored {stored} tasks, because {cause}")]
    Duplicate { stored: u64, cause: KeyMistake },
    #[error(
        "Two operations shared a key, so the second was taken for a retry and never stored. \
         Make the key from the operation, not from its text, and never reuse one."
    )]
    SharedKey,
    #[error("Its retry had the same key and a different body, and got 422. Build the body once, before the loop.")]
    Reworded,
    #[error(
        "It never stored the second operation. The same title twice can be meant: \
         tell operations apart by RETRYLAB_OPERATION."
    )]
    SkippedSecond,
    #[error("It exited with 0, though no success ever reached it. Exit with 0 only after a 2xx.")]
    FalseSuccess,
    #[error("It gave up where one more attempt would have succeeded. Retry after no answer, a 5xx, a 409 or a 429.")]
    GaveUp,
    #[error("The store told it done, and it exited with a failure. Exit with 0 after a 2xx, replayed or not.")]
    DeniedSuccess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum KeyMistake {
    #[error("it repeated a POST with no key. Send the same Idempotency-Key header on every attempt.")]
    Missing,
    #[error("each attempt had a new key. Make the key once, before the retry loop.")]
    NewEachAttempt,
    #[error("it took a new key after a 409. That means \"still in progress\": retry with the same key, or stop.")]
    NewAfterConflict,
    #[error("its key died with the process. Save the key with the operation, or use RETRYLAB_OPERATION as the key.")]
    NewEachStart,
}

impl Failure {
    /// Whether every other case would only show the same again.
    pub(crate) fn is_hopeless_in(self, case: Case) -> bool {
        case == Case::Quiet && matches!(self, Self::NeverConnected | Self::Rejected(_) | Self::Hung(_) | Self::Flooded)
    }
}
