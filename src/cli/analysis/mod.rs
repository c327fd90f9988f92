//! The commands that make many runs.

use super::Finding;
use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub(super) fn run(self) -> Result<Finding> {
        match self {}
    }
}
