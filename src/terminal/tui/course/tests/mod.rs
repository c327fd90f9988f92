//! The course, through its keys and its screen.

mod exam;
mod exercises;
mod presenting;
mod puzzles;

use std::path::Path;
use std::time::Duration;

use crossterm::event::KeyCode::{self, Backspace, Down, End, Enter, Esc, Left, PageDown, PageUp, Right, Up};
use proptest::prelude::*;
use proptest::sample::Index;
use tempfile::TempDir;

use crate::app::{CourseCommand, Destination, Model, Motion};
use crate::course::{
    Activity, Answer, Change, Course, ExamResult, Form, LessonQuestion, LessonStatus, Marks, Page, Paper, Prompt,
    Selection, Study, Track, WorkerMove,
};
use crate::engine::scenario::builtin;
use crate::os::files::{self, CourseSource, ProgressFile};
use crate::os::runner::Runner;
use crate::render::screen::course::{page_lines, prose_lines};
use crate::terminal::tui::FullScreen;
use crate::terminal::tui::driver::{Driver, Gesture, gestures};
use crate::terminal::tui::input::Interactive;

type Seat = Driver<FullScreen>;

fn named(names: &[&str]) -> Selection {
    Selection::Named(names.iter().map(|name| (*name).to_owned()).collect())
}

fn open(folder: Option<&Path>, selection: Selection, progress: Option<ProgressFile>) -> Runner {
    let source = CourseSource { path: folder.map(Path::to_owned), selection };
    Runner::with_course(source.open().unwrap(), source, progress, Motion::Still)
}

fn learning(folder: Option<&Path>, selection: Selection, home: &TempDir) -> Runner {
    open(folder, selection, Some(ProgressFile::at(Some(home.path().to_owned()))))
}

fn at_home(runner: Runner) -> Seat {
    Driver::new(FullScreen::new(runner))
}

fn seated(mut runner: Runner) -> Seat {
    runner.apply(CourseCommand::Go(Destination::Continue));
    at_home(runner)
}

impl Seat {
    fn study(&self) -> &Study {
        match self.app.runner.app().model() {
            Model::Home(course) | Model::Lesson(course, _) => course.study(),
            Model::Intro(_) | Model::Exercise(..) | Model::Sandbox(_) => panic!("no course is in view"),
        }
    }

    fn page(&self) -> Page {
        self.study().page()
    }

    fn hit(&mut self, key: KeyCode) -> &mut Self {
        self.press(key);
        self.finish_work()
    }

    /// As `settle`, but it sleeps while other threads work, and takes no core from them.
    fn finish_work(&mut self) -> &mut Self {
        self.app.runner.wait();
        self.app.tick(Duration::ZERO);
        self.settle()
    }

    /// Fails unless every word of the page is on the screen.
    #[track_caller]
    fn reads_it_all(&mut self) -> &mut Self {
        let (screen, page) = (self.finish_work().screen(), self.page());
        let page = page.abridged().unwrap_or(page);
        let mut text: Vec<_> = page_lines(&page, usize::MAX / 2).iter().map(ToString::to_string).collect();
        text.push(page.heading);
        match page.prompt {
            Prompt::Choice(choices) => text.extend(choices.iter().map(ToString::to_string)),
            Prompt::Dials(dials) => text.extend(dials.iter().map(|dial| format!("{} {}", dial.label, dial.value()))),
            _ => {}
        }
        let missing = text.iter().flat_map(|line| line.split(' ')).find(|word| !screen.contains(word));
        assert!(missing.is_none() && !screen.contains("m for more"), "{missing:?} is cut off in\n{screen}");
        self
    }

    /// Starts the step again, by way of the list of lessons.
    fn restart_step(&mut self) -> &mut Self {
        let place = self.study().place();
        self.hit(Esc).app.runner.apply(CourseCommand::Go(Destination::Lesson(place.lesson)));
        while self.study().place() > place {
            self.hit(PageUp);
        }
        while self.study().place() < place {
            self.hit(PageDown);
        }
        self
    }

    fn answer(&mut self, question: &LessonQuestion, Answer(answer): Answer) -> &mut Self {
        match question.form {
            Form::Number { .. } => self.type_in(&format!("{answer}\n")),
            Form::Choice { .. } => self.type_in(&format!("{}\n", answer + 1)),
        }
    }

