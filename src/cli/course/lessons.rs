//! `retrylab lessons`

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Subcommand;
use rayon::prelude::*;

use super::{Which, handout, listing, waiting};
use crate::cli::Conclusion;
use crate::cli::output::{self, BAD, GOOD};
use crate::course::{Course, Lesson, MOST_FLAWS};
use crate::error::{Error, Result};
use crate::files;
use crate::scenario::{Source, builtin};
use crate::shell::shell_word;
use crate::text::{counted, escape, grouped, quote};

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
    List(listing::Args),
    /// Show which lessons you have finished
    #[command(after_help = "Examples:\n  retrylab lessons progress\n  retrylab lessons progress --track 60 --json")]
    Progress(listing::Args),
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

impl Args {
    pub(super) fn run(self) -> Result<Conclusion> {
        match self.command {
            Command::List(listing) => listing.list()?,
            Command::Progress(listing) => listing.progress()?,
            Command::Handout(args) => args.run()?,
            Command::Check(which) => return check(&which.open_quietly()?),
            Command::New { folder, from } => create(&folder, from.as_deref())?,
        }
        Ok(Conclusion::Holds)
    }
}

fn check(course: &Course) -> Result<Conclusion> {
    let flaws: Vec<_> = course.lessons().par_iter().map(|lesson| check_lesson(lesson)).collect();
    let at_least = if flaws.iter().any(|flaws| flaws.len() == MOST_FLAWS) { "at least " } else { "" };
    let flaws: Vec<_> = course.misnamed().iter().chain(flaws.iter().flatten()).collect();
    flaws.iter().copied().for_each(output::report);
    let (lessons, mistakes) = (counted(course.numbered().count(), "lesson"), flaws.len());
    output::print(match mistakes {
        0 => format!("{GOOD}ok{GOOD:#}: the simulator agrees with every answer and solution in {lessons}\n"),
        _ => format!("{BAD}{at_least}{}{BAD:#} in {lessons}\n", counted(mistakes, "mistake")),
    })?;
    Ok(Conclusion::from_holds(mistakes == 0))
}

fn check_lesson(lesson: &Lesson) -> Vec<Error> {
    let position = AtomicUsize::new(0);
    let tell = |seconds| {
        let position = position.load(Ordering::Relaxed);
        let (file, step) = (escape(&lesson.document.name), &lesson.steps[position]);
        let place =
            format!("step {} of {}, {}", grouped(position + 1), grouped(lesson.steps.len()), quote(&step.heading));
        let why_slow = step.why_slow().map(|why_slow| format!(" {why_slow} Fewer of either is quicker."));
        output::remark(format_args!(
            "Still checking {file} after {seconds} s: {place}.{}",
            why_slow.unwrap_or_default()
        ));
    };
    waiting::during(|| lesson.check(|step| position.store(step, Ordering::Relaxed)), tell)
}

fn create(folder: &Path, from: Option<&Path>) -> Result<()> {
    let source = from.map_or_else(|| Ok(Source::builtin(builtin::DEMO)), crate::cli::source::open_scenario)?;
    let tell = |seconds| output::remark(format_args!("Still working out the lesson's answers after {seconds} s."));
    let file = waiting::during(|| files::add_lesson(folder, &source.scenario), tell)?;
    let (file, folder) = (escape(&file.to_string_lossy()).into_owned(), shell_word(&folder.to_string_lossy()));
    output::print(format!(
        "Wrote {file}. Put the story in your own words, then:\n  retrylab learn {folder}\n  retrylab lessons check {folder}\n"
    ))
}
