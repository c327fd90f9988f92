use quick_xml::Reader;
use quick_xml::events::Event;
use serde_json::json;

use super::*;
use crate::base::text::secrets;

const GAVE_UP: Verdict = Verdict::Fail(Cause::GaveUp);

fn report(accepted: &str, cases: impl IntoIterator<Item = CaseReport>) -> Report {
    let mut report = Report::new("grade", Set::parse(accepted).unwrap(), false);
    for case in cases {
        report.add(case).unwrap();
    }
    report
}

fn text(report: &Report) -> String {
    let lines = report.cases.iter().flat_map(CaseReport::line).chain(report.conclusion());
    lines.map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_run_passes_only_if_something_was_tried_and_nothing_is_in_doubt() {
    for (verdicts, accepted, passed) in [
        (&[Verdict::Pass, Verdict::LeftOut][..], "", true),
        (&[Verdict::Pass, Verdict::NotJudged], "gave-up", false),
        (&[Verdict::Pass, GAVE_UP], "", false),
        (&[GAVE_UP], "gave-up", true),
        (&[GAVE_UP, Verdict::Fail(Cause::Lost)], "gave-up", false),
        (&[Verdict::LeftOut], "", false),
    ] {
        let report = report(accepted, verdicts.iter().map(|verdict| CaseReport::new("a", *verdict, "Seen.")));
        assert_eq!((report.passed(), text(&report).contains("Passed")), (passed, passed), "{verdicts:?}");
    }
}

#[test]
fn like_failures_are_explained_once_and_the_skip_flag_is_given() {
    let failure = |name| CaseReport::new(name, GAVE_UP, "It stopped.").advice("Retry.").output(["oops"]).lesson("race");
    let unjudged = |name| CaseReport::new(name, Verdict::NotJudged, "No pause.").skip_name("slow");
    let text = text(&report("", [failure("a"), unjudged("b"), failure("c"), unjudged("d")]));
    for wanted in ["It stopped. Retry. The same applies to c.", "  oops\n", "retrylab learn race", "--skip slow\n"] {
        assert_eq!(text.matches(wanted).count(), 1, "{wanted}\n{text}");
    }
    assert!(text.ends_with("Failed: 2 fail and 2 not judged, of 4 cases.\n"), "{text}");

    let spaced = report("", [unjudged("b").skip_name("outage on POST /a")]);
    assert!(self::text(&spaced).contains("--skip 'outage on POST /a'\n"));
}

#[test]
fn harm_is_explained_first() {
    let verdicts = [GAVE_UP, GAVE_UP, Verdict::Fail(Cause::Duplicate)];
    let text = text(&report("", verdicts.map(|verdict| CaseReport::new("a", verdict, "Seen."))));
    assert!(text.find("── a: duplicate").unwrap() < text.find("── a: gave-up").unwrap(), "{text}");
}

#[test]
fn json_has_the_promised_fields() {
    let report = report("gave-up", [CaseReport::new("a", GAVE_UP, "It stopped.").field("stored", 2)]);
    let case = json!({"name": "a", "result": "skipped", "cause": "gave-up", "why": "It stopped.", "stored": 2});
    assert_eq!(json!(report.json()), json!({"format": 2, "passed": true, "cases": [case]}));
}

#[test]
fn no_format_shows_a_secret_or_obeys_a_users_text() {
    secrets::learn_field("token", "hunter2-x9");
    let said = "hunter2-x9 \x1b[2J ]]></failure> \"&";
    let case = CaseReport::new(said, GAVE_UP, said).advice(said).group(said).output([said]);
    let case = case.details(vec![Phrase::plain(said)]).field("keys", [said]);
    let others = [Verdict::NotJudged, Verdict::LeftOut].map(|verdict| CaseReport::new("b", verdict, said));
    let mut report = report("", [case].into_iter().chain(others));
    report.note(said);
    report.field("upstream", said);
    let junit = String::from_utf8(report.junit()).unwrap();
    for shown in [&text(&report), &json!(report.json()).to_string(), &junit] {
        assert!(!shown.contains("hunter2") && !shown.contains('\x1b'), "{shown}");
    }
    assert!(junit.contains(r#"tests="3" failures="1" errors="1" skipped="1""#), "{junit}");
    let (mut reader, mut closed) = (Reader::from_str(&junit), 0);
    loop {
        match reader.read_event().unwrap() {
            Event::End(_) => closed += 1,
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(closed, 7);
}
