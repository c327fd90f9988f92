//! One run of the command, through a proxy of its own.
#![expect(clippy::disallowed_methods, reason = "real clients run in real time")]

use std::ffi::OsString;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::time::timeout;

use super::Drill;
use super::counts::{Rise, Settling};
use super::fault::FaultPlan;
use crate::base::error::{Error, Result};
use crate::engine::scenario::{Scenario, Span};
use crate::engine::trace::Trace;
use crate::live::http::operation::Operation;
use crate::live::proxy::action::Ending;
use crate::live::proxy::traffic::{Barrier, REQUESTS_KEPT, RelayError, Unnumbered};
use crate::live::proxy::upstream::UpstreamError;
use crate::live::proxy::write::{Wait, Write, is_lookup};
use crate::live::proxy::{Proxy, ProxyMode, Traffic};
use crate::live::{Watched, stamp};
use crate::os::process::{Launch, Printed, Process, ProcessEnd};

/// A command that sends more is killed.
const MAX_WRITES: usize = REQUESTS_KEPT / 2;
/// A run that a slow machine has disturbed is made at most this many times.
const TRIES: usize = 3;
/// The words with which a command says that a payment was refused.
const DENIALS: [&str; 3] = ["declined", "not charged", "not been charged"];

/// How to make one run.
#[derive(Clone)]
pub(super) struct Setup<'a> {
    /// `None` runs every test.
    pub test: Option<&'a str>,
    pub scenario: &'a Scenario,
    pub plan: Option<FaultPlan>,
    /// Where the count starts, if that is not before the command does. At a fault it also ends after that write.
    pub barrier: Barrier,
    pub settling: Settling,
    /// The run with no fault, which says what effects to wait for.
    pub clean: Option<&'a CommandRun>,
}

/// All that was seen of one run.
#[derive(Clone, Debug)]
pub(super) struct CommandRun {
    pub ending: ProcessEnd,
    pub printed: Printed,
    pub took: Duration,
    pub trace: Trace,
    pub writes: Vec<Write>,
    /// One for each `--count`.
    pub rises: Vec<Rise>,
    /// How long after the command the counts still changed.
    pub lag: Duration,
    pub unnumbered: Vec<Unnumbered>,
    pub error: Option<RelayError>,
}

impl CommandRun {
    pub(super) fn has_succeeded(&self) -> bool {
        self.ending == ProcessEnd::SUCCESS
    }

    /// The writes from the first that got a fault on.
    pub(super) fn struck(&self) -> &[Write] {
        self.writes.iter().position(|write| write.action.fault.is_some()).map_or(&[], |first| &self.writes[first..])
    }

    /// Whether the write that got the first fault was later sent again with none.
    pub(super) fn has_outlasted_fault(&self) -> bool {
        self.attempts().iter().any(|write| write.action.fault.is_none())
    }

    /// The write that got the first fault, and its repeats.
    pub(super) fn attempts(&self) -> Vec<&Write> {
        let writes = self.struck();
        writes.iter().filter(|write| writes[0].is_resent_as(write)).collect()
    }

    /// A read that followed the first fault, from the same upstream.
    pub(super) fn lookup(&self) -> Option<&Operation> {
        let (struck, later) = self.struck().split_first()?;
        let unnumbered = self.unnumbered.iter().filter(|it| it.after >= self.writes.len() - later.len());
        let requests = unnumbered.map(|it| (it.upstream, &it.operation));
        let mut requests = requests.chain(later.iter().map(|it| (it.endpoint.upstream, &it.operation)));
        requests.find(|(upstream, it)| *upstream == struck.endpoint.upstream && is_lookup(it)).map(|(_, it)| it)
    }

    /// Whether the command looked for a write that has no key, and was never stored. It could still have arrived later,
    /// so no retry would have been safe.
    pub(super) fn has_stopped_in_doubt(&self) -> bool {
        let is_unsafe = |write: &Write| write.key.is_none() && !write.is_idempotent() && !write.is_read();
        matches!(self.attempts()[..], [only] if is_unsafe(only) && !only.is_accepted()) && self.lookup().is_some()
    }

