//! `retrylab audit`

use crate::support::{Folder, Output, repository};
use serde_json::{Value, json};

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
        json!([{"name": "charge", "class": "keyable", "retry": true, "claim": "x-retry-policy", "findings": []}]);
    for shape in shapes {
        assert_eq!(audit(&shape).json()["tools"], expected, "{shape}");
    }
}

fn read_only(name: &str) -> Value {
    json!({"name": name, "annotations": {"readOnlyHint": true}})
}

/// Each tool's name, with a `!` if it has a finding.
fn names(output: &Output) -> String {
    let name =
        |tool: &Value| tool["name"].as_str().unwrap().to_owned() + if tool["findings"] == json!([]) { "" } else { "!" };
    output.json()["tools"].as_array().unwrap().iter().map(name).collect::<Vec<_>>().join(" ")
}

#[test]
fn part_of_a_list_never_passes() {
    let first = json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [read_only("a")], "nextCursor": "2"}});
    let last = json!({"tools": [read_only("b")], "next_cursor": null});
    let progress = json!({"jsonrpc": "2.0", "method": "notifications/progress"});
    let folder = Folder::new()
        .with("1.json", first.to_string())
        .with("2.json", last.to_string())
        .with("empty.json", r#"{"tools": []}"#)
        .with("request.json", json!({"model": "m", "tools": [read_only("c")]}).to_string())
        .with("gemini.json", json!({"tools": [{"functionDeclarations": [read_only("c")]}]}).to_string())
        .with("cr.sse", format!("event: message\rdata: {first}\r\r"))
        .with("array.json", json!([first, last]).to_string())
        .with("lines.json", format!("{first}\n{progress}\n{last}\n"))
        .with(
            "events.sse",
            format!("event: endpoint\r\ndata: /mcp\r\n\r\n: ping\r\ndata: {first}\r\n\r\nid: 2\r\ndata:{last}"),
        )
        .with("numbered.json", json!({"tools": [read_only("a")], "nextCursor": 2}).to_string())
        .with("more.json", json!({"tools": [read_only("a")], "has_more": true}).to_string());
    for (files, tools, is_partial) in [
        ("1.json", "a", true),
        ("2.json 1.json", "b a", true),
        ("1.json request.json 2.json", "a c b", true),
        ("1.json gemini.json", "a c", true),
        ("cr.sse", "a", true),
        ("numbered.json", "a", true),
        ("more.json", "a", true),
        ("1.json 2.json", "a b", false),
        ("1.json empty.json", "a", false),
        ("array.json", "a b", false),
        ("lines.json", "a b", false),
        ("events.sse", "a b", false),
    ] {
        let output = folder.run(&format!("audit {files} --json"));
        let found = (names(&output), output.json()["partial"].clone(), output.status);
        assert_eq!(found, (tools.to_owned(), json!(is_partial), i32::from(is_partial)), "{files}");
    }
    assert!(folder.run("audit 1.json").stdout.contains("The list is partial."));
}

#[test]
fn what_the_sdks_write_is_read_and_nothing_is_left_out() {
    for (file, tools, status) in [
        ("gemini-enterprise.json", "find_order! enterpriseWebSearch!", 1),
        ("gemini-mcp.json", "find_order! crm!", 1),
        ("gemini-mcp-same-entry.json", "find_order! crm!", 1),
        ("gemini-ref.json", "charge", 0),
        ("openai-legacy.json", "charge!", 1),
        ("openai-two-mcp.json", "stripe.create_refund! docs!", 1),
        ("mcp-over-http.sse", "a", 1),
    ] {
        let list = std::fs::read(repository("tests/tools").join(file)).unwrap();
        let output = Folder::new().with(file, list).run(&format!("audit {file} --json"));
        assert_eq!((names(&output).as_str(), output.status), (tools, status), "{file}");
    }
    let keys = audit(&serde_json::from_str(include_str!("../tools/key-names.json")).unwrap());
    assert_eq!((keys.json()["tools"].as_array().unwrap().len(), keys.status), (8, 0), "{keys:?}");

    let toolset = json!({"type": "mcp_toolset", "mcp_server_name": "crm"});
    let servers = json!([{"type": "url", "name": "crm"}, {"type": "url", "name": "pay"}]);
    for (list, tools) in [
        (json!({"tools": [read_only("a"), toolset], "mcp_servers": servers}), "a crm! pay!"),
        (json!({"tools": [read_only("a")], "functions": [{"name": "b"}]}), "a b!"),
        (
            json!({"config": {"tools": [{"function_declarations": [read_only("a")], "new_search": {}}]}}),
            "a new_search!",
        ),
        (json!({"type": "mcp_list_tools", "server_label": "crm", "tools": [read_only("a")]}), "crm.a"),
        (json!([with(read_only("crm"), "tools", json!([{"name": "b"}]))]), "b!"),
        (json!([with(tagged("idempotent"), "mcpServers", json!([{"name": "crm"}]))]), "crm!"),
        (json!({"mcpServers": {"crm": {"command": "crm"}}}), "crm!"),
    ] {
        assert_eq!(names(&audit(&list)), tools, "{list}");
    }
}

