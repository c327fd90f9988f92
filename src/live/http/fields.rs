//! Finding an idempotency key in a place where nobody said that it would be.

use std::collections::BTreeMap;
use std::hash::Hash;

use hyper::http::request::Parts;
use serde_json::Value;

use super::body::{as_json, digest, query};
use super::field_name;
use super::key_place::KeyPlace;

/// A digest of each value in a request whose name sounds like a key's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fields(BTreeMap<KeyPlace, u64>);

impl Fields {
    const MAX: usize = 100;
    const MAX_NAME_LENGTH: usize = 100;

    pub(crate) fn of(head: &Parts, body: &[u8]) -> Self {
        let mut fields = Self::default();
        for (name, value) in &head.headers {
            fields.add(name.as_str(), KeyPlace::Header, value);
        }
        for (name, value) in query(head) {
            fields.add(&name, KeyPlace::Query, value);
        }
        if let Some(body) = as_json(head, body) {
            fields.add_json("", &body);
        }
        fields
    }

    fn add_json(&mut self, pointer: &str, value: &Value) {
        match value {
            Value::Object(members) if pointer.len() < Self::MAX_NAME_LENGTH => {
                for (name, member) in members {
                    self.add_json(&format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")), member);
                }
            }
            Value::String(_) | Value::Number(_) if !pointer.is_empty() => self.add(pointer, KeyPlace::Body, value),
            _ => {}
        }
    }

    fn add(&mut self, name: &str, place: fn(String) -> KeyPlace, value: impl Hash) {
        if self.0.len() < Self::MAX && name.len() <= Self::MAX_NAME_LENGTH && sounds_like_a_key(name) {
            self.0.insert(place(name.to_owned()), digest(value));
        }
    }

    /// A field that behaves as a key does: the same in all the `attempts` of an operation, and not in another's.
    pub(crate) fn likely_key(attempts: &[&Self], another_operation: &Self) -> Option<KeyPlace> {
        let [first, retries @ ..] = attempts else { return None };
        let behaves = |(name, value): &(&KeyPlace, &u64)| {
            another_operation.0.get(name).is_some_and(|other| other != *value)
                && retries.iter().all(|retry| retry.0.get(name) == Some(value))
        };
        first.0.iter().find(behaves).map(|(name, _)| name.clone())
    }
}

fn sounds_like_a_key(name: &str) -> bool {
    let name = field_name(name);
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    // These are credentials, cursors and routing keys, which can also last for one operation.
    let other_uses =
        ["access", "api", "auth", "srf", "next", "page", "partition", "progress", "routing", "security", "session"];
    has(&["idempot", "dedup"]) || has(&["token", "key", "requestid"]) && !has(&other_uses)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::engine::scenario::strategy::seeded;
    use crate::live::http::head;

    #[test]
    fn the_likely_key_lasts_for_one_operation_and_no_longer() {
        let fields = |token: &str, attempt: u32| {
            let json = json!({"at": token, "shop_key": "k", "attempt_key": attempt, "a/b": {"token": token}});
            Fields::of(&head("POST /", &[]), json.to_string().as_bytes())
        };
        let likely = Fields::likely_key(&[&fields("x", 1), &fields("x", 2)], &fields("y", 3));
        assert_eq!(likely.unwrap().to_string(), "body:/a~1b/token");
        assert_eq!(Fields::likely_key(&[&fields("x", 1), &fields("z", 2)], &fields("y", 3)), None);
    }

    #[test]
    fn only_a_field_that_sounds_like_a_key_is_offered() {
        let offered = |name: &str| {
            let [one, other] = ["x", "y"].map(|value| Fields::of(&head("POST /", &[(name, value)]), b""));
            Fields::likely_key(&[&one, &one], &other).is_some()
        };
        for name in ["user-agent", "traceparent", "x-amz-security-token", "x-csrf-token", "amz-sdk-invocation-id"] {
            assert!(!offered(name), "{name}");
        }
        assert!(offered("PayPal-Request-Id") && offered("x-amzn-client-token") && offered("MessageDeduplicationId"));
    }

    proptest! {
        #![proptest_config(seeded(1_000))]

        #[test]
        fn the_flag_that_is_suggested_finds_the_key(outer in "[a0~/:é]{0,4}", inner in "[a0~/:é]{0,4}key") {
            let (head, body) = (head("POST /", &[]), |key: &str| json!({&outer: {&inner: key}}).to_string());
            let [one, other] = ["x", "y"].map(|key| Fields::of(&head, body(key).as_bytes()));
            let flag = Fields::likely_key(&[&one, &one], &other).unwrap().to_string();
            prop_assert_eq!(KeyPlace::parse(&flag)?.read(&head, body("x").as_bytes()), Some("x".to_owned()));
        }
    }
}
