//! A reverse proxy that puts the simulator's faults between the user's own client and servers.
//!
//! `action` says what a fault does, and `relay` does it to HTTP. `link` and `upstream` reach a server, and `traffic`
//! keeps the record. In a drill, `write` keeps what is needed to recognise a repeat.
#![expect(clippy::disallowed_methods, reason = "real clients run in real time")]

pub(crate) mod action;
mod client;
mod headers;
mod in_flight;
mod link;
mod relay;
mod tls;
pub(crate) mod traffic;
mod upload;
pub(crate) mod upstream;
pub(crate) mod write;

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::sync::watch;
use tokio::task::JoinSet;

pub(crate) use self::action::{faults, meaning};
use self::relay::Relay;

pub(crate) use self::traffic::Traffic;
pub(crate) use self::upstream::Upstream;
use super::http::key_place::KeyPlace;
use super::http::route::RoutePattern;
use crate::base::error::{Error, Result};
use crate::engine::scenario::{Name, Scenario, Span};
use crate::os::net::{Listener, Lost};

/// How a proxy treats what passes through it, apart from which faults it makes.
pub(crate) struct ProxyOptions {
    /// Never empty. If there are several, each has a name.
    pub upstreams: Vec<Upstream>,
    /// The requests that are numbered, shown and faulted.
    pub patterns: Vec<RoutePattern>,
    /// A request's key is in the first of these places that it has.
    pub keys: Vec<KeyPlace>,
    pub lost: Lost,
    /// How long an upstream may keep a request waiting, and how long a reply is held.
    pub patience: Span,
}

/// What a proxy is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ProxyMode {
    /// Every request is numbered, and none is studied.
    Watching,
    /// Only writes are numbered, and each is kept with its replies, to find out which were repeats.
    Drilling,
}

/// A proxy that listens on a socket for each upstream until this is dropped.
#[derive(Debug)]
pub(crate) struct Proxy {
    addresses: Vec<SocketAddr>,
    traffic: watch::Sender<Traffic>,
    tasks: JoinSet<()>,
}

impl Proxy {
    /// Further upstreams get the ports after `first`, unless that is 0. This must be called inside a tokio runtime.
    pub(crate) fn start(
        options: Arc<ProxyOptions>,
        scenario: &Scenario,
        first: SocketAddr,
        mode: ProxyMode,
    ) -> Result<Self> {
        let bind = |index: usize| {
            let port = if first.port() == 0 { Ok(0) } else { u16::try_from(usize::from(first.port()) + index) };
            let port = port.map_err(|_| Error::new("--port is too high: each upstream needs a port of its own"))?;
            Listener::bind(SocketAddr::new(first.ip(), port))
        };
        let listeners = (0..options.upstreams.len()).map(bind).collect::<Result<Vec<_>>>()?;
        let addresses: Vec<_> = listeners.iter().map(|listener| listener.address).collect();
        options.upstreams.iter().try_for_each(|upstream| upstream.check_apart_from(&addresses))?;

        let services = options.upstreams.iter().map(|upstream| upstream.name.unwrap_or_else(Name::store));
        let traffic = watch::Sender::new(Traffic::new(scenario, services.collect()));
        let mut tasks = JoinSet::new();
        for (index, listener) in listeners.into_iter().enumerate() {
            let (options, addresses, traffic) = (Arc::clone(&options), addresses.clone(), traffic.clone());
            let relay = Arc::new(Relay { options, mode, index, addresses, traffic });
            tasks.spawn(listener.accept(move |stream| Arc::clone(&relay).serve(stream)));
        }
        Ok(Self { addresses, traffic, tasks })
    }

    /// The proxy's address for each upstream.
    pub(crate) fn urls(&self) -> Vec<String> {
        self.addresses.iter().map(|address| format!("http://{address}")).collect()
    }

    /// What has passed, to read, change or wait on.
    pub(crate) fn traffic(&self) -> &watch::Sender<Traffic> {
        &self.traffic
    }

    /// Returns once its ports are free.
    pub(crate) async fn stop(&mut self) {
        self.tasks.shutdown().await;
    }
}