#[test]
fn the_advice_names_a_place_that_the_sdk_accepts_and_the_audit_reads() {
    type Tool = fn(Value) -> Value;
    let shapes: [(&str, Tool); 5] = [
        ("`_meta`", |tag| json!({"name": "a", "inputSchema": {}, "_meta": tag})),
        ("input schema", |tag| json!({"type": "function", "name": "a", "parameters": tag})),
        ("input schema", |tag| json!({"name": "a", "input_schema": tag})),
        ("`parametersJsonSchema`", |tag| json!({"functionDeclarations": [{"name": "a", "parametersJsonSchema": tag}]})),
        ("input schema", |tag| json!({"toolSpec": {"name": "a", "inputSchema": {"json": tag}}})),
    ];
    for (place, tool) in shapes {
        let advice = audit(&tool(json!({}))).json()["notes"][0].to_string();
        assert!(advice.contains(place), "{advice}");
        assert_eq!(audit(&tool(tagged("idempotent"))).status, 0, "{place}");
    }
}

#[test]
fn a_yes_is_shown_as_the_tools_own_claim() {
    let refund = json!({"name": "refund", "annotations": {"idempotentHint": true}});
    let text = Folder::new().with("tools.json", refund.to_string()).run("audit tools.json").stdout;
    for part in ["yes, says its idempotentHint", "the tool's own claim", "`retrylab proxy`"] {
        assert!(text.replace('\n', " ").contains(part), "{text}");
    }
    let report = audit(&refund).json();
    assert!(report["tools"][0]["claim"] == "idempotentHint" && report["notes"][0].to_string().contains("proxy"));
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
        ("[{\"type\": \"custom\"}]", "tool 1 has no name"),
        ("{\"name\": \"a\", \"name\": \"b\"}", "tool 1 has two names"),
        ("", "tools.json"),
        (
            "{\"tools\": [{\"name\": \"a\"}]}\n{\"jsonrpc\": \"2.0\", \"error\": {\"message\": \"bad cursor\"}}",
            "bad cursor",
        ),
        ("event: message\ndata: {\"tools\": [{\"name\"", "tools.json:2"),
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
    folder.run("audit tools.json --scenario edited.toml");
    std::fs::write(folder.path("edited.toml"), folder.read("edited.toml").replace("\"a\"", "\"b\"")).unwrap();
    assert_eq!(["edited.toml", "edited.toml --force", "tools.json --force"].map(status), [2, 1, 2]);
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

/// The findings of each tool in a file, none of which may be retried.
#[track_caller]
fn doubts(text: &str) -> Vec<String> {
    let output = Folder::new().with("tools.json", text).run("audit tools.json --json");
    let tools = output.json()["tools"].as_array().unwrap().clone();
    assert!(output.status == 1 && tools.iter().all(|tool| tool["retry"] == false), "{text}: {output:?}");
    tools.iter().map(|tool| tool["findings"][0].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_tool_tagged_unsafe_anywhere_is_not_retried() {
    assert_eq!(
        doubts(include_str!("../tools/two-tags.json")),
        ["its claims conflict: classification is both unsafe and idempotent"]
    );
    assert_eq!(
        doubts(include_str!("../tools/misspelt-tag.json")),
        ["`x-retry-polcy` is not read: did you mean `x-retry-policy`?"]
    );
    assert_eq!(
        doubts(include_str!("../tools/other-spellings.json")),
        ["the tag contradicts the annotations: unsafe, but idempotentHint is true"; 2]
    );
}

#[test]
fn a_claim_that_conflicts_or_nearly_matches_is_a_finding() {
    for (fields, finding) in [
        (r#""x-retry-policy": {"classification": "unsafe"}"#, "both unsafe and idempotent"),
        (r#""xRetryPolicy": {"classification": "unsafe", "classification": "idempotent"}"#, "both"),
        (r#""_meta": {"x-retry-policy": {"classification": "unsafe"}}, "_meta": {}"#, "both"),
        (r#""metadata": {"acme": {"x-retry-policy": {"safe_to_retry": false}}}"#, "contradicts itself"),
        (r#""inputSchema": {"json": {"x-retry-policy": {"classification": "unsafe"}}}"#, "both"),
        (r#""x-retry-policy": {"max_retries": 3, "max_attempts": 1}"#, "max_retries is both 0 and 3"),
        (r#""annotations": {"idempotentHint": false, "idempotent_hint": true}"#, "both false and true"),
        (r#""annotations": {"idempotentHint": "false"}"#, "contradicts the annotations"),
        (r#""annotations": {"idempotentHint": 0}"#, "not true or false"),
        (r#""annotations": {"idempotantHint": false}"#, "mean `idempotentHint`"),
        (r#""annotations": {"idempotent": false}"#, "mean `idempotentHint`"),
        (r#""annotation": {"idempotentHint": false}"#, "mean `annotations`"),
        (r#""_meta": {"com.example/retry-policy": "unsafe"}"#, "mean `x-retry-policy`"),
        (r#""_meta": {"com.example.x-retry-policy": {}}"#, "mean `x-retry-policy`"),
        (r#""_meta": {"safe_to_retry": false}"#, "outside an x-retry-policy"),
        (r#""classification": "unsafe""#, "outside an x-retry-policy"),
        (r#""x-retry-policy": {"clasificaton": "never"}"#, "mean `classification`"),
        (r#""x-retry-policy": {"kind": "unsafe"}"#, "mean `classification`"),
        (r#""x-retry-policy": {"retryable": false}"#, "mean `safe_to_retry`"),
        (r#""x-retry-policy": {"max_atempts": 1}"#, "mean `max_attempts`"),
        (r#""x-retry-policy": {"when": "never"}"#, "it has no classification"),
    ] {
        let found =
            doubts(&format!(r#"{{"name": "a", {fields}, "x-retry-policy": {{"classification": "idempotent"}}}}"#));
        assert!(found[0].contains(finding), "{fields}: {found:?}");
    }
}

#[test]
fn what_agrees_or_is_only_data_is_no_finding() {
    for (field, value) in [
        ("_meta", json!({"com.example/x-retry-policy": {"classification": "naturally-idempotent", "owner": "pay"}})),
        ("meta", json!({"classification": "internal", "x-retry-policy": null})),
        ("annotations", json!({"read_only_hint": null, "idempotent_hint": true, "open_world_hint": false})),
        ("inputSchema", json!({"properties": {"retry_policy": {}, "safe_to_retry": {}}})),
        ("outputSchema", json!({"properties": {"retry_policy": {}}})),
        ("parameters", json!({"retry_policy": "string"})),
    ] {
        check(with(tagged("idempotent"), field, value), "idempotent", true, &[]);
    }
}

#[test]
fn only_a_parameter_counts_as_a_key() {
    let keyable = |schema| with(tagged("keyable"), "inputSchema", schema);
    let keyed = json!({"properties": {"idempotency_key": {}}});
    for schema in [
        json!({"$ref": "#/$defs/A", "$defs": {"A": keyed}}),
        json!({"properties": {"order": {"anyOf": [{"$ref": "#/definitions/a~1b"}]}}, "definitions": {"a/b": keyed}}),
        json!({"properties": {"entries": {"items": keyed}}}),
        json!({"type": "string", "options": {"request_id": "string"}}),
    ] {
        check(keyable(schema), "keyable", true, &[]);
    }
    for schema in [
        json!({"$defs": {"IdempotencyKey": {"type": "string"}}}),
        json!({"properties": {"order": {}}, "$defs": {"Unused": keyed}}),
        json!({"$ref": "#/$defs/A", "$defs": {"A": {"items": {"$ref": "#/$defs/A"}}, "a": keyed}}),
        json!({"type": "object", "examples": [{"request_id": "1"}], "x-idempotency-key": true, "not": keyed}),
        json!({"properties": {"idempotency_key": false}}),
        json!({"order": {"default": {"request_id": "1"}}}),
    ] {
        check(keyable(schema), "keyable", false, &["no key"]);
    }
}

#[test]
fn tools_are_found_inside_each_providers_wrapping() {
    let schema = json!({"properties": {"request_id": {}}});
    let pay = |field, schema: &Value| with(with(tagged("keyable"), "name", json!("pay")), field, schema.clone());
    let namespace = json!({"type": "namespace", "name": "crm", "tools": [pay("parameters", &schema), {"name": "b"}]});
    let bedrock = json!([
        {"toolSpec": pay("inputSchema", &json!({"json": schema}))},
        {"cachePoint": {"type": "default"}},
        {"systemTool": {"name": "nova_grounding"}},
    ]);
    let gemini = json!([{"functionDeclarations": [pay("parameters", &schema)]}, {"googleSearch": {}}]);
    for (list, expected) in [
        (json!({"tools": gemini, "toolConfig": {}}), "pay:true googleSearch:false"),
        (json!({"function_declarations": [pay("parameters_json_schema", &schema)], "google_search": null}), "pay:true"),
        (json!({"toolConfig": {"tools": bedrock}}), "pay:true nova_grounding:false"),
        (json!([{"type": "custom", "custom": {"name": "a"}}, {"type": "custom", "name": "b"}]), "a:false b:false"),
        (json!([namespace, {"type": "web_search"}]), "crm.pay:true crm.b:false web_search:false"),
        (with(namespace, "_meta", tagged("unsafe")), "crm.pay:false crm.b:false"),
    ] {
        let report = audit(&list).json();
        let tools = report["tools"].as_array().unwrap().iter();
        let found: Vec<_> = tools.map(|it| format!("{}:{}", it["name"].as_str().unwrap(), it["retry"])).collect();
        assert_eq!(found.join(" "), expected, "{list}");
    }
}

#[test]
fn a_long_list_says_how_to_watch_each_tool() {
    let advice = |count: usize| {
        let tool = |number| json!({"name": format!("tool_{number}"), "annotations": {"readOnlyHint": number != 9}});
        let folder = Folder::new().with("tools.json", Value::from_iter((1..=count).map(tool)).to_string());
        (folder.run("audit tools.json --scenario tools.toml").stderr, folder)
    };
    assert!(!advice(12).0.contains("--operation"));
    let (text, folder) = advice(13);
    assert!(text.contains("client.obey-tags=true --operation 9\n") && text.contains("13:tool_13"), "{text}");
    assert!(folder.run("export tools.toml --operation 9 --format txt -o -").stdout.contains("tool_9"));
}

#[test]
fn an_error_shows_no_secret_from_the_file_or_the_arguments() {
    let folder = Folder::new().with("tools.json", r#"[{"type": "mcp", "authorization": "s3cr3t-t0ken",}]"#);
    for arguments in ["tools.json", "tools.json --token=s3cr3t-t0ken", "https://me:s3cr3t-t0ken@localhost/tools"] {
        let output = folder.run(&format!("audit {arguments}"));
        assert!(output.status == 2 && !output.stderr.contains("s3cr3t"), "{output:?}");
    }
}
