//! The line of a program at which a run's problem came about.

use rustc_hash::FxHashMap;

use super::Trace;
use crate::engine::event::{
    CallId, ClientEvent, DatabaseEvent, Ending, Event, Kind, Origin, ProgramEvent, StoreEvent, TransportEvent,
};
use crate::engine::scenario::program::Location;
use crate::engine::scenario::{OperationId, Problem, Program, Told};

impl Trace {
    /// The write that made a duplicate, or else the line on which the program gave its wrong answer or stopped.
    pub(crate) fn line_at_fault(&self) -> Option<Location> {
        self.scenario.program.as_ref()?;
        let verdict = self.verdict()?;
        let operation = verdict.next_problem(OperationId::FIRST)?;
        let problems = verdict.outcome(operation).problems();
        let lines = Lines::of(self.events.iter().filter(|event| event.operation == operation));
        let repeat = lines.repeat.filter(|_| problems.contains(Problem::Duplicate));
        let wrong_answer = match verdict.outcome(operation).told {
            Some(Told::Done) => self.line_that_lost_it(operation).or(lines.first_success),
            _ => lines.last_end,
        };
        repeat.or(wrong_answer).or(lines.last_end)
    }

    /// In a program with a relay: the change that dropped this operation's work, or else the request or the crash.
    fn line_that_lost_it(&self, operation: OperationId) -> Option<Location> {
        let mut reached = FxHashMap::default();
        let (mut relay, mut crash) = (Vec::new(), None);
        for event in &self.events {
            let Kind::Client(call, happened) = event.kind else { continue };
            // The relay is one caller, whichever operation it works for.
            let caller = (call != CallId::RELAY).then_some((event.operation, call));
            let (here, is_own) = (reached.get(&caller).copied(), event.operation == operation);
            let act = match happened {
                ClientEvent::Program(ProgramEvent::Reached(at)) if at.line > 0 => {
                    reached.insert(caller, at);
                    None
                }
                ClientEvent::Ended { ending: Ending::Crashed, .. } if is_own => {
                    crash = crash.or(here);
                    None
                }
                ClientEvent::Attempted { .. } => Some(if is_own { Act::OwnRequest } else { Act::OtherRequest }),
                ClientEvent::Program(ProgramEvent::Database(
                    DatabaseEvent::Put { .. } | DatabaseEvent::Deleted { .. },
                )) => Some(Act::Change),
                _ => None,
            };
            relay.extend(act.zip(here).filter(|_| caller.is_none()));
        }
        let crash = crash.filter(|_| self.scenario.program.iter().any(Program::has_relay));
        let is_change = |(act, _): &&(Act, Location)| *act == Act::Change;
        // A relay that begins with a change takes each row before it sends it.
        let takes_first = relay.iter().take_while(is_change).last();
        let Some(request) = relay.iter().rposition(|(act, _)| *act == Act::OwnRequest) else {
            return crash.or(takes_first.map(|(_, at)| *at));
        };
        let next_changes = relay[request..].iter().skip_while(|it| !is_change(it)).take_while(is_change);
        Some(next_changes.last().or(takes_first).unwrap_or(&relay[request]).1)
    }
}

/// Something that a relay did.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Act {
    /// For the operation that has the problem.
    OwnRequest,
    OtherRequest,
    /// To a row of its database.
    Change,
}

/// Where one operation's calls were, at the moments that can explain a problem.
#[derive(Default)]
struct Lines {
    /// Of the later of the first two writes of a step that were both stored.
    repeat: Option<Location>,
    first_success: Option<Location>,
    last_end: Option<Location>,
}

impl Lines {
    fn of<'a>(events: impl Iterator<Item = &'a Event>) -> Self {
        let mut lines = Self::default();
        // By call, by request and by step, each with its place in the run.
        let (mut reached, mut sent, mut local) = (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        let mut stored: FxHashMap<Origin, (usize, Location)> = FxHashMap::default();
        for (place, event) in events.enumerate() {
            match event.kind {
                Kind::Client(call, ClientEvent::Program(ProgramEvent::Reached(line @ Location { line: 1.., .. }))) => {
                    reached.insert(call, (place, line));
                }
                Kind::Client(call, ClientEvent::Program(ProgramEvent::Database(DatabaseEvent::Wrote))) => {
                    local.extend(reached.get(&call).map(|at| (event.part, *at)));
                }
                Kind::Transport(request, TransportEvent::Departed { call, .. }) => {
                    sent.extend(reached.get(&call).map(|at| (request, *at)));
                }
                Kind::Store(request, StoreEvent::Wrote { .. }) => {
                    let Some(&at) = sent.get(&request).or(local.get(&event.part)) else { continue };
                    let earlier = stored.insert(event.origin(), at);
                    lines.repeat = lines.repeat.or(earlier.map(|earlier| earlier.max(at).1));
                }
                Kind::Store(_, StoreEvent::Undid { .. }) => drop(stored.remove(&event.origin().writer())),
                Kind::Client(call, ClientEvent::Ended { told, .. }) => {
                    lines.last_end = reached.get(&call).map(|(_, line)| *line);
                    lines.first_success = lines.first_success.or(lines.last_end.filter(|_| told == Told::Done));
                }
                _ => {}
            }
        }
        lines
    }
}
