//! What a request does: whether it reads or writes, and what its protocol calls it.
//!
//! A request that cannot be shown to be a read is a write.

use std::fmt;

use hyper::Method;
use hyper::http::request::Parts;
use serde_json::Value;

use super::body::{has_media_type, is_form, query};
use super::graphql;
use super::route::Route;

const MAX_NAMES: usize = 8;
const MAX_NAME_LENGTH: usize = 100;

/// The MCP methods that only set up a session, besides its notifications.
const MCP_SETUP: [&str; 7] = [
    "initialize",
    "logging/setLevel",
    "ping",
    "resources/subscribe",
    "resources/unsubscribe",
    "server/discover",
    "tools/list",
];
/// The name for a DELETE that ends an MCP session. A client may leave it out, and a server may refuse it.
const MCP_END: &str = "session/terminate";
/// The MCP reads that [`names_a_read`] does not know.
const MCP_READS: [&str; 3] = ["completion/complete", "resources/read", "tasks/result"];
/// The OAuth grants that can be repeated. A refresh token or an authorization code may work only once.
const REPEATABLE_GRANTS: [&str; 3] = ["client_credentials", "password", "urn:ietf:params:oauth:grant-type:jwt-bearer"];

/// What a request does. `Display` gives a value of `--match` that chooses it, such as `POST /graphql createOrder`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Operation {
    pub route: Route,
    pub is_read: bool,
    /// `--match` takes any of these, and the first is shown.
    names: Vec<Box<str>>,
}

/// What a protocol on top of HTTP says about a request.
struct Call {
    is_read: bool,
    names: Vec<Box<str>>,
}

impl Operation {
    /// If `body` is only the start of the body, a read may be taken for a write.
    pub(crate) fn of(head: &Parts, body: &[u8]) -> Self {
        let call = aws(head, body)
            .or_else(|| mcp_end(head))
            .or_else(|| Self::needs_body(head).then(|| in_body(head, body))?);
        let Call { is_read, names } = call.unwrap_or(Call { is_read: head.method.is_safe(), names: Vec::new() });
        Self { route: Route::of(head), is_read, names }
    }

    /// Whether [`Self::of`] looks at this request's body. If it does not, give it an empty one.
    pub(crate) fn needs_body(head: &Parts) -> bool {
        head.method == Method::POST
    }

    /// A GraphQL operation or field, an AWS action, a JSON-RPC method or an MCP tool.
    pub(crate) fn name(&self) -> Option<&str> {
        self.names().next()
    }

    /// True for a read that only serves other requests: the start or end of an MCP session, or a request for an OAuth token.
    pub(crate) fn is_setup(&self) -> bool {
        let is_setup = |name: &str| {
            name.starts_with("notifications/")
                || name == MCP_END
                || MCP_SETUP.contains(&name)
                || REPEATABLE_GRANTS.contains(&name)
        };
        self.is_read && self.names().all(is_setup) && self.name().is_some()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }
}

impl fmt::Display for Operation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => write!(formatter, "{} {name}", self.route),
            None => self.route.fmt(formatter),
        }
    }
}

impl Call {
    /// Keeps only the names that are safe to print, and that can be typed as one word.
    fn new<'a>(is_read: bool, names: impl IntoIterator<Item = &'a str>) -> Self {
        let is_word =
            |name: &&str| (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.bytes().all(|it| it.is_ascii_graphic());
        Self { is_read, names: names.into_iter().filter(is_word).take(MAX_NAMES).map(Box::from).collect() }
    }
}

/// AWS names an action in `X-Amz-Target`, at the end of a Smithy RPC path, or in the field `Action`.
fn aws(head: &Parts, body: &[u8]) -> Option<Call> {
    let call = |action: &str| Call::new(names_a_read(&words(action)), [action]);
    if let Some(target) = head.headers.get("x-amz-target") {
        return target.to_str().ok()?.rsplit('.').next().map(call);
    }
    if head.headers.contains_key("smithy-protocol") {
        return head.uri.path().rsplit_once("/operation/").map(|(_, action)| call(action));
    }
    let form = if Operation::needs_body(head) && is_form(&head.headers) { body } else { &[] };
    let field = |wanted: &str| query(head).chain(form_urlencoded::parse(form)).find(|(name, _)| name == wanted);
    // Other APIs have a field called Action too. Those of AWS always come with a Version.
    field("Version").and_then(|_| field("Action")).map(|(_, action)| call(&action))
}

