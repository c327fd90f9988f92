//! Grading a real client: each case runs it against a new store with one fault.

mod api;
mod backoff;
mod case;
mod endpoint;

mod judge;
mod protocol;
mod run;
mod seen;
mod stopwatch;

use std::ffi::OsString;
use std::sync::OnceLock;

pub(crate) use self::api::{Api, Conflict, StandIn};
use self::backoff::{Pace, Votes};
pub(crate) use self::case::Case;
use self::judge::Judged;
use self::run::{Run, Variant};
use super::evidence;
use super::report::{CaseReport, Cause, Verdict};
use crate::base::error::Result;
use crate::base::text::shell::shell_word;
use crate::engine::event::Status;
use crate::engine::scenario::{Count, Span};
use crate::engine::trace::Trace;
use crate::live::Lost;
use crate::live::http::fields::Fields;
use crate::live::http::key_place::KeyPlace;

/// How to run a client, and what server it expects.
#[derive(Debug)]
pub(crate) struct Plan {
    /// The program and its arguments, with their placeholders.
    pub command: Vec<OsString>,
    /// For each start of the client.
    pub time_limit: Span,
    /// How long `held-reply` waits for the client to time out.
    pub patience: Span,
    pub lost: Lost,
    pub stand_in: StandIn,
}

impl Plan {
    pub(crate) const TIME_LIMIT: Span = Span::from_secs(20);
    /// Longer than the common timeout of 10 s.
    pub(crate) const PATIENCE: Span = Span::from_secs(12);

    pub(crate) fn new(command: Vec<OsString>) -> Self {
        let (time_limit, patience) = (Self::TIME_LIMIT, Self::PATIENCE);
        Self { command, time_limit, patience, lost: Lost::Close, stand_in: StandIn::default() }
    }
}

/// Runs a real client through the cases.
pub(crate) struct Grader {
    plan: Plan,
    /// The run with no fault. It shows whether the client can be graded at all.
    quiet: Run,
    /// The API that was recognised by its library, when `--api` named none.
    pub detected_api: Option<Api>,
    /// Kept from case to case, because a key that changes after a restart cannot be found in that case.
    likely_key: OnceLock<KeyPlace>,
}

/// What one case showed.
#[derive(Debug)]
pub(crate) struct Graded {
    pub report: CaseReport,
    /// `None` if no request reached the store.
    pub trace: Option<Trace>,
}

impl Grader {
    /// Runs the client with no fault.
    pub(crate) async fn start(mut plan: Plan) -> Result<Self> {
        let mut quiet = Run::of(&plan, Case::Quiet, Variant::Usual).await?;
        let detected_api = quiet.observed.library.filter(|_| plan.stand_in.api.is_none());
        if detected_api.is_some() {
            plan.stand_in.api = detected_api;
            quiet = Run::of(&plan, Case::Quiet, Variant::Usual).await?;
        }
        Ok(Self { plan, quiet, detected_api, likely_key: OnceLock::new() })
    }

    /// `None` if the case's fault cannot happen to this client.
    pub(crate) async fn grade(&self, case: Case) -> Result<Option<Graded>> {
        if case == Case::InProgress && self.plan.stand_in.conflict == Conflict::Done {
            return Ok(None);
        }
        match self.quiet.judge(&self.plan) {
            judged if case == Case::Quiet => return Ok(Some(self.graded(&self.quiet, judged))),
            Err(quiet) if prevents_grading(quiet.verdict) => return Ok(Some(self.untried(case, &quiet))),
            _ => {}
        }
        let (run, judged) = match case {
            Case::GatewayTimeout => self.try_gateway_errors().await?,
            Case::BlankTitle => self.try_invalid_request().await?,
            Case::BacksOff => self.try_outage().await?,
            _ => self.try_once(case, Variant::Usual).await?,
        };
        let has_struck = case != Case::InProgress || run.has_heard(Status::CONFLICT);
        Ok((has_struck || judged.is_err()).then(|| self.graded(&run, judged)))
    }

    async fn try_once(&self, case: Case, variant: Variant) -> Result<(Run, Judged)> {
        let run = Run::of(&self.plan, case, variant).await?;
        let judged = match run.judge(&self.plan) {
            judged
                if is_duplicate(&judged)
                    && let Some(place) = self.key_elsewhere(&run) =>
            {
                run.not_judged(
                    &format!("Its retry was stored again, but its key may be in {place}."),
                    &format!(
                        "That value stays the same on each attempt, and differs between operations. If its real server \
                     uses it as an idempotency key, add --key {}. If not, send one.",
                        shell_word(&place.to_string())
                    ),
                )
            }
            judged => judged,
        };
        Ok((run, judged))
    }

