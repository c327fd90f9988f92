//! One or two stories on one clock.

use std::ops::Range;
use std::sync::Arc;

use super::caption::run_names;
use super::clock::{Clock, Pace, Position};
use super::narration::Narration;
use super::score::Score;
use super::story::{Eye, Story};
use crate::scenario::{Side, Sides, Time};
use crate::trace::Trace;

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    stories: Sides<Story>,
    clock: Clock,
    /// For each number of steps taken, from none, how many beats each side has told.
    told: Vec<Sides<usize>>,
    parting: Option<usize>,
}

impl Stage {
    pub(crate) fn new(traces: Sides<Arc<Trace>>, eye: Eye) -> Self {
        let stories = traces.map(|trace| Story::new(trace, eye));
        let mut told = vec![stories.as_ref().map(|_| 0)];
        let mut times = Vec::new();
        let mut next = told[0];
        let upcoming = |next: Sides<usize>, side| stories.get(side).beats().get(*next.get(side)).map(|beat| beat.at);
        while let Some(at) = stories.iter().filter_map(|(side, _)| upcoming(next, side)).min() {
            for (side, _) in stories.iter() {
                *next.get_mut(side) += usize::from(upcoming(next, side) == Some(at));
            }
            told.push(next);
            times.push(at);
        }
        // The verdict gets a step of its own. A live run is never over.
        if !stories.a.is_live() {
            told.push(next);
            times.push(times.last().copied().unwrap_or(Time::ZERO));
        }
        let mut stage = Self { stories, clock: Clock::new(times, Pace::Narrated), told, parting: None };
        stage.parting = (1..=stage.clock.steps()).find(|step| stage.sides_differ_at(*step));
        stage
    }

    /// One side, seen whole.
    pub(crate) fn of(trace: Arc<Trace>) -> Self {
        Self::new(Sides::one(trace), Eye::All)
    }

    pub(crate) fn stories(&self) -> &Sides<Story> {
        &self.stories
    }

    pub(crate) fn sides(&self) -> Sides<Side> {
        self.stories.sides()
    }

    pub(crate) fn name(&self, side: Side) -> String {
        run_names(self.stories.as_ref().map(Story::trace)).get(side).clone()
    }

    pub(crate) fn story(&self, side: Side) -> &Story {
        self.stories.get(side)
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.clock
    }

    /// The first step at which the two sides do different things.
    pub(crate) fn parting(&self) -> Option<usize> {
        self.parting
    }

    /// How many of a side's beats have been told after `step` steps.
    pub(crate) fn beats_told(&self, side: Side, step: usize) -> usize {
        *self.told[step.min(self.clock.steps())].get(side)
    }

    /// The side's beat in one step, if it has one.
    pub(crate) fn beats_in(&self, side: Side, step: usize) -> Range<usize> {
        self.beats_told(side, step.saturating_sub(1))..self.beats_told(side, step)
    }

    pub(crate) fn score(&self, side: Side, position: Position) -> Score {
        Score::new(self.story(side), self.beats_told(side, position.step))
    }

    /// What the side does in this step, which may be nothing. The last step gives the verdict.
    pub(crate) fn narration(&self, side: Side, step: usize) -> Option<Narration> {
        let story = self.story(side);
        if step == self.clock.steps() && !story.is_live() {
            return Some(Narration::verdict(story));
        }
        self.beats_in(side, step).next().map(|beat| Narration::of_beat(story, &story.beats()[beat]))
    }

    /// Who has something to say in a step. `None` is the only side, or both saying the same.
    pub(crate) fn voices(&self, step: usize) -> Vec<(Option<Side>, Narration)> {
        let said = self.stories.iter().filter_map(|(side, _)| Some((Some(side), self.narration(side, step)?)));
        match said.collect::<Vec<_>>().as_slice() {
            [(_, only)] if !self.stories.is_pair() => vec![(None, only.clone())],
            [(_, a), (_, b)] if a == b => vec![(None, a.clone())],
            each => each.to_vec(),
        }
    }

    fn sides_differ_at(&self, step: usize) -> bool {
        let events = |side| {
            let story = self.story(side);
            story.beats()[self.beats_in(side, step)].iter().flat_map(|beat| story.events_of(beat))
        };
        self.stories.is_pair() && !events(Side::A).eq(events(Side::B))
    }
}
