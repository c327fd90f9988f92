//! The timelines at one position, as lines of text.

use std::collections::BTreeSet;

use super::arrow::Pen;
use super::columns::Columns;
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::base::text::width;
use crate::engine::scenario::{Side, Sides, Span, Time};
use crate::engine::trace::Fact;
use crate::view::{
    Arrow, LONG_WAIT, LaneId, Line, LineKind, Note, Perspective, Position, Row, TextLayout, TimelineView, Trip, Wait,
    WaitKind,
};

/// The width of the column of times.
pub(crate) const GUTTER: usize = 7;

pub(crate) struct TimelineLines<'a> {
    view: &'a TimelineView,
    layout: &'a TextLayout,
    position: Position,
    lines: Vec<Line>,
    /// The waits that are running in this step.
    waits: Sides<Vec<&'a Wait>>,
}

impl<'a> TimelineLines<'a> {
    /// `sides` are those that will be drawn.
    pub(crate) fn new(view: &'a TimelineView, sides: &[Side], position: Position) -> Self {
        let layout = view.text_layout(if let [only] = sides { Some(*only) } else { None });
        let now = (!view.clock().is_end(position) && position.step > 0).then(|| layout.now(position));
        let lines = layout.until(position.step).iter().cloned().chain(now).collect();
        let waits = view.sides().as_ref().map_each(|side, seen| {
            let beats = view.beats_shown(side, position.step);
            seen.timeline().waits().iter().filter(|wait| wait.beats.start < beats && beats <= wait.beats.end).collect()
        });
        Self { view, layout, position, lines, waits }
    }

    /// With each request on one line with its reply, unless something else happens with them.
    pub(super) fn folded(mut self, sides: &[Side]) -> Self {
        let (view, layout) = (self.view, self.layout);
        self.lines.dedup_by(|below, above| {
            let is_round_trip = |&side: &Side| {
                let rows = |line: &Line| layout.rows.get(side).slice(line.rows.get(side));
                let ([request], [reply]) = (rows(above), rows(below)) else { return false };
                reply.only_answers(request, view.side(side).timeline())
            };
            let folds = !below.is_parting && sides.iter().all(is_round_trip);
            if folds {
                above.rows = above.rows.as_ref().map_each(|side, rows| rows.start..below.rows.get(side).end);
            }
            folds
        });
        self
    }

    /// With a blank line between rows, if the whole run would still fit in `room` lines.
    pub(crate) fn spread_over(mut self, room: usize) -> Self {
        if 2 * self.layout.lines.len() < room {
            let with_space = |line: Line| {
                let rows = line.rows.clone().map(|rows| rows.start..rows.start);
                [Line { kind: LineKind::Space, rows, ..line.clone() }, line]
            };
            self.lines = self.lines.into_iter().flat_map(with_space).collect();
        }
        self
    }

