//! From a real run to the simulator's nearest scenario, where a fix can be tried.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use super::explain::Story;
use super::judge::Finding;
use super::repeats::Repeat;
use crate::base::text::{clip, escape};
use crate::engine::event::Status;
use crate::engine::scenario::{Fault, Name, Span};
use crate::live::proxy::action::Ending;
use crate::live::proxy::write::{Wait, Write};
use crate::os::net::Lost;

/// Of a long run, this many writes are kept, up to the one that got the fault.
const MAX_STEPS: usize = 8;
const USUAL_TIMEOUT: Span = Span::from_secs(10);

/// A scenario file, with a comment on each line that is a guess.
pub(super) fn nearest(story: &Story, title: &str) -> String {
    let incident = Incident::new(story);
    let mut file = File::default();
    file.0 +=
        "# The nearest scenario to a run through `retrylab proxy`. A line with no comment was seen in that run.\n";
    file.set("format", 1, "");
    file.set("title", text(clip(title, 100)), "");
    incident.steps(&mut file);
    incident.client(&mut file);
    incident.services(&mut file);
    incident.script(&mut file);
    file.0
}

struct Incident<'a> {
    story: &'a Story<'a>,
    /// The writes of the run with no fault, each with its name as a step.
    steps: Vec<(&'a Write, String)>,
    /// The write that got the fault, and every later one of its kind that was not intended.
    attempts: Vec<&'a Write>,
    repeat: Option<Repeat<'a>>,
    /// How many of the attempts came before the command started again, or changed its key.
    in_first_call: usize,
    /// Whether the command sent an earlier step again.
    has_rerun: bool,
}

impl<'a> Incident<'a> {
    fn new(story: &'a Story<'a>) -> Self {
        let repeat = match story.finding {
            Finding::Repeated(repeat) | Finding::TooMany(_, Some(repeat)) => Some(repeat),
            _ => None,
        };
        let (all, struck) = (&story.run.writes, story.run.struck());
        let earlier = &all[..all.len() - struck.len()];
        let is_attempt = |write: &&Write| {
            struck[0].is_resent_as(write)
                || repeat.is_some_and(|it| it.first.kind == struck[0].kind && std::ptr::eq(it.again, *write))
        };
        let is_rerun = |write: &Write| {
            write.kind != struck[0].kind
                && !write.is_read()
                && earlier
                    .iter()
                    .any(|old| old.is_resent_as(write) || repeat.is_some_and(|it| std::ptr::eq(it.again, write)))
        };
        let first_call = struck.iter().take_while(|write| !is_rerun(write)).filter(is_attempt);
        let in_first_call = first_call.take_while(|write| write.key == struck[0].key).count();

        let clean = story.baseline.distinct_writes().into_iter().map(|index| &story.baseline.run.writes[index]);
        let focus = struck.first().or(repeat.map(|repeat| repeat.first));
        let mut writes: Vec<_> =
            clean.filter(|it| focus.is_none_or(|focus| focus.endpoint.test == it.endpoint.test)).collect();
        let place = writes.iter().position(|write| focus.is_some_and(|focus| focus.kind == write.kind)).unwrap_or(0);
        writes.drain(..(place + 1).saturating_sub(MAX_STEPS));
        writes.truncate(MAX_STEPS);
        let mut names = BTreeSet::new();
        let steps = writes.into_iter().map(|write| (write, step_name(write, &mut names))).collect();
        let (attempts, has_rerun) = (struck.iter().filter(is_attempt).collect(), struck.iter().any(is_rerun));
        Self { story, steps, attempts, repeat, in_first_call, has_rerun }
    }

    fn steps(&self, file: &mut File) {
        if let [(first, _), _, ..] = self.steps[..] {
            file.table("[[operations]]");
            file.set("title", text(clip(first.endpoint.test.as_deref().unwrap_or("the command"), 100)), "");
        }
        for (write, name) in &self.steps {
            if self.steps.len() == 1 {
                file.table("[[operations]]");
            } else {
                file.table("[[steps]]");
                file.set("name", text(name), "");
            }
            file.set("title", text(&write.endpoint), "");
            if write.is_read() {
                file.set("kind", text("read"), "");
            }
            if let Some(service) = self.service(write) {
                file.set("service", text(service.as_str()), "");
            }
            if self.steps.len() == 1 && self.attempts.is_empty() && self.repeat.is_some() {
                file.set("again", "[\"1s\"]", "guess: the command sent it twice, as a second click does");
            }
        }
    }

