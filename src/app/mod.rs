//! What a learner can do, with no keys, threads, files or terminal in it.
//!
//! A front end gives the [`App`] a [`Command`], or lets time pass, and then draws its [`Model`]. What
//! the app cannot do for itself comes out as an [`Effect`]. The front end carries each one out, however
//! it likes, and brings back what came of it as an [`EffectResult`].

mod course;
mod effect;
mod experiment;
mod notice;
mod playback;
mod player;
pub(crate) mod purpose;
mod sandbox;
mod task;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub(crate) use course::{
    CourseApp, CourseCommand, Destination, ExerciseCommand, ExerciseState, HttpGrader, Intro, LessonCommand,
    LessonState, Workbench,
};
pub(crate) use effect::{Effect, EffectResult, ExportOrder};
pub(crate) use experiment::{Experiment, Revision};
pub(crate) use notice::{Advice, Notice};
pub(crate) use playback::Motion;
pub(crate) use player::{MainPane, Player, PlayerCommand};
pub(crate) use sandbox::{RequestChoice, Sandbox, SandboxCommand, Sweeps};
pub(crate) use task::{Finished, Task};

use self::effect::Effects;
use crate::course::{Study, Timestamp};

/// The whole product as a state machine: a course, a sandbox, or a sandbox opened from a course.
pub(crate) struct App {
    course: Option<CourseApp>,
    /// While it is open, it covers the course.
    sandbox: Option<Sandbox>,
    effects: Effects,
}

/// Something that a learner asks for. One that does not suit what is open does nothing.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    Course(CourseCommand),
    Sandbox(SandboxCommand),
    /// For whichever run is in view.
    Player(PlayerCommand),
    /// Stops what is under way, or else leaves what is open for what opened it.
    Back,
    /// The notice has been read.
    Dismiss,
    /// A notice that only the front end could give, such as of a mistake in something typed.
    Say(Notice),
}