    /// Moves to another moment of the same step.
    pub(super) fn move_to(&mut self, now: Time) {
        self.position.now = now;
        if let Some(line @ Line { kind: LineKind::Now, .. }) = self.lines.last_mut() {
            line.at = now;
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    /// The lines to show in `room`: the latest, the first faults, the writes, and then as many others as fit.
    pub(crate) fn in_view(&self, room: usize) -> Vec<usize> {
        // The line for the present moment is not worth a row of the run.
        if self.len() == room + 1 && self.lines[room].kind == LineKind::Now {
            return (0..room).collect();
        }
        let all = 0..self.len();
        let rows =
            |index: usize| self.view.sides().iter().flat_map(move |(side, _)| self.rows(&self.lines[index], side));
        // A live run has no end, and its old writes are no news.
        let has_end = self.view.sides().a.knows(Fact::End);
        let latest = room.div_ceil(if has_end && self.view.clock().is_end(self.position) { 6 } else { 2 });
        let faults = all.clone().filter(|index| rows(*index).any(|row| row.shows_fault)).take(room / 2);
        let writes = all.clone().rev().filter(|index| rows(*index).any(|row| row.shows_write));
        let writes = writes.take(if has_end { room } else { 0 });
        let mut shown = BTreeSet::new();
        for index in all.clone().rev().take(latest).chain(faults).chain(writes).chain(all.rev()) {
            if shown.len() == room {
                break;
            }
            shown.insert(index);
        }
        shown.into_iter().collect()
    }

    /// The step that made a line.
    pub(crate) fn step_of(&self, line: usize) -> usize {
        self.lines[line].step
    }

    /// The message drawn on a line.
    pub(crate) fn trip_on(&self, line: usize, side: Side) -> Option<&'a Trip> {
        let arrows = &self.rows(self.lines.get(line)?, side).first()?.arrows;
        arrows.iter().map(|arrow| &self.view.side(side).timeline()[arrow.trip()]).rfind(|trip| trip.request.is_some())
    }

    pub(crate) fn gutter_heading() -> Phrase {
        Phrase::new(Tone::Faint, format!("{:>6} ", "ms"))
    }

    /// A line's time, marked if the sides part there.
    pub(crate) fn gutter(&self, index: usize) -> Phrase {
        let Some(line @ Line { kind: LineKind::Rows | LineKind::Now, .. }) = self.lines.get(index) else {
            return Phrase::blank(GUTTER);
        };
        let millis = |span: Span| span.micros() / 1_000;
        let above = self.lines[..index].iter().rfind(|above| above.kind != LineKind::Space);
        let time = match line.epoch {
            _ if above.is_some_and(|above| above.kind == LineKind::Rows && above.at == line.at) => String::new(),
            None if millis(line.at.elapsed()) < 100_000 => millis(line.at.elapsed()).to_string(),
            Some(epoch) if line.at > epoch && line.at - epoch < LONG_WAIT => format!("+{}", millis(line.at - epoch)),
            _ => line.at.elapsed().spoken().replace(' ', "").replace("min", "m").replace("days", "d"),
        };
        let tone = if line.step == self.position.step { Tone::Strong } else { Tone::Faint };
        let mark = Phrase::new(Tone::Caution, if line.is_parting { "◆" } else { " " });
        mark.then(tone, format!("{time:>5}")).padded(GUTTER)
    }

    pub(crate) fn headings(&self, side: Side, width: usize) -> Phrase {
        let side = self.view.side(side);
        match side.perspective() {
            Perspective::Whole => Columns::new(side.timeline(), width).headings().padded(width),
            Perspective::Client => Phrase::new(Tone::Faint, "THE CLIENT'S LOG").padded(width),
        }
    }

    /// One side of one line, `width` wide. Past the last line there are only the lanes.
    pub(crate) fn line(&self, index: usize, side: Side, width: usize) -> Phrase {
        self.line_in(index, side, &Columns::new(self.view.side(side).timeline(), width), width)
    }

    pub(super) fn line_in(&self, index: usize, side: Side, columns: &Columns, width: usize) -> Phrase {
        let (line, timeline) = (self.lines.get(index), self.view.side(side).timeline());
        if self.view.side(side).perspective() == Perspective::Client {
            let words = line.and_then(|line| self.words(line, side, |_| width).pop());
            return words.map(|(_, words)| words.within(width)).unwrap_or_default().padded(width);
        }
        let mut strip = columns.bare();
        let Some(line) = line else { return strip.finish().padded(width) };
        let (beats, now) = (self.view.beats_shown(side, self.position.step), self.position.now);
        let (rows, own) = (self.layout.rows.get(side), line.rows.get(side));
        for (lane, _) in timeline.lanes().filter(|(lane, _)| rows.is_working(*lane, own, beats)) {
            strip.put(columns.lanes[lane.0], Tone::Plain, "┃");
        }
        for (index, row) in self.rows(line, side).iter().enumerate() {
            for arrow in &row.arrows {
                let pen = Pen::new(&mut strip, &timeline[arrow.trip()], &columns.lanes);
                match *arrow {
                    _ if index > 0 => pen.answer(),
                    Arrow::Leaving(_, track) => pen.leave(track, beats, now),
                    Arrow::Arriving(_, track) => pen.arrive(track),
                }
            }
        }
        for (trip, track) in rows.passing(own) {
            if now > timeline[trip].departs {
                let glyph = if line.kind == LineKind::Now { "▼" } else { "┆" };
                Pen::new(&mut strip, &timeline[trip], &columns.lanes).pass(track, glyph);
            }
        }
        for (lane, words) in self.words(line, side, |lane| columns.room(lane)) {
            columns.write(&mut strip, lane, &words);
        }
        strip.finish().padded(width)
    }

    /// A folded line has two.
    fn rows(&self, line: &Line, side: Side) -> &'a [Row] {
        self.layout.rows.get(side).slice(line.rows.get(side))
    }

    /// What a line says beside each lane, which has so much `room`.
    fn words(&self, line: &Line, side: Side, room: impl Fn(LaneId) -> usize) -> Vec<(LaneId, Wordings)> {
        let beats = self.view.beats_shown(side, self.position.step);
        match line.kind {
            LineKind::Later(wait) => {
                let wait = wait.spoken();
                let wordings = [format!("… {wait} later"), format!("{wait} later"), format!("+{wait}")];
                vec![(
                    self.view.side(side).timeline().client_lane(),
                    wordings.map(|text| Phrase::new(Tone::Caution, text)).into(),
                )]
            }
            LineKind::Now => {
                let lanes = self.view.side(side).timeline().lanes();
                lanes.filter_map(|(lane, _)| Some((lane, self.countdown(side, lane, room(lane))?.into()))).collect()
            }
            LineKind::Rows | LineKind::Space => {
                let notes = self.rows(line, side).iter().flat_map(|row| &row.notes);
                let fresh = self.view.beats_in(side, self.position.step);
                let words = |(beat, note): &(usize, Note)| {
                    (note.lane, if fresh.contains(beat) { note.words.stressed() } else { note.words.clone() })
                };
                let mut latest: Vec<_> = notes.rev().filter(|(beat, _)| *beat < beats).map(words).collect();
                latest.dedup_by_key(|(lane, _)| *lane);
                latest
            }
        }
    }

    /// The lane's running wait that will end first, as a bar that empties.
    fn countdown(&self, side: Side, lane: LaneId, columns: usize) -> Option<Phrase> {
        let wait = self.waits.get(side).iter().filter(|wait| wait.lane == lane).min_by_key(|wait| wait.until)?;
        let (tone, short, long) = match wait.kind {
            WaitKind::Timeout => (Tone::Caution, "wait ", "timeout "),
            WaitKind::Sleep => (Tone::Plain, "sleep ", "sleep "),
            WaitKind::Person => (Tone::Plain, "ask ", "person "),
            WaitKind::Work => (Tone::Plain, "work ", "work "),
        };
        let label = if columns > 15 {
            long
        } else if columns > 8 {
            short
        } else {
            ""
        };
        let length = columns.saturating_sub(width(label) + 1).min(16);
        let (left, whole) = ((wait.until - self.position.now).micros(), (wait.until - wait.from).micros());
        let full = ((u128::from(left) * length as u128).div_ceil(u128::from(whole.max(1))) as usize).min(length);
        Some(Phrase::new(Tone::Faint, label).then(tone, "▰".repeat(full)).then(Tone::Faint, "▱".repeat(length - full)))
    }
}
