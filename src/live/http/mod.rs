//! The parts of an HTTP request that the store, the proxy and the graders all read.

pub(crate) mod address;
pub(crate) mod body;
pub(crate) mod connection;
pub(crate) mod fields;
mod graphql;
pub(crate) mod key_place;
pub(crate) mod keys;
pub(crate) mod operation;
pub(crate) mod route;

use hyper::StatusCode;
use hyper::http::request::Parts;

use crate::base::text::secrets;
use crate::engine::event::Status;

/// In bytes: as much of a key, a title or a path as is kept.
pub(crate) const MAX_NAME: usize = 255;

pub(crate) fn shortened(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_NAME)]
}

/// What a name's snake, kebab and camel case spellings have in common.
pub(crate) fn letters(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

/// The last name in a place such as `/data/order_id`.
pub(crate) fn last_name(place: &str) -> &str {
    place.rsplit('/').next().unwrap_or(place)
}

/// That name as `orderid`.
pub(crate) fn field_name(place: &str) -> String {
    letters(last_name(place))
}

pub(crate) fn status_of(status: StatusCode) -> Status {
    Status::from_code(status.as_u16()).unwrap_or(Status::BAD_GATEWAY)
}

pub(crate) fn http_status(status: Status) -> StatusCode {
    StatusCode::from_u16(status.code()).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
}

/// A client may print its own credentials, and a report quotes what it prints.
pub(crate) fn learn_secrets(head: &Parts, body: &[u8], key: Option<&str>) {
    for (name, value) in &head.headers {
        secrets::learn_field(name.as_str(), &String::from_utf8_lossy(value.as_bytes()));
    }
    secrets::learn_request(head.uri.path_and_query().map_or("", |target| target.as_str()), body, key);
}

/// The head of a request for a test. `line` is a method and a target.
#[cfg(test)]
pub(crate) fn head(line: &str, headers: &[(&str, &str)]) -> Parts {
    let (method, target) = line.split_once(' ').unwrap();
    let request = hyper::Request::builder().method(method).uri(target);
    headers
        .iter()
        .fold(request, |request, (name, value)| request.header(*name, *value))
        .body(())
        .unwrap()
        .into_parts()
        .0
}
