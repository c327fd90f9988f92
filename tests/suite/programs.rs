//! `--program`, with real interpreters. `cargo test` needs none, so `.ci/programs` runs the tests that do.
#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::support::pty::Pty;
use crate::support::{Folder, Output, PROGRAM, repository};

fn example(name: &str) -> Folder {
    let files = fs::read_dir(repository("tests/programs").join(name)).unwrap().flatten();
    files.fold(Folder::new(), |folder, file| {
        folder.with(&file.file_name().to_string_lossy(), fs::read(file.path()).unwrap())
    })
}

/// Of a program for the scenario of `retry`, whose one step is `charge`.
fn outcome(verb: &str, file: &str, code: &str) -> Output {
    example("retry").with(file, code).run(&format!("{verb} scenario.toml --program {file}"))
}

fn python(body: &str) -> (&'static str, String) {
    ("p.py", format!("from retrylab import *\ndef handle(job):\n    {}\n", body.replace('\n', "\n    ")))
}

fn javascript(body: &str) -> (&'static str, String) {
    ("p.js", format!("import {{ post }} from 'retrylab';\nasync function handle(job) {{\n{body}\n}}\n"))
}

#[test]
#[ignore = "it needs Python with tenacity and backoff, and Node"]
fn every_example_gets_its_verdict_and_each_counterexample_replays() {
    let mut checked = 0;
    for name in ["retry", "consumer", "outbox", "saga"] {
        let folder = example(name);
        for file in fs::read_dir(folder.path("")).unwrap().flatten().map(|it| it.file_name().into_string().unwrap()) {
            let Some(verdict) = folder
                .read(&file)
                .lines()
                .next()
                .and_then(|it| Some(it.split_once(['#', '/'])?.1.trim_matches(['/', ' ']).to_owned()))
            else {
                continue;
            };
            let check = format!("check scenario.toml --program {file}");
            let (text, json) = (folder.run(&check), folder.run(&format!("{check} --json")).json());
            assert_eq!(text.status, i32::from(verdict != "holds"), "{name}/{file}: {text:?}");
            checked += 1;
            let Some((faults, problem)) = verdict.split_once(": ") else { continue };
            assert_eq!(json["counterexample"].as_array().unwrap().len().to_string(), faults[..1], "{name}/{file}");
            assert!(text.stdout.contains(&format!("\n{problem}: ")), "{name}/{file}: {}", text.stdout);
            for command in text.stdout.lines().filter_map(|line| line.trim().strip_prefix("retrylab play ")) {
                let replay = folder.run(&format!("run {command} --json"));
                assert_ne!(replay.json()["problems"], serde_json::json!({}), "{command}");
                assert_eq!(replay.stderr, "");
            }
        }
    }
    assert_eq!(checked, 26);
}

#[test]
#[ignore = "it needs Python and Node"]
fn the_line_at_fault_is_the_same_action_in_both_languages() {
    for (name, file, code) in [
        ("retry", "key-in-the-loop", "post(\"charge\""),
        ("retry", "no-timeout", "post(\"charge\""),
        ("consumer", "check-then-write", "db.write("),
        ("outbox", "delete-first", "db.delete("),
        ("saga", "timeout-is-failure", "Failed(step)"),
    ] {
        let folder = example(name);
        for file in ["py", "js"].map(|extension| format!("{file}.{extension}")) {
            let line = folder.run(&format!("check scenario.toml --program {file} --json")).json()["line"].as_u64();
            let marked = folder.read(&file).lines().nth(line.unwrap() as usize - 1).unwrap().to_owned();
            assert!(marked.contains(code), "{file}: {marked}");
        }
    }
}

