//! A tool list as a scenario: each tool is called once, and its first reply is lost.

use super::claims::{Claims, McpHint};
use super::{Audit, ToolReport};
use crate::base::error::Result;
use crate::engine::scenario::{Fault, MAX_TRIES, Operation, OperationKind, Scenario, ScriptLine, Tag, Target};

/// Its client retries everything, until `client.obey-tags` is set.
pub(crate) fn scenario(audit: &Audit) -> Result<Scenario> {
    let mut scenario = Scenario::default();
    scenario.title = "Every tool's first reply is lost".to_owned();
    scenario.noun = "effect".to_owned();
    scenario.operations = audit.tools.iter().map(operation).collect();
    let every_first_request = Target { request: Some(1), ..Target::ALL };
    scenario.place(ScriptLine { target: every_first_request, fault: Some(Fault::LoseReply), by: None })?;
    Ok(scenario)
}

/// For a tool with a finding, this assumes the worst: every call has an effect.
fn operation(report: &ToolReport) -> Operation {
    let tool = report.tool;
    let tag = report.tag.map(|tag| if report.findings.is_empty() { tag } else { Tag::Unsafe });
    let call = Operation {
        title: tool.name.clone(),
        keyed: tag == Some(Tag::Keyable),
        tag,
        max_attempts: tool.max_retries().map(|retries| retries.saturating_add(1).min(MAX_TRIES.into()) as u32),
        ..Operation::default()
    };
    match (tag, tool.claims.as_ref().ok().and_then(Claims::hint)) {
        (Some(Tag::Idempotent), Some(McpHint::ReadOnly)) => Operation { kind: OperationKind::Read, ..call },
        (Some(Tag::Idempotent), _) => Operation { kind: OperationKind::Put, record: tool.name.clone(), ..call },
        _ => call,
    }
}
