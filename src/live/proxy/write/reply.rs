//! Whether two replies are about one stored thing or about two.

use hyper::header::LOCATION;
use hyper::http::response::Parts;

use super::{MAX_VALUES, Write, flatten, is_boolean};
use crate::engine::event::Status;
use crate::live::http::body::digest;
use crate::live::http::operation::words;
use crate::live::http::{last_name, letters, status_of};

/// Fields with these words in their names are about one request, or are credentials.
const NOT_OF_THE_WRITE: [&str; 16] = [
    "apikey",
    "correlation",
    "debug",
    "extensions",
    "hostid",
    "invocation",
    "key",
    "logid",
    "meta",
    "metadata",
    "reqid",
    "request",
    "secret",
    "span",
    "token",
    "trace",
];
/// An id with one of these in its name can be the same in the replies to different writes.
const OWNERS: [&str; 12] =
    ["account", "app", "client", "customer", "merchant", "org", "owner", "project", "sender", "team", "tenant", "user"];
/// The JSON-RPC errors that are about the call itself: it could not be parsed, or has an unknown method or parameters.
const INVALID_CALL: [&str; 4] = ["-32700", "-32600", "-32601", "-32602"];

/// What is kept of an upstream's reply.
#[derive(Clone, Debug)]
pub(crate) struct Reply {
    pub status: Status,
    pub ids: Vec<Id>,
    /// The upstream says that it is a replay, as Stripe does.
    pub is_marked_replay: bool,
    is_invalid_call: bool,
    body: u64,
    /// A digest of what it says about the stored thing, without the ids that are new for each request.
    state: u64,
}

/// A value in a reply that names something stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Id {
    pub(super) place: String,
    pub value: String,
    /// The request had it too, so the upstream did not choose it.
    pub is_echo: bool,
    /// The request had this value under some name, as `cart_id` is for a cart's `id`. That may be chance.
    is_mentioned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison<'a> {
    Same,
    /// With the id that each gave.
    Different(&'a str, &'a str),
    /// One key and one id, but other content. That may be a replay of the present state, or a second change to it.
    Changed,
    Unknown,
}

/// Whether an id was known before the write that got it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Known {
    No,
    /// Either the store was emptied since then, or the id names something that all writes share, such as an account.
    Maybe,
    /// Another write got it too, and not by chance.
    Shared,
}

impl Reply {
    pub(crate) fn new(request: &Write, head: &Parts, body: &[u8]) -> Self {
        let header = |name: &str| head.headers.get(name).and_then(|value| value.to_str().ok());
        let request_ids = head.headers.iter().filter(|(name, _)| letters(name.as_str()).ends_with("requestid"));
        let request_ids: Vec<_> = request_ids.map(|(_, value)| value).collect();

        let mut values = values_of(&String::from_utf8_lossy(body));
        let value_at = |wanted: &str| values.iter().find(|(place, _)| place == wanted).map(|(_, value)| &**value);
        let is_invalid_call =
            value_at("/jsonrpc").and(value_at("/error/code")).is_some_and(|it| INVALID_CALL.contains(&it));
        values.retain(|(place, value)| is_of_the_write(place, value) && !request_ids.iter().any(|id| *id == value));
        // The reply's own `id` is compared by itself, and in JSON-RPC it is the call's.
        let state = values.iter().filter(|(place, value)| place != "/id" && !is_replay_mark(place, value));
        let state = digest(state.collect::<Vec<_>>());

        values.retain(|(place, value)| is_id(place, value));
        // Of several values in one place, as in a stream, the first stands for all.
        values.sort_by(|one, other| one.0.cmp(&other.0));
        values.dedup_by(|next, first| next.0 == first.0);
        let created = header(LOCATION.as_str()).filter(|_| head.status == 201);
        let created = created.and_then(|url| url.split('?').next()?.trim_end_matches('/').rsplit('/').next());
        values.extend(created.map(|id| ("/Location/id".to_owned(), id.to_owned())));
        let id = |(place, value)| {
            let id = Id { place, value, is_echo: false, is_mentioned: false };
            Id { is_echo: request.carries(&id), is_mentioned: request.mentions(&id), ..id }
        };
        Self {
            status: status_of(head.status),
            ids: if head.status.is_success() { values.into_iter().map(id).collect() } else { Vec::new() },
            is_marked_replay: header("idempotent-replayed").is_some_and(|value| value.eq_ignore_ascii_case("true")),
            is_invalid_call,
            body: digest(body),
            state,
        }
    }

