//! `retrylab lessons list` and `retrylab lessons progress`

use serde::Serialize;

use super::Which;
use crate::cli::output::{self, GOOD, STRONG};
use crate::course::{Completion, Course, Lesson, LessonStatus, Track, TryTotals};
use crate::error::Result;
use crate::files::ProgressFile;
use crate::input::{Set, Word};
use crate::live::practice::EXERCISES;
use crate::text::{counted, escape, pad, width};
use crate::trace::JSON_FORMAT;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    which: Which,
}

impl Args {
    pub(super) fn list(&self) -> Result<()> {
        list(&self.which.open()?, self.json)
    }

    pub(super) fn progress(&self) -> Result<()> {
        let course = self.which.open_quietly()?;
        course.unread().into_iter().for_each(output::warn);
        progress(&course, self.json)
    }
}

#[derive(Serialize)]
struct Report<'a, T> {
    format: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<usize>,
    total: usize,
    #[serde(flatten)]
    tries: Option<TryTotals>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exercises: Option<ExerciseTally>,
    lessons: Vec<Row<'a, T>>,
}

/// The exercises of `practice`, in any language.
#[derive(Serialize)]
struct ExerciseTally {
    done: usize,
    total: usize,
}

#[derive(Serialize)]
struct Row<'a, T> {
    id: &'a str,
    number: Option<usize>,
    title: &'a str,
    steps: usize,
    #[serde(flatten)]
    more: T,
}

fn report<'a, T>(course: &'a Course, more: impl Fn(&'a Lesson) -> T) -> Report<'a, T> {
    let row = |lesson: &'a Lesson| {
        let Lesson { id, number, title, steps, .. } = lesson;
        Row { id, number: *number, title, steps: steps.len(), more: more(lesson) }
    };
    let lessons: Vec<_> = course.numbered().map(row).collect();
    Report { format: JSON_FORMAT, done: None, tries: None, exercises: None, total: lessons.len(), lessons }
}

/// A line for each lesson, under the heading of its part.
fn table(course: &Course, more: impl Fn(&Lesson) -> String) -> String {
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

fn list(course: &Course, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Facts<'a> {
        part: &'a str,
        minutes: u32,
        tracks: Set<Track>,
    }
    if json {
        let report =
            report(course, |Lesson { part, minutes, tracks, .. }| Facts { part, minutes: *minutes, tracks: *tracks });
        return output::print_json(&report);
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

fn progress(course: &Course, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Facts {
        status: LessonStatus,
        steps_done: usize,
        #[serde(flatten)]
        tries: TryTotals,
    }
    let mut file = ProgressFile::usual();
    let progress = file.load();
    if let Some(warning) = file.take_warning() {
        output::warn(warning);
    }
    let total = course.numbered().count();
    let done = course.numbered().filter(|lesson| progress.status(lesson) == LessonStatus::Done).count();
    let solved = EXERCISES.iter().filter(|it| progress.best_at_exercise(it.id) == Some(Completion::Done));
    let exercises = ExerciseTally { done: solved.count(), total: EXERCISES.len() };
    if json {
        let report = report(course, |lesson| Facts {
            status: progress.status(lesson),
            steps_done: progress.steps_done(lesson),
            tries: progress.tries(lesson),
        });
        return output::print_json(&Report {
            done: Some(done),
            exercises: Some(exercises),
            tries: Some(course.numbered().map(|lesson| progress.tries(lesson)).sum()),
            ..report
        });
    }
    let table = table(course, |lesson| match progress.status(lesson) {
        LessonStatus::New => String::new(),
        LessonStatus::Started => format!("{} of {} steps", progress.steps_done(lesson), lesson.steps.len()),
        LessonStatus::Shown => "shown, not solved".to_owned(),
        LessonStatus::Done => format!("{GOOD}done{GOOD:#}"),
    });
    let file = file.path().map(|file| format!(" Progress is kept in {}.", escape(&file.to_string_lossy())));
    output::print(format!("{table}\n{done} of {total} done.{}\n", file.unwrap_or_default()))?;
    match exercises {
        ExerciseTally { done: 0, .. } => Ok(()),
        ExerciseTally { done, total } => output::print(format!("Exercises in real code: {done} of {total} done.\n")),
    }
}
