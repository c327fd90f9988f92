//! Everything that a tool says about being called twice, wherever it says it.
//!
//! A warning must never be lost, so every copy of a claim is read, and so is what only resembles one.

use std::fmt::Display;
use std::str::FromStr;

use super::json::{Json, JsonField};
use super::{Finding, schema};
use crate::base::input::{Word, unknown};
use crate::base::text::quote;
use crate::engine::scenario::Tag;
use crate::live::http::letters;

const TAG: &str = "x-retry-policy";
const HINTS: [&str; 3] = ["readOnlyHint", "idempotentHint", "destructiveHint"];

/// The fields of its tags, and its MCP hints.
#[derive(Clone, Debug, Default)]
pub(super) struct Claims {
    pub classification: Option<Tag>,
    pub safe_to_retry: Option<bool>,
    pub max_retries: Option<u64>,
    read_only: Option<bool>,
    idempotent: Option<bool>,
    destructive: Option<bool>,
}

/// What MCP annotations say about calling a tool twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum McpHint {
    ReadOnly,
    Idempotent,
    NotIdempotent,
    /// It changes something, and `idempotentHint` is left at its default of false.
    Writes,
}

impl Claims {
    /// These claims and those in `entry`, or the reason that they cannot be trusted.
    pub(super) fn with(mut self, entry: &Json) -> Result<Self, Finding> {
        self.search(entry)?;
        Ok(self)
    }

    pub(super) fn hint(&self) -> Option<McpHint> {
        // MCP gives the other two hints a meaning only on a tool that is not read-only.
        match (self.read_only, self.idempotent, self.destructive) {
            (Some(true), _, _) => Some(McpHint::ReadOnly),
            (_, Some(true), _) => Some(McpHint::Idempotent),
            (_, Some(false), _) => Some(McpHint::NotIdempotent),
            (Some(false), None, _) | (None, None, Some(true)) => Some(McpHint::Writes),
            (None, None, _) => None,
        }
    }

    /// Whether the class comes from a tag, and not from MCP's hints.
    pub(super) fn has_tag(&self) -> bool {
        self.classification.is_some() || self.safe_to_retry.is_some()
    }

    fn search(&mut self, object: &Json) -> Result<(), Finding> {
        for field in object.given() {
            match field.letters.as_str() {
                // Below its top, a schema's names are data: a tool may well take a `retry_policy`.
                name if schema::INPUT_NAMES.contains(&name) || schema::OUTPUT_NAMES.contains(&name) => {
                    let top = schema::unwrapped(&field.value);
                    let is_schema = schema::is_json_schema(top);
                    for field in top.given().filter(|field| is_schema || field.letters.starts_with('x')) {
                        self.read(field)?;
                    }
                }
                "annotations" => {
                    field.value.given().try_for_each(refuse_shortened_hint)?;
                    self.search(&field.value)?;
                }
                _ if unprefixed(field) == letters(TAG) => self.read(field)?,
                _ => {
                    self.read(field)?;
                    self.search(&field.value)?;
                }
            }
        }
        Ok(())
    }

    /// Takes in a field outside any tag, if it is a claim.
    fn read(&mut self, field: &JsonField) -> Result<(), Finding> {
        let switch = || typed(field, "true or false").map_err(Finding::UnreadableHint);
        match unprefixed(field) {
            "xretrypolicy" => self.read_tag(&field.value),
            "readonlyhint" => agree(&mut self.read_only, "readOnlyHint", switch()?),
            "idempotenthint" => agree(&mut self.idempotent, "idempotentHint", switch()?),
            "destructivehint" => agree(&mut self.destructive, "destructiveHint", switch()?),
            "safetoretry" => Err(Finding::OutsideTag("safe_to_retry")),
            "classification" if class_in(field).is_some() => Err(Finding::OutsideTag("classification")),
            name if name == "xretry" || name.contains("retrypolic") => Err(typo(field, TAG)),
            "annotations" => Ok(()),
            name if !field.value.fields().is_empty() => refuse_typo(field, name, &[TAG, "annotations"]),
            name => refuse_typo(field, name, &[TAG]).and(refuse_typo(field, name, &HINTS)),
        }
    }

