//! What one case showed.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::base::input::words;
use crate::base::text::phrase::Phrase;
use crate::base::text::secrets::{hide, hide_learned};

words! {
    /// Why a case fails. `--accept` takes these.
    pub(crate) enum Cause as "cause" {
        /// One operation had its effect more than once.
        Duplicate = "duplicate",
        /// A write was repeated with no key or a new one, and nothing shows that this was harmless.
        AtRisk = "at-risk",
        /// A success was reported, and its effect is missing.
        Lost = "lost",
        /// The client stopped with a failure where a retry could have succeeded.
        GaveUp = "gave-up",
        /// The program did not end, or did not answer, in time.
        Hung = "hung",
        /// The server refused every retry of an operation that it had not finished.
        Stuck = "stuck",
        Crashed = "crashed",
        /// The client reported a success that it never received.
        FalseSuccess = "false-success",
        /// A failure was reported for an operation that succeeded.
        FalseFailure = "false-failure",
        /// The client sent too many requests, or did not wait longer between them.
        NoBackoff = "no-backoff",
        /// The client retried before the time in Retry-After.
        TooSoon = "too-soon",
        /// The client repeated an invalid request, or changed a request under the same key.
        WrongRetry = "wrong-retry",
        /// The client's key was empty, or was shared by two operations.
        BadKey = "bad-key",
        /// The server's reply does not tell the client what happened.
        WrongReply = "wrong-reply",
        /// One account received another account's reply.
        Leak = "leak",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The fault happened, and the evidence shows that all went well.
    Pass,
    Fail(Cause),
    /// The evidence shows neither success nor harm.
    NotJudged,
    /// By `--only` or `--skip`.
    LeftOut,
    /// It failed, and `--accept` names the cause.
    Accepted(Cause),
}

impl Verdict {
    /// The `result` in JSON.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail(_) => "fail",
            Self::NotJudged => "not-judged",
            Self::LeftOut | Self::Accepted(_) => "skipped",
        }
    }

    pub(crate) fn cause(self) -> Option<Cause> {
        match self {
            Self::Fail(cause) | Self::Accepted(cause) => Some(cause),
            Self::Pass | Self::NotJudged | Self::LeftOut => None,
        }
    }

    /// Whether it makes the whole run exit with 1.
    pub(crate) fn blocks(self) -> bool {
        matches!(self, Self::Fail(_) | Self::NotJudged)
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("result", self.name())?;
        fields.serialize_entry("cause", &self.cause())?;
        fields.end()
    }
}

/// One case in a report. The names of its fields in JSON are a promise.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct CaseReport {
    pub name: String,
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What was seen, in a sentence or two.
    pub why: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) advice: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) lesson: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) replay: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) output: Vec<String>,
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip)]
    pub(super) details: Vec<Phrase>,
    #[serde(skip)]
    pub(super) skip_name: Option<String>,
}

impl CaseReport {
    pub(crate) fn new(name: impl ToString, verdict: Verdict, why: impl ToString) -> Self {
        Self {
            name: name.to_string(),
            verdict,
            why: why.to_string(),
            advice: None,
            group: None,
            details: Vec::new(),
            output: Vec::new(),
            lesson: None,
            replay: None,
            skip_name: None,
            fields: Map::new(),
        }
    }

    pub(crate) fn left_out(name: impl ToString) -> Self {
        Self::new(name, Verdict::LeftOut, "It was left out by --only or --skip.")
    }

    /// How to fix a failure, or what would let the case be judged.
    pub(crate) fn advice(self, advice: impl ToString) -> Self {
        Self { advice: Some(advice.to_string()), ..self }
    }

    /// The test or the write that the case belongs to. It is the class name in JUnit.
    pub(crate) fn group(self, group: impl ToString) -> Self {
        Self { group: Some(group.to_string()), ..self }
    }

    /// Lines to show under the explanation, such as a timeline.
    pub(crate) fn details(self, details: Vec<Phrase>) -> Self {
        Self { details, ..self }
    }

    /// The last lines that the user's command printed.
    pub(crate) fn output(self, lines: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { output: lines.into_iter().map(|line| line.to_string()).collect(), ..self }
    }

    /// The name that `retrylab learn` takes.
    pub(crate) fn lesson(self, lesson: &'static str) -> Self {
        Self { lesson: Some(lesson), ..self }
    }

    /// The command that runs this case alone, from `shell::command_line`, which takes its secrets out.
    pub(crate) fn replay(self, command: impl ToString) -> Self {
        Self { replay: Some(command.to_string()), ..self }
    }

    /// If the case is not judged, the report offers `--skip` with this name.
    pub(crate) fn skip_name(self, name: impl ToString) -> Self {
        Self { skip_name: Some(name.to_string()), ..self }
    }

    /// A JSON field that only one grader has.
    pub(crate) fn field(mut self, name: &str, value: impl Serialize) -> Self {
        self.fields.insert(name.to_owned(), to_json(value));
        self
    }

    pub(crate) fn why_and_advice(&self) -> String {
        self.advice.as_ref().map_or_else(|| self.why.clone(), |advice| format!("{} {advice}", self.why))
    }

    /// Whether one explanation serves for both.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.verdict, &self.group, &self.advice) == (other.verdict, &other.group, &other.advice)
            && (self.advice.is_some() || self.why == other.why)
    }

    /// This must come before any text is wrapped or cut, since a part of a secret cannot be recognised.
    pub(super) fn hide_secrets(&mut self) {
        let optional = [&mut self.advice, &mut self.group].into_iter().flatten();
        for text in [&mut self.name, &mut self.why].into_iter().chain(optional) {
            *text = hide_learned(text).into_owned();
        }
        for line in &mut self.output {
            *line = hide(line);
        }
        for line in &mut self.details {
            *line = line.parts().fold(Phrase::default(), |hidden, (tone, text)| hidden.then(tone, hide_learned(text)));
        }
    }
}

/// With secrets hidden.
pub(super) fn to_json(value: impl Serialize) -> Value {
    let mut json = serde_json::to_value(value).expect("a report's fields have only text for keys");
    hide_in_json(&mut json);
    json
}

fn hide_in_json(value: &mut Value) {
    match value {
        Value::String(text) => *text = hide_learned(text).into_owned(),
        Value::Array(items) => items.iter_mut().for_each(hide_in_json),
        Value::Object(fields) => fields.values_mut().for_each(hide_in_json),
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
