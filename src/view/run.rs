//! The choice between timelines and charts.

use std::sync::Arc;

use super::caption::run_names;
use super::clock::{Clock, Position};
use super::crowd::Crowd;
use super::pictures::Table;
use super::score::Summary;
use super::side::{Perspective, SideView};
use super::timeline_view::TimelineView;
use crate::base::error::Result;
use crate::course::Scene;
use crate::engine::scenario::{Scenario, Side, Sides};
use crate::engine::trace::{Fact, Trace};

const MAX_EVENTS: usize = 20_000;

/// One side of a run or two, ready to be shown at any position.
#[derive(Clone, Debug)]
pub(crate) enum RunView {
    Timelines(Box<TimelineView>),
    Crowd(Box<Crowd>),
}

impl RunView {
    pub(crate) fn new(traces: Sides<Arc<Trace>>, perspective: Perspective) -> Self {
        if traces.values().all(|trace| Self::fits_timelines(trace)) {
            Self::Timelines(Box::new(TimelineView::new(traces, perspective)))
        } else {
            Self::Crowd(Box::new(Crowd::new(traces)))
        }
    }

    /// Runs a lesson's scene.
    pub(crate) fn of(scene: &Scene) -> Result<Self> {
        Ok(Self::new(scene.scenarios.clone().try_map(Trace::simulate)?.map(Arc::new), Perspective::of(scene)))
    }

    pub(crate) fn fits_timelines(trace: &Trace) -> bool {
        !trace.knows(Fact::Intent)
            || trace.events().len() <= MAX_EVENTS && trace.operations().len() <= Scenario::MAX_FOLLOWED
    }

    pub(crate) fn clock(&self) -> &Clock {
        match self {
            Self::Timelines(view) => view.clock(),
            Self::Crowd(crowd) => crowd.clock(),
        }
    }

    pub(crate) fn traces(&self) -> Sides<&Arc<Trace>> {
        match self {
            Self::Timelines(view) => view.sides().as_ref().map(SideView::trace),
            Self::Crowd(crowd) => crowd.sides().as_ref().map(|series| series.trace()),
        }
    }

    pub(crate) fn name(&self, side: Side) -> String {
        match self {
            Self::Timelines(view) => view.name(side),
            Self::Crowd(_) => run_names(self.traces()).get(side).clone(),
        }
    }

    pub(crate) fn summary(&self, side: Side, position: Position) -> Summary {
        match self {
            Self::Timelines(view) => view.score(side, position).summary(),
            Self::Crowd(crowd) => crowd.side(side).summary(position.step),
        }
    }

    /// A crowd has none.
    pub(crate) fn tables(&self, side: Side, position: Position) -> Vec<Table> {
        self.timelines().map(|view| view.tables(side, position)).unwrap_or_default()
    }

    /// The first step at which the two sides differ.
    pub(crate) fn parting(&self) -> Option<usize> {
        match self {
            Self::Timelines(view) => view.parting(),
            Self::Crowd(crowd) => crowd.parting(),
        }
    }

    /// The first step of these timelines that is not as it was in `before`.
    pub(crate) fn first_change_from(&self, before: &Self) -> Option<usize> {
        let (now, before) = (self.timelines()?, before.timelines()?);
        let differs = |step, side| !now.events_in(side, step).eq(before.events_in(side, step));
        (1..=now.clock().steps()).find(|step| now.sides().iter().any(|(side, _)| differs(*step, side)))
    }

    /// The same timelines from another perspective. `None` if that would change nothing.
    pub(crate) fn seen_from(&self, perspective: Perspective) -> Option<Self> {
        (self.timelines()?.sides().a.perspective() != perspective)
            .then(|| Self::new(self.traces().map(Arc::clone), perspective))
    }

    pub(crate) fn timelines(&self) -> Option<&TimelineView> {
        match self {
            Self::Timelines(view) => Some(view),
            Self::Crowd(_) => None,
        }
    }
}
