//! Where the projector is, in terms that a later run of the program can find again.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::projected::StepState;
use super::{Projected, Room, RoomSlide};
use crate::app::{Command, CourseCommand, Destination, LessonCommand, Model};
use crate::base::direction::Direction;
use crate::course::{Lesson, Move, Step, Study};
use crate::os::runner::Runner;

/// Names a step by ids, which do not change when lessons are edited or reordered.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StepId {
    step: String,
    lesson: String,
    course: String,
    /// The seed of the paper, for an exam's question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    paper: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(super) step: StepId,
    /// `None` while the list of lessons covers the step.
    pub(super) state: Option<StepState>,
    pub(super) slide: Option<RoomSlide>,
    pub(super) trial: Option<Trial>,
}

/// What the host has played on a challenge, after its vote.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Trial {
    /// One of the poll's candidates.
    Design(usize),
    Solution,
}

impl StepId {
    pub(super) fn open_in(study: &Study) -> Self {
        let (Lesson { id, course, .. }, step) = (study.lesson(), study.turn().step());
        Self { step: step.id.clone(), lesson: id.clone(), course: course.clone(), paper: study.paper() }
    }

    pub(super) fn is_in_exam(&self) -> bool {
        self.paper.is_some()
    }

    /// With its position in its lesson.
    pub(super) fn find_in<'a>(&self, study: &'a Study) -> Option<(usize, &'a Arc<Step>)> {
        study.course().lessons()[self.lesson_in(study)?].steps.iter().enumerate().find(|(_, step)| step.id == self.step)
    }

    fn lesson_in(&self, study: &Study) -> Option<usize> {
        let is_it = |lesson: &Arc<Lesson>| lesson.id == self.lesson && lesson.course == self.course;
        study.course().lessons().iter().position(is_it).filter(|_| study.paper() == self.paper)
    }
}

impl Room {
    /// Takes the app to where the room stopped. If that step no longer exists, it goes to the start of its lesson.
    pub(crate) fn restore(&mut self, runner: &mut Runner) {
        let Some(Place { step: id, state, .. }) = self.place.clone() else { return };
        let Some(lesson) = open_course_of(&id, runner) else { return };
        runner.perform(CourseCommand::Go(Destination::Lesson(lesson)));
        let Some((target, step)) = study(runner).and_then(|it| id.find_in(it)).map(|(at, step)| (at, Arc::clone(step)))
        else {
            return;
        };
        // The page that ends an exam can be reached only from its last question.
        let nearest = study(runner).map_or(target, |study| target.min(study.step_count() - 1));
        runner.perform(LessonCommand::Return(nearest, None));
        while study(runner).is_some_and(|study| study.place().step < target) {
            runner.perform(LessonCommand::Turn(Direction::Forward));
        }
        match state {
            Some(state) => self.restore_state(state, &id, &step, runner),
            None => runner.perform(Command::Back),
        }
        runner.perform(Command::Dismiss);
    }

    /// From the step as it is posed.
    fn restore_state(&mut self, state: StepState, id: &StepId, step: &Arc<Step>, runner: &mut Runner) {
        let mut poll = self.polls.iter_mut().find(|poll| poll.question.id == *id);
        poll.iter_mut().for_each(|poll| poll.attach(step));
        let solution = || Command::from(LessonCommand::Play(Move::ShowSolution));
        let commands = match (state, self.trial) {
            (StepState::Posed, _) => Vec::new(),
            (_, Some(Trial::Design(candidate))) => poll.map(|poll| poll.play(candidate)).unwrap_or_default(),
            (_, Some(Trial::Solution)) | (StepState::Playing, _) => vec![solution()],
            // The second skips the run that holds the answer back.
            (StepState::Answered, _) => vec![solution(), solution()],
            (StepState::Proposed | StepState::Tried, None) => return turn_to(state, runner),
        };
        commands.into_iter().for_each(|command| runner.perform(command));
    }
}

/// Turns to one of the two slides between a challenge and its solution. If it has no such slide, it stays posed.
fn turn_to(wanted: StepState, runner: &mut Runner) {
    for _ in 0..2 {
        if state(runner).is_some_and(|state| state < wanted) {
            runner.perform(LessonCommand::Turn(Direction::Forward));
        }
    }
    if state(runner) != Some(wanted) {
        runner.perform(LessonCommand::Pose);
    }
}

fn state(runner: &Runner) -> Option<StepState> {
    let Model::Lesson(course, lesson) = runner.app().model() else { return None };
    Some(Projected::of(course.study(), lesson).state)
}

/// Opens the exam, the course or the puzzles, whichever has the step. Gives the position of its lesson there.
fn open_course_of(id: &StepId, runner: &mut Runner) -> Option<usize> {
    let [course, puzzles] = [Destination::Course, Destination::Puzzles].map(CourseCommand::Go);
    let candidates = id.paper.map_or_else(|| vec![course.clone(), puzzles], |seed| vec![CourseCommand::TakeExam(seed)]);
    for command in candidates {
        runner.perform(command);
        if let Some(lesson) = study(runner).and_then(|study| id.lesson_in(study)) {
            return Some(lesson);
        }
    }
    runner.perform(course);
    None
}

fn study(runner: &Runner) -> Option<&Study> {
    match runner.app().model() {
        Model::Home(course) | Model::Lesson(course, _) => Some(course.study()),
        Model::Intro(_) | Model::Exercise(..) | Model::Sandbox(_) => None,
    }
}
