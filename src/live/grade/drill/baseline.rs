//! The runs with no fault, with which the others are compared.

use std::collections::BTreeMap;

use super::Drill;
use super::counts::{Rise, Settling};
use super::fault::{DrillFault, FaultPlan};
use super::run::{CommandRun, Setup};
use crate::base::error::{Error, Result};
use crate::base::text::secrets;
use crate::engine::scenario::Scenario;
use crate::live::grade::evidence::stderr_tail;
use crate::live::grade::report::{CaseReport, Verdict};
use crate::live::proxy::traffic::Barrier;
use crate::live::proxy::write::{TEST_HEADER, Write};
use crate::os::output;

/// What the command does when nothing goes wrong.
pub(super) struct Baseline {
    /// The test that was run alone.
    pub test: Option<String>,
    pub run: CommandRun,
    /// The writes of an earlier run with no fault.
    pub earlier: Vec<Write>,
    /// For each kind of write, how much one of them raises each count. It is measured only when a verdict needs it.
    pub rises_by_kind: Option<BTreeMap<u64, Vec<i64>>>,
    pub settling: Settling,
    /// A command that begins by emptying the store is counted from its first write. That delays the write.
    count_from: Barrier,
}

impl Baseline {
    pub(super) fn setup<'a>(&'a self, scenario: &'a Scenario, plan: Option<FaultPlan>) -> Setup<'a> {
        let (test, clean) = (self.test.as_deref(), Some(&self.run));
        Setup { test, scenario, plan, barrier: self.count_from, settling: self.settling, clean }
    }

    /// The index of the first write of each shape that the upstream accepted.
    pub(super) fn distinct_writes(&self) -> Vec<usize> {
        let writes = &self.run.writes;
        let mut firsts = BTreeMap::new();
        for index in (0..writes.len()).filter(|index| writes[*index].is_accepted()) {
            firsts.entry(writes[index].shape).or_insert(index);
        }
        let mut firsts: Vec<_> = firsts.into_values().collect();
        firsts.sort_unstable();
        firsts
    }

    /// The index of the last write that is like this one, if there is a later one.
    pub(super) fn last_like(&self, first: usize) -> Option<usize> {
        let writes = &self.run.writes;
        (first + 1..writes.len()).rfind(|at| writes[*at].shape == writes[first].shape && writes[*at].is_accepted())
    }
}

impl Drill {
    /// Runs the command twice, because a first run may also do what is done only once, such as creating an account.
    pub(super) async fn baseline(&self) -> Result<Baseline> {
        let careful = Settling(self.settle).careful();
        let first = self.run_clean(None, Barrier::Open, careful, None).await?;
        self.check_fit(&first, "with no fault at all", "")?;
        let settling = Settling(self.settle).allowing(first.lag);
        let mut run = self.run_clean(None, Barrier::Open, settling, Some(&first)).await?;
        let advice = ". Each run needs new keys and ids: take them from RETRYLAB_OPERATION";
        self.check_fit(&run, "when it was run with no fault a second time", advice)?;

        let mut count_from = Barrier::Open;
        if first.rises.iter().zip(&run.rises).any(|(one, two)| one.amount() != two.amount() || two.amount() < 0)
            || run.effects() == Some(0)
        {
            let third = self.run_clean(None, Barrier::AtFirstWrite, settling, Some(&run)).await?;
            let rises = first.rises.iter().zip(&run.rises).zip(&third.rises);
            let emptied =
                rises.map(|((one, two), three)| is_emptied([*one, *two, *three])).collect::<Result<Vec<_>>>()?;
            if emptied.contains(&true) {
                (run, count_from) = (third, Barrier::AtFirstWrite);
            }
        }
        let settling = settling.allowing(run.lag);
        Ok(Baseline { test: None, run, earlier: first.writes, rises_by_kind: None, settling, count_from })
    }

