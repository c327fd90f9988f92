//! The exam: questions that are drawn from a seed, and answered by the simulator.

mod attempt;
mod compose;
mod draw;
mod faults;
mod logs;
mod phrasing;
mod template;
#[cfg(test)]
mod tests;
mod topic;

use std::sync::Arc;

pub(crate) use self::attempt::{AnswerSheet, ExamScore};
pub(super) use self::attempt::{ExamAttempt, Response};
pub(super) use self::draw::{is_examined, question_on};
use super::Course;
use super::lesson::prose::Prose;
use super::lesson::question::{Form, LessonQuestion};
use super::lesson::{Activity, Lesson, Step};
use crate::base::error::{Error, Result};
use crate::base::input::{Document, Set, words};
use crate::base::text::phrase::Phrase;
use crate::engine::scenario::Scenario;

/// The ids of the courses that a paper and a review are played as.
pub(super) const EXAM: &str = "exam";
pub(super) const REVIEW: &str = "review";

words! {
    pub(crate) enum QuestionKind as "kind of question" {
        /// Give a count of a run.
        Predict = "predict",
        /// Say from a client's log and a ledger which faults there were.
        Diagnose = "diagnose",
        /// Pick the faults that cause a problem.
        Break = "break",
        /// Pick the change under which a run ends well.
        Fix = "mend",
    }
}

/// One exam's questions.
#[derive(Debug)]
pub(crate) struct Paper {
    pub seed: u64,
    /// The ids of the lessons that it was drawn from, in the order that they were given.
    lessons: Vec<String>,
    /// Never empty.
    pub questions: Vec<ExamQuestion>,
}

/// A question, with the lesson that teaches its answer.
#[derive(Debug)]
pub(crate) struct ExamQuestion {
    pub kind: QuestionKind,
    pub lesson: Arc<Lesson>,
    /// What is asked, as a step whose activity is a prediction.
    step: Arc<Step>,
}

impl Paper {
    /// Ten questions on the built-in lessons of `course`, or as many as they can give.
    pub(crate) fn new(course: &Course, seed: u64) -> Result<Self> {
        Self::on(course.lessons(), seed)
    }

    fn on(lessons: &[Arc<Lesson>], seed: u64) -> Result<Self> {
        let lessons: Vec<_> = lessons.iter().filter(|lesson| is_examined(lesson)).cloned().collect();
        let questions = draw::questions(&lessons, seed)?;
        if questions.is_empty() {
            return Err(Error::new("the exam has no question on those lessons: it asks about the built-in course"));
        }
        Ok(Self { seed, lessons: lessons.iter().map(|lesson| lesson.id.clone()).collect(), questions })
    }

    /// Tells this paper from another with the same seed. Rewording a question does not change it.
    fn fingerprint(&self) -> u32 {
        let facts = self.questions.iter().map(|it| format!("{} {} {};", it.lesson.id, it.kind, it.answer()));
        // FNV-1a, since the progress file keeps it and the standard hasher may change.
        facts
            .collect::<String>()
            .bytes()
            .fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
    }

    pub(crate) fn course(&self) -> Course {
        let closing = format!("That was paper {}. Each paper has different questions.", self.seed);
        course_of(&self.questions, EXAM, format!("Exam, paper {}", self.seed), closing)
    }
}

pub(super) fn review(questions: &[ExamQuestion]) -> Course {
    let closing = "A lesson that you missed again comes back after a day, with a new question.";
    course_of(questions, REVIEW, "Review".to_owned(), closing.to_owned())
}

/// A course of one lesson, which any front end or handout can show. After the questions comes a page that ends it.
fn course_of(questions: &[ExamQuestion], id: &str, title: String, closing: String) -> Course {
    let end = step("The end".to_owned(), Prose::of([Phrase::plain(closing)]), Activity::Read, Prose::default());
    let lesson = Lesson {
        id: id.to_owned(),
        course: id.to_owned(),
        number: Some(1),
        title,
        part: String::new(),
        minutes: 15,
        tracks: Set::EMPTY,
        leans_on: Vec::new(),
        notes: Prose::default(),
        discussion: Vec::new(),
        steps: questions.iter().map(|question| Arc::clone(&question.step)).chain([Arc::new(end)]).collect(),
        terms: Vec::new(),
        exercises: Vec::new(),
        strays: Vec::new(),
        document: Document::new(id, ""),
    };
    Course { lessons: vec![Arc::new(lesson)], misnamed: Vec::new(), omitted: Vec::new() }
}

impl ExamQuestion {
    pub(crate) fn text(&self) -> &Prose {
        &self.step.brief
    }

    pub(crate) fn question(&self) -> &LessonQuestion {
        let Activity::Ask(question) = &self.step.activity else { unreachable!("an exam's steps are questions") };
        question
    }

    /// The run that shows the answer to be right.
    pub(crate) fn run(&self) -> &Scenario {
        &self.question().scene.as_ref().expect("an exam's questions have runs").scenarios.a
    }

    /// As it is typed: a count, or the number of a choice, from 1.
    pub(crate) fn answer(&self) -> u64 {
        match &self.question().form {
            Form::Number { answer, .. } => *answer,
            Form::Choice { right, .. } => *right as u64 + 1,
        }
    }
}

fn step(heading: String, brief: Prose, activity: Activity, explanation: Prose) -> Step {
    Step { id: heading.clone(), heading, is_optional: false, brief, activity, explanation, span: 0..0 }
}
