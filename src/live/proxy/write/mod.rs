//! What a drill keeps of each write: enough to recognise it again, and to compare its replies.

mod content;
mod likeness;
mod reply;

use std::collections::BTreeSet;

use hyper::Method;
use hyper::http::request::Parts;
use serde_json::Value;

use self::content::Content;
pub(crate) use self::likeness::Endpoint;
pub(crate) use self::reply::{Comparison, Id, Known, Reply};
use super::action::Action;

use crate::engine::scenario::{Span, Time};
use crate::live::http::body::{as_json, digest, query, request_digest, take_call_ids};
use crate::live::http::field_name;
use crate::live::http::fields::Fields;
use crate::live::http::operation::Operation;

/// The request header that names the test which sent a request.
pub(crate) const TEST_HEADER: &str = "Retrylab-Test";
/// As many of a body's values are looked at.
const MAX_VALUES: usize = 500;
const ANY_NAME: &str = "*";
/// Fields that say which of an endpoint's jobs a request is for.
const KIND_FIELDS: [&str; 9] = ["action", "event", "eventtype", "kind", "op", "state", "status", "template", "type"];

/// One write that came to the proxy. The numbers are digests, from the loosest likeness to the strictest.
#[derive(Clone, Debug)]
pub(crate) struct Write {
    pub operation: Operation,
    pub endpoint: Endpoint,
    /// The endpoint, and the fields such as `type`.
    pub kind: u64,
    /// The kind, the names of all fields and the words in the key. Writes that share it are drilled once.
    pub shape: u64,
    /// The kind, and the words in all values, without numbers and ids.
    pub words: u64,
    /// The endpoint, and the exact path, query and body.
    pub text: u64,
    /// As `text`, but equal for two tests.
    pub request: u64,
    /// As `text`, but without the times in it. `None` if it has none.
    timeless: Option<u64>,
    pub content: Content,
    pub has_body: bool,
    pub key: Option<String>,
    pub fields: Fields,
    /// Each value in the request, as [`carried`] gives it.
    values: BTreeSet<u64>,

    pub action: Action,
    pub came: Time,
    /// How often it was handed to the upstream: twice, if the network copied it.
    pub deliveries: usize,
    pub replies: Vec<Reply>,
    /// From when it came until the upstream's reply began.
    pub took: Span,
    /// What the client did when it had to wait, and after how long.
    pub wait: Option<(Wait, Span)>,
    pub is_over: bool,
}

/// What a client did while it had no reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wait {
    /// It left while its reply was held.
    Left,
    /// It was still waiting when the hold ended.
    Stayed,
    /// It left before the upstream answered, through no fault of the proxy's making.
    LeftEarly,
}

impl Write {
    pub(crate) fn new(upstream: usize, head: &Parts, body: &[u8], operation: Operation, key: Option<String>) -> Self {
        let test = head.headers.get(TEST_HEADER).map(|name| String::from_utf8_lossy(name.as_bytes()).into_owned());
        let endpoint = Endpoint::new(upstream, &operation, test.filter(|name| !name.is_empty()));
        let mut named: Vec<_> = query(head).map(|(name, value)| (name.into_owned(), value.into_owned())).collect();
        let mut call_ids = Vec::new();
        match as_json(head, body) {
            Some(mut json) => {
                take_call_ids(&mut json).iter().for_each(|id| flatten("/id", id, &mut call_ids));
                flatten("", &json, &mut named);
            }
            None => named.push((String::new(), String::from_utf8_lossy(body).into_owned())),
        }
        let content = Content::of(&named);
        // A retry may flip a flag, and must still be recognised.
        named.retain(|(_, value)| !is_boolean(value));

        let says_kind = |(place, _): &&(String, String)| KIND_FIELDS.contains(&field_name(place).as_str());
        let kinds: BTreeSet<_> = named.iter().filter(says_kind).map(|(_, value)| likeness::words(value)).collect();
        let kind = digest((&endpoint, kinds));
        let names: BTreeSet<_> = named.iter().map(|(place, _)| likeness::words(place)).collect();
        let words: BTreeSet<_> = named.iter().map(|(_, value)| likeness::words(value)).collect();

        let mut values: BTreeSet<_> = named.iter().map(|(_, value)| carried(ANY_NAME, value)).collect();
        values.extend(named.iter().chain(&call_ids).map(|(place, value)| carried(&field_name(place), value)));
        for segment in head.uri.path().split(['/', ':']) {
            values.extend(["id", ANY_NAME].map(|name| carried(name, segment)));
        }
        values.extend(head.headers.values().filter_map(|value| value.to_str().ok()).map(|value| carried("", value)));
        values.extend(key.iter().map(|key| carried("id", key)));
        let request = request_digest(head, body);
        Self {
            kind,
            shape: digest((kind, names, key.as_deref().map(likeness::words))),
            words: digest((kind, words)),
            text: digest((&endpoint, request)),
            request,
            timeless: Content::timeless(&named, key.as_deref()).map(|rest| digest((&endpoint, head.uri.path(), rest))),
            content,
            has_body: !body.is_empty(),
            fields: Fields::of(head, body),
            operation,
            endpoint,
            key,
            values,
            action: Action::NONE,
            came: Time::ZERO,
            deliveries: 0,
            replies: Vec::new(),
            took: Span::ZERO,
            wait: None,
            is_over: false,
        }
    }

