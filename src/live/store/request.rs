//! From an HTTP request to what the store is asked.

use std::sync::Arc;

use hyper::body::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use serde_json::Value;

use super::conditions::Conditions;
use crate::base::text::{grouped, secrets};
use crate::engine::event::Refusal;
use crate::engine::scenario::OperationKind;
use crate::engine::store::Fingerprint;
use crate::live::http::body::{digest, request_digest};
use crate::live::http::key_place::KeyPlace;
use crate::live::http::{MAX_NAME, shortened};

pub(crate) const MAX_BODY: usize = 1 << 20;

/// An HTTP request, reduced to a bounded size.
#[derive(Clone, Debug)]
pub(crate) struct ParsedRequest {
    pub action: HttpAction,
    pub title: Box<str>,
    pub key: Option<Arc<str>>,
    pub text: Fingerprint,
    /// Why it is refused, whatever the store holds.
    pub flaw: Option<Refusal>,
}

/// What an HTTP request's method and path ask for.
#[derive(Clone, Debug)]
pub(crate) enum HttpAction {
    Create,
    At { path: Arc<str>, verb: RecordVerb, conditions: Conditions },
}

/// What is done to the record, or the task, at a path.
#[derive(Clone, Debug)]
pub(crate) enum RecordVerb {
    Put(Bytes),
    /// With a JSON Merge Patch (RFC 7396).
    Patch(Bytes),
    Delete,
    Get,
}

/// Why a request is answered at once, and never reaches the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Rejection {
    #[error("the request is not well-formed HTTP/1.1, or its headers are too long")]
    Malformed,
    #[error("the request stalled before it was complete")]
    Stalled,
    #[error("the body is over the limit of {} MiB", MAX_BODY >> 20)]
    BodyTooLarge,
    #[error("the path of a record is over the limit of {MAX_NAME} bytes")]
    PathTooLong,
    #[error("the idempotency key is over the limit of {MAX_NAME} bytes")]
    KeyTooLong,
    #[error("the idempotency key is not UTF-8 text")]
    KeyNotText,
    #[error("there are two different idempotency keys")]
    TwoKeys,
    #[error("the body of a PATCH is not a JSON object")]
    PatchNotObject,
    #[error("the store takes only POST, PUT, PATCH, DELETE and GET")]
    Method,
    #[error("the only thing under /_lab/ is GET /_lab/ledger")]
    NoSuchPage,
    #[error("the store has had its limit of {} requests: restart it", grouped(super::MAX_REQUESTS))]
    OutOfRequests,
    #[error("the store has had its limit of {} MiB in PUT bodies: restart it", super::contents::MAX_PUT_BYTES >> 20)]
    OutOfRoom,
    #[error("the store has had its limit of {} MiB in PATCH bodies: restart it", super::contents::MAX_PATCH_BYTES >> 20)]
    OutOfPatches,
}

impl Rejection {
    pub(crate) fn status(self) -> StatusCode {
        match self {
            Self::Malformed | Self::KeyTooLong | Self::KeyNotText | Self::TwoKeys | Self::PatchNotObject => {
                StatusCode::BAD_REQUEST
            }
            Self::Stalled => StatusCode::REQUEST_TIMEOUT,
            Self::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::PathTooLong => StatusCode::URI_TOO_LONG,
            Self::Method => StatusCode::METHOD_NOT_ALLOWED,
            Self::NoSuchPage => StatusCode::NOT_FOUND,
            Self::OutOfRequests | Self::OutOfRoom | Self::OutOfPatches => StatusCode::INSUFFICIENT_STORAGE,
        }
    }
}

impl ParsedRequest {
    /// The key is the first of `key_names` that the request has.
    pub(crate) fn read(head: &Parts, body: &[u8], key_names: &[KeyPlace]) -> Result<Self, Rejection> {
        Self::asking(HttpAction::read(head, body)?, head, body, key_names)
    }

    /// For a caller that has its own idea of what the method and path ask for.
    pub(crate) fn asking(
        action: HttpAction,
        head: &Parts,
        body: &[u8],
        key_names: &[KeyPlace],
    ) -> Result<Self, Rejection> {
        let (path, json) = (head.uri.path(), serde_json::from_slice::<Value>(body).ok());
        let title = json.as_ref().and_then(|json| json["title"].as_str()).map(str::trim);
        let is_new_task = matches!(action, HttpAction::Create) && path.trim_end_matches('/') == "/tasks";
        let untitled = format!("{} {}", head.method, secrets::hide_path(path));
        let shown = title.filter(|title| is_new_task || !title.is_empty()).map_or(untitled, secrets::hide);
        Ok(Self {
            action,
            title: shortened(&shown).into(),
            key: key(&KeyPlace::first_values(key_names, head, body))?,
            text: Fingerprint(request_digest(head, body)),
            flaw: shown.is_empty().then_some(Refusal::BlankTitle),
        })
    }
}

impl HttpAction {
    fn read(head: &Parts, body: &[u8]) -> Result<Self, Rejection> {
        // A copy, since a slice would keep the connection's whole buffer alive.
        let content = || Bytes::copy_from_slice(body);
        let verb = match head.method {
            Method::POST => return Ok(Self::Create),
            Method::PUT => RecordVerb::Put(content()),
            Method::PATCH if matches!(serde_json::from_slice(body), Ok(Value::Object(_))) => {
                RecordVerb::Patch(content())
            }
            Method::PATCH => return Err(Rejection::PatchNotObject),
            Method::DELETE => RecordVerb::Delete,
            Method::GET | Method::HEAD => RecordVerb::Get,
            _ => return Err(Rejection::Method),
        };
        Self::at(head, verb, Conditions::read(&head.headers))
    }

    /// A PUT of which only the path matters.
    pub(crate) fn unconditional_put(head: &Parts) -> Result<Self, Rejection> {
        Self::at(head, RecordVerb::Put(Bytes::new()), Conditions::default())
    }

    fn at(head: &Parts, verb: RecordVerb, conditions: Conditions) -> Result<Self, Rejection> {
        match head.uri.path() {
            path if path.len() > MAX_NAME => Err(Rejection::PathTooLong),
            path => Ok(Self::At { path: path.into(), verb, conditions }),
        }
    }

    pub(crate) fn kind(&self) -> OperationKind {
        match self {
            Self::Create => OperationKind::Create,
            Self::At { verb: RecordVerb::Put(_), .. } => OperationKind::Put,
            Self::At { verb: RecordVerb::Patch(_), .. } => OperationKind::Update,
            Self::At { verb: RecordVerb::Delete, .. } => OperationKind::Delete,
            Self::At { verb: RecordVerb::Get, .. } => OperationKind::Read,
        }
    }

    /// The record's name in a trace. Where a secret is hidden, a digest keeps different records apart.
    pub(crate) fn shown_path(&self) -> Option<Arc<str>> {
        let Self::At { path, .. } = self else { return None };
        let shown = secrets::hide_path(path);
        Some(if shown == **path { Arc::clone(path) } else { format!("{shown} #{:08x}", digest(path) as u32).into() })
    }
}

fn key(values: &[Vec<u8>]) -> Result<Option<Arc<str>>, Rejection> {
    let [first, others @ ..] = values else { return Ok(None) };
    match str::from_utf8(first) {
        Err(_) => Err(Rejection::KeyNotText),
        Ok(key) if key.len() > MAX_NAME => Err(Rejection::KeyTooLong),
        Ok(_) if others.iter().any(|other| other != first) => Err(Rejection::TwoKeys),
        Ok(key) => Ok(Some(key.into())),
    }
}
