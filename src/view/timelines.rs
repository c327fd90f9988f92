//! The timelines as lines of text, with the rows of both sides set against one column of times.

use std::ops::Range;

use super::clock::Position;
use super::lane::Lane;
use super::phrase::{Phrase, Tone};
use super::rows::{Cell, Row, Trip, Wait, WaitKind};
use super::side::{Perspective, SideView};
use super::timeline_view::TimelineView;
use crate::scenario::{Side, Sides, Span, Time};
use crate::text::width;

/// A silence this long gets a line that says so.
pub(crate) const LONG_WAIT: Span = Span::from_secs(10);

pub(crate) struct Timelines<'a> {
    view: &'a TimelineView,
    position: Position,
    lines: Vec<Line>,
}

#[derive(Clone, Debug)]
struct Line {
    kind: LineKind,
    step: usize,
    at: Time,
    /// When the last long wait ended. Later times are shown from there.
    epoch: Option<Time>,
    /// Each side's row on this line, or the empty range where one would be.
    rows: Sides<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum LineKind {
    Rows,
    Later(Span),
    /// Only air.
    Space,
    /// The present moment, with the waits that are running down.
    Now,
}

struct Columns {
    client: usize,
    lane: usize,
    store: usize,
}

impl<'a> Timelines<'a> {
    pub(crate) const GUTTER: usize = 7;
    pub(crate) const NARROWEST_SIDE: usize = 30;

    pub(crate) fn new(view: &'a TimelineView, position: Position) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        let mut next = view.sides().as_ref().map(|_| 0..0);
        let (mut epoch, mut last) = (None, Time::ZERO);
        for step in 1..=position.step {
            let at = view.clock().after(step).now;
            loop {
                let before = next.clone().map(|rows| rows.end..rows.end);
                next = before.clone();
                for (side, side_view) in view.sides().iter() {
                    let rows = next.get_mut(side);
                    let is_due = |row: &Row| row.beat < view.beats_shown(side, step);
                    rows.end += usize::from(side_view.rows().rows.get(rows.end).is_some_and(is_due));
                }
                if next == before {
                    break;
                }
                if at - last >= LONG_WAIT {
                    epoch = Some(at);
                    lines.push(Line { kind: LineKind::Later(at - last), step, at, epoch, rows: before });
                }
                last = at;
                lines.push(Line { kind: LineKind::Rows, step, at, epoch, rows: next.clone() });
            }
        }
        if !view.clock().is_end(position) && position.step > 0 {
            let rows = next.map(|rows| rows.end..rows.end);
            lines.push(Line { kind: LineKind::Now, step: position.step, at: position.now, epoch, rows });
        }
        Self { view, position, lines }
    }

    /// With a line of air between rows, if the whole run would still fit in `room` lines.
    pub(crate) fn spread_over(mut self, room: usize) -> Self {
        if 2 * Self::new(self.view, self.view.clock().end()).len() < room {
            let with_air = |line: Line| {
                let rows = line.rows.clone().map(|rows| rows.start..rows.start);
                [Line { kind: LineKind::Space, rows, ..line.clone() }, line]
            };
            self.lines = self.lines.into_iter().flat_map(with_air).collect();
        }
        self
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// The step that made a line.
    pub(crate) fn step_of(&self, line: usize) -> Option<usize> {
        self.lines.get(line).map(|line| line.step)
    }

    /// The message drawn on a line.
    pub(crate) fn trip_on(&self, line: usize, side: Side) -> Option<&'a Trip> {
        let made = self.view.side(side).rows();
        made.rows[self.lines.get(line)?.rows.get(side).clone()].first()?.trip.map(|trip| &made.trips[trip])
    }

    pub(crate) fn gutter_heading() -> Phrase {
        Phrase::new(Tone::Faint, format!("{:>6} ", "ms"))
    }

    /// A line's time, marked if the sides part there.
    pub(crate) fn gutter(&self, index: usize) -> Phrase {
        let Some(line) = self.lines.get(index).filter(|line| matches!(line.kind, LineKind::Rows | LineKind::Now))
        else {
            return Phrase::blank(Self::GUTTER);
        };
        let first_after_parting = self
            .view
            .parting()
            .and_then(|parting| self.lines.iter().position(|line| line.kind == LineKind::Rows && line.step >= parting));
        let millis = |span: Span| span.micros() / 1_000;
        let above = self.lines[..index].iter().rfind(|above| above.kind != LineKind::Space);
        let time = match line.epoch {
            _ if above.is_some_and(|above| above.kind == LineKind::Rows && above.at == line.at) => String::new(),
            None if millis(line.at.elapsed()) < 100_000 => millis(line.at.elapsed()).to_string(),
            Some(epoch) if line.at > epoch && line.at - epoch < LONG_WAIT => format!("+{}", millis(line.at - epoch)),
            _ => line.at.elapsed().spoken().replace(' ', "").replace("min", "m").replace("days", "d"),
        };
        let tone = if line.step == self.position.step { Tone::Strong } else { Tone::Faint };
        Phrase::new(Tone::Caution, if first_after_parting == Some(index) { "◆" } else { " " })
            .then(tone, format!("{time:>5}"))
            .padded(Self::GUTTER)
    }

