//! One side of a diagram: its lifelines, waits, messages and words.

use super::canvas::{Canvas, LINE, Point, at, class_of, width_of};
use super::layout::{Column, Layout, TOP};
use super::script::{Notes, message};
use crate::phrase::{Phrase, Tone};
use crate::trace::Fact;
use crate::view::{Fate, LaneId, SideView, Trip, WaitKind};

/// Half the width of a bar on a lifeline, which is where arrows stop.
const BAR: i32 = 3;

pub(crate) struct SideFigure<'a> {
    layout: &'a Layout,
    column: &'a Column,
    side: &'a SideView,
    arrows: Vec<Arrow<'a>>,
}

struct Arrow<'a> {
    trip: &'a Trip,
    tail: Point,
    tip: Point,
    first_step: usize,
    last_step: usize,
}

impl<'a> SideFigure<'a> {
    pub(crate) fn new(layout: &'a Layout, column: &'a Column, side: &'a SideView) -> Self {
        let mut timeline = Self { layout, column, side, arrows: Vec::new() };
        for beat in 0..side.beats().len() {
            for (trip, nth) in side.timeline().departures(beat).zip(0..) {
                timeline.arrows.push(timeline.arrow(trip, beat, nth));
            }
        }
        timeline
    }

    /// The arrow of the `nth` message to leave in a beat.
    fn arrow(&self, trip: &'a Trip, beat: usize, nth: i32) -> Arrow<'a> {
        let entries = &self.column.script.entries;
        let last_beat = trip.end.map_or(beat, |end| end.beat);
        let onward = if trip.is_reply() { -1 } else { 1 };
        let bar = |lane: LaneId, beat: usize| self.beside(lane, entries[beat].notes[lane.0].offset);
        let (from, to) = (bar(trip.from, beat) + onward * (BAR + 1), bar(trip.to, last_beat) - onward * (BAR + 1));
        let tail = at(from, self.y(beat) + (entries[beat].departure_line + nth) * LINE);
        let tip = match trip.end {
            Some(end) if end.fate == Fate::Lost => at(from + (to - from) * 2 / 3, self.y(end.beat)),
            Some(end) => at(to, self.y(end.beat)),
            None if !self.side.knows(Fact::Client) => at(to, tail.y + LINE / 3),
            // The run was cut short with this message still on its way.
            None => at(from + (to - from) * 2 / 3, tail.y + LINE / 3),
        };
        Arrow { trip, tail, tip, first_step: entries[beat].step, last_step: entries[last_beat].step }
    }

    /// The first line of a beat, or the foot of the lifelines for what never ends.
    fn y(&self, beat: usize) -> i32 {
        self.column.script.entries.get(beat).map_or(self.layout.bottom, |entry| self.layout.band(entry.step).y)
    }

    /// Which way a lane's words and bars go from it: -1 for left.
    fn outward(&self, lane: LaneId) -> i32 {
        if self.side.timeline()[lane].role.asks() { -1 } else { 1 }
    }

    fn beside(&self, lane: LaneId, distance: i32) -> i32 {
        self.column.lanes[lane.0] + self.outward(lane) * distance
    }

    pub(crate) fn draw_lifelines(&self, canvas: &mut Canvas) {
        let lanes = &self.column.lanes;
        let mut names: Vec<_> =
            self.side.timeline().lanes().map(|(id, lane)| (lanes[id.0], lane.name.to_uppercase())).collect();
        if let [left, right] = lanes[..] {
            names.insert(1, ((left + right) / 2, "TRANSPORT".to_owned()));
        }
        for (x, name) in names {
            canvas.text(at(x, TOP - 12), "lane middle faint", &Phrase::plain(name));
        }
        for &x in lanes {
            canvas.line("stroke rule", [at(x, TOP), at(x, self.layout.bottom)]);
        }
    }

    /// Whatever takes time, which a page uncovers as time passes.
    pub(crate) fn draw_durations(&self, canvas: &mut Canvas) {
        for (wait, offset) in self.side.timeline().waits().iter().zip(&self.column.script.offsets) {
            let x = self.beside(wait.lane, *offset);
            draw_wait(canvas, wait.kind, at(x, self.y(wait.beats.start)), self.y(wait.beats.end));
        }
        for Arrow { trip, tail, tip, .. } in &self.arrows {
            let dash = if trip.is_reply() { " dashed" } else { "" };
            canvas.line(&format!("stroke {}{dash}", class_of(trip.tone)), [*tail, *tip]);
        }
    }

    /// Whatever happens at one step.
    pub(crate) fn draw_moments(&self, canvas: &mut Canvas) {
        for arrow in &self.arrows {
            canvas.during_step(arrow.last_step, |canvas| arrow.draw_end(canvas));
        }
        for arrow in &self.arrows {
            canvas.during_step(arrow.first_step, |canvas| arrow.draw_label(canvas));
        }
        let Column { lanes, script, .. } = self.column;
        for entry in script.entries.iter().filter(|entry| entry.note_lines() > 0) {
            let y = self.layout.band(entry.step).y;
            canvas.during_step(entry.step, |canvas| {
                for (lane, notes) in entry.notes.iter().enumerate() {
                    draw_notes(canvas, notes, at(lanes[lane], y), self.outward(LaneId(lane)) * script.clearances[lane]);
                }
            });
        }
    }
}

impl Arrow<'_> {
    fn draw_end(&self, canvas: &mut Canvas) {
        if !self.trip.end.is_some_and(|end| end.fate == Fate::Lost) {
            return canvas.arrowhead(class_of(self.trip.tone), self.tail, self.tip);
        }
        canvas.cross("bad", self.tip);
        let onward = (self.tip.x - self.tail.x).signum();
        canvas.text(at(self.tip.x + onward * 22, self.tip.y), "middle small bad", &Phrase::plain("lost"));
    }

