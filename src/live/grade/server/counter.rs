//! Counting the effects of one request.

use std::time::{Duration, Instant};

use hyper::StatusCode;
use tokio::time::sleep;

use super::grader::{ServerGrader, pace};
use super::history::{History, Observation, span};
use super::response::RequestEnd;
use super::template::{KeyedRequest, MARKER, shown};
use crate::base::error::{Error, Result};
use crate::live::grade::count::{self, CountCommand};

/// How long an effect may take to show, on a server whose effects have always shown at once.
const GRACE: Duration = Duration::from_secs(1);

/// Where effects can be seen.
#[derive(Clone, Debug)]
pub(crate) enum Counter {
    /// A path whose GET shows each effect's marker.
    List(String),
    Command(CountCommand),
}

impl Counter {
    /// A path that is safe to GET.
    pub(super) fn list_path(&self) -> &str {
        match self {
            Self::List(path) => path,
            Self::Command(_) => "/",
        }
    }

    /// The error for an effect that was confirmed and cannot be seen.
    pub(super) fn why_uncounted(&self) -> Error {
        Error::new(match self {
            Self::List(path) => format!(
                "the server confirmed a request, and GET {} does not show its marker. If that list comes in pages or \
                 leaves the text out, give one that finds it, as in --list '/search?q={MARKER}', or a --count command",
                shown(path)
            ),
            Self::Command(_) => format!("the server confirmed a request, and --count finds nothing with its {MARKER}"),
        })
    }
}

impl ServerGrader {
    /// Waits for `at_least` to show, and gives fewer only once it is sure that they would have been seen.
    pub(super) async fn count(&self, request: &KeyedRequest, at_least: u64) -> Result<u64> {
        if self.works_later() {
            self.catch_up().await?;
        }
        let mut stored = self.wait_for_effects(request, at_least, self.longest_lag()).await?;
        if stored < at_least {
            self.check_visible(self.requests_made.get() - request.serial).await?;
            stored = self.count_now(request).await?;
        }
        request.history.note(Observation::Counted(stored));
        Ok(stored)
    }

    /// Whether an effect may come after its reply.
    pub(super) fn works_later(&self) -> bool {
        !self.lag.get().is_zero() || self.baseline.success.status() == StatusCode::ACCEPTED
    }

    pub(super) fn longest_lag(&self) -> Duration {
        if self.works_later() { self.target.route.time_limit } else { GRACE }
    }

    /// Once a new request's effect shows, a duplicate that was queued before it should have shown too.
    async fn catch_up(&self) -> Result<()> {
        let later = self.new_request();
        if self.send(&later).await?.is_ok_and(|response| response.is_success()) {
            self.wait_for_effects(&later, 1, self.longest_lag()).await?;
        }
        Ok(())
    }

    /// Also learns whether this server's effects show late, as a queue's or a replica's do.
    pub(super) async fn wait_for_effects(&self, request: &KeyedRequest, wanted: u64, limit: Duration) -> Result<u64> {
        let start = Instant::now();
        let mut stored = self.count_now(request).await?;
        while stored < wanted && start.elapsed() < limit {
            sleep(pace(start)).await;
            stored = self.count_now(request).await?;
            if stored >= wanted {
                self.lag.set(self.lag.get().max(start.elapsed()));
            }
        }
        Ok(stored)
    }

    /// Fails unless the first of this many new requests can still be seen after the last, as in a list with no pages.
    pub(super) async fn check_visible(&self, requests: usize) -> Result<()> {
        let first = self.new_request();
        self.store(&first).await?;
        for _ in 1..requests {
            self.store(&self.new_request()).await?;
        }
        match self.wait_for_effects(&first, 1, self.longest_lag()).await? {
            0 => Err(self.counter.why_uncounted()),
            _ => Ok(()),
        }
    }

    /// One effect may show its marker several times, as in a title and a slug.
    pub(super) async fn count_now(&self, request: &KeyedRequest) -> Result<u64> {
        let sightings = match &self.counter {
            Counter::List(path) => self.read_list(path, request).await?,
            Counter::Command(command) => self.run_count(command, request).await?,
        };
        Ok(sightings.div_ceil(self.baseline.sightings_per_effect))
    }

    async fn read_list(&self, path: &str, request: &KeyedRequest) -> Result<u64> {
        let response = self.ask(&self.template.get(path, request)?, &History::default(), None).await?;
        match &response {
            Ok(list) if list.status().is_success() => Ok(list.text().matches(&request.marker).count() as u64),
            // So a search may say that it found nothing.
            Ok(list) if list.status() == 404 && path.contains(MARKER) => Ok(0),
            _ => Err(Error::new(format!(
                "cannot count effects: GET {} got {}. Give a path that lists them with --list, or a command with --count",
                shown(path),
                RequestEnd::of(&response)
            ))),
        }
    }

    async fn run_count(&self, command: &CountCommand, request: &KeyedRequest) -> Result<u64> {
        let launch = self.target.introduce(command.launch()).tell("marker", &request.marker);
        count::run(&launch, span(self.target.route.time_limit)).await
    }
}
