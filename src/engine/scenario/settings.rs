//! The typed settings and their defaults. What each means is told once, in `table`.

pub(crate) use super::choices::*;
use super::fault::Chances;
use super::service::ServiceTable;
use super::time::{Limit, Span};
use crate::base::input::Set;

/// The value of every setting, by section.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    pub caller: Caller,
    pub workflow: Workflow,
    pub client: Client,
    pub proxy: Proxy,
    pub transport: Transport,
    pub store: Store,
    pub outage: Outage,
    pub faults: Faults,
    pub names: Names,
    /// In order of name.
    pub services: Vec<ServiceTable>,
}

impl Settings {
    pub(crate) fn proxy_timeout(&self) -> Span {
        self.proxy.timeout.unwrap_or_else(|| self.client.timeout.scaled(2, 5))
    }

    /// How much longer a delayed leg or a slow write takes, unless its script line says.
    pub(crate) fn fault_length(&self) -> Span {
        self.faults.by.unwrap_or_else(|| self.client.timeout.scaled(5, 2))
    }

    /// The same for a program's request, which has a timeout of its own or none.
    pub(crate) fn fault_length_for(&self, timeout: Option<Span>) -> Span {
        self.faults.by.or(timeout.map(|timeout| timeout.scaled(5, 2))).unwrap_or_else(|| self.fault_length())
    }

    pub(crate) fn has_chances(&self) -> bool {
        self.faults.chances.possible().next().is_some()
    }

    pub(crate) fn has_random_timing(&self) -> bool {
        self.client.jitter != Jitter::None || self.transport.spread != Span::ZERO
    }

