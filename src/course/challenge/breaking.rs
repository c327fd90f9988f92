//! Break it: place faults until a problem appears.

use super::goal::Checklist;
use super::{Dial, Grade, MAX_DESIGNS, Rules, goal};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::{Fields, Node, Set, Word};
use crate::base::text::phrase::Phrase;
use crate::base::text::{counted, listed};
use crate::course::lesson::change::{Change, Changes};
use crate::course::lesson::scene::{Scene, SceneView};
use crate::engine::analysis::Search;
use crate::engine::event::{Kind, Refusal, StoreEvent, TransportEvent};
use crate::engine::scenario::syntax::{Switch, Syntax};
use crate::engine::scenario::{Fault, FaultKind, Problem, Scenario, ScriptLine, Target};
use crate::engine::trace::Trace;

/// Each request is a row on the screen.
const MAX_REQUESTS: usize = 20;

/// A challenge in which the learner places faults to cause a problem.
#[derive(Debug)]
pub(crate) struct Break {
    /// With no faults of its own.
    scenario: Scenario,
    faults: Set<Fault>,
    cause: Problem,
    /// As many faults as the solution has.
    minimum: u32,
    view: SceneView,
    /// Whether the run follows each change. If not, it is seen only when the faults are checked.
    is_live: bool,
}

/// A design to break, with the faults on offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Design {
    pub scenario: Scenario,
    pub faults: Set<Fault>,
}

impl Break {
    pub(crate) const NAMES: &[&str] = &["with", "show", "faults", "cause", "live", "solution"];

    pub(crate) fn read(fields: &Fields, scenario: Scenario) -> Result<Self> {
        if scenario.operation_count() > MAX_REQUESTS {
            let why = format!("a break has a row for each request, so its limit is {MAX_REQUESTS} operations");
            return Err(fields.require("faults")?.name_error(why));
        }
        Ok(Self {
            scenario: scenario.without_faults(),
            faults: fields.require("faults")?.parse_list(Set::parse)?,
            cause: fields.require_as("cause", "the problem to cause, such as \"duplicate\"")?.parse(Problem::parse)?,
            minimum: fields.require("solution")?.items().len() as u32,
            view: fields.parse("show", SceneView::parse)?.unwrap_or(SceneView::Timelines),
            is_live: fields.parse("live", |text| Switch.parse(text))?.unwrap_or(true),
        })
    }

    fn options(&self, target: Target) -> Vec<Change> {
        let faults = [None].into_iter().chain(self.faults.iter().map(Some));
        faults.map(|fault| Change::Place(ScriptLine { target, fault, by: None })).collect()
    }

    fn dial(&self, target: Target, changes: &Changes) -> Dial {
        Dial::new(self.scenario.describe_request(target), self.options(target), 0, changes)
    }

    /// A fault brings a retry, and so another dial.
    fn dials_of_requests_sent(&self, changes: &Changes) -> Result<Vec<Dial>> {
        let run = self.run(changes, &Cancel::default())?;
        Ok(requests(&run).take(MAX_REQUESTS).map(|(target, _)| self.dial(target, changes)).collect())
    }

    fn run(&self, changes: &Changes, cancel: &Cancel) -> Result<Trace> {
        Trace::simulate_unless(changes.applied_to(&self.scenario)?, cancel)
    }
}

impl Rules for Break {
    fn read_changes(&self, list: &Node) -> Result<Changes> {
        let changes = Changes::read(list, &self.scenario)?;
        let is_offered = |change: &Change| match change {
            Change::Place(ScriptLine {
                target: target @ Target { operation: Some(_), request: Some(_), .. }, ..
            }) => self.options(*target).contains(change),
            _ => false,
        };
        if !changes.iter().all(is_offered) {
            return Err(list.error("each of these must put one of `faults` on one request, as in \"1.2=lose-reply\""));
        }
        if !self.is_live {
            let dials = self.dials(&changes)?;
            if !changes.iter().all(|change| dials.iter().any(|dial| dial.setting() == change)) {
                return Err(list.error("with `live = false`, only the first few requests can be given a fault"));
            }
        }
        Ok(changes)
    }

    fn goal(&self) -> Vec<Checklist> {
        let harm = self.scenario.describe_problems(Set::EMPTY.with(self.cause));
        vec![format!("Add faults so that {harm}. Minimum: {}.", counted(self.minimum, "fault")).into()]
    }

