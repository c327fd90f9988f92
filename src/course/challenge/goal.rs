//! What a challenge asks for, in words.

use crate::base::input::Set;
use crate::base::text::{capitalised, counted, listed, plural};
use crate::course::wording;
use crate::engine::scenario::settings::{Email, OnFailure};
use crate::engine::scenario::{Fault, OperationKind, Problem, Scenario};

/// A line of a goal: "With one lost message: □ store each task once  □ report success". A sentence has no items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Checklist {
    pub lead: String,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    pub text: String,
    /// `None` until it is graded.
    pub is_met: Option<bool>,
}

impl Checklist {
    pub(super) fn new(condition: &str, items: Vec<Item>) -> Self {
        Self { lead: if condition.is_empty() { String::new() } else { capitalised(condition) + ":" }, items }
    }

    /// With no marks, for a screen reader or for paper.
    pub(crate) fn sentence(&self) -> String {
        if self.items.is_empty() {
            return self.lead.clone();
        }
        let items = self.items.iter().map(|item| match item.is_met {
            Some(true) => format!("{} (met)", item.text),
            Some(false) => format!("{} (not met)", item.text),
            None => item.text.clone(),
        });
        format!("{} {}.", self.lead, listed(items, "and")).trim_start().to_owned()
    }
}

impl From<String> for Checklist {
    fn from(sentence: String) -> Self {
        Self { lead: sentence, items: Vec::new() }
    }
}

impl Item {
    pub(crate) fn mark(&self) -> char {
        self.is_met.map_or('□', |is_met| if is_met { '✓' } else { '✕' })
    }
}

/// "store each task once", "report success".
pub(crate) fn promises(forbidden: Set<Problem>, faults: Set<Fault>, scenario: &Scenario) -> Vec<String> {
    items(forbidden, faults, scenario, None).into_iter().map(|item| item.text).collect()
}

/// The items that rule out the `forbidden` problems, graded by those that were `found`.
///
/// It leaves out what cannot happen in `scenario`.
pub(super) fn items(
    forbidden: Set<Problem>,
    faults: Set<Fault>,
    scenario: &Scenario,
    found: Option<Set<Problem>>,
) -> Vec<Item> {
    let operations = &scenario.operations;
    let can_happen = |problem: &Problem| match problem {
        Problem::Duplicate => {
            operations.iter().any(|one| matches!(one.kind, OperationKind::Create | OperationKind::Update))
        }
        Problem::Leak => operations.iter().any(|operation| operation.account != operations[0].account),
        Problem::Stale => scenario.operation_count() > 1 && operations.iter().any(|one| one.changes_record()),
        Problem::DuplicateEmail | Problem::StrayEmail | Problem::MissingEmail => {
            scenario.services().iter().any(|service| service.store.email != Email::None)
        }
        Problem::Partial => scenario.has_steps() && scenario.settings.workflow.on_failure == OnFailure::Stop,
        _ => true,
    };
    let mut left: Set<_> = forbidden.iter().filter(can_happen).collect();
    if left.is_empty() {
        left = forbidden;
    }
    let forbids = |problems: &[Problem]| problems.iter().all(|problem| left.contains(*problem));
    let is_honest = forbids(&[Problem::FalseSuccess, Problem::FalseFailure]);
    let is_exactly_once = is_honest && forbids(&[Problem::Duplicate, Problem::Unfinished]);
    let is_one_email = forbids(&[Problem::DuplicateEmail, Problem::StrayEmail, Problem::MissingEmail]);
    let thing = scenario.operation_noun();
    let success = if faults.contains(Fault::Reject) { "report success (unless rejected)" } else { "report success" };
    let text = |problem| match problem {
        Problem::Duplicate | Problem::FalseSuccess if is_exactly_once && scenario.has_steps() => {
            "do each step once".to_owned()
        }
        Problem::Duplicate | Problem::FalseSuccess if is_exactly_once => format!("store each {thing} once"),
        Problem::Duplicate if scenario.has_steps() => "do each step at most once".to_owned(),
        Problem::Duplicate => format!("store each {thing} at most once"),
        Problem::FalseFailure if is_exactly_once => success.to_owned(),
        Problem::FalseSuccess | Problem::FalseFailure if is_honest => "report no false result".to_owned(),
        Problem::FalseSuccess => "report no false success".to_owned(),
        Problem::FalseFailure => "report no false failure".to_owned(),
        Problem::Leak => "give each account only its own result".to_owned(),
        Problem::Stale => "let no old write replace a newer one".to_owned(),
        Problem::DuplicateEmail | Problem::StrayEmail | Problem::MissingEmail if is_one_email => {
            "send one email for each write".to_owned()
        }
        Problem::DuplicateEmail => "send no email twice".to_owned(),
        Problem::StrayEmail => "send no email if nothing is saved".to_owned(),
        Problem::MissingEmail => "send an email for every write".to_owned(),
        Problem::Partial => "end with all steps or none".to_owned(),
        Problem::Unfinished => success.to_owned(),
    };
    let mut items: Vec<Item> = Vec::new();
    for problem in left.iter() {
        let (text, is_met) = (text(problem), found.map(|found| !found.contains(problem)));
        match items.iter_mut().find(|item| item.text == text) {
            Some(item) => item.is_met = item.is_met.min(is_met),
            None => items.push(Item { text, is_met }),
        }
    }
    items
}

