//! `retrylab grade-server`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::base::error::{Error, Result};
use crate::base::input::{Set, Word};
use crate::base::text::shell::shell_word;
use crate::cli::ExitStatus;
use crate::cli::flags::gate::GateFlags;
use crate::cli::force::Force;
use crate::engine::scenario::Span;
use crate::live::grade::evidence::stderr_tail;
use crate::live::grade::report::{CaseReport, Report};
use crate::live::grade::server::{
    Counter, GradePlan, HeaderLine, RequestTemplate, ServerCase, ServerGrader, ServerSource,
};
use crate::live::http::key_place::KeyPlace;
use crate::live::{self, CountCommand, HostPort, Reach, ServerUrl};
use crate::os::files::save::{Content, Destination};
use crate::os::output;
use crate::os::signals::unless_interrupted;

const PATIENCE: Span = Span::from_secs(10);

/// Grade your own server, under real retries, races and kills
///
/// The command is started with no shell. It should listen on 127.0.0.1 at PORT, and keep its data in a
/// database or in the folder RETRYLAB_DATA. To let the grader stop it in the middle of a request, give
/// --store, or have its handler call the URL in RETRYLAB_PAUSE before its write and after each commit.
/// These values also replace {port}, {data} and {pause} in the arguments.
///
/// Each request has a new {marker} in its body. The grader counts effects by finding that marker.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  retrylab grade-server -- python3 server.py
  retrylab grade-server --path /orders --body '{"note": "{marker}"}' -- uvicorn a:app --port {port}
  retrylab grade-server --store 127.0.0.1:6379 -- env REDIS_URL=redis://{store} node app.js
  retrylab grade-server --key body:/id --skip other-body,other-account -- python3 webhook.py
  retrylab grade-server --url http://127.0.0.1:8000 --skip restart,killed,slow"#)]
#[command(mut_arg("patience", |patience| patience
    .help("How long retries continue, and how long a slow request is held. Set it above any lease [default: 10s]")))]
