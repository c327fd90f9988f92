//! From a TOML file to a [`Scenario`].

use std::collections::BTreeSet;

use super::service::MAX_SERVICES;
use super::step::read_steps;
use super::syntax::{Shape, Switch, Syntax, Whole, whole_number};
use super::{
    Assignment, Criteria, FILE_LIMIT, FORMAT, MAX_OPERATIONS, MAX_SEED, MAX_TRIES, Name, Operation, OperationId,
    OperationKind, Scenario, ScriptLine, Section, Setting, Span, Tag, Target,
};
use crate::base::error::{Error, Result};
use crate::base::input::{Document, Node, Word, unknown};
use crate::base::text::{grouped, quote};

const OTHER_NAMES: [&str; 10] =
    ["format", "title", "seed", "noun", "operations", "steps", "services", "script", "expect", "check"];
/// What an operation leaves to its steps, if there are any.
const FIELDS_OF_STEPS: [&str; 6] = ["kind", "record", "service", "keyed", "tag", "max-attempts"];

impl Scenario {
    pub(crate) fn parse(document: &Document) -> Result<Self> {
        FILE_LIMIT.admit(&document.name, document.text.len())?;
        Self::read(&Node::root(document)?)
    }

    /// Reads a scenario from a table, which may be part of a larger file.
    pub(crate) fn read(table: &Node) -> Result<Self> {
        let entries = table.entries()?;
        let entry = |wanted: &str| entries.iter().find(|(name, _)| name == wanted).map(|(_, node)| node);
        // First, because a newer file may be full of names that are unknown here.
        if let Some(format) = entry("format") {
            format.parse(|text| check_format(text, FORMAT))?;
        }

        let steps = entry("steps").map(read_steps).transpose()?.unwrap_or_default();
        let mut scenario = Self { steps, ..Self::default() };
        for (name, node) in &entries {
            match name.as_str() {
                "title" => scenario.title = node.text()?,
                "seed" => scenario.seed = node.parse(Self::parse_seed)?,
                "noun" => scenario.noun = read_noun(node)?,
                "operations" => scenario.operations = read_operations(node, scenario.has_steps())?,
                _ if let Some(section) = Section::named(name) => scenario.read_section(section, node)?,
                "format" | "steps" => {}
                // These depend on the rest, and are read below.
                "services" | "script" | "check" | "expect" => {}
                _ => return Err(misplaced(name, node, &[&OTHER_NAMES[..], Section::NAMES].concat())),
            }
        }
        if let Some(table) = entry("services") {
            scenario.read_services(table)?;
        }
        if let Some(table) = entry("check") {
            scenario.check = read_check(table)?;
        }
        for node in entry("script").map(Node::tables).transpose()?.unwrap_or_default() {
            let line = scenario.read_script_line(&node)?;
            scenario.check_line(line).map_err(|error| node.error(error))?;
            scenario.script.push(line);
        }
        scenario.expect = entry("expect").map(|table| scenario.read_expect(table)).transpose()?;
        Ok(scenario)
    }

    fn read_section(&mut self, section: Section, table: &Node) -> Result<()> {
        for (name, node) in table.entries()? {
            self.set(&read_setting(section, &name, &node)?);
        }
        Ok(())
    }

    fn read_services(&mut self, tables: &Node) -> Result<()> {
        if tables.is_list() {
            return Err(tables.name_error("give each service a table under its name, as in [services.payments]"));
        }
        for (_, table) in tables.entries()? {
            let service = Name::of_service(table.name()).map_err(|error| table.name_error(error))?;
            self.check_service_table(service).map_err(|error| table.name_error(error))?;
            for (name, node) in table.entries()? {
                if name == "noun" {
                    self.settings.table_mut(service).noun = Some(read_noun(&node)?);
                } else {
                    self.set(&read_setting(Section::Store, &name, &node)?.for_service(Some(service)));
                }
            }
        }
        Ok(())
    }

    fn read_script_line(&self, table: &Node) -> Result<ScriptLine> {
        let fields = table.fields(&["operation", "step", "request", "fault", "by"])?;
        let existing = |text: &str| {
            let operation = Target::parse_number(text)?.map(OperationId::numbered);
            self.check_target(Target { operation, ..Target::ALL }).map(|()| operation)
        };
        let existing_step = |text: &str| {
            let step = Target::parse_step(text)?;
            self.check_target(Target { step, ..Target::ALL }).map(|()| step)
        };
        Ok(ScriptLine {
            target: Target {
                operation: fields.parse("operation", existing)?.flatten(),
                step: fields.parse("step", existing_step)?.flatten(),
                request: fields.parse("request", Target::parse_number)?.flatten(),
            },
            fault: fields.require("fault")?.parse(ScriptLine::parse_fault)?,
            by: fields.parse("by", Span::parse)?,
        })
    }
}

