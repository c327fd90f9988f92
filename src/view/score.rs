//! What was intended, what the client says and what is stored, at one moment.

use std::collections::BTreeMap;

use super::side::{Perspective, SideView};
use crate::base::input::{Set, Word};
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::base::text::{clip, counted, grouped};
use crate::engine::event::{CallId, ClientEvent, Event, JournalNote, Kind, Origin, Refusal, StoreEvent};
use crate::engine::scenario::settings::{Email, OnFailure};
use crate::engine::scenario::{Count, OperationId, OperationKind, Part, Problem, Told};
use crate::engine::trace::{EffectSource, Effects, Fact, Outcome};
use crate::view::tone;

const WIDEST_VALUE: usize = 16;

/// The totals of one side, so far.
pub(crate) struct Score {
    pub requests: u64,
    /// `None` from the client's perspective, or behind a proxy if nothing was counted.
    pub stored: Option<u64>,
    /// What is said in place of that: a customer's "2 charges, 1 parcel", the reads that are done, or the updates.
    pub result: Option<String>,
    /// `None` if the store sends none.
    pub emails: Option<u64>,
    /// `None` if nothing is known of the client.
    pub account: Option<Wordings>,
    pub aside: Phrase,
    pub tone: Tone,
    /// "✕ duplicate", "✓ as intended", or nothing yet.
    pub judgement: Phrase,
    pub is_final: bool,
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
        let (scenario, counts) = (side.scenario(), side.counts_after(beats));
        let sees_store = side.perspective() == Perspective::Whole && side.knows(Fact::Writes);
        let has_verdict = sees_store && side.knows(Fact::Intent);
        let is_final = has_verdict && beats == side.beats().len();
        // What was found after a run through the proxy has no time, so it is the same at every step.
        let effects = side.trace().effects().filter(|_| side.perspective() == Perspective::Whole);
        let problems = match has_verdict {
            true => side.certain_problems(beats).into_values().fold(Set::EMPTY, Set::union),
            false => effects.and_then(|effects| effects.problem).into_iter().collect(),
        };
        let (tone, judgement) = judge(side, problems, is_final);
        let told = told(side, beats);
        let overwritten = has_verdict.then(|| overwritten(side, beats)).flatten();
        // In a live run nobody knows, and a workflow has no one thing to count.
        let intended = match overwritten {
            _ if !side.knows(Fact::Intent) || (scenario.has_several_steps() && !side.is_batch()) => None,
            Some([intended, _]) => Some(clip(intended, WIDEST_VALUE)),
            None if are_all(side, OperationKind::Delete) => Some(counted(side.operations().len(), "delete")),
            None => Some(grouped(side.operations().len() * scenario.steps.len().max(1))),
        };
        let result = match overwritten {
            Some([_, stored]) => Some(format!("STORED {}", clip(stored, WIDEST_VALUE))),
            None if !has_verdict => None,
            None if scenario.only_reads() => Some(format!("DONE {}", grouped(count_of(&told, Some(Told::Done))))),
            None if !scenario.has_steps() && are_all(side, OperationKind::Update) => {
                Some(format!("APPLIED {}", grouped(counts[Count::Writes])))
            }
            None => scenario.has_several_steps().then(|| customer_has(side, beats).join(", ")),
        };
        let sends_email = side.trace().services().iter().any(|it| it.store.email != Email::None);
        let proxied = (has_verdict && scenario.settings.proxy.layers > 0).then(|| {
            Phrase::new(Tone::Caution, format!("{} to the store", counted(counts[Count::Requests], "request")))
        });
        Self {
            requests: counts[Count::Requests],
            stored: effects.map(Effects::stored).or(sees_store.then_some(counts[Count::Stored])),
            result,
            emails: (sees_store && sends_email).then_some(counts[Count::Emails]),
            account: effects.map(account_of_effects).or_else(|| account_of_calls(side, intended, &told)),
            aside: journal(side, beats).or(proxied).unwrap_or_default(),
            tone,
            judgement,
            is_final,
        }
    }

    pub(crate) fn summary(&self) -> Summary {
        let stored = self.stored.map_or_else(|| "?".to_owned(), grouped);
        let emails = self.emails.map(|emails| format!("  EMAILS {}", grouped(emails)));
        Summary {
            tone: self.tone,
            count: (self.result.is_none() && self.emails.is_none()).then_some(self.stored),
            headline: self.result.clone().unwrap_or_else(|| format!("STORED {stored}")) + &emails.unwrap_or_default(),
            judgement: self.judgement.clone(),
            facts: [self.account(), self.aside.clone().into()],
        }
    }

    pub(crate) fn account(&self) -> Wordings {
        let requests = || Phrase::new(Tone::Faint, "requests ").then(Tone::Plain, grouped(self.requests)).into();
        self.account.clone().unwrap_or_else(requests)
    }
}

