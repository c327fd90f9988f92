//! A user's program as the client: its workers, and what each of their actions does in the run.

mod database;
mod queries;
mod relay;
mod requests;
#[cfg(test)]
mod tests;

use std::sync::{Arc, MutexGuard};

use rustc_hash::FxHashMap;

use self::database::Database;
use self::relay::Relay;
use super::call::{CallPhase, CallRef};
use super::{Observer, Run, Stopped, Timer};
use crate::base::error::{Error, Result};
use crate::base::input::unknown;
use crate::base::text::{clip, grouped, quote};
use crate::engine::event::{CallId, ClientEvent, Ending, Origin, Pause, ProgramEvent, TextId};
use crate::engine::scenario::program::{Action, Behaviour, History, Input, Job, Location, Raised, Step, Write};
use crate::engine::scenario::{CrashPlace, Name, OperationId, Part, Program, Scenario, Span, Told};

/// A call that takes more actions than this is taken never to end.
const MAX_ACTIONS: u32 = 20_000;
/// Where each new step means running everything before it again.
const MAX_ACTIONS_ANSWERED_LATER: u32 = 1_000;
/// Of a text that is only shown.
const WIDEST_TEXT: usize = 200;

/// The program, and the names by which it knows the scenario.
#[derive(Debug)]
pub(super) struct ProgramPlan {
    program: Program,
    jobs: Vec<Job>,
    operations: FxHashMap<String, OperationId>,
    parts: Vec<(Name, Part)>,
    local_steps: Vec<bool>,
    seed: u64,
    max_actions: u32,
}

/// All that a run of a program keeps.
pub(super) struct Execution<'a> {
    plan: &'a ProgramPlan,
    behaviour: MutexGuard<'a, Behaviour>,
    workers: Vec<Worker>,
    database: Database,
    relay: Relay,
    texts: Texts,
    /// How many crash points each operation has passed at each place.
    crash_points: FxHashMap<(OperationId, CrashPlace), u32>,
    /// How many writes of local steps are committed.
    local_rows: u32,
    stopped: Option<Stopped>,
}

/// The texts that a run's events name.
#[derive(Clone, Debug, Default)]
pub(crate) struct Texts {
    pub keys: Interned,
    pub others: Interned,
}

/// Distinct texts, numbered in order of first sight.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interned(FxHashMap<String, u32>, Vec<String>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct WorkerId(u32);

/// One process of the program. It loads the file once, and takes one call at a time.
struct Worker {
    history: History,
    state: WorkerState,
    has_loaded: bool,
    /// The call, or the round of the relay, that it has or last had.
    call: CallRef,
    /// The call to which its last request belongs.
    request: CallRef,
    /// `None` in a round of the relay.
    job: Option<OperationId>,
    actions: u32,
    /// How many requests of each origin this call has sent.
    attempts: Vec<(Origin, u32)>,
}

enum WorkerState {
    Idle,
    Running,
    /// It gets this input when its timer fires.
    Sleeping(Input),
    /// It tries this step again when its timer fires.
    Blocked(Arc<Step>),
    Crashed,
}

/// The input that an action gives at once. With `None` the worker waits, or its call is over.
type Performed = Result<Option<Input>>;

impl ProgramPlan {
    pub(super) fn of(scenario: &Scenario) -> Option<Self> {
        let program = scenario.program.clone()?;
        let jobs: Vec<_> = scenario.jobs().collect();
        Some(Self {
            program,
            operations: jobs.iter().enumerate().map(|(at, job)| (job.id.clone(), OperationId::at_index(at))).collect(),
            jobs,
            parts: scenario.parts().map(|part| (scenario.part_name(part), part)).collect(),
            local_steps: scenario.steps.iter().map(|step| step.local).collect(),
            seed: scenario.seed,
            max_actions: MAX_ACTIONS,
        })
    }

    pub(super) fn reseed(&mut self, seed: u64) {
        self.seed = seed;
    }

    pub(super) fn limit_actions(&mut self, most: u32) {
        self.max_actions = most;
    }

