//! Reading a tool list, in the shapes of MCP, OpenAI, Anthropic, Gemini and Bedrock. No entry is left out.

use std::collections::BTreeSet;

use super::claims::Claims;
use super::json::{Json, JsonField};
use super::pages::pages;
use super::{Finding, schema};
use crate::base::error::{Error, Result};
use crate::base::input::{Document, SizeLimit};
use crate::live::http::letters;

pub(crate) const FILE_LIMIT: SizeLimit = SizeLimit { of: "a tool list", mebibytes: 8 };
/// In bytes. Each of a namespace's tools has a copy of its name.
const MAX_NAMESPACE_LENGTH: usize = 256;
const UNNAMED_SERVER: &str = "(an MCP server with no name)";

/// The fields in which OpenAI and Bedrock put a tool.
const WRAPPERS: [&str; 4] = ["function", "custom", "toolSpec", "systemTool"];
/// The fields of Gemini's entries that hold lists. Each of its other fields is a built-in tool with its options.
const GEMINI_LISTS: [&str; 2] = ["functionDeclarations", "mcpServers"];

/// The tools that some files declare.
#[derive(Debug, Default)]
pub(crate) struct ToolList {
    pub(super) tools: Vec<Tool>,
    /// The first file whose next page was not given.
    pub(super) unfinished: Option<String>,
    /// How many pages point to a next one.
    pub(super) cursors: usize,
}

/// One tool of a list, and what it claims about retries.
#[derive(Debug)]
pub(crate) struct Tool {
    pub name: String,
    pub(super) claims: Result<Claims, Finding>,
    pub(super) has_key_parameter: bool,
    /// The provider defines it, so there is no place for a tag.
    pub(super) is_built_in: bool,
}

/// What tools take from the namespace or the declarations that hold them.
struct Group {
    prefix: String,
    claims: Result<Claims, Finding>,
}

impl ToolList {
    /// The pages of one list must come in order.
    pub(crate) fn parse(documents: &[Document]) -> Result<Self> {
        let mut list = Self::default();
        let mut waiting = None;
        for document in documents {
            let values = Json::parse_all(document)?;
            list.read(&values, &document.name, &mut waiting).map_err(|error| error.during(&document.name))?;
        }
        list.unfinished = list.unfinished.or(waiting);
        match documents.last() {
            Some(last) if list.tools.is_empty() => Err(Error::new("the list has no tools in it").during(&last.name)),
            _ => Ok(list),
        }
    }

    /// `waiting` is the file of the page before, if that points to a next one.
    fn read(&mut self, values: &[Json], file: &str, waiting: &mut Option<String>) -> Result<()> {
        let not_a_list =
            || Error::new("this is not a tool list: expected [tool, …], {\"tools\": […]} or one tool with a name");
        let pages: Vec<_> = values.iter().map(pages).collect::<Result<_>>()?;
        if pages.iter().all(Vec::is_empty) {
            return Err(not_a_list());
        }
        let top = Group { prefix: String::new(), claims: Ok(Claims::default()) };
        for page in pages.into_iter().flatten() {
            if !page.may_continue {
                self.unfinished = self.unfinished.take().or(waiting.take());
            }
            *waiting = page.has_more.then(|| file.to_owned());
            self.cursors += usize::from(page.has_more);
            if !page.lists.iter().all(|list| list.is_list() || is_entry(list)) {
                return Err(not_a_list());
            }
            let entries = || page.lists.iter().flat_map(|list| list.items());
            entries().try_for_each(|entry| self.add(entry, &top))?;
            let listed: BTreeSet<_> = entries().filter_map(server_label).collect();
            let unlisted = page.servers.iter().flat_map(|servers| server_names(servers));
            self.tools.extend(unlisted.filter(|name| !listed.contains(name)).map(|name| top.on_server(name)));
        }
        Ok(())
    }

    fn add(&mut self, entry: &Json, group: &Group) -> Result<()> {
        let claims = group.claims.clone().and_then(|claims| claims.with(entry));
        let number = self.tools.len() + 1;
        if entry.kind() == Some("namespace") || entry.get("tools").is_some_and(Json::is_list) {
            let name = entry.get("name").and_then(Json::text).or_else(|| server_label(entry));
            let name = name.ok_or_else(|| Error::new(format!("the namespace of tool {number} has no name")))?;
            let namespace = Group { claims, ..group.within(name)? };
            return entry.all("tools").flat_map(Json::items).try_for_each(|tool| self.add(tool, &namespace));
        }
        if server_label(entry).is_some() || matches!(entry.kind(), Some("mcp" | "mcp_toolset")) {
            return self.add_server(entry, group);
        }
        let Some((name, tool)) = name_of(entry).filter(|_| !has_gemini_list(entry)) else {
            // Bedrock's list may say how much of itself to cache.
            if matches!(entry.given().collect::<Vec<_>>()[..], [only] if only.letters == "cachepoint") {
                return Ok(());
            }
            if !has_gemini_list(entry) && !is_gemini_built_in(entry) {
                return Err(Error::new(format!("tool {number} has no name")));
            }
            return self.add_gemini(entry, &Group { prefix: group.prefix.clone(), claims });
        };
        if tool.all("name").any(|other| other.text() != Some(name)) {
            return Err(Error::new(format!("tool {number} has two names")));
        }
        let schemas: Vec<_> = schema::INPUT_NAMES.iter().flat_map(|field| tool.all(field)).collect();
        let has_key_parameter = !schemas.is_empty() && schemas.into_iter().map(schema::unwrapped).all(schema::has_key);
        let is_built_in = entry.get("systemTool").is_some() || entry.kind().is_some_and(|it| !WRAPPERS.contains(&it));
        self.tools.push(Tool { claims, has_key_parameter, is_built_in, ..group.tool(name) });
        Ok(())
    }

