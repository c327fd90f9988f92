//! What the proxy keeps for one client's connection.

use std::io;

use futures_util::FutureExt;
use tokio::net::TcpStream;

use super::link::Link;

#[derive(Default)]
pub(super) struct Client {
    pub link: Link,
    /// A second handle to the socket. hyper owns the first, and does not say when the client leaves.
    socket: Option<TcpStream>,
}

impl Client {
    /// A client whose leaving can be seen, and its stream again.
    pub(super) fn watching(stream: TcpStream) -> io::Result<(Self, TcpStream)> {
        let stream = stream.into_std()?;
        let second = stream.try_clone()?;
        second.set_nonblocking(true)?;
        Ok((Self { socket: Some(TcpStream::from_std(second)?), ..Self::default() }, TcpStream::from_std(stream)?))
    }

    /// Resolves when the client closes its connection. It never does if more input hides that.
    pub(super) async fn left(&self) {
        match &self.socket {
            Some(socket) if !matches!(socket.peek(&mut [0]).await, Ok(1..)) => {}
            _ => std::future::pending().await,
        }
    }

    pub(super) fn has_left(&self) -> bool {
        self.left().now_or_never().is_some()
    }
}
