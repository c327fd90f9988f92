//! Running a test command with no fault, and then with each fault on each of its writes.
//!
//! `baseline` finds the writes, `fault` strikes one of them in each `run`, and `judge` gives the verdict from what
//! `repeats` and `counts` show.

mod advice;
mod baseline;
mod counts;
mod explain;
mod fault;
mod judge;
mod recorded_run;
mod repeats;
mod run;
mod scenario;
mod selection;
mod timeline;

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use self::baseline::Baseline;
pub(crate) use self::counts::Counter;
use self::explain::Story;
use self::fault::{DrillFault, FaultPlan, recovery_point};
use self::judge::Finding;
use self::recorded_run::RecordedRun;
use self::run::CommandRun;
pub(crate) use self::selection::Selection;
use self::selection::{NO_FAULT, WriteName};
use crate::base::error::{Error, Result};
use crate::base::input::Word;
use crate::base::text::shell::command_line;
use crate::base::text::{counted, grouped, listed, secrets};
use crate::engine::scenario::{Scenario, Span};
use crate::live::grade::report::{CaseReport, Report, Verdict};
use crate::live::proxy::ProxyOptions;
use crate::live::proxy::write::{Endpoint, TEST_HEADER};

/// Each takes about twenty runs of the command.
const MAX_WRITES: usize = 200;

/// A test command, and the proxy to run it through.
pub(crate) struct Drill {
    pub options: Arc<ProxyOptions>,
    pub address: SocketAddr,
    /// The proxy's settings, with no fault.
    pub calm: Scenario,
    /// The program and its arguments, with their placeholders.
    pub command: Vec<OsString>,
    pub counters: Vec<Counter>,
    /// The least time for which a count must stay the same.
    pub settle: Duration,
    /// For each run.
    pub time_limit: Span,
    /// The command line that makes the same runs, up to `--only` and the command to test.
    pub replay: Vec<String>,
}

/// Which runs with faults a drill makes.
pub(crate) enum Faults {
    OnEachWrite(Selection),
    /// One run, with the scenario's script and chances.
    Of(Box<Scenario>),
}

/// The writes that are drilled with one baseline.
struct Group {
    baseline: Baseline,
    /// Each with its index in the baseline.
    writes: Vec<(usize, WriteName)>,
}

/// What a drill has found so far.
struct Results<'a> {
    report: &'a mut Report,
    /// The first run that fails, or else the first that is not judged, or else the first.
    worst: Option<(Verdict, RecordedRun)>,
    /// The upstreams whose client has waited through a whole hold.
    outwaited: BTreeSet<usize>,
    /// The faults that did not apply to some write, by what they need of a client.
    inapplicable: BTreeMap<&'static str, BTreeSet<DrillFault>>,
}

impl Results<'_> {
    fn add(&mut self, story: &Story, name: &str, write: Option<&WriteName>) -> Result<()> {
        let verdict = self.report.add(story.report(name, write))?;
        let severity = |verdict: Verdict| (matches!(verdict, Verdict::Fail(_)), verdict.blocks());
        if self.worst.as_ref().is_none_or(|(worst, _)| severity(verdict) > severity(*worst)) {
            self.worst =
                Some((verdict, RecordedRun { trace: story.trace(), scenario: scenario::nearest(story, name) }));
        }
        Ok(())
    }

    fn add_inapplicable(&mut self, fault: DrillFault) {
        self.inapplicable.entry(fault.needs()).or_default().insert(fault);
    }
}

impl Drill {
    /// Returns the worst run.
    pub(crate) async fn start(&self, faults: &Faults, report: &mut Report) -> Result<Option<RecordedRun>> {
        let mut suite = self.baseline().await?;
        let mut results = Results { report, worst: None, outwaited: BTreeSet::new(), inapplicable: BTreeMap::new() };
        match faults {
            Faults::OnEachWrite(selection) => self.drill_each_write(suite, selection, &mut results).await?,
            Faults::Of(scenario) => {
                self.outline(&[(&suite, 1)], results.report)?;
                self.judge_clean(&suite).map_or(Ok(()), |story| results.add(&story, NO_FAULT, None))?;
                let run = self.run(suite.setup(scenario, None)).await?;
                let name = match run.struck().first().and_then(|write| Some((write.action.fault?, &write.endpoint))) {
                    Some((fault, endpoint)) => format!("{fault} on {}", self.describe(endpoint)),
                    None => "the given faults".to_owned(),
                };
                results.add(&self.judge(&run, &mut suite, None).await?, &name, None)?;
            }
        }
        for (needs, faults) in results.inapplicable {
            results
                .report
                .note(&format!("Not every write got {}. That needs a client that {needs}.", listed(faults, "or")));
        }
        Ok(results.worst.map(|(_, run)| run))
    }

