//! Where the course's home leads, and the way back to it.

use super::{CourseApp, ExerciseState, Intro, LessonState, Open, Workbench};
use crate::app::effect::{Effect, Effects};
use crate::app::experiment::Experiment;
use crate::app::playback::Motion;
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::course::{Course, CourseKind, IntroStep, LessonStatus, Study, Unit};
use crate::engine::scenario::{Source, builtin};

/// Something that the home screen leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// The first minute.
    Intro,
    Continue,
    /// Offered only while something is due.
    Review,
    Sandbox,
    /// The first that has not been passed. Those of the core come first.
    Exercises,
    Puzzles,
    /// The one that was left unfinished, or else a new one.
    Exam,
    /// From the puzzles, back to the course.
    Course,
    /// By its position in the course.
    Lesson(usize),
    /// By its position among the exercises.
    Exercise(usize),
}

impl From<Unit> for Destination {
    fn from(unit: Unit) -> Self {
        match unit {
            Unit::Lesson(position) => Self::Lesson(position),
            Unit::Exercise(position) => Self::Exercise(position),
        }
    }
}

pub(super) fn playground(motion: Motion) -> Result<Experiment> {
    Experiment::simulate(Source::builtin(builtin::PLAYGROUND), builtin::PLAYGROUND.sides(), motion)
}

impl CourseApp {
    /// Where the home screen leads, besides to each lesson.
    pub(crate) fn destinations(&self) -> Vec<Destination> {
        use Destination::{Continue, Course, Exam, Exercises, Intro, Puzzles, Review, Sandbox};
        let mut all = match self.study.course().kind() {
            _ if self.covered.is_some() => vec![Continue, Course],
            CourseKind::BuiltIn => vec![Intro, Continue, Review, Exercises, Sandbox, Puzzles, Exam],
            CourseKind::Own => vec![Intro, Continue, Review, Exercises, Sandbox],
            CourseKind::Puzzles | CourseKind::Exam | CourseKind::Review => vec![Continue, Sandbox],
        };
        all.retain(|destination| match destination {
            // The first minute is for one learner's hands, and not for a room.
            Intro => !self.study.is_presenting(),
            Review => !self.study.due_for_review().is_empty(),
            Exercises => !self.study.exercises().is_empty(),
            _ => true,
        });
        all
    }

    /// A name for it, and a line about it.
    pub(crate) fn invitation(&self, destination: Destination) -> (&'static str, String) {
        let study = &self.study;
        let next = study.name(study.next_unit());
        let (name, about) = match destination {
            Destination::Intro => ("Intro", "In one minute, make a retry go wrong and then fix it"),
            Destination::Review => {
                let questions = counted(study.due_for_review().len(), "new question");
                return ("Review", format!("Try {questions} on what you missed"));
            }
            Destination::Sandbox => ("Sandbox", "Change any setting, and place any fault"),
            Destination::Exercises | Destination::Exercise(_) => {
                let all = study.exercises().len();
                let passed = (0..all).filter(|at| study.is_finished(Unit::Exercise(*at))).count();
                return ("Exercises", format!("Write the code yourself: {passed} of {all} passed"));
            }
            Destination::Puzzles => ("Puzzles", "Break twelve designs that look correct"),
            Destination::Exam if study.unfinished_exam().is_some() => ("Exam", "Go on with the one that you began"),
            Destination::Exam => ("Exam", "Ten questions, different each time"),
            Destination::Course => ("Back", "To the course"),
            Destination::Continue | Destination::Lesson(_) => {
                (if study.is_first_start() { "Start" } else { "Continue" }, next.as_str())
            }
        };
        (name, about.to_owned())
    }

    /// Leaves the lesson, the exam or the review, or else the puzzles.
    pub(in crate::app) fn go_home(&mut self) {
        self.notice = None;
        let was_in_a_lesson = matches!(std::mem::replace(&mut self.open, Open::Home), Open::Lesson(_));
        if !was_in_a_lesson || matches!(self.study.course().kind(), CourseKind::Exam | CourseKind::Review) {
            self.uncover();
        }
    }

    pub(super) fn open_exam(
        &mut self,
        exam_on: impl FnOnce(&Study) -> Result<Study>,
        effects: &mut Effects,
    ) -> Result<()> {
        self.uncover();
        self.cover(exam_on(&self.study)?);
        self.go(Destination::Continue, effects)
    }

    fn cover(&mut self, study: Study) {
        self.covered = Some(std::mem::replace(&mut self.study, study));
    }