    /// What an action is about. Only `db.write` is for a local step.
    fn origin(&self, Write(name, job): &Write, is_local: bool) -> Result<Origin> {
        let named = Name::of_step(name).ok().and_then(|name| self.parts.iter().find(|(known, _)| *known == name));
        let Some(&(name, part)) = named else {
            return Err(unknown("step", name, &self.parts.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>()));
        };
        let name = || quote(name.as_str());
        match (self.local_steps[part.step_index()], is_local, self.operations.get(job)) {
            (true, false, _) => Err(Error::new(format!("{} is a local step: write it with db.write", name()))),
            (false, true, _) => Err(Error::new(format!("{} is not a local step: send it with post", name()))),
            (.., None) => {
                Err(Error::new(format!("no job has the id {}: give a job's own id, as in job.id", quote(job))))
            }
            (.., Some(&operation)) => Ok(Origin { operation, part: Some(part) }),
        }
    }
}

impl<'a> Execution<'a> {
    pub(super) fn new(plan: &'a ProgramPlan) -> Self {
        let (workers, database, relay, texts, crash_points) = Default::default();
        let behaviour = plan.program.begin_run();
        Self { plan, behaviour, workers, database, relay, texts, crash_points, local_rows: 0, stopped: None }
    }

    pub(super) fn finish(self) -> Result<Texts, Stopped> {
        self.stopped.map_or(Ok(self.texts), Err)
    }

    fn text(&mut self, text: &str) -> TextId {
        TextId(self.texts.others.number(text))
    }

    /// `None` once the run has been stopped.
    fn next_step(&mut self, id: WorkerId, input: Input) -> Option<Arc<Step>> {
        if self.stopped.is_some() {
            return None;
        }
        let (program, worker) = (&self.plan.program, &mut self.workers[id.0 as usize]);
        let most = if self.behaviour.answers_later() { MAX_ACTIONS_ANSWERED_LATER } else { MAX_ACTIONS };
        let most = most.min(self.plan.max_actions);
        self.stopped = Some(match program.advance(&mut self.behaviour, (worker.history, input)) {
            Ok(Some((history, step))) if worker.actions < most => {
                (worker.history, worker.actions) = (history, worker.actions + 1);
                return Some(step);
            }
            Ok(Some((_, step))) => {
                let message = format!("this call never ends: it was stopped here, after {} actions", grouped(most));
                Stopped::Endless(program.error(step.line, message))
            }
            Ok(None) => Stopped::Unanswered,
            Err(error) => Stopped::Program(error),
        });
        None
    }
}

impl Interned {
    pub(crate) fn number(&mut self, text: &str) -> u32 {
        if let Some(number) = self.0.get(text) {
            return *number;
        }
        self.0.insert(text.to_owned(), self.1.len() as u32);
        self.1.push(text.to_owned());
        self.1.len() as u32 - 1
    }

    pub(crate) fn into_list(self) -> Vec<String> {
        self.1
    }
}

