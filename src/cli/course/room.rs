//! `--room`, for any command that presents.

use std::path::Path;

use crate::cli::display::Display;
use crate::cli::output;
use crate::error::Result;
use crate::room_server::{PublicUrl, RoomAddress, RoomServer};
use crate::runner::Runner;
use crate::tui::{self, Workshop};

#[derive(clap::Args)]
#[command(next_help_heading = "A room that takes part")]
pub(super) struct RoomArgs {
    /// Let people answer on their phones, over plain HTTP, and save the results in a new folder here.
    /// Listens on ADDRESS: an IP address, a port or both [default: this machine's private address, port 7171]
    #[arg(long, value_name = "ADDRESS", requires = "present")]
    room: Option<Option<RoomAddress>>,
    /// The link to show, if a tunnel or a proxy carries people to the room. --room then defaults to 127.0.0.1:7171
    #[arg(long, value_name = "URL", requires = "room")]
    room_url: Option<PublicUrl>,
}

impl RoomArgs {
    /// `None` unless a room was asked for.
    pub(super) fn open(&self) -> Result<Option<RoomServer>> {
        let open =
            |address: Option<_>| RoomServer::open(address.unwrap_or_default(), self.room_url.as_ref(), Path::new(""));
        self.room.map(open).transpose()
    }
}

pub(super) fn host(runner: Runner, server: RoomServer, display: Display) -> Result<()> {
    let mut workshop = Workshop::new(runner, &server, display.look().glyphs);
    let presented = tui::run(&mut workshop, display.look());
    workshop.screen.runner.take_warnings().iter().for_each(output::warn);
    if let Some(folder) = server.close()? {
        output::remark(format_args!("The results are in {folder}: summary.csv, results.csv and answers.csv"));
    }
    presented
}
