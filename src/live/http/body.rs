//! Reading a request's body, and telling whether two bodies say the same.

use std::hash::{DefaultHasher, Hash, Hasher};

use hyper::HeaderMap;
use hyper::header::CONTENT_TYPE;
use hyper::http::request::Parts;
use serde_json::Value;

pub(crate) fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A digest that is equal for bodies that say the same.
///
/// JSON is compared by value. A multipart boundary and a JSON-RPC id are left out, because libraries choose new ones
/// for each attempt.
pub(crate) fn body_digest(head: &Parts, body: &[u8]) -> u64 {
    if let Some(parts) = multipart(&head.headers, body) {
        return digest(parts);
    }
    let Ok(mut json) = serde_json::from_slice(body) else { return digest(body) };
    take_call_ids(&mut json);
    digest(json)
}

/// A digest of the method, the path, the query and what the body says.
pub(crate) fn request_digest(head: &Parts, body: &[u8]) -> u64 {
    digest((&head.method, head.uri.path(), head.uri.query(), body_digest(head, body)))
}

/// Takes the id out of a JSON-RPC call, or out of each in a batch.
pub(crate) fn take_call_ids(json: &mut Value) -> Vec<Value> {
    let take = |call: &mut Value| {
        call.get("jsonrpc")?;
        // MCP libraries copy the id into the progress token.
        call.pointer_mut("/params/_meta/progressToken").map(Value::take);
        call.get_mut("id").map(Value::take)
    };
    match json {
        Value::Array(batch) => batch.iter_mut().filter_map(take).collect(),
        call => Vec::from_iter(take(call)),
    }
}

pub(super) fn has_media_type(headers: &HeaderMap, wanted: &str) -> bool {
    let value = headers.get(CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    value.split(';').next().is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(wanted))
}

pub(crate) fn is_form(headers: &HeaderMap) -> bool {
    has_media_type(headers, "application/x-www-form-urlencoded")
}

pub(crate) fn query(head: &Parts) -> form_urlencoded::Parse<'_> {
    form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes())
}

/// A body that is JSON, or a form's fields as an object. JSON comes first, since `curl -d` calls everything a form.
pub(crate) fn as_json(head: &Parts, body: &[u8]) -> Option<Value> {
    let form = || is_form(&head.headers).then(|| form_urlencoded::parse(body).collect());
    let multipart = || Some(multipart(&head.headers, body)?.into_iter().filter_map(text_field).collect());
    serde_json::from_slice(body).ok().or_else(form).or_else(multipart)
}

/// What lies between the boundaries of a multipart body (RFC 2046).
fn multipart<'a>(headers: &HeaderMap, mut body: &'a [u8]) -> Option<Vec<&'a [u8]>> {
    let content_type = headers.get(CONTENT_TYPE)?.to_str().ok()?;
    content_type.get(..10).filter(|start| start.eq_ignore_ascii_case("multipart/"))?;
    let delimiter = format!("--{}", parameter(content_type, "boundary").filter(|it| (1..=70).contains(&it.len()))?);
    let mut parts = Vec::new();
    while let Some(at) = body.windows(delimiter.len()).position(|window| window == delimiter.as_bytes()) {
        parts.push(&body[..at]);
        body = &body[at + delimiter.len()..];
    }
    parts.push(body);
    Some(parts)
}

/// The name and value of a part that is not a file.
fn text_field(part: &[u8]) -> Option<(&str, &str)> {
    let (headers, value) = str::from_utf8(part).ok()?.strip_suffix("\r\n")?.split_once("\r\n\r\n")?;
    let disposition = headers.lines().find(|line| line.to_ascii_lowercase().starts_with("content-disposition:"))?;
    parameter(disposition, "filename").is_none().then_some((parameter(disposition, "name")?, value))
}

fn parameter<'a>(header: &'a str, wanted: &str) -> Option<&'a str> {
    let mut parameters = header.split(';').filter_map(|parameter| parameter.split_once('='));
    parameters
        .find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))
        .map(|(_, value)| value.trim().trim_matches('"'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::live::http::head;

    fn upload(boundary: &str, file: &str) -> (Parts, Vec<u8>) {
        let body = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"token\"\r\n\r\nk1\r\n\
             --{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a\"\r\n\r\n{file}\r\n\
             --{boundary}--\r\n"
        );
        (head("POST /", &[("content-type", &format!("Multipart/form-data; Boundary=\"{boundary}\""))]), body.into())
    }

    #[test]
    fn a_new_boundary_is_no_difference_and_a_new_file_is() {
        let uploads = [upload("aaa", "same"), upload("b-b-b-b", "same"), upload("aaa", "other")];
        let [first, retry, other] = uploads.map(|(head, body)| body_digest(&head, &body));
        assert_eq!(first, retry);
        assert_ne!(first, other);
    }

    #[test]
    fn the_text_fields_of_an_upload_can_be_read() {
        let (head, body) = upload("aaa", "text");
        assert_eq!(as_json(&head, &body).unwrap(), serde_json::json!({"token": "k1"}));
    }

    #[test]
    fn json_is_compared_by_value_and_only_json_rpc_may_change_its_id() {
        let of = |body: &str| body_digest(&head("POST /", &[]), body.as_bytes());
        assert_eq!(of(r#"{"a": 1, "b": 2}"#), of(r#"{"b":2,"a":1}"#));
        assert_eq!(of(r#"{"jsonrpc": "2.0", "id": 1}"#), of(r#"{"jsonrpc": "2.0", "id": 2}"#));
        assert_ne!(of(r#"{"id": 1}"#), of(r#"{"id": 2}"#));
    }
}
