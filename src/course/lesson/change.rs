//! The small changes that a lesson, or a learner, makes to a scenario.

use crate::base::error::Result;
use crate::base::input::{Fields, Node, fold};
use crate::course::challenge::workers::WorkerMove;
use crate::engine::scenario::{Assignment, Fault, OperationId, Scenario, ScriptLine, Span, Tag};

/// One thing that a lesson or a learner alters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Set(Assignment),
    Place(ScriptLine),
    Tag(OperationId, Option<Tag>),
    /// How far apart two writes may be for the reconciliation job to call them one.
    Window(Span),
    /// All of the moves that two workers have been given.
    Schedule(Vec<WorkerMove>),
}

/// A list of changes, with at most one to each thing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Changes(Vec<Change>);

impl Change {
    /// Reads what `--set` or `--fault` takes.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let folded = fold(text);
        if folded.starts_with(|first: char| first.is_ascii_digit()) || folded.starts_with("all") {
            ScriptLine::parse(text).map(Self::Place)
        } else {
            Assignment::parse(text).map(Self::Set)
        }
    }

    /// The new value alone.
    pub(crate) fn value(&self) -> String {
        match self {
            Self::Set(assignment) => assignment.value().to_owned(),
            Self::Place(line) => line.fault_name().to_owned(),
            Self::Tag(_, tag) => tag.map_or_else(|| "untagged".to_owned(), |tag| tag.to_string()),
            Self::Window(window) => window.to_string(),
            Self::Schedule(moves) => moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
        }
    }

    /// What the setting or the fault does.
    pub(crate) fn meaning(&self) -> Option<&'static str> {
        match self {
            Self::Set(assignment) => Some(assignment.setting.help),
            Self::Place(line) => line.fault.map(Fault::meaning),
            Self::Tag(..) | Self::Window(_) | Self::Schedule(_) => None,
        }
    }

    fn overrides(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Set(one), Self::Set(other)) => one.scoped() == other.scoped(),
            (Self::Place(one), Self::Place(other)) => one.target == other.target,
            (Self::Tag(one, _), Self::Tag(other, _)) => one == other,
            (Self::Window(_), Self::Window(_)) | (Self::Schedule(_), Self::Schedule(_)) => true,
            _ => false,
        }
    }

    fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        match self {
            Self::Set(assignment) => scenario.try_set(assignment)?,
            Self::Place(line) => scenario.place(*line)?,
            Self::Tag(tool, tag) => {
                let operation = &mut scenario.operations[tool.index()];
                operation.tag = *tag;
                // Nobody sends a key to a tool that is said to need none.
                operation.keyed &= *tag == Some(Tag::Keyable);
            }
            Self::Window(_) | Self::Schedule(_) => {}
        }
        Ok(())
    }
}

impl Changes {
    /// Reads a list of changes, each of which can be made to `scenario`.
    pub(crate) fn read(list: &Node, scenario: &Scenario) -> Result<Self> {
        let possible = |text: &str| {
            let change = Change::parse(text)?;
            change.apply(&mut scenario.clone())?;
            Ok(change)
        };
        list.items().iter().map(|item| item.parse(possible)).collect()
    }

    /// `scenario` with the changes in the list `name`, if there is one.
    pub(crate) fn vary(fields: &Fields, name: &str, scenario: &Scenario) -> Result<Option<Scenario>> {
        fields.get(name).map(|list| Self::read(list, scenario)?.applied_to(scenario)).transpose()
    }

    pub(crate) fn add(&mut self, change: Change) {
        self.0.retain(|earlier| !change.overrides(earlier));
        self.0.push(change);
    }

    pub(crate) fn with(&self, change: &Change) -> Self {
        self.iter().chain([change]).cloned().collect()
    }

    pub(crate) fn schedule(&self) -> &[WorkerMove] {
        match self.0.as_slice() {
            [Change::Schedule(moves)] => moves,
            _ => &[],
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Change> {
        self.0.iter()
    }

    pub(crate) fn contains(&self, change: &Change) -> bool {
        self.0.contains(change)
    }

    /// In any order.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.iter().all(|change| other.contains(change))
    }

    pub(crate) fn applied_to(&self, scenario: &Scenario) -> Result<Scenario> {
        let mut changed = scenario.clone();
        for change in &self.0 {
            change.apply(&mut changed)?;
        }
        Ok(changed)
    }
}

impl FromIterator<Change> for Changes {
    fn from_iter<I: IntoIterator<Item = Change>>(all: I) -> Self {
        let mut changes = Self::default();
        for change in all {
            changes.add(change);
        }
        changes
    }
}
