//! An exercise, while it is open: the learner's program, its last grade, and the help that was asked for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{HttpGrader, Workbench};
use crate::app::effect::{Effect, Effects};
use crate::app::playback::Motion;
use crate::app::player::Player;
use crate::app::task::{Finished, Pending, Product, Work};
use crate::base::error::Result;
use crate::base::input::Word;
use crate::base::text::phrase::Phrase;
use crate::course::{Code, Completion, Evidence, Exercise, ExerciseGrade, Feedback, Mood, OfferedExercise, Study};
use crate::engine::scenario::Program;
use crate::engine::scenario::program::Language;

pub(crate) struct ExerciseState {
    /// Among the course's exercises.
    pub position: usize,
    pub offered: OfferedExercise,
    workbench: Workbench,
    motion: Motion,
    work: Attempt,
    hints_shown: usize,
    shows_solution: bool,
    has_seen_solution: bool,
}

/// What has come of the learner's file in one language. Until it is started, no file is written and no code runs.
#[derive(Default)]
struct Attempt {
    grading: Option<Pending>,
    grade: Option<Result<ExerciseGrade>>,
    player: Option<Player>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum ExerciseCommand {
    /// Writes the starter unless its file exists, and then grades that file whenever it is saved.
    Start,
    /// Opens that file in an editor.
    Edit,
    Grade(Program),
    /// Shows the next hint, or after the last one none.
    Hint,
    /// Shows the solution, or hides it.
    Solution,
    Use(Language),
}

impl ExerciseState {
    pub(super) fn new(position: usize, offered: OfferedExercise, workbench: Workbench, motion: Motion) -> Self {
        let (work, hints_shown, shows_solution, has_seen_solution) = Default::default();
        Self { position, offered, workbench, motion, work, hints_shown, shows_solution, has_seen_solution }
    }

    pub(crate) fn exercise(&self) -> &Exercise {
        &self.offered.exercise
    }

    /// In the learner's language, if the exercise has that.
    pub(crate) fn code(&self) -> &Code {
        self.exercise().code(self.workbench.language.unwrap_or(Language::Python))
    }

    /// What the learner edits: a file, or with a command of their own, the whole folder.
    pub(crate) fn path(&self) -> PathBuf {
        let extension = match self.code().language {
            Language::JavaScript if self.exercise().http().is_some() => "mjs",
            language => language.extension(),
        };
        match self.workbench.command {
            Some(_) => self.workbench.folder.clone(),
            None => self.workbench.folder.join(format!("{}.{extension}", self.offered.name())),
        }
    }

    pub(crate) fn is_started(&self) -> bool {
        self.is_grading() || self.work.grade.is_some()
    }

    pub(crate) fn is_grading(&self) -> bool {
        self.work.grading.is_some()
    }

    /// Not while a later version is being graded.
    pub(crate) fn grade(&self) -> Option<&Result<ExerciseGrade>> {
        self.work.grade.as_ref().filter(|_| !self.is_grading())
    }

    pub(crate) fn has_passed(&self) -> bool {
        matches!(self.grade(), Some(Ok(grade)) if grade.has_passed)
    }

    /// The grade in words, or that there will be one soon.
    pub(crate) fn feedback(&self) -> Option<Feedback> {
        let (mood, word, detail) = match self.grade() {
            Some(Ok(grade)) if grade.has_passed => (Mood::Good, "Passed.", grade.sentence.clone()),
            Some(Ok(grade)) => (Mood::Bad, "Not yet.", grade.sentence.clone()),
            Some(Err(error)) => (Mood::Bad, "It stopped with an error.", without_flags(&error.to_string())),
            None if self.is_grading() => (Mood::Neutral, "Trying your program with faults…", String::new()),
            None => return None,
        };
        Some(Feedback { mood, word: word.to_owned(), detail: Phrase::plain(detail) })
    }

    /// What a grader saw over real HTTP.
    pub(crate) fn report(&self) -> &[Phrase] {
        if let Some(Ok(ExerciseGrade { evidence: Evidence::Report(lines), .. })) = self.grade() { lines } else { &[] }
    }

    pub(crate) fn player(&self) -> Option<&Player> {
        self.work.player.as_ref()
    }

    pub(super) fn player_mut(&mut self) -> Option<&mut Player> {
        self.work.player.as_mut()
    }

