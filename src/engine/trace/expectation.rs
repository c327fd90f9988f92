//! Holding a run to its scenario's `[expect]`.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::Trace;
use crate::base::text::clip;
use crate::engine::scenario::{Expect, Problem};

const WIDEST_VALUE: usize = 2_000;
const KEYS_SHOWN_AFTER_A_WRONG_ONE: usize = 20;

impl Trace {
    /// A sentence for each way in which the run differs from what its scenario expects.
    pub(crate) fn unmet_expectations(&self) -> Vec<String> {
        self.scenario.expect.iter().flat_map(|expect| self.unmet(expect)).collect()
    }

    /// The same for any claim about the whole run.
    pub(crate) fn unmet(&self, expect: &Expect) -> Vec<String> {
        let Some(verdict) = self.verdict().filter(|_| !self.is_excerpt()) else { return Vec::new() };
        let mut unmet = Vec::new();
        let mut compare = |name: &dyn Display, expected: String, got: String| {
            if expected != got {
                let [expected, got] = [expected, got].map(|value| clip(&value, WIDEST_VALUE));
                unmet.push(format!("expected {name} = {expected}, but the run gave {got}"));
            }
        };
        for (count, expected) in &expect.counts {
            compare(count, expected.to_string(), verdict.counts[*count].to_string());
        }
        let outcomes = verdict.outcomes().iter();
        if let Some(keys) = &expect.keys {
            // A crowd's keys can be far more text than its scenario, so reading stops at the first wrong one.
            let right = self.keys_sent().zip(keys).take_while(|(sent, expected)| sent == *expected).count();
            let sent: Vec<_> = self.keys_sent().take(right + KEYS_SHOWN_AFTER_A_WRONG_ONE).collect();
            let more = if self.keys_sent().nth(sent.len()).is_some() { " and more" } else { "" };
            compare(&"keys", format!("{keys:?}"), format!("{sent:?}{more}"));
        }
        if let Some(told) = &expect.told {
            compare(&"told", list(told), list(outcomes.clone().filter_map(|outcome| outcome.told)));
        }
        if let Some(ids) = &expect.ids {
            compare(&"ids", list(ids), list(outcomes.filter_map(|outcome| outcome.id)));
        }
        for (step, standing) in verdict.standing(&self.scenario) {
            if let Some(expected) = expect.standing.as_ref().and_then(|table| table.get(&step)) {
                compare(&format_args!("standing.{step}"), expected.to_string(), standing.to_string());
            }
        }
        if let Some(ended) = expect.ended {
            compare(&"ended", ended.to_string(), verdict.ended.elapsed().to_string());
        }
        if let Some(problems) = &expect.problems {
            compare(&"problems", table(problems), table(&verdict.problem_counts().into_iter().collect()));
        }
        unmet
    }
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

fn table(problems: &BTreeMap<Problem, u64>) -> String {
    let entries =
        problems.iter().filter(|(_, count)| **count > 0).map(|(problem, count)| format!("{problem} = {count}"));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}
