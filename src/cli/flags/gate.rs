//! The flags that `proxy`, `grade` and `grade-server` share, and the printing of their report.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::input::{Set, SizeLimit, Word};
use crate::base::text::{secrets, shell};
use crate::cli::ExitStatus;
use crate::engine::scenario::Span;
use crate::live::grade::report::{CaseReport, Cause, Report, Verdict};
use crate::os::files::{self, save};
use crate::os::output;

const FLAGS_LIMIT: SizeLimit = SizeLimit { of: "a file of flags", mebibytes: 1 };
const JUNIT_LIMIT: SizeLimit = SizeLimit { of: "a JUnit report", mebibytes: 64 };

#[derive(clap::Args)]
#[command(next_help_heading = "Cases and the report", args_override_self = true)]
pub(crate) struct GateFlags {
    /// Try only these cases, with commas between them
    #[arg(long, value_name = "CASES", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Leave these cases out
    #[arg(long, value_name = "CASES", value_delimiter = ',')]
    pub skip: Vec<String>,
    /// Report failures with these causes as skipped, as in gave-up
    #[arg(long, value_name = "CAUSES", value_parser = Set::<Cause>::parse)]
    accept: Vec<Set<Cause>>,
    /// How long to hold a request, or to wait for one
    #[arg(long, value_name = "DURATION", value_parser = Span::parse)]
    pub patience: Option<Span>,
    /// Print the report as JSON
    #[arg(long)]
    pub json: bool,
    /// Also write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Read more flags, and a command after --, from this file
    #[arg(long, value_name = "FILE")]
    flags: Option<PathBuf>,
}

impl GateFlags {
    /// The cases that `--only` and `--skip` leave.
    pub(crate) fn cases<W: Word>(&self) -> Result<Set<W>> {
        let read = |flag, names: &[String]| Set::parse(&names.join(",")).map_err(|error| error.during(flag));
        let named = if self.only.is_empty() { Set::ALL } else { read("--only", &self.only)? };
        let cases = named.minus(read("--skip", &self.skip)?);
        if cases.is_empty() { Err(Error::new("--only and --skip leave no case to try")) } else { Ok(cases) }
    }

    /// The first of these flags that asks for a report, for `proxy` to refuse when it has no command.
    pub(crate) fn report_flag(&self) -> Option<&'static str> {
        let given = [
            ("--only", !self.only.is_empty()),
            ("--skip", !self.skip.is_empty()),
            ("--accept", !self.accept.is_empty()),
            ("--json", self.json),
            ("--junit", self.junit.is_some()),
        ];
        given.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }

    /// Call this before anything else can fail. `command` is the subcommand's name.
    pub(crate) fn start(&self, command: &'static str) -> Result<Report> {
        self.junit.iter().try_for_each(|path| start_junit(path, command))?;
        Ok(Report::new(command, self.accept.iter().copied().fold(Set::EMPTY, Set::union), !self.json))
    }

    pub(crate) fn finish(&self, report: &Report) -> Result<ExitStatus> {
        report.require_tried()?;
        if self.json {
            output::print_json(&report.json())?;
        } else {
            output::print_phrases(&report.conclusion())?;
        }
        if let Some(path) = &self.junit {
            save::replace(path, &report.junit())?;
        }
        Ok(ExitStatus::success_if(report.passed()))
    }
}

/// If this run stops early, CI must not find the report of an earlier run.
fn start_junit(path: &Path, command: &'static str) -> Result<()> {
    save::check(path)?;
    let is_report = |text: &str| text.trim().is_empty() || text.contains("<testsuite");
    if path.is_file() && !files::read(path, JUNIT_LIMIT).is_ok_and(|old| is_report(&old.text)) {
        return Err(Error::new(format!("--junit: {} is not a JUnit report, so it is not replaced", path.display())));
    }
    let mut unfinished = Report::new(command, Set::EMPTY, false);
    unfinished.add(CaseReport::new("run", Verdict::NotJudged, "The run did not finish. Its log says why."))?;
    save::replace(path, &unfinished.junit())
}

/// Does the same for a command line that was refused, and so has no parsed flags.
pub(crate) fn replace_old_junit(arguments: &[OsString]) {
    let is_command = |name: &&str| arguments.get(1).is_some_and(|word| word == name);
    let Some(command) = ["proxy", "grade", "grade-server"].into_iter().find(is_command) else { return };
    for pair in arguments.windows(2).take_while(|pair| pair[1] != "--") {
        let joined = pair[1].to_str().and_then(|word| word.strip_prefix("--junit=")).map(Path::new);
        if let Some(path) = joined.or((pair[0] == "--junit").then(|| Path::new(&pair[1]))).filter(|it| it.is_file()) {
            // The refusal is the error to report.
            let _ = start_junit(path, command);
        }
    }
}

/// The program's arguments, with the words of the file that `--flags` names.
///
/// The file's flags come first and its command last, so that the command line can override both.
pub(crate) fn with_flags_file(program: clap::Command, typed: &[OsString]) -> Result<Vec<OsString>> {
    if !typed.iter().any(|word| word.as_encoded_bytes().starts_with(b"--flags")) {
        return Ok(typed.to_vec());
    }
    let matches = program.ignore_errors(true).try_get_matches_from(typed).unwrap_or_default();
    let Some((_, matches)) = matches.subcommand() else { return Ok(typed.to_vec()) };
    let Ok(Some(path)) = matches.try_get_one::<PathBuf>("flags") else { return Ok(typed.to_vec()) };
    if typed.iter().take_while(|word| *word != "--").filter(|word| is_flags(&word.to_string_lossy())).count() > 1 {
        return Err(Error::new("--flags can be given only once"));
    }
    let words = read_words(path).map_err(|error| error.during("--flags"))?;
    let (flags, command) = words.split_at(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    if flags.iter().any(|word| is_flags(word)) {
        return Err(Error::new(format!("--flags: {} cannot name another file of flags", path.display())));
    }
    let has_command = matches.try_contains_id("command").unwrap_or(false);
    let command = if has_command { &[] } else { command };
    let (start, rest) = typed.split_at(2);
    let from_file = |words: &[String]| words.iter().map(OsString::from).collect::<Vec<_>>();
    Ok([start, &from_file(flags), rest, &from_file(command)].concat())
}

fn is_flags(word: &str) -> bool {
    word == "--flags" || word.starts_with("--flags=")
}

/// Splits a file as a POSIX shell would, with comments but with no variables. No error quotes it: it may hold a secret.
fn read_words(path: &Path) -> Result<Vec<String>> {
    let file = files::read(path, FLAGS_LIMIT)?;
    // Otherwise a backslash that ends a line would be read as an empty word.
    let text = file.text.replace("\r\n", "\n").replace(" \\\n", " \n");
    let words = shell::split(&text).ok_or_else(|| Error::new(format!("a quote in {} is not closed", file.name)))?;
    secrets::learn_command(&words);
    if words.first().is_some_and(|word| !word.starts_with('-')) {
        return Err(Error::new(format!("{} must start with a flag, or with -- and then a command", file.name)));
    }
    Ok(words)
}
