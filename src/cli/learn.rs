//! `retrylab learn`

use std::path::{Path, PathBuf};

use super::flags::room::{self, RoomArgs};
use super::flags::selection::SelectionArgs;
use crate::app::{CourseCommand, Destination, HttpGrader, Model, Workbench};
use crate::base::error::Result;
use crate::cli::ExitStatus;
use crate::cli::flags::display::Display;
use crate::course::Course;
use crate::live::practice;
use crate::os::files::{CourseSource, ProgressFile};
use crate::os::runner::Runner;
use crate::os::{interpreter, output};
use crate::terminal::plain;
use crate::terminal::tui::{self, FullScreen};

/// Take the course, or lessons of your own
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab learn                       continue from where you stopped
  retrylab learn 4                     open one lesson, by number or id
  retrylab learn saga                  open the lesson that teaches a term
  retrylab learn --track 20            the twenty-minute version
  retrylab learn --present --track 60  a one-hour workshop, with a presenter's remote
  retrylab learn --present --room      people answer on their phones
  retrylab learn --plain               as lines of text, for a screen reader
  retrylab learn our-lessons           a folder made by `retrylab lessons new`")]
pub(crate) struct Args {
    /// A lesson's number or id, a term such as saga, or a folder or file of your own lessons
    lesson: Option<PathBuf>,
    #[command(flatten)]
    front_end: FrontEnd,
    #[command(flatten)]
    selection: SelectionArgs,
}

/// How a course is shown.
#[derive(clap::Args)]
pub(super) struct FrontEnd {
    /// Present to a room: PageDown and PageUp control everything, and no progress is saved
    #[arg(long)]
    present: bool,
    /// Print lines of text and read typed answers, with no full screen
    #[arg(long, conflicts_with = "present")]
    plain: bool,
    #[command(flatten)]
    room: RoomArgs,
    #[command(flatten)]
    display: Display,
}

impl FrontEnd {
    /// At the course's home. `command` is the one that was typed, for advice on where there is no terminal.
    pub(super) fn start(&self, course: Course, source: CourseSource, command: &str) -> Result<Runner> {
        if !self.plain {
            tui::require_terminal(&format!("`retrylab {command} --plain`"))?;
        }
        let progress = (!self.present).then(ProgressFile::usual);
        Ok(Runner::with_course(course, source, progress, self.display.motion()).with_workbench(workbench(self.plain)))
    }

    pub(super) fn run(&self, mut runner: Runner) -> Result<ExitStatus> {
        if self.plain {
            // Text has no home screen.
            if matches!(runner.app().model(), Model::Home(_)) {
                runner.apply(CourseCommand::Go(Destination::Continue));
            }
            plain::run(runner)?;
        } else if let Some(server) = self.room.open(&mut runner)? {
            room::host(runner, server, self.display)?;
        } else {
            on_full_screen(runner, self.display)?;
        }
        Ok(ExitStatus::Success)
    }
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        // A path wins over a built-in lesson of the same name.
        let (path, name) = match self.lesson.as_deref() {
            Some(argument) if is_path(argument) => (Some(argument), None),
            name => (None, name),
        };
        let source = self.selection.source(path);
        let course = source.open()?;
        let start = match name {
            Some(name) => Destination::Lesson(course.look_up(&name.to_string_lossy())?),
            None => Destination::Continue,
        };
        let mut runner = self.front_end.start(course, source, "learn")?;
        runner.apply(CourseCommand::Go(start));
        self.front_end.run(runner)
    }
}

/// `retrylab`, with no command.
pub(super) fn home(display: Display) -> Result<ExitStatus> {
    tui::require_terminal("`retrylab learn --plain` or `retrylab run`; `retrylab --help` lists every command")?;
    let source = CourseSource::default();
    let runner = Runner::with_course(source.open()?, source, Some(ProgressFile::usual()), display.motion());
    on_full_screen(runner.with_workbench(workbench(false)), display)?;
    Ok(ExitStatus::Success)
}

pub(super) fn workbench(is_plain: bool) -> Workbench {
    let grade = if is_plain { practice::grade_or_exit } else { practice::grade };
    Workbench { http_grader: Some(HttpGrader { grade, command: interpreter::command_for }), ..Workbench::default() }
}

fn is_path(argument: &Path) -> bool {
    argument.exists() || argument.extension().is_some() || argument.to_string_lossy().contains(['/', '\\'])
}

pub(super) fn on_full_screen(runner: Runner, display: Display) -> Result<()> {
    let mut screen = FullScreen::new(runner);
    let shown = tui::run(&mut screen, display.look());
    // They were shown on the way, and are left on the terminal as well.
    screen.runner.take_warnings().iter().for_each(output::warn);
    drop(screen);
    practice::wait_until_stopped();
    shown
}
