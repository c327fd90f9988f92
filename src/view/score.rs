//! What was intended, what the client says and what is stored, at one moment.

use std::collections::BTreeMap;

use super::side::{Perspective, SideView};
use crate::base::input::{Set, Word};
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::base::text::{clip, counted, grouped};
use crate::engine::event::{CallId, ClientEvent, Event, JournalNote, Kind, Origin, Refusal, StoreEvent};
use crate::engine::scenario::settings::Email;
use crate::engine::scenario::settings::OnFailure;
use crate::engine::scenario::{Count, OperationId, OperationKind, Part, Problem, Told};
use crate::engine::trace::{EffectSource, Effects, Fact, Outcome};
use crate::view::tone;

const WIDEST_VALUE: usize = 16;

/// The totals of one side, so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Score {
    /// The operations, or the value that their record should end with. `None` in a live run, where nobody knows, and for
    /// workflows, which have no one thing to count.
    pub intended: Option<String>,
    pub requests: u64,
    pub knows_client: bool,
    /// Whether a proxy can send requests that the client does not know of, and they can be seen.
    pub has_proxy: bool,
    /// What each call so far was told, if it has ended.
    pub told: Vec<Option<Told>>,
    /// If so, "3 done" would pass for three operations.
    pub has_one_operation: bool,
    /// The note that the journal last showed, if there is a journal.
    pub journal: Option<JournalNote>,
    /// `None` from the client's perspective, or behind a proxy if nothing was counted.
    pub stored: Option<u64>,
    /// What is said in place of that: a customer's "2 charges, 1 parcel", the reads that are done, or the updates.
    pub result: Option<String>,
    /// `None` if the store sends none.
    pub emails: Option<u64>,

    /// What was found after a run through the proxy. It has no time, so it is the same at every step.
    pub effects: Option<Effects>,
    /// The problems that are certain by now.
    pub problems: Set<Problem>,
    pub is_final: bool,
    /// How it ended, if that was without success and without harm.
    pub harmless_failure: Option<(Tone, String)>,
}

/// How one side of any run stands, in the few words that head its picture.
pub(crate) struct Summary {
    pub tone: Tone,
    /// To be drawn large, if one number sums the run up. `Some(None)` is a number that cannot be seen.
    pub count: Option<Option<u64>>,
    pub headline: String,
    pub judgement: Phrase,
    pub facts: [Wordings; 2],
}

impl Summary {
    /// Those that say anything, each as fully as `columns` allow.
    pub(crate) fn facts(&self, columns: usize) -> impl Iterator<Item = Phrase> {
        self.facts.iter().map(move |fact| fact.nearest(columns)).filter(|fact| !fact.is_empty())
    }
}

impl Score {
    pub(super) fn new(side: &SideView, beats: usize) -> Self {
        let settings = &side.scenario().settings;
        let counts = side.counts_after(beats);
        let sees_store = side.perspective() == Perspective::Whole && side.knows(Fact::Writes);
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
        let has_verdict = sees_store && side.knows(Fact::Intent);
        let effects = side.trace().effects().filter(|_| side.perspective() == Perspective::Whole);
        let found = effects.and_then(|effects| effects.problem).into_iter().collect();
        let is_final = has_verdict && beats == side.beats().len();
        let certain = |beats| side.certain_problems(beats).into_values().fold(Set::EMPTY, Set::union);
        let problems: Set<_> = if has_verdict { certain(beats) } else { found };
        let harmless_failure =
            (is_final && problems.without(Problem::Unfinished).is_empty()).then(|| harmless_failure(side));
        let done = calls.iter().filter(|(_, told)| **told == Some(Told::Done)).count();
        let overwritten = has_verdict.then(|| overwritten(side, beats)).flatten();
        Self {
            has_proxy: has_verdict && settings.proxy.layers > 0,
            intended: (side.knows(Fact::Intent) && (!side.scenario().has_several_steps() || side.is_batch())).then(
                || match overwritten {
                    Some([intended, _]) => clip(intended, WIDEST_VALUE),
                    None if are_all(side, OperationKind::Delete) => counted(side.operations().len(), "delete"),
                    None => grouped(side.operations().len() * side.scenario().steps.len().max(1)),
                },
            ),
            result: match side.scenario() {
                _ if let Some([_, stored]) = overwritten => Some(format!("STORED {}", clip(stored, WIDEST_VALUE))),
                scenario if has_verdict && scenario.only_reads() => Some(format!("DONE {}", grouped(done))),
                scenario if has_verdict && !scenario.has_steps() && are_all(side, OperationKind::Update) => {
                    Some(format!("APPLIED {}", grouped(counts[Count::Writes])))
                }
                scenario => (has_verdict && scenario.has_several_steps()).then(|| customer_has(side, beats).join(", ")),
            },
            harmless_failure: harmless_failure.flatten(),
            requests: counts[Count::Requests],
            knows_client: side.knows(Fact::Client),
            told: calls.into_values().collect(),
            has_one_operation: side.operations().len() == 1,
            journal,
            stored: effects.map(Effects::stored).or(sees_store.then_some(counts[Count::Stored])),
            emails: (sees_store && side.trace().services().iter().any(|it| it.store.email != Email::None))
                .then_some(counts[Count::Emails]),
            effects: effects.cloned(),
            problems,
            is_final,
        }
    }

