//! `retrylab practice`, with no Python or Node: `.ci/exercises` runs the starters. The learner's own client is this
//! test program, started again as [`client`].

use std::io::Write;
use std::process::Stdio;
use std::{env, fs, process};

#[cfg(unix)]
use crate::support::pty::Pty;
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
        match response.map(|response| response.status) {
            Some(201) => process::exit(0),
            Some(400 | 403) => break,
            Some(429) => std::thread::sleep(std::time::Duration::from_secs(2)),
            _ => std::thread::sleep(std::time::Duration::from_millis(30)),
        }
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

#[test]
fn an_exercise_on_real_http_runs_with_the_chosen_interpreter() {
    let folder = Folder::new();
    let mut command = folder.command("practice --once --exercise http-client --language python mine");
    let output = Output::from(command.env("RETRYLAB_PYTHON", "my-own-python").output().unwrap());
    assert!(format!("{}{}", output.stdout, output.stderr).contains("cannot start `my-own-python`"), "{output:?}");
}

fn exercises_done(folder: &Folder) -> serde_json::Value {
    folder.run("lessons progress --json").json()["exercises"]["done"].clone()
}

#[test]
#[cfg(unix)]
fn a_save_in_the_learners_own_folder_is_graded_and_a_pass_is_counted() {
    let folder = Folder::new();
    fs::create_dir(folder.path("mine")).unwrap();
    let client = env::current_exe().unwrap();
    let arguments = format!("practice mine -- {} practice::client --exact --ignored", client.display());
    let mut pty = Pty::start(crate::support::PROGRAM, &arguments, &folder.path(""));
    pty.sees("A real HTTP client").press("\r").sees("It failed lost-reply.");
    assert_eq!(exercises_done(&folder), 0);
    fs::write(folder.path("mine/fixed"), "").unwrap();
    pty.sees("Passed.").press("\r").sees("Saving and replaying a reply");
    assert_eq!(pty.press("q").finish(), 0);
    assert_eq!(exercises_done(&folder), 1);
    assert_eq!(fs::read_dir(folder.path("mine")).unwrap().count(), 1);
}

#[test]
fn one_grade_fails_with_its_reason() {
    let output = Output::from(with_own_client(&Folder::new(), "--once").output().unwrap());
    assert!(output.status == 1 && output.stdout.contains("changed its key"), "{output:?}");
}

#[test]
fn a_pass_that_an_earlier_release_saved_still_counts() {
    let folder = Folder::new();
    let saved =
        json!({"format": 1, "courses": {}, "exercises": {"restart": {"own": "done"}, "race": {"python": "done"}}});
    let output = folder.with("ana.json", saved.to_string()).run("lessons progress ana.json --json");
    assert_eq!(output.json()["people"][0]["exercises"], json!({"done": 2, "total": 22}));
}

#[test]
fn typed_commands_lead_through_the_hints_to_the_solution_and_on() {
    let output = typing(&Folder::new(), "--language javascript --exercise 2", "h\n Hint\r\nh\ns\nwhat\nt\nn\nq\nn\n");
    let mut rest = output.stdout.as_str();
    for part in [
        "key-in-the-loop.js",
        "Look at the keys",
        "It should run once",
        "Lesson 4.",
        "const key = crypto.randomUUID();",
        "not a command",
        "db.transaction",
        "Which errors to retry",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part} is not next in {output:?}")).1;
    }
    assert!(!rest.contains("Exercise "), "{output:?}");
}

#[test]
fn work_is_never_overwritten_and_a_deleted_starter_comes_back() {
    let folder = Folder::new();
    let start = || typing(&folder, "--exercise race", "\n");
    assert!(start().stdout.contains("cannot start `python"));
    let [work, plumbing] = ["race.py", "server_plumbing.py"].map(|name| format!("retrylab-exercises/{name}"));
    let starter = folder.read(&work);
    for name in [&work, &plumbing] {
        fs::write(folder.path(name), "mine").unwrap();
    }
    start();
    assert_eq!([&work, &plumbing].map(|name| folder.read(name)), ["mine"; 2]);
    fs::remove_file(folder.path(&work)).unwrap();
    start();
    assert_eq!(folder.read(&work), starter);
}

#[test]
fn a_mistake_in_the_arguments_writes_nothing() {
    let folder = Folder::new().with("notes.txt", "");
    for (arguments, cause) in [("notes.txt", "cannot make"), ("--exercise rcae", "race")] {
        let output = folder.run(&format!("practice --once {arguments}"));
        assert!(output.status == 2 && output.stderr.contains(cause), "{output:?}");
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}
