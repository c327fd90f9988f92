//! A scenario as a program sees it: its jobs, its steps, and the places where it can crash.

use std::collections::BTreeSet;

use super::{Program, Runtime};
use crate::base::error::{Error, Result};
use crate::base::input::{Document, Word, words};
use crate::base::text::{grouped, quote};
use crate::engine::scenario::settings::{Client, KeyPlacement, Workflow};
use crate::engine::scenario::{Name, Operation, OperationKind, Scenario, Section, Setting, WorkflowStep};

const MAX_JOBS: usize = 10_000;
/// The name of the one step of a scenario that has no `[[steps]]`.
const ONLY_STEP: &str = "create";

words! {
    /// Where a program can crash, other than at a request. A fault names one as it names a step.
    pub(crate) enum CrashPlace as "place" {
        /// Before a database action or a commit, counted through all the calls of an operation.
        Database = "db",
        /// As a call ends, before the caller hears of it.
        End = "end",
        /// Before a database action or a commit of the relay.
        Relay = "relay",
    }
}

/// An operation, as `handle` gets it.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub id: String,
    pub title: String,
    pub account: String,
}

impl CrashPlace {
    pub(crate) fn as_step(self) -> Name {
        Name::of_step(self.name()).expect("it is one word")
    }
}

impl Setting {
    /// Whether a program stands in for it. `workflow.on-failure` also says whether a partial result is a problem.
    pub(crate) fn is_replaced_by_a_program(&self) -> bool {
        matches!(self.section, Section::Client | Section::Workflow) && self != Self::WORKFLOW_ON_FAILURE
    }
}

impl Scenario {
    /// With this program in place of its client, or of the program that it had.
    pub(crate) fn with_program(&self, program: Program) -> Result<Self> {
        self.admits_a_program()?;
        let mut scenario = Self { program: Some(program), expect: None, ..self.clone() };
        if !self.has_steps() {
            scenario.move_into_step(self.only_step()?);
        }
        for step in &mut scenario.steps {
            (step.tag, step.max_attempts) = (None, None);
        }
        if self.settings.proxy.layers > 0 {
            // It would otherwise follow the client's timeout, which is about to be reset.
            scenario.settings.proxy.timeout = Some(self.settings.proxy_timeout());
        }
        scenario.settings.client = Client { key: KeyPlacement::PerOperation, ..Client::default() };
        scenario.settings.workflow = Workflow { on_failure: self.settings.workflow.on_failure, ..Workflow::default() };
        for setting in Setting::all().filter(|setting| setting.is_replaced_by_a_program()) {
            scenario.given.remove(setting.name);
        }
        Ok(scenario)
    }

    /// As it is, unless it has a local step and no program to write that. It then gets one that does nothing.
    pub(crate) fn with_any_program_needed(self) -> Result<Self> {
        if self.program.is_some() || !self.steps.iter().any(|step| step.local) {
            return Ok(self);
        }
        let text = "// This scenario needs a program.\n// Write one in the editor.\n";
        self.with_program(Program::new(Document::new("program.js", text), Runtime::Empty))
    }

    /// One for each operation, in order.
    pub(crate) fn jobs(&self) -> impl Iterator<Item = Job> {
        let operations = self.operations.iter().flat_map(|entry| std::iter::repeat_n(entry, entry.count as usize));
        operations.zip(1..).map(|(operation, number)| Job {
            id: operation.key.clone().unwrap_or_else(|| format!("job-{number}")),
            title: operation.title.clone(),
            account: operation.account.clone(),
        })
    }

    /// The place that a fault's step names, unless that is a step of this scenario.
    pub(crate) fn crash_place(&self, step: Name) -> Option<CrashPlace> {
        let is_step = self.parts().any(|part| self.part_name(part) == step);
        CrashPlace::ALL.iter().copied().find(|place| !is_step && place.as_step() == step)
    }

    /// Whether its program was given the one step that stands for a plain operation.
    pub(crate) fn has_plain_program(&self) -> bool {
        self.program.is_some()
            && matches!(&self.steps[..], [only] if only.name.as_str() == ONLY_STEP && only.undo.is_none())
    }

    /// The step that stands for its operations, which have no `[[steps]]`.
    pub(crate) fn only_step(&self) -> Result<WorkflowStep> {
        let Operation { kind, service, keyed, .. } = self.operations[0];
        let is_alike = |other: &Operation| (other.kind, other.service, other.keyed) == (kind, service, keyed);
        if !matches!(kind, OperationKind::Create | OperationKind::Read) || !self.operations.iter().all(is_alike) {
            return Err(Error::new(
                "a program needs [[steps]], or operations that all create in one service, or that all read from one",
            ));
        }
        Ok(WorkflowStep { kind, service, keyed, ..WorkflowStep::named(Name::of_step(ONLY_STEP)?) })
    }

    pub(crate) fn admits_a_program(&self) -> Result<()> {
        if let Some(place) = CrashPlace::ALL.iter().find(|place| self.part_named(place.as_step()).is_ok()) {
            return Err(Error::new(format!(
                "with a program, `{place}` names a place to crash, so no step can have that name"
            )));
        }
        if self.operation_count() > MAX_JOBS {
            return Err(Error::new(format!(
                "this is past the limit of {} operations for a program",
                grouped(MAX_JOBS)
            )));
        }
        let mut ids = BTreeSet::new();
        match self.jobs().find(|job| !ids.insert(job.id.clone())) {
            Some(job) => Err(Error::new(format!(
                "two operations have the key {}, but a program knows each job by its key: give each its own, or none",
                quote(&job.id)
            ))),
            None => Ok(()),
        }
    }
}
