//! Whether a host may be reached.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use crate::error::{Error, Result};
use crate::text::quote;

/// Which machines a grader or a proxy may talk to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    ThisMachine,
    Anywhere,
}

/// Refuses before it looks a name up.
pub(super) fn resolve(host: &str, port: u16, reach: Reach) -> Result<Vec<SocketAddr>> {
    let bare = host.trim_matches(['[', ']']);
    if bare.eq_ignore_ascii_case("localhost") {
        return Ok(vec![(Ipv4Addr::LOCALHOST, port).into(), (Ipv6Addr::LOCALHOST, port).into()]);
    }
    if reach == Reach::ThisMachine && !bare.parse::<IpAddr>().is_ok_and(|address| address.is_loopback()) {
        return Err(Error::new(format!(
            "{} is not a loopback address. It would be written to: if it is yours to write to, add --allow-remote",
            quote(host)
        )));
    }
    let found = (bare, port).to_socket_addrs();
    found.map(Iterator::collect).map_err(|cause| Error::new(format!("cannot find {}: {cause}", quote(host))))
}
