//! `retrylab grade`. The client under test is this test program itself, started again as [`client`].

use std::io::Read;
use std::time::Duration;
use std::{env, process, thread};

use crate::support::{Folder, Output, http};
use serde_json::{Value, json};

const TOKEN: &str = "123456789:AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw";

/// A right client, but for the mistake that `MISTAKE` names.
#[test]
#[ignore = "this is the client that the other tests grade"]
fn client() {
    let Ok(mistake) = env::var("MISTAKE") else { return };
    let [url, title, operation] =
        ["URL", "TITLE", "OPERATION"].map(|name| env::var(format!("RETRYLAB_{name}")).unwrap());
    let attempts = match mistake.as_str() {
        "no-retry" | "no-key-no-retry" => 1,
        "endless" => u32::MAX,
        _ => 3,
    };
    if mistake.starts_with("checks-title") && title == " " {
        process::exit(1);
    }
    if mistake.contains("pings-first") {
        assert_eq!(http::send(&url, "GET /health", None, "").unwrap().status, 200);
    }
    if mistake == "reads-first" {
        for read in [json!({"query": "{ tasks { id } }"}), json!({"jsonrpc": "2.0", "id": 7, "method": "initialize"})] {
            let reply = http::send(&url, "POST /tasks", None, &read.to_string()).unwrap().json();
            assert!(reply["data"].is_object() || reply["id"] == 7 && reply["result"]["serverInfo"].is_object());
        }
    }
    if mistake == "token-first" {
        let base_url = env::var("RETRYLAB_BASE_URL").unwrap();
        let token = http::send(&base_url, "POST /oauth/token", None, "").unwrap().json();
        assert!(url == format!("{base_url}/tasks") && token["access_token"].is_string());
    }
    let title = match mistake.as_str() {
        "own-title" => "oops".to_owned(),
        // With no title, a request is shown by its path.
        "secret" => String::new(),
        _ => title,
    };
    let mut conflicts = 0;
    for attempt in 1..=attempts {
        let key = match mistake.as_str() {
            "no-key" | "no-key-no-retry" | "pings-first-no-key" | "key-in-body" | "put" | "constant-path"
            | "no-key-looks-up" => None,
            "key-per-attempt" | "secret" => Some(format!("{operation}-{attempt}")),
            "key-in-memory" => Some(process::id().to_string()),
            "key-from-title" => Some(format!("<{title}>")),
            "key-per-conflict" | "key-per-500" | "key-per-502" | "key-per-504" | "key-per-timeout" => {
                Some(format!("{operation}-{conflicts}"))
            }
            _ => Some(operation.clone()),
        };
        let mut body = json!({"title": title, "attempt": (mistake == "reworded").then_some(attempt)});
        if mistake == "key-in-body" {
            body["meta"] = json!({"clientToken": operation});
        }
        let line = match mistake.as_str() {
            "put" => format!("PUT /tasks/{operation}"),
            "constant-path" => "PUT /tasks/1".to_owned(),
            "secret" => format!("POST /bot{TOKEN}/send?access_token={TOKEN}"),
            "patch" => "PATCH /cart".to_owned(),
            _ => "POST /tasks".to_owned(),
        };
        let mut request = http::request(&line, key.as_deref(), &body.to_string());
        if let Some(agent) = mistake.strip_prefix("agent ") {
            request = request.replacen("Host:", &format!("User-Agent: {agent}\r\nHost:"), 1);
        }
        let mut stream = http::open(&url, &request);
        if mistake.ends_with("timeout") && attempt == 1 {
            stream.set_read_timeout(Some(Duration::from_millis(500))).unwrap();
            if stream.read(&mut [0]).is_ok() {
                process::exit(0);
            }
            conflicts += 1;
            continue;
        }
        let response = http::Response::read(stream);
        eprintln!("attempt {attempt} \x1b[2J {}", if mistake == "secret" { TOKEN } else { "" });
        match response.as_ref().map(|response| response.status) {
            Some(200 | 201) if mistake == "wants-receipt" => {
                process::exit(i32::from(!response.unwrap().body.contains("receipt")))
            }
            Some(200 | 201) => process::exit(0),
            Some(status @ (500 | 502 | 504)) if mistake == format!("key-per-{status}") => conflicts += 1,
            Some(503) if mistake != "no-wait" && mistake != "endless" => {
                thread::sleep(Duration::from_millis(20 << attempt));
            }
            None if mistake == "no-key-looks-up" => drop(http::send(&url, "GET /tasks", None, "")),
            None if mistake == "looks-up" => {
                process::exit(i32::from(http::send(&url, "GET /tasks", None, "").is_none()))
            }
            Some(409) if mistake == "conflict-is-done" => process::exit(0),
            Some(409) if mistake == "key-per-conflict" => conflicts += 1,
            Some(400 | 403 | 422) if !mistake.ends_with("retries-everything") => break,
            Some(429) if mistake != "impatient" => {
                thread::sleep(Duration::from_secs(response.unwrap().header("Retry-After").unwrap().parse().unwrap()));
            }
            _ => {}
        }
    }
    process::exit(i32::from(mistake != "always-done"));
}

