//! The store's table of claims and receipts, at one moment.

use std::collections::BTreeMap;

use super::side::SideView;
use crate::event::{Kind, Server, StoreEvent};
use crate::phrase::{Phrase, Tone};
use crate::scenario::Time;
use crate::view::tone;

/// A line for each key that the store knows after `beats` beats.
pub(crate) fn receipts(side: &SideView, beats: usize, now: Time) -> Vec<Phrase> {
    let settings = &side.scenario().settings.store;
    let mut servers = BTreeMap::new();
    let mut table = BTreeMap::new();
    for event in side.events_within(beats) {
        let Kind::Store(request, happening) = event.kind else { continue };
        if let StoreEvent::Began { server, .. } = happening {
            servers.insert((event.operation, request), server);
        }
        if let StoreEvent::Wiped(wiped) = happening {
            table.retain(|(server, _, _), _| *server != wiped);
        }
        let Some(key) = side.request(event.operation, request).and_then(|it| it.message.key()) else { continue };
        let account = settings.receipt_owner(&side.trace().operation(event.operation).account);
        let slot = (servers.get(&(event.operation, request)).copied().unwrap_or_default(), key, account);
        let (state, life) = match happening {
            StoreEvent::Claimed => ("claimed".to_owned(), settings.claim_lasts()),
            StoreEvent::ReceiptSaved { status, id: None } => (status.to_string(), settings.ttl),
            StoreEvent::ReceiptSaved { status, id: Some(id) } => {
                (format!("{status} {}", side.task_name(id)), settings.ttl)
            }
            StoreEvent::Released => {
                table.remove(&slot);
                continue;
            }
            _ => continue,
        };
        table.insert(slot, (state, event.at + life));
    }
    let is_spread = settings.spreads_receipts();
    let line = |((Server(server), key, _), (state, expires)): ((_, _, _), (String, Time))| {
        Phrase::new(Tone::Faint, if is_spread { format!("server {} ", server + 1) } else { String::new() })
            .then(tone::of_key(key), side.key_name(key))
            .then(Tone::Plain, format!(" → {state}"))
            .then(Tone::Caution, if expires.has_passed(now) { " (expired)" } else { "" })
    };
    table.into_iter().map(line).collect()
}
