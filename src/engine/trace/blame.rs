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

    /// In a program with a relay: where its work for this operation was dropped, by a request or a crash.
    fn line_that_lost_it(&self, operation: OperationId) -> Option<Location> {
        let mut reached = FxHashMap::default();
        let (mut request, mut crash, mut change) = (None, None, None);
        for event in &self.events {
            let Kind::Client(call, happened) = event.kind else { continue };
            // The relay is one caller, whichever operation it works for.
            let caller = (call != CallId::RELAY).then_some((event.operation, call));
            let (here, is_own) = (reached.get(&caller).copied(), event.operation == operation);
            match happened {
                ClientEvent::Program(ProgramEvent::Reached(line @ Location { line: 1.., .. })) => {
                    _ = reached.insert(caller, line)
                }
                ClientEvent::Attempted { .. } if caller.is_none() && is_own => request = here,
                ClientEvent::Program(ProgramEvent::Database(
                    DatabaseEvent::Put { .. } | DatabaseEvent::Deleted { .. },
                )) if caller.is_none() => {
                    change = here;
                }
                ClientEvent::Program(ProgramEvent::RelayCrashed) => crash = crash.or(change),
                ClientEvent::Ended { ending: Ending::Crashed, .. } if is_own => crash = crash.or(here),
                _ => {}
            }
        }
        request.or(crash.filter(|_| self.scenario.program.iter().any(Program::has_relay)))
    }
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