    /// Those that have been asked for.
    pub(crate) fn hints(&self) -> &[Phrase] {
        &self.exercise().hints[..self.hints_shown]
    }

    /// While it is in view.
    pub(crate) fn solution(&self) -> Option<&str> {
        self.shows_solution.then(|| self.code().solution.as_str())
    }

    pub(super) fn apply(&mut self, command: ExerciseCommand, effects: &mut Effects) {
        match command {
            ExerciseCommand::Start if self.exercise().http().is_some() => {
                effects.push_back(Effect::WatchFiles(self.path(), self.starters()));
            }
            ExerciseCommand::Start => effects.push_back(Effect::WatchProgram(self.path(), self.code().starter.clone())),
            ExerciseCommand::Edit => {
                if !self.is_started() {
                    self.apply(ExerciseCommand::Start, effects);
                }
                effects.push_back(Effect::Edit(self.path()));
            }
            ExerciseCommand::Grade(program) => {
                self.start(Work::Exercise(self.offered.exercise.clone(), program), effects);
            }
            ExerciseCommand::Hint => self.hints_shown = (self.hints_shown + 1) % (self.exercise().hints.len() + 1),
            ExerciseCommand::Solution => (self.shows_solution, self.has_seen_solution) = (!self.shows_solution, true),
            ExerciseCommand::Use(language) => {
                (self.workbench.language, self.work) = (Some(language), Attempt::default());
            }
        }
    }

    /// Grades what was saved at `path`. A real program is run from its file, and so has no `program`.
    pub(super) fn saved(&mut self, path: &Path, program: Result<Option<Program>>, effects: &mut Effects) {
        match (program, self.exercise().http().zip(self.workbench.http_grader)) {
            _ if path != self.path() => {}
            (Ok(_), Some((cases, grader))) => {
                self.start(Work::Http(grader, cases.clone(), self.command(grader, &cases.side)), effects);
            }
            (Ok(Some(program)), None) => self.apply(ExerciseCommand::Grade(program), effects),
            (Ok(None), None) => {}
            (Err(error), _) => self.show(Err(error)),
        }
    }

    pub(super) fn receive(&mut self, finished: Finished, study: &mut Study) {
        if self.work.grading.as_ref().is_some_and(|grading| grading.awaits(&finished))
            && let Product::Exercise(grade) = finished.product
        {
            self.show(grade);
            if self.has_passed() {
                let language = if self.workbench.command.is_some() { "own" } else { self.code().language.name() };
                let completion = if self.has_seen_solution { Completion::Shown } else { Completion::Done };
                study.record_pass(&self.offered, language, completion);
            }
        }
    }

    /// The files of a real program. A learner with a command of their own gets none.
    fn starters(&self) -> Vec<(PathBuf, String)> {
        let plumbing = self.code().plumbing.iter().map(|(name, text)| (self.workbench.folder.join(name), text.clone()));
        plumbing
            .chain([(self.path(), self.code().starter.clone())])
            .filter(|_| self.workbench.command.is_none())
            .collect()
    }

    fn command(&self, grader: HttpGrader, side: &str) -> Vec<OsString> {
        let fill = |word: &OsString| match word.to_str() {
            Some(text) => text.replace("{exercise}", &self.exercise().id).replace("{side}", side).into(),
            None => word.clone(),
        };
        match &self.workbench.command {
            Some(words) => words.iter().map(fill).collect(),
            None => (grader.command)(self.code().language, &self.path()),
        }
    }

    fn start(&mut self, work: Work, effects: &mut Effects) {
        (self.work.grading, self.shows_solution) = (Some(Pending::start(work, effects)), false);
    }

    /// An earlier version's run is never left beside a later version's error.
    fn show(&mut self, grade: Result<ExerciseGrade>) {
        let player = match &grade {
            Ok(ExerciseGrade { evidence: Evidence::Run(run), .. }) => {
                Some(super::playing(run.clone(), self.motion, None))
            }
            _ => None,
        };
        self.work = Attempt { grading: None, grade: Some(grade), player };
    }
}

/// A program's error ends with the flags that repeat it, and an exercise takes none.
fn without_flags(error: &str) -> String {
    error.rsplit_once(" (--fault ").map_or_else(|| error.to_owned(), |(cause, _)| format!("{cause}."))
}
