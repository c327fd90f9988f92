//! Carrying out the app's effects with threads and files, for the full screen and for plain text alike.

use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, UNIX_EPOCH};

use uuid::Uuid;

use crate::app::{App, Command, Effect, EffectResult, ExportOrder, Finished, Motion, SandboxCommand, Workbench};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::course::{Course, Study, Timestamp};
use crate::engine::scenario::Program;
use crate::os::files::{self, CourseSource, ProgressFile, save};
use crate::os::interpreter::open_program;
use crate::os::saved::SavedFile;
use crate::render::export::{self, Exported, Format, Options};

/// An app, with all that it needs from an operating system.
pub(crate) struct Runner {
    app: App,
    course: CourseSource,
    progress: ProgressFile,
    threads: Vec<JoinHandle<ThreadResult>>,
    /// Results that wait for the learner to be free.
    held: Vec<Finished>,
    /// Those shown since they were last taken.
    warnings: Vec<String>,
    /// Only these are ever read and run again. A trace cannot add to them.
    programs: Vec<SavedFile>,
    /// A real program's file or folder.
    files: Option<SavedFile>,
    to_edit: Option<PathBuf>,
}

enum ThreadResult {
    Ran(Finished),
    /// Not yet written, so that leaving during an export leaves nothing half done.
    Rendered(PathBuf, Result<Exported>, Cancel),
}

/// Whether the learner can be interrupted by the result of a search or a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attention {
    Free,
    InADialog,
}

impl Runner {
    /// For an app with no course.
    pub(crate) fn new(app: App) -> Self {
        let (course, threads, held, warnings, programs, files, to_edit) = Default::default();
        Self { app, course, progress: ProgressFile::at(None), threads, held, warnings, programs, files, to_edit }
    }

    /// Runs these programs again whenever they are saved.
    pub(crate) fn watching(self, programs: Vec<SavedFile>) -> Self {
        Self { programs, ..self }
    }

    pub(crate) fn with_workbench(mut self, workbench: Workbench) -> Self {
        self.app.set_workbench(workbench);
        self
    }

    /// How soon [`Self::collect`] should look for a save.
    pub(crate) fn next_look(&self) -> Option<Duration> {
        (!self.programs.is_empty() || self.files.is_some()).then_some(SavedFile::INTERVAL)
    }

    /// A file that the learner has asked to edit.
    pub(crate) fn take_file_to_edit(&mut self) -> Option<PathBuf> {
        self.to_edit.take()
    }

    /// At the home of a course that was read from `source`. With no file for progress, it is presented to a room.
    pub(crate) fn with_course(
        course: Course,
        source: CourseSource,
        progress: Option<ProgressFile>,
        motion: Motion,
    ) -> Self {
        let warning = course.warning();
        let (study, progress) = match progress {
            Some(mut file) => {
                let progress = file.load_for(&course);
                (Study::learning(course, progress), file)
            }
            None => (Study::presenting(course), ProgressFile::at(None)),
        };
        let mut runner = Self { course: source, progress, ..Self::new(App::with_course(study, motion)) };
        runner.app.set_time(now());
        runner.warn(warning);
        runner.carry_out_effects();
        runner
    }

    pub(crate) fn app(&self) -> &App {
        &self.app
    }

    pub(crate) fn course_source(&self) -> &CourseSource {
        &self.course
    }

    pub(crate) fn apply(&mut self, command: impl Into<Command>) {
        self.app.set_time(now());
        self.app.apply(command);
        self.carry_out_effects();
    }

    /// Returns when the command has had all of its effects.
    pub(crate) fn perform(&mut self, command: impl Into<Command>) {
        self.apply(command);
        self.wait();
    }

    pub(crate) fn tick(&mut self, elapsed: Duration) {
        self.app.tick(elapsed);
    }

    /// Whether [`Self::collect`] has, or will have, anything to hand over.
    pub(crate) fn is_busy(&self, attention: Attention) -> bool {
        !self.threads.is_empty() || (attention == Attention::Free && !self.held.is_empty())
    }

    /// Hands the app whatever has finished.
    pub(crate) fn collect(&mut self, attention: Attention) {
        let was_working = !self.threads.is_empty();
        for thread in self.threads.extract_if(.., |thread| thread.is_finished()).collect::<Vec<_>>() {
            self.join(thread);
        }
        let saved = self.programs.iter_mut().filter_map(|file| file.has_been_saved().then(|| file.path().to_owned()));
        for path in saved.collect::<Vec<_>>() {
            let program = open_program(&path);
            self.receive(EffectResult::ProgramSaved(path, program));
        }
        if let Some(files) = &mut self.files {
            let path = files.path().to_owned();
            // The learner's own command may write in its folder as it runs, which must not start another grade.
            if was_working && path.is_dir() {
                *files = SavedFile::watch(path);
            } else if files.has_been_saved() {
                self.receive(EffectResult::FilesSaved(path, Ok(())));
            }
        }
        if attention == Attention::Free {
            for finished in std::mem::take(&mut self.held) {
                self.receive(EffectResult::Ran(finished));
            }
        }
    }

