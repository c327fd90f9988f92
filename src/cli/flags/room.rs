//! `--room`, for any command that presents.

use std::path::Path;
use std::{fmt, io};

use crate::base::error::{Error, Result};
use crate::cli::flags::display::Display;
use crate::os::output;
use crate::os::runner::Runner;
use crate::room::controls::Workshop;
use crate::room::server::{PublicUrl, RoomAddress, RoomServer};
use crate::room::storage::{StoredRoom, presentation};
use crate::terminal::tui;

#[derive(clap::Args)]
#[command(next_help_heading = "A room that takes part")]
pub(crate) struct RoomArgs {
    /// Let people answer on their phones, over plain HTTP, and save the results in a folder here.
    /// If a room there was not ended, retrylab offers to resume it.
    /// Listens on ADDRESS: an IP address, a port or both [default: this machine's private address, port 7171]
    #[arg(long, value_name = "ADDRESS", requires = "present")]
    room: Option<Option<RoomAddress>>,
    /// The link to show, if people reach the room through a tunnel or a proxy. --room then defaults to 127.0.0.1:7171
    #[arg(long, value_name = "URL", requires = "room")]
    room_url: Option<PublicUrl>,
}

impl RoomArgs {
    /// `None` unless a room was asked for. If an earlier room was not ended, this offers to resume it.
    pub(crate) fn open(&self, runner: &mut Runner) -> Result<Option<RoomServer>> {
        let Some(address) = self.room else { return Ok(None) };
        let here = Path::new("");
        let resumed = offer_to_resume(here, &presentation(runner))?;
        RoomServer::open(here, resumed, address.unwrap_or_default(), self.room_url.as_ref(), runner).map(Some)
    }
}

fn offer_to_resume(parent: &Path, presents: &str) -> Result<Option<StoredRoom>> {
    let stored = match StoredRoom::find(parent, presents) {
        Ok(Some(stored)) => stored,
        Ok(None) => return Ok(None),
        Err(error) => {
            ask(format_args!("{error}.\nPress Enter to leave it as it is and open a new room, or Ctrl-C to cancel."))?;
            return Ok(None);
        }
    };
    output::remark(stored.description());
    loop {
        match ask("Press Enter to resume it with the same links, or type n for a new room.")?.as_str() {
            "" | "y" | "yes" => return Ok(Some(stored)),
            "n" | "no" | "new" => return stored.close_unresumed().map(|()| None),
            _ => {}
        }
    }
}

fn ask(question: impl fmt::Display) -> Result<String> {
    output::remark(question);
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(|cause| Error::new(format!("cannot read your answer: {cause}")))?;
    Ok(line.trim().to_lowercase())
}

pub(crate) fn host(runner: Runner, server: RoomServer, display: Display) -> Result<()> {
    let mut workshop = Workshop::new(runner, &server, display.look().glyphs);
    let presented = tui::run(&mut workshop, display.look());
    workshop.screen.runner.take_warnings().iter().for_each(output::warn);
    let parting = if workshop.is_ended { server.end()? } else { Some(server.stop()?) };
    parting.into_iter().for_each(output::remark);
    presented
}
