//! Where each lane, and the words beside it, stand in a line of text.

use super::rows::gap_of_notes;
use super::strip::Strip;
use crate::phrase::{Phrase, Tone, Wordings};
use crate::view::{LaneId, Timeline};

/// From one lane to the next, both included: room for an arrow with a key on it.
const NARROWEST_WIRE: usize = 13;
/// In a gap wider than this, words keep close to their lane.
const WIDE_GAP: usize = 18;

pub(super) struct Columns<'a> {
    timeline: &'a Timeline,
    /// The column of each lane.
    pub lanes: Vec<usize>,
    width: usize,
}

impl<'a> Columns<'a> {
    /// The least width that shows these lanes.
    pub(super) fn narrowest(timeline: &Timeline) -> usize {
        (NARROWEST_WIRE - 1) * (timeline.lanes().len() - 1) + 18
    }

    pub(super) fn new(timeline: &'a Timeline, width: usize) -> Self {
        let (width, count) = (width.max(Self::narrowest(timeline)), timeline.lanes().len());
        let step = ((width / (count + 1)).max(NARROWEST_WIRE) | 1) - 1;
        let first = (width - step * (count - 1) - 2) / 2;
        Self { timeline, lanes: (0..count).map(|lane| first + lane * step).collect(), width }
    }

    /// A line with nothing on it but the lanes.
    pub(super) fn bare(&self) -> Strip {
        let mut strip = self.blank();
        for column in &self.lanes {
            strip.put(*column, Tone::Faint, '│');
        }
        strip
    }

    pub(super) fn blank(&self) -> Strip {
        Strip::blank(self.width)
    }

    /// The columns that a lane's words may take.
    pub(super) fn room(&self, lane: LaneId) -> usize {
        let (start, end) = self.gap(lane);
        end - start
    }

    /// Writes beside a lane, as fully as there is room for.
    pub(super) fn write(&self, strip: &mut Strip, lane: LaneId, words: &Wordings) {
        let (start, end) = self.gap(lane);
        let words = words.within(end - start);
        let keeps_close = self.timeline[lane].role.asks() && end - start > WIDE_GAP;
        let column = if keeps_close { end.saturating_sub(words.width() + 1).max(start) } else { start };
        strip.write(column, &words);
    }

    pub(super) fn headings(&self) -> Phrase {
        let mut strip = self.blank();
        if let [left, right] = self.lanes[..] {
            strip.write(left, &Phrase::new(Tone::Faint, format!("{:^1$} ", "TRANSPORT", right - left + 1)));
        }
        for (id, lane) in self.timeline.lanes() {
            self.write(&mut strip, id, &Phrase::new(Tone::Faint, lane.name.to_uppercase()).into());
        }
        strip.finish()
    }

    fn gap(&self, lane: LaneId) -> (usize, usize) {
        let gap = gap_of_notes(self.timeline, lane);
        let start = gap.checked_sub(1).map_or(0, |left| self.lanes[left] + 2);
        (start, self.lanes.get(gap).copied().unwrap_or(self.width))
    }
}
