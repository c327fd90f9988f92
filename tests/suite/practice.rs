//! `retrylab practice`, with no Python or Node: `.ci/exercises` runs the starters. The learner's own client is this
//! test program, started again as [`client`].

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::{env, fs, process};

use crate::support::{Folder, Output, http};
use serde_json::json;

/// Makes its key in the loop, until the file `mine/fixed` exists.
#[test]
#[ignore = "this is the client that the other tests grade"]
fn client() {
    let Ok(url) = env::var("RETRYLAB_URL") else { return };
    let [title, operation] = ["TITLE", "OPERATION"].map(|name| env::var(format!("RETRYLAB_{name}")).unwrap());
    for attempt in 1..=3 {
        let key = if fs::exists("mine/fixed").unwrap() { operation.clone() } else { format!("{operation}-{attempt}") };
        let response = http::send(&url, "POST /tasks", Some(&key), &json!({"title": title}).to_string());
        if response.is_some_and(|response| response.status == 201) {
            process::exit(0);
        }
        std::thread::sleep(std::time::Duration::from_millis(30));
    }
    process::exit(1);
}

fn with_own_client(folder: &Folder, flags: &str) -> process::Command {
    let mut command = folder.command(&format!("practice mine {flags} --"));
    command.arg(env::current_exe().unwrap()).args(["practice::client", "--exact", "--ignored"]);
    command
}

/// With no interpreter to be found, so that each grade ends at once, and alike on every machine.
fn typing(folder: &Folder, arguments: &str, lines: &str) -> Output {
    let mut command = folder.command(&format!("practice {arguments}"));
    command.env("PATH", folder.path("nowhere")).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}

fn exercises_done(folder: &Folder) -> serde_json::Value {
    folder.run("lessons progress --json").json()["exercises"]["done"].clone()
}

#[test]
fn a_save_is_graded_and_a_pass_is_counted() {
    let folder = Folder::new();
    let mut child = with_own_client(&folder, "").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stdout.take().unwrap());
    let mut until_prompt = || {
        let mut text = Vec::new();
        while !text.ends_with(b"will do):") {
            assert!(said.read_until(b':', &mut text).unwrap() > 0, "{}", String::from_utf8_lossy(&text));
        }
        String::from_utf8(text).unwrap()
    };
    assert!(until_prompt().contains("changed its key"));
    assert_eq!(exercises_done(&folder), 0);
    fs::write(folder.path("mine/fixed"), "").unwrap();
    assert!(until_prompt().contains("Passed. 1 of 9 finished."));
    drop(child.stdin.take());
    assert!(child.wait().unwrap().success());

    assert_eq!(exercises_done(&folder), 1);
    assert!(folder.run("lessons progress").stdout.contains("Exercises in real code: 1 of 9 done."));
    let next = Output::from(with_own_client(&folder, "--once").output().unwrap());
    assert!(
        next.status == 1
            && next.stdout.starts_with("Exercise 2 of 9")
            && next.stdout.contains("FAIL        blank-title")
    );
}

#[test]
fn a_pass_after_seeing_the_solution_is_not_counted_as_done() {
    let folder = Folder::new();
    typing(&folder, "mine", "solution\n");
    fs::write(folder.path("mine/fixed"), "").unwrap();
    assert!(with_own_client(&folder, "--once").output().unwrap().status.success());
    assert_eq!(exercises_done(&folder), 0);
    assert!(typing(&folder, "mine -- nothing", "list\n").stdout.contains("shown, then passed"));
}

#[test]
fn hints_lead_to_the_lesson_and_the_solution() {
    let folder = Folder::new();
    let output = typing(&folder, "--language javascript", "h\n Hint\r\nh\ns\nwhat\n9\nn\nq\nlist\n");
    let mut rest = output.stdout.as_str();
    for part in [
        "1_key_in_the_loop.mjs, and save",
        "Hint 1 of 2",
        "Hint 2 of 2",
        "retrylab learn key-placement",
        "+   const key = randomUUID();",
        "Type one of those",
        "Exercise 9 of 9",
        "Exercise 1 of 9",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} is not next in {output:?}")).1;
    }
    assert!(!rest.contains("fingerprint") && output.stderr.contains("cannot start `node`"), "{output:?}");
    assert!(typing(&folder, "", "").stdout.contains(".mjs"), "the folder keeps its language");
}

#[test]
fn work_is_never_overwritten_and_a_deleted_starter_comes_back() {
    let folder = Folder::new();
    typing(&folder, "", "");
    let starter = folder.read("retrylab-practice/8_race.py");
    assert!(starter.starts_with("# Exercise 8: Two at once"));
    let mine = ["1_key_in_the_loop.py", "1_key_in_the_loop_solution.py", "client_plumbing.py"];
    let mine = mine.map(|name| format!("retrylab-practice/{name}"));
    mine.iter().for_each(|name| fs::write(folder.path(name), "mine").unwrap());
    fs::remove_file(folder.path("retrylab-practice/8_race.py")).unwrap();
    typing(&folder, "", "s\n");
    assert_eq!(mine.map(|name| folder.read(&name)), ["mine"; 3]);
    assert_eq!(folder.read("retrylab-practice/8_race.py"), starter);
}

#[test]
fn a_folder_with_other_files_is_left_alone() {
    let folder = Folder::new().with("notes.txt", "");
    for (arguments, cause) in [(".", "has other files"), ("notes.txt", "cannot make"), ("--exercise rcae", "race")] {
        let output = folder.run(&format!("practice {arguments}"));
        assert!(output.status == 2 && output.stderr.contains(cause), "{output:?}");
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn a_start_that_was_killed_does_not_block_the_folder() {
    let folder = Folder::new();
    fs::create_dir(folder.path("mine")).unwrap();
    let folder = folder.with("mine/.retrylab-draft-Ab12Cd", "pyth");
    assert!(typing(&folder, "mine", "").stdout.contains("Exercise 1 of 9"));
    assert!(folder.path("mine/9_killed.py").exists());
}
