//! The words of a verdict, and a scenario's statement of its own right result.

use std::collections::BTreeMap;

use super::time::Span;
use crate::input::{Set, words};
use crate::text::listed;

words! {
    /// What the client reported. Later variants outrank earlier ones.
    pub(crate) enum Told as "outcome" {
        Failed = "failed",
        Unknown = "unknown",
        Done = "done",
    }
}

words! {
    /// A way in which what was meant, told and done can come apart.
    #[non_exhaustive]
    pub enum Problem as "problem" {
        /// A create or an update was written more than once.
        Duplicate = "duplicate",
        /// Told done, with no write of its own.
        FalseSuccess = "false-success",
        /// Told failed, with a write.
        FalseFailure = "false-failure",
        /// The client accepted another account's result.
        Leak = "leak",
        /// Its write landed on top of a later operation's.
        Stale = "stale",
        /// More than one email.
        DuplicateEmail = "duplicate-email",
        /// An email, with no write.
        StrayEmail = "stray-email",
        /// A write, with no email.
        MissingEmail = "missing-email",
        /// Valid, and never told done.
        Unfinished = "unfinished",
    }
}

impl Problem {
    /// Everything but `unfinished`: the problems that giving up would have avoided.
    pub(crate) fn safety() -> Set<Self> {
        Set::ALL.without(Self::Unfinished)
    }

    /// "written more than once and never told done".
    pub(crate) fn harm(problems: Set<Self>) -> String {
        listed(problems.iter().map(Self::meaning), "and")
    }

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Duplicate => "written more than once",
            Self::FalseSuccess => "told done, with no write of its own",
            Self::FalseFailure => "told failed, although it was written",
            Self::Leak => "handed another account's result",
            Self::Stale => "written over a later operation's write",
            Self::DuplicateEmail => "emailed more than once",
            Self::StrayEmail => "emailed, but never written",
            Self::MissingEmail => "written, but never emailed",
            Self::Unfinished => "never told done",
        }
    }
}

words! {
    /// Something that a run counts.
    pub(crate) enum Count as "count" {
        Operations = "operations",
        Calls = "calls",
        Attempts = "attempts",
        Requests = "requests",
        Writes = "writes",
        Stored = "stored",
        Replays = "replays",
        Emails = "emails",
    }
}

/// The `[expect]` table. Whatever is left out is not checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Expect {
    pub counts: BTreeMap<Count, u64>,
    pub keys: Option<Vec<String>>,
    pub told: Option<Vec<Told>>,
    pub ids: Option<Vec<u32>>,
    pub ended: Option<Span>,
    pub problems: Option<BTreeMap<Problem, u64>>,
}
