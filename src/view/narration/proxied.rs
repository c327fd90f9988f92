//! The sentences for a real client and a real server, of which only the messages are seen.

use super::{EventContext, Sentence, context, point};
use crate::engine::event::{Kind, RequestId, Sender, TransportEvent};
use crate::engine::scenario::{Fault, OperationKind, Span};

/// `None` where the usual sentence claims no more than a proxy knows.
pub(super) fn sentence(telling: EventContext, request: RequestId, event: TransportEvent) -> Option<Sentence> {
    let fault = telling.fault(request);
    Some(match event {
        TransportEvent::Departed { sender: Sender::Client, message, trip, .. } => {
            let key = match message.key() {
                Some(_) => format!(" with {}", telling.key(request)),
                None if telling.operation().kind == OperationKind::Read => String::new(),
                None => " with no key".to_owned(),
            };
            let delay = (fault == Some(Fault::DelayRequest)).then(|| format!(" It is held for {}.", trip.spoken()));
            point(format!("{} comes{key}.{}", telling.title(), delay.unwrap_or_default()))
        }
        TransportEvent::RequestLost => point("The request is lost on the way. The server never hears of it."),
        TransportEvent::Replied { reply, trip: Span::ZERO } if fault == Some(Fault::DelayReply) => {
            point(format!("The server answers {}, and the proxy holds that reply.", reply.status))
        }
        TransportEvent::Replied { reply, trip } if fault == Some(Fault::DelayReply) => {
            point(format!("The server answers {}, which is held for {}.", reply.status, trip.spoken()))
        }
        TransportEvent::Replied { reply, .. } => context(format!("The server answers {}.", reply.status)),
        TransportEvent::ReplyLost if fault == Some(Fault::DelayReply) => {
            point("The client stops waiting. It does not know that its request was served.")
        }
        TransportEvent::ConnectionReset if fault == Some(Fault::ResetAfterWrite) => {
            point("The connection is reset. The client cannot tell that its request was served.")
        }
        TransportEvent::ConnectionReset => point("The connection is reset. The server never receives the request."),
        TransportEvent::ReplyLost => point("The reply is lost. The client cannot tell that its request was served."),
        TransportEvent::ProxyAnswered(status) => point(match fault {
            Some(Fault::ErrorBeforeWrite | Fault::Throttle) => {
                format!("The proxy answers {status} itself. The server never hears of the request.")
            }
            Some(Fault::ErrorAfterWrite) if has_reply(telling) => format!("The client gets a {status} in its place."),
            _ => format!("The proxy has no reply from the server, and answers {status}."),
        }),
        _ => return None,
    })
}

/// Whether the server has answered this event's request.
fn has_reply(telling: EventContext) -> bool {
    matches!(telling.earlier().next(), Some(Kind::Transport(_, TransportEvent::ProxyAbsorbed(_))))
}
