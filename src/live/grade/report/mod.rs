//! The one verdict and the one report of `proxy`, `grade` and `grade-server`.

mod case;

mod junit;
#[cfg(test)]
mod tests;
mod text;

use serde::Serialize;
use serde_json::{Map, Value};

pub(crate) use self::case::{CaseReport, Cause, Verdict};
use crate::base::error::{Error, Result};
use crate::base::input::Set;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::secrets::hide_learned;
use crate::live::grade::evidence::paragraph;
use crate::os::output;

const JSON_FORMAT: u32 = 2;

/// The cases of one run. Secrets are hidden in everything as it is added.
#[derive(Debug, Serialize)]
pub(crate) struct Report {
    /// As in `grade-server`.
    #[serde(skip)]
    command: &'static str,
    #[serde(skip)]
    accepted: Set<Cause>,
    /// Whether it is printed as it grows.
    #[serde(skip)]
    is_printed: bool,
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    cases: Vec<CaseReport>,
}

impl Report {
    pub(crate) fn new(command: &'static str, accepted: Set<Cause>, is_printed: bool) -> Self {
        Self { command, accepted, is_printed, cases: Vec::new(), notes: Vec::new(), fields: Map::new() }
    }

    /// Adds a case that has just ended. Returns its verdict after `--accept`.
    pub(crate) fn add(&mut self, mut case: CaseReport) -> Result<Verdict> {
        if let Verdict::Fail(cause) = case.verdict
            && self.accepted.contains(cause)
        {
            case.verdict = Verdict::Accepted(cause);
        }
        case.hide_secrets();
        self.print(&case.line())?;
        let verdict = case.verdict;
        self.cases.push(case);
        Ok(verdict)
    }

    /// A paragraph that is only printed, with an empty line after it.
    pub(crate) fn say(&self, text: &str) -> Result<()> {
        self.print(&[paragraph(Tone::Plain, &hide_learned(text)), vec![Phrase::default()]].concat())
    }

    fn print(&self, lines: &[Phrase]) -> Result<()> {
        if self.is_printed { output::print_phrases(lines) } else { Ok(()) }
    }

    /// A remark about the whole run, which is shown above the last line.
    pub(crate) fn note(&mut self, note: &str) {
        self.notes.push(hide_learned(note).into_owned());
    }

    /// A JSON field of the whole run that only one grader has.
    pub(crate) fn field(&mut self, name: &str, value: impl Serialize) {
        self.fields.insert(name.to_owned(), case::to_json(value));
    }

    pub(crate) fn json(&self) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<'a> {
            format: u32,
            passed: bool,
            #[serde(flatten)]
            report: &'a Report,
        }
        Json { format: JSON_FORMAT, passed: self.passed(), report: self }
    }

    /// True if some case was tried, and no case failed or was left without a verdict.
    pub(crate) fn passed(&self) -> bool {
        self.require_tried().is_ok() && !self.cases.iter().any(|case| case.verdict.blocks())
    }

    pub(crate) fn has_failure(&self) -> bool {
        self.cases.iter().any(|case| matches!(case.verdict, Verdict::Fail(_)))
    }

    pub(crate) fn require_tried(&self) -> Result<()> {
        if self.cases.iter().all(|case| case.verdict == Verdict::LeftOut) {
            return Err(Error::new("no case was left to try"));
        }
        Ok(())
    }

    fn count(&self, is_wanted: impl Fn(Verdict) -> bool) -> usize {
        self.cases.iter().filter(|case| is_wanted(case.verdict)).count()
    }
}
