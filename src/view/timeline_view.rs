//! One or two sides on one clock.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::caption::{lettered, run_names};
use super::clock::{Clock, Pace, Position};
use super::narration::Narration;
use super::pictures::{Table, TableSize, Tables};
use super::score::Score;
use super::side::{Perspective, SideView};
use super::timeline::text_layout::TextLayout;
use crate::engine::event::Event;
use crate::engine::scenario::{Side, Sides, Time};
use crate::engine::trace::{Fact, Trace};

/// A run that is small enough to follow step by step. In each step, each side shows at most one beat.
#[derive(Clone, Debug)]
pub(crate) struct TimelineView {
    sides: Sides<SideView>,
    clock: Clock,
    /// For each number of steps taken, from none, how many beats each side has shown.
    shown: Vec<Sides<usize>>,
    parting: Option<usize>,
    tables: Tables,
    /// Of each side alone, and of both. Each is made when it is first needed, which in a browser is never.
    text_layouts: [OnceLock<TextLayout>; 3],
}

impl TimelineView {
    pub(crate) fn new(traces: Sides<Arc<Trace>>, perspective: Perspective) -> Self {
        let sides = traces.map(|trace| SideView::new(trace, perspective));
        let mut shown = vec![sides.as_ref().map(|_| 0)];
        let mut times = Vec::new();
        let mut next = shown[0];
        let upcoming = |next: Sides<usize>, side| sides.get(side).beats().get(*next.get(side)).map(|beat| beat.at);
        while let Some(at) = sides.iter().filter_map(|(side, _)| upcoming(next, side)).min() {
            for (side, _) in sides.iter() {
                *next.get_mut(side) += usize::from(upcoming(next, side) == Some(at));
            }
            shown.push(next);
            times.push(at);
        }
        // The verdict gets a step of its own. A live run is never over.
        if sides.a.knows(Fact::End) {
            shown.push(next);
            times.push(times.last().copied().unwrap_or(Time::ZERO));
        }
        let (clock, tables) = (Clock::new(times, Pace::Narrated), Tables::new(&sides));
        let mut view = Self { sides, clock, shown, parting: None, tables, text_layouts: Default::default() };
        let differ = |step: &usize| !view.events_in(Side::A, *step).eq(view.events_in(Side::B, *step));
        view.parting = (1..=view.clock.steps()).find(|step| view.sides.is_pair() && differ(step));
        view
    }

    /// One side, seen whole.
    pub(crate) fn of(trace: Arc<Trace>) -> Self {
        Self::new(Sides::one(trace), Perspective::Whole)
    }

    pub(crate) fn sides(&self) -> &Sides<SideView> {
        &self.sides
    }

    pub(crate) fn name(&self, side: Side) -> String {
        let traces = self.sides.as_ref().map(SideView::trace);
        let differ_in_faults = traces.b.is_some_and(|b| b.scenario().script != traces.a.scenario().script);
        // The client cannot know what struck it.
        if differ_in_faults && self.side(side).perspective() == Perspective::Client {
            return lettered(&traces, side, if side == Side::A { "one run" } else { "another run" });
        }
        run_names(traces).get(side).clone()
    }

    pub(crate) fn side(&self, side: Side) -> &SideView {
        self.sides.get(side)
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    pub(crate) fn text_layout(&self, only: Option<Side>) -> &TextLayout {
        self.text_layouts[only.map_or(2, |side| side as usize)].get_or_init(|| TextLayout::new(self, only))
    }

    /// The first step at which the two sides do different things.
    pub(crate) fn parting(&self) -> Option<usize> {
        self.parting
    }

    /// How many of a side's beats have been shown after `step` steps.
    pub(crate) fn beats_shown(&self, side: Side, step: usize) -> usize {
        *self.shown[step.min(self.clock.steps())].get(side)
    }

    /// The side's beat in one step, if it has one.
    pub(crate) fn beats_in(&self, side: Side, step: usize) -> Range<usize> {
        self.beats_shown(side, step.saturating_sub(1))..self.beats_shown(side, step)
    }

    pub(crate) fn score(&self, side: Side, position: Position) -> Score {
        Score::new(self.side(side), self.beats_shown(side, position.step))
    }

    /// Whether the tables show what the run is about, which its count does not.
    pub(crate) fn is_about_its_tables(&self) -> bool {
        self.tables.are_the_story()
    }

    pub(crate) fn table_sizes(&self, side: Side) -> &[TableSize] {
        self.tables.sizes.get(side)
    }

    pub(crate) fn tables(&self, side: Side, position: Position) -> Vec<Table> {
        self.tables.at(&self.sides, side, self.beats_shown(side, position.step), position.now)
    }

    /// What the side does in this step, which may be nothing. The last step gives the verdict.
    pub(crate) fn narration(&self, side: Side, step: usize) -> Option<Narration> {
        let side_view = self.side(side);
        if step == self.clock.steps() && side_view.knows(Fact::End) {
            return Some(Narration::verdict(side_view));
        }
        self.beats_in(side, step).next().map(|beat| Narration::of_beat(side_view, &side_view.beats()[beat]))
    }

    /// Who has something to say in a step. `None` is the only side, or both saying the same.
    pub(crate) fn narrations(&self, step: usize) -> Vec<(Option<Side>, Narration)> {
        let said = self.sides.iter().filter_map(|(side, _)| Some((Some(side), self.narration(side, step)?)));
        match said.collect::<Vec<_>>().as_slice() {
            [(_, only)] if !self.sides.is_pair() => vec![(None, only.clone())],
            [(_, a), (_, b)] if a == b => vec![(None, a.clone())],
            each => each.to_vec(),
        }
    }

    pub(super) fn events_in(&self, side: Side, step: usize) -> impl Iterator<Item = &Event> {
        let side_view = self.side(side);
        side_view.beats()[self.beats_in(side, step)].iter().flat_map(|beat| side_view.events_of(beat))
    }
}
