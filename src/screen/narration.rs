//! What each side did in this step, and why.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::canvas::{Canvas, cells};
use crate::phrase::{Phrase, Tone};
use crate::scenario::{Side, Sides};
use crate::text::{counted, wrap};
use crate::trace::Fact;
use crate::view::{Position, RunView};

/// Text is hard to read in lines longer than this.
const LONGEST_LINE: usize = 120;

/// One side's words, from the fullest to the briefest. No side means the only one, or both.
type Voice = (Option<Side>, [String; 2]);

pub(super) fn draw(canvas: &mut Canvas, area: Rect, run: &RunView, position: Position) {
    let narrations = narrations(run, position.step);
    let is_pair = run.traces().is_pair() && position.step > 0;
    let [labels, text] = Layout::horizontal([Length(if is_pair { 5 } else { 1 }), Fill(1)]).areas(area);
    let columns = usize::from(text.width.saturating_sub(1)).min(LONGEST_LINE);
    let room = usize::from(area.height) / narrations.len().max(1);
    let shares = Layout::vertical(vec![cells(room); narrations.len()]).split(text);
    for (index, (side, [full, brief])) in narrations.iter().enumerate() {
        let lines =
            Some(wrap(full, columns)).filter(|lines| lines.len() <= room).unwrap_or_else(|| wrap(brief, columns));
        let label = side.map_or_else(|| " A B".to_owned(), |side| format!("   {side}"));
        if is_pair {
            canvas.put(labels, index * room, Phrase::new(Tone::Strong, label));
        }
        put_within(canvas, shares[index], &lines);
    }
}

/// A message of the program's own, in the narration's place.
pub(super) fn draw_notice(canvas: &mut Canvas, area: Rect, notice: &str) {
    let [mark, text] = Layout::horizontal([Length(3), Fill(1)]).areas(area);
    canvas.put(mark, 0, Phrase::new(Tone::Caution, " ▸"));
    put_within(canvas, text, &wrap(notice, usize::from(text.width.saturating_sub(1)).min(LONGEST_LINE)));
}

/// The last line shown says so if more would follow.
fn put_within(canvas: &mut Canvas, area: Rect, lines: &[impl AsRef<str>]) {
    let is_cut_after = |index| index + 1 == usize::from(area.height) && index + 1 < lines.len();
    let phrase = |(index, line)| Phrase::plain(line).then(Tone::Plain, if is_cut_after(index) { " …" } else { "" });
    canvas.put_lines(area, lines.iter().enumerate().map(phrase));
}

fn narrations(run: &RunView, step: usize) -> Vec<Voice> {
    match run {
        _ if step == 0 => vec![(None, [opening(run), opening(run)])],
        RunView::Timelines(view) => {
            let tagged = |tag: &str, text| if tag.is_empty() { text } else { format!("{tag}: {text}") };
            let narrations = view.narrations(step).into_iter();
            narrations
                .map(|(side, said)| (side, [said.full(), said.brief()].map(|text| tagged(&said.tag, text))))
                .collect()
        }
        RunView::Crowd(crowd) => {
            let voice = |(side, _)| (Some(side), [crowd.narration(side, step), crowd.narration(side, step)]);
            crowd.sides().iter().map(voice).collect()
        }
    }
}

fn opening(run: &RunView) -> String {
    let traces = run.traces();
    if !traces.a.knows(Fact::Intent) {
        return "No request has arrived yet.".to_owned();
    }
    let meant =
        run.timelines().map_or(traces.a.scenario().operation_count(), |view| view.side(Side::A).operations().len());
    let sides = match traces.map(|trace| &trace.scenario().settings) {
        Sides { b: None, .. } => "",
        Sides { a, b: Some(b) } if a.faults == b.faults && a.outage == b.outage => {
            " Both sides get the same clock and the same faults."
        }
        _ => " Both sides get the same clock, and differ in their faults.",
    };
    format!("Nothing has happened yet: {} to go.{sides}", counted(meant, "operation"))
}
