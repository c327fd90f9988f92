//! What `check` found, for people. "Holds" never stands without what was tried.

use std::slice;

use super::check::spaced;
use super::layout::{COMMAND, hanging, page, paragraph, table, title};
use super::rows::Rows;
use crate::analysis::{Caution, Check, Counterexample, Tried};
use crate::cli::output::{BAD, CAUTION, GOOD};
use crate::error::Result;
use crate::input::{Set, Word};
use crate::scenario::settings::Receipts;
use crate::scenario::{Problem, Scenario, Setting, Settings, Sides, Source};
use crate::text::{counted, listed};

const OWN: &str = "the scenario's own script";

pub(crate) fn report(source: &Source, scenario: &Scenario, check: &Check) -> Result<String> {
    let Check { findings, cautions, .. } = check;
    // A command is never wrapped, so that it can be copied.
    let replay = |cause: &str, found: &Counterexample| -> Result<String> {
        let command = source.command("play", Sides::one(&found.on_top_of(&source.scenario)?));
        Ok(format!("{}    {COMMAND}{command}{COMMAND:#}\n", hanging("  ", cause)))
    };

    let mut parts = vec![title(scenario) + &paragraph(&headline(check))];
    let is_placed_too =
        |script: &&Counterexample| findings.counterexamples.iter().any(|found| placement(found) == placement(script));
    let scripted =
        findings.scripted.iter().filter(|script| !is_placed_too(script)).map(|found| (OWN.to_owned(), found));
    let placed = findings.counterexamples.iter().map(|found| (placement(found), found));
    let mut shown: Vec<_> = scripted.chain(placed).collect();
    while let Some(harm) = shown.first().map(|(_, found)| found.forbidden) {
        let alike = shown.extract_if(.., |(_, found)| found.forbidden == harm);
        parts.push(harms(harm) + &alike.map(|(cause, found)| replay(&cause, found)).collect::<Result<String>>()?);
    }
    if let Some(own) = &check.tolerated {
        let harm = named_harms(own.forbidden);
        let remark = format!("{CAUTION}But{CAUTION:#} in the scenario's own run, an operation is {harm}.");
        parts.push(paragraph(&remark) + &replay("That was not forbidden.", own)?);
    }
    for Caution { probe, counterexample: found } in cautions {
        let question = hanging(&format!("{CAUTION}{probe}{CAUTION:#}: "), probe.question());
        let cause = if found.faults().is_empty() { String::new() } else { format!(", after {}", placement(found)) };
        parts.push(question + &replay(&format!("It is {}{cause}.", named_harms(found.forbidden)), found)?);
    }

    let mut facts = what_was_tried(slice::from_ref(scenario), &[check]);
    if check.holds() {
        facts += &fact("Passed", &listed(check.passed.iter(), "and"));
    } else if !findings.counterexamples.is_empty() {
        facts += &fact("Survived", &listed(findings.tried.survived.iter(), "and"));
    }
    parts.push(facts);
    Ok(page(parts))
}

/// The table for `--vary`.
pub(crate) fn comparison(scenario: &Scenario, rows: &Rows<Check>) -> String {
    let cells = |check: &Check| {
        let own = check.tolerated.iter().map(|own| format!("own run {}", listed(own.forbidden.iter(), "and")));
        let doubts: Vec<_> = check.cautions.iter().map(|caution| caution.probe.to_string()).chain(own).collect();
        match check.findings.shortest() {
            Some(found) => {
                let cause = if found.faults().is_empty() { "no fault".to_owned() } else { spaced(found.faults()) };
                vec![format!("{BAD}broken{BAD:#}"), format!("{}, with {cause}", listed(found.forbidden.iter(), "and"))]
            }
            None if check.cautions.is_empty() => vec![format!("{GOOD}holds{GOOD:#}"), doubts.join(", ")],
            None => vec![format!("{CAUTION}caution{CAUTION:#}"), doubts.join(", ")],
        }
    };
    let designs: Vec<_> = rows.0.iter().map(|(combination, _)| combination.applied_to(scenario)).collect();
    let ignores_keys = |design: &Scenario| design.settings.store.receipts == Receipts::None;
    let advice =
        if designs.iter().all(ignores_keys) { "This store keeps no receipts, so no key can help. " } else { "" };
    page([
        title(scenario),
        table(rows.heading(["result", "why"]), rows.cells(cells)),
        what_was_tried(&designs, &rows.results().collect::<Vec<_>>()),
        paragraph(&format!("{advice}To watch a row's runs, check it alone: give its values to --set.")),
    ])
}

