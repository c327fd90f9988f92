//! Putting into words what is checked, and what was found.

use crate::input::{Set, Word};
use crate::scenario::settings::Email;
use crate::scenario::{Fault, Problem, Scenario};
use crate::text::counted;

/// "no duplicate, no false report, told done". What cannot happen in `scenario` goes unsaid.
pub(crate) fn promises(forbidden: Set<Problem>, scenario: &Scenario) -> String {
    let operations = &scenario.operations;
    let can_happen = |problem: &Problem| match problem {
        Problem::Leak => operations.iter().any(|operation| operation.account != operations[0].account),
        Problem::Stale => scenario.operation_count() > 1 && operations.iter().any(|one| one.changes_record()),
        Problem::DuplicateEmail | Problem::StrayEmail | Problem::MissingEmail => {
            scenario.settings.store.email != Email::None
        }
        _ => true,
    };
    let mut left: Set<_> = forbidden.iter().filter(can_happen).collect();
    if left.is_empty() {
        left = forbidden;
    }
    let every_report = [Problem::FalseSuccess, Problem::FalseFailure].into_iter().all(|it| left.contains(it));
    let every_email =
        [Problem::DuplicateEmail, Problem::StrayEmail, Problem::MissingEmail].into_iter().all(|it| left.contains(it));
    let promise = |problem| match problem {
        Problem::Duplicate => "no duplicate",
        Problem::FalseSuccess | Problem::FalseFailure if every_report => "no false report",
        Problem::FalseSuccess => "no false success",
        Problem::FalseFailure => "no false failure",
        Problem::Leak => "no leak",
        Problem::Stale => "no stale write",
        Problem::DuplicateEmail | Problem::StrayEmail | Problem::MissingEmail if every_email => {
            "exactly one email if written"
        }
        Problem::DuplicateEmail => "no second email",
        Problem::StrayEmail => "no stray email",
        Problem::MissingEmail => "no missing email",
        Problem::Unfinished => "told done",
    };
    let mut phrases: Vec<_> = left.iter().map(promise).collect();
    phrases.dedup();
    phrases.join(", ")
}

/// "up to 2 faults on 100 operations".
pub(crate) fn search_size(most: u32, scenario: &Scenario) -> String {
    format!("up to {} on {}", counted(most, "fault"), counted(scenario.operation_count(), "operation"))
}

/// "up to 2 faults (lose-request, lose-reply)".
pub(crate) fn allowance(most: u32, faults: Set<Fault>) -> String {
    let kinds = if faults == Set::ALL {
        "of any kind".to_owned()
    } else {
        format!("({})", faults.iter().map(Word::name).collect::<Vec<_>>().join(", "))
    };
    format!("up to {} {kinds}", counted(most, "fault"))
}