    fn add_gemini(&mut self, entry: &Json, group: &Group) -> Result<()> {
        entry.all("functionDeclarations").flat_map(Json::items).try_for_each(|tool| self.add(tool, group))?;
        self.tools.extend(entry.all("mcpServers").flat_map(server_names).map(|name| group.on_server(name)));
        let is_list = |field: &JsonField| GEMINI_LISTS.iter().any(|name| letters(name) == field.letters);
        let built_in = entry.given().filter(|field| !is_list(field) && may_be_built_in(field));
        self.tools.extend(built_in.map(|field| group.tool(&field.name)));
        Ok(())
    }

    /// OpenAI's and Anthropic's entry for an MCP server: each tool that it allows by name, or else the server.
    fn add_server(&mut self, entry: &Json, group: &Group) -> Result<()> {
        let label = server_label(entry).unwrap_or(UNNAMED_SERVER);
        let allowed = entry.get("allowedTools").map(|filter| filter.get("toolNames").unwrap_or(filter));
        let names: Vec<_> = allowed.into_iter().flat_map(Json::items).filter_map(Json::text).collect();
        let server = group.within(label)?;
        self.tools.extend(names.iter().map(|name| server.on_server(name)));
        self.tools.extend(names.is_empty().then(|| group.on_server(label)));
        Ok(())
    }
}

impl Group {
    fn within(&self, name: &str) -> Result<Self> {
        if self.prefix.len() + name.len() > MAX_NAMESPACE_LENGTH {
            return Err(Error::new(format!("a namespace's name is past the limit of {MAX_NAMESPACE_LENGTH} bytes")));
        }
        Ok(Self { prefix: format!("{}{name}.", self.prefix), claims: self.claims.clone() })
    }

    fn tool(&self, name: &str) -> Tool {
        let name = format!("{}{name}", self.prefix);
        Tool { name, claims: self.claims.clone(), has_key_parameter: false, is_built_in: true }
    }

    /// No tag here can speak for tools that only a server describes.
    fn on_server(&self, name: &str) -> Tool {
        Tool { claims: Err(Finding::OnServer), ..self.tool(name) }
    }
}

impl Tool {
    pub(super) fn max_retries(&self) -> Option<u64> {
        self.claims.as_ref().ok()?.max_retries
    }
}

/// Whether a lone value is an entry of a tool list. A schema is not, though it has a `type`.
fn is_entry(value: &Json) -> bool {
    has_gemini_list(value) || (name_of(value).is_some() && value.kind() != Some("object"))
}

fn has_gemini_list(entry: &Json) -> bool {
    GEMINI_LISTS.iter().any(|name| entry.get(name).is_some())
}

/// Gemini often adds built-in tools, so they are known by their shape: `{"googleSearch": {}}`.
fn is_gemini_built_in(entry: &Json) -> bool {
    let is_of_function = WRAPPERS.iter().chain(&schema::INPUT_NAMES).any(|name| entry.get(name).is_some());
    !is_of_function && entry.given().any(may_be_built_in)
}

fn may_be_built_in(field: &JsonField) -> bool {
    let holds_claims =
        ["meta", "metadata", "annotations"].contains(&field.letters.as_str()) || field.letters.contains("retry");
    matches!(field.value, Json::Object(_) | Json::List(_)) && !holds_claims
}

/// The name of an entry's tool, and the object that describes it.
fn name_of(entry: &Json) -> Option<(&str, &Json)> {
    let mut places = WRAPPERS.iter().filter_map(|wrapper| entry.get(wrapper)).chain([entry]);
    let named = places.find_map(|tool| Some((tool.get("name")?.text()?, tool)));
    // A provider's own tools, such as {"type": "web_search"}, have only a type.
    let typed = entry.kind().filter(|kind| !WRAPPERS.contains(kind)).map(|kind| (kind, entry));
    named.or(typed).filter(|(name, _)| !name.trim().is_empty())
}

fn server_label(entry: &Json) -> Option<&str> {
    entry.get("serverLabel").or_else(|| entry.get("mcpServerName"))?.text()
}

/// From a list of servers, as in a request, or a map of them, as in an MCP client's settings.
fn server_names(servers: &Json) -> Vec<&str> {
    if servers.is_list() || servers.get("name").is_some_and(|name| name.text().is_some()) {
        servers.items().iter().map(|server| server.get("name").and_then(Json::text).unwrap_or(UNNAMED_SERVER)).collect()
    } else {
        servers.given().map(|field| field.name.as_str()).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::scenario::{Scenario, strategy};

    proptest! {
        #![proptest_config(strategy::seeded(400))]

        #[test]
        fn a_mangled_list_is_refused_by_name_or_gives_a_scenario_that_opens(
            text in strategy::mangled(Just(include_str!("../../../clients/tools.json").to_owned())),
        ) {
            match ToolList::parse(&[Document::new("tools.json", text)]) {
                Err(error) => prop_assert!(error.to_string().starts_with("tools.json:"), "{error}"),
                Ok(list) => {
                    let scenario = crate::live::audit::scenario(&list.audit())?;
                    let opened = Scenario::parse(&Document::new("tools.toml", scenario.to_toml()))?;
                    prop_assert_eq!(opened.operations, scenario.operations);
                }
            }
        }
    }
}
