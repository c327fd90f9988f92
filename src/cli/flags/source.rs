//! The arguments of every command that takes a scenario.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::engine::scenario::{Assignment, Scenario, ScriptLine, Setting, Sides, Source};
use crate::engine::trace::{Fact, Trace};
use crate::os::files::open;
use crate::os::interpreter::open_program;
use crate::os::output;

pub(crate) const SOURCE_HELP: &str =
    "A scenario file or a trace, - for standard input, or a name from `retrylab scenarios`";

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Changing the scenario")]
pub(crate) struct ChangeFlags {
    /// The seed for everything random
    #[arg(long, value_name = "N", value_parser = Scenario::parse_seed)]
    seed: Option<u64>,
    /// Change a setting, as in client.key=per-attempt (see `retrylab settings`). Repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = Assignment::parse)]
    set: Vec<Assignment>,
    /// Place a fault, as in 1.2=lose-reply, all.1=slow-write:45s or, on a step, 1.charge.2=reject
    #[arg(long, value_name = "OP.REQUEST=FAULT")]
    fault: Vec<String>,
}

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Changing the scenario")]
pub(crate) struct Versus {
    /// Run this Python or JavaScript file as the client, in place of the client's and the workflow's settings
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,
    /// Add a side B that runs this file
    #[arg(long, value_name = "FILE", requires = "program")]
    versus_program: Option<PathBuf>,
    /// Add a side B that differs by this setting. Repeat it for several
    #[arg(long, value_name = "NAME=VALUE", value_parser = Assignment::parse)]
    versus: Vec<Assignment>,
    /// Caption the sides in your own words, as in Before,After
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = parse_label)]
    labels: Vec<Assignment>,
}

fn parse_label(text: &str) -> Result<Assignment> {
    Setting::NAMES_SIDE.assign(text)
}

impl ChangeFlags {
    pub(crate) fn is_empty(&self) -> bool {
        self.seed.is_none() && self.set.is_empty() && self.fault.is_empty()
    }

    pub(crate) fn apply(&self, original: &Scenario) -> Result<Scenario> {
        self.apply_with(original, ScriptLine::parse)
    }

    /// For a command that has its own way to name a request.
    pub(crate) fn apply_with(
        &self,
        original: &Scenario,
        parse_fault: fn(&str) -> Result<ScriptLine>,
    ) -> Result<Scenario> {
        let mut scenario = original.clone();
        if let Some(seed) = self.seed {
            scenario.reseed(seed);
        }
        for assignment in &self.set {
            scenario.try_set(assignment).map_err(|error| error.during("--set"))?;
        }
        for text in &self.fault {
            parse_fault(text).and_then(|line| scenario.place(line)).map_err(|error| error.during("--fault"))?;
        }
        Ok(scenario)
    }
}

impl Versus {
    pub(crate) fn is_empty(&self) -> bool {
        self.versus.is_empty() && self.versus_program.is_none()
    }

    pub(crate) fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        self.program.iter().chain(&self.versus_program)
    }

    /// With the program, if one was given.
    pub(crate) fn attach(&self, scenario: &Scenario) -> Result<Scenario> {
        self.program.as_ref().map_or_else(|| Ok(scenario.clone()), |path| scenario.with_program(open_program(path)?))
    }

    pub(crate) fn apply(&self, a: Scenario) -> Result<Sides<Scenario>> {
        if self.is_empty() {
            return Ok(Sides::one(a));
        }
        let mut b = match &self.versus_program {
            Some(path) => a.with_program(open_program(path)?)?,
            None => a.clone(),
        };
        b.expect = None;
        for assignment in &self.versus {
            b.try_set(assignment).map_err(|error| error.during("--versus"))?;
        }
        Ok(Sides::two(a, b))
    }

    pub(crate) fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }

    pub(crate) fn label<T>(&self, sides: &mut Sides<T>, give: fn(&mut T, &Assignment)) -> Result<()> {
        let (given, wanted) = (self.labels.len(), sides.iter().count());
        if given > 0 && given != wanted {
            let advice = if given == 2 { ": add side B with --versus" } else { "" };
            let (given, wanted) = (counted(given, "label"), counted(wanted, "side"));
            return Err(Error::new(format!("--labels: {given} for {wanted}{advice}")));
        }
        for (side, label) in sides.values_mut().zip(&self.labels) {
            give(side, label);
        }
        Ok(())
    }
}

