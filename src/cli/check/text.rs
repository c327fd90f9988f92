//! What `check` found, for people. A report always ends with what was tried.

use std::collections::BTreeSet;
use std::slice;

use super::facts::{fact, what_was_tried};
use super::spaced;
use crate::base::error::Result;
use crate::base::input::{Set, Word};
use crate::base::text::{clip, counted, escape, listed};
use crate::cli::layout::{COMMAND, hanging, page, paragraph, table, title};
use crate::cli::rows::Rows;
use crate::engine::analysis::{Caution, Check, Counterexample};
use crate::engine::scenario::settings::Receipts;
use crate::engine::scenario::share;
use crate::engine::scenario::{Fault, Probe, Problem, Scenario, Sides, Source};
use crate::os::output::{BAD, CAUTION, GOOD};

const OWN: &str = "the scenario's own script";

pub(super) fn report(source: &Source, scenario: &Scenario, check: &Check) -> Result<String> {
    let mut parts = vec![title(scenario) + &paragraph(&headline(check))];
    parts.extend(counterexamples(source, check)?);
    parts.extend(how_to_leave_out(&[check]));
    if let Some(own) = check.tolerated().filter(|_| !check.allowed_problems().is_empty()) {
        let cause = "The scenario's own run has this problem, which you did not forbid.";
        parts.push(problems(check.allowed_problems(), own) + &replay(source, cause, own)?);
    }
    for Caution { probe, counterexample } in check.cautions() {
        parts.push(question(source, check, *probe, counterexample)? + &how_to_accept(check, *probe));
    }
    parts.extend(how_to_accept_all(check));
    if let Some(run) = check.superseded() {
        let remark = "The store correctly refuses a write, because another operation has changed the record.";
        let result =
            format!("The refused operation does not succeed{}, and needs no retry.", circumstances(check, run));
        parts.push(hanging("superseded: ", remark) + &replay(source, &result, run)?);
    }
    parts.push(facts(scenario, check));
    Ok(page(parts))
}

/// A part for each set of problems, with the scenario's own script first.
fn counterexamples(source: &Source, check: &Check) -> Result<Vec<String>> {
    let searched = &check.searched;
    let placed: Vec<_> = searched.counterexamples.iter().map(|found| (cause(check, found), found)).collect();
    let is_placed_too = |script: &&Counterexample| placed.iter().any(|(other, _)| *other == cause(check, script));
    let scripted = searched.scripted.as_ref().filter(|script| !is_placed_too(script));
    let scripted = scripted.map(|found| (format!("{OWN}{}", conditions(check, found)), found));
    let mut shown: Vec<_> = scripted.into_iter().chain(placed).collect();
    shown.sort_by_key(|(_, found)| found.is_only_an_unfinished_program());
    let mut parts = Vec::new();
    while let Some((_, first)) = shown.first().cloned() {
        let alike = shown.extract_if(.., |(_, found)| found.forbidden == first.forbidden);
        // One run is enough for each line of a program.
        let mut lines = BTreeSet::new();
        let (runs, repeats): (Vec<_>, Vec<_>) =
            alike.partition(|(_, found)| found.line_at_fault().is_none_or(|line| lines.insert(line)));
        let runs = runs.into_iter().map(|(cause, found)| replay(source, &(cause + &steps_left(found)), found));
        let others = also_happens(repeats.iter().map(|(_, found)| *found));
        parts.push(problems(first.forbidden, first) + &runs.collect::<Result<String>>()? + &others);
    }
    Ok(parts)
}

/// "It also happens with lose-reply, slow-write or 3 combinations of faults.", or nothing if there are no runs.
pub(super) fn also_happens<'a>(runs: impl Iterator<Item = &'a Counterexample>) -> String {
    let (mut causes, mut combinations) = (Vec::new(), 0);
    for run in runs {
        match run.kinds_of_fault().iter().collect::<Vec<_>>()[..] {
            [] => causes.push("no fault".to_owned()),
            [fault] => causes.push(fault.to_string()),
            _ => combinations += 1,
        }
    }
    causes.dedup();
    causes.extend((combinations > 0).then(|| format!("{} of faults", counted(combinations, "combination"))));
    if causes.is_empty() {
        return String::new();
    }
    hanging("  ", &format!("It also happens with {}.", listed(causes, "or")))
}

