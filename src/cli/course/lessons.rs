//! `retrylab lessons`

use std::path::{Path, PathBuf};

use clap::Subcommand;
use rayon::prelude::*;
use serde::Serialize;

use super::{Choice, handout};
use crate::cli::Finding;
use crate::cli::output::{self, BAD, GOOD, STRONG};
use crate::course::{Course, Lesson, Progress, Status, Track, template};
use crate::error::Result;
use crate::input::{Set, Word};
use crate::scenario::{Source, builtin};
use crate::shell::shell_word;
use crate::text::{counted, escape, pad, width};

/// The version of what `--json` prints.
const FORMAT: u32 = 1;

/// List, check, write and print lessons, and see progress
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab lessons list --track 60
  retrylab lessons progress --json
  retrylab lessons handout --track 60
  retrylab lessons new our-lessons --from incident.toml
  retrylab lessons check our-lessons")]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the lessons, with their ids, minutes and tracks
    #[command(after_help = "Examples:\n  retrylab lessons list\n  retrylab lessons list --track 60 --json")]
    List(Listing),
    /// Show which lessons you have finished
    #[command(after_help = "Examples:\n  retrylab lessons progress\n  retrylab lessons progress --track 60 --json")]
    Progress(Listing),
    Handout(handout::Args),
    /// Hold every answer and solution to the simulator
    #[command(after_help = "Examples:\n  retrylab lessons check\n  retrylab lessons check our-lessons")]
    Check(Which),
    /// Add a commented lesson, which already works, to a folder
    #[command(after_help = "\
Examples:
  retrylab lessons new our-lessons
  retrylab lessons new our-lessons --from incident.toml")]
    New {
        /// The folder, which is made if it is missing
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The scenario that the lesson is about: a file, or a name from `retrylab scenarios`
        #[arg(long, value_name = "SOURCE")]
        from: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub(super) struct Which {
    /// A folder or file of your own lessons, in place of the built-in course
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    choice: Choice,
}

#[derive(clap::Args)]
struct Listing {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Which {
    pub(super) fn open(&self) -> Result<Course> {
        self.choice.open(self.folder.as_deref())
    }
}

impl Args {
    pub(super) fn run(self) -> Result<Finding> {
        match self.command {
            Command::List(listing) => list(&listing.which.open()?, listing.json)?,
            Command::Progress(listing) => progress(&listing.which.open()?, listing.json)?,
            Command::Handout(args) => args.run()?,
            Command::Check(which) => return check(&which.open()?),
            Command::New { folder, from } => create(&folder, from.as_deref())?,
        }
        Ok(Finding::Holds)
    }
}

#[derive(Serialize)]
struct Report<'a, T> {
    format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<usize>,
    total: usize,
    lessons: Vec<Row<'a, T>>,
}

#[derive(Serialize)]
struct Row<'a, T> {
    id: &'a str,
    number: Option<usize>,
    title: &'a str,
    steps: usize,
    #[serde(flatten)]
    more: T,
}

fn report<'a, T>(course: &'a Course, more: impl Fn(&'a Lesson) -> T) -> Report<'a, T> {
    let row = |lesson: &'a Lesson| {
        let Lesson { id, number, title, steps, .. } = lesson;
        Row { id, number: *number, title, steps: steps.len(), more: more(lesson) }
    };
    let lessons: Vec<_> = course.numbered().map(row).collect();
    Report { format: FORMAT, done: None, total: lessons.len(), lessons }
}

/// A line for each lesson, under the heading of its part.
fn table(course: &Course, more: impl Fn(&Lesson) -> String) -> String {
    let lessons: Vec<_> = course.numbered().collect();
    let widest = |text: fn(&Lesson) -> &str| lessons.iter().map(|lesson| width(text(lesson))).max().unwrap_or(0);
    let (ids, titles) = (widest(|lesson| &lesson.id), widest(|lesson| &lesson.title));
    let mut table = String::new();
    for part in lessons.chunk_by(|one, next| one.part == next.part) {
        if !part[0].part.is_empty() {
            table += &format!("{STRONG}{}{STRONG:#}\n", part[0].part);
        }
        for lesson in part {
            let (id, title) = (pad(&lesson.id, ids), pad(&lesson.title, titles));
            table += format!("{:>3}  {id}  {title}  {}", lesson.number.unwrap_or_default(), more(lesson)).trim_end();
            table.push('\n');
        }
    }
    table
}

fn list(course: &Course, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Facts<'a> {
        part: &'a str,
        minutes: u32,
        tracks: Set<Track>,
    }
    if json {
        let report =
            report(course, |Lesson { part, minutes, tracks, .. }| Facts { part, minutes: *minutes, tracks: *tracks });
        return output::print_json(&report);
    }
    let table = table(course, |lesson| {
        let tracks: Vec<_> = lesson.tracks.iter().map(Word::name).collect();
        format!("{} min  {}{}", lesson.minutes, if tracks.is_empty() { "" } else { "tracks " }, tracks.join(" "))
    });
    let minutes: u32 = course.numbered().map(|lesson| lesson.minutes).sum();
    output::print(format!(
        "{table}\n{}, {}.\n",
        counted(course.numbered().count(), "lesson"),
        counted(minutes, "minute")
    ))
}

fn progress(course: &Course, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Facts {
        status: Status,
        steps_done: usize,
    }
    let mut progress = course.progress(Progress::usual_home());
    progress.take_warning().into_iter().for_each(output::warn);
    let total = course.numbered().count();
    let done = course.numbered().filter(|lesson| progress.status(lesson) == Status::Done).count();
    if json {
        let report =
            report(course, |lesson| Facts { status: progress.status(lesson), steps_done: progress.steps_done(lesson) });
        return output::print_json(&Report { done: Some(done), ..report });
    }
    let table = table(course, |lesson| match progress.status(lesson) {
        Status::New => String::new(),
        Status::Started => format!("{} of {} steps", progress.steps_done(lesson), lesson.steps.len()),
        Status::Shown => "shown, not solved".to_owned(),
        Status::Done => format!("{GOOD}done{GOOD:#}"),
    });
    let file = progress.file().map(|file| format!(" Progress is kept in {}.", escape(&file.to_string_lossy())));
    output::print(format!("{table}\n{done} of {total} done.{}\n", file.unwrap_or_default()))
}

fn check(course: &Course) -> Result<Finding> {
    let flaws: Vec<_> = course.lessons().par_iter().map(|lesson| lesson.flaws()).collect();
    flaws.iter().flatten().for_each(output::report);
    let (lessons, mistakes) = (counted(course.numbered().count(), "lesson"), flaws.iter().flatten().count());
    output::print(match mistakes {
        0 => format!("{GOOD}ok{GOOD:#}: the simulator agrees with every answer and solution in {lessons}\n"),
        _ => format!("{BAD}{}{BAD:#} in {lessons}\n", counted(mistakes, "mistake")),
    })?;
    Ok(Finding::from_holds(mistakes == 0))
}

fn create(folder: &Path, from: Option<&Path>) -> Result<()> {
    let source = from.map_or_else(|| Ok(Source::builtin(builtin::DEMO)), crate::cli::source::open_scenario)?;
    let file = template::create(folder, &source.scenario)?;
    let (file, folder) = (escape(&file.to_string_lossy()).into_owned(), shell_word(&folder.to_string_lossy()));
    output::print(format!(
        "Wrote {file}. Put the story in your own words, then:\n  retrylab learn {folder}\n  retrylab lessons check {folder}\n"
    ))
}
