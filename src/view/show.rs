//! The choice between timelines and charts.

use std::sync::Arc;

use super::clock::Clock;
use super::crowd::Crowd;
use super::stage::Stage;
use super::story::{Eye, Story};
use crate::scenario::Sides;
use crate::trace::Trace;

const MOST_EVENTS: usize = 20_000;

#[derive(Clone, Debug)]
pub(crate) enum Show {
    Timelines(Box<Stage>),
    Crowd(Box<Crowd>),
}

impl Show {
    /// Any more are a crowd.
    pub(crate) const MOST_OPERATIONS: usize = 12;

    pub(crate) fn new(traces: Sides<Arc<Trace>>, eye: Eye) -> Self {
        if traces.values().all(|trace| Self::fits_timelines(trace)) {
            Self::Timelines(Box::new(Stage::new(traces, eye)))
        } else {
            Self::Crowd(Box::new(Crowd::new(traces)))
        }
    }

    pub(crate) fn fits_timelines(trace: &Trace) -> bool {
        trace.is_live() || trace.events().len() <= MOST_EVENTS && trace.cast().len() <= Self::MOST_OPERATIONS
    }

    pub(crate) fn clock(&self) -> &Clock {
        match self {
            Self::Timelines(stage) => stage.clock(),
            Self::Crowd(crowd) => crowd.clock(),
        }
    }

    pub(crate) fn traces(&self) -> Sides<&Arc<Trace>> {
        match self {
            Self::Timelines(stage) => stage.stories().as_ref().map(Story::trace),
            Self::Crowd(crowd) => crowd.sides().as_ref().map(|series| series.trace()),
        }
    }

    /// The first step at which the two sides differ.
    pub(crate) fn parting(&self) -> Option<usize> {
        match self {
            Self::Timelines(stage) => stage.parting(),
            Self::Crowd(crowd) => crowd.parting(),
        }
    }

    /// The same timelines through another eye. `None` if that would change nothing.
    pub(crate) fn through(&self, eye: Eye) -> Option<Self> {
        (self.stage()?.stories().a.eye() != eye).then(|| Self::new(self.traces().map(Arc::clone), eye))
    }

    pub(crate) fn stage(&self) -> Option<&Stage> {
        match self {
            Self::Timelines(stage) => Some(stage),
            Self::Crowd(_) => None,
        }
    }
}
