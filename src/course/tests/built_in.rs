use std::fmt::Write;

use super::{all_lessons, built_in};
use crate::cancel::Cancel;
use crate::course::{Activity, Answer, Change, Course, Dial, Move, Prompt, Selection, Study, Track};
use crate::direction::Direction;
use crate::input::Word;
use crate::scenario::{Count, OperationId, Tag};
use crate::trace::Trace;

#[test]
fn the_tracks_hold_the_lessons_that_are_promised() {
    let numbers = |track| -> Vec<_> {
        Course::built_in(Selection::Track(track)).numbered().filter_map(|lesson| lesson.number).collect()
    };
    assert_eq!(numbers(Track::Short), [1, 2, 3, 4]);
    assert_eq!(numbers(Track::Hour), [1, 2, 3, 4, 5, 6, 9, 10, 17, 24]);
    assert_eq!(numbers(Track::Long), (1..=18).chain([22, 24]).collect::<Vec<_>>());
    for (track, minutes) in [(Track::Short, 20), (Track::Hour, 60), (Track::Long, 120)] {
        let course = Course::built_in(Selection::Track(track));
        assert!(course.numbered().map(|lesson| lesson.minutes).sum::<u32>() <= minutes);
    }
}

/// What a lesson's text says of its goal, its wrong answers and its right ones is read against this.
#[test]
fn every_challenge_has_these_goals_defeats_and_passing_choices() {
    let mut report = String::new();
    // The storm's runs are long. `lessons check` grades its solution and its wrong answers.
    for lesson in all_lessons().iter().filter(|lesson| lesson.id != "storm") {
        for step in &lesson.steps {
            let Activity::Solve(challenge) = &step.activity else { continue };
            writeln!(report, "\n{} / {}", lesson.name(), step.heading).unwrap();
            challenge.rules.goal().iter().for_each(|goal| writeln!(report, "  goal   {goal}").unwrap());
            for wrong_answer in &challenge.wrong_answers {
                let finding = challenge.rules.grade(&wrong_answer.entry, &Cancel::default()).unwrap().finding;
                writeln!(report, "  defeat {finding} | {}", wrong_answer.reply).unwrap();
            }
            if let Some(designs) = step.passing_designs().unwrap() {
                designs.passing.iter().for_each(|it| writeln!(report, "  passes {it} (of {})", designs.tried).unwrap());
            }
        }
    }
    insta::assert_snapshot!(report);
}

#[test]
fn a_question_that_the_room_has_answered_is_not_revealed_again() {
    let mut study = Study::presenting(built_in(&["timeout"]));
    study.play(Move::Answer(Answer(0)));
    study.turn_page(Direction::Forward);
    assert_eq!((study.place().step, study.turn().page().prompt), (1, Prompt::Number));
}

#[test]
fn a_keyable_tool_tagged_idempotent_duplicates_for_want_of_the_clients_key() {
    let course = built_in(&["tools"]);
    let Activity::Solve(challenge) = &course.lessons()[0].steps[1].activity else { panic!("not the sort") };
    let mut entry = challenge.solution.clone();
    entry.add(Change::Tag(OperationId::numbered(2), Some(Tag::Idempotent)));
    let run = challenge.rules.grade(&entry, &Cancel::default()).unwrap().evidence.unwrap().scenarios.a;
    assert!(run.operations[0].keyed);
    let trace = Trace::simulate(run).unwrap();
    assert_eq!((trace.keys_sent().count(), trace.counts()[Count::Stored]), (0, 2));
}

/// Learners' progress is saved under these. Rewording a heading would undo its step for all of them.
#[test]
fn the_built_in_steps_keep_their_ids() {
    let line = |lesson: &crate::course::Lesson| {
        let steps: Vec<_> = lesson.steps.iter().map(|step| step.id.as_str()).collect();
        format!("{}: {}\n", lesson.id, steps.join(" "))
    };
    insta::assert_snapshot!(all_lessons().iter().map(|lesson| line(lesson)).collect::<String>());
}

#[test]
fn the_course_draws_no_warning_and_no_track_skips_what_it_leans_on() {
    assert_eq!(Course::built_in(Selection::All).advice().unwrap(), [""; 0]);
    for track in Track::ALL {
        assert_eq!(Course::built_in(Selection::Track(*track)).gaps(), None);
    }
}

#[test]
fn setting_every_dial_blindly_seldom_passes() {
    let blind: [fn(&Dial) -> Change; 4] = [
        |dial| dial.options[0].clone(),
        |dial| dial.options[dial.options.len() - 1].clone(),
        |dial| dial.turned(Direction::Forward),
        |dial| dial.turned(Direction::Back),
    ];
    let lessons = all_lessons();
    let steps = lessons.iter().filter(|lesson| !lesson.id.contains("storm")).flat_map(|lesson| &lesson.steps);
    let challenges = steps.filter_map(|step| if let Activity::Solve(it) = &step.activity { Some(it) } else { None });
    let challenges: Vec<_> = challenges.collect();
    for (index, pick) in blind.into_iter().enumerate() {
        let passes = challenges.iter().filter(|challenge| {
            let design = challenge.rules.dials(&Default::default()).unwrap().iter().map(pick).collect();
            challenge.rules.grade(&design, &Cancel::default()).unwrap().passed
        });
        let passes = passes.count();
        assert!(passes * 3 < challenges.len(), "way {index} passes {passes} of {}", challenges.len());
    }
}

#[test]
fn the_puzzles_pass_their_check_and_keep_their_ids() {
    let puzzles = Course::puzzles().unwrap();
    assert_eq!(puzzles.advice().unwrap(), [""; 0]);
    assert_eq!(puzzles.numbered().flat_map(|puzzle| puzzle.flaws()).collect::<Vec<_>>(), []);
    let line = |puzzle: &crate::course::Lesson| {
        let Activity::Solve(challenge) = &puzzle.steps[0].activity else { panic!("{} is no challenge", puzzle.id) };
        format!("{} {}: {}\n", puzzle.id, puzzle.steps[0].id, challenge.rules.goal().concat())
    };
    insta::assert_snapshot!(puzzles.numbered().map(line).collect::<String>());
}
