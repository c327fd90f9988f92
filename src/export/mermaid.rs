//! A Mermaid sequence diagram. It has no slanted arrows, so a late or lost message stops at the transport.

use std::iter;

use super::cue::{Cue, cues};
use crate::error::{Error, Result};
use crate::scenario::Side;
use crate::text::{clip, grouped};
use crate::view::{Cell, Fate, Heading, Phrase, SideView, TimelineView, Tone, Trip, heading};

/// Past this many UTF-16 units, Mermaid draws an error in place of the diagram.
const MOST_CHARACTERS: usize = 50_000;
const MOST_ITEMS: usize = 8;
const WIDEST_LABEL: usize = 60;

/// Translucent, so that they suit Mermaid's light and dark themes alike.
const GOOD_TINT: &str = "rgba(46, 160, 67, 0.18)";
const BAD_TINT: &str = "rgba(248, 81, 73, 0.18)";
const PLAIN_TINT: &str = "rgba(128, 128, 128, 0.12)";

pub(crate) fn diagram(view: &TimelineView) -> Result<String> {
    let title = label(&heading(view.sides().a.scenario()));
    let mut lines = vec![format!("title {title}")];
    lines.extend(["C as Client", "T as Transport", "S as Store"].map(|name| format!("participant {name}")));
    for (side, side_view) in view.sides().iter() {
        if view.sides().is_pair() {
            lines.push(format!("Note over C,S: {}", label(&view.name(side))));
        }
        lines.extend(timeline(side_view));
        lines.extend(outcome(view, side));
    }
    let diagram: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    let diagram = format!("sequenceDiagram\n{diagram}");
    match diagram.encode_utf16().count() {
        ..=MOST_CHARACTERS => Ok(diagram),
        length => Err(Error::new(format!(
            "the diagram has {} characters, and Mermaid draws at most {}",
            grouped(length),
            grouped(MOST_CHARACTERS)
        ))),
    }
}

/// A statement without its label, and the label's words.
type Statement = (&'static str, String);

fn timeline(side_view: &SideView) -> Vec<String> {
    let mut lines = Vec::new();
    let mut last_time = None;
    for (beat, cue) in side_view.beats().iter().zip(cues(side_view)) {
        for (statement, words) in statements(&cue) {
            let is_later = last_time.replace(beat.at) != Some(beat.at);
            let time = if is_later { format!("{} · ", beat.at.elapsed().to_the_millisecond()) } else { String::new() };
            lines.push(format!("{statement}: {}", label(&(time + &words))));
        }
    }
    lines
}

fn statements(cue: &Cue) -> Vec<Statement> {
    let words = |cells: &[&Cell]| {
        let words = Phrase::joined(cells.iter().map(|cell| cell.phrase(WIDEST_LABEL)), ", ");
        (!words.is_empty()).then(|| words.to_string())
    };
    let mut statements: Vec<_> = cue.ended.iter().filter_map(|trip| ending(trip)).collect();
    let mut departures: Vec<_> = cue.departed.iter().map(|trip| departure(trip)).collect();
    // "attempt 2" reads best on the arrow of the request that it sends.
    match (words(&cue.client), departures.first_mut()) {
        (Some(words), Some((_, message))) => *message = format!("{words} · {message}"),
        (words, _) => statements.extend(words.map(|words| ("Note over C", words))),
    }
    statements.extend(words(&cue.store).map(|words| ("Note over S", words)));
    statements.extend(departures);
    statements
}

fn departure(trip: &Trip) -> Statement {
    let (arrow, remark) = match (trip.heading, trip.end.map(|end| end.fate)) {
        (Heading::ToStore, None | Some(Fate::Arrived)) => ("C->>S", ""),
        (Heading::ToStore, Some(Fate::Overtaken { .. })) => ("C->>T", ""),
        (Heading::ToStore, Some(Fate::Lost)) => ("C-xT", " (lost)"),
        (Heading::ToClient, None | Some(Fate::Arrived)) => ("S-->>C", ""),
        (Heading::ToClient, Some(Fate::Overtaken { .. })) => ("S-->>T", ""),
        (Heading::ToClient, Some(Fate::Lost)) => ("S--xT", " (lost)"),
    };
    (arrow, message(trip) + remark)
}

/// The second half of a trip during which other things happened.
fn ending(trip: &Trip) -> Option<Statement> {
    let arrow = match trip.heading {
        Heading::ToStore => "T->>S",
        Heading::ToClient => "T-->>C",
    };
    trip.detour().map(|_| (arrow, message(trip)))
}

fn message(trip: &Trip) -> String {
    clip(&trip.label, WIDEST_LABEL)
}

fn outcome(view: &TimelineView, side: Side) -> [String; 3] {
    let score = view.score(side, view.clock().end());
    let headline = Phrase::joined([Phrase::plain(score.headline()), score.judgement()], " ");
    let items = score.ledger(MOST_ITEMS).into_iter().map(|item| item.cut(WIDEST_LABEL));
    let lines = iter::once(headline).chain([score.account(WIDEST_LABEL)]).chain(items);
    let lines: Vec<_> = lines.map(|line| label(&line.to_string())).collect();
    let tint = match score.tone() {
        Tone::Good => GOOD_TINT,
        Tone::Bad => BAD_TINT,
        _ => PLAIN_TINT,
    };
    [format!("rect {tint}"), format!("    Note over C,S: {}", lines.join("<br>")), "end".to_owned()]
}

/// Text as Mermaid's numbered entities, wherever it would be read as anything but text.
fn label(text: &str) -> String {
    let text = text.trim();
    // Mermaid takes a colon for the end of `wrap:`, or of a `style` that loses its last semicolon.
    let lower = text.to_lowercase();
    let is_colon_read = ["wrap:", "style", "classdef"].iter().any(|word| lower.contains(word));
    let is_read = |character: char| "#;<>&\"%$`\\{}ﬂ¶".contains(character) || (character == ':' && is_colon_read);
    let spell =
        |character: char| if is_read(character) { format!("#{};", u32::from(character)) } else { character.into() };
    text.chars().map(spell).collect()
}
