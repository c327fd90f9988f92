//! The course's screens.

mod home;
mod lesson;
mod prompt;
mod prose;
mod scene;

pub(crate) use home::{Door, HomeScreen};
pub(crate) use lesson::{LessonScreen, Scroll, Style};
pub(crate) use prompt::Hand;
pub(crate) use prose::{hanging, page_lines, phrase, prose_lines, spaced};
