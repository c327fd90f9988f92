//! `retrylab grade`

use std::ffi::OsString;
use std::mem::discriminant;
use std::sync::Arc;

use serde::Serialize;

use super::LostArgument;
use crate::cli::{Conclusion, output};
use crate::error::{Error, Result};
use crate::input::Word;
use crate::live::grade::{Case, Failure, Grader, Trial};
use crate::live::{self, Lost};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Count, Span};
use crate::screen::timelines_as_text;
use crate::text::{counted, listed, quote, wrap};
use crate::trace::JSON_FORMAT;
use crate::tui;
use crate::view::TimelineView;

const WIDTH: usize = 80;
const NOT_RUN: &str = "Not run, since the client cannot get through the quiet case.";

/// Put your own client, in any language, through the retry contract
///
/// The command is started once for each operation, with no shell. It should POST
/// {"title": RETRYLAB_TITLE} to RETRYLAB_URL, retrying as it sees fit, and exit with 0 only if it
/// was told done. RETRYLAB_OPERATION identifies the operation. The three are environment variables,
/// and also replace {title}, {url} and {operation} in the arguments.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  retrylab grade -- python3 client.py
  retrylab grade --json -- node client.js
  retrylab grade -- curl -fsS --retry 2 --json '{"title": "{title}"}' '{url}'"#)]
pub(crate) struct Args {
    /// The client's program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
    /// How long the client may take over one operation
    #[arg(long, value_name = "DURATION", default_value = "20s", value_parser = Span::parse)]
    timeout: Span,
    #[command(flatten)]
    lost: LostArgument,
    /// Print the grade as JSON
    #[arg(long)]
    json: bool,
}

/// A case, and what it showed unless it was not run.
type Graded = (Case, Option<Trial>);

impl Args {
    pub(super) fn run(self) -> Result<Conclusion> {
        let grader = Grader { command: self.command.clone(), time_limit: self.timeout, lost: self.lost.lost };
        let graded = live::run(async {
            let interruption = tui::interruption().map_err(Error::new)?;
            tokio::select! {
                graded = self.grade(&grader) => graded,
                () = interruption => Err(Error::new("interrupted")),
            }
        })?;
        let report = Report::new(&graded);
        if self.json {
            output::print_json(&report)?;
        } else {
            output::print_phrases(&conclusion(&graded, grader.lost))?;
        }
        Ok(Conclusion::from_holds(report.passed))
    }

    async fn grade(&self, grader: &Grader) -> Result<Vec<Graded>> {
        let mut graded = Vec::new();
        let mut is_hopeless = false;
        for &case in Case::ALL {
            let trial = if is_hopeless { None } else { Some(grader.try_case(case).await?) };
            is_hopeless |= trial.as_ref().and_then(|trial| trial.failure).is_some_and(|it| it.is_hopeless_in(case));
            if !self.json {
                output::print_phrases(&progress(case, trial.as_ref()))?;
            }
            graded.push((case, trial));
        }
        Ok(graded)
    }
}

fn passed(trial: Option<&Trial>) -> bool {
    trial.is_some_and(|trial| trial.failure.is_none())
}

fn progress(case: Case, trial: Option<&Trial>) -> Vec<Phrase> {
    let (tone, mark) = match trial {
        None => (Tone::Faint, "skip"),
        Some(_) if passed(trial) => (Tone::Good, "pass"),
        Some(_) if case.is_required() => (Tone::Bad, "FAIL"),
        Some(_) => (Tone::Caution, "miss"),
    };
    let line = Phrase::new(tone, mark).then(Tone::Strong, format!("  {case:19}")).then(Tone::Plain, case.rule());
    if case.is_required() {
        return vec![line];
    }
    vec![Phrase::default(), Phrase::new(Tone::Faint, "A further level, not needed to pass:"), line]
}

