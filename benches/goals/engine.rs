//! The engine beside a bare event loop, and at its limits.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use crate::measure::{PROGRAM, json, megabytes, output, run, seconds};
use crate::report::{Goal, Report};
use crate::{bare, published};

const RUNS: u64 = 1_000_000;

pub fn measure(report: &mut Report) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    sweeps(report);
    search(report, folder.path());
    contention(report);
    crowds(report, folder.path());
    if cfg!(target_os = "linux") {
        refusals(report, folder.path());
    }
}

fn sweeps(report: &mut Report) {
    println!("A million runs of lossy-link.toml");
    let sweep = |runs: u64, threads: u32| format!("sweep lossy-link.toml --json --runs {runs} --threads {threads}");
    let stored = json(&sweep(RUNS, 1))["mean"]["stored"].as_f64().expect("a sweep gives a mean");
    assert!((stored - bare::sweep(RUNS)).abs() < 0.01, "the bare loop must do the same work");

    let jittered = |threads| run(&format!("{} --set client.jitter=full", sweep(RUNS, threads)));
    let [bare, one, random, random_on_two] =
        seconds([&|| _ = black_box(bare::sweep(RUNS)), &|| run(&sweep(RUNS, 1)), &|| jittered(1), &|| jittered(2)]);
    report.note("bare event loop, s", bare);
    report.note("retrylab on one thread, s", one);
    report.hold("as a multiple of the bare loop", one / bare, Goal::AtMost(2.0));
    report.note("with jitter, where no run repeats, s", random);
    report.note("as a multiple of the bare loop", random / bare);
    report.hold("gain from a second thread", random / random_on_two, Goal::AtLeast(1.7));
    println!("100,000 runs, and 5,000,000");
    hold_growth(report, [&sweep(RUNS / 10, 1), &sweep(5 * RUNS, 1)], 1.2);
}

fn search(report: &mut Report, folder: &Path) {
    let check = "check lossy-link.toml --json --set client.key=per-operation --set faults.by=500ms --max-faults 3";
    println!("Checking a sound design: {} schedules, and the probes", json(check)["schedules"]);
    let [time] = seconds([&|| run(check)]);
    report.hold("time, s", time, Goal::AtMost(0.2));

    println!("Checking a million operations, which are cut down, beside one run of them");
    let crowd = file(folder, "client.key = 'per-operation'\n[[operations]]\ncount = 1000000");
    let [one_run, check] =
        seconds([&|| run(&format!("sweep {crowd} --runs 1 --json")), &|| run(&format!("check {crowd}"))]);
    report.note("time, as a multiple", check / one_run);
}

fn contention(report: &mut Report) {
    println!("contention.toml over 1,000 runs: percent from the published means");
    for (strategy, flags, requests, ended) in published::CONTENTION {
        let means = &json(&format!("sweep contention.toml --runs 1000 --json {flags}"))["mean"];
        for (name, published) in [("requests", requests), ("ended_ms", ended)] {
            let mean = means[name].as_f64().expect("a sweep gives a mean");
            let error = 100.0 * (mean / published - 1.0).abs();
            report.hold(&format!("{strategy}: {name} = {mean:.0}"), error, Goal::AtMost(3.0));
        }
    }
}

fn crowds(report: &mut Report, folder: &Path) {
    println!("storm.toml, and the same with ten times the operations");
    let storm = include_str!("../../tests/figures/storm.toml");
    assert!(storm.contains("67200"));
    let larger = file(folder, &storm.replace("67200", "672000"));
    let commands = ["run storm.toml --json", &format!("run {larger} --json")];
    let [small, large] = seconds([&|| run(commands[0]), &|| run(commands[1])]);
    report.note("time of the smaller, s", small);
    report.hold("time of the larger, as a multiple", large / small, Goal::AtMost(15.0));
    hold_growth(report, commands, 12.0);
}

fn refusals(report: &mut Report, folder: &Path) {
    println!("Refusals, under a cap of 2 GB on memory");
    let lost = "script = [{ fault = 'lose-request' }]\nclient.attempts = 10000";
    let sound = "client = { key = 'per-operation', attempts = 4 }";
    for (what, command, scenario, limit) in [
        ("too many operations", "run", "[[operations]]\ncount = 1000001".to_owned(), "1,000,000"),
        ("endless retries", "run", format!("{lost}\ncaller.calls = 10000"), "20,000,000"),
        (
            "a million clients retrying",
            "run",
            format!("{lost}\n[[operations]]\ncount = 1000000\nevery = '0ms'"),
            "20,000,000",
        ),
        ("eight layers of proxies", "run", format!("{lost}\nproxy = {{ layers = 8, attempts = 10 }}"), "20,000,000"),
        ("a sweep of endless retries", "sweep", format!("{lost}\ncaller.calls = 10000"), "20,000,000"),
        ("a search too deep", "check --max-faults 12", format!("{sound}\n[[operations]]\ncount = 3"), "5,000,000"),
    ] {
        let script = format!("ulimit -v 1953125 && exec \"$0\" {command} {}", file(folder, &scenario));
        let [time] = seconds([&|| {
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, PROGRAM]);
            let message = String::from_utf8_lossy(&output(shell, 2).stderr).into_owned();
            assert!(message.contains(limit), "{what}: {message}");
        }]);
        report.hold(&format!("{what}, s"), time, Goal::AtMost(3.0));
    }
}

/// Saves a scenario, and gives its path as a shell would take it.
pub fn file(folder: &Path, text: &str) -> String {
    let path = folder.join("scenario.toml");
    std::fs::write(&path, text).expect("the folder can be written to");
    shlex::try_quote(&path.to_string_lossy()).expect("a path has no nul").into_owned()
}

fn hold_growth(report: &mut Report, [small, large]: [&str; 2], most: f64) {
    let Some((small, large)) = megabytes(small).zip(megabytes(large)) else {
        return println!("  memory is measured only on Linux");
    };
    report.note("memory of the smaller, MB", small);
    report.hold("memory of the larger, as a multiple", large / small, Goal::AtMost(most));
}