/// The faults of a challenge that lists none. They are part of the lesson format, so a new fault never joins them.
pub(super) fn default_faults(scenario: &Scenario) -> Set<Fault> {
    if scenario.has_steps() || scenario.has_queue() { workflow_faults() } else { Fault::basic() }
}

fn workflow_faults() -> Set<Fault> {
    Fault::basic().with(Fault::Reject).with(Fault::RefuseConnection).with(Fault::CrashBeforeSend)
}

/// "up to 2 faults on 100 operations".
pub(crate) fn search_size(most: u32, scenario: &Scenario) -> String {
    format!("up to {} on {}", counted(most, "fault"), counted(scenario.operation_count(), "operation"))
}

/// "up to 2 lost messages or client crashes".
pub(crate) fn allowance(most: u32, faults: Set<Fault>) -> String {
    let nouns = wording::fault_nouns(faults);
    match most {
        _ if [Fault::basic(), workflow_faults(), Set::ALL].contains(&faults) => {
            format!("any {}", counted(most, "fault"))
        }
        1 => format!("one {}", listed(nouns, "or")),
        _ => format!("up to {most} {}", listed(nouns.into_iter().map(plural), "or")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::input::Document;

    #[test]
    fn an_item_is_missed_if_any_of_its_problems_was_found() {
        let line = |found: Option<&str>| {
            let found = found.map(|found| Set::parse(found).unwrap());
            Checklist::new("with one 429", items(Set::ALL, Set::EMPTY, &Scenario::default(), found)).sentence()
        };
        assert_eq!(line(None), "With one 429: store each task once and report success.");
        assert_eq!(line(Some("none")), "With one 429: store each task once (met) and report success (met).");
        assert_eq!(
            line(Some("false-success")),
            "With one 429: store each task once (not met) and report success (met)."
        );
        assert_eq!(line(Some("unfinished")), "With one 429: store each task once (met) and report success (not met).");
    }

    #[test]
    fn a_challenge_that_lists_no_faults_has_the_same_ones_in_every_version() {
        let thirteen = "lose-request,lose-reply,delay-request,delay-reply,duplicate-request,slow-write,\
            error-before-write,error-after-write,crash-before-write,crash-after-write,throttle,crash-client,\
            lose-email-reply";
        let sixteen = format!("{thirteen},reject,refuse-connection,crash-before-send");
        for (text, expected) in
            [("", thirteen), ("caller.ack = 'after'", &sixteen), ("steps = [{ name = 'charge' }]", &sixteen)]
        {
            let faults = default_faults(&Scenario::parse(&Document::new("s", text)).unwrap());
            assert_eq!((faults.to_string().as_str(), allowance(2, faults).as_str()), (expected, "any 2 faults"));
        }
    }
}
