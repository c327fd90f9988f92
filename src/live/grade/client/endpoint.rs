//! The server that a graded client talks to: which requests are graded, and how each is answered.

use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};

use hyper::header::ACCEPT;
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use serde_json::{Map, Value, json};

use super::api::{Api, StandIn};
use super::case::Case;
use super::protocol::Protocol;
use super::stopwatch::{Stopwatch, Wait};

use crate::engine::event::Refusal;
use crate::live::LiveStore;
use crate::live::http::body::body_digest;
use crate::live::http::fields::Fields;
use crate::live::http::operation::Operation;
use crate::live::http::{http_status, learn_secrets};
use crate::live::store::network::FullReply;
use crate::live::store::request::{HttpAction, ParsedRequest, Rejection};
use crate::live::store::response::{self, Response};
use crate::live::store::server::Dialect;

/// A client is killed long before it has sent this many writes.
const MAX_WRITES: usize = 200;

/// What the requests of one run showed, beyond what their trace keeps.
#[derive(Debug, Default)]
pub(super) struct Observed {
    /// The requests that are graded.
    pub writes: Vec<Write>,
    /// The latest request that is not graded.
    pub ungraded: Option<Operation>,
    /// The first read after a write. It may have asked whether the write was stored.
    pub lookup: Option<Operation>,
    pub has_written_after_lookup: bool,
    /// The vendor whose library sent a write.
    pub library: Option<Api>,
    /// In `backs-off`, from each reply to the next write.
    pub waits: Vec<Wait>,
    since_reply: Option<Stopwatch>,
}

#[derive(Debug)]
pub(super) struct Write {
    pub operation: Operation,
    pub body: u64,
    pub fields: Fields,
}

/// The grader's [`Dialect`], for one run.
pub(super) struct Endpoint {
    stand_in: StandIn,
    case: Case,
    /// Of every write, since the grader cannot know where a client puts the title.
    refusal: Option<Refusal>,
    observed: Mutex<Observed>,
}

impl Endpoint {
    pub(super) fn new(stand_in: StandIn, case: Case, refusal: Option<Refusal>) -> Self {
        Self { stand_in, case, refusal, observed: Mutex::default() }
    }

    pub(super) fn take_observed(&self) -> Observed {
        std::mem::take(&mut self.observed())
    }

    fn observed(&self) -> MutexGuard<'_, Observed> {
        self.observed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Enough for a health check, a handshake or a request for a token, with whatever else `--reply` has.
    fn ungraded_reply(&self, head: &Parts, operation: &Operation, protocol: Option<Protocol>) -> Response {
        match protocol {
            Some(protocol @ (Protocol::Aws(_) | Protocol::JsonRpc { .. })) => return protocol.success(1),
            // This is how an MCP server says that it has no stream of events.
            _ if asks_for_events(head, operation) => return response::rejection(Rejection::Method),
            _ => {}
        }
        let mut body = json!({
            "id": 1, "data": {}, "access_token": "retrylab", "token": "retrylab", "token_type": "Bearer", "expires_in": 3600,
        });
        let given: Option<Map<String, Value>> =
            self.stand_in.reply.as_ref().and_then(|reply| serde_json::from_slice(reply).ok());
        for (name, value) in given.unwrap_or_default() {
            body[name] = value;
        }
        response::json(StatusCode::OK, &body)
    }
}

impl Observed {
    fn add_write(&mut self, head: &Parts, body: &[u8], operation: Operation) {
        self.library = self.library.or(Api::of_library(head));
        self.has_written_after_lookup = self.lookup.is_some();
        if self.writes.len() < MAX_WRITES {
            self.waits.extend(self.since_reply.take().map(|stopwatch| stopwatch.waited()));
            self.writes.push(Write { operation, body: body_digest(head, body), fields: Fields::of(head, body) });
        }
    }

    fn add_ungraded(&mut self, head: &Parts, operation: Operation) {
        let page = operation.route.path.rsplit('/').next().unwrap_or_default();
        let is_health_check = ["health", "healthz", "ping", "ready", "readyz"].contains(&page);
        let reads_data =
            operation.is_read && !(operation.is_setup() || is_health_check || asks_for_events(head, &operation));
        if reads_data && !self.writes.is_empty() {
            self.lookup.get_or_insert_with(|| operation.clone());
        }
        self.ungraded = Some(operation);
    }
}

fn asks_for_events(head: &Parts, operation: &Operation) -> bool {
    let accepted = head.headers.get(ACCEPT).and_then(|value| value.to_str().ok());
    operation.route.method == Method::GET && accepted.is_some_and(|types| types.contains("text/event-stream"))
}

impl Dialect for Endpoint {
    fn read(&self, head: &mut Parts, body: &[u8]) -> Result<ControlFlow<Response, ParsedRequest>, Rejection> {
        let key_places = self.stand_in.key_places();
        learn_secrets(head, body, key_places.iter().find_map(|place| place.read(head, body)).as_deref());
        let operation = Operation::of(head, body);
        let protocol = Protocol::of(self.stand_in.api, head, body, &operation);
        if !self.stand_in.grades(&operation) {
            let reply = self.ungraded_reply(head, &operation, protocol);
            self.observed().add_ungraded(head, operation);
            return Ok(ControlFlow::Break(reply));
        }
        let name = operation.name().map(Box::from);
        self.observed().add_write(head, body, operation);
        if let Some(protocol) = protocol {
            head.extensions.insert(protocol);
        }
        // Nothing promises that a PATCH is idempotent, so each one counts, as a POST does.
        let action = if head.method == Method::PUT { HttpAction::unconditional_put(head)? } else { HttpAction::Create };
        let parsed = ParsedRequest::asking(action, head, body, &key_places)?;
        let title = name.unwrap_or(parsed.title);
        Ok(ControlFlow::Continue(ParsedRequest { title, flaw: self.refusal, ..parsed }))
    }

    fn answer(&self, head: &Parts, store: &LiveStore, full: FullReply) -> Response {
        self.observed().since_reply = (self.case == Case::BacksOff).then(Stopwatch::start);
        let (reply, status) = (full.reply, http_status(full.reply.status));
        let response = match (&self.stand_in.reply, head.extensions.get::<Protocol>()) {
            (Some(body), protocol) if status.is_success() => {
                response::content_of_any_type(if protocol.is_some() { StatusCode::OK } else { status }, body.clone())
            }
            (_, Some(protocol)) if status.is_success() => protocol.success(reply.id.map_or(1, |id| id.0.get())),
            (_, Some(protocol)) => protocol.error(status, full.refusal, response::detail(status, full.refusal)),
            (_, None) => return response::answer(store, full),
        };
        response::with_retry_headers(response, store, reply)
    }
}
