//! The cases that a server is put through, and how each can end.

use super::failure::FailedCase;
use crate::base::error::Error;
use crate::base::input::words;
use crate::live::grade::report::{CaseReport, Verdict};

words! {
    pub(crate) enum ServerCase as "case" {
        Replay = "replay",
        TwoKeys = "two-keys",
        OtherBody = "other-body",
        OtherAccount = "other-account",
        Race = "race",
        Disconnect = "disconnect",
        CutUpload = "cut-upload",
        Restart = "restart",
        Killed = "killed",
        Slow = "slow",
        StoreDown = "store-down",
    }
}

impl ServerCase {
    /// What the grader is doing while the case runs.
    pub(crate) fn activity(self) -> &'static str {
        match self {
            Self::Replay => "sending one request twice",
            Self::TwoKeys => "sending one body under two keys",
            Self::OtherBody => "sending a known key with another body",
            Self::OtherAccount => "sending one key from two accounts",
            Self::Race => "sending requests with one key at the same time",
            Self::Disconnect => "disconnecting before the reply",
            Self::CutUpload => "sending half a request",
            Self::Restart => "retrying after a restart",
            Self::Killed => "killing the server at each step",
            Self::Slow => "holding a request at each step for --patience",
            Self::StoreDown => "cutting off the store at each step",
        }
    }

    /// The id of the lesson that teaches it.
    pub(super) fn lesson(self) -> &'static str {
        match self {
            Self::Replay => "key-placement",
            Self::TwoKeys => "same-title",
            Self::OtherBody => "text-changed",
            Self::OtherAccount => "scope",
            Self::Race => "race",
            Self::Disconnect | Self::CutUpload | Self::Restart | Self::Killed | Self::Slow => "store-crash",
            Self::StoreDown => "green-logs",
        }
    }

    pub(super) fn needs_a_kill(self) -> bool {
        matches!(self, Self::Restart | Self::Killed)
    }

    /// `why` says what was seen.
    pub(super) fn passed(self, why: &str) -> CaseReport {
        let stored = if matches!(self, Self::TwoKeys | Self::OtherAccount) { 2 } else { 1 };
        CaseReport::new(self, Verdict::Pass, why).field("stored", stored)
    }
}

/// How a case ends if it does not pass.
#[derive(Debug)]
pub(super) enum Stop {
    Failed(Box<FailedCase>),
    /// The evidence shows neither success nor harm.
    NotJudged {
        why: String,
        advice: &'static str,
    },
    /// The server, or the count, stopped working.
    Error(Error),
}

impl Stop {
    pub(super) fn not_judged(why: impl Into<String>, advice: &'static str) -> Self {
        Self::NotJudged { why: why.into(), advice }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::input::Word;
    use crate::course::Selection;
    use crate::os::files::CourseSource;

    #[test]
    fn every_case_names_a_lesson_of_the_course() {
        let course = CourseSource { path: None, selection: Selection::All }.open().unwrap();
        for case in ServerCase::ALL {
            assert!(course.numbered().any(|lesson| lesson.id == case.lesson()), "{case}");
        }
    }
}
