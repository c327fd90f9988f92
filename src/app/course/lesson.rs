//! The lesson that is open: its page, that page's run, and any grading that is under way.

use super::scene::ScenePlayer;
use crate::app::effect::Effects;
use crate::app::playback::Motion;
use crate::app::player::Player;
use crate::app::task::{Finished, Pending, Product, Work};
use crate::course::{Move, Page, Study};
use crate::error::Result;

/// What there is to show of the step that a [`Study`] is at.
pub(crate) struct LessonState {
    page: Page,
    pub(super) scene: ScenePlayer,
    grading: Option<Pending>,
    /// How often the page has been renewed, so that a front end can tell when to start afresh.
    edition: u32,
}

impl LessonState {
    pub(super) fn new(study: &Study, motion: Motion, effects: &mut Effects) -> Result<Self> {
        // With no sentences to read, a room can follow a quicker run.
        let speed = if study.is_presenting() { 2.0 } else { 1.0 };
        let scene = ScenePlayer::new(motion, speed)?;
        let mut lesson = Self { page: study.turn().page(), scene, grading: None, edition: 0 };
        lesson.start_work(study, effects);
        Ok(lesson)
    }

    pub(crate) fn page(&self) -> &Page {
        &self.page
    }

    /// The player of the page's run, once that is ready.
    pub(crate) fn player(&self) -> Option<&Player> {
        self.scene.player()
    }

    pub(crate) fn edition(&self) -> u32 {
        self.edition
    }

    pub(crate) fn is_grading(&self) -> bool {
        self.grading.is_some()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.scene.is_running()
    }

    /// Catches up with the study. Work on an earlier page is dropped.
    pub(super) fn refresh(&mut self, study: &Study, effects: &mut Effects) {
        self.page = study.turn().page();
        self.edition += 1;
        self.start_work(study, effects);
    }

    /// Fails if what was submitted could not be graded. The learner is then back at the dials.
    pub(super) fn receive(&mut self, finished: Finished, study: &mut Study, effects: &mut Effects) -> Result<()> {
        if self.grading.take_if(|grading| grading.awaits(&finished)).is_none() {
            self.scene.receive(finished);
            return Ok(());
        }
        let Product::Grade(grade) = finished.product else { return Ok(()) };
        let graded = grade.map(|grade| study.receive(*grade));
        if graded.is_err() {
            study.play(Move::Resume);
        }
        self.refresh(study, effects);
        graded
    }

    fn start_work(&mut self, study: &Study, effects: &mut Effects) {
        self.grading = study.turn().submission().map(|submission| Pending::start(Work::Grade(submission), effects));
        self.scene.load(self.page.scene.as_ref(), effects);
    }
}
