//! What is left to go on after a run: the client's log and the ledger.

use crate::course::wording;
use crate::event::{ClientEvent, Ending, Kind, Message};
use crate::scenario::settings::Email;
use crate::scenario::{Count, Told};
use crate::text::counted;
use crate::trace::Trace;

/// All that someone on call could see of a run of one operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Evidence {
    /// "timeout, 201, reported done".
    pub log: String,
    /// "2 tasks".
    pub ledger: String,
}

impl Evidence {
    pub(super) fn of(trace: &Trace) -> Self {
        let (scenario, counts) = (trace.scenario(), trace.counts());
        let (mut log, mut lead) = (String::new(), "");
        for event in trace.events() {
            let Kind::Client(_, happening) = event.kind else { continue };
            match happening {
                ClientEvent::Sent { message, .. } => lead = if message == Message::Lookup { "lookup " } else { "" },
                ClientEvent::Heard { reply, .. } => log += &format!("{lead}{}, ", reply.status),
                ClientEvent::TimedOut(_) => log += &format!("{lead}timeout, "),
                ClientEvent::Ended { ending: Ending::Crashed, .. } => log += "crash; ",
                ClientEvent::Ended { told: Told::Done, .. } => log += "done; ",
                ClientEvent::Ended { .. } => log += "gave up; ",
                _ => {}
            }
        }
        let mut ledger =
            counted(counts[Count::Writes], if scenario.only_creates() { wording::thing(scenario) } else { "write" });
        if scenario.settings.store.email != Email::None {
            ledger += &format!(", and {} sent", counted(counts[Count::Emails], "email"));
        }
        Self { log: log.trim_end_matches("; ").to_owned(), ledger }
    }
}