    /// Whether the command met a timeout that the proxy did not make, as on a busy machine.
    fn was_disturbed(&self) -> bool {
        self.writes.iter().any(|write| matches!(write.wait, Some((Wait::LeftEarly, _))))
    }

    /// By how much all counts rose together.
    pub(super) fn effects(&self) -> Option<i64> {
        (!self.rises.is_empty()).then(|| self.rises.iter().map(|rise| rise.amount()).sum())
    }

    /// What could have made the command fail.
    pub(super) fn likely_trouble(&self) -> Option<String> {
        const SLOW: Span = Span::from_millis(500);

        if let Some(error) = &self.error {
            return Some(format!("A request failed: {error}"));
        }
        if let ProcessEnd::TimedOut(_) = self.ending {
            return Some("If it is only slow, raise --timeout".to_owned());
        }
        let slowest = self.writes.iter().max_by_key(|write| write.took)?;
        if slowest.took >= SLOW {
            return Some(format!("The upstream took {} to answer {}", slowest.took.spoken(), slowest.endpoint));
        }
        let last = self.writes.last()?;
        let reply = last.replies.first().filter(|reply| !reply.status.is_success())?;
        Some(format!("The upstream answered {} with {}", last.endpoint, reply.status))
    }
}

impl Drill {
    /// A timeout that the proxy did not make can use up a client's attempts, so such a run is made again.
    pub(super) async fn run_undisturbed(&self, setup: Setup<'_>) -> Result<CommandRun> {
        for _ in 1..TRIES {
            let run = self.run(setup.clone()).await?;
            if !run.was_disturbed() {
                return Ok(run);
            }
        }
        self.run(setup).await
    }

    /// Fails if an upstream was down or slow, since the run then shows nothing of the command.
    pub(super) async fn run(&self, setup: Setup<'_>) -> Result<CommandRun> {
        let mut proxy = Proxy::start(Arc::clone(&self.options), setup.scenario, self.address, ProxyMode::Drilling)?;
        let traffic = proxy.traffic().clone();
        let (mut before, mut after) = (self.read_counts().await?, None);
        traffic.send_modify(|traffic| {
            (traffic.plan, traffic.barrier) = (setup.plan.map(|plan| Box::new(plan) as _), setup.barrier);
        });

        let start = Instant::now();
        let mut process = self.launch(&proxy.urls(), setup.test).start()?;
        let ending = loop {
            let first = match self.wait(&proxy, &mut process).await? {
                Stop::Ended(ending) => break ending,
                Stop::AtBarrier(first) => first,
            };
            if setup.barrier == Barrier::AtFault {
                self.until(&proxy, |traffic| traffic.writes[..first].iter().all(|write| write.is_over)).await;
                before = self.settled_counts(setup.settling, &[]).await?.0;
                traffic.send_modify(|traffic| traffic.barrier = Barrier::Closed(first + 1));
                self.until(&proxy, |traffic| traffic.writes[first].is_over).await;
                after = Some(self.settled_counts(setup.settling.careful(), &[]).await?.0);
            } else {
                before = self.read_counts().await?;
            }
            traffic.send_modify(|traffic| traffic.barrier = Barrier::Open);
        };
        let took = start.elapsed();
        let printed = process.stop().await;
        traffic.send_modify(|traffic| (traffic.has_command_ended, traffic.barrier) = (true, Barrier::Open));
        // What it left in flight still counts.
        self.until(&proxy, |traffic| traffic.in_flight == 0).await;
        proxy.stop().await;

        let mut run = {
            let traffic = traffic.borrow();
            let (trace, writes, unnumbered) =
                (traffic.log().trace(), traffic.writes.clone(), traffic.unnumbered.clone());
            let (rises, lag, error) = (Vec::new(), Duration::ZERO, traffic.errors.latest.clone());
            CommandRun { ending, printed, took, trace, writes, rises, lag, unnumbered, error }
        };
        if let Some(RelayError::Upstream(error @ (UpstreamError::Unreachable(..) | UpstreamError::Slow(_)))) =
            &run.error
        {
            return Err(Error::new(error));
        }
        let (settled, lag) = self.final_counts(&run, &before, setup.settling, setup.clean).await?;
        run.rises =
            before.into_iter().zip(after.unwrap_or(settled)).map(|(before, after)| Rise { before, after }).collect();
        Ok(CommandRun { lag, ..run })
    }

