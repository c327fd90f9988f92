//! Where and how a learner does the exercises.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::course::{ExerciseGrade, HttpCases};
use crate::engine::scenario::program::Language;

/// Only a front end with sockets and processes has one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HttpGrader {
    /// Runs a command through an exercise's cases.
    pub grade: fn(&HttpCases, Vec<OsString>, &Cancel) -> Result<ExerciseGrade>,
    /// The command that runs a file.
    pub command: fn(Language, &Path) -> Vec<OsString>,
}

#[derive(Clone)]
pub(crate) struct Workbench {
    pub folder: PathBuf,
    /// With none, it is the one that the learner has used most.
    pub language: Option<Language>,
    /// Runs the learner's code in any other language. It may hold `{side}` and `{exercise}`.
    pub command: Option<Vec<OsString>>,
    /// Whether each exercise leads straight to the next.
    pub skips_lessons: bool,
    pub http_grader: Option<HttpGrader>,
}

impl Default for Workbench {
    fn default() -> Self {
        Self {
            folder: "retrylab-exercises".into(),
            language: None,
            command: None,
            skips_lessons: false,
            http_grader: None,
        }
    }
}
