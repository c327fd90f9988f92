//! The course: its home, and the lesson that is open.

mod lesson;
mod scene;

use std::time::Duration;

pub(crate) use lesson::LessonState;

use super::effect::{Effect, EffectResult, Effects};
use super::experiment::Experiment;
use super::notice::Notice;
use super::playback::Motion;
use super::player::PlayerCommand;
use crate::course::{Course, CourseKind, Move, Prompt, Study};
use crate::direction::Direction;
use crate::error::Result;
use crate::scenario::Source;
use crate::scenario::builtin::{self, Builtin};

/// A learner's way through a course, or a presenter's.
pub(crate) struct CourseApp {
    study: Study,
    /// The course itself, while `study` is of the puzzles.
    covered: Option<Study>,
    motion: Motion,
    lesson: Option<LessonState>,
    notice: Option<Notice>,
}

/// Something that the home screen leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    Demo,
    Continue,
    Sandbox,
    Puzzles,
    /// From the puzzles, back to the course.
    Course,
    /// By its position in the course.
    Lesson(usize),
}

/// Something to do in the course. `Lesson` does nothing at home.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CourseCommand {
    Go(Destination),
    Lesson(LessonCommand),
    /// Reads a folder of lessons again.
    Reload,
}

/// Something to do in the lesson that is open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LessonCommand {
    /// To the next step or slide, or the one before. While a run plays toward its answer, forward is to that.
    Turn(Direction),
    Play(Move),
    /// Carries the step's run into the sandbox.
    OpenSandbox,
}

impl CourseApp {
    pub(super) fn new(study: Study, motion: Motion) -> Self {
        Self { study, covered: None, motion, lesson: None, notice: None }
    }

    pub(crate) fn study(&self) -> &Study {
        &self.study
    }

