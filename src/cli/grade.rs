//! `retrylab grade`

use std::ffi::OsString;
use std::path::PathBuf;

use crate::base::error::Result;
use crate::base::input::{Set, SizeLimit, Word};
use crate::base::text::shell::shell_word;
use crate::cli::ExitStatus;
use crate::cli::flags::gate::GateFlags;
use crate::cli::flags::session::LostArgument;
use crate::cli::force::Force;
use crate::engine::scenario::{Sides, Span};
use crate::engine::trace::stored;
use crate::live;
use crate::live::grade::client::{Api, Case, Conflict, Grader, Plan, StandIn};
use crate::live::grade::report::{CaseReport, Report};
use crate::live::http::key_place::KeyPlace;
use crate::live::http::route::RoutePattern;
use crate::os::files::save::{Content, Destination};
use crate::os::signals::unless_interrupted;
use crate::os::{files, output};

const REPLY_LIMIT: SizeLimit = SizeLimit { of: "a reply", mebibytes: 1 };

/// Grade your own client, in any language
///
/// The command is started once for each operation, with no shell. It should make one write, such as
/// a POST of {"title": RETRYLAB_TITLE} to RETRYLAB_URL, with any retries that it needs. It should exit
/// with 0 only if the server said that the write succeeded. RETRYLAB_BASE_URL is the address with no
/// path, and RETRYLAB_OPERATION identifies the operation. These four environment variables also replace
/// {title}, {url}, {base_url} and {operation} in the arguments.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  retrylab grade -- python3 client.py
  retrylab grade --api stripe --junit report.xml -- node charge.js
  retrylab grade --match 'POST /orders' --key header:PayPal-Request-Id -- python3 pay.py
  retrylab grade -- curl -fsS --retry 2 --max-time 2 -d '{"title": "{title}"}' '{url}'"#)]
#[command(mut_arg("patience", |patience| patience
    .help(format!("How long held-reply waits for the client to time out [default: {}]", Plan::PATIENCE))))]
pub(crate) struct Args {
    /// The client's program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    /// How long the client may take for one operation
    #[arg(long, value_name = "DURATION", default_value_t = Plan::TIME_LIMIT, value_parser = Span::parse)]
    timeout: Span,
    #[command(flatten)]
    lost: LostArgument,
    /// Save the first case that does not pass, as a trace that `play` and `export` can open
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    stand_in: StandInFlags,
    #[command(flatten)]
    gate: GateFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "What the client expects of its server")]
struct StandInFlags {
    /// Treat keys, and write replies, as this vendor does [default: chosen by the client's User-Agent]
    #[arg(long, value_name = "stripe|openai|aws")]
    api: Option<Api>,
    #[arg(long, value_name = "PLACE", value_parser = KeyPlace::parse, help = KeyPlace::HELP)]
    key: Option<KeyPlace>,
    /// What a 409 means: the first request is still in progress, or it is already done
    #[arg(long, value_name = "in-progress|done", default_value_t)]
    conflict: Conflict,
    /// Grade only these writes, such as 'POST /orders/*' or createOrder. The others get 200, and no fault
    #[arg(long = "match", value_name = "PATTERN", value_parser = RoutePattern::parse)]
    patterns: Vec<RoutePattern>,
    /// A file with the body of a success
    #[arg(long, value_name = "FILE")]
    reply: Option<PathBuf>,
}

impl StandInFlags {
    fn read(self) -> Result<StandIn> {
        let Self { api, key, conflict, patterns, reply } = self;
        let reply = reply.map(|path| files::read(&path, REPLY_LIMIT)).transpose()?.map(|file| file.text.into());
        let stand_in = StandIn { patterns, api, key, conflict, reply };
        stand_in.check().map(|()| stand_in)
    }
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let mut report = self.gate.start("grade")?;
        let cases = self.gate.cases()?;
        let plan = Plan {
            command: self.command,
            time_limit: self.timeout,
            patience: self.gate.patience.unwrap_or(Plan::PATIENCE),
            lost: self.lost.lost,
            stand_in: self.stand_in.read()?,
        };
        let recording = self.record.map(|path| Destination::new(&path, Content::Recording, self.force)).transpose()?;
        live::run(unless_interrupted(grade(plan, cases, recording, &mut report)))?;
        self.gate.finish(&report)
    }
}

async fn grade(plan: Plan, cases: Set<Case>, recording: Option<Destination>, report: &mut Report) -> Result<()> {
    let grader = Grader::start(plan).await?;
    if let Some(api) = grader.detected_api {
        report.say(&format!("The client uses a vendor's library, so it is graded with --api {api}."))?;
    }
    let mut first_failure = None;
    for &case in Case::ALL {
        if !cases.contains(case) {
            report.add(CaseReport::left_out(case))?;
        } else if let Some(graded) = grader.grade(case).await? {
            let has_failed = report.add(graded.report)?.blocks();
            first_failure = first_failure.or(graded.trace.filter(|_| has_failed).map(|trace| (case, trace)));
        } else {
            report.note(&format!("The fault of {case} cannot happen to this client, so it is not a case."));
        }
    }
    match (first_failure, recording) {
        (Some((case, trace)), Some(file)) => {
            let path = file.write(stored::write(Sides::one(&trace))?)?;
            report.note(&format!("To watch {case}: retrylab play {}", shell_word(&path.to_string_lossy())));
        }
        (Some((case, _)), None) => report.note(&format!("To watch {case} in the player, add --record FILE.")),
        (None, Some(_)) => output::warn("there is no failing run to record"),
        (None, None) => {}
    }
    Ok(())
}
