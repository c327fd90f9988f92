//! The sandbox: any scenario, with everything open to change.

mod files;
mod inquiry;
mod program;
mod requests;
mod settings;

use std::path::PathBuf;

pub(crate) use inquiry::Sweeps;
pub(crate) use requests::RequestChoice;

use self::inquiry::RunningAnalysis;
use self::settings::SettingList;
use super::effect::{EffectResult, Effects};
use super::experiment::Experiment;
use super::notice::Notice;
use super::player::{Player, PlayerCommand};
use super::task::Pending;
use crate::base::direction::Direction;
use crate::base::error::Result;
use crate::engine::scenario::builtin::Builtin;
use crate::engine::scenario::share;
use crate::engine::scenario::{
    Assignment, MAX_SEED, Program, Scenario, ScopedSetting, ScriptLine, Setting, Side, WorkflowStep,
};
use crate::view::Perspective;

/// An experiment, a short list of its settings, and whatever long work is being done on it.
pub(crate) struct Sandbox {
    experiment: Experiment,
    settings: SettingList,
    inquiry: Option<RunningAnalysis>,
    /// The result of a sweep, until the learner has done with it.
    sweeps: Option<Sweeps>,
    export: Option<Pending>,
    /// How many scenarios have been opened in it, so that a front end can tell when to reset its own state.
    openings: u32,
    /// The settings that the program which is being written does not follow.
    left_out: Vec<String>,
    /// Whether a program has been searched.
    keeps_breaking: bool,
    /// Whether to search when the run that is being made has been shown.
    breaks_when_shown: bool,
}

/// A change to the sandbox's scenarios, or a question about them.
#[derive(Clone, Debug)]
pub(crate) enum SandboxCommand {
    /// To the selected side. A fault's chance goes to both, so that they stay comparable.
    Set(Assignment),
    Place(ScriptLine),
    /// After the last step, on both sides.
    AddStep(Box<WorkflowStep>),
    /// To its next placement.
    MoveKey,
    Select(ScopedSetting),
    /// Selects the next of the listed settings, and says what it does.
    SelectNext(Direction),
    /// Gives the selected setting its next value.
    Turn(Direction),

    NextSeed,
    /// Adds a side B, or takes it away.
    Versus,
    Undo,
    Redo,
    Break,
    Sweep,
    /// Shows the seed that the sweep offers as an example.
    WatchExample,
    CloseSweeps,
    Open(&'static Builtin),
    Save(PathBuf),
    Reload,
    Export(PathBuf),
    /// Opens the selected side's program in an editor. A design is first written out as one.
    EditProgram,
    UseProgram(Program),
}

impl Sandbox {
    pub(super) fn new(experiment: Experiment) -> Self {
        let settings = SettingList::telling(experiment.scenarios());
        let (inquiry, sweeps, export, openings, left_out, keeps_breaking, breaks_when_shown) = Default::default();
        Self { experiment, settings, inquiry, sweeps, export, openings, left_out, keeps_breaking, breaks_when_shown }
    }

    pub(crate) fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    pub(super) fn into_experiment(self) -> Experiment {
        self.experiment
    }

    pub(crate) fn player(&self) -> &Player {
        &self.experiment.player
    }

    /// The settings that matter most here, and any other that has been changed.
    pub(crate) fn listed_settings(&self) -> &[ScopedSetting] {
        self.settings.listed()
    }

    /// Every setting, under a heading.
    pub(crate) fn settings_by_topic(&self) -> Vec<(String, Vec<ScopedSetting>)> {
        settings::by_topic(self.experiment.scenario())
    }

    pub(crate) fn selected_setting(&self) -> ScopedSetting {
        self.settings.selected()
    }

    pub(crate) fn sweeps(&self) -> Option<&Sweeps> {
        self.sweeps.as_ref()
    }

    pub(crate) fn openings(&self) -> u32 {
        self.openings
    }

    /// Whether a search, a sweep or an export is under way.
    pub(crate) fn can_be_stopped(&self) -> bool {
        self.inquiry.is_some() || self.export.is_some()
    }

    pub(crate) fn is_working(&self) -> bool {
        self.can_be_stopped() || self.experiment.is_running()
    }

    /// The shell command that reopens this moment.
    pub(crate) fn share_command(&self) -> String {
        let player = self.player();
        let mut command = share::command(self.experiment.source(), "play", self.experiment.scenarios().as_ref());
        if let Some(operation) = player.operation() {
            command += &format!(" --operation {operation}");
        }
        let position = player.position();
        // Several steps can fall at one instant, and `--at` takes them all.
        if player.perspective() == Perspective::Client || player.run().clock().at(position.now) == position {
            format!("{command} --at {}", position.now.elapsed())
        } else {
            format!("{command} --step {}", position.step)
        }
    }

    pub(super) fn player_mut(&mut self) -> &mut Player {
        &mut self.experiment.player
    }

