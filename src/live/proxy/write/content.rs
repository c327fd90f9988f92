//! The fields of a write, kept to say which of them a retry changed.

use std::collections::{BTreeMap, BTreeSet};
use std::time::UNIX_EPOCH;

use crate::base::text::{clip, listed, quote, secrets};
use crate::live::http::body::digest;
use crate::live::http::last_name;
use crate::live::http::operation::words;

/// A field describes the attempt, and not the operation, if a word of its name starts with one of these.
const OF_THE_ATTEMPT: [&str; 11] =
    ["attempt", "date", "deadline", "redeliver", "replay", "resen", "retri", "retry", "time", "tries", "version"];
/// A value with this many digits is a time or an id.
const MANY_DIGITS: usize = 8;
const MAX_NAMED: usize = 3;

/// Each field by its place, such as `/card/number`. A body with no fields has one, whose place is empty.
#[derive(Clone, Debug)]
pub(crate) struct Content(BTreeMap<String, Field>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Field {
    digest: u64,
    may_vary: bool,
}

impl Content {
    pub(super) fn of(fields: &[(String, String)]) -> Self {
        let field = |(place, value): &(String, String)| {
            let name = words(last_name(place));
            let may_vary = name.iter().any(|word| OF_THE_ATTEMPT.iter().any(|start| word.starts_with(start)))
                || name.last().is_some_and(|word| word == "at")
                || value.bytes().filter(u8::is_ascii_digit).count() >= MANY_DIGITS;
            (place.clone(), Field { digest: digest(value), may_vary })
        };
        Self(fields.iter().map(field).collect())
    }

    /// A digest of all but the times, if there are any. A retry that is built again has new ones.
    pub(super) fn timeless(fields: &[(String, String)], key: Option<&str>) -> Option<u64> {
        let rest: Vec<_> = fields.iter().filter(|(_, value)| !is_time(value) && Some(&**value) != key).collect();
        fields.iter().any(|(_, value)| is_time(value)).then(|| digest(rest))
    }

    /// "a different `amount`", or "different content" if no field can be named.
    pub(crate) fn difference(&self, later: &Self) -> String {
        let named = self.changed(later).filter(|place| !place.is_empty()).take(MAX_NAMED);
        let names: Vec<_> =
            named.map(|place| quote(&clip(&secrets::hide(place.trim_start_matches('/')), 40))).collect();
        if names.is_empty() { "different content".to_owned() } else { format!("a different {}", listed(names, "and")) }
    }

    /// Whether `later` changes a field that belongs to the operation. Such a field is the same in `another_run`.
    pub(crate) fn is_altered_in(&self, later: &Self, another_run: &Self) -> bool {
        self.changed(later).any(|place| {
            let may_vary = [self, later].iter().any(|it| it.0.get(place).is_some_and(|field| field.may_vary));
            !may_vary && self.0.get(place) == another_run.0.get(place)
        })
    }

    fn changed<'a>(&'a self, later: &'a Self) -> impl Iterator<Item = &'a String> {
        let places: BTreeSet<_> = self.0.keys().chain(later.0.keys()).collect();
        places.into_iter().filter(|place| self.0.get(*place) != later.0.get(*place))
    }
}

/// A date with a time of day, or a Unix time in seconds or milliseconds that is near the present.
fn is_time(value: &str) -> bool {
    const DAY: f64 = 86_400.0;
    let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64();
    match value.parse::<f64>() {
        Ok(number) => [number, number / 1e3].iter().any(|seconds| (seconds - now).abs() < DAY),
        Err(_) => value.get(..19).is_some_and(|start| humantime::parse_rfc3339_weak(start).is_ok()),
    }
}
