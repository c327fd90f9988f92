//! The app with no front end: commands in, and effects carried out by hand.

use super::*;
use crate::base::direction::Direction::Forward;
use crate::base::input::Document;
use crate::course::{Answer, Course, LessonStatus, Move, Progress, Selection};
use crate::engine::scenario::{Assignment, Count, Source, builtin};

fn sandbox_on(name: &str) -> App {
    let builtin = builtin::named(name).unwrap();
    App::with_sandbox(Experiment::simulate(Source::builtin(builtin), builtin.sides(), Motion::Still).unwrap())
}

fn player(app: &App) -> &Player {
    let Model::Sandbox(sandbox) = app.model() else { panic!("no sandbox is open") };
    sandbox.player()
}

fn set(app: &mut App, assignment: &str) {
    app.apply(SandboxCommand::Set(Assignment::parse(assignment).unwrap()));
}

fn run_next_task(app: &mut App) -> EffectResult {
    let Some(Effect::Run(task)) = app.next_effect() else { panic!("no task is waiting") };
    EffectResult::Ran(task.run())
}

#[test]
fn a_small_change_is_run_at_once_and_asks_for_nothing() {
    let mut app = sandbox_on("lost-reply");
    app.apply(SandboxCommand::MoveKey);
    assert_eq!(player(&app).traces().a.counts()[Count::Stored], 1);
    assert!(app.next_effect().is_none());
}

#[test]
fn only_the_latest_long_run_is_shown_whichever_finishes_last() {
    let mut app = sandbox_on("herd");
    set(&mut app, "client.attempts=20");
    let stale = run_next_task(&mut app);
    set(&mut app, "client.attempts=30");
    let latest = run_next_task(&mut app);
    app.receive(latest);
    app.receive(stale);
    assert_eq!(player(&app).traces().a.scenario().settings.client.attempts, 30);
}

#[test]
fn a_lesson_is_finished_by_commands_and_its_progress_comes_out_as_an_effect() {
    let course = Course::built_in(Selection::Named(vec!["race".to_owned()]));
    let race = course.lessons()[0].clone();
    let mut app = App::with_course(Study::learning(course, Progress::default()), Motion::Still);
    let mut saved = Progress::default();
    app.apply(CourseCommand::Go(Destination::Continue));
    for _ in &race.steps {
        for command in [LessonCommand::Play(Move::ShowSolution), LessonCommand::Turn(Forward)] {
            app.apply(command);
            while let Some(effect) = app.next_effect() {
                match effect {
                    Effect::Run(task) => app.receive(EffectResult::Ran(task.run())),
                    Effect::SaveProgress(progress) => saved = progress,
                    _ => panic!("a lesson needs nothing else"),
                }
            }
            while let Some(wait) = app.next_tick() {
                app.tick(wait);
            }
        }
    }
    assert_eq!(saved.status(&race), LessonStatus::Shown);
}

#[test]
fn an_exam_goes_on_after_a_restart_and_a_second_attempt_changes_no_score() {
    let mut saved = Progress::default();
    let mut take = |moves: &[LessonCommand]| {
        let course = Course::built_in(Selection::Named(vec!["race".to_owned()]));
        let mut app = App::with_course(Study::learning(course, saved.clone()), Motion::Still);
        app.apply(CourseCommand::TakeExam(7));
        let Model::Lesson(course, _) = app.model() else { panic!("no exam is open") };
        let opened_at = course.study().step_label();
        moves.iter().for_each(|command| app.apply(command.clone()));
        while let Some(effect) = app.next_effect() {
            if let Effect::SaveProgress(progress) = effect {
                saved.merge(&progress);
            }
        }
        (opened_at, saved.to_json().unwrap())
    };
    let [answer, skip] = [LessonCommand::Play(Move::Answer(Answer(1))), LessonCommand::Turn(Forward)];
    assert_eq!(take(&[skip.clone(), answer.clone()]).0, "1 of 10");
    let (opened_at, finished) = take(&vec![skip.clone(); 8]);
    assert!(opened_at == "3 of 10" && finished.contains("\"asked\": 10"), "{opened_at}: {finished}");
    assert_eq!(take(&[vec![answer], vec![skip; 11]].concat()), ("1 of 10".to_owned(), finished));
}

#[test]
fn the_home_screen_continues_an_exam_on_the_lessons_that_it_was_begun_on() {
    let named = |names: &[&str]| Selection::Named(names.iter().map(|name| (*name).to_owned()).collect());
    let open = |selection, progress, command| {
        let mut app = App::with_course(Study::learning(Course::built_in(selection), progress), Motion::Still);
        app.apply(Command::Course(command));
        app
    };
    let chosen = || named(&["restart", "race", "timeout"]);
    for (begun_on, home_of) in [(chosen(), Selection::All), (Selection::All, chosen())] {
        let mut begun = open(begun_on, Progress::default(), CourseCommand::TakeExam(7));
        for command in [LessonCommand::Play(Move::ShowSolution), LessonCommand::Return(1, None)] {
            begun.apply(command);
        }
        let left = begun.course().unwrap().study();
        for command in [CourseCommand::Go(Destination::Exam), CourseCommand::OpenExam(7)] {
            let saved = Document::new("progress.json", left.progress().unwrap().to_json().unwrap());
            let app = open(home_of.clone(), Progress::parse(&saved).unwrap().unwrap(), command);
            assert_eq!(app.course().unwrap().study().page(), left.page());
        }
    }
}
