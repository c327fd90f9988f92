//! `retrylab grade-server`. The server under test is this test program itself, started again as [`server::serve`].

#[cfg(unix)]
mod misbehaving;
mod report;
mod server;
mod store;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env, thread};

use crate::support::{Folder, Output};

const SERVE: [&str; 4] = ["grade_server::server::serve", "--exact", "--ignored", "--nocapture"];

fn grade_in(folder: &Folder, quirk: &str, flags: &str) -> Output {
    let mut command = folder.command(&format!("grade-server {flags} --"));
    command.arg(env::current_exe().unwrap()).args(SERVE).env("QUIRK", quirk).output().unwrap().into()
}

fn grade(quirk: &str, flags: &str) -> Output {
    grade_in(&Folder::new(), quirk, flags)
}

/// Each case that was tried and did not pass, as `name cause stored` or `name not-judged`.
fn exceptions(output: &Output) -> Vec<String> {
    let report = output.json();
    let cases = report["cases"].as_array().unwrap().iter();
    let exceptions = cases.filter_map(|case| match case["result"].as_str().unwrap() {
        "fail" => Some(format!("{} {} {}", case["name"], case["cause"], case["stored"])),
        "not-judged" => Some(format!("{} not-judged", case["name"])),
        _ => None,
    });
    let exceptions: Vec<_> = exceptions.map(|text| text.replace('"', "")).collect();
    assert_eq!((&report["passed"], output.status), (&exceptions.is_empty().into(), i32::from(!exceptions.is_empty())));
    exceptions
}

/// Grades each quirk with its flags. Grades mostly wait, so they all run together.
fn expect_all(expectations: &[(&str, &str, &[&str], &str)]) {
    thread::scope(|scope| {
        for (quirk, flags, cases, words) in expectations {
            scope.spawn(move || {
                let output = grade(quirk, &format!("--json {flags}"));
                assert_eq!(exceptions(&output), *cases, "{quirk}: {output:?}");
                assert!(output.stdout.contains(words), "{quirk}: {output:?}");
            });
        }
    });
}

#[test]
fn right_servers_pass_however_they_differ() {
    let accounts = "-H 'X-Api-Key: first' --other-account 'X-Api-Key: other' --only other-account";
    expect_all(&[
        ("none", "--patience 2s", &[], "at 2 steps, it had one effect each time. A lock that expires later"),
        ("waits+own-list", "--patience 2s", &[], "Racers got 200 or 201."),
        ("odd-statuses+listed-twice", "--patience 2s", &[], "The retry got 409."),
        ("lagging-list", "--patience 2s --skip restart,killed", &[], "one effect"),
        ("slow-to-restart", "--only restart", &[], "After a restart"),
        ("none", accounts, &[], "its own effect"),
    ]);
}

#[test]
fn each_bug_fails_its_own_cases_and_is_named() {
    const KEYLESS: &[&str] = &[
        "replay duplicate 2",
        "other-body duplicate 2",
        "race duplicate 2",
        "disconnect duplicate 2",
        "restart duplicate 2",
        "killed duplicate 2",
    ];
    let expectations: [(_, &[_], _); 14] = [
        ("no-receipts+no-lock", KEYLESS, "a key that it had already answered"),
        ("keyed-by-body", &["two-keys lost 1", "other-body duplicate 2"], "by their keys"),
        ("no-compare", &["other-body lost 1"], "fingerprint"),
        ("body-in-key", &["other-body duplicate 2"], "then compare the body"),
        ("shared-keys", &["other-account leak 1"], "by account and key"),
        ("shared-keys+own-list", &["other-account leak 1"], "by account and key"),
        ("no-lock", &["race duplicate 2"], "claim the key first"),
        ("claims-before-reading", &["cut-upload stuck 0"], "The last one got 409"),
        ("dies-of-half-a-body", &["cut-upload crashed 0"], "unexpected end of JSON"),
        ("takes-half-a-body+no-compare", &["other-body lost 1", "cut-upload lost 0"], "Content-Length"),
        ("receipts-in-memory", &["restart duplicate 2", "killed duplicate 2"], "not in the process"),
        ("all-in-memory", &["restart lost 0", "killed lost 0"], "was gone"),
        ("receipt-before", &["killed lost 0"], "nothing was stored"),
        ("claim", &["killed stuck 0"], "no retry finished in 2 s"),
    ];
    expect_all(&expectations.map(|(quirk, cases, words)| (quirk, "--patience 2s --skip slow", cases, words)));
}

#[test]
fn a_slow_request_shows_a_lock_that_expires() {
    expect_all(&[
        ("lock-expires", "--only slow --patience 60s", &["slow duplicate 2"], "still owns the lock"),
        ("lock-expires+checks-again", "--only slow --patience 60s", &[], "at 2 steps"),
        ("no-lock", "--only slow --patience 60s", &["slow duplicate 2"], "held at step 1"),
    ]);
}

