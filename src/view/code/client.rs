//! The client's retry loop.

use super::{Listing, Spot};
use crate::base::text::phrase::Tone;
use crate::engine::event::{ClientEvent, Ending, Event, JournalNote, Kind, Message};
use crate::engine::scenario::settings::{
    Ack, Backoff, Client, Jitter, KeyPlacement, OnUnknown, Reword, StepKeys, UnknownAs,
};
use crate::engine::scenario::{Limit, Part, Scenario, Setting, Span};
use crate::engine::sim::possible_waits;

impl Listing {
    /// Without steps this is the body of `run(job)`, and with them it begins with that of `run_steps(job)`.
    pub(super) fn client(&mut self, scenario: &Scenario) {
        self.acknowledge(scenario, Ack::Before, 0, "ack(job)");
        if scenario.has_steps() {
            self.workflow(scenario);
            self.add(0, None, Tone::Plain, "def run(step):");
            self.indent = 1;
        }
        self.retry_loop(scenario);
    }

    /// Only a scenario that speaks of acknowledging shows it.
    pub(super) fn acknowledge(&mut self, scenario: &Scenario, when: Ack, depth: usize, line: &str) {
        if scenario.has_queue() && scenario.settings.caller.ack == when {
            self.add(depth, None, Tone::Caution, line);
        }
    }

    fn retry_loop(&mut self, scenario: &Scenario) {
        let client = &scenario.settings.client;
        let key_line = |listing: &mut Self, depth, placements: &[KeyPlacement]| {
            let source = match client.key {
                KeyPlacement::None | KeyPlacement::PerAttempt | KeyPlacement::PerCall => "new_key()",
                KeyPlacement::PerOperation => "job.id",
                KeyPlacement::PerContent if scenario.has_steps() => "digest(step, job.title)",
                KeyPlacement::PerContent => "digest(job.title)",
                KeyPlacement::PerAccount => "KEY_MADE_AT_START_UP",
            };
            if placements.contains(&client.key) {
                listing.add(depth, None, Tone::Accent, format!("key = {source}"));
            }
        };
        let reword_line = |listing: &mut Self, depth, when| {
            if client.reword == when {
                listing.add(depth, None, Tone::Caution, "job.title = reword(job.title)");
            }
        };

        if client.journal {
            self.add(0, Spot::Journal, Tone::Plain, "if journal == CONFIRMED: return DONE");
            self.add(0, None, Tone::Plain, "job.unsure = journal == UNKNOWN");
        }
        reword_line(self, 0, Reword::PerCall);
        if !scenario.has_steps() {
            key_line(self, 0, &[KeyPlacement::PerCall, KeyPlacement::PerOperation, KeyPlacement::PerAccount]);
        }
        if client.jitter == Jitter::Decorrelated {
            self.add(0, None, Tone::Plain, format!("last = {}", client.delay.millis() / 1e3));
        }
        self.add(0, None, Tone::Plain, format!("for attempt in range({}):", client.attempts));
        if client.breaker != Limit::Unlimited {
            self.add(1, Spot::Breaker, Tone::Caution, "if breaker.is_open(): break");
        }
        let unsure = unsure(scenario);
        let stops = client.on_unknown == OnUnknown::Stop || (client.on_unknown == OnUnknown::Retry && client.obey_tags);
        match client.on_unknown {
            _ if stops && client.journal => self.add(1, Spot::Stop, Tone::Plain, format!("if {unsure}: break")),
            OnUnknown::Lookup => {
                self.add(
                    1,
                    Spot::Reconcile,
                    Tone::Plain,
                    format!("if {unsure}: reply = look_up({})", subject(scenario)),
                );
            }
            OnUnknown::Ask => self.add(1, Spot::Reconcile, Tone::Plain, format!("if {unsure} and ask(): return DONE")),
            OnUnknown::Retry | OnUnknown::Stop => {}
        }
        reword_line(self, 1, Reword::PerAttempt);
        key_line(self, 1, &[KeyPlacement::PerAttempt, KeyPlacement::PerContent]);
        if client.journal {
            self.add(1, None, Tone::Plain, "journal = UNKNOWN");
        }
        self.send(scenario, &unsure);
        if !scenario.has_steps() {
            self.acknowledge(scenario, Ack::After, 1, "if reply.ok: ack(job)");
        }
        if client.journal {
            self.add(1, None, Tone::Plain, "if reply.ok: journal = CONFIRMED");
        }
        self.add(1, Spot::Succeed, Tone::Plain, "if reply.ok: return DONE");
        if client.attempts > 1 {
            self.add(1, Spot::Refused, Tone::Plain, "if not can_retry(reply): break");
            if stops && !client.journal {
                self.add(1, Spot::Stop, Tone::Plain, format!("if {unsure}: break"));
            }
            self.add(1, None, Tone::Plain, format!("if attempt == {}: break", client.attempts - 1));
            self.add(1, Spot::Sleep, Tone::Plain, format!("wait({}, reply)", wait(client)));
        }
        let last = match client.unknown_as {
            UnknownAs::Unknown => "return UNKNOWN if job.unsure else FAILED",
            UnknownAs::Failed => "return FAILED",
        };
        self.add(0, Spot::GiveUp, Tone::Plain, last);
    }