    fn client(&self, file: &mut File) {
        let has_new_key = self.repeat.is_some_and(|it| {
            !it.first.has_key_of(it.again)
                && (it.again.key.is_some() || it.first.operation.route != it.again.operation.route)
        });
        let is_per_attempt =
            has_new_key && !self.has_rerun && (self.in_first_call <= 1 || self.attempts[0].key.is_none());
        let is_called_again = self.has_rerun || has_new_key && !is_per_attempt;
        let keyed = self.repeat.map(|repeat| repeat.first).or(self.attempts.first().copied());
        let (key, why) = match keyed {
            _ if is_per_attempt => ("per-attempt", "guess: the retry had a new key, or a new id in its path"),
            _ if has_new_key => ("per-call", "guess: the key stayed the same within a call, and then changed"),
            Some(write) if write.key.is_none() => {
                ("none", "guess: this write had no key, and the model has one rule for all")
            }
            _ => ("per-operation", "guess: no key changed, but the proxy cannot see where keys are made"),
        };
        file.table("[client]");
        file.set("key", text(key), why);
        let attempts = if is_called_again { self.in_first_call } else { self.attempts.len() };
        let is_limit = is_called_again || !self.story.run.has_succeeded() || self.is_lost();
        file.set("attempts", attempts.max(1), if is_limit { "" } else { "guess: it needed no more than these" });
        match self.measured_timeout() {
            Some(timeout) => file.set("timeout", text(timeout), ""),
            None => file.set("timeout", text(self.timeout()), "guess: the client did not time out in this run"),
        }
        if let [first, second, ..] = self.attempts[..attempts.min(self.attempts.len())] {
            file.set("delay", text(pause_between(first, second)), "guess: the first wait, used for every retry");
        }

        if is_called_again {
            file.table("[caller]");
            file.set(
                "calls",
                2.max(self.attempts.len().div_ceil(attempts.max(1))),
                "guess: something above the retry loop called it again",
            );
            if let Some([last, next]) = self.attempts.get(attempts.saturating_sub(1)..=attempts) {
                file.set("wait", text(pause_between(last, next)), "");
            }
            if !self.has_rerun && self.steps.len() > 1 {
                file.table("[workflow]");
                file.set("checkpoint", true, "guess: only this step was run again");
            }
        } else if self.is_lost() {
            file.table("[caller]");
            file.set(
                "ack",
                text("before"),
                "guess: the command reported success whatever happened, as an early ack does",
            );
        }
        if self.attempts.iter().any(|write| write.action.ending == Ending::Error(Status::GATEWAY_TIMEOUT)) {
            file.table("[proxy]");
            file.set("layers", 1, "guess: a gateway, which answers 504 when it hears nothing");
            file.set("attempts", 1, "");
            file.set("timeout", text(self.timeout().scaled(1, 2)), "guess: the drill gave its 504 at once");
        }
        file.table("[transport]");
        file.set("latency", text("1ms"), "guess: the proxy sees only the whole time of a request");
    }

    fn services(&self, file: &mut File) {
        let mut seen = BTreeSet::new();
        for (write, _) in self.steps.iter().filter(|(write, _)| seen.insert(write.endpoint.upstream)) {
            match self.service(write) {
                Some(name) => file.table(&format!("[services.{}]", text(name.as_str()))),
                None => file.table("[store]"),
            }
            file.set("work", text(to_milliseconds(write.took)), "");
            let ignores_key = self.repeat.filter(|it| it.first.endpoint.upstream == write.endpoint.upstream);
            if ignores_key.is_some_and(|it| {
                it.first.has_key_of(it.again) && (it.is_certain() || matches!(self.story.finding, Finding::TooMany(..)))
            }) {
                file.set("receipts", text("none"), "guess: it stored a write twice under one key");
            } else if self.repeat.is_none_or(|it| it.first.key.is_some()) || self.steps.len() > 1 {
                file.0 += "# guess: it honours keys, with the default settings. `retrylab grade-server` tests that.\n";
            }
        }
    }

