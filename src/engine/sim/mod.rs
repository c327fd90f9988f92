//! The discrete-event simulation of caller, client and transport around a [`Store`] for each service.
//!
//! It reads no clock, file or hash order, so a scenario and a seed always give the same events.

mod agenda;
mod backoff;
mod breaker;
mod call;
mod caller;
mod client;
mod delivery;
mod draws;
mod exchange;
mod host;
mod journal;
mod keys;
mod plan;
mod program;
mod retry;
mod transport;
mod workflow;

pub(crate) use agenda::Agenda;
pub(crate) use backoff::{Budget, possible_waits};
pub(crate) use delivery::Delivery;
pub(crate) use draws::{Draws, Leg};
pub(crate) use program::{Interned, Texts};

use self::breaker::Breaker;
use self::call::{CallPhase, CallRef, Calls};
use self::caller::OperationState;
use self::client::LoopState;
use self::keys::Keys;
use self::plan::{Plan, ServiceId};
use self::program::{Execution, ProgramPlan};
use self::transport::Flights;
use self::workflow::Checkpoint;
use crate::base::cancel::Cancel;
use crate::base::error::Error;
use crate::base::text::grouped;
use crate::engine::event::{Cause, Event, Kind, Origin, TransportEvent};
use crate::engine::scenario::{Fault, OperationId, Scenario, ScriptLine, Time};
use crate::engine::store::{Store, StoreTimer, Ticket};

pub(crate) const MAX_EVENTS: u64 = 20_000_000;

/// Whatever wants a run's events, in order.
pub(crate) trait Observer {
    fn observe(&mut self, event: &Event);
}

impl Observer for &mut dyn FnMut(&Event) {
    fn observe(&mut self, event: &Event) {
        self(event);
    }
}

/// Why a run did not reach its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stopped {
    TooManyEvents,
    Cancelled,
    /// The program has a bug, or cannot be run.
    Program(Error),
    /// Its file does not load, or one is needed and there is none. No fault is to blame.
    Unloadable(Error),
    /// One of the program's calls took too many actions.
    Endless(Error),
    /// The program's next step will be answered later.
    Unanswered,
}

impl From<Stopped> for Error {
    fn from(stopped: Stopped) -> Self {
        match stopped {
            Stopped::TooManyEvents => Self::new(format!(
                "this run is past the limit of {} events: use fewer operations, steps, calls, attempts or proxy layers",
                grouped(MAX_EVENTS)
            )),
            Stopped::Cancelled => Self::new("cancelled"),
            Stopped::Program(error) | Stopped::Unloadable(error) | Stopped::Endless(error) => error,
            Stopped::Unanswered => Self::new("the program has not answered yet"),
        }
    }
}

impl Stopped {
    /// As an error. One of the program's says what led to it.
    pub(crate) fn after(self, cause: impl FnOnce() -> String) -> Error {
        match self {
            Self::Program(error) | Self::Endless(error) => error.with_notes([cause()]),
            Self::TooManyEvents | Self::Cancelled | Self::Unloadable(_) | Self::Unanswered => self.into(),
        }
    }
}

/// A scenario made ready to run. Running it again, with any seed or script, allocates nothing new.
#[derive(Debug)]
pub(crate) struct Simulator {
    plan: Plan,
    stores: Vec<Store>,
    draws: Draws,
    agenda: Agenda<Timer>,
    keys: Keys,
    operations: Vec<OperationState>,
    loops: Vec<LoopState>,
    checkpoints: Vec<Checkpoint>,
    breakers: Vec<Breaker>,
    calls: Calls,
    flights: Flights,
    program: Option<ProgramPlan>,
    /// Those of the last run of a program.
    texts: Texts,
    cancel: Cancel,
    max_events: u64,
}

impl Simulator {
    pub(crate) fn new(scenario: &Scenario, cancel: &Cancel) -> Result<Self, Stopped> {
        // Each call, and each step, has a start, an end and something between. Checked now, because calls that are
        // merely scheduled take memory before they make any event.
        let calls: u64 =
            scenario.operations.iter().map(|entry| u64::from(entry.count) * (1 + entry.again.len() as u64)).sum();
        if 3 * calls * (1 + scenario.steps.len() as u64) > MAX_EVENTS {
            return Err(Stopped::TooManyEvents);
        }
        if let (Some(step), None) = (scenario.steps.iter().find(|step| step.local), &scenario.program) {
            let message =
                format!("step {} is local, so only a program can write it: give one with --program", step.name);
            return Err(Stopped::Unloadable(Error::new(message)));
        }
        let plan = Plan::new(scenario);
        Ok(Self {
            stores: plan.services.iter().map(|it| Store::new(&it.settings, it.existing_records.clone())).collect(),
            plan,
            draws: Draws::new(scenario),
            agenda: Agenda::default(),
            keys: Keys::default(),
            operations: Vec::new(),
            loops: Vec::new(),
            checkpoints: Vec::new(),
            breakers: Vec::new(),
            calls: Calls::default(),
            flights: Flights::default(),
            program: ProgramPlan::of(scenario),
            texts: Texts::default(),
            cancel: cancel.clone(),
            max_events: MAX_EVENTS,
        })
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.draws.reseed(seed);
        if let Some(program) = &mut self.program {
            program.reseed(seed);
        }
    }

