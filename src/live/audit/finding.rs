//! What can be wrong with a tool's claims about retries.

use super::claims::McpHint;
use crate::engine::scenario::Tag;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Finding {
    #[error("it is untagged, so do not retry it")]
    Untagged,
    #[error("it cannot be judged: the provider defines this tool, and it takes no tag")]
    BuiltIn,
    #[error("it cannot be judged: only the MCP server describes its tools. Audit that server's reply to tools/list")]
    OnServer,
    #[error("its x-retry-policy cannot be read: {0}")]
    Unreadable(String),
    #[error("its annotations cannot be read: {0}")]
    UnreadableHint(String),
    #[error("{written} is not read: did you mean `{meant}`?")]
    NearMatch { written: String, meant: &'static str },
    #[error("{0} is not read outside an x-retry-policy")]
    OutsideTag(&'static str),
    #[error("its claims conflict: {name} is both {one} and {other}")]
    Conflict { name: &'static str, one: String, other: String },
    #[error("it is tagged keyable, but it has no key parameter such as idempotency_key")]
    NoKeyParameter,
    #[error("retries are allowed on an unsafe tool")]
    RetriesAllowed,
    #[error("another tool with this name must not be retried")]
    SharesName,
    #[error("the tag contradicts itself: {0}, but safe_to_retry is false")]
    ContradictsItself(Tag),
    #[error("the tag contradicts the annotations: {tag}, but {} is {}", hint.name(), hint.value())]
    ContradictsHint { tag: Tag, hint: McpHint },
}
