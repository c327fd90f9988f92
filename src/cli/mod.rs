//! The command line. Each command has a file that parses, calls and prints.

mod audit;
mod check;
mod completions;
mod exam;
mod export;
mod flags;
mod force;
mod grade;
mod grade_server;
mod help;
mod layout;
mod learn;
mod lessons;
mod play;
mod practice;
mod proxy;
mod puzzles;
mod rows;
mod run;
mod scenarios;
mod serve;
mod settings;
mod sweep;

use std::error::Error as _;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::flags::display::Display;
use crate::base::error::{Error, Result};
use crate::base::text::{escape, secrets};
use crate::os::output;

#[derive(Parser)]
#[command(version, about, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    display: Display,
}

const EXAMPLES: &str = "\
Examples:
  retrylab                    the course and the sandbox
  retrylab play               watch one task get stored twice
  retrylab check lost-reply   find the fault that a design cannot survive

Each command has a --help of its own.
Exit status: 0; 1 when the thing checked does not hold; 2 for bad input.";

#[derive(Subcommand)]
enum Command {
    Learn(learn::Args),
    Puzzles(puzzles::Args),
    Exam(exam::Args),
    Lessons(lessons::Args),
    Play(play::Args),
    Run(run::Args),
    Check(check::Args),
    Sweep(sweep::Args),
    Export(export::Args),
    Serve(serve::Args),
    Proxy(Box<proxy::Args>),
    Grade(grade::Args),
    GradeServer(Box<grade_server::Args>),
    Practice(practice::Args),
    Audit(audit::Args),
    Scenarios(scenarios::Args),
    Settings(settings::Args),
    Completions(completions::Args),
}

/// How a command ended, if its input was good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ExitStatus {
    Success,
    Failure,
}

impl ExitStatus {
    fn success_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Failure }
    }
}

impl Command {
    /// The others print only scenarios and lessons, which must come out exactly as they were written.
    fn handles_secrets(&self) -> bool {
        match self {
            Self::Serve(_)
            | Self::Proxy(_)
            | Self::Grade(_)
            | Self::GradeServer(_)
            | Self::Practice(_)
            | Self::Audit(_) => true,
            Self::Learn(_)
            | Self::Puzzles(_)
            | Self::Exam(_)
            | Self::Lessons(_)
            | Self::Play(_)
            | Self::Run(_)
            | Self::Check(_)
            | Self::Sweep(_)
            | Self::Export(_)
            | Self::Scenarios(_)
            | Self::Settings(_)
            | Self::Completions(_) => false,
        }
    }

    fn run(self) -> Result<ExitStatus> {
        match self {
            Self::Learn(args) => args.run(),
            Self::Puzzles(args) => args.run(),
            Self::Exam(args) => args.run(),
            Self::Lessons(args) => args.run(),
            Self::Play(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Sweep(args) => args.run(),
            Self::Export(args) => args.run(),
            Self::Serve(args) => args.run(),
            Self::Proxy(args) => args.run(),
            Self::Grade(args) => args.run(),
            Self::GradeServer(args) => args.run(),
            Self::Practice(args) => args.run(),
            Self::Audit(args) => args.run(),
            Self::Scenarios(args) => args.run(),
            Self::Settings(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}

impl Cli {
    /// A flag's bad value is reported as any other bad input is. Clap would print it back unescaped.
    fn read() -> Result<Self> {
        let arguments = flags::display::after_command(&Self::command(), std::env::args_os().collect());
        let arguments = flags::gate::with_flags_file(Self::command(), &arguments)
            .inspect_err(|_| flags::gate::replace_old_junit(&arguments))?;
        let matches = help::grouped(Self::command()).try_get_matches_from(&arguments);
        matches.and_then(|matches| Self::from_arg_matches(&matches)).map_err(|refusal| {
            learn_secrets();
            if refusal.use_stderr() {
                flags::gate::replace_old_junit(&arguments);
            }
            let cause = refusal.source().and_then(|cause| cause.downcast_ref::<Error>());
            match (cause, refusal.get(ContextKind::InvalidArg)) {
                (Some(cause), Some(ContextValue::String(usage))) => {
                    cause.clone().during(usage.split_once(' ').map_or(usage.as_str(), |(flag, _)| flag))
                }
                _ if refusal.use_stderr() => {
                    let lines: Vec<_> = refusal.to_string().lines().map(|line| escape(line).into_owned()).collect();
                    output::remark(lines.join("\n"));
                    std::process::exit(refusal.exit_code())
                }
                _ => refusal.exit(),
            }
        })
    }

    fn run(self) -> Result<ExitStatus> {
        if self.command.as_ref().is_some_and(Command::handles_secrets) {
            learn_secrets();
        }
        match self.command {
            Some(command) => command.run(),
            None => learn::home(self.display),
        }
    }
}

/// From now on, nothing that is printed or saved shows a secret from the arguments or the environment.
fn learn_secrets() {
    for (name, value) in std::env::vars_os() {
        secrets::learn_variable(&name.to_string_lossy(), &value.to_string_lossy());
    }
    secrets::learn_command(&std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect::<Vec<_>>());
}

/// Runs the `retrylab` program with this process's arguments.
pub fn main() -> ExitCode {
    crate::os::files::save::survive_size_limits();
    match Cli::read().and_then(Cli::run) {
        Ok(ExitStatus::Success) => ExitCode::SUCCESS,
        Ok(ExitStatus::Failure) => ExitCode::from(1),
        Err(error) => {
            output::report(&error);
            ExitCode::from(2)
        }
    }
}

/// The sandbox that a `play` command line opens.
#[cfg(test)]
pub(crate) fn sandbox_for(command_line: &[String]) -> crate::app::App {
    match Cli::parse_from(command_line).command {
        Some(Command::Play(args)) => args.app().unwrap(),
        _ => panic!("not a play command: {command_line:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_subcommands(command: &clap::Command) -> Vec<&clap::Command> {
        [command].into_iter().chain(command.get_subcommands().flat_map(with_subcommands)).collect()
    }

    #[test]
    fn every_command_has_examples_and_every_example_parses() {
        for command in with_subcommands(&Cli::command()) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  retrylab")).collect();
            assert!(!examples.is_empty(), "{} has no examples", command.get_name());
            for example in examples {
                // A remark or a redirection may follow.
                let line = example.trim().split("  ").next().unwrap().split(['>', '|']).next().unwrap();
                if let Err(error) = Cli::try_parse_from(shlex::split(line).unwrap()) {
                    panic!("{example}\n{error}");
                }
            }
        }
    }
}