#[test]
#[ignore = "it needs Python and Node"]
fn a_line_in_a_shared_helper_comes_with_the_line_that_called_it() {
    let python = "from retrylab import post\ndef send(step, job, key):\n    post(step, job.id, key, 1)\n\
                  def handle(job):\n    send('reserve', job, job.id)\n    send('charge', job, None)\n";
    let javascript = "\nasync function send(step, job, key) {\n  await post(step, job.id, key, 1); }\n\
                      async function handle(job) {\n  await send('reserve', job, job.id);\n  await send('charge', job); }\n";
    for (file, code) in [("p.py", python), ("p.js", javascript)] {
        let scenario = "steps = [{ name = 'reserve' }, { name = 'charge' }]\ncaller.calls = 2";
        let folder = Folder::new().with("s.toml", scenario).with(file, code);
        let check = format!("check s.toml --program {file} --only lose-reply");
        let json = folder.run(&format!("{check} --json")).json();
        assert_eq!((json["line"].as_u64(), &json["called_from"]), (Some(3), &serde_json::json!([6])), "{file}");
        assert!(folder.run(&check).stdout.contains(&format!("called from {file}:6  ")), "{file}");
        let run = folder.run(&format!("run s.toml --program {file} --fault 1.charge.1=lose-reply")).stdout;
        let words: Vec<_> = run.split_whitespace().collect();
        assert!(words.join(" ").contains("See line 3, called from line 6."), "{run}");
    }
}

#[test]
#[ignore = "it needs Python and Node"]
fn lost_work_is_marked_where_it_was_dropped() {
    let swallows = "async function retry(send) {\n  try { return await send(); } catch {\n    await sleep(1); } }\n\
                    async function handle(job) {\n  await retry(() => post('publish', job.id, job.id, 1));\n}\n";
    let ignores = "async function handle(job) { await db.put(job.id, 'new'); }\n\
                   async function save(id) { await db.put(id, 'sent'); }\n\
                   async function markSent(id) { await save(id); }\n\
                   async function relay() {\n  for (const [id, state] of await db.scan()) if (state === 'new') {\n\
                   await post('publish', id, id, 1).catch(() => {});\n await markSent(id); } }\n";
    for (code, line, callers) in [(swallows, 5, vec![]), (ignores, 2, vec![3, 7])] {
        let folder = Folder::new().with("s.toml", "steps = [{ name = 'publish' }]").with("p.js", code);
        let json = folder.run("check s.toml --program p.js --only lose-request --json").json();
        assert_eq!((json["line"].as_u64(), &json["called_from"]), (Some(line), &serde_json::json!(callers)), "{code}");
    }
}

#[test]
#[ignore = "it needs Python and Node"]
fn a_saga_that_hides_a_failed_undo_does_not_pass() {
    let saga = |undo: &str| {
        format!(
            "async function send(step, id) {{\n  for (let tries = 0; tries < 4; tries++) {{\n\
             const reply = await post(step, id, id + step, 1).catch(() => ({{}}));\n\
             if (reply.ok || reply.status === 400) return reply.ok;\n await sleep(2); }}\n throw new Timeout(); }}\n\
             async function handle({{ id }}) {{\n  if (!(await send('hold', id))) throw new Failed();\n\
             if (await send('charge', id)) return;\n  await {undo};\n  throw new Failed();\n}}\n"
        )
    };
    let scenario = "steps = [{ name = 'hold', undo = 'release' }, { name = 'charge' }]\ncaller.calls = 4";
    let check = |undo: &str| {
        let folder = Folder::new().with("s.toml", scenario).with("p.js", saga(undo));
        folder.run("check s.toml --program p.js --only reject,error-before-write --json").json()
    };
    assert_eq!(check("send('release', id)")["holds"], true);
    let open = &check("send('release', id).catch(() => {})")["cautions"][0];
    assert_eq!((open["probe"].as_str(), open["line"].as_u64()), (Some("out-of-attempts"), Some(11)), "{open}");
}

#[test]
#[ignore = "it needs Python and Node"]
fn a_report_advises_nobody_to_ignore_a_crash_and_lists_only_faults_that_were_placed() {
    let report = example("consumer").run("check scenario.toml --program mark-first.py").stdout;
    assert!(report.contains("and only by crash-client"), "{report}");
    assert!(!report.contains("leave it out") && !report.contains("lose-reply"), "{report}");
}

