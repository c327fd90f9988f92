//! The first minute, while it is open: its step, and that step's run.

use std::sync::Arc;

use crate::app::playback::Motion;
use crate::app::player::Player;
use crate::base::error::Result;
use crate::course::IntroStep;
use crate::engine::trace::Trace;
use crate::view::{CodeView, Program};

/// There are no sentences to read between the steps of its runs.
const SPEED: f64 = 2.0;

pub(crate) struct Intro {
    step: IntroStep,
    pub(in crate::app) player: Player,
}

impl Intro {
    /// Its run plays from where it first differs from the run `before` it.
    pub(crate) fn new(step: IntroStep, motion: Motion, before: Option<&Self>) -> Result<Self> {
        let run = Arc::new(Trace::simulate(step.scenario())?);
        let mut player = super::playing(run, motion, before.map(Self::player));
        player.set_speed(SPEED);
        Ok(Self { step, player })
    }

    pub(crate) fn step(&self) -> IntroStep {
        self.step
    }

    pub(crate) fn player(&self) -> &Player {
        &self.player
    }

    pub(crate) fn has_played(&self) -> bool {
        self.player.run().clock().is_end(self.player.position())
    }

    /// The client's code, with the line that moves marked.
    pub(crate) fn code(&self) -> Option<CodeView> {
        let moved = self.step.with_line_moved()?.scenario();
        Some(CodeView::compared(Program::Client, &self.step.scenario(), &moved))
    }
}
