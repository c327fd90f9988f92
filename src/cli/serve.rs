//! `retrylab serve`

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;

use crate::base::error::Result;
use crate::cli::ExitStatus;
use crate::cli::flags::display::Display;
use crate::cli::flags::session::{LostArgument, SessionFlags, possible_faults, read_scenario};
use crate::cli::flags::source::ChangeFlags;
use crate::engine::scenario::{Fault, Name, Scenario, Section, Setting};
use crate::live::monitor::LiveSubject;
use crate::live::{self, Server};
use crate::os::output;

/// Watch your own client meet the store's faults, over real HTTP
///
/// A POST to any path creates a task. PUT, PATCH, DELETE and GET act on the record at their path.
/// GET /_lab/ledger says what has been stored. It listens until Ctrl-C.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab serve
  retrylab serve --fault 1=error-after-write --plain
  retrylab serve lossy-link --lost hang --record session.json")]
#[command(mut_arg("fault", |fault| fault
    .value_name("REQUEST=FAULT")
    .help("Place a fault by order of arrival, as in 2=lose-reply or all=slow-write:5s")))]
pub(crate) struct Args {
    /// A scenario file or name, for its store settings and its faults
    source: Option<PathBuf>,
    /// The address to listen on. Anyone who can reach it can read and change the store
    #[arg(long, value_name = "ADDRESS", default_value_t = live::PRIVATE.ip())]
    host: IpAddr,
    /// The port to listen on, or 0 for any free one
    #[arg(long, default_value_t = 8787)]
    port: u16,
    #[command(flatten)]
    lost: LostArgument,
    #[command(flatten)]
    session: SessionFlags,
    #[command(flatten)]
    changes: ChangeFlags,
    #[command(flatten)]
    display: Display,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let scenario = read_scenario(self.source.as_deref(), &self.changes, is_used)?;
        warn_of_limits(&scenario);
        self.session.check(&self.source)?;
        live::run(async {
            let server = Server::start(&scenario, SocketAddr::new(self.host, self.port), self.lost.lost)?;
            let subject = LiveSubject { url: server.url(), upstream: None };
            self.session.show(subject, server.store(), &self.display).await.map(|()| ExitStatus::Success)
        })
    }
}

fn is_used(setting: &Setting) -> bool {
    !matches!(setting.section, Section::Caller | Section::Workflow | Section::Client | Section::Proxy)
}

/// Names what only the simulator can do. A file's own client settings are simply left unused.
fn warn_of_limits(scenario: &Scenario) {
    let has_services = scenario.service_names() != [Name::store()] || !scenario.settings.services.is_empty();
    if scenario.has_steps() || has_services || scenario.settings.proxy.layers > 0 {
        output::warn("the scenario's steps, services and proxy are left out: this is one store, as [store] says");
    }
    if scenario.settings.store.drop_expired {
        output::warn("store.drop-expired has no effect, because a request does not say when it expires");
    }
    for fault in [Fault::CrashClient, Fault::CrashBeforeSend, Fault::RefuseConnection] {
        if possible_faults(scenario).any(|possible| possible == fault) {
            output::warn(format_args!("{fault} only leaves your client unanswered, because the client is your own"));
        }
    }
}
