//! A request from its arrival until the end of its reply, which can come after its client has left.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::BodyExt;
use http_body_util::channel::Sender;
use hyper::body::{Body, Bytes, Incoming};
use tokio::time::timeout;

use super::relay::Relay;
use super::traffic::Passage;
use super::upload::{MAX_HELD, discard};
use crate::live::http::connection::NoAnswer;

/// Keeps a request counted as in flight, however its tasks end.
pub(super) struct InFlight {
    pub relay: Arc<Relay>,
    pub passage: Passage,
}

impl Drop for InFlight {
    fn drop(&mut self) {
        self.relay.update(|traffic| traffic.note_end(self.passage));
    }
}

impl InFlight {
    /// Reads a reply to its end, even if the client leaves, and keeps its start. Once no client is reading, the rest
    /// may take as long as `--patience`.
    pub(super) async fn read_reply(
        self: Arc<Self>,
        response: hyper::Response<Incoming>,
        client: Option<Sender<Bytes, NoAnswer>>,
    ) {
        let (head, body) = response.into_parts();
        let (patience, mut start) = (self.relay.options.patience.into(), Vec::new());
        let mut body = body.map_frame(|frame| {
            if let Some(data) = frame.data_ref().filter(|_| start.len() < MAX_HELD) {
                start.extend_from_slice(data);
            }
            frame
        });
        let is_unfinished = match client {
            Some(client) => copy_frames(&mut body, client, patience).await,
            None => true,
        };
        if is_unfinished {
            let _ = timeout(patience, discard(&mut body)).await;
        }
        drop(body);
        self.relay.update(|traffic| traffic.note_body(self.passage, &head, &start));
    }
}

/// Returns true if the client left before the end.
async fn copy_frames(
    body: &mut (impl Body<Data = Bytes, Error = hyper::Error> + Unpin),
    mut client: Sender<Bytes, NoAnswer>,
    patience: Duration,
) -> bool {
    loop {
        match timeout(patience, body.frame()).await {
            Ok(None) => return false,
            Ok(Some(Ok(frame))) => {
                if client.send(frame).await.is_err() {
                    return true;
                }
            }
            Ok(Some(Err(_))) | Err(_) => {
                client.abort(NoAnswer::Lost);
                return false;
            }
        }
    }
}
