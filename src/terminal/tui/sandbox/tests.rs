use std::fs;

use crossterm::event::KeyCode::{Down, End, Enter, Esc, Home, Left, Right};
use proptest::prelude::*;

use super::keys::{CHANGE_KEYS, KEYS};
use crate::app::{App, Experiment, Model, Motion, Sandbox};
use crate::cli;
use crate::engine::scenario::{Scenario, Sides, Source, builtin, strategy};
use crate::os::runner::Runner;
use crate::render::screen::Glyphs;
use crate::terminal::tui::driver::{Driver, Gesture, gestures};
use crate::terminal::tui::input::Flow;
use crate::terminal::tui::{FullScreen, watch};

fn sandbox(source: Source, sides: Sides<Scenario>) -> Driver<FullScreen> {
    let app = App::with_sandbox(Experiment::simulate(source, sides, Motion::Animated).unwrap());
    Driver::new(FullScreen::new(Runner::new(app)))
}

fn sandbox_of(app: &App) -> &Sandbox {
    let Model::Sandbox(sandbox) = app.model() else { panic!("no sandbox is open") };
    sandbox
}

impl Driver<FullScreen> {
    fn sandbox(&self) -> &Sandbox {
        sandbox_of(self.app.runner.app())
    }
}

/// A built-in scenario beside its side B, at the end of the run.
fn at_end_of(name: &str) -> Driver<FullScreen> {
    let builtin = builtin::named(name).unwrap();
    let mut driver = sandbox(Source::builtin(builtin), builtin.sides());
    driver.press(End);
    driver
}

#[test]
fn screens_look_as_they_should() {
    for name in ["lost-reply", "late-request", "race", "two-emails", "agent-refund", "herd"] {
        insta::assert_snapshot!(name, at_end_of(name).screen());
    }
    let mut demo = at_end_of("lost-reply");
    for (name, size) in [("wide", (200, 50)), ("narrow", (50, 20))] {
        demo.size = size;
        insta::assert_snapshot!(name, demo.screen());
    }
    demo.size = (80, 24);
    insta::assert_snapshot!("ledger", demo.type_in("l").screen());
    insta::assert_snapshot!("clients-eye", demo.type_in("i").screen());
}

fn checkout() -> Driver<FullScreen> {
    let source = Source::named("checkout").unwrap();
    let mut driver = sandbox(source.clone(), Sides::one(source.scenario));
    driver.press(End);
    driver
}

#[test]
fn a_fault_goes_on_a_step_and_its_undo_strikes_the_write_out() {
    let mut job = checkout();
    job.sees("STOCK PAYMENTS SHIPPING").sees("+ charge 1").sees("CRASH before ship").sees("+ charge 2");
    job.type_in("fcharge, request 1").press(Enter);
    job.sees("What happens to request 1 of charge?").type_in("reject").press(Enter);
    job.settle().sees("partial").press(Down);
    job.type_in("[").settle();
    insta::assert_snapshot!("checkout", job.sees("except Rejected:").sees("□ hold 1").screen());
}

#[test]
fn a_request_shares_a_row_with_its_reply_only_when_rows_are_short() {
    let mut job = checkout();
    assert!(job.sees("reserve ◀").sees("+ hold 1").screen().matches('◀').count() > 4);
    job.size = (80, 50);
    job.sees("reserve ├");
}

#[test]
fn one_service_can_be_given_a_setting_of_its_own() {
    let mut job = checkout();
    job.type_in("k").settle().sees("keys = keys_from(job.id, STEPS)").sees("1 hold, 1 charge, 1 parcel");
    job.type_in("aservices.payments.receipts").press(Right);
    job.press(Esc);
    job.settle().sees("payments receipts none").sees("replay 1").sees("+ charge 2").sees("1 hold, 2 charges, 1 parcel");
}

#[test]
fn an_added_step_calls_a_new_service_and_is_saved_with_the_scenario() {
    let mut demo = at_end_of("lost-reply");
    demo.type_in("Acharge, payments, refund\n").settle().sees("PAYMENTS").sees("+ charge 1").sees("+ task 2");
    let scenario = demo.sandbox().experiment().scenario().clone();
    let saved = Scenario::parse(&crate::base::input::Document::new("saved", scenario.to_toml())).unwrap();
    assert_eq!((saved.steps, saved.script), (scenario.steps, scenario.script));
    demo.type_in("Arefund\n").sees("`refund` is already the name");
    demo.type_in("aservices.payments.ttl").sees("Service payments").type_in("\n1s\nuu]").sees("`payments`");
    at_end_of("late-put").type_in("Acharge\n").sees("steps can be added only if");
}

