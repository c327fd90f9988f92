//! Meant, told and stored, at one moment.

use std::collections::BTreeMap;

use super::side::{Perspective, SideView};
use crate::event::{ClientEvent, JournalNote, Kind, StoreEvent, WriteEffect};
use crate::input::{Set, Word};
use crate::phrase::{Phrase, Tone, Wordings};
use crate::scenario::settings::Email;
use crate::scenario::{Count, Operation, OperationId, Problem, Told};
use crate::text::{WIDEST_TEXT, clip, grouped};
use crate::trace::{Fact, Inventory};
use crate::view::tone;

/// What was meant, told and stored on one side, so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    /// `None` in a live run, where nobody knows.
    pub meant: Option<usize>,
    pub requests: u64,
    /// What each call so far was told, if it has ended.
    pub told: Vec<Option<Told>>,
    /// The note that the journal last showed, if there is a journal.
    pub journal: Option<JournalNote>,
    /// `None` from the client's perspective.
    pub stored: Option<u64>,
    /// `None` if the store sends none.
    pub emails: Option<u64>,
    pub items: Vec<Item>,
    /// The problems that are certain by now.
    pub problems: Set<Problem>,
    pub is_final: bool,
}

/// A task or a record in the store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Item {
    /// A task's id, or a record's name.
    pub name: String,
    pub text: String,
    /// What stands for it where there is no room for its text.
    pub brief: String,
    /// A duplicate or a stale write put it there.
    pub is_wrong: bool,
}

impl Score {
    pub(super) fn new(side: &SideView, beats: usize) -> Self {
        let settings = &side.scenario().settings;
        let counts = side.counts_after(beats);
        let sees_store = side.perspective() == Perspective::Whole;
        let mut calls = BTreeMap::new();
        let mut journal = settings.client.journal.then_some(JournalNote::Absent);
        for event in side.events_within(beats) {
            match event.kind {
                Kind::Client(call, ClientEvent::Called(_)) => drop(calls.insert((event.operation, call), None)),
                Kind::Client(call, ClientEvent::Ended { told, .. }) => {
                    calls.insert((event.operation, call), Some(told));
                }
                Kind::Client(_, ClientEvent::JournalRead(note) | ClientEvent::Noted(note)) => journal = Some(note),
                _ => {}
            }
        }
        let items = if sees_store { items(side, beats) } else { Vec::new() };
        let has_verdict = sees_store && side.knows(Fact::Intent);
        Self {
            meant: (side.knows(Fact::Intent)).then(|| side.operations().len()),
            requests: counts[Count::Requests],
            told: calls.into_values().collect(),
            journal,
            stored: sees_store.then_some(counts[Count::Stored]),
            emails: (sees_store && side.trace().services().iter().any(|it| it.store.email != Email::None))
                .then_some(counts[Count::Emails]),
            items,
            problems: if has_verdict { certain_problems(side, beats) } else { Set::EMPTY },
            is_final: has_verdict && beats == side.beats().len(),
        }
    }

    pub(crate) fn tone(&self) -> Tone {
        tone::of_verdict(self.problems, self.is_final)
    }

    /// "STORED 2", and the emails beside it.
    pub(crate) fn headline(&self) -> String {
        let stored = self.stored.map_or_else(|| "?".to_owned(), grouped);
        let emails = self.emails.map(|emails| format!("  EMAILS {}", grouped(emails)));
        format!("STORED {stored}{}", emails.unwrap_or_default())
    }

    /// "✕ duplicate", "✓ as meant", or nothing yet.
    pub(crate) fn judgement(&self) -> Phrase {
        judgement(self.tone(), self.problems.iter().map(|problem| problem.to_string()))
    }

    /// "meant 1  told unknown, done", call by call or in totals.
    pub(crate) fn account(&self) -> Wordings {
        let Some(meant) = self.meant else {
            return Phrase::new(Tone::Faint, "requests ").then(Tone::Plain, grouped(self.requests)).into();
        };
        let word = |told: Option<Told>, prefix: String| match told {
            Some(told) => Phrase::new(tone::of_told(told), prefix + told.name()),
            None => Phrase::new(Tone::Faint, prefix + "…"),
        };
        let each = self.told.iter().map(|told| word(*told, String::new()));
        let kinds = Told::ALL.iter().rev().copied().map(Some).chain([None]);
        let totals = kinds.filter_map(|kind| {
            let count = self.told.iter().filter(|told| **told == kind).count();
            (count > 0).then(|| word(kind, format!("{count} ")))
        });
        let line = |told: Phrase| {
            let told = if told.is_empty() { word(None, String::new()) } else { told };
            Phrase::new(Tone::Faint, "meant ").then(Tone::Strong, grouped(meant)).then(Tone::Faint, "  told ").and(told)
        };
        let each = line(Phrase::joined(each, ", "));
        [each.clone(), line(Phrase::joined(totals, ", ")), each].into()
    }

