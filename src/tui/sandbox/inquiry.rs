//! Work too long for the thread that reads the keys: breaking a design, and sweeping over seeds.

use super::Sandbox;
use super::dialog::Dialog;
use crate::analysis::{Breakage, Meter, Sweep, break_design};
use crate::error::Result;
use crate::scenario::{Problem, Scenario, Side, Sides};
use crate::tui::job::Job;
use crate::tui::player::Action;
use crate::view::side_names;

pub(super) const NO_CHANCE: &str = "Nothing here is left to chance, so every seed gives this same run. \
    Give “lose reply” a chance in the settings, or add jitter.";

const MOST_RUNS: usize = 10_000;
/// A sweep takes fewer seeds of a large run, to stay near this many events.
const SWEEP_EVENTS: usize = 20_000_000;

pub(super) enum Inquiry {
    /// With the side that was tried, and its scenario then.
    Broke(Side, Box<Scenario>, Result<Box<Breakage>>),
    Swept(Box<Sides<Scenario>>, Result<Box<Sweeps>>),
}

pub(super) struct Sweeps {
    pub sides: Sides<Sweep>,
    pub names: Sides<String>,
    /// The first seed with a duplicate or, failing that, with any problem.
    pub example: Option<(Problem, u64)>,
}

impl Sandbox {
    pub(super) fn start_breaking(&mut self) {
        let (side, scenario) = (self.player().side(), Box::new(self.editor.bench.scenario().clone()));
        self.player().say("Trying every placement of faults… Esc stops.");
        self.inquiry = Some(Job::start(move |cancel| {
            let breakage = break_design(&scenario, cancel).map(Box::new);
            Inquiry::Broke(side, scenario, breakage)
        }));
    }

    pub(super) fn start_sweeping(&mut self) {
        let scenarios = self.editor.bench.draft().scenarios.clone();
        if !scenarios.values().any(|scenario| scenario.settings.is_random()) {
            return self.player().say(NO_CHANCE);
        }
        let events: usize = self.player().traces().values().map(|trace| trace.events().len()).sum();
        let runs = (SWEEP_EVENTS / events.max(1)).clamp(2, MOST_RUNS) as u64;
        let side = self.player().side();
        self.player().say("Running many seeds… Esc stops.");
        self.inquiry = Some(Job::start(move |cancel| {
            let sweeps = scenarios.as_ref().try_map(|scenario| Sweep::run(scenario, runs, &Meter::new(cancel)));
            let sweeps = sweeps.map(|sides| {
                let examples = [side, side.other()].into_iter().flat_map(|side| sides.get(side).examples());
                let example = examples.min_by_key(|(problem, _)| *problem);
                Box::new(Sweeps { names: side_names(scenarios.as_ref()), sides, example })
            });
            Inquiry::Swept(Box::new(scenarios), sweeps)
        }));
    }

    pub(super) fn conclude(&mut self, inquiry: Inquiry) {
        let bench = &mut self.editor.bench;
        bench.player.notice = None;
        match inquiry {
            Inquiry::Broke(side, tried, _) if *bench.draft().scenarios.get(side) != *tried => {
                bench.player.say("The design changed during the search. Press b to try the new one.");
            }
            Inquiry::Broke(side, _, Ok(breakage)) => {
                let name = if bench.player.traces().is_pair() { format!("Side {side}: ") } else { String::new() };
                let mut notice = name + &breakage.sentence;
                if let Some(run) = &breakage.run {
                    let broken = bench.rebased(side, run);
                    let undo = if broken == bench.draft().scenarios { "" } else { ", and u undoes it" };
                    bench.player.act(Action::End);
                    bench.change(|sides| *sides = broken);
                    notice += &format!(" This is that run: space plays it{undo}.");
                }
                bench.player.say(notice);
            }
            Inquiry::Swept(tried, _) if bench.draft().scenarios != *tried => {
                bench.player.say("The design changed during the sweep. Press m to try the new one.");
            }
            Inquiry::Swept(_, Ok(sweeps)) => self.dialog = Some(Dialog::Sweeps(sweeps)),
            Inquiry::Broke(.., Err(error)) | Inquiry::Swept(_, Err(error)) => {
                bench.player.say(error);
            }
        }
    }
}
