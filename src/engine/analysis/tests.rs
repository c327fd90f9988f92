use proptest::prelude::*;
use proptest::sample::subsequence;

use super::seeds::Seeds;
use super::*;
use crate::base::cancel::Cancel;
use crate::base::input::{Document, Set, Word};
use crate::engine::event::{Event, Kind, TransportEvent};
use crate::engine::scenario::{
    Count, Criteria, Fault, OperationId, Probe, Problem, Scenario, ScriptLine, Span, builtin, strategy,
};
use crate::engine::sim::{Observer, Simulator};
use crate::engine::trace::{Trace, Verdict};

fn scenario(text: &str) -> Scenario {
    Scenario::parse(&Document::new("test", text)).unwrap()
}

fn shortest(text: &str, search: Search) -> Option<Vec<String>> {
    let findings = search.shortest(&scenario(text), &Cancel::default()).unwrap();
    Some(findings.shortest()?.faults().iter().map(ToString::to_string).collect())
}

fn only(faults: &str) -> Search {
    Search { faults: Set::parse(faults).unwrap(), ..Search::default() }
}

#[test]
fn one_lost_reply_breaks_a_key_inside_the_loop() {
    assert_eq!(shortest("client.key = 'per-attempt'", Search::default()).unwrap(), ["1.1=lose-reply"]);
    assert_eq!(shortest("client.key = 'per-attempt'", only("lose-request")), None);
    assert_eq!(shortest("client.key = 'per-call'", Search::default()), None);
}

#[test]
fn a_design_can_fail_with_no_fault() {
    assert_eq!(shortest("[[operations]]\nagain = ['1s']", Search::default()).unwrap(), [""; 0]);
}

#[test]
fn the_script_counts_unless_the_search_needs_fewer_faults() {
    let design = "client.unknown-as = 'failed'\nscript = [{ fault = 'lose-reply' }]";
    assert_eq!(shortest(design, only("lose-reply")).unwrap(), ["all.all=lose-reply"]);
    assert_eq!(shortest(design, only("slow-write")).unwrap(), ["1.1=slow-write"]);
}

#[test]
fn a_delay_just_past_the_visibility_timeout_is_tried() {
    let design = "client.timeout = '1s'\ncaller = { calls = 2, visibility = '2600ms' }";
    let delays = |design: &str| timers::Timers::of(&scenario(design)).delays().of_messages;
    assert!(delays(design).contains(&Span::from_millis(2_700)));
    assert!(!delays(&design.replace("calls = 2", "calls = 1")).contains(&Span::from_millis(2_700)));
}

#[test]
fn a_short_visibility_timeout_breaks_a_key_that_each_call_makes() {
    let design = |visibility| format!("caller = {{ calls = 2, visibility = '{visibility}' }}");
    assert_eq!(shortest(&design("100ms"), only("lose-reply")).unwrap(), ["1.1=lose-reply"]);
    assert_eq!(shortest(&design("1s"), only("lose-reply")), None);
}

#[test]
fn a_dead_letter_queue_does_not_hide_a_key_that_is_stuck() {
    let design = scenario("client.key = 'per-operation'\nstore.receipts = 'claim'\ncaller.dead-letter = true");
    let criteria = Criteria { max_faults: Some(1), ..Criteria::default() };
    let check = Check::run(&design, criteria, Wanted::Shortest, &Meter::default()).unwrap();
    assert_eq!(Vec::from_iter(check.answers.cautions.iter().map(|caution| caution.probe)), [Probe::Stuck]);
}

#[test]
fn a_stated_delay_is_the_only_one_tried() {
    let design = "client = { key = 'none', on-unknown = 'ask' }";
    let delayed = only("delay-request");
    assert_eq!(shortest(design, delayed).unwrap(), ["1.1=delay-request:310s"]);
    assert_eq!(shortest(design, Search { delay: Some(Span::from_millis(500)), ..delayed }), None);
    assert_eq!(shortest(&format!("{design}\nfaults.by = '1s'"), delayed), None);
}

#[test]
fn breaking_a_design_gives_a_run_a_question_or_what_was_tried() {
    let sentence = |text: &str| break_design(&scenario(text), &Cancel::default()).unwrap().sentence;
    assert_eq!(sentence("client.key = 'none'"), "Broken by lose-reply: the task is stored more than once.");
    assert!(sentence("").starts_with(Probe::CalledAgain.question()));
    assert!(sentence("client.key = 'per-operation'").starts_with("Not broken by any placement of up to 2 faults"));
    assert!(
        break_design(&scenario("check.forbid = 'partial'"), &Cancel::default()).is_err(),
        "it would look for nothing"
    );
}

