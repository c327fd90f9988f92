//! From an HTTP request to what the store is asked.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use hyper::body::Bytes;
use hyper::http::request::Parts;
use hyper::{HeaderMap, Method, StatusCode};
use serde_json::Value;

use crate::scenario::OperationKind;
use crate::store::Fingerprint;
use crate::text::grouped;

pub(crate) const MAX_BODY: usize = 1 << 20;
/// In bytes: the longest key, the longest path of a record, and as much of a title as is kept.
const MAX_NAME: usize = 255;

/// An HTTP request, reduced to a bounded size.
#[derive(Clone, Debug)]
pub(crate) struct ParsedRequest {
    pub action: HttpAction,
    pub title: Box<str>,
    pub key: Option<Arc<str>>,
    pub text: Fingerprint,
}

/// What an HTTP request's method and path ask for.
#[derive(Clone, Debug)]
pub(crate) enum HttpAction {
    Create,
    Put { path: Arc<str>, content: Bytes },
    Delete { path: Arc<str> },
    Get { path: Arc<str> },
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
    #[error("the Idempotency-Key is over the limit of {MAX_NAME} bytes")]
    KeyTooLong,
    #[error("the Idempotency-Key is not UTF-8 text")]
    KeyNotText,
    #[error("there are two different Idempotency-Key headers")]
    TwoKeys,
    #[error("the store takes only POST, PUT, DELETE and GET")]
    Method,
    #[error("the only thing under /_lab/ is GET /_lab/ledger")]
    NoSuchPage,
    #[error("the store has had its limit of {} requests: restart it", grouped(super::live_store::MAX_REQUESTS))]
    OutOfRequests,
    #[error("the store has had its limit of {} MiB in PUT bodies: restart it", super::contents::MAX_BYTES >> 20)]
    OutOfRoom,
}

impl Rejection {
    pub(crate) fn status(self) -> StatusCode {
        match self {
            Self::Malformed | Self::KeyTooLong | Self::KeyNotText | Self::TwoKeys => StatusCode::BAD_REQUEST,
            Self::Stalled => StatusCode::REQUEST_TIMEOUT,
            Self::BodyTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::PathTooLong => StatusCode::URI_TOO_LONG,
            Self::Method => StatusCode::METHOD_NOT_ALLOWED,
            Self::NoSuchPage => StatusCode::NOT_FOUND,
            Self::OutOfRequests | Self::OutOfRoom => StatusCode::INSUFFICIENT_STORAGE,
        }
    }
}

impl ParsedRequest {
    pub(crate) fn read(head: &Parts, body: &[u8]) -> Result<Self, Rejection> {
        let path = head.uri.path();
        let record = || (path.len() <= MAX_NAME).then(|| path.into()).ok_or(Rejection::PathTooLong);
        let action = match head.method {
            Method::POST => HttpAction::Create,
            // A copy, since a slice would keep the connection's whole buffer alive.
            Method::PUT => HttpAction::Put { path: record()?, content: Bytes::copy_from_slice(body) },
            Method::DELETE => HttpAction::Delete { path: record()? },
            Method::GET | Method::HEAD => HttpAction::Get { path: record()? },
            _ => return Err(Rejection::Method),
        };
        let json = serde_json::from_slice::<Value>(body).ok();
        let may_be_blank = matches!(action, HttpAction::Create) && path.trim_end_matches('/') == "/tasks";
        let untitled = format!("{} {path}", head.method);
        let title = json.as_ref().and_then(|json| json["title"].as_str()).map(str::trim);
        let title = title.filter(|title| may_be_blank || !title.is_empty()).unwrap_or(&untitled);

        // JSON is compared by what it says, and anything else byte for byte.
        let mut text = DefaultHasher::new();
        (&head.method, path, head.uri.query(), json.as_ref().ok_or(body)).hash(&mut text);
        Ok(Self {
            action,
            title: title[..title.floor_char_boundary(MAX_NAME)].into(),
            key: key(&head.headers)?.map(Arc::from),
            text: Fingerprint(text.finish()),
        })
    }
}

impl HttpAction {
    pub(crate) fn kind(&self) -> OperationKind {
        match self {
            Self::Create => OperationKind::Create,
            Self::Put { .. } => OperationKind::Put,
            Self::Delete { .. } => OperationKind::Delete,
            Self::Get { .. } => OperationKind::Read,
        }
    }

    pub(crate) fn path(&self) -> Option<Arc<str>> {
        match self {
            Self::Create => None,
            Self::Put { path, .. } | Self::Delete { path } | Self::Get { path } => Some(Arc::clone(path)),
        }
    }
}

fn key(headers: &HeaderMap) -> Result<Option<String>, Rejection> {
    let mut key = None;
    for value in headers.get_all("idempotency-key") {
        let next = unquoted(str::from_utf8(value.as_bytes()).map_err(|_| Rejection::KeyNotText)?);
        if next.len() > MAX_NAME {
            return Err(Rejection::KeyTooLong);
        }
        if key.as_ref().is_some_and(|earlier| *earlier != next) {
            return Err(Rejection::TwoKeys);
        }
        key = Some(next);
    }
    Ok(key)
}

/// The IETF draft quotes a key, with escapes that are a subset of JSON's. Stripe sends it bare.
fn unquoted(key: &str) -> String {
    serde_json::from_str(key).unwrap_or_else(|_| key.to_owned())
}
