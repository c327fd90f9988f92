//! What is printed and saved, and the flags that all three graders share.

use super::*;

#[test]
fn a_failure_shows_its_timeline_and_lesson_and_can_be_fixed_in_the_simulator() {
    let folder = Folder::new();
    let output = grade_in(&folder, "receipt-after", "--only killed --scenario mine.toml");
    for part in ["FAIL        killed", "held at step 1", "✕ killed", "counts 2 effects", "listening on", "store-crash"]
    {
        assert!(output.stdout.contains(part), "{part} is not in {output:?}");
    }
    assert!(!output.stdout.contains("Passed") && output.stdout.lines().all(|line| line.chars().count() <= 80));
    let stored = |flags| folder.run(&format!("run mine.toml --json {flags}")).json()["stored"].clone();
    assert_eq!([stored(""), stored("--set store.receipts=atomic")], [2, 1]);
}

#[test]
fn an_edited_scenario_is_replaced_only_by_force() {
    let folder = Folder::new();
    let write = |folder: &Folder, flag| grade_in(folder, "none", &format!("--only replay --scenario a.toml {flag}"));
    assert_eq!([write(&folder, "").status, write(&folder, "").status], [0, 0]);
    let edited = folder.read("a.toml").replace("atomic", "claim");
    let folder = folder.with("a.toml", &edited);
    assert_eq!((write(&folder, "").status, folder.read("a.toml")), (2, edited));
    assert!(write(&folder, "--force").status == 0 && folder.read("a.toml").contains("atomic"));
}

#[test]
fn the_report_gives_the_skip_that_leaves_out_what_was_not_judged() {
    let output = grade("never-pauses", "--only replay,killed,slow");
    assert!(output.status == 1 && output.stdout.contains("  --skip killed,slow\nNot judged"), "{output:?}");
    assert_eq!(grade("never-pauses", "--only replay,killed,slow --skip killed,slow").status, 0);
}

#[test]
fn an_accepted_cause_is_skipped_and_any_other_still_fails() {
    let folder = Folder::new();
    let run = |causes| grade_in(&folder, "no-compare", &format!("--only other-body --junit r.xml --accept {causes}"));
    assert!(run("stuck").status == 1 && folder.read("r.xml").contains(r#"type="lost""#));
    assert!(run("stuck,lost").status == 0 && folder.read("r.xml").contains("lost is accepted"));
}

#[test]
fn a_junit_file_is_never_an_old_pass_and_replaces_no_other_file() {
    let folder = Folder::new().with("server.py", "mine");
    assert_eq!(grade_in(&folder, "none", "--only replay --junit r.xml").status, 0);
    let passed = folder.read("r.xml");
    for command in [
        "grade-server",
        "grade-server --only typo",
        "grade --only typo",
        "grade --no-such-flag",
        "grade --patience soon",
        "grade --flags missing",
        "proxy",
        "proxy --upstream http://127.0.0.1:1 missing.toml",
    ] {
        std::fs::write(folder.path("r.xml"), &passed).unwrap();
        assert_eq!(folder.run(&format!("{command} --junit r.xml -- no-such-program")).status, 2);
        assert!(folder.read("r.xml").contains("did not finish"), "{command}");
    }
    std::fs::write(folder.path("r.xml"), &passed).unwrap();
    folder.run("grade --no-such-flag --junit server.py -- pytest --junit r.xml");
    assert_eq!(folder.read("r.xml"), passed);
    assert!(folder.run("grade --junit=r.xml").status == 2 && folder.read("r.xml").contains("did not finish"));
    assert_eq!((grade_in(&folder, "none", "--junit server.py").status, &*folder.read("server.py")), (2, "mine"));
}

#[test]
fn a_named_file_holds_flags_and_a_command_and_the_command_line_wins() {
    let program = env::current_exe().unwrap();
    let server = shlex::try_join([program.to_str().unwrap()].into_iter().chain(SERVE)).unwrap();
    let text =
        format!("\u{feff}# It's our gate.\r\n--only replay \\\r\n  --body 'no marker'\r\n--json\r\n-- {server}\r\n");
    let folder = Folder::new().with("gate", text).with("nested", "--flags gate").with("open", "-H 'X: hunter2");
    let run =
        |flags| Output::from(folder.command(&format!("grade-server {flags}")).env("QUIRK", "none").output().unwrap());
    let passed = run(r#"--flags gate --body '{"title": "{marker}"}'"#);
    assert!(exceptions(&passed).is_empty() && passed.stdout.contains("Sent twice"), "{passed:?}");
    for (flags, cause) in [
        ("--flags=gate", "put {marker}"),
        (r#"--flags gate --body '"{marker}"' -- no-such-program"#, "cannot start `no-such-program`"),
        ("no-such-program --flags gate", "cannot start `no-such-program`"),
        ("--flags nested", "another file"),
        ("--flags gate --flags nested", "only once"),
        ("--flags open", "not closed"),
        ("--flags missing", "cannot read missing"),
    ] {
        let output = run(flags);
        assert!(
            output.status == 2 && output.stderr.contains(cause) && !output.stderr.contains("hunter2"),
            "{output:?}"
        );
    }
}

#[test]
fn secrets_and_control_characters_are_not_printed_or_saved() {
    let flags = r#"-H 'Authorization: Bearer hunter2-a' --path '/tasks?t=hunter2-b' --junit r.xml --scenario a.toml
        --body '{"title": "{marker}", "api_key": "hunter2-c"}' --only other-body"#;
    for (quirk, format, status) in [("refuses", "", 2), ("no-compare", "", 1), ("no-compare", "--json", 1)] {
        let folder = Folder::new().with("gate", flags).with("a.toml", "");
        let output = grade_in(&folder, &format!("tells-secrets+{quirk}"), &format!("--flags gate {format}"));
        let all = [output.stdout, output.stderr, folder.read("r.xml"), folder.read("a.toml")].concat();
        assert!(output.status == status && all.contains("[2JBearer [hidden]"), "{all}");
        assert!(!all.contains("hunter2") && !all.contains('\x1b'), "{all}");
    }
}
