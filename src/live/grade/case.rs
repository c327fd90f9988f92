//! The cases of the contract.

use crate::input::words;
use crate::scenario::settings::Receipts;
use crate::scenario::{Fault, Scenario, ScriptLine, Span, Target};

/// Longer than the usual first backoff, so that a client cannot obey it by luck.
pub(crate) const RETRY_AFTER: Span = Span::from_secs(2);

words! {
    pub(crate) enum Case as "case" {
        Quiet = "quiet",
        LostRequest = "lost-request",
        LostReply = "lost-reply",
        ErrorAfterWrite = "error-after-write",
        AllRepliesLost = "all-replies-lost",
        InProgress = "in-progress",
        SameTitleTwice = "same-title-twice",
        BlankTitle = "blank-title",
        Throttled = "throttled",
        Restarted = "restarted",
    }
}

impl Case {
    /// Surviving a restart takes more than a retry loop, so that is a further level.
    pub(crate) fn is_required(self) -> bool {
        self != Self::Restarted
    }

    /// What happens, and what a right client does about it.
    pub(crate) fn rule(self) -> &'static str {
        match self {
            Self::Quiet => "with no fault, it stores one task",
            Self::LostRequest => "after a lost request, it retries",
            Self::LostReply => "after a lost reply, its retry stores nothing new",
            Self::ErrorAfterWrite => "after a 500, its retry stores nothing new",
            Self::AllRepliesLost => "with no reply ever, it stops and claims no success",
            Self::InProgress => "after a 409, it keeps its key and claims no success",
            Self::SameTitleTwice => "two operations with one title store two tasks",
            Self::BlankTitle => "it does not repeat an invalid request",
            Self::Throttled => "after a 429, it waits as long as Retry-After says",
            Self::Restarted => "killed and started again, it still stores one task",
        }
    }

    pub(super) fn title(self) -> &'static str {
        // A space, since an empty variable is too easily taken for an unset one.
        if self == Self::BlankTitle { " " } else { "Water the plants" }
    }

    pub(super) fn tasks_meant(self) -> u64 {
        match self {
            Self::BlankTitle => 0,
            Self::SameTitleTwice => 2,
            _ => 1,
        }
    }

    pub(super) fn scenario(self) -> Scenario {
        let fault = match self {
            Self::Quiet | Self::SameTitleTwice | Self::BlankTitle => None,
            Self::LostRequest => Some(Fault::LoseRequest),
            Self::LostReply | Self::AllRepliesLost => Some(Fault::LoseReply),
            Self::ErrorAfterWrite => Some(Fault::ErrorAfterWrite),
            Self::InProgress => Some(Fault::CrashAfterWrite),
            Self::Throttled => Some(Fault::Throttle),
            Self::Restarted => Some(Fault::CrashClient),
        };
        let target = Target { operation: None, request: (self != Self::AllRepliesLost).then_some(1) };
        let mut scenario = Scenario::default();
        scenario.script = vec![ScriptLine { target, fault, by: None }];
        scenario.settings.store.retry_after = RETRY_AFTER;
        if self == Self::InProgress {
            // The dead worker's claim stays, so every retry gets 409 however slowly it comes.
            scenario.settings.store.receipts = Receipts::Claim;
        }
        scenario
    }
}
