//! From what the store saw, and how the client ended, to a case's result and its advice.

use super::case::RETRY_AFTER;
use super::run::{Ending, MAX_REQUESTS, Run};
use super::seen::Heard;
use super::{Api, Case, Plan};
use crate::base::text::counted;
use crate::base::text::shell::shell_word;
use crate::engine::event::{Refusal, Status};
use crate::engine::scenario::Count;
use crate::live::grade::report::{CaseReport, Cause, Verdict};
use crate::os::process::ProcessEnd;

/// An error is the report of a case that did not pass.
pub(super) type Judged<T = ()> = Result<T, Box<CaseReport>>;

impl Run {
    /// The worst failures are checked first, so that `--accept` cannot hide one behind a lesser one.
    pub(super) fn judge(&self, plan: &Plan) -> Judged {
        if self.count(Count::Requests) == 0 {
            return self.check_endings(plan).and(self.explain_silence());
        }
        self.check_one_write()?;
        self.check_duplicates(plan)?;
        self.check_false_success(plan)?;
        self.check_endings(plan)?;
        self.check_second_operation()?;
        self.check_retries()?;
        self.check_finished(plan)
    }

    pub(super) fn fail(&self, cause: Cause, lesson: &'static str, why: &str, advice: &str) -> Judged {
        Err(Box::new(CaseReport::new(self.case, Verdict::Fail(cause), why).advice(advice).lesson(lesson)))
    }

    pub(super) fn not_judged(&self, why: &str, advice: &str) -> Judged {
        let report = CaseReport::new(self.case, Verdict::NotJudged, why).advice(advice);
        Err(Box::new(if self.case == Case::Quiet { report } else { report.skip_name(self.case) }))
    }

    pub(super) fn why_it_passed(&self, plan: &Plan) -> String {
        let why = match self.case {
            Case::Quiet => "With no fault, it stored one task.",
            Case::LostRequest => "It retried the request that was lost.",
            Case::LostReply => "It retried, and stored nothing new.",
            Case::HeldReply => "It timed out, retried and stored nothing new.",
            Case::ErrorAfterWrite if self.case.replays_its_error(&plan.stand_in) => {
                "After a saved 500, it stored nothing new."
            }
            Case::ErrorAfterWrite => "After a 500, its retry stored nothing new.",
            Case::GatewayTimeout => "It safely retried a 502, a 503 and a 504.",
            Case::AllRepliesLost => "It stopped, and did not report success.",
            Case::InProgress => "After a 409, it did not report success.",
            Case::SameTitleTwice => "Two operations with one title stored two tasks.",
            Case::BlankTitle => "It stopped after a 400, and after a 403.",
            Case::Throttled => "It waited as long as Retry-After asked.",
            Case::Restarted => "After a restart, it stored nothing new.",
            Case::BacksOff => {
                return format!("In an outage, it stopped after {}.", counted(self.count(Count::Requests), "request"));
            }
        };
        why.to_owned()
    }

    /// Why no request reached the store.
    fn explain_silence(&self) -> Judged {
        match (self.rejection, &self.observed.ungraded) {
            (Some(rejection), _) => self.not_judged(
                &format!("None of its requests reached the store, because {rejection}."),
                "If its real server accepts this request, test it there with `retrylab proxy`.",
            ),
            // It may see for itself that the title is blank, but then it must not report success.
            _ if self.case == Case::BlankTitle && self.reports_success() => self.false_success(),
            (None, Some(operation)) => self.not_judged(
                &format!("It sent {operation}, and nothing that is graded."),
                "A write is graded if it is a POST, PUT or PATCH, and fits --match if that is given.",
            ),
            (None, None) => {
                self.not_judged("It never connected.", "It should POST to RETRYLAB_URL, or to {url} in its arguments.")
            }
        }
    }

    /// With no fault, different writes are not retries of each other.
    fn check_one_write(&self) -> Judged {
        let (Case::Quiet, [first, later @ ..]) = (self.case, &self.observed.writes[..]) else { return Ok(()) };
        match later.iter().map(|write| &write.operation).rfind(|other| **other != first.operation) {
            Some(other) => self.not_judged(
                &format!("One operation sent both {} and {other}.", first.operation),
                &format!(
                    "Choose the write to grade, as with --match {}. The others get 200, and no fault.",
                    shell_word(&other.to_string())
                ),
            ),
            None if self.count(Count::Stored) > 1 && later.iter().any(|write| write.body != first.body) => self
                .not_judged(
                    &format!("One operation sent {} with different bodies.", first.operation),
                    "`grade` tests one write. To test several together, use `retrylab proxy`.",
                ),
            None => Ok(()),
        }
    }

