//! A recorded run. Everything that is shown or exported is a function of one of these.

mod blame;
mod counts;
mod effects;
mod expectation;
mod inventory;
mod outcome;
mod requests;
pub(crate) mod stored;
mod summary;
#[cfg(test)]
mod tests;
mod verdict;
mod workflow;

use std::borrow::Cow;
use std::collections::BTreeSet;

pub(crate) use counts::Counts;
pub(crate) use effects::{EffectCount, EffectSource, Effects};
pub(crate) use inventory::Inventory;
pub(crate) use outcome::Outcome;
pub(crate) use requests::{Requests, SentRequest};
pub(crate) use summary::JSON_FORMAT;
pub(crate) use verdict::Verdict;
pub(crate) use workflow::StepOutcome;

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::sort;
use crate::base::text::grouped;
use crate::base::text::secrets;
use crate::engine::event::{ClientEvent, Event, Key, KeyNames, Kind, Origin, ProgramEvent, TextId, TransportEvent};
use crate::engine::scenario::{
    Assignment, Count, Endpoint, Name, Operation, OperationId, Roster, Scenario, ScriptLine, Service, Sides, Source,
    Target, Time,
};
use crate::engine::sim::{Observer, Simulator, Stopped, Texts};

/// A run of at most this many requests is far from the limit on events.
const SURELY_SMALL: u64 = 500_000;

/// Every event of one run, with the scenario that it is a run of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Trace {
    scenario: Scenario,
    basis: Basis,
    keys: KeyNames,
    /// What a program printed, raised and kept in its database.
    texts: Vec<String>,
    events: Vec<Event>,
    roster: Roster,
    /// The records that are in the store before its first event.
    initial_records: Vec<(Name, String)>,
    /// Never empty.
    services: Vec<Service>,
    tally: Verdict,
    effects: Option<Effects>,
}

/// A scenario as it was read, with its recorded runs if it came from a trace.
pub(crate) type Opened = (Source, Option<Sides<Trace>>);

/// Where a trace's events came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Simulated,
    /// Real HTTP, which cannot see operations. Each request stands as an operation of its own, with
    /// its title and kind, and there are no client events and no verdict.
    Live,
    /// As `Live`, but seen from a proxy, which cannot see writes either. `earlier` requests came before its first.
    Proxied {
        earlier: u32,
    },
}

/// Something that a trace may or may not know, since a server cannot see all that a simulator can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fact {
    /// Which requests belong to one operation, and so whether any is a duplicate.
    Intent,
    /// What the client did and heard, and the code that it ran.
    Client,
    /// The settings and the seed that would give the same run again.
    Design,
    /// That nothing is left to happen.
    End,
    /// What the store did with a request, and so what is stored.
    Writes,
}

impl Basis {
    fn knows(self, fact: Fact) -> bool {
        match (self, fact) {
            (Self::Simulated, _) | (Self::Live, Fact::Writes) => true,
            (Self::Live, Fact::Intent | Fact::Client | Fact::Design | Fact::End) | (Self::Proxied { .. }, _) => false,
        }
    }
}

impl Trace {
    pub(crate) fn simulate(scenario: Scenario) -> Result<Self> {
        Self::simulate_unless(scenario, &Cancel::default())
    }

    pub(crate) fn simulate_unless(scenario: Scenario, cancel: &Cancel) -> Result<Self> {
        let mut simulator = Simulator::new(&scenario, cancel)?;
        // Counting first refuses an oversized run before its events take any memory.
        let mut count = 0;
        let explain = |stopped: Stopped| {
            if let (Stopped::Unanswered, Some(program)) = (&stopped, &scenario.program) {
                program.postpone(|| scenario.clone());
            }
            stopped.after(|| scenario.describe_cause(&scenario.script))
        };
        if scenario.most_requests() > SURELY_SMALL {
            simulator.run_with(|_| count += 1).map_err(explain)?;
        }
        let mut events = Vec::new();
        events
            .try_reserve_exact(count)
            .map_err(|_| Error::new(format!("there is not enough memory to record {} events", grouped(count))))?;
        simulator.run_with(|event| events.push(*event)).map_err(explain)?;
        let (keys, texts) = match simulator.into_texts() {
            Some(Texts { keys, others }) => {
                // A program may print a secret, or store one.
                (KeyNames::new(keys.into_list()), others.into_list().iter().map(|text| secrets::mask(text)).collect())
            }
            None => (KeyNames::of(&scenario), Vec::new()),
        };
        Ok(Self { texts, ..Self::from_events(scenario, Basis::Simulated, keys, events) })
    }

