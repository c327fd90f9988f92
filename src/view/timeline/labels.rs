//! What is written on a message's arrow.

use unicode_segmentation::UnicodeSegmentation;

use crate::base::input::Word;
use crate::base::text::phrase::{FullAndBrief, Tone};
use crate::base::text::{WIDEST_TEXT, clip, width};
use crate::engine::event::{CallId, Message, Origin, Reply, RequestId};
use crate::engine::scenario::{OperationId, OperationKind, Told};
use crate::engine::trace::Fact;
use crate::view::side::SideView;
use crate::view::tone;

const WIDEST_VALUE: usize = 12;
const BRIEF_KEY: usize = 8;

pub(super) struct Label {
    pub tone: Tone,
    pub full: String,
    pub brief: String,
}

fn label(tone: Tone, text: impl Into<String>) -> Label {
    let full = text.into();
    Label { tone, brief: full.clone(), full }
}

/// From the caller to the client.
pub(super) fn call(side: &SideView, operation: OperationId, CallId(call): CallId) -> Label {
    let tone = if call == 1 { Tone::Plain } else { Tone::Caution };
    match side.title(operation) {
        _ if side.ack().is_some() => {
            let verb = if call == 1 { "deliver" } else { "redeliver" };
            let title = side.title(operation).map(|title| format!(" {}", title.full)).unwrap_or_default();
            Label { tone, full: format!("{verb}{title}"), brief: "deliver".to_owned() }
        }
        Some(title) if call == 1 => Label { tone, full: title.full.clone(), brief: title.brief.clone() },
        Some(title) => {
            Label { tone, full: format!("{}, call {call}", title.full), brief: format!("{}, call {call}", title.brief) }
        }
        None => label(tone, format!("call {call}")),
    }
}

/// From the client back to its caller.
pub(super) fn report(told: Told, tag: Option<&FullAndBrief>) -> Label {
    let lead = tag.map(|tag| format!("{}: ", tag.brief)).unwrap_or_default();
    Label { tone: tone::of_told(told), full: lead + told.name(), brief: told.name().to_owned() }
}

pub(super) fn ack() -> Label {
    label(tone::of_told(Told::Done), "ack")
}

/// A request on its way to the store.
pub(super) fn request(side: &SideView, origin: Origin, request: RequestId, sent: Message) -> Label {
    let had_key = side.request(origin.operation, request).is_some_and(|request| request.client_key.is_some());
    match sent {
        _ if request.is_copy() => label(Tone::Caution, "copy"),
        Message::Write(None) if had_key && side.trace().endpoint(origin).takes_key() => label(Tone::Caution, "no key"),
        _ => message(side, origin, sent),
    }
}

pub(super) fn message(side: &SideView, origin: Origin, message: Message) -> Label {
    let endpoint = side.trace().endpoint(origin);
    match message {
        Message::Lookup => label(Tone::Plain, "lookup"),
        Message::Write(Some(key)) if endpoint.takes_key() => {
            let name = clip(&side.trace().key_names().name(key), WIDEST_TEXT);
            // A bare number would pass for a status.
            let is_bare = name.chars().all(|character| character.is_ascii_digit());
            let full = if is_bare { format!("key \"{name}\"") } else { name };
            Label { tone: tone::of_key(key), brief: ending(&full), full }
        }
        // Whether a real client sends a key is what its author has come to see.
        Message::Write(None) if !side.knows(Fact::Client) => label(Tone::Plain, "no key"),
        Message::Write(_) if endpoint.is_undo => label(Tone::Plain, "undo"),
        // Two puts to one record differ only in their value.
        Message::Write(_) if endpoint.kind == OperationKind::Put && side.title(origin.operation).is_some() => {
            let brief = clip(&side.trace().operation(origin.operation).title, WIDEST_VALUE);
            Label { tone: Tone::Plain, full: format!("put {brief}"), brief }
        }
        Message::Write(_) if let Some(tool) = side.tool(origin.operation) => Label {
            tone: Tone::Plain,
            full: clip(tool, WIDEST_TEXT),
            brief: clip(tool.split('_').next().unwrap_or(tool), BRIEF_KEY),
        },
        Message::Write(_) => label(Tone::Plain, endpoint.kind.name()),
    }
}

/// Keys that share a prefix, as `1042:seller` and `1042:courier` do, differ at their end.
fn ending(key: &str) -> String {
    let last: Vec<_> = key.graphemes(true).rev().take(BRIEF_KEY + 3).collect();
    match key.rfind(':') {
        _ if last.len() < BRIEF_KEY + 3 => key.to_owned(),
        Some(colon) if width(&key[colon..]) <= BRIEF_KEY + 1 => format!("…{}", &key[colon..]),
        _ => last[..BRIEF_KEY].iter().copied().chain(["…"]).rev().collect(),
    }
}

pub(super) fn reply(reply: Reply) -> Label {
    label(if reply.status.is_success() { Tone::Plain } else { Tone::Caution }, reply.status.to_string())
}
