//! The one small file in which progress is kept.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use super::read::read;
use super::save;
use crate::base::error::{Error, Result};
use crate::base::input::SizeLimit;
use crate::course::{Course, Progress};

const FILE_NAME: &str = "progress.json";
const FILE_LIMIT: SizeLimit = SizeLimit { of: "a progress file", mebibytes: 16 };

/// Where progress is saved. Trouble with it is a warning, and never stops the course.
#[derive(Debug)]
pub(crate) struct ProgressFile {
    /// `None` if there is nowhere to save.
    home: Option<PathBuf>,
    warning: Option<String>,
    has_failed: bool,
}

impl ProgressFile {
    /// In `RETRYLAB_HOME`, or else in a folder among the platform's data.
    pub(crate) fn usual() -> Self {
        let chosen = std::env::var_os("RETRYLAB_HOME").filter(|home| !home.is_empty());
        let usual = || Some(etcetera::base_strategy::choose_native_strategy().ok()?.data_dir().join("retrylab"));
        Self::at(chosen.map(PathBuf::from).or_else(usual))
    }

    pub(crate) fn at(home: Option<PathBuf>) -> Self {
        Self { home, warning: None, has_failed: false }
    }

    pub(crate) fn path(&self) -> Option<PathBuf> {
        self.home.as_ref().map(|home| home.join(FILE_NAME))
    }

    pub(crate) fn load(&mut self) -> Progress {
        match self.path().map(|file| read_progress(&file)) {
            Some(Ok(Some(progress))) => progress,
            // Saving finds the same trouble, and deals with it.
            _ => self.save(&Progress::default()),
        }
    }

    /// As [`Self::load`], with the progress of any folder in `course` that has moved.
    pub(crate) fn load_for(&mut self, course: &Course) -> Progress {
        let mut progress = self.load();
        progress.adopt(course, Path::is_dir);
        progress
    }

    /// Returns `progress` with whatever other copies have saved. It keeps trying after a failure, but says so once.
    pub(crate) fn save(&mut self, progress: &Progress) -> Progress {
        self.merge(progress).unwrap_or_else(|error| {
            if !std::mem::replace(&mut self.has_failed, true) {
                self.warning = Some(format!("progress is not being saved: {error}"));
            }
            progress.clone()
        })
    }

    pub(crate) fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    /// Reads, merges and writes under a lock, so that two running copies lose nothing of each other's.
    fn merge(&mut self, progress: &Progress) -> Result<Progress> {
        let home = self.home.as_ref().ok_or_else(|| Error::new("there is no home folder; set RETRYLAB_HOME"))?;
        let _lock = lock(home).map_err(|cause| Error::new(format!("cannot write in {}: {cause}", home.display())))?;
        let file = home.join(FILE_NAME);
        let mut saved = match read_progress(&file)? {
            Some(saved) => saved,
            None => {
                let aside = set_aside(&file)?;
                self.warning = Some(format!("the progress file was damaged, and is kept as {}", aside.display()));
                Progress::default()
            }
        };
        saved.merge(progress);
        save::replace_exactly(&file, saved.to_json()?.as_bytes())?;
        Ok(saved)
    }
}

/// Someone's progress file, which is only read, whatever is wrong with it.
pub(crate) fn read_copy(file: &Path) -> Result<Progress> {
    let document = read(file, FILE_LIMIT)?;
    Progress::parse(&document)?.ok_or_else(|| {
        let cause = Progress::damage(&document).unwrap_or_default();
        Error::new(format!("{} is damaged, or is not a copy of someone's {FILE_NAME}: {cause}", document.name))
    })
}

/// By its name, or failing that by how it starts. A lesson never starts with a brace.
pub(crate) fn is_progress(file: &Path) -> bool {
    file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
        || file.is_file() && read(file, FILE_LIMIT).is_ok_and(|document| document.text.trim_start().starts_with('{'))
}

/// The lock has a file of its own, because the progress file is replaced and not rewritten.
fn lock(home: &Path) -> io::Result<File> {
    fs::create_dir_all(home)?;
    let file = File::options().create(true).append(true).open(home.join("progress.lock"))?;
    file.lock()?;
    Ok(file)
}

/// `None` if it is damaged. An error if it may be sound, and so must be left alone.
fn read_progress(file: &Path) -> Result<Option<Progress>> {
    match File::open(file) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Some(Progress::default())),
        Err(cause) => Err(Error::new(format!("cannot read {}: {cause}", file.display()))),
        Ok(_) => read(file, FILE_LIMIT).map_or(Ok(None), |document| Progress::parse(&document)),
    }
}

fn set_aside(file: &Path) -> Result<PathBuf> {
    let aside = save::first_unused((1..).map(|number| file.with_file_name(format!("progress.damaged-{number}.json"))));
    fs::rename(file, &aside).map_err(|cause| Error::new(format!("cannot move {}: {cause}", file.display())))?;
    Ok(aside)
}
