//! The exam, through its keys and its screen.

use super::*;

#[test]
fn an_exam_is_left_and_resumed_and_only_first_answers_are_scored() {
    let home = tempfile::tempdir().unwrap();
    let mut seat = at_home(learning(None, Selection::All, &home));
    seat.app.apply(CourseCommand::TakeExam(7).into());
    let paper = Paper::new(&Course::built_in(Selection::All), 7).unwrap();
    seat.hit(PageDown)
        .type_in("s")
        .hit(End)
        .hit(Enter)
        .hit(Esc)
        .sees("Go on with the one")
        .type_in("e")
        .sees("Question 3");
    for question in &paper.questions[2..] {
        seat.reads_it_all().type_in(&format!("{}\n", question.answer())).reads_it_all().sees("Right:").hit(Enter);
    }
    seat.reads_it_all().sees("Your score: 8 of 10, with 1 not answered.");
    for (position, question) in paper.questions.iter().enumerate() {
        assert_eq!(seat.screen().contains(&question.lesson.name()), position < 2, "{}", seat.screen());
    }
    seat.hit(Enter).sees("That is the end of the exam.").sees("0 of").type_in("e").sees("Question 1");

    let saved = ProgressFile::at(Some(home.path().to_owned())).load();
    assert!(matches!(saved.exams(), [ExamResult { seed: 7, marks: Marks { right: 8, asked: 10 }, .. }]), "{saved:?}");
}

#[test]
fn every_page_of_an_exam_fits() {
    let whole = Course::built_in(Selection::All);
    let alone = whole.numbered().map(|lesson| named(&[&lesson.id]));
    let mut examined = 0;
    for (selection, seed) in [Selection::All, Selection::All].into_iter().chain(alone).zip(0..) {
        let mut runner = open(None, selection, (seed > 0).then(|| ProgressFile::at(None)));
        runner.apply(CourseCommand::TakeExam(seed));
        let mut seat = at_home(runner);
        // Not every lesson is examined.
        if seat.study().paper().is_none() {
            continue;
        }
        examined += 1;
        while let Activity::Ask(question) = &seat.study().turn().step().activity {
            let first = Answer(matches!(question.form, Form::Number { .. }).into());
            let wrong = if question.right_answer() == first { "2\n" } else { "1\n" };
            seat.reads_it_all().type_in(wrong).reads_it_all().sees("Not quite.").hit(PageDown);
        }
        seat.reads_it_all().sees(if seed > 0 { "Your score: 0 of 10." } else { "That was paper 0." });
    }
    assert!(examined > 30, "only {examined} papers were made");
}

#[test]
fn a_review_is_offered_at_home_and_is_gone_once_it_is_answered() {
    let home = tempfile::tempdir().unwrap();
    let saved = r#"{"format": 1, "courses": {}, "reviews": {"checkout-review": {"missed": 1}}}"#;
    std::fs::write(home.path().join("progress.json"), saved).unwrap();
    let mut seat = at_home(learning(None, Selection::All, &home));
    seat.sees("Try 1 new question on what you missed").type_in("v").reads_it_all();
    let Activity::Ask(question) = &seat.study().turn().step().activity else { panic!("{}", seat.screen()) };
    let answer = question.right_answer().0 + u64::from(matches!(question.form, Form::Choice { .. }));
    seat.type_in(&format!("{answer}\n")).reads_it_all().sees("Right:").hit(Enter).hit(Enter);
    assert!(!seat.sees("That is the end of the review.").screen().contains("what you missed"));
}
