//! How the stored count is spread over many seeds.

use crate::analysis::Sweep;
use crate::input::Word;
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Problem, Side, Sides};
use crate::text::{percent, ranged};

const MOST_BARS: u64 = 10;
const LABEL_WIDTH: usize = 16;

pub(crate) fn sweep_lines(sweeps: &Sides<Sweep>, names: &Sides<String>, columns: usize) -> Vec<Phrase> {
    let width = columns.saturating_sub(LABEL_WIDTH) / sweeps.iter().count();
    let across = |label: &str, cell: &dyn Fn(Side, &Sweep) -> Phrase| {
        let cells = sweeps.iter().map(|(side, sweep)| cell(side, sweep).cut(width.saturating_sub(1)).padded(width));
        cells.fold(Phrase::plain(label).padded(LABEL_WIDTH), Phrase::and)
    };
    let mut lines = vec![across("stored", &|side, _| Phrase::new(Tone::Strong, names.get(side)))];

    for (range, shares) in Sweep::histogram(sweeps, MOST_BARS) {
        lines.push(across(&format!("  {}", ranged(&range)), &|side, _| bar(*shares.get(side), width)));
    }

    lines.extend([Phrase::default(), Phrase::plain("runs with").then(Tone::Faint, " (95% interval)")]);
    let occurs = |problem: &&Problem| sweeps.values().any(|sweep| sweep.example_seed(**problem).is_some());
    for problem in Problem::ALL.iter().filter(|problem| **problem == Problem::Duplicate || occurs(problem)) {
        lines.push(across(&format!(" {}", problem.name()), &|_, sweep| {
            let share = sweep.share(*problem);
            let tone = if share.value > 0.0 { Tone::Bad } else { Tone::Good };
            let interval = format!(" ({}–{}%)", percent(share.low), percent(share.high));
            Phrase::new(tone, percent(share.value) + "%").then(Tone::Faint, interval)
        }));
    }
    lines
}

fn bar(share: f64, columns: usize) -> Phrase {
    if share == 0.0 {
        return Phrase::default();
    }
    let length = (share * columns.saturating_sub(8) as f64).round() as usize;
    Phrase::new(Tone::OddKey, "■".repeat(length)).then(Tone::Plain, format!(" {}%", percent(share)))
}
