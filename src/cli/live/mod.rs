//! The commands that meet the user's own code.

use super::Finding;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub(super) fn run(self) -> Result<Finding> {
        match self {}
    }
}
