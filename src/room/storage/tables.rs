//! The CSV files in a room's folder. They are made from the record, so they can always be written again.
//!
//! A file that someone has edited is first moved to another name.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::os::files::save;

/// `answers.csv`, which only grows.
pub(super) struct AnswersFile {
    pub path: PathBuf,
    /// All that the file should hold.
    lines: Vec<u8>,
}

impl AnswersFile {
    pub(super) fn in_folder(folder: &Path, lines: Vec<u8>) -> Self {
        Self { path: folder.join("answers.csv"), lines }
    }

    /// If the file has changed or cannot be written, [`Self::repair`] deals with that.
    pub(super) fn append(&mut self, lines: &[u8]) {
        // It is opened each time, because an editor saves by putting a new file in its place.
        let append = || -> io::Result<()> {
            let mut file = File::options().append(true).create(self.lines.is_empty()).open(&self.path)?;
            if file.metadata()?.len() == self.lines.len() as u64 { file.write_all(lines) } else { Ok(()) }
        };
        let _ = append();
        self.lines.extend(lines);
    }

    pub(super) fn repair(&self) -> Result<()> {
        replace(&self.path, &self.lines, |existing| self.lines.starts_with(existing))
    }
}

/// `is_ours` says whether what the file holds now was written by the room.
pub(super) fn replace(path: &Path, contents: &[u8], is_ours: impl Fn(&[u8]) -> bool) -> Result<()> {
    let failure = |cause: io::Error| Error::new(format!("cannot write {}: {}", path.display(), cause.kind()));
    match fs::read(path) {
        Ok(existing) if existing == contents => return Ok(()),
        Ok(existing) if !is_ours(&existing) => fs::rename(path, name_for_edited(path)).map_err(failure)?,
        Err(cause) if cause.kind() != ErrorKind::NotFound => return Err(failure(cause)),
        Ok(_) | Err(_) => {}
    }
    save::replace(path, contents)
}

fn name_for_edited(path: &Path) -> PathBuf {
    let stem = path.file_stem().unwrap_or_default().display();
    save::first_unused((1..).map(|number| path.with_file_name(format!("{stem}.edited-{number}.csv"))))
}
