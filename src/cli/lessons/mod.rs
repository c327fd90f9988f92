//! `retrylab lessons`

mod check;
pub(crate) mod handout;
mod listing;
mod progress;

use std::path::{Path, PathBuf};

use clap::Subcommand;

use super::flags::selection::Which;
use crate::base::error::Result;
use crate::base::text::escape;
use crate::base::text::shell::shell_word;
use crate::cli::ExitStatus;
use crate::engine::scenario::{Source, builtin};
use crate::os::files;
use crate::os::output;
use crate::terminal::waiting;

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
    Progress(progress::Args),
    Handout(handout::Args),
    /// Hold every answer to the simulator, and list the designs that pass each challenge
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
    pub(super) fn run(self) -> Result<ExitStatus> {
        match self.command {
            Command::List(args) => listing::run(args)?,
            Command::Progress(args) => args.run()?,
            Command::Handout(args) => args.run()?,
            Command::Check(which) => return check::run(&which.open_quietly()?),
            Command::New { folder, from } => create(&folder, from.as_deref())?,
        }
        Ok(ExitStatus::Success)
    }
}

fn create(folder: &Path, from: Option<&Path>) -> Result<()> {
    let source = from.map_or_else(|| Ok(Source::builtin(builtin::DEMO)), crate::cli::flags::source::open_scenario)?;
    let tell = |seconds| output::remark(format_args!("Still working out the lesson's answers after {seconds} s."));
    let file = waiting::during(|| files::add_lesson(folder, &source.scenario), tell)?;
    let (file, folder) = (escape(&file.to_string_lossy()).into_owned(), shell_word(&folder.to_string_lossy()));
    output::print(format!(
        "Wrote {file}. Put the story in your own words, then:\n  retrylab learn {folder}\n  retrylab lessons check {folder}\n"
    ))
}
