//! `retrylab proxy` with a command, which is this test program itself, started again as [`checkout`].

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;
use std::{env, fs, process, thread};

use serde_json::{Value, json};

use super::upstream::{self, Upstream};
use crate::support::{Folder, Output, http};

/// Places an order and charges for it, with three attempts at each. The words in `HABIT` say what it does wrong.
#[test]
#[ignore = "this is the command that the other tests run"]
fn checkout() {
    let Ok(habit) = env::var("HABIT") else { return };
    let has = |word: &str| habit.split(' ').any(|it| it == word);
    let [url, operation, test] =
        ["BASE_URL", "OPERATION", "TEST"].map(|it| env::var(format!("RETRYLAB_{it}")).unwrap());
    let payments = env::var("RETRYLAB_URL_PAYMENTS").unwrap_or(url.clone());
    if has("empties") {
        fs::write("rows", "").unwrap();
    }
    let rows_before = fs::read_to_string("rows").unwrap_or_default().lines().count();
    http::send(&url, "POST /graphql", None, r#"{"query": "{ cart { id } }"}"#).unwrap();
    // `key` is given the statuses so far, with 0 for a closed connection and 1 for a timeout.
    let post = |url: &str, path: &str, test: &str, attempts: usize, key: &dyn Fn(&[u16]) -> Option<String>| {
        let is_believed = |status| has(&format!("believes-{status}"));
        let is_done = |statuses: &[u16]| statuses.last().is_some_and(|it| *it == 201 || is_believed(*it));
        let mut statuses = Vec::new();
        while statuses.len() < attempts && !is_done(&statuses) {
            let body = json!({"token": has("in-body").then_some(&operation), "sum": 5 + statuses.len() * usize::from(has("adds"))}).to_string();
            let request = http::request(&format!("POST {path}"), key(&statuses).as_deref(), &body);
            let stream = http::open(url, &request.replacen("\r\n", &format!("\r\nRetrylab-Test: {test}\r\n"), 1));
            stream.set_read_timeout(has("impatient").then_some(Duration::from_secs(1))).unwrap();
            statuses.push(match stream.peek(&mut [0]) {
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => 1,
                Err(_) => 0,
                _ => http::Response::read(stream).map_or(0, |reply| reply.status),
            });
        }
        is_done(&statuses) || has("falls-through") && statuses.iter().all(|it| *it == 0)
    };
    let attempts = if has("once") {
        1
    } else if has("persistent") {
        7
    } else if has("two-tries") {
        2
    } else if has("endless") {
        100
    } else {
        3
    };
    let charge_key = |call: u32, statuses: &[u16]| match () {
        () if has("no-key") => None,
        () if has("new-keys") => Some(format!("{operation}-{}", statuses.len())),
        () if has("shared-key") => Some(operation.clone()),
        () => Some(format!("{operation}-{call}-{}", statuses.iter().filter(|it| has(&format!("renews-{it}"))).count())),
    };
    let order = |call: u32| {
        let key = if has("fixed-order") { "order-1".to_owned() } else { operation.clone() };
        post(&url, "/orders", "", attempts, &|_| {
            Some(if has("reruns") { format!("{key}-order-{call}") } else { key.clone() })
        })
    };
    let charge = |call| post(&payments, "/charges", "", attempts, &|statuses| charge_key(call, statuses));
    // What a lookup that succeeds would say.
    let is_charged = || fs::read_to_string("rows").unwrap().lines().count() > rows_before;
    let has_succeeded = match () {
        () if has("suite") => {
            ["careful", "careless"].iter().filter(|name| test.is_empty() || test == **name).all(|name| {
                writeln!(fs::File::options().append(true).create(true).open("tests").unwrap(), "{name}").unwrap();
                let renewals = |statuses: &[u16]| if *name == "careless" { statuses.len() } else { 0 };
                post(&url, "/charges", name, 3, &|statuses| {
                    Some(format!("{operation}-{}-{}", name.len(), renewals(statuses)))
                })
            })
        }
        () if has("reruns") => (0..2).any(|call| order(call) && charge(0)),
        () if has("looks-up") => (0..3).any(|_| match http::send(&url, "GET /charges", None, "") {
            Some(reply) if reply.status != 201 && !has("fails-open") => false,
            Some(reply) if reply.status == 201 && is_charged() => true,
            _ => post(&url, "/charges", "", 1, &|_| None),
        }),
        () if has("asks-once") => {
            let key = has("keyed").then(|| operation.clone());
            post(&url, "/charges", "", 1, &|_| key.clone())
                || http::send(&url, "GET /charges", None, "").is_some() && is_charged()
        }
        () if has("job") => (0..3).any(|run| {
            let key = format!("{operation}-{}", if has("charges-again") { run } else { 0 });
            let card = if has("backup-card") && run > 0 { "backup" } else { "primary" };
            let key = if has("backup-card") { format!("{key}-{card}") } else { key };
            let body = json!({"card": card, "at": if has("drifts") { run } else { 0 }}).to_string();
            let mut replies = (0..3).filter_map(|_| http::send(&url, "POST /charges", Some(&key), &body));
            let Some(charge) = replies.find(|reply| reply.status < 500) else { return false };
            if charge.status != 201 || has("fails-reruns") && run > 0 {
                process::exit(3);
            }
            let is_ordered = order(0);
            if !is_ordered && has("takes-back") {
                http::send(&url, "POST /refunds", Some(&format!("refund-{key}")), &charge.body).unwrap();
            }
            is_ordered
        }),
        () if has("batch") => (0..2).any(|run| {
            let key = |item: usize| Some(format!("{operation}-{item}-{}", if has("restarts") { run } else { 0 }));
            (1..=3).all(|item| {
                let body = json!({"item": item}).to_string();
                let mut replies = (0..2).filter_map(|_| http::send(&url, "POST /charges", key(item).as_deref(), &body));
                replies.any(|reply| reply.status == 201)
            })
        }),
        () if has("stacked") => order(0) && (0..2).any(charge),
        () if has("twice") => order(0) && charge(0) && charge(1),
        () if has("refunds") => order(0) && (charge(0) || !post(&url, "/refunds", "", 1, &|_| None)),
        () => order(0) && charge(0),
    };
    if !has_succeeded && has("blames-card") {
        println!("Your card was declined.{}", "\nA line of the summary.".repeat(500));
    }
    if !has_succeeded && !has("shrugs") {
        eprintln!("the order is not paid, with {}", env::var("SHOP_TOKEN").unwrap_or_default());
        process::exit(3);
    }
}

/// A server that adds a line to `rows` for each write. The words in its `traits` say what it does wrong.
struct Shop {
    folder: Folder,
    upstream: Upstream,
}

impl Shop {
    fn new(traits: &'static str) -> Self {
        let folder = Folder::new().with("rows", "");
        Self { upstream: Self::serve(&folder, traits), folder }
    }

    fn serve(folder: &Folder, traits: &'static str) -> Upstream {
        let (rows, ids) = (folder.path("rows"), Mutex::new(BTreeMap::new()));
        let bodies = Mutex::new(BTreeMap::new());
        Upstream::start(move |request, stream| {
            let key =
                request.lines().find(|line| !traits.contains("ignores-keys") && line.starts_with("Idempotency-Key"));
            if let Some(key) = key.filter(|_| traits.contains("compares")) {
                let body = request.lines().last().unwrap();
                if *bodies.lock().unwrap().entry(key.to_owned()).or_insert(body.to_owned()) != body {
                    let _ = write!(stream, "HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n");
                    return;
                }
            }
            let mut ids = ids.lock().unwrap();
            let next = ids.len();
            let id = *ids.entry(key.map_or(next.to_string(), String::from)).or_insert(next);
            if id == next && !request.contains("/graphql") && !request.starts_with("GET") {
                let (row, rows) = (format!("{}\n", request.lines().next().unwrap()), rows.clone());
                let write =
                    move || fs::File::options().append(true).open(rows).and_then(|mut it| it.write_all(row.as_bytes()));
                if traits.contains("late") {
                    thread::spawn(move || {
                        thread::sleep(Duration::from_millis(100));
                        write()
                    });
                } else {
                    write().unwrap();
                }
            }
            let body = match () {
                () if traits.contains("no-ids") => json!({}),
                () if traits.contains("cart") => {
                    // Each run has a cart of its own.
                    let rows = fs::read_to_string(&rows).unwrap();
                    let id = if request.contains("/charges") { "cart" } else { "order" };
                    json!({"id": format!("{id}_{}", rows.matches("/orders").count()), "items": rows.lines().count()})
                }
                () => json!({"id": format!("row_{id:x}1234567")}),
            }
            .to_string();
            let status = if traits.contains("conflicts") && id != next { "409 Conflict" } else { "201 Created" };
            let _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        })
    }

    fn drill(&self, habit: &str, flags: &str) -> Output {
        let name = if flags.contains("payments=") { "orders=" } else { "" };
        let mut command = self.folder.command(&format!("proxy --upstream {name}{} {flags} --", self.upstream.url));
        command.arg(env::current_exe().unwrap()).args([
            "proxy::drill::checkout",
            "--exact",
            "--ignored",
            "--nocapture",
        ]);
        command.env("HABIT", habit).env("SHOP_TOKEN", SECRET).output().unwrap().into()
    }
}

const COUNT: &str = "--count 'grep -c . rows'";
const SECRET: &str = "hunter2-Zq81xKw4";

/// The cause or else the result of each case that was tried.
fn results(report: &Value) -> String {
    let tried =
        report["cases"].as_array().unwrap().iter().filter(|it| it["result"] != "skipped" || it["cause"].is_string());
    tried.map(|case| case["cause"].as_str().or(case["result"].as_str()).unwrap()).collect::<Vec<_>>().join(" ")
}

/// Each row is the habit, the shop's traits, the flags, the results, and some of the report. They wait side by side.
fn expect(rows: &[(&str, &'static str, &str, &str, &str)]) {
    thread::scope(|scope| {
        for &(habit, traits, flags, expected, part) in rows {
            scope.spawn(move || {
                let flags = flags.replace("COUNT", COUNT).replace("CHARGE", "--only 'lose-reply on POST /charges'");
                let output = Shop::new(traits).drill(habit, &format!("{flags} --json"));
                let context = format!("{habit}, {traits}, {flags}: {output:?}");
                assert!(output.status < 2 && output.stdout.contains(part), "{context}");
                assert_eq!(results(&output.json()), expected, "{context}");
                let passes = expected.split(' ').all(|result| result == "pass") || flags.contains("--accept");
                assert_eq!(output.status, i32::from(!passes), "{context}");
            });
        }
    });
}

#[test]
fn each_default_fault_finds_the_bug_that_it_is_for() {
    let all = "--only 'POST /charges' --skip hold-reply,hold-request,lasting-429,bad-gateway,stalled-504,lasting-reset,outage,rejected";
    expect(&[
        ("careful", "", all, "pass pass pass pass pass pass pass pass pass pass", "The replies show a replay"),
        (
            "stacked",
            "",
            all,
            "pass pass pass pass pass duplicate duplicate duplicate pass pass duplicate pass",
            "with a new key",
        ),
        ("renews-504", "", all, "pass pass pass duplicate pass pass duplicate pass pass pass", "replaced by a 504"),
        ("renews-409", "", all, "pass pass pass pass duplicate pass pass pass pass", "The retry got 409"),
        ("believes-409", "", all, "pass pass pass pass pass pass pass lost pass", "--skip stalled-409"),
        ("once", "", all, "gave-up gave-up gave-up gave-up pass", "the order is not paid"),
        ("once", "", "CHARGE --accept gave-up", "gave-up", "skipped"),
        ("once shrugs", "", all, "lost pass pass pass lost", "was never stored"),
        ("impatient renews-1", "", "--only 'hold-reply on POST /charges'", "duplicate", "the client left after"),
        ("impatient believes-1", "", "--only 'hold-request on POST /charges'", "lost", "stayed silent"),
        ("shrugs", "", "--only 'lasting-429 on POST /charges'", "lost", "429"),
        ("impatient", "", "--only 'hold-request on POST /charges'", "pass", "accepted it once"),
        ("careful", "", "--only hold-reply --patience 2s", "not-judged not-judged", "already waited"),
        ("careful", "", "--only reset-after-write,duplicate-request", "pass pass pass pass", "reset-after-write on"),
    ]);
}

#[test]
fn no_failure_may_be_taken_for_a_success_or_for_a_refusal() {
    let on_charge = |fault: &str| format!("--only '{fault} on POST /charges'");
    let all = "--match 'POST /charges' --only bad-gateway,stalled-504,lasting-reset,outage,rejected";
    expect(&[
        ("careful", "", all, "pass pass pass pass pass", "so it rightly stopped after 3 attempts"),
        ("renews-502", "", &on_charge("bad-gateway"), "duplicate", "replaced by a 502"),
        ("believes-504", "", &on_charge("stalled-504"), "lost", "answered 504 before the write"),
        ("believes-500", "", &on_charge("outage"), "lost", "answered 500 before the write"),
        ("believes-400", "", &on_charge("rejected"), "lost", "answered 400 before the write"),
        ("falls-through", "", &on_charge("lasting-reset"), "lost", "was reset"),
        ("endless", "", &on_charge("outage"), "no-backoff", "after 50 attempts"),
        ("adds", "", &on_charge("lose-request"), "wrong-retry", "a different `sum`"),
        ("blames-card", "", &on_charge("lasting-loss"), "not-judged", "declined"),
        ("careful", "", &on_charge("lasting-loss"), "pass", "The write was stored, so"),
        ("adds new-keys", "", &on_charge("lasting-loss"), "duplicate", "a new key and a different `sum`"),
        ("blames-card", "", &on_charge("rejected"), "pass", "reported the refusal"),
        ("job takes-back charges-again", "", "--only 'lasting-409 on POST /orders'", "false-failure", "it remains"),
    ]);
}

#[test]
fn a_client_may_stop_where_it_cannot_know_that_a_retry_is_safe() {
    expect(&[
        ("asks-once", "", "--only lose-request,lose-reply", "pass pass", "no key that makes a retry safe"),
        ("asks-once keyed", "", "--only lose-request", "gave-up", "did not send it again"),
        ("two-tries", "", "--only 'in-progress on POST /charges'", "gave-up", "The retry got 409"),
    ]);
}

#[test]
fn the_last_of_like_writes_shows_a_batch_that_starts_again() {
    expect(&[
        ("batch", "", "--only lasting-503", "pass pass", "lasting-503 on the last POST /charges"),
        ("batch restarts", "", "--only lasting-503", "pass duplicate", "with a new key"),
    ]);
}

#[test]
fn a_409_is_not_doubted_where_the_upstream_means_that_the_write_is_done() {
    let flags = "--match 'POST /charges' --only lose-reply,stalled-409";
    expect(&[("believes-409", "conflicts", flags, "pass", "Not every write got stalled-409.")]);
}

#[test]
fn an_outer_retry_is_tried_after_the_upstream_has_recovered() {
    let charge = "--only 'lasting-loss on POST /charges,temporary-loss on POST /charges'";
    let order = "--only 'lasting-503 on POST /orders,temporary-503 on POST /orders'";
    expect(&[
        ("job", "compares", charge, "pass pass", "It succeeded after 9 attempts"),
        ("job", "compares", order, "pass pass", "It succeeded after 7 attempts"),
        ("job drifts", "compares", charge, "pass wrong-retry", "a different `at`. The upstream answered 400"),
        ("job drifts", "", charge, "pass pass", "It succeeded after 7 attempts"),
        ("job fails-reruns", "", charge, "pass gave-up", "and then the fault ended"),
        ("job takes-back", "", order, "pass lost", "took back POST /charges with POST /refunds"),
        ("job takes-back", "", "--only 'temporary-503 on POST /orders'", "lost", "only a replay"),
        ("job takes-back charges-again", "", order, "pass pass", "It succeeded after 7 attempts"),
        ("job backup-card", "", "--only 'lasting-loss on POST /charges'", "duplicate", "Send a different one only"),
        ("careful", "", charge, "pass", "Not every write got temporary-loss."),
    ]);
}

#[test]
fn a_failed_lookup_must_not_be_taken_for_not_found() {
    let (both, counted) = ("--only lose-reply,failed-lookup", "--only lose-reply,failed-lookup COUNT");
    expect(&[
        ("looks-up", "", both, "pass pass", "The command also sent GET /charges"),
        ("looks-up fails-open", "", both, "pass duplicate", "Then 1 read got 503"),
        ("looks-up fails-open", "no-ids", counted, "pass duplicate", "A lookup that fails"),
        ("looks-up fails-open", "", "--match 'POST /charges' --only failed-lookup", "duplicate", "two ids"),
        ("careful", "", both, "pass pass", "Not every write got failed-lookup."),
    ]);
}

#[test]
fn a_client_that_makes_no_lookup_is_not_run_again_for_one() {
    let shop = Shop::new("");
    shop.drill("careful", "--only lose-reply,failed-lookup");
    // Twice with no fault, and once for each write.
    assert_eq!(shop.folder.read("rows").matches("/orders").count(), 4);
}

#[test]
fn a_read_that_match_names_is_not_an_effect() {
    let flags = "--match 'GET /charges' --match 'POST /charges' --only lose-reply,error-before-write,lasting-503";
    expect(&[
        ("looks-up fails-open", "", flags, "pass pass pass pass pass pass", "It is a read"),
        ("looks-up", "", &format!("{flags} COUNT"), "pass pass pass pass pass pass", "It is a read"),
    ]);
}

#[test]
fn the_timeline_shows_the_duplicate_and_agrees_with_the_words() {
    for (habit, fault, parts) in [
        (
            "persistent stacked",
            "lasting-loss",
            ["Requests 1, 2, 3, 4, 8 and 9 of its 12", "#9 POST /charges with key", "STORED 2"],
        ),
        ("looks-up fails-open", "failed-lookup", ["GET /charges, answered 201", "#2 GET /charges", "STORED 2"]),
        ("new-keys", "lasting-loss", ["have 3 ids", "STORED 3", "✕ duplicate"]),
        ("once shrugs", "lasting-503", ["POST /charges: lost", "STORED 0", "intended 1"]),
    ] {
        let text = Shop::new("").drill(habit, &format!("--only '{fault} on POST /charges'")).stdout.replace('\n', " ");
        assert!(parts.iter().all(|it| text.contains(it)) && !text.contains("false-success"), "{text}");
    }
}

#[test]
fn only_evidence_clears_a_repeat() {
    expect(&[
        ("careful", "ignores-keys", "CHARGE", "duplicate", "does not honour this key"),
        ("careful", "no-ids", "CHARGE", "not-judged", "never assumes"),
        ("careful", "cart ignores-keys", "CHARGE", "not-judged", "never assumes"),
        ("careful", "cart", "CHARGE", "pass", "The replies show a replay"),
        ("careful", "no-ids late", "CHARGE COUNT", "pass", "The count shows no duplicate"),
        ("careful", "no-ids ignores-keys late", "CHARGE COUNT", "duplicate", "rose by 3"),
        ("no-key", "no-ids", "CHARGE", "at-risk", "with no key"),
        ("no-key", "no-ids", "CHARGE --count 'grep -c orders rows'", "at-risk", "does not show it either"),
        ("no-key in-body", "no-ids", "CHARGE", "at-risk", "--key body:/token"),
        ("no-key in-body", "no-ids", "CHARGE --key body:/token", "not-judged", "the same key"),
        ("no-key empties", "no-ids", "CHARGE COUNT", "duplicate", "rose by 3"),
        ("refunds", "", "COUNT --only 'lasting-loss on POST /charges'", "pass", "rightly stopped"),
    ]);
}

#[test]
fn what_is_wrong_with_no_fault_is_reported() {
    expect(&[
        ("twice no-key", "", "--only no-fault", "duplicate", "two ids"),
        ("shared-key", "", "--only no-fault", "lost", "had the key of an earlier"),
        ("twice", "", "--only no-fault,lose-reply", "pass pass pass", "replay"),
        ("careful", "", "--fault 3=lose-reply", "not-judged", "No fault was made"),
    ]);
}

#[test]
fn a_failure_is_explained_without_secrets_and_its_command_replays_it() {
    let shop = Shop::new("");
    let output =
        shop.drill("no-key once", "--only lose-reply --junit a.xml --count 'env PASSWORD=s3cr3t-pw grep -c . rows'");
    for part in
        ["will take about", "FAIL        lose-reply on POST /charges", "transport", "is not paid", "retrylab learn"]
    {
        assert!(output.stdout.replace('\n', " ").contains(part), "{part} is not in:\n{}", output.stdout);
    }
    for text in [output.stdout, shop.folder.read("a.xml")] {
        assert!(![SECRET, "s3cr3t", "STORED ?", "Passed"].iter().any(|it| text.contains(it)), "{text}");
    }

    let report = shop.drill("no-key", "--only lose-reply --json").json();
    let case = report["cases"].as_array().unwrap().iter().find(|case| case["result"] == "fail").unwrap();
    assert_eq!(json!([case["request"], case["fault"], case["exit"]]), json!(["POST /charges", "lose-reply", 0]));
    let arguments = case["replay"].as_str().unwrap().replacen("retrylab proxy", "proxy --json", 1);
    let replay = Output::from(shop.folder.command(&arguments).env("HABIT", "no-key").output().unwrap());
    assert_eq!(results(&replay.json()), "duplicate");
}

#[test]
fn a_fault_on_one_upstream_shows_a_duplicate_on_another_and_becomes_a_picture() {
    let shop = Shop::new("");
    let payments = Shop::serve(&shop.folder, "");
    let flags = format!(
        "--upstream payments={} --count orders='grep -c orders rows' --only 'lose-request on POST /charges' \
         --record a.json --scenario a.toml",
        payments.url
    );
    let output = shop.drill("reruns once", &flags);
    assert!(output.stdout.replace('\n', " ").contains("sent orders POST /orders again"), "{output:?}");

    let text = shop.folder.run("run a.json").stdout;
    assert!(["ORDERS", "PAYMENTS", "STORED 2", "duplicate", "intended 1"].iter().all(|it| text.contains(it)), "{text}");
    assert_eq!(shop.folder.run("run a.toml --json").json()["standing"], json!({"orders": 2, "charges": 1}));
    let fixed = shop.folder.run("run a.toml --json --set client.key=per-operation").json();
    assert_eq!(fixed["problems"], json!({}));

    let again = shop.drill("reruns once", &flags);
    assert!(again.status == 2 && again.stderr.contains("--force"), "{again:?}");
}

#[test]
fn the_nearest_scenario_has_the_same_problem() {
    thread::scope(|scope| {
        for (habit, traits, fault, problem) in [
            ("no-key", "", "lose-reply", "duplicate"),
            ("new-keys", "", "error-after-write", "duplicate"),
            ("renews-504", "", "gateway-timeout", "duplicate"),
            ("renews-409", "", "in-progress", "duplicate"),
            ("impatient renews-1", "", "hold-reply", "duplicate"),
            ("stacked", "", "lasting-loss", "duplicate"),
            ("stacked", "", "lasting-504", "duplicate"),
            ("careful", "ignores-keys", "lose-reply", "duplicate"),
            ("once shrugs", "", "lasting-503", "false-success"),
            ("once", "", "lose-reply", "unfinished"),
        ] {
            scope.spawn(move || {
                let shop = Shop::new(traits);
                assert_eq!(
                    shop.drill(habit, &format!("--only '{fault} on POST /charges' --scenario a.toml")).status,
                    1
                );
                let run = shop.folder.run("run a.toml --json");
                let context = format!("{habit}, {fault}: {run:?}\n{}", shop.folder.read("a.toml"));
                assert!(run.stderr.is_empty() && run.json()["problems"][problem] == 1, "{context}");
                if problem == "duplicate" && traits.is_empty() {
                    let fixed = shop.folder.run("run a.toml --json --set client.key=per-operation").json();
                    assert_eq!(fixed["problems"], json!({}), "{context}");
                }
            });
        }
    });
}

#[test]
fn named_tests_are_run_alone() {
    let shop = Shop::new("");
    let report = shop.drill("suite", "--only lose-reply --json").json();
    let failed = report["cases"].as_array().unwrap().iter().find(|case| case["result"] == "fail").unwrap();
    assert_eq!(
        (&*results(&report), &failed["name"]),
        ("pass duplicate", &json!("lose-reply on POST /charges in careless"))
    );
    // Twice in the suite, once alone with no fault, and once with the fault.
    assert_eq!(shop.folder.read("tests").matches("careful").count(), 4);
}

#[test]
fn what_would_make_the_results_meaningless_is_an_error_that_names_it() {
    let shop = Shop::new("");
    let (down, _socket) = upstream::down();
    let (slow, refusing) = (Upstream::start(|_, _| ()), Upstream::answering("401 Unauthorized"));
    let elsewhere = |upstream: Upstream, flags| Shop { folder: Folder::new(), upstream }.drill("careful", flags);
    let mut unreachable = Upstream::answering("200 OK");
    unreachable.url = down;
    for (output, cause) in [
        (shop.folder.run(&format!("proxy --upstream {} -- true", shop.upstream.url)), "sent nothing through the proxy"),
        (shop.drill("careful", "--match 'POST /refunds'"), "no write that fits --match"),
        (shop.drill("careful", "--only lose-replies"), "lose-reply"),
        (shop.drill("once shrugs", "--only 'in-progress on POST /charges'"), "no case was left"),
        (shop.drill("careful", "--count 'echo five'"), "only a whole number"),
        (shop.drill("no-key fixed-order", COUNT), "take keys and ids from RETRYLAB_OPERATION"),
        (elsewhere(unreachable, ""), "cannot reach the upstream"),
        (elsewhere(slow, "--patience 100ms"), "did not answer within 100 ms"),
        (elsewhere(refusing, ""), "with no fault at all, the command exited with 3. The upstream "),
    ] {
        assert!(output.status == 2 && output.stderr.contains(cause), "{cause}: {output:?}");
    }
}
