//! Reading a tool list, in the shapes of MCP, OpenAI and Anthropic.

use std::str::FromStr;

use serde_json::Value;

use crate::error::{Error, Result};
use crate::input::{Document, SizeLimit, Word, unknown};
use crate::scenario::Tag;
use crate::text::quote;

pub(crate) const FILE_LIMIT: SizeLimit = SizeLimit { of: "a tool list", mebibytes: 8 };

#[derive(Debug)]
pub(crate) struct ToolList {
    pub tools: Vec<Tool>,
    /// The server has further pages.
    pub is_partial: bool,
}

#[derive(Debug)]
pub(crate) struct Tool {
    pub name: String,
    /// Its `x-retry-policy`, which is empty if it has none, or why that cannot be read.
    pub(super) policy: Result<Policy, String>,
    pub(super) hint: Option<Hint>,
    pub(super) has_key_parameter: bool,
}

#[derive(Debug, Default)]
pub(super) struct Policy {
    pub classification: Option<Tag>,
    pub safe_to_retry: Option<bool>,
    pub max_retries: Option<u64>,
}

/// What MCP annotations say about calling a tool twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hint {
    ReadOnly,
    Idempotent,
    NotIdempotent,
    /// It changes something, and `idempotentHint` is left at its default of false.
    Writes,
}

impl ToolList {
    pub(crate) fn parse(document: &Document) -> Result<Self> {
        let json = parse_json(document)?;
        let refuse = |why: String| Error::new(why).during(&document.name);
        let page = json.get("result").unwrap_or(&json);
        let list = page.get("tools").unwrap_or(page);
        let tools = match list.as_array() {
            Some(entries) if entries.is_empty() => return Err(refuse("the list has no tools in it".to_owned())),
            Some(entries) => (1..)
                .zip(entries)
                .map(|(number, entry)| Tool::read(entry).ok_or_else(|| refuse(format!("tool {number} has no name"))))
                .collect::<Result<_>>()?,
            None => vec![Tool::read(list).filter(|_| list["type"] != "object").ok_or_else(|| {
                refuse(
                    "this is not a tool list: expected [tool, …], {\"tools\": […]} or one tool with a name".to_owned(),
                )
            })?],
        };
        Ok(Self { tools, is_partial: page["nextCursor"].is_string() })
    }
}

fn parse_json(document: &Document) -> Result<Value> {
    serde_json::from_str(&document.text).map_err(|cause| {
        let lines_before = document.text.split_inclusive('\n').take(cause.line().saturating_sub(1));
        let at = lines_before.map(str::len).sum::<usize>() + cause.column().saturating_sub(1);
        document.syntax_error(at..at + 1, format_args!("a tool list is JSON, and this is not: {cause}"))
    })
}

impl Tool {
    fn read(entry: &Value) -> Option<Self> {
        let tool = entry.get("function").unwrap_or(entry);
        // A provider's own tools, such as {"type": "web_search"}, have only a type.
        let name = tool["name"].as_str().or(tool["type"].as_str().filter(|kind| *kind != "function"))?;
        let schema = ["inputSchema", "input_schema", "parameters"].iter().find_map(|field| tool.get(field));
        let places = [entry, tool, &tool["annotations"], &tool["_meta"]].into_iter().chain(schema);
        let policy = places.filter_map(|place| field(place, "x-retry-policy")).next();
        (!name.trim().is_empty()).then(|| Self {
            name: name.to_owned(),
            policy: policy.map_or_else(|| Ok(Policy::default()), Policy::read),
            hint: Hint::read(&tool["annotations"]),
            has_key_parameter: schema.is_some_and(declares_key),
        })
    }

    pub(super) fn max_retries(&self) -> Option<u64> {
        self.policy.as_ref().ok()?.max_retries
    }
}

