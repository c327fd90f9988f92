//! Inputs at their usual size and at ten times it: the cost should grow no faster than they do.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::measure::{megabytes, run, seconds};
use crate::report::{Goal, Report};

/// Ten times the input, with room for caches and noise. A quadratic cost would be 100.
const LINEAR: Goal = Goal::AtMost(20.0);

pub fn measure(report: &mut Report) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let file = |name: &str, contents: String| {
        let path = folder.path().join(name);
        fs::write(&path, contents).expect("the folder can be written in");
        quoted(&path)
    };
    println!("Ten times the input");
    let cases = [
        ("run, on 5,000 live requests", "run", [5_000, 50_000].map(|n| file(&format!("{n}.json"), recording(n, 1)))),
        (
            "the same, all in flight at once",
            "run",
            [5_000, 50_000].map(|n| file(&format!("{n}-at-once.json"), recording(n, n))),
        ),
        (
            "reading a lesson of 3,000 steps",
            "lessons list",
            [3_000, 30_000].map(|n| file(&format!("{n}.md"), lesson(n))),
        ),
    ];
    for (what, command, [usual, large]) in cases {
        let [usual, large] = seconds([&|| run(&format!("{command} {usual}")), &|| run(&format!("{command} {large}"))]);
        report.note(&format!("{what}, s"), usual);
        report.hold("  times as long for ten times as many", large / usual, LINEAR);
    }
    let crowd = |key: &str| format!("client.key = 'per-operation'\n[[operations]]\ncount = 100000\nkey = '{key}'");
    let [short, long] = [1, 20_000].map(|length| file(&format!("key-{length}.toml"), crowd(&"k".repeat(length))));
    if let [Some(short), Some(long)] = [short, long].map(|file| megabytes(&format!("run {file} --json"))) {
        report.hold("memory for a 20,000-character key, beside one of 1", long / short, Goal::AtMost(1.5));
    }
}

fn quoted(path: &Path) -> String {
    shlex::try_quote(&path.to_string_lossy()).expect("a path has no NUL").into_owned()
}

/// A live recording of so many POSTs, sent in bursts that arrive in the opposite order.
fn recording(requests: u64, burst: u64) -> String {
    let mut events = Vec::new();
    let mut add = |operation: u64, lane: &str, mut event: Value| {
        let place = [("at_us", events.len() as u64 * 1_000), ("operation", operation), ("request", 1)];
        place.into_iter().for_each(|(name, value)| event[name] = value.into());
        event["lane"] = lane.into();
        events.push(event);
    };
    for first in (1..=requests).step_by(burst as usize) {
        for operation in first..first + burst {
            let message = json!({"type": "write", "key": null});
            let departure = json!({
                "event": "departed", "call": 1, "sender": "client", "message": message, "fault": null, "trip_us": 0
            });
            add(operation, "transport", departure);
        }
        for operation in (first..first + burst).rev() {
            let effect = json!({"type": "created", "id": operation});
            add(operation, "store", json!({"event": "arrived"}));
            add(operation, "store", json!({"event": "wrote", "effect": effect, "stale": false}));
        }
    }
    let scenario: Vec<_> = (0..requests).map(|_| "[[operations]]").collect();
    let side =
        json!({"basis": "live", "scenario": scenario, "keys": [], "events": events, "verdict": {"writes": requests}});
    format!(r#"{{"retrylab": "trace", "format": 1, "a": {side}}}"#)
}

fn lesson(steps: usize) -> String {
    let steps: String = (0..steps).map(|step| format!("## Step {step}\n\nText.\n\n")).collect();
    format!("# Long\n\n```toml lesson\nid = \"long\"\n```\n\n{steps}")
}
