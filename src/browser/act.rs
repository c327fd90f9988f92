//! From what a control asks for to the app's commands.

use std::path::PathBuf;

use super::Session;
use super::route::Cover;
use crate::app::{Command, CourseCommand, ExerciseCommand, LessonCommand, Model, PlayerCommand, SandboxCommand};
use crate::base::error::Result;
use crate::base::input::Word;
use crate::course::{Answer, Move, Prompt, WorkerMove};
use crate::engine::scenario::syntax::whole_number;
use crate::engine::scenario::{
    MAX_OPERATIONS, OperationId, Scenario, ScopedSetting, ScriptLine, Source, WorkflowStep, builtin,
};
use crate::render::html::Action;

impl Session {
    pub(super) fn act(&mut self, action: Action, value: &str) -> Result<()> {
        self.picking = None;
        self.app.apply(Command::Dismiss);
        let reveals_run = shows_in_the_run(&action);
        let play = |action| Command::from(LessonCommand::Play(action));
        let is_exercise = matches!(self.app.model(), Model::Exercise(..));
        let command = match action {
            Action::Watch(command) => command.into(),
            Action::Replay => PlayerCommand::Play.into(),
            Action::Seek => PlayerCommand::GoToStep(whole_number(value, 0, u32::MAX.into())? as usize).into(),
            Action::OpenOperation => {
                PlayerCommand::OpenOperation(OperationId::numbered(
                    whole_number(value, 1, MAX_OPERATIONS.into())? as u32
                ))
                .into()
            }
            Action::Back => Command::Back,
            Action::Dismiss => Command::Dismiss,

            Action::Turn(direction) => LessonCommand::Turn(direction).into(),
            Action::Choose(choice) => play(Move::Answer(Answer(choice))),
            Action::AnswerNumber => play(Move::Answer(Answer::parse_number(value)?)),
            Action::Dial(position) => self.turn_dial(position, value).map_or(Command::Dismiss, play),
            Action::Schedule => WorkerMove::parse_all(value)?.pop().map(Move::Schedule).map_or(Command::Dismiss, play),
            Action::TakeBack => play(Move::Undo),
            Action::Submit => play(Move::Submit),
            Action::Resume => play(Move::Resume),
            Action::Hint if is_exercise => ExerciseCommand::Hint.into(),
            Action::ShowSolution if is_exercise => ExerciseCommand::Solution.into(),
            Action::Hint => play(Move::Hint),
            Action::ShowSolution => play(Move::ShowSolution),
            Action::OpenSandbox => LessonCommand::OpenSandbox.into(),
            Action::OpenExam => CourseCommand::OpenExam(Scenario::parse_seed(value)?).into(),
            Action::DownloadProgress => return self.download_progress(),
            Action::RunProgram => {
                self.reveals_run = true;
                return self.run_program(value);
            }
            Action::Search => {
                self.cover = Some(Cover::Glossary { search: value.to_owned() });
                return Ok(());
            }

            Action::Pick(request) => {
                self.picking = request;
                return Ok(());
            }
            Action::Place(request) => SandboxCommand::Place(ScriptLine::parse_effect(request.0, value)?).into(),
            Action::Set(name, side) => {
                let setting = ScopedSetting::named(&name)?;
                let assignment = setting.assign(value).map_err(|error| error.during(setting))?;
                self.app.apply(PlayerCommand::Select(side));
                SandboxCommand::Set(assignment).into()
            }
            Action::AddStep => SandboxCommand::AddStep(Box::new(WorkflowStep::parse(value)?)).into(),
            Action::Open => {
                SandboxCommand::Open(builtin::named(value).ok_or_else(|| Source::unknown_name(value))?).into()
            }
            Action::Versus => SandboxCommand::Versus.into(),
            Action::NextSeed => SandboxCommand::NextSeed.into(),
            Action::Undo => SandboxCommand::Undo.into(),
            Action::Redo => SandboxCommand::Redo.into(),
            Action::Break => SandboxCommand::Break.into(),
            Action::Sweep => SandboxCommand::Sweep.into(),
            Action::WatchExample => SandboxCommand::WatchExample.into(),
            Action::CloseSweeps => SandboxCommand::CloseSweeps.into(),
            Action::Download(format) => SandboxCommand::Export(self.file_name(format.name())).into(),
            Action::DownloadScenario => SandboxCommand::Save(self.file_name("toml")).into(),
        };
        self.app.apply(command);
        self.reveals_run = reveals_run;
        Ok(())
    }

    /// `None` if there is no such dial or option.
    fn turn_dial(&self, position: usize, option: &str) -> Option<Move> {
        let Model::Lesson(_, lesson) = self.app.model() else { return None };
        let Prompt::Dials(dials) = &lesson.page().prompt else { return None };
        dials.get(position)?.options.get(option.parse::<usize>().ok()?).cloned().map(Move::Change)
    }

    fn file_name(&self, extension: &str) -> PathBuf {
        match self.app.model() {
            Model::Sandbox(sandbox) => sandbox.experiment().source().file_name(extension),
            _ => PathBuf::new(),
        }
    }
}

/// Whether the result is seen only in the run. A control that is pressed many times in a row must not scroll away.
fn shows_in_the_run(action: &Action) -> bool {
    use PlayerCommand::{Ledger, NextProblem, OtherPerspective, OtherSide, Parting};
    matches!(
        action,
        Action::Watch(Ledger | NextProblem | OtherPerspective | OtherSide | Parting)
            | Action::Replay
            | Action::OpenOperation
            | Action::Choose(_)
            | Action::AnswerNumber
            | Action::Place(_)
            | Action::AddStep
            | Action::Break
            | Action::WatchExample
    )
}
