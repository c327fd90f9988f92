//! From the store's answer to an HTTP response.

use http_body_util::Full;
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::live_store::LiveStore;
use super::network::FullReply;
use super::request::Rejection;
use crate::event::{Refusal, ReplySource, Status};
use crate::scenario::{Count, OperationId};
use crate::trace::JSON_FORMAT;

pub(crate) type Response = hyper::Response<Full<Bytes>>;

const JSON: &str = "application/json";
/// The ledger counts everything, and lists this many of the latest tasks.
const TASKS_LISTED: usize = 1_000;

pub(crate) fn answer(store: &LiveStore, answer: FullReply) -> Response {
    let FullReply { reply, refusal, content } = answer;
    let status = StatusCode::from_u16(reply.status.code()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let mut response = match (content, reply.id) {
        _ if !reply.status.is_success() => problem(status, refusal.map_or("the store failed", detail)),
        (Some(content), _) if serde_json::from_slice::<IgnoredAny>(&content).is_ok() => respond(status, JSON, content),
        (Some(content), _) => respond(status, "text/plain; charset=utf-8", content),
        (None, Some(id)) => respond(status, JSON, line(&task(store, id.0.get() as usize, store.contents().maker(id)))),
        (None, None) => respond(status, JSON, line(&json!({}))),
    };
    if reply.source != ReplySource::Fresh {
        response.headers_mut().insert("idempotent-replayed", HeaderValue::from_static("true"));
    }
    if reply.status == Status::TOO_MANY_REQUESTS {
        let seconds = store.log().scenario().settings.store.retry_after.micros().div_ceil(1_000_000);
        response.headers_mut().insert(header::RETRY_AFTER, seconds.into());
    }
    response
}

pub(crate) fn rejection(rejection: Rejection) -> Response {
    let mut response = problem(rejection.status(), &rejection.to_string());
    // Where some of the request is left unread, the connection cannot carry another.
    if matches!(rejection, Rejection::Malformed | Rejection::Stalled | Rejection::BodyTooLarge | Rejection::NoSuchPage)
    {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    if rejection == Rejection::Method {
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("POST, PUT, DELETE, GET, HEAD"));
    }
    response
}

pub(crate) fn ledger(store: &LiveStore) -> Response {
    let (counts, makers) = (store.log().counts(), store.contents().makers());
    let latest = makers.iter().enumerate().skip(makers.len().saturating_sub(TASKS_LISTED));
    let ledger = json!({
        "format": JSON_FORMAT,
        "requests": counts[Count::Requests],
        "writes": counts[Count::Writes],
        "stored": counts[Count::Stored],
        "replays": counts[Count::Replays],
        "emails": counts[Count::Emails],
        "tasks": latest.map(|(index, maker)| task(store, index + 1, *maker)).collect::<Vec<_>>(),
    });
    respond(StatusCode::OK, JSON, line(&ledger))
}

fn task(store: &LiveStore, id: usize, maker: OperationId) -> Value {
    json!({"id": id, "title": store.log().title(maker)})
}

/// What a real server would say. A 500 says nothing, least of all whether it wrote.
fn detail(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::Outage => "the store is down",
        Refusal::QueueFull => "every worker is busy and the queue is full",
        Refusal::Throttled => "too many requests: wait as long as Retry-After says",
        Refusal::BlankTitle => "the title is blank",
        Refusal::EmptyKey => "the Idempotency-Key is empty",
        Refusal::OtherText => "this Idempotency-Key was first used with a different request",
        Refusal::Claimed => "a request with this Idempotency-Key is still in progress: retry unchanged",
        Refusal::NoSuchRecord => "no record has been PUT at this path; tasks are listed at /_lab/ledger",
        Refusal::RecordExists | Refusal::VersionChanged | Refusal::Fenced => "a later request has written this record",
    }
}

/// RFC 9457, whose default type asks for the status's own phrase as the title.
fn problem(status: StatusCode, detail: &str) -> Response {
    let body = json!({"status": status.as_u16(), "title": status.canonical_reason(), "detail": detail});
    respond(status, "application/problem+json", line(&body))
}

fn respond(status: StatusCode, media_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

fn line(json: &Value) -> Bytes {
    format!("{json}\n").into()
}
