//! The commands that meet the user's own code.

mod audit;

use super::Finding;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Audit(audit::Args),
}

impl Command {
    pub(super) fn run(self) -> Result<Finding> {
        match self {
            Self::Audit(args) => args.run(),
        }
    }
}
