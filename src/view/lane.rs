//! One line of the transport lane, from the client's lifeline to the store's.

use super::phrase::{Phrase, Tone};
use super::rows::{Fate, Heading, Trip};
use crate::scenario::Time;
use crate::text::{cut, escape, width};

pub(super) struct Lane {
    /// The two lifelines and all between, one column each.
    columns: Vec<(Tone, char)>,
    /// The first column of the label, which may hold wide characters.
    label: Option<(usize, Phrase)>,
}

/// How a message's line ends.
#[derive(Clone, Copy)]
enum Tip {
    Head,
    Cross,
    Bend,
}

impl Lane {
    pub(crate) fn new(width: usize) -> Self {
        let mut columns = vec![(Tone::Plain, ' '); width];
        (columns[0], columns[width - 1]) = ((Tone::Faint, '│'), (Tone::Faint, '│'));
        Self { columns, label: None }
    }

    /// An overtaken message passing this line on its way down.
    pub(crate) fn pass(&mut self, trip: &Trip, track: usize, glyph: char) {
        self.put(trip.heading, self.track_distance(track), trip.tone, glyph);
    }

    /// An overtaken message leaving its track for the lifeline.
    pub(crate) fn arrive(&mut self, trip: &Trip, track: usize) {
        let (heading, bend) = (trip.heading, self.track_distance(track));
        self.put(heading, bend, trip.tone, heading.pick('└', '┘'));
        self.line(trip, bend + 1, self.span(), Tip::Head);
    }

    /// A message on the row where it sets out, as far as it has come after `beats` beats.
    pub(crate) fn depart(&mut self, trip: &Trip, beats: usize, now: Time) {
        let label = escape(&trip.label);
        let label = cut(&label, self.span().saturating_sub(4));
        let shortest = width(&label) + 1;
        let (longest, tip) = match trip.end.map(|end| end.fate) {
            Some(Fate::Lost) => ((self.span() * 2 / 3).max(shortest + 1).min(self.span()), Tip::Cross),
            Some(Fate::Overtaken { track, .. }) => (self.track_distance(track), Tip::Bend),
            Some(Fate::Arrived) | None => (self.span(), Tip::Head),
        };
        let (length, tip) = match trip.end.filter(|end| end.beat >= beats) {
            Some(_) if matches!(tip, Tip::Bend) && now > trip.departs => (longest, tip),
            Some(end) => {
                let (gone, whole) = ((now - trip.departs).micros(), (end.at - trip.departs).micros());
                let way = longest.saturating_sub(shortest) as u128;
                (shortest + (way * u128::from(gone.min(whole)) / u128::from(whole.max(1))) as usize, Tip::Head)
            }
            None => (longest, tip),
        };
        self.put(trip.heading, 0, Tone::Faint, trip.heading.pick('├', '┤'));
        self.line(trip, 1, length, tip);

        let room = length.saturating_sub(1);
        let label = if width(&label) + 4 <= room { format!(" {label} ") } else { cut(&label, room).into_owned() };
        let lead = (room - width(&label)).div_ceil(2);
        let first = trip.heading.pick(1 + lead, self.span() + 1 - lead - width(&label));
        self.label = Some((first, Phrase::new(trip.tone, label)));
    }

    pub(crate) fn finish(self) -> Phrase {
        let phrase = |columns: &[(Tone, char)]| {
            columns.iter().fold(Phrase::default(), |all, (tone, glyph)| all.then(*tone, glyph.encode_utf8(&mut [0; 4])))
        };
        match self.label {
            None => phrase(&self.columns),
            Some((first, label)) => {
                let after = first + label.width();
                phrase(&self.columns[..first]).and(label).and(phrase(&self.columns[after..]))
            }
        }
    }

    /// The columns between the lifelines.
    fn span(&self) -> usize {
        self.columns.len() - 2
    }

    /// Tracks run near the far lifeline, clear of the labels.
    fn track_distance(&self, track: usize) -> usize {
        let tracks = (self.span() / 5).max(1);
        self.span() - 2 + track % tracks.min(2) - track % tracks / 2 * 2
    }

    fn line(&mut self, trip: &Trip, from: usize, to: usize, tip: Tip) {
        for distance in from..to {
            self.put(trip.heading, distance, trip.tone, '─');
        }
        let (tone, glyph) = match tip {
            Tip::Head => (trip.tone, trip.heading.pick('▶', '◀')),
            Tip::Cross => (Tone::Bad, '✕'),
            Tip::Bend => (trip.tone, trip.heading.pick('┐', '┌')),
        };
        self.put(trip.heading, to, tone, glyph);
    }

    /// `distance` is counted from the sender's lifeline.
    fn put(&mut self, heading: Heading, distance: usize, tone: Tone, glyph: char) {
        let column = heading.pick(distance, self.span() + 1 - distance);
        self.columns[column] = (tone, glyph);
    }
}

impl Heading {
    fn pick<T>(self, to_store: T, to_client: T) -> T {
        match self {
            Self::ToStore => to_store,
            Self::ToClient => to_client,
        }
    }
}
