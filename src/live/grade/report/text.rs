//! The report, for a person.

use super::{CaseReport, Cause, Report, Verdict};
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::shell::shell_word;
use crate::base::text::{counted, listed, wrap};
use crate::live::grade::evidence::{WIDTH, explanation, paragraph, stderr_tail};

const MARK_WIDTH: usize = 12;
const NAME_WIDTH: usize = 20;

impl CaseReport {
    /// The result and what was seen, to print as soon as the case ends. A case that is left out has no line.
    pub(crate) fn line(&self) -> Vec<Phrase> {
        let (tone, mark) = match self.verdict {
            Verdict::LeftOut => return Vec::new(),
            Verdict::Pass => (Tone::Good, "pass"),
            Verdict::Fail(_) => (Tone::Bad, "FAIL"),
            Verdict::NotJudged => (Tone::Caution, "not-judged"),
            Verdict::Accepted(_) => (Tone::Faint, "skipped"),
        };
        let mut lead = Phrase::new(tone, format!("{mark:MARK_WIDTH$}")).then(Tone::Strong, &self.name);
        let mut indent = MARK_WIDTH + NAME_WIDTH;
        let mut lines = Vec::new();
        if lead.width() + 2 > indent {
            lines.push(std::mem::take(&mut lead));
            indent = MARK_WIDTH + 2;
        }
        for text in wrap(&self.summary(), WIDTH - indent).into_iter().filter(|text| !text.is_empty()) {
            lines.push(std::mem::take(&mut lead).padded(indent).then(Tone::Plain, text));
        }
        lines.extend((!lead.is_empty()).then_some(lead));
        lines
    }

    pub(super) fn summary(&self) -> String {
        match self.verdict {
            Verdict::Fail(cause) => format!("{cause}: {}", self.why),
            Verdict::Accepted(cause) => format!("{cause} is accepted: {}", self.why),
            Verdict::Pass | Verdict::NotJudged | Verdict::LeftOut => self.why.clone(),
        }
    }

    /// The case in full. `alike` names the other cases that it also explains.
    pub(crate) fn explanation(&self, alike: &[&str]) -> Vec<Phrase> {
        let mut lines = [self.cause_and_advice(alike), self.evidence()].concat();
        if let Some(replay) = &self.replay {
            lines.extend([Phrase::default(), Phrase::new(Tone::Faint, "To run this case again:")]);
            lines.extend(replay.lines().map(Phrase::plain));
        }
        if let Some(lesson) = self.lesson {
            let command = format!("retrylab learn {lesson}");
            lines.extend([Phrase::default(), Phrase::new(Tone::Faint, "The lesson: ").then(Tone::Plain, command)]);
        }
        lines
    }

    /// For `practice`. The advice comes last, so that a small terminal still shows it.
    pub(crate) fn explanation_for_learner(&self) -> Vec<Phrase> {
        [self.evidence(), self.cause_and_advice(&[])].concat()
    }

    fn cause_and_advice(&self, alike: &[&str]) -> Vec<Phrase> {
        let mut sentences = vec![self.why_and_advice()];
        if !alike.is_empty() {
            sentences.push(format!("The same applies to {}.", listed(alike, "and")));
        }
        let result = self.verdict.cause().map_or_else(|| self.verdict.name().to_owned(), |cause| cause.to_string());
        explanation(&format!("{}: {result}", self.name), &sentences.join(" "))
    }

    pub(crate) fn evidence(&self) -> Vec<Phrase> {
        [self.details.clone(), stderr_tail("The command's output ends:", &self.output)].concat()
    }
}

impl Report {
    /// Each kind of failure in full, once, and then the result of the whole run.
    pub(crate) fn conclusion(&self) -> Vec<Phrase> {
        let mut lines = Vec::new();
        let mut untold: Vec<_> = self.cases.iter().filter(|case| case.verdict.blocks()).collect();
        // Harm is explained first.
        untold.sort_by_key(|case| (case.verdict == Verdict::NotJudged, case.verdict == Verdict::Fail(Cause::GaveUp)));
        while let Some(&first) = untold.first() {
            let alike = untold.extract_if(.., |case| case.is_like(first));
            let alike: Vec<_> = alike.map(|case| case.name.as_str()).collect();
            lines.extend(first.explanation(&alike[1..]));
        }
        lines.push(Phrase::default());
        lines.extend(self.notes.iter().flat_map(|note| paragraph(Tone::Plain, note)));
        lines.extend(self.skip_hint());
        lines.push(self.last_line());
        lines
    }

    fn skip_hint(&self) -> Vec<Phrase> {
        let mut names = Vec::new();
        for case in self.cases.iter().filter(|case| case.verdict == Verdict::NotJudged) {
            names.extend(case.skip_name.as_deref().filter(|name| !names.contains(name)));
        }
        if names.is_empty() {
            return Vec::new();
        }
        let flag = Phrase::new(Tone::Code, format!("  --skip {}", shell_word(&names.join(","))));
        vec![Phrase::plain("To leave out the cases that were not judged, add:"), flag]
    }

    fn last_line(&self) -> Phrase {
        let failed = self.count(|verdict| matches!(verdict, Verdict::Fail(_)));
        let counts = [
            (failed, "fail"),
            (self.count(|verdict| verdict == Verdict::NotJudged), "not judged"),
            (self.count(|verdict| verdict == Verdict::Pass), "pass"),
            (self.count(|verdict| matches!(verdict, Verdict::Accepted(_))), "accepted"),
            (self.count(|verdict| verdict == Verdict::LeftOut), "left out"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, result)| format!("{count} {result}"));
        let result = match self.passed() {
            true => Phrase::new(Tone::Good, "Passed"),
            false if failed > 0 => Phrase::new(Tone::Bad, "Failed"),
            false => Phrase::new(Tone::Caution, "Not judged"),
        };
        result.then(Tone::Plain, format!(": {}, of {}.", listed(counts, "and"), counted(self.cases.len(), "case")))
    }
}
