//! The part of a run that a scene shows.

use std::sync::Arc;

use crate::course::{Cue, Focus, Scene};
use crate::error::Result;
use crate::trace::Trace;
use crate::view::{Clock, Eye, Position, Program, Show};

impl Scene {
    pub(crate) fn show(&self) -> Result<Show> {
        Ok(Show::new(self.scenarios.clone().try_map(Trace::simulate)?.map(Arc::new), self.eye()))
    }

    pub(crate) fn eye(&self) -> Eye {
        if self.focus == Focus::ClientLog { Eye::Client } else { Eye::All }
    }

    pub(crate) fn program(&self) -> Option<Program> {
        match self.focus {
            Focus::ClientCode => Some(Program::Client),
            Focus::StoreCode => Some(Program::Store),
            Focus::Timelines | Focus::ClientLog => None,
        }
    }
}

impl Cue {
    pub(crate) fn position(self, clock: &Clock) -> Position {
        match self {
            Self::Start => Position::default(),
            // The last step is the verdict, which only the end gives away.
            Self::After(time) => clock.after(clock.at(time).step.min(clock.steps().saturating_sub(1))),
            Self::End => clock.end(),
        }
    }
}
