//! `retrylab proxy`

mod drill;
mod scenario;
mod upstreams;

use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use self::upstreams::Named;
use super::flags::gate::GateFlags;
use super::flags::session::SessionFlags;
use crate::base::error::{Error, Result};
use crate::base::input::SizeLimit;
use crate::base::text::{counted, secrets};
use crate::cli::ExitStatus;
use crate::cli::flags::display::Display;
use crate::cli::flags::session::LostArgument;
use crate::cli::flags::source::ChangeFlags;
use crate::engine::scenario::Span;
use crate::live::http::key_place::KeyPlace;
use crate::live::monitor::LiveSubject;
use crate::live::proxy::{Proxy, ProxyMode, ProxyOptions, Upstream};
use crate::live::{self, CountCommand, Reach, RoutePattern, ServerUrl};
use crate::os::files;
use crate::os::signals::unless_interrupted;

/// Beside `serve`'s, so that one can stand behind the other.
const PORT: u16 = 8788;
const PATIENCE: Span = Span::from_secs(30);
/// Longer than the 80 s for which Stripe's SDKs wait, so that a held reply can be judged.
const DRILL_PATIENCE: Span = Span::from_secs(90);
const TIME_LIMIT: Span = Span::from_secs(120);
const AUTHORITIES_LIMIT: SizeLimit = SizeLimit { of: "a file of certificates", mebibytes: 4 };

/// Put faults between your own client and your own servers
///
/// With no command it listens until Ctrl-C, and shows the requests as they pass. With a command, it
/// runs that with no fault, and then with each fault on each of its writes, and reports duplicates
/// and lost writes. The command finds the proxy at RETRYLAB_BASE_URL, or at {base_url} in its
/// arguments. Every run really writes to the upstream.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab proxy --upstream http://127.0.0.1:8000 --fault 1=lose-reply
  retrylab proxy --upstream http://127.0.0.1:8000 --count ./rows -- pytest {test}
  retrylab proxy --upstream pay=http://127.0.0.1:9001 --upstream mail=http://127.0.0.1:9002 -- ./test")]
#[command(mut_arg("patience", |patience| patience
    .help("How long a reply is held, and how long an upstream may take [default: 90s, or with no command 30s]")))]
#[command(mut_arg("only", |only| only.help("Try only these faults, writes, tests or cases, with commas between them")))]
#[command(mut_arg("fault", |fault| fault
    .value_name("REQUEST=FAULT")
    .help("Place a fault by order of arrival, as in 2=lose-reply. With a command, only writes are numbered")))]
#[command(mut_arg("record", |record| record
    .help("Save the requests as a trace, with no bodies or queries. With a command, those of the first run that fails")))]
pub(crate) struct Args {
    /// A scenario file or name, for its faults
    source: Option<PathBuf>,
    /// A server to forward to. Name each of several: the command finds it at {NAME} or RETRYLAB_URL_NAME
    #[arg(long, value_name = "[NAME=]URL", required = true, value_parser = upstreams::parse_upstream)]
    upstream: Vec<Named<ServerUrl>>,
    /// Allow an upstream that is not on this machine
    #[arg(long)]
    allow_remote: bool,
    /// Trust the certificates in this PEM file, as well as the system's
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
    /// The first upstream's port, or 0 for any free one. Others get the next [default: 8788, or with a command 0]
    #[arg(long)]
    port: Option<u16>,
    /// Look only at these requests, as in 'POST /orders/*' or createOrder. The rest get no fault, except the reads in failed-lookup
    #[arg(long = "match", value_name = "'METHOD /PATH NAME'", value_parser = RoutePattern::parse)]
    patterns: Vec<RoutePattern>,
    #[arg(long, value_name = "PLACE", value_parser = KeyPlace::parse, help = KeyPlace::HELP)]
    key: Vec<KeyPlace>,
    #[command(flatten)]
    lost: LostArgument,
    #[command(flatten)]
    session: SessionFlags,
    #[command(flatten)]
    drill: DrillFlags,
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    changes: ChangeFlags,
    #[command(flatten)]
    display: Display,
}

