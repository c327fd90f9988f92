//! Workflows: the steps that every operation runs in order, and the undos that take them back.

use std::num::NonZeroU8;

use super::settings::StepKeys;
use super::syntax::{Switch, Syntax, Whole};
use super::{MAX_TRIES, Name, Operation, OperationKind, Scenario, Tag};
use crate::base::error::{Error, Result};
use crate::base::input::{Node, Word, fold, unknown};
use crate::base::text::quote;

const MAX_STEPS: usize = 32;
const FIELDS: [&str; 11] =
    ["name", "title", "service", "kind", "undo", "rejectable", "harmless", "keyed", "tag", "max-attempts", "local"];
/// The service of every local step.
const DATABASE: &str = "database";

/// One `[[steps]]` entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WorkflowStep {
    pub name: Name,
    pub title: Option<String>,
    pub service: Name,
    /// A create or a read.
    pub kind: OperationKind,
    pub undo: Option<Name>,
    pub rejectable: bool,
    /// Its write may stay behind after a failure, like an uploaded file that nothing refers to.
    pub harmless: bool,
    pub keyed: bool,
    pub tag: Option<Tag>,
    pub max_attempts: Option<u32>,
    /// Its write is a row in a program's own database, and needs no request.
    pub local: bool,
}

/// One step of a workflow, or that step's undo. Each runs a retry loop of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Part(NonZeroU8);

impl Part {
    /// Steps are counted from 0.
    pub(crate) const fn step(step: usize) -> Self {
        Self(NonZeroU8::MIN.saturating_add(2 * step as u8))
    }

    pub(crate) const fn undo(step: usize) -> Self {
        Self(Self::step(step).0.saturating_add(1))
    }

    /// The step that it is, or that it takes back.
    pub(crate) const fn step_index(self) -> usize {
        self.index() / 2
    }

    pub(crate) const fn is_undo(self) -> bool {
        self.index() % 2 == 1
    }

    /// From 0 to 63: each step, and then its undo.
    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// A number of seven bits, which is 0 for a plain operation. It names a stream of draws, so it never changes.
    pub(crate) const fn code(part: Option<Self>) -> u8 {
        match part {
            Some(part) => part.0.get(),
            None => 0,
        }
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        NonZeroU8::new(code).map(Self)
    }
}

impl WorkflowStep {
    pub(crate) fn named(name: Name) -> Self {
        Self {
            name,
            title: None,
            service: Name::store(),
            kind: OperationKind::Create,
            undo: None,
            rejectable: true,
            harmless: false,
            keyed: true,
            tag: None,
            max_attempts: None,
            local: false,
        }
    }

    /// Reads a name, a service and an undo, as in `charge, payments, refund`. The last two may be left out.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let mut parts = text.splitn(3, ',').map(str::trim);
        let step = Self::named(Name::of_step(parts.next().unwrap_or_default())?);
        let mut next = || parts.next().filter(|part| !part.is_empty());
        let service = next().map(Name::of_service).transpose()?.unwrap_or(step.service);
        Ok(Self { service, undo: next().map(|undo| Name::of_step(undo_name(undo)?)).transpose()?, ..step })
    }

    pub(crate) fn is_read(&self) -> bool {
        self.kind == OperationKind::Read
    }

    /// What the screen may say of it. This is a user's text.
    pub(crate) fn title(&self) -> &str {
        self.title.as_deref().unwrap_or(self.name.as_str())
    }
}

impl Scenario {
    /// Whether its operations are workflows.
    pub(crate) fn has_steps(&self) -> bool {
        !self.steps.is_empty()
    }

    /// Adds a last step. If there were none, what the operations did becomes the first. An error may leave it half done.
    pub(crate) fn add_step(&mut self, step: WorkflowStep) -> Result<()> {
        if self.program.is_some() {
            return Err(Error::new("the program decides what is called, so add the step to its code"));
        }
        if !self.has_steps() {
            self.make_workflow()?;
        }
        if self.steps.len() == MAX_STEPS {
            return Err(Error::new(format!("a workflow can have at most {MAX_STEPS} steps")));
        }
        let mut names: Vec<_> = self.parts().map(|part| self.part_name(part)).collect();
        [step.name].into_iter().chain(step.undo).try_for_each(|name| claim_name(name, &mut names))?;
        if step.service != Name::store() && !self.service_names().contains(&step.service) {
            self.settings.table_mut(step.service).noun = Some(step.name.to_string());
        }
        self.steps.push(step);
        self.expect = None;
        Ok(())
    }

    fn make_workflow(&mut self) -> Result<()> {
        let name = Name::of_step(self.operations[0].kind.name())?;
        let as_step = |&Operation { service, kind, keyed, tag, max_attempts, .. }: &Operation| WorkflowStep {
            service,
            kind,
            keyed,
            tag,
            max_attempts,
            ..WorkflowStep::named(name)
        };
        let first = as_step(&self.operations[0]);
        if parse_kind(first.kind.name()).is_err() || self.operations.iter().any(|it| as_step(it) != first) {
            return Err(Error::new(
                "steps can be added only if every operation makes the same create or the same read",
            ));
        }
        for line in &mut self.script {
            line.target.step = Some(name);
        }
        self.move_into_step(first);
        Ok(())
    }

