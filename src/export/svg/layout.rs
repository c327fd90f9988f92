//! Where everything in a diagram goes. Time runs down, and both sides share it.

use std::collections::BTreeMap;

use super::canvas::{LINE, MARGIN, width_of};
use super::script::{BeatWords, Script};
use crate::scenario::{Side, Sides, Span};
use crate::view::{LONG_WAIT, LaneId, TimelineView};

/// Where the lifelines begin.
pub(crate) const TOP: i32 = 112;
pub(crate) const GUTTER: i32 = 58;
const BETWEEN_SIDES: i32 = 16;

pub(crate) struct Layout {
    pub sides: Sides<Column>,
    /// One for each step, from the first.
    pub bands: Vec<Band>,
    /// The first step in which the two sides look different.
    pub parting: Option<usize>,
    pub width: i32,
    /// Where the lifelines end.
    pub bottom: i32,
}

/// One side's place across the page, and what it writes there.
pub(crate) struct Column {
    pub left: i32,
    /// Where each lane runs.
    pub lanes: Vec<i32>,
    pub right: i32,
    pub script: Script,
}

/// One step's stretch of the page.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    /// The middle of its first line.
    pub y: i32,
    lines: i32,
    /// The time since the last band with anything in it.
    pub after: Span,
}

impl Layout {
    pub(crate) fn new(view: &TimelineView) -> Self {
        let scripts = view.sides().each().map(|side| Script::new(view, side));
        // Lanes with one role get the same room on both sides, so that the sides look alike.
        let (mut widest, mut clearance) = (BTreeMap::new(), BTreeMap::new());
        let mut wire = if scripts.is_pair() { 170 } else { 260 };
        for (side, script) in scripts.iter() {
            for (LaneId(index), lane) in view.side(side).timeline().lanes() {
                let lines = script.entries.iter().flat_map(|entry| &entry.notes[index].lines);
                let widest = widest.entry(lane.role).or_insert(80);
                *widest = lines.map(width_of).fold(*widest, i32::max);
                let clearance = clearance.entry(lane.role).or_insert(0);
                *clearance = script.clearances[index].max(*clearance);
            }
            let labels = script.entries.iter().flat_map(|entry| &entry.messages);
            wire = labels.map(|label| 2 * (width_of(label) + 44)).fold(wire, i32::max);
        }

        let parting = parting(view, &scripts);
        let bands = bands(view, &scripts);
        let mut next = MARGIN + GUTTER;
        let sides = scripts.map_each(|side, script| {
            let roles = view.side(side).timeline().lanes().map(|(_, lane)| lane.role);
            let (left, mut lanes) = (next, Vec::new());
            // `next` is where the words of the lanes so far end.
            for role in roles {
                let room = widest[&role] + clearance[&role];
                let clear_of_words = if role.asks() { next + room } else { next };
                let x = lanes.last().map_or(clear_of_words, |last: &i32| clear_of_words.max(last + wire));
                lanes.push(x);
                next = if role.asks() { x } else { x + room };
            }
            let right = next;
            next += BETWEEN_SIDES;
            Column { left, lanes, right, script }
        });
        let bottom = bands.last().map_or(TOP, |band| band.end()) + LINE / 2;
        Self { sides, bands, parting, width: next - BETWEEN_SIDES + MARGIN, bottom }
    }

    pub(crate) fn band(&self, step: usize) -> Band {
        self.bands[step - 1]
    }
}

impl Column {
    /// Its first lane and its last.
    pub(crate) fn span(&self) -> [i32; 2] {
        [self.lanes[0], self.lanes[self.lanes.len() - 1]]
    }
}

impl Band {
    /// Just below its last line.
    pub(crate) fn end(self) -> i32 {
        self.y + (self.lines - 1).max(0) * LINE + LINE / 2
    }

    pub(crate) fn follows_long_wait(self) -> bool {
        self.after >= LONG_WAIT
    }
}

fn parting(view: &TimelineView, scripts: &Sides<Script>) -> Option<usize> {
    let words = |side, step| scripts.get(side).entries[view.beats_in(side, step)].iter().flat_map(BeatWords::words);
    (view.parting()?..=view.clock().steps()).find(|step| !words(Side::A, *step).eq(words(Side::B, *step)))
}

fn bands(view: &TimelineView, scripts: &Sides<Script>) -> Vec<Band> {
    let mut last = Band { y: TOP, lines: 1, after: Span::ZERO };
    let mut last_time = view.clock().after(1).now;
    let band = |step| {
        let entries = scripts.iter().flat_map(|(side, script)| &script.entries[view.beats_in(side, step)]);
        let lines = entries.map(BeatWords::height).max().unwrap_or(0);
        if lines == 0 {
            return Band { y: last.end() - LINE / 2, lines, after: Span::ZERO };
        }
        let now = view.clock().after(step).now;
        let after = now - std::mem::replace(&mut last_time, now);
        last = Band { y: last.y + last.lines * LINE + gap(after), lines, after };
        last
    };
    (1..=view.clock().steps()).map(band).collect()
}

/// Longer waits look longer, but a day and a millisecond both have to fit.
fn gap(wait: Span) -> i32 {
    match wait {
        _ if wait >= LONG_WAIT => 3 * LINE,
        _ => (4 * (wait.micros() / 4_000 + 1).ilog2() as i32).clamp(2, 2 * LINE),
    }
}