impl<'a, O: Observer> Run<'a, O> {
    fn execution(&mut self) -> &mut Execution<'a> {
        self.program.as_deref_mut().expect("only a program has workers")
    }

    fn worker(&mut self, id: WorkerId) -> &mut Worker {
        &mut self.execution().workers[id.0 as usize]
    }

    /// Gives a call, or with no `job` a round of the relay, to the first free worker or else to a new one.
    #[inline(never)]
    pub(super) fn begin_program(&mut self, call: CallRef, job: Option<OperationId>) {
        let workers = &mut self.execution().workers;
        let free = workers.iter().position(|worker| matches!(worker.state, WorkerState::Idle));
        let history = free.map(|free| workers[free].history).unwrap_or_default();
        let worker = Worker {
            history,
            state: WorkerState::Running,
            has_loaded: free.is_some(),
            call,
            request: call,
            job,
            actions: 0,
            attempts: Vec::new(),
        };
        let id = WorkerId(free.unwrap_or(workers.len()) as u32);
        match free {
            Some(free) => workers[free] = worker,
            None => workers.push(worker),
        }
        self.calls[call].worker = id;
        let input = if free.is_some() { self.invocation(id) } else { Input::Start };
        self.resume(id, input);
    }

    /// A worker's sleep is over, or the transaction that it waited for.
    #[inline(never)]
    pub(super) fn wake_worker(&mut self, call: CallRef) {
        let id = self.calls[call].worker;
        let input = match std::mem::replace(&mut self.worker(id).state, WorkerState::Running) {
            WorkerState::Sleeping(input) => Some(input),
            WorkerState::Blocked(step) => self.perform_or_stop(id, &step, Self::retry_query),
            WorkerState::Idle | WorkerState::Running | WorkerState::Crashed => None,
        };
        input.into_iter().for_each(|input| self.resume(id, input));
    }

    /// Its memory and its open transaction are gone, and nothing that it does next has any effect.
    #[inline(never)]
    pub(super) fn crash_worker(&mut self, id: WorkerId) {
        let Worker { call, job, .. } = *self.worker(id);
        self.worker(id).state = WorkerState::Crashed;
        self.abandon_request(id);
        self.end_transaction(id);
        match job {
            Some(_) => self.end_call(call, Told::Unknown, None, Ending::Crashed),
            None => {
                self.tell(id, ProgramEvent::RelayCrashed);
                self.end_round(id, false);
            }
        }
    }

    /// Nothing is left to happen, so a call that still waits will wait for ever. Says whether that starts more work.
    #[inline(never)]
    pub(super) fn give_up_on_hung_calls(&mut self) -> bool {
        let Some(Execution { workers, stopped: None, .. }) = self.program.as_deref() else { return false };
        let is_waiting = |worker: &&Worker| matches!(worker.state, WorkerState::Running | WorkerState::Blocked(_));
        let hung = workers.iter().filter(is_waiting).filter(|worker| self.calls[worker.call].phase != CallPhase::Over);
        let hung: Vec<_> = hung.filter(|worker| worker.job.is_some()).map(|worker| worker.call).collect();
        for call in &hung {
            self.end_call(*call, Told::Unknown, None, Ending::Hung);
        }
        !hung.is_empty()
    }

    /// Runs a worker until it has to wait.
    fn resume(&mut self, id: WorkerId, input: Input) {
        let mut next = Some(input);
        while let Some(input) = next
            && let Some(step) = self.execution().next_step(id, input)
        {
            next = self.perform_or_stop(id, &step, Self::perform);
        }
    }

    fn perform_or_stop(
        &mut self,
        id: WorkerId,
        step: &Arc<Step>,
        perform: fn(&mut Self, WorkerId, &Arc<Step>) -> Performed,
    ) -> Option<Input> {
        perform(self, id, step).unwrap_or_else(|error| {
            let is_loading = !self.worker(id).has_loaded;
            let Execution { plan: ProgramPlan { program, .. }, stopped, .. } = self.execution();
            let mut error = program.error(step.line, error);
            if let Action::Error(_, traceback) = &step.action
                && traceback.len() > 1
            {
                let frame = |(line, function): &(u32, String)| {
                    format!("line {line}, in {function}: {}", program.line(*line).unwrap_or_default().trim())
                };
                error = error.with_notes(traceback.iter().map(frame));
            }
            *stopped = Some(if is_loading { Stopped::Unloadable(error) } else { Stopped::Program(error) });
            None
        })
    }

    fn perform(&mut self, id: WorkerId, step: &Arc<Step>) -> Performed {
        let (at, now) = (step.location(), self.now);
        Ok(match &step.action {
            Action::Ready(has_relay) => {
                self.worker(id).has_loaded = true;
                if *has_relay {
                    self.start_relay();
                }
                Some(self.invocation(id))
            }
            Action::Clock => {
                self.note_clock_read(id);
                Some(Input::Value(now.micros().to_string()))
            }
            Action::Seed => Some(Input::Value(format!("\"{}.{}\"", self.execution().plan.seed, id.0))),
            Action::Print(text) => {
                let text = self.execution().text(&clip(text, WIDEST_TEXT));
                self.tell_at(id, at, ProgramEvent::Printed(text));
                Some(Input::nothing())
            }
            Action::Sleep(micros) => {
                let (wait, call) = (Span::from_micros(*micros).min(Span::LONGEST), self.worker(id).call);
                self.tell(id, ProgramEvent::Reached(at));
                self.log(call, ClientEvent::Waiting { wait, pause: Pause::Sleep });
                self.sleep(id, wait, Input::nothing())
            }
            Action::Post(write, key, timeout) => self.post(id, at, write, key.as_deref(), *timeout)?,
            Action::Lookup(write, timeout) => self.look_up(id, at, write, *timeout)?,
            Action::Database(_) => self.query(id, step)?,
            Action::Return => self.end_invocation(id, at, None),
            Action::Raise(raised, text) => self.end_invocation(id, at, Some((*raised, text))),
            Action::Error(message, _) => return Err(Error::new(clip(message, 2 * WIDEST_TEXT))),
        })
    }

    fn invocation(&mut self, id: WorkerId) -> Input {
        let Some(operation) = self.worker(id).job else { return Input::Relay };
        let Job { id, title, account } = self.execution().plan.jobs[operation.index()].clone();
        Input::Handle { id, title, account }
    }

    fn end_invocation(&mut self, id: WorkerId, at: Location, raised: Option<(Raised, &str)>) -> Option<Input> {
        let Worker { call, job, .. } = *self.worker(id);
        self.end_transaction(id);
        if job.is_some() || raised.is_some() {
            self.tell(id, ProgramEvent::Reached(at));
        }
        if let Some((_, text)) = raised {
            let text = self.execution().text(&clip(text, WIDEST_TEXT));
            self.tell(id, ProgramEvent::Raised(text));
        }
        if job.is_some() && self.crashes_at(id, CrashPlace::End) {
            return None;
        }
        self.worker(id).state = WorkerState::Idle;
        let (told, ending) = match raised {
            None => (Told::Done, Ending::Returned),
            Some((Raised::Failed, _)) => (Told::Failed, Ending::RaisedFailed),
            Some((Raised::FailedForNow, _)) => (Told::Failed, Ending::Raised),
            Some((Raised::Other, _)) => (Told::Unknown, Ending::Raised),
        };
        match job {
            Some(_) => self.end_call(call, told, None, ending),
            None => self.end_round(id, raised.is_none()),
        }
        None
    }

    fn sleep(&mut self, id: WorkerId, wait: Span, then: Input) -> Option<Input> {
        self.worker(id).state = WorkerState::Sleeping(then);
        let call = self.worker(id).call;
        self.agenda.schedule(self.now + wait, Timer::WorkerWakes(call));
        None
    }

    /// Passes a crash point, and says whether the worker has crashed there.
    fn crashes_at(&mut self, id: WorkerId, place: CrashPlace) -> bool {
        let Worker { call, job, .. } = *self.worker(id);
        let operation = job.unwrap_or(OperationId::FIRST);
        let passed = self.execution().crash_points.entry((operation, place)).or_default();
        *passed += 1;
        let number = match (place, *passed, self.calls[call].id) {
            (CrashPlace::End, _, CallId(call)) => call,
            (CrashPlace::Database | CrashPlace::Relay, passed, _) => passed,
        };
        let crashes = self.draws.crashes(operation, place, number);
        self.tell(id, ProgramEvent::CrashPoint { place, number, crashes });
        if crashes {
            self.crash_worker(id);
        }
        crashes
    }

    fn tell_at(&mut self, id: WorkerId, at: Location, event: ProgramEvent) {
        self.tell(id, ProgramEvent::Reached(at));
        self.tell(id, event);
    }

    fn tell(&mut self, id: WorkerId, event: ProgramEvent) {
        let call = self.worker(id).call;
        self.log_about(call, self.calls[call].origin.operation.into(), ClientEvent::Program(event));
    }
}
