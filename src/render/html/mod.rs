//! The app's model as HTML, as `screen` has it in cells. Each control says what it asks for, as an [`Action`].
//!
//! Nothing here needs a browser. A run is drawn apart from the page around it, because it changes as it plays.

mod action;
pub(crate) mod board;
pub(crate) mod design;
mod embedded;
mod exam;
mod exercise;
mod faults;
mod glossary;
mod home;
mod intro;
mod ledger;
pub(crate) mod lesson;
mod player;
mod program;
pub(crate) mod run;
mod sandbox;
pub(crate) mod score;
mod settings;
mod spacers;
mod sweeps;
pub(crate) mod tables;

use maud::{Markup, html};

pub(crate) use action::{Action, Request};
pub(crate) use embedded::{Toggle, embedded};
pub(crate) use exercise::exercise;
pub(crate) use faults::fault_picker;
pub(crate) use glossary::glossary;
pub(crate) use home::home;
pub(crate) use intro::intro;
pub(crate) use lesson::lesson;
pub(crate) use run::RunPane;
pub(crate) use sandbox::sandbox;
pub(crate) use spacers::Spacers;

use crate::app::{Advice, Destination, Model, Notice, PlayerCommand};
use crate::base::error::Error;
use crate::course::Study;
use crate::render::markup::text;
use crate::render::svg::{Theme, repainting};

/// Gives what follows the `#` in the address of a destination.
type Links = fn(&Study, Destination) -> String;

/// The style of every page, in light and dark.
pub(crate) fn stylesheet() -> String {
    let sheets =
        [include_str!("base.css"), include_str!("run.css"), include_str!("tables.css"), include_str!("pages.css")];
    Theme::Auto.variables() + &repainting() + &sheets.concat()
}

/// In place of the page that a link does not lead to.
pub(crate) fn bad_link(error: &Error) -> Markup {
    html! {
        #bad-link .lesson {
            h1 #title tabindex="-1" data-focus=(error) { "This link cannot be opened" }
            p.reason { (text::with_code(&error.to_string())) }
            p { "You can correct the link in the address bar, or go back to where you were." }
            a.button href="#/" { "Open the course" }
        }
    }
}

/// What the app has to say while another page is in front of it.
pub(crate) fn notice_from(behind: Model) -> Markup {
    let said = match behind {
        Model::Home(course) | Model::Lesson(course, _) | Model::Exercise(course, _) => course.notice(),
        Model::Intro(_) => None,
        Model::Sandbox(sandbox) => sandbox.player().notice(),
    };
    html! { .toast { (notice(said.filter(|said| said.advice.is_none()))) } }
}

/// Where a page's [`RunPane`] goes.
fn run_slot() -> Markup {
    html! { section #run aria-label="The run" data-slot {} }
}

/// What the app has to say, with a button for what it advises.
fn notice(notice: Option<&Notice>) -> Markup {
    let play = || action::button(Action::Replay, "Play it");
    html! {
        .notice role="status" {
            @if let Some(Notice { text, advice }) = notice {
                p { (text::with_code(text)) }
                @match advice {
                    Some(Advice::Play | Advice::PlayFound) => (play()),
                    Some(Advice::PlayFoundOrUndo) => { (play()) (action::button(Action::Undo, "Undo")) }
                    Some(Advice::BreakAgain) => (action::button(Action::Break, "Try the new one")),
                    Some(Advice::SweepAgain) => (action::button(Action::Sweep, "Try the new one")),
                    Some(Advice::OpenAnOperation) => (action::button(PlayerCommand::NextProblem, "Open an operation")),

                    Some(Advice::StopWork | Advice::StopExport | Advice::Save | Advice::ReloadAfterEditing) | None => {}
                }
                button.quiet.dismiss data-action=(Action::Dismiss) aria-label="Dismiss" { "×" }
            }
        }
    }
}
