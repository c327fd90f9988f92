//! A goal that one run must meet.

use std::collections::BTreeMap;
use std::fmt;

use super::goal::{self, Checklist, Item};
use super::latency::{LatencyLimit, Percentile};
use super::timings::{RunCost, Timings};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::input::{Node, Set, Word};
use crate::base::sort;
use crate::base::text::{counted, grouped, listed};
use crate::course::lesson::change::{Change, Changes};
use crate::course::wording;
use crate::engine::event::{Cause, ClientEvent, Event, Kind};
use crate::engine::scenario::syntax::whole_number;
use crate::engine::scenario::{Count, MAX_SEED, OperationId, Problem, Scenario, Span, Time};
use crate::engine::sim::{Observer, Simulator};
use crate::engine::trace::{Counts, Verdict};

/// Limits on the problems, counts and latencies of one run.
#[derive(Debug)]
pub(crate) struct Bound {
    /// How its run differs from the challenge's.
    with: Changes,
    coverage: Coverage,
    forbid: Set<Problem>,
    at_most: BTreeMap<Count, u64>,
    within: Vec<LatencyLimit>,
}

/// What the operations that a bound covers did in one run.
pub(super) struct Measured {
    pub scenario: Scenario,
    /// Of the whole run.
    pub cost: RunCost,
    /// Only the forbidden problems.
    by_operation: Vec<Set<Problem>>,
    counts: Counts,
    latencies: Vec<Option<Span>>,
}

impl Measured {
    fn problems(&self) -> Set<Problem> {
        self.by_operation.iter().copied().fold(Set::EMPTY, Set::union)
    }
}

/// The operations that a bound is about.
#[derive(Clone, Copy, Debug)]
enum Coverage {
    All,
    One(OperationId),
    StartingAfter(Span),
}

impl Bound {
    pub(crate) fn read(table: &Node, scenario: &Scenario) -> Result<Self> {
        let fields = table.fields(&["with", "operation", "after", "forbid", "at-most", "within"])?;
        let existing = |text: &str| whole_number(text, 1, scenario.operation_count() as u64);
        let coverage = match (fields.parse("operation", existing)?, fields.parse("after", Span::parse)?) {
            (None, None) => Coverage::All,
            (Some(number), None) => Coverage::One(OperationId::numbered(number as u32)),
            (None, Some(after)) => Coverage::StartingAfter(after),
            (Some(_), Some(_)) => return Err(table.error("give `operation` or `after`, not both")),
        };
        let read_limit = |(name, node): (String, Node)| match Count::parse(&name) {
            Ok(Count::Operations) => Err(node.name_error("no setting changes how many operations there are")),
            Ok(count) => Ok((count, node.parse(|text| whole_number(text, 0, MAX_SEED))?)),
            Err(error) => Err(node.name_error(error)),
        };
        let limits = fields.get("at-most").map(Node::entries).transpose()?.unwrap_or_default();
        let read_time = |(name, node): (String, Node)| {
            let percentile = Percentile::parse(&name).map_err(|error| node.name_error(error))?;
            Ok(LatencyLimit { percentile, most: node.parse(Span::parse)? })
        };
        let times = fields.get("within").map(Node::entries).transpose()?.unwrap_or_default();
        let bound = Self {
            with: fields.get("with").map(|list| Changes::read(list, scenario)).transpose()?.unwrap_or_default(),
            coverage,
            forbid: fields.get("forbid").map(|list| list.parse_list(Set::parse)).transpose()?.unwrap_or_default(),
            at_most: sort::try_collect_unsorted(limits.into_iter().map(read_limit))?,
            within: times.into_iter().map(read_time).collect::<Result<_>>()?,
        };
        if bound.forbid.is_empty() && bound.at_most.is_empty() && bound.within.is_empty() {
            return Err(table.error("this bound checks nothing: give it `forbid`, `at-most` or `within`"));
        }
        Ok(bound)
    }

    /// Its checklist, with ticks if there is a `run` to grade.
    pub(super) fn goal(&self, scenario: &Scenario, run: Option<&Measured>) -> Checklist {
        let found = run.map(Measured::problems);
        let mut items = goal::items(self.forbid, Set::EMPTY, scenario, found);
        // The limits that follow are on the whole crowd, and not on each operation.
        if let (Coverage::All, true, Some(last)) = (self.coverage, scenario.is_crowd(), items.last_mut()) {
            last.text.push_str(" for every operation");
        }
        items.extend(self.within.iter().map(|limit| Item {
            text: limit.demand(),
            is_met: run.map(|run| limit.excess(&run.latencies, "").is_none()),
        }));
        items.extend(self.at_most.iter().map(|(count, most)| Item {
            text: format!("{} at most {}", verb(*count), amount(*most, *count)),
            is_met: run.map(|run| run.counts[*count] <= *most),
        }));
        let when = self.conditions(scenario).map(|conditions| format!(" when {conditions}")).unwrap_or_default();
        Checklist::new(format!("{}{when}", self.coverage).trim_start(), items)
    }

    /// Its run of a design.
    pub(super) fn run_of(&self, design: &Scenario) -> Result<Scenario> {
        self.with.applied_to(design)
    }

