//! An exercise: its task, the learner's code, and the run that breaks it.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::prose::{feedback_phrase, spaced, wrapped};
use crate::app::{ExerciseState, Player};
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::scenario::Side;
use crate::render::screen::bars::{Footer, Header, Hint};
use crate::render::screen::canvas::{Canvas, cells, header_body_footer};
use crate::render::screen::code::CodePane;
use crate::render::screen::run::RunPane;
use crate::view::Program;

/// From this width, the text and the code stand beside the run.
const WIDE: u16 = 116;
/// The rows that a run keeps before the code gets more than its least.
const RUN_ROWS: u16 = 13;
const FEWEST_CODE_ROWS: u16 = 4;

pub(crate) struct ExerciseScreen<'a> {
    pub state: &'a ExerciseState,
    /// How many exercises the course has.
    pub count: usize,
    /// The first line to show of a starter, a solution or a report.
    pub scroll: usize,
    pub notice: Option<&'a str>,
    pub hints: &'a [Hint],
}

impl ExerciseScreen<'_> {
    /// Returns the furthest that it is worth scrolling.
    pub(crate) fn draw(self, canvas: &mut Canvas) -> usize {
        let [header, body, footer] = header_body_footer(canvas.area());
        self.header().draw(canvas, header);
        Footer(self.hints).draw(canvas, footer);
        let code = |title: &str, code: &str| {
            (format!("{title}, in {}", self.state.code().language.title()), code.lines().map(Phrase::plain).collect())
        };
        let (title, lines) = match (self.state.solution(), self.state.player()) {
            (Some(solution), _) => code("one solution", solution),
            (None, Some(player)) => {
                self.draw_run(canvas, body, player);
                return 0;
            }
            (None, None) if self.state.is_started() => ("the grader's report".to_owned(), self.state.report().to_vec()),
            (None, None) => code("the starter", &self.state.code().starter),
        };
        self.draw_listing(canvas, body, &title, lines)
    }

    fn header(&self) -> Header {
        let place = format!("{}/{}", self.state.position + 1, self.count);
        let file = format!("{}  {place}", self.state.path().file_name().unwrap_or_default().display());
        let status = [file, place].map(|text| Phrase::new(Tone::Faint, text));
        Header { title: format!("Exercise: {}", self.state.exercise().title), status: status.into() }
    }

    /// Draws the text at the top, and returns what is left. In a small space a grade or a hint replaces the task.
    fn draw_text(&self, canvas: &mut Canvas, area: Rect, is_roomy: bool) -> Rect {
        let (state, columns) = (self.state, usize::from(area.width.saturating_sub(2)));
        let hint = state.hints().last().map(|hint| {
            let label = format!("Hint {} of {}: ", state.hints().len(), state.exercise().hints.len());
            Phrase::new(Tone::Caution, label).and(hint.clone())
        });
        let invitation = (!state.is_started()).then(|| {
            format!(
                "Press Enter to start. That runs {}. If you have no such file yet, it gets this starter.",
                state.path().display()
            )
        });
        let notice = self.notice.or(invitation.as_deref()).map(|text| Phrase::new(Tone::Caution, text));
        let lines = |phrase: Option<&Phrase>| phrase.map(|it| wrapped(it, columns)).unwrap_or_default();
        let brief = Some(&state.exercise().brief).filter(|_| is_roomy);
        let feedback = lines(state.feedback().as_ref().map(feedback_phrase).as_ref());
        let parts = [lines(brief), feedback, lines(hint.as_ref()), lines(notice.as_ref())];
        let lines = if is_roomy { spaced(parts) } else { parts.concat() };
        let [text, rest] = Layout::vertical([cells(lines.len() + usize::from(is_roomy)), Fill(1)]).areas(area);
        canvas.put_lines(text.inner(Margin::new(1, 0)), lines);
        rest
    }

    fn draw_listing(&self, canvas: &mut Canvas, area: Rect, title: &str, lines: Vec<Phrase>) -> usize {
        let area = self.draw_text(canvas, area, self.state.report().is_empty() || area.height >= 30);
        let beyond = lines.len().saturating_sub(area.height.saturating_sub(1).into());
        if !lines.is_empty() {
            let more = Phrase::new(Tone::Faint, if beyond > 0 { " (↑↓ scroll)" } else { "" });
            let area = canvas.titled(area, Phrase::plain(title).and(more));
            canvas.put_lines(area, lines.into_iter().skip(self.scroll.min(beyond)));
        }
        beyond
    }

    fn draw_run(&self, canvas: &mut Canvas, area: Rect, player: &Player) {
        let code = CodePane { run: player.run(), position: player.position(), side: Side::A };
        let [run, listing] = if area.width >= WIDE {
            let [left, run] = Layout::horizontal([Fill(1), Fill(1)]).spacing(1).areas(area);
            [run, self.draw_text(canvas, left, true)]
        } else {
            let area = self.draw_text(canvas, area, area.height >= 34);
            let rows = area.height.saturating_sub(RUN_ROWS).max(FEWEST_CODE_ROWS);
            Layout::vertical([Fill(1), Length(rows.min(code.height(Program::Client) as u16))]).areas(area)
        };
        RunPane { selected: None, ..RunPane::of(player, None) }.draw(canvas, run);
        code.draw(canvas, listing, Program::Client);
    }
}

/// The task in full, and what the program can call.
pub(crate) fn task_lines(state: &ExerciseState) -> Vec<Phrase> {
    let exercise = state.exercise();
    let calls = exercise
        .calls(state.code().language)
        .flat_map(|(call, about)| [Phrase::new(Tone::Code, call), Phrase::plain(about.replace('`', ""))]);
    let task = [exercise.brief.clone(), Phrase::plain(exercise.steps().replace('`', "")), Phrase::default()];
    task.into_iter().chain(calls).collect()
}
