use std::fmt::Write;

use super::{all_lessons, built_in};
use crate::base::cancel::Cancel;
use crate::base::direction::Direction;
use crate::base::input::Word;
use crate::course::lesson::prose::Block;
use crate::course::{Activity, Answer, Change, Course, Dial, Move, Prompt, Selection, Study, Track};
use crate::engine::scenario::{Count, OperationId, Tag};
use crate::engine::trace::Trace;

#[test]
fn the_tracks_hold_the_lessons_that_are_promised() {
    let numbers = |track| -> Vec<_> {
        Course::built_in(Selection::Track(track)).numbered().filter_map(|lesson| lesson.number).collect()
    };
    assert_eq!(numbers(Track::Short), [1, 2, 3, 4]);
    assert_eq!(numbers(Track::Hour), [1, 2, 3, 4, 5, 6, 9, 10, 17, 24]);
    assert_eq!(numbers(Track::Long), (1..=18).chain([22, 24]).collect::<Vec<_>>());
    assert_eq!(numbers(Track::PartTwo), (26..all_lessons().len()).collect::<Vec<_>>());
    for (track, minutes) in [(Track::Short, 20), (Track::Hour, 60), (Track::Long, 120)] {
        let course = Course::built_in(Selection::Track(track));
        assert!(course.numbered().map(|lesson| lesson.minutes).sum::<u32>() <= minutes);
    }
}

#[test]
fn a_range_names_its_ends_and_all_between() {
    let numbers: Vec<_> = built_in(&["9", "2-4", "3 – 5", "7-7"]).numbered().filter_map(|it| it.number).collect();
    assert_eq!(numbers, [9, 2, 3, 4, 5, 7]);
}

/// What a lesson's text says of its goal, its wrong answers and its right ones is read against this.
#[test]
fn every_challenge_has_these_goals_defeats_and_passing_choices() {
    let mut report = String::new();
    // The storms' runs are long. `lessons check` grades their solutions and their wrong answers.
    for lesson in all_lessons().iter().filter(|lesson| !lesson.id.contains("storm")) {
        for step in &lesson.steps {
            let Activity::Solve(challenge) = &step.activity else { continue };
            writeln!(report, "\n{} / {}", lesson.name(), step.heading).unwrap();
            challenge.rules.goal().iter().for_each(|goal| writeln!(report, "  goal   {}", goal.sentence()).unwrap());
            for wrong_answer in &challenge.wrong_answers {
                let finding = challenge.rules.grade(&wrong_answer.entry, &Cancel::default()).unwrap().finding;
                writeln!(report, "  defeat {finding} | {}", wrong_answer.reply).unwrap();
            }
            if let Some(designs) = step.passing_designs(&Default::default()).unwrap() {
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

/// Learners' progress and scores are saved under these ids. The list may grow, and nothing in it may change.
#[test]
fn every_released_step_keeps_its_id_and_any_new_step_is_optional() {
    let lessons = [all_lessons(), Course::puzzles().unwrap().lessons].concat();
    let released: Vec<_> = include_str!("../../../tests/lessons/released-steps.txt").lines().collect();
    assert_eq!(lessons.len(), released.len());
    for (lesson, line) in lessons.iter().zip(released) {
        let (id, steps) = line.split_once(": ").unwrap();
        let steps: Vec<_> = steps.split(' ').collect();
        let (kept, added): (Vec<_>, Vec<_>) = lesson.steps.iter().partition(|step| steps.contains(&step.id.as_str()));
        assert_eq!((lesson.id.as_str(), kept.iter().map(|step| step.id.as_str()).collect()), (id, steps));
        assert!(added.iter().all(|step| step.is_optional), "a new step would make {id} unfinished again");
    }
}

#[test]
fn the_course_draws_no_warning_and_no_track_skips_what_it_leans_on() {
    assert_eq!(Course::built_in(Selection::All).advice(), [""; 0]);
    for track in Track::ALL {
        let course = Course::built_in(Selection::Track(*track));
        assert_eq!((course.gaps(), course.giveaways()), (None, Vec::new()), "track {track}");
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
fn the_puzzles_pass_their_check() {
    let puzzles = Course::puzzles().unwrap();
    assert_eq!(puzzles.advice(), [""; 0]);
    assert_eq!(puzzles.numbered().flat_map(|puzzle| puzzle.mistakes()).collect::<Vec<_>>(), []);
}

/// Each of these was once taught wrongly, or left out.
#[test]
fn the_lessons_state_the_limits_of_real_systems() {
    let text = |id| built_in(&[id]).lessons()[0].document.text.split_whitespace().collect::<Vec<_>>().join(" ");
    for (id, fact) in [
        ("no-return", "the 401 says nothing about the first attempt"),
        ("ack", "both `acks_late` and `task_reject_on_worker_lost`"),
        ("bad-item", "stop at the first failure"),
        ("webhook", "two events with different ids"),
    ] {
        assert!(text(id).contains(fact), "{id}: {fact}");
    }
    // A draft's number and status change.
    assert!(["text-changed", "race"].iter().all(|id| text(id).contains("draft") && !text(id).contains("draft (")));
}

/// `.ci/sql/run` grades that file on real databases, so what it shows is true of the lesson.
#[test]
fn the_lesson_on_sql_shows_the_last_exercises_solution() {
    let solution = include_str!("../../../assets/exercises/python/server_5.py");
    let course = built_in(&["store-in-sql"]);
    let blocks = course.lessons()[0].steps.iter().flat_map(|step| step.brief.0.iter().chain(&step.explanation.0));
    let mut unshown = solution.to_owned();
    for block in blocks {
        let Block::Code(lines) = block else { continue };
        let sample = format!("\n{}\n", lines.join("\n"));
        assert!(solution.contains(&sample), "the solution has no {sample}");
        unshown = unshown.replace(&sample, "\n");
    }
    let is_plumbing = |line: &&str| line.is_empty() || line.contains("import ") || line.starts_with("serve(");
    let unshown: Vec<_> = unshown.lines().filter(|line| !is_plumbing(line)).collect();
    let told_in_words = ["FIND =", "COMPLETE =", "def now(", "    return int(time"];
    assert!(unshown.iter().all(|line| told_in_words.iter().any(|start| line.starts_with(start))), "{unshown:#?}");
}
