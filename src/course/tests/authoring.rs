use proptest::prelude::*;
use proptest::sample::select;

use super::{FRONT, all_lessons, lesson};
use crate::base::input::Document;
use crate::course::authoring::template;
use crate::course::{Course, Lesson, LessonFiles, Selection};
use crate::engine::scenario::{Scenario, builtin, strategy};

const FIX: &str = "with = 'client.key=none'\nopen.client.key = ['none', 'per-attempt', 'per-call']\n\
                   survive.faults = 'lose-reply'\nsolution = 'client.key=per-call'\nhints = 'A key.'";
const NUMBER: &str = "with = '1.1=lose-reply'\ncount = 'requests'\nanswer = 2\nreplies.other = 'No.'";
const CHOICE: &str = "[[choices]]\ntext = 'One'\nright = true\nexpect.stored = 1\n\
                      [[choices]]\ntext = 'Two'\nreply = 'No.'\nexpect.stored = 2";
const BREAK: &str = "with = 'client.key=none'\nfaults = ['lose-request', 'lose-reply']\ncause = 'duplicate'\n\
                     solution = ['1.1=lose-reply']\nhints = 'Lose it.'";
const SORT: &str = "hints = 'Twice?'\n[[tools]]\nname = 'pay'\ndoes = 'pays'\nanswer = 'unsafe'\nreply = 'No.'";

/// A step whose block opens on line 11.
fn step(kind: &str, block: &str) -> String {
    format!("## Step\n\nText.\n\n```toml {kind}\n{block}\n```\n")
}

fn mistakes(kind: &str, block: &str) -> Vec<String> {
    lesson(&step(kind, block)).unwrap().mistakes().iter().map(ToString::to_string).collect()
}

#[test]
fn the_check_finds_each_kind_of_mistake_and_names_its_line() {
    for (kind, sound, (right, wrong), expected) in [
        (
            "predict",
            NUMBER,
            ("answer = 2", "answer = 3"),
            "the answer is wrong: expected requests = 3, but the run gave 2",
        ),
        ("predict", CHOICE, ("stored = 1", "stored = 0"), "the answer `One` is wrong"),
        (
            "predict",
            CHOICE,
            ("stored = 2", "writes = 1"),
            "the choice `Two` is marked wrong, but the run shows that it is true",
        ),
        ("predict", NUMBER, ("count", "until = '1h'\ncount"), "`until` is after the run has ended, at 340ms"),
        ("fix", FIX, ("with = 'client.key=none'", ""), "this challenge is already solved when it starts"),
        ("fix", FIX, ("key=per-call", "key=per-attempt"), "the solution does not pass. When the reply to request 1"),
        ("fix", FIX, ("hints = 'A key.'", ""), "this challenge has no hints"),
        ("fix", FIX, ("hints", "tempting = { try = 'client.key=per-call', reply = 'No.' }\nhints"), "the tempting"),
        (
            "break",
            BREAK,
            ("'1.1=lose-reply'", "'1.1=lose-request', '1.2=lose-reply'"),
            "the solution has more faults than the minimum",
        ),
        (
            "sort",
            SORT,
            ("'unsafe'", "'idempotent'"),
            "the answer for `pay` is idempotent, but the simulator finds it unsafe",
        ),
    ] {
        assert_eq!(mistakes(kind, sound), [""; 0], "{sound}");
        let found = mistakes(kind, &sound.replace(right, wrong));
        assert!(matches!(&found[..], [only] if only.starts_with(&format!("one.md:11: {expected}"))), "{found:?}");
    }
}

#[test]
fn the_same_designs_pass_whether_or_not_the_check_has_graded_some() {
    let two_dials = FIX.replace("survive", "open.client.attempts = [1, 3]\nsurvive");
    for (kind, block) in [("fix", FIX), ("fix", &two_dials), ("break", BREAK)] {
        let lesson = lesson(&step(kind, block)).unwrap();
        let passing = |graded| lesson.steps[0].passing_designs(&graded).unwrap().unwrap().passing;
        let checked = passing(lesson.check(|_| {}).1.remove(0));
        assert!(checked.len() == 1 && checked == passing(Default::default()), "{checked:?}");
    }
}

