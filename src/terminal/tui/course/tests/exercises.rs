//! The exercises, up to the point where an interpreter is needed.

use super::*;
use crate::app::LessonCommand;
use crate::base::direction::Direction;
use crate::course::{Completion, Progress, Unit};

#[test]
fn an_exercise_opens_from_home_with_its_task_and_runs_nothing_until_it_is_started() {
    let home = TempDir::new().unwrap();
    let mut seat = at_home(learning(None, Selection::All, &home));
    seat.type_in("x");
    insta::assert_snapshot!(seat.screen());
    assert_eq!(seat.app.runner.next_look(), None, "no file is watched");
    assert!(seat.type_in("L").screen().contains("export async function handle"));
    assert!(seat.type_in("h").screen().contains("Hint 1 of"));
    assert!(seat.type_in("s").screen().contains("one solution, in JavaScript"));
    assert!(seat.type_in("t").screen().contains("Its step is named charge."));
}

#[test]
fn a_room_is_offered_no_exercise() {
    let mut seat = at_home(open(None, Selection::All, None));
    assert!(!seat.type_in("x").screen().contains("xercise"));
}

#[test]
fn the_core_leads_from_lesson_1_through_its_exercises_to_the_checkout() {
    let home = TempDir::new().unwrap();
    let (mut runner, mut seen) = (learning(None, Selection::All, &home), Vec::new());
    runner.apply(CourseCommand::Go(Destination::Continue));
    while seen.last().is_none_or(|last| last != "6") {
        seen.push(match runner.app().model() {
            Model::Lesson(course, _) => course.study().lesson().number.unwrap().to_string(),
            Model::Exercise(_, state) => state.exercise().id.clone(),
            _ => break,
        });
        runner.apply(LessonCommand::Turn(Direction::Forward));
    }
    seen.dedup();
    assert_eq!(
        seen.join(" "),
        "1 2 timeouts 3 4 key-in-the-loop 5 8 what-to-retry 9 unknown-outcome 10 restart 26 27 step-keys 28 saga 30 \
         timeout-is-not-no 31 consumer checkout 6"
    );
}

#[test]
fn an_exercise_waits_at_home_until_the_next_lesson_is_begun() {
    let home = TempDir::new().unwrap();
    let mut seat = seated(learning(None, named(&["2", "3"]), &home));
    while matches!(seat.app.runner.app().model(), Model::Lesson(..)) {
        seat.type_in("1").hit(Enter);
    }
    let mut later = at_home(learning(None, named(&["2", "3"]), &home));
    later.sees("Continue Exercise: Set a timeout").hit(Enter).type_in("ns").finish_work().hit(Esc).sees("Continue 3.");
}

#[test]
fn the_home_screen_says_when_the_core_is_finished() {
    let study = Study::learning(Course::built_in(Selection::All), Progress::default());
    assert!(study.core_standing().unwrap().contains("13 lessons (70 minutes) and 10 exercises"));
    let mut progress = Progress::default();
    for unit in study.core() {
        match *unit {
            Unit::Exercise(at) => progress.record_exercise(&study.exercises()[at].key(), "python", Completion::Done),
            Unit::Lesson(at) => {
                let lesson = &study.course().lessons()[at];
                lesson.steps.iter().for_each(|step| _ = progress.record(lesson, step, Completion::Done));
            }
        }
    }
    let home = TempDir::new().unwrap();
    ProgressFile::at(Some(home.path().to_owned())).save(&progress);
    let mut runner = learning(None, Selection::All, &home);
    runner.apply(CourseCommand::Go((*study.core().last().unwrap()).into()));
    at_home(runner).hit(PageDown).sees("You have finished the core").sees("Continue 6.");
}
