//! A store's handler.

use super::{Listing, Spot};
use crate::base::text::phrase::Tone;
use crate::engine::event::{Event, Kind, Refusal, StoreEvent, TransportEvent};
use crate::engine::scenario::settings::{Email, Receipts, ReceiptsIn, Scope, Store};
use crate::engine::scenario::{Limit, Name, Scenario};

impl Listing {
    pub(super) fn store(&mut self, scenario: &Scenario, service: Name) {
        let store: &Store = &scenario.service(service).store;
        let has_undo = scenario.endpoints().any(|endpoint| endpoint.is_undo && endpoint.service == service);
        let email_line = |listing: &mut Self, depth, when| {
            let verb = if when == Email::Outbox { "outbox.add" } else { "send_email" };
            if store.email == when {
                let arguments = if store.email_key { "title, key" } else { "title" };
                listing.add(depth, Spot::Email, Tone::Caution, format!("{verb}({arguments})"));
            }
        };
        let table = if store.receipts_in == ReceiptsIn::Memory { "memory" } else { "receipts" };
        let slot = if store.scope == Scope::Account { "account, key" } else { "key" };
        let lasting = |name, limit| match limit {
            Limit::At(span) => format!(", {name}=\"{span}\""),
            Limit::Unlimited => String::new(),
        };
        let save = |what: &str| format!("save_receipt(key, {what}{})", lasting("ttl", store.ttl));

        if store.drop_expired {
            self.add(0, Spot::Drop, Tone::Caution, "if too_late(request): return None");
        }
        if store.receipts != Receipts::None {
            self.add(0, Spot::Replay, Tone::Plain, format!("if saved := {table}[{slot}]:"));
            self.add(
                1,
                None,
                Tone::Plain,
                if store.compare { "return replay_or_422(saved, title)" } else { "return saved" },
            );
        }
        let depth = usize::from(store.receipts == Receipts::Atomic);
        match store.receipts {
            Receipts::None | Receipts::AfterWrite => {}
            Receipts::BeforeWrite => self.add(0, Spot::Claim, Tone::Accent, save("SUCCESS")),
            Receipts::Claim => {
                let claim = format!("if not claim(key{}): return 409", lasting("lease", store.lease));
                self.add(0, Spot::Claim, Tone::Accent, claim);
            }
            Receipts::Atomic => {
                self.add(0, None, Tone::Accent, "with transaction():");
                self.add(1, Spot::Claim, Tone::Accent, "if not claim(key): return 409");
            }
        }
        email_line(self, depth, Email::Inline);
        if store.fencing && has_undo {
            self.add(depth, Spot::Check, Tone::Caution, "if was_undone(step): return 412");
        } else if store.fencing && !scenario.has_steps() {
            self.add(depth, Spot::Check, Tone::Plain, "if is_stale(request): return 412");
        }
        let write = if has_undo { "result = write_or_undo(step)" } else { "result = write(title)" };
        self.add(depth, Spot::Write, Tone::Plain, write);
        email_line(self, depth, Email::Outbox);
        if store.receipts != Receipts::None {
            self.add(depth, None, Tone::Accent, save("result"));
        }
        email_line(self, 0, Email::AfterWrite);
        self.add(0, Spot::Answer, Tone::Plain, "return result");
    }
}

pub(super) fn spot(event: &Event) -> Option<Spot> {
    match event.kind {
        Kind::Store(_, StoreEvent::Replayed { .. } | StoreEvent::Refused(Refusal::OtherText)) => Some(Spot::Replay),
        Kind::Store(_, StoreEvent::Began { .. } | StoreEvent::Refused(Refusal::Claimed)) => Some(Spot::Claim),
        Kind::Store(_, StoreEvent::Refused(Refusal::Fenced | Refusal::AlreadyUndone)) => Some(Spot::Check),
        Kind::Store(_, StoreEvent::Dropped) => Some(Spot::Drop),
        Kind::Store(_, StoreEvent::Undid { .. } | StoreEvent::Refused(Refusal::Rejected)) => Some(Spot::Write),
        Kind::Store(_, StoreEvent::Wrote { .. } | StoreEvent::Failed(_) | StoreEvent::Crashed(_)) => Some(Spot::Write),
        Kind::Store(_, StoreEvent::Emailed) => Some(Spot::Email),
        Kind::Transport(_, TransportEvent::ReplyLost) => Some(Spot::Answer),
        _ => None,
    }
}
