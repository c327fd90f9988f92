//! A message from the app to the learner.

use crate::base::error::Error;

/// Something to say in place of the narration, until it is dismissed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Notice {
    pub text: String,
    pub advice: Option<Advice>,
}

/// What the learner might do next. Each front end says how, since only it knows its keys or buttons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Advice {
    Play,
    /// The run in view is the one that a search found.
    PlayFound,
    /// The same, and showing it was a change.
    PlayFoundOrUndo,
    StopWork,
    StopExport,
    BreakAgain,
    SweepAgain,
    Save,
    ReloadAfterEditing,
    OpenAnOperation,
}

impl Notice {
    pub(super) fn advising(text: impl Into<String>, advice: Advice) -> Self {
        Self { text: text.into(), advice: Some(advice) }
    }
}

impl From<String> for Notice {
    fn from(text: String) -> Self {
        Self { text, advice: None }
    }
}

impl From<&str> for Notice {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Error> for Notice {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}
