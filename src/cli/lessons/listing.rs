//! `retrylab lessons list`

use serde::Serialize;

use crate::base::error::Result;
use crate::base::input::{Set, Word};
use crate::base::text::{counted, pad, width};
use crate::cli::flags::selection::Which;
use crate::course::{Course, Lesson, Track};
use crate::engine::trace::JSON_FORMAT;
use crate::os::output::{self, STRONG};

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

/// A lesson in JSON, with whatever more is said of it.
#[derive(Serialize)]
pub(super) struct LessonJson<'a, T> {
    id: &'a str,
    number: Option<usize>,
    title: &'a str,
    steps: usize,
    #[serde(flatten)]
    more: T,
}

impl<'a, T> LessonJson<'a, T> {
    pub(super) fn new(lesson: &'a Lesson, more: T) -> Self {
        Self { id: &lesson.id, number: lesson.number, title: &lesson.title, steps: lesson.steps.len(), more }
    }
}

/// A line for each lesson, under the heading of its part.
pub(super) fn table(course: &Course, more: impl Fn(&Lesson) -> String) -> String {
    let lessons: Vec<_> = course.numbered().collect();
    let widest = |text: fn(&Lesson) -> &str| lessons.iter().map(|lesson| width(text(lesson))).max().unwrap_or(0);
    let (ids, titles) = (widest(|lesson| &lesson.id), widest(|lesson| &lesson.title));
    let mut table = String::new();
    for part in lessons.chunk_by(|one, next| one.part == next.part) {
        if !part[0].part.is_empty() {
            table += &format!("{STRONG}{}{STRONG:#}\n", part[0].part);
        }
        for lesson in part {
            let (id, title) = (pad(&lesson.id, ids), pad(&lesson.title, titles));
            table += format!("{:>3}  {id}  {title}  {}", lesson.number.unwrap_or_default(), more(lesson)).trim_end();
            table.push('\n');
        }
    }
    table
}

pub(super) fn run(Args { json, which }: Args) -> Result<()> {
    #[derive(Serialize)]
    struct ListJson<'a> {
        format: u32,
        total: usize,
        lessons: Vec<LessonJson<'a, Placing<'a>>>,
    }
    #[derive(Serialize)]
    struct Placing<'a> {
        part: &'a str,
        minutes: u32,
        tracks: Set<Track>,
    }
    let course = &which.open()?;
    if json {
        let lessons = course.numbered().map(|lesson| {
            LessonJson::new(lesson, Placing { part: &lesson.part, minutes: lesson.minutes, tracks: lesson.tracks })
        });
        let lessons: Vec<_> = lessons.collect();
        return output::print_json(&ListJson { format: JSON_FORMAT, total: lessons.len(), lessons });
    }
    let table = table(course, |lesson| {
        let tracks: Vec<_> = lesson.tracks.iter().map(Word::name).collect();
        format!("{} min  {}{}", lesson.minutes, if tracks.is_empty() { "" } else { "tracks " }, tracks.join(" "))
    });
    let minutes: u32 = course.numbered().map(|lesson| lesson.minutes).sum();
    output::print(format!(
        "{table}\n{}, {}.\n",
        counted(course.numbered().count(), "lesson"),
        counted(minutes, "minute")
    ))
}