    pub(crate) fn summary(&self) -> Summary {
        Summary {
            tone: self.tone(),
            count: (self.result.is_none() && self.emails.is_none()).then_some(self.stored),
            headline: self.headline(),
            judgement: self.judgement(),
            facts: [self.account(), self.aside().into()],
        }
    }

    fn tone(&self) -> Tone {
        self.harmless_failure.as_ref().map_or_else(|| tone::of_verdict(self.problems, self.is_final), |(tone, _)| *tone)
    }

    /// "STORED 2", and the emails beside it.
    pub(crate) fn headline(&self) -> String {
        let stored = self.stored.map_or_else(|| "?".to_owned(), grouped);
        let emails = self.emails.map(|emails| format!("  EMAILS {}", grouped(emails)));
        self.result.clone().unwrap_or_else(|| format!("STORED {stored}")) + &emails.unwrap_or_default()
    }

    /// "✕ duplicate", "✓ as intended", or nothing yet.
    pub(crate) fn judgement(&self) -> Phrase {
        match &self.harmless_failure {
            Some((tone, words)) => Phrase::new(*tone, words),
            None => {
                // Each of these says that the operation did not finish.
                let is_implied = [Problem::FalseFailure, Problem::Partial].iter().any(|it| self.problems.contains(*it));
                let problems = if is_implied { self.problems.without(Problem::Unfinished) } else { self.problems };
                judgement(self.tone(), problems.iter().map(|problem| problem.to_string()))
            }
        }
    }

    /// "intended 1  client says: unknown, done", call by call or in totals.
    pub(crate) fn account(&self) -> Wordings {
        if let Some(effects) = &self.effects {
            return account_of_effects(effects);
        }
        if !self.knows_client {
            return Phrase::new(Tone::Faint, "requests ").then(Tone::Plain, grouped(self.requests)).into();
        }
        let word = |told: Option<Told>, count: usize| {
            let (tone, word) = told.map_or((Tone::Faint, "…"), |told| (tone::of_told(told), told.name()));
            Phrase::new(
                tone,
                match count {
                    _ if self.has_one_operation && count > 1 => format!("{word} {count} times"),
                    1.. if !self.has_one_operation => format!("{count} {word}"),
                    _ => word.to_owned(),
                },
            )
        };
        let each = self.told.iter().map(|told| word(*told, 0));
        let kinds = Told::ALL.iter().rev().copied().map(Some).chain([None]);
        let totals = kinds.filter_map(|kind| {
            let count = self.told.iter().filter(|told| **told == kind).count();
            (count > 0).then(|| word(kind, count))
        });
        let line = |lead: &str, told: &Phrase| {
            let told = if told.is_empty() { word(None, 0) } else { told.clone() };
            let intended = self.intended.as_ref().map(|intended| {
                Phrase::new(Tone::Faint, "intended ").then(Tone::Strong, intended).then(Tone::Faint, "  ")
            });
            intended.unwrap_or_default().then(Tone::Faint, lead).and(told)
        };
        let (each, totals) = (Phrase::joined(each, ", "), Phrase::joined(totals, ", "));
        let (full, short) = ("client says: ", "says: ");
        [line(full, &each), line(full, &totals), line(short, &each), line(short, &totals), line("", &totals)].into()
    }

    /// The journal's note, or else how many requests a proxy has made of the client's.
    fn aside(&self) -> Phrase {
        let (tone, note) = match self.journal {
            None if self.has_proxy => {
                return Phrase::new(Tone::Caution, format!("{} to the store", counted(self.requests, "request")));
            }
            None => return Phrase::default(),
            Some(JournalNote::Absent) => (Tone::Plain, "ABSENT"),
            Some(JournalNote::Unknown) => (Tone::Caution, "UNKNOWN"),
            Some(JournalNote::Confirmed) => (Tone::Good, "CONFIRMED"),
        };
        Phrase::new(Tone::Faint, "journal ").then(tone, note)
    }
}

/// "intended 2  counted after the run: payments 2, email 1".
fn account_of_effects(effects: &Effects) -> Wordings {
    let intended = Phrase::new(Tone::Faint, "intended ").then(Tone::Strong, grouped(effects.intended()));
    let source = match effects.source {
        EffectSource::Count => "  counted after the run",
        EffectSource::Replies => "  counted from the replies",
    };
    let each = effects.counts.iter().filter_map(|count| {
        let stored = format!("{} {}", clip(count.upstream.as_ref()?, 16), grouped(count.stored));
        Some(match count.stored == count.intended || effects.counts.len() == 1 {
            true => Phrase::plain(stored),
            false => Phrase::new(Tone::Bad, format!("{stored} (not {})", grouped(count.intended))),
        })
    });
    let each = Phrase::joined(each, ", ");
    let with_source = intended.clone().then(Tone::Faint, source);
    if each.is_empty() {
        return [with_source, intended].into();
    }
    let short = intended.clone().then(Tone::Faint, "  stored: ").and(each.clone());
    [with_source.then(Tone::Faint, ": ").and(each), short, intended].into()
}