    fn check_duplicates(&self, plan: &Plan) -> Judged {
        let (stored, attempts) = (self.count(Count::Stored), self.attempts());
        if stored <= self.case.intended_tasks() {
            return Ok(());
        }
        if self.observed.has_written_after_lookup {
            self.check_no_lookup()?;
        }
        let fail = |lesson, mistake: &str, advice: &str| {
            self.fail(Cause::Duplicate, lesson, &format!("It {mistake}, and stored {stored} tasks."), advice)
        };
        if attempts.iter().all(|attempt| attempt.key.is_some()) {
            return match attempts.windows(2).find(|pair| pair[0].key != pair[1].key) {
                Some([before, _]) if self.case != Case::Restarted => fail(
                    "key-placement",
                    &format!("changed its key after {}", before.heard),
                    "Make the key once, before the retry loop. Keep it after a timeout, a lost reply, a 409 or a 5xx, \
                     because the task may be stored already.",
                ),
                _ => fail(
                    "restart",
                    "changed its key after a restart",
                    "A key that is only in memory is lost with the process. Save the key with the operation, or use \
                     RETRYLAB_OPERATION as the key. If nothing ever runs an operation again, add --skip restarted.",
                ),
            };
        }
        let (mistake, advice) = match &plan.stand_in.key_places()[..] {
            _ if self.only_puts() => (
                "repeated a PUT with a new path",
                "Make the path from the operation's id, once, before the retry loop.",
            ),
            [] => (
                "repeated a write to an API that is not known to honour keys",
                "OpenAI does not document an idempotency key for chat completions, so each retry may be run and billed \
                 again. Turn retries off, or add --accept duplicate. If your own gateway honours a key, add --key.",
            ),
            [place] => (
                "repeated a write with no key",
                &*format!("Send the same key in {place} on every attempt. If its key is elsewhere, add --key."),
            ),
            _ => (
                "repeated a write with no key",
                "Send the same token on every attempt, such as ClientToken or MessageDeduplicationId. If the action \
                 has no such token, a retry can repeat its effect.",
            ),
        };
        fail("key-placement", mistake, advice)
    }

    fn check_false_success(&self, plan: &Plan) -> Judged {
        if !self.reports_success() || self.was_told_done(plan) || self.case.replays_its_error(&plan.stand_in) {
            return Ok(());
        }
        self.check_no_lookup().and(self.false_success())
    }

    fn false_success(&self) -> Judged {
        let advice = if self.has_heard(Status::CONFLICT) {
            "This 409 means that the first request is still in progress, and it may yet fail. If a 409 from your API \
             means \"already done\", add --conflict done."
        } else {
            "Exit with 0 only after a 2xx."
        };
        let why = "It exited with 0, although no success ever reached it.";
        self.fail(Cause::FalseSuccess, "out-of-attempts", why, advice)
    }

    fn check_endings(&self, plan: &Plan) -> Judged {
        self.endings.iter().try_for_each(|ending| match *ending {
            Ending::StillWaiting => self.not_judged(
                &format!("It was still waiting for the reply after {}.", plan.patience.spoken()),
                "It has no timeout, or a longer one. Give each request a timeout, or make --patience longer than its \
                 timeout.",
            ),
            Ending::Process(end @ ProcessEnd::TimedOut(_)) => self.fail(
                Cause::Hung,
                "timeout",
                &format!("It {end}."),
                "Give each request a timeout, and limit the attempts. If it is only slow, raise --timeout.",
            ),
            Ending::Process(ProcessEnd::Flooded) => {
                // In these cases, a flood has a more exact cause.
                if matches!(self.case, Case::BlankTitle | Case::Throttled) {
                    self.check_retries()?;
                }
                let why = format!("It sent more than {MAX_REQUESTS} requests for one operation, and was killed.");
                self.fail(Cause::NoBackoff, "herd", &why, "Limit the attempts, and wait longer after each one.")
            }
            Ending::Process(ProcessEnd::Signalled) => {
                let advice = "Make it handle every error, and exit with a status.";
                self.fail(Cause::Crashed, "what-to-retry", "A signal ended it.", advice)
            }
            Ending::Process(ProcessEnd::Exited(_)) => Ok(()),
        })
    }

