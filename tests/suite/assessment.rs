//! `exam`, and `lessons progress` for a team.

use std::fs::{self, File};

use crate::support::{Folder, Output};
use serde_json::{Value, json};

fn typing(folder: &Folder, arguments: &str, lines: &str) -> Output {
    fs::write(folder.path("typed"), lines).expect("the folder is writable");
    let typed = File::open(folder.path("typed")).expect("it was just written");
    folder.command(arguments).stdin(typed).output().expect("the program runs").into()
}

fn questions(folder: &Folder, arguments: &str) -> Vec<Value> {
    folder.run(&format!("exam --json {arguments}")).json()["questions"].as_array().expect("a list").clone()
}

#[test]
fn a_keys_scenarios_give_its_answers_and_the_paper_alone_has_neither() {
    let folder = Folder::new();
    let key = questions(&folder, "--seed 7 --key");
    let predictions: Vec<_> = key.iter().filter(|question| question["kind"] == "predict").collect();
    assert!(key.len() == 10 && !predictions.is_empty());
    for question in predictions {
        fs::write(folder.path("run.toml"), question["scenario"].as_str().unwrap()).unwrap();
        assert_eq!(folder.run("run run.toml --json").json()[question["count"].as_str().unwrap()], question["answer"]);
    }
    for (keyed, bare) in key.iter().zip(questions(&folder, "--seed 7")) {
        assert_eq!((&bare["text"], bare.get("answer"), bare.get("scenario")), (&keyed["text"], None, None));
    }
    assert_ne!(questions(&folder, ""), questions(&folder, ""));
    assert!(questions(&folder, "--lessons restart").iter().all(|question| question["lesson"] == "restart"));
}

#[test]
fn the_keys_answers_score_full_marks_and_the_same_answer_throughout_fails() {
    let folder = Folder::new();
    let key = questions(&folder, "--seed 7 --key --track 60");
    let answers: String = key.iter().map(|question| format!("{}\n\n", question["answer"])).collect();
    let output = typing(&folder, "exam --seed 7 --track 60 --plain", &answers);
    assert!(output.stdout.contains("Your score: 10 of 10.") && output.stderr.is_empty(), "{output:?}");

    // Other lessons make another paper from the same seed, and its score is kept too.
    typing(&folder, "exam --seed 7 --plain", &"2\n\n".repeat(10));
    let progress = folder.run("lessons progress --json").json();
    assert_eq!(progress["exams"][0], json!({"seed": 7, "right": 10, "asked": 10}));
    assert!(progress["exams"][1]["right"].as_u64().unwrap() < 4);
    assert_eq!(progress["first_try"]["asked"], 0);
}

#[test]
fn a_miss_is_offered_for_review_in_plain_text_once_it_is_a_day_old() {
    let (folder, offer) = (Folder::new(), "Try 1 new question on what you missed: type review.");
    typing(&folder, "learn timeout --plain", "solution\n");
    let early = typing(&folder, "learn restart --plain", "review\n").stdout;
    assert!(!early.contains(offer) && early.contains("nothing to review"), "{early}");

    let mut saved: Value = folder.read("home/progress.json").parse().unwrap();
    let missed = &mut saved["reviews"]["timeout"]["missed"];
    *missed = json!(missed.as_u64().unwrap() - 24 * 60 * 60);
    let folder = folder.with("home/progress.json", saved.to_string());
    let due = typing(&folder, "learn restart --plain", "review\nsolution\n\n\n").stdout;
    assert!(due.contains(offer) && due.contains("See lesson 2.") && due.matches("Lesson 10.").count() == 2, "{due}");
    assert!(!typing(&folder, "learn restart --plain", "").stdout.contains(offer));
}

#[test]
fn a_printed_paper_has_no_answers_and_its_key_has_ten() {
    let folder = Folder::new();
    assert_eq!(folder.run("exam --seed 7 --handout out").status, 0);
    let [paper, key] = ["worksheet", "key"].map(|name| folder.read(&format!("out/{name}.html")));
    assert!(paper.contains("Question 10") && !paper.contains("Answer:") && !paper.contains("See lesson"));
    assert_eq!(key.matches("Answer:").count(), 10);
    assert_eq!(folder.run("exam --seed 7 --key").stdout.matches("Answer:").count(), 10);
}

#[test]
fn an_exam_on_nothing_that_it_knows_is_refused() {
    let folder = Folder::new();
    folder.run("lessons new ours");
    for arguments in ["exam --lessons ours --plain", "exam --lessons ours --key"] {
        let output = typing(&folder, arguments, "");
        assert!(output.status == 2 && output.stderr.contains("has no question on those lessons"), "{output:?}");
    }
}

/// Ana got lesson 2 right, and "=ben" got it wrong. Cy's file is from before tries were kept.
fn team() -> Folder {
    let folder = Folder::new();
    for (name, answers) in [("ana/progress.json", "3\n\n1\n\n\n"), ("=ben.json", "1\n\n0\n\n\n")] {
        typing(&folder, "learn 2 --plain", answers);
        fs::create_dir_all(folder.path("ana")).expect("the folder is writable");
        fs::rename(folder.path("home/progress.json"), folder.path(name)).expect("progress was saved");
    }
    folder.with("cy.txt", include_str!("../released/ed5eaf2/home/progress.json"))
}

