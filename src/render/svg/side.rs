//! One side of a diagram: its lifelines, waits, messages and words.

use super::arrow::{Arrow, half_width};
use super::bands::Bands;
use super::canvas::{Anchor, Canvas, Fill, LINE, Point, Stroke, at};
use super::columns::Column;
use super::font::Font;
use super::ink::Ink;
use super::script::{BeatWords, Departure, Remark};
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::trace::Fact;
use crate::view::{Fate, LaneId, SideView, WaitKind};

/// Half the width of a bar on a lifeline, which is where arrows stop.
const BAR: i32 = 3;

pub(super) struct SideFigure<'a> {
    bands: &'a Bands,
    column: &'a Column,
    side: &'a SideView,
    pub arrows: Vec<Arrow<'a>>,
}

impl<'a> SideFigure<'a> {
    pub(super) fn new(bands: &'a Bands, column: &'a Column, side: &'a SideView) -> Self {
        let mut figure = Self { bands, column, side, arrows: Vec::new() };
        for (beat, entry) in column.script.entries.iter().enumerate() {
            for departure in &entry.departures {
                figure.arrows.push(figure.arrow(departure, beat));
            }
        }
        figure
    }

    fn arrow(&self, Departure { trip, line, label }: &'a Departure, beat: usize) -> Arrow<'a> {
        let (trip, entries) = (&self.side.timeline()[*trip], &self.column.script.entries);
        let last_beat = trip.end.map_or(beat, |end| end.beat);
        let onward = if trip.is_reply() { -1 } else { 1 };
        let bar = |LaneId(lane), beat: usize| self.column.lanes[lane] + entries[beat].offsets[lane];
        let (from, to) = (bar(trip.from, beat) + onward * (BAR + 1), bar(trip.to, last_beat) - onward * (BAR + 1));
        let tail = at(from, self.y(beat) + line * LINE);

        // Near the tail, so that the labels of crossing messages stay apart.
        let (length, half) = ((to - from).abs(), half_width(label));
        let lead = ((length - 2 * half) / 8).clamp(5, 16);
        // A lost message ends after the last lane that it passes, so that it does not seem to be that lane's.
        let last_gap = (self.column.lanes[trip.to.0.wrapping_add_signed(-onward as isize)] - to).abs();
        let part_way = from + onward * (length - (last_gap.min(length) / 3).max(38)).max(lead + 2 * half + 10);
        let tip = match trip.end {
            Some(end) => at(if end.fate == Fate::Lost { part_way } else { to }, self.y(end.beat).max(tail.y)),
            None if !self.side.knows(Fact::Client) => at(to, tail.y + LINE / 3),
            // The run was cut short with this message still on its way.
            None => at(part_way, tail.y + LINE / 3),
        };
        let (first_step, last_step) = (entries[beat].step, entries[last_beat].step);
        // No lower than this, or it would meet the words of the next step.
        let drop = ((tip.y - tail.y) * (lead + half) / (tip.x - from).abs().max(1)).min(5);
        Arrow { trip, label, tail, tip, knee: at(from + onward * (lead + half), tail.y + drop), first_step, last_step }
    }

    /// The first line of a beat, or the foot of the lifelines for what never ends.
    fn y(&self, beat: usize) -> i32 {
        self.column.script.entries.get(beat).map_or(self.bands.bottom, |entry| self.bands.of_step(entry.step).y)
    }

    /// Whatever takes time and has begun by `step`, down to `depth`.
    pub(super) fn draw_durations(&self, canvas: &mut Canvas, step: usize, depth: i32) {
        let script = &self.column.script;
        for (wait, offset) in self.side.timeline().waits().iter().zip(&script.offsets) {
            if script.entries[wait.beats.start].step <= step {
                let from = at(self.column.lanes[wait.lane.0] + offset, self.y(wait.beats.start));
                draw_wait(canvas, wait.kind, from, self.y(wait.beats.end).min(depth.max(from.y + 2 * BAR)));
            }
        }
        for arrow in self.arrows.iter().filter(|arrow| arrow.first_step <= step) {
            arrow.draw_shaft(canvas, step, depth);
        }
    }

    /// Whatever happens at one step.
    pub(super) fn draw_moments(&self, canvas: &mut Canvas) {
        for entry in self.column.script.entries.iter().filter(|entry| !entry.notes.is_empty()) {
            canvas.during_step(entry.step, |canvas| {
                for remark in &entry.notes {
                    self.draw_remark(canvas, entry, remark);
                }
            });
        }
        for arrow in &self.arrows {
            canvas.during_step(arrow.last_step, |canvas| arrow.draw_end(canvas));
        }
        for arrow in &self.arrows {
            canvas.during_step(arrow.first_step, |canvas| arrow.draw_label(canvas));
        }
    }

    /// Words that matter also get a mark on their lifeline.
    fn draw_remark(&self, canvas: &mut Canvas, entry: &BeatWords, remark: &Remark) {
        let Column { lanes, script, .. } = self.column;
        let (LaneId(lane), clearance) = (remark.lane, script.clearance(remark));
        let start = at(lanes[lane] + clearance, self.bands.of_step(entry.step).y + remark.line * LINE);
        for (words, y) in remark.lines.iter().zip((start.y..).step_by(LINE as usize)) {
            // Between lanes, other arrows may pass behind.
            if (1..lanes.len()).contains(&remark.gap) {
                let far = start.x + clearance.signum() * Font::BODY.width(words);
                let corners = [at(start.x.min(far) - 2, y - 8), at(start.x.max(far) + 2, y + 8)];
                canvas.rectangle(Fill::Tint(Ink::Paper, 85), corners[0], corners[1], 4);
            }
            canvas.text(at(start.x, y), if clearance < 0 { Anchor::End } else { Anchor::Start }, Font::BODY, words);
        }
        let mark = at(lanes[lane] + entry.offsets[lane], start.y);
        match remark.lines.iter().flat_map(Phrase::parts).last() {
            _ if remark.is_crash => canvas.cross(mark),
            None | Some((Tone::Plain | Tone::Faint, _)) => {}
            Some((tone, _)) => canvas.dot(tone.into(), mark),
        }
    }
}

pub(super) fn draw_wait(canvas: &mut Canvas, kind: WaitKind, from: Point, until: i32) {
    let fill = match kind {
        WaitKind::Sleep | WaitKind::Person => {
            return canvas.line(Stroke::Dotted, Ink::Faint, [from, at(from.x, until)]);
        }
        WaitKind::Timeout => Fill::Outlined(Ink::Faint),
        WaitKind::Work => Fill::Tint(Ink::Faint, 55),
    };
    canvas.rectangle(fill, at(from.x - BAR, from.y), at(from.x + BAR, until), BAR);
}
