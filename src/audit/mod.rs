//! Which of an agent's tools a wrapper may retry, going only by what each says of itself.

mod scenario;
mod tool;

use std::collections::BTreeSet;
use std::fmt;

pub(crate) use scenario::scenario;
pub(crate) use tool::{FILE_LIMIT, ToolList};

use self::tool::{Hint, Policy, Tool};
use crate::input::Word;
use crate::scenario::Tag;

/// What the audit makes of one tool.
#[derive(Debug)]
pub(crate) struct Assessment<'a> {
    pub tool: &'a Tool,
    pub class: Class,
    pub retry: bool,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Tagged(Tag),
    Untagged,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Finding {
    Untagged,
    /// Why the tag cannot be read.
    Unreadable(String),
    NoKeyParameter,
    RetriesAllowed,
    SharesName,
    ContradictsItself(Tag),
    ContradictsHint(Tag, Hint),
}

impl ToolList {
    pub(crate) fn assess(&self) -> Vec<Assessment<'_>> {
        let mut assessments: Vec<_> = self.tools.iter().map(Tool::assess).collect();
        let answers: BTreeSet<_> = assessments.iter().map(|it| (it.tool.name.as_str(), it.retry)).collect();
        for assessment in
            assessments.iter_mut().filter(|it| it.retry && answers.contains(&(it.tool.name.as_str(), false)))
        {
            assessment.retry = false;
            assessment.findings.push(Finding::SharesName);
        }
        assessments
    }
}

impl Tool {
    fn assess(&self) -> Assessment<'_> {
        let (class, findings) = match &self.policy {
            Err(cause) => (Class::Untagged, vec![Finding::Unreadable(cause.clone())]),
            Ok(policy) => match self.tag(policy) {
                None => (Class::Untagged, vec![Finding::Untagged]),
                Some(tag) => (Class::Tagged(tag), self.findings(tag, policy)),
            },
        };
        // A tag that is in question is no permission.
        let retry = class != Class::Tagged(Tag::Unsafe) && findings.is_empty() && self.max_retries() != Some(0);
        Assessment { tool: self, class, retry, findings }
    }

    fn tag(&self, policy: &Policy) -> Option<Tag> {
        let by_permission = policy.safe_to_retry.map(|safe| match (safe, self.has_key_parameter) {
            (false, _) => Tag::Unsafe,
            (true, true) => Tag::Keyable,
            (true, false) => Tag::Idempotent,
        });
        let by_hint = self.hint.map(|hint| match hint {
            Hint::ReadOnly | Hint::Idempotent => Tag::Idempotent,
            Hint::NotIdempotent | Hint::Writes => Tag::Unsafe,
        });
        policy.classification.or(by_permission).or(by_hint)
    }

    fn findings(&self, tag: Tag, policy: &Policy) -> Vec<Finding> {
        let allows_retries = policy.safe_to_retry == Some(true) || policy.max_retries > Some(0);
        let contradicted = self.hint.filter(|hint| {
            matches!(
                (tag, hint),
                (Tag::Idempotent, Hint::NotIdempotent)
                    | (Tag::Keyable, Hint::ReadOnly)
                    | (Tag::Unsafe, Hint::ReadOnly | Hint::Idempotent)
            )
        });
        let findings = [
            (tag == Tag::Keyable && !self.has_key_parameter).then_some(Finding::NoKeyParameter),
            (tag == Tag::Unsafe && allows_retries).then_some(Finding::RetriesAllowed),
            (tag != Tag::Unsafe && policy.safe_to_retry == Some(false)).then_some(Finding::ContradictsItself(tag)),
            contradicted.map(|hint| Finding::ContradictsHint(tag, hint)),
        ];
        findings.into_iter().flatten().collect()
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Tagged(tag) => tag.name(),
            Self::Untagged => "untagged",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Untagged => write!(formatter, "untagged, so it must not be retried: give it an x-retry-policy"),
            Self::Unreadable(cause) => write!(formatter, "its x-retry-policy cannot be read: {cause}"),
            Self::NoKeyParameter => write!(formatter, "keyable, with no key parameter such as idempotency_key"),
            Self::RetriesAllowed => write!(formatter, "retries are allowed on an unsafe tool"),
            Self::SharesName => write!(formatter, "another tool of this name must not be retried"),
            Self::ContradictsItself(tag) => {
                write!(formatter, "the tag contradicts itself: {tag}, but safe_to_retry is false")
            }
            Self::ContradictsHint(tag, hint) => {
                write!(formatter, "the tag contradicts the annotations: {tag}, but {}", hint.as_written())
            }
        }
    }
}