    /// Makes its operations workflows of this one step, which now says what they call.
    pub(super) fn move_into_step(&mut self, step: WorkflowStep) {
        for operation in &mut self.operations {
            let Operation { title, account, at, count, every, again, key, .. } = std::mem::take(operation);
            *operation = Operation { title, account, at, count, every, again, key, ..Operation::default() };
        }
        self.steps.push(step);
    }

    /// The step that a part is, or takes back.
    pub(crate) fn step(&self, part: Part) -> &WorkflowStep {
        &self.steps[part.step_index()]
    }

    /// Each step, and then its undo if it has one.
    pub(crate) fn parts(&self) -> impl Iterator<Item = Part> + Clone {
        let parts = self.steps.iter().enumerate();
        parts.flat_map(|(index, step)| [Some(Part::step(index)), step.undo.map(|_| Part::undo(index))]).flatten()
    }

    pub(crate) fn part_name(&self, part: Part) -> Name {
        let step = self.step(part);
        step.undo.filter(|_| part.is_undo()).unwrap_or(step.name)
    }

    /// The key that a step or undo sends, if its operation's own is `key`.
    pub(crate) fn key_of_part(&self, key: &str, part: Part) -> String {
        if key.is_empty() || self.settings.workflow.keys == StepKeys::Shared {
            key.to_owned()
        } else {
            format!("{key}:{}", self.part_name(part))
        }
    }

    pub(crate) fn part_named(&self, name: Name) -> Result<Part> {
        if let Some(part) = self.parts().find(|part| self.part_name(*part) == name) {
            return Ok(part);
        }
        if !self.has_steps() {
            return Err(Error::new(format!(
                "there is no step {}: the scenario has no [[steps]]",
                quote(name.as_str())
            )));
        }
        let names: Vec<_> = self.parts().map(|part| self.part_name(part)).collect();
        Err(unknown("step", name.as_str(), &names.iter().map(Name::as_str).collect::<Vec<_>>()))
    }
}

pub(super) fn read_steps(list: &Node) -> Result<Vec<WorkflowStep>> {
    let (mut steps, mut names) = (Vec::new(), Vec::new());
    for table in list.tables()? {
        if steps.len() == MAX_STEPS {
            return Err(table.error(format!("this is past the limit of {MAX_STEPS} steps")));
        }
        steps.push(read_step(&table, &mut names)?);
    }
    Ok(steps)
}

/// `taken` has the names of the steps and undos so far.
fn read_step(table: &Node, taken: &mut Vec<Name>) -> Result<WorkflowStep> {
    let fields = table.fields(&FIELDS)?;
    let mut new_name = |text: &str| {
        let name = Name::of_step(text)?;
        claim_name(name, taken).map(|()| name)
    };
    let default = WorkflowStep::named(fields.require("name")?.parse(&mut new_name)?);
    let switch = |text: &str| Switch.parse(text);
    let local = fields.parse("local", switch)?.unwrap_or(default.local);
    let of_requests = ["service", "kind", "undo", "rejectable", "keyed", "tag", "max-attempts"];
    if local && let Some(field) = of_requests.into_iter().find_map(|name| fields.get(name)) {
        let name = quote(field.name());
        return Err(field.name_error(format!("a local step is a row in the program's database, so it takes no {name}")));
    }
    let usual_service = if local { Name::of_service(DATABASE)? } else { default.service };
    let step = WorkflowStep {
        local,
        name: default.name,
        title: fields.text("title")?,
        service: fields.parse("service", Name::of_service)?.unwrap_or(usual_service),
        kind: fields.parse("kind", parse_kind)?.unwrap_or(default.kind),
        undo: fields.parse("undo", |text| new_name(undo_name(text)?))?,
        rejectable: fields.parse("rejectable", switch)?.unwrap_or(default.rejectable),
        harmless: fields.parse("harmless", switch)?.unwrap_or(default.harmless),
        keyed: fields.parse("keyed", switch)?.unwrap_or(default.keyed),
        tag: fields.parse("tag", str::parse)?,
        max_attempts: fields.parse("max-attempts", |text| Whole(1, MAX_TRIES).parse(text))?,
    };
    if step.is_read() && step.undo.is_some() {
        return Err(fields.require("undo")?.error("a read writes nothing, so it has no undo"));
    }
    Ok(step)
}

fn claim_name(name: Name, taken: &mut Vec<Name>) -> Result<()> {
    if taken.contains(&name) {
        return Err(Error::new(format!("{} is already the name of a step or an undo", quote(name.as_str()))));
    }
    taken.push(name);
    Ok(())
}

/// `undo = false` must not make an undo that is called "false".
fn undo_name(text: &str) -> Result<&str> {
    if Switch.parse(text).is_ok() || matches!(fold(text).as_str(), "none" | "never") {
        return Err(Error::new("name the request that takes the step back, as in \"refund\", or leave this line out"));
    }
    Ok(text)
}

fn parse_kind(text: &str) -> Result<OperationKind> {
    match fold(text).as_str() {
        "create" => Ok(OperationKind::Create),
        "read" => Ok(OperationKind::Read),
        _ => Err(unknown("kind of step", text, &["create", "read"])),
    }
}
