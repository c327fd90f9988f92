//! The codes in a room's links.

use std::fmt;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

/// No two are alike on a projector: there is no 0, 1, i, l or o.
const ALPHABET: &[u8] = b"23456789abcdefghjkmnpqrstuvwxyz";
const GROUP: usize = 5;

/// The last part of a link, which is all that lets its holder in. `Display` puts a hyphen between its groups.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Code(String);

impl Code {
    /// Short enough to type, and one of 8 × 10¹⁴.
    pub(super) fn for_participants() -> Self {
        Self::random(2)
    }

    pub(super) fn for_the_host() -> Self {
        Self::random(4)
    }

    fn random(groups: usize) -> Self {
        // A random UUID has 122 bits from the system's secure source.
        let letter = |_| char::from(ALPHABET[(Uuid::new_v4().as_u128() % ALPHABET.len() as u128) as usize]);
        Self((0..groups * GROUP).map(letter).collect())
    }

    /// In either case, with or without hyphens. The time that it takes does not depend on how much is right.
    pub(super) fn matches(&self, typed: &str) -> bool {
        let typed: Vec<_> = typed.bytes().filter(|byte| *byte != b'-').map(|byte| byte.to_ascii_lowercase()).collect();
        typed.len() == self.0.len()
            && typed.iter().zip(self.0.bytes()).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.as_bytes().chunks(GROUP).map(String::from_utf8_lossy).collect::<Vec<_>>().join("-"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_taken_as_people_type_it_and_only_whole() {
        let code = Code("abcde23456".to_owned());
        assert_eq!(code.to_string(), "abcde-23456");
        assert!(["abcde-23456", "ABCDE23456"].iter().all(|typed| code.matches(typed)));
        assert!(!["", "abcde", "abcde-23457", "abcde-234567"].iter().any(|typed| code.matches(typed)));
    }

    #[test]
    fn a_day_of_a_hundred_thousand_guesses_a_second_has_about_one_chance_in_a_hundred_thousand() {
        let codes = (ALPHABET.len() as f64).powi(Code::for_participants().0.len() as i32);
        assert!(100_000.0 * 86_400.0 / codes < 1.0 / 90_000.0);
    }
}
