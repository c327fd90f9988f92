//! What each side did in this step, and why.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, cells};
use crate::base::text::phrase::{FullAndBrief, Phrase, Tone};
use crate::base::text::wrap;
use crate::view::{Position, RunView, commentary};

/// Text is hard to read in lines longer than this.
const MAX_LINE_LENGTH: usize = 120;

pub(super) fn draw(canvas: &mut Canvas, area: Rect, run: &RunView, position: Position) {
    let narrations = commentary(run, position.step);
    let is_pair = run.traces().is_pair() && position.step > 0;
    let [labels, text] = Layout::horizontal([Length(if is_pair { 5 } else { 1 }), Fill(1)]).areas(area);
    let columns = usize::from(text.width.saturating_sub(1)).min(MAX_LINE_LENGTH);
    let room = usize::from(area.height) / narrations.len().max(1);
    let shares = Layout::vertical(vec![cells(room); narrations.len()]).split(text);
    for (index, (side, FullAndBrief { full, brief })) in narrations.iter().enumerate() {
        // Whole sentences give way before one is cut.
        let shorter = brief.rmatch_indices(". ").map(|(end, _)| &brief[..=end]);
        let mut wordings = [full.as_str(), brief].into_iter().chain(shorter).map(|text| wrap(text, columns));
        let lines = wordings.find(|lines| lines.len() <= room).unwrap_or_else(|| wrap(brief, columns));
        let label = side.map_or_else(|| " A B".to_owned(), |side| format!("   {side}"));
        if is_pair && room > 0 {
            canvas.put(labels, index * room, Phrase::new(Tone::Strong, label));
        }
        put_within(canvas, shares[index], &lines);
    }
}

/// A message of the program's own, in the narration's place.
pub(super) fn draw_notice(canvas: &mut Canvas, area: Rect, notice: &str) {
    let [mark, text] = Layout::horizontal([Length(3), Fill(1)]).areas(area);
    canvas.put(mark, 0, Phrase::new(Tone::Caution, " ▸"));
    put_within(canvas, text, &wrap(notice, usize::from(text.width.saturating_sub(1)).min(MAX_LINE_LENGTH)));
}

/// The last line shown says so if more would follow.
fn put_within(canvas: &mut Canvas, area: Rect, lines: &[impl AsRef<str>]) {
    let is_cut_after = |index| index + 1 == usize::from(area.height) && index + 1 < lines.len();
    let phrase = |(index, line)| Phrase::plain(line).then(Tone::Plain, if is_cut_after(index) { " …" } else { "" });
    canvas.put_lines(area, lines.iter().enumerate().map(phrase));
}
