//! Exercises in real code: what they ask, their starters, and the folder in which a learner mends them.

mod exercise;
mod folder;
mod language;
mod saves;

pub(crate) use exercise::{EXERCISES, Exercise, ExerciseCases};
pub(crate) use folder::{PracticeFolder, Toolchain};
pub(crate) use language::Language;
pub(crate) use saves::Saves;
