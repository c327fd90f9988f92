//! The course's screens.

mod board;
mod design;
mod exercise;
mod home;
mod intro;
mod lesson;
mod prompt;
mod prose;

pub(crate) use exercise::{ExerciseScreen, task_lines};
pub(crate) use home::{HomeScreen, destinations, in_the_next_part};
pub(crate) use intro::IntroScreen;
pub(crate) use lesson::{LessonScreen, Scroll, Venue};
pub(crate) use prompt::AnswerInput;
pub(crate) use prose::{feedback_phrase, hanging, page_lines, prose_lines, spaced, wrapped};
use ratatui::layout::{Layout, Rect};

use super::canvas::cells;

/// A column of at most `widest` cells, in the middle of `area`.
fn centred(area: Rect, widest: usize) -> Rect {
    let margin = usize::from(area.width).saturating_sub(widest) / 2;
    let [_, column] = Layout::horizontal([cells(margin), cells(widest)]).areas(area);
    column
}