#[test]
#[ignore = "it needs Python and Node"]
fn a_bad_program_gets_its_line_and_the_cause() {
    let once = "post('charge', job.id, key=job.id, timeout=1)";
    let cases = [
        (python("if x = 1: pass"), "p.py:3", "SyntaxError"),
        (javascript("if (x ==) {}"), "p.js:3", "SyntaxError"),
        (("p.py", "\ndef handler(job): pass".into()), "p.py:2", "did you mean to call `handler` that?"),
        (("p.js", "\nfunction handler(job) {}".into()), "p.js:2", "must define `handle`"),
        (("p.py", "async def handle(job): pass".into()), "p.py:1", "no async"),
        (python("post('chrage', job.id)"), "p.py:3", "charge"),
        (javascript("await post('chrage', job.id);"), "p.js:3", "charge"),
        (python("post('charge', job)"), "p.py:3", "a job's id must be a string"),
        (python("db.write('charge', job.id)"), "p.py:3", "not a local step"),
        (python(&format!("try: {once}\nexcept Timeout: retyr()")), "p.py:4", "--fault 1.charge.1=lose-request"),
        (javascript("await post('charge', job.id, job.id, 1).catch(() => retyr());"), "p.js:3", "ReferenceError"),
        (javascript("post('charge', job.id);"), "p.js:3", "put `await` before each"),
        (javascript("await new Promise(() => {});"), "p.js", "nothing will resolve"),
        (python("while True: pass"), "p.py:3", "ran for seconds"),
        (javascript("\nwhile (true) {}"), "p.js:4", "ran for seconds"),
        (python("import time\nwhile True: time.sleep(1)"), "p.py:4", "never ends"),
        (
            python("import socket\ntry: socket.create_connection(('127.0.0.1', 9))\nexcept: pass"),
            "p.py:4",
            "the network",
        ),
        (python("open('made.txt', 'w')"), "p.py:3", "cannot change files"),
        (python("import subprocess\nsubprocess.run('true')"), "p.py:4", "cannot start a process"),
        (javascript("await fetch('http://127.0.0.1:9').catch(() => {});"), "p.js:3", "the network"),
        (("p.js", "\nimport fs from 'node:fs';".into()), "p.js:2", "files"),
        (
            python("import json\njson.n = getattr(json, 'n', 0) + 1\npost('charge', job.id, str(json.n), 1)"),
            "p.py:5",
            "acted differently",
        ),
        (
            javascript("globalThis.n = (globalThis.n ?? 0) + 1;\nawait post('charge', job.id, `${n}`, 1);"),
            "p.js:4",
            "acted differently",
        ),
    ];
    for ((file, code), place, cause) in cases {
        let Output { status, stderr, .. } = outcome("check", file, &code);
        assert!(status == 2 && stderr.contains(place) && stderr.contains(cause), "{code}\n{status}: {stderr}");
    }
}

#[test]
#[ignore = "it needs Python and Node"]
fn the_clock_and_random_numbers_follow_the_simulator() {
    for (file, code) in [
        python(
            "import time, uuid, datetime\nstart = time.time()\ntime.sleep(3600)\n\
             print(time.time() - start == 3600, datetime.datetime.now().hour)\npost('charge', job.id, str(uuid.uuid4()), 1)",
        ),
        javascript(
            "const start = Date.now();\nawait new Promise((wake) => setTimeout(wake, 3600e3));\n\
             console.log(Date.now() - start === 3600e3, new Date().getUTCHours());\nawait post('charge', job.id, crypto.randomUUID(), 1);",
        ),
    ] {
        let run = |flags: &str| outcome(&format!("run {flags}"), file, &code).stdout.to_lowercase();
        assert!(run("").contains("prints “true 1”"), "{}", run(""));
        assert_eq!(run(""), run(""));
        assert_ne!(run(""), run("--seed 2"));
        // A new worker does not repeat the draws of the one that crashed.
        assert_eq!(outcome("run --json --fault 1.1=crash-client", file, &code).json()["stored"], 2);
    }
}

