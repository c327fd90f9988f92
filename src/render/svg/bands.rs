//! Where each step of a diagram goes down the page.

use super::canvas::LINE;
use super::columns::Columns;
use super::script::BeatWords;
use crate::engine::scenario::{Side, Span};
use crate::view::{Clock, LONG_WAIT, Position, TimelineView};

/// The steps of the sides that stand abreast, which share their time.
pub(super) struct Bands {
    /// Where the lifelines begin and end.
    pub top: i32,
    pub bottom: i32,
    /// One for each step, from the first.
    bands: Vec<Band>,
}

/// One step's stretch of the page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    /// The middle of its first line.
    pub y: i32,
    lines: i32,
    /// The time since the last band with anything in it. `None` if it is the first, or is empty.
    pub after: Option<Span>,
}

impl Bands {
    pub(super) fn new(view: &TimelineView, columns: &Columns, sides: &[Side], top: i32) -> Self {
        let mut last = Band { y: top, lines: 1, after: None };
        let mut last_time = None;
        let mut bands = Vec::new();
        for step in 1..=view.clock().steps() {
            let entries = sides.iter().flat_map(|side| columns.sides.get(*side).script.of_step(view, *side, step));
            let lines = entries.map(BeatWords::height).fold((columns.parting == Some(step)).into(), i32::max);
            if lines == 0 {
                bands.push(Band { y: last.end() - LINE / 2, lines, after: None });
                continue;
            }
            let now = view.clock().after(step).now;
            let after = last_time.replace(now).map(|before| now - before);
            last = Band { y: last.y + last.lines * LINE + gap(after.unwrap_or(Span::ZERO)), lines, after };
            bands.push(last);
        }
        Self { top, bottom: last.end() + LINE / 2, bands }
    }

    pub(super) fn of_step(&self, step: usize) -> Band {
        self.bands[step - 1]
    }

    /// How far down a position is: between the first line of its step and that of the next.
    pub(super) fn depth(&self, clock: &Clock, position: Position) -> i32 {
        if clock.is_end(position) || position.step == 0 {
            return if position.step == 0 { self.top } else { self.bottom };
        }
        let (from, until) = (clock.after(position.step).now, clock.after(position.step + 1).now);
        let share = (position.now - from).micros() as f64 / (until - from).micros().max(1) as f64;
        let [here, next] = [position.step, position.step + 1].map(|step| self.of_step(step).y);
        here + (share * f64::from(next - here)) as i32
    }

    /// Each with its step.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Band)> {
        (1..).zip(self.bands.iter().copied())
    }
}

impl Band {
    /// Just below its last line.
    pub(super) fn end(self) -> i32 {
        self.y + (self.lines - 1).max(0) * LINE + LINE / 2
    }

    /// Whether it is the first to show something at its time.
    pub(super) fn is_later(self) -> bool {
        self.lines > 0 && self.after != Some(Span::ZERO)
    }

    pub(super) fn long_wait(self) -> Option<Span> {
        self.after.filter(|wait| *wait >= LONG_WAIT)
    }
}

/// Longer waits look longer, but a day and a millisecond both have to fit.
fn gap(wait: Span) -> i32 {
    match wait {
        _ if wait >= LONG_WAIT => 3 * LINE,
        _ => (4 * (wait.micros() / 4_000 + 1).ilog2() as i32).clamp(3, 2 * LINE),
    }
}