#[test]
fn a_teams_files_are_set_side_by_side() {
    let (folder, command) = (team(), "lessons progress --lessons 2,10 ana/progress.json =ben.json cy.txt");
    insta::assert_snapshot!(folder.run(command).stdout + &folder.run(&format!("{command} --csv")).stdout);
    let people = folder.run(&format!("{command} --json")).json()["people"].clone();
    assert_eq!([0, 1, 2].map(|person| people[person]["name"].clone()), ["ana", "=ben", "cy"]);
    assert_eq!(people[1]["topics"][0]["first_try"], json!({"right": 0, "asked": 2}));
    assert!(!folder.path("home/progress.json").exists());
}

#[test]
fn a_file_that_cannot_be_compared_is_named_and_left_alone() {
    let folder = team().with("cut.json", "{\"format\": 1, \"cour").with("later.json", "{\"format\": 2}");
    for (file, cause) in [
        ("cut.json", "cut.json is damaged, or is not a copy of someone's progress.json: EOF while parsing"),
        ("later.json", "needs a newer retrylab"),
        ("gone.json", "cannot read gone.json"),
        ("ana home", "neither `ana` nor `home` is a progress file"),
    ] {
        let output = folder.run(&format!("lessons progress cy.txt {file}"));
        assert!(output.status == 2 && output.stderr.contains(cause), "{output:?}");
    }
    assert!(folder.path("cut.json").exists());
}

#[test]
fn a_name_in_a_teams_csv_stays_whole_and_is_never_a_formula() {
    let empty = r#"{"format": 1, "courses": {}}"#;
    let folder = Folder::new().with("a;=2+2.json", empty).with("007.json", empty).with("🦊 Ana.json", empty);
    let csv = folder.run("lessons progress --lessons 1 --csv 'a;=2+2.json' 007.json '🦊 Ana.json'").stdout;
    assert!([",a;'=2+2 status,", ",007 status,", ",🦊 Ana status,"].iter().all(|cell| csv.contains(cell)), "{csv}");
}

#[test]
fn an_edited_handout_is_replaced_only_by_force() {
    for (first, second, sheet) in [
        ("lessons handout -o out --lessons 1", "lessons handout -o out --lessons 2", "html"),
        ("lessons handout -o out --format md --lessons 1", "lessons handout -o out --format md --lessons 2", "md"),
        ("exam --handout out --lessons restart --seed 1", "exam --handout out --lessons restart --seed 2", "html"),
    ] {
        let folder = Folder::new();
        let [worksheet, key] = ["worksheet", "key"].map(|name| format!("out/{name}.{sheet}"));
        assert_eq!([second, first].map(|command| folder.run(command).status), [0, 0], "{first}");
        let before = [folder.read(&worksheet), format!("My notes\n{}", folder.read(&key))];
        fs::write(folder.path(&key), &before[1]).unwrap();

        let refused = folder.run(second);
        assert!(refused.status == 2 && refused.stderr.contains("has been edited"), "{refused:?}");
        assert_eq!([folder.read(&worksheet), folder.read(&key)], before);
        assert_eq!(folder.run(&format!("{second} --force")).status, 0);
        assert!(!folder.read(&key).contains("My notes"));
    }
}

#[test]
fn display_flags_may_come_before_the_command() {
    let folder = Folder::new();
    for command in ["exam --seed 7 --lessons restart --plain", "scenarios"] {
        let output = typing(&folder, &format!("--no-motion --ascii {command}"), "");
        assert!(output.status == 0 && !output.stdout.is_empty(), "{output:?}");
    }
}

fn two_courses() -> Folder {
    let folder = Folder::new();
    for team in ["a", "b"] {
        fs::create_dir_all(folder.path(&format!("{team}/lessons"))).unwrap();
        let lesson = "# Hello\n\n```toml lesson\nid = \"hello\"\n```\n\n## Read\n\nText.\n";
        fs::write(folder.path(&format!("{team}/lessons/1-hello.md")), lesson).unwrap();
    }
    folder
}

fn lessons_done(folder: &Folder, arguments: &str) -> u64 {
    let report = folder.run(&format!("lessons progress {arguments} --json")).json();
    report.get("people").map_or(&report, |people| &people[0])["done"].as_u64().unwrap()
}

#[test]
fn folders_with_one_name_keep_their_progress_apart_and_take_it_along() {
    let folder = two_courses();
    typing(&folder, "learn a/lessons --plain", "\n\n");
    assert_eq!(["a/lessons", "a/lessons/1-hello.md", "b/lessons"].map(|it| lessons_done(&folder, it)), [1, 1, 0]);

    fs::create_dir(folder.path("moved")).unwrap();
    fs::rename(folder.path("a"), folder.path("moved/a")).unwrap();
    assert_eq!(lessons_done(&folder, "moved/a/lessons"), 1);
    assert_eq!(lessons_done(&folder, "moved/a/lessons home/progress.json"), 1);
}

#[test]
fn progress_that_was_saved_under_a_folders_name_alone_is_kept() {
    let folder = two_courses();
    fs::create_dir(folder.path("home")).unwrap();
    let saved = r#"{"format": 1, "courses": {"folder:lessons": {"hello": {"read": "done"}}}}"#;
    let folder = folder.with("home/progress.json", saved);
    typing(&folder, "learn b/lessons --plain", "\n\n");
    assert_eq!(["a/lessons", "b/lessons"].map(|it| lessons_done(&folder, it)), [1, 1]);
}