#[test]
fn breaking_a_design_says_what_a_check_says_and_obeys_its_table() {
    let breakage = |text: &str| break_design(&scenario(text), &Cancel::default()).unwrap();
    let stops = "client = { key = 'none', on-unknown = 'stop' }\n";
    let forgets =
        "client.key = 'per-operation'\nstore = { ttl = '1m', fencing = true }\noperations = [{ kind = 'put' }]\n";
    for (design, said) in [
        (include_str!("../../../tests/designs/never-finishes.toml"), "own run never finishes"),
        (include_str!("../../../tests/designs/fenced-webhook.toml"), "a superseded write"),
        (
            include_str!("../../../tests/designs/holds-with-jitter.toml"),
            ", under seed 9: one change is stored more than once",
        ),
        (include_str!("../../../tests/designs/long-script.toml"), "Broken by its own script"),
        (include_str!("../../../tests/designs/stalled.toml"), "Broken by its outage"),
        (stops, "No other fault breaks it"),
        (&format!("{stops}check.except = 'duplicate-request'"), Probe::CalledAgain.question()),
        (forgets, "runs the operation again"),
        (&format!("{forgets}check.accept = 'called-late'"), "Accepted: called-late."),
        ("client = { key = 'per-operation', jitter = 'full' }\ncheck.only = 'throttle'", "32 seeds, as [check] says"),
    ] {
        let BreakSummary { sentence, run } = breakage(design);
        assert!(sentence.contains(said), "{design}\n{sentence}");
        assert_eq!(run.is_none(), sentence.starts_with("Not broken"));
        assert!(run.is_none_or(|run| run.check == scenario(design).check));
    }
}

#[test]
fn a_lessons_search_keeps_to_its_own_seed_and_ignores_the_table() {
    assert_eq!(shortest(include_str!("../../../tests/designs/holds-with-jitter.toml"), Search::default()), None);
    assert!(shortest("client.key = 'none'\ncheck.only = 'throttle'", Search::default()).is_some());
}

#[test]
fn costly_work_is_repeated_for_fewer_seeds() {
    let jittery = scenario("client.jitter = 'full'\nseed = 9007199254740991");
    let seeds = |schedules, events| Seeds::affordable(&jittery, seeds::Cost { schedules, events });
    assert_eq!([seeds(100, 100), seeds(250_000, 100), seeds(100, u64::MAX)].map(|seeds| seeds.count), [32, 4, 1]);
    assert!(seeds(500_000, 1).iter().eq([jittery.seed, 0]));
}

#[test]
fn cancelled_work_stops() {
    let cancel = Cancel::default();
    cancel.request();
    assert_eq!(break_design(&scenario(""), &cancel).unwrap_err().to_string(), "cancelled");
    assert_eq!(Sweep::run(&scenario(""), 1 << 50, &Meter::new(&cancel)).unwrap_err().to_string(), "cancelled");
}

#[test]
fn a_sweep_is_its_runs_one_by_one() {
    let mut lossy = builtin::named("lossy-link").unwrap().scenario();
    lossy.operations[0].count = 100;
    let sweep = Sweep::run(&lossy, 100, &Meter::default()).unwrap();
    let (mut stored, mut unfinished) = (std::collections::BTreeMap::new(), Vec::new());
    for seed in lossy.seed..lossy.seed + 100 {
        let mut seeded = lossy.clone();
        seeded.reseed(seed);
        let trace = Trace::simulate(seeded).unwrap();
        *stored.entry(trace.counts()[Count::Stored]).or_default() += 1;
        unfinished.extend(trace.verdict().unwrap().problems().contains(Problem::Unfinished).then_some(seed));
    }
    assert_eq!(sweep.stored(), &stored);
    assert_eq!(sweep.example_seed(Problem::Unfinished), unfinished.first().copied());
    assert_eq!(sweep.share(Problem::Unfinished).value, unfinished.len() as f64 / 100.0);
}

