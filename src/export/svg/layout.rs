//! Where everything in a diagram goes. Time runs down, and both sides share it.

use super::canvas::{LINE, MARGIN, width_of};
use super::script::{BeatWords, Notes, Script};
use crate::scenario::{Side, Sides, Span};
use crate::view::{LONG_WAIT, TimelineView};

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
    pub client: i32,
    pub store: i32,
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
        let entries = || scripts.values().flat_map(|script| &script.entries);
        let widest = |notes: fn(&BeatWords) -> &Notes| {
            entries().flat_map(|it| &notes(it).lines).map(width_of).fold(80, i32::max)
        };
        let clearance = |of: fn(&Script) -> i32| scripts.values().map(of).max().unwrap_or(0);
        let client = widest(|entry| &entry.client) + clearance(|script| script.client_clearance);
        let store = widest(|entry| &entry.store) + clearance(|script| script.store_clearance);
        let least = if scripts.is_pair() { 170 } else { 260 };
        let lane = entries().flat_map(|entry| &entry.messages).map(|it| 2 * (width_of(it) + 44)).fold(least, i32::max);

        let parting = parting(view, &scripts);
        let bands = bands(view, &scripts);
        let mut next = MARGIN + GUTTER;
        let sides = scripts.map(|script| {
            let left = next;
            let right = left + client + lane + store;
            next = right + BETWEEN_SIDES;
            Column { left, client: left + client, store: right - store, right, script }
        });
        let bottom = bands.last().map_or(TOP, |band| band.end()) + LINE / 2;
        Self { sides, bands, parting, width: next - BETWEEN_SIDES + MARGIN, bottom }
    }

    pub(crate) fn band(&self, step: usize) -> Band {
        self.bands[step - 1]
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
