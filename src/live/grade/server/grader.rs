//! Getting a server ready, measuring its normal behaviour, and trying one case at a time.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::time::{Duration, Instant};

use tokio::time::sleep;

use super::case::{ServerCase, Stop};
use super::counter::Counter;
use super::exchange::Exchange;
use super::failure::{FailedCase, Failure};
use super::history::{History, span};
use super::response::{NoReply, RequestEnd, ServerResponse};
use super::scenario::nearest_scenario;
use super::target::{ServerSource, Target, is_free};
use super::template::{KeyedRequest, MARKER, RequestTemplate, shown, uri};
use crate::base::error::{Error, Result};
use crate::base::input::Set;
use crate::base::text::{clip, secrets};
use crate::engine::scenario::Span;
use crate::live::grade::report::{CaseReport, Verdict};
use crate::live::http::key_place::KeyPlace;

/// For a reply or a count, however short the patience. A busy machine must not look like a broken server.
const MIN_TIME_LIMIT: Duration = Duration::from_secs(10);
/// A framework can take this long to load. A longer limit would delay the error for a server on the wrong port.
const MIN_START_LIMIT: Duration = Duration::from_secs(30);
/// A server that has started once will start again, however busy the machine has become.
const MIN_RESTART_LIMIT: Duration = Duration::from_secs(60);

/// What to grade, and how to speak to it.
#[derive(Clone, Debug)]
pub(crate) struct GradePlan {
    pub source: ServerSource,
    pub template: RequestTemplate,
    pub counter: Counter,
    pub cases: Set<ServerCase>,
    /// How long retries continue, and how long `slow` holds a request.
    pub patience: Span,
    /// Whether advice may name flags.
    pub offers_flags: bool,
}

impl GradePlan {
    /// For a server that takes the default request.
    pub(crate) fn for_exercise(words: Vec<OsString>, cases: Set<ServerCase>, patience: Span) -> Self {
        let template = RequestTemplate::default();
        let (source, counter) = (ServerSource::Command { words, store: None }, Counter::List(template.list_path()));
        Self { source, template, counter, cases, patience, offers_flags: false }
    }
}

/// Puts one server through the cases. Dropping it kills a server that it started.
pub(crate) struct ServerGrader {
    pub(super) chosen: Set<ServerCase>,
    offers_flags: bool,
    failures: Vec<(ServerCase, Box<FailedCase>)>,
    pub(super) target: Target,
    pub(super) template: RequestTemplate,
    pub(super) counter: Counter,
    pub(super) patience: Duration,
    pub(super) baseline: Baseline,
    /// The longest that an effect has taken to show.
    pub(super) lag: Cell<Duration>,
    pub(super) requests_made: Cell<usize>,
    latest_history: RefCell<History>,
}

/// What the server does with a request that meets no fault.
pub(super) struct Baseline {
    pub success: ServerResponse,
    pub latency: Duration,
    pub sightings_per_effect: u64,
    pub ignores_keys: bool,
    /// Whether different requests get the same reply, as they do from a webhook receiver.
    pub answers_alike: bool,
}

/// How long to wait before looking again, for something that has been awaited since `start`.
pub(super) fn pace(start: Instant) -> Duration {
    (start.elapsed() / 4).clamp(Duration::from_millis(10), Duration::from_millis(500))
}

impl ServerGrader {
    /// Checks the plan, and sends the server nothing.
    pub(crate) async fn new(plan: GradePlan) -> Result<Self> {
        let GradePlan { source, template, counter, cases, patience, offers_flags } = plan;
        let list_path = counter.list_path();
        template.learn_secrets(list_path);
        template.check()?;
        uri(list_path, "").map_err(|error| error.during("--list"))?;
        let patience = Duration::from(patience);
        let (success, latency) = Default::default();
        Ok(Self {
            chosen: cases,
            offers_flags,
            failures: Vec::new(),
            target: Target::new(source, patience.max(MIN_TIME_LIMIT)).await?,
            template,
            counter,
            patience,
            baseline: Baseline { success, latency, sightings_per_effect: 1, ignores_keys: false, answers_alike: false },
            lag: Cell::default(),
            requests_made: Cell::default(),
            latest_history: RefCell::default(),
        })
    }

    /// Starts the server, and fails unless plain requests work and their effects can be counted.
    pub(crate) async fn prepare(&mut self) -> Result<()> {
        self.start_server(self.target.route.time_limit.max(MIN_START_LIMIT)).await?;
        let first = self.new_request();
        self.baseline.success = self.send_plain(&first).await?;
        if self.count_now(&self.new_request()).await? > 0 {
            return Err(Error::new(format!(
                "--count finds effects of a request that was never sent: count by {MARKER}"
            )));
        }
        if self.wait_for_effects(&first, 1, self.target.route.time_limit).await? == 0 {
            return Err(self.counter.why_uncounted());
        }

        // The first was slow, if anything had to be loaded for it.
        let (second, start) = (self.new_request(), Instant::now());
        self.baseline.answers_alike = self.send_plain(&second).await?.is_same_as(&self.baseline.success);
        self.baseline.latency = start.elapsed();
        self.settle().await;
        self.baseline.sightings_per_effect = self.count_now(&first).await?.max(1);
        let _ = self.send_when_ready(&second).await?;
        self.baseline.ignores_keys = self.count(&second, 1).await? > 1;
        Ok(())
    }

