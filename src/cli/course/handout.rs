//! `retrylab lessons handout`

use std::path::PathBuf;

use super::lessons::Which;
use crate::cli::output;
use crate::error::{Error, Result};
use crate::export::handout::{self, Paper};
use crate::save;
use crate::text::escape;

/// Write a worksheet, an answer key with the host's notes, and the reference page
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab lessons handout --track 60           pages to print from a browser
  retrylab lessons handout --format md -o wiki
  retrylab lessons handout our-lessons")]
pub(crate) struct Args {
    /// The folder to write in, which is made if it is missing
    #[arg(short, long, value_name = "DIR", default_value = "handout")]
    output: PathBuf,
    /// html or md
    #[arg(long, default_value = "html")]
    format: String,
    #[command(flatten)]
    which: Which,
}

impl Args {
    pub(super) fn run(self) -> Result<()> {
        let paper = self.format.parse::<Paper>().map_err(|error| error.during("--format"))?;
        let course = self.which.open()?;
        if paper == Paper::Markdown && course.is_read_from(&self.output) {
            return Err(Error::new(
                "in the lessons' own folder the handout would be read as lessons: choose another with -o",
            ));
        }
        let files = handout::files(&course, paper)?;
        save::make_folder(&self.output)?;
        for (name, contents) in files {
            let file = self.output.join(name);
            save::replace(&file, contents.as_bytes())?;
            output::print(format!("Wrote {}\n", escape(&file.to_string_lossy())))?;
        }
        Ok(())
    }
}
