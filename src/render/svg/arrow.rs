//! One message in a diagram.

use super::canvas::{Anchor, Canvas, Fill, Point, Stroke, at};
use super::font::Font;
use crate::base::text::phrase::{Phrase, Tone};
use crate::view::{Fate, Trip};

pub(super) struct Arrow<'a> {
    pub trip: &'a Trip,
    pub label: &'a Phrase,
    pub tail: Point,
    pub tip: Point,
    /// The middle of its label, behind which it may bend.
    pub knee: Point,
    pub first_step: usize,
    pub last_step: usize,
}

impl Arrow<'_> {
    /// On its way, it runs from just past its label toward its tip as `depth` goes down to that.
    pub(super) fn draw_shaft(&self, canvas: &mut Canvas, step: usize, depth: i32) {
        let (stroke, ink) = (if self.trip.is_reply() { Stroke::Dashed } else { Stroke::Solid }, self.trip.tone.into());
        let Self { tail, knee, tip, .. } = *self;
        canvas.line(stroke, ink, [tail, knee]);
        if self.last_step <= step {
            return canvas.line(stroke, ink, [knee, tip]);
        }
        let (across, down) = (tip.x - knee.x, tip.y - knee.y);
        let (start, drop) = ((half_width(self.label) + 12).min(across.abs()), (tip.y - tail.y).max(1));
        let along = start + (across.abs() - start) * (depth - tail.y).clamp(0, drop) / drop;
        let head = at(knee.x + along * across.signum(), knee.y + down * along / across.abs().max(1));
        canvas.line(stroke, ink, [knee, head]);
        canvas.arrowhead(ink, knee, head);
    }

    pub(super) fn draw_end(&self, canvas: &mut Canvas) {
        if self.trip.fate() != Some(Fate::Lost) {
            return canvas.arrowhead(self.trip.tone.into(), self.knee, self.tip);
        }
        canvas.cross(self.tip);
        let onward = (self.tip.x - self.tail.x).signum();
        let word = Phrase::new(Tone::Bad, self.trip.loss);
        let middle = at(self.tip.x + onward * (9 + Font::SMALL.width(&word) / 2), self.tip.y);
        canvas.text(middle, Anchor::Middle, Font::SMALL, &word);
    }

    pub(super) fn draw_label(&self, canvas: &mut Canvas) {
        let (Point { x, y }, half) = (self.knee, half_width(self.label));
        canvas.rectangle(Fill::Outlined(self.trip.tone.into()), at(x - half, y - 8), at(x + half, y + 8), 8);
        canvas.text(at(x, y), Anchor::Middle, Font::LABEL, self.label);
    }
}

/// Of the outline round a label.
pub(super) fn half_width(label: &Phrase) -> i32 {
    Font::LABEL.width(label) / 2 + 5
}