    async fn drill_each_write(&self, suite: Baseline, selection: &Selection, results: &mut Results<'_>) -> Result<()> {
        let all = self.name_writes(&suite, |_| true);
        if suite.distinct_writes().len() > MAX_WRITES {
            let most = grouped(MAX_WRITES);
            return Err(Error::new(format!(
                "the command makes over {most} different writes: choose some with --match"
            )));
        }
        selection.check_names(&all.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>())?;
        let chosen = |name: &WriteName| DrillFault::ALL.iter().filter(|fault| selection.chooses(name, **fault)).count();

        let (mut groups, mut tests, mut untried) = (Vec::new(), BTreeSet::new(), Vec::new());
        let (named, unnamed): (Vec<_>, Vec<_>) = all.into_iter().partition(|(_, name)| name.test.is_some());
        for (index, name) in &named {
            let Some(test) = suite.run.writes[*index].endpoint.test.as_deref().filter(|test| tests.insert(*test))
            else {
                continue;
            };
            let shown = name.test.clone().unwrap_or_default();
            if named.iter().all(|(_, other)| other.test != name.test || chosen(other) == 0) {
                untried.push(CaseReport::left_out(shown));
                continue;
            }
            match self.baseline_of(test, &shown, &suite).await? {
                Ok(baseline) => {
                    let writes = self.name_writes(&baseline, |endpoint| endpoint.test.as_deref() == Some(test));
                    groups.push(Group { baseline, writes });
                }
                Err(case) => untried.push(case),
            }
        }
        groups.insert(0, Group { baseline: suite, writes: unnamed });

        let cases = |group: &Group| group.writes.iter().map(|(_, name)| chosen(name)).sum();
        let work: Vec<_> = groups.iter().map(|group| (&group.baseline, cases(group))).collect();
        self.outline(&work, results.report)?;
        if let Some(story) =
            self.judge_clean(&groups[0].baseline).filter(|_| selection.chooses_any(&[NO_FAULT.to_owned()]))
        {
            results.add(&story, NO_FAULT, None)?;
        }
        for case in untried {
            results.report.add(case)?;
        }
        for Group { mut baseline, writes } in groups {
            for (index, name) in writes {
                self.drill_write(&mut baseline, index, &name, selection, results).await?;
            }
        }
        Ok(())
    }

    async fn drill_write(
        &self,
        baseline: &mut Baseline,
        index: usize,
        name: &WriteName,
        selection: &Selection,
        results: &mut Results<'_>,
    ) -> Result<()> {
        let upstream = baseline.run.writes[index].endpoint.upstream;
        let (mut pointless, mut recovery_points) = (BTreeSet::<DrillFault>::new(), BTreeMap::new());
        for &fault in DrillFault::ALL.iter().filter(|fault| selection.offers(name, **fault)) {
            let (case_name, is_chosen) = (name.case(fault), selection.chooses(name, fault));
            let continuing = DrillFault::ALL.iter().filter(|it| it.continues() == Some(fault));
            if pointless.contains(&fault) {
                pointless.extend(continuing);
                if is_chosen {
                    results.add_inapplicable(fault);
                }
            } else if !is_chosen {
                results.report.add(CaseReport::left_out(case_name).field("fault", fault))?;
            } else if fault.is_hold() && results.outwaited.contains(&upstream) {
                let why = "It was not tried, because the client has already waited through one whole hold.";
                let case = CaseReport::new(case_name, Verdict::NotJudged, why).field("fault", fault);
                results.report.add(case.group(name.full()).skip_name(fault))?;
            } else {
                let mut length = None;
                if let Some(lasting) = fault.shortens() {
                    length = match recovery_points.get(&lasting) {
                        Some(point) => *point,
                        None => recovery_point(self.try_fault(baseline, index, lasting, None).await?.struck()),
                    };
                    if length.is_none() {
                        results.add_inapplicable(fault);
                        continue;
                    }
                }
                let run = self.try_fault(baseline, index, fault, length).await?;
                recovery_points.insert(fault, recovery_point(run.struck()));
                let story = self.judge(&run, baseline, Some(fault)).await?;
                if matches!(story.finding, Finding::Outwaited) {
                    results.outwaited.insert(upstream);
                }
                let is_struck = !run.struck().is_empty();
                pointless.extend(continuing.filter(|next| is_struck && !next.applies_to(&run)));
                // Harm is reported even if the rest of the fault never came.
                if fault.applies_to(&run) || story.finding.verdict() != Verdict::Pass {
                    results.add(&story, &case_name, Some(name))?;
                } else {
                    results.add_inapplicable(fault);
                }
            }
        }
        Ok(())
    }

