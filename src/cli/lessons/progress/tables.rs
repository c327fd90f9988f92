//! Progress as a table, for a terminal or a spreadsheet.

use super::{ExerciseTally, Person};
use crate::base::csv;
use crate::base::error::Result;
use crate::base::text::{clip, counted, pad, width};
use crate::cli::lessons::listing;
use crate::course::{Course, Lesson, LessonStatus, Marks, Progress, ProgressSummary, TryTotals};
use crate::os::output::{self, GOOD, STRONG};

const WIDEST_NAME: usize = 24;

/// One learner's lessons, and their totals.
pub(super) fn own(course: &Course, progress: &Progress) -> String {
    let table = listing::table(course, |lesson| {
        let status = match progress.status(lesson) {
            LessonStatus::New => pad("", 12),
            LessonStatus::Started => {
                pad(&format!("{} of {} steps", progress.steps_done(lesson), lesson.steps.len()), 12)
            }
            LessonStatus::Shown => pad("shown", 12),
            LessonStatus::Done => format!("{GOOD}done{GOOD:#}{}", pad("", 8)),
        };
        let first_try = fraction(progress.tries(lesson).first_try);
        if first_try.is_empty() { status } else { format!("{status}  {first_try} first try") }
    });
    let ProgressSummary { done, total, tries } = progress.standing(course.numbered());
    let mut text = format!("{table}\n{done} of {total} done.");
    text.extend(tries.sentence().map(|sentence| format!(" {sentence}")));
    if let Some(latest) = progress.exams().last() {
        let Marks { right, asked } = latest.marks;
        text += &format!(
            "\n{}; the latest, paper {}: {right} of {asked}.",
            counted(progress.exams().len(), "exam"),
            latest.seed
        );
    }
    if let ExerciseTally { done: done @ 1.., total } = ExerciseTally::of(course, progress) {
        text += &format!("\nExercises: {done} of {total} done.");
    }
    text + "\n"
}

/// A column for each person, and a row for each lesson, topic and total.
pub(super) fn side_by_side(course: &Course, people: &[Person]) -> String {
    let row = |label: String, cell: &dyn Fn(&Progress) -> String| -> Vec<String> {
        [label].into_iter().chain(people.iter().map(|person| cell(&person.progress))).collect()
    };
    let summary = |label: &str, lessons: &[&Lesson]| {
        row(label.to_owned(), &|progress| {
            let ProgressSummary { done, total, tries } = progress.standing(lessons.iter().copied());
            format!("{:<8} {}", format!("{done} of {total}"), fraction(tries.first_try))
        })
    };
    let names = [String::new()].into_iter().chain(people.iter().map(|person| clip(&person.name, WIDEST_NAME)));
    // Each row, with whether it stands out.
    let mut rows = vec![(true, names.collect::<Vec<_>>())];
    for (topic, lessons) in course.topics() {
        rows.extend((!topic.is_empty()).then(|| (true, summary(topic, &lessons))));
        for lesson in lessons {
            let cell = |progress: &Progress| match progress.status(lesson) {
                LessonStatus::New => format!("{:<8} {}", "-", fraction(progress.tries(lesson).first_try)),
                status => format!("{status:<8} {}", fraction(progress.tries(lesson).first_try)),
            };
            rows.push((false, row(format!("{:>3} {}", lesson.number.unwrap_or_default(), lesson.title), &cell)));
        }
    }
    let all: Vec<_> = course.numbered().collect();
    let tries = |progress: &Progress| progress.standing(all.iter().copied()).tries;
    rows.push((true, summary("All", &all)));
    rows.push((false, row("    Checks".to_owned(), &|progress| tries(progress).checks.to_string())));
    rows.push((false, row("    Hints".to_owned(), &|progress| tries(progress).hints.to_string())));
    let exercises = |progress: &Progress| {
        let ExerciseTally { done, total } = ExerciseTally::of(course, progress);
        format!("{done} of {total}")
    };
    rows.push((false, row("    Exercises".to_owned(), &exercises)));
    let latest_exam = |progress: &Progress| match progress.exams() {
        [] => "-".to_owned(),
        [.., latest] => format!("{:<8} {}", format!("no. {}", progress.exams().len()), fraction(latest.marks)),
    };
    rows.push((false, row("    Latest exam".to_owned(), &latest_exam)));

    let widest = |column: usize| rows.iter().map(|(_, cells)| width(&cells[column])).max().unwrap_or(0);
    let widths: Vec<_> = (0..=people.len()).map(widest).collect();
    let line = |(stands_out, cells): &(bool, Vec<String>)| {
        let cells: Vec<_> = cells.iter().zip(&widths).map(|(cell, width)| pad(cell, *width)).collect();
        let line = cells.join("   ");
        if *stands_out { format!("{STRONG}{}{STRONG:#}\n", line.trim_end()) } else { format!("{}\n", line.trim_end()) }
    };
    rows.iter().map(line).collect::<String>()
        + "\nEach cell shows what is done, and then right/asked at the first try.\n"
}

/// Nothing, if there is no score.
fn fraction(Marks { right, asked }: Marks) -> String {
    if asked == 0 { String::new() } else { format!("{right}/{asked}") }
}

/// Five columns for each person. Every number has a cell to itself, since a spreadsheet takes 3/4 for a date.
pub(super) fn print_csv(course: &Course, people: &[Person]) -> Result<()> {
    let row = |labels: [&str; 4], cells: &dyn Fn(&Person) -> [String; 5]| -> Vec<String> {
        labels.into_iter().map(str::to_owned).chain(people.iter().flat_map(cells)).collect()
    };
    let summary = |labels, lessons: &[&Lesson]| {
        row(labels, &|person| {
            let ProgressSummary { done, total, tries } = person.progress.standing(lessons.iter().copied());
            numbers(format!("{done} of {total} done"), tries)
        })
    };
    let heading =
        |person: &Person| ["status", "right", "asked", "checks", "hints"].map(|it| format!("{} {it}", person.name));
    let mut rows = vec![row(["row", "topic", "lesson", "title"], &heading)];
    for (topic, lessons) in course.topics() {
        for lesson in &lessons {
            let cells =
                |person: &Person| numbers(person.progress.status(lesson).to_string(), person.progress.tries(lesson));
            rows.push(row(["lesson", topic, &lesson.id, &lesson.name()], &cells));
        }
        rows.push(summary(["topic", topic, "", ""], &lessons));
    }
    rows.push(summary(["all", "", "", ""], &course.numbered().collect::<Vec<_>>()));
    rows.push(row(["exam", "", "", "latest"], &|person| match person.progress.exams() {
        [] => Default::default(),
        all @ [.., latest] => {
            let Marks { right, asked } = latest.marks;
            [format!("{} taken", all.len()), right.to_string(), asked.to_string(), String::new(), String::new()]
        }
    }));
    rows.push(row(["exercises", "", "", ""], &|person| {
        let ExerciseTally { done, total } = ExerciseTally::of(course, &person.progress);
        numbers(format!("{done} of {total} done"), TryTotals::default())
    }));
    output::print_bytes(&csv::rows(rows))
}

/// Blank where there is no score, so that an average leaves it out.
fn numbers(status: String, tries: TryTotals) -> [String; 5] {
    let number = |number: u64| if tries == TryTotals::default() { String::new() } else { number.to_string() };
    let Marks { right, asked } = tries.first_try;
    [status, number(right.into()), number(asked.into()), number(tries.checks), number(tries.hints)]
}