    /// The fault that a request would meet under the present seed and script.
    pub(crate) fn fault(&mut self, origin: Origin, request: u32) -> Option<Fault> {
        self.draws.fault(origin, request).0
    }

    /// Takes a program's call to be endless after fewer actions than usual.
    pub(crate) fn limit_actions(&mut self, most: u32) {
        if let Some(program) = &mut self.program {
            program.limit_actions(most);
        }
    }

    /// The texts that the last run's events name, if a program made them.
    pub(crate) fn into_texts(self) -> Option<Texts> {
        self.program.map(|_| self.texts)
    }

    /// Replaces the scenario's script.
    pub(crate) fn rescript(&mut self, script: &[ScriptLine]) {
        self.draws.rescript(script);
    }

    /// As [`Self::run`]. Each type of observer gets a copy of the whole engine, so closures share one type.
    pub(crate) fn run_with(&mut self, mut observe: impl FnMut(&Event)) -> Result<(), Stopped> {
        let mut observer: &mut dyn FnMut(&Event) = &mut observe;
        self.run_own_copy(&mut observer)
    }

    /// Runs from the start until nothing is left to happen.
    pub(crate) fn run(&mut self, observer: &mut impl Observer) -> Result<(), Stopped> {
        // A browser has to download every copy of the engine, so it gets only one.
        if cfg!(target_family = "wasm") {
            self.run_with(|event| observer.observe(event))
        } else {
            self.run_own_copy(observer)
        }
    }

    fn run_own_copy(&mut self, observer: &mut impl Observer) -> Result<(), Stopped> {
        let Self {
            plan,
            stores,
            draws,
            agenda,
            keys,
            operations,
            loops,
            checkpoints,
            breakers,
            calls,
            flights,
            program,
            texts,
            cancel,
            max_events,
        } = self;
        stores.iter_mut().for_each(Store::reset);
        agenda.clear();
        for (at, operation) in &plan.timed_starts {
            agenda.schedule(*at, Timer::Call(*operation, Cause::First));
        }
        keys.reset(plan);
        refill(operations, plan.operation_count(), OperationState::default());
        refill(loops, plan.loop_count(), LoopState::default());
        refill(checkpoints, if plan.steps.is_empty() { 0 } else { plan.operation_count() }, Checkpoint::default());
        refill(breakers, stores.len(), Breaker::CLOSED);
        calls.clear();
        flights.clear();
        let mut run = Run {
            now: Time::ZERO,
            budget: Budget::new(plan.settings.client.budget),
            operations_started: 0,
            events: 0,
            serving: ServiceId::default(),
            plan,
            draws,
            agenda,
            keys,
            operations,
            loops,
            checkpoints,
            breakers,
            calls,
            flights,
            program: program.as_ref().map(|program| Box::new(Execution::new(program))),
            observer,
        };
        loop {
            while let Some((at, timer)) = run.agenda.next() {
                run.now = at;
                run.fire(timer, stores);
                if run.events > *max_events {
                    return Err(Stopped::TooManyEvents);
                }
                if cancel.is_requested() {
                    return Err(Stopped::Cancelled);
                }
            }
            if run.program.is_none() || !run.give_up_on_hung_calls() {
                break;
            }
        }
        if let Some(execution) = run.program {
            *texts = execution.finish()?;
        }
        Ok(())
    }
}

fn refill<T: Clone>(items: &mut Vec<T>, count: usize, fresh: T) {
    items.clear();
    items.resize(count, fresh);
}