    fn send(&mut self, scenario: &Scenario, unsure: &str) {
        let client = &scenario.settings.client;
        let has_own_keys = scenario.has_steps() && scenario.settings.workflow.keys == StepKeys::PerStep;
        let key = match client.key {
            KeyPlacement::None => "",
            KeyPlacement::PerCall | KeyPlacement::PerOperation if has_own_keys => ", keys[step]",
            _ => ", key",
        };
        let hedge = client.hedge.bound().filter(|_| Setting::CLIENT_HEDGE.idle(scenario).is_none());
        let tone = if hedge.is_some() { Tone::Caution } else { Tone::Plain };
        let hedge = hedge.map(|after| format!(", hedge={}", after.millis() / 1e3)).unwrap_or_default();
        let looks_up = client.on_unknown == OnUnknown::Lookup;
        if looks_up {
            let condition = if unsure.contains(' ') { format!("({unsure})") } else { unsure.to_owned() };
            self.add(1, None, Tone::Plain, format!("if not {condition}:"));
        }
        self.add(
            1 + usize::from(looks_up),
            Spot::Send,
            tone,
            format!("reply = send({}{key}{hedge})", subject(scenario)),
        );
    }
}

/// The first arguments of `send` and `look_up`.
fn subject(scenario: &Scenario) -> &'static str {
    if scenario.has_steps() { "job, step" } else { "job" }
}

/// When `client.on-unknown` applies. An undo is always sent again.
fn unsure(scenario: &Scenario) -> String {
    let sends_undos = scenario.settings.workflow.undoes() && scenario.parts().any(Part::is_undo);
    let untagged = if scenario.settings.client.obey_tags { " and unsafe" } else { "" };
    format!("job.unsure{untagged}{}", if sends_undos { " and step in STEPS" } else { "" })
}

/// In seconds, with `attempt` counted from 0.
fn wait(client: &Client) -> String {
    let [delay, most] = [client.delay, client.max_delay].map(|span| span.millis() / 1e3);
    let wait = match client.backoff {
        Backoff::None => "0".to_owned(),
        Backoff::Fixed => delay.to_string(),
        Backoff::Linear => format!("{delay} * (attempt + 1)"),
        Backoff::Exponential => format!("{delay} * 2**attempt"),
    };
    let capped = |wait| if reaches_cap(client) { format!("min({most}, {wait})") } else { wait };
    match client.jitter {
        Jitter::None => capped(wait),
        Jitter::Full => format!("random() * {}", capped(wait)),
        Jitter::Equal => format!("uniform(0.5, 1) * {}", capped(wait)),
        Jitter::Decorrelated => format!("last := {}", capped(format!("uniform({delay}, 3 * last)"))),
    }
}

fn reaches_cap(client: &Client) -> bool {
    let uncapped = Client { max_delay: client.max_delay * 2 + Span::from_micros(1), ..client.clone() };
    possible_waits(&uncapped).any(|wait| *wait.end() > client.max_delay)
}

pub(super) fn spot(event: &Event) -> Option<Spot> {
    let Kind::Client(_, event) = event.kind else { return None };
    Some(match event {
        ClientEvent::JournalRead(JournalNote::Confirmed) | ClientEvent::Ended { ending: Ending::Confirmed, .. } => {
            Spot::Journal
        }
        ClientEvent::Sent { message: Message::Lookup, .. }
        | ClientEvent::Asking { .. }
        | ClientEvent::Ended { ending: Ending::Found, .. } => Spot::Reconcile,
        ClientEvent::Sent { .. } | ClientEvent::Reading | ClientEvent::Ended { ending: Ending::Crashed, .. } => {
            Spot::Send
        }
        ClientEvent::Waiting { .. } => Spot::Sleep,
        ClientEvent::Ended { ending: Ending::BreakerOpen, .. } => Spot::Breaker,
        ClientEvent::Ended { ending, .. } if ending.is_success() => Spot::Succeed,
        ClientEvent::Ended { ending: Ending::Stopped | Ending::Blocked, .. } => Spot::Stop,
        ClientEvent::Ended { ending: Ending::NotRetried, .. } => Spot::Refused,
        ClientEvent::Ended { .. } => Spot::GiveUp,
        _ => return None,
    })
}
