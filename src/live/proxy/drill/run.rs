//! One run of the command, through a proxy of its own.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::repeats::SeenWrite;
use super::{CountFrom, Drill};
use crate::error::{Error, Result};
use crate::live::process::{Launch, Printed, Process};
use crate::live::proxy::traffic::{Gate, Mishap, REQUESTS_KEPT};
use crate::live::proxy::upstream::UpstreamError;
use crate::live::proxy::{Proxy, Purpose};
use crate::live::route::Route;
use crate::live::{Watched, count, stamp};
use crate::scenario::{Scenario, Span};
use crate::trace::Trace;

/// All that was seen of one run.
#[derive(Debug)]
pub(crate) struct CommandRun {
    pub ending: CommandEnd,
    pub printed: Printed,
    pub trace: Trace,
    pub writes: Vec<SeenWrite>,
    /// What `--count` printed before and after.
    pub counted: Option<[u64; 2]>,
    pub(super) unnumbered: Option<Route>,
    pub(super) mishap: Option<Mishap>,
}

/// How the command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum CommandEnd {
    #[error("exited with {0}")]
    Exited(i32),
    #[error("was ended by a signal")]
    Signalled,
    #[error("was still running after {}, and was killed (see --timeout)", .0.spoken())]
    TimedOut(Span),
    #[error("was still sending writes after thousands of them, and was killed")]
    Flooded,
}

impl CommandRun {
    pub(super) fn has_succeeded(&self) -> bool {
        self.ending == CommandEnd::Exited(0)
    }

    /// What the upstream did that could have made the command fail.
    pub(super) fn upstream_trouble(&self) -> Option<String> {
        const SLOW: Span = Span::from_millis(500);

        if let Some(mishap) = &self.mishap {
            return Some(format!("A request failed: {mishap}"));
        }
        let slowest = self.writes.iter().max_by_key(|write| write.took)?;
        if slowest.took >= SLOW {
            return Some(format!("The upstream took {} to answer {}", slowest.took.spoken(), slowest.route));
        }
        let last = self.writes.last()?;
        let status = last.statuses.first().filter(|status| !status.is_success())?;
        Some(format!("The upstream answered {} with {status}", last.route))
    }

    /// By how much the count rose.
    pub(crate) fn effects(&self) -> Option<i64> {
        self.counted.map(|[before, after]| after.cast_signed() - before.cast_signed())
    }
}

impl Drill {
    /// Fails if the upstream was down or slow, since the run then shows nothing of the command.
    pub(super) async fn run(&self, scenario: &Scenario, count_from: CountFrom) -> Result<CommandRun> {
        let mut proxy = Proxy::start(Arc::clone(&self.options), scenario, self.address, Purpose::Drilling)?;
        let mut before = self.count().await?;
        if count_from == CountFrom::FirstWrite {
            proxy.traffic.send_modify(|traffic| traffic.gate = Gate::Shut);
        }
        let launch = Launch::new(&self.command).tell("base_url", &proxy.url());
        let mut process = launch.tell("operation", &format!("op-{}", stamp())).start()?;
        let ending = self.wait(&proxy, &mut process, &mut before).await?;
        let printed = process.stop().await;
        // What it left in flight still counts.
        let _ = proxy.traffic.subscribe().wait_for(|traffic| traffic.in_flight == 0).await;
        proxy.stop().await;

        let mishap = proxy.traffic.borrow().mishaps.latest.clone();
        if let Some(Mishap::Upstream(error @ (UpstreamError::Unreachable(..) | UpstreamError::Slow(_)))) = mishap {
            return Err(Error::new(error));
        }
        let counted = before.zip(self.count().await?).map(<[u64; 2]>::from);
        let traffic = proxy.traffic.borrow();
        let (trace, writes, unnumbered) = (traffic.log().trace(), traffic.writes.clone(), traffic.unnumbered.clone());
        Ok(CommandRun { ending, printed, trace, writes, counted, unnumbered, mishap })
    }

    /// Counts again, into `before`, if a write comes to a gate that is shut.
    async fn wait(&self, proxy: &Proxy, process: &mut Process, before: &mut Option<u64>) -> Result<CommandEnd> {
        let mut changes = proxy.traffic.subscribe();
        loop {
            tokio::select! {
                status = process.wait() => return Ok(status?.code().map_or(CommandEnd::Signalled, CommandEnd::Exited)),
                () = sleep(Duration::from_micros(self.time_limit.micros())) => {
                    return Ok(CommandEnd::TimedOut(self.time_limit));
                }
                _ = changes.wait_for(|traffic| traffic.gate == Gate::Reached || traffic.writes.len() > REQUESTS_KEPT / 2) => {}
            }
            if proxy.traffic.borrow().gate != Gate::Reached {
                return Ok(CommandEnd::Flooded);
            }
            *before = self.count().await?;
            proxy.traffic.send_modify(|traffic| traffic.gate = Gate::Open);
        }
    }

    async fn count(&self) -> Result<Option<u64>> {
        let Some(command) = &self.count else { return Ok(None) };
        let last_line = |printed: &Printed| {
            printed.stdout.lines().chain(printed.stderr.lines()).rfind(|line| !line.trim().is_empty()).map(String::from)
        };
        match count::run(&command.launch(), self.time_limit, last_line).await {
            Ok(count) => Ok(Some(count)),
            // If the count asks the upstream, and that is down, this is the plainer cause.
            Err(error) => {
                let patience = Duration::from_micros(self.options.patience.micros());
                match tokio::time::timeout(patience, self.options.upstream.connect()).await {
                    Ok(Err(cause)) => Err(Error::new(cause)),
                    _ => Err(error),
                }
            }
        }
    }
}