/// Refuses a file whose format is past the `newest` known.
pub(crate) fn check_format(text: &str, newest: u64) -> Result<()> {
    match whole_number(text, 1, MAX_SEED)? {
        format if format <= newest => Ok(()),
        newer => {
            Err(Error::new(format!("this file has format {newer} and needs a newer retrylab: this one reads {newest}")))
        }
    }
}

fn read_setting(section: Section, name: &str, node: &Node) -> Result<Assignment> {
    let Some(setting) = section.settings().find(|setting| setting.short_name() == name) else {
        return Err(misplaced(name, node, &section.settings().map(Setting::short_name).collect::<Vec<_>>()));
    };
    let assign = |text: &str| setting.assign(text);
    if setting.shape() == Shape::List { node.parse_list(assign) } else { node.parse(assign) }
}

/// An unknown name is often a right name under the wrong heading.
fn misplaced(name: &str, node: &Node, known: &[&str]) -> Error {
    let typed = quote(node.name());
    let is_it = |setting: &&Setting| setting.name == name || (setting.short_name() == name && !setting.is_label());
    match Setting::all().find(is_it) {
        Some(setting) => {
            node.name_error(format!("{typed} belongs under [{}], as `{}`", setting.section, setting.short_name()))
        }
        None if OTHER_NAMES[..4].contains(&name) => {
            node.name_error(format!("{typed} belongs at the top of the file, before any [section]"))
        }
        None if Section::NAMES.contains(&name) => {
            node.name_error(format!("{typed} is a section of its own, [{name}], which holds for the whole scenario"))
        }
        None if Criteria::NAMES.contains(&name) => node.name_error(format!("{typed} belongs under [check]")),
        None => node.name_error(unknown("name", node.name(), known)),
    }
}

fn read_check(table: &Node) -> Result<Criteria> {
    match table.entries()?.iter().find(|(name, _)| !Criteria::NAMES.contains(&name.as_str())) {
        Some((name, node)) => Err(misplaced(name, node, &Criteria::NAMES)),
        None => Criteria::read(table),
    }
}

fn read_noun(node: &Node) -> Result<String> {
    let noun = node.text()?;
    if noun.trim().is_empty() { Err(node.error("the noun is blank")) } else { Ok(noun) }
}

fn read_operations(list: &Node, has_steps: bool) -> Result<Vec<Operation>> {
    let mut operations = Vec::new();
    let (mut total, mut services) = (0, BTreeSet::new());
    for node in list.tables()? {
        let operation = read_operation(&node, has_steps)?;
        services.insert(operation.service);
        if services.len() > MAX_SERVICES {
            return Err(node.error(format!("this is past the limit of {MAX_SERVICES} services")));
        }
        total += operation.count;
        if total > MAX_OPERATIONS {
            return Err(node.error(format!("this is past the limit of {} operations", grouped(MAX_OPERATIONS))));
        }
        operations.push(operation);
    }
    if operations.is_empty() {
        return Err(list.error("there are no operations: leave this out to get one"));
    }
    Ok(operations)
}

fn read_operation(table: &Node, has_steps: bool) -> Result<Operation> {
    let fields = table.fields(&[
        "title",
        "kind",
        "record",
        "service",
        "account",
        "at",
        "count",
        "every",
        "again",
        "key",
        "keyed",
        "tag",
        "max-attempts",
    ])?;
    if has_steps && let Some(node) = FIELDS_OF_STEPS.into_iter().find_map(|name| fields.get(name)) {
        let name = quote(node.name());
        return Err(
            node.name_error(format!("with [[steps]], an operation takes no {name}: its steps say what is called"))
        );
    }
    let default = Operation::default();
    let count = |text: &str| Whole(1, MAX_OPERATIONS).parse(text).map_err(|error| error.during("operations"));
    Ok(Operation {
        title: fields.text("title")?.unwrap_or(default.title),
        kind: fields.parse("kind", OperationKind::parse)?.unwrap_or(default.kind),
        record: fields.text("record")?.unwrap_or(default.record),
        service: fields.parse("service", Name::of_service)?.unwrap_or(default.service),
        account: fields.text("account")?.unwrap_or(default.account),
        at: fields.parse("at", Span::parse)?,
        count: fields.parse("count", count)?.unwrap_or(default.count),
        every: fields.parse("every", Span::parse)?,
        again: fields.each("again", |offset| offset.parse(Span::parse))?.unwrap_or_default(),
        key: fields.text("key")?,
        keyed: fields.parse("keyed", |text| Switch.parse(text))?.unwrap_or(default.keyed),
        tag: fields.parse("tag", Tag::parse)?,
        max_attempts: fields.parse("max-attempts", |text| Whole(1, MAX_TRIES).parse(text))?,
    })
}
