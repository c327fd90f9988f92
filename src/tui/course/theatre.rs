//! Playing a lesson's scene, and never past where it stops.

use std::sync::Arc;
use std::time::Duration;

use crate::course::{RunPoint, Scene};
use crate::error::Result;
use crate::scenario::{Scenario, Sides, Source};
use crate::screen::{MainPane, RunPane};
use crate::tui::app::Input;
use crate::tui::bench::{Bench, Draft};
use crate::tui::playback::Motion;
use crate::tui::player::Action;
use crate::view::Perspective;

/// A scene with more steps than this is played faster, so that it takes no longer.
const LEISURELY_STEPS: usize = 14;
const FASTEST: usize = 16;

pub(crate) struct Theatre {
    bench: Bench,
    motion: Motion,
    scene: Option<Scene>,
    /// Whether the scene's run has arrived, and has been set going.
    is_cued: bool,
    /// The speed that the learner last chose.
    speed: f64,
}

impl Theatre {
    pub(crate) fn new(motion: Motion, speed: f64) -> Result<Self> {
        let bench = Bench::simulate(Source::nowhere(Scenario::default()), Sides::default(), motion)?;
        Ok(Self { bench, motion, scene: None, is_cued: false, speed })
    }

    /// Starts a scene, unless it is the one that is on.
    pub(crate) fn put_on(&mut self, scene: Option<&Scene>) {
        if self.scene.as_ref() == scene {
            return;
        }
        (self.scene, self.is_cued) = (scene.cloned(), false);
        self.bench.player.seek_step(0);
        if let Some(scene) = scene.filter(|scene| scene.scenarios != self.bench.draft().scenarios) {
            self.bench.load(Draft::new(Source::nowhere(scene.scenarios.a.clone()), scene.scenarios.clone()));
        }
        self.cue();
    }

    pub(crate) fn pane(&self) -> Option<RunPane<'_>> {
        self.is_cued.then(|| self.bench.player.pane())
    }

    /// Why there is no run, or what the player has to say.
    pub(crate) fn take_notice(&mut self) -> Option<String> {
        self.bench.player.notice.take()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.bench.is_busy()
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.bench.player.is_playing()
    }

    /// The run that is on, for the sandbox.
    pub(crate) fn carry_out(&self) -> Option<Bench> {
        let player = self.is_cued.then_some(&self.bench.player)?;
        let mut bench = Bench::new(self.bench.draft().clone(), player.traces().map(Arc::clone), self.motion);
        bench.player.seek(bench.player.show().clock().matching(player.show().clock(), player.position()));
        Some(bench)
    }

    pub(crate) fn act(&mut self, action: Action) {
        let Some(scene) = self.scene.as_ref().filter(|_| self.is_cued) else { return };
        let player = &mut self.bench.player;
        let last = player.show().clock().at_point(scene.until).step;
        match action {
            // What is hidden may be the answer.
            Action::Perspective if Perspective::of(scene) == Perspective::Client && scene.until != RunPoint::End => {
                player.say("Only the client's log can be seen for now.");
            }
            Action::Play if !player.is_playing() => {
                if player.position().step >= last {
                    player.seek_step(0);
                }
                player.play_until(last);
            }
            Action::Speed(_) => {
                player.act(action);
                self.speed = player.speed();
            }
            action => player.act(action),
        }
        self.hold_back();
    }

    pub(crate) fn click(&mut self, input: Input) {
        if self.is_cued {
            self.bench.player.handle(input);
            self.hold_back();
        }
    }

    pub(crate) fn tick(&mut self, elapsed: Duration) {
        self.bench.tick(elapsed);
        self.cue();
        self.hold_back();
    }

    pub(crate) fn next_tick(&self) -> Option<Duration> {
        self.bench.next_tick()
    }

    fn cue(&mut self) {
        let has_arrived = |scene: &&Scene| !self.bench.is_busy() && scene.scenarios == self.bench.draft().scenarios;
        let Some(scene) = self.scene.as_ref().filter(|_| !self.is_cued).filter(has_arrived) else { return };
        let player = &mut self.bench.player;
        player.set_perspective(Perspective::of(scene));
        player.lens = scene.window.map_or(MainPane::Timelines, MainPane::Ledger);
        let [from, until] = [scene.from, scene.until].map(|cue| player.show().clock().at_point(cue));
        let steps = if player.show().timelines().is_some() { until.step - from.step } else { 0 };
        let haste = steps.div_ceil(LEISURELY_STEPS).next_power_of_two().min(FASTEST);
        player.set_speed(if haste > 1 { self.speed.max(haste as f64) } else { self.speed });
        player.seek(from);
        player.play_until(until.step);
        self.is_cued = true;
    }

    fn hold_back(&mut self) {
        let until = self.scene.as_ref().map_or(RunPoint::End, |scene| scene.until);
        let last = self.bench.player.show().clock().at_point(until);
        if self.bench.player.position() > last {
            self.bench.player.seek(last);
        }
    }
}