    /// While the run is held back the dials never change, since a new one would tell that a fault caused a retry.
    fn dials(&self, changes: &Changes) -> Result<Vec<Dial>> {
        if self.is_live {
            return self.dials_of_requests_sent(changes);
        }
        let (quiet, settings) = (self.run(&Changes::default(), &Cancel::default())?, &self.scenario.settings);
        let each = (self.minimum + 1).min(settings.client.attempts * settings.caller.calls);
        let firsts = requests(&quiet).filter(|(target, _)| target.request == Some(1));
        let targets = firsts.flat_map(|(first, _)| (1..=each).map(move |it| Target { request: Some(it), ..first }));
        Ok(targets.take(MAX_REQUESTS).map(|target| self.dial(target, changes)).collect())
    }

    fn design(&self) -> Option<Design> {
        (!self.is_live).then(|| Design { scenario: self.scenario.clone(), faults: self.faults })
    }

    /// Each operation and step has as many retries as the solution needs of any, so that no row points to the answer.
    fn dials_on_paper(&self, solution: &Changes) -> Result<Vec<Dial>> {
        let (unchanged, cancel) = (Changes::default(), Cancel::default());
        let (quiet, solved) = (self.run(&unchanged, &cancel)?, self.run(solution, &cancel)?);
        let struck = || requests(&solved).filter(|(_, fault)| fault.is_some());
        let most = struck().filter_map(|(target, _)| target.request).max().unwrap_or(1);
        let mut targets = Vec::new();
        for (sent, _) in requests(&quiet).take(MAX_REQUESTS).chain(struck()) {
            for target in (1..=most).map(|request| Target { request: Some(request), ..sent }).chain([sent]) {
                if !targets.contains(&target) {
                    targets.push(target);
                }
            }
        }
        Ok(targets.into_iter().map(|target| self.dial(target, &unchanged)).collect())
    }

    fn scene(&self, changes: &Changes, _: Option<&Scene>) -> Result<Option<Scene>> {
        Ok(Some(Scene::whole(changes.applied_to(&self.scenario)?, self.view)))
    }

    fn grade(&self, changes: &Changes, cancel: &Cancel) -> Result<Grade> {
        let trace = self.run(changes, cancel)?;
        let problems = trace.verdict().map_or(Set::EMPTY, |verdict| verdict.problems());
        let (struck, idle): (Vec<_>, Vec<_>) = placed_faults(&trace).into_iter().partition(|fault| fault.has_struck);
        let (passed, faults) = (problems.contains(self.cause), counted(struck.len(), "fault"));
        let mut finding = match struck.len() {
            used if passed && used <= self.minimum as usize => format!("You used {faults}, which is the minimum."),
            _ if passed => format!("You used {faults}. The minimum is {}.", self.minimum),
            _ if !problems.is_empty() => {
                format!("You caused a different problem: {}.", self.scenario.describe_problems(problems))
            }
            0 => "No fault happened, so nothing went wrong.".to_owned(),
            _ => format!("The design survived {faults}."),
        };
        for PlacedFault { target, fault, .. } in idle {
            let request = self.scenario.describe_request(target);
            finding += &format!(" The {fault} on {request} had no effect, because the store skipped that work.");
        }
        for change in changes.iter().filter(|_| !self.is_live) {
            if let Change::Place(ScriptLine { target, fault: Some(_), .. }) = *change
                && requests(&trace).all(|(sent, _)| sent != target)
            {
                finding += &format!(" The client never sent {}.", self.scenario.describe_request(target));
            }
        }
        Ok(Grade::new(passed, Phrase::plain(finding), self.scene(changes, None)?))
    }

    /// Every way to place the minimum number of faults, or fewer.
    fn designs(&self) -> Result<Option<Vec<Changes>>> {
        // Each design, with the first request that a further fault may go on.
        let mut designs = vec![(Changes::default(), 0)];
        let mut next = 0;
        while let Some((placed, first)) = designs.get(next).cloned() {
            next += 1;
            if placed.iter().count() == self.minimum as usize {
                break;
            }
            for (position, dial) in self.dials_of_requests_sent(&placed)?.iter().enumerate().skip(first) {
                designs.extend(dial.options[1..].iter().map(|fault| (placed.with(fault), position + 1)));
            }
            if designs.len() > MAX_DESIGNS {
                return Ok(None);
            }
        }
        Ok(Some(designs.into_iter().map(|(placed, _)| placed).collect()))
    }