/// The fewest faults that break the design, from every way to put up to two on the requests it could send.
fn fewest_by_enumeration(scenario: &Scenario, search: &Search) -> Option<usize> {
    let faultless = scenario.without_faults();
    let mut simulator = Simulator::new(&faultless, &Cancel::default()).unwrap();
    let mut most_requests = 0;
    let mut fails = |script: &[ScriptLine], most_requests: &mut u32| {
        let mut verdict = Verdict::new(&faultless);
        simulator.rescript(script);
        let watch = |event: &Event| {
            verdict.observe(event);
            if let Kind::Transport(request, TransportEvent::Departed { .. }) = event.kind {
                *most_requests = request.number().max(*most_requests);
            }
        };
        simulator.run_with(watch).unwrap();
        !verdict.problems().intersection(search.forbid).is_empty()
    };
    let mut scripts = vec![Vec::new()];
    for size in 0..=search.max_faults as usize {
        if scripts.iter().any(|script| fails(script, &mut most_requests)) {
            return Some(size);
        }
        let operations = (0..faultless.operation_count()).map(OperationId::at_index);
        let parts: Vec<_> = if faultless.has_steps() { faultless.parts().map(Some).collect() } else { vec![None] };
        let loops = operations.flat_map(|operation| parts.iter().map(move |part| (operation, *part)));
        let targets =
            loops.flat_map(|(operation, part)| (1..=most_requests).map(move |n| scenario.target(operation, part, n)));
        let line = |target| search.faults.iter().map(move |fault| ScriptLine { target, fault: Some(fault), by: None });
        let lines: Vec<_> = targets.flat_map(line).collect();
        if size < search.max_faults as usize {
            scripts =
                scripts.iter().flat_map(|script| lines.iter().map(|line| [script, &[*line][..]].concat())).collect();
        }
    }
    None
}

/// Small enough to enumerate, and seldom broken with no fault at all.
fn small_scenario() -> impl Strategy<Value = Scenario> {
    strategy::any_scenario().prop_map(|mut scenario| {
        scenario.operations.truncate(if scenario.has_steps() { 1 } else { 2 });
        scenario.drop_unused_services();
        scenario.operations.iter_mut().for_each(|entry| entry.count = 1);
        scenario.operations[0].again.clear();
        scenario.script.retain(|line| line.target.operation.is_none_or(|operation| operation.index() == 0));
        scenario
    })
}

fn few_faults() -> impl Strategy<Value = Search> {
    subsequence(Fault::ALL, 1..=3)
        .prop_map(|faults| Search { faults: faults.into_iter().collect(), ..Search::default() })
}

proptest! {
    #![proptest_config(strategy::seeded(64))]

    #[test]
    fn the_search_agrees_with_plain_enumeration(mut scenario in small_scenario(), search in few_faults()) {
        scenario.script.clear();
        let search = Search { delay: Some(scenario.settings.fault_length()), ..search };
        let seeds = Seeds { own: scenario.seed, count: if scenario.settings.has_random_timing() { 3 } else { 1 } };
        let fewest = |search: Search| {
            let with_seed = |seed| {
                let mut seeded = scenario.clone();
                seeded.reseed(seed);
                fewest_by_enumeration(&seeded, &search)
            };
            seeds.iter().filter_map(with_seed).min()
        };
        let expected = fewest(search);
        for wanted in [Wanted::Shortest, Wanted::ShortestAndOnlyFault, Wanted::ShortestForEachFault] {
            let findings = search.walk(&scenario, seeds, wanted, walk::Effort::EXHAUSTIVE, &Meter::default()).unwrap().conclusive().unwrap();
            prop_assert_eq!(findings.shortest().map(|found| found.faults().len()), expected);
            if expected.is_some() && !findings.tried.survived.is_empty() {
                prop_assert_eq!(fewest(Search { faults: findings.tried.survived, ..search }), None);
            }
        }
    }
}

proptest! {
    // Each case runs every probe, so it costs as much as several searches.
    #![proptest_config(strategy::seeded(16))]

    #[test]
    fn every_counterexample_and_caution_replays_from_its_file(mut scenario in small_scenario(), search in few_faults()) {
        // It is checked once for each seed, so it must be smaller still.
        if scenario.settings.has_random_timing() {
            scenario.operations.truncate(1);
            scenario.drop_unused_services();
        }
        let criteria = Criteria { only: Some(search.faults), ..Criteria::default() };
        let Check { searched: findings, answers, .. } =
            Check::run(&scenario, criteria, Wanted::ShortestForEachFault, &Meter::default()).unwrap();
        let cautioned = answers.cautions.iter().map(|caution| &caution.counterexample);
        for found in findings.counterexamples.iter().chain(&findings.scripted).chain(cautioned) {
            let trace = Trace::simulate(self::scenario(&found.scenario.to_toml())).unwrap();
            let verdict = trace.verdict().unwrap();
            prop_assert_eq!(&verdict.problem_counts(), &found.problems);
            prop_assert!(!found.forbidden.is_empty() || found.late_call.is_some());
            prop_assert!(found.forbidden.minus(verdict.problems()).is_empty());
        }
    }
}
