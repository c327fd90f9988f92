//! Where a scenario came from, and the command line that makes a changed one again.

use std::path::{Path, PathBuf};

use super::builtin::{self, Builtin};
use super::{Scenario, ScriptLine, Sides};
use crate::error::{Error, Result};
use crate::input::unknown;
use crate::shell::shell_word;
use crate::text::is_obeyed;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    pub place: Place,
    /// As it was read, before any flag or key changed it.
    pub scenario: Scenario,
    /// Side B as it was read, which only a trace can hold.
    pub versus: Option<Scenario>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Builtin(&'static str),
    File(PathBuf),
    /// Standard input, a pipe or a lesson: nothing that a command could name.
    Nowhere,
}

impl Source {
    /// The built-in scenario that an argument names. `None` if it stands for something to read.
    pub(crate) fn unless_file(argument: &Path) -> Option<Result<Self>> {
        let is_bare_name = argument.extension().is_none() && argument.components().count() == 1;
        let is_readable = argument == Path::new("-") || (argument.exists() && !argument.is_dir());
        (is_bare_name && !is_readable).then(|| {
            Self::named(&argument.to_string_lossy()).map_err(|error| {
                Error::new(match argument.with_extension("toml") {
                    file if file.is_file() => format!("{error} The file here is {}.", file.display()),
                    _ => format!("{error} No file has that name either; `retrylab scenarios` lists them."),
                })
            })
        })
    }

    /// A scenario that was read from a file, a pipe or `-`.
    pub(crate) fn at(argument: &Path, scenario: Scenario) -> Self {
        let place = if is_read_once(argument) { Place::Nowhere } else { Place::File(argument.to_owned()) };
        Self { place, scenario, versus: None }
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
        builtin::named(name).map(Self::builtin).ok_or_else(|| Self::unknown_name(name))
    }

    pub(crate) fn unknown_name(name: &str) -> Error {
        unknown("scenario", name, &builtin::ALL.iter().map(|builtin| builtin.name).collect::<Vec<_>>())
    }

    pub(crate) fn builtin(builtin: &Builtin) -> Self {
        Self { place: Place::Builtin(builtin.name), scenario: builtin.scenario(), versus: None }
    }

    pub(crate) fn nowhere(scenario: Scenario) -> Self {
        Self { place: Place::Nowhere, scenario, versus: None }
    }

    /// The shell command `retrylab VERB …` that gives these scenarios. More flags may be appended.
    ///
    /// What no flag can say, such as other operations, is piped in as a file.
    pub(crate) fn command(&self, verb: &str, sides: Sides<&Scenario>) -> String {
        // No flag takes a trace's side B away.
        let flags = self.flags_for(sides.a).filter(|_| sides.is_pair() || self.versus.is_none());
        let mut command = match flags {
            Some(name) if sides == (Sides { a: &self.scenario, b: self.versus.as_ref() }) => {
                return format!("retrylab {verb} {}", name.concat());
            }
            Some(arguments) => format!("retrylab {verb} {}", arguments.join(" ")),
            None => {
                let file = Scenario { expect: None, ..sides.a.clone() }.to_toml();
                let lines: Vec<_> = file.lines().skip(1).filter(|line| !line.is_empty()).map(shell_word).collect();
                format!("printf '%s\\n' {} | retrylab {verb} -", lines.join(" "))
            }
        };
        if let Some(b) = sides.b {
            let mut differences = b.settings_changed_from(sides.a);
            if differences.is_empty() {
                // Any setting will do to ask for a side B that is just like A.
                differences.push(super::Setting::key().assignment(&b.settings));
            }
            command.extend(differences.iter().map(|change| format!(" --versus {}", shell_word(&change.to_string()))));
        }
        command
    }

    fn flags_for(&self, wanted: &Scenario) -> Option<Vec<String>> {
        let original = &self.scenario;
        let name = match &self.place {
            _ if wanted.operations != original.operations || wanted.check != original.check => return None,
            Place::Nowhere => return None,
            Place::Builtin(name) => (*name).to_owned(),
            Place::File(path) => match path.strip_prefix(".").unwrap_or(path).to_str()? {
                unprintable if unprintable.contains(is_obeyed) => return None,
                dashed if dashed.starts_with('-') => format!("./{dashed}"),
                name => name.to_owned(),
            },
        };
        let seed = (wanted.seed != original.seed).then(|| ("--seed", wanted.seed.to_string()));
        let settings = wanted.settings_changed_from(original).into_iter().map(|change| ("--set", change.to_string()));
        let faults = self.lines_to_place(&wanted.script)?.iter().map(|line| ("--fault", line.to_string()));
        let flags = seed
            .into_iter()
            .chain(settings)
            .chain(faults)
            .map(|(flag, value)| format!("{flag} {}", shell_word(&value)));
        Some([shell_word(&name)].into_iter().chain(flags).collect())
    }

    /// The fewest lines that turn the original script into `wanted`.
    fn lines_to_place<'a>(&self, wanted: &'a [ScriptLine]) -> Option<&'a [ScriptLine]> {
        (0..=wanted.len().min(self.scenario.script.len())).rev().map(|kept| wanted.split_at(kept)).find_map(
            |(kept, placed)| {
                let survives = |line: &&ScriptLine| placed.iter().all(|new| new.target != line.target);
                self.scenario.script.iter().filter(survives).eq(kept).then_some(placed)
            },
        )
    }
}

/// Whether another command would find something else there, or nothing.
fn is_read_once(argument: &Path) -> bool {
    // These name a descriptor of this process, even when a plain file stands behind it.
    let is_descriptor = ["-", "/dev/stdin"].map(Path::new).contains(&argument)
        || ["/dev/fd", "/proc"].iter().any(|folder| argument.starts_with(folder));
    is_descriptor || argument.metadata().is_ok_and(|found| !found.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Assignment;

    #[test]
    fn a_command_says_only_what_changed() {
        let source = Source::builtin(builtin::DEMO);
        let mut a = source.scenario.clone();
        a.reseed(9);
        a.set(&Assignment::parse("client.attempts=4").unwrap());
        a.place(ScriptLine::parse("1.2=slow-write:45s").unwrap()).unwrap();
        let mut b = a.clone();
        b.set(&Assignment::parse("client.key=none").unwrap());
        assert_eq!(
            source.command("play", Sides::two(&a, &b)),
            "retrylab play lost-reply --seed 9 --set client.attempts=4 --fault 1.2=slow-write:45s --versus client.key=none"
        );
    }

    #[test]
    fn a_trace_of_two_sides_is_named_only_where_two_are_wanted() {
        let Sides { a, b } = builtin::DEMO.sides();
        let source = Source { versus: b.clone(), ..Source::at(Path::new("pair.json"), a.clone()) };
        assert_eq!(source.command("play", Sides { a: &a, b: b.as_ref() }), "retrylab play pair.json");
        assert!(source.command("play", Sides::one(&a)).ends_with("| retrylab play -"));
    }

    #[test]
    fn what_has_no_name_is_piped_in() {
        let scenario = Scenario { seed: 4, ..Scenario::default() };
        let command = Source::nowhere(scenario.clone()).command("run", Sides::one(&scenario));
        assert_eq!(command, r"printf '%s\n' 'seed = 4' | retrylab run -");
    }
}