    /// Walks the cursor to each change's dial and turns it, and then has the result checked.
    fn submit<'a>(&mut self, entry: impl Iterator<Item = &'a Change>) -> &mut Self {
        let mut cursor = 0;
        for change in entry {
            if let Change::Schedule(moves) = change {
                return self.schedule(moves);
            }
            loop {
                let Prompt::Dials(dials) = self.page().prompt else { panic!("no dials in\n{}", self.screen()) };
                let dial = &dials[cursor];
                if dial.setting() == change {
                    break;
                } else if dial.options.contains(change) {
                    self.press(Right);
                } else {
                    self.press(Down);
                    cursor = (cursor + 1) % dials.len();
                }
            }
        }
        self.reads_it_all().hit(Enter)
    }

    fn schedule(&mut self, moves: &[WorkerMove]) -> &mut Self {
        for next in moves {
            self.reads_it_all().type_in(&match next {
                WorkerMove::Run(worker) => worker.to_string(),
                WorkerMove::Crash(worker) => worker.letter(),
                WorkerMove::Wait => "w".to_owned(),
                WorkerMove::LoseReply => "x".to_owned(),
            });
        }
        self
    }

    /// Gives the wrong answers that the step has a reply to, reads every hint, and then gets it right.
    fn work_through_step(&mut self) {
        let step = self.study().lesson().steps[self.study().place().step].clone();
        self.reads_it_all();
        match &step.activity {
            Activity::Read | Activity::Watch(_) => {}
            Activity::Ask(question) => {
                let wild_guess = Some(Answer(999)).filter(|guess| question.admits(*guess));
                for wrong in question.wrong_answers().into_iter().chain(wild_guess) {
                    self.answer(question, wrong).reads_it_all().sees("Not quite.").restart_step();
                }
                self.answer(question, question.right_answer()).reads_it_all().sees("Right:");
            }
            Activity::Solve(challenge) => {
                for _ in challenge.hints_for(&Default::default()).unwrap() {
                    self.type_in("h").reads_it_all().sees("Hint");
                }
                for wrong_answer in &challenge.wrong_answers {
                    self.submit(wrong_answer.entry.iter()).reads_it_all().sees("Not yet.").restart_step();
                }
                self.submit(challenge.solution.iter()).reads_it_all().sees("Solved:");
            }
        }
        self.hit(Enter);
    }
}

fn play_to_the_end(folder: &Path) {
    let home = tempfile::tempdir().unwrap();
    let mut seat = seated(learning(Some(folder), Selection::All, &home));
    while matches!(seat.app.runner.app().model(), Model::Lesson(..)) {
        seat.work_through_step();
    }
    seat.sees("That is the end of the course.");
    let later = at_home(learning(Some(folder), Selection::All, &home));
    let saved = later.study();
    assert!(saved.course().lessons().iter().all(|lesson| saved.status(lesson) == LessonStatus::Done));
}

/// The built-in lessons as a folder, with a shorter storm, because each mistake runs that several times.
/// `lessons check` runs the storm at its full length.
fn shortened_course() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for lesson in Course::built_in(Selection::All).lessons() {
        let text = lesson.document.text.replace("count = 67200", "count = 9500");
        std::fs::write(folder.path().join(Path::new(&lesson.document.name).file_name().unwrap()), text).unwrap();
    }
    folder
}

#[test]
fn every_lesson_is_played_to_its_end_and_no_page_is_cut_off() {
    play_to_the_end(shortened_course().path());
}

#[test]
fn both_charges_of_a_checkout_are_seen_on_a_screen_of_any_usual_size() {
    let mut seat = seated(open(None, named(&["rerun"]), None));
    seat.type_in("s").hit(End);
    for size in [(80, 20), (80, 24), (100, 30), (113, 24), (120, 36), (200, 50)] {
        seat.size = size;
        seat.sees("+ charge 1").sees("CRASH").sees("+ charge 2").sees("+ parcel 1");
    }
}

