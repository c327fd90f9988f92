//! A message as an arrow in one line of text.

use super::strip::Strip;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{cut, width};
use crate::engine::scenario::Time;
use crate::view::{Fate, Trip};

/// Draws one trip between the columns of its two lanes. Distances are counted from the sender's.
pub(super) struct Pen<'a> {
    strip: &'a mut Strip,
    trip: &'a Trip,
    sender: usize,
    /// The columns between the two lanes.
    span: usize,
    /// Those of them after the last lane that it crosses.
    last_gap: usize,
}

/// How an arrow ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tip {
    Head,
    Cross,
    Bend,
}

impl<'a> Pen<'a> {
    /// `lanes` has the column of each lane.
    pub(super) fn new(strip: &'a mut Strip, trip: &'a Trip, lanes: &[usize]) -> Self {
        let (sender, receiver) = (lanes[trip.from.0], lanes[trip.to.0]);
        let last_crossed = lanes[if trip.is_reply() { trip.to.0 + 1 } else { trip.to.0 - 1 }];
        let [span, last_gap] = [sender, last_crossed].map(|lane| lane.abs_diff(receiver) - 1);
        Self { strip, trip, sender, span, last_gap }
    }

    /// An overtaken message passing this line on its way down.
    pub(super) fn pass(mut self, track: usize, glyph: &'static str) {
        let distance = self.track_distance(track);
        match self.strip.glyph(self.column(distance)) {
            Some(" " | "│" | "┃") => self.put(distance, self.tone(), glyph),
            Some("─") => self.put(distance, self.tone(), "┼"),
            _ => {}
        }
    }

    /// An overtaken message leaving its track for its lane.
    pub(super) fn arrive(mut self, track: usize) {
        let bend = self.track_distance(track);
        self.put(bend, self.tone(), self.either("└", "┘"));
        self.line(bend + 1, self.span, Tip::Head);
    }

    /// A reply on the line of its request, which then has a head at each end.
    pub(super) fn answer(mut self) {
        self.put(self.span + 1, self.tone(), "◀");
    }

    /// A message on the row where it sets out, as far as it has come after `beats` beats.
    pub(super) fn leave(mut self, track: Option<usize>, beats: usize, now: Time) {
        let trip = self.trip;
        if trip.beat >= beats {
            return;
        }
        let label = if width(&trip.label) + 2 <= self.span { &trip.label } else { &trip.brief_label };
        let label = cut(label, self.span - 1);
        let shortest = width(&label) + 1;
        let (mut length, mut tip) = match track {
            Some(track) => (self.track_distance(track), Tip::Bend),
            None if trip.fate() == Some(Fate::Lost) => {
                ((self.span - self.last_gap.div_ceil(3)).max(shortest + 3).min(self.span), Tip::Cross)
            }
            None => (self.span, Tip::Head),
        };
        let has_turned = tip == Tip::Bend && now > trip.departs;
        if let Some(end) = trip.end
            && end.beat >= beats
            && !has_turned
        {
            let (gone, whole) = ((now - trip.departs).micros(), (end.at - trip.departs).micros());
            let way = length.saturating_sub(shortest) as u128;
            length = shortest + (way * u128::from(gone.min(whole)) / u128::from(whole.max(1))) as usize;
            tip = Tip::Head;
        }
        self.put(0, Tone::Faint, self.either("├", "┤"));
        self.line(1, length, tip);

        let room = length.saturating_sub(1);
        let label = if width(&label) + 3 <= room { format!(" {label} ") } else { cut(&label, room).into_owned() };
        let lead = (room - width(&label)).div_ceil(2);
        let leftmost = self.column(self.either(1 + lead, lead + width(&label)));
        self.strip.write(leftmost, &Phrase::new(trip.tone, label));
    }

    /// Tracks run near the far lane, clear of the labels.
    fn track_distance(&self, track: usize) -> usize {
        let tracks = (self.span / 5).max(1);
        self.span - (self.span / 5).min(2) + track % tracks.min(2) - track % tracks / 2 * 2
    }

    fn line(&mut self, from: usize, to: usize, tip: Tip) {
        for distance in from..to {
            self.put(distance, self.tone(), "─");
        }
        let (tone, glyph) = match tip {
            Tip::Head => (self.tone(), self.either("▶", "◀")),
            Tip::Cross => (Tone::Bad, "✕"),
            Tip::Bend => (self.tone(), self.either("┐", "┌")),
        };
        self.put(to, tone, glyph);
    }

    /// The line has its key's colour, without the underline that a later key's label has.
    fn tone(&self) -> Tone {
        match self.trip.tone {
            Tone::Key(look) => Tone::Key(Tone::hue_and_underline(look).0),
            tone => tone,
        }
    }

    fn put(&mut self, distance: usize, tone: Tone, glyph: &'static str) {
        self.strip.put(self.column(distance), tone, glyph);
    }

    fn column(&self, distance: usize) -> usize {
        if self.trip.is_reply() { self.sender - distance } else { self.sender + distance }
    }

    fn either<T>(&self, for_request: T, for_reply: T) -> T {
        if self.trip.is_reply() { for_reply } else { for_request }
    }
}
