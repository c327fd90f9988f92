//! How people voted. Which answer is right is marked only once the projector has shown it.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;

use super::{bar, blank_slide};
use crate::base::text::counted;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Prose, Step};
use crate::render::screen::canvas::{Canvas, Click, cells};
use crate::render::screen::course::{hanging, prose_lines, wrapped};
use crate::room::state::{Poll, PollState, Projected, Room, Tally, TallyRow, percent};

/// What is left of a line for a bar's count, and for its count in the vote before.
const FIGURES_WIDTH: usize = 24;
const MAX_QUESTION_LINES: usize = 4;

pub(super) fn draw(canvas: &mut Canvas, room: &Room, selected: usize) {
    let (Some(poll), Some(Projected { step, .. })) = (room.poll(), room.projected()) else { return };
    let (tally, earlier, round) = (poll.tally(), poll.previous_tally(), poll.round().number);
    let selected = selected.min(tally.rows.len().saturating_sub(1));
    let round = if round > 1 { format!("vote {round}") } else { String::new() };
    let body = blank_slide(canvas, &poll.question.lesson, Phrase::new(Tone::Faint, round));
    let body = canvas.titled(body, Phrase::strong(&step.heading));
    let columns = usize::from(body.width);
    let mut question = prose_lines(&question(poll, step), columns);
    question.truncate(MAX_QUESTION_LINES);
    let [_, asked, _, list, advice] =
        Layout::vertical([Length(1), cells(question.len()), Length(1), Fill(1), Length(2)]).areas(body);
    canvas.put_lines(asked, question);
    canvas.put_lines(advice, wrapped(&self::advice(poll, &tally), columns));

    let entry = |(position, row)| lines(poll, row, tally.voters(), earlier.as_ref(), position == selected, columns);
    let entries: Vec<_> = tally.rows.iter().enumerate().map(entry).collect();
    let height = usize::from(list.height);
    let gap = usize::from(entries.iter().map(|entry| entry.len() + 1).sum::<usize>() <= height);
    let ends_in_view = |first: &usize| entries[*first..=selected].iter().map(Vec::len).sum::<usize>() < height;
    let first = (0..selected).find(ends_in_view).unwrap_or(selected);
    let mut rest = list;
    for (position, entry) in entries.iter().enumerate().skip(first) {
        let is_last = position + 1 == entries.len();
        if position > first && entry.len() + usize::from(!is_last) > rest.height.into() {
            let others = counted(entries.len() - position, "other answer");
            let votes = counted(tally.rows[position..].iter().map(|row| row.votes).sum::<usize>(), "vote");
            return canvas.put(rest, 0, Phrase::new(Tone::Faint, format!("  and {others}, with {votes}")));
        }
        let [area, below] = Layout::vertical([cells(entry.len() + gap), Fill(1)]).areas(rest);
        canvas.put_lines(area, entry.iter().cloned());
        canvas.on_click(area, Click::Item(position));
        rest = below;
    }
}

fn question(poll: &Poll, step: &Step) -> Prose {
    if poll.is_challenge() { Prose::of([Phrase::plain("The room proposes:")]) } else { step.brief.split_last().1 }
}

fn advice(poll: &Poll, tally: &Tally) -> Phrase {
    if poll.state() == PollState::Revealed || !tally.is_split() {
        return Phrase::default();
    }
    Phrase::new(Tone::Caution, "The room is split.")
        .then(Tone::Plain, " Find someone who disagrees with you, and discuss it. Then v takes the vote again.")
}

/// An answer, with its bar below it.
fn lines(
    poll: &Poll,
    row: &TallyRow,
    voters: usize,
    earlier: Option<&Tally>,
    is_selected: bool,
    columns: usize,
) -> Vec<Phrase> {
    let (mark, tone) = match row.is_right.filter(|_| poll.state() == PollState::Revealed) {
        Some(true) => (Phrase::new(Tone::Good, "✓ "), Tone::Good),
        Some(false) => (Phrase::new(Tone::Bad, "✕ "), Tone::Faint),
        None => (Phrase::default(), Tone::Code),
    };
    let pointer = Phrase::new(Tone::Caution, if is_selected && poll.is_challenge() { "▸ " } else { "  " });
    let mut lines = hanging(pointer.and(mark), &row.wording, columns);
    let bar = bar(row.votes, voters, columns.saturating_sub(FIGURES_WIDTH));
    let mut figures = Phrase::blank(2).then(tone, bar).then(Tone::Plain, if row.votes > 0 { " " } else { "" });
    figures.push(Tone::Strong, format!("{}%", percent(row.votes, voters)));
    let before =
        earlier.map(|tally| tally.rows.iter().find(|it| it.candidate == row.candidate).map_or(0, |it| it.votes));
    let before = before.map(|votes| format!(", was {votes}")).unwrap_or_default();
    lines.push(figures.then(Tone::Faint, format!(" ({}{before})", row.votes)));
    lines
}
