//! Faults and problems in a learner's words, which need no glossary.

use crate::base::input::Set;
use crate::base::text::{capitalised, listed};
use crate::engine::scenario::{CrashPlace, Fault, Scenario, ScriptLine};

/// "the reply to request 1 is lost and request 2 arrives 500 ms late".
pub(super) fn faults(lines: &[ScriptLine], scenario: &Scenario) -> String {
    if lines.is_empty() {
        return "there is no fault".to_owned();
    }
    listed(lines.iter().map(|line| fault(line, scenario)), "and")
}

fn fault(line: &ScriptLine, scenario: &Scenario) -> String {
    match line.target.step.and_then(|step| scenario.crash_place(step)) {
        Some(CrashPlace::Database) => return "the worker crashes before a database action".to_owned(),
        Some(CrashPlace::End) => return "the worker crashes just as its job ends".to_owned(),
        Some(CrashPlace::Relay) => return "the relay crashes before a database action".to_owned(),
        None => {}
    }
    let request = scenario.describe_request(line.target);
    // A program's delays follow the timeout of each request, so their length says nothing.
    let length = line.by.unwrap_or(scenario.settings.fault_length()).spoken();
    let length = if scenario.program.is_some() { String::new() } else { format!("{length} ") };
    let Some(fault) = line.fault else { return format!("{request} has no fault") };
    match fault {
        Fault::LoseRequest => format!("{request} is lost"),
        Fault::LoseReply if request == "every request" => "every reply is lost".to_owned(),
        Fault::LoseReply if let Some(whose) = request.strip_prefix("every request of ") => {
            format!("every reply to {whose} is lost")
        }
        Fault::LoseReply => format!("the reply to {request} is lost"),
        Fault::DelayRequest => format!("{request} arrives {length}late"),
        Fault::DelayReply => format!("the reply to {request} is {length}late"),
        Fault::DuplicateRequest => format!("{request} is delivered twice"),
        Fault::SlowWrite if length.is_empty() => format!("{request} is so slow that a retry can get 409"),
        Fault::SlowWrite => format!("the work on {request} takes {length}longer"),
        Fault::ErrorBeforeWrite => format!("{request} gets a 500 before its write"),
        Fault::ErrorAfterWrite => format!("{request} gets a 500 after its write"),
        Fault::CrashBeforeWrite => format!("the store crashes before writing {request}"),
        Fault::CrashAfterWrite => format!("the store crashes just after writing {request}"),
        Fault::Throttle => format!("{request} gets a 429"),
        Fault::CrashClient => format!("the client crashes just after sending {request}"),
        Fault::LoseEmailReply => format!("the email for {request} is sent but not confirmed"),
        Fault::Reject => format!("{request} is rejected permanently"),
        Fault::RefuseConnection => format!("the connection for {request} is refused"),
        Fault::ResetBeforeWrite => format!("the connection for {request} is reset before its write"),
        Fault::ResetAfterWrite => format!("the connection for {request} is reset after its write"),
        Fault::CrashBeforeSend => format!("the client crashes just before sending {request}"),
    }
}

/// What each kind of fault is called, as a noun that can be counted. Two that differ only in their moment share one.
pub(super) fn fault_nouns(faults: Set<Fault>) -> Vec<&'static str> {
    let loses_either = faults.contains(Fault::LoseRequest) && faults.contains(Fault::LoseReply);
    let noun = |fault| match fault {
        Fault::LoseRequest | Fault::LoseReply if loses_either => "lost message",
        Fault::LoseRequest => "lost request",
        Fault::LoseReply => "lost reply",
        Fault::DelayRequest => "late request",
        Fault::DelayReply => "late reply",
        Fault::DuplicateRequest => "duplicated request",
        Fault::SlowWrite => "slow write",
        Fault::ErrorBeforeWrite | Fault::ErrorAfterWrite => "server error",
        Fault::CrashBeforeWrite | Fault::CrashAfterWrite => "store crash",
        Fault::Throttle => "429",
        Fault::CrashClient | Fault::CrashBeforeSend => "client crash",
        Fault::Reject => "rejection",
        Fault::RefuseConnection => "refused connection",
        Fault::ResetBeforeWrite | Fault::ResetAfterWrite => "connection reset",
        Fault::LoseEmailReply => "unconfirmed email",
    };
    let mut nouns = Vec::new();
    for noun in faults.iter().map(noun) {
        if !nouns.contains(&noun) {
            nouns.push(noun);
        }
    }
    nouns
}

/// With a capital letter and a full stop.
pub(super) fn sentence(clause: &str) -> String {
    capitalised(clause) + "."
}