#[test]
#[ignore = "it needs Python"]
fn a_crashed_worker_does_nothing_more_and_a_bare_except_keeps_no_worker_going() {
    let (file, code) = python("try: post('charge', job.id, timeout=1)\nfinally: post('charge', job.id, timeout=1)");
    assert_eq!(outcome("run --json --set caller.calls=1 --fault 1.1=crash-client", file, &code).json()["requests"], 1);
    let (file, code) = python(
        "while True:\n    try: status = post('charge', job.id, job.id, 1).status\n    except: continue\n    \
         if status == 400: raise Failed\n    if status < 300: return",
    );
    assert_eq!(outcome("check", file, &code).status, 0);
}

#[test]
#[ignore = "it needs Python"]
fn giving_up_in_silence_does_not_pass() {
    let (file, code) = python(
        "for _ in range(99):\n    try: status = post('charge', job.id, job.id, 1).status\n    except Exception: continue\n    \
         if status == 400: raise Failed\n    if status < 300: return",
    );
    let check = outcome("check", file, &code);
    assert!(check.status == 1 && check.stdout.contains("out-of-attempts: "), "{check:?}");
}

#[test]
#[ignore = "it needs Python"]
fn a_trace_shows_its_program_without_running_it_or_keeping_its_secrets() {
    let folder = example("consumer");
    let secret = "sk_live_51Habcdefghijklmnopqrstuv";
    let code = folder.read("mark-first.py") + &format!("API_KEY = \"{secret}\"\nprint(API_KEY)\n");
    let folder = folder.with("mark-first.py", code);
    let flags = "scenario.toml --program mark-first.py --versus-program right.py --fault 1.db.3=crash-client";
    let shown = folder.run(&format!("run {flags}")).stdout;
    assert!(shown.contains("■ seen:event-77  true"), "{shown}");
    for format in ["json", "svg", "md", "mmd", "html", "cast"] {
        assert_eq!(folder.run(&format!("export {flags} -o run.{format}")).status, 0);
        assert!(!folder.read(&format!("run.{format}")).contains(secret), "{format}");
    }
    let without_python = |arguments: &str| Output::from(folder.command(arguments).env("PATH", "").output().unwrap());
    assert_eq!(without_python("run run.json").stdout, shown);
    assert!(without_python("check run.json").stderr.contains("never runs it"));
}

#[test]
#[ignore = "it needs Python"]
fn play_writes_the_design_out_and_breaks_each_version_that_is_saved() {
    let folder = Folder::new().with("lost-reply.py", "# mine").with("edit", "echo EDITING $1; read _");
    let command = format!("VISUAL= EDITOR='sh edit' {PROGRAM} play lost-reply --step 99");
    let mut pty = Pty::start("sh", &format!("-c {}", shlex::try_quote(&command).unwrap()), &folder.path(""));
    pty.sees("STORED 2").press("p").sees("EDITING ./lost-reply-2.py").press("\r").sees("lost-reply-2.py running");
    pty.press("S").sees("cannot hold a program").press("b").sees("Broken by");
    assert_eq!(folder.read("lost-reply.py"), "# mine");

    let design = folder.read("lost-reply-2.py");
    fs::write(folder.path("lost-reply-2.py"), design.replace("key = new_key()", "key = job.di")).unwrap();
    pty.sees("AttributeError");
    fs::write(folder.path("lost-reply-2.py"), design.replace("key = new_key()", "key = job.id")).unwrap();
    pty.sees("Not broken").sees("STORED 1");
    assert_eq!(pty.press("q").finish(), 0);
}

