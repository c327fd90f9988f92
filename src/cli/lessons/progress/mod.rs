//! `retrylab lessons progress`

mod json;
mod tables;

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::text::{escape, quote};
use crate::cli::flags::selection::SelectionArgs;
use crate::course::{Completion, Course, Progress};
use crate::os::files::{ProgressFile, is_progress, read_copy};
use crate::os::output;

/// Show which lessons you have finished and how, or set several people's progress side by side
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab lessons progress
  retrylab lessons progress --track 60 --json
  retrylab lessons progress ana.json ben.json --csv
  retrylab lessons progress our-lessons ana.json ben.json")]
pub(super) struct Args {
    /// Copies of people's progress.json, in place of your own; and a folder of lessons, or `puzzles`, in place of the course
    #[arg(value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, with a row for each lesson and topic
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    selection: SelectionArgs,
}

/// Someone's progress, with the name that heads their column.
struct Person {
    name: String,
    progress: Progress,
}

/// The exercises, in any language.
#[derive(Serialize)]
struct ExerciseTally {
    done: usize,
    total: usize,
}

impl ExerciseTally {
    fn of(course: &Course, progress: &Progress) -> Self {
        let all = course.exercises();
        Self { done: all.iter().filter(|it| progress.best_at(it) == Some(Completion::Done)).count(), total: all.len() }
    }
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let (files, folders): (Vec<_>, Vec<_>) =
            self.paths.iter().map(PathBuf::as_path).partition(|it| is_progress(it));
        if let [first, second, ..] = folders[..] {
            let [first, second] = [first, second].map(|path| quote(&path.to_string_lossy()));
            return Err(Error::new(format!(
                "neither {first} nor {second} is a progress file, and only one can hold the lessons"
            )));
        }
        let course = self.selection.source(folders.first().copied()).open()?;
        course.unread().into_iter().for_each(output::warn);
        if !files.is_empty() {
            let people = people(&files, &course)?;
            return if self.json {
                json::print_people(&course, &people)
            } else if self.csv {
                tables::print_csv(&course, &people)
            } else {
                output::print(tables::side_by_side(&course, &people))
            };
        }
        let mut file = ProgressFile::usual();
        let progress = file.load_for(&course);
        file.take_warning().into_iter().for_each(output::warn);
        if self.json {
            json::print_own(&course, &progress)
        } else if self.csv {
            tables::print_csv(&course, &[Person { name: "you".to_owned(), progress }])
        } else {
            let place = file.path().map(|file| format!("Progress is kept in {}.\n", escape(&file.to_string_lossy())));
            output::print(tables::own(&course, &progress) + &place.unwrap_or_default())
        }
    }
}

/// Each is named for their file, or for its folder if it is still `progress.json`. Two with one name get their whole paths.
fn people(files: &[&Path], course: &Course) -> Result<Vec<Person>> {
    let short_name = |file: &Path| match (file.file_stem(), file.parent().and_then(Path::file_name)) {
        (Some(stem), Some(folder)) if stem == "progress" => folder.to_owned(),
        (stem, _) => stem.unwrap_or_default().to_owned(),
    };
    let person = |file: &&Path| {
        let is_shared = files.iter().filter(|other| short_name(other) == short_name(file)).count() > 1;
        let name = if is_shared { file.as_os_str().to_owned() } else { short_name(file) };
        let mut progress = read_copy(file)?;
        progress.adopt(course, Path::is_dir);
        Ok(Person { name: name.to_string_lossy().into_owned(), progress })
    };
    files.iter().map(person).collect()
}
