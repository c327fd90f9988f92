//! A room's pages, made of a lesson's parts. Each is whole and its controls are forms, so it needs no script.
//!
//! `page.js` keeps one up to date, by changing the parts of `main` that differ.

mod ballot_paper;
mod host;
mod seat;
mod still;

use std::fmt;

use maud::{Markup, PreEscaped, html};

pub(crate) use self::host::{HostButton, HostPage};
pub(crate) use self::seat::{SeatButton, SeatPage};
pub(crate) use self::still::still_run;
use crate::base::input::words;
use crate::render::markup::Shell;
use crate::render::markup::text::plain;
use crate::room::state::{Denial, MAX_NAME_LENGTH};

pub(crate) const SCRIPT: &str = include_str!("page.js");

words! {
    /// The name of a field in a form or a query. A challenge's dials also send `dial-0` and so on.
    pub(crate) enum FormField as "field" {
        /// The version of the room that a page shows.
        After = "after",
        Name = "name",
        Poll = "poll",
        Round = "round",
        /// A number, the position of a choice, or the workers' moves so far.
        Answer = "answer",
        /// One more of those moves.
        Move = "move",
        /// The version of the room that the host's press was made on.
        On = "on",
        Do = "do",
        Play = "play",
        Remove = "remove",
        Readmit = "readmit",
    }
}

/// What the script needs to know of a page.
#[derive(Default)]
struct Updates {
    /// With none, the page stays as it is.
    version: Option<u64>,
    /// When this changes, the reader is taken to the top.
    place: String,
    /// A sentence to show if the room stops answering.
    score: Option<String>,
}

pub(crate) fn stylesheet() -> String {
    crate::render::html::stylesheet() + include_str!("room.css")
}

pub(crate) fn joining(name: &str, denial: Option<Denial>) -> Markup {
    let body = html! {
        (heading("Join the room"))
        (alert(denial))
        p { "You will predict what happens when a request is retried, and then see it happen." }
        form method="post" { (name_field(name, "Join")) }
        p.help { "The host sees your answers, and saves them with your name. Others see only that you joined, and the totals." }
    };
    document(&Updates { place: "joining".to_owned(), ..Updates::default() }, &body)
}

pub(crate) fn message(title: &str, text: &str) -> Markup {
    document(&Updates { place: "message".to_owned(), ..Updates::default() }, &html! { (heading(title)) p { (text) } })
}

fn heading(text: &str) -> Markup {
    html! { h1 tabindex="-1" { (plain(text)) } }
}

fn name_field(name: &str, button: &str) -> Markup {
    html! {
        p { label for="name" { "Your name (optional)" } }
        p.buttons {
            input #name name=(FormField::Name) value=(name) maxlength=(MAX_NAME_LENGTH) autocomplete="given-name";
            button.primary { (button) }
        }
    }
}

/// The element is there even when it is empty, so that a screen reader announces what is put in it.
fn alert(text: Option<impl fmt::Display>) -> Markup {
    html! { div role="alert" { @if let Some(text) = text { p.denial { (text) } } } }
}

fn document(updates: &Updates, body: &Markup) -> Markup {
    let head = html! { link rel="stylesheet" href="page.css"; script type="module" src="page.js" {} };
    let body = html! {
        main data-version=[updates.version] data-place=(updates.place) data-score=[&updates.score] { (body) }
        footer {
            .offline { p #offline role="status" {} button #retry hidden { "Try again" } }
            noscript { p { "Without scripts, this page does not follow the host by itself. " a href="?" { "Catch up" } } }
        }
    };
    shell(&head, &body)
}

/// A page that needs no other file, so that a browser can show it from its cache when the room has ended.
fn last_document(body: &Markup) -> Markup {
    shell(&html! { style { (PreEscaped(stylesheet())) } }, &html! { main data-place="ended" { (body) } })
}

fn shell(head: &Markup, body: &Markup) -> Markup {
    let head = html! { meta name="color-scheme" content="light dark"; link rel="icon" href="data:,"; (head) };
    Shell { title: "retrylab", policy: None, head, class: Some("room") }.around(body)
}
