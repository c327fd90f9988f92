//! What is left to go on after a run: the client's log and the ledger.

use crate::base::text::{counted, listed};
use crate::engine::event::{ClientEvent, Ending, Kind, Message};
use crate::engine::scenario::settings::Email;
use crate::engine::scenario::{Count, Told};
use crate::engine::trace::Trace;

/// All that someone on call could see of a run of one operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RunLogs {
    /// "timeout, 201, reported done".
    pub log: String,
    /// "2 tasks".
    pub ledger: String,
}

impl RunLogs {
    pub(super) fn of(trace: &Trace) -> Self {
        let (scenario, counts) = (trace.scenario(), trace.counts());
        let (mut log, mut lead) = (String::new(), String::new());
        for event in trace.events() {
            let Kind::Client(_, happening) = event.kind else { continue };
            match happening {
                ClientEvent::Sent { message, .. } => {
                    lead = match event.part {
                        Some(part) => format!("{} ", scenario.part_name(part)),
                        None if message == Message::Lookup => "lookup ".to_owned(),
                        None => String::new(),
                    };
                }
                ClientEvent::Unsent { .. } => log += &format!("{lead}connection refused, "),
                ClientEvent::Reset { .. } => log += &format!("{lead}connection reset, "),
                ClientEvent::Heard { reply, .. } => log += &format!("{lead}{}, ", reply.status),
                ClientEvent::TimedOut(_) => log += &format!("{lead}timeout, "),
                ClientEvent::Ended { ending: Ending::Crashed, .. } => log += "crash; ",
                ClientEvent::Ended { told: Told::Done, .. } => log += "done; ",
                ClientEvent::Ended { .. } => log += "gave up; ",
                _ => {}
            }
        }
        let mut ledger = match trace.verdict() {
            Some(verdict) if scenario.has_steps() => {
                let steps = verdict
                    .standing(scenario)
                    .into_iter()
                    .map(|(step, writes)| format!("{} of {step}", counted(writes, "write")));
                listed(steps, "and")
            }
            _ if scenario.only_creates() => counted(counts[Count::Writes], scenario.operation_noun()),
            _ => counted(counts[Count::Writes], "write"),
        };
        if scenario.settings.store.email != Email::None {
            ledger += &format!(", and {} sent", counted(counts[Count::Emails], "email"));
        }
        Self { log: log.trim_end_matches("; ").to_owned(), ledger }
    }
}
