//! A server that the proxy can reach.

use std::net::{IpAddr, SocketAddr};

use hyper::client::conn::http1::{self, SendRequest};
use hyper::header::{HOST, HeaderValue};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{StatusCode, Version};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;

use super::headers::remove_hop_by_hop;
use super::tls;
use super::upload::Upload;
use crate::base::error::{Error, Result};
use crate::base::input::Document;
use crate::engine::scenario::{Name, Span};
use crate::live::http::address::{Reach, ServerUrl};
use crate::os::net;

/// Ten times what hyper takes by default, since a proxy should refuse nothing that the two ends would accept.
pub(super) const MAX_HEADERS: usize = 1_000;

/// Why the proxy has no reply to pass on, through no fault that it was asked for.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum UpstreamError {
    #[error("cannot reach the upstream {0}: {1}")]
    Unreachable(Authority, String),
    #[error("the upstream did not answer within {}; --patience gives it longer", .0.spoken())]
    Slow(Span),
    #[error("the upstream gave no HTTP reply: {0}")]
    NoReply(String),
}

impl UpstreamError {
    pub(super) fn status(&self) -> StatusCode {
        if matches!(self, Self::Slow(_)) { StatusCode::GATEWAY_TIMEOUT } else { StatusCode::BAD_GATEWAY }
    }
}

/// The user's server. Its addresses are found once, and nothing in a request can change them.
pub(crate) struct Upstream {
    pub name: Option<Name>,
    url: ServerUrl,
    host: HeaderValue,
    addresses: Vec<SocketAddr>,
    tls: Option<(TlsConnector, ServerName<'static>)>,
}

impl Upstream {
    /// `authorities` is the file of `--ca`.
    pub(crate) fn new(
        name: Option<Name>,
        url: ServerUrl,
        reach: Reach,
        authorities: Option<&Document>,
    ) -> Result<Self> {
        let addresses = url.address.resolve(reach)?;
        let server_name = || ServerName::try_from(url.address.host.clone()).map_err(Error::new);
        let tls = if url.is_https { Some((tls::connector(authorities)?, server_name()?)) } else { None };
        Ok(Self { name, host: url.authority.as_str().parse().map_err(Error::new)?, url, addresses, tls })
    }

    pub(super) fn check_apart_from(&self, proxy: &[SocketAddr]) -> Result<()> {
        if self.addresses.iter().any(|address| proxy.contains(address)) {
            return Err(Error::new("the upstream is the proxy's own address: choose another with --port"));
        }
        Ok(())
    }

    pub(super) fn is_named_by(&self, authority: &Authority) -> bool {
        *authority == self.url.authority
    }

    /// The target that a client would ask the proxy for, if `url` leads to this upstream.
    pub(super) fn target_of(&self, url: &str) -> Option<String> {
        let (scheme, rest) = url.split_once("//")?;
        let (authority, target) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let (own_scheme, usual_port) = if self.url.is_https { ("https:", 443) } else { ("http:", 80) };
        let authority: Authority = authority.parse().ok()?;
        let (host, port) = (authority.host().trim_matches(['[', ']']), authority.port_u16().unwrap_or(usual_port));
        let is_here = |address: &SocketAddr| {
            let is_host = host.eq_ignore_ascii_case(&self.url.address.host)
                || host.parse() == Ok::<IpAddr, _>(address.ip())
                || host.eq_ignore_ascii_case("localhost") && address.ip().is_loopback();
            is_host && port == address.port()
        };
        let is_same_scheme = scheme.is_empty() || scheme.eq_ignore_ascii_case(own_scheme);
        (is_same_scheme && self.addresses.iter().any(is_here)).then(|| self.below_base(target))?
    }

    /// A target of the upstream's, without the path that the proxy puts before each request's.
    pub(super) fn below_base(&self, target: &str) -> Option<String> {
        let rest = target.strip_prefix(self.url.base_path())?;
        match rest.chars().next() {
            Some('/') => Some(rest.to_owned()),
            None | Some('?' | '#') => Some(format!("/{rest}")),
            Some(_) => None,
        }
    }

    /// Changes only what a proxy must.
    pub(super) fn readdress(&self, head: &mut Parts) {
        if head.uri != "*" && (head.uri.authority().is_some() || !self.url.base_path().is_empty()) {
            let query = head.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
            // It can fail only by being longer than any server accepts.
            if let Ok(uri) = format!("{}{}{query}", self.url.base_path(), head.uri.path()).parse() {
                head.uri = uri;
            }
        }
        head.version = Version::HTTP_11;
        remove_hop_by_hop(&mut head.headers);
        head.headers.insert(HOST, self.host.clone());
    }

    pub(crate) async fn connect(&self) -> Result<SendRequest<Upload>, UpstreamError> {
        let unreachable = |why| UpstreamError::Unreachable(self.url.authority.clone(), why);
        let stream = net::connect(&self.addresses).await.map_err(|cause| match cause.kind() {
            std::io::ErrorKind::ConnectionRefused => unreachable("connection refused, so it is not running".to_owned()),
            _ => unreachable(cause.to_string()),
        })?;
        let sender = match &self.tls {
            None => speak_http(stream).await,
            Some((connector, name)) => {
                let stream = connector.connect(name.clone(), stream).await;
                speak_http(stream.map_err(|cause| unreachable(tls::explain(&cause)))?).await
            }
        };
        sender.map_err(|cause| unreachable(cause.to_string()))
    }
}

async fn speak_http(
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
) -> hyper::Result<SendRequest<Upload>> {
    let mut builder = http1::Builder::new();
    let (sender, connection) =
        builder.preserve_header_case(true).max_headers(MAX_HEADERS).handshake(TokioIo::new(stream)).await?;
    // It ends with its sender and its last reply, and they hear of any error.
    tokio::spawn(connection);
    Ok(sender)
}
