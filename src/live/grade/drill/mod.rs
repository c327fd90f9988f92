//! Running a test command with no fault, and then with each fault on each of its writes.
//!
//! `baseline` finds the writes, `fault` strikes one of them in each `run`, and `judge` gives the verdict from what
//! `repeats` and `counts` show.

mod advice;
mod baseline;
mod counts;
mod coverage;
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

use self::baseline::{Baseline, TRIES, Unfit};
pub(crate) use self::counts::Counter;
use self::coverage::Coverage;
use self::fault::{DrillFault, FaultPlan, recovery_point};
use self::judge::Finding;
pub(crate) use self::recorded_run::{RecordedRun, WorstRun};
use self::run::CommandRun;
pub(crate) use self::selection::Selection;
use self::selection::{NO_FAULT, WriteName};
use crate::base::error::{Error, Result};
use crate::base::input::Word;
use crate::base::text::{counted, grouped, listed, secrets};
use crate::engine::scenario::{Scenario, Span};
use crate::live::grade::report::{CaseReport, Verdict};
use crate::live::proxy::ProxyOptions;
use crate::live::proxy::write::{Endpoint, TEST_HEADER};
use crate::os::process::Printed;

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
}

/// Which runs with faults a drill makes.
pub(crate) enum Faults {
    OnEachWrite(Selection),
    /// One run, with the scenario's script and chances.
    Of(Box<Scenario>),
}

/// What a drill tells as it goes.
pub(crate) enum Progress {
    /// What the command printed in a run with no fault. The drill then ends with an error.
    Unfit(Printed),
    Planned(Outline),
    /// With its run, if the command was run for it.
    Case(Box<CaseReport>, Option<Box<RecordedRun>>),
    /// A remark for the end of the report.
    Note(String),
}

/// What is known before the first fault.
pub(crate) struct Outline {
    pub writes: usize,
    pub effects: Option<i64>,

    /// Those in words, and how long the drill will take.
    pub text: String,
}

/// The writes that are drilled with one baseline.
struct Group {
    baseline: Baseline,
    /// Each with its index in the baseline.
    writes: Vec<(usize, WriteName)>,
}

type Tell<'a> = &'a mut dyn FnMut(Progress) -> Result<()>;

impl Drill {
    pub(crate) async fn start(&self, faults: &Faults, tell: Tell<'_>) -> Result<()> {
        let mut suite = match self.baseline().await? {
            Ok(baseline) => baseline,
            Err(Unfit { why, run }) => return tell(Progress::Unfit(run.printed)).and(Err(Error::new(why))),
        };
        match faults {
            Faults::OnEachWrite(selection) => self.drill_each_write(suite, selection, tell).await,
            Faults::Of(scenario) => {
                tell(Progress::Planned(self.outline(&suite, &[(&suite, 1)])))?;
                self.judge_clean(&suite).map_or(Ok(()), |story| tell(story.report(NO_FAULT, None)))?;
                let run = self.run(suite.setup(scenario, None)).await?;
                let name = match run.struck().first().and_then(|write| Some((write.action.fault?, &write.endpoint))) {
                    Some((fault, endpoint)) => format!("{fault} on {}", self.describe(endpoint)),
                    None => "the given faults".to_owned(),
                };
                tell(self.judge(&run, &mut suite, None).await?.report(&name, None))
            }
        }
    }

    async fn drill_each_write(&self, suite: Baseline, selection: &Selection, tell: Tell<'_>) -> Result<()> {
        let all = self.name_writes(&suite, |_| true);
        if suite.distinct_writes().len() > MAX_WRITES {
            let most = grouped(MAX_WRITES);
            return Err(Error::new(format!(
                "the command makes over {most} different writes: choose some with --match"
            )));
        }
        selection.check_names(&all.iter().map(|(_, name)| name.clone()).collect::<Vec<_>>())?;
        let chosen = |name: &WriteName| DrillFault::ALL.iter().filter(|fault| selection.chooses(name, **fault)).count();

        let clean = self.judge_clean(&suite).filter(|_| selection.chooses_any(&[NO_FAULT.to_owned()]));
        let mut untried = Vec::from_iter(clean.map(|story| story.report(NO_FAULT, None)));
        let (mut groups, mut tests) = (Vec::new(), BTreeSet::new());
        let (named, unnamed): (Vec<_>, Vec<_>) = all.into_iter().partition(|(_, name)| name.test.is_some());
        for (index, name) in &named {
            let Some(test) = suite.run.writes[*index].endpoint.test.as_deref().filter(|test| tests.insert(*test))
            else {
                continue;
            };
            let shown = name.test.clone().unwrap_or_default();
            if named.iter().all(|(_, other)| other.test != name.test || chosen(other) == 0) {
                untried.push(Progress::Case(Box::new(CaseReport::left_out(shown)), None));
                continue;
            }
            match self.baseline_of(test, &suite).await? {
                Ok(baseline) => {
                    let writes = self.name_writes(&baseline, |endpoint| endpoint.test.as_deref() == Some(test));
                    groups.push(Group { baseline, writes });
                }
                Err(Unfit { why, run }) => {
                    let advice =
                        format!("{{test}} must run the test that {TEST_HEADER} names, and it must pass alone.");
                    let case = CaseReport::new(&shown, Verdict::NotJudged, why).advice(advice).skip_name(&shown);
                    untried.push(Progress::Case(Box::new(case.output(run.printed.lines())), None));
                }
            }
        }
        groups.insert(0, Group { baseline: suite, writes: unnamed });

        let cases = |group: &Group| group.writes.iter().map(|(_, name)| chosen(name)).sum();
        let work: Vec<_> = groups.iter().map(|group| (&group.baseline, cases(group))).collect();
        tell(Progress::Planned(self.outline(&groups[0].baseline, &work)))?;
        untried.into_iter().try_for_each(&mut *tell)?;

        let (mut outwaited, mut coverage) = (BTreeSet::new(), Coverage::default());
        for Group { mut baseline, writes } in groups {
            for (index, name) in writes {
                let inapplicable =
                    self.drill_write(&mut baseline, index, &name, selection, &mut outwaited, tell).await?;
                for &fault in DrillFault::ALL.iter().filter(|fault| selection.chooses(&name, **fault)) {
                    coverage.add(fault, name.full(), !inapplicable.contains(&fault));
                }
            }
        }
        coverage.notes().map(Progress::Note).try_for_each(tell)
    }

