//! The commands that meet the user's own code.

mod audit;
mod commentary;
mod evidence;
mod grade;
mod grade_server;
mod practice;
mod proxy;
mod serve;
mod session;

use super::Conclusion;
use crate::error::{Error, Result};
use crate::live::Lost;
use crate::tui;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Serve(serve::Args),
    Proxy(Box<proxy::Args>),
    Grade(grade::Args),
    GradeServer(Box<grade_server::Args>),
    Practice(practice::Args),
    Audit(audit::Args),
}

#[derive(clap::Args)]
struct LostArgument {
    /// What the client sees of a lost message: its connection closes, or hangs until it times out
    #[arg(long, value_name = "close|hang", default_value = "close")]
    lost: Lost,
}

impl Command {
    pub(super) fn run(self) -> Result<Conclusion> {
        match self {
            Self::Serve(args) => args.run(),
            Self::Proxy(args) => args.run(),
            Self::Grade(args) => args.run(),
            Self::GradeServer(args) => args.run(),
            Self::Practice(args) => args.run(),
            Self::Audit(args) => args.run(),
        }
    }
}

/// On a signal to end, drops `work`, and so kills whatever it has started.
async fn unless_interrupted<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let interruption = tui::interruption().map_err(Error::new)?;
    tokio::select! {
        result = work => result,
        () = interruption => Err(Error::new("interrupted")),
    }
}
