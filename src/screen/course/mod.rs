//! The course's screens.

mod home;
mod lesson;
mod prompt;
mod prose;
mod scene;

pub use home::{Door, HomeScreen};
pub use lesson::{LessonScreen, Scroll, Style};
pub use prompt::Hand;
pub use prose::{hanging, page_lines, phrase, prose_lines, spaced};
