//! `learn --plain` and `lessons`, as a learner and an author use them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use crate::support::{Folder, Output};
use serde_json::json;

const LESSONS: usize = 39;
/// Their runs are long.
const STORMS: [usize; 2] = [23, 37];

/// Runs the program with these lines typed at it.
fn typing(folder: &Folder, arguments: &str, lines: &[&str]) -> Output {
    fs::write(folder.path("typed"), lines.join("\n") + "\n").expect("the folder is writable");
    let typed = File::open(folder.path("typed")).expect("it was just written");
    folder.command(arguments).stdin(typed).output().expect("the program runs").into()
}

fn statuses(folder: &Folder, arguments: &str) -> Vec<serde_json::Value> {
    let progress = folder.run(&format!("lessons progress --json {arguments}")).json();
    progress["lessons"].as_array().expect("a list").iter().map(|lesson| lesson["status"].clone()).collect()
}

fn edit(folder: &Folder, name: &str, from: &str, to: &str) {
    let text = folder.read(name);
    assert!(text.contains(from), "{text}");
    fs::write(folder.path(name), text.replace(from, to)).expect("the folder is writable");
}

#[test]
fn the_simulator_agrees_with_all_of_the_course() {
    let output = Folder::new().run("lessons check");
    assert!(output.status == 0 && output.stderr.lines().all(|line| line.starts_with("Still checking")), "{output:?}");
    assert!(output.stdout.contains(&format!("{LESSONS} lessons")), "{output:?}");
    assert!(
        output.stdout.contains("Fix the race: passed by 2 of 10 designs\n  receipts = atomic\n  receipts = claim\n")
    );
}

#[test]
fn the_list_has_an_id_and_a_title_for_each_lesson() {
    let list = Folder::new().run("lessons list --json").json();
    assert_eq!((&list["format"], list["lessons"].as_array().map(Vec::len)), (&json!(1), Some(LESSONS)));
    assert_eq!(
        list["lessons"][3],
        json!({"id": "key-placement", "number": 4, "title": "Idempotency keys", "steps": 5,
               "part": "Retries and idempotency", "minutes": 6, "tracks": ["20", "60", "120"]})
    );
}

#[test]
fn a_lesson_is_typed_through_and_resumed_where_it_was_left() {
    let folder = Folder::new();
    let first = typing(&folder, "learn 4 --plain", &["1", "", "key nnoe", "1 none", "", "hint", "quit"]);
    for said in [
        "Not quite. You said “1”. That needs",
        "did you mean `none`?",
        "Not yet. When the reply to request 1 is lost",
        "Hint 1 of 2",
    ] {
        assert!(first.stdout.contains(said), "{said}: {}", first.stdout);
    }
    assert_eq!(statuses(&folder, "--track 20"), ["new", "new", "new", "started"]);

    let second = typing(&folder, "learn key-placement --plain", &["per-call", "", "", "", "1", "", "", "next"]);
    assert!(!second.stdout.contains("Step 1 of 5") && second.stdout.contains("Lesson 5."), "{}", second.stdout);
    assert_eq!(statuses(&folder, "--lessons 4,1"), ["done", "new"]);
    let progress = folder.run("lessons progress --json").json();
    for scope in [&progress, &progress["lessons"][3]] {
        let tries = [&scope["first_try"], &scope["checks"], &scope["hints"]];
        assert_eq!(tries, [&json!({"right": 1, "asked": 3}), &json!(2), &json!(1)]);
    }
    assert!(between(&first.stdout, "Your prediction", "Not quite.").contains("stored 2"), "the run comes first");
}

#[test]
fn plain_text_draws_nothing_and_reaches_the_end() {
    let folder = Folder::new();
    let lessons: Vec<_> =
        (1..=LESSONS).filter(|number| !STORMS.contains(number)).map(|number| number.to_string()).collect();
    let arguments = format!("learn --plain --lessons {}", lessons.join(","));
    let output = typing(&folder, &arguments, &["solution", "next"].repeat(280));
    assert!(output.stdout.contains("Before you ship a retry") && output.stdout.contains("That is the end of"));
    let drawn =
        output.stdout.lines().find(|line| line.contains(|character| ('\u{2190}'..='\u{27bf}').contains(&character)));
    assert_eq!(drawn, None);
    assert_eq!(statuses(&folder, "").iter().filter(|status| *status == "shown").count(), lessons.len());
}