pub(super) fn facts(scenario: &Scenario, check: &Check) -> String {
    let mut facts = what_was_tried(slice::from_ref(scenario), &[check]);
    if !check.is_broken() {
        facts += &fact("Passed", &listed(check.answers.passed.iter(), "and"));
        facts += &fact("Accepted", &listed(check.accepted().map(|caution| caution.probe), "and"));
    } else if !check.searched.counterexamples.is_empty() {
        let tried = &check.searched.tried;
        facts += &fact("Survived", &listed(tried.survived.intersection(tried.placed).iter(), "and"));
    }
    facts
}

/// The table for `--vary`.
pub(super) fn rows(scenario: &Scenario, rows: &Rows<Check>) -> String {
    let checks: Vec<_> = rows.results().collect();
    let designs: Vec<_> = rows.0.iter().map(|(combination, _)| combination.applied_to(scenario)).collect();
    let ignores_keys = |design: &Scenario| design.services().iter().all(|it| it.store.receipts == Receipts::None);
    let advice =
        if designs.iter().all(ignores_keys) { "This store keeps no receipts, so no key can help. " } else { "" };
    let open = if checks.iter().any(|check| check.cautions().next().is_some()) {
        "An open row is not broken, but it fails the questions that it names. "
    } else {
        ""
    };
    page([
        title(scenario),
        table(rows.heading(["result", "why"]), rows.cells(cells)),
        how_to_leave_out(&checks).unwrap_or_default(),
        what_was_tried(&designs, &checks),
        paragraph(&format!("{advice}{open}To see a row's runs, check it alone: give its values to --set.")),
    ])
}

/// A row's result, and why.
fn cells(check: &Check) -> Vec<String> {
    if let Some(found) = check.searched.shortest() {
        let cause = match found.faults() {
            [] => "no fault".to_owned(),
            _ if check.searched.is_scripted() => OWN.to_owned(),
            faults => spaced(faults),
        };
        let only = if check.searched.only_fault().is_some() { "; no other fault breaks it" } else { "" };
        let why = format!("{}, with {cause}{}{only}", listed(found.forbidden.iter(), "and"), conditions(check, found));
        return vec![format!("{BAD}broken{BAD:#}"), why];
    }
    let result = if check.holds() { format!("{GOOD}holds{GOOD:#}") } else { format!("{CAUTION}open{CAUTION:#}") };
    let mut remarks: Vec<_> = check.cautions().map(|caution| caution.probe.to_string()).collect();
    remarks.extend(check.accepted().map(|caution| format!("{} accepted", caution.probe)));
    remarks.extend(check.allowed_problems().iter().map(|problem| format!("{problem} not forbidden")));
    remarks.extend(check.superseded().map(|_| "a write is superseded".to_owned()));
    vec![result, remarks.join(", ")]
}

pub(super) fn headline(check: &Check) -> String {
    if let Some(found) = check.searched.shortest() {
        let faults = counted(found.struck, "fault");
        let cause = match check.searched.only_fault() {
            _ if found.struck == 0 && found.needs_outage => format!("by {}, with no other fault", outage(found)),
            _ if found.struck == 0 => "with no fault at all".to_owned(),
            _ if check.searched.is_scripted() => format!("by {OWN}, which places {faults}"),
            Some(fault) => format!("by {faults}, and only by {fault}"),
            None => format!("by {faults}"),
        };
        let conditions = if found.struck == 0 { seed(check, found) } else { conditions(check, found) };
        return format!("{BAD}Broken{BAD:#} {cause}{conditions}.");
    }
    let faults = counted(check.searched.tried.search.max_faults, "fault");
    match (check.cautions().count(), check.accepted().count()) {
        (0, 0) => format!("{GOOD}Holds{GOOD:#} for up to {faults}, and no question is open."),
        (0, accepted) => {
            format!("{GOOD}Holds{GOOD:#} for up to {faults}, with {}.", counted(accepted, "accepted risk"))
        }
        (open, _) => {
            let questions = counted(open, "open question");
            format!("{CAUTION}Not passed: {questions}.{CAUTION:#} No placement of up to {faults} breaks the design.")
        }
    }
}

/// A probe's question, its bad answer, and the command that shows it.
pub(super) fn question(source: &Source, check: &Check, probe: Probe, run: &Counterexample) -> Result<String> {
    let names =
        if run.forbidden.is_empty() { String::new() } else { format!(" ({})", listed(run.forbidden.iter(), "and")) };
    let answer = format!("In this run, {}{names}{}.", escape(&run.describe()), circumstances(check, run));
    Ok(hanging(&format!("{CAUTION}{probe}{CAUTION:#}: "), probe.question()) + &replay(source, &answer, run)?)
}

pub(super) fn how_to_accept(check: &Check, probe: Probe) -> String {
    format!("  To accept it, add this to [check]: {}\n", entry("accept", check.accepting([probe])))
}

