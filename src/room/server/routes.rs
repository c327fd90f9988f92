//! Which page a request is for, and what holds for all of them.
//!
//! A link's one path serves everything: GET for its page, which `?after=` holds back until there is news, and POST
//! for its forms. Every address in a page is relative, so a proxy may put the room under any prefix.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Form, Router};
use maud::Markup;
use tokio::sync::watch;
use tokio::time::timeout;

use super::allowance::Allowance;
use super::host_routes;
use super::seat_routes::Seats;
use super::shared::SharedRoom;
use crate::room::lock;
use crate::room::pages::{self, FormField};

/// For a form, in bytes.
const MAX_BODY_BYTES: usize = 4 << 10;
/// Shorter than a proxy's usual timeout.
const MAX_POLL_WAIT: Duration = Duration::from_secs(20);
const MAX_REQUEST_LENGTH: Duration = Duration::from_secs(30);

const HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
];

struct Site {
    shared: Arc<SharedRoom>,
    seats: Seats,
    /// For the whole room. The right code is never refused, or one guesser could keep everyone out: its length guards it.
    wrong_codes: Mutex<Allowance>,
}

/// A form's fields, from the query of a GET or the body of a POST.
pub(super) struct FormFields(BTreeMap<String, String>);

pub(super) fn router(shared: Arc<SharedRoom>) -> Router {
    let site = Site { seats: Seats::new(Arc::clone(&shared)), shared, wrong_codes: Mutex::default() };
    let stylesheet = axum::body::Bytes::from(pages::stylesheet());
    Router::new()
        .route("/page.css", get(([(header::CONTENT_TYPE, "text/css; charset=utf-8")], stylesheet)))
        .route("/page.js", get(([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], pages::SCRIPT)))
        .route("/{code}", get(by_code).post(by_code))
        .route("/{code}/", get(without_slash))
        .fallback(async |State(site): State<Arc<Site>>| site.wrong_code())
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn(guard))
        .with_state(Arc::new(site))
}

async fn guard(request: Request, next: Next) -> Response {
    let answered = timeout(MAX_REQUEST_LENGTH, next.run(request)).await;
    let mut response = answered.unwrap_or_else(|_| StatusCode::REQUEST_TIMEOUT.into_response());
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn by_code(
    State(site): State<Arc<Site>>,
    Path(code): Path<String>,
    method: Method,
    headers: HeaderMap,
    Form(fields): Form<BTreeMap<String, String>>,
) -> Response {
    let (fields, is_post) = (FormFields(fields), method == Method::POST);
    let Site { shared, seats, .. } = &*site;
    match (shared.is_code(&code), shared.is_private_code(&code), is_post) {
        (true, _, true) => seats.post(&code, &headers, &fields),
        (true, _, false) => seats.get(&code, &headers, &fields).await,
        (_, true, true) => host_routes::post(shared, &code, &fields).await,
        (_, true, false) => host_routes::get(shared, &code, &fields).await.unwrap_or_else(|| site.wrong_code()),
        _ => site.wrong_code(),
    }
}

async fn without_slash(State(site): State<Arc<Site>>, Path(code): Path<String>) -> Response {
    if site.shared.is_code(&code) || site.shared.is_private_code(&code) {
        return Redirect::to(&format!("../{code}")).into_response();
    }
    site.wrong_code()
}

impl Site {
    fn wrong_code(&self) -> Response {
        if !lock(&self.wrong_codes).spend(Instant::now()) {
            return too_many("There is no room at this link, and too many wrong links have been tried.");
        }
        page(
            StatusCode::NOT_FOUND,
            pages::message("There is no room at this link", "Compare it with the link on the screen."),
        )
    }
}

impl FormFields {
    pub(super) fn text(&self, field: impl ToString) -> Option<&str> {
        self.0.get(&field.to_string()).map(String::as_str)
    }

    pub(super) fn number<T: std::str::FromStr>(&self, field: FormField) -> Option<T> {
        self.text(field)?.parse().ok()
    }

    /// Returns once `versions` has left the one that the page has, or after a while, or at once if it named none.
    pub(super) async fn wait_for_news(&self, shared: &SharedRoom, mut versions: watch::Receiver<u64>) {
        if let Some(seen) = self.number::<u64>(FormField::After) {
            shared.is_followed.store(true, Ordering::Relaxed);
            let _ = timeout(MAX_POLL_WAIT, versions.wait_for(|version| *version != seen)).await;
        }
    }
}

pub(super) fn page(status: StatusCode, markup: Markup) -> Response {
    (status, Html(markup.into_string())).into_response()
}

pub(super) fn too_many(why: &'static str) -> Response {
    (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1"), (header::CONNECTION, "close")], why).into_response()
}