#[test]
fn a_key_can_be_in_any_place() {
    let cases = "--only replay,two-keys,other-body,other-account";
    let [quoted, query, path, body] =
        ["quoted-header:Idempotency-Key", "query:key", "path:/tasks/{key} --path /tasks/{key}", "body:/event"]
            .map(|place| format!("{cases} --key {place}"));
    let webhook = "key-in-body+answers-alike+no-compare+shared-keys";
    expect_all(&[
        ("key-in-quotes", &quoted, &[], ""),
        ("key-in-target", &query, &[], ""),
        ("key-in-target", &path, &[], ""),
        ("key-in-body", &body, &[], ""),
        (webhook, &body, &["other-body not-judged", "other-account not-judged"], "webhook receiver"),
        (webhook, &format!("{body} --skip other-body,other-account"), &[], ""),
        ("answers-alike+no-compare+shared-keys", cases, &["other-body lost 1", "other-account lost 1"], ""),
    ]);
    let bare = grade("key-in-quotes", "");
    assert!(bare.status == 2 && bare.stderr.contains("--key quoted-header:Idempotency-Key"), "{bare:?}");
}

#[test]
fn what_was_not_reached_or_not_tried_is_not_judged() {
    let unstopped = ["killed not-judged", "slow not-judged"];
    let account = ["other-account not-judged"];
    expect_all(&[
        ("never-pauses", "--only killed,slow", &unstopped, "RETRYLAB_PAUSE"),
        ("never-pauses+receipt-after", "--only killed,slow", &unstopped, "RETRYLAB_PAUSE"),
        ("no-pause-after-commit", "--only killed", &["killed not-judged"], "never after its write was saved"),
        ("shared-keys", "--only other-account -H 'Authorization: Bearer one'", &account, "--other-account"),
        ("shared-keys", "--only other-account -H 'X-Api-Key: one'", &account, "--other-account"),
    ]);
}

#[test]
fn sixty_steps_are_tried_and_one_more_is_no_pass() {
    expect_all(&[
        ("further-pauses-58", "--only killed", &[], "at 60 steps"),
        ("further-pauses-59", "--only killed", &["killed not-judged"], "The first 60 steps"),
    ]);
}

#[test]
fn a_disconnect_that_overtakes_the_body_is_reported_once() {
    let grade = |cases| grade("claims-before-reading+misses-a-body", &format!("--json --patience 1s --only {cases}"));
    let both = grade("disconnect,cut-upload");
    assert_eq!(exceptions(&both), ["cut-upload stuck 0"]);
    assert!(both.stdout.contains("At 1 other moment, the key was stuck"), "{both:?}");
    assert_eq!(exceptions(&grade("disconnect")), ["disconnect stuck 0"]);
}

#[test]
fn a_list_in_pages_or_a_rate_limit_is_not_taken_for_a_bug() {
    expect_all(&[
        ("paged", "--only race", &["race not-judged"], "comes in pages"),
        ("rate-limited", "--only race --patience 1s", &["race not-judged"], "remove its rate limit"),
    ]);
}

#[test]
fn a_duplicate_that_shows_late_is_still_counted() {
    assert_eq!(exceptions(&grade("no-receipts+lagging-list", "--json --only replay")), ["replay duplicate 2"]);
}

#[test]
fn a_running_server_is_announced_and_not_killed() {
    let folder = Folder::new();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(SERVE).env("QUIRK", "never-pauses").env("PORT", "0").env("RETRYLAB_DATA", folder.path(""));
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.split_once("listening on ")?.1.to_owned())).unwrap();
    let output = folder.run(&format!("grade-server --json --url http://{address}"));
    let has_survived = server.try_wait().unwrap().is_none();
    server.kill().and_then(|()| server.wait()).unwrap();
    assert_eq!(exceptions(&output), ["restart not-judged", "killed not-judged", "slow not-judged"]);
    assert!(has_survived && output.stderr.contains(&format!("test records to {address}")), "{output:?}");
}

#[test]
fn bad_flags_are_refused_before_anything_starts() {
    for (flags, cause) in [
        ("--body '{\"amount\": 80}'", "put {marker}"),
        ("--body 'note={marker}'", "is not JSON"),
        ("-H hunter2", "a name, a colon and a value"),
        ("-H 'Idempotency-Key: 1'", "sets the header idempotency-key itself"),
        ("--other-account 'X-Api-Key: b'", "give the first account's"),
        ("--path '/a b'", "%20"),
        ("--count 'cat rows | wc -l'", "there is no shell"),
        ("--key body:/title", "put it in another field"),
        ("--key path:/orders/{key}", "does not match the path"),
        ("--only store-down", "needs --store"),
        ("--only replay,store-down", "needs --store"),
        ("--accept stuk", "did you mean `stuck`"),
        ("--only rcae", "race"),
        ("--only race --skip race", "no case"),
        ("--scenario nowhere/mine.toml", "its folder does not exist"),
    ] {
        let output = Folder::new().run(&format!("grade-server {flags} -- no-such-program"));
        assert!(
            output.status == 2 && output.stderr.contains(cause) && !output.stderr.contains("hunter2"),
            "{output:?}"
        );
    }
}
