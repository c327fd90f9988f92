//! Scenarios that can be changed, with the run that they give and a way back.

use std::sync::Arc;
use std::time::Duration;

use super::job::{self, Job};
use super::playback::Motion;
use super::player::Player;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::scenario::{Assignment, Scenario, ScriptLine, Side, Sides, Source};
use crate::trace::{Fact, Trace};
use crate::view::{Perspective, RunView};

/// A rerun of up to this many requests is over before a thread could have started.
const INSTANT_REQUESTS: u64 = 500;

pub(crate) struct Bench {
    pub player: Player,
    draft: Draft,
    /// What the player shows, while a later draft is still being run.
    shown: Draft,
    rerun: Option<Job<Result<RunView>>>,
    done: Vec<Draft>,
    undone: Vec<Draft>,
}

#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub source: Source,
    /// The side that follows the source when it is read again.
    pub sourced: Side,
    pub scenarios: Sides<Scenario>,
    /// The runs as a trace recorded them, until something is changed.
    pub recorded: Option<Sides<Arc<Trace>>>,
}

impl Draft {
    pub(crate) fn new(source: Source, scenarios: Sides<Scenario>) -> Self {
        Self { source, sourced: Side::A, scenarios, recorded: None }
    }

    fn show(&self, perspective: Perspective, cancel: &Cancel) -> Result<RunView> {
        let simulate = |scenario| Trace::simulate_unless(scenario, cancel).map(Arc::new);
        let traces = self.recorded.clone().map_or_else(|| self.scenarios.clone().try_map(simulate), Ok)?;
        Ok(RunView::new(traces, perspective))
    }

    fn is_instant(&self) -> bool {
        self.scenarios.values().all(|scenario| scenario.most_requests() <= INSTANT_REQUESTS)
    }
}

impl Bench {
    /// `traces` are the runs of the draft's scenarios.
    pub(crate) fn new(draft: Draft, traces: Sides<Arc<Trace>>, motion: Motion) -> Self {
        let player = Player::new(traces, motion);
        Self { player, shown: draft.clone(), draft, rerun: None, done: Vec::new(), undone: Vec::new() }
    }

    pub(crate) fn simulate(source: Source, scenarios: Sides<Scenario>, motion: Motion) -> Result<Self> {
        let traces = scenarios.clone().try_map(Trace::simulate)?.map(Arc::new);
        Ok(Self::new(Draft::new(source, scenarios), traces, motion))
    }

    pub(crate) fn draft(&self) -> &Draft {
        &self.draft
    }

    /// The selected side's.
    pub(crate) fn scenario(&self) -> &Scenario {
        self.draft.scenarios.get(self.player.side())
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.rerun.is_some()
    }

    /// Changes the selected side. Both get a change to the faults, so that they stay comparable.
    pub(crate) fn assign(&mut self, assignment: &Assignment) {
        let side = self.player.side();
        self.change(|scenarios| match assignment.setting.is_about_faults() {
            true => scenarios.values_mut().for_each(|scenario| scenario.set(assignment)),
            false => scenarios.get_mut(side).set(assignment),
        });
    }

    pub(crate) fn place(&mut self, line: ScriptLine) {
        let placed = self.draft.scenarios.clone().try_map(|mut scenario| scenario.place(line).map(|()| scenario));
        match placed {
            Ok(placed) => self.change(|scenarios| *scenarios = placed),
            Err(error) => self.player.say(error),
        }
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.change(|scenarios| scenarios.values_mut().for_each(|scenario| scenario.reseed(seed)));
    }

    /// Puts one scenario in place of `side`'s. The other side follows, keeping what set it apart.
    pub(crate) fn rebased(&self, side: Side, scenario: &Scenario) -> Sides<Scenario> {
        let scenarios = &self.draft.scenarios;
        scenarios.as_ref().map(|own| scenario.with(&own.settings_changed_from(scenarios.get(side))))
    }

    pub(crate) fn change(&mut self, change: impl FnOnce(&mut Sides<Scenario>)) {
        if !self.player.traces().a.knows(Fact::Design) {
            return self.player.say("This is a recording of a real client, so it cannot be changed.");
        }
        let mut scenarios = self.draft.scenarios.clone();
        change(&mut scenarios);
        if scenarios != self.draft.scenarios {
            let sourced = if scenarios.is_pair() { self.draft.sourced } else { Side::A };
            self.load(Draft { sourced, ..Draft::new(self.draft.source.clone(), scenarios) });
        }
    }

    pub(crate) fn load(&mut self, draft: Draft) {
        self.done.push(std::mem::replace(&mut self.draft, draft));
        self.undone.clear();
        self.run();
    }

    /// The selected side has been saved. Undoing a change does not undo that.
    pub(crate) fn note_saved(&mut self, saved: &Source) {
        let (former, side) = (self.draft.source.clone(), self.player.side());
        let drafts = self.done.iter_mut().chain(&mut self.undone).chain([&mut self.draft, &mut self.shown]);
        for draft in drafts.filter(|draft| draft.source == former || draft.source.place == saved.place) {
            (draft.source, draft.sourced, draft.recorded) = (saved.clone(), side, None);
        }
    }

    pub(crate) fn undo(&mut self) {
        let Some(earlier) = self.done.pop() else { return self.player.say("There is nothing to undo.") };
        self.undone.push(std::mem::replace(&mut self.draft, earlier));
        self.run();
    }

    pub(crate) fn redo(&mut self) {
        let Some(later) = self.undone.pop() else { return self.player.say("There is nothing to redo.") };
        self.done.push(std::mem::replace(&mut self.draft, later));
        self.run();
    }

    pub(crate) fn tick(&mut self, elapsed: Duration) {
        self.player.tick(elapsed);
        if let Some(show) = Job::collect(&mut self.rerun) {
            self.finish(show);
        }
    }

    pub(crate) fn next_tick(&self) -> Option<Duration> {
        self.player.next_tick().into_iter().chain(self.is_busy().then_some(job::POLL)).min()
    }

    fn run(&mut self) {
        let (draft, perspective) = (self.draft.clone(), self.player.perspective());
        if draft.is_instant() {
            self.rerun = None;
            self.finish(draft.show(perspective, &Cancel::default()));
        } else {
            self.rerun = Some(Job::start(move |cancel| draft.show(perspective, cancel)));
        }
    }

    fn finish(&mut self, show: Result<RunView>) {
        match show {
            Ok(show) => {
                self.shown = self.draft.clone();
                self.player.replace(show);
            }
            Err(error) => {
                self.draft = self.shown.clone();
                self.done.pop_if(|last| last.scenarios == self.draft.scenarios);
                self.player.say(format!("That change was not kept: {error}"));
            }
        }
    }
}