    fn launch(&self, urls: &[String], test: Option<&str>) -> Launch {
        let words = if test.is_some() { self.command.clone() } else { without_test(&self.command) };
        let mut launch = Launch::new(&words).tell("base_url", &urls[0]).tell("operation", &format!("op-{}", stamp()));
        for (name, url) in self.options.upstreams.iter().zip(urls).filter_map(|(it, url)| Some((it.name?, url))) {
            let variable = format!("RETRYLAB_URL_{}", name.as_str().to_uppercase().replace('-', "_"));
            launch = launch.fill(name.as_str(), url).variable(&variable, url);
        }
        launch.tell("test", test.unwrap_or_default()).look_for(&DENIALS)
    }

    async fn wait(&self, proxy: &Proxy, process: &mut Process) -> Result<Stop> {
        let stop = |traffic: &Traffic| match traffic.barrier {
            Barrier::Closed(first) => Some(Stop::AtBarrier(first)),
            _ => (traffic.writes.len() > MAX_WRITES).then_some(Stop::Ended(ProcessEnd::Flooded)),
        };
        let mut changes = proxy.traffic().subscribe();
        let has_held = || proxy.traffic().borrow().writes.iter().any(|write| write.action.ending == Ending::Held);
        let ending = async {
            match process.wait(self.time_limit).await? {
                // The time for which the proxy holds a reply is not the command's.
                ProcessEnd::TimedOut(_) if has_held() => match process.wait(self.options.patience).await? {
                    ProcessEnd::TimedOut(_) => Ok(ProcessEnd::TimedOut(self.time_limit + self.options.patience)),
                    ending => Ok(ending),
                },
                ending => Ok(ending),
            }
        };
        let stopped = async { changes.wait_for(|it| stop(it).is_some()).await.ok().and_then(|it| stop(&it)) };
        tokio::select! {
            biased;
            Some(stop) = stopped => Ok(stop),
            ending = ending => ending.map(Stop::Ended),
        }
    }

    /// The limit is for a client that outlives the command, and goes on reading a stream.
    async fn until(&self, proxy: &Proxy, holds: impl FnMut(&Traffic) -> bool) {
        let limit = self.time_limit + self.options.patience;
        let _ = timeout(limit.into(), proxy.traffic().subscribe().wait_for(holds)).await;
    }
}

/// Why waiting for the command stops.
enum Stop {
    Ended(ProcessEnd),
    /// The write with this index is waiting.
    AtBarrier(usize),
}

/// The command for every test. `{test}` will be empty, which most programs accept only as the value of a flag.
fn without_test(command: &[OsString]) -> Vec<OsString> {
    let is_flag = |word: &OsString| word.to_str().is_some_and(|word| word.starts_with('-') && !word.contains('='));
    let is_left_out = |index: usize| match command[index].to_str() {
        Some("{test}") => index > 0 && !is_flag(&command[index - 1]),
        word => word.is_some_and(|word| word.starts_with('-') && word.ends_with("={test}")),
    };
    (0..command.len()).filter(|index| !is_left_out(*index)).map(|index| command[index].clone()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_run_of_every_test_has_no_stray_argument() {
        for (command, expected) in [
            ("pytest {test}", "pytest"),
            ("pytest -k {test} -q", "pytest -k {test} -q"),
            ("node --test --test-name-pattern={test} a.js", "node --test a.js"),
        ] {
            let words: Vec<_> = command.split(' ').map(OsString::from).collect();
            assert_eq!(without_test(&words).join(" ".as_ref()), *expected);
        }
    }
}
