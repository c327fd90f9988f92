//! What a learner has done.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::lesson::{Lesson, Step};
use crate::error::{Error, Result};
use crate::input::{Document, words};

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

/// How each step of each course was finished, in the shape of the progress file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Progress {
    format: u64,
    /// By course, then by lesson id, then by step id.
    courses: BTreeMap<String, BTreeMap<String, BTreeMap<String, Completion>>>,
    /// What a later release has added is kept.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

impl Default for Progress {
    fn default() -> Self {
        Self { format: FORMAT, courses: BTreeMap::new(), rest: serde_json::Map::new() }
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

    pub(crate) fn first_undone(&self, lesson: &Lesson) -> Option<usize> {
        lesson.steps.iter().position(|step| self.completion(lesson, step).is_none())
    }

    pub(crate) fn steps_done(&self, lesson: &Lesson) -> usize {
        lesson.steps.iter().filter_map(|step| self.completion(lesson, step)).count()
    }

    pub(crate) fn status(&self, lesson: &Lesson) -> LessonStatus {
        match lesson.steps.iter().map(|step| self.completion(lesson, step)).min().flatten() {
            Some(Completion::Done) => LessonStatus::Done,
            Some(Completion::Shown) => LessonStatus::Shown,
            None if self.steps_done(lesson) > 0 => LessonStatus::Started,
            None => LessonStatus::New,
        }
    }

    /// Returns whether that is better than what it had.
    pub(crate) fn record(&mut self, lesson: &Lesson, step: &Step, completion: Completion) -> bool {
        let is_better = self.completion(lesson, step) < Some(completion);
        self.raise([&lesson.course, &lesson.id, &step.id], completion);
        is_better
    }

    /// Keeps the better of the two for each step.
    pub(crate) fn merge(&mut self, other: &Self) {
        for (course, lessons) in &other.courses {
            for (lesson, steps) in lessons {
                for (step, completion) in steps {
                    self.raise([course, lesson, step], *completion);
                }
            }
        }
    }

    fn raise(&mut self, [course, lesson, step]: [&String; 3], completion: Completion) {
        let steps = self.courses.entry(course.clone()).or_default().entry(lesson.clone()).or_default();
        let best = steps.entry(step.clone()).or_insert(completion);
        *best = completion.max(*best);
    }
}