/// Of the problems that are certain by now.
fn judge(side: &SideView, problems: Set<Problem>, is_final: bool) -> (Tone, Phrase) {
    if is_final
        && problems.without(Problem::Unfinished).is_empty()
        && let Some((tone, words)) = harmless_failure(side)
    {
        return (tone, Phrase::new(tone, words));
    }
    // Each of these says that the operation did not finish.
    let is_implied = [Problem::FalseFailure, Problem::Partial].iter().any(|it| problems.contains(*it));
    let named = if is_implied { problems.without(Problem::Unfinished) } else { problems };
    let tone = tone::of_verdict(problems, is_final);
    (tone, judgement(tone, named.iter().map(|problem| problem.to_string())))
}

/// What each call so far was told, if it has ended.
fn told(side: &SideView, beats: usize) -> Vec<Option<Told>> {
    let mut calls = BTreeMap::new();
    for event in side.events_within(beats) {
        match event.kind {
            Kind::Client(call, ClientEvent::Called(_)) => calls.insert((event.operation, call), None),
            Kind::Client(call, ClientEvent::Ended { told, .. }) => calls.insert((event.operation, call), Some(told)),
            _ => continue,
        };
    }
    calls.into_values().collect()
}

fn count_of(told: &[Option<Told>], kind: Option<Told>) -> usize {
    told.iter().filter(|told| **told == kind).count()
}

/// "intended 1  client says: unknown, done", call by call or in totals.
fn account_of_calls(side: &SideView, intended: Option<String>, told: &[Option<Told>]) -> Option<Wordings> {
    let word = |told: Option<Told>, count: usize| {
        let (tone, word) = told.map_or((Tone::Faint, "…"), |told| (tone::of_told(told), told.name()));
        // With one operation, "3 done" would pass for three.
        match (count, side.operations().len()) {
            (0, _) | (1, 1) => Phrase::new(tone, word),
            (_, 1) => Phrase::new(tone, format!("{word} {count} times")),
            _ => Phrase::new(tone, format!("{count} {word}")),
        }
    };
    let each = Phrase::joined(told.iter().map(|told| word(*told, 0)), ", ");
    let kinds = Told::ALL.iter().rev().copied().map(Some).chain([None]).filter(|kind| told.contains(kind));
    let totals = Phrase::joined(kinds.map(|kind| word(kind, count_of(told, kind))), ", ");
    let intended =
        intended.map(|it| Phrase::new(Tone::Faint, "intended ").then(Tone::Strong, it).then(Tone::Faint, "  "));
    let line = |lead: &str, told: &Phrase| {
        let told = if told.is_empty() { word(None, 0) } else { told.clone() };
        intended.clone().unwrap_or_default().then(Tone::Faint, lead).and(told)
    };
    let (full, short) = ("client says: ", "says: ");
    let lines = [line(full, &each), line(full, &totals), line(short, &each), line(short, &totals), line("", &totals)];
    side.knows(Fact::Client).then(|| lines.into())
}

/// The note that the journal last showed, if there is a journal.
fn journal(side: &SideView, beats: usize) -> Option<Phrase> {
    let latest = side.events_within(beats).rev().find_map(|event| match event.kind {
        Kind::Client(_, ClientEvent::JournalRead(note) | ClientEvent::Noted(note)) => Some(note),
        _ => None,
    });
    let (tone, note) = match latest.or(side.scenario().settings.client.journal.then_some(JournalNote::Absent))? {
        JournalNote::Absent => (Tone::Plain, "ABSENT"),
        JournalNote::Unknown => (Tone::Caution, "UNKNOWN"),
        JournalNote::Confirmed => (Tone::Good, "CONFIRMED"),
    };
    Some(Phrase::new(Tone::Faint, "journal ").then(tone, note))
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