    /// Near the tail, so that the labels of crossing messages stay apart.
    fn draw_label(&self, canvas: &mut Canvas) {
        let (label, class) = (message(self.trip), class_of(self.trip.tone));
        let (half, run) = (width_of(&label) / 2 + 6, self.tip.x - self.tail.x);
        let along = (half + 16) * run.signum();
        let Point { x, y } = at(self.tail.x + along, self.tail.y + (self.tip.y - self.tail.y) * along / run);
        canvas.rectangle(&format!("paper {class}"), at(x - half, y - 8), at(x + half, y + 8), 8);
        canvas.text(at(x, y), &format!("message middle {class}"), &label);
    }
}

pub(crate) fn draw_wait(canvas: &mut Canvas, kind: WaitKind, from: Point, until: i32) {
    let class = match kind {
        WaitKind::Sleep | WaitKind::Person => return canvas.line("stroke dotted faint", [from, at(from.x, until)]),
        WaitKind::Timeout => "paper faint",
        WaitKind::Work => "tint faint",
    };
    canvas.rectangle(class, at(from.x - BAR, from.y), at(from.x + BAR, until), BAR);
}

/// The words go `clearance` to the right of the lifeline, and those that matter get a mark on it.
fn draw_notes(canvas: &mut Canvas, notes: &Notes, lifeline: Point, clearance: i32) {
    for (line, note) in notes.lines.iter().enumerate() {
        let mark = at(lifeline.x + notes.offset * clearance.signum(), lifeline.y + line as i32 * LINE);
        canvas.text(at(lifeline.x + clearance, mark.y), if clearance < 0 { "end" } else { "start" }, note);
        match note.parts().last() {
            _ if notes.end_in_crash && line + 1 == notes.lines.len() => canvas.cross("bad", mark),
            None | Some((Tone::Plain | Tone::Faint, _)) => {}
            Some((tone, _)) => canvas.dot(class_of(tone), mark),
        }
    }
}
