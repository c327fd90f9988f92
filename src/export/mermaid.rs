//! A Mermaid sequence diagram. It has no slanted arrows, so a late or lost message stops at the transport.

use std::iter;

use crate::error::{Error, Result};
use crate::phrase::{Phrase, Tone};
use crate::scenario::Side;
use crate::text::{clip, grouped};
use crate::view::{Fate, Lane, LaneId, Role, SideView, Timeline, TimelineView, Trip, heading};

/// Past this many UTF-16 units, Mermaid draws an error in place of the diagram.
const MOST_CHARACTERS: usize = 50_000;
const TRANSPORT: &str = "T";
const MOST_ITEMS: usize = 8;
const WIDEST_LABEL: usize = 60;

/// Translucent, so that they suit Mermaid's light and dark themes alike.
const GOOD_TINT: &str = "rgba(46, 160, 67, 0.18)";
const BAD_TINT: &str = "rgba(248, 81, 73, 0.18)";
const PLAIN_TINT: &str = "rgba(128, 128, 128, 0.12)";

pub(crate) fn diagram(view: &TimelineView) -> Result<String> {
    let title = label(&heading(view.sides().a.scenario()));
    let mut lines = vec![format!("title {title}")];
    let timeline = view.side(Side::A).timeline();
    let (asking, answering): (Vec<_>, Vec<_>) = timeline.lanes().partition(|(_, lane)| lane.role.asks());
    let participant =
        |(id, lane): (LaneId, &Lane)| format!("participant {} as {}", name_of(timeline, id), label(&lane.name));
    lines.extend(asking.into_iter().map(participant));
    lines.push(format!("participant {TRANSPORT} as Transport"));
    lines.extend(answering.into_iter().map(participant));
    let across =
        format!("Note over {},{}", name_of(timeline, LaneId(0)), name_of(timeline, LaneId(timeline.lanes().len() - 1)));
    for (side, side_view) in view.sides().iter() {
        if view.sides().is_pair() {
            lines.push(format!("{across}: {}", label(&view.name(side))));
        }
        lines.extend(steps(side_view));
        lines.extend(outcome(view, side, &across));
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
type Statement = (String, String);

/// A participant's id: its role's initial, and a number if another lane to its left has that role.
fn name_of(timeline: &Timeline, lane: LaneId) -> String {
    let role = timeline[lane].role;
    let initial = match role {
        Role::Client => "C",
        Role::Store => "S",
    };
    match timeline.lanes().take(lane.0).filter(|(_, other)| other.role == role).count() {
        0 => initial.to_owned(),
        earlier => format!("{initial}{}", earlier + 1),
    }
}

fn steps(side: &SideView) -> Vec<String> {
    let mut lines = Vec::new();
    let mut last_time = None;
    for (index, beat) in side.beats().iter().enumerate() {
        for (statement, words) in statements(side.timeline(), index) {
            let is_later = last_time.replace(beat.at) != Some(beat.at);
            let time = if is_later { format!("{} · ", beat.at.elapsed().to_the_millisecond()) } else { String::new() };
            lines.push(format!("{statement}: {}", label(&(time + &words))));
        }
    }
    lines
}

/// What one beat adds: messages end, then words are written, then messages leave.
fn statements(timeline: &Timeline, beat: usize) -> Vec<Statement> {
    let mut statements = Vec::new();
    for trip in timeline.ends(beat).filter(|trip| trip.fate() == Some(Fate::Overtaken)) {
        statements.push((format!("{TRANSPORT}{}>>{}", shaft(trip), name_of(timeline, trip.to)), message(trip)));
    }
    let mut departures: Vec<_> = timeline.departures(beat).map(|trip| departure(timeline, trip)).collect();
    for (id, lane) in timeline.lanes() {
        let words = Phrase::joined(timeline.notes(beat, id).map(|note| note.words.within(WIDEST_LABEL)), ", ");
        match departures.first_mut() {
            _ if words.is_empty() => {}
            // "attempt 2" reads best on the arrow of the request that it sends.
            Some((_, message)) if lane.role == Role::Client => *message = format!("{words} · {message}"),
            _ => statements.push((format!("Note over {}", name_of(timeline, id)), words.to_string())),
        }
    }
    statements.extend(departures);
    statements
}

fn departure(timeline: &Timeline, trip: &Trip) -> Statement {
    let (tip, remark) = match trip.fate() {
        None | Some(Fate::Arrived) => (format!(">>{}", name_of(timeline, trip.to)), ""),
        Some(Fate::Overtaken) => (format!(">>{TRANSPORT}"), ""),
        Some(Fate::Lost) => (format!("x{TRANSPORT}"), " (lost)"),
    };
    (format!("{}{}{tip}", name_of(timeline, trip.from), shaft(trip)), message(trip) + remark)
}

fn shaft(trip: &Trip) -> &'static str {
    if trip.is_reply() { "--" } else { "-" }
}

fn message(trip: &Trip) -> String {
    clip(&trip.label, WIDEST_LABEL)
}

fn outcome(view: &TimelineView, side: Side, across: &str) -> [String; 3] {
    let score = view.score(side, view.clock().end());
    let headline = Phrase::joined([Phrase::plain(score.headline()), score.judgement()], " ");
    let items = score.ledger(MOST_ITEMS).into_iter().map(|item| item.cut(WIDEST_LABEL));
    let lines = iter::once(headline).chain([score.account().within(WIDEST_LABEL)]).chain(items);
    let lines: Vec<_> = lines.map(|line| label(&line.to_string())).collect();
    let tint = match score.tone() {
        Tone::Good => GOOD_TINT,
        Tone::Bad => BAD_TINT,
        _ => PLAIN_TINT,
    };
    [format!("rect {tint}"), format!("    {across}: {}", lines.join("<br>")), "end".to_owned()]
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
