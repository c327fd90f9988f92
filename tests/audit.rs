//! `retrylab audit`

#![allow(clippy::unwrap_used)]

mod support;

use serde_json::{Value, json};
use support::{Folder, Output, repository};

fn audit(list: &Value) -> Output {
    Folder::new().with("tools.json", list.to_string()).run("audit tools.json --json")
}

/// Audits one tool, which has these fields besides its name. Each finding is given by a part of it.
#[track_caller]
fn check(mut tool: Value, class: &str, retry: bool, findings: &[&str]) {
    tool["name"] = "get_user".into();
    let output = audit(&tool);
    let entry = &output.json()["tools"][0];
    assert_eq!((&entry["class"], &entry["retry"]), (&json!(class), &json!(retry)), "{entry}");
    let found = entry["findings"].as_array().unwrap();
    assert_eq!(found.len(), findings.len(), "{entry}");
    assert!(found.iter().zip(findings).all(|(found, part)| found.as_str().unwrap().contains(part)), "{entry}");
    assert_eq!(output.status, i32::from(!findings.is_empty()));
}

fn tagged(classification: &str) -> Value {
    json!({"x-retry-policy": {"classification": classification}})
}

fn with(mut tool: Value, field: &str, value: Value) -> Value {
    tool[field] = value;
    tool
}

#[test]
fn a_harmless_name_is_no_tag() {
    check(json!({"description": "Read-only and idempotent."}), "untagged", false, &["untagged"]);
    check(json!({"annotations": {"title": "Get", "openWorldHint": false}}), "untagged", false, &["untagged"]);
    check(json!({"parameters": {"idempotency_key": "string"}}), "untagged", false, &["untagged"]);
}

#[test]
fn a_tag_gives_the_class_in_any_of_its_spellings() {
    for spelling in ["idempotent", "naturally-idempotent", "Naturally_Idempotent"] {
        check(tagged(spelling), "idempotent", true, &[]);
    }
    for spelling in ["unsafe", "unsafe-to-retry", "at-most-once"] {
        check(tagged(spelling), "unsafe", false, &[]);
    }
    check(json!({"x-retry-policy": {"safe_to_retry": "True", "max_retries": 3.0}}), "idempotent", true, &[]);
    check(json!({"x-retry-policy": {"safeToRetry": false}}), "unsafe", false, &[]);
    check(json!({"x-retry-policy": {"safe_to_retry": true, "max_retries": 0}}), "idempotent", false, &[]);
}

#[test]
fn annotations_give_the_class_when_there_is_no_tag() {
    check(json!({"annotations": {"readOnlyHint": true, "idempotentHint": false}}), "idempotent", true, &[]);
    check(json!({"annotations": {"destructiveHint": true, "idempotentHint": true}}), "idempotent", true, &[]);
    check(json!({"annotations": {"idempotentHint": false}}), "unsafe", false, &[]);
    check(json!({"annotations": {"readOnlyHint": false}}), "unsafe", false, &[]);
}

#[test]
fn a_keyable_tool_needs_a_key_parameter() {
    let keyable = |schema| with(tagged("idempotency-key-able"), "parameters", schema);
    check(keyable(json!({"properties": {"idempotency_key": {}}})), "keyable", true, &[]);
    check(keyable(json!({"ClientToken": "string"})), "keyable", true, &[]);
    check(keyable(json!({"properties": {"pull_request_id": {}, "api_key": {}}})), "keyable", false, &["no key"]);
    check(keyable(json!({"description": "idempotency_key"})), "keyable", false, &["no key"]);
}

#[test]
fn a_tag_in_question_permits_no_retry() {
    let policy = |policy| json!({"x-retry-policy": policy});
    check(policy(json!({"classification": "unsafe", "max_retries": 2})), "unsafe", false, &["retries are allowed"]);
    check(policy(json!({"classification": "unsafe", "safe_to_retry": true})), "unsafe", false, &["retries are"]);
    check(policy(json!({"classification": "idempotent", "safe_to_retry": false})), "idempotent", false, &["itself"]);
    check(policy(json!({"safe_to_retry": "no"})), "untagged", false, &["not true or false"]);
    check(tagged("idempotant"), "untagged", false, &["did you mean `idempotent`"]);

    let hinted = |class, hints| with(tagged(class), "annotations", hints);
    check(hinted("idempotent", json!({"idempotentHint": false})), "idempotent", false, &["the annotations"]);
    check(hinted("unsafe", json!({"readOnlyHint": true})), "unsafe", false, &["the annotations"]);
}

