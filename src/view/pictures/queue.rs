//! A message queue: which messages are in flight, how often each was delivered, and its dead-letter queue.

use super::table::{RowState, Table, TableRow};
use crate::base::input::Set;
use crate::base::text::phrase::{FullAndBrief, Tone};
use crate::base::text::{WIDEST_TEXT, clip};
use crate::engine::event::{Cause, ClientEvent, Ending, Event, Kind};
use crate::engine::scenario::settings::Ack;
use crate::engine::scenario::{OperationId, Part, Problem, Span, Time, Told};
use crate::engine::trace::Fact;
use crate::view::side::SideView;

/// There are none unless the caller is a queue.
pub(super) fn tables(side: &SideView, beats: usize, now: Time) -> Vec<Table> {
    let scenario = side.scenario();
    if !scenario.has_queue() || !side.knows(Fact::Intent) {
        return Vec::new();
    }
    let is_batch = side.is_batch();
    let (mut queue, mut dead_letters) = (Vec::new(), Vec::new());
    let problems = side.certain_problems(beats);
    for &operation in side.operations() {
        let entry = side.trace().operation(operation);
        let title = side.title(operation).map_or_else(|| clip(&entry.title, WIDEST_TEXT), |title| title.full.clone());
        let problems = problems.get(&operation).copied().unwrap_or_default();
        let concerns_queue = |event: &&Event| event.operation == operation && is_of_delivery(event.kind);
        let events: Vec<_> = side.events_within(beats).filter(concerns_queue).collect();
        for part in (0..if is_batch { scenario.steps.len() } else { 1 }).map(|it| is_batch.then(|| Part::step(it))) {
            let mut message = Message { side, operation, part, deliveries: 0, running: 0, since: now, fate: None };
            events.iter().for_each(|event| message.observe(event));
            if message.deliveries == 0 && entry.at.or(entry.every).is_some_and(|wait| wait > Span::ZERO) {
                continue;
            }
            let name = match (part.map(|part| scenario.part_name(part)), side.title(operation)) {
                (None, _) => title.clone(),
                (Some(step), None) => step.to_string(),
                (Some(step), Some(title)) => format!("{}: {step}", title.brief),
            };
            let row = TableRow::new(RowState::Committed, name).with_value(message.count());
            if message.fate == Some(Fate::DeadLettered) {
                dead_letters.push(row.clone());
            }
            queue.push(message.marked(row, problems, now));
        }
    }
    let dead_letters = scenario.settings.caller.dead_letter.then(|| Table::new("dead-letter queue", dead_letters));
    [Table::new(if is_batch { "queue (batched)" } else { "queue" }, queue)].into_iter().chain(dead_letters).collect()
}

fn is_of_delivery(kind: Kind) -> bool {
    use ClientEvent::{Called, Checkpointed, DeadLettered, Ended};
    matches!(kind, Kind::Client(_, Called(_) | Checkpointed | Ended { .. } | DeadLettered))
}

struct Message<'a> {
    side: &'a SideView,
    operation: OperationId,
    /// Its step, in a batch.
    part: Option<Part>,
    deliveries: u32,
    running: u32,
    /// When it was last delivered.
    since: Time,
    fate: Option<Fate>,
}

/// How a message left the queue.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Acknowledged,
    /// The checkpoint has it as done, so the rest of its batch goes on without it.
    Checkpointed,
    RolledBack,
    DeadLettered,
}

impl Message<'_> {
    fn observe(&mut self, event: &Event) {
        let (Kind::Client(_, happening), None) = (event.kind, self.fate) else { return };
        match happening {
            ClientEvent::Called(_) => {
                (self.deliveries, self.running, self.since) = (self.deliveries + 1, self.running + 1, event.at);
                self.fate = (self.side.ack() == Some(Ack::Before)).then_some(Fate::Acknowledged);
            }
            ClientEvent::Checkpointed if event.part == self.part => self.fate = Some(Fate::Checkpointed),
            ClientEvent::Ended { told: Told::Done, .. } => self.fate = Some(Fate::Acknowledged),
            ClientEvent::Ended { ending, .. } if ending.is_final_failure() => self.fate = Some(Fate::RolledBack),
            ClientEvent::Ended { ending: Ending::Hung, .. } => {}
            ClientEvent::Ended { .. } => self.running = self.running.saturating_sub(1),
            ClientEvent::DeadLettered => self.fate = Some(Fate::DeadLettered),
            _ => {}
        }
    }

    fn count(&self) -> FullAndBrief {
        let (count, most) = (self.deliveries, self.side.scenario().settings.caller.calls);
        match count {
            0 => FullAndBrief::default(),
            _ if count > most => FullAndBrief::new(format!("delivery {count}"), format!("#{count}")),
            _ => FullAndBrief::new(format!("delivery {count} of {most}"), format!("{count}/{most}")),
        }
    }

    fn marked(&self, mut row: TableRow, problems: Set<Problem>, now: Time) -> TableRow {
        let is_lost = problems.contains(Problem::FalseSuccess);
        let caller = &self.side.scenario().settings.caller;
        let several = format!("{} in flight", self.running);
        let (state, tone, full, brief) = match self.fate {
            Some(Fate::Acknowledged) if is_lost => (RowState::Missing, Tone::Bad, "acked, but lost".into(), "lost"),
            Some(Fate::Acknowledged) => (RowState::Removed, Tone::Good, "acked".into(), "acked"),
            Some(Fate::Checkpointed) => (RowState::Removed, Tone::Good, "done".into(), "done"),
            Some(Fate::RolledBack) => (RowState::Removed, Tone::Plain, "cancelled".into(), "cancelled"),
            Some(Fate::DeadLettered) => (RowState::Removed, Tone::Caution, "moved".into(), "moved"),
            None if self.deliveries == 0 => (RowState::Committed, Tone::Plain, "ready".into(), "ready"),
            None if self.running > 1 => {
                (RowState::InFlight, Tone::Bad, format!("in flight to {} workers", self.running), &*several)
            }
            None if self.running == 1 => {
                let visible = (self.since + caller.visibility).max(now);
                let is_counting = visible < Time::NEVER && self.deliveries < caller.calls;
                let left = if is_counting { format!(", {} left", (visible - now).spoken()) } else { String::new() };
                (RowState::InFlight, Tone::Caution, format!("in flight{left}"), "in flight")
            }
            None if let Some(next) = self.next_rerun(now) => {
                (RowState::Committed, Tone::Caution, format!("no ack, again in {}", (next - now).spoken()), "no ack")
            }
            None if caller.dead_letter => (RowState::Committed, Tone::Caution, "no ack".into(), "no ack"),
            None if problems.contains(Problem::Unfinished) => {
                (RowState::Missing, Tone::Bad, "no ack, discarded".into(), "discarded")
            }
            None => (RowState::Removed, Tone::Caution, "no ack, discarded".into(), "discarded"),
        };
        row.mark(state, tone, &full, brief);
        row
    }

    /// A rerun is decided as a call ends, so this gives nothing away.
    fn next_rerun(&self, now: Time) -> Option<Time> {
        let is_next = |event: &&Event| {
            let is_rerun =
                matches!(event.kind, Kind::Client(call, ClientEvent::Called(Cause::Rerun)) if call.0 > self.deliveries);
            is_rerun && event.operation == self.operation
        };
        self.side.trace().events().iter().find(is_next).map(|event| event.at.max(now))
    }
}
