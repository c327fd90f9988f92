//! What `check --versus` found, for people.

use anstyle::Style;

use super::text;
use crate::base::error::Result;
use crate::base::input::Set;
use crate::base::text::listed;
use crate::cli::layout::{hanging, page, paragraph, title};
use crate::cli::rows::differences;
use crate::engine::analysis::{Check, Comparison, Finding, Weakness};
use crate::engine::scenario::{Probe, Problem, Scenario, Sides, Source};
use crate::os::output::{BAD, CAUTION, GOOD};

pub(super) fn report(source: &Source, a: &Scenario, b: &Scenario, comparison: &Comparison) -> Result<String> {
    let verdict = |side: &str, check| hanging(side, &text::headline(check));
    let mut parts = vec![
        title(a) + &differences(Sides::two(a, b)),
        own_run(comparison) + &verdict("Side A: ", &comparison.a) + &verdict("Side B: ", &comparison.b),
    ];
    let lists = [
        List { heading: "Cured: only side A has these", style: GOOD, check: &comparison.a, is_open: false },
        List { heading: "Remaining: both sides have these", style: CAUTION, check: &comparison.b, is_open: true },
        List { heading: "New: only side B has these", style: BAD, check: &comparison.b, is_open: true },
    ];
    for (list, findings) in lists.iter().zip([&comparison.cured, &comparison.remaining, &comparison.new]) {
        parts.extend(list.parts(source, findings)?);
    }
    parts.extend(text::how_to_leave_out(&[&comparison.b]));
    parts.extend(text::how_to_accept_all(&comparison.b));
    parts.push(paragraph("For side B:") + &text::facts(b, &comparison.b));
    Ok(page(parts))
}

/// The scenario's own run is usually the incident, so its result comes first.
fn own_run(comparison: &Comparison) -> String {
    let [cured, remaining, new] = [&comparison.cured, &comparison.remaining, &comparison.new].map(|findings| {
        listed(findings.iter().filter(|finding| finding.is_of_own_run()).filter_map(Finding::problem), "and")
    });
    let clauses = [("cures", &cured), ("does not cure", &remaining), ("causes", &new)];
    let clauses = clauses.iter().filter(|(_, problems)| !problems.is_empty());
    let clauses = listed(clauses.map(|(verb, problems)| format!("{verb} {problems}")), "and");
    let (style, sentence) = match (cured.is_empty(), remaining.is_empty() && new.is_empty()) {
        (true, true) => return String::new(),
        (false, true) => (GOOD, "Side B cures the scenario's own run.".to_owned()),
        (none_cured, false) => {
            (if none_cured { BAD } else { CAUTION }, format!("In the scenario's own run, side B {clauses}."))
        }
    };
    paragraph(&format!("{style}{sentence}{style:#}"))
}

struct List<'a> {
    heading: &'a str,
    style: Style,
    /// Of the side whose runs it shows.
    check: &'a Check,
    /// Whether its findings count against side B.
    is_open: bool,
}

impl List<'_> {
    /// The heading, and a part for each problem or question. There are none if there is no finding.
    fn parts(&self, source: &Source, findings: &[Finding]) -> Result<Vec<String>> {
        let Self { heading, style, .. } = self;
        let (mut parts, mut left) = (Vec::new(), findings.iter().collect::<Vec<_>>());
        while !left.is_empty() {
            let first = left.remove(0);
            let is_alike = |other: &mut &Finding| first.problem().is_some() && other.problem() == first.problem();
            parts.push(self.part(source, first, &left.extract_if(.., is_alike).collect::<Vec<_>>())?);
        }
        if let Some(first) = parts.first_mut() {
            first.insert_str(0, &format!("{style}{heading}{style:#}\n{}\n", "─".repeat(heading.len())));
        }
        Ok(parts)
    }

    /// Findings of one problem share a part, and the command of the first.
    fn part(&self, source: &Source, first: &Finding, others: &[&Finding]) -> Result<String> {
        let Finding { weakness, run } = first;
        let acceptance = |probe| if self.is_open { text::how_to_accept(self.check, probe) } else { String::new() };
        let cause = text::cause(self.check, run) + &text::steps_left(run);
        let (problem, cause) = match *weakness {
            Weakness::Question(probe) => {
                return Ok(text::question(source, self.check, probe, run)? + &acceptance(probe));
            }
            Weakness::OwnRun(problem) => (problem, format!("in the scenario's own run: {cause}")),
            Weakness::Faults(problem, _) => (problem, cause),
        };
        let mut part = text::problems(Set::EMPTY.with(problem), run) + &text::replay(source, &cause, run)?;
        part += &text::also_happens(others.iter().map(|other| &other.run));
        if problem == Problem::Unfinished && !self.check.searched.tried.search.forbid.contains(problem) {
            part += &acceptance(Probe::Unfinished);
        }
        Ok(part)
    }
}
