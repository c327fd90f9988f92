//! Carrying out each action on HTTP/1.1.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::channel::Channel;
use http_body_util::{Either, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CONTENT_TYPE, LOCATION, RETRY_AFTER};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{HeaderMap, Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use super::action::Ending;
use super::client::Client;
use super::headers::ask_for_plain_reply;
use super::in_flight::InFlight;
use super::link::{ForwardError, Link};
use super::traffic::{Passage, RelayError, Traffic};
use super::upload::{Upload, discard};
use super::upstream::{MAX_HEADERS, Upstream};
use super::write::{Wait, Write, is_lookup};
use super::{ProxyMode, ProxyOptions};
use crate::engine::event::{Reply, Status, TransportEvent};
use crate::engine::scenario::Span;
use crate::live::http::connection::{NoAnswer, close};
use crate::live::http::key_place::KeyPlace;
use crate::live::http::operation::Operation;
use crate::live::http::route::RoutePattern;
use crate::live::http::{http_status, learn_secrets, status_of};
use crate::live::store::response::{json, retry_after};
use crate::live::watched::Watched;

/// How long something that nobody wants is read for, so that its sender is not cut off. An event stream never ends.
const LINGER: Duration = Duration::from_secs(1);
/// A typed body of at most this many bytes is read at once, to show the name of its operation.
const SMALL_BODY: u64 = 16 << 10;

/// The upstream's reply as it comes, or by way of a task that reads it, or the proxy's own.
type Response = hyper::Response<Either<Incoming, Either<Channel<Bytes, NoAnswer>, Full<Bytes>>>>;

/// What every connection for one upstream shares.
pub(super) struct Relay {
    pub options: Arc<ProxyOptions>,
    pub mode: ProxyMode,
    /// Which upstream.
    pub index: usize,
    /// The proxy's address for each upstream.
    pub addresses: Vec<SocketAddr>,
    pub traffic: watch::Sender<Traffic>,
}

impl Relay {
    pub(super) async fn serve(self: Arc<Self>, stream: TcpStream) {
        let connection = if self.is_drill() { Client::watching(stream) } else { Ok((Client::default(), stream)) };
        let Ok((client, mut stream)) = connection else { return };
        // With half-close allowed, hyper does not cancel a request whose client has left.
        let ending = http1::Builder::new()
            .half_close(true)
            .preserve_header_case(true)
            .auto_date_header(false)
            .max_headers(MAX_HEADERS)
            .serve_connection(TokioIo::new(&mut stream), service_fn(|request| self.respond(&client, request)))
            .await;
        // Its second handle would keep the socket open.
        drop(client);
        match ending {
            Err(error) if let Some(no_answer) = NoAnswer::cause_of(&error) => {
                return no_answer.end(stream, self.options.lost).await;
            }
            Err(error) if error.is_parse() => self.update(|traffic| traffic.errors.add(RelayError::Malformed)),
            _ => {}
        }
        close(stream, LINGER).await;
    }

    async fn respond(self: &Arc<Self>, client: &Client, request: Request<Incoming>) -> Result<Response, NoAnswer> {
        let (mut head, body) = request.into_parts();
        let mut body = Upload::new(body);
        if self.is_for_another_host(&head) {
            return Ok(self.refuse(StatusCode::MISDIRECTED_REQUEST, RelayError::OtherHost));
        }
        if self.needs_body(&head, &body) {
            body.read_ahead().await.map_err(|_| NoAnswer::Lost)?;
        }
        let key = self.options.keys.iter().find_map(|place| place.read(&head, body.start()));
        if self.is_drill() {
            learn_secrets(&head, body.start(), key.as_deref());
        }
        let operation = Operation::of(&head, body.start());
        let is_chosen =
            RoutePattern::choose(&self.options.patterns, &operation, !self.is_drill() || !operation.is_read);
        let is_failed_lookup = is_lookup(&operation) && self.traffic.borrow().fails_lookup(self.index);
        if !is_chosen && !is_failed_lookup {
            self.upstream().readdress(&mut head);
            let response = self.send(&client.link, Request::from_parts(head, body), || ()).await;
            let response =
                response.map(|response| response.map(Either::Left)).or_else(|error| self.fail(None, error))?;
            if self.is_drill() {
                self.update(|traffic| traffic.note_unnumbered(self.index, operation, status_of(response.status())));
            }
            return Ok(response);
        }

        let passage = self.admit(&head, body.start(), operation, key);
        let in_flight = Arc::new(InFlight { relay: Arc::clone(self), passage });
        self.upstream().readdress(&mut head);
        if self.is_drill() {
            ask_for_plain_reply(&mut head.headers);
            self.until(|traffic| traffic.barrier.lets_through(passage.operation.index())).await;
        }
        if let Some(copy) = passage.drawn.way_out().copy() {
            body.read_ahead().await.map_err(|_| NoAnswer::Lost)?;
            self.send_copy(passage, copy.trip, &head, &body);
        }
        self.carry(client, in_flight, Request::from_parts(head, body)).await
    }

    /// A client that takes this for a forward proxy would otherwise send the upstream what it meant for others.
    fn is_for_another_host(&self, head: &Parts) -> bool {
        let is_known = |named| self.upstream().is_named_by(named) || *named == self.addresses[self.index].to_string();
        head.method == Method::CONNECT || head.uri.authority().is_some_and(|named| !is_known(named))
    }

    fn needs_body(&self, head: &Parts, body: &Upload) -> bool {
        let is_small =
            head.headers.contains_key(CONTENT_TYPE) && body.size_hint().exact().is_some_and(|it| it <= SMALL_BODY);
        self.is_drill()
            || self.options.keys.iter().any(|place| matches!(place, KeyPlace::Body(_)))
            || Operation::needs_body(head) && (is_small || self.options.patterns.iter().any(RoutePattern::has_name))
    }

    fn admit(&self, head: &Parts, body: &[u8], operation: Operation, key: Option<String>) -> Passage {
        if self.is_drill() {
            self.update(|traffic| traffic.admit_write(Write::new(self.index, head, body, operation, key)))
        } else {
            self.update(|traffic| traffic.admit(self.index, &operation, key.as_deref(), None))
        }
    }

    /// There and back, by the simulator's rules for a trip.
    async fn carry(
        &self,
        client: &Client,
        in_flight: Arc<InFlight>,
        request: Request<Upload>,
    ) -> Result<Response, NoAnswer> {
        let passage = in_flight.passage;
        pause(passage.drawn.way_out().ends_after()).await;
        if !passage.action.forwards {
            discard(request.into_body()).await;
            if passage.action.ending == Ending::Held {
                self.outwait(client, passage).await;
            }
            return self.end_without_reply(passage, TransportEvent::RequestLost);
        }
        let response = match self.forward(&client.link, passage, request).await {
            Ok(response) => response,
            Err(error) => return self.fail(Some(passage), error),
        };
        if self.is_drill() && passage.action.fault.is_none() && client.has_left() {
            self.update(|traffic| traffic.note_wait(passage, Wait::LeftEarly));
        }
        pause(passage.drawn.way_back().ends_after()).await;
        match passage.action.ending {
            Ending::Reply => Ok(self.pass_on(in_flight, response)),
            Ending::Held => {
                let response = self.pass_on(Arc::clone(&in_flight), response);
                match self.outwait(client, passage).await {
                    Wait::Stayed => Ok(response),
                    _ => self.end_without_reply(passage, TransportEvent::ReplyLost),
                }
            }
            ending => {
                let reply = Reply::fresh(status_of(response.status()), None);
                // A streamed write may have its effect only at the end of its reply.
                let reading = tokio::spawn(Arc::clone(&in_flight).read_reply(response, None));
                let _ = timeout(if self.is_drill() { self.options.patience.into() } else { LINGER }, reading).await;
                if let Ending::Error(_) = ending {
                    self.note(passage, TransportEvent::ProxyAbsorbed(reply));
                }
                self.end_without_reply(passage, TransportEvent::ReplyLost)
            }
        }
    }

    fn pass_on(&self, in_flight: Arc<InFlight>, response: hyper::Response<Incoming>) -> Response {
        if !self.is_drill() {
            return response.map(Either::Left);
        }
        let (head, body) = response.into_parts();
        let (sender, channel) = Channel::new(1);
        tokio::spawn(in_flight.read_reply(hyper::Response::from_parts(head.clone(), body), Some(sender)));
        Response::from_parts(head, Either::Right(Either::Left(channel)))
    }

    /// Says nothing until the client leaves, or `--patience` ends.
    async fn outwait(&self, client: &Client, passage: Passage) -> Wait {
        let wait = tokio::select! {
            () = client.left() => Wait::Left,
            () = self.until(|traffic| traffic.has_command_ended) => Wait::Left,
            () = sleep(self.options.patience.into()) => Wait::Stayed,
        };
        self.update(|traffic| traffic.note_wait(passage, wait));
        wait
    }

    /// `loss` is the event for a message that is lost at this point.
    fn end_without_reply(&self, passage: Passage, loss: TransportEvent) -> Result<Response, NoAnswer> {
        match passage.action.ending {
            Ending::Error(status) => Ok(self.answer(passage, status)),
            Ending::Reset => {
                self.note(passage, TransportEvent::ConnectionReset);
                Err(NoAnswer::Reset)
            }
            Ending::Lost | Ending::Held | Ending::Reply => {
                self.note(passage, loss);
                Err(NoAnswer::Lost)
            }
        }
    }

    fn answer(&self, passage: Passage, status: Status) -> Response {
        self.note(passage, TransportEvent::ProxyAnswered(status));
        // Like a real 5xx, it does not say whether anything was written.
        let detail = match status {
            Status::CONFLICT => "a request with this key is in progress (a fault made by retrylab proxy)",
            _ => "a fault made by retrylab proxy",
        };
        let mut response = own_reply(http_status(status), detail);
        if status == Status::TOO_MANY_REQUESTS {
            response.headers_mut().insert(RETRY_AFTER, retry_after(self.traffic.borrow().log().scenario()));
        }
        response
    }

    async fn forward(
        &self,
        link: &Link,
        passage: Passage,
        request: Request<Upload>,
    ) -> Result<hyper::Response<Incoming>, ForwardError> {
        let response = self.send(link, request, || self.update(|traffic| traffic.note_arrival(passage))).await?;
        self.update(|traffic| traffic.note_reply(passage, status_of(response.status())));
        Ok(response)
    }

    async fn send(
        &self,
        link: &Link,
        request: Request<Upload>,
        on_sending: impl FnOnce(),
    ) -> Result<hyper::Response<Incoming>, ForwardError> {
        let mut response = link.forward(self.upstream(), self.options.patience, request, on_sending).await?;
        self.redirect_through_proxy(response.headers_mut());
        Ok(response)
    }

    /// Otherwise a client that follows a `Location` would leave the proxy.
    fn redirect_through_proxy(&self, headers: &mut HeaderMap) {
        let Some(location) = headers.get(LOCATION).and_then(|value| value.to_str().ok()) else { return };
        let rewritten = if location.starts_with('/') && !location.starts_with("//") {
            self.upstream().below_base(location)
        } else {
            let mut indexes = std::iter::once(self.index).chain(0..self.addresses.len());
            indexes.find_map(|index| {
                Some(format!("http://{}{}", self.addresses[index], self.options.upstreams[index].target_of(location)?))
            })
        };
        if let Some(Ok(value)) = rewritten.map(|location| location.parse()) {
            headers.insert(LOCATION, value);
        }
    }

    /// On a connection of its own, so that it can race with the original.
    fn send_copy(self: &Arc<Self>, original: Passage, trip: Span, head: &Parts, body: &Upload) {
        let Some(body) = body.copy() else {
            return self.update(|traffic| traffic.errors.add(RelayError::TooLargeToCopy));
        };
        let passage = self.update(|traffic| traffic.admit_copy(original, trip));
        let in_flight = Arc::new(InFlight { relay: Arc::clone(self), passage });
        let request = Request::from_parts(head.clone(), body);
        tokio::spawn(async move {
            pause(trip).await;
            match in_flight.relay.forward(&Link::default(), passage, request).await {
                Ok(response) => Arc::clone(&in_flight).read_reply(response, None).await,
                Err(error) => drop(in_flight.relay.fail(None, error)),
            }
        });
    }

    fn fail(&self, passage: Option<Passage>, error: ForwardError) -> Result<Response, NoAnswer> {
        let ForwardError::Upstream(error) = error else { return Err(NoAnswer::Lost) };
        if let Some(passage) = passage {
            self.note(passage, TransportEvent::ProxyAnswered(status_of(error.status())));
        }
        Ok(self.refuse(error.status(), RelayError::Upstream(error)))
    }

    fn refuse(&self, status: StatusCode, error: RelayError) -> Response {
        let response = own_reply(status, &format!("retrylab proxy: {error}"));
        self.update(|traffic| traffic.errors.add(error));
        response
    }

    fn upstream(&self) -> &Upstream {
        &self.options.upstreams[self.index]
    }

    fn is_drill(&self) -> bool {
        self.mode == ProxyMode::Drilling
    }

    async fn until(&self, holds: impl FnMut(&Traffic) -> bool) {
        let _ = self.traffic.subscribe().wait_for(holds).await;
    }

    fn note(&self, passage: Passage, event: TransportEvent) {
        self.update(|traffic| traffic.note(passage, event));
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Traffic) -> T) -> T {
        let mut result = None;
        self.traffic.send_modify(|traffic| result = Some(change(traffic)));
        result.expect("the change has been made")
    }
}

fn own_reply(status: StatusCode, detail: &str) -> Response {
    // Many SDKs look for `error`, and some take a reply without it for a success.
    let error = serde_json::json!({"type": "api_error", "message": detail});
    let (code, title) = (status.as_u16(), status.canonical_reason());
    json(status, &serde_json::json!({"status": code, "title": title, "detail": detail, "error": error}))
        .map(|body| Either::Right(Either::Right(body)))
}

/// A timer would round no time up to a millisecond.
async fn pause(span: Span) {
    if span > Span::ZERO {
        sleep(span.into()).await;
    }
}