pub(super) fn judgement(tone: Tone, problems: impl Iterator<Item = String>) -> Phrase {
    let problems: Vec<_> = problems.collect();
    match tone {
        Tone::Good => Phrase::new(tone, "✓ as intended"),
        _ if problems.is_empty() => Phrase::default(),
        _ => Phrase::new(tone, format!("✕ {}", problems.join(", "))),
    }
}

fn are_all(side: &SideView, kind: OperationKind) -> bool {
    side.operations().iter().all(|operation| side.trace().operation(*operation).kind == kind)
}

/// Where several puts set one record, no count says who won. This is the last value sent, and the last one written.
fn overwritten(side: &SideView, beats: usize) -> Option<[&str; 2]> {
    let operation = |id: &OperationId| side.trace().operation(*id);
    let last = operation(side.operations().last()?);
    let is_one_record =
        side.operations().iter().all(|id| operation(id).record_in_service() == last.record_in_service());
    let is_write = |event: &&Event| matches!(event.kind, Kind::Store(_, StoreEvent::Wrote { .. }));
    let is_start = |event: &&Event| matches!(event.kind, Kind::Client(CallId(1), ClientEvent::Called(_)));
    let title = |event: Option<&Event>| event.map_or("nothing", |event| operation(&event.operation).title.as_str());
    (side.operations().len() > 1 && is_one_record && are_all(side, OperationKind::Put))
        .then(|| [side.trace().events().iter().rfind(is_start), side.events_within(beats).rfind(is_write)].map(title))
}

/// "2 holds", "2 charges" and "no parcel".
pub(super) fn customer_has(side: &SideView, beats: usize) -> Vec<String> {
    let steps = &side.scenario().steps;
    let mut standing = vec![0u32; steps.len()];
    for event in side.events_within(beats) {
        let Some(count) = event.part.map(|part| &mut standing[part.step_index()]) else { continue };
        match event.kind {
            Kind::Store(_, StoreEvent::Wrote { .. }) => *count += 1,
            Kind::Store(_, StoreEvent::Undid { writes }) => *count = count.saturating_sub(writes),
            _ => {}
        }
    }
    let mut things: Vec<(String, u32)> = Vec::new();
    for (step, standing) in standing.into_iter().enumerate().filter(|(step, _)| !steps[*step].is_read()) {
        let noun = side.noun(Origin { operation: OperationId::FIRST, part: Some(Part::step(step)) });
        match things.iter_mut().find(|(known, _)| *known == noun) {
            Some((_, count)) => *count += standing,
            None => things.push((noun, standing)),
        }
    }
    let thing = |(noun, count): &(String, u32)| if *count == 0 { format!("no {noun}") } else { counted(count, noun) };
    things.iter().map(thing).collect()
}

/// For a finished run with no safety problem. `None` if everything succeeded, or something was simply given up.
fn harmless_failure(side: &SideView) -> Option<(Tone, String)> {
    let (verdict, scenario) = (side.trace().verdict()?, side.scenario());
    let failed = side.operations().iter().filter(|operation| verdict.outcome(**operation).told != Some(Told::Done));
    let any = |test: fn(&Outcome) -> bool| failed.clone().any(|operation| test(verdict.outcome(*operation)));
    let is_unfinished = any(|outcome| outcome.problems().contains(Problem::Unfinished));
    let is_clean = failed.clone().all(|operation| verdict.has_failed_cleanly(*operation));
    let is_batch = scenario.has_several_steps() && scenario.settings.workflow.on_failure == OnFailure::Continue;
    let is_blank = |event: &&Event| matches!(event.kind, Kind::Store(_, StoreEvent::Refused(Refusal::BlankTitle)));
    let is_repeat = |event: &&Event| matches!(event.kind, Kind::Store(request, _) if request.number() > 1);
    let (tone, words) = match side.trace().events().iter().filter(is_blank).filter(is_repeat).count() {
        _ if !any(|_| true) => return None,
        _ if is_unfinished && is_clean => (Tone::Strong, "failed cleanly"),
        _ if is_unfinished && (scenario.has_steps() || any(|outcome| outcome.writes == 0)) => return None,
        _ if is_unfinished => (Tone::Caution, "applied, unconfirmed"),
        repeats @ 1.. => return Some((Tone::Caution, counted(repeats, "useless retry"))),
        _ if any(|outcome| outcome.is_dead_lettered) => (Tone::Strong, "dead-lettered"),
        _ if is_clean => (Tone::Good, "✓ rejected cleanly"),
        _ if is_batch => (Tone::Good, "✓ valid items done"),
        _ => (Tone::Good, "✓ correctly rejected"),
    };
    Some((tone, words.to_owned()))
}