    /// The events must be in order of time, and name only the scenario's operations.
    pub(crate) fn from_events(scenario: Scenario, basis: Basis, keys: KeyNames, events: Vec<Event>) -> Self {
        let roster = Roster::new(&scenario.operations);
        let mut initial = scenario.initial_records();
        if basis != Basis::Simulated {
            // A live store starts empty, whatever its requests go on to delete.
            initial.clear();
        } else if !initial.is_empty() {
            // Those that only absent operations touch are no part of it.
            let entries: BTreeSet<_> =
                sort::collect_unsorted(events.iter().map(|event| roster.entry_of(event.operation)));
            let present = entries.into_iter().map(|entry| &scenario.operations[entry]);
            let touched: BTreeSet<_> =
                sort::collect_unsorted(present.filter(|it| it.changes_record()).map(Operation::record_in_service));
            initial.retain(|record| touched.contains(record));
        }
        let mut tally = Verdict::starting_with(&scenario, &initial);
        events.iter().for_each(|event| tally.observe(event));
        tally.excuse_the_absent();
        let initial_records = initial.into_iter().map(|(service, record)| (service, record.to_owned())).collect();
        let services = scenario.services();
        Self {
            roster,
            initial_records,
            services,
            scenario,
            basis,
            keys,
            texts: Vec::new(),
            events,
            tally,
            effects: None,
        }
    }

    /// Adds what was found after a run through the proxy.
    pub(crate) fn with_effects(mut self, effects: Option<Effects>) -> Self {
        if let Some(effects) = &effects {
            self.tally.counts[Count::Stored] = effects.stored();
        }
        Self { effects, ..self }
    }

    pub(crate) fn effects(&self) -> Option<&Effects> {
        self.effects.as_ref()
    }

    /// The same run with only the events of some operations, which keep their numbers.
    pub(crate) fn only(&self, keep: impl Fn(OperationId) -> bool) -> Self {
        let events = self.events.iter().filter(|event| keep(event.operation)).copied().collect();
        self.with_events(events).with_effects(self.effects.clone())
    }

    /// The same run with nothing that happens after `time`.
    pub(crate) fn until(&self, time: Time) -> Self {
        let events = self.events.iter().take_while(|event| event.at <= time).copied().collect();
        self.with_events(events)
    }

    fn with_events(&self, events: Vec<Event>) -> Self {
        let trace = Self::from_events(self.scenario.clone(), self.basis, self.keys.clone(), events);
        Self { texts: self.texts.clone(), ..trace }
    }

    pub(crate) fn text(&self, TextId(number): TextId) -> &str {
        &self.texts[number as usize]
    }

    pub(crate) fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// Changes what something is called, which needs no new run.
    pub(crate) fn label(&mut self, name: &Assignment) {
        self.scenario.set(name);
        self.services = self.scenario.services();
    }

    pub(crate) fn basis(&self) -> Basis {
        self.basis
    }

    /// The number by which a real request is shown, which counts those that came before the trace begins.
    pub(crate) fn arrival_number(&self, request: OperationId) -> u64 {
        let earlier = if let Basis::Proxied { earlier } = self.basis { earlier } else { 0 };
        u64::from(earlier) + u64::from(request.number())
    }

    pub(crate) fn knows(&self, fact: Fact) -> bool {
        self.basis.knows(fact)
    }

    /// Whether it has only some of its scenario's operations.
    pub(crate) fn is_excerpt(&self) -> bool {
        self.verdict().is_some_and(|verdict| verdict.outcomes().iter().any(|outcome| outcome.told.is_none()))
    }

