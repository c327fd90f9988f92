//! What the exam asks about, as `assets/exam.toml` has it.

use std::collections::BTreeMap;

use super::QuestionKind;
use crate::course::change::Change;
use crate::error::{Error, Result};
use crate::input::{Document, Node, Set, Word};
use crate::scenario::{Count, Fault, Problem, Scenario};

const FILE: &str = include_str!("../../../assets/exam.toml");

/// Every subject, and the sentence for each setting that one varies.
#[derive(Debug)]
pub(super) struct Syllabus {
    pub subjects: Vec<Subject>,
    sentences: BTreeMap<String, String>,
}

/// A family of designs that one lesson explains.
#[derive(Debug)]
pub(super) struct Subject {
    pub lesson: String,
    /// All that the answers depend on and that does not vary.
    pub story: String,
    pub scenario: Scenario,
    /// For each setting that varies, its values.
    pub choices: Vec<Vec<Variant>>,
    pub faults: Vec<Fault>,
    pub counts: Vec<Count>,
    /// What a mend must prevent, and a break may cause.
    pub forbid: Set<Problem>,
    pub kinds: Set<QuestionKind>,
}

/// One value of a setting, with the sentence that states it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Variant {
    pub change: Change,
    pub sentence: String,
}

impl Syllabus {
    pub(super) fn built_in() -> Result<Self> {
        let document = Document::new("assets/exam.toml", FILE);
        let fields = Node::root(&document)?.fields(&["sentences", "subjects"])?;
        let sentences =
            fields.require("sentences")?.entries()?.into_iter().map(|(name, node)| Ok((name, node.text()?)));
        let mut syllabus = Self { subjects: Vec::new(), sentences: sentences.collect::<Result<_>>()? };
        syllabus.subjects = fields.each("subjects", |table| syllabus.read_subject(table))?.unwrap_or_default();
        Ok(syllabus)
    }

    pub(super) fn on(&self, lesson: &str) -> Vec<&Subject> {
        self.subjects.iter().filter(|subject| subject.lesson == lesson).collect()
    }

    fn read_subject(&self, table: &Node) -> Result<Subject> {
        let fields = table.fields(&["lesson", "story", "scenario", "vary", "faults", "counts", "allow", "kinds"])?;
        let read_values = |(setting, list): (String, Node)| -> Result<Vec<_>> {
            list.items().iter().map(|item| item.parse(|value| self.variant(&setting, value))).collect()
        };
        let allowed = fields.get("allow").map(|list| list.parse_list(Set::parse)).transpose()?.unwrap_or_default();
        Ok(Subject {
            lesson: fields.require("lesson")?.text()?,
            story: fields.require("story")?.text()?.split_whitespace().collect::<Vec<_>>().join(" "),
            scenario: fields.get("scenario").map(Scenario::read).transpose()?.unwrap_or_default(),
            choices: fields.require("vary")?.entries()?.into_iter().map(read_values).collect::<Result<_>>()?,
            faults: fields.each("faults", |item| item.parse(Fault::parse))?.unwrap_or_default(),
            counts: fields.each("counts", |item| item.parse(Count::parse))?.unwrap_or_default(),
            forbid: Set::ALL.minus(allowed),
            kinds: fields.get("kinds").map(|list| list.parse_list(Set::parse)).transpose()?.unwrap_or(Set::ALL),
        })
    }

    /// The sentence is the value's own, or else the setting's, with the value in place of `{}`.
    fn variant(&self, setting: &str, value: &str) -> Result<Variant> {
        let assignment = format!("{setting}={value}");
        let sentence = self.sentences.get(&assignment).or(self.sentences.get(setting));
        let sentence = sentence.ok_or_else(|| Error::new(format!("there is no sentence for {assignment}")))?;
        Ok(Variant { change: Change::parse(&assignment)?, sentence: sentence.replace("{}", value) })
    }
}
