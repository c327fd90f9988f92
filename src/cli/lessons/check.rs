//! `retrylab lessons check`

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::text::{counted, escape, grouped, quote};
use crate::cli::ExitStatus;
use crate::course::{Course, Graded, Lesson, MAX_MISTAKES, Step};
use crate::os::output::{self, BAD, GOOD, STRONG};
use crate::terminal::waiting;

pub(super) fn run(course: &Course) -> Result<ExitStatus> {
    let (mistakes, designs): (Vec<_>, String) = course.lessons().par_iter().map(|lesson| check_lesson(lesson)).unzip();
    output::print(designs)?;
    let at_least = if mistakes.iter().any(|mistakes| mistakes.len() == MAX_MISTAKES) { "at least " } else { "" };
    let mistakes: Vec<_> = course.misnamed().iter().chain(mistakes.iter().flatten()).collect();
    mistakes.iter().copied().for_each(output::report);
    course.advice().iter().for_each(output::warn);
    let (lessons, count) = (counted(course.numbered().count(), "lesson"), mistakes.len());
    output::print(match count {
        0 => format!("{GOOD}ok{GOOD:#}: the simulator agrees with every answer and solution in {lessons}\n"),
        _ => format!("{BAD}{at_least}{}{BAD:#} in {lessons}\n", counted(count, "mistake")),
    })?;
    Ok(ExitStatus::success_if(count == 0))
}

/// Its mistakes, and the lists of its passing designs.
fn check_lesson(lesson: &Lesson) -> (Vec<Error>, String) {
    let position = AtomicUsize::new(0);
    let tell = |seconds| {
        let position = position.load(Ordering::Relaxed);
        let (file, step) = (escape(&lesson.document.name), &lesson.steps[position]);
        let place =
            format!("step {} of {}, {}", grouped(position + 1), grouped(lesson.steps.len()), quote(&step.heading));
        let why_slow =
            step.why_slow().map(|why_slow| format!(" {why_slow} Use fewer faults or operations to make it faster."));
        output::remark(format_args!(
            "Still checking {file} after {seconds} s: {place}.{}",
            why_slow.unwrap_or_default()
        ));
    };
    let work = || {
        let (mistakes, graded) = lesson.check(|step| position.store(step, Ordering::Relaxed));
        let mut designs = String::new();
        for (index, step) in lesson.steps.iter().enumerate().filter(|_| mistakes.len() < MAX_MISTAKES) {
            position.store(index, Ordering::Relaxed);
            designs += &passing_designs(lesson, step, &graded[index]);
        }
        (mistakes, designs)
    };
    waiting::during(work, tell)
}

fn passing_designs(lesson: &Lesson, step: &Step, graded: &Graded) -> String {
    let name = format!("{STRONG}{} / {}{STRONG:#}", lesson.name(), step.heading);
    match step.passing_designs(graded) {
        Ok(Some(designs)) => {
            let line = |design: &String| format!("  {}\n", if design.is_empty() { "with no change" } else { design });
            let list: String = designs.passing.iter().map(line).collect();
            format!(
                "{name}: passed by {} of {}\n{list}",
                grouped(designs.passing.len()),
                counted(designs.tried, "design")
            )
        }
        Ok(None) => String::new(),
        Err(error) => format!("{name}: its designs are not listed. {error}\n"),
    }
}