#[test]
fn a_slip_in_a_lesson_is_refused_at_its_line() {
    for (steps, expected) in [
        (step("predcit", NUMBER), "11: unknown block `predcit`: did you mean `predict`?"),
        (step("predict", NUMBER).replace("toml ", ""), "11: open this block with ```toml predict"),
        (step("predict", &NUMBER.replace("answer", "anwser")), "14: unknown name `anwser`: did you mean `answer`?"),
        (step("predict", &NUMBER.replace("1.1=", "2.1=")), "12: with: there is no operation 2"),
        (step("predict", &NUMBER.replace("other", "1")), "15: `other` is missing"),
        (step("predict", &CHOICE.replace("reply = 'No.'", "")), "16: `reply` is missing"),
        (step("predict", &CHOICE.replace("right = true", "reply = 'No.'")), "12: no choice has `right = true`"),
        (step("fix", &FIX.replace("open.client.key", "open.client.kye")), "13: unknown setting `client.kye`"),
        (step("fix", &FIX.replace("'none', ", "")), "13: this list must include `none`"),
        (step("fix", &FIX.replace("key=per-call", "key=per-content")), "15: `per-content` is not among"),
        (step("break", &BREAK.replace("1.1=lose-reply", "1.1=throttle")), "15: each of these must put"),
        (step("scenario", "[client]\natempts = 2"), "13: unknown name `atempts`: did you mean `attempts`?"),
        (step("watch", "") + "\n```toml watch\n```", "15: a step has one activity"),
        ("## Step\nText.\n## step!\nText.".to_owned(), "9: an earlier step has this heading"),
        (step("step", "id = 'next'") + "## Next\nText.", "14: an earlier step has this id"),
        (step("step", "id = 'Fix it'"), "12: id: write lower-case words"),
        (step("step", "id = 'a'") + "```toml step\nid = 'b'\n```", "14: this step has a `toml step` block already"),
        ("## Step\n- One\n  ```toml ask\n  ```".to_owned(), "9: this block is inside a list"),
        (
            step("scenario", "operations = [{ count = 21 }]") + &format!("```toml break\n{BREAK}\n```"),
            "16: a break has a row",
        ),
        ("## Step\n".to_owned(), "7: this step says nothing"),
        ("Text.\n".to_owned(), "7: this belongs in a step"),
        (String::new(), "1: this lesson has no steps"),
    ] {
        let error = lesson(&steps).unwrap_err().to_string();
        assert!(error.starts_with(&format!("one.md:{expected}")), "{error}");
    }
}

#[test]
fn headings_in_any_script_have_ids_of_their_own() {
    let steps = lesson("## İstanbul\nText.\n## ?\nText.\n## 🎉\nText.").unwrap().steps;
    assert_eq!(steps.iter().map(|step| step.id.as_str()).collect::<Vec<_>>(), ["i-stanbul", "?", "🎉"]);
}

#[test]
fn a_step_can_state_its_id() {
    let steps = lesson(&(step("step", "id = '2-old-heading'") + "## Step\nText.\n```yaml step\n```")).unwrap().steps;
    assert_eq!(steps.iter().map(|step| step.id.as_str()).collect::<Vec<_>>(), ["2-old-heading", "step"]);
}

#[test]
fn a_pasted_space_in_the_title_is_named() {
    let error = Lesson::parse(Document::new("one.md", FRONT.replace("# ", "#\u{a0}")), None).unwrap_err();
    assert!(error.to_string().contains("non-breaking"), "{error}");
}

