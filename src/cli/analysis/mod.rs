//! The commands that make many runs.

mod bar;
mod check;
mod check_facts;
mod check_text;
mod layout;
mod rows;
mod sweep;
mod sweep_text;

use super::Conclusion;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Check(check::Args),
    Sweep(sweep::Args),
}

impl Command {
    pub(super) fn run(self) -> Result<Conclusion> {
        match self {
            Self::Check(args) => args.run(),
            Self::Sweep(args) => args.run(),
        }
    }
}
