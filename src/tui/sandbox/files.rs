//! Opening, saving, reloading and exporting.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Sandbox;
use super::dialog::{Dialog, Prompt, Question};
use crate::error::Result;
use crate::export::{Exported, Format, Options, render};
use crate::scenario::builtin::Builtin;
use crate::scenario::{Place, Side, Source};
use crate::tui::bench::Draft;
use crate::tui::job::Job;
use crate::tui::player::Action;
use crate::{save, trace};

/// An export that is ready to be written.
pub(super) struct Rendered {
    path: PathBuf,
    exported: Result<Exported>,
}

impl Sandbox {
    pub(super) fn open(&mut self, builtin: &Builtin) {
        self.player().unfocus();
        self.player().select(Side::A);
        self.player().act(Action::Start);
        self.editor.bench.load(Draft::new(Source::builtin(builtin), builtin.sides()));
        self.start_afresh();
        self.player().say(format!("{} Space plays it.", builtin.about));
    }

    /// The other side keeps what set it apart.
    pub(super) fn reload(&mut self) {
        let bench = &mut self.editor.bench;
        let Place::File(path) = bench.draft().source.place.clone() else {
            return bench.player.say("This scenario has no file yet. S saves one.");
        };
        match trace::open(&path) {
            Ok((source, recorded)) => {
                bench.player.say(format!("Read {} again.{}", path.display(), notes(&source.scenario.warnings())));
                let sourced = bench.draft().sourced;
                let scenarios = match &recorded {
                    Some(traces) => traces.as_ref().map(|trace| trace.scenario().clone()),
                    None => bench.rebased(sourced, &source.scenario),
                };
                let recorded = recorded.map(|traces| traces.map(Arc::new));
                bench.load(Draft { source, sourced, scenarios, recorded });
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
                bench.note_saved(&Source { place: Place::File(path.to_owned()), scenario, versus: None });
                bench.player.say(format!("Saved {}. After editing it, press r to read it again.", path.display()));
            }
            Err(error) => bench.player.say(error),
        }
    }

    fn export(&mut self, path: PathBuf) {
        let bench = &self.editor.bench;
        let (source, traces) = (bench.draft().source.clone(), bench.player.traces().map(Arc::clone));
        let options = Options { operations: bench.player.focused().into_iter().collect(), ..Options::default() };
        self.export = Some(Job::start(move |cancel| {
            let exported =
                Format::of_path(&path).and_then(|format| render(&source, traces.as_ref(), format, &options, cancel));
            Rendered { path, exported }
        }));
    }

    /// Only here is the file touched, so that leaving during an export leaves nothing half done.
    pub(super) fn finish_export(&mut self, Rendered { path, exported }: Rendered) {
        let saved = exported.and_then(|exported| save::replace(&path, &exported.bytes).map(|()| exported.warnings));
        match saved {
            Ok(warnings) => self.player().say(format!("Exported {}.{}", path.display(), notes(&warnings))),
            Err(error) => self.player().say(error),
        }
    }
}

fn notes(warnings: &[String]) -> String {
    warnings.iter().map(|warning| format!(" Note: {warning}.")).collect()
}

/// No shell stands between the prompt and the file, so `~` is expanded here.
pub(super) fn typed_path(text: &str) -> PathBuf {
    match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(text),
    }
}