#[derive(clap::Args)]
#[command(next_help_heading = "With a command")]
struct DrillFlags {
    /// The program that makes the writes, and its arguments. It should exit with 0 if all went well
    #[arg(last = true)]
    command: Vec<OsString>,
    /// A command that prints how many effects there are, such as rows in a table. NAME is an upstream's
    #[arg(long, value_name = "[NAME=]COMMAND", requires = "command", value_parser = upstreams::parse_count)]
    count: Vec<Named<CountCommand>>,
    /// How long a count must stay the same, for effects that come late [default: from the runs with no fault]
    #[arg(long, value_name = "DURATION", requires = "count", value_parser = Span::parse)]
    settle: Option<Span>,
    /// How long each run may take [default: 2min]
    #[arg(long, value_name = "DURATION", requires = "command", value_parser = Span::parse)]
    timeout: Option<Span>,
    /// Write the simulator's nearest scenario to the first run that fails
    #[arg(long, value_name = "FILE", requires = "command")]
    scenario: Option<PathBuf>,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let report = self.gate.start("proxy")?;
        let is_drill = !self.drill.command.is_empty();
        if let Some(flag) = self.gate.report_flag().filter(|_| !is_drill) {
            return Err(Error::new(format!("{flag} is for a drill, so give the command to test after --")));
        }
        let options = Arc::new(self.options(if is_drill { DRILL_PATIENCE } else { PATIENCE })?);
        let scenario = scenario::read(self.source.as_deref(), &self.changes)?;
        self.session.check(self.source.iter().chain(&self.ca))?;
        live::run(async {
            if is_drill {
                return unless_interrupted(self.run_drill(options, &scenario, report)).await;
            }
            let proxy = Proxy::start(options, &scenario, self.address(PORT), ProxyMode::Watching)?;
            self.session.show(self.subject(&proxy), proxy.traffic(), &self.display).await.map(|()| ExitStatus::Success)
        })
    }

    fn options(&self, usual_patience: Span) -> Result<ProxyOptions> {
        upstreams::check(&self.upstream)?;
        if self.ca.is_some() && !self.upstream.iter().any(|upstream| upstream.value.is_https) {
            return Err(Error::new("--ca is for an https upstream, and there is none"));
        }
        let reach = if self.allow_remote { Reach::Anywhere } else { Reach::ThisMachine };
        let authorities = self.ca.as_ref().map(|path| files::read(path, AUTHORITIES_LIMIT)).transpose()?;
        let upstream = |it: &Named<ServerUrl>| Upstream::new(it.name, it.value.clone(), reach, authorities.as_ref());
        Ok(ProxyOptions {
            upstreams: self.upstream.iter().map(upstream).collect::<Result<_>>()?,
            patterns: self.patterns.clone(),
            keys: if self.key.is_empty() { vec![KeyPlace::default()] } else { self.key.clone() },
            lost: self.lost.lost,
            patience: self.gate.patience.unwrap_or(usual_patience),
        })
    }

    fn subject(&self, proxy: &Proxy) -> LiveSubject {
        match &self.upstream[..] {
            [only] => {
                LiveSubject { url: proxy.urls().concat(), upstream: Some(secrets::hide(&only.value.to_string())) }
            }
            several => {
                let urls =
                    several.iter().zip(proxy.urls()).map(|(it, url)| Named { name: it.name, value: url }.to_string());
                LiveSubject {
                    url: urls.collect::<Vec<_>>().join(" "),
                    upstream: Some(counted(several.len(), "upstream")),
                }
            }
        }
    }

    fn address(&self, usual_port: u16) -> SocketAddr {
        SocketAddr::new(live::PRIVATE.ip(), self.port.unwrap_or(usual_port))
    }
}
