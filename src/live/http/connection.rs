//! Ending a client's connection, with or without an answer.

use std::error::Error as _;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::os::net::{Lost, drain};

/// Makes hyper give a connection up without writing to it.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum NoAnswer {
    #[error("a message was lost")]
    Lost,
    #[error("the connection is to be reset")]
    Reset,
}

impl NoAnswer {
    pub(crate) fn cause_of(error: &hyper::Error) -> Option<Self> {
        error.source()?.downcast_ref().copied()
    }

    pub(crate) async fn end(self, stream: TcpStream, lost: Lost) {
        match self {
            Self::Lost => lost.end(stream).await,
            // With no linger, closing the socket sends a reset.
            Self::Reset => drop(stream.set_zero_linger()),
        }
    }
}

/// Closing with input unread would reset the connection, and could cost the client its answer.
pub(crate) async fn close(mut stream: TcpStream, time_limit: Duration) {
    let _ = stream.shutdown().await;
    let _ = timeout(time_limit, drain(&mut stream)).await;
}
