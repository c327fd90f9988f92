//! How the stored count is spread over many seeds.

use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{percent, ranged};
use crate::engine::analysis::Sweep;
use crate::engine::scenario::{Side, Sides};
use crate::view::sweep::{MAX_BARS, problem_shares};

const LABEL_WIDTH: usize = 16;

pub(crate) fn sweep_lines(sweeps: &Sides<Sweep>, names: &Sides<String>, columns: usize) -> Vec<Phrase> {
    let width = columns.saturating_sub(LABEL_WIDTH) / sweeps.iter().count();
    let across = |label: &str, cell: &dyn Fn(Side) -> Phrase| {
        let cells = sweeps.iter().map(|(side, _)| cell(side).cut(width.saturating_sub(1)).padded(width));
        cells.fold(Phrase::plain(label).padded(LABEL_WIDTH), Phrase::and)
    };
    let mut lines = vec![across("stored", &|side| Phrase::new(Tone::Strong, names.get(side)))];

    for (range, shares) in Sweep::histogram(sweeps, MAX_BARS) {
        lines.push(across(&format!("  {}", ranged(&range)), &|side| bar(*shares.get(side), width)));
    }

    lines.extend([Phrase::default(), Phrase::plain("runs with").then(Tone::Faint, " (95% interval)")]);
    for (problem, shares) in problem_shares(sweeps) {
        lines.push(across(&format!(" {problem}"), &|side| shares.get(side).clone()));
    }
    lines
}

fn bar(share: f64, columns: usize) -> Phrase {
    if share == 0.0 {
        return Phrase::default();
    }
    let length = (share * columns.saturating_sub(8) as f64).round() as usize;
    Phrase::new(Tone::Accent, "■".repeat(length)).then(Tone::Plain, format!(" {}%", percent(share)))
}
