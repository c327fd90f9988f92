//! Why a program failed, in terms of its own steps.

use crate::base::input::Set;
use crate::base::text::listed;
use crate::course::wording;
use crate::engine::analysis::Counterexample;
use crate::engine::event::{ClientEvent, Ending, Event, Kind, ProgramEvent};
use crate::engine::scenario::{OperationId, Probe, Problem, Told};
use crate::engine::trace::Trace;

/// What happens in the run of `found`, and what is wrong at its end.
pub(super) fn explain(probe: Option<Probe>, found: &Counterexample, run: &Trace) -> String {
    let harm = if found.forbidden.is_empty() { found.describe() } else { harm(found.forbidden, run) };
    let situation = probe.map_or("", situation);
    match found.faults() {
        [] if situation.is_empty() => format!("Even with no fault, {harm}."),
        [] => format!("{situation}Then {harm}."),
        faults => {
            let place = line_of_crash(run).map(|line| format!(" That is on line {line}.")).unwrap_or_default();
            format!("{situation}{}{place} Then {harm}.", wording::sentence(&wording::faults(faults, run.scenario())))
        }
    }
}

/// Where the worker was, if the run's one fault is a crash.
fn line_of_crash(run: &Trace) -> Option<u32> {
    let is_crash =
        |event: &Event| matches!(event.kind, Kind::Client(_, ClientEvent::Ended { ending: Ending::Crashed, .. }));
    let crash = run.events().iter().position(is_crash).filter(|_| run.scenario().script.len() == 1)?;
    let Kind::Client(crashed, _) = run.events()[crash].kind else { return None };
    run.events()[..crash].iter().rev().find_map(|event| match event.kind {
        Kind::Client(call, ClientEvent::Program(ProgramEvent::Reached(at))) if call == crashed && at.line > 0 => {
            Some(at.line)
        }
        _ => None,
    })
}

/// What a probe has changed, where its faults do not say so.
fn situation(probe: Probe) -> &'static str {
    match probe {
        Probe::CalledAgain => "The job is delivered again. ",
        Probe::CalledTwiceAtOnce => "Two workers get the same job at once. ",
        Probe::CalledLate => "The job is delivered again after its key has expired. ",
        Probe::SecondOperation => "There is a second job, for a new order. ",
        Probe::SecondAccount => "Another account uses the same key. ",
        Probe::OtherText => "The same key comes again with different text. ",
        Probe::Unfinished | Probe::OutOfAttempts | Probe::Stuck => "",
    }
}

/// Where a job has several steps, it names those that went wrong.
pub(super) fn harm(problems: Set<Problem>, run: &Trace) -> String {
    let scenario = run.scenario();
    let by_step = run.verdict().filter(|_| scenario.is_about_steps()).and_then(|verdict| {
        let harmed = verdict.outcomes().iter().position(|it| !it.problems().intersection(problems).is_empty())?;
        let named = |is_wanted: fn(u32) -> bool| {
            let steps = scenario.steps.iter().zip(verdict.steps(OperationId::at_index(harmed)));
            let wanted = steps.filter(|(step, outcome)| !step.is_read() && is_wanted(outcome.standing));
            Some(listed(wanted.map(|(step, _)| format!("“{}”", step.name)), "and")).filter(|names| !names.is_empty())
        };
        let gave_up = verdict.outcomes()[harmed].told == Some(Told::Failed);
        let (repeated, done, missing) = (named(|it| it > 1), named(|it| it > 0), named(|it| it == 0));
        problems.iter().find_map(|problem| match problem {
            Problem::Duplicate => Some(format!("your program does {} more than once", repeated.as_ref()?)),
            Problem::FalseSuccess => {
                Some(format!("your program reports success although the job lacks {}", missing.as_ref()?))
            }
            Problem::Partial => {
                Some(format!("the job stays partly done: it has {}, but lacks {}", done.as_ref()?, missing.as_ref()?))
            }
            Problem::Unfinished if gave_up => Some("your program reports a failure, but no step was rejected".into()),
            Problem::Unfinished => {
                Some(format!("your program never reports success, and the job lacks {}", missing.as_ref()?))
            }
            _ => None,
        })
    });
    by_step.unwrap_or_else(|| scenario.describe_problems(problems).replace("the client", "your program"))
}
