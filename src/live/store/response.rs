//! From the store's answer to an HTTP response.

use http_body_util::Full;
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::LiveStore;
use super::network::FullReply;
use super::request::Rejection;
use crate::engine::event::{Refusal, Reply, ReplySource, Status};
use crate::engine::scenario::{Count, Scenario};
use crate::engine::trace::JSON_FORMAT;
use crate::live::http::http_status;
use crate::live::watched::Watched;

pub(crate) type Response = hyper::Response<Full<Bytes>>;

const JSON: &str = "application/json";
/// The ledger counts everything, and lists this many of the latest tasks.
const TASKS_LISTED: usize = 1_000;

pub(crate) fn answer(store: &LiveStore, answer: FullReply) -> Response {
    let FullReply { reply, refusal, found } = answer;
    let status = http_status(reply.status);
    let mut response = match (found.as_ref().and_then(|found| found.content.clone()), reply.id) {
        _ if status == StatusCode::NOT_MODIFIED => respond(status, JSON, Bytes::new()),
        _ if !status.is_success() => problem(status, detail(status, refusal)),
        (Some(content), _) => content_of_any_type(status, content),
        (None, Some(id)) => json(status, &store.contents().new_task(id, store.log())),
        (None, None) => json(status, &json!({})),
    };
    if status == StatusCode::NOT_MODIFIED {
        response.headers_mut().remove(header::CONTENT_TYPE);
    }
    if let Some(found) = found.filter(|_| !status.is_server_error()) {
        response.headers_mut().insert(header::ETAG, found.version.entity_tag());
    }
    with_retry_headers(response, store, reply)
}

/// Marks a replay, and says how long to wait after a 429.
pub(crate) fn with_retry_headers(mut response: Response, store: &LiveStore, reply: Reply) -> Response {
    if reply.source != ReplySource::Fresh {
        response.headers_mut().insert("idempotent-replayed", HeaderValue::from_static("true"));
    }
    if reply.status == Status::TOO_MANY_REQUESTS {
        response.headers_mut().insert(header::RETRY_AFTER, retry_after(store.log().scenario()));
    }
    response
}

pub(crate) fn retry_after(scenario: &Scenario) -> HeaderValue {
    scenario.settings.store.retry_after.micros().div_ceil(1_000_000).into()
}

pub(crate) fn rejection(rejection: Rejection) -> Response {
    let mut response = problem(rejection.status(), &rejection.to_string());
    // Where some of the request is left unread, the connection cannot carry another.
    if matches!(rejection, Rejection::Malformed | Rejection::Stalled | Rejection::BodyTooLarge | Rejection::NoSuchPage)
    {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    if rejection == Rejection::Method {
        response.headers_mut().insert(header::ALLOW, HeaderValue::from_static("POST, PUT, PATCH, DELETE, GET, HEAD"));
    }
    response
}

pub(crate) fn ledger(store: &LiveStore) -> Response {
    let (counts, contents) = (store.log().counts(), store.contents());
    let latest = contents.tasks().skip(contents.tasks().len().saturating_sub(TASKS_LISTED));
    let ledger = json!({
        "format": JSON_FORMAT,
        "requests": counts[Count::Requests],
        "writes": counts[Count::Writes],
        "stored": counts[Count::Stored],
        "replays": counts[Count::Replays],
        "emails": counts[Count::Emails],
        "tasks": latest.map(|id| contents.task(id, store.log())).collect::<Vec<_>>(),
    });
    json(StatusCode::OK, &ledger)
}

/// What a real server would say. A 500 says nothing, least of all whether it wrote.
pub(crate) fn detail(status: StatusCode, refusal: Option<Refusal>) -> &'static str {
    let Some(refusal) = refusal else {
        return if status == StatusCode::CONFLICT {
            "a request with this key is already done"
        } else {
            "the store failed"
        };
    };
    match refusal {
        Refusal::Outage => "the store is down",
        Refusal::QueueFull => "every worker is busy and the queue is full",
        Refusal::Throttled => "too many requests: wait as long as Retry-After says",
        Refusal::Rejected => "this request is declined, and a retry will not change that",
        Refusal::AlreadyUndone => "this has already been undone",
        Refusal::Forbidden => "you have no permission to do this",
        Refusal::BlankTitle => "the title is blank",
        Refusal::EmptyKey => "the Idempotency-Key is empty",
        Refusal::OtherText => "this Idempotency-Key was first used with a different request",
        Refusal::Claimed => "a request with this Idempotency-Key is still in progress: retry unchanged",
        Refusal::NoSuchRecord => "no record has been PUT at this path; tasks are listed at /_lab/ledger",
        Refusal::RecordExists => "If-None-Match does not hold: that version is there",
        Refusal::VersionChanged => "If-Match does not hold: that version is not there",
        Refusal::Fenced => "a later request has written this record",
    }
}

/// RFC 9457, whose default type asks for the status's own phrase as the title.
pub(crate) fn problem(status: StatusCode, detail: &str) -> Response {
    let body = json!({"status": status.as_u16(), "title": status.canonical_reason(), "detail": detail});
    respond(status, "application/problem+json", line(&body))
}

pub(crate) fn json(status: StatusCode, body: &Value) -> Response {
    respond(status, JSON, line(body))
}

pub(crate) fn content_of_any_type(status: StatusCode, content: Bytes) -> Response {
    let is_json = serde_json::from_slice::<IgnoredAny>(&content).is_ok();
    respond(status, if is_json { JSON } else { "text/plain; charset=utf-8" }, content)
}

pub(crate) fn respond(status: StatusCode, media_type: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

fn line(json: &Value) -> Bytes {
    format!("{json}\n").into()
}