    fn uncover(&mut self) {
        self.open = Open::Home;
        if let Some(course) = self.covered.take() {
            let left = std::mem::replace(&mut self.study, course);
            if let Some(progress) = left.progress() {
                self.study.adopt(progress);
            }
        }
    }

    pub(super) fn go(&mut self, destination: Destination, effects: &mut Effects) -> Result<()> {
        if !matches!(destination, Destination::Continue | Destination::Lesson(_)) {
            self.uncover();
        }
        match destination {
            Destination::Intro => {
                self.open = Open::Intro(Box::new(Intro::new(IntroStep::OneRequest, self.motion, None)?));
            }
            Destination::Exercises => {
                self.go(self.study.exercise_after(None).unwrap_or(Unit::Exercise(0)).into(), effects)?;
            }
            Destination::Exercise(position) => {
                let Some(offered) = self.study.exercises().get(position).cloned() else { return Ok(()) };
                let language = self.workbench.language.or(Some(self.study.usual_language()));
                let workbench = Workbench { language, ..self.workbench.clone() };
                self.open = Open::Exercise(Box::new(ExerciseState::new(position, offered, workbench, self.motion)));
            }
            Destination::Puzzles => self.cover(self.study.beside(Course::puzzles()?)),
            Destination::Exam => match self.study.unfinished_exam() {
                Some(seed) => self.open_exam(|course| course.exam_as_saved(seed), effects)?,
                None => effects.push_back(Effect::PickSeed),
            },
            Destination::Review => self.open_exam(Study::review, effects)?,
            Destination::Course if self.study.status(self.study.lesson()).is_finished() => {
                self.study.open(self.study.next_lesson());
            }
            Destination::Course | Destination::Sandbox => {}
            Destination::Continue if let due @ Unit::Exercise(_) = self.study.next_unit() => {
                self.go(due.into(), effects)?;
            }
            Destination::Continue => self.show_lesson(effects)?,
            Destination::Lesson(lesson) => {
                self.study.open(lesson);
                self.show_lesson(effects)?;
            }
        }
        Ok(())
    }

    fn show_lesson(&mut self, effects: &mut Effects) -> Result<()> {
        self.open = Open::Lesson(Box::new(LessonState::new(&self.study, self.motion, effects)?));
        Ok(())
    }

    /// To whatever follows. The end of the core leads home, as the end of the course does.
    pub(super) fn go_on_from(&mut self, left: Unit, effects: &mut Effects) -> Result<()> {
        let study = &self.study;
        // Whoever does an exercise without beginning the lesson before it has come for the exercises.
        let is_new = |lesson: usize| study.status(&study.course().lessons()[lesson]) == LessonStatus::New;
        let skips_lessons =
            left.lesson().is_none() && (self.workbench.skips_lessons || study.lesson_before(left).is_some_and(is_new));
        let next = if skips_lessons { study.exercise_after(Some(left)) } else { study.unit_after(left) };
        let is_core = |unit| study.core().contains(&unit);
        let ends_core = is_core(left) && study.is_finished(left) && !next.is_some_and(is_core);
        let kind = study.course().kind();
        let farewell = match (next, kind) {
            _ if ends_core => {
                "That is the end of the core. The other lessons and exercises go deeper, in any order.".to_owned()
            }
            (Some(Unit::Lesson(lesson)), _) => {
                let jumps = study.lesson_before(Unit::Lesson(lesson)).is_some_and(|before| before + 1 < lesson);
                if jumps && is_core(Unit::Lesson(lesson)) {
                    self.say("The core skips some lessons here. You can take them later.");
                }
                self.study.go_to_lesson(lesson);
                let Open::Lesson(open) = &mut self.open else { return self.show_lesson(effects) };
                open.refresh(&self.study, effects);
                return Ok(());
            }
            (Some(exercise), _) => return self.go(Destination::Course, effects).and(self.go(exercise.into(), effects)),
            (None, _) if study.is_presenting() => return Err(Error::new("That is the end.")),
            _ if skips_lessons => {
                "That was the last exercise. To test a real service, see `retrylab proxy --help`.".into()
            }
            (None, CourseKind::Review) => "That is the end of the review.".into(),
            (None, CourseKind::Exam) => "That is the end of the exam. The next one has different questions.".into(),
            (None, CourseKind::Puzzles) => "That was the last puzzle. You can open any puzzle again.".into(),
            (None, _) => "That is the end of the course. You can open any lesson again.".into(),
        };
        self.go_home();
        if kind != CourseKind::Review {
            self.study.open(self.study.next_lesson());
        }
        self.say(farewell);
        Ok(())
    }
}