    /// The baseline of one test of a suite, or else the case, called `name`, which says why it has none.
    pub(super) async fn baseline_of(
        &self,
        test: &str,
        name: &str,
        suite: &Baseline,
    ) -> Result<Result<Baseline, CaseReport>> {
        let run = self.run_clean(Some(test), suite.count_from, suite.settling, None).await?;
        let is_own = |write: &Write| write.endpoint.test.as_deref() == Some(test) && write.is_accepted();
        let why = match run.writes.iter().any(is_own) {
            _ if !run.has_succeeded() => format!("For this test alone, with no fault, the command {}.", run.ending),
            false => "For this test alone, the command made none of the test's writes.".to_owned(),
            true => {
                let (test, earlier, settling) =
                    (Some(test.to_owned()), suite.run.writes.clone(), suite.settling.allowing(run.lag));
                return Ok(Ok(Baseline { test, run, earlier, rises_by_kind: None, settling, ..*suite }));
            }
        };
        let advice = format!("{{test}} must run the test that {TEST_HEADER} names, and it must pass alone.");
        let case = CaseReport::new(name, Verdict::NotJudged, why).advice(advice).skip_name(name);
        Ok(Err(case.output(run.printed.lines())))
    }

    /// Makes a run for each kind of write, and counts just before and just after that write.
    pub(super) async fn measure_rises(&self, baseline: &mut Baseline) -> Result<()> {
        let mut rises = BTreeMap::new();
        for index in baseline.distinct_writes() {
            let write = &baseline.run.writes[index];
            if rises.contains_key(&write.kind) || !self.counters.iter().any(|counter| counter.covers(write)) {
                continue;
            }
            // With its reply lost, nothing that the command does next can be taken for this write's effect.
            let plan = FaultPlan::new(DrillFault::LoseReply, &baseline.run.writes, index);
            let run = self.run(Setup { barrier: Barrier::AtFault, ..baseline.setup(&self.calm, Some(plan)) }).await?;
            if !run.struck().is_empty() {
                rises.insert(write.kind, run.rises.iter().map(|rise| rise.amount()).collect());
            }
        }
        baseline.rises_by_kind = Some(rises);
        Ok(())
    }

    async fn run_clean(
        &self,
        test: Option<&str>,
        barrier: Barrier,
        settling: Settling,
        clean: Option<&CommandRun>,
    ) -> Result<CommandRun> {
        self.run_undisturbed(Setup { test, scenario: &self.calm, plan: None, barrier, settling, clean }).await
    }

    /// If nothing could be learned by comparing other runs with this one, prints the end of its output and fails.
    fn check_fit(&self, run: &CommandRun, when: &str, advice: &str) -> Result<()> {
        let wanted = if self.options.patterns.is_empty() { "no write" } else { "no write that fits --match" };
        let why = match (&run.writes[..], run.unnumbered.first().map(|it| &it.operation)) {
            ([], None) => format!(
                "the command {}, and sent nothing through the proxy: it should take its server's address from \
                 RETRYLAB_BASE_URL, or from {{base_url}} in its arguments",
                run.ending
            ),
            _ if !run.has_succeeded() => format!("{when}, the command {}", run.ending),
            ([], Some(other)) => {
                format!("the command sent {} through the proxy, but {wanted}", secrets::hide(&other.to_string()))
            }
            (writes, _) if !writes.iter().any(Write::is_accepted) => {
                format!("{when}, the upstream refused every write")
            }
            _ => return Ok(()),
        };
        let output: Vec<_> = run.printed.lines().cloned().collect();
        stderr_tail("The command's output ends:", &output).iter().for_each(output::remark);
        let trouble = run.likely_trouble().map(|trouble| format!(". {trouble}")).unwrap_or_default();
        Err(Error::new(format!("{why}{trouble}{advice}")))
    }
}

/// Whether three runs with no fault show a store that each run empties. The third is counted from its first write.
fn is_emptied([first, second, third]: [Rise; 3]) -> Result<bool> {
    if third.amount() > 0 && third.after == second.after {
        return Ok(true);
    }
    if first.amount() == second.amount() && second.amount() == third.amount() {
        return Ok(false);
    }
    Err(Error::new(format!(
        "runs cannot be compared: in two with no fault, --count went from {} to {}, and from {} to {}. Each run must \
         write as much as the last, so take keys and ids from RETRYLAB_OPERATION, which is new for each",
        first.before, first.after, second.before, second.after
    )))
}
