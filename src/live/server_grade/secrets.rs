//! Keeping credentials out of whatever is quoted from a server or a command.

use std::cmp::Reverse;

use hyper::header::{ACCEPT, CONTENT_TYPE};

use super::template::{MARKER, RequestTemplate};
use crate::live::process::Printed;

const HIDDEN: &str = "[hidden]";
/// A shorter part of a value is no credential, and hiding it would garble other words.
const SHORTEST: usize = 4;
const LINES_QUOTED: usize = 6;

/// The texts that the user gave which may be credentials, longest first.
#[derive(Debug)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    /// Each header's value and its parts, and each value in a query.
    pub(super) fn new(template: &RequestTemplate, list_path: &str) -> Self {
        let mut secrets = Vec::new();
        for line in template.headers.iter().chain(&template.other_account) {
            if ![CONTENT_TYPE, ACCEPT].contains(&line.name) {
                let value = String::from_utf8_lossy(line.value.as_bytes());
                secrets.extend(value.split([' ', ';', ',', '=', '"']).chain([&*value]).map(String::from));
            }
        }
        for path in [&template.path, list_path] {
            let values = path.split(['?', '&']).skip(1).filter_map(|pair| Some(pair.split_once('=')?.1));
            secrets.extend(values.filter(|value| !value.contains(MARKER)).map(String::from));
        }
        secrets.retain(|secret| secret.len() >= SHORTEST);
        secrets.sort_by_key(|secret| Reverse(secret.len()));
        Self(secrets)
    }

    pub(super) fn hide(&self, text: &str) -> String {
        let text = self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, HIDDEN));
        text.split_inclusive(char::is_whitespace).map(without_password).collect()
    }

    /// The last few lines of each stream.
    pub(super) fn last_lines(&self, printed: &Printed) -> Vec<String> {
        let mut quoted = Vec::new();
        for stream in [&printed.stdout, &printed.stderr] {
            let hidden = self.hide(stream);
            // A line that has lost its start could begin in the middle of a secret.
            let whole = hidden.split(['\r', '\n']).skip(usize::from(Printed::is_cut(stream)));
            let lines: Vec<_> = whole.filter(|line| !line.trim().is_empty()).map(String::from).collect();
            quoted.extend_from_slice(&lines[lines.len().saturating_sub(LINES_QUOTED)..]);
        }
        quoted
    }
}

/// For a word such as `postgres://me:password@host`.
fn without_password(word: &str) -> String {
    match word.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, host)) => format!("{scheme}://{HIDDEN}@{host}"),
        None => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::live::server_grade::HeaderLine;

    #[test]
    fn tokens_cookies_queries_and_passwords_are_hidden() {
        let headers = ["Authorization: Bearer sk_live_1", "Cookie: a=b; sid=c00kie"].map(HeaderLine::parse);
        let template = RequestTemplate { headers: headers.map(Result::unwrap).into(), ..RequestTemplate::default() };
        let secrets = Secrets::new(&template, "/tasks?q={marker}&token=t0ken");
        assert_eq!(
            secrets.hide("a bad sk_live_1, c00kie or t0ken at redis://:p@ss@db:1\n"),
            "a bad [hidden], [hidden] or [hidden] at redis://[hidden]@db:1\n"
        );
    }
}
