//! What a learner has done.

mod folders;
pub(crate) mod review;
pub(crate) mod tries;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};

use self::review::ReviewTimes;
use self::tries::{Marks, StepTries, Try, TryTotals};
use super::OfferedExercise;
use super::exam::AnswerSheet;
use super::lesson::{Lesson, Step};
use crate::base::error::{Error, Result};
use crate::base::input::{Document, words};
use crate::base::text::escape;

/// The newest version of the progress file.
const FORMAT: u64 = 1;

words! {
    /// How a step was finished. Later variants outrank earlier ones.
    pub(crate) enum Completion as "mark" {
        Shown = "shown",
        Done = "done",
    }
}

words! {
    pub(crate) enum LessonStatus as "status" {
        New = "new",
        Started = "started",
        /// Finished, but with an answer that was shown and not found.
        Shown = "shown",
        Done = "done",
    }
}

/// By course, then by lesson id, then by step id.
type ByStep<T> = BTreeMap<String, BTreeMap<String, BTreeMap<String, T>>>;

/// How each step of each course was finished, in the shape of the progress file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    format: u64,
    courses: ByStep<Completion>,
    /// Apart from `courses`, so that a release which does not know of it reads the rest and keeps this.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tries: ByStep<StepTries>,
    /// By the key of an exercise, then by language.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    exercises: BTreeMap<String, BTreeMap<String, Completion>>,
    /// Oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    exams: Vec<ExamResult>,
    /// The answers to each paper that was begun, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    answer_sheets: Vec<AnswerSheet>,
    /// By the id of a built-in lesson.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    reviews: BTreeMap<String, ReviewTimes>,
    /// What a later release has added is kept.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

/// How far a learner has got in some lessons, and what that took.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct ProgressSummary {
    pub done: usize,
    pub total: usize,
    #[serde(flatten)]
    pub tries: TryTotals,
}

/// The score of a learner's first go at one paper.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ExamResult {
    pub seed: u64,
    /// Other lessons give other questions for the same seed. The first release did not store this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<u32>,
    #[serde(flatten)]
    pub marks: Marks,
}

impl Default for Progress {
    fn default() -> Self {
        Self {
            format: FORMAT,
            courses: ByStep::new(),
            tries: ByStep::new(),
            exercises: BTreeMap::new(),
            exams: Vec::new(),
            answer_sheets: Vec::new(),
            reviews: BTreeMap::new(),
            rest: serde_json::Map::new(),
        }
    }
}

impl LessonStatus {
    pub(crate) fn is_finished(self) -> bool {
        self >= Self::Shown
    }
}

