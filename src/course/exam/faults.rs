//! Drawing the faults that a question is about.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::compose::Composer;
use crate::base::error::Result;
use crate::course::challenge::{placed_faults, requests};
use crate::engine::scenario::{Fault, Part, ScriptLine, Target};
use crate::engine::trace::Trace;

/// How many placements of faults are drawn, to find a question's choices among.
const PLACEMENTS: usize = 14;

impl Composer<'_> {
    /// The design's run with up to so many faults, each of which really happens.
    pub(super) fn struck(&mut self, faults: usize) -> Result<Trace> {
        let mut trace = Trace::simulate(self.design.clone())?;
        for _ in 0..faults {
            let sent: Vec<_> = requests(&trace).filter(|(target, _)| !self.is_undo(target)).collect();
            let later = &sent[sent.iter().rposition(|(_, fault)| fault.is_some()).map_or(0, |last| last + 1)..];
            let (Some((target, _)), Some(fault)) = (later.choose(self.random), self.topic.faults.choose(self.random))
            else {
                break;
            };
            // A rejection is permanent, so a second would seldom add anything.
            if *fault == Fault::Reject && trace.scenario().script.iter().any(|line| line.fault == Some(*fault)) {
                continue;
            }
            let mut scenario = trace.scenario().clone();
            scenario.place(ScriptLine { target: *target, fault: Some(*fault), by: None })?;
            let struck = Trace::simulate(scenario)?;
            if placed_faults(&struck).iter().all(|placed| placed.has_struck) {
                trace = struck;
            }
        }
        Ok(trace)
    }

    /// What follows a failed undo would take a question too long to state.
    fn is_undo(&self, target: &Target) -> bool {
        target.step.is_some_and(|name| self.design.part_named(name).is_ok_and(Part::is_undo))
    }

    /// Runs that differ in their faults and not in how many they have, so that no choice stands out.
    pub(super) fn placements(&mut self) -> Result<Vec<Trace>> {
        let faults = self.random.random_range(1..=2);
        let mut runs: Vec<Trace> = Vec::new();
        for _ in 0..PLACEMENTS {
            let run = self.struck(faults)?;
            if run.scenario().script.len() == faults && runs.iter().all(|known| known.scenario() != run.scenario()) {
                runs.push(run);
            }
        }
        Ok(runs)
    }
}