/// Each kind of failure in full, once, and then the grade.
fn conclusion(graded: &[Graded], lost: Lost) -> Vec<Phrase> {
    let required: Vec<_> = graded.iter().filter(|(case, _)| case.is_required()).collect();
    let passes = required.iter().filter(|(_, trial)| passed(trial.as_ref())).count();
    let has_passed = passes == required.len();
    // The further level can wait until the rest is right.
    let due = graded.iter().filter(|(case, _)| case.is_required() || has_passed);
    let failures: Vec<_> =
        due.filter_map(|(case, trial)| Some((*case, trial.as_ref()?, trial.as_ref()?.failure?))).collect();
    let mut lines = Vec::new();
    for (case, trial, failure) in &failures {
        let alike = failures.iter().filter(|(.., other)| discriminant(other) == discriminant(failure));
        let alike: Vec<_> = alike.map(|(case, ..)| *case).collect();
        if alike[0] == *case {
            lines.extend(explanation(&alike, failure));
            lines.extend(evidence(trial));
        }
    }
    let grade = if has_passed { Phrase::new(Tone::Good, "Passed") } else { Phrase::new(Tone::Bad, "Failed") };
    lines.push(Phrase::default());
    lines.push(grade.then(Tone::Plain, format!(": right in {passes} of {}.", counted(required.len(), "case"))));
    if has_passed && lost == Lost::Close {
        lines.push(Phrase::new(Tone::Faint, "Its timeout was not tested: --lost hang does that."));
    }
    lines
}

/// The cause, for the first of the `cases` that share it.
fn explanation(cases: &[Case], failure: &Failure) -> Vec<Phrase> {
    let mut text = failure.to_string();
    if cases.len() > 1 {
        text += &format!(" The same mistake fails {}.", listed(&cases[1..], "and"));
    }
    let heading = Phrase::new(Tone::Strong, format!("{:─<WIDTH$}", format!("── {} ", cases[0])));
    [Phrase::default(), heading].into_iter().chain(wrap(&text, WIDTH).into_iter().map(Phrase::plain)).collect()
}

fn evidence(Trial { trace, exit, .. }: &Trial) -> Vec<Phrase> {
    const REQUESTS_SHOWN: usize = 6;
    const LINES_QUOTED: usize = 5;

    let mut lines = Vec::new();
    let requests = trace.counts()[Count::Requests] as usize;
    if requests > 0 {
        let shown = trace.only(|request| request.index() < REQUESTS_SHOWN);
        let keys: Vec<_> = shown.keys_sent().map(|key| quote(&key)).collect();
        lines.push(Phrase::default());
        if requests > REQUESTS_SHOWN {
            lines.push(Phrase::new(Tone::Faint, format!("The first {REQUESTS_SHOWN} of its {requests} requests:")));
        }
        lines
            .push(Phrase::new(Tone::Faint, "keys sent").then(Tone::Plain, if keys.is_empty() { "  none" } else { "" }));
        lines.extend(keys.iter().map(|key| Phrase::plain(format!("  {key}"))));
        lines.push(Phrase::default());
        lines.extend(timelines_as_text(&TimelineView::of(Arc::new(shown))));
    }
    let said: Vec<_> = exit.last_words.split(['\r', '\n']).filter(|line| !line.trim().is_empty()).collect();
    if !said.is_empty() {
        lines.extend([Phrase::default(), Phrase::new(Tone::Faint, "its standard error ends")]);
        let last = &said[said.len().saturating_sub(LINES_QUOTED)..];
        lines.extend(last.iter().map(|line| Phrase::plain(format!("  {line}")).cut(2 * WIDTH)));
    }
    lines
}

/// These field names are a promise.
#[derive(Serialize)]
struct Report {
    format: u32,
    passed: bool,
    cases: Vec<Entry>,
    further: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    name: Case,
    passed: bool,
    skipped: bool,
    requests: u64,
    stored: u64,
    keys: Vec<String>,
    why: String,
}

impl Report {
    fn new(graded: &[Graded]) -> Self {
        let (cases, further): (Vec<_>, _) = graded.iter().map(Entry::new).partition(|entry| entry.name.is_required());
        Self { format: JSON_FORMAT, passed: cases.iter().all(|entry| entry.passed), cases, further }
    }
}

impl Entry {
    fn new((case, trial): &Graded) -> Self {
        let count = |count| trial.as_ref().map_or(0, |trial| trial.trace.counts()[count]);
        Self {
            name: *case,
            passed: passed(trial.as_ref()),
            skipped: trial.is_none(),
            requests: count(Count::Requests),
            stored: count(Count::Stored),
            keys: trial.iter().flat_map(|trial| trial.trace.keys_sent()).map(String::from).collect(),
            why: match trial.as_ref().map(|trial| trial.failure) {
                None => NOT_RUN.to_owned(),
                Some(None) => case.rule().to_owned(),
                Some(Some(failure)) => failure.to_string(),
            },
        }
    }
}
