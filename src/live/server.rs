//! The sockets and the clock around a [`LiveStore`].
#![expect(clippy::disallowed_methods, reason = "real clients run in real time")]

use std::error::Error as _;
use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use http_body_util::BodyExt;
use hyper::body::{Body, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{self, AsyncWriteExt};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout, timeout_at};

use super::live_store::LiveStore;
use super::request::{MAX_BODY, ParsedRequest, Rejection};
use super::response::{self, Response};
use crate::error::{Error, Result};
use crate::input::words;
use crate::scenario::Scenario;

/// Further connections wait in the system's queue, which is as long again.
const MAX_CONNECTIONS: u32 = 1_000;
/// The most for a request's headers, and for a body that is read without waiting its turn.
const BUFFER: usize = 16 << 10;
const LARGE_BODIES_AT_ONCE: usize = 16;
/// How long a request's headers may take to come, and then its body.
const PATIENCE: Duration = Duration::from_secs(5);

words! {
    /// What a client sees of a lost message.
    pub(crate) enum Lost as "choice" {
        Close = "close",
        Hang = "hang",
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
    lost: Lost,
    large_bodies: Semaphore,
}

/// Makes hyper give a connection up without writing to it.
#[derive(Debug, thiserror::Error)]
#[error("no answer is to come")]
struct NoAnswer;

impl Server {
    /// Any free port, on this machine only.
    pub(crate) const PRIVATE: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

    /// This must be called inside a tokio runtime.
    pub(crate) fn start(scenario: &Scenario, wanted: SocketAddr, lost: Lost) -> Result<Self> {
        let port = wanted.port();
        let (listener, address) = listen(wanted).map_err(|cause| match cause.kind() {
            ErrorKind::AddrInUse => {
                Error::new(format!("port {port} is in use: choose another with --port, or --port 0 for any free one"))
            }
            _ => Error::new(format!("cannot listen on {wanted}: {cause}")),
        })?;
        let store = watch::Sender::new(LiveStore::new(scenario));
        let shared = Shared { store: store.clone(), lost, large_bodies: Semaphore::new(LARGE_BODIES_AT_ONCE) };
        let mut tasks = JoinSet::new();
        tasks.spawn(accept(listener, Arc::new(shared)));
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

fn listen(wanted: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = if wanted.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Unix this lets a restart have its port back. On Windows it would share a port that is in use.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(wanted)?;
    let address = socket.local_addr()?;
    Ok((socket.listen(MAX_CONNECTIONS)?, address))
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

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS as usize => match accepted {
                Ok((stream, _)) => drop(connections.spawn(Arc::clone(&shared).serve(stream))),
                // Out of file descriptors, most likely, until some connection ends.
                Err(_) => sleep(Duration::from_millis(50)).await,
            },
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
            Err(error) if error.source().is_some_and(|cause| cause.is::<NoAnswer>()) => {
                if self.lost == Lost::Hang {
                    drain(&mut stream).await;
                }
                return;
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
        // Closing with input unread would reset the connection, and could cost the client its answer.
        if stream.shutdown().await.is_ok() {
            let _ = timeout(PATIENCE, drain(&mut stream)).await;
        }
    }

    async fn respond(&self, request: Request<Incoming>) -> Result<Response, NoAnswer> {
        if request.method() == Method::GET && request.uri().path() == "/_lab/ledger" {
            return Ok(response::ledger(&self.store.borrow()));
        }
        let mut submitted = Err(Rejection::Malformed);
        let read = self.read(request).await;
        self.store.send_modify(|store| {
            submitted = read.and_then(|parsed| store.submit(Instant::now(), parsed));
            if let Err(rejection) = submitted {
                store.note_rejection(rejection);
            }
        });
        match submitted {
            Ok(answer) => {
                answer.await.map(|answer| response::answer(&self.store.borrow(), answer)).map_err(|_| NoAnswer)
            }
            Err(rejection) => Ok(response::rejection(rejection)),
        }
    }

    async fn read(&self, request: Request<Incoming>) -> Result<ParsedRequest, Rejection> {
        let (head, body) = request.into_parts();
        if head.uri.path().starts_with("/_lab/") {
            return Err(Rejection::NoSuchPage);
        }
        let _turn = match body.size_hint().exact() {
            Some(length) if length > MAX_BODY as u64 => return Err(Rejection::BodyTooLarge),
            Some(length) if length <= BUFFER as u64 => None,
            _ => self.large_bodies.acquire().await.ok(),
        };
        let body = timeout(PATIENCE, collect(body)).await.map_err(|_| Rejection::Stalled)??;
        ParsedRequest::read(&head, &body)
    }

    fn note(&self, rejection: Rejection) {
        self.store.send_modify(|store| store.note_rejection(rejection));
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

/// Reads until the client leaves.
async fn drain(stream: &mut TcpStream) {
    let _ = io::copy(stream, &mut io::sink()).await;
}