#[test]
fn a_small_home_opens_one_part_at_a_time_and_a_large_one_lists_all() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = at_home(learning(None, Selection::All, &home));
    assert!(!seat.screen().contains("Redelivery and durable keys"));
    seat.hit(Right).sees("▸ 10 • Redelivery and durable keys").click_on("Retry storms");
    seat.sees("▸ 21 Retry amplification").hit(Up).sees("▸ 20 Reconciliation");
    seat.size = (100, 92);
    seat.sees("Requests and retries").sees("Design review");
}

#[test]
fn the_glossary_explains_a_term_and_opens_its_lesson() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = at_home(learning(None, Selection::All, &home));
    seat.type_in("g").sees("agent harness").type_in("dlqq").sees("Nothing matches").hit(Backspace);
    seat.sees("dead-letter queue").sees("failed too many times").sees("Setting: caller.dead-letter").hit(Enter);
    assert_eq!(seat.study().lesson().id, "bad-item");
    let question = seat.type_in("6").screen();
    assert_eq!(seat.type_in("gsaga").sees("Lesson 28").hit(Esc).screen(), question);
}

#[test]
fn the_line_that_makes_the_key_is_moved_by_keys_and_by_clicks() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = seated(learning(None, named(&["key-placement"]), &home));
    let line_of = |seat: &mut Seat, text| seat.screen().lines().position(|line| line.contains(text)).unwrap();
    let is_in_the_loop = |seat: &mut Seat| line_of(seat, "key = new_key()") > line_of(seat, "for attempt");
    assert!(is_in_the_loop(seat.hit(PageDown)));
    assert!(!is_in_the_loop(seat.hit(Left)));
    insta::assert_snapshot!(seat.screen());
    seat.click_on("··· per-attempt");
    assert!(is_in_the_loop(seat.finish_work()));
}

#[test]
fn a_sagas_choice_is_seen_as_its_code_on_a_small_screen_and_a_large_one() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = seated(learning(None, named(&["no-return"]), &home));
    seat.size = (120, 36);
    seat.hit(End).sees("if tried(\"charge\"): undo(\"refund\")").hit(PageDown);
    for size in [(80, 24), (120, 36)] {
        seat.size = size;
        seat.sees("except NotDone:").sees("if tried(\"charge\"): undo(\"refund\")");
        seat.hit(Left).sees("except Rejected:").sees("if done(\"charge\"): undo(\"refund\")").hit(Right);
    }
}

#[test]
fn another_way_to_pass_is_told_the_lessons_own() {
    let mut seat = seated(open(None, named(&["key-placement"]), None));
    seat.hit(PageDown).hit(PageDown).hit(Left).hit(Enter).sees("Solved:");
    assert!(!seat.screen().contains("The lesson's solution"));

    let mut seat = seated(open(None, named(&["race"]), None));
    while !matches!(seat.page().prompt, Prompt::Dials(_)) {
        seat.hit(PageDown);
    }
    seat.click_on(" atomic");
    seat.hit(Enter).sees("Solved:").sees("The lesson's solution: receipts");
}

#[test]
fn the_run_plays_before_the_answer_lands_unless_a_key_skips_it() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = seated(learning(None, named(&["key-placement"]), &home));
    seat.settle().type_in("1\n").sees("You said: 1").sees("skip to the answer");
    assert!(!seat.screen().contains("Not quite") && !seat.screen().contains("STORED 2"));
    seat.settle().sees("Not quite.").sees("STORED 2");
    seat.restart_step().type_in("2\n\n").sees("Right:").sees("STORED 2").sees("1 of 5");
    seat.type_in("\n").press(PageUp);
    seat.sees("Right:");
}

#[test]
fn a_first_start_leads_through_the_first_minute_to_lesson_1() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = at_home(learning(None, Selection::All, &home));
    insta::assert_snapshot!(seat.screen());
    assert!(!seat.hit(Enter).sees("STORED 1").sees("Press x to lose the reply").screen().contains("key"));
    seat.hit(Up).type_in("x").sees("STORED 2").hit(Enter).sees("key-2").sees("STORED 2");
    insta::assert_snapshot!("first-minute", seat.screen());
    seat.hit(Up).sees("STORED 1").sees("idempotency").hit(Down).sees("STORED 2").hit(Up);
    seat.hit(Enter).sees("One task, once").hit(Enter);

    let mut later = at_home(learning(None, Selection::All, &home));
    later.sees("Requests and retries 1/5").hit(Enter).sees("Three counts");
}

