//! The order in which a learner is led through the lessons and the exercises: the core first, and then the rest.

use super::{Bookmark, Study};
use crate::base::error::Result;
use crate::base::input::{fold, unknown};
use crate::course::lesson::files::BUILT_IN;
use crate::course::{Course, LessonStatus, OfferedExercise};

/// The shortest way to a checkout that holds. The last exercise needs all that comes before it.
const CORE_LESSONS: [&str; 13] = [
    "request-life",
    "timeout",
    "green-logs",
    "key-placement",
    "error-after-write",
    "what-to-retry",
    "out-of-attempts",
    "restart",
    "rerun",
    "step-keys",
    "undo",
    "no-return",
    "ack",
];
const CORE_EXERCISES: [&str; 10] = [
    "timeouts",
    "key-in-the-loop",
    "what-to-retry",
    "unknown-outcome",
    "restart",
    "step-keys",
    "saga",
    "timeout-is-not-no",
    "consumer",
    "checkout",
];

/// A lesson or an exercise, by its position among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Lesson(usize),
    Exercise(usize),
}

#[derive(Debug)]
pub(super) struct Syllabus {
    exercises: Vec<OfferedExercise>,
    units: Vec<Unit>,
    /// How many of the units are the core. A course that lacks any part of it has none.
    core: usize,
}

impl Syllabus {
    pub(super) fn new(course: &Course, exercises: Vec<OfferedExercise>) -> Self {
        let mut syllabus = Self { exercises, units: Vec::new(), core: 0 };
        syllabus.units = (0..course.lessons().len()).flat_map(|lesson| syllabus.units_of(lesson)).collect();
        let (core, rest): (Vec<_>, Vec<_>) = syllabus.units.iter().partition(|unit| match **unit {
            Unit::Lesson(at) => {
                course.lessons()[at].course == BUILT_IN && CORE_LESSONS.contains(&&*course.lessons()[at].id)
            }
            Unit::Exercise(at) => CORE_EXERCISES.contains(&&*syllabus.exercises[at].name()),
        });
        if core.len() == CORE_LESSONS.len() + CORE_EXERCISES.len() {
            (syllabus.core, syllabus.units) = (core.len(), [core, rest].concat());
        }
        syllabus
    }

    fn units_of(&self, lesson: usize) -> impl Iterator<Item = Unit> {
        let exercises = (0..self.exercises.len()).filter(move |at| self.exercises[*at].lesson_position == lesson);
        [Unit::Lesson(lesson)].into_iter().chain(exercises.map(Unit::Exercise))
    }

    /// Those before it, and those after it.
    fn around(&self, unit: Unit) -> (&[Unit], &[Unit]) {
        let here = self.units.iter().position(|other| *other == unit).unwrap_or(0);
        (&self.units[..here], &self.units[here + 1..])
    }
}

impl Unit {
    pub(crate) fn lesson(self) -> Option<usize> {
        if let Self::Lesson(lesson) = self { Some(lesson) } else { None }
    }
}

impl Study {
    /// In the order of their lessons. A room has none: its people answer by tapping.
    pub(crate) fn exercises(&self) -> &[OfferedExercise] {
        &self.syllabus.exercises
    }

    /// For a language that the simulator cannot run.
    pub(crate) fn keep_only_exercises_on_http(&mut self) {
        let exercises = self.exercises().iter().filter(|offered| offered.exercise.http().is_some());
        self.syllabus = Syllabus::new(&self.course, exercises.cloned().collect());
    }

    /// A lesson, and then its exercises.
    pub(crate) fn units_of(&self, lesson: usize) -> impl Iterator<Item = Unit> {
        self.syllabus.units_of(lesson)
    }

    pub(crate) fn core(&self) -> &[Unit] {
        &self.syllabus.units[..self.syllabus.core]
    }

    /// The lesson to go on with: the first that is unfinished, or else the last.
    pub(crate) fn next_lesson(&self) -> usize {
        let mut unfinished = self.syllabus.units.iter().filter(|unit| !self.is_finished(**unit));
        unfinished.find_map(|unit| unit.lesson()).unwrap_or(self.course.lessons().len() - 1)
    }

    /// The open lesson, or an exercise on the way to it. To begin a lesson is to skip the exercises before it.
    pub(crate) fn next_unit(&self) -> Unit {
        let open = Unit::Lesson(self.place.lesson);
        let is_between_lessons = self.status(self.lesson()) == LessonStatus::New
            && self.lesson_before(open).is_some_and(|previous| self.is_finished(Unit::Lesson(previous)));
        let exercises = self.syllabus.around(open).0.iter().rev().take_while(|unit| unit.lesson().is_none());
        exercises.copied().filter(|unit| is_between_lessons && !self.is_finished(*unit)).last().unwrap_or(open)
    }

    /// The next that is unfinished, or else simply the next. A room takes them all.
    pub(crate) fn unit_after(&self, unit: Unit) -> Option<Unit> {
        let later = self.syllabus.around(unit).1;
        later.iter().find(|unit| !self.is_finished(**unit)).or(later.first()).copied()
    }

    /// The next exercise that has not been passed, after `unit` or else from the start.
    pub(crate) fn exercise_after(&self, unit: Option<Unit>) -> Option<Unit> {
        let later = unit.map_or(&self.syllabus.units[..], |unit| self.syllabus.around(unit).1);
        later.iter().copied().find(|unit| unit.lesson().is_none() && !self.is_finished(*unit))
    }

    /// "4. Idempotency keys", or "Exercise: A saga".
    pub(crate) fn name(&self, unit: Unit) -> String {
        match unit {
            Unit::Lesson(at) => self.course.lessons()[at].name(),
            Unit::Exercise(at) => format!("Exercise: {}", self.exercises()[at].exercise.title),
        }
    }

    /// The position of the exercise with this name or number.
    pub(crate) fn find_exercise(&self, name: &str) -> Result<usize> {
        let (wanted, names) = (fold(name), Vec::from_iter(self.exercises().iter().map(OfferedExercise::name)));
        let found = (0..names.len()).find(|at| names[*at] == wanted || wanted.parse() == Ok(at + 1));
        found.ok_or_else(|| unknown("exercise", name, &Vec::from_iter(names.iter().map(String::as_str))))
    }

    pub(crate) fn lesson_before(&self, unit: Unit) -> Option<usize> {
        self.syllabus.around(unit).0.iter().rev().find_map(|unit| unit.lesson())
    }

    /// At its first step. Unlike [`Self::open`], this keeps the steps that were left, to go back to.
    pub(crate) fn go_to_lesson(&mut self, lesson: usize) {
        self.go(Bookmark { lesson, step: 0 });
        self.pose();
    }
}
