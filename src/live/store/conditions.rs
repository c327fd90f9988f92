//! `If-Match` and `If-None-Match`, as RFC 9110 has them in section 13.

use hyper::HeaderMap;
use hyper::header::{self, HeaderName, HeaderValue};

use crate::engine::event::Refusal;

/// How many writes a task or record has had. Its entity tag is this number in quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version(pub u32);

impl Version {
    pub(crate) fn entity_tag(self) -> HeaderValue {
        HeaderValue::try_from(format!("\"{}\"", self.0)).expect("digits and quotes are a header's value")
    }

    fn from_entity_tag(tag: &str) -> Option<Self> {
        let digits = tag.strip_prefix('"')?.strip_suffix('"')?;
        digits.parse().ok().filter(|number: &u32| number.to_string() == digits).map(Self)
    }
}

/// What a request demands of the version that it meets.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    if_match: Option<Versions>,
    if_none_match: Option<Versions>,
}

#[derive(Clone, Debug)]
enum Versions {
    Any,
    Listed(Vec<Version>),
}

impl Conditions {
    pub(crate) fn read(headers: &HeaderMap) -> Self {
        Self {
            if_match: Versions::read(headers, header::IF_MATCH, |tag| tag),
            // Only this one compares weakly.
            if_none_match: Versions::read(headers, header::IF_NONE_MATCH, |tag| tag.trim_start_matches("W/")),
        }
    }

    /// `current` is `None` if there is nothing at the path.
    pub(crate) fn check(&self, current: Option<Version>) -> Result<(), Refusal> {
        if self.if_match.as_ref().is_some_and(|versions| !versions.include(current)) {
            Err(Refusal::VersionChanged)
        } else if self.if_none_match.as_ref().is_some_and(|versions| versions.include(current)) {
            Err(Refusal::RecordExists)
        } else {
            Ok(())
        }
    }
}

impl Versions {
    fn read(headers: &HeaderMap, name: HeaderName, compared: fn(&str) -> &str) -> Option<Self> {
        headers.get(&name)?;
        let lines = headers.get_all(&name).into_iter().filter_map(|value| value.to_str().ok());
        let tags: Vec<_> = lines.flat_map(|line| line.split(',')).map(str::trim).collect();
        if tags == ["*"] {
            return Some(Self::Any);
        }
        Some(Self::Listed(tags.into_iter().map(compared).filter_map(Version::from_entity_tag).collect()))
    }

    fn include(&self, current: Option<Version>) -> bool {
        match (self, current) {
            (_, None) => false,
            (Self::Any, Some(_)) => true,
            (Self::Listed(versions), Some(current)) => versions.contains(&current),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::scenario::strategy::{mangled, seeded};

    proptest! {
        #![proptest_config(seeded(1_000))]

        #[test]
        fn only_a_tag_that_is_written_out_matches(text in mangled(r#""1", W/"2" ,"03",4"#), version in 1..5u32) {
            let Ok(value) = HeaderValue::try_from(&text) else { return Ok(()) };
            let check = |name| Conditions::read(&HeaderMap::from_iter([(name, value.clone())])).check(Some(Version(version)));
            let (is_strong, is_weak) = (check(header::IF_MATCH).is_ok(), check(header::IF_NONE_MATCH).is_err());
            prop_assert!(is_weak || !is_strong);
            let tag = format!("\"{version}\"");
            prop_assert!(!is_weak || text.contains(&tag));
            prop_assert!(is_strong || !text.is_ascii() || !text.split(',').any(|part| part == tag));
        }
    }
}
