//! Progress as JSON: one learner's, or a list of the same for several.

use serde::Serialize;

use super::{ExerciseTally, Person};
use crate::base::error::Result;
use crate::cli::lessons::listing::LessonJson;
use crate::course::{Course, ExamResult, LessonStatus, Marks, Progress, ProgressSummary, TryTotals};
use crate::engine::trace::JSON_FORMAT;
use crate::os::output;

#[derive(Serialize)]
struct ProgressJson<'a> {
    #[serde(flatten)]
    standing: ProgressSummary,
    lessons: Vec<LessonJson<'a, LessonProgress>>,
    topics: Vec<Named<'a, ProgressSummary>>,
    exams: Vec<ExamJson>,
    exercises: ExerciseTally,
}

#[derive(Serialize)]
struct ExamJson {
    seed: u64,
    #[serde(flatten)]
    marks: Marks,
}

#[derive(Serialize)]
struct LessonProgress {
    status: LessonStatus,
    steps_done: usize,
    #[serde(flatten)]
    tries: TryTotals,
}

#[derive(Serialize)]
struct Named<'a, T> {
    name: &'a str,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    rest: T,
}

pub(super) fn print_own(course: &Course, progress: &Progress) -> Result<()> {
    output::print_json(&Versioned { format: JSON_FORMAT, rest: describe(course, progress) })
}

pub(super) fn print_people(course: &Course, people: &[Person]) -> Result<()> {
    #[derive(Serialize)]
    struct People<'a> {
        people: Vec<Named<'a, ProgressJson<'a>>>,
    }
    let people = people.iter().map(|person| Named { name: &person.name, rest: describe(course, &person.progress) });
    output::print_json(&Versioned { format: JSON_FORMAT, rest: People { people: people.collect() } })
}

fn describe<'a>(course: &'a Course, progress: &'a Progress) -> ProgressJson<'a> {
    let lessons = course.numbered().map(|lesson| {
        let (status, steps_done, tries) =
            (progress.status(lesson), progress.steps_done(lesson), progress.tries(lesson));
        LessonJson::new(lesson, LessonProgress { status, steps_done, tries })
    });
    let topics = course.topics().into_iter().map(|(name, lessons)| Named { name, rest: progress.standing(lessons) });
    ProgressJson {
        standing: progress.standing(course.numbered()),
        lessons: lessons.collect(),
        topics: topics.collect(),
        exams: progress.exams().iter().map(|&ExamResult { seed, marks, .. }| ExamJson { seed, marks }).collect(),
        exercises: ExerciseTally::of(course, progress),
    }
}
