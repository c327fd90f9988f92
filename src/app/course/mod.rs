//! The course: its home, and the first minute, the lesson or the exercise that is open.

mod exercise;
mod home;
mod intro;
mod lesson;
mod scene;
mod workbench;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use exercise::{ExerciseCommand, ExerciseState};
pub(crate) use home::Destination;
pub(crate) use intro::Intro;
pub(crate) use lesson::LessonState;
pub(crate) use workbench::{HttpGrader, Workbench};

use super::Model;
use super::effect::{Effect, EffectResult, Effects};
use super::experiment::Experiment;
use super::notice::Notice;
use super::playback::Motion;
use super::player::{Player, PlayerCommand};
use crate::base::direction::Direction;
use crate::base::error::{Error, Result};
use crate::course::{Course, Draft, IntroStep, Move, Progress, Prompt, Study, Timestamp, Unit};
use crate::engine::scenario::Sides;
use crate::engine::trace::Trace;

/// A learner's way through a course, or a presenter's.
pub(crate) struct CourseApp {
    study: Study,
    /// The course itself, while `study` is of the puzzles or an exam.
    covered: Option<Study>,
    motion: Motion,
    workbench: Workbench,
    open: Open,
    pub(super) notice: Option<Notice>,
}

enum Open {
    Home,
    Intro(Box<Intro>),
    Lesson(Box<LessonState>),
    Exercise(Box<ExerciseState>),
}

/// Something to do in the course. `Lesson` does nothing at home.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CourseCommand {
    Go(Destination),
    Lesson(LessonCommand),
    Exercise(ExerciseCommand),
    /// Opens the paper that this seed gives, where it was left. One that was finished starts again.
    TakeExam(u64),
    /// Opens the paper that was last begun with this seed, as it was saved, or else a new one.
    OpenExam(u64),
    /// Reads a folder of lessons again.
    Reload,
}

/// Something to do in the lesson that is open. The first minute takes `Turn` and `Return` too, and an exercise `Turn`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LessonCommand {
    /// To the next step or slide, or the one before. While a run plays toward its answer, forward is to that.
    Turn(Direction),
    Play(Move),
    /// To the step at this position, with what the learner had entered there.
    Return(usize, Option<Draft>),
    /// To the step's first slide, in front of a room.
    Pose,
    /// Carries the step's run into the sandbox.
    OpenSandbox,
}

impl CourseApp {
    pub(super) fn new(study: Study, motion: Motion) -> Self {
        Self { study, covered: None, motion, workbench: Workbench::default(), open: Open::Home, notice: None }
    }

    pub(crate) fn study(&self) -> &Study {
        &self.study
    }

    /// The course itself, even while the puzzles or an exam are open.
    pub(crate) fn main_study(&self) -> &Study {
        self.covered.as_ref().unwrap_or(&self.study)
    }

