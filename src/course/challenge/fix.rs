//! Fix it: choose settings that survive every placement of some faults, and keep within bounds.

use super::bound::{Bound, Measured};
use super::goal::Checklist;
use super::timings::RunCost;
use super::{DesignCost, Dial, Grade, Rules, goal};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::{Fields, Node, Set, Word};
use crate::base::text::phrase::Phrase;
use crate::base::text::{counted, quote};
use crate::course::lesson::change::{Change, Changes};
use crate::course::lesson::scene::{Scene, SceneView};
use crate::course::wording;
use crate::engine::analysis::{Counterexample, Search};
use crate::engine::scenario::settings::RetryOn;
use crate::engine::scenario::syntax::{Syntax, Whole};
use crate::engine::scenario::{Problem, Scenario, ScopedSetting, Setting};

/// A challenge in which the learner chooses settings to meet a goal.
#[derive(Debug)]
pub(crate) struct Fix {
    scenario: Scenario,
    /// As they stand at the start.
    dials: Vec<Dial>,
    search: Option<Search>,
    bounds: Vec<Bound>,
    view: SceneView,
}

/// All that one design's search and bounds found.
struct Trial {
    design: Scenario,
    counterexample: Option<Counterexample>,
    /// How many runs the search took, if there is one.
    searched: Option<u64>,
    /// One for each bound.
    runs: Vec<Measured>,
}

impl Fix {
    pub(crate) const NAMES: &[&str] = &["with", "show", "open", "survive", "bounds", "solution"];

    pub(crate) fn read(fields: &Fields, scenario: Scenario) -> Result<Self> {
        let fix = Self {
            dials: read_dials(fields.require("open")?, &scenario)?,
            search: fields.get("survive").map(|table| read_search(table, &scenario)).transpose()?,
            bounds: fields.each("bounds", |table| Bound::read(table, &scenario))?.unwrap_or_default(),
            view: fields.parse("show", SceneView::parse)?.unwrap_or(SceneView::Timelines),
            scenario,
        };
        if fix.bounds.is_empty() {
            fields.require("survive")?;
        }
        Ok(fix)
    }

    fn try_design(&self, changes: &Changes, cancel: &Cancel) -> Result<Trial> {
        let design = changes.applied_to(&self.scenario)?;
        let findings = self.search.map(|search| search.shortest(&design, cancel)).transpose()?;
        let counterexample = findings.as_ref().and_then(|findings| findings.shortest()).cloned();
        let searched = findings.map(|findings| findings.tried.schedules);
        Ok(Trial { counterexample, searched, runs: Bound::measure(&self.bounds, &design, cancel)?, design })
    }

