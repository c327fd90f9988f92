//! What a learner has done, kept in one small file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::lesson::{Lesson, Step};
use crate::error::{Error, Result};
use crate::input::{Document, SizeLimit, words};
use crate::save;

/// The newest version of the progress file.
const FORMAT: u64 = 1;
const FILE_NAME: &str = "progress.json";
const FILE_LIMIT: SizeLimit = SizeLimit { of: "a progress file", mebibytes: 16 };

words! {
    /// How a step was finished. Later variants outrank earlier ones.
    pub(crate) enum Completion as "mark" {
        Shown = "shown",
        Done = "done",
    }
}

words! {
    pub(crate) enum LessonStatus as "status" {
        New = "new",
        Started = "started",
        /// Finished, but with an answer that was shown and not found.
        Shown = "shown",
        Done = "done",
    }
}

/// Trouble with the file is a warning, and never stops the course.
#[derive(Debug)]
pub(crate) struct Progress {
    /// `None` if there is nowhere to save.
    home: Option<PathBuf>,
    marks: Marks,
    warning: Option<String>,
    has_failed: bool,
}

/// By course, then by lesson id, then by step id.
type Marks = BTreeMap<String, BTreeMap<String, BTreeMap<String, Completion>>>;

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u64,
    courses: Marks,
    /// What a later release has added is kept.
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

impl LessonStatus {
    pub(crate) fn is_finished(self) -> bool {
        self >= Self::Shown
    }
}

impl Progress {
    /// `RETRYLAB_HOME`, or else a folder among the platform's data.
    pub(crate) fn usual_home() -> Option<PathBuf> {
        let chosen = std::env::var_os("RETRYLAB_HOME").filter(|home| !home.is_empty());
        let usual = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("retrylab"));
        chosen.map(PathBuf::from).or_else(usual)
    }

    pub(crate) fn open(home: Option<PathBuf>) -> Self {
        let mut progress = Self { home, marks: Marks::new(), warning: None, has_failed: false };
        match progress.file().map(|file| read(&file)) {
            Some(Ok(Some(saved))) => progress.marks = saved.courses,
            // Saving finds the same trouble, and deals with it.
            _ => progress.save(),
        }
        progress
    }

    pub(crate) fn file(&self) -> Option<PathBuf> {
        self.home.as_ref().map(|home| home.join(FILE_NAME))
    }

    /// Whether anything has been done in the course that a lesson belongs to.
    pub(super) fn has_begun(&self, lesson: &Lesson) -> bool {
        self.marks.contains_key(&lesson.course)
    }

    pub(crate) fn mark(&self, lesson: &Lesson, step: &Step) -> Option<Completion> {
        self.marks.get(&lesson.course)?.get(&lesson.id)?.get(&step.id).copied()
    }

    pub(crate) fn first_undone(&self, lesson: &Lesson) -> Option<usize> {
        lesson.steps.iter().position(|step| self.mark(lesson, step).is_none())
    }

    pub(crate) fn steps_done(&self, lesson: &Lesson) -> usize {
        lesson.steps.iter().filter_map(|step| self.mark(lesson, step)).count()
    }

    pub(crate) fn status(&self, lesson: &Lesson) -> LessonStatus {
        match lesson.steps.iter().map(|step| self.mark(lesson, step)).min().flatten() {
            Some(Completion::Done) => LessonStatus::Done,
            Some(Completion::Shown) => LessonStatus::Shown,
            None if self.steps_done(lesson) > 0 => LessonStatus::Started,
            None => LessonStatus::New,
        }
    }

    pub(crate) fn record(&mut self, lesson: &Lesson, step: &Step, mark: Completion) {
        if self.mark(lesson, step) < Some(mark) {
            raise(&mut self.marks, [&lesson.course, &lesson.id, &step.id], mark);
            self.save();
        }
    }

    pub(crate) fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    /// Keeps trying after a failure, but says so only once.
    fn save(&mut self) {
        let saved = match self.home.clone() {
            Some(home) => self.merge_into(&home),
            None => Err(Error::new("there is no home folder; set RETRYLAB_HOME")),
        };
        if let Err(error) = saved
            && !std::mem::replace(&mut self.has_failed, true)
        {
            self.warning = Some(format!("progress is not being saved: {error}"));
        }
    }

    /// Reads, merges and writes under a lock, so that two running copies lose nothing of each other's.
    fn merge_into(&mut self, home: &Path) -> Result<()> {
        let _lock = lock(home).map_err(|cause| Error::new(format!("cannot write in {}: {cause}", home.display())))?;
        let file = home.join(FILE_NAME);
        let mut saved = match read(&file)? {
            Some(saved) => saved,
            None => {
                let aside = set_aside(&file)?;
                self.warning = Some(format!("the progress file was damaged, and is kept as {}", aside.display()));
                Saved::empty()
            }
        };
        for (course, lessons) in &self.marks {
            for (lesson, steps) in lessons {
                steps.iter().for_each(|(step, mark)| raise(&mut saved.courses, [course, lesson, step], *mark));
            }
        }
        self.marks.clone_from(&saved.courses);
        let json = serde_json::to_string_pretty(&saved).map_err(Error::new)?;
        save::replace(&file, format!("{json}\n").as_bytes())
    }
}

impl Saved {
    fn empty() -> Self {
        Self { format: FORMAT, courses: Marks::new(), rest: serde_json::Map::new() }
    }
}

fn raise(marks: &mut Marks, [course, lesson, step]: [&String; 3], mark: Completion) {
    let steps = marks.entry(course.clone()).or_default().entry(lesson.clone()).or_default();
    let best = steps.entry(step.clone()).or_insert(mark);
    *best = mark.max(*best);
}

/// The lock has a file of its own, because the progress file is replaced and not rewritten.
fn lock(home: &Path) -> io::Result<File> {
    fs::create_dir_all(home)?;
    let file = File::options().create(true).append(true).open(home.join("progress.lock"))?;
    file.lock()?;
    Ok(file)
}

/// `None` if it is damaged. An error if it may be sound, and so must be left alone.
fn read(file: &Path) -> Result<Option<Saved>> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    match File::open(file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Some(Saved::empty())),
        Err(cause) => return Err(Error::new(format!("cannot read {}: {cause}", file.display()))),
        Ok(_) => {}
    }
    let Ok(Document { text, .. }) = Document::open(file, FILE_LIMIT) else { return Ok(None) };
    match serde_json::from_str(&text) {
        Ok(Version { format }) if format > FORMAT => {
            Err(Error::new(format!("{} has format {format}, and needs a newer retrylab", file.display())))
        }
        _ => Ok(serde_json::from_str(&text).ok()),
    }
}

fn set_aside(file: &Path) -> Result<PathBuf> {
    let mut names = (1..).map(|number| file.with_file_name(format!("progress.damaged-{number}.json")));
    let aside = names.find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
    fs::rename(file, &aside).map_err(|cause| Error::new(format!("cannot move {}: {cause}", file.display())))?;
    Ok(aside)
}