#[test]
fn the_settings_of_this_run_come_before_the_topics() {
    let mut race = at_end_of("race");
    race.type_in("a").sees("In this run │ │ ▸ receipts").sees("Keys and receipts");
    race.type_in("breaker").sees("Overload");
}

#[test]
fn moving_the_key_flips_the_count_and_undo_flips_it_back() {
    let mut demo = at_end_of("lost-reply");
    let before = demo.sees("STORED 2").sees("for attempt in range(2): ▸ key per-attempt ◆ key = new_key()").screen();
    let after = demo.type_in("k").sees("key = new_key() ▸ key per-call for attempt").settle().screen();
    assert_eq!(after.matches("STORED 1").count(), 2);
    assert_eq!(demo.type_in("u").settle().screen(), before);
    assert_eq!(demo.type_in("U").settle().screen(), after);
}

#[test]
fn a_change_plays_again_from_where_the_runs_part_to_the_learners_place() {
    let mut demo = at_end_of("lost-reply");
    demo.type_in("d").sees("step 6 of 11 · 300 ms").type_in("k").sees("▶ seed 1 · step 5 of 9");
    demo.settle().sees("step 6 of 9 · 300 ms").press(Left);
    demo.type_in("u").sees("step 5 of 11").settle().sees("step 5 of 11");
}

#[test]
fn something_moves_for_most_of_the_main_run() {
    let mut demo = at_end_of("lost-reply");
    demo.type_in(" ");
    let (mut frames, mut moving) = (0, 0);
    while demo.sandbox().player().is_playing() {
        let before = demo.sandbox().player().position();
        demo.make(Gesture::Wait(33));
        frames += 1;
        moving += usize::from(demo.sandbox().player().position() != before);
    }
    assert!(4 * moving > 3 * frames, "{moving} of {frames}");
}

#[test]
fn the_first_fault_stays_in_view_when_its_row_has_scrolled_away() {
    let mut demo = at_end_of("lost-reply");
    demo.type_in("aclient.attempts\n9\naoutage.at\n100ms\naoutage.lasts\n1h\n").settle();
    demo.sees("30 │ ✕── 201 ──┤ + task 1").sees("⋮").sees("attempt 9");
}

#[test]
fn lanes_that_do_not_fit_two_sides_leave_one_side_and_both_counts() {
    let mut race = at_end_of("race");
    race.sees("WORKER 1 WORKER 2").sees("STORED 2").sees("STORED 1").sees("+ task 2");
    race.type_in("\t").sees("409");
}

#[test]
fn a_burst_is_drawn_over_the_capacity_however_long_the_run() {
    for size in [(80, 24), (50, 24), (200, 50)] {
        let mut herd = at_end_of("herd");
        herd.size = size;
        herd.type_in("aclient.delay\n10s\n").settle().sees("6000").sees("400╌╌").sees("successes");
    }
}

#[test]
fn playing_carries_a_message_across_the_lane_and_stops_at_the_end() {
    let mut demo = at_end_of("lost-reply");
    demo.type_in(" ").make(Gesture::Wait(0));
    demo.sees("├key-1▶ │").make(Gesture::Wait(1_200));
    demo.sees("├─── key-1 ──▶ │").settle().sees("step 11 of 11");
}

#[test]
fn a_fault_placed_by_hand_strikes_both_sides() {
    let mut demo = at_end_of("lost-reply");
    demo.click_on("key-2");
    demo.sees("request 2 of operation 1").type_in("lose-reply\n").settle();
    assert_eq!(demo.screen().matches("says: unknown").count(), 2);
    demo.type_in("f");
    demo.press(Home);
    demo.type_in("\nslow-write:45s\n");
    assert!(demo.sandbox().share_command().contains("--fault 1.2=lose-reply --fault 1.1=slow-write:45s"));
}

#[test]
fn a_setting_with_no_effect_says_so() {
    at_end_of("lost-reply").type_in("alease\n5s\n").sees("claim lease 5s no effect").sees("No effect now, because");
}

#[test]
fn a_change_that_is_past_a_limit_is_not_kept() {
    let mut demo = at_end_of("layers");
    demo.type_in("aoutage.lasts\n365d\naproxy.attempts\n10000\n")
        .settle()
        .sees("That change was not kept")
        .sees("20,000,000");
    assert_eq!(demo.sandbox().experiment().scenario().settings.proxy.attempts, 4);
}

#[test]
fn breaking_a_design_loads_the_run_that_does_it() {
    let mut demo = at_end_of("lost-request");
    demo.sees("as intended").type_in("b").settle().sees("Side A: Broken by").sees("STORED 2");
    demo.type_in("ukkb").settle().sees("Not broken by any placement of up to 2 faults");
}

