//! When a setting, or anything else that was given, can have no effect.

use super::Scenario;
use super::fault::Fault;
use super::operation::{Operation, OperationKind};
use super::setting::Setting;
use super::settings::{Backoff, Email, Jitter, KeyPlacement, OnUnknown, OutageMode, Receipts, ReceiptsIn};
use super::time::{Limit, Span};

/// Completes "… has no effect, because …".
pub(crate) type Reason = &'static str;

impl Scenario {
    /// A warning for each thing that was given and can have no effect.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let settings = Setting::all()
            .filter(|setting| self.is_given(setting))
            .filter_map(|setting| Some((setting.name.to_owned(), setting.idle(self)?)));
        let fields = self.operations.iter().enumerate().flat_map(|(index, operation)| {
            let entry = index + 1;
            self.idle_fields(operation)
                .map(move |(field, reason)| (format!("`{field}` of [[operations]] entry {entry}"), reason))
        });
        let lengths = self
            .script
            .iter()
            .filter(|line| line.by.is_some() && !line.fault.is_some_and(Fault::has_length))
            .map(|line| (format!("the length in {line}"), "only delays and slow writes have one"));
        let all = settings.chain(fields).chain(lengths);
        all.map(|(what, reason)| format!("{what} has no effect, because {reason}")).collect()
    }

    fn idle_fields(&self, operation: &Operation) -> impl Iterator<Item = (&'static str, Reason)> + use<> {
        let client = &self.settings.client;
        [
            (
                "key",
                operation.key.is_some() && client.key != KeyPlacement::PerOperation,
                "client.key is not per-operation",
            ),
            ("tag", operation.tag.is_some() && !client.obey_tags, "client.obey-tags is off"),
            ("max-attempts", operation.max_attempts.is_some() && !client.obey_tags, "client.obey-tags is off"),
            (
                "record",
                operation.kind == OperationKind::Create && operation.record != Operation::default().record,
                "a create names no record",
            ),
        ]
        .into_iter()
        .filter_map(|(field, idle, reason)| idle.then_some((field, reason)))
    }

    fn has_kind(&self, kinds: &[OperationKind]) -> bool {
        self.operations.iter().any(|operation| kinds.contains(&operation.kind))
    }
}

pub(crate) fn never(_: &Scenario) -> Option<Reason> {
    None
}

pub(crate) fn without_reruns(scenario: &Scenario) -> Option<Reason> {
    (scenario.settings.caller.calls == 1).then_some("there is only one call")
}

pub(crate) fn without_retries(scenario: &Scenario) -> Option<Reason> {
    (scenario.settings.client.attempts == 1).then_some("there is only one attempt")
}

pub(crate) fn backoff(scenario: &Scenario) -> Option<Reason> {
    let decorrelated = scenario.settings.client.jitter == Jitter::Decorrelated;
    without_retries(scenario).or(decorrelated.then_some("decorrelated jitter sets the waits"))
}

pub(crate) fn without_waits(scenario: &Scenario) -> Option<Reason> {
    let client = &scenario.settings.client;
    let immediate = client.backoff == Backoff::None && client.jitter != Jitter::Decorrelated;
    without_retries(scenario).or(immediate.then_some("backoff is none"))
}

pub(crate) fn on_unknown(scenario: &Scenario) -> Option<Reason> {
    without_retries(scenario).filter(|_| !scenario.settings.client.journal)
}

pub(crate) fn without_asking(scenario: &Scenario) -> Option<Reason> {
    (scenario.settings.client.on_unknown != OnUnknown::Ask).then_some("on-unknown is not ask")
}

pub(crate) fn without_lookups(scenario: &Scenario) -> Option<Reason> {
    (scenario.settings.client.on_unknown != OnUnknown::Lookup).then_some("on-unknown is not lookup")
}

pub(crate) fn accept_already(scenario: &Scenario) -> Option<Reason> {
    (!scenario.has_kind(&[OperationKind::Delete, OperationKind::Insert])).then_some("nothing deletes or inserts")
}

pub(crate) fn without_journal(scenario: &Scenario) -> Option<Reason> {
    (!scenario.settings.client.journal).then_some("the journal is off")
}

pub(crate) fn without_proxy(scenario: &Scenario) -> Option<Reason> {
    (scenario.settings.proxy.layers == 0).then_some("there is no proxy layer")
}

pub(crate) fn without_keys(scenario: &Scenario) -> Option<Reason> {
    if scenario.settings.client.key == KeyPlacement::None {
        Some("no key is sent")
    } else if scenario.settings.proxy_drops_key() {
        Some("the proxy drops the key")
    } else {
        (!scenario.operations.iter().any(Operation::takes_key)).then_some("no endpoint takes a key")
    }
}

pub(crate) fn without_receipts(scenario: &Scenario) -> Option<Reason> {
    let none_kept = scenario.settings.store.receipts == Receipts::None;
    without_keys(scenario).or(none_kept.then_some("the store keeps no receipts"))
}

pub(crate) fn lease(scenario: &Scenario) -> Option<Reason> {
    let unclaimed = scenario.settings.store.receipts != Receipts::Claim;
    unclaimed.then_some("receipts is not claim").or_else(|| without_keys(scenario))
}

pub(crate) fn servers(scenario: &Scenario) -> Option<Reason> {
    let shared = scenario.settings.store.receipts_in == ReceiptsIn::Database;
    shared.then_some("servers share the database").or_else(|| without_receipts(scenario))
}

pub(crate) fn email_key(scenario: &Scenario) -> Option<Reason> {
    match scenario.settings.store.email {
        Email::None => Some("no email is sent"),
        Email::Inline | Email::AfterWrite => without_keys(scenario),
        Email::Outbox => None,
    }
}

pub(crate) fn lost_email_reply(scenario: &Scenario) -> Option<Reason> {
    matches!(scenario.settings.store.email, Email::None | Email::AfterWrite).then_some("email is not inline or outbox")
}

pub(crate) fn fencing(scenario: &Scenario) -> Option<Reason> {
    let fenced = [OperationKind::Put, OperationKind::Insert, OperationKind::Delete];
    (!scenario.has_kind(&fenced)).then_some("nothing puts, inserts or deletes")
}

pub(crate) fn queue(scenario: &Scenario) -> Option<Reason> {
    let stalls = scenario.settings.outage.mode == OutageMode::Stall && without_outage(scenario).is_none();
    (scenario.settings.store.workers == Limit::Unlimited && !stalls).then_some("a worker is always free")
}

pub(crate) fn without_outage(scenario: &Scenario) -> Option<Reason> {
    (scenario.settings.outage.lasts == Span::ZERO).then_some("the outage lasts no time")
}
