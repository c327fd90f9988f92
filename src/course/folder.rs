//! Finding a team's lessons on disk, and nothing else there.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::input::{Document, SizeLimit};

const FILE_LIMIT: SizeLimit = SizeLimit { of: "a lesson", mebibytes: 1 };
const MOST_LESSONS: usize = 200;
const MARKDOWN_ENDINGS: [&str; 6] = ["md", "markdown", "mdown", "mkd", "mkdn", "mdx"];

/// The lessons in a folder, or the one in a file. Never none.
pub(crate) fn read(path: &Path) -> Result<Vec<Document>> {
    if !path.is_dir() {
        return Ok(vec![Document::open(path, FILE_LIMIT)?]);
    }
    let files = lesson_files(path)?;
    if files.is_empty() {
        let none = format!("{} has no lessons (.md files): `retrylab lessons new` makes one", path.display());
        return Err(misnamed(path)?.into_iter().next().unwrap_or_else(|| Error::new(none)));
    }
    if files.len() > MOST_LESSONS {
        return Err(Error::new(format!("{} is past the limit of {MOST_LESSONS} lessons", path.display())));
    }
    files.iter().map(|file| read_inside(path, file)).collect()
}

pub(crate) fn lesson_files(folder: &Path) -> Result<Vec<PathBuf>> {
    files_in(folder, is_lesson)
}

/// An error for each file that seems to be a lesson, and is skipped for its name. To read it would renumber the rest.
pub(crate) fn misnamed(path: &Path) -> Result<Vec<Error>> {
    let mut files = if path.is_dir() { files_in(path, is_misnamed)? } else { Vec::new() };
    files.sort();
    let guidance = "a lesson's name ends in .md, so rename it or move it out of the folder";
    Ok(files.iter().map(|file| Error::new(format!("{} is skipped: {guidance}", file.display()))).collect())
}

fn files_in(folder: &Path, is_wanted: fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(|cause| unreadable(folder, &cause))?;
    files.retain(|file| is_wanted(file) && !file.is_dir());
    Ok(files)
}

/// Markdown, but for a README and what editors hide.
pub(crate) fn is_lesson(file: &Path) -> bool {
    let name = name_of(file);
    name.ends_with(".md") && name != "readme.md" && !name.starts_with('.')
}

/// Markdown by another ending, or with the `.txt` that Notepad adds. Other text only if it has a lesson's block.
fn is_misnamed(file: &Path) -> bool {
    let name = name_of(file);
    let name = name.trim_end_matches([' ', '.']);
    let ending = name.trim_end_matches(".txt").rsplit_once('.').map(|(_, ending)| ending);
    let is_markdown = ending.is_some_and(|ending| MARKDOWN_ENDINGS.contains(&ending));
    let is_set_aside = name.starts_with('.') || name.starts_with("readme.");
    let is_text = ending.is_none() && file.symlink_metadata().is_ok_and(|file| file.is_file());
    let holds_lesson = || Document::open(file, FILE_LIMIT).is_ok_and(|file| file.text.contains("\n```toml lesson"));
    !is_lesson(file) && !is_set_aside && (is_markdown || is_text && holds_lesson())
}

/// By the number that a name starts with, so that 2 comes before 10, and then by the name.
pub(crate) fn order(file: &Path) -> (u64, String) {
    let name = name_of(file);
    let digits: String = name.chars().take_while(char::is_ascii_digit).collect();
    (digits.parse().unwrap_or(u64::MAX), name)
}

/// The same for a folder and for each lesson in it, wherever they are named from and on any machine.
pub(crate) fn identity(path: &Path) -> String {
    let full = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = if full.is_dir() { &full } else { full.parent().unwrap_or(&full) };
    format!("folder:{}", name_of(folder))
}

fn name_of(file: &Path) -> String {
    file.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn read_inside(folder: &Path, file: &Path) -> Result<Document> {
    let resolve = |path: &Path| fs::canonicalize(path).map_err(|cause| unreadable(path, &cause));
    let target = resolve(file)?;
    if !target.starts_with(resolve(folder)?) || !target.is_file() {
        return Err(Error::new(format!("{} is not a file inside its folder, as a lesson must be", file.display())));
    }
    Document::open(file, FILE_LIMIT)
}

fn unreadable(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot read {}: {cause}", path.display()))
}