    /// After a 5xx the upstream may have written. A 307 or 308 asks for the request again, at another address.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(self.status.code(), 307 | 308 | 400..500) || self.is_invalid_call
    }

    /// The ids that the upstream chose.
    pub(crate) fn own_ids(&self) -> impl Iterator<Item = &Id> {
        self.ids.iter().filter(|id| !id.is_echo)
    }

    pub(crate) fn has_body_of(&self, other: &Self) -> bool {
        self.body == other.body
    }

    /// An id that may have been known before shows a replay only with other signs of one.
    pub(crate) fn compare<'a>(
        &'a self,
        other: &'a Self,
        is_same_key: bool,
        known: impl Fn(&Id) -> Known,
    ) -> Comparison<'a> {
        let pairs = self.ids.iter().filter_map(|id| Some((id, other.ids.iter().find(|it| it.place == id.place)?)));
        let compare = |(one, two): (&'a Id, &'a Id)| {
            let names_owner = || OWNERS.iter().any(|owner| one.place.to_lowercase().contains(owner));
            if one.is_echo && two.is_echo {
                Comparison::Unknown
            } else if one.value != two.value {
                Comparison::Different(&one.value, &two.value)
            } else if self.state != other.state && (!is_same_key || one.is_mentioned) {
                // Each write may have changed one thing that was there before, such as a cart.
                Comparison::Unknown
            } else {
                let is_named_well = one.place == "/id" || is_same_key && !names_owner();
                match known(one) {
                    Known::No if self.state != other.state => Comparison::Changed,
                    Known::No => Comparison::Same,
                    Known::Maybe if self.has_body_of(other) && is_named_well => Comparison::Same,
                    Known::Maybe | Known::Shared => Comparison::Unknown,
                }
            }
        };
        // The reply's own `id` decides. Without one, any id that differs does.
        let rank =
            |&(is_main, comparison): &(bool, Comparison)| (!is_main, !matches!(comparison, Comparison::Different(..)));
        let compared = pairs.map(|pair| (pair.0.place == "/id", compare(pair)));
        let best = compared.filter(|(_, comparison)| *comparison != Comparison::Unknown).min_by_key(rank);
        best.map_or(Comparison::Unknown, |(_, comparison)| comparison)
    }
}

impl Id {
    pub(crate) fn is_distinctive(&self) -> bool {
        super::is_distinctive(&self.value)
    }

    /// Whether two stores could not have given it by counting.
    pub(crate) fn is_random(&self) -> bool {
        self.value
            .split(['_', '-'])
            .any(|part| part.len() >= 8 && part.contains(|it: char| it.is_ascii_digit()) && !part.contains("0000"))
    }
}

/// The values of JSON, of XML, or of a stream that has JSON on each line.
fn values_of(body: &str) -> Vec<(String, String)> {
    let mut values = Vec::new();
    if let Ok(json) = serde_json::from_str(body) {
        flatten("", &json, &mut values);
    } else if body.trim_start().starts_with('<') {
        let elements = body.split('<').filter(|tag| !tag.starts_with('/')).filter_map(|tag| tag.split_once('>'));
        values.extend(elements.take(MAX_VALUES).map(|(name, text)| (format!("/{name}"), text.trim().to_owned())));
    } else {
        let lines = body.lines().map(|line| line.strip_prefix("data:").unwrap_or(line));
        lines.filter_map(|line| serde_json::from_str(line).ok()).for_each(|json| flatten("", &json, &mut values));
    }
    values
}

fn is_id(place: &str, value: &str) -> bool {
    let name = last_name(place);
    let last_word = name.rsplit(['_', '-']).next().unwrap_or(name).to_lowercase();
    let is_named = ["arn", "guid", "id", "sid", "uid", "uuid"].contains(&last_word.as_str())
        || ["Arn", "ID", "Id", "Uuid"].iter().any(|ending| name.ends_with(ending));
    // Stripe's form, as in ch_3Mtw, which many others have copied.
    let has_form = value.split_once('_').is_some_and(|(prefix, rest)| {
        (2..=5).contains(&prefix.len())
            && prefix.chars().all(|it| it.is_ascii_lowercase())
            && rest.chars().all(|it| it.is_ascii_alphanumeric())
            && rest.contains(|it: char| it.is_ascii_digit())
    });
    (is_named || has_form) && (1..=200).contains(&value.len()) && !is_boolean(value)
}

fn is_of_the_write(place: &str, value: &str) -> bool {
    // Only whole words count, or `blog_id` and `metal_id` would be taken for a log's id and for metadata.
    let names = place.split('/').map(letters).flat_map(|name| [name.trim_end_matches("id").to_owned(), name]);
    !value.starts_with("req_") && !names.chain(words(place)).any(|word| NOT_OF_THE_WRITE.contains(&word.as_str()))
}

/// Such as `"replayed": true`, which a replay may add to the first reply.
fn is_replay_mark(place: &str, value: &str) -> bool {
    !is_id(place, value) && words(last_name(place)).iter().any(|word| word.starts_with("replay"))
}

#[cfg(test)]
mod tests {
    use super::super::example;
    use super::*;

