//! The numbers behind a crowd's charts.

use crate::base::csv;
use crate::view::{Bin, Crowd};

/// A column's name, which is a promise, and its cell for one bin.
type Column = (&'static str, fn(&Bin) -> u64);

const COLUMNS: [Column; 9] = [
    ("first_requests", |bin| bin.first_requests),
    ("retries", |bin| bin.retries),
    ("done", |bin| bin.successes),
    ("longest_queue", |bin| bin.queue),
    ("total_operations", |bin| bin.so_far.meant),
    ("total_requests", |bin| bin.so_far.requests),
    ("total_done", |bin| bin.so_far.done),
    ("total_stored", |bin| bin.so_far.stored),
    ("total_duplicated", |bin| bin.so_far.duplicated),
];

pub(crate) fn table(crowd: &Crowd) -> Vec<u8> {
    let millis = |step| crowd.clock().after(step).now.micros() / 1_000;
    let names = ["side", "from_ms", "until_ms"].into_iter().chain(COLUMNS.map(|(name, _)| name));
    let mut rows: Vec<Vec<_>> = vec![names.map(str::to_owned).collect()];
    for (side, series) in crowd.sides().iter() {
        for (index, bin) in series.bins().iter().enumerate() {
            let numbers = [millis(index), millis(index + 1)].into_iter().chain(COLUMNS.map(|(_, cell)| cell(bin)));
            rows.push([side.to_string()].into_iter().chain(numbers.map(|it| it.to_string())).collect());
        }
    }
    csv::rows(rows)
}