    /// Returns the faults that did not apply to this client.
    ///
    /// `outwaited` has the upstreams whose client has waited through a whole hold.
    async fn drill_write(
        &self,
        baseline: &mut Baseline,
        index: usize,
        name: &WriteName,
        selection: &Selection,
        outwaited: &mut BTreeSet<usize>,
        tell: Tell<'_>,
    ) -> Result<Vec<DrillFault>> {
        let upstream = baseline.run.writes[index].endpoint.upstream;
        let (mut pointless, mut inapplicable) = (BTreeSet::<DrillFault>::new(), Vec::new());
        let mut recovery_points = BTreeMap::new();
        for &fault in DrillFault::ALL.iter().filter(|fault| selection.offers(name, **fault)) {
            let (case_name, continuing) =
                (name.case(fault), DrillFault::ALL.iter().filter(|it| it.continues() == Some(fault)));
            if pointless.contains(&fault) {
                pointless.extend(continuing);
                inapplicable.push(fault);
            } else if !selection.chooses(name, fault) {
                tell(Progress::Case(Box::new(CaseReport::left_out(case_name).field("fault", fault)), None))?;
            } else if fault.is_hold() && outwaited.contains(&upstream) {
                let why = "It was not tried, because the client has already waited through one whole hold.";
                let case = CaseReport::new(case_name, Verdict::NotJudged, why).field("fault", fault);
                tell(Progress::Case(Box::new(case.group(name.full()).skip_name(fault)), None))?;
            } else {
                let mut length = None;
                if let Some(lasting) = fault.shortens() {
                    length = match recovery_points.get(&lasting) {
                        Some(point) => *point,
                        None => recovery_point(self.try_fault(baseline, index, lasting, None).await?.struck()),
                    };
                    if length.is_none() {
                        inapplicable.push(fault);
                        continue;
                    }
                }
                let run = self.try_fault(baseline, index, fault, length).await?;
                recovery_points.insert(fault, recovery_point(run.struck()));
                let story = self.judge(&run, baseline, Some(fault)).await?;
                if matches!(story.finding, Finding::Outwaited) {
                    outwaited.insert(upstream);
                }
                let is_struck = !run.struck().is_empty();
                pointless.extend(continuing.filter(|next| is_struck && !next.applies_to(&run)));
                // Harm is reported even if the rest of the fault never came.
                if fault.applies_to(&run) || story.finding.verdict() != Verdict::Pass {
                    tell(story.report(&case_name, Some(name)))?;
                } else {
                    inapplicable.push(fault);
                }
            }
        }
        Ok(inapplicable)
    }

    /// A timeout that the proxy did not make can use up a client's attempts, so such a run is made again.
    async fn try_fault(
        &self,
        baseline: &Baseline,
        index: usize,
        fault: DrillFault,
        length: Option<usize>,
    ) -> Result<CommandRun> {
        let mut tries = 1..TRIES;
        loop {
            let plan = FaultPlan::new(fault, &baseline.run.writes, index).ending_after(length);
            let run = self.run(baseline.setup(&self.calm, Some(plan))).await?;
            if !run.was_disturbed() || tries.next().is_none() {
                return Ok(run);
            }
        }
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

    /// `work` has each baseline, with the number of its cases.
    fn outline(&self, suite: &Baseline, work: &[(&Baseline, usize)]) -> Outline {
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
        Outline { writes, effects, text }
    }
}
