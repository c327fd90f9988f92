//! From a run with a fault, and one with none, to a verdict.

use super::Drill;
use super::baseline::Baseline;
use super::counts::Counter;
use super::explain::Story;
use super::fault::DrillFault;
use super::repeats::{Repeat, Risk, Undone, Writes};
use super::run::CommandRun;
use crate::base::error::Result;
use crate::engine::scenario::Fault;
use crate::live::grade::report::{Cause, Verdict};
use crate::live::proxy::traffic::RelayError;
use crate::live::proxy::write::{Wait, Write};
use crate::os::process::ProcessEnd;

/// What a run shows. `explain` puts it into words.
#[derive(Clone, Copy, Debug)]
pub(super) enum Finding<'a> {
    /// The fault was never made.
    NotReached,
    /// A count rose by more than with no fault. The traffic may show why.
    TooMany(Counted, Option<Repeat<'a>>),
    /// So did it here, but the command also made other writes that it may be counting.
    Unexplained(Counted),
    Repeated(Repeat<'a>),
    /// The command did not end.
    Hung,
    /// The client was still waiting when `--patience` ended.
    Outwaited,
    /// The command exited with 0, and never made this write.
    Missing(&'a Write),
    /// The command exited with 0, and a count rose by less than with no fault.
    TooFew(Counted),
    /// The second write has the key of the first, and got its reply.
    SharedKey([&'a Write; 2]),
    /// The command exited with 0.
    Undone(Undone<'a>),
    /// The command failed. The second write has the key of the first and other content, and was refused.
    ChangedRetry([&'a Write; 2]),
    /// The command exited with 0. This retry had lost its body.
    Emptied(&'a Write),
    /// The command exited with 0. The first write was never stored, and its retry was, with other values.
    Altered([&'a Write; 2]),
    /// The command failed. The first write stands, and the second took back another step.
    UndoneInDoubt([&'a Write; 2]),
    /// The command failed and printed these words, although the write was stored. They may be about something else.
    Denied(&'static str),
    /// The command retried until the outage ended.
    Endless,
    GaveUp,
    Crashed,
    /// `is_counted` says whether a count, and not the replies, cleared a repeat.
    Safe {
        is_counted: bool,
    },
}

/// By how much one count rose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Counted {
    /// `None` if it is for every upstream.
    pub upstream: Option<usize>,
    pub rise: i64,
    /// With no fault.
    pub intended: i64,
}

/// The verdict depends on which writes the counts can see.
#[derive(Debug)]
struct NeedsRises;

impl Finding<'_> {
    pub(super) fn verdict(self) -> Verdict {
        match self {
            Self::Safe { .. } => Verdict::Pass,
            Self::NotReached | Self::Unexplained(_) | Self::Outwaited | Self::Denied(_) => Verdict::NotJudged,
            Self::Repeated(repeat) => match repeat.risk {
                Risk::Duplicate(..) => Verdict::Fail(Cause::Duplicate),
                Risk::Unkeyed => Verdict::Fail(Cause::AtRisk),
                Risk::Unproven => Verdict::NotJudged,
            },
            Self::TooMany(..) => Verdict::Fail(Cause::Duplicate),
            Self::Missing(_) | Self::TooFew(_) | Self::SharedKey(_) | Self::Undone(_) | Self::Emptied(_) => {
                Verdict::Fail(Cause::Lost)
            }
            Self::ChangedRetry(_) | Self::Altered(_) => Verdict::Fail(Cause::WrongRetry),
            Self::UndoneInDoubt(_) => Verdict::Fail(Cause::FalseFailure),
            Self::Endless => Verdict::Fail(Cause::NoBackoff),
            Self::Hung => Verdict::Fail(Cause::Hung),
            Self::GaveUp => Verdict::Fail(Cause::GaveUp),
            Self::Crashed => Verdict::Fail(Cause::Crashed),
        }
    }
}

impl Drill {
    /// Measures what the counts can see, if the verdict depends on that. `fault` is `None` for a scenario's faults.
    pub(super) async fn judge<'a>(
        &'a self,
        run: &'a CommandRun,
        baseline: &'a mut Baseline,
        fault: Option<DrillFault>,
    ) -> Result<Story<'a>> {
        if self.find(run, baseline, fault).is_err() {
            self.measure_rises(baseline).await?;
        }
        let finding = self.find(run, baseline, fault).expect("the rises have been measured");
        Ok(Story { drill: self, run, baseline, fault, finding })
    }

    /// What is wrong even with no fault, if anything is.
    pub(super) fn judge_clean<'a>(&'a self, baseline: &'a Baseline) -> Option<Story<'a>> {
        let writes = Writes { run: &baseline.run.writes, clean: &baseline.earlier };
        let finding =
            writes.keyless_repeat().map(Finding::Repeated).or_else(|| writes.shared_key().map(Finding::SharedKey))?;
        Some(Story { drill: self, run: &baseline.run, baseline, fault: None, finding })
    }

    fn find<'a>(
        &self,
        run: &'a CommandRun,
        baseline: &'a Baseline,
        fault: Option<DrillFault>,
    ) -> Result<Finding<'a>, NeedsRises> {
        let Some((struck, later)) = run.struck().split_first() else { return Ok(Finding::NotReached) };
        if struck.action.fault == Some(Fault::DuplicateRequest) && matches!(run.error, Some(RelayError::TooLargeToCopy))
        {
            return Ok(Finding::NotReached);
        }
        if run.ending == ProcessEnd::Flooded {
            return Ok(Finding::Hung);
        }
        let writes = Writes { run: &run.writes, clean: &baseline.run.writes };
        let (repeats, missing, extra) = (writes.repeats(run.has_succeeded()), writes.missing(), writes.extra());
        let count =
            |(index, counter)| Count { index, counter, run, baseline, writes, missing: &missing, extra: &extra };
        let counts: Vec<_> = self.counters.iter().enumerate().map(count).collect();

        let mut unexplained = None;
        for count in &counts {
            let repeat = repeats.iter().find(|repeat| count.counter.covers(repeat.first)).copied();
            if count.is_too_high(repeat)? {
                if count.extra() == 0 || repeat.is_some() {
                    return Ok(Finding::TooMany(count.counted(), repeat));
                }
                unexplained = Some(Finding::Unexplained(count.counted()));
            }
        }
        let mut uncleared = None;
        for repeat in &repeats {
            let cleared = counts.iter().map(|count| count.clears(repeat)).collect::<Result<Vec<_>, _>>()?;
            uncleared = uncleared.or((!cleared.contains(&true)).then_some(*repeat));
        }

        let has_stayed =
            matches!(struck.wait, Some((Wait::Stayed, _))) && !later.iter().any(|it| struck.is_resent_as(it));
        let too_few = counts.iter().map(Count::counted).find(|count| count.rise < count.intended);
        let may_give_up = fault.is_some_and(|it| it.allows_stopping(run)) || run.has_stopped_in_doubt();
        Ok(match (uncleared, run.ending) {
            (_, ProcessEnd::SUCCESS) if let Some(write) = writes.emptied_retry() => Finding::Emptied(write),
            (Some(repeat), _) if repeat.risk != Risk::Unproven => Finding::Repeated(repeat),
            _ if has_stayed => Finding::Outwaited,
            (_, ProcessEnd::TimedOut(_) | ProcessEnd::Flooded) => Finding::Hung,
            (_, ProcessEnd::Signalled) => Finding::Crashed,
            (_, ProcessEnd::SUCCESS) if let Some(undone) = writes.replay_of_undone() => Finding::Undone(undone),
            (_, ProcessEnd::SUCCESS) if let Some((write, _)) = missing.first() => Finding::Missing(write),
            (_, ProcessEnd::SUCCESS) if let Some(count) = too_few => Finding::TooFew(count),
            (_, ProcessEnd::SUCCESS) if let Some(pair) = writes.altered_retry() => Finding::Altered(pair),
            _ if fault == Some(DrillFault::Outage) && run.has_outlasted_fault() => Finding::Endless,
            _ if let Some(finding) = wrong_failure(run, &baseline.run, may_give_up) => finding,
            (Some(repeat), _) => Finding::Repeated(repeat),
            (None, _) => unexplained.unwrap_or(Finding::Safe { is_counted: !repeats.is_empty() }),
        })
    }
}

/// What is wrong with the way in which the command failed, if it failed.
fn wrong_failure<'a>(run: &'a CommandRun, clean: &'a CommandRun, may_give_up: bool) -> Option<Finding<'a>> {
    let writes = Writes { run: &run.writes, clean: &clean.writes };
    let is_stored = run.struck().first().is_some_and(|write| write.is_accepted() && !write.is_read());
    match run.printed.found.filter(|_| is_stored && clean.printed.found.is_none()) {
        _ if run.has_succeeded() => None,
        _ if let Some(pair) = writes.changed_retry() => Some(Finding::ChangedRetry(pair)),
        _ if let Some(pair) = writes.undo_in_doubt() => Some(Finding::UndoneInDoubt(pair)),
        Some(words) => Some(Finding::Denied(words)),
        None => (!may_give_up).then_some(Finding::GaveUp),
    }
}

/// One count in one run, beside the traffic.
struct Count<'a> {
    index: usize,
    counter: &'a Counter,
    run: &'a CommandRun,
    baseline: &'a Baseline,
    writes: Writes<'a>,
    missing: &'a [(&'a Write, usize)],
    extra: &'a [&'a Write],
}

impl Count<'_> {
    fn counted(&self) -> Counted {
        let [rise, intended] = [self.run, &self.baseline.run].map(|run| run.rises[self.index].amount());
        Counted { upstream: self.counter.upstream, rise, intended }
    }

    /// Whether it rose by more than the writes that should have been made can explain.
    fn is_too_high(&self, repeat: Option<Repeat>) -> Result<bool, NeedsRises> {
        let Counted { rise, intended, .. } = self.counted();
        if rise <= intended + self.extra() + self.undos() {
            return Ok(false);
        }
        if self.run.has_succeeded() && self.missing.is_empty() || repeat.is_some_and(|it| it.is_certain()) {
            return Ok(true);
        }
        // A command that stops early may not have deleted what it made.
        Ok(self.expected()?.is_some_and(|expected| rise > expected + self.extra() + self.undos()))
    }

    /// Whether it rises for this write, and did not rise for the repeat.
    fn clears(&self, repeat: &Repeat) -> Result<bool, NeedsRises> {
        let Counted { rise, intended, .. } = self.counted();
        // The count may include a refund. If it does not, it would hide a duplicate, so only a kept key gets this room.
        let room = if repeat.risk == Risk::Unproven { self.undos() } else { 0 };
        if !self.counter.covers(repeat.first) || intended <= 0 || rise > intended + room {
            return Ok(false);
        }
        Ok(self.rise_for(repeat.first.kind)? > 0 && self.expected()?.is_some_and(|expected| rise <= expected + room))
    }

    /// The rise if each write that was made had its effect once. `None` if the count loses effects during a run, as
    /// when each test empties the store.
    fn expected(&self) -> Result<Option<i64>, NeedsRises> {
        let kinds = self.baseline.rises_by_kind.as_ref().ok_or(NeedsRises)?;
        let of_all: i64 =
            kinds.iter().map(|(kind, rises)| rises[self.index] * self.writes.intended(*kind) as i64).sum();
        let of_missing = self.missing.iter().map(|(write, times)| Ok(self.rise_for(write.kind)? * *times as i64));
        let (intended, of_missing) = (self.counted().intended, of_missing.sum::<Result<i64, _>>()?);
        Ok((intended >= of_all).then_some(intended - of_missing))
    }

    fn rise_for(&self, kind: u64) -> Result<i64, NeedsRises> {
        Ok(self.baseline.rises_by_kind.as_ref().ok_or(NeedsRises)?.get(&kind).map_or(0, |rises| rises[self.index]))
    }

    fn extra(&self) -> i64 {
        self.extra.iter().filter(|write| self.counter.covers(write)).count() as i64
    }

    /// Each allows the write that it takes back to be made again.
    fn undos(&self) -> i64 {
        self.extra.iter().filter(|write| self.counter.covers(write) && write.has_undone()).count() as i64
    }
}