    fn compare(request: &str, [one, other]: [&str; 2], is_old: bool) -> &'static str {
        let [one, other] = [one, other].map(|reply| example(&format!("POST {request} - 200 {reply}")));
        match one.replies[0].compare(&other.replies[0], true, |_| if is_old { Known::Maybe } else { Known::No }) {
            Comparison::Same => "same",
            Comparison::Different(..) => "different",
            Comparison::Changed => "changed",
            Comparison::Unknown => "unknown",
        }
    }

    /// `#` is 1 in the first reply, and 2 in the second.
    fn compare_numbered(request: &str, reply: &str) -> &'static str {
        compare(request, [&reply.replace('#', "1"), &reply.replace('#', "2")], false)
    }

    #[test]
    fn only_an_id_that_the_upstream_chose_for_the_write_is_evidence() {
        for (request, reply, expected) in [
            ("/a {}", r#"{"id":#}"#, "different"),
            ("/a {}", r#"{"id":7,"event_id":#}"#, "changed"),
            ("/a {}", r#"{"id":9,"items":#}"#, "changed"),
            ("/a {}", r#"{"id":7,"replays":#}"#, "same"),
            ("/a {}", r#"{"match_id":7,"replay_id":#}"#, "different"),
            ("/a {}", r#"{"replay":{"id":#}}"#, "different"),
            ("/a {}", r#"{"site_id":7,"blog_id":#}"#, "different"),
            ("/a {}", r#"{"site_id":7,"keyboardId":#}"#, "different"),
            ("/a {}", r#"{"id":7,"metal":#}"#, "changed"),
            ("/a {}", r#"{"id":7,"requestid":#,"HostID":#,"log_id":#,"ResponseMetadata":{"n":#}}"#, "same"),
            ("/a {}", r#"{"account_id":7,"charge":{"id":#}}"#, "different"),
            ("/a {}", r#"{"charge":"ch_#a"}"#, "different"),
            ("/a {}", "<R><MessageId>m#</MessageId></R>", "different"),
            ("/a {}", "<R><MessageId>m</MessageId><RequestId>#</RequestId></R>", "same"),
            ("/a {}", "data:{\"id\":#}\n\n", "different"),
            ("/a {}", r#"{"ok":true,"paid":#}"#, "unknown"),
            ("/a {}", r#"{"has_id":true}"#, "unknown"),
            (r#"/a {"cart_id":9}"#, r#"{"id":9,"items":#}"#, "unknown"),
            ("/a {}", r#"{"request_id":#,"meta":{"id":#},"traceId":#}"#, "unknown"),
            ("/a {}", r#"{"id":"req_#"}"#, "unknown"),
            (r#"/a {"quantity":1}"#, r#"{"id":1}"#, "same"),
            (r#"/a {"order":"ord-7"}"#, r#"{"id":"ord-7"}"#, "unknown"),
            ("/orders/7/pay {}", r#"{"id":7}"#, "unknown"),
            (r#"/ {"jsonrpc":"2.0","id":7,"method":"pay"}"#, r#"{"id":7,"result":"ok"}"#, "unknown"),
            (r#"/ {"jsonrpc":"2.0","id":7,"method":"pay"}"#, r#"{"id":7,"result":{"text":"{\"id\":#}"}}"#, "different"),
        ] {
            assert_eq!(compare_numbered(request, reply), expected, "{request} {reply}");
        }
    }

    #[test]
    fn with_no_key_the_same_id_shows_a_replay_only_if_nothing_else_has_changed() {
        let is_same = |replies: [&str; 2]| {
            let [one, other] = replies.map(|reply| example(&format!("POST /cart {{}} - 200 {reply}")));
            one.replies[0].compare(&other.replies[0], false, |_| Known::No) == Comparison::Same
        };
        assert!(is_same([r#"{"id":9,"items":["a"],"request_id":1}"#, r#"{"id":9,"items":["a"],"request_id":2}"#]));
        assert!(!is_same([r#"{"id":9,"items":["a"]}"#, r#"{"id":9,"items":["a","a"]}"#]));
        assert!(!is_same([r#"{"id":9,"liked":true}"#, r#"{"id":9,"liked":false}"#]));
    }

    #[test]
    fn a_json_rpc_error_is_a_refusal_only_if_the_call_was_invalid() {
        let is_accepted = |code| {
            example(&format!(r#"POST / {{}} - 200 {{"jsonrpc":"2.0","error":{{"code":{code}}}}}"#)).is_accepted()
        };
        assert_eq!([-32601, -32602, -32603, -32000].map(is_accepted), [false, false, true, true]);
    }

    #[test]
    fn an_id_that_another_run_got_too_shows_a_replay_only_in_an_equal_reply_and_if_it_names_no_owner() {
        assert_eq!(compare("/a {}", [r#"{"id":1}"#; 2], true), "same");
        assert_eq!(compare("/a {}", [r#"{"id":1,"balance":5}"#, r#"{"id":1,"balance":10}"#], true), "unknown");
        assert_eq!(compare("/a {}", [r#"{"account_id":1}"#; 2], true), "unknown");
    }
}
