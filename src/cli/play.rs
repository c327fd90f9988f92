//! `retrylab play`

use std::path::PathBuf;
use std::sync::Arc;

use super::ExitStatus;
use super::flags::display::Display;
use super::flags::source::{self, ChangeFlags, SOURCE_HELP, Versus};
use crate::app::{App, Experiment, Model, Motion, PlayerCommand, Revision};
use crate::base::error::Result;
use crate::engine::scenario::{OperationId, Scenario, Source, Span, Time, builtin};
use crate::engine::trace::{Fact, Trace};
use crate::os::output;
use crate::os::runner::Runner;
use crate::os::saved::SavedFile;
use crate::terminal::tui::{self, FullScreen};

/// Open the sandbox: watch a run, and change it as it plays
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab play                   the lost reply, with the key inside the loop and before it
  retrylab play race --versus store.receipts=atomic
  retrylab play checkout --program checkout.py
  retrylab play my-incident.toml --fault 1.1=lose-reply --at 330ms")]
pub(crate) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: Option<PathBuf>,
    /// Open paused at this moment, as in 330ms
    #[arg(long, value_name = "TIME", value_parser = Span::parse_unbounded)]
    at: Option<Span>,
    /// Open paused after this step
    #[arg(long, value_name = "N", conflicts_with = "at")]
    step: Option<usize>,
    /// Open the timelines of this one operation
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    operation: Option<u32>,
    #[command(flatten)]
    changes: ChangeFlags,
    #[command(flatten)]
    versus: Versus,
    #[command(flatten)]
    display: Display,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        // Watched before they are read, so that no save is missed.
        let programs = self.versus.programs().cloned().map(SavedFile::watch).collect();
        let mut screen = FullScreen::new(Runner::new(self.app()?).watching(programs));
        tui::require_terminal("`retrylab run`")?;
        tui::run(&mut screen, self.display.look())?;
        if let Model::Sandbox(sandbox) = screen.runner.app().model() {
            // The terminal may be what has just gone, so a failure to print is no error.
            let _ = output::print(sandbox.share_command() + "\n");
        }
        Ok(ExitStatus::Success)
    }

    pub(super) fn app(&self) -> Result<App> {
        let mut experiment = self.experiment()?;
        let player = &mut experiment.player;
        if let Some(number) = self.operation {
            player.open_operation(OperationId::numbered(number)).map_err(|error| error.during("--operation"))?;
        }
        match (self.at, self.step) {
            (Some(at), _) => player.seek(player.run().clock().at(Time::ZERO + at)),
            (_, Some(step)) => player.apply(PlayerCommand::GoToStep(step)),
            _ if self.display.motion() == Motion::Animated && self.operation.is_none() => {
                player.apply(PlayerCommand::Play);
            }
            _ => {}
        }
        Ok(App::with_sandbox(experiment))
    }

    fn experiment(&self) -> Result<Experiment> {
        let (source, traces) = match &self.source {
            Some(argument) => source::open_runs(argument, &self.changes, &self.versus)?,
            None if self.versus.programs().next().is_some() => {
                source::open_runs(builtin::DEMO.name.as_ref(), &self.changes, &self.versus)?
            }
            None => {
                let demo = builtin::DEMO.sides().try_map(|scenario| self.changes.apply(&scenario))?;
                let mut sides = if self.versus.is_empty() { demo } else { self.versus.apply(demo.a)? };
                self.versus.label(&mut sides, Scenario::set)?;
                (Source::builtin(builtin::DEMO), sides.try_map(Trace::simulate)?)
            }
        };
        source::warn_of(&traces.as_ref().map(Trace::warnings));

        let traces = traces.map(Arc::new);
        let is_as_given = self.source.is_some() && self.changes.is_empty() && self.versus.is_empty();
        let program = traces.a.scenario().program.as_ref();
        let only_a_trace_says_it =
            program.map_or(traces.is_pair() || !traces.a.knows(Fact::Design), |it| !it.can_run());
        let revision = Revision {
            recorded: (is_as_given && only_a_trace_says_it).then(|| traces.clone()),
            ..Revision::new(source, traces.as_ref().map(|trace| trace.scenario().clone()))
        };
        Ok(Experiment::new(revision, traces, self.display.motion()))
    }
}
