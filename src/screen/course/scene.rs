//! The part of a run that a scene shows.

use std::sync::Arc;

use crate::course::{RunPoint, Scene, SceneView};
use crate::error::Result;
use crate::trace::Trace;
use crate::view::{Clock, Perspective, Position, Program, RunView};

impl Scene {
    pub(crate) fn show(&self) -> Result<RunView> {
        Ok(RunView::new(self.scenarios.clone().try_map(Trace::simulate)?.map(Arc::new), self.perspective()))
    }

    pub(crate) fn perspective(&self) -> Perspective {
        if self.view == SceneView::ClientLog { Perspective::Client } else { Perspective::Whole }
    }

    pub(crate) fn program(&self) -> Option<Program> {
        match self.view {
            SceneView::ClientCode => Some(Program::Client),
            SceneView::StoreCode => Some(Program::Store),
            SceneView::Timelines | SceneView::ClientLog => None,
        }
    }
}

impl RunPoint {
    pub(crate) fn position(self, clock: &Clock) -> Position {
        match self {
            Self::Start => Position::default(),
            // The last step is the verdict, which only the end gives away.
            Self::After(time) => clock.after(clock.at(time).step.min(clock.steps().saturating_sub(1))),
            Self::End => clock.end(),
        }
    }
}
