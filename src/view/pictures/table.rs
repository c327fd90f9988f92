//! Rows under a name: a database's table, a queue's messages, or what a service holds for a customer.

use crate::base::text::phrase::{FullAndBrief, Phrase, Tone};
use crate::base::text::{cut, width};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Table {
    pub name: String,
    pub rows: Vec<TableRow>,
    /// At the end of the run, so that nothing moves while it plays.
    pub size: TableSize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableSize {
    pub rows: usize,
    /// Of its name or its widest row, in full and in brief.
    pub full_width: usize,
    pub brief_width: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TableRow {
    pub state: RowState,
    pub key: String,
    /// Of its key while it is committed, if it has one in the timelines.
    pub colour: Option<Tone>,
    pub value: FullAndBrief,
    /// What has happened to it. With the key, it must tell the state to a reader who cannot see the sign.
    pub note: FullAndBrief<Phrase>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowState {
    Committed,
    /// Only its own transaction can see it.
    Uncommitted,
    /// A message that has been delivered, and not yet acknowledged.
    InFlight,
    /// Not a row, but someone who waits for the row above.
    Waiting,
    /// It was undone, rolled back or deleted.
    Removed,
    /// A record that stands for something else, such as a tombstone.
    Marker,
    /// It is there, and should not be.
    Wrong,
    /// It should be there, and is not.
    Missing,
    /// It was rightly kept out, as a duplicate is.
    Prevented,
    Rejected,
    /// Something that happened here, and left nothing behind.
    Past,
}

impl Table {
    /// A longer table shows only its last rows.
    const MAX_ROWS: usize = 12;

    pub(crate) fn new(name: impl Into<String>, rows: Vec<TableRow>) -> Self {
        let name = name.into();
        let size = TableSize { rows: rows.len(), full_width: width(&name) + 1, brief_width: width(&name) + 1 };
        let mut table = Self { name, rows: Vec::new(), size };
        rows.iter().rev().take(Self::MAX_ROWS).for_each(|row| table.make_room_for(row));
        Self { rows, ..table }
    }

    /// The rows to show, under a name that counts any others.
    pub(crate) fn latest(&self) -> (String, &[TableRow]) {
        match self.rows.len().saturating_sub(Self::MAX_ROWS) {
            0 => (self.name.clone(), &self.rows),
            hidden => (format!("{} ({hidden} earlier not shown)", self.name), &self.rows[hidden..]),
        }
    }

    pub(super) fn make_room_for(&mut self, row: &TableRow) {
        self.size.full_width = self.size.full_width.max(row.signed(0).width());
        self.size.brief_width = self.size.brief_width.max(row.signed(TableRow::BRIEF).width());
    }

    /// "payments: charge 1; charge 2 (duplicate)."
    pub(crate) fn in_words(&self) -> Phrase {
        let row = |TableRow { key, value, note, .. }: &TableRow| {
            let value = if value.full.is_empty() { String::new() } else { format!(", {}", value.full) };
            // A note can be a gauge, which has no words.
            let note = note.full.to_string();
            let note = if note.contains(char::is_alphanumeric) { format!(" ({note})") } else { String::new() };
            format!("{key}{value}{note}")
        };
        let rows: Vec<_> = self.rows.iter().map(row).collect();
        Phrase::plain(format!("{}: {}.", self.name, if rows.is_empty() { "empty".into() } else { rows.join("; ") }))
    }
}

impl TableSize {
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            rows: self.rows.max(other.rows),
            full_width: self.full_width.max(other.full_width),
            brief_width: self.brief_width.max(other.brief_width),
        }
    }
}

impl TableRow {
    /// How many ways there are to word a row, from the fullest to its key alone.
    pub(crate) const WORDINGS: usize = 7;
    /// The briefest that leaves no part out.
    const BRIEF: usize = 3;

    pub(crate) fn new(state: RowState, key: impl Into<String>) -> Self {
        Self { state, key: key.into(), colour: None, value: FullAndBrief::default(), note: FullAndBrief::default() }
    }

    pub(crate) fn with_value(self, value: FullAndBrief) -> Self {
        Self { value, ..self }
    }

    pub(crate) fn with_note(mut self, tone: Tone, full: &str, brief: &str) -> Self {
        self.mark(self.state, tone, full, brief);
        self
    }

    /// Changes its state, with a note that says why.
    pub(crate) fn mark(&mut self, state: RowState, tone: Tone, full: &str, brief: &str) {
        (self.state, self.note) = (state, FullAndBrief::new(Phrase::new(tone, full), Phrase::new(tone, brief)));
    }

    pub(crate) fn wording(&self, wording: usize) -> Phrase {
        Phrase::joined(self.parts(wording), if wording == 0 { "  " } else { " " })
    }

    /// Its key, its value and its note, without those that this wording leaves out.
    pub(crate) fn parts(&self, wording: usize) -> impl Iterator<Item = Phrase> {
        let (key_width, value, note) = match wording {
            0 | 1 => (usize::MAX, self.value.full.as_str(), Some(&self.note.full)),
            2 => (usize::MAX, self.value.brief.as_str(), Some(&self.note.full)),
            3 => (usize::MAX, self.value.brief.as_str(), Some(&self.note.brief)),
            4 => (10, self.value.brief.as_str(), Some(&self.note.brief)),
            5 => (10, "", Some(&self.note.brief)),
            _ => (usize::MAX, "", None),
        };
        let of_value = if matches!(self.state, RowState::Removed | RowState::Past) { Tone::Faint } else { Tone::Plain };
        let colour = self.colour.filter(|_| self.state == RowState::Committed);
        let key = Phrase::new(colour.unwrap_or(self.state.tone()), cut(&self.key, key_width));
        let parts = [key, Phrase::new(of_value, value)].into_iter().chain(note.cloned());
        parts.filter(|part| !part.is_empty())
    }

    /// After the sign of its state, for where a row has no box of its own.
    pub(crate) fn signed(&self, wording: usize) -> Phrase {
        self.sign().then(Tone::Plain, " ").and(self.wording(wording))
    }

    fn sign(&self) -> Phrase {
        let sign = match self.state {
            RowState::Committed => "■",
            RowState::Uncommitted => "◇",
            RowState::InFlight => "▶",
            RowState::Waiting => "↑",
            RowState::Removed => "□",
            RowState::Marker => "◆",
            RowState::Wrong => "▲",
            RowState::Missing | RowState::Rejected => "✕",
            RowState::Prevented => "✓",
            RowState::Past => "·",
        };
        Phrase::new(if self.state == RowState::Removed { Tone::Faint } else { self.state.tone() }, sign)
    }
}

impl RowState {
    pub(crate) fn tone(self) -> Tone {
        match self {
            Self::Committed | Self::Marker => Tone::Strong,
            Self::Uncommitted | Self::InFlight | Self::Waiting | Self::Rejected => Tone::Caution,
            Self::Removed => Tone::Struck,
            Self::Wrong | Self::Missing => Tone::Bad,
            Self::Prevented => Tone::Good,
            Self::Past => Tone::Faint,
        }
    }

    /// Whether it is really in its table. A figure gives any other row a broken edge.
    pub(crate) fn is_solid(self) -> bool {
        matches!(self, Self::Committed | Self::InFlight | Self::Marker | Self::Wrong)
    }
}