    /// Where the home screen leads, besides to each lesson.
    pub(crate) fn destinations(&self) -> &'static [Destination] {
        use Destination::{Continue, Course, Demo, Puzzles, Sandbox};
        match self.study.course().kind() {
            _ if self.covered.is_some() => &[Continue, Course],
            CourseKind::BuiltIn => &[Demo, Continue, Sandbox, Puzzles],
            CourseKind::Puzzles | CourseKind::Own => &[Demo, Continue, Sandbox],
        }
    }

    pub(crate) fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub(super) fn lesson(&self) -> Option<&LessonState> {
        self.lesson.as_ref()
    }

    /// Returns what to open the sandbox on, if that was asked for.
    pub(super) fn apply(&mut self, command: CourseCommand, effects: &mut Effects) -> Option<Experiment> {
        let opened = match command {
            CourseCommand::Go(destination) => self.go(destination, effects),
            CourseCommand::Lesson(command) => Ok(self.apply_to_lesson(command, effects)),
            CourseCommand::Reload => {
                effects.push_back(Effect::ReadCourse);
                Ok(None)
            }
        };
        self.catch_up(effects);
        opened.unwrap_or_else(|error| {
            self.say(error);
            None
        })
    }

    pub(super) fn watch(&mut self, command: PlayerCommand) {
        if let Some(lesson) = &mut self.lesson {
            lesson.scene.apply(command);
            lesson.show_answer_if_due();
            self.notice = lesson.scene.take_notice().or(self.notice.take());
        }
    }

    pub(super) fn receive(&mut self, result: EffectResult, effects: &mut Effects) {
        match result {
            EffectResult::Ran(finished) => {
                let Some(lesson) = &mut self.lesson else { return };
                if let Err(error) = lesson.receive(finished, &mut self.study, effects) {
                    self.say(format!("This could not be checked: {error}"));
                }
            }
            EffectResult::ProgressSaved(progress) => self.study.adopt(&progress),
            EffectResult::CourseRead(course) => self.reloaded(course, effects),
            EffectResult::Warning(warning) => self.say(format!("Warning: {warning}")),
            EffectResult::Exported(..) | EffectResult::ScenarioSaved(..) | EffectResult::ScenarioRead(..) => {}
        }
        self.catch_up(effects);
    }

    pub(super) fn dismiss(&mut self) {
        self.notice = None;
    }

    /// Leaves the lesson, or else the puzzles.
    pub(super) fn go_home(&mut self) {
        self.notice = None;
        if self.lesson.take().is_none() {
            self.uncover();
        }
    }

    fn cover(&mut self, study: Study) {
        self.covered = Some(std::mem::replace(&mut self.study, study));
    }

    fn uncover(&mut self) {
        self.lesson = None;
        if let Some(course) = self.covered.take() {
            let left = std::mem::replace(&mut self.study, course);
            if let Some(progress) = left.progress() {
                self.study.adopt(progress);
            }
        }
    }

    pub(super) fn tick(&mut self, elapsed: Duration) {
        if let Some(lesson) = &mut self.lesson {
            lesson.scene.tick(elapsed);
            lesson.show_answer_if_due();
        }
    }

    pub(super) fn say(&mut self, notice: impl Into<Notice>) {
        self.notice = Some(notice.into());
    }

    /// Passes on what the scene has to say, and has new progress saved.
    fn catch_up(&mut self, effects: &mut Effects) {
        if let Some(lesson) = &mut self.lesson {
            lesson.show_answer_if_due();
            self.notice = lesson.scene.take_notice().or(self.notice.take());
        }
        effects.extend(self.study.take_unsaved().map(Effect::SaveProgress));
    }

    fn go(&mut self, destination: Destination, effects: &mut Effects) -> Result<Option<Experiment>> {
        match destination {
            Destination::Demo => {
                let mut demo = self.experiment(builtin::DEMO)?;
                demo.player.apply(PlayerCommand::Play);
                return Ok(Some(demo));
            }
            Destination::Sandbox => return self.experiment(builtin::PLAYGROUND).map(Some),
            Destination::Puzzles => {
                self.uncover();
                self.cover(self.study.beside(Course::puzzles()?));
                return Ok(None);
            }
            Destination::Course => {
                self.uncover();
                return Ok(None);
            }
            Destination::Lesson(lesson) => self.study.open(lesson),
            Destination::Continue => {}
        }
        self.lesson = Some(LessonState::new(&self.study, self.motion, effects)?);
        Ok(None)
    }

    fn experiment(&self, builtin: &Builtin) -> Result<Experiment> {
        Experiment::simulate(Source::builtin(builtin), builtin.sides(), self.motion)
    }

    fn apply_to_lesson(&mut self, command: LessonCommand, effects: &mut Effects) -> Option<Experiment> {
        let lesson = self.lesson.as_mut()?;
        match command {
            LessonCommand::Play(_) | LessonCommand::Turn(Direction::Forward) if lesson.holds_an_answer() => {
                lesson.skip_to_the_answer();
            }
            LessonCommand::Play(Move::Schedule(next)) if matches!(&lesson.page().prompt, Prompt::Schedule(moves) if !moves.contains(&next)) =>
            {
                self.say(next.why_not());
            }
            LessonCommand::Play(action) => {
                if let Move::Change(change) = &action {
                    self.notice = change.meaning().map(Notice::from);
                }
                self.study.play(action);
                lesson.refresh(&self.study, effects);
            }
            LessonCommand::Turn(direction) if self.study.turn_page(direction) => lesson.refresh(&self.study, effects),
            LessonCommand::Turn(Direction::Back) => self.say("That is the start."),
            LessonCommand::Turn(Direction::Forward) if self.study.is_presenting() => self.say("That is the end."),
            LessonCommand::Turn(Direction::Forward) => {
                self.lesson = None;
                self.study.open(self.study.next_lesson());
                self.say(match self.study.course().kind() {
                    CourseKind::BuiltIn | CourseKind::Own => {
                        "That is the end of the course. Any lesson can be opened again."
                    }
                    CourseKind::Puzzles => "That was the last puzzle. Any can be opened again.",
                });
            }
            LessonCommand::OpenSandbox => match lesson.scene.copy_for_sandbox() {
                None => self.say("This step has no run to open."),
                experiment => return experiment,
            },
        }
        None
    }

    fn reloaded(&mut self, course: Result<Course>, effects: &mut Effects) {
        match course {
            Ok(course) => {
                self.covered.as_mut().unwrap_or(&mut self.study).replace_course(course);
                self.say("Reloaded.");
            }
            Err(error) => self.say(format!("Not reloaded. {error}")),
        }
        if let Some(lesson) = &mut self.lesson {
            lesson.refresh(&self.study, effects);
        }
    }
}
