//! A workflow's steps and undos, above the retry loop that runs each.

use super::{Listing, Spot};
use crate::base::text::phrase::Tone;
use crate::engine::event::{ClientEvent, Ending, Event, Kind};
use crate::engine::scenario::settings::{Ack, KeyPlacement, OnFailure, StepKeys, Undo};
use crate::engine::scenario::{Part, Scenario, Settings};

impl Listing {
    pub(super) fn workflow(&mut self, scenario: &Scenario) {
        let workflow = &scenario.settings.workflow;
        if workflow.checkpoint {
            self.add(0, Spot::Checkpoint, Tone::Caution, "checkpoint.lock_and_resume()");
        }
        if let Some(line) = keys(&scenario.settings) {
            self.add(0, None, Tone::Accent, line);
        }
        if workflow.undoes() {
            self.add(0, None, Tone::Plain, "try:");
        }
        let run = if workflow.checkpoint { "once" } else { "run" };
        let taker = if workflow.on_failure == OnFailure::Stop { "require" } else { "told.add" };
        for (index, step) in scenario.steps.iter().enumerate() {
            let line = format!("{taker}({run}(\"{}\"))", step.name);
            self.add(workflow.undoes().into(), Spot::Part(Part::step(index)), Tone::Plain, line);
        }
        if workflow.undoes() {
            self.undos(scenario);
        }
        if workflow.on_failure == OnFailure::Stop {
            self.acknowledge(scenario, Ack::After, 0, "ack(job)");
            self.add(0, Spot::Finish, Tone::Plain, "return DONE");
        } else {
            self.acknowledge(scenario, Ack::After, 0, "if told == {DONE}: ack(job)");
            self.add(0, Spot::Finish, Tone::Plain, "return worst(told)");
        }
        if workflow.checkpoint {
            self.add(0, None, Tone::Plain, "def once(step):");
            self.add(1, None, Tone::Plain, "if step in checkpoint: return DONE");
            self.add(1, None, Tone::Plain, "return checkpoint.note(run(step))");
        }
    }

    fn undos(&mut self, scenario: &Scenario) {
        let undo = scenario.settings.workflow.undo;
        let failure = if undo == Undo::IfRejected { "Rejected" } else { "NotDone" };
        self.add(0, Spot::TurnBack, Tone::Caution, format!("except {failure}:"));
        let reached = if undo == Undo::Tried { "tried" } else { "done" };
        for (index, step) in scenario.steps.iter().enumerate().rev() {
            if let Some(name) = step.undo {
                let line = format!("if {reached}(\"{}\"): undo(\"{name}\")", step.name);
                self.add(1, Spot::Part(Part::undo(index)), Tone::Plain, line);
            }
        }
        self.add(1, Spot::RolledBack, Tone::Plain, "raise Failed");
    }
}

/// The keys that are made before any step, if any are.
fn keys(settings: &Settings) -> Option<&'static str> {
    match (settings.client.key, settings.workflow.keys) {
        (KeyPlacement::PerCall, StepKeys::PerStep) => Some("keys = new_keys(STEPS)"),
        (KeyPlacement::PerCall, StepKeys::Shared) => Some("key = new_key()"),
        (KeyPlacement::PerOperation, StepKeys::PerStep) => Some("keys = keys_from(job.id, STEPS)"),
        (KeyPlacement::PerOperation, StepKeys::Shared) => Some("key = job.id"),
        (KeyPlacement::PerAccount, _) => Some("key = KEY_MADE_AT_START_UP"),
        (KeyPlacement::None | KeyPlacement::PerAttempt | KeyPlacement::PerContent, _) => None,
    }
}

/// A call that dies or gives up stays at the step that it had reached.
pub(super) fn spot(event: &Event, settings: &Settings) -> Option<Spot> {
    let Kind::Client(_, happening) = event.kind else { return None };
    let continues = settings.workflow.on_failure == OnFailure::Continue;
    match happening {
        ClientEvent::Ignored { .. } => None,
        ClientEvent::Undoing { .. } => Some(Spot::TurnBack),
        ClientEvent::Ended { ending: Ending::StepsDone, .. } => Some(Spot::Finish),
        ClientEvent::Ended { ending: Ending::StepFailed, .. } if continues => Some(Spot::Finish),
        ClientEvent::Ended { ending: Ending::RolledBack, .. } => Some(Spot::RolledBack),
        ClientEvent::Ended { ending: Ending::AlreadyRunning, .. } => Some(Spot::Checkpoint),
        _ => event.part.map(Spot::Part),
    }
}