fn headline(check: &Check) -> String {
    let most = counted(check.findings.tried.search.max_faults, "fault");
    match (check.findings.shortest(), check.cautions.len()) {
        (Some(Counterexample { struck: 0, .. }), _) => format!("{BAD}Broken{BAD:#} with no fault at all."),
        (Some(found), _) => format!("{BAD}Broken{BAD:#} by {}.", counted(found.struck, "fault")),
        (None, 0) => format!("{GOOD}Holds{GOOD:#} as written, for up to {most}, with no caution."),
        (None, cautions) => {
            format!(
                "Holds as written, for up to {most}, {CAUTION}but with {}{CAUTION:#}.",
                counted(cautions, "caution")
            )
        }
    }
}

fn harms(problems: Set<Problem>) -> String {
    problems.iter().map(|problem| format!("{BAD}{problem}{BAD:#}: {}\n", problem.meaning())).collect()
}

/// "written more than once (duplicate)"
fn named_harms(problems: Set<Problem>) -> String {
    listed(problems.iter().map(|problem| format!("{} ({problem})", problem.meaning())), "and")
}

fn placement(found: &Counterexample) -> String {
    found.scenario.describe_faults(found.faults())
}

/// For one design, or for the rows of a table, which share a script, a seed and a search.
fn what_was_tried(designs: &[Scenario], checks: &[&Check]) -> String {
    let tried: Vec<_> = checks.iter().map(|check| &check.findings.tried).collect();
    let Tried { search, delays, .. } = tried[0];
    let schedules = counted(tried.iter().map(|tried| tried.schedules).sum::<u64>(), "schedule");
    let script = if designs[0].script.is_empty() { "" } else { ", and the scenario's script" };
    let delays = if tried.iter().all(|other| other.delays == *delays) {
        listed(delays.iter().map(|delay| delay.spoken()), "and")
    } else {
        "just past each row's timers".to_owned()
    };
    let if_any = |holds: fn(&Settings) -> bool, text: String| {
        if designs.iter().any(|design| holds(&design.settings)) { text } else { String::new() }
    };
    let all_assumed = || checks.iter().flat_map(|check| &check.assumed);
    let assumed = Setting::all().filter_map(|setting| all_assumed().find(|assumed| assumed.setting == setting));
    [
        fact("Tried", &format!("{schedules} of up to {}{script}", counted(search.max_faults, "fault"))),
        fact("Faults", &members(search.faults)),
        fact("Delays", &delays),
        fact("Forbidden", &members(search.forbid)),
        fact("Set aside", &if_any(Settings::has_chances, "the scenario's chances".to_owned())),
        fact("Timing", &if_any(Settings::has_random_timing, format!("only as seed {} draws it", designs[0].seed))),
        fact("Assumed", &listed(assumed, "and")),
    ]
    .concat()
}

/// Names the set or what it lacks, whichever is shorter.
fn members<W: Word>(set: Set<W>) -> String {
    let [present, absent] = [set, Set::ALL.minus(set)].map(|set| set.iter().map(W::name).collect::<Vec<_>>());
    match absent.len() {
        0 => format!("every {}", W::NOUN),
        few if few < present.len() => format!("every {} but {}", W::NOUN, listed(absent, "and")),
        _ => listed(present, "and"),
    }
}

/// Nothing, if there is nothing to say.
fn fact(label: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { hanging(&format!("{label:<12}"), text) }
}
