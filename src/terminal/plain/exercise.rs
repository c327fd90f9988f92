//! An exercise in lines of text. Enter grades the learner's file, where the full screen would notice a save.

use super::telling::{WIDTH, indented, told};
use super::{Dialogue, say};
use crate::app::{ExerciseCommand, ExerciseState, LessonCommand, Model};
use crate::base::direction::Direction;
use crate::base::error::{Error, Result};
use crate::base::text::phrase::{Phrase, Tone};
use crate::os::output;
use crate::os::runner::Runner;
use crate::render::screen::course::{feedback_phrase, spaced, task_lines, wrapped};

pub(super) fn offer(state: &ExerciseState) -> String {
    let enter = match state.is_started() {
        _ if state.has_passed() => "go on".to_owned(),
        true => format!("check {} again", state.path().display()),
        false => format!("start in {}", state.path().display()),
    };
    format!("\nPress Enter to {enter}, or type task, hint, solution, next or quit: ")
}

/// Grades the open exercise, and returns whether it passed.
pub(crate) fn grade_once(runner: Runner) -> Result<bool> {
    let mut dialogue = Dialogue(runner);
    dialogue.tell_exercise()?;
    let has_passed = dialogue.grade()?;
    dialogue.0.take_warnings().iter().for_each(output::warn);
    say(format!("Your work is in {}.", dialogue.exercise()?.path().display()))?;
    Ok(has_passed)
}

impl Dialogue {
    pub(super) fn tell_exercise(&self) -> Result<()> {
        let Model::Exercise(course, state) = self.0.app().model() else { return Ok(()) };
        let (number, count) = (state.position + 1, course.study().exercises().len());
        let title = Phrase::strong(format!("Exercise {number} of {count}: {}", state.exercise().title));
        output::print_phrases(&[vec![Phrase::default(), title], wrapped(&state.exercise().brief, WIDTH)].concat())
    }

    pub(super) fn obey_in_exercise(&mut self, line: &str) -> Result<()> {
        let lines = match (line, self.exercise()?.has_passed()) {
            ("", false) => return self.grade().map(drop),
            ("" | "n" | "next" | "skip", _) => {
                self.0.apply(LessonCommand::Turn(Direction::Forward));
                return self.tell_step(None);
            }
            ("t" | "task", _) => task_lines(self.exercise()?),
            ("h" | "hint", _) => {
                self.0.apply(ExerciseCommand::Hint);
                let state = self.exercise()?;
                let end = || format!("There are no more hints. Lesson {} teaches this.", state.offered.lesson.name());
                wrapped(&state.hints().last().cloned().unwrap_or_else(|| Phrase::plain(end())), WIDTH)
            }
            ("s" | "solution", _) => {
                self.0.apply(ExerciseCommand::Solution);
                let code = self.exercise()?.code().solution.lines();
                indented("One solution:", code.map(|line| Phrase::new(Tone::Code, line)))
            }
            _ => return Err(Error::new("That is not a command in an exercise.")),
        };
        output::print_phrases(&lines)
    }

    fn exercise(&self) -> Result<&ExerciseState> {
        let Model::Exercise(_, state) = self.0.app().model() else { return Err(Error::new("No exercise is open.")) };
        Ok(state)
    }

    fn grade(&mut self) -> Result<bool> {
        self.0.perform(ExerciseCommand::Start);
        let state = self.exercise()?;
        if let Some(Err(error)) = state.grade() {
            return Err(error.clone());
        }
        let run = state.player().filter(|_| !state.has_passed()).map(|player| told(player.run()));
        let feedback = state.feedback().map(|feedback| wrapped(&feedback_phrase(&feedback), WIDTH));
        let lines = spaced([run.unwrap_or_default(), state.report().to_vec(), feedback.unwrap_or_default()]);
        output::print_phrases(&[vec![Phrase::default()], lines].concat())?;
        Ok(state.has_passed())
    }
}