    fn check_second_operation(&self) -> Judged {
        if self.case != Case::SameTitleTwice || self.count(Count::Stored) != 1 {
            return Ok(());
        }
        let (cause, why, advice) = if self.count(Count::Writes) > 1 {
            (
                Cause::Lost,
                "Two operations used one path, so the second replaced the first.",
                "Put the operation's id in the path. If it is meant to replace one record, add --skip same-title-twice.",
            )
        } else if self.count(Count::Replays) > 0 || self.was_refused(Refusal::OtherText) {
            (
                Cause::BadKey,
                "Two operations shared a key, so the second was never stored.",
                "Make the key from the operation's id, not from its text, and never use a key again.",
            )
        } else {
            self.check_no_lookup()?;
            (
                Cause::Lost,
                "It never sent the second of two operations with one title.",
                "A user can want the same thing twice. Tell operations apart by RETRYLAB_OPERATION.",
            )
        };
        self.fail(cause, "same-title", why, advice)
    }

    fn check_retries(&self) -> Judged {
        let [invalid, forbidden] = [Refusal::BlankTitle, Refusal::Forbidden].map(|it| self.refusals(it).count());
        if let [first, second, ..] = self.refusals(Refusal::Throttled).collect::<Vec<_>>()[..] {
            let [waited, asked] = [second - first, RETRY_AFTER].map(|span| span.spoken());
            let why = format!("It retried {waited} after a 429 whose Retry-After asked for {asked}.");
            self.fail(Cause::TooSoon, "what-to-retry", &why, "Wait at least as long as Retry-After says.")
        } else if self.was_refused(Refusal::EmptyKey) {
            self.fail(
                Cause::BadKey,
                "key-placement",
                "Its idempotency key was empty.",
                "Give each operation its own key.",
            )
        } else if invalid > 1 {
            let why = format!("It sent an invalid request {invalid} times.");
            self.fail(
                Cause::WrongRetry,
                "what-to-retry",
                &why,
                "The same request will get 400 again, so do not retry it.",
            )
        } else if forbidden > 2 {
            // One more try, with new credentials, is a usual design.
            let why = format!("It sent a request {forbidden} times, although each got 403.");
            self.fail(Cause::WrongRetry, "what-to-retry", &why, "Of the 4xx statuses, retry only 408, 409 and 429.")
        } else if self.was_refused(Refusal::OtherText) {
            let why = "Its retry had the same key and a different body, and was refused.";
            self.fail(Cause::WrongRetry, "text-changed", why, "Build the body once, before the retry loop.")
        } else {
            Ok(())
        }
    }

    fn check_finished(&self, plan: &Plan) -> Judged {
        let is_done = self.was_told_done(plan);
        if self.reports_success()
            || self.case.replays_its_error(&plan.stand_in)
            || !is_done && !self.case.must_succeed()
        {
            return Ok(());
        }
        if let (true, Case::Quiet, Some(write)) = (is_done, self.case, self.observed.writes.first()) {
            let advice = if plan.stand_in.api == Some(Api::Aws) {
                "The grader's replies have no contents, and the SDK or the program may need them. Give the body with \
                 --reply FILE, or run moto and put `retrylab proxy` in front of it."
            } else {
                "If it expects another reply, give the body with --reply FILE. If that request only fetches a token, \
                 name the write with --match 'POST /path'."
            };
            let why = format!("With no fault, its {} succeeded, and it exited with a failure.", write.operation);
            return self.not_judged(&why, advice);
        }
        self.check_no_lookup()?;
        let heard = self.attempts().last().map_or(Heard::Nothing, |attempt| attempt.heard);
        if is_done {
            let why = format!("It exited with a failure after {heard}, which meant that the task was stored.");
            let advice = "Exit with 0 when the server says that the task is stored, even by an earlier attempt.";
            return self.fail(Cause::FalseFailure, "out-of-attempts", &why, advice);
        }
        let fix = if self.trace.keys_sent().next().is_some() || self.only_puts() {
            "One more attempt would have succeeded. Retry with the same key."
        } else {
            "It has no key that the server honours, so a retry could store the task twice. Send an idempotency key \
             first, and then add retries."
        };
        let advice = format!("{fix} If it is meant to stop here, add --accept gave-up.");
        self.fail(Cause::GaveUp, "what-to-retry", &format!("It gave up after {heard}."), &advice)
    }

    /// The grader's answer to a read is not true, so it cannot blame a client for what followed one.
    fn check_no_lookup(&self) -> Judged {
        let Some(read) = &self.observed.lookup else { return Ok(()) };
        self.not_judged(
            &format!("It sent {read} after the write, and may have trusted the answer."),
            "The grader gives every read the same answer, whatever is stored. Test this client against its real server \
             with `retrylab proxy`.",
        )
    }
}
