//! The last slide: what the room found hard. It names nobody.

use std::iter::repeat;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Layout;

use super::{bar, blank_slide};
use crate::base::text::counted;
use crate::base::text::phrase::{Phrase, Tone};
use crate::render::screen::canvas::{Canvas, cells};
use crate::render::screen::course::{spaced, wrapped};
use crate::room::state::{QuestionSummary, QuizScore, Room, TallyRow};

const BAR_WIDTH: usize = 10;

/// `folder` is where the results are, if they are saved.
pub(super) fn draw(canvas: &mut Canvas, room: &Room, folder: Option<&str>, offers_exam: bool) {
    let body = blank_slide(canvas, "Results", Phrase::default());
    let body = canvas.titled(body, Phrase::strong("What the room found hard"));
    let (columns, questions) = (usize::from(body.width), room.summary());
    let mut closing = Vec::new();
    for (name, is_in_exam) in [("lessons", false), ("exam", true)] {
        let part = questions.iter().filter(|it| it.question.is_in_exam() == is_in_exam);
        let all: QuizScore = part.map(|it| it.first_answers).sum();
        if all.answered > 0 {
            closing.push(Phrase::strong(format!("In the {name}, {}% of first answers were right.", all.percent())));
        }
    }
    closing.push(match folder {
        _ if questions.is_empty() => Phrase::plain("No question was answered."),
        Some(folder) => Phrase::plain("Each phone shows its own score. The results are in ").then(Tone::Code, folder),
        None => Phrase::plain("Each phone shows its own score."),
    });
    closing.extend(offers_exam.then(|| Phrase::new(Tone::Caution, "Next is a short exam, if there is time.")));
    let closing: Vec<_> = closing.iter().flat_map(|line| wrapped(line, columns)).collect();

    let [_, list, end, _] = Layout::vertical([Length(1), Fill(1), cells(closing.len()), Length(1)]).areas(body);
    let hard = questions.iter().filter(|question| question.first_answers.right < question.first_answers.answered);
    let mut used = 0;
    let fits = |entry: &Vec<Phrase>| {
        used += entry.len() + 1;
        used <= usize::from(list.height)
    };
    let mut lines = spaced(hard.clone().map(|question| entry(question, columns)).take_while(fits));
    if hard.count() == 0 && !questions.is_empty() {
        lines.push(Phrase::new(Tone::Good, "Nothing: every first answer was right."));
    }
    canvas.put_lines(list, lines);
    canvas.put_lines(end, closing);
}

/// The score and what was asked. Below them, the lesson to review and the commonest mistake.
fn entry(summary: &QuestionSummary, columns: usize) -> Vec<Phrase> {
    let (question, score) = (summary.question, summary.first_answers);
    let filled = Phrase::new(Tone::Good, bar(score.right, score.answered, BAR_WIDTH));
    let empty = "░".repeat(BAR_WIDTH - filled.width());
    let figure = filled.then(Tone::Faint, empty).then(Tone::Strong, format!("{:>4}% right  ", score.percent()));
    let again = summary.last_answers.map(|last| format!("then {}%", last.percent())).unwrap_or_default();
    let margin = figure.width();
    let mut text = wrapped(&Phrase::strong(question.label()), columns.saturating_sub(margin));
    text.push(Phrase::plain(&question.taught_in));
    let mistake = |row: &TallyRow| format!("{} for “{}”", counted(row.votes, "vote"), row.wording);
    text.extend(summary.commonest_mistake.as_ref().map(|row| Phrase::new(Tone::Faint, mistake(row))));
    let leads =
        [figure, Phrase::blank(BAR_WIDTH + 2).then(Tone::Good, again)].into_iter().chain(repeat(Phrase::default()));
    leads.zip(text).map(|(lead, text)| lead.padded(margin).and(text)).collect()
}