    /// A field that behaves like a key, in a run that had no key where one was expected.
    fn key_elsewhere(&self, run: &Run) -> Option<KeyPlace> {
        if run.trace.keys_sent().next().is_some() || self.plan.stand_in.key_places().is_empty() {
            return None;
        }
        let attempts: Vec<_> = run.observed.writes.iter().map(|write| &write.fields).collect();
        match Fields::likely_key(&attempts, &self.quiet.observed.writes.first()?.fields) {
            Some(place) => Some(self.likely_key.get_or_init(|| place).clone()),
            None => self.likely_key.get().cloned(),
        }
    }

    /// Gives the run that stored a duplicate, or else the first that failed.
    async fn try_gateway_errors(&self) -> Result<(Run, Judged)> {
        let mut worst = self.try_once(Case::GatewayTimeout, Variant::GatewayError(Status::GATEWAY_TIMEOUT)).await?;
        for status in [Status::BAD_GATEWAY, Status::UNAVAILABLE] {
            if is_duplicate(&worst.1) {
                break;
            }
            let next = self.try_once(Case::GatewayTimeout, Variant::GatewayError(status)).await?;
            if worst.1.is_ok() || is_duplicate(&next.1) {
                worst = next;
            }
        }
        Ok(worst)
    }

    /// A client that rejects the blank title itself has not met a 400 yet, so it is run again with a valid title.
    async fn try_invalid_request(&self) -> Result<(Run, Judged)> {
        let invalid = match self.try_once(Case::BlankTitle, Variant::Usual).await? {
            (run, Err(report)) if report.verdict == Verdict::NotJudged && run.observed.writes.is_empty() => {
                self.try_once(Case::BlankTitle, Variant::ValidTitle).await?
            }
            tried => tried,
        };
        if invalid.1.is_err() {
            return Ok(invalid);
        }
        let forbidden = self.try_once(Case::BlankTitle, Variant::Forbidden).await?;
        Ok(if forbidden.1.is_err() { forbidden } else { invalid })
    }

    async fn try_outage(&self) -> Result<(Run, Judged)> {
        let mut votes = Votes::default();
        loop {
            let (run, judged) = self.try_once(Case::BacksOff, Variant::Usual).await?;
            let judged = match votes.add(&run.observed.waits) {
                _ if judged.is_err() => judged,
                None => continue,
                Some(Pace::BacksOff) => Ok(()),
                Some(Pace::TooQuick(wait)) => {
                    let (requests, wait) = (run.count(Count::Requests), wait.spoken());
                    let why = format!(
                        "It sent {requests} requests in an outage, and waited only {wait} between the last ones."
                    );
                    run.fail(Cause::NoBackoff, "herd", &why, "Double the wait after each attempt, and add jitter.")
                }
                Some(Pace::Unclear) => run.not_judged(
                    "Its waits between retries were too short or too varied to measure.",
                    "Make its first wait longer, or run this case on a machine that is less busy.",
                ),
            };
            return Ok((run, judged));
        }
    }

    fn graded(&self, run: &Run, judged: Judged) -> Graded {
        let report = match judged {
            Ok(()) => CaseReport::new(run.case, Verdict::Pass, run.why_it_passed(&self.plan)),
            Err(report) => report.details(evidence::requests(&run.trace)).output(&run.output),
        };
        let (requests, stored) = (run.count(Count::Requests), run.count(Count::Stored));
        let keys: Vec<_> = run.trace.keys_sent().collect();
        let report = report.field("requests", requests).field("stored", stored).field("keys", keys);
        Graded { report, trace: (requests > 0).then(|| run.trace.clone()) }
    }

    fn untried(&self, case: Case, quiet: &CaseReport) -> Graded {
        let advice = format!("The run with no fault must work first. {}", quiet.why_and_advice());
        let report = CaseReport::new(case, Verdict::NotJudged, "It was not tried.").advice(advice);
        Graded { report: report.output(&self.quiet.output), trace: None }
    }
}

/// Whether, after this in the run with no fault, the other cases would show nothing more.
fn prevents_grading(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::NotJudged | Verdict::Fail(Cause::Hung | Cause::NoBackoff | Cause::Crashed))
}

fn is_duplicate(judged: &Judged) -> bool {
    judged.as_ref().is_err_and(|report| report.verdict == Verdict::Fail(Cause::Duplicate))
}
