//! The course's commands.

mod check;
mod exam;
mod handout;
mod learn;
mod lessons;
mod listing;
mod plain;
mod progress;
mod puzzles;
mod room;
mod waiting;

use std::path::{Path, PathBuf};

use clap::Subcommand;

pub(super) use self::learn::home;
use super::{Conclusion, output};
use crate::course::{Course, Selection, Track};
use crate::error::Result;
use crate::files::CourseSource;

#[derive(Subcommand)]
pub(crate) enum Command {
    Learn(learn::Args),
    Puzzles(puzzles::Args),
    Exam(exam::Args),
    Lessons(lessons::Args),
}

impl Command {
    pub(super) fn run(self) -> Result<Conclusion> {
        match self {
            Self::Learn(args) => args.run(),
            Self::Puzzles(args) => args.run(),
            Self::Exam(args) => args.run(),
            Self::Lessons(args) => args.run(),
        }
    }
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Choosing lessons")]
struct SelectionArgs {
    /// Only the lessons that fill a workshop of 20, 60 or 120 minutes, or part-two
    #[arg(long, value_name = "TRACK", conflicts_with = "lessons")]
    track: Option<Track>,
    /// Only these lessons, in this order: ids, numbers, ranges such as 1-25, or folders or files of your own
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    lessons: Vec<String>,
}

impl SelectionArgs {
    /// The chosen lessons of the folder, or of the built-in course.
    fn source(&self, folder: Option<&Path>) -> CourseSource {
        let selection = match self.track {
            Some(track) => Selection::Track(track),
            None if self.lessons.is_empty() => Selection::All,
            None => Selection::Named(self.lessons.clone()),
        };
        CourseSource { path: folder.map(Path::to_owned), selection }
    }
}

#[derive(clap::Args)]
struct Which {
    /// A folder or file of your own lessons, or `puzzles`, in place of the built-in course
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl Which {
    /// Warns of anything in it that is not read, or not taught.
    fn open(&self) -> Result<Course> {
        let course = self.open_quietly()?;
        course.warning().into_iter().for_each(output::warn);
        Ok(course)
    }

    fn open_quietly(&self) -> Result<Course> {
        self.selection.source(self.folder.as_deref()).open()
    }
}
