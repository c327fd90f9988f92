//! `retrylab proxy` with a command: starting the drill, printing it, and saving its first failure.

use std::sync::Arc;
use std::time::Duration;

use super::{Args, TIME_LIMIT, upstreams};
use crate::base::error::{Error, Result};
use crate::base::text::shell::{command_line, shell_word};
use crate::cli::ExitStatus;
use crate::cli::flags::gate::Reporter;
use crate::engine::scenario::{Count, Scenario, ScriptLine};
use crate::live::Lost;
use crate::live::grade::drill::{Drill, Faults, Progress, Selection, WorstRun};
use crate::live::grade::evidence::stderr_tail;
use crate::live::proxy::ProxyOptions;
use crate::os::files::save::{self, Content, Destination};
use crate::os::output;

impl Args {
    pub(super) async fn run_drill(
        &self,
        options: Arc<ProxyOptions>,
        scenario: &Scenario,
        mut reporter: Reporter<'_>,
    ) -> Result<ExitStatus> {
        let faults = self.faults(scenario)?;
        let drill = Drill {
            options,
            address: self.address(0),
            calm: scenario.without_faults(),
            command: self.drill.command.clone(),
            counters: upstreams::counters(&self.drill.count, &self.upstream)?,
            settle: self.drill.settle.map_or(Duration::ZERO, Duration::from),
            time_limit: self.drill.timeout.unwrap_or(TIME_LIMIT),
        };
        let (recording, scenario_file) = (self.session.recording()?, self.scenario_file()?);

        let mut worst = WorstRun::default();
        let mut tell = |progress| match progress {
            Progress::Unfit(printed) => {
                let lines: Vec<_> = printed.lines().cloned().collect();
                stderr_tail("The command's output ends:", &lines).iter().for_each(output::remark);
                Ok(())
            }
            Progress::Planned(outline) => {
                reporter.report.field("writes", outline.writes);
                reporter.report.field("effects", outline.effects);

                reporter.say(&outline.text)
            }
            Progress::Note(note) => {
                reporter.report.note(&note);
                Ok(())
            }
            Progress::Case(case, None) => reporter.add(*case),
            Progress::Case(case, Some(run)) => {
                let replay = self.replay(scenario, matches!(faults, Faults::OnEachWrite(_)).then_some(&case.name));
                reporter.add(case.replay(replay))?;
                if let Some(reported) = reporter.report.cases().last() {
                    worst.consider(reported.verdict, *run);
                }
                Ok(())
            }
        };
        drill.start(&faults, &mut tell).await?;

        if recording.is_none() && scenario_file.is_none() && reporter.report.has_failure() {
            reporter.report.note(
                "To watch a case, add --record FILE to its command and open that in `retrylab play`. To try a fix in \
                 the simulator, add --scenario FILE.",
            );
        }
        let status = reporter.finish();
        if let Some(run) = worst.run() {
            if let Some(recording) = recording {
                recording.save(&run.trace, run.trace.counts()[Count::Requests])?;
            }
            if let Some(file) = scenario_file {
                let path = shell_word(&file.write(&run.scenario)?.to_string_lossy());
                output::remark(format_args!("Wrote the nearest scenario: retrylab check {path}"));
            }
        }
        status
    }

    fn faults(&self, scenario: &Scenario) -> Result<Faults> {
        let selection = Selection { only: self.gate.only.clone(), skip: self.gate.skip.clone() };
        selection.check_faults()?;
        if scenario.script.is_empty() && !scenario.settings.has_chances() {
            Ok(Faults::OnEachWrite(selection))
        } else if selection.only.is_empty() && selection.skip.is_empty() {
            Ok(Faults::Of(Box::new(scenario.clone())))
        } else {
            Err(Error::new("--only and --skip choose faults for each write, so leave out --fault and any chances"))
        }
    }

    fn scenario_file(&self) -> Result<Option<Destination>> {
        let Some(path) = &self.drill.scenario else { return Ok(None) };
        self.source.iter().chain(&self.ca).try_for_each(|source| save::check_apart(path, source))?;
        if self.session.record.as_ref() == Some(path) {
            return Err(Error::new("--record and --scenario need a file each"));
        }
        Destination::new(path, Content::Toml, self.session.force).map(Some)
    }

    /// The command that runs one case alone. With no name, that is the scenario's own run.
    fn replay(&self, scenario: &Scenario, case: Option<&String>) -> String {
        let mut flags: Vec<_> = self.upstream.iter().map(|upstream| ("--upstream", upstream.to_string())).collect();
        flags.extend(self.ca.iter().map(|path| ("--ca", path.display().to_string())));
        flags.extend(self.gate.patience.map(|patience| ("--patience", patience.to_string())));
        flags.extend(self.port.map(|port| ("--port", port.to_string())));
        flags.extend(self.patterns.iter().map(|pattern| ("--match", pattern.to_string())));
        flags.extend(self.key.iter().map(|key| ("--key", key.to_string())));
        flags.extend((self.lost.lost != Lost::Close).then(|| ("--lost", self.lost.lost.to_string())));
        flags.extend(self.drill.count.iter().map(|count| ("--count", count.to_string())));
        flags.extend(self.drill.settle.map(|settle| ("--settle", settle.to_string())));
        flags.extend(self.drill.timeout.map(|timeout| ("--timeout", timeout.to_string())));
        flags.extend(scenario.is_random().then(|| ("--seed", scenario.seed.to_string())));
        flags.extend(
            scenario.settings_changed_from(&super::scenario::plain()).iter().map(|it| ("--set", it.to_string())),
        );
        // A line names its operation first, and here there is only one.
        let by_arrival = |line: &ScriptLine| line.to_string().split_once('.').map(|(_, rest)| rest.to_owned());
        flags.extend(scenario.script.iter().filter_map(by_arrival).map(|line| ("--fault", line)));
        flags.extend(case.map(|name| ("--only", name.clone())));

        let mut words = vec!["retrylab".to_owned(), "proxy".to_owned()];
        words.extend(flags.into_iter().flat_map(|(flag, value)| [flag.to_owned(), value]));
        words.extend(self.allow_remote.then(|| "--allow-remote".to_owned()));
        words.push("--".to_owned());
        words.extend(self.drill.command.iter().map(|word| word.to_string_lossy().into_owned()));
        command_line(&words)
    }
}
