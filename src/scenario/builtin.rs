//! The scenarios that are compiled in.

use super::{Assignment, Scenario, Sides};
use crate::input::{Document, fold};

pub struct Builtin {
    pub name: &'static str,
    /// The file, comments and all.
    pub text: &'static str,
    /// Settings that make a telling side B.
    pub versus: &'static [&'static str],
}

macro_rules! builtins {
    ($($name:literal versus $versus:expr,)+) => {
        &[$(Builtin {
            name: $name,
            text: include_str!(concat!("../../assets/scenarios/", $name, ".toml")),
            versus: &$versus,
        }),+]
    };
}

/// In the order in which a learner would meet them.
pub const ALL: &[Builtin] = builtins![
    "lost-reply" versus ["client.key=per-call"],
    "lost-request" versus ["client.key=per-call"],
    "lossy-link" versus ["client.key=per-call"],
    "late-request" versus ["client.key=per-call"],
    "out-of-attempts" versus ["client.unknown-as=unknown"],
    "double-click" versus ["client.key=per-operation"],
    "restart" versus ["client.key=per-operation"],
    "race" versus ["store.receipts=atomic"],
    "store-crash" versus ["store.receipts=atomic"],
    "expired-receipt" versus ["store.ttl=7d"],
    "two-emails" versus ["store.email=outbox"],
    "late-put" versus ["store.fencing=true"],
    "proxy" versus ["proxy.forward-key=true"],
    "gateway-timeout" versus ["client.key=per-operation"],
    "queue-redelivery" versus ["client.key=per-operation"],
    "payment-provider" versus ["client.journal=true", "client.on-unknown=lookup"],
    "agent-refund" versus ["client.journal=true", "client.on-unknown=lookup"],
    "layers" versus ["proxy.attempts=1"],
    "herd" versus ["client.jitter=full"],
    "contention" versus ["client.jitter=none"],
    "storm" versus ["store.queue=100"],
];

/// What `play` shows when it is given nothing.
pub const DEMO: &Builtin = &ALL[0];

pub fn named(name: &str) -> Option<&'static Builtin> {
    let name = fold(name);
    ALL.iter().find(|builtin| builtin.name == name)
}

impl Builtin {
    pub fn scenario(&self) -> Scenario {
        Scenario::parse(&Document::new(self.name, self.text)).expect("the tests read every built-in scenario")
    }

    pub fn is_template(&self) -> bool {
        self.text.starts_with("# A template")
    }

    /// The scenario beside its telling side B.
    pub fn sides(&self) -> Sides<Scenario> {
        let mut b = self.scenario();
        for text in self.versus {
            b.set(&Assignment::parse(text).expect("the tests read every side B"));
        }
        Sides::two(self.scenario(), b)
    }
}