    pub(super) fn apply(&mut self, command: SandboxCommand, effects: &mut Effects) {
        let settings = &self.experiment.scenario().settings;
        match command {
            SandboxCommand::Set(assignment) => self.set(&assignment, effects),
            SandboxCommand::Place(line) => self.place(line, effects),
            SandboxCommand::AddStep(step) => self.add_step(&step, effects),
            SandboxCommand::MoveKey => self.set(&Setting::CLIENT_KEY.stepped(settings, Direction::Forward), effects),
            SandboxCommand::Select(setting) => self.settings.select(setting),
            SandboxCommand::SelectNext(direction) => {
                self.settings.select_next(direction);
                self.explain_setting();
            }
            SandboxCommand::Turn(direction) => self.set(&self.selected_setting().stepped(settings, direction), effects),
            SandboxCommand::NextSeed => {
                self.reseed(self.experiment.scenario().seed % MAX_SEED + 1, effects);
                self.require_chance();
            }
            SandboxCommand::Versus => {
                self.experiment.change(effects, |sides| sides.b = sides.b.is_none().then(|| sides.a.clone()));
                self.player_mut().apply(PlayerCommand::Select(Side::B));
            }
            SandboxCommand::Undo => self.experiment.undo(effects),
            SandboxCommand::Redo => self.experiment.redo(effects),
            SandboxCommand::Break => self.start_breaking(effects),
            SandboxCommand::Sweep => self.start_sweeping(effects),
            SandboxCommand::WatchExample => self.watch_example(effects),
            SandboxCommand::CloseSweeps => self.sweeps = None,
            SandboxCommand::Open(builtin) => self.open(builtin, effects),
            SandboxCommand::Save(path) => self.save(path, effects),
            SandboxCommand::Reload => self.reload(effects),
            SandboxCommand::Export(path) => self.export(path, effects),
            SandboxCommand::EditProgram => self.edit_program(effects),
            SandboxCommand::UseProgram(program) => self.use_program(program, effects),
        }
    }

    /// Returns whether there was anything to stop or to leave within it.
    pub(super) fn back(&mut self) -> bool {
        if !self.can_be_stopped() {
            return self.player_mut().close_operation();
        }
        (self.inquiry, self.export) = (None, None);
        self.say("Stopped.");
        true
    }

    /// Gives back an outcome that is not its own.
    pub(super) fn receive(&mut self, result: EffectResult, effects: &mut Effects) -> Option<EffectResult> {
        match result {
            EffectResult::Ran(finished) => {
                let Some(finished) = self.experiment.receive(finished) else {
                    self.break_new_version(effects);
                    return None;
                };
                return self.conclude(finished, effects).map(EffectResult::Ran);
            }
            EffectResult::Exported(path, warnings) => self.exported(&path, warnings),
            EffectResult::ScenarioSaved(path, scenario) => self.saved(path, scenario),
            EffectResult::ScenarioRead(path, opened) => self.reloaded(&path, opened, effects),
            EffectResult::ProgramSaved(path, program) => self.program_saved(&path, program, effects),
            EffectResult::ProgressSaved(_)
            | EffectResult::CourseRead(_)
            | EffectResult::Seed(_)
            | EffectResult::FilesSaved(..)
            | EffectResult::Warning(_) => {
                return Some(result);
            }
        }
        None
    }

    fn say(&mut self, notice: impl Into<Notice>) {
        self.player_mut().say(notice);
    }

    fn set(&mut self, assignment: &Assignment, effects: &mut Effects) {
        if self.experiment.scenario().program.is_some() && assignment.setting.is_replaced_by_a_program() {
            return self.say(format!("The program stands in for {}, so change its code.", assignment.setting.name));
        }
        // A service's setting stays listed after its step has been undone.
        if let Some(Err(error)) = assignment.service.map(|service| self.experiment.scenario().check_service(service)) {
            return self.say(error);
        }
        self.settings.select(assignment.scoped());
        let sides =
            if assignment.setting.is_about_faults() { vec![Side::A, Side::B] } else { vec![self.player().side()] };
        self.experiment.change(effects, |scenarios| {
            for side in sides {
                scenarios.get_mut(side).set(assignment);
            }
        });
        if assignment.scoped().idle(self.experiment.scenario()).is_some() {
            self.explain_setting();
        }
    }

    fn place(&mut self, line: ScriptLine, effects: &mut Effects) {
        self.change_both(effects, |scenario| scenario.place(line));
    }

    fn add_step(&mut self, step: &WorkflowStep, effects: &mut Effects) {
        let had_steps = self.experiment.scenario().has_steps();
        self.change_both(effects, |scenario| scenario.add_step(step.clone()));
        if self.experiment.scenario().has_steps() != had_steps {
            self.settings = SettingList::telling(self.experiment.scenarios());
        }
    }

    /// If either side refuses the change, neither gets it.
    fn change_both(&mut self, effects: &mut Effects, change: impl Fn(&mut Scenario) -> Result<()>) {
        match self.experiment.scenarios().clone().try_map(|mut scenario| change(&mut scenario).map(|()| scenario)) {
            Ok(changed) => self.experiment.change(effects, |scenarios| *scenarios = changed),
            Err(error) => self.say(error),
        }
    }

    fn reseed(&mut self, seed: u64, effects: &mut Effects) {
        self.experiment.change(effects, |scenarios| scenarios.values_mut().for_each(|scenario| scenario.reseed(seed)));
    }

    fn explain_setting(&mut self) {
        let setting = self.selected_setting();
        self.say(format!("{setting}: {}", setting.explain(self.experiment.scenario())));
    }

    /// Says so, and returns false, if every seed gives the same run.
    fn require_chance(&mut self) -> bool {
        let is_random = self.experiment.scenarios().values().any(Scenario::is_random);
        if !is_random {
            self.say(
                "Nothing here is left to chance, so every seed gives this same run. \
                 Give “lose reply” a chance in the settings, or add jitter.",
            );
        }
        is_random
    }
}
