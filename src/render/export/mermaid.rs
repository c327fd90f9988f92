//! A Mermaid sequence diagram. It has no slanted arrows, so a late or lost message stops at the transport.

use std::iter;

use crate::base::error::{Error, Result};
use crate::base::sort;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{clip, grouped, wrap};
use crate::engine::scenario::Side;
use crate::view::{Fate, Lane, LaneId, SideView, Timeline, TimelineView, Trip, heading};

/// Past this many UTF-16 units, Mermaid draws an error in place of the diagram.
const MAX_CHARACTERS: usize = 50_000;
const TRANSPORT: &str = "T";
const WIDEST_ROW: usize = 80;
const WIDEST_LABEL: usize = 60;
const WIDEST_NAME: usize = 28;

/// Translucent, so that they suit Mermaid's light and dark themes alike.
const GOOD_TINT: &str = "rgba(46, 160, 67, 0.18)";
const BAD_TINT: &str = "rgba(248, 81, 73, 0.18)";
const PLAIN_TINT: &str = "rgba(128, 128, 128, 0.12)";

pub(crate) fn diagram(view: &TimelineView) -> Result<String> {
    let title = label(&heading(view.sides().a.scenario()));
    let mut lines = vec![format!("title {title}")];
    let participants = Participants::of(view);
    lines.extend(participants.declarations());
    let across = format!(
        "Note over {},{}",
        participants.id(participants.0[0]),
        participants.id(participants.0[participants.0.len() - 1])
    );
    for (side, side_view) in view.sides().iter() {
        if view.sides().is_pair() {
            lines.push(format!("{across}: {}", label(&view.name(side))));
        }
        lines.extend(steps(side_view, &participants));
        lines.extend(outcome(view, side, &across));
    }
    let diagram: String = lines.iter().map(|line| format!("    {line}\n")).collect();
    let diagram = format!("sequenceDiagram\n{diagram}");
    match diagram.encode_utf16().count() {
        ..=MAX_CHARACTERS => Ok(diagram),
        length => Err(Error::new(format!(
            "the diagram has {} characters, and Mermaid draws at most {}",
            grouped(length),
            grouped(MAX_CHARACTERS)
        ))),
    }
}

/// A statement without its label, and the label's words.
type Statement = (String, String);

/// The lanes of both sides, from left to right, each once.
struct Participants<'a>(Vec<&'a Lane>);

impl<'a> Participants<'a> {
    fn of(view: &'a TimelineView) -> Self {
        let mut all = Vec::new();
        for (_, lane) in view.sides().values().flat_map(|side| side.timeline().lanes()) {
            if !all.contains(&lane) {
                all.push(lane);
            }
        }
        sort::by_key(&mut all, |lane: &&Lane| lane.role);
        Self(all)
    }

    /// `C`, `C2` and so on for those that ask, and `S`, `S2` for those that answer.
    fn id(&self, lane: &Lane) -> String {
        let initial = if lane.role.asks() { "C" } else { "S" };
        let earlier = self.0.iter().take_while(|other| **other != lane);
        match earlier.filter(|other| other.role.asks() == lane.role.asks()).count() {
            0 => initial.to_owned(),
            earlier => format!("{initial}{}", earlier + 1),
        }
    }

    fn declarations(&self) -> Vec<String> {
        let declare = |lane: &&Lane| {
            let name = clip(&lane.name, WIDEST_LABEL);
            let lines: Vec<_> = wrap(&name, WIDEST_NAME).iter().map(|line| label(line)).collect();
            format!("participant {} as {}", self.id(lane), lines.join("<br>"))
        };
        let mut lines: Vec<_> = self.0.iter().map(declare).collect();
        let asking = self.0.iter().take_while(|lane| lane.role.asks()).count();
        lines.insert(asking, format!("participant {TRANSPORT} as Transport"));
        lines
    }
}

fn steps(side: &SideView, participants: &Participants) -> Vec<String> {
    let mut lines = Vec::new();
    let mut last_time = None;
    for (index, beat) in side.beats().iter().enumerate() {
        for (statement, words) in statements(side.timeline(), index, participants) {
            let is_later = last_time.replace(beat.at) != Some(beat.at);
            let time = if is_later { format!("{} · ", beat.at.elapsed().to_the_millisecond()) } else { String::new() };
            lines.push(format!("{statement}: {}", label(&(time + &words))));
        }
    }
    lines
}

/// What one beat adds: messages end, and then each that leaves follows its sender's words.
fn statements(timeline: &Timeline, beat: usize, participants: &Participants) -> Vec<Statement> {
    let id = |lane: LaneId| participants.id(&timeline[lane]);
    let mut statements = Vec::new();
    for trip in timeline.ends(beat).filter(|trip| trip.fate() == Some(Fate::Overtaken)) {
        statements.push((format!("{TRANSPORT}{}>>{}", shaft(trip), id(trip.to)), message(trip)));
    }
    let mut unsaid: Vec<_> = timeline.lanes().map(|(lane, _)| lane).collect();
    let words = |lane| Phrase::joined(timeline.notes(beat, lane).map(|note| note.words.within(WIDEST_LABEL)), ", ");
    let note = |lane| (format!("Note over {}", id(lane)), words(lane).to_string());
    unsaid.retain(|lane| !words(*lane).is_empty());
    for trip in timeline.departures(beat) {
        let (arrow, message) = departure(trip, id);
        match unsaid.extract_if(.., |lane| *lane == trip.from).next() {
            // "attempt 2" reads best on the arrow of the request that it sends.
            Some(lane) if !trip.is_reply() => statements.push((arrow, format!("{} · {message}", words(lane)))),
            Some(lane) => statements.extend([note(lane), (arrow, message)]),
            None => statements.push((arrow, message)),
        }
    }
    statements.extend(unsaid.into_iter().map(note));
    statements
}

fn departure(trip: &Trip, id: impl Fn(LaneId) -> String) -> Statement {
    let (tip, remark) = match trip.fate() {
        None | Some(Fate::Arrived) => (format!(">>{}", id(trip.to)), String::new()),
        Some(Fate::Overtaken) => (format!(">>{TRANSPORT}"), String::new()),
        Some(Fate::Lost) => (format!("x{TRANSPORT}"), format!(" ({})", trip.loss)),
    };
    (format!("{}{}{tip}", id(trip.from), shaft(trip)), message(trip) + &remark)
}

fn shaft(trip: &Trip) -> &'static str {
    if trip.is_reply() { "--" } else { "-" }
}

fn message(trip: &Trip) -> String {
    clip(&trip.label, WIDEST_LABEL)
}

fn outcome(view: &TimelineView, side: Side, across: &str) -> [String; 3] {
    let summary = view.score(side, view.clock().end()).summary();
    let headline = Phrase::joined([Phrase::plain(&summary.headline), summary.judgement.clone()], " ");
    let mut lines: Vec<_> = iter::once(headline).chain(summary.facts(WIDEST_LABEL)).collect();
    for table in view.tables(side, view.clock().end()).iter().filter(|table| !table.rows.is_empty()) {
        let (name, rows) = table.latest();
        lines.push(Phrase::plain(name + ":"));
        lines.extend(rows.iter().map(|row| row.signed(0).cut(WIDEST_ROW)));
    }
    let lines: Vec<_> = lines.iter().map(|line| label(&line.to_string())).collect();
    let tint = match summary.tone {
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
