//! `retrylab serve`, over real sockets.
#![expect(clippy::disallowed_methods, reason = "a real process is waited for in real time")]

use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::net::TcpListener;
use std::process::{Child, ChildStdout, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::support::Folder;
use crate::support::http::{self, Response};
use serde_json::{Value, json};

const TASK: &str = r#"{"title": "Water the plants"}"#;

struct Server {
    process: Child,
    /// Unread unless a test reads it, so a chatty test also shows that a full pipe stops nothing.
    lines: Option<BufReader<ChildStdout>>,
    url: String,
    #[cfg_attr(not(unix), allow(dead_code))]
    folder: Folder,
}

impl Server {
    fn start(arguments: &str) -> Self {
        let folder = Folder::new();
        let mut command = folder.command(&format!("serve --port 0 --plain {arguments}"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = process.stdout.take().map(BufReader::new);
        let mut server = Self { process, lines, url: String::new(), folder };
        server.url = server.line();
        assert!(arguments.contains("--host") || server.url.starts_with("http://127.0.0.1:"), "{}", server.url);
        server
    }

    fn line(&mut self) -> String {
        self.lines.as_mut().unwrap().lines().next().unwrap().unwrap()
    }

    fn send(&self, line: &str, key: Option<&str>, body: &str) -> Response {
        http::send(&self.url, line, key, body).unwrap()
    }

    fn send_with(&self, line: &str, header: &str, body: &str) -> Response {
        let request = http::request(line, None, body).replacen("\r\n", &format!("\r\n{header}\r\n"), 1);
        Response::read(http::open(&self.url, &request)).unwrap()
    }

    /// The status of a POST, if it is answered.
    fn post(&self, key: &str) -> Option<u16> {
        http::send(&self.url, "POST /tasks", Some(key), TASK).map(|response| response.status)
    }

    fn ledger(&self) -> Value {
        self.send("GET /_lab/ledger", None, "").json()
    }

    fn requests_and_stored(&self) -> [u64; 2] {
        let ledger = self.ledger();
        ["requests", "stored"].map(|count| ledger[count].as_u64().unwrap())
    }

    #[track_caller]
    fn wait_for(&self, requests_and_stored: [u64; 2]) {
        let deadline = Instant::now() + Duration::from_secs(30);
        while self.requests_and_stored() != requests_and_stored {
            assert!(Instant::now() < deadline, "{}", self.ledger());
            thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[track_caller]
fn assert_problem(response: &Response, status: u16, detail: &str) {
    assert_eq!((response.status, response.header("Content-Type")), (status, Some("application/problem+json")));
    assert!(response.json()["detail"].as_str().unwrap().contains(detail), "{response:?}");
}

#[test]
fn after_an_error_a_stable_key_stores_one_task_and_fresh_keys_store_two() {
    let stable = Server::start("--fault all=error-after-write");
    assert_eq!(["a", "a"].map(|key| stable.post(key)), [Some(500), Some(201)]);
    assert_eq!(stable.requests_and_stored(), [2, 1]);

    let fresh = Server::start("--fault all=error-after-write");
    assert_eq!(["a", "b"].map(|key| fresh.post(key)), [Some(500), Some(500)]);
    assert_eq!(fresh.requests_and_stored(), [2, 2]);
}

#[test]
fn a_reset_ends_the_connection_at_once_even_if_lost_messages_hang() {
    for (fault, stored) in [("reset-before-write", 0), ("reset-after-write", 1)] {
        let mut server = Server::start(&format!("--lost hang --fault 1={fault}"));
        let mut stream = http::open(&server.url, &http::request("POST /tasks", Some("a"), TASK));
        assert_eq!(stream.read(&mut [0]).unwrap_err().kind(), ErrorKind::ConnectionReset, "{fault}");
        assert_eq!(server.requests_and_stored(), [1, stored], "{fault}");
        assert_eq!((server.post("a"), server.requests_and_stored()), (Some(201), [2, 1]), "{fault}");
        while !server.line().contains("reset") {}
    }
}

#[test]
fn a_key_is_the_same_quoted_or_bare_and_its_replay_is_marked() {
    let server = Server::start("");
    let first = server.send("POST /tasks", Some(r#""a\"b""#), TASK);
    let replay = server.send("POST /tasks", Some(r#"a"b"#), &TASK.replace(": ", ":"));
    assert_eq!(first.json(), json!({"id": 1, "title": "Water the plants"}));
    assert_eq!((replay.status, &replay.body), (201, &first.body));
    assert_eq!([&first, &replay].map(|response| response.header("Idempotent-Replayed")), [None, Some("true")]);
    assert_eq!(server.ledger()["tasks"], json!([first.json()]));
}

#[test]
fn any_post_is_a_create_and_only_a_blank_task_is_invalid() {
    let server = Server::start("");
    assert_eq!(server.send("POST /v1/charges", None, "amount=5").json()["title"], "POST /v1/charges");
    assert_eq!(server.send("POST /notes", None, r#"{"title": ""}"#).status, 201);
    assert_eq!(server.send("POST /tasks", None, "").status, 201);
    assert_problem(&server.send("POST /tasks", None, r#"{"title": " "}"#), 400, "blank");
    assert_eq!(server.requests_and_stored(), [4, 3]);
}

#[test]
fn put_get_and_delete_act_on_the_record_at_their_path() {
    let server = Server::start("");
    assert_problem(&server.send("DELETE /a", None, ""), 404, "no record");
    assert_eq!(["old", "new"].map(|body| server.send("PUT /a", None, body).status), [200, 200]);
    assert_eq!(server.send("GET /a", None, "").body, "new");
    assert_eq!(server.send("GET /b", None, "").status, 404);
    assert_eq!(server.requests_and_stored(), [5, 1]);
    assert_eq!(["DELETE /a", "GET /a"].map(|line| server.send(line, None, "").status), [200, 404]);
    assert_eq!(server.requests_and_stored(), [7, 0]);
}

#[test]
fn a_task_can_be_read_and_patched_and_is_still_one_task() {
    let server = Server::start("");
    assert_eq!(["GET /tasks/1", "PATCH /tasks/1"].map(|line| server.send(line, None, "{}").status), [404, 404]);
    let task = server.send("POST /tasks", None, TASK).json();
    assert_eq!(server.send("GET /tasks/1", None, "").json(), task);

    let patched = server.send_with("PATCH /tasks/1", "If-Match: \"1\"", r#"{"done": true, "title": null}"#);
    assert_eq!((patched.json(), patched.header("Etag")), (json!({"id": 1, "done": true}), Some("\"2\"")));
    assert_eq!(server.send("GET /tasks/1", None, "").json(), patched.json());
    assert_eq!((&server.ledger()["tasks"][0], server.requests_and_stored()), (&patched.json(), [6, 1]));
    assert_problem(&server.send("PATCH /tasks/1", None, "done=1"), 400, "JSON object");
}

#[test]
fn conditions_are_held_against_the_version() {
    let server = Server::start("");
    for (line, header, status) in [
        ("PUT /a", "If-Match: *", 412),
        ("DELETE /a", "If-Match: *", 404),
        ("PUT /a", "If-None-Match: *", 200),
        ("PUT /a", "If-None-Match: *", 412),
        ("GET /a", r#"If-None-Match: "7", W/"1""#, 304),
        ("PATCH /a", r#"If-Match: W/"1""#, 412),
        ("PATCH /a", r#"If-Match: "1""#, 200),
        ("PATCH /a", r#"If-Match: "1""#, 412),
        ("GET /a", r#"If-None-Match: "1""#, 200),
        ("GET /a", r#"If-Match: "1""#, 412),
        ("DELETE /a", r#"If-Match: "1""#, 412),
        ("DELETE /a", r#"If-Match: "2""#, 200),
        ("PUT /a", "If-None-Match: *", 200),
        ("PUT /a", r#"If-Match: "1""#, 412),
    ] {
        assert_eq!(server.send_with(line, header, "{}").status, status, "{line} with {header}");
    }
    assert_eq!(server.requests_and_stored(), [14, 1]);
}

#[test]
fn of_writes_that_race_on_one_version_only_one_is_made() {
    let server = Server::start("--set store.work=300ms");
    server.send("PUT /a", None, "{}");
    let request = http::request("PATCH /a", None, "{}").replacen("\r\n", "\r\nIf-Match: \"1\"\r\n", 1);
    let streams: Vec<_> = (0..20).map(|_| http::open(&server.url, &request)).collect();
    let statuses = streams.into_iter().map(|stream| Response::read(stream).unwrap().status);
    assert_eq!(statuses.filter(|status| *status != 412).collect::<Vec<_>>(), [200]);
}

#[test]
fn refusals_are_problem_documents() {
    let server = Server::start("--fault 1=crash-before-write --fault 4=throttle --set store.receipts=claim");
    assert_eq!(server.post("a"), None);
    assert_problem(&server.send("POST /tasks", Some("a"), TASK), 409, "in progress");
    assert_problem(&server.send("POST /other", Some("a"), TASK), 422, "different request");
    let throttled = server.send("POST /tasks", None, TASK);
    assert_problem(&throttled, 429, "Retry-After");
    assert_eq!(throttled.header("Retry-After"), Some("1"));
}

#[test]
fn a_lost_message_closes_the_connection() {
    let server = Server::start("--fault 1=lose-request --fault 2=lose-reply");
    assert_eq!((server.post("a"), server.requests_and_stored()), (None, [1, 0]));
    assert_eq!((server.post("a"), server.requests_and_stored()), (None, [2, 1]));
    assert_eq!((server.post("a"), server.requests_and_stored()), (Some(201), [3, 1]));
}

#[test]
fn or_leaves_the_client_to_time_out() {
    let server = Server::start("lost-reply --lost hang");
    let mut stream = http::open(&server.url, &http::request("POST /tasks", Some("a"), TASK));
    server.wait_for([1, 1]);
    stream.set_read_timeout(Some(Duration::from_millis(300))).unwrap();
    assert!(matches!(stream.read(&mut [0]).unwrap_err().kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut));
    assert_eq!(server.post("a"), Some(201));
}

#[test]
fn a_client_that_leaves_does_not_cancel_its_write() {
    let server = Server::start("--fault 1=slow-write:200ms");
    drop(http::open(&server.url, &http::request("POST /tasks", Some("a"), TASK)));
    server.wait_for([1, 1]);
}

#[test]
fn two_hundred_requests_at_once_with_one_key_store_one_task() {
    let race = |receipts| {
        let server = Server::start(&format!("--set store.work=1s --set store.receipts={receipts}"));
        let request = http::request("POST /tasks", Some("a"), TASK);
        let streams: Vec<_> = (0..200).map(|_| http::open(&server.url, &request)).collect();
        assert!(streams.into_iter().all(|stream| matches!(Response::read(stream).unwrap().status, 201 | 409)));
        server.requests_and_stored()
    };
    assert_eq!(race("atomic"), [200, 1]);
    assert!(race("after-write")[1] > 1, "the requests did not overlap");
}

#[test]
fn a_reader_that_falls_behind_does_not_hold_the_server_up() {
    let server = Server::start("");
    for _ in 0..10 {
        let streams: Vec<_> = (0..110).map(|_| http::open(&server.url, &http::request("POST /", None, ""))).collect();
        assert!(streams.into_iter().all(|stream| Response::read(stream).unwrap().status == 201));
    }
    let ledger = server.ledger();
    assert_eq!([&ledger["stored"], &ledger["tasks"][0]["id"]], [1_100, 101]);
}

#[test]
fn bad_requests_get_clear_answers_and_the_server_lives() {
    let server = Server::start("");
    let answer = |bytes: &str| Response::read(http::open(&server.url, bytes)).unwrap();
    let stalled_head = http::open(&server.url, "POST /tasks HTTP/1.1\r\nHost");
    let stalled_body = http::open(&server.url, "POST /tasks HTTP/1.1\r\nContent-Length: 9\r\n\r\n{");

    let large = "a".repeat((1 << 20) + 1);
    assert_problem(&server.send("POST /tasks", None, &large), 413, "1 MiB");
    let chunked = format!("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n100001\r\n{large}\r\n0\r\n\r\n");
    assert_problem(&answer(&chunked), 413, "1 MiB");
    assert_problem(&server.send("POST /tasks", Some(&large[..256]), TASK), 400, "255 bytes");
    assert_problem(&server.send("POST /tasks", Some("a\r\nIdempotency-Key: b"), TASK), 400, "two different");
    assert_problem(&server.send("OPTIONS /tasks", None, TASK), 405, "POST");
    assert_problem(&server.send("POST /_lab/ledger", None, TASK), 404, "GET /_lab/ledger");
    assert_eq!(server.send("POST /tasks", Some(&large[..100_000]), TASK).status, 431);
    assert_eq!(answer("what is this?\r\n\r\n").status, 400);
    assert_eq!(Response::read(stalled_head).unwrap().status, 408);
    assert_problem(&Response::read(stalled_body).unwrap(), 408, "stalled");

    assert_eq!(server.send("POST /tasks", Some(&large[..255]), &large[1..]).status, 201);
    assert_eq!(server.requests_and_stored(), [1, 1]);
}

/// Only Linux has a second loopback address ready.
#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_another_address_when_told_to() {
    let server = Server::start("--host 127.0.0.2");
    assert!(server.url.starts_with("http://127.0.0.2:"), "{}", server.url);
    assert_eq!(server.post("one"), Some(201));
}

#[test]
fn what_cannot_work_is_refused_at_the_start() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for (arguments, cause) in [
        (format!("--port {}", taken.local_addr().unwrap().port()).as_str(), "is in use"),
        ("--port 0 --fault 2.1=lose-reply", "second request to arrive"),
        ("--port 0 --lost hung", "did you mean `hang`"),
        ("--port 0 --record -", "cannot be printed"),
        ("mine.toml --port 0 --record ./mine.toml", "is the source"),
        ("--port 0 --record nowhere/session.json", "its folder does not exist"),
    ] {
        let output = Folder::new().with("mine.toml", "").run(&format!("serve {arguments}"));
        assert!(output.status == 2 && output.stderr.contains(cause), "{output:?}");
    }
}

#[test]
fn each_step_is_told_once_and_a_title_stays_text() {
    let mut server = Server::start("--fault 1=lose-reply");
    assert!(http::send(&server.url, "POST /tasks", Some("a"), r#"{"title": "\u001b[2J"}"#).is_none());
    for part in [r"\u{1b}[2J", "no receipt for key a", "saves task 1", "reply is lost"] {
        let line = server.line();
        assert!(line.contains("#1") && line.contains(part), "{line}");
    }
    server.send("OPTIONS /", None, "");
    assert!(server.line().contains("turned away"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut server = Server::start("");
    server.lines = None;
    drop(http::open(&server.url, &http::request("POST /tasks", None, TASK)));
    assert!(server.process.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn a_recording_is_saved_on_a_signal_and_opens_with_no_verdict() {
    use rustix::process::{Pid, Signal, kill_process};

    let mut server = Server::start("--fault 1=lose-reply --record session.json");
    assert_eq!(["a", "b"].map(|key| server.post(key)), [None, Some(201)]);
    assert_eq!(server.send("PATCH /tasks/1", None, "{}").status, 200);
    assert_eq!(server.send("DELETE /never-there", None, "").status, 404);
    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
    assert!(server.process.wait().unwrap().success());

    let run = server.folder.run("run session.json --json").json();
    assert_eq!([&run["requests"], &run["stored"], &run["keys"]], [&json!(4), &json!(2), &json!(["a", "b"])]);
    assert_eq!(run.get("problems"), None);
    assert!(server.folder.run("run session.json").stdout.contains("STORED 2"));
}

#[cfg(unix)]
#[test]
fn a_recording_has_no_secret_shows_resets_and_is_not_replaced() {
    use rustix::process::{Pid, Signal, kill_process};

    const SECRET: &str = "AAHdqTcvCH1vGWJxfSeofSAs0K5PALDsaw";
    let mut server = Server::start("--fault 1=reset-before-write --fault 2=reset-after-write --record session.json");
    for _ in 0..2 {
        assert!(http::open(&server.url, &http::request("POST /tasks", None, TASK)).read(&mut [0]).is_err());
    }
    for line in ["POST /bot123456789:{}/send", "PUT /bot123456789:{}/a", "PUT /bot123456789:{}b/a"] {
        server.send(&line.replace("{}", SECRET), None, "");
    }
    kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
    assert!(server.process.wait().unwrap().success());

    let (printed, recorded) =
        (std::io::read_to_string(server.lines.take().unwrap()), server.folder.read("session.json"));
    assert!([&printed.unwrap(), &recorded].iter().all(|text| text.contains("/send") && !text.contains(SECRET)));
    assert_eq!(server.folder.run("run session.json --json").json()["stored"], 4);
    let again = server.folder.run("serve --port 0 --record session.json");
    assert!(again.status == 2 && again.stderr.contains("--force"), "{again:?}");
    assert_eq!(server.folder.read("session.json"), recorded);
}

#[cfg(unix)]
#[test]
fn no_signal_to_end_loses_the_recording() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::INT, Signal::HUP, Signal::QUIT] {
        let mut server = Server::start("--record session.json");
        assert_eq!(server.post("a"), Some(201));
        kill_process(Pid::from_child(&server.process), signal).unwrap();
        assert!(server.process.wait().unwrap().success(), "{signal:?}");
        assert_eq!(server.folder.run("run session.json --json").json()["stored"], 1);
    }
}

#[cfg(unix)]
#[test]
fn on_a_terminal_a_key_arms_a_fault_and_requests_appear_as_they_come() {
    let folder = Folder::new();
    let mut pty = crate::support::pty::Pty::start(
        crate::support::PROGRAM,
        "serve --port 0 --record session.json",
        &folder.path(""),
    );
    let screen = pty.sees("q quit").press("e").sees("next request: error-after-write").screen().contents();
    let url = screen.split_whitespace().find(|word| word.starts_with("http://")).unwrap();
    assert_eq!([0; 2].map(|_| http::send(url, "POST /tasks", None, TASK).unwrap().status), [500, 201]);

    assert_eq!(pty.sees("STORED 2").press("q").finish(), 0);
    assert!(pty.is_restored());
    assert_eq!(folder.run("run session.json --json").json()["stored"], 2);
}