#[test]
fn every_shape_of_list_gives_the_same_audit() {
    let schema = json!({"type": "object", "properties": {"idempotency_key": {"type": "string"}}});
    let tool = |field| with(with(tagged("keyable"), "name", json!("charge")), field, schema.clone());
    let untagged = json!({"name": "charge", "parameters": schema});
    let shapes = [
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [tool("inputSchema")]}}),
        json!({"model": "any", "tools": [{"type": "function", "function": tool("parameters")}]}),
        json!([with(tagged("keyable"), "function", untagged)]),
        json!([with(tool("parameters"), "type", json!("function"))]),
        tool("input_schema"),
    ];
    let expected =
        json!({"format": 1, "tools": [{"name": "charge", "class": "keyable", "retry": true, "findings": []}]});
    for shape in shapes {
        assert_eq!(audit(&shape).json(), expected, "{shape}");
    }
}

#[test]
fn one_page_of_a_longer_list_is_said_to_be_so() {
    assert!(audit(&json!({"tools": [{"name": "a"}], "nextCursor": "2"})).stderr.contains("other pages"));
}

#[test]
fn what_is_no_tool_list_is_refused_with_the_cause() {
    let deep = "[".repeat(100_000);
    for (text, cause) in [
        ("[]", "no tools"),
        ("{\"error\": 5}", "not a tool list"),
        ("[{\"name\": \"a\"}, {\"type\": \"function\"}]", "tool 2 has no name"),
        ("[\n{\"name\": \"é\",}]", "tools.json:2"),
        ("{\"name\": \"the user’s file\",}", "trailing comma at line 1 column 30\n"),
        ("", "tools.json"),
        (&deep, "recursion limit"),
    ] {
        let output = Folder::new().with("tools.json", text).run("audit tools.json");
        assert!(output.status == 2 && output.stderr.contains(cause), "{cause}: {output:?}");
    }
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let output = Folder::new().with("tools.json", r#"{"name": "a\u001b[2Jb"}"#).run("audit tools.json");
    assert!(output.stdout.contains(r"a\u{1b}[2Jb"), "{output:?}");
}

#[test]
fn the_scenario_duplicates_under_a_blanket_retry_and_not_by_tag() {
    let folder = Folder::new().with("tools.json", std::fs::read(repository("clients/tools.json")).unwrap());
    assert_eq!(folder.run("audit tools.json --scenario tools.toml").status, 1);
    let sides = folder.run("run tools.toml --versus client.obey-tags=true --json").json();
    assert_eq!(sides["a"]["problems"], json!({"duplicate": 3}));
    assert_eq!(sides["b"]["problems"], json!({"unfinished": 3}));
}

#[test]
fn the_scenario_replaces_only_an_earlier_one_of_its_kind() {
    let folder = Folder::new().with("tools.json", r#"{"name": "a"}"#).with("mine.toml", "seed = 4");
    let status = |file: &str| folder.run(&format!("audit tools.json --scenario {file}")).status;
    assert_eq!(["./tools.json", "mine.toml", "-", "new.toml", "new.toml"].map(status), [2, 2, 2, 1, 1]);
    assert_eq!(["tools.json", "mine.toml"].map(|file| folder.read(file)), [r#"{"name": "a"}"#, "seed = 4"]);
}

#[test]
fn a_warning_is_not_lost_to_a_slip_or_a_namesake() {
    let misspelt = json!({"x-retry-policy": {"clasification": "unsafe"}, "annotations": {"idempotentHint": true}});
    check(misspelt, "untagged", false, &["did you mean `classification`"]);
    check(json!({"x-retry-policy": {"classification": "idempotent", "max_attempts": 1}}), "idempotent", false, &[]);
    check(json!({"x-retry-policy": {"classification": "idempotent", "min_retries": 1}}), "idempotent", true, &[]);
    let namesakes = ["idempotent", "unsafe"].map(|class| with(tagged(class), "name", json!("b")));
    assert_eq!(audit(&json!(namesakes)).json()["tools"][0]["retry"], false);
}