    pub(crate) fn headings(&self, width: usize) -> Phrase {
        let side_view = self.view.side(Side::A);
        if side_view.perspective() == Perspective::Client {
            return Phrase::new(Tone::Faint, "THE CLIENT'S LOG").padded(width);
        }
        let columns = Columns::within(width);
        let client = columns.align_client(Phrase::new(Tone::Faint, "CLIENT"));
        client.then(Tone::Faint, format!("{:^lane$} STORE", "TRANSPORT", lane = columns.lane)).padded(width)
    }

    /// One side of one line, `width` wide. Past the last line there are only the lifelines.
    pub(crate) fn line(&self, index: usize, side: Side, width: usize) -> Phrase {
        let side_view = self.view.side(side);
        let beats = self.view.beats_shown(side, self.position.step);
        let columns = match side_view.perspective() {
            Perspective::Whole => Columns::within(width),
            Perspective::Client => Columns { client: width, lane: 0, store: 0 },
        };
        let line = self.lines.get(index);
        let row = line.and_then(|line| side_view.rows().rows[line.rows.get(side).clone()].first());
        let cell = |cell: Option<&Cell>, width| {
            cell.filter(|cell| cell.beat < beats).map(|cell| cell.phrase(width)).unwrap_or_default()
        };
        let (client, store) = match line.map(|line| line.kind) {
            Some(LineKind::Later(wait)) => {
                let later = |text: String| Phrase::new(Tone::Caution, text);
                let choices = [format!("… {} later", wait.spoken()), format!("{} later", wait.spoken())];
                let choices = choices.into_iter().chain([format!("+{}", wait.spoken())]);
                (Phrase::first_fitting(choices.map(later), columns.client), Phrase::default())
            }
            Some(LineKind::Now) => (
                self.countdown(side_view, beats, |kind| kind != WaitKind::Work, columns.client),
                self.countdown(side_view, beats, |kind| kind == WaitKind::Work, columns.store),
            ),
            _ => (
                cell(row.and_then(|row| row.client.as_ref()), columns.client),
                cell(row.and_then(|row| row.store.as_ref()), columns.store),
            ),
        };
        if side_view.perspective() == Perspective::Client {
            return client.padded(width);
        }
        let lane = self.lane(line, side, columns.lane);
        columns.align_client(client).and(lane).then(Tone::Plain, " ").and(store).padded(width)
    }

    fn lane(&self, line: Option<&Line>, side: Side, width: usize) -> Phrase {
        let mut lane = Lane::new(width);
        let Some(line) = line else { return lane.finish() };
        let (made, rows) = (self.view.side(side).rows(), line.rows.get(side));
        let now = self.position.now;
        for (trip, track) in made.passing(rows).into_iter().filter(|(trip, _)| now > trip.departs) {
            lane.pass(trip, track, if line.kind == LineKind::Now { '▼' } else { '┆' });
        }
        if let Some(trip) = made.rows[rows.clone()].first().and_then(|row| row.trip).map(|trip| &made.trips[trip]) {
            match trip.detour().filter(|(end, _)| *end == rows.start) {
                Some((_, track)) => lane.arrive(trip, track),
                None => lane.depart(trip, self.view.beats_shown(side, self.position.step), now),
            }
        }
        lane.finish()
    }

    /// The running wait that will end first, as a bar that empties.
    fn countdown(&self, side_view: &SideView, beats: usize, wanted: fn(WaitKind) -> bool, columns: usize) -> Phrase {
        let is_running = |wait: &&Wait| wanted(wait.kind) && wait.beats.start < beats && beats <= wait.beats.end;
        let Some(wait) = side_view.rows().waits.iter().filter(is_running).min_by_key(|wait| wait.until) else {
            return Phrase::default();
        };
        let (tone, short, long) = match wait.kind {
            WaitKind::Timeout => (Tone::Caution, "wait ", "timeout "),
            WaitKind::Sleep => (Tone::Plain, "sleep ", "sleep "),
            WaitKind::Person => (Tone::Plain, "ask ", "person "),
            WaitKind::Work => (Tone::Plain, "work ", "work "),
        };
        let label = if columns > 15 { long } else { short };
        let length = columns.saturating_sub(width(label) + 1).min(16);
        let (left, whole) = ((wait.until - self.position.now).micros(), (wait.until - wait.from).micros());
        let full = ((u128::from(left) * length as u128).div_ceil(u128::from(whole.max(1))) as usize).min(length);
        Phrase::new(Tone::Faint, label).then(tone, "▰".repeat(full)).then(Tone::Faint, "▱".repeat(length - full))
    }
}

impl Columns {
    fn within(width: usize) -> Self {
        let width = width.max(Timelines::NARROWEST_SIDE);
        let lane = (width / 3).max(13) | 1;
        let client = (width - lane - 1) / 2;
        Self { client, lane, store: width - lane - 1 - client }
    }

    /// In a wide column the words keep close to their lifeline.
    fn align_client(&self, words: Phrase) -> Phrase {
        let lead = if self.client > 18 { self.client.saturating_sub(words.width() + 1) } else { 0 };
        Phrase::blank(lead).and(words).padded(self.client)
    }
}

impl Cell {
    /// As much of it as fits.
    pub(crate) fn phrase(&self, columns: usize) -> Phrase {
        let tag = if self.tag.is_empty() { String::new() } else { format!("{} ", self.tag) };
        let tagged = |text: &str| Phrase::new(Tone::Faint, &tag).then(self.tone, text);
        let bare = Phrase::new(self.tone, &self.short);
        Phrase::first_fitting([tagged(&self.long), tagged(&self.short), bare], columns)
    }
}
