use std::collections::BTreeMap;
use std::sync::LazyLock;

use proptest::prelude::*;

use super::compose::{is_told_done, problems_of};
use super::logs::RunLogs;
use super::topic::Topics;
use super::*;
use crate::base::input::Word;
use crate::course::{Block, Selection, Track};
use crate::engine::scenario::{Problem, strategy};
use crate::engine::trace::Trace;

fn text_of(question: &ExamQuestion) -> String {
    let words = |block: &Block| match block {
        Block::Paragraph(text) => text.to_string(),
        Block::Code(lines) => lines.join("\n"),
        Block::List(_) | Block::Table(_) => unreachable!("a question is paragraphs and code"),
    };
    question.text().0.iter().map(words).collect::<Vec<_>>().join(" ")
}

fn choices_of(question: &ExamQuestion) -> Vec<String> {
    let Form::Choice { choices, .. } = &question.question().form else { return Vec::new() };
    choices.iter().map(|choice| choice.text.to_string()).collect()
}

/// The papers of the first seeds, on the whole course.
static PAPERS: LazyLock<Vec<Paper>> = LazyLock::new(|| {
    let course = Course::built_in(Selection::All);
    (0..60).map(|seed| Paper::new(&course, seed).unwrap()).collect()
});

fn questions() -> impl Iterator<Item = &'static ExamQuestion> {
    PAPERS.iter().flat_map(|paper| &paper.questions)
}

/// Runs it again from its file, as someone who had only the key would.
fn rerun(scenario: &Scenario) -> Trace {
    Trace::simulate(Scenario::parse(&Document::new("s.toml", scenario.to_toml())).unwrap()).unwrap()
}

/// Whether a run is what the question's own words ask for.
fn is_what_is_asked(question: &ExamQuestion, run: &Trace) -> bool {
    let (text, problems) = (text_of(question), problems_of(run));
    let asks_about =
        |problem| text.ends_with(&format!("that {}?", run.scenario().describe_problems(Set::EMPTY.with(problem))));
    match question.kind {
        QuestionKind::Predict => unreachable!("a prediction has no choices"),
        QuestionKind::Diagnose => {
            let RunLogs { log, ledger } = RunLogs::of(run);
            text.contains(&format!("reads: {log}. The ledger shows {ledger}."))
        }
        // That is as true of a rejection, which is no problem.
        QuestionKind::Break if asks_about(Problem::Unfinished) => !is_told_done(run),
        QuestionKind::Break => problems.iter().any(asks_about),
        QuestionKind::Fix if text.rsplit("Which change").next().unwrap().contains("report success") => {
            problems.is_empty()
        }
        QuestionKind::Fix => problems.without(Problem::Unfinished).is_empty(),
    }
}

fn selections() -> impl Strategy<Value = Selection> {
    let lessons: Vec<_> = Topics::built_in().unwrap().all.iter().map(|topic| topic.lesson.clone()).collect();
    prop_oneof![
        Just(Selection::All),
        proptest::sample::select(Track::ALL).prop_map(Selection::Track),
        proptest::sample::subsequence(lessons, 1..4).prop_map(Selection::Named),
    ]
}

proptest! {
    #![proptest_config(strategy::seeded(16))]

    #[test]
    fn every_question_has_one_right_answer(seed: u32, selection in selections()) {
        let course = Course::built_in(selection);
        for question in Paper::new(&course, seed.into()).unwrap().questions {
            prop_assert!(course.find(&question.lesson.id).is_ok());
            assert_one_right_answer(&question);
        }
    }
}

fn assert_one_right_answer(question: &ExamQuestion) {
    let text = text_of(question);
    assert!(!text.contains('{'), "{text}");
    match &question.question().form {
        Form::Number { count, answer, .. } => assert_eq!(rerun(question.run()).counts()[*count], *answer, "{text}"),
        Form::Choice { choices, right } => {
            let runs = choices.iter().map(|choice| rerun(choice.run.as_ref().unwrap()));
            let fitting: Vec<_> = runs.enumerate().filter(|(_, run)| is_what_is_asked(question, run)).collect();
            assert!(matches!(&fitting[..], [(only, _)] if only == right), "{text}\n{choices:#?}");
        }
    }
}

#[test]
fn any_one_lesson_fills_a_paper_that_no_one_answer_passes() {
    for lesson in Course::built_in(Selection::All).numbered().filter(|lesson| lesson.id != "reconcile") {
        let paper = Paper::new(&Course::built_in(Selection::Named(vec![lesson.id.clone()])), 1).unwrap();
        paper.questions.iter().for_each(assert_one_right_answer);
        let answers: Vec<_> = paper.questions.iter().map(ExamQuestion::answer).collect();
        let most_alike = answers.iter().map(|answer| answers.iter().filter(|other| *other == answer).count()).max();
        assert!(answers.len() == 10 && most_alike <= Some(3), "{}: {answers:?}", lesson.id);
    }
}

