//! Find them afterwards: choose a reconciliation job's window.

use super::goal::{Checklist, Item};
use super::{Dial, Grade, Rules};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::{Fields, Node};
use crate::base::text::counted;
use crate::base::text::phrase::Phrase;
use crate::course::lesson::change::{Change, Changes};
use crate::course::lesson::scene::{Scene, SceneView};
use crate::engine::analysis::{Reconciliation, StoredTasks};
use crate::engine::scenario::syntax::{Syntax, Whole};
use crate::engine::scenario::{MAX_OPERATIONS, Scenario, Span};
use crate::engine::trace::Trace;

/// A challenge in which the learner chooses a reconciliation job's window.
#[derive(Debug)]
pub(crate) struct Reconcile {
    scenario: Scenario,
    /// Never empty. It starts at the first.
    windows: Vec<Span>,
    may_miss: usize,
    may_accuse: usize,
}

impl Reconcile {
    pub(crate) const NAMES: &[&str] = &["windows", "may-miss", "may-accuse", "solution"];

    pub(crate) fn read(fields: &Fields, scenario: Scenario) -> Result<Self> {
        let list = fields.require("windows")?;
        let windows: Vec<_> = list.items().iter().map(|item| item.parse(Span::parse)).collect::<Result<_>>()?;
        if windows.is_empty() {
            return Err(list.error("there are no windows to choose from"));
        }
        let allowance = |name| -> Result<_> {
            Ok(fields.parse(name, |text| Whole(0, MAX_OPERATIONS).parse(text))?.unwrap_or(0) as usize)
        };
        Ok(Self { scenario, windows, may_miss: allowance("may-miss")?, may_accuse: allowance("may-accuse")? })
    }

    fn dial(&self, changes: &Changes) -> Dial {
        Dial::new("window", self.windows.iter().copied().map(Change::Window).collect(), 0, changes)
    }

    fn window(&self, changes: &Changes) -> Span {
        self.windows[self.dial(changes).chosen]
    }

    fn checklist(&self, result: Option<Reconciliation>) -> Checklist {
        let find = match self.may_miss {
            0 => "find every duplicate".to_owned(),
            most => format!("find the duplicates (you may miss {most})"),
        };
        let spare = match self.may_accuse {
            0 => "flag no correct row".to_owned(),
            most => format!("flag at most {}", counted(most, "correct row")),
        };
        let (missed, accused) = result.map(|result| (result.missed, result.accused)).unzip();
        let items = [
            Item { text: find, is_met: missed.map(|missed| missed <= self.may_miss) },
            Item { text: spare, is_met: accused.map(|accused| accused <= self.may_accuse) },
        ];
        Checklist::new("", items.into())
    }
}

impl Rules for Reconcile {
    fn read_changes(&self, node: &Node) -> Result<Changes> {
        match node.parse(Span::parse)? {
            window if self.windows.contains(&window) => Ok([Change::Window(window)].into_iter().collect()),
            _ => Err(node.error("this is not among the `windows`")),
        }
    }

    fn goal(&self) -> Vec<Checklist> {
        vec![self.checklist(None)]
    }

    fn dials(&self, changes: &Changes) -> Result<Vec<Dial>> {
        Ok(vec![self.dial(changes)])
    }

    fn scene(&self, changes: &Changes, _: Option<&Scene>) -> Result<Option<Scene>> {
        let scene = Scene::whole(self.scenario.clone(), SceneView::Timelines).ended();
        Ok(Some(Scene { window: Some(self.window(changes)), ..scene }))
    }

    fn grade(&self, changes: &Changes, cancel: &Cancel) -> Result<Grade> {
        let trace = Trace::simulate_unless(self.scenario.clone(), cancel)?;
        let result @ Reconciliation { caught, missed, accused } =
            StoredTasks::whole(&trace).reconcile(self.window(changes));
        let finding = Phrase::plain(format!(
            "The job found {} and missed {missed}. It wrongly flagged {}.",
            counted(caught, "duplicate"),
            counted(accused, "correct row")
        ));
        let passed = missed <= self.may_miss && accused <= self.may_accuse;
        Ok(Grade {
            goal: vec![self.checklist(Some(result))],
            ..Grade::new(passed, finding, self.scene(changes, None)?)
        })
    }

    fn designs(&self) -> Result<Option<Vec<Changes>>> {
        Ok(Dial::every_combination(&self.dials(&Changes::default())?))
    }
}
