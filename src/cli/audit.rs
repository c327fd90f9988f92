//! `retrylab audit`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::force::Force;
use super::layout::{hanging, page, paragraph};
use crate::base::error::Result;
use crate::base::text::shell::shell_word;
use crate::base::text::{counted, escape, pad, width};
use crate::cli::ExitStatus;
use crate::engine::scenario::{self, Scenario};
use crate::engine::trace::JSON_FORMAT;
use crate::live::audit::{self, Audit, ToolList, ToolReport};
use crate::os::files;
use crate::os::files::save::{self, Content, Destination};
use crate::os::output::{self, BAD, CAUTION, GOOD, STRONG};

const UNTESTED: &str = "Each \"yes\" is the tool's own claim, and this audit has not tested it. To test a claim, call \
                        the tool through `retrylab proxy`, which loses replies and finds duplicates.";
const WHERE_TO_TAG: &str = "Put an x-retry-policy in an MCP tool's `_meta`, or at the top of any other tool's input \
                            schema. For Gemini, give that schema as `parametersJsonSchema`.";
const JOINED: &str = "The pages were read as one list. A page does not say which page came before it, so check that \
                      you gave all of them.";

/// Sort an agent's tools by whether they claim a retry is safe
///
/// It reads tool lists from MCP, OpenAI, Anthropic, Gemini and Bedrock. A tool's class comes from its
/// x-retry-policy or its MCP annotations, and never from its name. It exits with 1 if a tool has a
/// finding, or if the list has more pages.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  retrylab audit tools.json
  retrylab audit page-1.json page-2.json --json
  retrylab audit tools.json --scenario tools.toml")]
pub(crate) struct Args {
    /// Files of JSON or server-sent events, with a list's pages in order; or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Print the audit as JSON
    #[arg(long)]
    json: bool,
    /// Also write the tools as a scenario, to compare retrying every tool with retrying by tag
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

impl Args {
    pub(super) fn run(self) -> Result<ExitStatus> {
        let documents = self.files.iter().map(|file| files::read(file, audit::FILE_LIMIT));
        let list = ToolList::parse(&documents.collect::<Result<Vec<_>>>()?)?;
        let audit = list.audit();
        let saved = self.scenario.as_deref().map(|path| self.save_scenario(path, &audit)).transpose()?;
        if self.json {
            output::print_json(&as_json(&audit))?;
        } else {
            output::print(page(
                [table(&audit.tools), summary(&audit)].into_iter().chain(notes(&audit).map(|it| paragraph(&it))),
            ))?;
        }
        if let Some(path) = saved {
            output::remark(how_to_watch(&path, &audit.tools));
        }
        Ok(ExitStatus::success_if(audit.passes()))
    }

    fn save_scenario(&self, path: &Path, audit: &Audit) -> Result<PathBuf> {
        self.files.iter().try_for_each(|source| save::check_apart(path, source))?;
        let text = audit::scenario(audit)?.to_toml();
        scenario::FILE_LIMIT.admit("the scenario for this list", text.len())?;
        Destination::new(path, Content::Toml, self.force)?.write(text)
    }
}

fn how_to_watch(scenario: &Path, tools: &[ToolReport]) -> String {
    let play = format!("retrylab play {} --versus client.obey-tags=true", shell_word(&scenario.to_string_lossy()));
    let mut text = format!("\nTo compare retrying every tool with retrying by tag:\n  {play}");
    if tools.len() > Scenario::MAX_FOLLOWED {
        // The two sides differ only on a tool that must not be retried.
        let example = tools.iter().position(|report| !report.retry).unwrap_or(0) + 1;
        let numbered: Vec<_> =
            (1..).zip(tools).map(|(number, it)| format!("{number}:{}", escape(&it.tool.name))).collect();
        text += &format!(
            "\nMore than {} tools play as charts. To watch one tool, give its number:\n  {play} --operation {example}\n\n{}",
            Scenario::MAX_FOLLOWED,
            hanging("  ", &numbered.join("  ")).trim_end(),
        );
    }
    text
}

fn table(tools: &[ToolReport]) -> String {
    const HEADING: &str = "TOOL";
    const WIDEST: usize = 56;

    let widest = tools.iter().map(|report| width(&escape(&report.tool.name))).max();
    let columns = widest.unwrap_or(0).clamp(HEADING.len(), WIDEST);
    let mut text = format!("{STRONG}{HEADING:columns$}  CLASS       RETRY{STRONG:#}\n");
    for report @ ToolReport { tool, findings, .. } in tools {
        let answer = match report.claim() {
            Some(claim) => format!("{GOOD}yes{GOOD:#}, says its {claim}"),
            None => format!("{BAD}no{BAD:#}"),
        };
        text += &format!("{}  {:10}  {answer}\n", pad(&escape(&tool.name), columns), report.class());
        text.extend(findings.iter().map(|finding| hanging(&format!("  {CAUTION}!{CAUTION:#} "), &finding.to_string())));
    }
    text
}

fn summary(audit: &Audit) -> String {
    let retried = audit.tools.iter().filter(|report| report.retry).count();
    let findings: usize = audit.tools.iter().map(|report| report.findings.len()).sum();
    let partial = if audit.unfinished.is_some() { format!("{BAD}The list is partial.{BAD:#} ") } else { String::new() };
    let (tools, findings) = (counted(audit.tools.len(), "tool"), counted(findings, "finding"));
    format!("{partial}{retried} of {tools} may be retried; {findings}.\n")
}

/// What the audit could not see.
fn notes(audit: &Audit) -> impl Iterator<Item = String> {
    let missing_page = |file| {
        format!(
            "{} points to a next page, which is missing. Give all the pages, in order: `retrylab audit page-1.json page-2.json`.",
            escape(file)
        )
    };
    let has_claims = audit.tools.iter().any(|report| report.retry);
    let notes = [
        audit.unfinished.map(missing_page),
        audit.joins_pages.then(|| JOINED.into()),
        audit.has_untagged().then(|| WHERE_TO_TAG.into()),
        has_claims.then(|| UNTESTED.into()),
    ];
    notes.into_iter().flatten()
}

fn as_json(audit: &Audit) -> Value {
    let tool = |report: &ToolReport| {
        json!({
            "name": report.tool.name,
            "class": report.class(),
            "retry": report.retry,
            "claim": report.claim(),
            "findings": Value::from_iter(report.findings.iter().map(ToString::to_string)),
        })
    };
    json!({
        "format": JSON_FORMAT,
        "passed": audit.passes(),
        "partial": audit.unfinished.is_some(),
        "tools": Value::from_iter(audit.tools.iter().map(tool)),
        "notes": Value::from_iter(notes(audit)),
    })
}
