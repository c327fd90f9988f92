//! JSON that keeps a repeated name, where `serde_json::Value` would drop all but its last value.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::base::error::Result;
use crate::base::input::Document;
use crate::live::http::letters;

#[derive(Debug)]
pub(super) enum Json {
    Null,
    Text(String),
    /// A number, `true` or `false`.
    Literal(String),
    List(Vec<Json>),
    /// Sorted by their letters, and then in the file's order.
    Object(Vec<JsonField>),
}

#[derive(Debug)]
pub(super) struct JsonField {
    pub name: String,
    /// Its name, as [`letters`] gives it.
    pub letters: String,
    pub value: Json,
}

/// The messages in server-sent events, with spaces in place of all else, so that an error points at the right place.
fn event_data(text: &str) -> Option<String> {
    const DATA: &str = "data:";

    if !text.split(['\r', '\n']).any(|line| line.starts_with(DATA)) {
        return None;
    }
    let text = text.replace("\r\n", " \n").replace('\r', "\n");
    let mut is_message = true;
    let only_data = |line: &str| {
        if let Some(event) = line.strip_prefix("event:").or(line.trim().is_empty().then_some("message")) {
            is_message = event.trim() == "message";
        }
        let kept = line.strip_prefix(DATA).filter(|_| is_message).unwrap_or(&line[line.trim_end().len()..]);
        " ".repeat(line.len() - kept.len()) + kept
    };
    Some(text.split_inclusive('\n').map(only_data).collect())
}

impl Json {
    /// Every value in a file: usually one, or one for each message that an MCP server sent.
    pub(super) fn parse_all(document: &Document) -> Result<Vec<Self>> {
        let text = event_data(&document.text).map_or(Cow::Borrowed(document.text.as_str()), Cow::Owned);
        serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>().map_err(|cause| {
            let lines_before = text.split_inclusive('\n').take(cause.line().saturating_sub(1));
            let at = lines_before.map(str::len).sum::<usize>() + cause.column().saturating_sub(1);
            document.syntax_error(at..at + 1, format_args!("this is not valid JSON: {cause}"))
        })
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// The items of a list. A lone value is a list of one.
    pub(super) fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            lone => std::slice::from_ref(lone),
        }
    }

    pub(super) fn fields(&self) -> &[JsonField] {
        match self {
            Self::Object(fields) => fields,
            _ => &[],
        }
    }

    /// The fields that are `name` in any spelling.
    pub(super) fn named(&self, name: &str) -> &[JsonField] {
        let (name, fields) = (letters(name), self.fields());
        &fields[fields.partition_point(|it| it.letters < name)..fields.partition_point(|it| it.letters <= name)]
    }

    /// Every value of `name`. Python's SDKs write null for a field that was not set, so that is none.
    pub(super) fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> + use<'a> {
        self.named(name).iter().map(|field| &field.value).filter(|value| !value.is_null())
    }

    /// The last value of `name`, which is the one that most parsers keep.
    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        self.all(name).last()
    }

    /// The fields that are not null.
    pub(super) fn given(&self) -> impl Iterator<Item = &JsonField> {
        self.fields().iter().filter(|field| !field.value.is_null())
    }

    /// Its `type`, if that is one word.
    pub(super) fn kind(&self) -> Option<&str> {
        self.get("type")?.text()
    }
}

impl fmt::Display for Json {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Null => "null",
            Self::Text(text) | Self::Literal(text) => text,
            Self::List(_) => "[…]",
            Self::Object(_) => "{…}",
        })
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Json, E> {
        Ok(Json::Text(text.to_owned()))
    }

    fn visit_bool<E>(self, switch: bool) -> Result<Json, E> {
        Ok(Json::Literal(switch.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Json, E> {
        Ok(Json::Literal(number.to_string()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Json, E> {
        Ok(Json::Literal(number.to_string()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Json, E> {
        Ok(Json::Literal(format!("{number:?}")))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>().map(Json::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Json, A::Error> {
        let mut fields = Vec::new();
        while let Some((name, value)) = object.next_entry::<String, Json>()? {
            fields.push(JsonField { letters: letters(&name), name, value });
        }
        fields.sort_by(|a, b| a.letters.cmp(&b.letters));
        Ok(Json::Object(fields))
    }
}