    /// The first way in which a design misses the goal, with the run that shows it.
    fn defeat<'a>(&self, Trial { design, counterexample, runs, .. }: &'a Trial) -> Option<(String, &'a Scenario)> {
        let Some(found) = counterexample else {
            return self.bounds.iter().zip(runs).find_map(|(bound, run)| Some((bound.breach(run)?, &run.scenario)));
        };
        let harm = design.describe_problems(found.forbidden);
        let finding = match found.faults() {
            [] => format!("Even with no fault, {harm}."),
            faults => format!("When {}, {harm}.", wording::faults(faults, design)),
        };
        Some((finding, &found.scenario))
    }

    fn judge(&self, trial: &Trial) -> Grade {
        if let Some((finding, run)) = self.defeat(trial) {
            return Grade::new(false, Phrase::plain(finding), Some(Scene::whole(run.clone(), self.view)));
        }
        let finding = match trial.searched {
            Some(runs) => {
                format!("Your design met the goal in all {}.", counted(runs + trial.runs.len() as u64, "run"))
            }
            None => "Your design meets the goal.".to_owned(),
        };
        Grade::new(true, Phrase::plain(finding), None)
    }

    /// The goal, with a tick on each item that a design meets and a cross on the others.
    fn marked_goal(
        &self,
        Trial { design, counterexample, runs, .. }: &Trial,
        cancel: &Cancel,
    ) -> Result<Vec<Checklist>> {
        let mut lines = Vec::new();
        if let Some(search) = self.search {
            let found = match counterexample {
                Some(first) => {
                    let rest = Search { forbid: search.forbid.minus(first.forbidden), ..search };
                    first.forbidden.union(rest.every_problem(design, cancel)?)
                }
                None => Set::EMPTY,
            };
            lines.push(survival_goal(search, design, Some(found)));
        }
        lines.extend(self.bounds.iter().zip(runs).map(|(bound, run)| bound.goal(design, Some(run))));
        Ok(lines)
    }

    /// `run` with every dial set as `changes` have it, since it may have the settings of an earlier design.
    fn redesigned(&self, run: &Scenario, changes: &Changes) -> Result<Scenario> {
        let settings: Changes = self.dials(changes)?.iter().map(|dial| dial.setting().clone()).collect();
        settings.applied_to(run)
    }

    /// The run that breaks the starting design: the step's own, if that does.
    fn breaking_run(&self, cancel: &Cancel) -> Result<Scenario> {
        if let Some(search) = self.search {
            let findings = search.shortest(&self.scenario, cancel)?;
            if let Some(found) = findings.scripted.as_ref().or(findings.shortest()) {
                return Ok(found.scenario.clone());
            }
        }
        // The starting design fails, so the last bound is known to break it if no other does.
        let Some((last, earlier)) = self.bounds.split_last() else { return Ok(self.scenario.clone()) };
        let runs = Bound::measure(earlier, &self.scenario, cancel)?;
        let broken = earlier.iter().zip(&runs).find(|(bound, run)| bound.breach(run).is_some());
        broken.map_or(last, |(bound, _)| bound).run_of(&self.scenario)
    }

    /// The changes that a passing design passes without, all of them together. What it simulates joins `runs`.
    fn unneeded(&self, changes: &Changes, runs: &mut Vec<Measured>, cancel: &Cancel) -> Result<Changes> {
        let is_start = |change: &Change| self.dials.iter().any(|dial| dial.setting() == change);
        let mut needed: Changes = changes.iter().filter(|change| !is_start(change)).cloned().collect();
        let mut unneeded = Changes::default();
        for change in needed.clone().iter() {
            let others: Changes = needed.iter().filter(|other| *other != change).cloned().collect();
            if others.is_empty() {
                break;
            }
            let trial = self.try_design(&others, cancel)?;
            if self.defeat(&trial).is_none() {
                needed = others;
                unneeded.add(change.clone());
            }
            runs.extend(trial.runs);
        }
        Ok(unneeded)
    }
}

impl Rules for Fix {
    fn read_changes(&self, list: &Node) -> Result<Changes> {
        let changes = Changes::read(list, &self.scenario)?;
        let is_offered = |change: &&Change| self.dials.iter().any(|dial| dial.options.contains(change));
        if let Some(change) = changes.iter().find(|change| !is_offered(change)) {
            return Err(list.error(format!("{} is not among the values under [open]", quote(&change.value()))));
        }
        Ok(changes)
    }

    fn goal(&self) -> Vec<Checklist> {
        let survival = self.search.map(|search| survival_goal(search, &self.scenario, None));
        survival.into_iter().chain(self.bounds.iter().map(|bound| bound.goal(&self.scenario, None))).collect()
    }

    fn dials(&self, changes: &Changes) -> Result<Vec<Dial>> {
        Ok(self.dials.iter().map(|dial| Dial::new(&dial.label, dial.options.clone(), dial.chosen, changes)).collect())
    }

    fn scene(&self, changes: &Changes, evidence: Option<&Scene>) -> Result<Option<Scene>> {
        let scenario = evidence.map_or(&self.scenario, |evidence| &evidence.scenarios.a);
        Ok(Some(Scene::whole(self.redesigned(scenario, changes)?, self.view)))
    }

    fn designs(&self) -> Result<Option<Vec<Changes>>> {
        Ok(Dial::every_combination(&self.dials))
    }

    fn search_size(&self) -> Option<String> {
        self.search.map(|search| goal::search_size(search.max_faults, &self.scenario))
    }

    fn grade(&self, changes: &Changes, cancel: &Cancel) -> Result<Grade> {
        Ok(self.judge(&self.try_design(changes, cancel)?))
    }

