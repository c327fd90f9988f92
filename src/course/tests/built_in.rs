use std::fmt::Write;

use super::{all_lessons, built_in};
use crate::cancel::Cancel;
use crate::course::challenge::Challenge;
use crate::course::change::Changes;
use crate::course::{Activity, Answer, Change, Completion, Course, Move, Prompt, Selection, Study, Track, Turn};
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
            let entries = every_entry(challenge);
            for entry in &entries {
                if challenge.rules.grade(entry, &Cancel::default()).unwrap().passed {
                    writeln!(report, "  passes {} (of {})", challenge.describe(entry).unwrap(), entries.len()).unwrap();
                }
            }
        }
    }
    insta::assert_snapshot!(report);
}

/// Every way to set the dials that are there at the start, unless they are the dozen of a sorting.
fn every_entry(challenge: &Challenge) -> Vec<Changes> {
    let dials = challenge.rules.dials(&Changes::default()).unwrap();
    if dials.len() > 6 {
        return Vec::new();
    }
    dials.iter().fold(vec![Changes::default()], |entries, dial| {
        let with = |entry: &Changes, option: &Change| entry.iter().chain([option]).cloned().collect();
        entries.iter().flat_map(|entry| dial.options.iter().map(|option| with(entry, option))).collect()
    })
}

fn key_challenge() -> Turn {
    Turn::new(&built_in(&["key-placement"]).lessons()[0].steps[1])
}

fn graded(mut turn: Turn) -> Turn {
    turn.receive(turn.submission().unwrap().grade(&Cancel::default()).unwrap());
    turn
}

#[test]
fn a_wrong_fix_is_answered_with_the_run_that_defeats_it() {
    let mut turn = key_challenge();
    turn.play(Move::Change(Change::parse("client.key=none").unwrap()));
    turn.play(Move::Submit);
    let turn = graded(turn);
    let run = turn.page().scene.unwrap().scenarios.a;
    assert_eq!(run.script.iter().map(ToString::to_string).collect::<Vec<_>>(), ["1.1=lose-reply"]);
    assert_eq!(turn.completion(), None);
}

#[test]
fn the_solution_is_played_with_none_of_a_wrong_fix_left_in_it() {
    let mut turn = Turn::new(&built_in(&["out-of-attempts"]).lessons()[0].steps[1]);
    turn.play(Move::Change(Change::parse("client.attempts=5").unwrap()));
    turn.play(Move::Submit);
    let mut turn = graded(turn);
    turn.play(Move::ShowSolution);
    assert_eq!(graded(turn).page().scene.unwrap().scenarios.a.settings.client.attempts, 2);
}

#[test]
fn hints_come_in_stages_and_a_solution_that_was_shown_is_not_solved() {
    let mut turn = key_challenge();
    for expected in [Some("Hint 1 of 2:"), Some("Hint 2 of 2:"), None, Some("Hint 1 of 2:")] {
        turn.play(Move::Hint);
        assert_eq!(turn.page().feedback.map(|feedback| feedback.word).as_deref(), expected);
    }
    let mut solving = turn.clone();
    solving.play(Move::Change(Change::parse("client.key=per-call").unwrap()));
    solving.play(Move::Submit);
    assert_eq!(graded(solving).completion(), Some(Completion::Done));
    turn.play(Move::ShowSolution);
    assert_eq!(graded(turn).completion(), Some(Completion::Shown));
}

#[test]
fn a_grade_that_comes_after_a_further_change_is_dropped() {
    let mut turn = key_challenge();
    turn.play(Move::Change(Change::parse("client.key=per-call").unwrap()));
    turn.play(Move::Submit);
    let grade = turn.submission().unwrap().grade(&Cancel::default()).unwrap();
    turn.play(Move::Change(Change::parse("client.key=none").unwrap()));
    turn.receive(grade);
    assert_eq!(turn.completion(), None);
}

#[test]
fn a_question_that_the_room_has_answered_is_not_revealed_again() {
    let mut study = Study::presenting(built_in(&["timeout"]));
    study.play(Move::Answer(Answer(0)));
    study.turn_page(crate::direction::Direction::Forward);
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
