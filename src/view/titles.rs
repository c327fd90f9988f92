//! What operations are called, where a run has several.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::base::text::{clip, width};
use crate::engine::scenario::OperationId;
use crate::engine::trace::Trace;

const WIDEST_TITLE: usize = 24;
const WIDEST_WORD: usize = 8;

/// An operation's name, which no other in its run shares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Title {
    pub full: String,
    /// One word.
    pub brief: String,
    /// Whether its text alone tells it from the others.
    pub is_own: bool,
}

/// Operations whose titles look alike are told apart by a word in front, where no cut can lose it.
pub(super) fn titles(trace: &Trace, operations: &BTreeSet<OperationId>) -> FxHashMap<OperationId, Title> {
    let text = |id: OperationId| clip(trace.operation(id).title.trim(), WIDEST_TITLE);
    let words = |id| -> Vec<_> {
        let text = text(id);
        let words = text.split([' ', '_']).map(|word| word.trim_end_matches([',', ';', ':']));
        words.filter(|word| !word.is_empty()).map(|word| clip(word, WIDEST_WORD)).collect()
    };
    let account = |id: OperationId| clip(&trace.operation(id).account, WIDEST_WORD);
    let others = |id: OperationId| operations.iter().copied().filter(move |other| *other != id);

    let mut titles = FxHashMap::default();
    for &id in operations {
        let title = if others(id).all(|other| text(other) != text(id)) && !text(id).is_empty() {
            let is_own = |own: &String| others(id).all(|other| !words(other).contains(own));
            let own = words(id).into_iter().filter(is_own).rev().max_by_key(|word| width(word));
            Title { full: text(id), brief: own.unwrap_or_else(|| format!("#{id}")), is_own: true }
        } else if others(id).all(|other| account(other) != account(id)) {
            Title { full: format!("{}: {}", account(id), text(id)), brief: account(id), is_own: false }
        } else {
            // Among the whole scenario's, so that one picked from a crowd keeps its number.
            let own = text(id);
            let alike = (1..=id.number()).filter(|number| text(OperationId::numbered(*number)) == own);
            let place = ordinal(alike.count() as u32);
            let full = format!("{place} {}", text(id)).trim_end().to_owned();
            let is_repeated = |id| others(id).any(|other| text(other) == text(id));
            // "2nd" alone would name two operations if another title were repeated too.
            let is_ambiguous = others(id).any(|other| text(other) != text(id) && is_repeated(other));
            Title { full, brief: if is_ambiguous { format!("#{id}") } else { place }, is_own: false }
        };
        titles.insert(id, title);
    }
    titles
}

fn ordinal(number: u32) -> String {
    let suffix = match (number % 10, number % 100) {
        (_, 11..=13) | (0 | 4.., _) => "th",
        (1, _) => "st",
        (2, _) => "nd",
        (3, _) => "rd",
    };
    format!("{number}{suffix}")
}