    pub(crate) fn proxy_drops_key(&self) -> bool {
        self.proxy.layers > 0 && !self.proxy.forward_key
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Caller {
    pub calls: u32,
    pub wait: Span,
    pub ack: Ack,
    pub visibility: Limit<Span>,
    pub dead_letter: bool,
}

impl Default for Caller {
    fn default() -> Self {
        Self { calls: 1, wait: Span::from_secs(1), ack: Ack::After, visibility: Limit::Unlimited, dead_letter: false }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Workflow {
    pub keys: StepKeys,
    pub checkpoint: bool,
    pub on_failure: OnFailure,
    pub undo: Undo,
}

impl Workflow {
    /// Whether a call ever goes back.
    pub(crate) fn undoes(&self) -> bool {
        self.on_failure == OnFailure::Stop && self.undo != Undo::Never
    }
}

impl Default for Workflow {
    fn default() -> Self {
        Self { keys: StepKeys::PerStep, checkpoint: false, on_failure: OnFailure::Stop, undo: Undo::Never }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Client {
    pub key: KeyPlacement,
    pub attempts: u32,
    pub timeout: Span,
    pub deadline: Limit<Span>,
    pub retry_on: Set<RetryOn>,
    pub backoff: Backoff,
    pub delay: Span,
    pub max_delay: Span,
    pub jitter: Jitter,
    pub obey_retry_after: bool,
    pub budget: Limit<Tokens>,
    pub budget_from: BudgetFrom,
    pub hedge: Limit<Span>,
    pub breaker: Limit<u32>,
    pub breaker_wait: Span,
    pub reword: Reword,
    pub on_unknown: OnUnknown,
    pub ask_wait: Span,
    pub unknown_as: UnknownAs,
    pub accept_already: bool,
    pub journal: bool,
    pub journal_ttl: Limit<Span>,
    pub obey_tags: bool,
}

impl Default for Client {
    fn default() -> Self {
        Self {
            key: KeyPlacement::PerCall,
            attempts: 3,
            timeout: Span::from_millis(200),
            deadline: Limit::Unlimited,
            retry_on: Set::ALL.without(RetryOn::PreconditionFailed).without(RetryOn::OtherRefusal),
            backoff: Backoff::Fixed,
            delay: Span::from_millis(100),
            max_delay: Span::from_secs(30),
            jitter: Jitter::None,
            obey_retry_after: true,
            budget: Limit::Unlimited,
            budget_from: BudgetFrom::Calls,
            hedge: Limit::Unlimited,
            breaker: Limit::Unlimited,
            breaker_wait: Span::from_secs(10),
            reword: Reword::Never,
            on_unknown: OnUnknown::Retry,
            ask_wait: Span::from_secs(300),
            unknown_as: UnknownAs::Unknown,
            accept_already: false,
            journal: false,
            journal_ttl: Limit::Unlimited,
            obey_tags: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Proxy {
    pub layers: u32,
    pub attempts: u32,
    pub timeout: Option<Span>,
    pub forward_key: bool,
}

impl Default for Proxy {
    fn default() -> Self {
        Self { layers: 0, attempts: 2, timeout: None, forward_key: true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Transport {
    pub latency: Span,
    pub spread: Span,
}

impl Default for Transport {
    fn default() -> Self {
        Self { latency: Span::from_millis(20), spread: Span::ZERO }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Store {
    pub work: Span,
    pub receipts: Receipts,
    pub compare: bool,
    pub scope: Scope,
    pub ttl: Limit<Span>,
    pub lease: Limit<Span>,
    pub save_errors: bool,
    pub receipts_in: ReceiptsIn,
    pub servers: u32,
    pub lookup_lag: Span,
    pub email: Email,
    pub email_key: bool,
    pub fencing: bool,
    pub retry_after: Span,
    pub workers: Limit<u32>,
    pub queue: Limit<u32>,
    pub drop_expired: bool,
    /// Only an exercise sets this, to see that a program stops at more than 400.
    pub rejects_with_403: bool,
}

impl Store {
    /// Whether a retry can meet a server that has not seen its key.
    pub(crate) fn spreads_receipts(&self) -> bool {
        self.receipts_in == ReceiptsIn::Memory && self.servers > 1
    }

    /// How long a claim blocks others. A transaction's lasts as long as the transaction.
    pub(crate) fn claim_lasts(&self) -> Limit<Span> {
        if self.receipts == Receipts::Claim { self.lease } else { Limit::Unlimited }
    }

    /// The account that a receipt is filed under, unless all accounts share one scope.
    pub(crate) fn receipt_owner<A>(&self, account: A) -> Option<A> {
        (self.scope == Scope::Account).then_some(account)
    }
}

impl Default for Store {
    fn default() -> Self {
        Self {
            work: Span::from_millis(10),
            receipts: Receipts::Atomic,
            compare: true,
            scope: Scope::Account,
            ttl: Limit::Unlimited,
            lease: Limit::Unlimited,
            save_errors: false,
            receipts_in: ReceiptsIn::Database,
            servers: 1,
            lookup_lag: Span::ZERO,
            email: Email::None,
            email_key: false,
            fencing: false,
            retry_after: Span::from_secs(1),
            workers: Limit::Unlimited,
            queue: Limit::Unlimited,
            drop_expired: false,
            rejects_with_403: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outage {
    pub at: Span,
    pub lasts: Span,
    pub mode: OutageMode,
}

impl Default for Outage {
    fn default() -> Self {
        Self { at: Span::ZERO, lasts: Span::ZERO, mode: OutageMode::Refuse }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Faults {
    pub chances: Chances,
    pub by: Option<Span>,
}

/// What a team calls its own parts. These are users' text, and no run reads them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Names {
    /// For the whole run, beside another.
    pub side: Option<String>,
    pub caller: String,
    pub client: String,
    pub proxy: String,
    pub store: String,
}

impl Default for Names {
    fn default() -> Self {
        let [caller, client, proxy, store] = ["caller", "client", "proxy", "store"].map(String::from);
        Self { side: None, caller, client, proxy, store }
    }
}

/// Tokens of the retry budget, in millionths, so that ten tenths make exactly one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Tokens(pub u32);
