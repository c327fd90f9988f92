//! What `serve` and `proxy` do alike: showing requests until they are stopped, and recording them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::watch;

use crate::base::error::{Error, Result};
use crate::base::text::shell::shell_word;
use crate::base::text::{counted, grouped, quote};
use crate::cli::flags::display::Display;
use crate::cli::flags::source::{self, ChangeFlags};
use crate::cli::force::Force;
use crate::engine::scenario::{Count, Fault, OperationId, Scenario, ScriptLine, Setting, Sides, Target};
use crate::engine::trace::{Trace, stored};
use crate::live::Watched;
use crate::live::monitor::commentary::Commentary;
use crate::live::monitor::{LiveMonitor, LiveSubject};
use crate::os::files::save::{self, Content, Destination};
use crate::os::net::Lost;
use crate::os::{output, signals};
use crate::terminal::tui;

#[derive(clap::Args)]
pub(crate) struct LostArgument {
    /// What the client sees of a lost message: its connection closes, or hangs until it times out
    #[arg(long, value_name = "close|hang", default_value = "close")]
    pub lost: Lost,
}

#[derive(clap::Args)]
pub(crate) struct SessionFlags {
    /// Print the address and then a line for each step, as happens anyway without a terminal
    #[arg(long)]
    plain: bool,
    /// On stopping, save the requests as a trace that `play` and `export` can open
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
}

/// The file of `--record`.
pub(crate) struct Recording(Destination);

impl Recording {
    /// `trace` has the latest of the `requests` that came.
    pub(crate) fn save(&self, trace: &Trace, requests: u64) -> Result<()> {
        let path = self.0.write(stored::write(Sides::one(trace))?)?;
        let kept = trace.counts()[Count::Requests];
        let share = if kept < requests { format!("the last {} of ", grouped(kept)) } else { String::new() };
        let (requests, path) = (counted(requests, "request"), shell_word(&path.to_string_lossy()));
        output::remark(format_args!("Recorded {share}{requests}: retrylab play {path}"));
        Ok(())
    }
}

impl SessionFlags {
    /// Fails now, and not once there is something to lose, if the recording could not be saved.
    pub(crate) fn check<'a>(&self, sources: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let Some(path) = &self.record else { return Ok(()) };
        sources.into_iter().try_for_each(|source| save::check_apart(path, source))?;
        self.recording().map(drop)
    }

    pub(crate) fn recording(&self) -> Result<Option<Recording>> {
        self.record
            .as_ref()
            .map(|path| Destination::new(path, Content::Recording, self.force).map(Recording))
            .transpose()
    }

    /// Returns when it is stopped.
    pub(crate) async fn show<W: Watched>(
        &self,
        subject: LiveSubject,
        watched: &watch::Sender<W>,
        display: &Display,
    ) -> Result<()> {
        let recording = self.recording()?;
        let shown = if self.plain || tui::require_terminal("--plain").is_err() {
            narrate(&subject.url, watched.subscribe()).await
        } else {
            // The screen has a thread of its own, so that a slow terminal never holds a request up.
            let (mut screen, look) = (LiveMonitor::new(subject, watched.clone()), display.look());
            tokio::task::spawn_blocking(move || tui::run(&mut screen, look)).await.map_err(Error::new)?
        };
        // Whatever went wrong with showing them, the requests are worth keeping.
        if let (Some(recording), Some(path)) = (recording, &self.record) {
            let watched = watched.borrow();
            match watched.log().counts()[Count::Requests] {
                0 if path.exists() => {
                    output::warn(format_args!("no request came, so {} is left as it was", path.display()));
                }
                requests => recording.save(&watched.log().trace(), requests)?,
            }
        }
        shown
    }
}

/// Prints until it is interrupted, or its reader leaves.
async fn narrate<W: Watched>(url: &str, watched: watch::Receiver<W>) -> Result<()> {
    /// How long a reader that has stopped reading can hold up the exit.
    const LAST_CALL: Duration = Duration::from_millis(500);

    let interruption = signals::interruption().map_err(Error::new)?;
    output::print(format_args!("{url}\n"))?;
    let mut commentary = Commentary::new(watched);
    tokio::select! {
        ended = commentary.follow() => ended,
        () = interruption => tokio::time::timeout(LAST_CALL, commentary.catch_up()).await.map_or(Ok(()), |it| it.map(drop)),
    }
}

/// Warns of the faults that no real request can get, and of changes to settings that are not used.
pub(crate) fn read_scenario(
    source: Option<&Path>,
    changes: &ChangeFlags,
    is_used: fn(&Setting) -> bool,
) -> Result<Scenario> {
    let original = source.map(source::open_scenario).transpose()?.map(|opened| opened.scenario).unwrap_or_default();
    let scenario = changes.apply_with(&original, parse_fault)?;
    for change in scenario.settings_changed_from(&original).iter().filter(|change| !is_used(change.setting)) {
        output::warn(format_args!("{} has no effect, because your own code decides that", change.setting.name));
    }
    for line in scenario.script.iter().filter(|line| !can_strike(line)) {
        output::warn(format_args!("the fault {line} has no effect, because a request names no operation or step"));
    }
    Ok(scenario)
}

pub(crate) fn can_strike(line: &ScriptLine) -> bool {
    line.target.operation <= Some(OperationId::FIRST) && line.target.step.is_none()
}

/// Those of its script, and those that have a chance.
pub(crate) fn possible_faults(scenario: &Scenario) -> impl Iterator<Item = Fault> {
    let by_chance = scenario.settings.faults.chances.possible().map(|(fault, _)| fault);
    scenario.script.iter().filter_map(|line| line.fault).chain(by_chance)
}

/// Reads `2=lose-reply`. All that arrives counts as operation 1, so `1.2=lose-reply` says the same.
fn parse_fault(text: &str) -> Result<ScriptLine> {
    let malformed = || {
        Error::new(format!("{} is not REQUEST=FAULT, as in 2=lose-reply for the second request to arrive", quote(text)))
    };
    let (request, effect) = text.split_once('=').ok_or_else(malformed)?;
    let request = ["1.", "all."].iter().find_map(|operation| request.strip_prefix(operation)).unwrap_or(request);
    let request = Target::parse_number(request).map_err(|_| malformed())?;
    ScriptLine::parse_effect(Target { request, ..Target::ALL }, effect)
}