    fn search_size(&self) -> Option<String> {
        (self.minimum > 1).then(|| goal::search_size(self.minimum - 1, &self.scenario))
    }

    fn flaws(&self) -> Result<Vec<String>> {
        let (forbid, delay) = (Set::EMPTY.with(self.cause), Some(self.scenario.settings.fault_length()));
        let search = Search { faults: self.faults, forbid, max_faults: self.minimum.saturating_sub(1), delay };
        let findings = search.shortest(&self.scenario, &Cancel::default())?;
        let shorter = findings.shortest().filter(|found| !found.faults().is_empty());
        let flaw = shorter.map(|found| {
            format!("the solution has more faults than the minimum: {} is enough", listed(found.faults(), "and"))
        });
        Ok(flaw.into_iter().collect())
    }
}

/// In the order in which they left, each with the fault that was placed on it.
pub(in crate::course) fn requests(trace: &Trace) -> impl Iterator<Item = (Target, Option<Fault>)> {
    trace.events().iter().filter_map(|event| {
        let (request, fault) = event.departure()?;
        Some((trace.scenario().target(event.operation, event.part, request.number()), fault))
    })
}

pub(in crate::course) struct PlacedFault {
    target: Target,
    fault: Fault,
    /// A fault in the store's work does nothing to a request that does no work, such as a replay.
    pub has_struck: bool,
}

pub(in crate::course) fn placed_faults(trace: &Trace) -> Vec<PlacedFault> {
    let mut placed: Vec<PlacedFault> = Vec::new();
    for event in trace.events() {
        let (Kind::Transport(request, _) | Kind::Store(request, _)) = event.kind else { continue };
        if request.is_copy() {
            continue;
        }
        let target = trace.scenario().target(event.operation, event.part, request.number());
        if let Kind::Transport(_, TransportEvent::Departed { fault: Some(fault), .. }) = event.kind {
            placed.push(PlacedFault { target, fault, has_struck: false });
        }
        if let Some(on_it) = placed.iter_mut().find(|placed| placed.target == target) {
            on_it.has_struck |= is_effect_of(on_it.fault, event.kind);
        }
    }
    placed
}

/// Whether this event of a request shows that the request's fault has struck.
fn is_effect_of(fault: Fault, event: Kind) -> bool {
    match (fault.kind(), event) {
        (FaultKind::Request(_) | FaultKind::ClientCrash { .. }, _) => true,
        (FaultKind::Reply(_), event) => matches!(event, Kind::Transport(_, TransportEvent::Replied { .. })),
        (FaultKind::SlowWork, event) => matches!(event, Kind::Store(_, StoreEvent::Began { .. })),
        (FaultKind::Store, Kind::Store(_, event)) => match event {
            StoreEvent::Failed(_) | StoreEvent::Crashed(_) | StoreEvent::EmailUnconfirmed => true,
            StoreEvent::Refused(Refusal::Throttled) => fault == Fault::Throttle,
            StoreEvent::Refused(Refusal::Rejected) => fault == Fault::Reject,
            _ => false,
        },
        (FaultKind::Store, _) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::input::Document;

    fn finding(placed: &[&str]) -> String {
        let scenario = Scenario::parse(&Document::new("s", "caller.calls = 2\nclient.attempts = 2")).unwrap();
        let rules = Break {
            scenario,
            faults: Set::ALL,
            cause: Problem::Duplicate,
            minimum: 2,
            view: SceneView::Timelines,
            is_live: true,
        };
        let changes = placed.iter().map(|line| Change::Place(ScriptLine::parse(line).unwrap())).collect();
        rules.grade(&changes, &Cancel::default()).unwrap().finding.to_string()
    }

    #[test]
    fn a_fault_that_never_struck_is_not_counted() {
        for idle in ["error-before-write", "crash-after-write", "slow-write", "reject", "lose-email-reply"] {
            let said = finding(&["1.1=error-after-write", &format!("1.2={idle}")]);
            assert!(
                said.starts_with(&format!("The design survived 1 fault. The {idle} on request 2 had no")),
                "{said}"
            );
        }
        assert_eq!(finding(&["1.1=error-before-write", "1.2=throttle"]), "The design survived 2 faults.");
        assert_eq!(finding(&["1.1=error-after-write", "1.2=lose-reply"]), "You used 2 faults, which is the minimum.");
    }
}