    fn script(&self, file: &mut File) {
        let step = self.attempts.first().and_then(|struck| {
            let find = |is_it: &dyn Fn(&Write) -> bool| self.steps.iter().find(|(write, _)| is_it(write));
            find(&|write| write.shape == struck.shape).or_else(|| find(&|write| write.kind == struck.kind))
        });
        // The faults after the repeat did no more harm, and would make a fixed design give up.
        let repeated = self.repeat.and_then(|it| self.attempts.iter().position(|write| std::ptr::eq(*write, it.again)));
        let needed = repeated.unwrap_or(if self.has_rerun { self.in_first_call } else { self.attempts.len() });
        for (number, write) in (1..).zip(self.attempts.iter().take(needed.max(1))) {
            let Some((fault, comment)) = self.nearest_fault(write) else { continue };
            file.table("[[script]]");
            if let Some((_, name)) = step.filter(|_| self.steps.len() > 1) {
                file.set("step", text(name), "");
            }
            file.set("request", number, "");
            file.set("fault", text(fault), comment);
        }
    }

    fn nearest_fault(&self, write: &Write) -> Option<(Fault, &'static str)> {
        let is_closed = self.story.drill.options.lost == Lost::Close;
        Some(match (write.action.fault?, write.action.ending) {
            (Fault::LoseRequest, Ending::Held) => (Fault::LoseRequest, ""),
            (Fault::LoseRequest, _) if is_closed => (Fault::ResetBeforeWrite, ""),
            (Fault::LoseReply, _) if is_closed => (Fault::ResetAfterWrite, ""),
            (_, Ending::Held) => (Fault::LoseReply, "guess: a reply that is held past the timeout is like a lost one"),
            (_, Ending::Error(Status::GATEWAY_TIMEOUT)) => {
                let fault = if write.action.forwards { Fault::LoseReply } else { Fault::LoseRequest };
                (fault, "guess: the gateway turns this into the 504")
            }
            (_, Ending::Error(Status::CONFLICT)) => {
                (Fault::ResetBeforeWrite, "guess: it was a 409, which no single fault of the model gives")
            }
            (_, Ending::Error(Status::BAD_REQUEST)) => (Fault::Reject, ""),
            (fault, Ending::Error(status)) if fault != Fault::Throttle && status != Status::SERVER_ERROR => {
                (fault, "guess: this fault gives a 500, and the drill gave another status")
            }
            (fault, _) => (fault, ""),
        })
    }

    fn is_lost(&self) -> bool {
        matches!(self.story.finding, Finding::Missing(_) | Finding::TooFew(_))
    }

    fn service(&self, write: &Write) -> Option<Name> {
        self.story.drill.options.upstreams[write.endpoint.upstream].name
    }

    fn measured_timeout(&self) -> Option<Span> {
        let left = |write: &&Write| write.wait.filter(|(wait, _)| *wait == Wait::Left);
        self.attempts.iter().find_map(left).map(|(_, after)| to_milliseconds(after))
    }

    fn timeout(&self) -> Span {
        let slowest = self.steps.iter().map(|(write, _)| to_milliseconds(write.took)).max().unwrap_or_default();
        self.measured_timeout().unwrap_or(USUAL_TIMEOUT.max(slowest * 4))
    }
}

/// From the end of one attempt to the start of the next.
fn pause_between(first: &Write, second: &Write) -> Span {
    let waited = first.wait.map_or(first.took, |(_, after)| after);
    to_milliseconds(second.came - (first.came + waited))
}

fn to_milliseconds(span: Span) -> Span {
    Span::from_millis(span.micros().div_ceil(1_000).max(1))
}

/// A name that a step may have, and that is not yet `taken`.
fn step_name(write: &Write, taken: &mut BTreeSet<Name>) -> String {
    let noun: String =
        write.endpoint.noun().chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '-' }).take(40).collect();
    let candidates = std::iter::once(noun.clone()).chain((2..9).map(|number| format!("{noun}-{number}")));
    let mut names = candidates.chain((1..).map(|number| format!("write-{number}")));
    names.find(|name| Name::of_step(name).is_ok_and(|name| taken.insert(name))).unwrap_or(noun)
}

fn text(value: impl ToString) -> toml::Value {
    toml::Value::String(escape(&value.to_string()).into_owned())
}

#[derive(Default)]
struct File(String);

impl File {
    fn table(&mut self, heading: &str) {
        let _ = writeln!(self.0, "\n{heading}");
    }

    fn set(&mut self, name: &str, value: impl std::fmt::Display, comment: &str) {
        let line = format!("{name} = {value}");
        let _ =
            if comment.is_empty() { writeln!(self.0, "{line}") } else { writeln!(self.0, "{line:28}  # {comment}") };
    }
}
