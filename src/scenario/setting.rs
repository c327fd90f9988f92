//! One row of the settings table: a name over a typed field.

use std::fmt;

use super::Scenario;
use super::idle::Reason;
use super::settings::Settings;
use super::syntax::{Shape, Syntax};
use super::table::SETTINGS;
use crate::direction::Direction;
use crate::error::{Error, Result};
use crate::input::{fold, unknown};
use crate::text::quote;

pub(crate) struct Setting {
    /// `section.name`, as `--set` takes it.
    pub name: &'static str,
    /// What the settings pane calls it.
    pub label: &'static str,
    pub help: &'static str,
    pub(super) field: &'static dyn Access,
    pub(super) idle: fn(&Scenario) -> Option<Reason>,
}

impl Setting {
    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        SETTINGS.iter()
    }

    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        let folded = fold(name);
        Self::all().find(|setting| setting.name == folded).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(|setting| setting.name).collect();
            unknown("setting", name, &names)
        })
    }

    /// The setting that the whole product turns on.
    pub(crate) fn key() -> &'static Self {
        Self::named("client.key").expect("the table has it")
    }

    pub(crate) fn section(&self) -> &'static str {
        self.name.split_once('.').map_or("", |(section, _)| section)
    }

    pub(crate) fn is_about_faults(&self) -> bool {
        self.section() == "faults"
    }

    /// Its name within its section.
    pub(crate) fn short_name(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(_, name)| name)
    }

    pub(crate) fn shape(&self) -> Shape {
        self.field.shape()
    }

    /// Its value, as `--set` takes it.
    pub(crate) fn show(&self, settings: &Settings) -> String {
        self.field.show(settings)
    }

    pub(crate) fn default_value(&self) -> String {
        self.show(&Settings::default())
    }

    /// The values allowed, in words.
    pub(crate) fn values(&self) -> String {
        self.field.describe()
    }

    /// Every choice, or for an amount some round values.
    pub(crate) fn ladder(&self) -> Vec<String> {
        self.field.ladder()
    }

    /// The change that moves it one rung along its ladder.
    pub(crate) fn stepped(&'static self, settings: &Settings, direction: Direction) -> Assignment {
        Assignment { setting: self, value: self.field.neighbour(settings, direction) }
    }

    /// Its present value, as a change that can be made to another scenario.
    pub(crate) fn assignment(&'static self, settings: &Settings) -> Assignment {
        Assignment { setting: self, value: self.show(settings) }
    }

    /// The change that gives it the value `text`, if it can take that value.
    pub(crate) fn assign(&'static self, text: &str) -> Result<Assignment> {
        let mut scratch = Settings::default();
        self.field.set(&mut scratch, text)?;
        Ok(self.assignment(&scratch))
    }

    /// Why it has no effect under the scenario's other settings, if it has none.
    pub(crate) fn idle(&self, scenario: &Scenario) -> Option<Reason> {
        (self.idle)(scenario)
    }

    /// What it means, after the reason that it has no effect if it has none.
    pub(crate) fn explain(&self, scenario: &Scenario) -> String {
        let idle = self.idle(scenario).map(|reason| format!("No effect now, because {reason}. "));
        format!("{}{}", idle.unwrap_or_default(), self.help)
    }
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Setting {}

impl fmt::Debug for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name)
    }
}

/// A setting with a value that it is known to accept. `Display` gives the value of `--set`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Assignment {
    pub setting: &'static Setting,
    value: String,
}

impl Assignment {
    /// Reads `client.key=per-call`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (name, value) = text
            .split_once('=')
            .ok_or_else(|| Error::new(format!("{} is not NAME=VALUE, as in client.key=per-call", quote(text))))?;
        let setting = Setting::named(name)?;
        if value.contains('=') {
            return Err(Error::new(format!("{} is more than one setting: give each a flag of its own", quote(text))));
        }
        // People copy values from a file, quotes and brackets included.
        setting.assign(&value.replace(['"', '\'', '[', ']'], "")).map_err(|error| error.during(setting.name))
    }

    pub(crate) fn value(&self) -> &str {
        &self.value
    }

    pub(super) fn apply(&self, settings: &mut Settings) {
        self.setting.field.set(settings, &self.value).expect("a shown value reads back");
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.setting.name, self.value)
    }
}

/// A [`Field`] with its type erased, so that one table can hold them all.
pub(super) trait Access: Sync {
    fn shape(&self) -> Shape;
    fn set(&self, settings: &mut Settings, text: &str) -> Result<()>;
    fn show(&self, settings: &Settings) -> String;
    fn describe(&self) -> String;
    fn ladder(&self) -> Vec<String>;
    fn neighbour(&self, settings: &Settings, direction: Direction) -> String;
}

pub(super) struct Field<S: Syntax> {
    pub syntax: S,
    pub get: fn(&Settings) -> S::Value,
    pub set: fn(&mut Settings, S::Value),
}

impl<S: Syntax> Access for Field<S> {
    fn shape(&self) -> Shape {
        S::SHAPE
    }

    fn set(&self, settings: &mut Settings, text: &str) -> Result<()> {
        self.syntax.parse(text).map(|value| (self.set)(settings, value))
    }

    fn show(&self, settings: &Settings) -> String {
        self.syntax.show((self.get)(settings))
    }

    fn describe(&self) -> String {
        self.syntax.describe()
    }

    fn ladder(&self) -> Vec<String> {
        self.syntax.ladder().into_iter().map(|value| self.syntax.show(value)).collect()
    }

    fn neighbour(&self, settings: &Settings, direction: Direction) -> String {
        let (value, ladder) = ((self.get)(settings), self.syntax.ladder());
        let (next, far_end) = match direction {
            Direction::Forward => (ladder.iter().find(|rung| **rung > value), ladder.first()),
            Direction::Back => (ladder.iter().rfind(|rung| **rung < value), ladder.last()),
        };
        let wrapped = far_end.filter(|_| S::SHAPE != Shape::Amount);
        self.syntax.show(*next.or(wrapped).unwrap_or(&value))
    }
}
