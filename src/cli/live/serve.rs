//! `retrylab serve`

use std::net::{IpAddr, SocketAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::LostArgument;
use super::commentary::Commentary;
use crate::cli::display::Display;
use crate::cli::source::{self, ChangeFlags};
use crate::cli::{Conclusion, output};
use crate::error::{Error, Result};
use crate::files::save;
use crate::live::{self, Log, Server};
use crate::scenario::{Count, Fault, Name, OperationId, Scenario, ScriptLine, Section, Setting, Sides, Target};
use crate::screen::Look;
use crate::shell::shell_word;
use crate::text::{counted, quote};
use crate::trace::stored;
use crate::tui;

/// Serve the simulator's store over real HTTP, and watch your own client meet its faults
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
    /// Print the address and then a line for each step, as happens anyway without a terminal
    #[arg(long)]
    plain: bool,
    /// On stopping, save the requests as a trace that `play` and `export` can open
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    changes: ChangeFlags,
    #[command(flatten)]
    display: Display,
}

impl Args {
    pub(super) fn run(self) -> Result<Conclusion> {
        let scenario = self.scenario()?;
        let lost = self.lost.lost;
        if let Some(path) = &self.record {
            save::check(path)?;
            self.source.iter().try_for_each(|source| save::check_apart(path, source))?;
        }
        live::run(async {
            let server = Server::start(&scenario, SocketAddr::new(self.host, self.port), lost)?;
            let is_plain = self.plain || tui::require_terminal("--plain").is_err();
            let shown = if is_plain { narrate(&server).await } else { watch(&server, self.display.look()).await };
            // Whatever went wrong with showing them, the requests are worth keeping.
            if let Some(path) = &self.record {
                record(server.store().borrow().log(), path)?;
            }
            shown.map(|()| Conclusion::Holds)
        })
    }

    fn scenario(&self) -> Result<Scenario> {
        let original = match &self.source {
            Some(argument) => source::open_scenario(argument)?.scenario,
            None => Scenario::default(),
        };
        let scenario = self.changes.apply_with(&original, parse_fault)?;
        warnings(&original, &scenario).iter().for_each(output::warn);
        Ok(scenario)
    }
}

/// Reads `2=lose-reply`. All that arrives counts as operation 1, so `1.2=lose-reply` says the same.
fn parse_fault(text: &str) -> Result<ScriptLine> {
    let malformed = || {
        Error::new(format!("{} is not REQUEST=FAULT, as in 2=lose-reply for the second request to arrive", quote(text)))
    };
    let (request, effect) = text.split_once('=').ok_or_else(malformed)?;
    let request = ["1.", "all."].iter().find_map(|operation| request.strip_prefix(operation)).unwrap_or(request);
    let request = Target::parse_number(request).map_err(|_| malformed())?;
    ScriptLine::parse_effect(Target { request, ..Target::ALL }, effect)
}

/// What was asked for that a server cannot do. A file's own client settings are simply left unused.
fn warnings(original: &Scenario, scenario: &Scenario) -> Vec<String> {
    let is_of_client = |setting: &Setting| {
        matches!(setting.section, Section::Caller | Section::Workflow | Section::Client | Section::Proxy)
    };
    let changed = scenario.settings_changed_from(original).into_iter().map(|change| change.setting);
    let settings = changed.filter(|setting| is_of_client(setting));
    let settings = settings.map(|setting| format!("{} has no effect, because the client is your own", setting.name));

    let is_unseen = |line: &&ScriptLine| line.target.operation > Some(OperationId::FIRST);
    let lines = scenario.script.iter().filter(is_unseen);
    let lines = lines.map(|line| format!("the fault {line} has no effect, because a server cannot see operations"));

    let by_chance = scenario.settings.faults.chances.possible().map(|(fault, _)| fault);
    let mut faults = scenario.script.iter().filter_map(|line| line.fault).chain(by_chance);
    let crash = faults.any(|fault| fault == Fault::CrashClient);
    let crash = crash.then(|| "crash-client only leaves your client unanswered: `retrylab grade` kills it".to_owned());
    let proxy = (original.settings.proxy.layers > 0).then(|| "the scenario's proxy is left out".to_owned());
    settings.chain(proxy).chain(lines).chain(crash).chain(unserved(scenario)).collect()
}

/// What only a simulated client can do.
fn unserved(scenario: &Scenario) -> Vec<String> {
    let mut warnings = Vec::new();
    if scenario.has_steps() || scenario.service_names() != [Name::store()] || !scenario.settings.services.is_empty() {
        warnings.push("the scenario's steps and services are left out: this is one store, as [store] says".to_owned());
    }
    if scenario.settings.store.drop_expired {
        warnings.push("store.drop-expired has no effect, because a request does not say when it expires".to_owned());
    }
    for fault in [Fault::RefuseConnection, Fault::CrashBeforeSend] {
        let by_chance = scenario.settings.faults.chances.possible().any(|(possible, _)| possible == fault);
        if by_chance || scenario.script.iter().any(|line| line.fault == Some(fault)) {
            warnings.push(format!("{fault} only loses the request, because your client has already sent it"));
        }
    }
    warnings
}

/// The screen has a thread of its own, so that a slow terminal never holds the server up.
async fn watch(server: &Server, look: Look) -> Result<()> {
    let mut screen = tui::LiveMonitor::new(server);
    tokio::task::spawn_blocking(move || tui::run(&mut screen, look)).await.map_err(Error::new)?
}

/// Prints until it is interrupted, or its reader leaves.
async fn narrate(server: &Server) -> Result<()> {
    /// How long a reader that has stopped reading can hold up the exit.
    const LAST_CALL: Duration = Duration::from_millis(500);

    let interruption = tui::interruption().map_err(Error::new)?;
    output::print(format_args!("{}\n", server.url()))?;
    let mut commentary = Commentary::new(server.store().subscribe());
    tokio::select! {
        ended = commentary.follow() => ended,
        () = interruption => tokio::time::timeout(LAST_CALL, commentary.catch_up()).await.map_or(Ok(()), |it| it.map(drop)),
    }
}

fn record(log: &Log, path: &Path) -> Result<()> {
    let requests = log.counts()[Count::Requests];
    if requests == 0 && path.exists() {
        output::warn(format_args!("no request came, so {} is left as it was", path.display()));
        return Ok(());
    }
    save::replace(path, &stored::write(Sides::one(&log.trace()))?)?;
    let (requests, path) = (counted(requests, "request"), shell_word(&path.to_string_lossy()));
    output::remark(format_args!("Recorded {requests}: retrylab play {path}"));
    Ok(())
}
