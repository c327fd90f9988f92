use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::base::input::Document;
use crate::engine::scenario::{Count, Scenario, Span, strategy};
use crate::engine::trace::Trace;
use crate::render::screen::tables::table_lines;
use crate::view::TimelineView;

const CHECKOUT: &str = "services = { stock.noun = 'hold', payments.noun = 'charge' }
    steps = [{ name = 'reserve', service = 'stock', undo = 'release' }, { name = 'charge', service = 'payments', undo = 'refund' }]";

fn run(file: &str) -> Arc<Trace> {
    Arc::new(Trace::simulate(Scenario::parse(&Document::new("test", file)).unwrap()).unwrap())
}

/// The tables in words, so many milliseconds into the run.
fn tables_at(file: &str, millis: u64) -> String {
    let view = TimelineView::of(run(file));
    let tables = view.tables(Side::A, view.clock().at(Time::ZERO + Span::from_millis(millis)));
    tables.iter().map(|table| table.in_words().to_string()).collect::<Vec<_>>().join(" ")
}

fn result(file: &str) -> String {
    let view = TimelineView::of(run(file));
    let score = view.score(Side::A, view.clock().end());
    format!("{} | {} | {}", score.summary().headline, score.judgement, score.account().within(80))
}

#[test]
fn a_message_is_in_flight_then_waits_and_its_duplicate_is_dropped() {
    let file = "caller = { calls = 2, ack = 'after' }
        client.key = 'per-operation'
        operations = [{ title = 'Bill' }]
        script = [{ request = 1, fault = 'crash-client' }]";
    assert_eq!(tables_at(file, 400), "queue: Bill, delivery 1 of 2 (no ack, again in 600 ms). tasks: task 1.");
    assert_eq!(tables_at(file, 1_000), "queue: Bill, delivery 2 of 2 (in flight). tasks: task 1.");
    assert_eq!(
        tables_at(file, 9_000),
        "queue: Bill, delivery 2 of 2 (acked). tasks: task 1; delivery 2 (dropped as a duplicate)."
    );
}

#[test]
fn only_a_checkpoint_keeps_the_valid_messages_of_a_batch_out_of_the_dead_letter_queue() {
    let dead_letters = |checkpoint| {
        let file = format!(
            "caller = {{ calls = 2, dead-letter = true }}
            steps = [{{ name = 'ann' }}, {{ name = 'bob' }}]
            workflow = {{ on-failure = 'continue', checkpoint = {checkpoint} }}
            script = [{{ step = 'bob', fault = 'reject' }}]"
        );
        tables_at(&file, 9_000).split(". ").nth(1).unwrap().to_owned()
    };
    assert_eq!(dead_letters(false), "dead-letter queue: ann, delivery 2 of 2; bob, delivery 2 of 2");
    assert_eq!(dead_letters(true), "dead-letter queue: bob, delivery 2 of 2");
}

#[test]
fn a_second_call_waits_for_the_transaction_that_has_its_key() {
    let file = "client.key = 'per-operation'\noperations = [{ again = ['5ms'] }]";
    assert_eq!(
        tables_at(file, 25),
        "receipts: key-1, claimed by call 1 (not committed); call 2, waits for call 1 (409). \
         tasks: task, by call 1 (not committed)."
    );
    assert_eq!(
        tables_at(file, 9_000),
        "receipts: key-1, 201, task 1 (replayed); call 2, got 409 during call 1. tasks: task 1; call 2 (dropped as a duplicate)."
    );
}

#[test]
fn a_tombstone_blocks_the_charge_that_comes_after_its_refund() {
    let late = |fencing| {
        let file = format!(
            "{CHECKOUT}\nclient.attempts = 1\nworkflow.undo = 'tried'\nstore.fencing = {fencing}
            script = [{{ step = 'charge', fault = 'delay-request' }}]"
        );
        tables_at(&file, 9_000).split_once("payments: ").unwrap().1.to_owned()
    };
    assert_eq!(late(false), "refund (found nothing); charge 1 (came after the refund).");
    assert_eq!(late(true), "tombstone (saved by refund); late charge (blocked).");
}

#[test]
fn a_workflow_is_scored_by_what_the_customer_has() {
    let struck = |fault: &str, more: &str| {
        result(&format!("{CHECKOUT}\n{more}\nscript = [{{ step = 'charge', request = 1, fault = '{fault}' }}]"))
    };
    assert_eq!(
        struck("crash-client", "caller.calls = 2"),
        "2 holds, 2 charges | ✕ duplicate | client says: unknown, done"
    );
    let undoing = "client.attempts = 1\nworkflow.undo = 'tried'";
    assert_eq!(struck("reject", undoing), "no hold, no charge | ✓ rejected cleanly | client says: failed");
    assert_eq!(struck("lose-reply", undoing), "no hold, no charge | failed cleanly | client says: failed");
}

#[test]
fn a_plain_run_shows_its_receipts_and_tasks_and_a_replay_to_the_wrong_operation() {
    assert_eq!(
        tables_at("script = [{ request = 1, fault = 'lose-reply' }]", 9_000),
        "receipts: key-1, 201, task 1 (replayed). tasks: task 1, Water the plants."
    );
    assert_eq!(
        tables_at("client.key = 'per-content'\noperations = [{ title = 'Tea', count = 2 }]", 9_000),
        "receipts: key-1, 201, task 1 (replayed to 2nd). tasks: task 1, for 1st Tea; no task, for 2nd Tea (but success was replayed)."
    );
    let update = "operations = [{ kind = 'update', again = ['1s'] }]\nclient.key = 'none'";
    assert_eq!(result(update), "APPLIED 2 | ✕ duplicate | intended 1  client says: done, done");
    assert!(result("operations = [{ kind = 'read' }]").starts_with("DONE 1 |"));
}