    pub(crate) fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref()
    }

    pub(super) fn model(&self) -> Model<'_> {
        match &self.open {
            Open::Home => Model::Home(self),
            Open::Intro(intro) => Model::Intro(intro),
            Open::Lesson(lesson) => Model::Lesson(self, lesson),
            Open::Exercise(exercise) => Model::Exercise(self, exercise),
        }
    }

    pub(super) fn set_workbench(&mut self, workbench: Workbench) {
        if workbench.command.is_some() {
            self.study.keep_only_exercises_on_http();
        }
        self.workbench = workbench;
    }

    /// Returns what to open the sandbox on, if that was asked for.
    pub(super) fn apply(&mut self, command: CourseCommand, effects: &mut Effects) -> Option<Experiment> {
        let mut sandbox = None;
        let result = match (command, &mut self.open) {
            (CourseCommand::Go(Destination::Sandbox), _) => home::playground(self.motion).map(|it| sandbox = Some(it)),
            (CourseCommand::Lesson(LessonCommand::OpenSandbox), Open::Lesson(lesson)) => {
                sandbox = lesson.scene.copy_for_sandbox();
                if sandbox.is_some() { Ok(()) } else { Err(Error::new("This step has no run to open.")) }
            }
            (CourseCommand::Go(destination), _) => self.go(destination, effects),
            (CourseCommand::Lesson(command), Open::Intro(_)) => self.apply_to_intro(&command, effects),
            (CourseCommand::Lesson(LessonCommand::Turn(Direction::Forward)), Open::Exercise(exercise)) => {
                let left = Unit::Exercise(exercise.position);
                self.go_on_from(left, effects)
            }
            (CourseCommand::Lesson(command), _) => self.apply_to_lesson(command, effects),
            (CourseCommand::Exercise(command), open) => {
                if let ExerciseCommand::Use(language) = command {
                    self.workbench.language = Some(language);
                }
                if let Open::Exercise(exercise) = open {
                    exercise.apply(command, effects);
                }
                Ok(())
            }
            (CourseCommand::TakeExam(seed), _) => self.open_exam(|course| course.exam(seed), effects),
            (CourseCommand::OpenExam(seed), _) => self.open_exam(|course| course.exam_as_saved(seed), effects),
            (CourseCommand::Reload, _) => {
                effects.push_back(Effect::ReadCourse);
                Ok(())
            }
        };
        self.catch_up(effects);
        result.unwrap_or_else(|error| self.say(error));
        sandbox
    }

    pub(super) fn watch(&mut self, command: PlayerCommand) {
        match &mut self.open {
            Open::Home => {}
            Open::Intro(intro) => intro.player.apply(command),
            Open::Exercise(exercise) => exercise.player_mut().into_iter().for_each(|player| player.apply(command)),
            Open::Lesson(lesson) => lesson.scene.apply(command),
        }
        self.follow_scene();
    }

    pub(super) fn tick(&mut self, elapsed: Duration) {
        match &mut self.open {
            Open::Home => {}
            Open::Intro(intro) => intro.player.tick(elapsed),
            Open::Exercise(exercise) => exercise.player_mut().into_iter().for_each(|player| player.tick(elapsed)),
            Open::Lesson(lesson) => lesson.scene.tick(elapsed),
        }
        self.follow_scene();
    }

    pub(super) fn receive(&mut self, result: EffectResult, effects: &mut Effects) {
        match (result, &mut self.open) {
            (EffectResult::Ran(finished), Open::Exercise(exercise)) => exercise.receive(finished, &mut self.study),
            (EffectResult::ProgramSaved(path, program), Open::Exercise(exercise)) => {
                exercise.saved(&path, program.map(Some), effects);
            }
            (EffectResult::FilesSaved(path, made), Open::Exercise(exercise)) => {
                exercise.saved(&path, made.map(|()| None), effects);
            }
            (EffectResult::Ran(finished), Open::Lesson(lesson)) => {
                if let Err(error) = lesson.receive(finished, &mut self.study, effects) {
                    self.say(format!("This could not be checked: {error}"));
                }
            }
            (EffectResult::ProgressSaved(progress), _) => self.adopt(&progress, effects),
            (EffectResult::CourseRead(course), _) => self.reloaded(course, effects),
            (EffectResult::Seed(seed), _) => _ = self.apply(CourseCommand::TakeExam(seed), effects),
            (EffectResult::Warning(warning), _) => self.say(format!("Warning: {warning}")),
            _ => {}
        }
        self.catch_up(effects);
    }

    pub(super) fn set_time(&mut self, now: Timestamp) {
        self.covered.iter_mut().chain([&mut self.study]).for_each(|study| study.set_time(now));
    }

    pub(super) fn say(&mut self, notice: impl Into<Notice>) {
        self.notice = Some(notice.into());
    }

    /// Takes in what is saved, which may hold more than was done here.
    fn adopt(&mut self, saved: &Progress, effects: &mut Effects) {
        let (next, page) = (self.study.next_lesson(), self.study.paper().map(|_| self.study.page()));
        self.study.adopt(saved);
        match &mut self.open {
            Open::Lesson(lesson) if page.is_some_and(|page| page != self.study.page()) => {
                lesson.refresh(&self.study, effects);
            }
            Open::Lesson(_) => {}
            _ if self.study.next_lesson() != next => self.study.open(self.study.next_lesson()),
            _ => {}
        }
    }

    /// Shows an answer whose run has ended, and passes on what the scene has to say.
    fn follow_scene(&mut self) {
        if let Open::Lesson(lesson) = &mut self.open {
            lesson.show_answer_if_due();
            self.notice = lesson.scene.take_notice().or(self.notice.take());
        }
    }

    fn catch_up(&mut self, effects: &mut Effects) {
        self.follow_scene();
        effects.extend(self.study.take_unsaved().map(Effect::SaveProgress));
    }

    fn apply_to_intro(&mut self, command: &LessonCommand, effects: &mut Effects) -> Result<()> {
        let Open::Intro(intro) = &mut self.open else { return Ok(()) };
        let position = match *command {
            LessonCommand::Turn(Direction::Forward) if !intro.has_played() => {
                intro.player.apply(PlayerCommand::End);
                return Ok(());
            }
            LessonCommand::Turn(Direction::Forward) => intro.step() as usize + 1,
            LessonCommand::Turn(Direction::Back) => (intro.step() as usize).saturating_sub(1),
            LessonCommand::Return(position, _) => position.min(IntroStep::ALL.len() - 1),
            _ => return Ok(()),
        };
        let Some(&step) = IntroStep::ALL.get(position) else { return self.go(Destination::Lesson(0), effects) };
        **intro = Intro::new(step, self.motion, Some(intro))?;
        Ok(())
    }

    fn apply_to_lesson(&mut self, command: LessonCommand, effects: &mut Effects) -> Result<()> {
        let Open::Lesson(lesson) = &mut self.open else { return Ok(()) };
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
            LessonCommand::Return(step, draft) => {
                self.study.go_to_step(step);
                if let Some(draft) = draft.filter(|_| self.study.place().step == step) {
                    self.study.restore(&draft);
                }
                lesson.refresh(&self.study, effects);
                if self.study.turn().is_settled() && self.study.turn().step().is_exercise() {
                    lesson.skip_to_the_answer();
                }
            }
            LessonCommand::Pose => {
                self.study.pose();
                lesson.refresh(&self.study, effects);
            }
            LessonCommand::Turn(direction) if self.study.turn_page(direction) => lesson.refresh(&self.study, effects),
            LessonCommand::Turn(Direction::Back) => self.say("That is the start."),
            LessonCommand::Turn(Direction::Forward) => {
                return self.go_on_from(Unit::Lesson(self.study.place().lesson), effects);
            }
            LessonCommand::OpenSandbox => {}
        }
        Ok(())
    }

    fn reloaded(&mut self, course: Result<Course>, effects: &mut Effects) {
        match course {
            Ok(course) => {
                self.covered.as_mut().unwrap_or(&mut self.study).replace_course(course);
                self.say("Reloaded.");
            }
            Err(error) => self.say(format!("Not reloaded. {error}")),
        }
        if let Open::Lesson(lesson) = &mut self.open {
            lesson.refresh(&self.study, effects);
        }
    }
}

/// A player that plays `run` from where it first differs from the one `before` it.
fn playing(run: Arc<Trace>, motion: Motion, before: Option<&Player>) -> Player {
    let mut player = Player::new(Sides::one(run), motion);
    let change = before.and_then(|before| player.run().first_change_from(before.run()));
    player.seek_step(if motion == Motion::Still { usize::MAX } else { change.map_or(0, |step| step - 1) });
    player.play_until(usize::MAX);
    player
}