#[test]
fn a_newer_format_is_named_before_its_unknown_names() {
    let text = FRONT.replace("id =", "colour = 1\nformat = 2\nid =");
    let error = Lesson::parse(Document::new("one.md", text), None).unwrap_err().to_string();
    assert!(error.contains("format 2 and needs a newer retrylab"), "{error}");
}

#[test]
fn any_line_ending_reads_the_same() {
    let steps = step("fix", FIX) + "\nIt **held**,\nand why.\n";
    let read = |ending| format!("{:?}", lesson(&steps.replace('\n', ending)).unwrap().steps);
    assert_eq!([read("\r\n"), read("\r")], [read("\n"), read("\n")]);
}

#[test]
fn no_part_of_a_lesson_panics_the_reader() {
    let whole = format!("{FRONT}{}é\n", step("fix", FIX));
    let parse = |end: usize| Lesson::parse(Document::new("one.md", &whole[..end]), None);
    let sound = (0..whole.len()).filter(|end| whole.is_char_boundary(*end) && parse(*end).is_ok()).count();
    assert!((1..whole.len() / 2).contains(&sound), "{sound}");
}

#[test]
fn a_new_lesson_about_any_scenario_passes_its_check() {
    let mut awkward = builtin::DEMO.scenario();
    awkward.noun = "```\n```«id»".to_owned();
    let scenarios = builtin::ALL.iter().filter(|builtin| builtin.name != "storm").map(builtin::Builtin::scenario);
    let mut challenges = 0;
    for scenario in scenarios.chain([awkward, Scenario::default()]) {
        let text = template::draft("Title", "id", &scenario).unwrap();
        let lesson = Lesson::parse(Document::new(&scenario.title, text), Some(1)).unwrap();
        assert_eq!(lesson.mistakes(), []);
        challenges += lesson.steps.len() - 1;
    }
    assert!(challenges >= 15, "{challenges}");
}

fn advice(texts: &[String]) -> Vec<String> {
    let documents = texts.iter().zip(1..).map(|(text, number)| Document::new(format!("{number}.md"), text)).collect();
    let files = LessonFiles { course: "ours".to_owned(), documents, misnamed: Vec::new() };
    Course::new(files, &Selection::All, |_| None).unwrap().advice()
}

#[test]
fn a_course_whose_answers_can_be_guessed_is_warned_of() {
    let lessons = |blocks: [&str; 3]| -> Vec<_> {
        let text = |(block, id)| FRONT.replace("one", id) + &step("fix", block);
        blocks.into_iter().zip(["a", "b", "c"]).map(text).collect()
    };
    let first = FIX.replace("'none', 'per-attempt', 'per-call'", "'per-call', 'none', 'per-attempt'");
    assert_eq!(advice(&lessons([FIX, &first, FIX])), [""; 0]);
    assert_eq!(advice(&lessons([FIX; 3])), ["the solution's value is the last in 3 of 3 lists, so it can be guessed"]);
}

#[test]
fn the_templates_own_text_and_an_unknown_prerequisite_are_warned_of() {
    let draft = template::draft("Title", "id", &builtin::DEMO.scenario()).unwrap();
    assert_eq!(advice(&[draft]).len(), template::PLACEHOLDERS.len());
    let leaning = FRONT.replace("id =", "leans-on = ['restart', 'restrat']\nid =") + &step("watch", "");
    assert_eq!(
        advice(&[leaning]),
        ["1.md:4: it depends on `restrat`, which is neither among these lessons nor built in"]
    );
}

fn built_in_texts() -> Vec<String> {
    all_lessons().iter().map(|lesson| lesson.document.text.clone()).collect()
}

proptest! {
    #![proptest_config(strategy::seeded(400))]

    #[test]
    fn a_mangled_lesson_is_read_or_refused_with_its_line(text in strategy::mangled(select(built_in_texts()))) {
        if let Err(error) = Lesson::parse(Document::new("one.md", text), None) {
            prop_assert!(error.to_string().starts_with("one.md:"), "{error}");
        }
    }
}