    /// What each bound finds in a design. Neighbours with the same run share one simulation.
    pub(super) fn measure(bounds: &[Self], design: &Scenario, cancel: &Cancel) -> Result<Vec<Measured>> {
        let mut measured = Vec::new();
        for bounds in bounds.chunk_by(|one, next| one.with == next.with) {
            let scenario = bounds[0].run_of(design)?;
            let mut timings = Timings::new(&scenario);
            let mut verdicts: Vec<_> = bounds.iter().map(|it| CoveredVerdict::new(it.coverage, &scenario)).collect();
            Simulator::new(&scenario, cancel)?.run_with(|event| {
                timings.observe(event);
                for verdict in &mut verdicts {
                    verdict.observe(event);
                }
            })?;
            for (bound, CoveredVerdict { mut verdict, is_covered, .. }) in bounds.iter().zip(verdicts) {
                verdict.excuse_the_absent();
                let covered = || (0..is_covered.len()).filter(|operation| is_covered[*operation]);
                measured.push(Measured {
                    scenario: scenario.clone(),
                    cost: timings.cost(),
                    by_operation: covered()
                        .map(|it| verdict.outcomes()[it].problems().intersection(bound.forbid))
                        .collect(),
                    counts: verdict.counts,
                    latencies: covered().map(|it| timings.latencies[it]).collect(),
                });
            }
        }
        Ok(measured)
    }

    /// How the run misses the goal, if it does.
    pub(super) fn breach(&self, run: &Measured) -> Option<String> {
        let (scenario, problems) = (&run.scenario, run.problems());
        let found = match (run.by_operation.iter().filter(|problems| !problems.is_empty()).count(), self.coverage) {
            (0, _) => self.excess(&run.counts).or_else(|| self.slowness(&run.latencies))?,
            (_, Coverage::One(operation)) => format!("operation {operation} is {}", Problem::harm(problems)),
            (1, _) => scenario.describe_problems(problems),
            (harmed, _) => {
                let (harmed, all) = (grouped(harmed), grouped(run.by_operation.len()));
                format!("{harmed} of {all} operations{} are {}", self.coverage.clause(), Problem::harm(problems))
            }
        };
        let conditions = self.conditions(scenario).map(|conditions| format!("when {conditions}, ")).unwrap_or_default();
        Some(wording::sentence(&(conditions + &found)))
    }

    fn excess(&self, counts: &Counts) -> Option<String> {
        let (count, most) = self.at_most.iter().find(|(count, most)| counts[**count] > **most)?;
        let amount = amount(counts[*count], *count);
        Some(format!("the run has {amount}{}, and the limit is {}", self.coverage, grouped(most)))
    }

    fn slowness(&self, latencies: &[Option<Span>]) -> Option<String> {
        self.within.iter().find_map(|limit| limit.excess(latencies, &self.coverage.to_string()))
    }

    /// How its run differs, if it does.
    fn conditions(&self, scenario: &Scenario) -> Option<String> {
        let conditions = self.with.iter().map(|change| match change {
            Change::Place(line) => wording::faults(&[*line], scenario),
            Change::Set(assignment) => format!("{} is {}", assignment.scoped().label(), assignment.value()),
            other => other.value(),
        });
        (!self.with.is_empty()).then(|| listed(conditions, "and"))
    }
}

/// The verdict on the operations that a bound covers.
struct CoveredVerdict {
    coverage: Coverage,
    is_covered: Vec<bool>,
    verdict: Verdict,
}

impl CoveredVerdict {
    fn new(coverage: Coverage, scenario: &Scenario) -> Self {
        Self { coverage, is_covered: vec![false; scenario.operation_count()], verdict: Verdict::new(scenario) }
    }
}

impl Observer for CoveredVerdict {
    fn observe(&mut self, event: &Event) {
        let is_covered = &mut self.is_covered[event.operation.index()];
        if let Kind::Client(_, ClientEvent::Called(Cause::First)) = event.kind {
            *is_covered = self.coverage.covers(event);
        }
        if *is_covered {
            self.verdict.observe(event);
        }
    }
}

/// Follows what is demanded, as in " for operation 2".
impl fmt::Display for Coverage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => Ok(()),
            Self::One(operation) => write!(formatter, " for operation {operation}"),
            Self::StartingAfter(_) => write!(formatter, " for operations{}", self.clause()),
        }
    }
}

impl Coverage {
    /// Follows "operations".
    fn clause(self) -> String {
        match self {
            Self::All | Self::One(_) => String::new(),
            Self::StartingAfter(after) => format!(" that start after {}", after.spoken()),
        }
    }

    /// `first` is an operation's first event.
    fn covers(self, first: &Event) -> bool {
        match self {
            Self::All => true,
            Self::One(operation) => first.operation == operation,
            Self::StartingAfter(after) => first.at > Time::ZERO + after,
        }
    }
}

/// "1 attempt", "2 stored items".
fn amount(number: u64, count: Count) -> String {
    let noun = match count {
        Count::Stored => "stored item",
        Count::Undone => "undone write",
        _ => count.name().trim_end_matches('s'),
    };
    counted(number, noun)
}

fn verb(count: Count) -> &'static str {
    match count {
        Count::Operations | Count::Calls | Count::Attempts | Count::Writes => "make",
        Count::Requests | Count::Emails => "send",
        Count::Replays => "cause",
        Count::Stored | Count::Undone => "end with",
    }
}
