//! From a TOML file to a [`Scenario`].

use super::syntax::{Shape, Switch, Syntax, Whole, whole_number};
use super::{
    Count, Criteria, Expect, FILE_LIMIT, FORMAT, MAX_OPERATIONS, MAX_SEED, MAX_TRIES, Operation, OperationId,
    OperationKind, Problem, Scenario, ScriptLine, Section, Setting, Span, Tag, Target, Told,
};
use crate::error::{Error, Result};
use crate::input::{Document, Node, Word, unknown};
use crate::text::{grouped, quote};

const OTHER_NAMES: [&str; 8] = ["format", "title", "seed", "noun", "operations", "script", "expect", "check"];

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

        let mut scenario = Self::default();
        for (name, node) in &entries {
            match name.as_str() {
                "title" => scenario.title = node.text()?,
                "seed" => scenario.seed = node.parse(Self::parse_seed)?,
                "noun" => scenario.noun = read_noun(node)?,
                "operations" => scenario.operations = read_operations(node)?,
                "check" => scenario.check = read_check(node)?,
                _ if let Ok(section) = Section::parse(name) => scenario.read_section(section, node)?,
                // These two depend on the rest, and are read below.
                "format" | "script" | "expect" => {}
                _ => return Err(misplaced(name, node, &[&OTHER_NAMES[..], Section::NAMES].concat())),
            }
        }
        for node in entry("script").map(Node::items).unwrap_or_default() {
            let line = scenario.read_script_line(&node)?;
            scenario.script.push(line);
        }
        scenario.expect = entry("expect").map(read_expect).transpose()?;
        Ok(scenario)
    }

    fn read_section(&mut self, section: Section, table: &Node) -> Result<()> {
        let settings: Vec<_> = section.settings().collect();
        for (name, node) in table.entries()? {
            let Some(setting) = settings.iter().find(|setting| setting.short_name() == name) else {
                let known: Vec<_> = settings.iter().map(|setting| setting.short_name()).collect();
                return Err(misplaced(&name, &node, &known));
            };
            let assign = |text: &str| setting.assign(text);
            self.set(&if setting.shape() == Shape::List { node.parse_list(assign)? } else { node.parse(assign)? });
        }
        Ok(())
    }

    fn read_script_line(&self, table: &Node) -> Result<ScriptLine> {
        let fields = table.fields(&["operation", "request", "fault", "by"])?;
        let existing = |text: &str| {
            let operation = Target::parse_number(text)?.map(OperationId::numbered);
            self.check_target(Target { operation, request: None }).map(|()| operation)
        };
        Ok(ScriptLine {
            target: Target {
                operation: fields.parse("operation", existing)?.flatten(),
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

fn read_operations(list: &Node) -> Result<Vec<Operation>> {
    let mut operations = Vec::new();
    let mut total = 0;
    for node in list.items() {
        let operation = read_operation(&node)?;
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

fn read_operation(table: &Node) -> Result<Operation> {
    let fields = table.fields(&[
        "title",
        "kind",
        "record",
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
    let default = Operation::default();
    let count = |text: &str| Whole(1, MAX_OPERATIONS).parse(text).map_err(|error| error.during("operations"));
    Ok(Operation {
        title: fields.text("title")?.unwrap_or(default.title),
        kind: fields.parse("kind", OperationKind::parse)?.unwrap_or(default.kind),
        record: fields.text("record")?.unwrap_or(default.record),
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

pub(crate) fn read_expect(table: &Node) -> Result<Expect> {
    let fields = table.fields(&[Count::NAMES, &["keys", "told", "ids", "ended", "problems"]].concat())?;
    let number = |text: &str| whole_number(text, 0, MAX_SEED);
    let read_problem = |(name, node): (String, Node)| -> Result<_> {
        Ok((Problem::parse(&name).map_err(|error| node.name_error(error))?, node.parse(number)?))
    };
    let counts = Count::ALL.iter().filter_map(|count| Some((*count, fields.get(count.name())?)));
    Ok(Expect {
        counts: counts.map(|(count, node)| Ok((count, node.parse(number)?))).collect::<Result<_>>()?,
        keys: fields.each("keys", Node::text)?,
        told: fields.each("told", |told| told.parse(Told::parse))?,
        ids: fields.each("ids", |id| id.parse(|text| Whole(1, u32::MAX).parse(text)))?,
        ended: fields.parse("ended", Span::parse_unbounded)?,
        problems: fields
            .get("problems")
            .map(|table| table.entries()?.into_iter().map(read_problem).collect())
            .transpose()?,
    })
}
