//! The last word on a run.

use super::{Sentence, context, point};
use crate::input::Word;
use crate::scenario::{Count, OperationId, Problem, Told};
use crate::text::{counted, listed};
use crate::view::story::{Eye, Story};

pub(super) fn sentences(story: &Story) -> Vec<Sentence> {
    let Some(verdict) = story.trace().verdict() else { return Vec::new() };
    let having = |test: &dyn Fn(OperationId) -> bool| story.cast().iter().copied().filter(|it| test(*it)).collect();
    let who = |operations: Vec<OperationId>| match operations.len() {
        _ if story.scenario().operation_count() == 1 => "The operation was".to_owned(),
        1 => format!("Operation {} was", operations[0]),
        2..=4 => format!("Operations {} were", listed(operations, "and")),
        many => format!("{many} operations were"),
    };
    if story.eye() == Eye::Client {
        let reports = Told::ALL.iter().rev().filter_map(|told| {
            let operations: Vec<_> = having(&|operation| verdict.outcome(operation).told == Some(*told));
            (!operations.is_empty()).then(|| point(format!("{} told {}.", who(operations), told.name())))
        });
        return reports.chain([context("From here, nobody can see how much was stored.")]).collect();
    }

    let mut sentences = vec![context(tally(story))];
    for problem in Problem::ALL {
        let operations: Vec<_> = having(&|operation| verdict.outcome(operation).problems().contains(*problem));
        if !operations.is_empty() {
            sentences.push(point(format!("{} {}.", who(operations), problem.meaning())));
        }
    }
    let all_told_done = story.cast().iter().all(|operation| verdict.outcome(*operation).told == Some(Told::Done));
    match sentences.len() {
        1 => sentences.push(point("Meant, told and stored agree.")),
        _ if all_told_done => sentences.push(context("Yet the client saw success.")),
        _ => {}
    }
    sentences
}

fn tally(story: &Story) -> String {
    let counts = story.trace().counts();
    let done = if story.scenario().only_creates() {
        format!("{} stored", counted(counts[Count::Stored], &story.noun()))
    } else {
        counted(counts[Count::Writes], "write")
    };
    format!("The end: {}, {done}.", counted(story.cast().len(), "operation"))
}