#[test]
#[ignore = "it needs Python"]
fn an_exercise_grades_each_save_and_keeps_the_file_and_the_pass() {
    let (folder, file) = (Folder::new(), "retrylab-exercises/timeouts.py");
    let mut pty = Pty::start(PROGRAM, "", &folder.path(""));
    pty.sees("0 of 22 passed").press("x").sees("Press Enter to start");
    assert!(!folder.path("retrylab-exercises").exists());
    pty.press("\r").sees("Not yet.");
    fs::write(folder.path(file), "def handle(job) pass").unwrap();
    pty.sees("SyntaxError");
    let exercise: toml::Table = include_str!("../../lessons/exercises/02-timeouts.toml").parse().unwrap();
    let solution = exercise["python"]["solution"].as_str().unwrap();
    fs::write(folder.path(file), solution).unwrap();
    pty.sees("Passed.").press("\r").sees("2/22");
    assert_eq!(pty.press("q").finish(), 0);

    let mut pty = Pty::start(PROGRAM, "", &folder.path(""));
    pty.sees("1 of 22 passed").press("x").sees("2/22");
    assert_eq!(pty.press("q").finish(), 0);
    assert_eq!(folder.read(file), solution);
}

#[test]
#[ignore = "it needs Python"]
fn a_relay_may_wait_for_a_row_and_a_lost_row_is_blamed_on_the_crash() {
    let check = |code: &str| {
        let folder = example("outbox").with("p.py", code);
        folder.run("check scenario.toml --program p.py --set caller.calls=4 --json").json()
    };
    let right = "import time\nfrom retrylab import *\ndef handle(job):\n    with db.transaction():\n        \
        if db.insert(job.id, 1):\n            db.write('save', job.id)\n            db.put('out:' + job.id, 0)\n\
        def relay():\n    for row, due in db.scan('out:'):\n        if due <= time.time():\n            \
        db.put(row, time.time() + 90)\n            if post('publish', row[4:], row, 1).ok: db.delete(row)\n";
    assert_eq!(check(right)["holds"], true);
    let wrong = right
        .replace("\n            db.put('out:' + job.id, 0)", "\n        else: return\n    db.put('out:' + job.id, 0)");
    assert_eq!(check(&wrong)["line"], 8);
}

#[test]
#[ignore = "it needs Python"]
fn a_lock_with_a_lease_is_not_stuck_and_one_without_is() {
    let locked = |until| {
        python(&format!(
            "import time\nif (db.get('lock') or 0) > time.time(): raise Timeout\ndb.put('lock', {until})\n\
             status = post('charge', job.id, job.id, 1).status\ndb.delete('lock')\n\
             if status == 400: raise Failed\nif status > 400: raise Timeout"
        ))
    };
    for (until, is_stuck) in [("time.time() + 30", false), ("1e18", true)] {
        let (file, code) = locked(until);
        assert_eq!(
            outcome("check --json --forbid duplicate", file, &code).stdout.contains("\"probe\":\"stuck\""),
            is_stuck
        );
    }
}

#[test]
fn without_an_interpreter_it_says_what_to_install() {
    let folder = example("retry");
    for (file, needed) in [("right.py", "Install Python 3.9"), ("right.js", "Install Node 18")] {
        let mut command = folder.command(&format!("check scenario.toml --program {file}"));
        let output =
            Output::from(command.env("PATH", Path::new("/nowhere")).env_remove("RETRYLAB_PYTHON").output().unwrap());
        assert!(output.status == 2 && output.stderr.contains(needed), "{output:?}");
    }
}

#[test]
fn what_a_program_cannot_stand_in_for_is_refused() {
    let folder = example("outbox").with("twins.toml", "operations = [{ key = 'a' }, { key = 'a' }]");
    for (arguments, cause) in [
        ("run scenario.toml", "only a program can write it"),
        ("run scenario.toml --program scenario.toml", "must end in .py or .js"),
        ("run scenario.toml --program right.py --set client.attempts=2", "change its code"),
        ("run scenario.toml --program right.py --fault 1.db.1=lose-reply", "its only fault is crash-client"),
        ("run twins.toml --program right.py", "two operations have the key"),
        ("run late-put --program right.py", "a program needs [[steps]]"),
    ] {
        let output = folder.run(arguments);
        assert!(output.status == 2 && output.stderr.contains(cause), "{arguments}: {output:?}");
    }
}