    fn read_tag(&mut self, tag: &Json) -> Result<(), Finding> {
        if !matches!(tag, Json::Object(_)) {
            return Err(Finding::Unreadable("it is not an object such as {\"classification\": \"keyable\"}".into()));
        }
        let mut others = Vec::new();
        for field in tag.given() {
            let count = || typed::<u64>(field, "a whole number").map_err(Finding::Unreadable);
            match field.letters.as_str() {
                "classification" => {
                    let class = class_in(field).ok_or_else(|| {
                        Finding::Unreadable(unknown("classification", &field.value.to_string(), Tag::NAMES).to_string())
                    })?;
                    agree(&mut self.classification, "classification", class)?;
                }
                "safetoretry" => {
                    let is_safe = typed(field, "true or false").map_err(Finding::Unreadable)?;
                    agree(&mut self.safe_to_retry, "safe_to_retry", is_safe)?;
                }
                "maxretries" => agree(&mut self.max_retries, "max_retries", count()?)?,
                "maxattempts" => agree(&mut self.max_retries, "max_retries", count()?.saturating_sub(1))?,
                _ => others.push(field),
            }
        }
        for field in &others {
            self.refuse_lookalike(field)?;
        }
        if !others.is_empty() && others.len() == tag.given().count() {
            return Err(Finding::Unreadable("it has no classification, safe_to_retry or max_retries".into()));
        }
        Ok(())
    }

    /// A tag's other fields are ignored, unless they look like a mistake for one that is read.
    fn refuse_lookalike(&self, field: &JsonField) -> Result<(), Finding> {
        match field.letters.as_str() {
            "minretries" | "minattempts" => Ok(()),
            "class" => Err(typo(field, "classification")),
            "safe" | "unsafe" | "idempotent" | "retry" | "noretry" | "retryable" | "retriable" | "retrysafe" => {
                Err(typo(field, "safe_to_retry"))
            }
            "retries" | "maxretry" => Err(typo(field, "max_retries")),
            "attempts" => Err(typo(field, "max_attempts")),
            _ if class_in(field).is_some_and(|class| Some(class) != self.classification) => {
                Err(typo(field, "classification"))
            }
            name => refuse_typo(field, name, &["classification", "safe_to_retry", "max_retries", "max_attempts"]),
        }
    }
}

impl McpHint {
    pub(super) fn name(self) -> &'static str {
        if self == Self::ReadOnly { "readOnlyHint" } else { "idempotentHint" }
    }

    pub(super) fn value(self) -> bool {
        matches!(self, Self::ReadOnly | Self::Idempotent)
    }
}

/// A name in `_meta` may have a prefix, as in `com.example/x-retry-policy`.
fn unprefixed(field: &JsonField) -> &str {
    field.letters.rsplit_once('/').map_or(&field.letters, |(_, name)| name)
}

/// Records a claim, which must be the same as any earlier one of its name.
fn agree<T: PartialEq + Display>(claim: &mut Option<T>, name: &'static str, value: T) -> Result<(), Finding> {
    if let Some(earlier) = claim.as_ref().filter(|earlier| **earlier != value) {
        return Err(Finding::Conflict { name, one: earlier.to_string(), other: value.to_string() });
    }
    *claim = Some(value);
    Ok(())
}

fn class_in(field: &JsonField) -> Option<Tag> {
    match letters(field.value.text()?).as_str() {
        "idempotent" | "naturallyidempotent" => Some(Tag::Idempotent),
        "keyable" | "idempotencykeyable" => Some(Tag::Keyable),
        "unsafe" | "unsafetoretry" | "atmostonce" => Some(Tag::Unsafe),
        _ => None,
    }
}

/// `"3"` and `3.0` are as good as `3`.
fn typed<T: FromStr>(field: &JsonField, expected: &str) -> Result<T, String> {
    let text = field.value.to_string().trim().to_lowercase();
    let value = text.strip_suffix(".0").unwrap_or(&text).parse();
    value.map_err(|_| format!("{} is {}, which is not {expected}", quote(&field.name), quote(&text)))
}

/// Refuses a field whose `name` is within two typing mistakes of a `known` one.
fn refuse_typo(field: &JsonField, name: &str, known: &[&'static str]) -> Result<(), Finding> {
    const MAX_MISTAKES: usize = 2;

    let is_near = |known: &str| {
        known.len().abs_diff(name.len()) <= MAX_MISTAKES && strsim::osa_distance(known, name) <= MAX_MISTAKES
    };
    match known.iter().find(|known| is_near(&letters(known))) {
        Some(meant) => Err(typo(field, meant)),
        None => Ok(()),
    }
}

fn refuse_shortened_hint(field: &JsonField) -> Result<(), Finding> {
    match HINTS.iter().find(|hint| letters(hint).strip_suffix("hint") == Some(&field.letters)) {
        Some(meant) => Err(typo(field, meant)),
        None => Ok(()),
    }
}

fn typo(field: &JsonField, meant: &'static str) -> Finding {
    Finding::NearMatch { written: quote(&field.name), meant }
}
