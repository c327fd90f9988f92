//! Opening, saving, reloading and exporting. The front end touches the files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Sandbox;
use super::settings::SettingList;
use crate::app::effect::{Effect, Effects, ExportOrder};
use crate::app::experiment::Revision;
use crate::app::notice::{Advice, Notice};
use crate::app::player::PlayerCommand;
use crate::app::task::Pending;
use crate::base::error::Result;
use crate::engine::scenario::builtin::Builtin;
use crate::engine::scenario::{Place, Scenario, Side, Source};
use crate::engine::trace::Opened;

impl Sandbox {
    /// Why another export cannot start, if it cannot.
    pub(crate) fn why_not_export(&self) -> Option<Notice> {
        self.export.as_ref().map(|_| Notice::advising("An export is under way.", Advice::StopExport))
    }

    pub(crate) fn why_not_save(&self) -> Option<Notice> {
        let why =
            "A scenario file cannot hold a program, so it would give another run. Export a trace to keep this one.";
        self.why_not_try().or_else(|| self.experiment.scenario().program.is_some().then(|| why.into()))
    }

    pub(super) fn open(&mut self, builtin: &Builtin, effects: &mut Effects) {
        let player = self.player_mut();
        player.close_operation();
        player.apply(PlayerCommand::Select(Side::A));
        player.apply(PlayerCommand::Start);
        self.start_over(Revision::new(Source::builtin(builtin), builtin.sides()), effects);
        self.say(Notice::advising(builtin.about, Advice::Play));
    }

    pub(super) fn save(&mut self, path: PathBuf, effects: &mut Effects) {
        match self.why_not_save() {
            Some(notice) => self.say(notice),
            None => effects.push_back(Effect::SaveScenario(path, Box::new(self.experiment.scenario().clone()))),
        }
    }

    pub(super) fn saved(&mut self, path: PathBuf, scenario: Result<Box<Scenario>>) {
        match scenario {
            Ok(scenario) => {
                self.say(Notice::advising(format!("Saved {}.", path.display()), Advice::ReloadAfterEditing));
                self.experiment.note_saved(&Source::file(path, *scenario));
            }
            Err(error) => self.say(error),
        }
    }

    pub(super) fn reload(&mut self, effects: &mut Effects) {
        match &self.experiment.source().place {
            Place::File(path) => effects.push_back(Effect::ReadScenario(path.clone())),
            _ => self.say(Notice::advising("This scenario has no file yet.", Advice::Save)),
        }
    }

    /// The other side keeps what set it apart.
    pub(super) fn reloaded(&mut self, path: &Path, opened: Result<Box<Opened>>, effects: &mut Effects) {
        let (source, recorded) = match opened {
            Ok(opened) => *opened,
            Err(error) => return self.say(format!("The run is as it was. {error}")),
        };
        self.say(format!("Read {} again.{}", path.display(), notes(&source.scenario.warnings())));
        let sourced = self.experiment.revision().sourced;
        let scenarios = match &recorded {
            Some(traces) => traces.as_ref().map(|trace| trace.scenario().clone()),
            None => self.experiment.rebased(sourced, &source.scenario),
        };
        let recorded = recorded.map(|traces| traces.map(Arc::new));
        self.start_over(Revision { source, sourced, scenarios, recorded }, effects);
    }

    pub(super) fn export(&mut self, path: PathBuf, effects: &mut Effects) {
        if let Some(notice) = self.why_not_export() {
            return self.say(notice);
        }
        let (source, player) = (self.experiment.source().clone(), &self.experiment.player);
        let (traces, operation) = (player.traces().map(Arc::clone), player.operation());
        let cancel = self.export.insert(Pending::default()).cancel();
        effects.push_back(Effect::Export(Box::new(ExportOrder { path, source, traces, operation, cancel })));
    }

    pub(super) fn exported(&mut self, path: &Path, warnings: Result<Vec<String>>) {
        self.export = None;
        match warnings {
            Ok(warnings) => self.say(format!("Exported {}.{}", path.display(), notes(&warnings))),
            Err(error) => self.say(error),
        }
    }

    fn start_over(&mut self, revision: Revision, effects: &mut Effects) {
        self.experiment.load(revision, effects);
        self.settings = SettingList::telling(self.experiment.scenarios());
        self.openings += 1;
    }
}

fn notes(warnings: &[String]) -> String {
    warnings.iter().map(|warning| format!(" Note: {warning}.")).collect()
}
