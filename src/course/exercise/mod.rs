//! An exercise: a small program to fix or to write, graded on what it does.

mod case;
mod failure;
#[cfg(feature = "cli")]
mod http;
mod reference;
mod simulation;
#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;

use std::sync::{Arc, LazyLock};

use self::simulation::Simulation;
use super::lesson::files::{BUILT_IN, built_in_exercises};
use super::lesson::prose::Links;
use super::lesson::read::{read_id, read_text};
use super::{Course, Lesson};
use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::input::{Document, Fields, Node, Word};
use crate::base::text::escape;
use crate::base::text::phrase::Phrase;
use crate::engine::scenario::program::Language;
use crate::engine::scenario::{Program, Scenario};
use crate::engine::trace::Trace;

/// Each with the id of the lesson that it follows. A browser has none of those on real HTTP.
static BUILT_IN_EXERCISES: LazyLock<Vec<(String, Arc<Exercise>)>> = LazyLock::new(|| {
    let read = |document: Document| {
        let table = Node::root(&document)?;
        let lesson = table.fields(&Exercise::FIELDS)?.require("lesson")?.text()?;
        Ok((lesson, Arc::new(Exercise::read(&table, &Scenario::default(), &Links::default())?)))
    };
    let all = built_in_exercises().map(read).collect::<Result<Vec<_>>>();
    #[cfg(feature = "cli")]
    let all = all.and_then(|simulated| Ok([simulated, http::exercises()?].concat()));
    all.expect("tests read every built-in exercise")
});

#[derive(Debug)]
pub(crate) struct Exercise {
    pub id: String,
    pub title: String,
    pub brief: Phrase,
    /// From a small clue to nearly the answer.
    pub hints: Vec<Phrase>,
    grading: Grading,
    /// Never empty.
    code: Vec<Code>,
}

#[derive(Debug)]
enum Grading {
    Simulated(Box<Simulation>),
    Http(HttpCases),
}

/// What a real program is tested on, by `grade` or by `grade-server`.
#[derive(Clone, Debug)]
pub(crate) struct HttpCases {
    /// `client` or `server`.
    pub side: String,
    /// As `--only` takes them.
    pub names: String,
}

#[derive(Debug)]
pub(crate) struct Code {
    pub language: Language,
    pub starter: String,
    pub solution: String,
    /// The name and the text of a file that both import.
    pub plumbing: Option<(String, String)>,
}

/// An exercise at its place in a course.
#[derive(Clone, Debug)]
pub(crate) struct OfferedExercise {
    pub exercise: Arc<Exercise>,
    /// The one that it follows, and where that is in the course.
    pub lesson: Arc<Lesson>,
    pub lesson_position: usize,
}

/// What grading a program found.
#[derive(Clone, Debug)]
pub(crate) struct ExerciseGrade {
    pub has_passed: bool,
    pub sentence: String,
    pub evidence: Evidence,
}

#[derive(Clone, Debug)]
pub(crate) enum Evidence {
    /// The run that shows why it failed, or else one that it survives.
    Run(Arc<Trace>),
    /// What a grader saw over real HTTP.
    Report(Vec<Phrase>),
}

impl Exercise {
    const FIELDS: [&str; 10] =
        ["id", "title", "lesson", "brief", "hints", "caveat", "scenario", "cases", "python", "javascript"];

    /// With no scenario of its own, it has that of its lesson.
    pub(super) fn read(table: &Node, scenario: &Scenario, links: &Links) -> Result<Self> {
        let fields = table.fields(&Self::FIELDS)?;
        let mut code = Vec::new();
        for (language, files) in Language::ALL.iter().filter_map(|it| Some((*it, fields.get(it.name())?))) {
            let files = files.fields(&["starter", "solution"])?;
            let (starter, solution) = (files.require("starter")?.text()?, files.require("solution")?.text()?);
            code.push(Code { language, starter, solution, plumbing: None });
        }
        if code.is_empty() {
            return Err(table.error("an exercise needs [python] or [javascript], with a `starter` and a `solution`"));
        }
        Self::new(&fields, links, Grading::Simulated(Box::new(Simulation::read(table, &fields, scenario)?)), code)
    }

    fn new(fields: &Fields, links: &Links, grading: Grading, code: Vec<Code>) -> Result<Self> {
        Ok(Self {
            id: read_id(fields.require("id")?)?,
            title: escape(&fields.require("title")?.text()?).into_owned(),
            brief: read_text(fields.require("brief")?, links)?,
            hints: fields.each("hints", |hint| read_text(hint, links))?.unwrap_or_default(),
            grading,
            code,
        })
    }

    /// In that language, or else in the one that it has.
    pub(crate) fn code(&self, language: Language) -> &Code {
        self.code.iter().find(|code| code.language == language).unwrap_or(&self.code[0])
    }

    /// `None` if the simulator grades it.
    pub(crate) fn http(&self) -> Option<&HttpCases> {
        if let Grading::Http(cases) = &self.grading { Some(cases) } else { None }
    }

    /// It fails if the program has a bug that is no verdict.
    pub(crate) fn grade(&self, program: &Program, cancel: &Cancel) -> Result<ExerciseGrade> {
        match &self.grading {
            Grading::Simulated(simulation) => simulation.grade(program, cancel),
            Grading::Http(_) => Err(Error::new("this exercise needs real HTTP: run `retrylab practice` in a terminal")),
        }
    }
}

impl OfferedExercise {
    /// What progress is saved under.
    pub(crate) fn key(&self) -> String {
        format!("{}/{}", self.lesson.course, self.name())
    }

    /// For its link, and for the learner's file.
    pub(crate) fn name(&self) -> String {
        let id = &self.exercise.id;
        if self.lesson.course == BUILT_IN { id.clone() } else { format!("{}.{id}", self.lesson.id) }
    }
}

impl Course {
    /// In the order of the lessons that they follow.
    pub(crate) fn exercises(&self) -> Vec<OfferedExercise> {
        let of_lesson = |(lesson_position, lesson): (usize, &Arc<Lesson>)| {
            let built_in = BUILT_IN_EXERCISES.iter().filter(|(id, _)| lesson.course == BUILT_IN && *id == lesson.id);
            let all = built_in.map(|(_, exercise)| exercise).chain(&lesson.exercises);
            let offered =
                |it| OfferedExercise { exercise: Arc::clone(it), lesson: Arc::clone(lesson), lesson_position };
            all.map(offered).collect::<Vec<_>>()
        };
        self.lessons().iter().enumerate().flat_map(of_lesson).collect()
    }
}