    /// Each with its service.
    pub(crate) fn initial_records(&self) -> impl Iterator<Item = (Name, &str)> {
        self.initial_records.iter().map(|(service, record)| (*service, record.as_str()))
    }

    /// To be brought to any moment, by observing the events up to it.
    pub(crate) fn verdict_at_start(&self) -> Verdict {
        Verdict::starting_with(&self.scenario, &sort::collect_unsorted(self.initial_records()))
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    /// The operations that take part, which in a run picked from a crowd are not all.
    pub(crate) fn operations(&self) -> BTreeSet<OperationId> {
        sort::collect_unsorted(self.events.iter().map(|event| event.operation))
    }

    pub(crate) fn key_names(&self) -> &KeyNames {
        &self.keys
    }

    pub(crate) fn operation(&self, operation: OperationId) -> &Operation {
        &self.scenario.operations[self.roster.entry_of(operation)]
    }

    pub(crate) fn endpoint(&self, origin: Origin) -> Endpoint {
        match origin.part {
            Some(part) => self.scenario.endpoint_of(part),
            None => self.operation(origin.operation).endpoint(),
        }
    }

    /// In order of first mention. Never empty.
    pub(crate) fn services(&self) -> &[Service] {
        &self.services
    }

    /// The place among [`Self::services`] of the one that it calls. A whole workflow gets the first.
    pub(crate) fn service_index(&self, origin: Origin) -> usize {
        let name = self.endpoint(origin).service;
        self.services.iter().position(|service| service.name == name).unwrap_or(0)
    }

    pub(crate) fn service(&self, origin: Origin) -> &Service {
        &self.services[self.service_index(origin)]
    }

    pub(crate) fn counts(&self) -> &Counts {
        &self.tally.counts
    }

    /// `None` if nobody knows what was meant.
    pub(crate) fn verdict(&self) -> Option<&Verdict> {
        self.knows(Fact::Intent).then_some(&self.tally)
    }

    /// The time of the last event.
    pub(crate) fn end(&self) -> Time {
        self.events.last().map_or(Time::ZERO, |event| event.at)
    }

    /// The keys that the client sent, in order.
    pub(crate) fn keys_sent(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let sent = |event: &Event| -> Option<Key> {
            match (event.kind, self.basis) {
                (Kind::Client(_, ClientEvent::Sent { message, .. }), Basis::Simulated) => message.key(),
                (
                    Kind::Transport(id, TransportEvent::Departed { message, .. }),
                    Basis::Live | Basis::Proxied { .. },
                ) if !id.is_copy() => message.key(),
                _ => None,
            }
        };
        self.events.iter().filter_map(sent).map(|key| self.keys.name(key))
    }

    /// The scenario's warnings, and one for each script line whose request was never sent.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let aim = |line: &ScriptLine| {
            let Target { operation, step, request } = line.target;
            (operation, step, request.unwrap_or(1))
        };
        let mut unmet: BTreeSet<_> = sort::collect_unsorted(self.scenario.script.iter().map(aim));
        for event in &self.events {
            let (steps, number) = match event.kind {
                _ if unmet.is_empty() => break,
                Kind::Transport(request, TransportEvent::Departed { .. }) => {
                    ([None, event.part.map(|part| self.scenario.part_name(part))], request.number())
                }
                Kind::Client(_, ClientEvent::Program(ProgramEvent::CrashPoint { place, number, .. })) => {
                    ([Some(place.as_step()); 2], number)
                }
                _ => continue,
            };
            for step in steps {
                unmet.remove(&(None, step, number));
                unmet.remove(&(Some(event.operation), step, number));
            }
        }
        let is_unsent = |line: &&ScriptLine| unmet.contains(&aim(line));
        let unsent = self.scenario.script.iter().filter(is_unsent);
        let mut warnings = self.scenario.warnings();
        if self.knows(Fact::Design) && !self.is_excerpt() {
            warnings.extend(unsent.map(|line| match line.target.step.and_then(|it| self.scenario.crash_place(it)) {
                Some(_) => format!("the fault {line} has no effect, because no program gets that far"),
                None => format!("the fault {line} has no effect, because that request is never sent"),
            }));
        }
        warnings
    }
}
