//! Opening, saving, reloading and exporting.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Sandbox;
use super::dialog::{Dialog, Prompt, Question};
use super::inquiry::Inquiry;
use crate::save;
use crate::scenario::builtin::Builtin;
use crate::scenario::{Place, Side, Source};
use crate::tui::bench::Draft;
use crate::tui::job::Job;
use crate::tui::player::Action;

impl Sandbox {
    pub(super) fn open(&mut self, builtin: &Builtin) {
        self.player().unfocus();
        self.player().select(Side::A);
        self.player().act(Action::Start);
        self.editor.bench.load(Draft::new(Source::builtin(builtin), builtin.sides()));
        self.start_afresh();
        self.player().say(format!("{} Space plays it.", builtin.about));
    }

    /// Side B keeps what set it apart.
    pub(super) fn reload(&mut self) {
        let bench = &mut self.editor.bench;
        let Place::File(path) = bench.draft().source.place.clone() else {
            return bench.player.say("This scenario has no file yet. S saves one.");
        };
        match Source::open(&path) {
            Ok(source) => {
                let warnings: String =
                    source.scenario.warnings().iter().map(|warning| format!(" Note: {warning}.")).collect();
                bench.player.say(format!("Read {} again.{warnings}", path.display()));
                let scenarios = bench.rebased(Side::A, &source.scenario);
                bench.load(Draft::new(source, scenarios));
                self.start_afresh();
            }
            Err(error) => bench.player.say(format!("The run is as it was. {error}")),
        }
    }

    pub(super) fn ask_for_file(&mut self, question: Question) {
        let stem = match &self.editor.bench.draft().source.place {
            Place::Builtin(name) => Path::new(name),
            Place::File(path) => path,
            Place::Nowhere => Path::new("scenario"),
        };
        let suggestion = stem.with_extension(if question == Question::Save { "toml" } else { "svg" });
        self.dialog = Some(Dialog::Prompt(Prompt::new(question, &suggestion.to_string_lossy())));
    }

    pub(super) fn write(&mut self, question: Question, path: PathBuf) {
        if question == Question::Export { self.export(path) } else { self.save(&path) }
    }

    fn save(&mut self, path: &Path) {
        let bench = &mut self.editor.bench;
        let scenario = bench.scenario().clone();
        match save::replace(path, scenario.to_toml().as_bytes()) {
            Ok(()) => {
                bench.set_source(Source { place: Place::File(path.to_owned()), scenario });
                bench.player.say(format!("Saved {}. After editing it, press r to read it again.", path.display()));
            }
            Err(error) => bench.player.say(error),
        }
    }

    fn export(&mut self, path: PathBuf) {
        let _ = path;
    }
}

/// No shell stands between the prompt and the file, so `~` is expanded here.
pub(super) fn typed_path(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(text),
    }
}
