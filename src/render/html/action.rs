//! What a page's controls ask for.

use std::fmt;

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use crate::app::PlayerCommand;
use crate::base::direction::Direction;
use crate::base::error::Error;
use crate::engine::scenario::{ScriptLine, Side, Target};
use crate::render::export::Format;

/// The `data-action` of a control. A field, a list or a radio button sends its value too, and a form
/// sends its fields' with commas between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Action {
    Watch(PlayerCommand),
    /// Plays the run that a notice is about.
    Replay,
    /// To the step in the value.
    Seek,
    OpenOperation,
    Back,
    Dismiss,

    Turn(Direction),
    Choose(u64),
    AnswerNumber,
    /// The dial at this position, to the option at the position in the value.
    Dial(usize),
    /// The move of a worker in the value.
    Schedule,
    TakeBack,
    Submit,
    Resume,
    Hint,
    ShowSolution,
    OpenSandbox,
    /// The paper whose seed is in the value.
    OpenExam,
    DownloadProgress,
    /// In the glossary, for the words in the value.
    Search,

    /// Opens the list of what can happen to a request, or with none closes it.
    Pick(Option<Request>),
    /// The fault in the value.
    Place(Request),
    /// The setting of this name.
    Set(String, Side),
    /// The name, service and undo in the value.
    AddStep,
    Open,
    Versus,
    NextSeed,
    Undo,
    Redo,
    Break,
    /// The JavaScript in the value.
    RunProgram,
    Sweep,
    WatchExample,
    CloseSweeps,
    Download(Format),
    DownloadScenario,
}

/// One request, which an action names as a fault's flag does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Request(pub Target);

impl From<Request> for String {
    fn from(Request(target): Request) -> Self {
        ScriptLine { target, fault: None, by: None }.to_string()
    }
}

impl TryFrom<String> for Request {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        ScriptLine::parse(&text).map(|line| Self(line.target))
    }
}

impl From<PlayerCommand> for Action {
    fn from(command: PlayerCommand) -> Self {
        Self::Watch(command)
    }
}

impl fmt::Display for Action {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

pub(super) fn button(action: impl Into<Action>, label: &str) -> Markup {
    html! { button data-action=(action.into()) { (label) } }
}

/// One of a few values, all in view. Each option is its value and its label.
pub(super) fn radios(name: &str, action: &Action, options: &[(String, String)], chosen: Option<usize>) -> Markup {
    html! {
        .options {
            @for (index, (value, label)) in options.iter().enumerate() {
                label {
                    input type="radio" name=(name) value=(value) data-action=(action) checked[chosen == Some(index)];
                    span { (crate::render::markup::text::plain(label)) }
                }
            }
        }
    }
}
