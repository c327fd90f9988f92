//! Where each lane, and the words beside it, stand in a line of text.

use super::strip::Strip;
use crate::base::text::phrase::{Phrase, Tone, Wordings};
use crate::base::text::width;
use crate::view::{LaneId, Role, Timeline};

/// In a gap wider than this, words keep close to their lane.
const WIDE_GAP: usize = 18;
/// What is between a client and a store.
const TRANSPORT: &str = "transport";

pub(super) struct Columns<'a> {
    timeline: &'a Timeline,
    /// The column of each lane.
    pub lanes: Vec<usize>,
    width: usize,
}

impl<'a> Columns<'a> {
    /// The least width that shows these lanes.
    pub(super) fn narrowest(timeline: &Timeline) -> usize {
        least_gaps(timeline).iter().sum::<usize>() + timeline.lanes().len()
    }

    /// Gaps whose words do not fit are widened first, the stores' before the others, and then the narrowest.
    /// So no gap shrinks as `width` grows.
    pub(super) fn new(timeline: &'a Timeline, width: usize) -> Self {
        let mut gaps = least_gaps(timeline);
        let wanted: Vec<_> = (0..gaps.len()).map(|gap| wanted_gap(timeline, gap)).collect();
        // Between two lanes is the transport, which has a heading too.
        let lead = |gap| if (gap, wanted.len()) == (1, 3) { TRANSPORT.len() - 2 } else { 0 };
        let is_a_stores = |gap: usize| gap > 0 && !timeline[LaneId(gap - 1)].role.asks();
        let urgency = |gap: usize, size: usize| {
            let fits = size >= wanted[gap];
            (fits, fits || !is_a_stores(gap), size.saturating_sub(lead(gap)))
        };
        for _ in Self::narrowest(timeline)..width {
            // No words go left of a caller.
            let growing = (0..gaps.len()).rev().filter(|gap| *gap > 0 || gaps[0] < wanted[0] || !has_caller(timeline));
            if let Some(gap) = growing.min_by_key(|gap| urgency(*gap, gaps[*gap])) {
                gaps[gap] += 1;
            }
        }
        let mut next = 0;
        let lanes = gaps.iter().take(timeline.lanes().len()).map(|gap| {
            next += gap + 1;
            next - 1
        });
        Self { timeline, lanes: lanes.collect(), width: width.max(Self::narrowest(timeline)) }
    }

    /// A line with nothing on it but the lanes.
    pub(super) fn bare(&self) -> Strip {
        let mut strip = self.blank();
        for column in &self.lanes {
            strip.put(*column, Tone::Faint, "│");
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
        // Words between two lanes must not seem to be the other one's.
        let keeps_close = self.timeline[lane].role.asks() && (lane.0 > 0 || end - start > WIDE_GAP);
        let column = if keeps_close { end.saturating_sub(words.width() + 1).max(start) } else { start };
        strip.write(column, &words);
    }

    /// Each is centred on its lane, as nearly as those beside it allow.
    pub(super) fn headings(&self) -> Phrase {
        let mut strip = self.blank();
        let names: Vec<_> = self.timeline.lanes().map(|(_, lane)| Phrase::plain(lane.name.to_uppercase())).collect();
        let centred = |index: usize| self.lanes[index].saturating_sub(names[index].width() / 2);
        let mut free_from = 0;
        for (index, name) in names.iter().enumerate() {
            let free_until = match self.lanes.get(index + 1) {
                Some(next) => self.lanes[index].midpoint(*next).max(centred(index + 1).saturating_sub(1)),
                None => self.width,
            };
            let name = name.clone().cut(free_until.saturating_sub(free_from));
            let start = centred(index).min(free_until - name.width()).max(free_from);
            if (index, names.len()) == (1, 2) && start > free_from + TRANSPORT.len() {
                strip.write((free_from + start - 1 - TRANSPORT.len()) / 2, &Phrase::new(Tone::Faint, TRANSPORT));
            }
            strip.write(start, &name);
            free_from = start + name.width() + 1;
        }
        strip.finish()
    }

    fn gap(&self, lane: LaneId) -> (usize, usize) {
        let gap = self.timeline.gap_of_notes(lane);
        let start = gap.checked_sub(1).map_or(0, |left| self.lanes[left] + 2);
        let end = self.lanes.get(gap).copied().unwrap_or(self.width);
        (start.min(end), end)
    }
}

fn has_caller(timeline: &Timeline) -> bool {
    timeline[LaneId(0)].role == Role::Caller
}

/// Room for a gap's words. Left of the first lane, that is half of a caller's name, or a client's attempt.
fn wanted_gap(timeline: &Timeline, gap: usize) -> usize {
    let least = match gap {
        0 if has_caller(timeline) => width(&timeline[LaneId(0)].name) / 2,
        0 => "attempt 1 ".len(),
        _ => 0,
    };
    timeline.gap_width(gap).max(least).min(WIDE_GAP)
}

/// The columns that each gap needs, from left of the first lane to right of the last.
fn least_gaps(timeline: &Timeline) -> Vec<usize> {
    let roles: Vec<_> = timeline.lanes().map(|(_, lane)| lane.role).collect();
    let between = roles.windows(2).map(|pair| match pair[0] {
        _ if roles.len() == 2 => 11,
        Role::Store => 10,
        Role::Caller | Role::Client | Role::Proxy => 8,
    });
    let first = if has_caller(timeline) { 0 } else { 8 };
    // With several stores there is seldom a column to spare, and the last one's words must still fit.
    let last = if roles.ends_with(&[Role::Store; 2]) { 10 } else { 9 };
    [first].into_iter().chain(between).chain([last]).collect()
}
