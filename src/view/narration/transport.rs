//! The transport's sentences.

use super::{EventContext, Sentence, aside, context, point};
use crate::engine::event::{Kind, Message, Reply, RequestId, Sender, StoreEvent, TransportEvent};
use crate::engine::scenario::{Fault, Span};
use crate::engine::trace::Fact;

pub(super) fn sentence(at: EventContext, request: RequestId, event: TransportEvent) -> Sentence {
    match event {
        _ if !at.side.knows(Fact::Writes)
            && let Some(sentence) = super::proxied::sentence(at, request, event) =>
        {
            sentence
        }
        TransportEvent::Departed { sender: Sender::Network, .. } => point("The network makes a copy of the request."),
        TransportEvent::Departed { message, .. } if !at.side.knows(Fact::Client) => point(match message {
            Message::Write(Some(_)) => {
                format!("A request for {} arrives with {}.", at.title(), at.key(request))
            }
            Message::Write(None) | Message::Lookup => format!("A request for {} arrives with no key.", at.title()),
        }),
        TransportEvent::Departed { sender, fault, trip, .. } => departed(at, request, sender, fault, trip),
        TransportEvent::RequestLost if at.fault(request) == Some(Fault::CrashBeforeSend) => {
            point("The client crashed before it sent the request, so the store never receives it.")
        }
        TransportEvent::RequestLost => point("The request is lost on the way. The store never receives it."),
        TransportEvent::ConnectionRefused => point("The connection is refused, so the request never arrives."),
        TransportEvent::ConnectionReset => point(if has_written(at, request) {
            "The connection is reset before the reply arrives. The write is saved, but the client does not know."
        } else {
            "The connection is reset, and this request saves nothing."
        }),
        TransportEvent::Replied { reply, trip } => replied(at, request, reply, trip),
        TransportEvent::ReplyLost => point(if has_written(at, request) {
            "The reply is lost on the way back. The write is saved, but the client does not know."
        } else {
            "The reply is lost on the way back."
        }),
        TransportEvent::ReplyDiscarded(reply) => context(format!("Nobody is waiting for the copy's {}.", reply.status)),
        TransportEvent::ProxyAbsorbed(reply) => {
            point(format!("The proxy does not pass the {} to the client.", reply.status))
        }
        TransportEvent::ProxyIgnored(reply) => {
            point(format!("A {} reaches the proxy, which has stopped waiting for it.", reply.status))
        }
        TransportEvent::ProxyAnswered(status) => point(format!("The proxy answers {status} itself.")),
        TransportEvent::ProxyTimedOut => {
            point(format!("The proxy gets no reply for {}.", at.settings().proxy_timeout().spoken()))
        }
    }
}

fn departed(at: EventContext, request: RequestId, sender: Sender, fault: Option<Fault>, trip: Span) -> Sentence {
    let key_is_dropped = at.request(request).is_some_and(|it| it.client_key != it.message.key());
    let news = [
        (sender == Sender::Proxy).then(|| "It retries the request, and the client does not know.".to_owned()),
        (sender == Sender::Client && key_is_dropped).then(|| "The proxy removes the key.".to_owned()),
        (fault == Some(Fault::DelayRequest)).then(|| format!("The network delays it by {}.", trip.spoken())),
    ];
    match news.into_iter().flatten().collect::<Vec<_>>().join(" ") {
        news if news.is_empty() => aside("The request is on its way."),
        news => point(news),
    }
}

fn replied(at: EventContext, request: RequestId, reply: Reply, trip: Span) -> Sentence {
    if at.fault(request) == Some(Fault::DelayReply) {
        point(format!("The network delays its {} by {}.", reply.status, trip.spoken()))
    } else if at.beat_has(|kind| matches!(kind, Kind::Store(_, StoreEvent::Wrote { .. }))) && reply.status.is_success()
    {
        context(format!("It answers {}.", reply.status))
    } else {
        aside(format!("The {} is on its way.", reply.status))
    }
}

fn has_written(at: EventContext, request: RequestId) -> bool {
    let at_the_store = at.earlier().filter_map(|kind| match kind {
        Kind::Store(id, event) if id == request => Some(event),
        _ => None,
    });
    at_the_store
        .take_while(|event| *event != StoreEvent::Arrived)
        .any(|event| matches!(event, StoreEvent::Wrote { .. }))
}