    /// An error means that the server could not be started again.
    pub(crate) async fn grade(&mut self, case: ServerCase) -> Result<CaseReport> {
        if self.target.exit().is_some() {
            self.target.kill().await;
            self.restart_server().await?;
        }
        let not_judged = |why: &str| CaseReport::new(case, Verdict::NotJudged, why);
        let failed = match self.run_and_confirm(case).await {
            Ok(why) => return Ok(case.passed(&why)),
            Err(Stop::NotJudged { why, advice }) => return Ok(not_judged(&why).advice(advice).skip_name(case)),
            Err(Stop::Failed(failed)) => failed,
            Err(Stop::Error(_)) if self.target.exit().is_some() && !case.needs_a_kill() => {
                FailedCase::new(Failure::Crashed, 0, &self.latest_history.borrow())
            }
            Err(Stop::Error(error)) => {
                return Ok(not_judged(&format!("The case could not finish: {error}.")).output(self.output()));
            }
        };
        let report = failed.report(case, self.offers_flags).output(self.output());
        self.failures.push((case, failed));
        Ok(report)
    }

    async fn run_and_confirm(&mut self, case: ServerCase) -> Result<String, Stop> {
        let why = self.run(case).await?;
        // If the list has pages, a second effect could be just past the end of the first page.
        self.check_visible(1).await?;
        Ok(why)
    }

    /// The end of what the server has printed since it last started.
    pub(crate) fn output(&self) -> Vec<String> {
        self.target.printed().lines().cloned().collect()
    }

    /// A scenario file that has the failures found so far.
    pub(crate) fn scenario(&self) -> String {
        nearest_scenario(&self.failures)
    }

    pub(super) fn new_request(&self) -> KeyedRequest {
        let request = KeyedRequest::new(self.requests_made.replace(self.requests_made.get() + 1));
        self.latest_history.replace(request.history.clone());
        request
    }

    /// Leaves time for what a server does after its reply, such as saving a receipt.
    pub(super) async fn settle(&self) {
        sleep(Duration::from_millis(50) + self.baseline.latency + self.lag.get()).await;
    }

    async fn send_plain(&self, request: &KeyedRequest) -> Result<ServerResponse> {
        let response = self.send_when_ready(request).await?;
        let outcome = RequestEnd::of(&response);
        let (said, advice) = match response {
            Ok(response) if response.is_success() => return Ok(response),
            Ok(response) => {
                let words = secrets::hide(&response.text()).split_whitespace().collect::<Vec<_>>().join(" ");
                let advice = match response.status().as_u16() {
                    401 | 403 => ". Give its credentials with -H",
                    301 | 307 | 308 | 404 | 405 => ". Give its exact path with --path",
                    400..500 if self.template.key == KeyPlace::default() => {
                        ". Check --body, which it must accept any number of times. If it wants the key in quotes, as \
                         the IETF draft does, add --key quoted-header:Idempotency-Key"
                    }
                    _ => ". Check --body, which it must accept any number of times, and --key",
                };
                (if words.is_empty() { words } else { format!(" (`{}`)", clip(&words, 300)) }, advice)
            }
            Err(NoReply::TimedOut) => (String::new(), ". If it is only slow, raise --patience"),
            Err(_) => (String::new(), ""),
        };
        Err(Error::new(format!("a plain POST to {} got {outcome}{said}{advice}", shown(&self.template.path))))
    }

    pub(super) async fn restart_server(&mut self) -> Result<()> {
        self.start_server(self.target.route.time_limit.max(MIN_RESTART_LIMIT)).await
    }

    /// Waits for a real reply, since an open port may be only a supervisor's.
    async fn start_server(&mut self, time_limit: Duration) -> Result<()> {
        self.target.start()?;
        let request = self.template.get(self.counter.list_path(), &self.new_request())?;
        let (start, route) = (Instant::now(), &self.target.route);
        loop {
            let response = Exchange::begin(route, request.clone(), 0, History::default()).await.response().await;
            self.check_running()?;
            let trouble = match response {
                Ok(_) => return Ok(()),
                Err(NoReply::Refused) if !self.target.can_be_killed() => "nothing is listening at --url".to_owned(),
                Err(NoReply::Refused | NoReply::Closed) if start.elapsed() < time_limit => {
                    sleep(pace(start) / 2).await;
                    continue;
                }
                Err(NoReply::Refused) => format!(
                    "the server was not listening after {}. It should listen on 127.0.0.1, at the port in PORT \
                     or in place of {{port}}. If it is only slow, raise --patience",
                    span(time_limit).spoken()
                ),
                Err(no_reply) => {
                    let waited = span(route.time_limit).spoken();
                    format!("the server accepted a connection, and a GET got {no_reply} (waiting up to {waited})")
                }
            };
            return Err(Error::new(trouble));
        }
    }

    /// Fails if the port outlives the command, since then nothing was really killed.
    pub(super) async fn kill_server(&mut self) -> Result<()> {
        self.target.kill().await;
        let (start, route) = (Instant::now(), &self.target.route);
        while !route.addresses.iter().copied().all(is_free) {
            if start.elapsed() > route.time_limit {
                return Err(Error::new(
                    "the server's port is still open after its command was killed, as when a container holds it. \
                     Stop it yourself, and start the server directly or use --url",
                ));
            }
            sleep(pace(start)).await;
        }
        Ok(())
    }

    pub(super) fn check_running(&self) -> Result<()> {
        match self.target.exit() {
            None => Ok(()),
            Some(status) if status.success() => Err(Error::new(
                "the server's command exited with 0. It must stay in the foreground, and not fork into the background",
            )),
            Some(status) => Err(Error::new(format!("the server exited ({status})"))),
        }
    }
}
