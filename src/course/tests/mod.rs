//! The built-in course, the reading and checking of lessons, and progress.

mod authoring;
mod built_in;
mod markdown;
mod saving;

use std::sync::Arc;

use super::{Course, Lesson, Selection};
use crate::input::Document;

const FRONT: &str = "# Title\n\n```toml lesson\nid = \"one\"\n```\n\n";

/// A lesson whose steps start on line 7.
fn lesson(steps: &str) -> crate::error::Result<Lesson> {
    Lesson::parse(Document::new("one.md", format!("{FRONT}{steps}")), Some(1))
}

fn built_in(names: &[&str]) -> Course {
    Course::open(None, Selection::Named(names.iter().map(|name| (*name).to_owned()).collect())).unwrap()
}

fn all_lessons() -> Vec<Arc<Lesson>> {
    Course::open(None, Selection::All).unwrap().lessons
}
