//! Carrying out the app's effects. A file is a download.

use std::path::Path;

use super::Session;
use super::message::Download;
use crate::app::{Effect, EffectResult, ExportOrder};
use crate::base::error::{Error, Result};
use crate::base::sort;
use crate::render::export::{self, Format, Options};

impl Session {
    pub(super) fn carry_out_effects(&mut self) {
        while let Some(effect) = self.app.next_effect() {
            match effect {
                Effect::Run(task) => self.tasks.push_back(task),
                Effect::Export(order) => {
                    let warnings = self.export(&order);
                    self.app.receive(EffectResult::Exported(order.path, warnings));
                }
                Effect::SaveScenario(path, scenario) => self.offer(&path, scenario.to_toml()),
                Effect::SaveProgress(progress) => self.storage.add(&progress),
                Effect::PickSeed => {
                    self.seed = (self.seed + 1) % 1_000_000;
                    self.app.receive(EffectResult::Seed(self.seed));
                }
                // No control asks for these, since a page cannot read a file again.
                Effect::ReadScenario(_)
                | Effect::ReadCourse
                | Effect::WriteProgram(..)
                | Effect::WatchProgram(..)
                | Effect::WatchFiles(..)
                | Effect::Edit(_) => {}
            }
        }
    }

    /// Work that meets a question for a program is done again, once that has been answered.
    pub(super) fn work(&mut self) {
        let Some(task) = self.tasks.pop_front().filter(|task| !task.is_cancelled()) else { return };
        let finished = task.clone().run();
        self.asking = task.program().filter(|program| program.questions().is_some()).cloned();
        match self.asking {
            Some(_) => self.tasks.push_front(task),
            None => self.app.receive(EffectResult::Ran(finished)),
        }
    }

    pub(super) fn offer(&mut self, path: &Path, text: String) {
        self.download = Some(Download { name: path.display().to_string(), text });
    }

    fn export(&mut self, ExportOrder { path, source, traces, operation, cancel }: &ExportOrder) -> Result<Vec<String>> {
        let options = Options { operations: sort::collect_unsorted(*operation), ..Options::default() };
        let exported = export::render(source, traces.as_ref(), Format::of_path(path)?, &options, cancel)?;
        self.offer(path, String::from_utf8(exported.bytes).map_err(Error::new)?);
        Ok(exported.warnings)
    }
}