/// A file can have only one `accept` line, so several questions need a line that has them all.
pub(super) fn how_to_accept_all(check: &Check) -> Option<String> {
    let open: Vec<_> = check.cautions().map(|caution| caution.probe).collect();
    let advice = "Fix the design, or accept the risks that you can take. This accepts all:";
    (open.len() > 1).then(|| paragraph(advice) + &flag_and_entry("accept", check.accepting(open)))
}

/// For the designs that a single kind of fault breaks, if there are any. Any client can crash, so that is never advised.
pub(super) fn how_to_leave_out(checks: &[&Check]) -> Option<String> {
    let faults: Set<Fault> =
        checks.iter().filter_map(|check| check.searched.only_fault()).filter(|it| !it.crashes_client()).collect();
    let advice = format!("If your system cannot have {}, leave it out.", listed(faults.iter(), "or"));
    (!faults.is_empty()).then(|| paragraph(&advice) + &flag_and_entry("except", checks[0].excepting(faults)))
}

fn flag_and_entry<W: Word>(name: &str, values: Set<W>) -> String {
    format!(
        "  With a flag:      {COMMAND}--{name} {values}{COMMAND:#}\n  \
         In the scenario:  {COMMAND}[check]{COMMAND:#}\n{:20}{}\n",
        "",
        entry(name, values)
    )
}

fn entry<W: Word>(name: &str, values: Set<W>) -> String {
    let values: Vec<_> = values.iter().map(|value| format!("\"{}\"", value.name())).collect();
    format!("{COMMAND}{name} = [{}]{COMMAND:#}", values.join(", "))
}

/// A command is never wrapped, so that it can be copied.
pub(super) fn replay(source: &Source, cause: &str, run: &Counterexample) -> Result<String> {
    let command = share::command(source, "play", Sides::one(&run.on_top_of(&source.scenario)?));
    Ok(format!("{}{}    {COMMAND}{command}{COMMAND:#}\n", hanging("  ", cause), line_at_fault(run).unwrap_or_default()))
}

/// "checkout.py:12  reply = post(…)", which an editor's terminal makes a link.
fn line_at_fault(run: &Counterexample) -> Option<String> {
    let (program, at) = (run.scenario.program.as_ref()?, run.line_at_fault()?);
    let shown = |lead: &str, line: u32| {
        let code = clip(program.shown_lines().nth(line as usize - 1)?.trim(), 100);
        Some(format!("    {lead}{}:{line}  {code}\n", escape(program.name())))
    };
    let callers = at.called_from().into_iter().filter_map(|caller| shown("called from ", caller));
    Some(shown("", at.line)? + &callers.collect::<String>())
}

/// Each problem's name, beside its words.
pub(super) fn problems(problems: Set<Problem>, run: &Counterexample) -> String {
    let line = |problem| {
        let words = run.scenario.describe_problems(Set::EMPTY.with(problem));
        hanging(&format!("{BAD}{problem}{BAD:#}: "), &escape(&words))
    };
    problems.iter().map(line).collect()
}

/// ", which leaves charge without ship", for a partial workflow.
pub(super) fn steps_left(run: &Counterexample) -> String {
    match &run.partial {
        Some(steps) if !steps.missing.is_empty() => {
            format!(", which leaves {} without {}", listed(&steps.applied, "and"), listed(&steps.missing, "and"))
        }
        _ => String::new(),
    }
}

/// "lose-reply on request 1, under seed 9"
pub(super) fn cause(check: &Check, run: &Counterexample) -> String {
    if run.faults().is_empty() && run.needs_outage {
        return outage(run) + &seed(check, run);
    }
    run.scenario.describe_faults(run.faults()) + &conditions(check, run)
}

/// ", after lose-reply on request 1", or nothing if the run needs no fault, outage or other seed.
fn circumstances(check: &Check, run: &Counterexample) -> String {
    if run.faults().is_empty() { conditions(check, run) } else { format!(", after {}", cause(check, run)) }
}

/// What a run needs besides its faults.
fn conditions(check: &Check, run: &Counterexample) -> String {
    let outage = if run.needs_outage { format!(", because of {}", outage(run)) } else { String::new() };
    outage + &seed(check, run)
}

fn outage(run: &Counterexample) -> String {
    format!("the outage of {}", run.scenario.settings.outage.lasts.spoken())
}

fn seed(check: &Check, run: &Counterexample) -> String {
    check.searched.other_seed(run).map(|seed| format!(", under seed {seed}")).unwrap_or_default()
}
