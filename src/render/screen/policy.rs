//! When each attempt starts, if none is answered.

use ratatui::layout::Constraint::Length;
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, cells};
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::width;
use crate::engine::scenario::{Scenario, Span};
use crate::view::Policy;

pub(super) fn draw(canvas: &mut Canvas, area: Rect, title: Phrase, scenario: &Scenario) {
    let policy = Policy::new(scenario);
    let area = canvas.titled(area, title);
    let lines = policy.starts.len().min(area.height.saturating_sub(1).into());
    let [bars, summary] = Layout::vertical([cells(lines), Length(1)]).areas(area);
    // The last attempt always shows, since it sets the longest wait.
    let last = policy.starts.len() - 1;
    let shown: Vec<_> = (0..last).take(usize::from(bars.height).saturating_sub(1)).chain([last]).collect();
    let digits = (last + 1).to_string().len();
    let times = shown.iter().map(|attempt| width(&policy.start_of(*attempt))).max().unwrap_or(0);
    let line = |attempt: &usize| {
        let label = Phrase::new(Tone::Faint, format!(" {:>digits$} ", attempt + 1));
        let bar = bar(&policy, *attempt, usize::from(area.width).saturating_sub(label.width() + times + 2));
        label.and(bar).then(Tone::Faint, format!(" {}", policy.start_of(*attempt)))
    };
    canvas.put_lines(bars, shown.iter().map(line));
    let longest = Phrase::new(Tone::Faint, " worst case: ").then(Tone::Strong, policy.longest.spoken());
    canvas.put(summary, 0, longest.then(Tone::Faint, if scenario.has_steps() { " per step" } else { " per call" }));
}

/// One attempt on an axis that ends at the longest wait: `░` where it may start, `█` its latest run.
fn bar(policy: &Policy, attempt: usize, columns: usize) -> Phrase {
    let (earliest, latest) = policy.starts[attempt].clone().into_inner();
    let column = |span: Span| {
        let column = Span::from_micros(columns as u64).scaled(span.micros(), policy.longest.micros());
        (column.micros() as usize).min(columns)
    };
    let run_from = column(latest).min(columns.saturating_sub(1));
    let from = column(earliest).min(run_from);
    let until = column(latest + policy.timeout).max(run_from + 1);
    let bar = Phrase::blank(from).then(Tone::Caution, "░".repeat(run_from - from));
    bar.then(Tone::Accent, "█".repeat(until - run_from)).padded(columns)
}
