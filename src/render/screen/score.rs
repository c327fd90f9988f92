//! The stored count, and beside it what was meant and told.

use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, cells, row};

use super::digits::{self, Size};
use super::tables::table_lines;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::width;
use crate::view::{Summary, Table};

/// The least room that is left for words beside the large number.
const WORDS_WIDTH: usize = 24;

/// Returns the room that is left under the words.
pub(super) fn draw(canvas: &mut Canvas, area: Rect, summary: &Summary) -> Rect {
    let size = if area.height >= 5 { Size::Large } else { Size::Medium };
    let digits = summary.count.map(|count| digits::lines(count, size)).unwrap_or_default();
    let digits_width = digits.first().map_or(0, |line| width(line) + 1 + usize::from(size == Size::Large));
    let fits = area.height >= 3 && usize::from(area.width) >= digits_width + WORDS_WIDTH;
    let [number, words] = Layout::horizontal([cells(if fits { digits_width } else { 0 }), Fill(1)]).areas(area);
    canvas.put_lines(number, digits.into_iter().map(|line| Phrase::new(summary.tone, line)));

    let (columns, mut lines) = (usize::from(words.width), vec![badge(&summary.headline, summary.tone)]);
    let all = summary.judgement.to_string();
    let first_problem = all.split_once(", ").map_or(all.as_str(), |(first, _)| first);
    let too_wide = Phrase::new(summary.tone, format!("{first_problem} and more"));
    let judgement =
        if summary.judgement.width() > columns && first_problem != all { too_wide } else { summary.judgement.clone() };
    for (index, wordings) in [&judgement.into()].into_iter().chain(&summary.facts).enumerate() {
        let gap = if index == 0 { " " } else { "  " };
        let beside = columns.saturating_sub(lines.last().map_or(0, Phrase::width) + gap.len());
        // With no line left, a briefer wording may still fit on the last.
        let phrase = wordings.nearest(if lines.len() < area.height.into() { columns } else { beside });
        let starts_line = index == 1 && area.height > 2;
        match lines.pop_if(|_| !starts_line && (1..=beside).contains(&phrase.width())) {
            Some(last) => lines.push(last.then(Tone::Plain, gap).and(phrase)),
            None => lines.extend(Some(phrase).filter(|phrase| !phrase.is_empty())),
        }
    }
    let [_, spare] = Layout::vertical([cells(lines.len()), Fill(1)]).areas(words);
    canvas.put_lines(words, lines);
    highlight_badge(canvas, words, &summary.headline);
    spare
}

/// With what is stored, if there is room for it.
pub(crate) fn draw_with_rows(canvas: &mut Canvas, area: Rect, summary: &Summary, tables: &[Table]) {
    let spare = draw(canvas, area, summary);
    canvas.put_lines(
        spare,
        table_lines(&tables[tables.len().saturating_sub(1)..], spare.width.into(), spare.height.into()),
    );
}

pub(super) fn badge(text: &str, tone: Tone) -> Phrase {
    Phrase::new(tone, format!(" {text} "))
}

/// Lights up a badge that begins `area`.
pub(super) fn highlight_badge(canvas: &mut Canvas, area: Rect, text: &str) {
    let [badge] = Layout::horizontal([cells(width(text) + 2)]).areas(row(area, 0));
    canvas.highlight(badge);
}
