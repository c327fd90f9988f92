//! The sentences at the end of a run.

use super::{Sentence, context, point};
use crate::base::input::Word;
use crate::base::text::{capitalised, clip, counted, listed};
use crate::engine::event::{Event, Kind, Refusal, StoreEvent};
use crate::engine::scenario::settings::Ack;
use crate::engine::scenario::{Count, OperationId, OperationKind, Problem, Told};
use crate::engine::trace::Verdict;
use crate::view::score::customer_has;
use crate::view::side::{Perspective, SideView};

pub(super) fn sentences(side: &SideView) -> Vec<Sentence> {
    let Some(verdict) = side.trace().verdict() else { return Vec::new() };
    if side.perspective() == Perspective::Client {
        return reports(side, verdict);
    }
    let problems: Vec<_> = Problem::ALL.iter().filter_map(|problem| describe(side, verdict, *problem)).collect();
    let last = if problems.is_empty() { Some(point(no_problem(side, verdict))) } else { client_view(side, verdict) };
    let result = match side.scenario().has_several_steps() && !side.scenario().only_reads() {
        true => {
            let result = format!("The result is {}.", listed(customer_has(side, side.beats().len()), "and"));
            if problems.is_empty() { context(result) } else { point(result) }
        }
        false => context(tally(side)),
    };
    [result].into_iter().chain(problems).chain(super::program::line_at_fault(side)).chain(last).collect()
}

/// The operations that a sentence is about, in the scenario's own words.
struct Subject {
    name: String,
    was: &'static str,
}

impl Subject {
    /// `None` if no operation passes the test.
    fn of(side: &SideView, test: impl Fn(OperationId) -> bool) -> Option<Self> {
        let operations: Vec<_> = side.operations().iter().copied().filter(|operation| test(*operation)).collect();
        let scenario = side.scenario();
        let name = match operations[..] {
            [] => return None,
            [only] if scenario.operation_count() == 1 => match side.trace().operation(only) {
                operation if scenario.has_steps() => format!("“{}”", clip(&operation.title, 24)),
                operation if operation.kind == OperationKind::Create => format!("the {}", side.noun(only.into())),
                operation if operation.kind == OperationKind::Read => "the read".to_owned(),
                _ => "the change".to_owned(),
            },
            [_] | [_, _] => listed(operations.iter().map(|operation| side.operation_name(*operation)), "and"),
            _ => counted(operations.len(), "operation"),
        };
        Some(Self { name, was: if operations.len() == 1 { "was" } else { "were" } })
    }
}

/// What the client's own log shows.
fn reports(side: &SideView, verdict: &Verdict) -> Vec<Sentence> {
    let report = |told: &Told| {
        let Subject { name, .. } = Subject::of(side, |operation| verdict.outcome(operation).told == Some(*told))?;
        Some(point(match told {
            Told::Done => format!("The client reported success for {name}."),
            Told::Failed => format!("The client reported a failure for {name}."),
            Told::Unknown => format!("The client reported UNKNOWN for {name}."),
        }))
    };
    Told::ALL.iter().rev().filter_map(report).chain([context("Its log cannot show how much was stored.")]).collect()
}

fn describe(side: &SideView, verdict: &Verdict, problem: Problem) -> Option<Sentence> {
    let subject = Subject::of(side, |operation| {
        let problems = verdict.outcome(operation).problems();
        // "Reported a failure" has said it already.
        problems.contains(problem) && !(problem == Problem::Unfinished && problems.contains(Problem::FalseFailure))
    })?;
    let (first, Subject { name, was }) = (capitalised(&subject.name), subject);
    let has_steps = side.scenario().has_steps();
    Some(point(match problem {
        Problem::Duplicate if has_steps => format!("A step of {name} was done more than once."),
        Problem::Duplicate => format!("{first} {was} saved more than once."),
        Problem::FalseSuccess if side.ack() == Some(Ack::Before) && !has_steps => {
            format!("The message was acknowledged, but {name} {was} never saved.")
        }
        Problem::FalseSuccess if has_steps => format!("The client reported success for {name}, but a step is missing."),
        Problem::FalseSuccess => format!("The client reported success, but {name} {was} never saved."),
        Problem::FalseFailure if has_steps => format!("The client reported a failure, but {name} {was} complete."),
        Problem::FalseFailure => format!("The client reported a failure, but {name} {was} saved."),
        Problem::Leak => format!("{first} got another account's data."),
        Problem::Stale => format!("{first} arrived late, and overwrote a newer write."),
        Problem::DuplicateEmail => format!("The email for {name} was sent more than once."),
        Problem::StrayEmail => format!("An email was sent for {name}, but nothing was saved."),
        Problem::MissingEmail => format!("{first} {was} saved, but no email was sent."),
        Problem::Unfinished if side.operations().iter().all(|operation| verdict.has_failed_cleanly(*operation)) => {
            "The client reported a failure, and left nothing behind.".to_owned()
        }
        Problem::Unfinished => format!("The client never reported success for {name}."),
        Problem::Partial => format!("{first} {was} left half done."),
    }))
}

fn no_problem(side: &SideView, verdict: &Verdict) -> &'static str {
    let mut operations = side.operations().iter().copied();
    if operations.clone().any(|operation| !side.trace().operation(operation).has_valid_title()) {
        "The store was right to reject the empty title."
    } else if operations.clone().any(|operation| verdict.outcome(operation).is_dead_lettered) {
        "A person must now look at the dead-letter queue."
    } else if operations.any(|operation| verdict.outcome(operation).told != Some(Told::Done)) {
        after_rejection(side, verdict)
    } else {
        "This is what the user wanted, and the client reported success."
    }
}

/// For a run with no problem, in which something was rejected permanently.
fn after_rejection(side: &SideView, verdict: &Verdict) -> &'static str {
    let is_rejection = |event: &&Event| matches!(event.kind, Kind::Store(_, StoreEvent::Refused(Refusal::Rejected)));
    let is_saved = |event: &Event| verdict.outcome_for(event.origin()).writes > 0;
    if side.trace().events().iter().filter(is_rejection).any(is_saved) {
        "A retry was rejected. The client does not know that an earlier attempt was saved."
    } else if verdict.counts[Count::Undone] > 0 {
        "A step was rejected and the earlier steps were compensated, which is right."
    } else {
        "The rejected request saved nothing, which is right."
    }
}

/// What the client has missed of a run with problems.
fn client_view(side: &SideView, verdict: &Verdict) -> Option<Sentence> {
    if side.scenario().has_steps() {
        return None;
    }
    let outcomes = || side.operations().iter().map(|operation| verdict.outcome(*operation));
    if outcomes().all(|outcome| outcome.told == Some(Told::Done) && outcome.writes > 0) {
        return Some(context("In the end, the client reported success."));
    }
    let unknown = outcomes().filter(|outcome| outcome.told == Some(Told::Unknown));
    let writes: u32 = unknown.map(|outcome| outcome.writes).sum();
    (writes > 0).then(|| context(format!("The client does not know that the store made {}.", counted(writes, "write"))))
}

fn tally(side: &SideView) -> String {
    let (counts, scenario) = (side.trace().counts(), side.scenario());
    let operations = counted(side.operations().len(), "operation");
    if scenario.only_creates() || scenario.has_steps() {
        format!("The end: {operations}, {} stored.", counted(counts[Count::Stored], &side.common_noun()))
    } else {
        format!("The end: {operations}, {}.", counted(counts[Count::Writes], "write"))
    }
}
