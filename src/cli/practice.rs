//! `retrylab practice`

use std::ffi::OsString;
use std::path::PathBuf;

use super::learn::{on_full_screen, workbench};
use crate::app::{CourseCommand, Destination, Workbench};
use crate::base::error::Result;
use crate::cli::ExitStatus;
use crate::cli::flags::display::Display;
use crate::engine::scenario::program::Language;
use crate::os::files::{CourseSource, ProgressFile};
use crate::os::runner::Runner;
use crate::terminal::{plain, tui};

/// Do the exercises alone, in Python or JavaScript
///
/// Each is a small program to fix or to write, which is graded each time that you save it. They need Python 3.9, or
/// else Node 18. The servers in JavaScript need Node 22.13.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab practice
  retrylab practice --language javascript
  retrylab practice --exercise race
  retrylab practice mine -- go run ./mine/{side}")]
pub(crate) struct Args {
    /// The folder for your files [default: retrylab-exercises]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The starters' language [default: the one that you have used most, or python]
    #[arg(long, value_name = "python|javascript", conflicts_with = "command")]
    language: Option<Language>,
    /// Open this exercise, by its id or number, and not the first that is still to do
    #[arg(long, value_name = "EXERCISE")]
    exercise: Option<String>,
    /// Grade once, and exit with 1 unless it passes
    #[arg(long)]
    once: bool,
    /// Print lines of text and read typed commands, with no full screen
    #[arg(long)]
    plain: bool,
    /// For any other language, the command that runs your code. {side} is client or server, and {exercise} the id
    #[arg(last = true)]
    command: Option<Vec<OsString>>,
    #[command(flatten)]
    display: Display,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let is_plain = self.plain || self.once || tui::require_terminal("").is_err();
        let (source, usual) = (CourseSource::default(), workbench(is_plain));
        let folder = self.folder.unwrap_or(usual.folder);
        let workbench =
            Workbench { folder, language: self.language, command: self.command, skips_lessons: true, ..usual };
        let mut runner =
            Runner::with_course(source.open()?, source, Some(ProgressFile::usual()), self.display.motion())
                .with_workbench(workbench);
        let start = match runner.app().course().zip(self.exercise) {
            Some((course, name)) => Destination::Exercise(course.study().find_exercise(&name)?),
            None => Destination::Exercises,
        };
        runner.apply(CourseCommand::Go(start));
        if self.once {
            return plain::grade_once(runner).map(ExitStatus::success_if);
        }
        if is_plain { plain::run(runner) } else { on_full_screen(runner, self.display) }.map(|()| ExitStatus::Success)
    }
}
