//! Fix it: choose settings that survive every placement of some faults, and keep within bounds.

use super::bound::Bound;
use super::{Dial, Grade, Rules, goal};
use crate::analysis::Search;
use crate::cancel::Cancel;
use crate::course::change::{Change, Changes};
use crate::course::scene::{Scene, SceneView};
use crate::error::Result;
use crate::input::{Fields, Node, Set, Word};
use crate::phrase::Phrase;
use crate::scenario::syntax::{Syntax, Whole};
use crate::scenario::{Problem, Scenario, Setting};
use crate::text::{counted, quote};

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

impl Fix {
    pub(crate) const NAMES: [&str; 5] = ["with", "show", "open", "survive", "bounds"];

    pub(crate) fn read(fields: &Fields, scenario: &Scenario) -> Result<Self> {
        let scenario = Changes::vary(fields, "with", scenario)?.unwrap_or_else(|| scenario.clone());
        let fix = Self {
            dials: read_dials(fields.require("open")?, &scenario)?,
            search: fields.get("survive").map(read_search).transpose()?,
            bounds: fields.each("bounds", |table| Bound::read(table, &scenario))?.unwrap_or_default(),
            view: fields.parse("show", SceneView::parse)?.unwrap_or(SceneView::Timelines),
            scenario,
        };
        if fix.bounds.is_empty() {
            fields.require("survive")?;
        }
        Ok(fix)
    }

    /// Reads changes that the learner could make too.
    pub(crate) fn read_changes(&self, list: &Node) -> Result<Changes> {
        let changes = Changes::read(list, &self.scenario)?;
        let is_offered = |change: &&Change| self.dials.iter().any(|dial| dial.options.contains(change));
        if let Some(change) = changes.iter().find(|change| !is_offered(change)) {
            return Err(list.error(format!("{} is not among the values under [open]", quote(&change.value()))));
        }
        Ok(changes)
    }

    fn failure(&self, finding: String, run: Scenario) -> Grade {
        Grade { passed: false, finding: Phrase::plain(finding), evidence: Some(Scene::whole(run, self.view)) }
    }
}

impl Rules for Fix {
    fn goal(&self) -> Vec<String> {
        let survival = self.search.iter().map(|search| {
            let allowance = goal::allowance(search.max_faults, search.faults);
            // The script is run too, and one that strikes every request asks more than the allowance does.
            let lasting: Vec<_> =
                self.scenario.script.iter().filter(|line| line.target.request.is_none()).copied().collect();
            let or = if lasting.is_empty() {
                String::new()
            } else {
                format!(", or {}", self.scenario.describe_faults(&lasting))
            };
            format!("With {allowance}{or}: {}.", goal::promises(search.forbid, &self.scenario))
        });
        survival.chain(self.bounds.iter().map(|bound| bound.goal(&self.scenario))).collect()
    }

    fn dials(&self, changes: &Changes) -> Result<Vec<Dial>> {
        Ok(self.dials.iter().map(|dial| Dial::new(&dial.label, dial.options.clone(), dial.chosen, changes)).collect())
    }

    fn scene(&self, changes: &Changes, evidence: Option<&Scene>) -> Result<Option<Scene>> {
        let scenario = evidence.map_or(&self.scenario, |evidence| &evidence.scenarios.a);
        // Every dial is set, because the evidence still has the settings that failed in it.
        let settings: Changes = self.dials(changes)?.iter().map(|dial| dial.setting().clone()).collect();
        Ok(Some(Scene::whole(settings.applied_to(scenario)?, self.view)))
    }

    fn search_size(&self) -> Option<String> {
        self.search.map(|search| goal::search_size(search.max_faults, &self.scenario))
    }

    fn grade(&self, changes: &Changes, cancel: &Cancel) -> Result<Grade> {
        let scenario = changes.applied_to(&self.scenario)?;
        let mut runs = self.bounds.len() as u64;
        if let Some(search) = self.search {
            let findings = search.shortest(&scenario, cancel)?;
            if let Some(found) = findings.shortest() {
                let finding = format!(
                    "With {}, an operation is {}.",
                    scenario.describe_faults(found.faults()),
                    Problem::harm(found.forbidden)
                );
                return Ok(self.failure(finding, found.scenario.clone()));
            }
            runs += findings.tried.schedules;
        }
        for bound in &self.bounds {
            let run = bound.with.applied_to(&scenario)?;
            if let Some(breach) = bound.breach(&run, cancel)? {
                return Ok(self.failure(breach, run));
            }
        }
        let finding = match self.search {
            Some(_) => format!("It held in {}, with the faults in every place.", counted(runs, "run")),
            None => "The goal is met.".to_owned(),
        };
        Ok(Grade { passed: true, finding: Phrase::plain(finding), evidence: None })
    }
}

fn read_search(table: &Node) -> Result<Search> {
    let fields = table.fields(&["faults", "max-faults", "allow"])?;
    let usual = Search::default();
    let allowed = fields.get("allow").map(|list| list.parse_list(Set::parse)).transpose()?.unwrap_or_default();
    Ok(Search {
        faults: fields.get("faults").map(|list| list.parse_list(Set::parse)).transpose()?.unwrap_or(usual.faults),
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
        // A dotted name is not tried as a table: the error would look for its line through the whole file.
        match (!name.contains('.')).then(|| node.entries()) {
            Some(Ok(section)) => {
                for (short_name, list) in section {
                    dials.push(read_dial(&format!("{name}.{short_name}"), &list, scenario)?);
                }
            }
            _ => dials.push(read_dial(&name, &node, scenario)?),
        }
    }
    if dials.is_empty() { Err(table.error("no setting is open")) } else { Ok(dials) }
}

fn read_dial(name: &str, list: &Node, scenario: &Scenario) -> Result<Dial> {
    let setting = Setting::named(name).map_err(|error| list.name_error(error))?;
    let read_option = |item: &Node| item.parse_list(|text| setting.assign(text)).map(Change::Set);
    let options: Vec<_> = list.items().iter().map(read_option).collect::<Result<_>>()?;
    let start = Change::Set(setting.assignment(&scenario.settings));
    match options.iter().position(|option| *option == start) {
        Some(start) => Ok(Dial::new(setting.label, options, start, &Changes::default())),
        None => Err(list.error(format!("this list lacks {}, the value that it starts at", quote(&start.value())))),
    }
}