impl Policy {
    fn read(policy: &Value) -> Result<Self, String> {
        const FIELDS: [&str; 3] = ["classification", "safe_to_retry", "max_retries"];
        let fields = policy.as_object().ok_or("it is not an object such as {\"classification\": \"keyable\"}")?;
        // Other fields are a team's own business, but a slip in one of these would lose a warning.
        let is_slip = |name: &&String| {
            let distances = FIELDS.map(|known| strsim::damerau_levenshtein(&letters(known), &letters(name)));
            distances.into_iter().min() == Some(1)
        };
        if let Some(slip) = fields.keys().filter(|name| name.len() < 64).find(is_slip) {
            return Err(unknown("field", slip, &FIELDS).to_string());
        }
        let attempts: Option<u64> = typed(policy, "max_attempts", "a whole number")?;
        let classification: Option<String> = typed(policy, "classification", "text")?;
        Ok(Self {
            classification: classification.as_deref().map(classify).transpose()?,
            safe_to_retry: typed(policy, "safe_to_retry", "true or false")?,
            max_retries: typed(policy, "max_retries", "a whole number")?.or(attempts.map(|it| it.saturating_sub(1))),
        })
    }
}

fn classify(classification: &str) -> Result<Tag, String> {
    match letters(classification).as_str() {
        "idempotent" | "naturallyidempotent" => Ok(Tag::Idempotent),
        "keyable" | "idempotencykeyable" => Ok(Tag::Keyable),
        "unsafe" | "unsafetoretry" | "atmostonce" => Ok(Tag::Unsafe),
        _ => Err(unknown("classification", classification, Tag::NAMES).to_string()),
    }
}

impl Hint {
    fn read(annotations: &Value) -> Option<Self> {
        let [read_only, idempotent, destructive] =
            ["readOnlyHint", "idempotentHint", "destructiveHint"].map(|name| field(annotations, name)?.as_bool());
        // MCP gives the other two hints a meaning only on a tool that is not read-only.
        match (read_only, idempotent, destructive) {
            (Some(true), _, _) => Some(Self::ReadOnly),
            (_, Some(true), _) => Some(Self::Idempotent),
            (_, Some(false), _) => Some(Self::NotIdempotent),
            (Some(false), None, _) | (None, None, Some(true)) => Some(Self::Writes),
            (None, None, _) => None,
        }
    }

    pub(super) fn as_written(self) -> &'static str {
        match self {
            Self::ReadOnly => "readOnlyHint is true",
            Self::Idempotent => "idempotentHint is true",
            Self::NotIdempotent | Self::Writes => "idempotentHint is false",
        }
    }
}

/// Whether a JSON Schema, or a bare map of names, has a key parameter at any depth.
fn declares_key(schema: &Value) -> bool {
    const ENDINGS: [&str; 11] = [
        "idempotencykey",
        "idempotencytoken",
        "idempotencyid",
        "clienttoken",
        "clientrequesttoken",
        "clientrequestid",
        "dedupkey",
        "dedupekey",
        "dedupid",
        "deduplicationkey",
        "deduplicationid",
    ];
    // As an ending, `request_id` would also match a `pull_request_id`.
    let is_key = |name: String| name == "requestid" || ENDINGS.iter().any(|ending| name.ends_with(ending));
    match schema {
        Value::Object(fields) => fields.iter().any(|(name, inner)| is_key(letters(name)) || declares_key(inner)),
        Value::Array(alternatives) => alternatives.iter().any(declares_key),
        _ => false,
    }
}

/// A field that must be of one type, if it is there at all. `"3"` and `3.0` are as good as `3`.
fn typed<T: FromStr>(object: &Value, name: &str, expected: &str) -> Result<Option<T>, String> {
    let read = |value: &Value| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
        text.trim_end_matches(".0").parse().map_err(|_| format!("{name} is {}, which is not {expected}", quote(&text)))
    };
    field(object, name).map(read).transpose()
}

/// A field that is not null, whether it is spelled in snake, kebab or camel case.
fn field<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let name = letters(name);
    object.as_object()?.iter().find(|(key, value)| letters(key) == name && !value.is_null()).map(|(_, value)| value)
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::scenario::{Scenario, strategy};

    proptest! {
        #![proptest_config(strategy::seeded(400))]

        #[test]
        fn a_mangled_list_is_refused_by_name_or_gives_a_scenario_that_opens(
            text in strategy::mangled(Just(include_str!("../../clients/tools.json").to_owned())),
        ) {
            match ToolList::parse(&Document::new("tools.json", text)) {
                Err(error) => prop_assert!(error.to_string().starts_with("tools.json:"), "{error}"),
                Ok(list) => {
                    let scenario = crate::audit::scenario(&list.assess())?;
                    let opened = Scenario::parse(&Document::new("tools.toml", scenario.to_toml()))?;
                    prop_assert_eq!(opened.operations, scenario.operations);
                }
            }
        }
    }
}