#[test]
fn a_sweep_leads_to_a_seed_that_duplicates() {
    let mut lossy = at_end_of("lossy-link");
    lossy.type_in("m").settle().sees("10,000 seeds").sees("(duplicate)").type_in("\n").sees("✕ duplicate");
    at_end_of("lost-reply").type_in("m").sees("Nothing here is left to chance");
}

#[test]
fn a_crowd_opens_one_operation_and_goes_back() {
    let mut herd = at_end_of("herd");
    let charts = herd.screen();
    herd.type_in("n").sees("Operation 21 ·").sees("✕ unfinished").type_in("g7\n").sees("Operation 7 ·");
    herd.type_in("g61\n").sees("There is no operation 61").press(Esc);
    assert_eq!(herd.screen(), charts);
}

#[test]
fn a_saved_scenario_reloads_and_a_broken_file_keeps_the_old_run() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.toml");
    let mut demo = at_end_of("lost-reply");
    demo.type_in(&format!("S{}\n", file.display())).sees("Saved");
    let saved = fs::read_to_string(&file).unwrap();

    fs::write(&file, saved.replace("attempts = 2", "attempts = 1")).unwrap();
    demo.type_in("r").settle().sees("says: unknown");
    fs::write(&file, saved.replace("attempts", "atempts")).unwrap();
    demo.type_in("r").sees("The run is as it was").sees("says: unknown");

    demo.type_in("S\n").sees("already exists").type_in("n");
    assert!(fs::read_to_string(&file).unwrap().contains("atempts"));
    demo.type_in("S\ny");
    assert!(fs::read_to_string(&file).unwrap().contains("attempts = 1"));
}

#[test]
fn a_saved_side_b_is_the_one_that_reloads_even_after_an_undo() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("b.toml");
    let mut demo = at_end_of("lost-reply");
    demo.type_in(&format!("\tkS{}\nr", file.display())).sees("A · key inside the loop").sees("B · key saved with");
    let command = demo.type_in("uu").sees("B · key before the loop").sandbox().share_command();
    assert!(command.contains("b.toml --set client.key=per-attempt --versus client.key=per-call"), "{command}");
    demo.type_in("vrvkr").sees("B · key is a hash of the text");
}

#[test]
fn an_export_outlives_a_search_and_a_result_waits_for_an_open_box() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.txt");
    let mut lossy = at_end_of("lossy-link");
    lossy.type_in(&format!("e{}\nmy", file.display())).settle().sees("This command reopens");
    assert!(file.exists());
    lossy.type_in(" ").settle().sees("10,000 seeds").type_in(" ");
    lossy.type_in("mk").settle().sees("The design changed during the sweep");
}

#[test]
fn one_escape_stops_an_export_and_a_search_together_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    for keys in ["run.gif\n", "run.svg\nb", "run.txt\nm"] {
        let mut lossy = at_end_of("lossy-link");
        lossy.type_in(&format!("e{}", folder.path().join(keys).display())).sees("working…").press(Esc);
        assert!(!lossy.screen().contains("working…"));
        lossy.settle().sees("Stopped.");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn the_clients_eye_survives_changes_and_gives_nothing_away() {
    let mut demo = at_end_of("lost-reply");
    demo.type_in("ik").sees("STORED ?").type_in("a").sees("stored at the end: ? against ?").press(Esc);
    assert!(!demo.type_in("f").screen().contains("lose-reply"));

    let mut herd = at_end_of("herd");
    herd.type_in("nin").sees("Operation 22 ·").sees("STORED ?").press(Esc);
    assert!(!herd.screen().contains("see all"));
    herd.type_in("n").sees("STORED 0");
}

#[test]
fn a_small_run_opens_its_operations_too() {
    let mut puts = at_end_of("late-put");
    puts.type_in("g2\n").sees("Operation 2 ·").sees("STORED 1").type_in("n").sees("Operation 1 ·");
}

#[test]
fn an_export_has_the_faults_placed_by_hand_and_asks_before_it_overwrites() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.md");
    fs::write(&file, "mine").unwrap();
    let mut demo = at_end_of("lost-reply");
    demo.type_in(&format!("f\nthrottle\ne{}\n", file.display())).sees("already exists").type_in("\n").settle();
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
    demo.type_in(&format!("e{}\ny", file.display())).settle().sees("Exported");
    assert!(fs::read_to_string(&file).unwrap().contains("--fault 1.2=throttle --versus client.key=per-call"));
    demo.type_in(&format!("e{}.pdf\n", file.display())).settle().sees("`pdf`");
}