pub(crate) struct Args {
    /// The server's program and its arguments
    #[arg(required_unless_present = "url", trailing_var_arg = true)]
    command: Vec<OsString>,
    /// Grade a server that is already running. The cases restart, killed and slow cannot be tried on it
    #[arg(long, conflicts_with_all = ["command", "store"], value_parser = ServerUrl::parse_http)]
    url: Option<ServerUrl>,
    /// Where to POST [default: /tasks]
    #[arg(long)]
    path: Option<String>,
    /// What to POST, with {marker} in some text that is stored [default: {"title": "{marker}"}]
    #[arg(long)]
    body: Option<String>,
    /// A path whose GET shows each effect's marker [default: the --path]
    #[arg(long, value_name = "PATH")]
    list: Option<String>,
    /// In place of a list, a command that prints how many effects have {marker}
    #[arg(long, value_name = "COMMAND", conflicts_with = "list", value_parser = CountCommand::parse)]
    count: Option<CountCommand>,
    /// A header for every request [default: Authorization: Bearer account-a]
    #[arg(short = 'H', long = "header", value_name = "HEADER", value_parser = HeaderLine::parse)]
    headers: Vec<HeaderLine>,
    /// The header that makes a request a second account's [default: Authorization: Bearer account-b]
    #[arg(long, value_name = "HEADER", value_parser = HeaderLine::parse)]
    other_account: Vec<HeaderLine>,
    #[arg(long, value_name = "PLACE", value_parser = KeyPlace::parse, help = KeyPlace::HELP)]
    key: Option<KeyPlace>,
    /// Relay the server's database, to stop it between messages. It must connect to RETRYLAB_STORE, or {store}
    #[arg(long, value_name = "HOST:PORT", value_parser = HostPort::parse)]
    store: Option<HostPort>,
    /// Let --url and --store be on another machine
    #[arg(long)]
    allow_remote: bool,
    /// Write the failures as a scenario, for play and check
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    gate: GateFlags,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let mut report = self.gate.start("grade-server")?;
        let plan = self.plan()?;
        let file = self.scenario.as_ref().map(|path| Destination::new(path, Content::Toml, self.force)).transpose()?;
        let scenario = live::run(unless_interrupted(async {
            let cases = plan.cases;
            let mut grader = ServerGrader::new(plan).await?;
            if let Some(url) = &self.url {
                output::warn(format!("writing up to about 100 test records to {}, and removing none", url.authority));
            }
            self.grade(&mut grader, cases, &mut report).await.inspect_err(|_| {
                stderr_tail("The server's output ends:", &grader.output()).iter().for_each(output::remark);
            })?;
            Ok(grader.scenario())
        }))?;
        if file.is_none() && !self.gate.json && report.has_failure() {
            report.note("To watch a failure in the simulator and try a fix there, add --scenario FILE.");
        }
        let status = self.gate.finish(&report)?;
        if let Some(file) = file {
            let path = shell_word(&file.write(scenario)?.to_string_lossy());
            output::remark(format!("To watch it and try a fix: retrylab play {path}"));
        }
        Ok(status)
    }

    async fn grade(&self, grader: &mut ServerGrader, cases: Set<ServerCase>, report: &mut Report) -> Result<()> {
        with_spinner("starting the server, and sending plain requests".to_owned(), grader.prepare()).await?;
        for &case in ServerCase::ALL.iter().filter(|case| **case != ServerCase::StoreDown || self.store.is_some()) {
            report.add(match cases.contains(case) {
                true => with_spinner(format!("{case}: {}", case.activity()), grader.grade(case)).await?,
                false => CaseReport::left_out(case),
            })?;
        }
        Ok(())
    }

    fn plan(&self) -> Result<GradePlan> {
        let reach = if self.allow_remote { Reach::Anywhere } else { Reach::ThisMachine };
        let source = match &self.url {
            Some(url) => {
                ServerSource::Running { host: url.authority.to_string(), addresses: url.address.resolve(reach)? }
            }
            None => ServerSource::Command {
                words: self.command.clone(),
                store: self.store.as_ref().map(|store| store.resolve(reach)).transpose()?,
            },
        };
        let usual = RequestTemplate::default();
        // A URL's own path is where to POST, or else the start of the paths that are given.
        let base = self.url.as_ref().map(|url| url.target.to_string()).filter(|base| base != "/");
        let prefix = self.url.as_ref().filter(|_| self.path.is_some()).map_or("", ServerUrl::base_path);
        let whole = |path: &String| match path.contains("://") {
            true => path.clone(),
            false => format!("{prefix}/{}", path.trim().trim_start_matches('/')),
        };
        let path = self.path.as_ref().map(whole).or(base).unwrap_or(usual.path);
        let template = RequestTemplate {
            path,
            body: self.body.clone().unwrap_or(usual.body),
            key: self.key.clone().unwrap_or(usual.key),
            headers: self.headers.clone(),
            other_account: self.other_account.clone(),
        };
        let counter = match &self.count {
            Some(command) => Counter::Command(command.clone()),
            None => Counter::List(self.list.as_ref().map_or_else(|| template.list_path(), whole)),
        };
        let (cases, patience) = (self.gate.cases()?, self.gate.patience.unwrap_or(PATIENCE));
        let is_asked_for = !self.gate.only.is_empty() || cases.without(ServerCase::StoreDown).is_empty();
        if is_asked_for && cases.contains(ServerCase::StoreDown) && self.store.is_none() {
            return Err(Error::new("the case store-down needs --store"));
        }
        Ok(GradePlan { source, template, counter, cases, patience, offers_flags: true })
    }
}

/// indicatif draws on standard error, and only if that is a terminal. Dropping the spinner clears it.
async fn with_spinner<T>(activity: String, work: impl Future<Output = T>) -> T {
    let style =
        ProgressStyle::with_template("{spinner} {elapsed:>4}  {wide_msg}").expect("the template is well formed");
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(activity);
    spinner.enable_steady_tick(Duration::from_millis(100));
    work.await
}
