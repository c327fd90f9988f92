//! `retrylab proxy` with a command: starting the drill, printing it, and saving its first failure.

use std::sync::Arc;
use std::time::Duration;

use super::{Args, TIME_LIMIT, upstreams};
use crate::base::error::{Error, Result};
use crate::base::input::Word;
use crate::base::text::shell::shell_word;
use crate::cli::ExitStatus;
use crate::engine::scenario::{Count, Fault, Scenario, ScriptLine};
use crate::live::Lost;
use crate::live::grade::drill::{Drill, Faults, Selection};
use crate::live::grade::report::Report;
use crate::live::proxy::ProxyOptions;
use crate::os::files::save::{self, Content, Destination};
use crate::os::output;

impl Args {
    pub(super) async fn run_drill(
        &self,
        options: Arc<ProxyOptions>,
        scenario: &Scenario,
        mut report: Report,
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
            replay: self.replay(scenario),
        };
        let (recording, scenario_file) = (self.session.recording()?, self.scenario_file()?);

        let worst = drill.start(&faults, &mut report).await?;

        if recording.is_none() && scenario_file.is_none() && report.has_failure() {
            report.note(
                "To watch a case, add --record FILE to its command and open that in `retrylab play`. To try a fix in \
                 the simulator, add --scenario FILE.",
            );
        }
        let status = self.gate.finish(&report);
        if let Some(run) = worst {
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
        // The other names are known only after the first run, which really writes.
        let mut named = selection.only.iter().chain(&selection.skip).filter_map(|name| Fault::named(name));
        named.try_for_each(super::scenario::check_fault)?;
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

    /// The command line that makes the same runs, up to `--only` and the command to test.
    fn replay(&self, scenario: &Scenario) -> Vec<String> {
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

        let mut words = vec!["retrylab".to_owned(), "proxy".to_owned()];
        words.extend(flags.into_iter().flat_map(|(flag, value)| [flag.to_owned(), value]));
        words.extend(self.allow_remote.then(|| "--allow-remote".to_owned()));
        words
    }
}