/// The run or runs that the arguments ask for. A trace is simulated again only if a flag changes it.
pub(crate) fn open_runs(argument: &Path, changes: &ChangeFlags, versus: &Versus) -> Result<(Source, Sides<Trace>)> {
    let (source, recorded) = open(argument)?;
    let mut traces = match recorded {
        Some(recorded) if changes.is_empty() && versus.is_empty() && versus.program.is_none() => recorded,
        recorded => {
            require_design(argument, recorded.as_ref())?;
            sides_of(&source, changes, versus)?.try_map(Trace::simulate)?
        }
    };
    versus.label(&mut traces, Trace::label)?;
    Ok((source, traces))
}

/// The scenario or scenarios that the arguments ask for. A trace of two runs gives both.
pub(crate) fn open_sides(argument: &Path, changes: &ChangeFlags, versus: &Versus) -> Result<(Source, Sides<Scenario>)> {
    let (source, recorded) = open(argument)?;
    require_design(argument, recorded.as_ref())?;
    let mut sides = sides_of(&source, changes, versus)?;
    versus.label(&mut sides, Scenario::set)?;
    Ok((source, sides))
}

fn sides_of(source: &Source, changes: &ChangeFlags, versus: &Versus) -> Result<Sides<Scenario>> {
    let mut sides = versus.apply(changes.apply(&versus.attach(&source.scenario)?)?)?;
    if let Some(b) = source.versus.as_ref().filter(|_| versus.is_empty()) {
        sides.b = Some(changes.apply(&versus.attach(b)?)?);
    }
    Ok(sides)
}

/// The scenario that an argument names. Of a trace, that is side A's.
pub(crate) fn open_scenario(argument: &Path) -> Result<Source> {
    let (source, recorded) = open(argument)?;
    require_design(argument, recorded.as_ref())?;
    if let Some(b) = &source.versus {
        let flags: String = b.settings_changed_from(&source.scenario).iter().map(|it| format!(" --set {it}")).collect();
        if !flags.is_empty() {
            output::warn(format_args!("only side A of this trace is read, and side B is that with{flags}"));
        }
    }
    Ok(source)
}

fn require_design(argument: &Path, recorded: Option<&Sides<Trace>>) -> Result<()> {
    if recorded.is_none_or(|recorded| recorded.values().all(|trace| trace.knows(Fact::Design))) {
        return Ok(());
    }
    let name = argument.display();
    Err(Error::new(format!("{name} records a real client, so it can be shown but not changed or simulated")))
}

pub(crate) fn warn_of_sides(sides: Sides<&Scenario>) {
    warn_of(&sides.map(Scenario::warnings));
    warn_of_idle_differences(sides);
}

pub(crate) fn warn_of_runs(traces: &Sides<Trace>) {
    warn_of(&traces.as_ref().map(Trace::warnings));
    warn_of_idle_differences(traces.as_ref().map(Trace::scenario));
}

/// Warns only of what has no effect on either side: the other may be why it was given.
pub(crate) fn warn_of(warnings: &Sides<Vec<String>>) {
    let on_both = |warning: &&String| warnings.b.as_ref().is_none_or(|b| b.contains(warning));
    warnings.a.iter().filter(on_both).for_each(output::warn);
}

/// Warns of a setting that side B was asked to differ by, and that has no effect there.
pub(crate) fn warn_of_idle_differences(sides: Sides<&Scenario>) {
    let Some(b) = sides.b else { return };
    for change in b.settings_changed_from(sides.a) {
        if let Some(reason) = change.scoped().idle(b) {
            output::warn(format_args!("on side B, {} has no effect, because {reason}", change.scoped()));
        }
    }
}