fn grade_in(folder: &Folder, mistake: &str, flags: &str) -> Output {
    let mut command = folder.command(&format!("grade --timeout 2min {flags} --"));
    command.arg(env::current_exe().unwrap()).args(["grade::client", "--exact", "--ignored", "--nocapture"]);
    command.env("MISTAKE", mistake).output().unwrap().into()
}

fn grade(mistake: &str, flags: &str) -> Output {
    grade_in(&Folder::new().with("reply.json", r#"{"receipt": 7}"#), mistake, flags)
}

/// Checks that exactly `cases` do not pass, each with this cause or result, and with `words` in its report.
fn check(mistake: &str, flags: &str, cases: &[&str], cause: &str, words: &str) {
    let output = grade(mistake, &format!("--json {flags}"));
    let report = output.json();
    let blocks = |case: &&Value| case["result"] == "fail" || case["result"] == "not-judged";
    let failed: Vec<_> = report["cases"].as_array().unwrap().iter().filter(blocks).collect();
    assert_eq!(failed.iter().map(|case| &case["name"]).collect::<Vec<_>>(), cases, "{mistake} {flags}: {failed:#?}");
    for case in failed {
        assert!([&case["cause"], &case["result"]].contains(&&json!(cause)), "{mistake} {flags}: {case}");
        assert!(case.to_string().contains(words), "{mistake} {flags}: {case}");
    }
    assert_eq!(
        (output.status, report["passed"] == true),
        (i32::from(!cases.is_empty()), cases.is_empty()),
        "{mistake}"
    );
}

/// Each row is the arguments of [`check`]. They mostly wait, so they run side by side.
fn check_all(rows: &[(&str, &str, &[&str], &str, &str)]) {
    thread::scope(|scope| {
        for &(mistake, flags, cases, cause, words) in rows {
            scope.spawn(move || check(mistake, flags, cases, cause, words));
        }
    });
}

/// This client has no timeout unless its mistake says so.
const ALL: &str = "--skip held-reply";
const REPEATED: &[&str] = &["lost-reply", "error-after-write", "gateway-timeout", "all-replies-lost", "in-progress"];

#[test]
fn right_clients_pass() {
    check_all(
        &["none", "own-title", "pings-first", "reads-first", "checks-title", "put", "patch"]
            .map(|it| (it, ALL, &[][..], "", "")),
    );
}

#[test]
fn each_mistake_fails_its_own_cases_and_is_named() {
    let unkeyed = &[REPEATED, &["restarted"]].concat();
    let gave_up = &["lost-request", "lost-reply", "error-after-write", "gateway-timeout", "throttled"];
    check_all(&[
        ("no-key", ALL, unkeyed, "duplicate", "with no key"),
        ("pings-first-no-key", ALL, unkeyed, "duplicate", "with no key"),
        ("key-per-attempt", ALL, REPEATED, "duplicate", "changed its key"),
        ("key-in-memory", ALL, &["restarted"], "duplicate", "after a restart"),
        ("key-per-conflict", ALL, &["in-progress"], "duplicate", "after a 409"),
        ("key-per-504", ALL, &["gateway-timeout"], "duplicate", "after a 504"),
        ("key-per-502", ALL, &["gateway-timeout"], "duplicate", "after a 502"),
        ("reworded", ALL, REPEATED, "wrong-retry", "a different body"),
        ("key-from-title", ALL, &["same-title-twice"], "bad-key", "shared a key"),
        ("constant-path", ALL, &["same-title-twice"], "lost", "one path"),
        ("no-retry", ALL, gave_up, "gave-up", "Retry with the same key"),
        ("no-key-no-retry", "--only lost-reply", &["lost-reply"], "gave-up", "Send an idempotency key first"),
        ("conflict-is-done", ALL, &["in-progress"], "false-success", "--conflict done"),
        (
            "always-done",
            ALL,
            &["all-replies-lost", "in-progress", "blank-title", "backs-off"],
            "false-success",
            "no success",
        ),
        ("endless", ALL, &["all-replies-lost", "in-progress", "backs-off"], "no-backoff", "more than 50 requests"),
        ("no-wait", "--only backs-off", &["backs-off"], "no-backoff", "Double the wait"),
        ("retries-everything", ALL, &["blank-title"], "wrong-retry", "invalid request 3 times"),
        ("checks-title-and-retries-everything", ALL, &["blank-title"], "wrong-retry", "invalid request 3 times"),
        ("impatient", ALL, &["throttled"], "too-soon", "Retry-After asked for 2 s"),
    ]);
}

#[test]
fn a_held_reply_tests_the_timeout() {
    check_all(&[
        ("has-timeout", "--only held-reply --patience 1min", &[], "", ""),
        ("key-per-timeout", "--only held-reply --patience 1min", &["held-reply"], "duplicate", "after a timeout"),
        ("none", "--only held-reply --patience 100ms", &["held-reply"], "not-judged", "still waiting"),
    ]);
}

#[test]
fn the_stand_in_behaves_as_the_flags_say() {
    let saved_500 = "--api stripe --only error-after-write";
    check_all(&[
        ("key-per-500", saved_500, &["error-after-write"], "duplicate", "after a 500"),
        ("none", saved_500, &[], "", ""),
        ("none", "--api stripe --only gateway-timeout", &[], "", ""),
        ("none", "--api openai --only lost-reply", &["lost-reply"], "duplicate", "does not document"),
        ("agent OpenAI/Python", "--only lost-reply", &["lost-reply"], "duplicate", "does not document"),
        ("none", "--api openai --key header:Idempotency-Key --only lost-reply", &[], "", ""),
        ("conflict-is-done", "--conflict done --skip held-reply,throttled", &[], "", ""),
        ("none", "--conflict done --only lost-reply", &["lost-reply"], "false-failure", "after a 409"),
        ("key-per-conflict", "--conflict done --only lost-reply", &["lost-reply"], "duplicate", "after a 409"),
    ]);
}

#[test]
fn a_right_client_is_not_accused_and_the_flag_that_is_named_clears_it() {
    let only = "--only lost-reply";
    check_all(&[
        ("token-first", only, &["lost-reply"], "not-judged", "name the write with --match"),
        ("token-first", "--only lost-reply --match 'POST /tasks'", &[], "", ""),
        ("key-in-body", only, &["lost-reply"], "not-judged", "--key body:/meta/clientToken"),
        ("key-in-body", "--only lost-reply --key body:/meta/clientToken", &[], "", ""),
        ("wants-receipt", only, &["lost-reply"], "not-judged", "--reply FILE"),
        ("wants-receipt", "--only lost-reply --reply reply.json", &[], "", ""),
        ("looks-up", only, &["lost-reply"], "not-judged", "GET /tasks"),
        ("no-key-looks-up", only, &["lost-reply"], "not-judged", "GET /tasks"),
        (
            "none",
            "--match 'POST /charges' --only blank-title",
            &["blank-title"],
            "not-judged",
            "nothing that is graded",
        ),
    ]);
}

#[test]
fn a_client_that_never_retries_has_no_409_case_and_can_be_accepted() {
    let output = grade("no-retry", "--json --only lost-reply,in-progress --accept gave-up");
    let report = output.json();
    let case = |name: &str| report["cases"].as_array().unwrap().iter().find(|case| case["name"] == name);
    assert_eq!((output.status, case("in-progress")), (0, None), "{report}");
    assert_eq!(["result", "cause"].map(|field| &case("lost-reply").unwrap()[field]), ["skipped", "gave-up"]);
    assert_eq!(grade("no-retry", "--only in-progress").status, 2);
}

#[test]
fn a_failure_shows_the_keys_the_timeline_the_output_and_the_lesson() {
    let text = grade("key-per-attempt", "--only quiet,lost-reply").stdout;
    for part in ["FAIL", "-2`", "transport", "STORED 2", r"attempt 2 \u{1b}[2J", "retrylab learn key-placement"] {
        assert!(text.contains(part), "{part} is not in:\n{text}");
    }
    assert!(!text.contains("Passed") && !text.contains("Safe"), "{text}");
}

#[test]
fn a_failure_is_recorded_with_no_secret_and_replaces_no_file() {
    let (folder, flags) = (Folder::new(), "--only quiet,lost-reply --record run.json --junit report.xml");
    let output = grade_in(&folder, "secret", flags);
    assert!(output.status == 1 && output.stdout.contains("retrylab play run.json"), "{output:?}");
    for text in [output.stdout, folder.read("run.json"), folder.read("report.xml")] {
        assert!(text.contains("/send") && !text.contains(&TOKEN[10..]), "{text}");
    }
    assert_eq!(folder.run("export run.json -o run.svg").status, 0);
    assert_eq!(folder.run("run run.json --json").json()["stored"], 2);

    let (recorded, again) = (folder.read("run.json"), grade_in(&folder, "no-key", flags));
    assert!(again.status == 2 && again.stderr.contains("--force") && folder.read("run.json") == recorded, "{again:?}");
    assert_eq!(grade_in(&folder, "no-key", &format!("{flags} --force")).status, 1);
    assert_ne!(folder.read("run.json"), recorded);
}

#[test]
fn flags_that_cannot_work_are_refused() {
    for (flags, cause) in [
        ("--only quiet --skip quiet", "leave no case"),
        ("--only lost-replies", "did you mean `lost-reply`"),
        ("--match 'GET /a'", "only a POST, PUT or PATCH"),
        ("--key clientToken", "body:/clientToken"),
        ("--reply nowhere.json", "cannot read nowhere.json"),
    ] {
        let output = grade("none", flags);
        assert!(output.status == 2 && output.stderr.contains(cause), "{output:?}");
    }
}

#[test]
fn a_client_that_cannot_be_started_is_bad_input() {
    let output = Folder::new().run("grade -- 'python3 client.py'");
    assert!(output.status == 2 && output.stderr.contains("leave the quotes off"), "{output:?}");
}

#[cfg(unix)]
mod misbehaving {
    use super::*;

    /// Why the quiet case fails for this shell script.
    fn why(folder: &Folder, script: &str) -> String {
        let output = folder.run(&format!("grade --json --timeout 1s -- sh -c '{script}'"));
        assert_eq!(output.status, 1, "{output:?}");
        output.json()["cases"][0]["why"].as_str().unwrap().to_owned()
    }

    #[test]
    fn each_way_of_not_working_has_its_verdict() {
        let folder = Folder::new();
        assert!(why(&folder, "true").contains("never connected"));
        assert!(why(&folder, "kill -KILL $$").contains("A signal ended it"));
        assert!(why(&folder, "yes >&2").contains("still running after 1 s"));
    }

    #[test]
    fn placeholders_and_variables_say_the_same() {
        let folder = Folder::new();
        why(
            &folder,
            r#"echo "{url} {title} {operation}" >a; echo $RETRYLAB_URL $RETRYLAB_TITLE $RETRYLAB_OPERATION >b"#,
        );
        assert_eq!(folder.read("a"), folder.read("b"));
        assert!(folder.read("a").contains("/tasks Water the plants op1-"));
    }

    #[test]
    fn a_client_is_told_to_keep_loopback_from_its_proxy() {
        let folder = Folder::new();
        let mut command = folder.command("grade -- sh -c 'echo $no_proxy $NO_PROXY >hosts'");
        command.env("no_proxy", "a.test").env_remove("NO_PROXY").output().unwrap();
        assert_eq!(folder.read("hosts"), "a.test,127.0.0.1 a.test,127.0.0.1\n");
    }

    #[cfg(target_os = "linux")]
    mod leftovers {
        use rustix::process::{Pid, test_kill_process};

        use super::*;

        fn is_alive(folder: &Folder, pid_file: &str) -> bool {
            test_kill_process(Pid::from_raw(folder.read(pid_file).trim().parse().unwrap()).unwrap()).is_ok()
        }

        #[test]
        fn nothing_is_left_running_even_outside_its_process_group() {
            let folder = Folder::new();
            why(&folder, "sleep 60 & echo $! >child; setsid sleep 60 & echo $! >daemon; wait");
            assert!(!is_alive(&folder, "child") && !is_alive(&folder, "daemon"));
        }

        #[test]
        fn even_sigkill_takes_the_process_group_with_it() {
            let folder = Folder::new();
            let mut grade = folder.command("grade -- sh -c 'mkfifo held; sleep 600 >held & echo >ready; wait'");
            let mut grade = grade.spawn().unwrap();
            while !folder.path("ready").exists() {
                thread::sleep(Duration::from_millis(10));
            }
            let mut held = std::fs::File::open(folder.path("held")).unwrap();
            // The client can run before its watchdog does.
            let children = format!("/proc/{0}/task/{0}/children", grade.id());
            while std::fs::read_to_string(&children).unwrap().split_whitespace().count() < 2 {
                thread::sleep(Duration::from_millis(10));
            }
            grade.kill().unwrap();
            grade.wait().unwrap();
            let (closed, has_closed) = std::sync::mpsc::channel();
            thread::spawn(move || closed.send(std::io::copy(&mut held, &mut std::io::sink()).is_ok()));
            assert_eq!(has_closed.recv_timeout(Duration::from_secs(60)), Ok(true));
        }

        #[test]
        fn a_grade_that_a_signal_ends_takes_its_client_with_it() {
            for signal in ["TERM", "INT", "HUP", "QUIT"] {
                let folder = Folder::new();
                let client = format!("sleep 60 & echo $! >child; echo $$ >client; kill -{signal} $PPID; wait");
                let output = folder.run(&format!("grade -- sh -c '{client}'"));
                assert!(output.status == 2 && output.stderr.contains("interrupted"), "{signal}: {output:?}");
                assert!(!is_alive(&folder, "client") && !is_alive(&folder, "child"), "{signal}");
            }
        }
    }
}