    pub(crate) fn journal_note(&self) -> Phrase {
        let (tone, note) = match self.journal {
            None => return Phrase::default(),
            Some(JournalNote::Absent) => (Tone::Plain, "ABSENT"),
            Some(JournalNote::Unknown) => (Tone::Caution, "UNKNOWN"),
            Some(JournalNote::Confirmed) => (Tone::Good, "CONFIRMED"),
        };
        Phrase::new(Tone::Faint, "journal ").then(tone, note)
    }

    /// A line for each of the first `most` stored things, and one for the rest.
    pub(crate) fn ledger(&self, most: usize) -> Vec<Phrase> {
        let (shown, rest) = self.items.split_at(most.min(self.items.len()));
        let rest = (!rest.is_empty()).then(|| Phrase::new(Tone::Faint, format!("and {} more", grouped(rest.len()))));
        let line = |item: &Item| match item.is_wrong {
            true => Phrase::new(Tone::Bad, format!("▲ {}  {}", item.name, item.text)),
            false => Phrase::new(Tone::Strong, format!("■ {}  ", item.name)).then(Tone::Plain, &item.text),
        };
        shown.iter().map(line).chain(rest).collect()
    }
}

impl Item {
    pub(crate) fn phrase(&self) -> Phrase {
        self.marked(&self.name).then(if self.is_wrong { Tone::Bad } else { Tone::Plain }, format!(" {}", self.text))
    }

    pub(crate) fn mark(&self) -> Phrase {
        self.marked(&self.brief)
    }

    fn marked(&self, name: &str) -> Phrase {
        let (tone, mark) = if self.is_wrong { (Tone::Bad, '▲') } else { (Tone::Strong, '■') };
        Phrase::new(tone, format!("{mark}{name}"))
    }
}

pub(super) fn judgement(tone: Tone, problems: impl Iterator<Item = String>) -> Phrase {
    let problems: Vec<_> = problems.collect();
    match tone {
        Tone::Good => Phrase::new(tone, "✓ as meant"),
        _ if problems.is_empty() => Phrase::default(),
        _ => Phrase::new(tone, format!("✕ {}", problems.join(", "))),
    }
}

fn certain_problems(side: &SideView, beats: usize) -> Set<Problem> {
    let (shown, to_come) = side.beats().split_at(beats);
    let outcomes: BTreeMap<OperationId, _> = shown.iter().map(|beat| (beat.operation, beat.outcome)).collect();
    let of_each = outcomes.into_iter().map(|(operation, outcome)| {
        let is_over = to_come.iter().all(|beat| beat.operation != operation);
        if is_over { outcome.problems() } else { outcome.lasting_problems() }
    });
    of_each.fold(Set::EMPTY, Set::union)
}

fn items(side: &SideView, beats: usize) -> Vec<Item> {
    let item = |name: &str, text: String, is_wrong| {
        let name = clip(name, WIDEST_TEXT);
        Item { brief: name.clone(), name, text, is_wrong }
    };
    let existing = side.trace().initial_records().map(|record| (record, item(record.1, "v1".to_owned(), false)));
    let mut inventory = Inventory::new(existing);
    let (mut tasks, mut standing, mut undone) = (0, BTreeMap::<_, Vec<usize>>::new(), Vec::new());
    for beat in &side.beats()[..beats] {
        let Operation { record, title, service, .. } = side.trace().operation(beat.operation);
        let is_repeat = beat.outcome.writes > 1;
        for event in side.events_of(beat) {
            let origin = event.origin();
            let Kind::Store(_, event) = event.kind else { continue };
            if let StoreEvent::Undid { .. } = event {
                undone.extend(standing.remove(&origin.writer()).unwrap_or_default());
            }
            inventory.observe(event, (*service, record.as_str()), |effect, stale| {
                standing.entry(origin).or_default().extend(effect.id().map(|_| tasks));
                tasks += usize::from(effect.id().is_some());
                let title =
                    clip(origin.part.map_or(title.as_str(), |part| side.scenario().step(part).title()), WIDEST_TEXT);
                match effect {
                    WriteEffect::Created(id) => {
                        let brief =
                            side.task_title(origin, id).map_or_else(|| id.to_string(), |title| title.brief.clone());
                        Item { brief, ..item(&id.to_string(), title, is_repeat) }
                    }
                    WriteEffect::Updated { version } => item(record, format!("v{version} {title}"), is_repeat),
                    _ => item(record, title, stale),
                }
            });
        }
    }
    inventory.into_items().enumerate().filter(|(place, _)| !undone.contains(place)).map(|(_, item)| item).collect()
}
