//! Where everything in a diagram goes across the page.

use std::ops::RangeInclusive;

use super::canvas::MARGIN;
use super::font::Font;
use super::script::{BeatWords, Fit, Script};
use super::{BETWEEN_SIDES, Layout};
use crate::base::text::phrase::Phrase;
use crate::engine::scenario::{Side, Sides};
use crate::view::{Fate, Timeline, TimelineView};

/// The first that fits the page is taken.
const FITS: [Fit; 5] = [
    Fit { room: 230, least_gap: 160, is_brief: false },
    Fit { room: 140, least_gap: 140, is_brief: false },
    Fit { room: 116, least_gap: 110, is_brief: false },
    Fit { room: 100, least_gap: 96, is_brief: false },
    Fit { room: 104, least_gap: 60, is_brief: true },
];
/// What an arrow needs beside its label: for its two ends, and for a cross and the word "lost".
const AROUND_LABEL: i32 = 36;
const FOR_LOSS: i32 = 38;

/// Each side's column, and the width of them all.
pub(super) struct Columns {
    pub sides: Sides<Column>,
    /// The right edge of the times.
    pub gutter: i32,
    pub width: i32,
    /// The first step in which the two sides look different.
    pub parting: Option<usize>,
}

/// One side's place across the page, and what it writes there.
pub(super) struct Column {
    /// The left and right of its caption and its card.
    pub edges: [i32; 2],
    /// Where each lane runs.
    pub lanes: Vec<i32>,
    /// The lines of each lane's name.
    pub names: Vec<Vec<Phrase>>,
    pub script: Script,
}

/// A column that has no place yet.
struct Measured {
    /// How wide each gap around the lanes must be.
    gaps: Vec<i32>,
    names: Vec<Vec<Phrase>>,
    script: Script,
}

impl Columns {
    /// Words are wrapped to keep within `widths`, as far as they can be, and lanes are spread to reach it.
    pub(super) fn new(view: &TimelineView, layout: Layout, widths: RangeInclusive<i32>) -> Self {
        let times = (1..=view.clock().steps()).map(|step| view.clock().after(step).now.elapsed().to_the_millisecond());
        let gutter = MARGIN + Font::SMALL.widest(&Vec::from_iter(times.map(Phrase::plain)));
        let is_abreast = layout == Layout::SideBySide && view.sides().is_pair();
        let needed = |sides: &Sides<Measured>| {
            let [a, b] = [Side::A, Side::B].map(|side| sides.get(side).width());
            gutter + 8 + if is_abreast { a + BETWEEN_SIDES + b } else { a.max(b) } + MARGIN
        };
        let mut measured = measure(view, FITS[0]);
        for fit in &FITS[1..] {
            if needed(&measured) > *widths.end() {
                measured = measure(view, *fit);
            }
        }

        let width = needed(&measured).max(*widths.start());
        let share = (width - needed(&measured)) / 2;
        let mut next = gutter + 8;
        let sides = measured.map(|side| {
            if !is_abreast {
                return side.placed([gutter + 8, width - MARGIN], MARGIN);
            }
            let (left, right) = (next, next + side.width() + share);
            next = right + BETWEEN_SIDES;
            side.placed([left, right], left)
        });
        let words = |side, step| sides.get(side).script.of_step(view, side, step).iter().flat_map(BeatWords::words);
        let differ = |step: &usize| !words(Side::A, *step).eq(words(Side::B, *step));
        let parting = view.parting().and_then(|first| (first..=view.clock().steps()).find(differ));
        Self { sides, gutter, width, parting }
    }
}

impl Column {
    /// Its first lane and its last.
    pub(super) fn span(&self) -> [i32; 2] {
        [self.lanes[0], self.lanes[self.lanes.len() - 1]]
    }
}

fn measure(view: &TimelineView, fit: Fit) -> Sides<Measured> {
    let timeline = |side| view.side(side).timeline();
    let mut sides = view.sides().each().map(|side| Measured::new(timeline(side), Script::new(view, side, fit), fit));
    // Sides with the same lanes look alike.
    if let Sides { a, b: Some(b) } = &mut sides
        && timeline(Side::A).lanes().eq(timeline(Side::B).lanes())
    {
        for (a, b) in a.gaps.iter_mut().zip(&mut b.gaps) {
            *a = (*a).max(*b);
            *b = *a;
        }
    }
    sides
}

impl Measured {
    fn new(timeline: &Timeline, script: Script, Fit { room, least_gap: least, is_brief }: Fit) -> Self {
        let names: Vec<_> =
            timeline.lanes().map(|(_, lane)| Font::NAME.wrap(&Phrase::plain(&lane.name), room + 24, 3)).collect();
        let half = |lane: usize| names.get(lane).map_or(0, |lines| Font::NAME.widest(lines) / 2 + 6);
        let is_inner = |gap: usize| (1..names.len()).contains(&gap);
        let for_names = |gap: usize| half(gap) + gap.checked_sub(1).map_or(0, half);
        let mut gaps: Vec<_> =
            (0..=names.len()).map(|gap| for_names(gap).max(if is_inner(gap) { least } else { 0 })).collect();
        let around = if is_brief { AROUND_LABEL * 3 / 4 } else { AROUND_LABEL };
        for entry in &script.entries {
            for note in &entry.notes {
                let beyond = if is_inner(note.gap) { 10 } else { 0 };
                let needed = script.clearance(note).abs() + Font::BODY.widest(&note.lines) + beyond;
                gaps[note.gap] = gaps[note.gap].max(needed);
            }
            for departure in &entry.departures {
                let trip = &timeline[departure.trip];
                // Its label may lie over the lanes that it passes.
                if is_brief && trip.from.0.abs_diff(trip.to.0) > 1 {
                    continue;
                }
                let gap = trip.from.0 + usize::from(!trip.is_reply());
                let loss = if trip.fate() == Some(Fate::Lost) { FOR_LOSS } else { 0 };
                let bars = gap
                    .checked_sub(1)
                    .filter(|left| *left > 0)
                    .map_or(0, |left| script.clearances[left][1] - script.clearances[left][0]);
                gaps[gap] = gaps[gap].max(Font::LABEL.width(&departure.label) + around + loss + bars);
            }
        }
        Self { gaps, names, script }
    }

    fn width(&self) -> i32 {
        self.gaps.iter().sum()
    }

    /// Spare room goes to the arrows.
    fn placed(self, [left, right]: [i32; 2], edge: i32) -> Column {
        let spare = (right - left - self.width()) / (self.names.len() as i32 - 1).max(1);
        let mut x = left - spare;
        let lane = |gap: &i32| {
            x += gap + spare;
            x
        };
        let lanes = self.gaps[..self.names.len()].iter().map(lane).collect();
        Column { edges: [edge, right], lanes, names: self.names, script: self.script }
    }
}
