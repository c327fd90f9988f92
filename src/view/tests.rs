use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::base::text::phrase::Phrase;
use crate::base::text::wrap;
use crate::engine::analysis::Reconciliation;
use crate::engine::scenario::{Assignment, Count, Scenario, ScriptLine, Side, Sides, Span, builtin, strategy};
use crate::engine::trace::Trace;
use crate::render::screen::{TimelineLines, narrowest, transcript};

fn show(sides: Sides<Scenario>, perspective: Perspective) -> RunView {
    RunView::new(sides.map(|scenario| Arc::new(Trace::simulate(scenario).unwrap())), perspective)
}

fn timelines(file: &str, perspective: Perspective) -> TimelineView {
    let scenario = Scenario::parse(&crate::base::input::Document::new("test", file)).unwrap();
    TimelineView::new(Sides::one(Arc::new(Trace::simulate(scenario).unwrap())), perspective)
}

fn text(lines: &[Phrase]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn the_lost_reply_reads_as_a_story() {
    insta::assert_snapshot!(text(&transcript(&show(builtin::DEMO.sides(), Perspective::Whole))));
}

#[test]
fn through_the_clients_eye_a_lost_request_and_a_lost_reply_look_alike() {
    let seen = |fault: &str, perspective| {
        let file = format!("client.attempts = 1\nscript = [{{ request = 1, fault = '{fault}' }}]");
        text(&transcript(&RunView::Timelines(Box::new(timelines(&file, perspective)))))
    };
    assert_eq!(seen("lose-request", Perspective::Client), seen("lose-reply", Perspective::Client));
    assert_ne!(seen("lose-request", Perspective::Whole), seen("lose-reply", Perspective::Whole));
}

#[test]
fn a_reconciliation_job_trades_misses_for_accusations() {
    let file = "client.key = 'none'
        operations = [{ at = '0s' }, { at = '1m' }, { title = 'Feed the cat', at = '2m', again = ['1h'] }]
        script = [{ operation = 1, request = 1, fault = 'lose-reply' }]";
    let reconcile = |file: &str, seconds| {
        let view = timelines(file, Perspective::Whole);
        let side_view = view.side(Side::A);
        let Reconciliation { caught, missed, accused } =
            side_view.stored_tasks(side_view.beats().len()).reconcile(Span::from_secs(seconds));
        (caught, missed, accused)
    };
    assert_eq!(reconcile(file, 1), (1, 1, 0));
    assert_eq!(reconcile(file, 7_200), (2, 0, 1));
    assert_eq!(reconcile(&format!("client.reword = 'per-attempt'\n{file}"), 7_200), (0, 2, 0));
}

#[test]
fn a_crowds_series_add_up_to_its_verdict() {
    let RunView::Crowd(crowd) = show(builtin::named("herd").unwrap().sides(), Perspective::Whole) else {
        panic!("not a crowd")
    };
    let end = crowd.clock().steps();
    assert_eq!(crowd.sides().as_ref().map(|series| series.standing(end).stored), Sides::two(20, 60));
    for series in crowd.sides().values() {
        assert_eq!(series.bins().iter().map(Bin::requests).sum::<u64>(), series.standing(end).requests);
    }
    let series = crowd.side(Side::A);
    let most = series.bins().iter().map(|bin| crowd.request_rate(series, bin, bin.requests())).fold(0.0, f64::max);
    for width in [1, 7, 36, 500] {
        let bars = crowd.charts(end, width).a.remove(0).bars;
        assert_eq!((bars.len(), bars.iter().map(|bar| bar[0] + bar[1]).fold(0.0, f64::max)), (width, most));
    }
}

#[test]
fn steady_load_is_charted_at_its_true_rate() {
    let file = "operations = [{ count = 5600, every = '3.571ms' }]
        client = { key = 'none', attempts = 2, timeout = '1s', backoff = 'none' }
        store.workers = 3
        faults.lose-reply = '10%'";
    let scenario = Scenario::parse(&crate::base::input::Document::new("test", file)).unwrap();
    let crowd = Crowd::new(Sides::one(Arc::new(Trace::simulate(scenario).unwrap())));
    let series = crowd.side(Side::A);
    let while_arriving = &series.bins()[..series.bins().iter().rposition(|bin| bin.first_requests > 0).unwrap()];
    assert!(while_arriving.iter().any(|bin| bin.burst > 3), "some moment is over the capacity");
    for bin in while_arriving {
        let first = crowd.request_rate(series, bin, bin.first_requests);
        assert!((first - 280.0).abs() <= 5.0, "{first}");
        assert_eq!(crowd.request_rate(series, bin, bin.retries), crowd.rate(bin.retries));
    }
}

#[test]
fn a_burst_is_not_averaged_away() {
    let mut herd = builtin::named("herd").unwrap().scenario();
    herd.set(&Assignment::parse("client.delay=5s").unwrap());
    let crowd = Crowd::new(Sides::one(Arc::new(Trace::simulate(herd).unwrap())));
    let (series, first) = (crowd.side(Side::A), &crowd.side(Side::A).bins()[0]);
    assert!(crowd.rate(60) < series.capacity().unwrap());
    assert_eq!(crowd.request_rate(series, first, first.first_requests), 6000.0);
}

#[test]
fn operations_with_one_title_are_numbered_among_themselves() {
    let names = |titles: &str| {
        let operations: Vec<_> = titles.split('|').map(|title| format!("{{ title = '{title}' }}")).collect();
        let view = timelines(&format!("operations = [{}]", operations.join(", ")), Perspective::Whole);
        let side = view.side(Side::A);
        let titles = side.operations().iter().filter_map(|operation| side.title(*operation));
        titles.map(|title| format!("{} = {}", title.full, title.brief)).collect::<Vec<_>>()
    };
    assert_eq!(names("Pots, $30|Coffee|Coffee"), ["Pots, $30 = Pots", "1st Coffee = 1st", "2nd Coffee = 2nd"]);
    assert_eq!(names("Tea|Bun|Tea|Bun"), ["1st Tea = #1", "1st Bun = #2", "2nd Tea = #3", "2nd Bun = #4"]);
}

#[test]
fn a_workflow_ends_with_what_the_customer_got() {
    let view = TimelineView::of(Arc::new(Trace::simulate(builtin::named("checkout").unwrap().scenario()).unwrap()));
    let verdict = view.narration(Side::A, view.clock().steps()).unwrap().brief();
    assert_eq!(
        verdict,
        "The result is 2 holds, 2 charges and 1 parcel. A step of “Order 1042” was done more than once."
    );
}

#[test]
fn a_part_of_a_crowd_has_only_its_own_problems() {
    let whole = Trace::simulate(builtin::named("herd").unwrap().scenario()).unwrap();
    let crowd = Crowd::new(Sides::one(Arc::new(whole.only(|operation| operation.index() < 25))));
    assert_eq!(crowd.side(Side::A).judgement(crowd.clock().steps()).1.to_string(), "✕ 5 unfinished");
}

#[test]
fn crowds_part_at_their_first_difference_even_if_no_chart_shows_it() {
    let a = builtin::named("herd").unwrap().scenario();
    let mut b = a.clone();
    assert_eq!(show(Sides::two(a.clone(), b.clone()), Perspective::Whole).parting(), None);
    b.set(&Assignment::parse("client.key=none").unwrap());
    assert_eq!(show(Sides::two(a, b), Perspective::Whole).parting(), Some(1));
}

#[test]
fn the_code_shows_the_longest_wait_only_where_it_can_apply() {
    let code = |attempts| {
        let file = format!("[client]\nbackoff = 'exponential'\nmax-delay = '400ms'\nattempts = {attempts}");
        let view = timelines(&file, Perspective::Whole);
        let listing = Listing::new(Program::Client, view.side(Side::A).scenario());
        text(&listing.lines().cloned().collect::<Vec<_>>())
    };
    assert!(code(4).contains("wait(0.1 * 2**attempt, reply)"));
    assert!(code(5).contains("wait(min(0.4, 0.1 * 2**attempt), reply)"));
}

#[test]
fn a_refused_blank_title_is_not_called_agreement() {
    let view = timelines("operations = [{ title = ' ' }]", Perspective::Whole);
    let verdict = view.narration(Side::A, view.clock().steps()).unwrap();
    assert_eq!(verdict.brief(), "The store was right to reject the empty title.");
}

#[test]
fn every_step_of_every_built_in_scenario_can_be_told_in_two_lines() {
    for builtin in builtin::ALL.iter().filter(|builtin| builtin.scenario().operation_count() < 10) {
        let RunView::Timelines(view) = show(builtin.sides(), Perspective::Whole) else { continue };
        for (_, narration) in (1..=view.clock().steps()).flat_map(|step| view.narrations(step)) {
            let text = format!("{} {}", narration.tag, narration.brief());
            assert!(wrap(&text, 75).len() <= 2, "{}: {text}", builtin.name);
        }
    }
}

fn lanes(file: &str) -> Vec<String> {
    let view = timelines(file, Perspective::Whole);
    view.side(Side::A).timeline().lanes().map(|(_, lane)| lane.name.clone()).collect()
}

#[test]
fn whoever_acts_has_a_lane() {
    assert_eq!(lanes(""), ["Client", "Store"]);
    assert_eq!(lanes("operations = [{ again = ['1s'] }]\nnames.caller = 'cron'"), ["cron", "Client", "Store"]);
    assert_eq!(lanes("proxy.layers = 2\nnames.store = 'Orders'"), ["Client", "2 proxies", "Orders"]);
    assert_eq!(lanes("operations = [{ again = ['1ms'] }]"), ["Caller", "Client", "Worker 1", "Worker 2"]);
    assert_eq!(lanes("operations = [{ count = 2, every = '1ms' }]"), ["Client", "Store"]);
}

#[test]
fn a_reply_that_the_proxy_has_given_up_on_never_reaches_the_client() {
    let view =
        TimelineView::of(Arc::new(Trace::simulate(builtin::named("gateway-timeout").unwrap().scenario()).unwrap()));
    let timeline = view.side(Side::A).timeline();
    let heard = timeline.trips().iter().filter(|trip| trip.to == timeline.client_lane());
    assert_eq!(heard.map(|trip| trip.label.as_str()).collect::<Vec<_>>(), ["504", "201"]);
}

#[test]
fn a_request_that_was_never_sent_has_no_arrow_and_a_retry_is_called_one() {
    let shown = |fault: &str| {
        let file = format!("steps = [{{ name = 'ship' }}]\nscript = [{{ request = 1, fault = '{fault}' }}]");
        text(&crate::render::screen::timelines_as_text(&timelines(&file, Perspective::Whole)))
    };
    let (crashed, lost) = (shown("crash-before-send"), shown("lose-request"));
    assert!(crashed.contains("CRASH before ship") && !crashed.contains('├'), "{crashed}");
    assert!(lost.contains("ship, attempt 2") && !lost.contains('×'), "{lost}");
}

#[test]
fn a_side_that_is_drawn_alone_shows_its_own_long_wait() {
    let mut lost = Scenario::default();
    lost.place(ScriptLine::parse("1.1=lose-request").unwrap()).unwrap();
    let sides = Sides::two("client.timeout=60s", "client.timeout=2s");
    let run = show(sides.map(|it| lost.with(&[Assignment::parse(it).unwrap()])), Perspective::Whole);
    let lines = TimelineLines::new(run.timelines().unwrap(), &[Side::A], run.clock().end());
    let shown = text(&Vec::from_iter((0..lines.len()).map(|line| lines.line(line, Side::A, 70))));
    assert!(shown.contains("60 s later"), "{shown}");
}

#[test]
fn puts_to_one_record_are_scored_by_its_value() {
    let file = "operations = [{ kind = 'put', title = 'basic' }, { kind = 'put', title = 'premium' }]
        client.key = 'none'
        script = [{ operation = 1, request = 1, fault = 'delay-request' }]";
    let view = timelines(file, Perspective::Whole);
    let [start, end] = [Position::default(), view.clock().end()].map(|position| view.score(Side::A, position));
    assert_eq!([start.summary().headline, end.summary().headline], ["STORED nothing", "STORED basic"]);
    assert_eq!(end.account().within(40).to_string(), "intended premium  client says: 2 done");
}

#[test]
fn the_receipts_say_what_became_of_each_key() {
    let struck = |fault: &str, file: &str| {
        let view = timelines(&format!("script = [{{ request = 1, fault = '{fault}' }}]\n{file}"), Perspective::Whole);
        let words = view.tables(Side::A, view.clock().end())[0].in_words().to_string();
        words.strip_prefix("receipts: ").unwrap_or_default().to_owned()
    };
    assert_eq!(struck("lose-reply", ""), "key-1, 201, task 1 (replayed).");
    assert_eq!(struck("lose-reply", "client.key = 'none'"), "");
    assert_eq!(
        struck("lose-reply", "store.ttl = '100ms'"),
        "key-1, 201, task 1 (expired); key-1, 201, task 2 (80 ms left)."
    );
    assert_eq!(
        struck("lose-reply", "client.reword = 'per-attempt'"),
        "key-1, for “Water the plants”; attempt 2, a different body (422)."
    );
    assert_eq!(
        struck("crash-before-write", "store.receipts = 'claim'"),
        "key-1, claimed by attempt 1 (never released); attempt 3, blocked by attempt 1 (409)."
    );
    assert_eq!(
        struck("crash-after-write", "store.receipts-in = 'memory'"),
        "key-1, 201, task 1 (lost); key-1, 201, task 2."
    );
    assert_eq!(struck("crash-before-write", "client.attempts = 1"), "key-1, claimed by attempt 1 (rolled back).");
}

#[test]
fn an_acknowledgement_is_drawn_on_the_side_of_the_work_where_it_is_sent() {
    for (ack, is_first) in [("before", true), ("after", false)] {
        let view = timelines(&format!("caller.ack = '{ack}'"), Perspective::Whole);
        let shown = text(&transcript(&RunView::Timelines(Box::new(view))));
        let row = |words| shown.lines().position(|line| line.contains(words)).unwrap();
        assert_eq!(row(" ack ") < row("+ task 1"), is_first, "{shown}");
    }
}

#[test]
fn a_workflow_that_lacks_a_step_says_which() {
    let file = "steps = [{ name = 'seller' }, { name = 'courier' }]
        client.key = 'per-operation'
        workflow.keys = 'shared'
        store.compare = false";
    let shown = text(&transcript(&RunView::Timelines(Box::new(timelines(file, Perspective::Whole)))));
    let shown = shown.split_whitespace().collect::<Vec<_>>().join(" ");
    for said in ["The result is 1 task.", "but a step is missing", "no task for courier"] {
        assert!(shown.contains(said), "{said}: {shown}");
    }
}

#[test]
fn no_key_is_drawn_or_spoken_of_where_none_is_in_play() {
    for file in ["client.key = 'none'", "operations = [{ keyed = false }]"] {
        let shown = text(&transcript(&RunView::Timelines(Box::new(timelines(file, Perspective::Whole)))));
        assert!(shown.contains("─ create ─") && !shown.contains("key-1"), "{shown}");
        assert_eq!(shown.contains("key"), file.contains("keyed"), "{shown}");
    }
}

#[test]
fn sides_are_named_for_their_faults_unless_only_the_client_looks() {
    let struck = |fault| {
        let mut scenario = Scenario::default();
        scenario.place(ScriptLine::parse(fault).unwrap()).unwrap();
        scenario
    };
    let names = |perspective| {
        let run = show(Sides::two(struck("1.1=lose-request"), struck("1.2=lose-reply")), perspective);
        [Side::A, Side::B].map(|side| run.name(side))
    };
    assert_eq!(names(Perspective::Whole), ["A · lose-request", "B · lose-reply on request 2"]);
    assert_eq!(names(Perspective::Client), ["A · one run", "B · another run"]);
}

#[test]
fn sentences_use_a_teams_names_and_leave_its_titles_alone() {
    let file = "names = { client = 'the store app', store = 'Orders' }\noperations = [{ title = 'Sweep the store' }]";
    let view = timelines(file, Perspective::Whole);
    let said: Vec<_> = (1..=4).filter_map(|step| view.narration(Side::A, step)).map(|it| it.full()).collect();
    assert!(said[0].contains("“Sweep the store”"), "{said:?}");
    assert!(said[2].starts_with("Orders saves task 1."), "{said:?}");
    assert!(said[3].starts_with("the store app receives 201"), "{said:?}");
}

proptest! {
    #![proptest_config(strategy::seeded(128))]

    #[test]
    fn every_event_has_a_sentence(scenario in strategy::any_scenario()) {
        let side_view = SideView::new(Arc::new(Trace::simulate(scenario).unwrap()), Perspective::Whole);
        let told: Vec<_> = side_view.beats().iter().flat_map(|beat| side_view.events_of(beat).map(move |it| (beat, it))).collect();
        prop_assert_eq!(told.len(), side_view.trace().events().len());
        for (beat, event) in told {
            let sentence = narration::sentence(&side_view, beat, event).text;
            prop_assert!(sentence.starts_with(char::is_uppercase) && sentence.ends_with('.'), "{sentence}");
        }
    }

    #[test]
    fn the_count_the_list_and_the_chart_agree_on_what_is_stored(scenario in strategy::any_scenario(), kept in 1..8usize) {
        let whole = Trace::simulate(scenario).unwrap();
        let excerpt = whole.only(|operation| kept >> (operation.index() % 3) & 1 == 1);
        for trace in [whole, excerpt].map(Arc::new) {
            let (view, crowd) = (TimelineView::of(Arc::clone(&trace)), Crowd::new(Sides::one(Arc::clone(&trace))));
            let tables = view.tables(Side::A, view.clock().end());
            let tables = tables.iter().filter(|table| !table.name.contains("queue") && !["receipts", "client"].contains(&table.name.as_str()));
            let is_stored = |row: &&TableRow| matches!(row.state, RowState::Committed | RowState::Wrong);
            let listed = tables.flat_map(|table| &table.rows).filter(is_stored).count() as u64;
let charted = crowd.side(Side::A).standing(crowd.clock().steps()).stored;
            prop_assert_eq!([listed, charted], [trace.counts()[Count::Stored]; 2]);
        }
    }

    #[test]
    fn every_message_lands_and_every_line_has_its_width(scenario in strategy::any_scenario(), width in 30..100usize) {
        let view = TimelineView::of(Arc::new(Trace::simulate(scenario).unwrap()));
        prop_assert!(view.side(Side::A).timeline().trips().iter().all(|trip| trip.end.is_some()));
        let clock = view.clock();
        let stored = view.side(Side::A).trace().counts()[Count::Stored];
        prop_assert_eq!(view.score(Side::A, clock.end()).stored, Some(stored));
        let width = width.max(narrowest(&view));
        let timelines = TimelineLines::new(&view, &[Side::A], clock.toward_next(clock.after(clock.steps() / 2), 0.5));
        for line in 0..timelines.len().min(40) {
            prop_assert_eq!(timelines.line(line, Side::A, width).width(), width);
        }
    }
}