#[test]
fn a_failure_that_did_no_harm_says_what_sort_it_was() {
    let blank = "operations = [{ title = '' }]\nclient.retry-on = ";
    assert!(result(&format!("{blank}['other-4xx']")).contains("| 2 useless retries |"));
    assert!(result(&format!("{blank}['timeout']")).contains("| ✓ correctly rejected |"));
    assert!(result("faults.lose-reply = '100%'").contains("| applied, unconfirmed |"));
    assert!(result("faults.lose-request = '100%'").contains("| ✕ unfinished |"));
}

#[test]
fn the_breaker_opens_tries_and_closes_and_the_bucket_drains() {
    let file = "operations = [{ count = 4, every = '1s' }]
        client = { attempts = 2, delay = '10ms', budget = 0.5, breaker = 2, breaker-wait = '1500ms' }
        outage.lasts = '500ms'";
    let breaker =
        |millis| tables_at(file, millis).split_once("breaker (").unwrap().1.split(')').next().unwrap().to_owned();
    assert_eq!([50, 1_090, 2_010, 2_100].map(breaker), ["closed", "open, 500 ms left", "half-open", "closed"]);
    assert!(tables_at(file, 500).contains("retry tokens, 9 of 10"));
}

#[test]
fn a_failed_trial_opens_the_breaker_again() {
    let file = "operations = [{ count = 100, every = '100ms' }]
        client = { attempts = 1, breaker = 2, breaker-wait = '3s' }
        outage = { at = '1s', lasts = '4s' }";
    let crowd = Crowd::new(Sides::one(run(file)));
    let (end, charts) = (crowd.clock().steps(), crowd.charts(crowd.clock().steps(), 40));
    let chart = charts.a.iter().find(|chart| chart.name == "breaker").unwrap();
    let mut states: Vec<_> =
        chart.bars.iter().map(|bar| chart.layers[bar.iter().position(|it| *it > 0.0).unwrap()].1).collect();
    states.dedup();
    assert_eq!(states, ["closed", "open", "half-open", "open", "half-open", "closed"]);
    assert!(charts.a[0].layers[2].1 == "not sent" && charts.a[0].bars[8] == [0.0, 0.0, 10.0]);
    assert!(crowd.charts(end / 2, 40).a.iter().all(|chart| chart.bars[21..].iter().all(|bar| *bar == [0.0; 3])));
}

#[test]
fn at_any_width_the_breaker_is_seen_open_before_it_is_half_open() {
    let file = "operations = [{ count = 300, every = '100ms' }]
        client = { attempts = 1, breaker = 2, breaker-wait = '2s' }
        outage = { at = '10s', lasts = '1s' }";
    let crowd = Crowd::new(Sides::one(run(file)));
    for bars in 3..60 {
        let charts = crowd.charts(crowd.clock().steps(), bars);
        let chart = charts.a.iter().find(|chart| chart.name == "breaker").unwrap();
        assert_eq!(chart.bars.iter().find(|[.., closed]| *closed == 0.0), Some(&[1.0, 0.0, 0.0]), "{bars} bars");
    }
}

#[test]
fn the_replies_right_of_the_timeout_are_the_ones_that_timed_out() {
    let trace = run("operations = [{ kind = 'read', count = 200, every = '10ms' }]
        client = { timeout = '50ms', backoff = 'none' }
        transport.spread = '8ms'");
    let crowd = Crowd::new(Sides::one(Arc::clone(&trace)));
    let (series, end) = (crowd.side(Side::A), crowd.clock().steps());
    let (requests, done) = (trace.counts()[Count::Requests] as f64, series.standing(end).done as f64);
    for bars in [7, 36, 100] {
        let chart = crowd.charts(end, bars).a.remove(0);
        let (left, right) = chart.bars.split_at(chart.marker.unwrap().bar);
        let totals = |bars: &[Bar]| [0, 1].map(|layer| bars.iter().map(|bar| bar[layer]).sum::<f64>());
        assert_eq!([totals(left), totals(right)], [[done, 0.0], [0.0, requests - done]]);
    }
    assert_eq!(series.summary(end).headline, format!("DONE {done}"));
}

#[test]
fn a_percentile_is_the_sample_of_that_rank() {
    let crowd = Crowd::new(Sides::one(run("operations = [{ count = 20, every = '100ms' }]
        script = [{ operation = 3, request = 1, fault = 'lose-request' }]")));
    let of = |percent| crowd.side(Side::A).latencies().successes.percentile(crowd.clock().steps(), percent);
    assert_eq!([50, 95, 96].map(of), [50, 50, 350].map(|millis| Some(Span::from_millis(millis))));
}

proptest! {
    #![proptest_config(strategy::seeded(64))]

    #[test]
    fn tables_keep_within_their_room(scenario in strategy::any_scenario(), step in 0..40usize, columns in 0..100usize, room in 0..14usize) {
        let view = TimelineView::of(Arc::new(Trace::simulate(scenario).unwrap()));
        let lines = table_lines(&view.tables(Side::A, view.clock().after(step)), columns, room);
        prop_assert!(lines.len() <= room && lines.iter().all(|line| line.width() <= columns), "{lines:?}");
    }

    #[test]
    fn both_sides_have_the_same_charts(a in strategy::scenario(), b in strategy::scenario(), bars in 1..90usize) {
        let crowd = Crowd::new(Sides::two(a, b).map(|scenario| Arc::new(Trace::simulate(scenario).unwrap())));
        let charts = crowd.charts(crowd.clock().steps() / 2, bars);
        let scales = charts.map(|charts| Vec::from_iter(charts.iter().map(|chart| (chart.size, chart.peak, chart.bars.len()))));
        prop_assert_eq!(Some(scales.a), scales.b);
    }
}
