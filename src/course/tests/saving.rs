use std::fs;
use std::path::Path;

use super::all_lessons;
use crate::course::{Completion, Lesson, LessonStatus, Progress};

fn open(home: &Path) -> Progress {
    Progress::open(Some(home.to_owned()))
}

#[test]
fn copies_that_run_at_once_lose_nothing_of_each_others() {
    let (home, lessons) = (tempfile::tempdir().unwrap(), all_lessons());
    std::thread::scope(|scope| {
        for lesson in &lessons[..6] {
            let mut progress = open(home.path());
            scope.spawn(move || lesson.steps.iter().for_each(|step| progress.record(lesson, step, Completion::Done)));
        }
    });
    let progress = open(home.path());
    assert!(lessons[..6].iter().all(|lesson| progress.status(lesson) == LessonStatus::Done));
    assert_eq!(progress.status(&lessons[6]), LessonStatus::New);
}

#[test]
fn solving_outranks_being_shown_whichever_is_saved_last() {
    let (home, lesson) = (tempfile::tempdir().unwrap(), &all_lessons()[0]);
    let (mut one, mut other) = (open(home.path()), open(home.path()));
    one.record(lesson, &lesson.steps[2], Completion::Done);
    other.record(lesson, &lesson.steps[2], Completion::Shown);
    assert_eq!(open(home.path()).mark(lesson, &lesson.steps[2]), Some(Completion::Done));
}

#[test]
fn each_damaged_file_is_set_aside_under_a_name_of_its_own() {
    let home = tempfile::tempdir().unwrap();
    let damages: [&[u8]; 3] = [b"{\"format\": 1, \"cour", b"\xff\x00", b"{\"format\": 1, \"courses\": 7}"];
    for damage in damages {
        fs::write(home.path().join("progress.json"), damage).unwrap();
        assert!(open(home.path()).take_warning().unwrap().contains("was damaged"));
    }
    for (number, damage) in (1..).zip(damages) {
        assert_eq!(fs::read(home.path().join(format!("progress.damaged-{number}.json"))).unwrap(), damage);
    }
}

#[test]
fn a_file_from_a_newer_release_is_left_alone() {
    let (home, lesson) = (tempfile::tempdir().unwrap(), &all_lessons()[0]);
    let file = home.path().join("progress.json");
    fs::write(&file, "{\"format\": 2}").unwrap();
    let mut progress = open(home.path());
    progress.record(lesson, &lesson.steps[0], Completion::Done);
    assert!(progress.take_warning().unwrap().contains("needs a newer retrylab"));
    assert_eq!(fs::read_to_string(file).unwrap(), "{\"format\": 2}");
}

#[test]
fn a_home_that_cannot_be_written_warns_once_and_remembers_meanwhile() {
    let (not_a_folder, lesson) = (tempfile::NamedTempFile::new().unwrap(), &all_lessons()[0]);
    let mut progress = open(&not_a_folder.path().join("home"));
    progress.record(lesson, &lesson.steps[0], Completion::Done);
    assert!(progress.take_warning().unwrap().starts_with("progress is not being saved"));
    progress.record(lesson, &lesson.steps[1], Completion::Done);
    assert_eq!((progress.take_warning(), progress.steps_done(lesson)), (None, 2));
}

#[test]
fn a_version_1_file_opens_and_keeps_what_it_does_not_know() {
    let (home, lesson) = (tempfile::tempdir().unwrap(), &all_lessons()[3]);
    let file = home.path().join("progress.json");
    let saved = r#"{"format": 1, "later": [7], "courses": {"built-in": {"key-placement": {"fix-it": "shown"}}}}"#;
    fs::write(&file, saved).unwrap();
    let mut progress = open(home.path());
    assert_eq!(progress.mark(lesson, &lesson.steps[1]), Some(Completion::Shown));
    progress.record(lesson, &lesson.steps[0], Completion::Done);
    assert!(fs::read_to_string(file).unwrap().contains("later"));
}

/// Learners' progress is saved under these. Rewording a heading would undo its step for all of them.
#[test]
fn the_built_in_steps_keep_their_ids() {
    let line = |lesson: &Lesson| {
        let steps: Vec<_> = lesson.steps.iter().map(|step| step.id.as_str()).collect();
        format!("{}: {}\n", lesson.id, steps.join(" "))
    };
    insta::assert_snapshot!(all_lessons().iter().map(|lesson| line(lesson)).collect::<String>());
}