    /// One item for each time that the upstream received it and did not refuse it, with the reply if there was one.
    pub(crate) fn accepted(&self) -> impl Iterator<Item = Option<&Reply>> {
        let replies = (0..self.deliveries).map(|index| self.replies.get(index));
        replies.filter(|reply| !reply.is_some_and(Reply::is_refusal))
    }

    pub(crate) fn is_accepted(&self) -> bool {
        self.accepted().next().is_some()
    }

    /// Whether it is meant to take another write back, and the upstream said that it did.
    pub(crate) fn has_undone(&self) -> bool {
        self.endpoint.is_undo() && self.accepted().flatten().any(|reply| reply.status.is_success())
    }

    pub(crate) fn has_key_of(&self, other: &Self) -> bool {
        self.key.is_some() && self.key == other.key
    }

    /// Whether a later request says the same apart from its times, or has the same key.
    pub(crate) fn is_resent_as(&self, later: &Self) -> bool {
        self.text == later.text
            || self.timeless.is_some() && self.timeless == later.timeless
            || self.endpoint == later.endpoint && self.has_key_of(later)
    }

    /// Whether a later request puts other content in the same place.
    pub(crate) fn is_replaced_by(&self, later: &Self) -> bool {
        self.is_idempotent() && self.operation.route == later.operation.route && self.text != later.text
    }

    /// A read is kept with the writes if `--match` names it, or if it gets a fault. It has no effect to judge.
    pub(crate) fn is_read(&self) -> bool {
        self.operation.is_read
    }

    /// RFC 9110, section 9.2.2.
    pub(crate) fn is_idempotent(&self) -> bool {
        matches!(self.operation.route.method, Method::PUT | Method::DELETE)
    }

    /// Whether the request has this id in it, under any name.
    pub(crate) fn mentions(&self, id: &Id) -> bool {
        self.values.contains(&carried(ANY_NAME, &id.value))
    }

    /// Whether the id in a reply may be a copy from this request.
    fn carries(&self, id: &Id) -> bool {
        self.values.contains(&carried(&field_name(&id.place), &id.value))
    }
}

/// Whether a client could learn from this request what is stored.
pub(crate) fn is_lookup(operation: &Operation) -> bool {
    operation.is_read && !operation.is_setup()
}

/// A value that is not distinctive counts only under the same name.
fn carried(name: &str, value: &str) -> u64 {
    digest((if is_distinctive(value) { "" } else { name }, value))
}

/// A short value, such as 1, is in many places by chance.
fn is_distinctive(value: &str) -> bool {
    value.len() >= 8 || value.len() >= 3 && value.contains(char::is_alphabetic)
}

fn is_boolean(value: &str) -> bool {
    matches!(value, "true" | "false")
}

/// Each value with its place. JSON inside a string is opened too, as MCP and SQS nest it.
fn flatten(place: &str, value: &Value, into: &mut Vec<(String, String)>) {
    match value {
        _ if into.len() >= MAX_VALUES || place.len() > MAX_VALUES => {}
        Value::Object(fields) => fields.iter().for_each(|(name, it)| flatten(&format!("{place}/{name}"), it, into)),
        Value::Array(items) => (0..).zip(items).for_each(|(index, it)| flatten(&format!("{place}/{index}"), it, into)),
        Value::String(text) => match serde_json::from_str(text) {
            Ok(inner @ Value::Object(_)) => flatten(place, &inner, into),
            _ => into.push((place.to_owned(), text.clone())),
        },
        Value::Number(_) | Value::Bool(_) => into.push((place.to_owned(), value.to_string())),
        Value::Null => {}
    }
}

/// A write from "METHOD PATH BODY KEY STATUS REPLY". `-` is no key, or as a status, a request that never arrived.
#[cfg(test)]
pub(crate) fn example(line: &str) -> Write {
    let [method, path, body, key, status, reply] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
    let head = hyper::Request::builder().method(method).uri(path).body(()).unwrap().into_parts().0;
    let operation = Operation::of(&head, body.as_bytes());
    let mut write = Write::new(0, &head, body.as_bytes(), operation, (key != "-").then(|| key.to_owned()));
    if status != "-" {
        let head = hyper::Response::builder().status(status).body(()).unwrap().into_parts().0;
        write.deliveries = 1;
        write.replies.push(Reply::new(&write, &head, reply.as_bytes()));
    }
    write
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writes_are_alike_unless_their_fields_kinds_or_keys_differ_in_more_than_ids() {
        let shape = |path, body, key| example(&format!("POST {path} {body} {key} 201 -")).shape;
        let receipt = shape("/users/1/mail", r#"{"type":"receipt","to":"ana"}"#, "mail-17");
        assert_eq!(receipt, shape("/users/2/mail", r#"{"to":"bo","type":"receipt"}"#, "mail-9f3a"));
        for other in [
            shape("/users/1/sms", r#"{"type":"receipt","to":"ana"}"#, "mail-17"),
            shape("/users/1/mail", r#"{"type":"shipped","to":"ana"}"#, "mail-17"),
            shape("/users/1/mail", r#"{"type":"receipt","to":"ana","file":"a"}"#, "mail-17"),
            shape("/users/1/mail", r#"{"type":"receipt","to":"ana"}"#, "9f3a-77ab"),
            shape("/users/1/mail", r#"{"type":"receipt","to":"ana"}"#, "-"),
        ] {
            assert_ne!(receipt, other);
        }
    }
}
