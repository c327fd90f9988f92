//! `retrylab learn`

use std::path::{Path, PathBuf};

use super::{Choice, plain};
use crate::cli::display::Display;
use crate::cli::{Conclusion, output};
use crate::course::{Course, Progress, Selection, Study};
use crate::error::Result;
use crate::tui::{self, School};

/// Take the course, present it to a room, or play your own lessons
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab learn                       go on from where you stopped
  retrylab learn 4                     open one lesson, by number or id
  retrylab learn --track 20            the twenty-minute version
  retrylab learn --present --track 60  an hour's workshop, driven by a remote
  retrylab learn --plain               as lines of text, for a screen reader
  retrylab learn our-lessons           a folder made by `retrylab lessons new`")]
pub(crate) struct Args {
    /// A number or id from `retrylab lessons list`, or a folder or file of your own lessons
    lesson: Option<PathBuf>,
    /// Present to a room: PageDown and PageUp drive everything, and no progress is saved
    #[arg(long)]
    present: bool,
    /// Print lines of text and read typed answers, with no full screen
    #[arg(long, conflicts_with = "present")]
    plain: bool,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    display: Display,
}

impl Args {
    pub(super) fn run(self) -> Result<Conclusion> {
        let (course, start) = self.open()?;
        if !self.plain {
            tui::require_terminal("`retrylab learn --plain`")?;
        }
        let mut study = if self.present { Study::presenting(course) } else { learning(course) };
        if let Some(lesson) = start {
            study.open(lesson);
        }
        if self.plain {
            return plain::run(study).map(|()| Conclusion::Holds);
        }
        attend(School::in_class(study, self.display.motion())?, self.display)
    }

    /// The course, and the lesson that was asked for. A path wins over a built-in lesson of the same name.
    fn open(&self) -> Result<(Course, Option<usize>)> {
        let is_path = |argument: &&Path| {
            argument.exists() || argument.extension().is_some() || argument.to_string_lossy().contains(['/', '\\'])
        };
        let path = self.lesson.as_deref().filter(is_path);
        let course = self.choice.open(path)?;
        let name = self.lesson.as_deref().filter(|_| path.is_none());
        let start = name.map(|name| course.find(&name.to_string_lossy())).transpose()?;
        Ok((course, start))
    }
}

/// `retrylab`, with no command.
pub(in crate::cli) fn home(display: Display) -> Result<Conclusion> {
    tui::require_terminal("`retrylab learn --plain` or `retrylab run`; `retrylab --help` lists every command")?;
    attend(School::at_home(learning(Course::open(None, Selection::All)?), display.motion()), display)
}

fn learning(course: Course) -> Study {
    Study::learning(course, Progress::open(Progress::usual_home()))
}

fn attend(mut school: School, display: Display) -> Result<Conclusion> {
    tui::run(&mut school, display.look())?;
    school.warnings().iter().for_each(output::warn);
    Ok(Conclusion::Holds)
}
