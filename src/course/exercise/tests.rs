use serde::Deserialize;

use super::*;
use crate::course::{LessonFiles, Selection};
use crate::os::interpreter::open_program;

/// A Python solution with some of its text replaced, and what grading that must say.
#[derive(Deserialize)]
struct Variant {
    about: String,
    replace: Vec<[String; 2]>,
    says: String,
}

fn graded(exercise: &Exercise, language: Language, code: &str) -> ExerciseGrade {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine").with_extension(language.extension());
    std::fs::write(&path, code).unwrap();
    let grade = exercise.grade(&open_program(&path).unwrap(), &Cancel::default());
    grade.unwrap_or_else(|error| panic!("{}: {error}\n{code}", exercise.id))
}

fn built_in() -> impl Iterator<Item = Arc<Exercise>> {
    Course::built_in(Selection::All)
        .exercises()
        .into_iter()
        .map(|offered| offered.exercise)
        .filter(|it| it.http().is_none())
}

#[test]
fn every_built_in_exercise_follows_a_lesson_and_has_hints_and_both_languages() {
    assert_eq!(built_in().count(), built_in_exercises().count());
    assert!(built_in().count() >= 15);
    assert!(
        built_in()
            .all(|it| it.hints.len() >= 2
                && Language::ALL.iter().all(|language| it.code(*language).language == *language))
    );
}

#[test]
#[ignore = "it needs Python and Node, and `.ci/programs` runs it"]
fn starter_programs_fail_and_solutions_pass() {
    let mut wrong = Vec::new();
    for (exercise, language) in
        built_in().flat_map(|it| [Language::Python, Language::JavaScript].map(|language| (it.clone(), language)))
    {
        for (code, should_pass) in
            [(exercise.code(language).starter.as_str(), false), (exercise.code(language).solution.as_str(), true)]
        {
            let grade = graded(&exercise, language, code);
            println!("{} in {language}: {}", exercise.id, grade.sentence);
            wrong.extend(
                (grade.has_passed != should_pass).then(|| format!("{} in {language}: {}", exercise.id, grade.sentence)),
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "it needs Python, and `.ci/programs` runs it"]
fn tempting_programs_fail_for_their_reason_and_other_right_ones_pass() {
    let variants: std::collections::BTreeMap<String, Vec<Variant>> =
        toml::from_str(include_str!("../../../tests/exercises.toml")).unwrap();
    let mut wrong = Vec::new();
    for exercise in built_in() {
        for body in ["pass", "raise Failed", "raise Timeout"] {
            let code = format!("from retrylab import *\ndef handle(job): {body}\n");
            assert!(!graded(&exercise, Language::Python, &code).has_passed, "{}: {body}", exercise.id);
        }
        for Variant { about, replace, says } in &variants[&exercise.id] {
            let code = replace.iter().fold(exercise.code(Language::Python).solution.clone(), |code, [old, new]| {
                assert!(code.contains(old), "{}: {about}: there is no {old}", exercise.id);
                code.replace(old, new)
            });
            let said = graded(&exercise, Language::Python, &code).sentence;
            wrong.extend((!said.contains(says)).then(|| format!("{}, {about}: {said}", exercise.id)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
#[ignore = "it needs Python, and `.ci/programs` runs it"]
fn a_teams_lesson_offers_its_programs_under_its_own_name() {
    let exercise = include_str!("../../../lessons/exercises/31-consumer.toml").replace("lesson = \"ack\"", "");
    let text = format!(
        "# Ours\n\n```toml lesson\nid = \"ours\"\n```\n\n## Read\n\nText.\n\n```toml exercise\n{exercise}```\n"
    );
    let files = LessonFiles::of_folder("team".as_ref(), vec![Document::new("01-ours.md", text)]);
    let [offered] = &Course::new(files, &Selection::All, |_| None).unwrap().exercises()[..] else { panic!() };
    assert_eq!(offered.key(), "folder:team/ours.consumer");
    let (exercise, python) = (&offered.exercise, Language::Python);
    let passes = |code| graded(exercise, python, code).has_passed;
    assert_eq!(
        [exercise.code(python).starter.as_str(), exercise.code(python).solution.as_str()].map(passes),
        [false, true]
    );
}