#[test]
fn the_share_command_reopens_the_same_screen() {
    for (name, keys) in
        [("lost-reply", "d"), ("lost-reply", "kk\t["), ("lossy-link", "ssf\nthrottle\n\tv"), ("herd", "n")]
    {
        for steps_back in 0..3 {
            let mut driver = at_end_of(name);
            driver.type_in(keys).settle();
            (0..steps_back).for_each(|_| driver.make(Gesture::Key(Left)));
            let command = driver.sandbox().share_command();
            let reopened = cli::sandbox_for(&shlex::split(&command).unwrap());
            let (player, again) = (driver.sandbox().player(), sandbox_of(&reopened).player());
            assert_eq!(player.position(), again.position(), "{command}");
            assert_eq!(player.run().traces().map(|it| it.events()), again.run().traces().map(|it| it.events()));
        }
    }
}

#[test]
fn ascii_has_a_stand_in_for_every_glyph_of_ours() {
    for name in ["late-request", "expired-receipt", "herd"] {
        for keys in ["", "d", "l", "ccc", "a", "f"] {
            let mut driver = at_end_of(name);
            let plain_marks = driver.type_in(keys).screen().matches('?').count();
            driver.look.glyphs = Glyphs::Ascii;
            let screen = driver.screen();
            assert!(screen.is_ascii() && screen.matches('?').count() == plain_marks, "{screen}");
        }
    }
}

#[test]
fn a_title_cannot_reach_the_terminal_as_anything_but_text() {
    let mut scenario = Scenario::default();
    let text = "\x1b[2J\u{9b}植物\r\n";
    (scenario.title, scenario.noun, scenario.operations[0].title) = (text.into(), text.into(), text.into());
    let mut driver = sandbox(Source::nowhere(scenario.clone()), Sides::one(scenario));
    for key in [Right, Right, Right, End, Down] {
        driver.press(key);
        let screen = driver.screen();
        assert!(screen.contains(r"\u{1b}[2J") && screen.lines().all(|line| !line.contains(char::is_control)));
    }
}

#[test]
fn escape_dismisses_a_notice_and_does_not_quit() {
    let mut demo = at_end_of("lost-reply");
    assert_eq!(demo.type_in("u").sees("nothing to undo").press(Esc), Flow::Continue);
    demo.sees("The task was saved more than once.");
}

#[test]
fn a_paste_changes_nothing_where_no_field_is_open() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.toml");
    fs::write(&file, "mine").unwrap();
    for keys in ["", "?", "y", &format!("S{}\n", file.display())] {
        let mut demo = at_end_of("lost-reply");
        let before = demo.type_in(keys).screen();
        assert_eq!(demo.paste("yes, keep it\n").screen(), before);
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
}

#[test]
fn a_paste_is_typed_into_a_prompt_or_a_menu_and_waits_for_enter() {
    let mut demo = at_end_of("lost-reply");
    demo.type_in("S").paste("my\r\nnotes\n").sees("my notes█").paste(&"x".repeat(100_000)).sees("x█").press(Esc);
    demo.type_in("o").paste("herd\n").sees("Open a scenario").type_in("\n").settle();
    demo.type_in("a").paste("lease\n").sees("Every setting").type_in("\n").paste("7s\n").type_in("\n").settle();
    let command = demo.sandbox().share_command();
    assert!(command.contains("play herd") && command.contains("lease=7s"), "{command}");
}

#[test]
fn no_key_has_two_meanings() {
    let player = watch::KEYS.table.iter().flat_map(|binding| binding.keys);
    let editor = CHANGE_KEYS.table.iter().flat_map(|binding| binding.keys);
    let keys: Vec<_> = player.chain(editor).chain(KEYS.table.iter().flat_map(|binding| binding.keys)).collect();
    assert!(keys.iter().enumerate().all(|(index, key)| !keys[..index].contains(key)));
}

proptest! {
    #![proptest_config(strategy::seeded(24))]

    #[test]
    fn stepping_back_and_forward_gives_the_same_screen(scenario in strategy::any_scenario(), steps in 1..30usize) {
        let mut driver = sandbox(Source::nowhere(scenario.clone()), Sides::one(scenario));
        (0..steps).for_each(|_| driver.make(Gesture::Key(Right)));
        let before = driver.screen();
        driver.press(Left);
        prop_assert_ne!(&driver.screen(), &before);
        driver.press(Right);
        prop_assert_eq!(driver.screen(), before);
    }

    /// Every key but those that write a file.
    #[test]
    fn any_keys_clicks_and_sizes_fill_the_screen(
        name in proptest::sample::select(vec!["lost-reply", "lossy-link", "late-put", "proxy", "herd", "checkout", "queue-batch", "agent-run"]),
        gestures in gestures(" kfdilwWn[]uUasvbczgry?+-12é植", 80),
    ) {
        let mut driver = at_end_of(name);
        for gesture in gestures {
            if matches!(gesture, Gesture::Click(_, line) if line + 1 == driver.size.1) {
                continue;
            }
            driver.make(gesture);
            prop_assert_eq!(driver.screen().lines().count(), usize::from(driver.size.1));
        }
    }
}
