//! The course's screens.

mod home;
mod lesson;
mod prompt;
mod prose;

pub(crate) use home::{HomeScreen, across, destinations};
pub(crate) use lesson::{LessonScreen, Scroll, Style};
pub(crate) use prompt::AnswerInput;
pub(crate) use prose::{hanging, page_lines, phrase, prose_lines, spaced};
