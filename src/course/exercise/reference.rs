//! What a learner needs to know while writing: the steps of an exercise, and the calls that a program can make.

use super::{Exercise, Grading};
use crate::engine::scenario::WorkflowStep;
use crate::engine::scenario::program::Language;

/// In Python, in JavaScript, and what it does.
const CALLS: [(&str, &str, &str); 11] = [
    (
        "handle(job)",
        "async handle(job)",
        "Your function. `job.id` stays the same when the same job comes again. `job.title` describes it.",
    ),
    ("return", "return", "Reports that the job is done."),
    (
        "raise Failed()",
        "throw new Failed()",
        "Reports that the job has failed and left nothing behind. Any other error reports an unknown outcome.",
    ),
    (
        "post(step, job.id, key=…, timeout=…)",
        "await post(step, job.id, { key, timeout })",
        "Sends a step, or its undo, which is safe to repeat. Times are in seconds. The reply has `ok`, `status` and `retry_after`. A 409 means that the same key is still in progress.",
    ),
    (
        "lookup(step, job.id, timeout=…)",
        "await lookup(step, job.id, { timeout })",
        "Asks whether that step was done. `found` is true after a 200, and false after a 404. After any other status it says nothing.",
    ),
    (
        "Timeout, Refused",
        "Timeout, Refused",
        "The errors of `post` and `lookup`. After `Timeout`, the work may have been done. After `Refused`, it was not.",
    ),
    ("time.sleep(seconds)", "await sleep(seconds)", "Waits on the simulator's clock."),
    (
        "db.get(key), db.put(key, value), db.delete(key), db.scan(prefix)",
        "await db.get(key), db.put(key, value), db.delete(key), db.scan(prefix)",
        "Your own database, which survives a crash. A scan gives pairs of key and value.",
    ),
    (
        "db.insert(key, value)",
        "await db.insert(key, value)",
        "Returns false if the key exists, like a unique constraint.",
    ),
    ("db.write(step, job.id)", "await db.write(step, job.id)", "Writes a local step. Each call adds one row."),
    ("with db.transaction():", "await db.transaction(async () => { … })", "Commits all of its changes, or none."),
];

impl Exercise {
    /// Each call of the simulator's, with what it does. A program on real HTTP has none.
    pub(crate) fn calls(&self, language: Language) -> impl Iterator<Item = (&'static str, String)> {
        CALLS.into_iter().filter(|_| self.http().is_none()).map(move |(python, javascript, about)| match language {
            Language::Python => (python, about.to_owned()),
            Language::JavaScript => (javascript, about.replace("retry_after", "retryAfter")),
        })
    }

    /// A sentence that names its steps, or else says where to find what it can call.
    pub(crate) fn steps(&self) -> String {
        let scenario = match &self.grading {
            Grading::Simulated(simulation) => &simulation.scenario,
            Grading::Http(cases) => {
                return format!("What it can call is in the file `{}_plumbing` beside it.", cases.side);
            }
        };
        let describe = |step: &WorkflowStep| match step.undo {
            _ if step.local => format!("`{}` (local)", step.name),
            Some(undo) => format!("`{}` (undo: `{undo}`)", step.name),
            None => format!("`{}`", step.name),
        };
        let only = scenario.only_step().ok().filter(|_| !scenario.has_steps());
        let steps: Vec<_> = scenario.steps.iter().chain(&only).map(describe).collect();
        let lead = if steps.len() == 1 { "Its step is named" } else { "The steps are" };
        format!("{lead} {}.", steps.join(", "))
    }
}