#[test]
fn an_open_question_holds_its_run_whatever_is_pressed() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = seated(learning(None, named(&["key-placement"]), &home));
    let held = seat.sees("lesson 4 depends on 3").hit(End).screen();
    insta::assert_snapshot!(held);
    assert_eq!(seat.hit(End).hit(Right).type_in(". ").settle().screen(), held);
    seat.type_in("2\n").settle().sees("STORED 2");
}

#[test]
fn a_lesson_is_carried_into_the_sandbox_and_back() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = seated(learning(None, named(&["key-placement"]), &home));
    seat.hit(PageDown).type_in("ok").settle().sees("key before the loop").sees("STORED 1");
    seat.hit(Esc).sees("Fix it").sees("key inside the loop");
}

#[test]
fn a_folder_is_reloaded_on_a_key_and_a_slip_keeps_what_was_there() {
    let (home, folder) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = files::add_lesson(folder.path(), &builtin::DEMO.scenario()).unwrap();
    let edit = |from: &str, to: &str| {
        std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace(from, to)).unwrap();
    };
    let mut seat = seated(learning(Some(folder.path()), Selection::All, &home));
    edit("Say here, in", &format!("{}Finally, in", "A long story. ".repeat(80)));
    seat.type_in("r").sees("A long story.").sees("m for more").type_in("m").sees("Type a number");
    edit("count =", "cuont =");
    seat.type_in("r").sees("Not reloaded.").sees("`cuont`").sees("A long story.");
}

#[test]
fn a_question_takes_a_pasted_number_and_no_other_paste() {
    let home = TempDir::new().unwrap();
    let mut seat = seated(learning(None, Selection::All, &home));
    while !matches!(seat.page().prompt, Prompt::Number) {
        seat.hit(PageDown);
    }
    let before = seat.screen();
    assert_eq!(seat.paste("shows 2\n").paste("2.5").screen(), before);
    seat.paste(" 4711\n").sees("4711");
    assert!(matches!(seat.page().prompt, Prompt::Number));
}

proptest! {
    #![proptest_config(crate::engine::scenario::strategy::seeded(12))]

    #[test]
    fn no_keys_clicks_or_sizes_panic(gestures in gestures(LETTERS, 150), lesson: Index) {
        // The crowds' lessons, which would be slow, have no screen of their own.
        let numbers: Vec<_> = (1..=21).chain(24..=34).chain(38..=39).map(|number| number.to_string()).collect();
        let (home, lesson) = (tempfile::tempdir().unwrap(), lesson.index(numbers.len()));
        let runner = learning(None, Selection::Named(numbers), &home);
        wander(runner, &[Destination::Lesson(lesson)], gestures);
    }

    #[test]
    fn nor_do_they_in_the_first_minute(gestures in gestures("x ", 20)) {
        let home = tempfile::tempdir().unwrap();
        wander(learning(None, named(&["1"]), &home), &[Destination::Intro], gestures);
    }

    #[test]
    fn nor_do_they_in_a_puzzle(gestures in gestures(LETTERS, 60), puzzle in 0..12usize) {
        let home = tempfile::tempdir().unwrap();
        wander(learning(None, named(&["1"]), &home), &[Destination::Puzzles, Destination::Lesson(puzzle)], gestures);
    }
}

const LETTERS: &str = "0123 ,.[]hsmrwig?+-abABpex";

fn wander(mut runner: Runner, way_in: &[Destination], gestures: Vec<Gesture>) {
    for destination in way_in {
        runner.apply(CourseCommand::Go(*destination));
    }
    let mut seat = at_home(runner);
    assert!(matches!(seat.app.runner.app().model(), Model::Intro(_) | Model::Lesson(..)));
    for gesture in gestures {
        // These would write an exercise's file, or a program's.
        let may_write = match seat.app.runner.app().model() {
            Model::Exercise(..) => matches!(gesture, Gesture::Key(Enter | KeyCode::Char('e')) | Gesture::Click(..)),
            Model::Sandbox(_) => matches!(gesture, Gesture::Key(KeyCode::Char('p' | 'e')) | Gesture::Click(..)),
            _ => false,
        };
        if !may_write {
            seat.make(gesture);
        }
        seat.screen();
    }
}