#[test]
fn a_term_leads_to_its_meaning_and_its_lesson_in_plain_text_and_on_paper() {
    let folder = Folder::new();
    let typed = ["glossary token bucket", "glossary zebra", "glossary", "lesson saga", "quit"];
    let said = typing(&folder, "learn --plain", &typed).stdout.replace('\n', " ");
    for expected in
        ["Setting: client.budget-from.", "No term matches `zebra`", "webhook and workflow", "Lesson 28. Sagas"]
    {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    folder.run("lessons handout --track 20 --format md");
    let glossary = folder.read("handout/glossary.md");
    assert!(glossary.contains("**receipt**") && glossary.contains("Lesson 4") && !glossary.contains("saga"));
}

#[test]
fn a_fault_that_can_do_nothing_is_a_warning_and_not_a_mistake() {
    let lesson = include_str!("../../lessons/39-checkout-review.md");
    let first_break = lesson.split_once("## Fix the design").unwrap().0.replace("error-before-write", "reject");
    let output = Folder::new().with("old.md", &first_break).run("lessons check old.md");
    assert_eq!(output.status, 0);
    assert!(output.stderr.contains("a useless choice: the fault 1.ship.1=reject has no effect"), "{output:?}");
}

#[test]
fn plain_text_tells_a_choices_code_a_job_line_by_line_and_a_puzzles_design() {
    let folder = Folder::new();
    let job = typing(&folder, "learn 26 --plain", &["skip", "2 true", "skip", "a a lose a crash a b b", "quit"]).stdout;
    for said in ["The code for checkpoint = true:", "Move 3. The reply is lost", "hold 2 (duplicate)", "Solved:"] {
        assert!(job.contains(said), "{said}: {job}");
    }
    let puzzle = typing(&folder, "puzzles 11 --plain", &["1 lose-reply", "", "quit"]).stdout;
    let (posed, checked) = puzzle.split_once("Not yet.").expect("one fault is too few");
    assert!(posed.contains("timeout 10s") && !posed.contains("The run") && checked.contains("The run:"), "{puzzle}");
}

#[test]
fn a_puzzle_is_typed_through_and_printed() {
    let folder = Folder::new();
    let output =
        typing(&folder, "puzzles 7 --plain", &["a x", "wait a", "a, crash a", "undo", "a crash a b b", "quit"]);
    for said in
        ["Puzzle 7.", "`x` is not a move", "no claim that could expire", "Move 3. A crashes.", "which is the minimum"]
    {
        assert!(output.stdout.contains(said), "{said}: {}", output.stdout);
    }
    assert_eq!(statuses(&folder, "puzzles --lessons 6,7"), ["new", "done"]);
    assert!(folder.run("puzzles 13").stderr.contains("puzzle 13 is not among these 12 puzzles"));

    assert_eq!(folder.run("lessons handout puzzles --format md").status, 0);
    let [worksheet, key] = ["worksheet", "key"].map(|name| folder.read(&format!("puzzles-handout/{name}.md")));
    assert!(worksheet.contains("| Worker A | Worker B |") && !worksheet.contains("Move 3."), "{worksheet}");
    assert!(key.contains("Solution:** a, a, crash a, b, b") && key.contains("Move 3. A crashes."), "{key}");
}

#[test]
fn the_course_goes_on_where_progress_cannot_be_saved() {
    let folder = Folder::new().with("home", "a file, where the folder should be");
    let output = typing(&folder, "learn --plain", &["", ""]);
    assert_eq!((output.status, output.stderr.matches("progress is not being saved").count()), (0, 1));
    assert!(output.stdout.contains("Step 3 of 5"));
}

#[test]
fn a_new_lesson_works_and_keeps_its_progress_apart() {
    let folder = Folder::new();
    assert_eq!(folder.run("lessons new ours").status, 0);
    assert_eq!(folder.run("lessons new ours --from queue-redelivery").status, 0);
    assert_eq!(folder.run("lessons check ours").status, 0);
    edit(&folder, "ours/01-the-lost-reply.md", "\"the-lost-reply\"", "\"request-life\"");

    let output = typing(&folder, "learn ours --plain", &["2", "", "per-call", "", "", "reload"]);
    assert_eq!(output.stdout.matches("Lesson 2. A queue that redelivers").count(), 2, "{}", output.stdout);
    assert_eq!(statuses(&folder, "./ours/"), ["done", "new"]);
    assert_eq!(statuses(&folder, "--lessons request-life"), ["new"]);
}

#[test]
fn own_lessons_join_built_in_ones_and_their_progress_follows_the_folder() {
    let folder = Folder::new();
    folder.run("lessons new ours");
    let list = folder.run("lessons list --json --lessons 4,ours,4").json();
    assert_eq!(
        [0, 1, 2].map(|index| list["lessons"][index]["number"].as_u64()),
        [Some(4), Some(LESSONS as u64 + 1), None]
    );
    typing(&folder, "learn --plain --lessons ours", &["2", "quit"]);
    fs::create_dir(folder.path("moved")).unwrap();
    fs::rename(folder.path("ours"), folder.path("moved/ours")).unwrap();
    assert_eq!(statuses(&folder, "moved/ours"), ["started"]);

    folder.run("lessons new ours");
    assert!(folder.run("lessons check --lessons ours,moved/ours").stdout.contains("in 2 lessons"));
    fs::copy(crate::support::repository("lessons/reference.md"), folder.path("reference.md")).unwrap();
    assert!(typing(&folder, "learn --plain ours --lessons reference.md", &[]).stderr.contains("names no lesson"));

    assert!(folder.run("lessons handout moved/ours").stdout.contains("ours-handout"));
    assert_eq!(folder.run("lessons handout --track 20 --format md -o moved/ours").status, 2);
}

#[test]
fn the_plain_course_ends_when_its_reader_leaves() {
    let (folder, (reader, writer)) = (Folder::new(), std::io::pipe().unwrap());
    drop(reader);
    let mut learning = folder.command("learn --plain").stdin(Stdio::piped()).stdout(writer).spawn().unwrap();
    let _still_open = learning.stdin.take();
    assert!(learning.wait().unwrap().success());
}

#[test]
fn a_wrong_answer_exits_1_and_a_slip_exits_2_each_with_its_place() {
    let (folder, lesson) = (Folder::new(), "ours/01-the-lost-reply.md");
    folder.run("lessons new ours");
    edit(&folder, lesson, "answer = 2", "answer = 1");
    let line = folder.read(lesson).lines().position(|line| line == "```toml predict").unwrap() + 1;
    let wrong = folder.run("lessons check ours");
    assert_eq!(wrong.status, 1);
    assert!(
        wrong.stderr.contains("the answer is wrong") && wrong.stderr.contains(&format!("reply.md:{line}:")),
        "{wrong:?}"
    );

    edit(&folder, lesson, "hints =", "hint =");
    let slip = folder.run("learn ours --plain");
    assert_eq!(slip.status, 2);
    assert!(slip.stderr.contains("did you mean `hints`?"), "{slip:?}");
}

#[test]
fn what_is_not_there_is_named() {
    let folder = Folder::new();
    fs::create_dir(folder.path("empty")).unwrap();
    for (arguments, expected) in [
        ("learn 99 --plain", format!("lesson 99 is not among these {LESSONS} lessons").as_str()),
        ("lessons list --lessons 30-99", "lesson 99 is not among these"),
        ("lessons list --lessons 9-3", "the range `9-3` runs backwards"),
        ("learn refnud --plain", "did you mean `refund`?"),
        ("lessons list --track 30", "The choices are 20, 60, 120 and part-two"),
        ("learn empty --plain", "empty has no lessons"),
        ("lessons check missing", "cannot read missing"),
    ] {
        let output = folder.run(arguments);
        assert!(output.status == 2 && output.stderr.contains(expected), "{output:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_folder_of_lessons_cannot_reach_outside_itself() {
    let folder = Folder::new().with("private.txt", "not for a lesson");
    folder.run("lessons new ours");
    std::os::unix::fs::symlink("../private.txt", folder.path("ours/02-link.md")).unwrap();
    let output = folder.run("lessons check ours");
    assert!(output.status == 2 && output.stderr.contains("is not a file inside its folder"), "{output:?}");
    assert!(!output.stderr.contains("not for a lesson"));
}

#[test]
fn the_worksheet_holds_nothing_that_is_held_back_and_the_key_holds_it_all() {
    let folder = Folder::new();
    for format in ["html", "md"] {
        assert_eq!(folder.run(&format!("lessons handout --track 120 --format {format}")).status, 0);
        let [worksheet, short, key, reference] = ["worksheet", "short-worksheet", "key", "reference"]
            .map(|name| folder.read(&format!("handout/{name}.{format}")));
        let answers = ["Answer:", "Solution:", "Hint:", "STORED", "as intended", "key-2"];
        let reasons =
            ["The store has never seen key-2", "Look at where the key is made", "This is the lesson to remember"];
        for held_back in answers.into_iter().chain(reasons) {
            // The second key of the lost reply is an answer only in its own lesson.
            let sheet =
                if held_back == "key-2" { between(&worksheet, "4. Idempotency", "5. Server") } else { &worksheet };
            assert!(
                !sheet.contains(held_back) && !short.contains(held_back) && key.contains(held_back),
                "{format}: {held_back}"
            );
        }
        assert!(short.contains("Add a key") && short.len() < worksheet.len() / 2);
        assert!(between(&worksheet, "Add a key", "How many tasks").contains("key-1"), "a diagram");
        assert!(key.contains("To discuss") && key.contains("minutes 13 to 19") && reference.contains("Count writes"));
    }
}

#[test]
fn a_worksheet_offers_the_same_retries_of_every_step() {
    let folder = Folder::new();
    folder.run("lessons handout --lessons checkout-review --format md");
    let worksheet = folder.read("handout/worksheet.md");
    let rows: Vec<_> =
        worksheet.lines().filter_map(|line| line.strip_prefix("**request ")?.split("**").next()).collect();
    assert_eq!(rows, ["1 of reserve", "2 of reserve", "1 of charge", "2 of charge", "1 of ship", "2 of ship"]);
}

#[test]
fn plain_text_tells_the_latencies_and_the_counts_of_a_workflow() {
    let folder = Folder::new();
    let hedge = typing(&folder, "learn hedge --plain", &["skip", "quit"]).stdout;
    assert!(hedge.contains("p99 1.05s") && hedge.contains("p99 110ms"), "{hedge}");
    let doubt = typing(&folder, "learn undo-in-doubt --plain", &["3", "quit"]).stdout;
    assert!(doubt.contains("no hold, 1 charge.") && doubt.contains("payments: charge 1 (left behind)."), "{doubt}");
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).and_then(|(_, rest)| rest.split_once(end)).expect("both are there").0
}

#[test]
fn markup_in_a_lesson_stays_text_in_the_handout() {
    let (folder, lesson) = (Folder::new(), "ours/01-the-lost-reply.md");
    folder.run("lessons new ours");
    edit(&folder, lesson, "Say here, in", "It <script>ran</script> ![a picture](elsewhere.png), in");
    folder.run("lessons handout ours");
    folder.run("lessons handout ours --format md");
    assert!(folder.read("ours-handout/worksheet.html").contains("It &lt;script&gt;ran&lt;/script&gt; a picture, in"));
    assert!(
        folder.read("ours-handout/worksheet.md").contains(r"It &#60;script&#62;ran&#60;/script&#62; a picture, in")
    );
    assert_eq!(folder.run("lessons handout ours --format md -o ours").status, 2);
}

#[test]
fn a_hidden_block_fails_the_check_and_opens_with_a_warning() {
    let folder = Folder::new().with("hidden.md", include_str!("../lessons/hidden-block.md"));
    let check = folder.run("lessons check hidden.md");
    assert_eq!((check.status, check.stdout.as_str()), (1, "1 mistake in 1 lesson\n"));
    assert!(check.stderr.contains("hidden.md:12:") && !check.stderr.contains("warning"), "{check:?}");
    for arguments in ["learn --plain hidden.md", "lessons handout hidden.md", "lessons list hidden.md"] {
        let output = typing(&folder, arguments, &[]);
        assert!(output.status == 0 && output.stderr.starts_with("warning: hidden.md:12: this block"), "{output:?}");
    }
    let reloaded = typing(&folder, "learn --plain hidden.md", &["reload"]);
    assert_eq!(reloaded.stderr.matches("hidden.md:12:").count(), 2);
}

#[test]
fn a_reference_link_leaves_its_words_in_plain_text_and_on_paper() {
    let folder = Folder::new().with("reference.md", include_str!("../lessons/ref-link.md"));
    assert!(typing(&folder, "learn --plain reference.md", &[]).stdout.contains("See the post-mortem."));
    fs::copy(folder.path("reference.md"), folder.path("link.md")).unwrap();
    for format in ["html", "md"] {
        folder.run(&format!("lessons handout link.md --format {format}"));
        assert!(folder.read(&format!("link-handout/worksheet.{format}")).contains("See the post-mortem."));
    }
}

#[test]
fn a_lesson_that_is_skipped_for_its_name_is_named() {
    let (folder, lesson) = (Folder::new(), include_str!("../lessons/ref-link.md"));
    folder.run("lessons new ours");
    for name in ["README.markdown", ".02.markdown", "01.md~", "01.md.bak"] {
        fs::write(folder.path(&format!("ours/{name}")), lesson).unwrap();
    }
    fs::write(folder.path("ours/2024-log.txt"), "No lesson.").unwrap();
    assert_eq!(folder.run("lessons check ours").status, 0);
    for name in ["02.markdown", "03.md.txt", "04.MDX", "05.txt", "06-no-ending"] {
        let file = folder.path(&format!("ours/{name}"));
        fs::write(&file, lesson).unwrap();
        for (arguments, status) in [("check ours", 1), ("check --lessons 1,ours", 1), ("list ours", 0)] {
            let output = folder.run(&format!("lessons {arguments}"));
            assert!(output.status == status && output.stderr.contains(&format!("{name} is skipped")), "{output:?}");
        }
        fs::remove_file(file).unwrap();
    }
    let alone = Folder::new().with("01.markdown", lesson).run("lessons check .");
    assert!(alone.status == 2 && alone.stderr.contains("01.markdown is skipped"), "{alone:?}");
}

#[test]
fn a_slow_check_says_what_it_is_trying() {
    let folder = Folder::new().with("slow.md", include_str!("../lessons/slow-challenge.md"));
    let first_word = |stream: Box<dyn Read>| {
        BufReader::new(stream).lines().map_while(Result::ok).find(|line| line.contains("Still checking"))
    };
    let mut author = folder.command("lessons check slow.md").stderr(Stdio::piped()).spawn().unwrap();
    let mut learner =
        folder.command("learn --plain slow.md").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    learner.stdin.take().unwrap().write_all(b"200\n\nper-operation\n\n").unwrap();
    let said =
        [first_word(Box::new(author.stderr.take().unwrap())), first_word(Box::new(learner.stdout.take().unwrap()))];
    for mut child in [author, learner] {
        child.kill().unwrap();
        child.wait().unwrap();
    }
    let [to_author, to_learner] = said.map(Option::unwrap);
    assert!(to_author.contains("slow.md") && to_author.contains("step 2 of 2, `Fix it`"), "{to_author}");
    assert!(to_learner.contains("every placement of up to 2 faults on 100 operations"), "{to_learner}");
}

#[test]
fn the_lesson_in_the_manual_passes_its_check() {
    let example = between(include_str!("../../docs/writing-lessons.md"), "````markdown", "````");
    let output = Folder::new().with("example.md", example).run("lessons check example.md");
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[cfg(unix)]
#[test]
fn a_terminal_opens_at_home_and_only_a_learner_leaves_progress() {
    use crate::support::pty::Pty;
    const PAGE_DOWN: &str = "\x1b[6~";

    let folder = Folder::new();
    let mut host = Pty::start(crate::support::PROGRAM, "learn --present --ascii", &folder.path(""));
    assert_eq!(host.sees("One task, once").press(PAGE_DOWN).sees("Three counts").press("q").finish(), 0);
    assert!(!folder.path("home").exists());

    let mut learner = Pty::start(crate::support::PROGRAM, "", &folder.path(""));
    assert_eq!(
        learner
            .sees(&format!("0 of {LESSONS} done"))
            .press("c")
            .sees("One task, once")
            .press("\r")
            .sees("Three counts")
            .press("q")
            .finish(),
        0
    );
    assert_eq!(statuses(&folder, "--lessons 1"), ["started"]);
}