/// What is in view, for a front end to draw.
#[derive(Clone, Copy)]
pub(crate) enum Model<'a> {
    Home(&'a CourseApp),
    Intro(&'a Intro),
    Lesson(&'a CourseApp, &'a LessonState),
    Exercise(&'a CourseApp, &'a ExerciseState),
    Sandbox(&'a Sandbox),
}

impl App {
    /// At the course's home.
    pub(crate) fn with_course(study: Study, motion: Motion) -> Self {
        Self { course: Some(CourseApp::new(study, motion)), sandbox: None, effects: Effects::default() }
    }

    pub(crate) fn with_sandbox(experiment: Experiment) -> Self {
        Self { course: None, sandbox: Some(Sandbox::new(experiment)), effects: Effects::default() }
    }

    pub(crate) fn model(&self) -> Model<'_> {
        match (&self.sandbox, &self.course) {
            (Some(sandbox), _) => Model::Sandbox(sandbox),
            (None, Some(course)) => course.model(),
            (None, None) => unreachable!("a sandbox closes only onto a course"),
        }
    }

    /// Even while a sandbox covers it.
    pub(crate) fn course(&self) -> Option<&CourseApp> {
        self.course.as_ref()
    }

    pub(crate) fn has_course(&self) -> bool {
        self.course.is_some()
    }

    /// Whether leaving the sandbox leads back to a lesson.
    pub(crate) fn covers_a_lesson(&self) -> bool {
        self.sandbox.is_some() && self.course.as_ref().is_some_and(|course| matches!(course.model(), Model::Lesson(..)))
    }

    /// In place of any that is open, which Undo brings back.
    pub(crate) fn open_sandbox(&mut self, mut experiment: Experiment) {
        if let Some(earlier) = self.sandbox.take() {
            experiment.follow(earlier.into_experiment());
        }
        self.sandbox = Some(Sandbox::new(experiment));
    }

    /// Whatever is under way in it, if there is a course to go back to.
    pub(crate) fn close_sandbox(&mut self) {
        self.sandbox.take_if(|_| self.course.is_some());
    }

    pub(crate) fn apply(&mut self, command: impl Into<Command>) {
        let effects = &mut self.effects;
        match (command.into(), &mut self.sandbox, &mut self.course) {
            (Command::Sandbox(command), Some(sandbox), _) => sandbox.apply(command, effects),
            (Command::Player(command), Some(sandbox), _) => sandbox.player_mut().apply(command),
            (Command::Dismiss, Some(sandbox), _) => sandbox.player_mut().notice = None,
            (Command::Say(notice), Some(sandbox), _) => sandbox.player_mut().say(notice),
            (Command::Back, Some(sandbox), course) => {
                let is_left = !sandbox.back();
                if is_left && course.is_some() {
                    self.sandbox = None;
                }
            }
            (Command::Course(command), None, Some(course)) => {
                self.sandbox = course.apply(command, effects).map(Sandbox::new);
            }
            (Command::Player(command), None, Some(course)) => course.watch(command),
            (Command::Dismiss, None, Some(course)) => course.notice = None,
            (Command::Say(notice), None, Some(course)) => course.say(notice),
            (Command::Back, None, Some(course)) => course.go_home(),
            _ => {}
        }
    }

    /// Takes what came of an effect.
    pub(crate) fn receive(&mut self, result: EffectResult) {
        let effects = &mut self.effects;
        // Work for a lesson goes on while a sandbox covers it.
        let unclaimed = match &mut self.sandbox {
            Some(sandbox) => sandbox.receive(result, effects),
            None => Some(result),
        };
        if let (Some(result), Some(course)) = (unclaimed, &mut self.course) {
            course.receive(result, effects);
        }
    }

    /// The next thing for the front end to do. Ask after every call that changes the app.
    pub(crate) fn next_effect(&mut self) -> Option<Effect> {
        self.effects.pop_front()
    }

    /// The app reads no clock. It needs the time to note a miss, and to offer a review a day later.
    pub(crate) fn set_time(&mut self, now: Timestamp) {
        if let Some(course) = &mut self.course {
            course.set_time(now);
        }
    }

    pub(crate) fn set_workbench(&mut self, workbench: Workbench) {
        if let Some(course) = &mut self.course {
            course.set_workbench(workbench);
        }
    }

    /// Lets time pass for whatever is playing.
    pub(crate) fn tick(&mut self, elapsed: Duration) {
        match (&mut self.sandbox, &mut self.course) {
            (Some(sandbox), _) => sandbox.player_mut().tick(elapsed),
            (None, Some(course)) => course.tick(elapsed),
            (None, None) => {}
        }
    }

    /// How soon it wants a tick. `None` if nothing is playing.
    pub(crate) fn next_tick(&self) -> Option<Duration> {
        match self.model() {
            Model::Home(_) => None,
            Model::Intro(intro) => intro.player().next_tick(),
            Model::Lesson(_, lesson) => lesson.player()?.next_tick(),
            Model::Exercise(_, exercise) => exercise.player()?.next_tick(),
            Model::Sandbox(sandbox) => sandbox.player().next_tick(),
        }
    }
}

impl From<CourseCommand> for Command {
    fn from(command: CourseCommand) -> Self {
        Self::Course(command)
    }
}

impl From<LessonCommand> for Command {
    fn from(command: LessonCommand) -> Self {
        Self::Course(CourseCommand::Lesson(command))
    }
}

impl From<ExerciseCommand> for Command {
    fn from(command: ExerciseCommand) -> Self {
        Self::Course(CourseCommand::Exercise(command))
    }
}

impl From<SandboxCommand> for Command {
    fn from(command: SandboxCommand) -> Self {
        Self::Sandbox(command)
    }
}

impl From<PlayerCommand> for Command {
    fn from(command: PlayerCommand) -> Self {
        Self::Player(command)
    }
}
