//! A lesson, as it was written.

pub(crate) mod change;
pub(super) mod fence;
pub(crate) mod file_name;
pub(crate) mod files;
mod outline;
pub(crate) mod prose;
pub(crate) mod question;
pub(crate) mod read;
pub(crate) mod scene;
mod stray;
pub(crate) mod summary;

use std::ops::Range;
use std::sync::Arc;

use self::prose::Prose;
use self::question::LessonQuestion;
use self::scene::Scene;
use self::summary::Term;
use super::challenge::Challenge;
use super::exam::{EXAM, REVIEW};
use super::exercise::Exercise;
use crate::base::error::Error;
use crate::base::input::{Document, Set, words};
use crate::base::text::phrase::Phrase;

/// One Markdown file of a course: a title and some steps.
#[derive(Debug)]
pub(crate) struct Lesson {
    /// What progress is saved under, so it outlives any change of title or order.
    pub id: String,
    /// The built-in course or a folder, whose progress is kept apart.
    pub course: String,
    /// Its place in the course. The reference page has none.
    pub number: Option<usize>,
    pub title: String,
    /// The heading that it shares with its neighbours.
    pub part: String,
    pub minutes: u32,
    pub tracks: Set<Track>,
    /// The ids of the lessons that teach what it takes for granted.
    pub leans_on: Vec<String>,
    /// For the host of a workshop.
    pub notes: Prose,
    pub discussion: Vec<Phrase>,
    /// Never empty.
    pub steps: Vec<Arc<Step>>,
    /// What it adds to the glossary.
    pub terms: Vec<Term>,
    /// Those in its own file. They are offered when it ends, and their code runs only if the learner asks.
    pub exercises: Vec<Arc<Exercise>>,
    /// What looks like a block and is not read as one. The lesson opens all the same.
    pub strays: Vec<Error>,
    pub document: Document,
}

words! {
    /// A choice of lessons: those that fill so many minutes, or the second part of the course.
    pub(crate) enum Track as "track" {
        Short = "20",
        Hour = "60",
        Long = "120",
        PartTwo = "part-two",
    }
}

/// One screen of a lesson: a heading, some text and an activity.
#[derive(Debug)]
pub(crate) struct Step {
    /// What progress is saved under: the id that it states, or else its heading as a slug.
    pub id: String,
    pub heading: String,
    /// Whether its lesson is finished without it, so that a step can be added and undo nobody's progress.
    pub is_optional: bool,
    pub brief: Prose,
    pub activity: Activity,
    /// Held back until the question is answered or the challenge met.
    pub explanation: Prose,
    /// Where its activity stands in the lesson's file.
    pub span: Range<usize>,
}

/// What the learner does in a step.
#[derive(Debug)]
pub(crate) enum Activity {
    Read,
    Watch(Scene),
    Ask(LessonQuestion),
    Solve(Challenge),
}

impl Lesson {
    /// "4. Idempotency keys".
    pub(crate) fn name(&self) -> String {
        match self.number {
            Some(number) if self.course != EXAM && self.course != REVIEW => format!("{number}. {}", self.title),
            _ => self.title.clone(),
        }
    }
}

impl Step {
    /// Why checking it may be slow, as a sentence.
    pub(crate) fn why_slow(&self) -> Option<String> {
        let Activity::Solve(challenge) = &self.activity else { return None };
        Some(format!("Trying every placement of {}.", challenge.rules.search_size()?))
    }

    /// Whether there is anything to do but read on.
    pub(crate) fn is_exercise(&self) -> bool {
        matches!(self.activity, Activity::Ask(_) | Activity::Solve(_))
    }
}