impl Progress {
    /// `None` if it is damaged. An error if it may be sound, and so must be left alone.
    pub(crate) fn parse(Document { name, text }: &Document) -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Version {
            format: u64,
        }
        match serde_json::from_str(text) {
            Ok(Version { format }) if format > FORMAT => {
                Err(Error::new(format!("{name} has format {format}, and needs a newer retrylab")))
            }
            _ => Ok(serde_json::from_str(text).ok()),
        }
    }

    /// Why and where a damaged file cannot be read.
    pub(crate) fn damage(document: &Document) -> Option<String> {
        serde_json::from_str::<Self>(&document.text).err().map(|cause| escape(&cause.to_string()).into_owned())
    }

    pub(crate) fn to_json(&self) -> Result<String> {
        serde_json::to_string_pretty(self).map(|json| json + "\n").map_err(Error::new)
    }

    /// Whether anything has been done in the course that a lesson belongs to.
    pub(super) fn has_begun(&self, lesson: &Lesson) -> bool {
        self.courses.contains_key(&lesson.course)
    }

    pub(crate) fn completion(&self, lesson: &Lesson, step: &Step) -> Option<Completion> {
        self.courses.get(&lesson.course)?.get(&lesson.id)?.get(&step.id).copied()
    }

    /// `None` if the lesson is finished.
    pub(crate) fn first_undone(&self, lesson: &Lesson) -> Option<usize> {
        if self.status(lesson).is_finished() {
            return None;
        }
        lesson.steps.iter().position(|step| self.completion(lesson, step).is_none())
    }

    pub(crate) fn steps_done(&self, lesson: &Lesson) -> usize {
        lesson.steps.iter().filter_map(|step| self.completion(lesson, step)).count()
    }

    pub(crate) fn status(&self, lesson: &Lesson) -> LessonStatus {
        let counted = lesson.steps.iter().filter(|step| !step.is_optional || self.completion(lesson, step).is_some());
        match counted.map(|step| self.completion(lesson, step)).min().flatten() {
            Some(Completion::Done) => LessonStatus::Done,
            Some(Completion::Shown) => LessonStatus::Shown,
            None if self.steps_done(lesson) > 0 => LessonStatus::Started,
            None => LessonStatus::New,
        }
    }

    /// Nothing, for steps that were finished before tries were kept.
    pub(crate) fn tries(&self, lesson: &Lesson) -> TryTotals {
        let Some(steps) = self.tries.get(&lesson.course).and_then(|lessons| lessons.get(&lesson.id)) else {
            return TryTotals::default();
        };
        lesson.steps.iter().filter_map(|step| steps.get(&step.id)).map(|tries| tries.totals()).sum()
    }

    pub(crate) fn standing<'a>(&self, lessons: impl IntoIterator<Item = &'a Lesson>) -> ProgressSummary {
        let lessons: Vec<_> = lessons.into_iter().collect();
        ProgressSummary {
            done: lessons.iter().filter(|lesson| self.status(lesson) == LessonStatus::Done).count(),
            total: lessons.len(),
            tries: lessons.iter().map(|lesson| self.tries(lesson)).sum(),
        }
    }

    pub(crate) fn exams(&self) -> &[ExamResult] {
        &self.exams
    }

    /// A second go at a paper is not kept, since its answers are known by then.
    pub(crate) fn add_exam(&mut self, result: ExamResult) {
        if self.exams.iter().all(|earlier| (earlier.seed, earlier.fingerprint) != (result.seed, result.fingerprint)) {
            self.exams.push(result);
        }
    }

    pub(crate) fn answer_sheets(&self) -> &[AnswerSheet] {
        &self.answer_sheets
    }

    pub(crate) fn add_answers(&mut self, sheet: &AnswerSheet) {
        match self.answer_sheets.iter_mut().find(|earlier| earlier.is_for_same_paper(sheet)) {
            Some(earlier) => earlier.merge(sheet),
            None => self.answer_sheets.push(sheet.clone()),
        }
    }

    /// Returns whether it counts. Once a step is finished its answer is known, and nothing more does.
    pub(crate) fn note(&mut self, lesson: &Lesson, step: &Step, next: Try) -> bool {
        let counts = self.completion(lesson, step).is_none();
        if counts {
            entry(&mut self.tries, [&lesson.course, &lesson.id, &step.id]).or_default().add(next);
        }
        counts
    }

    /// Returns whether that is better than what it had.
    pub(crate) fn record(&mut self, lesson: &Lesson, step: &Step, completion: Completion) -> bool {
        let is_better = self.completion(lesson, step) < Some(completion);
        self.raise([&lesson.course, &lesson.id, &step.id], completion);
        is_better
    }

    pub(super) fn passes_in(&self, language: &str) -> usize {
        self.exercises.values().filter(|languages| languages.contains_key(language)).count()
    }

    /// In whichever language it went best. Earlier releases saved a pass under the exercise's name alone.
    pub(crate) fn best_at(&self, exercise: &OfferedExercise) -> Option<Completion> {
        let saved = [exercise.key(), exercise.name()].into_iter().filter_map(|key| self.exercises.get(&key));
        saved.flat_map(BTreeMap::values).max().copied()
    }

    pub(crate) fn record_exercise(&mut self, id: &str, language: &str, completion: Completion) {
        let best = self.exercises.entry(id.to_owned()).or_default().entry(language.to_owned()).or_insert(completion);
        *best = completion.max(*best);
    }

    /// Keeps the better completion of the two for each step, and its own first tries, which came first.
    pub(crate) fn merge(&mut self, later: &Self) {
        for (ids, completion) in entries(&later.courses) {
            self.raise(ids, *completion);
        }
        for (id, languages) in &later.exercises {
            for (language, completion) in languages {
                self.record_exercise(id, language, *completion);
            }
        }
        for (ids, tries) in entries(&later.tries) {
            entry(&mut self.tries, ids).or_default().merge(*tries);
        }
        for result in &later.exams {
            self.add_exam(*result);
        }
        for sheet in &later.answer_sheets {
            self.add_answers(sheet);
        }
        for (lesson, times) in &later.reviews {
            self.reviews.entry(lesson.clone()).or_default().merge(*times);
        }
    }

    fn raise(&mut self, ids: [&String; 3], completion: Completion) {
        let best = entry(&mut self.courses, ids).or_insert(completion);
        *best = completion.max(*best);
    }
}

fn entry<'a, T>(table: &'a mut ByStep<T>, [course, lesson, step]: [&String; 3]) -> Entry<'a, String, T> {
    table.entry(course.clone()).or_default().entry(lesson.clone()).or_default().entry(step.clone())
}

fn entries<T>(table: &ByStep<T>) -> impl Iterator<Item = ([&String; 3], &T)> {
    table.iter().flat_map(|(course, lessons)| {
        lessons.iter().flat_map(move |(lesson, steps)| steps.iter().map(move |(step, it)| ([course, lesson, step], it)))
    })
}