    async fn try_fault(
        &self,
        baseline: &Baseline,
        index: usize,
        fault: DrillFault,
        length: Option<usize>,
    ) -> Result<CommandRun> {
        let plan = FaultPlan::new(fault, &baseline.run.writes, index).ending_after(length);
        self.run_undisturbed(baseline.setup(&self.calm, Some(plan))).await
    }

    /// The command line that runs one case alone. With no name, it makes all the same runs.
    fn replay_command(&self, case: Option<&str>) -> String {
        let mut words = self.replay.clone();
        words.extend(case.into_iter().flat_map(|name| ["--only", name]).chain(["--"]).map(String::from));
        words.extend(self.command.iter().map(|word| word.to_string_lossy().into_owned()));
        command_line(&words)
    }

    /// "payments POST /charges". The upstream is named only if there are several.
    fn describe(&self, endpoint: &Endpoint) -> String {
        match self.options.upstreams[endpoint.upstream].name {
            Some(name) if self.options.upstreams.len() > 1 => format!("{name} {endpoint}"),
            _ => endpoint.to_string(),
        }
    }

    /// The writes to drill. A comma would split a name in `--only`.
    fn name_writes(&self, baseline: &Baseline, is_wanted: impl Fn(&Endpoint) -> bool) -> Vec<(usize, WriteName)> {
        let mut seen = BTreeMap::new();
        let endpoints =
            baseline.distinct_writes().into_iter().map(|index| (index, &baseline.run.writes[index].endpoint));
        let name = |(index, endpoint): (usize, &Endpoint)| {
            let write = self.describe(endpoint).replace(',', ";");
            let test = endpoint.test.as_ref().map(|test| secrets::hide_learned(test).replace(',', ";"));
            let number = *seen.entry((write.clone(), test.clone())).and_modify(|number| *number += 1).or_insert(1);
            let suffix = if number > 1 { format!(" ({number})") } else { String::new() };
            let request = endpoint.to_string().replace(',', ";") + &suffix;
            let first = WriteName { write: write + &suffix, request, test, is_last: false };
            let last = baseline.last_like(index).map(|last| (last, WriteName { is_last: true, ..first.clone() }));
            [(index, first)].into_iter().chain(last)
        };
        endpoints.filter(|(_, endpoint)| is_wanted(endpoint)).flat_map(name).collect()
    }

    /// Says what is known before the first fault.
    ///
    /// `work` has each baseline, from the suite's on, with its number of cases.
    fn outline(&self, work: &[(&Baseline, usize)], report: &mut Report) -> Result<()> {
        let suite = work[0].0;
        let counting =
            |baseline: &Baseline| if self.counters.is_empty() { Duration::ZERO } else { baseline.settling.0 };
        let time: Duration = work.iter().map(|(it, cases)| (it.run.took + counting(it)) * *cases as u32).sum();
        let (writes, effects) = (suite.run.writes.iter().filter(|it| !it.is_read()).count(), suite.run.effects());

        let reads =
            suite.run.writes.len() - writes + suite.run.unnumbered.iter().filter(|it| it.operation.is_read).count();
        let made = [
            Some(counted(writes, "write")),
            (reads > 0).then(|| counted(reads, "read")),
            effects.map(|effects| counted(effects, "effect")),
        ];
        let mut text = format!(
            "With no fault, the command makes {}. The drill has up to {}, and will take about {}, plus the time that \
             the command waits for its retries and timeouts.",
            listed(made.iter().flatten(), "and"),
            counted(work.iter().map(|(_, cases)| cases).sum::<usize>(), "case"),
            Span::from_secs(time.as_secs() + 1).spoken()
        );
        if work.len() == 1 && time > Duration::from_secs(60) {
            text += &format!(" To run one test at a time, name each in the header {TEST_HEADER}.");
        }
        report.field("writes", writes);
        report.field("effects", effects);
        report.say(&text)
    }
}
