//! One learner's answers to a paper, and their score.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Paper;
use crate::base::error::Result;
use crate::base::sort;
use crate::base::text::phrase::Phrase;
use crate::course::Course;
use crate::course::lesson::Lesson;
use crate::course::lesson::files::BUILT_IN_COURSE;
use crate::course::lesson::prose::{Block, Prose};
use crate::course::progress::tries::{Correctness, Marks};
use crate::course::study::page::{Feedback, Mood};

/// A paper that a learner is taking.
#[derive(Debug)]
pub(in crate::course) struct ExamAttempt {
    pub paper: Paper,
    pub sheet: AnswerSheet,
    /// The paper was finished once before, so nothing of this attempt is saved.
    pub is_retake: bool,
}

/// The first response to each question of a paper, as the progress file keeps it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct AnswerSheet {
    pub seed: u64,
    /// Those of [`Paper`]. A sheet may have been saved without them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lessons: Vec<String>,
    /// Other lessons, or another release, may give other questions for the same seed.
    pub(in crate::course) fingerprint: u32,
    pub(in crate::course) responses: Vec<Option<Response>>,
    pub finished: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(in crate::course) enum Response {
    /// A count, or the position of a choice.
    Answer(u64),
    /// The learner asked for the solution.
    Shown,
}

/// How an exam went. A question that was skipped counts as wrong.
pub(crate) struct ExamScore {
    pub marks: Marks,
    pub skipped: usize,
    pub parts: Vec<PartScore>,
}

/// How the questions on one part of the course went.
pub(crate) struct PartScore {
    pub name: String,
    pub marks: Marks,
    pub to_review: Vec<Arc<Lesson>>,
}

impl AnswerSheet {
    pub(in crate::course) fn blank(paper: &Paper) -> Self {
        let responses = vec![None; paper.questions.len()];
        let lessons = paper.lessons.clone();
        Self { seed: paper.seed, lessons, fingerprint: paper.fingerprint(), responses, finished: false }
    }

    /// The paper that it answers. If it names no lesson of this release, that is a paper on `course`.
    pub(in crate::course) fn paper(&self, course: &Course) -> Result<Paper> {
        let position = |lesson: &Arc<Lesson>| self.lessons.iter().position(|id| *id == lesson.id);
        let mut lessons: Vec<_> =
            BUILT_IN_COURSE.lessons().iter().filter(|it| position(it).is_some()).cloned().collect();
        sort::by_key(&mut lessons, position);
        Paper::on(&lessons, self.seed).or_else(|_| Paper::new(course, self.seed))
    }

    pub(in crate::course) fn is_for_same_paper(&self, other: &Self) -> bool {
        (self.seed, self.fingerprint) == (other.seed, other.fingerprint)
    }

    pub(in crate::course) fn is_blank(&self) -> bool {
        self.responses.iter().all(Option::is_none)
    }

    /// Returns whether it counts. Only a first response does, and none after the end.
    pub(in crate::course) fn note(&mut self, question: usize, response: Response) -> bool {
        let open = self.responses.get_mut(question).filter(|first| first.is_none() && !self.finished);
        open.map(|first| *first = Some(response)).is_some()
    }

    pub(in crate::course) fn merge(&mut self, later: &Self) {
        for (question, response) in later.responses.iter().enumerate() {
            if let Some(response) = response {
                self.note(question, *response);
            }
        }
        self.finished |= later.finished;
    }
}

impl ExamAttempt {
    pub(in crate::course) fn score(&self) -> ExamScore {
        let mut lessons: Vec<_> = self.paper.questions.iter().map(|question| Arc::clone(&question.lesson)).collect();
        sort::by_key(&mut lessons, |lesson| lesson.number);
        lessons.dedup_by_key(|lesson| lesson.number);
        let parts: Vec<_> = lessons
            .chunk_by(|one, next| one.part == next.part)
            .map(|part| PartScore {
                name: part[0].part.clone(),
                marks: part.iter().map(|lesson| self.marks(lesson)).sum(),
                to_review: part.iter().filter(|lesson| !self.marks(lesson).is_full()).cloned().collect(),
            })
            .collect();
        let skipped = self.sheet.responses.iter().filter(|response| response.is_none()).count();
        ExamScore { marks: parts.iter().map(|part| part.marks).sum(), skipped, parts }
    }

    fn marks(&self, lesson: &Lesson) -> Marks {
        let answered = self.paper.questions.iter().zip(&self.sheet.responses);
        answered
            .filter(|(question, _)| question.lesson.id == lesson.id)
            .map(|(question, response)| *response == Some(Response::Answer(question.question().right_answer().0)))
            .map(|is_right| Marks::of(Correctness::of(is_right)))
            .sum()
    }
}

impl ExamScore {
    pub(crate) const COLUMNS: [&str; 3] = ["Topic", "Right", "Lessons to review"];

    pub(in crate::course) fn feedback(&self) -> Feedback {
        let skipped = match self.skipped {
            0 => String::new(),
            skipped => format!(", with {skipped} not answered"),
        };
        Feedback {
            mood: if self.marks.is_full() { Mood::Good } else { Mood::Neutral },
            word: "Your score:".to_owned(),
            detail: Phrase::strong(format!("{} of {}{skipped}.", self.marks.right, self.marks.asked)),
        }
    }

    pub(in crate::course) fn table(&self) -> Prose {
        let mut rows = vec![Self::COLUMNS.map(Phrase::plain).to_vec()];
        for PartScore { name, marks, to_review } in &self.parts {
            let mut names = to_review.iter().map(|lesson| lesson.name());
            let first = [name.clone(), format!("{} of {}", marks.right, marks.asked), names.next().unwrap_or_default()];
            rows.push(first.map(Phrase::plain).to_vec());
            rows.extend(names.map(|name| ["", "", &name].map(Phrase::plain).to_vec()));
        }
        Prose(vec![Block::Table(rows)])
    }
}