fn mcp_end(head: &Parts) -> Option<Call> {
    (head.method == Method::DELETE && head.headers.contains_key("mcp-session-id")).then(|| Call::new(true, [MCP_END]))
}

fn in_body(head: &Parts, body: &[u8]) -> Option<Call> {
    if has_media_type(&head.headers, "application/graphql") {
        return graphql_document(str::from_utf8(body).ok()?, None);
    }
    if is_form(&head.headers)
        && let Some((_, grant)) = form_urlencoded::parse(body).find(|(name, _)| name == "grant_type")
    {
        return Some(Call::new(REPEATABLE_GRANTS.contains(&&*grant), [&*grant]));
    }
    // Most bodies are neither JSON-RPC nor GraphQL, and need not be parsed.
    let text = str::from_utf8(body).ok()?;
    [r#""jsonrpc""#, r#""query""#, r#""operationName""#].iter().find(|member| text.contains(**member))?;
    let one = |json: &Value| json_rpc(json).or_else(|| graphql_request(json));
    match serde_json::from_str(text).ok()? {
        Value::Array(batch) => {
            let mut calls: Vec<_> = batch.iter().map(one).collect::<Option<_>>()?;
            // A batch is a write if any call in it is, and has that call's name.
            calls.sort_by_key(|call| call.is_read);
            Some(Call::new(calls.first()?.is_read, calls.iter().flat_map(|call| &call.names).map(|name| &**name)))
        }
        json => one(&json),
    }
}

fn json_rpc(json: &Value) -> Option<Call> {
    let method = json.get("jsonrpc").and(json["method"].as_str())?;
    if method == "tools/call" {
        return Some(Call::new(false, json["params"]["name"].as_str().into_iter().chain([method])));
    }
    // A namespace may come first, as in `orders.get`, `tools/list` and `eth_getBalance`.
    let name = method.rsplit(['.', '/']).next()?;
    let name = name.split_once('_').filter(|(first, _)| ["eth", "net"].contains(first)).map_or(name, |(_, name)| name);
    let words = words(name);
    // In a name such as `list_append`, the first word is not the verb.
    let verbs =
        ["add", "append", "create", "delete", "insert", "pop", "push", "put", "remove", "save", "set", "update"];
    let is_read = names_a_read(&words) && !words.iter().any(|word| verbs.contains(&word.as_str()));
    let is_notification = method.starts_with("notifications/") && json.get("id").is_none();
    Some(Call::new(is_read || is_notification || MCP_SETUP.contains(&method) || MCP_READS.contains(&method), [method]))
}

fn graphql_request(json: &Value) -> Option<Call> {
    // With other members, it may be a request that saves a query.
    let members = ["query", "operationName", "variables", "extensions"];
    json.as_object().filter(|object| object.keys().all(|name| members.contains(&name.as_str())))?;
    let name = json["operationName"].as_str().filter(|name| !name.is_empty());
    match json["query"].as_str() {
        Some(document) => graphql_document(document, name),
        // A persisted query does not show what it does.
        None => Some(Call::new(false, name)),
    }
}

fn graphql_document(document: &str, name: Option<&str>) -> Option<Call> {
    graphql::operation(document, name).map(|operation| Call::new(!operation.is_mutation, operation.names))
}

/// True for `GetItem` and `BatchGetItem`, and false for `GetOrCreateUser`.
fn names_a_read(words: &[String]) -> bool {
    let mut words = words.iter().map(String::as_str).skip_while(|word| ["admin", "batch", "transact"].contains(word));
    words.next().is_some_and(|verb| ["describe", "get", "list", "lookup", "query", "scan", "search"].contains(&verb))
        && words.all(|word| word != "or" && word != "and")
}

/// The words of a name in camel, snake or kebab case, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let has_lower_case = name.contains(|letter: char| letter.is_ascii_lowercase());
    let mut spaced = String::new();
    for letter in name.chars() {
        spaced.extend((has_lower_case && letter.is_ascii_uppercase()).then_some('_'));
        spaced.push(letter.to_ascii_lowercase());
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::engine::scenario::strategy::{mangled, seeded};
    use crate::live::http::head;

    fn described(head: &Parts, body: &str) -> String {
        let operation = Operation::of(head, body.as_bytes());
        let kind = if operation.is_read { "read" } else { "write" };
        [kind].into_iter().chain(operation.names()).collect::<Vec<_>>().join(" ")
    }

    fn posted(body: &Value) -> String {
        described(&head("POST /", &[]), &body.to_string())
    }

    #[test]
    fn a_graphql_query_is_a_read_and_a_mutation_is_not() {
        for (document, expected) in [
            ("query { orders { id } }", "read orders"),
            ("# mutation\n{ mine: orders(note: \") } mutation {\\\"\") @live { id } me }", "read orders me"),
            ("fragment F on Order { id } query Mine($a: In = {b: 1}) { ...F }", "read Mine"),
            ("mutation Pay { charge(note: \"\"\"a \" \\\"\"\" b\"\"\") { id } }", "write Pay charge"),
            ("query A { a } mutation B { b }", "write"),
            ("INSERT INTO orders VALUES (1)", "write"),
            ("{\"insert\": 1}", "write"),
            ("query { a", "write"),
        ] {
            assert_eq!(posted(&json!({"query": document})), expected, "{document}");
        }
        let chosen = |name: &str| posted(&json!({"query": "query A { a } mutation B { b }", "operationName": name}));
        assert_eq!([chosen("A"), chosen("B"), chosen("C")], ["read A a", "write B b", "write"]);
        assert_eq!(posted(&json!([{"query": "{ a }"}, {"query": "mutation { b }"}])), "write b a");
        assert_eq!(posted(&json!({"query": "{ a }", "title": "A saved search"})), "write");
        assert_eq!(posted(&json!({"operationName": "GetOrders", "extensions": {}})), "write GetOrders");
    }

    #[test]
    fn an_aws_action_is_known_by_its_verb() {
        let target = |name| described(&head("POST /", &[("x-amz-target", &format!("DynamoDB_20120810.{name}"))]), "{}");
        for name in ["GetItem", "BatchGetItem", "Query", "DescribeStackSet"] {
            assert_eq!(target(name), format!("read {name}"));
        }
        for name in ["PutItem", "TransactWriteItems", "ReceiveMessage", "Listen", "GetOrCreateUser"] {
            assert_eq!(target(name), format!("write {name}"));
        }
        let form = head("POST /", &[("content-type", "application/x-www-form-urlencoded; charset=utf-8")]);
        assert_eq!(described(&form, "Action=ListTopics&Version=2010-03-31"), "read ListTopics");
        assert_eq!(described(&form, "Action=ListItem"), "write");
        assert_eq!(described(&head("GET /?Action=SendMessage&Version=2012-11-05", &[]), ""), "write SendMessage");
    }

    #[test]
    fn an_mcp_handshake_is_reads_and_a_tool_call_is_a_write() {
        let call = |method: &str| posted(&json!({"jsonrpc": "2.0", "method": method, "params": {"name": "get_paid"}}));
        for method in ["initialize", "notifications/initialized", "tools/list", "orders.get", "eth_getBalance"] {
            assert_eq!(call(method), format!("read {method}"));
        }
        for method in ["transfer", "list.append", "list_append", "get_or_create", "eth_sendTransaction"] {
            assert_eq!(call(method), format!("write {method}"));
        }
        assert_eq!(call("tools/call"), "write get_paid tools/call");
        assert_eq!(call("\u{1b}[2J"), "write");
        assert!(Operation::of(&head("DELETE /mcp", &[("mcp-session-id", "s1")]), b"").is_setup());
        assert_eq!(described(&head("DELETE /mcp", &[]), ""), "write");
    }

    #[test]
    fn a_request_for_a_token_is_a_read_unless_it_may_use_something_up() {
        let form = head("POST /token", &[("content-type", "application/x-www-form-urlencoded")]);
        assert!(Operation::of(&form, b"grant_type=client_credentials").is_setup());
        assert_eq!(described(&form, "grant_type=refresh_token"), "write refresh_token");
    }

    proptest! {
        #![proptest_config(seeded(2_000))]

        #[test]
        fn a_damaged_mutation_is_never_a_read(rest in mangled(Just(r#"($a: B) { c(d: "é\"") { e } }"#.to_owned()))) {
            let body = json!({"query": format!("mutation {rest}")});
            prop_assert!(posted(&body).starts_with("write"));
        }
    }
}