    fn grade_in_full(&self, changes: &Changes, solution: &Changes, cancel: &Cancel) -> Result<Grade> {
        let mut trial = self.try_design(changes, cancel)?;
        let grade = Grade { goal: self.marked_goal(&trial, cancel)?, ..self.judge(&trial) };
        if !grade.passed {
            return Ok(grade);
        }
        let unneeded = self.unneeded(changes, &mut trial.runs, cancel)?;
        let broken = self.breaking_run(cancel)?;
        let (run, solved) = (self.redesigned(&broken, changes)?, self.redesigned(&broken, solution)?);
        let cost_of = |run: &Scenario| {
            let is_it = |it: &&Measured| it.scenario.settings == run.settings && it.scenario.script == run.script;
            trial.runs.iter().find(is_it).map_or_else(|| RunCost::of(run, cancel), |known| Ok(known.cost))
        };
        let cost = cost_of(&run)?;
        let cost_of_solution = if solved == run { cost } else { cost_of(&solved)? };
        let appraisal = Some(DesignCost { cost, cost_of_solution, unneeded });
        Ok(Grade { evidence: Some(Scene::whole(run, self.view)), appraisal, ..grade })
    }
}

/// `found` has the problems that the search can cause, once it has run.
fn survival_goal(search: Search, scenario: &Scenario, found: Option<Set<Problem>>) -> Checklist {
    let mut condition = format!("with {}", goal::allowance(search.max_faults, search.faults));
    // The script is run too, and one that strikes every request asks more than the allowance does.
    let lasting: Vec<_> = scenario.script.iter().filter(|line| line.target.request.is_none()).copied().collect();
    if !lasting.is_empty() {
        condition += &format!(", and also when {}", wording::faults(&lasting, scenario));
    }
    Checklist::new(&condition, goal::items(search.forbid, search.faults, scenario, found))
}

fn read_search(table: &Node, scenario: &Scenario) -> Result<Search> {
    let fields = table.fields(&["faults", "max-faults", "allow"])?;
    let usual = Search::usual(scenario);
    let allowed = fields.get("allow").map(|list| list.parse_list(Set::parse)).transpose()?.unwrap_or_default();
    Ok(Search {
        faults: fields
            .get("faults")
            .map(|list| list.parse_list(Set::parse))
            .transpose()?
            .unwrap_or(goal::default_faults(scenario)),
        max_faults: fields.parse("max-faults", |text| Whole(1, 9).parse(text))?.unwrap_or(usual.max_faults),
        // Unlike `retrylab check`, this forbids `unfinished` too, or never retrying would pass.
        forbid: Set::ALL.minus(allowed),
        ..usual
    })
}

/// `client.key = […]` is a table in a table to TOML, and `"client.key" = […]` is not.
fn read_dials(table: &Node, scenario: &Scenario) -> Result<Vec<Dial>> {
    let mut dials = Vec::new();
    for (name, node) in table.entries()? {
        add_dials(&mut dials, &name, &node, scenario)?;
    }
    if dials.is_empty() { Err(table.error("no setting is open")) } else { Ok(dials) }
}

fn add_dials(dials: &mut Vec<Dial>, name: &str, node: &Node, scenario: &Scenario) -> Result<()> {
    // A whole name is not tried as a table: the error would look for its line through the whole file.
    let is_whole = name.contains('.') && (!name.starts_with("services.") || ScopedSetting::named(name).is_ok());
    match (!is_whole).then(|| node.entries()) {
        Some(Ok(entries)) => {
            for (rest, node) in entries {
                add_dials(dials, &format!("{name}.{rest}"), &node, scenario)?;
            }
        }
        _ => dials.push(read_dial(name, node, scenario)?),
    }
    Ok(())
}

fn read_dial(name: &str, list: &Node, scenario: &Scenario) -> Result<Dial> {
    let setting = ScopedSetting::named(name).map_err(|error| list.name_error(error))?;
    if let Some(service) = setting.service {
        scenario.check_service(service).map_err(|error| list.name_error(error))?;
    }
    let read_option = |item: &Node| item.parse_list(|text| setting.assign(text)).map(Change::Set);
    let options: Vec<_> = list.items().iter().map(read_option).collect::<Result<_>>()?;
    let start = Change::Set(setting.assignment(&scenario.settings));
    // A lesson that says nothing of refused connections spells the default `retry-on` without `unsent`.
    let mut unaware = scenario.settings.clone();
    if !scenario.is_given(Setting::CLIENT_RETRY_ON) {
        unaware.client.retry_on = unaware.client.retry_on.without(RetryOn::Unsent);
    }
    let place = |start: &Change| options.iter().position(|option| option == start);
    match place(&start).or_else(|| place(&Change::Set(setting.assignment(&unaware)))) {
        Some(start) => Ok(Dial::new(setting.label(), options, start, &Changes::default())),
        None => Err(list.error(format!(
            "this list must include {}, which is the setting's value at the start",
            quote(&start.value())
        ))),
    }
}
