//! A finding in words: the case that the report shows.

use super::Drill;
use super::advice::Advice;
use super::baseline::Baseline;
use super::fault::{DrillFault, OUTAGE_LASTS_FOR};
use super::judge::{Counted, Finding};
use super::repeats::{Repeat, Risk};
use super::run::CommandRun;
use super::selection::WriteName;
use crate::base::input::Word;
use crate::base::text::{clip, counted, listed, secrets};
use crate::engine::scenario::Fault;
use crate::live::grade::report::CaseReport;
use crate::live::proxy::action::Ending;

use crate::live::proxy::traffic::RelayError;
use crate::live::proxy::write::{Wait, Write};
use crate::os::process::ProcessEnd;

/// One run that has been judged.
pub(super) struct Story<'a> {
    pub drill: &'a Drill,
    pub run: &'a CommandRun,
    pub baseline: &'a Baseline,
    pub fault: Option<DrillFault>,
    pub finding: Finding<'a>,
}

impl Story<'_> {
    /// `write` is the one that the drill chose, if it chose one.
    pub(super) fn report(&self, name: &str, write: Option<&WriteName>) -> CaseReport {
        let struck = self.run.struck().first();
        let upstream = struck.and_then(|write| self.drill.options.upstreams[write.endpoint.upstream].name);
        let fault = self.fault.map(Word::name).or(struck.and_then(|write| write.action.fault).map(Word::name));
        let mut case = CaseReport::new(name, self.finding.verdict(), self.why())
            .replay(self.drill.replay_command(write.map(|_| name)))
            .field("fault", fault)
            .field("request", struck.map(|write| write.endpoint.to_string()))
            .field("upstream", upstream.map(|name| name.to_string()))
            .field("test", write.and_then(|write| write.test.as_ref()))
            .field("exit", if let ProcessEnd::Exited(code) = self.run.ending { Some(code) } else { None })
            .field("effects", self.run.effects());
        if let Some(write) = write {
            let is_about_fault = matches!(self.finding, Finding::Outwaited);
            case = case.group(write.full()).skip_name(fault.filter(|_| is_about_fault).unwrap_or(name));
        }
        if let Some(Advice { text, lesson }) = self.advice() {
            case = case.advice(text).lesson(lesson).details(self.timeline()).output(self.run.printed.lines());
        } else if self.has_failed_after_write() {
            case = case.output(self.run.printed.lines());
        }
        case
    }

    fn why(&self) -> String {
        let ending = self.run.ending;
        let seen = match self.finding {
            Finding::Safe { is_counted } => return self.why_safe(is_counted),
            Finding::NotReached if matches!(self.run.error, Some(RelayError::TooLargeToCopy)) => {
                return format!("No fault was made: {}.", RelayError::TooLargeToCopy);
            }
            Finding::NotReached => {
                let sent = counted(self.run.writes.len(), "write");
                return format!(
                    "No fault was made. This time the command sent {sent}, none of which was chosen, and {ending}."
                );
            }
            Finding::Outwaited => {
                return format!(
                    "The client was still waiting for its reply after {}.",
                    self.drill.options.patience.spoken()
                );
            }
            Finding::TooMany(count, repeat) => {
                let repeat = repeat.map(|repeat| self.resending(repeat) + " ");
                repeat.unwrap_or_default() + &self.rise(count)
            }
            Finding::Unexplained(count) => {
                format!("{} The command also made writes that it does not make with no fault.", self.rise(count))
            }
            Finding::Repeated(repeat) => format!("{} {}", self.resending(repeat), self.risk(repeat)),
            Finding::Missing(write) => {
                format!("The command exited with 0, but {} was never stored.", self.drill.describe(&write.endpoint))
            }
            Finding::TooFew(count) => format!("The command exited with 0. {}", self.rise(count)),
            Finding::SharedKey([first, second]) => {
                let [first, second] = [first, second].map(|write| self.drill.describe(&write.endpoint));
                format!("{second} had the key of an earlier, different {first}. It got that reply, and was not stored.")
            }
            Finding::Undone(undone) => {
                let [write, undo] = [undone.replay, undone.undo].map(|write| self.drill.describe(&write.endpoint));
                format!(
                    "The command took back {write} with {undo}. It then sent that write again with the same key, got \
                     only a replay, and exited with 0."
                )
            }
            Finding::ChangedRetry([first, again]) => format!(
                "The command sent {} again with the same key and {}. The upstream answered {}, and the command {ending}.",
                self.drill.describe(&again.endpoint),
                first.content.difference(&again.content),
                again.replies[0].status
            ),
            Finding::Altered([first, again]) => format!(
                "The command sent it again with {}. The upstream stored that, and the command exited with 0.",
                first.content.difference(&again.content)
            ),
            Finding::UndoneInDoubt([_, undo]) => format!(
                "The command took back another step with {}, and {ending}. This write was stored, and it remains.",
                self.drill.describe(&undo.endpoint)
            ),
            Finding::Denied(words) => {
                format!("The write was stored, but the command printed \"{words}\" and {ending}.")
            }
            Finding::Endless => format!("The command was still retrying after {OUTAGE_LASTS_FOR} attempts."),
            Finding::Emptied(again) => format!(
                "The command sent {} again with an empty body. The upstream accepted that, and the command exited with 0.",
                self.drill.describe(&again.endpoint)
            ),
            Finding::Hung | Finding::Crashed => format!("The command {ending}."),
            Finding::GaveUp => match self.run.attempts().len() {
                ..=1 => format!("The command did not send it again, and {ending}."),
                attempts => format!("The command {ending}, after {attempts} attempts."),
            },
        };
        self.what_happened().map_or_else(|| seen.clone(), |fault| format!("{fault} {seen}"))
    }

    fn why_safe(&self, is_counted: bool) -> String {
        let attempts = self.run.attempts();
        let delivered: usize = attempts.iter().map(|write| write.accepted().count()).sum();
        let has_ids = attempts
            .iter()
            .flat_map(|write| &write.replies)
            .any(|it| it.is_marked_replay || it.own_ids().next().is_some());
        let undo =
            self.run.writes.iter().find(|write| !write.is_read() && write.has_undone() && !self.is_intended(write));
        let evidence = match delivered {
            _ if attempts.iter().all(|it| it.is_read()) => "It is a read, and no write was duplicated.",
            0 if self.run.has_succeeded() => {
                "That request was not stored, and the command sent a different one in its place."
            }
            0 => "Nothing was stored.",
            1 => "The upstream accepted it once.",
            _ if is_counted => "The count shows no duplicate.",
            _ if undo.is_some() => "No duplicate remains.",
            _ if has_ids => "The replies show a replay.",
            _ => "The repeat was idempotent.",
        };
        let tries = counted(attempts.len(), "attempt");
        let end = match self.fault {
            _ if self.run.has_succeeded() => format!("It succeeded after {tries}."),
            Some(DrillFault::Rejected) => format!("It rightly reported the refusal, after {tries}."),
            _ if self.run.has_stopped_in_doubt() => {
                "It has no key that makes a retry safe, so it rightly stopped.".to_owned()
            }
            _ => format!("The fault did not end, so it rightly stopped after {tries}."),
        };
        let evidence = match self.has_failed_after_write() {
            true => {
                format!("{evidence} The write was stored, so its user must be told \"unknown\", and not \"failed\".")
            }
            false => evidence.to_owned(),
        };
        let others = [self.run.lookup().map(ToString::to_string), undo.map(|it| self.drill.describe(&it.endpoint))];
        match listed(others.iter().flatten(), "and") {
            others if others.is_empty() => format!("{end} {evidence}"),
            others => format!("{end} {evidence} The command also sent {others}."),
        }
    }

    fn has_failed_after_write(&self) -> bool {
        !self.run.has_succeeded() && self.run.attempts().iter().any(|write| write.is_accepted() && !write.is_read())
    }

    fn is_intended(&self, write: &Write) -> bool {
        self.baseline.run.writes.iter().any(|other| other.kind == write.kind)
    }

    /// `None` if there was no fault.
    fn what_happened(&self) -> Option<String> {
        let write = self.run.struck().first()?;
        let reply = write.replies.first().map_or_else(|| "reply".to_owned(), |reply| reply.status.to_string());
        let what = if write.is_read() { "read" } else { "write" };
        let first = match (write.action.forwards, write.action.ending) {
            (false, Ending::Error(status)) => format!("The proxy answered {status} before the {what}."),
            (false, Ending::Reset) => format!("The connection was reset before the {what}."),
            (false, Ending::Held) => "The request was lost, and its connection stayed silent.".to_owned(),
            (false, _) => "The request was lost.".to_owned(),
            (true, Ending::Error(status)) => format!("The upstream's {reply} was replaced by a {status}."),
            (true, Ending::Lost) => format!("The upstream's {reply} was lost."),
            (true, Ending::Reset) => format!("The connection was reset in place of the upstream's {reply}."),
            (true, Ending::Held) => match write.wait {
                Some((Wait::Left, after)) => {
                    format!("The upstream's {reply} was held, and the client left after {}.", after.spoken())
                }
                _ => format!("The upstream's {reply} was held."),
            },
            (true, Ending::Reply) => match write.action.fault {
                Some(Fault::DuplicateRequest) => "The network delivered the request twice.".to_owned(),
                Some(Fault::DelayRequest) => "The request was delayed.".to_owned(),
                _ => format!("The upstream's {reply} was delayed."),
            },
        };
        let retries = self.run.struck()[1..].iter().filter(|it| it.action.fault.is_some()).count();
        let retries_text = if retries == 1 { "The retry".to_owned() } else { format!("The next {retries} attempts") };
        Some(match self.fault {
            _ if retries == 0 => first,
            Some(DrillFault::FailedLookup) => format!("{first} Then {} got 503.", counted(retries, "read")),
            Some(fault) if fault.answers_409() => format!("{first} {retries_text} got 409."),
            Some(fault) if fault.shortens().is_some() && self.run.has_outlasted_fault() => {
                format!("{first} {retries_text} failed in the same way, and then the fault ended.")
            }
            Some(_) => format!("{first} {retries_text} failed in the same way."),
            None => format!("{first} {} also got a fault.", counted(retries, "later request")),
        })
    }

    fn resending(&self, Repeat { first, again, .. }: Repeat) -> String {
        let key = match &again.key {
            _ if first.has_key_of(again) => "the same key",
            Some(_) => "a new key",
            None if first.operation.route != again.operation.route => "a new id in its path",
            None => "no key",
        };
        let how = match first.text != again.text && first.operation.route == again.operation.route {
            true => format!("with {key} and {}", first.content.difference(&again.content)),
            false => format!("with {key}"),
        };
        if std::ptr::eq(first, again) {
            format!("Both copies came {how}.")
        } else if let Some(index @ 2..) = self.run.attempts().iter().position(|it| std::ptr::eq(*it, again)) {
            format!("Attempt {} came {how}.", index + 1)
        } else if self.is_struck(first) {
            format!("The command sent it again, {how}.")
        } else {
            format!("The command sent {} again, {how}.", self.drill.describe(&first.endpoint))
        }
    }

    pub(super) fn is_struck(&self, write: &Write) -> bool {
        self.run.struck().first().is_some_and(|struck| struck.kind == write.kind)
    }

    fn risk(&self, repeat: Repeat) -> String {
        if let Risk::Duplicate(one, other) = repeat.risk {
            let [one, other] = [one, other].map(|id| clip(&secrets::hide(id), 40));
            return match repeat.copies {
                ..=2 => format!("The replies have two ids: {one} and {other}."),
                ids => format!("The replies have {ids} ids, including {one} and {other}."),
            };
        }
        if repeat.first.is_replaced_by(repeat.again) {
            return "The second may have replaced the first, or applied its change twice.".to_owned();
        }
        let count = if self.is_counted(repeat.first) {
            "--count does not show it either"
        } else {
            "there is no --count for it"
        };
        format!("The replies do not show whether it was stored twice, and {count}.")
    }

    fn is_counted(&self, write: &Write) -> bool {
        !self.run.struck().is_empty() && self.drill.counters.iter().any(|counter| counter.covers(write))
    }

    fn rise(&self, Counted { upstream, rise, intended }: Counted) -> String {
        let name = upstream.and_then(|index| self.drill.options.upstreams[index].name);
        let of = name.map(|name| format!(" of {name}")).unwrap_or_default();
        format!("The count{of} rose by {rise}, and with no fault it rises by {intended}.")
    }
}
