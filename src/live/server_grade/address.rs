//! Where a server or its store is.

use std::net::SocketAddr;

use hyper::Uri;
use hyper::http::uri::Authority;

use crate::error::{Error, Result};
use crate::live::reach::{Reach, resolve};

/// A server that is already running. No error repeats the URL, which may hold a password.
#[derive(Clone, Debug)]
pub(crate) struct ServerUrl {
    pub authority: Authority,
    /// With its query, if it has one.
    pub path: String,
}

impl ServerUrl {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        let whole = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        let malformed = || Error::new("this is not a URL, such as http://127.0.0.1:8000");
        let uri: Uri = whole.parse().map_err(|_| malformed())?;
        let authority = uri.authority().ok_or_else(malformed)?.clone();
        if uri.scheme_str() != Some("http") {
            return Err(Error::new("only http:// is spoken: give the server's own port, behind whatever ends TLS"));
        }
        if authority.as_str().contains('@') {
            return Err(Error::new("give credentials with -H 'Authorization: …', and not in the URL"));
        }
        if authority.port().is_none() && authority.as_str() != authority.host() {
            return Err(malformed());
        }
        Ok(Self { authority, path: uri.path_and_query().map(ToString::to_string).unwrap_or_default() })
    }

    pub(crate) fn resolve(&self, reach: Reach) -> Result<Vec<SocketAddr>> {
        resolve(self.authority.host(), self.authority.port_u16().unwrap_or(80), reach)
    }
}

/// The database that a server keeps its receipts in.
#[derive(Clone, Debug)]
pub(crate) struct StoreAddress {
    host: String,
    port: u16,
}

impl StoreAddress {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let authority = text.trim().parse::<Authority>().ok().filter(|it| !it.as_str().contains('@'));
        match authority.as_ref().map(|authority| (authority.host(), authority.port_u16())) {
            Some((host, Some(port))) if !host.is_empty() => Ok(Self { host: host.to_owned(), port }),
            _ => Err(Error::new("give only a host and a port, such as 127.0.0.1:6379")),
        }
    }

    pub(crate) fn resolve(&self, reach: Reach) -> Result<Vec<SocketAddr>> {
        resolve(&self.host, self.port, reach)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_is_reached_unless_more_is_allowed() {
        for url in ["127.0.0.1:1", "http://LOCALHOST:1/", "http://[::1]:1", " http://127.0.0.2 "] {
            assert!(ServerUrl::parse(url).unwrap().resolve(Reach::ThisMachine).is_ok(), "{url}");
        }
        for url in ["http://192.0.2.1", "http://localhost.invalid", "http://127.0.0.1.invalid"] {
            let error = ServerUrl::parse(url).unwrap().resolve(Reach::ThisMachine).unwrap_err();
            assert!(error.to_string().contains("--allow-remote"), "{url}");
        }
        assert!(resolve("192.0.2.1", 80, Reach::Anywhere).is_ok());
    }

    #[test]
    fn a_bad_address_is_refused_and_not_repeated() {
        for url in ["http://me:hunter2@127.0.0.1", "https://hunter2", "http://127.0.0.1:99999/hunter2", "hunter2 x"] {
            assert!(!ServerUrl::parse(url).unwrap_err().to_string().contains("hunter2"), "{url}");
        }
        for store in ["redis://:hunter2@127.0.0.1:1", "hunter2@127.0.0.1:1", "hunter2", ":1"] {
            assert!(!StoreAddress::parse(store).unwrap_err().to_string().contains("hunter2"), "{store}");
        }
    }
}
