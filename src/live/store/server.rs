//! The sockets and the clock around a [`LiveStore`].
#![expect(clippy::disallowed_methods, reason = "real clients run in real time")]

use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{timeout, timeout_at};

use super::LiveStore;
use super::network::FullReply;
use super::request::{MAX_BODY, ParsedRequest, Rejection};
use super::response::{self, Response};
use crate::base::error::Result;
use crate::engine::scenario::Scenario;
use crate::live::http::connection::{NoAnswer, close};
use crate::live::http::key_place::KeyPlace;
use crate::os::net::{Listener, Lost};

/// The most for a request's headers, and for a body that is read without waiting its turn.
const BUFFER: usize = 16 << 10;
const LARGE_BODIES_AT_ONCE: usize = 16;
/// How long a request's headers may take to come, and then its body.
const PATIENCE: Duration = Duration::from_secs(5);

/// How requests are put to the store, and how its replies are worded.
pub(crate) trait Dialect: Send + Sync {
    /// Breaks with the answer to a request that is not for the store. What `answer` will need from the body goes in
    /// the head's extensions.
    fn read(&self, head: &mut Parts, body: &[u8]) -> Result<ControlFlow<Response, ParsedRequest>, Rejection>;

    fn answer(&self, head: &Parts, store: &LiveStore, reply: FullReply) -> Response;
}

/// The dialect of `serve`: every request is for the store.
struct OwnDialect;

impl Dialect for OwnDialect {
    fn read(&self, head: &mut Parts, body: &[u8]) -> Result<ControlFlow<Response, ParsedRequest>, Rejection> {
        ParsedRequest::read(head, body, &[KeyPlace::default()]).map(ControlFlow::Continue)
    }

    fn answer(&self, _: &Parts, store: &LiveStore, reply: FullReply) -> Response {
        response::answer(store, reply)
    }
}

/// A [`LiveStore`] that listens on a socket until this is dropped.
#[derive(Debug)]
pub(crate) struct Server {
    address: SocketAddr,
    store: watch::Sender<LiveStore>,
    _tasks: JoinSet<()>,
}

/// What every connection shares.
struct Shared {
    store: watch::Sender<LiveStore>,
    dialect: Arc<dyn Dialect>,
    lost: Lost,
    large_bodies: Semaphore,
}

impl Server {
    /// This must be called inside a tokio runtime.
    pub(crate) fn start(scenario: &Scenario, wanted: SocketAddr, lost: Lost) -> Result<Self> {
        Self::speaking(Arc::new(OwnDialect), LiveStore::new(scenario), wanted, lost)
    }

    pub(crate) fn speaking(
        dialect: Arc<dyn Dialect>,
        store: LiveStore,
        wanted: SocketAddr,
        lost: Lost,
    ) -> Result<Self> {
        let listener = Listener::bind(wanted)?;
        let (address, store) = (listener.address, watch::Sender::new(store));
        let large_bodies = Semaphore::new(LARGE_BODIES_AT_ONCE);
        let shared = Arc::new(Shared { store: store.clone(), dialect, lost, large_bodies });
        let mut tasks = JoinSet::new();
        tasks.spawn(listener.accept(move |stream| Arc::clone(&shared).serve(stream)));
        tasks.spawn(keep_time(store.clone()));
        Ok(Self { address, store, _tasks: tasks })
    }

    pub(crate) fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// The store, to read, change or wait on.
    pub(crate) fn store(&self) -> &watch::Sender<LiveStore> {
        &self.store
    }
}

async fn keep_time(store: watch::Sender<LiveStore>) {
    let mut changes = store.subscribe();
    loop {
        let due = changes.borrow_and_update().next_due();
        match due {
            None => drop(changes.changed().await),
            Some(due) => {
                if timeout_at(due.into(), changes.changed()).await.is_err() {
                    store.send_modify(|store| store.advance(Instant::now()));
                }
            }
        }
    }
}

impl Shared {
    async fn serve(self: Arc<Self>, mut stream: TcpStream) {
        // With half-close allowed, hyper does not cancel a handler whose client has left.
        let mut connection = http1::Builder::new()
            .half_close(true)
            .title_case_headers(true)
            .max_buf_size(BUFFER)
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .serve_connection(TokioIo::new(&mut stream), service_fn(|request| self.respond(request)));
        let ending = (&mut connection).await;
        let is_mid_request = !connection.into_parts().read_buf.is_empty();
        match ending {
            Err(error) if let Some(no_answer) = NoAnswer::cause_of(&error) => {
                no_answer.end(stream, self.lost).await;
                return self.store.send_modify(|store| store.unanswered += 1);
            }
            // hyper answers a malformed request itself, and says nothing to a stalled one.
            Err(error) if error.is_parse() => self.note(Rejection::Malformed),
            Err(error) if error.is_timeout() && is_mid_request => {
                self.note(Rejection::Stalled);
                let _ =
                    stream.try_write(b"HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
            }
            _ => {}
        }
        close(stream, PATIENCE).await;
    }

    async fn respond(&self, request: Request<Incoming>) -> Result<Response, NoAnswer> {
        if request.method() == Method::GET && request.uri().path() == "/_lab/ledger" {
            return Ok(response::ledger(&self.store.borrow()));
        }
        let (mut head, body) = request.into_parts();
        let mut submitted = Err(Rejection::Malformed);
        match self.read(&mut head, body).await {
            Ok(ControlFlow::Break(response)) => return Ok(response),
            Ok(ControlFlow::Continue(parsed)) => {
                self.store.send_modify(|store| submitted = store.submit(Instant::now(), parsed));
            }
            Err(rejection) => submitted = Err(rejection),
        }
        match submitted {
            Ok(answer) => {
                let reply = answer.await.unwrap_or(Err(NoAnswer::Lost))?;
                Ok(self.dialect.answer(&head, &self.store.borrow(), reply))
            }
            Err(rejection) => {
                self.note(rejection);
                Ok(response::rejection(rejection))
            }
        }
    }

    async fn read(&self, head: &mut Parts, body: Incoming) -> Result<ControlFlow<Response, ParsedRequest>, Rejection> {
        if head.uri.path().starts_with("/_lab/") {
            return Err(Rejection::NoSuchPage);
        }
        let _turn = match body.size_hint().exact() {
            Some(length) if length > MAX_BODY as u64 => return Err(Rejection::BodyTooLarge),
            Some(length) if length <= BUFFER as u64 => None,
            _ => self.large_bodies.acquire().await.ok(),
        };
        let body = timeout(PATIENCE, collect(body)).await.map_err(|_| Rejection::Stalled)??;
        self.dialect.read(head, &body)
    }

    fn note(&self, rejection: Rejection) {
        self.store.send_modify(|store| store.rejections.add(rejection));
    }
}

/// Copies as it goes: each kept chunk, however small, would keep a buffer of its own alive.
async fn collect(mut body: Incoming) -> Result<Vec<u8>, Rejection> {
    let mut bytes = Vec::new();
    while let Some(frame) = body.frame().await {
        bytes.extend_from_slice(&frame.map_err(|_| Rejection::Malformed)?.into_data().unwrap_or_default());
        if bytes.len() > MAX_BODY {
            return Err(Rejection::BodyTooLarge);
        }
    }
    Ok(bytes)
}