/// Something that is set to happen later in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Timer {
    Call(OperationId, Cause),
    VisibilityOver(CallRef),
    WaitOver(CallRef),
    PersonAnswers(CallRef),
    ReadArrives(CallRef),
    ReadReturns(CallRef),
    WorkerWakes(CallRef),
    RelayRound,
    ClientTimeout(Ticket),
    Hedge(Ticket),
    ProxyTimeout(Ticket),
    ConnectionRefused(Ticket),
    ConnectionReset(Ticket),
    RequestArrives(Ticket),
    RequestLost(Ticket),
    ReplyArrives(Ticket),
    ReplyLost(Ticket),
    /// A store's timers are spelled out, which keeps every timer within one word.
    WorkDone(ServiceId, u32),
    StallOver(ServiceId),
}

/// Everything in a run but the stores, to which it is the [`Host`](crate::engine::store::Host).
struct Run<'a, O> {
    now: Time,
    budget: Budget,
    operations_started: u32,
    events: u64,
    /// The service whose store is at work.
    serving: ServiceId,
    plan: &'a Plan,
    draws: &'a mut Draws,
    agenda: &'a mut Agenda<Timer>,
    keys: &'a mut Keys,
    operations: &'a mut [OperationState],
    loops: &'a mut [LoopState],
    checkpoints: &'a mut [Checkpoint],
    breakers: &'a mut [Breaker],
    calls: &'a mut Calls,
    flights: &'a mut Flights,
    /// It stands in for the retry loop and the workflow.
    program: Option<Box<Execution<'a>>>,
    observer: &'a mut O,
}

impl<O: Observer> Run<'_, O> {
    fn fire(&mut self, timer: Timer, stores: &mut [Store]) {
        match timer {
            Timer::Call(operation, cause) => self.call(operation, cause),
            // A proxy's request can crash the client while its call waits for something else.
            Timer::VisibilityOver(call)
            | Timer::WaitOver(call)
            | Timer::PersonAnswers(call)
            | Timer::ReadArrives(call)
            | Timer::ReadReturns(call)
            | Timer::WorkerWakes(call)
                if self.calls[call].phase == CallPhase::Over => {}
            Timer::VisibilityOver(call) => self.deliver_again(call),
            Timer::WaitOver(call) => self.attempt(call),
            Timer::PersonAnswers(call) => self.person_answers(call, stores),
            Timer::ReadArrives(call) => self.read_arrives(call, stores),
            Timer::ReadReturns(call) => self.read_returns(call),
            Timer::WorkerWakes(call) => self.wake_worker(call),
            Timer::RelayRound => self.begin_round(),
            Timer::ClientTimeout(ticket) => self.time_out(ticket),
            Timer::Hedge(ticket) => self.hedge(ticket),
            Timer::ConnectionRefused(ticket) => self.connection_refused(ticket),
            Timer::ConnectionReset(ticket) => self.connection_reset(ticket),
            Timer::ProxyTimeout(ticket) => self.proxy_times_out(ticket),
            Timer::RequestArrives(ticket) => self.deliver(ticket, stores),
            Timer::RequestLost(ticket) => self.note(ticket, TransportEvent::RequestLost),
            Timer::ReplyArrives(ticket) => self.reply_arrives(ticket),
            Timer::ReplyLost(ticket) => self.note(ticket, TransportEvent::ReplyLost),
            Timer::WorkDone(service, job) => self.wake(service, StoreTimer::WorkDone { job }, stores),
            Timer::StallOver(service) => self.wake(service, StoreTimer::StallOver, stores),
        }
    }

    #[inline(always)]
    fn emit(&mut self, Origin { operation, part }: Origin, kind: Kind) {
        self.events += 1;
        self.observer.observe(&Event { at: self.now, operation, part, kind });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::input::Document;

    fn simulator(text: &str) -> Result<Simulator, Stopped> {
        Simulator::new(&Scenario::parse(&Document::new("test", text)).unwrap(), &Cancel::default())
    }

    /// The benchmark takes the real program to the real limit.
    #[test]
    fn a_run_stops_as_it_passes_its_limit_of_events() {
        let endless = "proxy = { layers = 8, attempts = 10000 }\noutage.lasts = '365d'";
        let mut simulator = simulator(endless).unwrap();
        assert_eq!(std::mem::replace(&mut simulator.max_events, 1_000), MAX_EVENTS);
        let mut events = 0;
        assert_eq!(simulator.run_with(|_| events += 1), Err(Stopped::TooManyEvents));
        assert!((1_001..1_010).contains(&events), "{events}");
    }

    #[test]
    fn too_many_calls_are_refused_before_they_are_scheduled() {
        let stopped =
            simulator("[[operations]]\ncount = 1000000\nagain = ['1s', '2s', '3s', '4s', '5s', '6s']").unwrap_err();
        assert!(Error::from(stopped).to_string().contains("20,000,000 events"));
    }
}