#[test]
fn papers_differ_and_cannot_be_passed_by_position() {
    let course = Course::built_in(Selection::All);
    let papers = &PAPERS[..40];
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    for paper in papers {
        let kinds: Set<_> = paper.questions.iter().map(|question| question.kind).collect();
        assert_eq!((paper.questions.len(), kinds), (10, Set::ALL), "paper {}", paper.seed);
        paper.questions.iter().for_each(|question| *seen.entry(text_of(question)).or_default() += 1);
    }
    assert!(seen.len() >= 380, "only {} of 400 questions differ", seen.len());
    let lessons = papers.iter().flat_map(|paper| paper.course().lessons).collect();
    assert_eq!(Course { lessons, ..course.clone() }.giveaways(), [""; 0]);

    let again = Paper::new(&course, 7).unwrap();
    assert_eq!(format!("{:?}", again.course().lessons[0].steps), format!("{:?}", papers[7].course().lessons[0].steps));
}

#[test]
fn the_longest_and_the_shortest_choice_are_right_as_often_as_chance() {
    for (name, pick) in [("longest", usize::max as fn(_, _) -> _), ("shortest", usize::min)] {
        let (mut hits, mut by_chance, mut variance) = (0.0, 0.0, 0.0);
        for question in questions() {
            let lengths: Vec<_> = choices_of(question).iter().map(String::len).collect();
            let Some(picked) = lengths.iter().copied().reduce(pick) else { continue };
            if lengths[question.answer() as usize - 1] == picked {
                hits += 1.0 / lengths.iter().filter(|length| **length == picked).count() as f64;
            }
            let chance = 1.0 / lengths.len() as f64;
            by_chance += chance;
            variance += chance * (1.0 - chance);
        }
        assert!((hits - by_chance).abs() < 2.0 * variance.sqrt(), "the {name}: {hits}, and {by_chance} by chance");
    }
}

#[test]
fn the_median_question_with_its_code_is_under_sixty_words() {
    let words = |text: &str| text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
    let mut lengths: Vec<_> = questions().map(|question| words(&text_of(question))).collect();
    lengths.sort_unstable();
    assert!(lengths[lengths.len() / 2] < 60, "{lengths:?}");
}

/// An answer can depend on any setting that varies, so the reader must be able to see each.
#[test]
fn no_two_designs_of_a_topic_read_the_same_and_every_change_has_words() {
    let topics = Topics::built_in().unwrap();
    for topic in &topics.all {
        let mut designs = vec![topic.scenario.clone()];
        for values in &topic.choices {
            let varied = |design: &Scenario, value| {
                let mut design = design.clone();
                design.try_set(value).unwrap();
                design
            };
            designs = designs.iter().flat_map(|design| values.iter().map(|value| varied(design, value))).collect();
            for value in values.iter().filter(|_| values.len() > 1 && topic.kinds.contains(QuestionKind::Fix)) {
                topics.clause(value.setting.name, value.value(), &topic.scenario).unwrap();
            }
        }
        let mut texts = BTreeMap::new();
        for design in &designs {
            let (story, code) = (topic.story.lines(design).unwrap(), topic.code.lines(design).unwrap());
            assert!((2..=9).contains(&code.len()) && code.iter().all(|line| line.len() <= 50), "{code:#?}");
            assert!(texts.insert((story, code), design).is_none(), "{}: {}", topic.lesson, design.to_toml());
        }
    }
}

/// Progress files and rooms keep answers by a paper's seed and a choice's position.
#[test]
fn a_seed_draws_the_questions_that_saved_answers_were_given_to() {
    let fingerprints: Vec<_> = PAPERS[..6].iter().map(Paper::fingerprint).collect();
    assert_eq!(
        fingerprints,
        [2_737_548_735, 3_689_661_648, 3_897_042_644, 3_419_883_343, 2_035_616_224, 2_102_094_553]
    );
}

#[test]
fn every_examined_lesson_gives_a_question_for_a_review() {
    for lesson in Course::built_in(Selection::All).lessons().iter().filter(|lesson| is_examined(lesson)) {
        for seed in [0, 1_800_000_000, u64::MAX] {
            assert_one_right_answer(&question_on(lesson, seed, 1).unwrap().expect(&lesson.id));
        }
    }
}
