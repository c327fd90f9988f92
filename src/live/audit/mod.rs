//! Which of an agent's tools a wrapper may retry, going only by what each says of itself.

mod claims;
mod finding;
mod json;
mod list;
mod pages;
mod scenario;
mod schema;

use std::collections::BTreeSet;

pub(crate) use list::{FILE_LIMIT, ToolList};
pub(crate) use scenario::scenario;

use self::claims::{Claims, McpHint};
use self::finding::Finding;
use self::list::Tool;
use crate::base::input::Word;
use crate::engine::scenario::Tag;

/// The result for a whole list.
#[derive(Debug)]
pub(crate) struct Audit<'a> {
    pub tools: Vec<ToolReport<'a>>,
    /// A file whose next page was not given.
    pub unfinished: Option<&'a str>,
    /// Whether some pages were taken to follow each other, which nothing in them can prove.
    pub joins_pages: bool,
}

/// The result for one tool.
#[derive(Debug)]
pub(crate) struct ToolReport<'a> {
    pub tool: &'a Tool,
    pub tag: Option<Tag>,
    pub retry: bool,
    pub findings: Vec<Finding>,
}

impl ToolList {
    pub(crate) fn audit(&self) -> Audit<'_> {
        let mut tools: Vec<_> = self.tools.iter().map(Tool::audit).collect();
        let refused: BTreeSet<_> = tools.iter().filter(|it| !it.retry).map(|it| it.tool.name.as_str()).collect();
        for report in tools.iter_mut().filter(|it| it.retry && refused.contains(it.tool.name.as_str())) {
            report.retry = false;
            report.findings.push(Finding::SharesName);
        }
        let unfinished = self.unfinished.as_deref();
        Audit { tools, unfinished, joins_pages: unfinished.is_none() && self.cursors > 0 }
    }
}

impl Audit<'_> {
    pub(crate) fn has_untagged(&self) -> bool {
        self.tools.iter().any(|report| report.findings.contains(&Finding::Untagged))
    }

    pub(crate) fn passes(&self) -> bool {
        self.unfinished.is_none() && self.tools.iter().all(|report| report.findings.is_empty())
    }
}

impl ToolReport<'_> {
    pub(crate) fn class(&self) -> &'static str {
        self.tag.map_or("untagged", Word::name)
    }

    /// What the tool says that allows a retry. Nothing here has tested it.
    pub(crate) fn claim(&self) -> Option<&'static str> {
        let claims = self.tool.claims.as_ref().ok().filter(|_| self.retry)?;
        if claims.has_tag() { Some("x-retry-policy") } else { claims.hint().map(McpHint::name) }
    }
}

impl Tool {
    fn audit(&self) -> ToolReport<'_> {
        let (tag, findings) = match &self.claims {
            Err(finding) => (None, vec![finding.clone()]),
            Ok(claims) => match self.tag(claims) {
                None => (None, vec![if self.is_built_in { Finding::BuiltIn } else { Finding::Untagged }]),
                Some(tag) => (Some(tag), self.findings(tag, claims)),
            },
        };
        // A tag with any finding allows no retry.
        let retry = tag != Some(Tag::Unsafe) && findings.is_empty() && self.max_retries() != Some(0);
        ToolReport { tool: self, tag, retry, findings }
    }

    fn tag(&self, claims: &Claims) -> Option<Tag> {
        let by_permission = claims.safe_to_retry.map(|safe| match (safe, self.has_key_parameter) {
            (false, _) => Tag::Unsafe,
            (true, true) => Tag::Keyable,
            (true, false) => Tag::Idempotent,
        });
        let by_hint = claims.hint().map(|hint| match hint {
            McpHint::ReadOnly | McpHint::Idempotent => Tag::Idempotent,
            McpHint::NotIdempotent | McpHint::Writes => Tag::Unsafe,
        });
        claims.classification.or(by_permission).or(by_hint)
    }

    fn findings(&self, tag: Tag, claims: &Claims) -> Vec<Finding> {
        let allows_retries = claims.safe_to_retry == Some(true) || claims.max_retries > Some(0);
        let contradicted = claims.hint().filter(|hint| {
            matches!(
                (tag, hint),
                (Tag::Idempotent, McpHint::NotIdempotent)
                    | (Tag::Keyable, McpHint::ReadOnly)
                    | (Tag::Unsafe, McpHint::ReadOnly | McpHint::Idempotent)
            )
        });
        let findings = [
            (tag == Tag::Keyable && !self.has_key_parameter).then_some(Finding::NoKeyParameter),
            (tag == Tag::Unsafe && allows_retries).then_some(Finding::RetriesAllowed),
            (tag != Tag::Unsafe && claims.safe_to_retry == Some(false)).then_some(Finding::ContradictsItself(tag)),
            contradicted.map(|hint| Finding::ContradictsHint { tag, hint }),
        ];
        findings.into_iter().flatten().collect()
    }
}