    /// Returns when no work is left.
    pub(crate) fn wait(&mut self) {
        while let Some(thread) = self.threads.pop() {
            self.join(thread);
            self.collect(Attention::Free);
        }
    }

    /// Reads the lessons again. On an error nothing changes.
    pub(crate) fn reload_course(&mut self) -> Result<()> {
        let course = self.course.open()?;
        let warning = course.warning();
        self.receive(EffectResult::CourseRead(Ok(course)));
        self.warn(warning);
        Ok(())
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    fn carry_out_effects(&mut self) {
        while let Some(effect) = self.app.next_effect() {
            match effect {
                Effect::Run(task) => self.threads.push(thread::spawn(|| ThreadResult::Ran(task.run()))),
                Effect::Export(order) => self.threads.push(thread::spawn(|| render(*order))),
                Effect::SaveScenario(path, scenario) => {
                    let saved = save::replace(&path, scenario.to_toml().as_bytes());
                    self.app.receive(EffectResult::ScenarioSaved(path, saved.map(|()| scenario)));
                }
                Effect::ReadScenario(path) => {
                    let opened = files::open(&path).map(Box::new);
                    self.app.receive(EffectResult::ScenarioRead(path, opened));
                }
                Effect::WriteProgram(path, text) => {
                    if let Err(error) = self.write_program(&path, &text) {
                        self.app.apply(Command::Say(error.into()));
                    }
                }
                Effect::WatchProgram(path, starter) => {
                    let program = self.watch_program(&path, &starter);
                    self.app.receive(EffectResult::ProgramSaved(path, program));
                }
                Effect::WatchFiles(path, starters) => {
                    let made = starters.iter().try_for_each(|(file, text)| create_if_missing(file, text));
                    self.files = Some(SavedFile::watch(path.clone()));
                    self.app.receive(EffectResult::FilesSaved(path, made));
                }
                Effect::Edit(path) => self.to_edit = Some(path),
                Effect::SaveProgress(progress) => {
                    self.app.receive(EffectResult::ProgressSaved(self.progress.save(&progress)));
                }
                Effect::PickSeed => self.app.receive(EffectResult::Seed(random_seed())),
                Effect::ReadCourse => {
                    if let Err(error) = self.reload_course() {
                        self.app.receive(EffectResult::CourseRead(Err(error)));
                    }
                }
            }
        }
        let warning = self.progress.take_warning();
        self.warn(warning);
    }

    fn write_program(&mut self, wanted: &Path, text: &str) -> Result<()> {
        let path = save::create_beside(wanted, text.as_bytes())?;
        self.programs.push(SavedFile::watch(path.clone()));
        self.app.apply(SandboxCommand::UseProgram(open_program(&path)?));
        self.to_edit = Some(path);
        Ok(())
    }

    fn watch_program(&mut self, path: &Path, starter: &str) -> Result<Program> {
        create_if_missing(path, starter)?;
        self.programs.retain(|file| file.path() != path);
        self.programs.push(SavedFile::watch(path.to_owned()));
        open_program(path)
    }

    fn join(&mut self, thread: JoinHandle<ThreadResult>) {
        match thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            ThreadResult::Ran(finished) if finished.would_interrupt() => self.held.push(finished),
            ThreadResult::Ran(finished) => self.receive(EffectResult::Ran(finished)),
            ThreadResult::Rendered(.., cancel) if cancel.is_requested() => {}
            ThreadResult::Rendered(path, exported, _) => {
                let warnings = exported.and_then(|it| save::replace(&path, &it.bytes).map(|()| it.warnings));
                self.receive(EffectResult::Exported(path, warnings));
            }
        }
    }

    fn receive(&mut self, result: EffectResult) {
        self.app.receive(result);
        self.carry_out_effects();
    }

    fn warn(&mut self, warning: Option<String>) {
        if let Some(warning) = warning {
            self.warnings.push(warning.clone());
            self.app.receive(EffectResult::Warning(warning));
        }
    }
}

fn create_if_missing(file: &Path, text: &str) -> Result<()> {
    file.parent().map_or(Ok(()), save::make_folder)?;
    save::create_if_missing(file, text.as_bytes())
}

/// Short enough to read out.
pub(crate) fn random_seed() -> u64 {
    (Uuid::new_v4().as_u128() % 1_000_000) as u64
}

#[expect(clippy::disallowed_methods, reason = "a review is due a day after a miss")]
fn now() -> Timestamp {
    Timestamp(UNIX_EPOCH.elapsed().unwrap_or_default().as_secs())
}

fn render(ExportOrder { path, source, traces, operation, cancel }: ExportOrder) -> ThreadResult {
    let options = Options { operations: operation.into_iter().collect(), ..Options::default() };
    let exported =
        Format::of_path(&path).and_then(|format| export::render(&source, traces.as_ref(), format, &options, &cancel));
    ThreadResult::Rendered(path, exported, cancel)
}
