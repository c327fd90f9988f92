//! Challenges. Whatever the kind, the learner makes some changes and is given a grade.

mod bound;
mod breaking;
mod dial;
mod fix;
pub(crate) mod goal;
mod hint;
mod interleave;
mod latency;
mod reconcile;
mod sort;
mod timings;
pub(crate) mod workers;

use std::fmt::Debug;

use self::breaking::Break;
pub(crate) use self::breaking::Design;
pub(super) use self::breaking::{placed_faults, requests};
pub(crate) use self::dial::Dial;
use self::fix::Fix;
use self::goal::Checklist;
use self::hint::AuthorsHint;
use self::interleave::Interleave;
use self::reconcile::Reconcile;
use self::sort::Sort;
use self::timings::RunCost;
use self::workers::Board;
use super::lesson::change::{Change, Changes};
use super::lesson::fence::BlockKind;
use super::lesson::prose::Links;
use super::lesson::read::read_text;
use super::lesson::scene::Scene;
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::{Fields, Node};
use crate::base::text::phrase::Phrase;
use crate::engine::scenario::Scenario;

/// Some rules, with the hints, the solution and the replies to wrong answers.
#[derive(Debug)]
pub(crate) struct Challenge {
    pub rules: Box<dyn Rules>,
    /// From a nudge to all but the answer.
    pub hints: Vec<AuthorsHint>,
    pub solution: Changes,
    /// The wrong answers that people give. A presenter plays the first.
    pub wrong_answers: Vec<WrongAnswer>,
}

/// Changes that look right and fail, and what the author says to them.
#[derive(Debug)]
pub(crate) struct WrongAnswer {
    pub entry: Changes,
    pub reply: Phrase,
}

/// What one kind of challenge asks. `changes` are all that the learner has changed so far.
pub(crate) trait Rules: Debug + Send + Sync {
    /// Reads changes that the learner could make too.
    fn read_changes(&self, node: &Node) -> Result<Changes>;

    fn read_solution(&self, fields: &Fields) -> Result<Changes> {
        self.read_changes(fields.require("solution")?)
    }

    /// A line for each thing that [`Self::grade`] checks.
    fn goal(&self) -> Vec<Checklist>;

    fn dials(&self, changes: &Changes) -> Result<Vec<Dial>>;

    /// Those of a worksheet, on which no dial can bring another.
    fn dials_on_paper(&self, _solution: &Changes) -> Result<Vec<Dial>> {
        self.dials(&Changes::default())
    }

    /// The workers, if it has those in place of dials.
    fn board(&self, _changes: &Changes) -> Option<Board> {
        None
    }

    /// What is shown in place of the run, if that is held back until the learner's answer is checked.
    fn design(&self) -> Option<Design> {
        None
    }

    /// The run to watch while working. `evidence` is the run in which the last changes failed.
    fn scene(&self, changes: &Changes, evidence: Option<&Scene>) -> Result<Option<Scene>>;

    fn grade(&self, changes: &Changes, cancel: &Cancel) -> Result<Grade>;

    /// With all that is worth telling a learner, which may take further runs to find out.
    fn grade_in_full(&self, changes: &Changes, _solution: &Changes, cancel: &Cancel) -> Result<Grade> {
        self.grade(changes, cancel)
    }

    /// Every answer that could be given, if they are few enough and worth listing.
    fn designs(&self) -> Result<Option<Vec<Changes>>> {
        Ok(None)
    }

    /// The search that can make it slow, as in "up to 2 faults on 100 operations".
    fn search_size(&self) -> Option<String> {
        None
    }

    /// What is wrong with the challenge itself, for its author.
    fn flaws(&self) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

/// Whether the learner's changes meet the goal, and why.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grade {
    pub passed: bool,
    /// What was tried, and what came of it.
    pub finding: Phrase,
    /// The run that shows it, where one run can.
    pub evidence: Option<Scene>,
    pub appraisal: Option<DesignCost>,
    /// The goal with its ticks, or nothing if none were worked out.
    pub goal: Vec<Checklist>,
}

/// What a passing design costs in the run that broke the starting one, and what it could do without.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DesignCost {
    pub cost: RunCost,
    pub cost_of_solution: RunCost,
    pub unneeded: Changes,
}

/// The most answers to one challenge that are tried for its author.
const MAX_DESIGNS: usize = 1_024;

impl Challenge {
    pub(super) fn read(kind: BlockKind, table: &Node, scenario: &Scenario, links: &Links) -> Result<Self> {
        let names = match kind {
            BlockKind::Break => Break::NAMES,
            BlockKind::Interleave => Interleave::NAMES,
            BlockKind::Reconcile => Reconcile::NAMES,
            BlockKind::Sort => &["tools"],
            _ => Fix::NAMES,
        };
        let fields = table.fields(&[names, &["hints", "tempting"]].concat())?;
        let scenario = Changes::vary(&fields, "with", scenario)?.unwrap_or_else(|| scenario.clone());
        let rules: Box<dyn Rules> = match kind {
            BlockKind::Break => Box::new(Break::read(&fields, scenario)?),
            BlockKind::Interleave => Box::new(Interleave::read(&fields, scenario)?),
            BlockKind::Reconcile => Box::new(Reconcile::read(&fields, scenario)?),
            BlockKind::Sort => Box::new(Sort::read(&fields, scenario, links)?),
            _ => Box::new(Fix::read(&fields, scenario)?),
        };
        let read_wrong_answer = |table: &Node| {
            let fields = table.fields(&["try", "reply"])?;
            let entry = rules.read_changes(fields.require("try")?)?;
            Ok(WrongAnswer { entry, reply: read_text(fields.require("reply")?, links)? })
        };
        Ok(Self {
            hints: fields.each("hints", |node| AuthorsHint::read(node, links, &*rules))?.unwrap_or_default(),
            wrong_answers: fields.each("tempting", read_wrong_answer)?.unwrap_or_default(),
            solution: rules.read_solution(&fields)?,
            rules,
        })
    }

    /// What the author has to say about exactly these wrong changes.
    pub(crate) fn reply_to(&self, changes: &Changes) -> Result<Option<&Phrase>> {
        let described = self.describe(changes)?;
        for wrong_answer in &self.wrong_answers {
            if self.describe(&wrong_answer.entry)? == described {
                return Ok(Some(&wrong_answer.reply));
            }
        }
        Ok(None)
    }

    /// The dials that `changes` have turned, as in "key = per-call", or the moves that they make.
    pub(crate) fn describe(&self, changes: &Changes) -> Result<String> {
        if self.rules.board(changes).is_some() {
            return Ok(changes.iter().map(Change::value).collect());
        }
        let start = self.rules.dials(&Changes::default())?;
        let turned = self.rules.dials(changes)?.into_iter().filter(|dial| dial.is_turned_from(&start));
        Ok(turned.map(|dial| format!("{} = {}", dial.label, dial.value())).collect::<Vec<_>>().join("; "))
    }
}

impl Grade {
    fn new(passed: bool, finding: Phrase, evidence: Option<Scene>) -> Self {
        Self { passed, finding, evidence, appraisal: None, goal: Vec::new() }
    }
}
