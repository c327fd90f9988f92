//! Grading a program in the simulator: the search, its probes, and some single runs.

use std::sync::Arc;

use super::case::Case;
use super::{Evidence, ExerciseGrade, failure};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::{Fields, Node};
use crate::base::text::counted;
use crate::engine::analysis::{Check, Meter, Wanted};
use crate::engine::scenario::{Criteria, Fault, OperationId, Program, Scenario, ScriptLine, Target};
use crate::engine::trace::Trace;

#[derive(Debug)]
pub(super) struct Simulation {
    /// Its `[check]` table says what the search requires.
    pub scenario: Scenario,
    cases: Vec<Case>,
    /// What a pass does not show.
    caveat: String,
}

impl Simulation {
    pub(super) fn read(table: &Node, fields: &Fields, usual: &Scenario) -> Result<Self> {
        let mut scenario = fields.get("scenario").map_or_else(|| Ok(usual.clone()), Scenario::read)?;
        scenario.title = fields.require("title")?.text()?;
        scenario.admits_a_program().map_err(|error| table.error(error))?;
        let cases = fields.get("cases").map(Node::tables).transpose()?.unwrap_or_default();
        Ok(Self {
            cases: cases.iter().map(|case| Case::read(case, &scenario)).collect::<Result<_>>()?,
            caveat: fields.text("caveat")?.unwrap_or_default(),
            scenario,
        })
    }

    pub(super) fn grade(&self, program: &Program, cancel: &Cancel) -> Result<ExerciseGrade> {
        let scenario = self.scenario.with_program(program.clone())?;
        let graded = |has_passed, sentence, run| {
            Ok(ExerciseGrade { has_passed, sentence, evidence: Evidence::Run(Arc::new(run)) })
        };
        let first_defeat = |is_plain: bool| {
            let mut cases = self.cases.iter().filter(|case| case.runs(&self.scenario) == is_plain);
            cases.find_map(|case| case.defeat(program, cancel).transpose()).transpose()
        };
        // Needless requests would make the search very long, so the limits of the plain run come first.
        if let Some((sentence, run)) = first_defeat(true)? {
            return graded(false, sentence, run);
        }
        let criteria = Criteria::default().over_table_of(&scenario)?;
        let check = Check::run(&scenario, criteria, Wanted::Shortest, &Meter::new(cancel))?;
        let caution = check.cautions().next().map(|caution| (Some(caution.probe), &caution.counterexample));
        if let Some((probe, found)) = check.searched.shortest().map(|found| (None, found)).or(caution) {
            let run = Trace::simulate_unless(found.scenario.clone(), cancel)?;
            return graded(false, failure::explain(probe, found, &run), run);
        }
        if let Some((sentence, run)) = first_defeat(false)? {
            return graded(false, sentence, run);
        }
        let tried = counted(check.searched.tried.schedules, "run");
        let sentence = format!("It survived all {tried} with faults. {}", self.caveat).trim_end().to_owned();
        graded(true, sentence, showcase(scenario, cancel)?)
    }
}

/// A run in which the program survives a lost reply, or else its plain run.
fn showcase(scenario: Scenario, cancel: &Cancel) -> Result<Trace> {
    let mut struck = scenario.clone();
    if let Some(step) = scenario.steps.iter().find(|step| !step.local) {
        let target = Target { step: Some(step.name), ..Target::one(OperationId::FIRST, 1) };
        struck.place(ScriptLine { target, fault: Some(Fault::LoseReply), by: None })?;
    }
    match Trace::simulate_unless(struck, cancel) {
        Ok(run) if run.verdict().is_some_and(|verdict| verdict.problems().is_empty()) => Ok(run),
        _ => Trace::simulate_unless(scenario, cancel),
    }
}
