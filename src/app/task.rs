//! Long work as a value. The app makes one, and its front end runs it.

use std::ffi::OsString;
use std::sync::Arc;

use super::course::HttpGrader;
use super::effect::{Effect, Effects};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::course::{Exercise, ExerciseGrade, Grade, HttpCases, Submission};
use crate::engine::analysis::{BreakSummary, Meter, Sweep, break_design};
use crate::engine::scenario::{Program, Scenario, Sides};
use crate::engine::trace::Trace;
use crate::view::{Perspective, RunView};

/// Work that may take seconds, with all that it needs.
#[derive(Clone)]
pub(crate) struct Task {
    work: Work,
    cancel: Cancel,
}

#[derive(Clone)]
pub(super) enum Work {
    Simulate(Box<Sides<Scenario>>, Perspective),
    /// The runs are there already, as a trace recorded them.
    View(Sides<Arc<Trace>>, Perspective),
    Break(Box<Scenario>),
    /// With how many seeds to run.
    Sweep(Box<Sides<Scenario>>, u64),
    Grade(Submission),
    Exercise(Arc<Exercise>, Program),
    /// With the command that runs the learner's code.
    Http(HttpGrader, HttpCases, Vec<OsString>),
}

/// The result of a [`Task`], to be handed back to the app.
pub(crate) struct Finished {
    pub(super) product: Product,
    cancel: Cancel,
}

pub(super) enum Product {
    Run(Result<RunView>),
    BreakSummary(Result<Box<BreakSummary>>),
    Sweeps(Result<Box<Sides<Sweep>>>),
    Grade(Result<Box<Grade>>),
    Exercise(Result<ExerciseGrade>),
}

/// The app's hold on work that is under way. Dropping it cancels the work, so a stale result finds no owner.
#[derive(Default)]
pub(super) struct Pending(Cancel);

impl Task {
    /// The program that it runs, if it runs one.
    pub(crate) fn program(&self) -> Option<&Program> {
        match &self.work {
            Work::Simulate(scenarios, _) | Work::Sweep(scenarios, _) => scenarios.a.program.as_ref(),
            Work::Break(scenario) => scenario.program.as_ref(),
            Work::Exercise(_, program) => Some(program),
            Work::View(..) | Work::Grade(_) | Work::Http(..) => None,
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_requested()
    }

    /// Returns early if the app has lost interest.
    pub(crate) fn run(self) -> Finished {
        Finished { product: self.work.run(&self.cancel), cancel: self.cancel }
    }
}

impl Finished {
    /// Whether taking it would call for the learner's attention, so that it is better held while a menu is open.
    pub(crate) fn would_interrupt(&self) -> bool {
        matches!(self.product, Product::BreakSummary(_) | Product::Sweeps(_))
    }
}

impl Work {
    pub(super) fn run(self, cancel: &Cancel) -> Product {
        match self {
            Self::Simulate(scenarios, perspective) => {
                let traces = scenarios.try_map(|scenario| Trace::simulate_unless(scenario, cancel).map(Arc::new));
                Product::Run(traces.map(|traces| RunView::new(traces, perspective)))
            }
            Self::View(traces, perspective) => Product::Run(Ok(RunView::new(traces, perspective))),
            Self::Break(scenario) => Product::BreakSummary(break_design(&scenario, cancel).map(Box::new)),
            Self::Sweep(scenarios, runs) => {
                let sweeps = scenarios.try_map(|scenario| Sweep::run(&scenario, runs, &Meter::new(cancel)));
                Product::Sweeps(sweeps.map(Box::new))
            }
            Self::Exercise(exercise, program) => Product::Exercise(exercise.grade(&program, cancel)),
            Self::Http(grader, cases, command) => Product::Exercise((grader.grade)(&cases, command, cancel)),
            Self::Grade(submission) => Product::Grade(submission.grade(cancel).map(Box::new)),
        }
    }
}

impl Pending {
    pub(super) fn start(work: Work, effects: &mut Effects) -> Self {
        let pending = Self::default();
        effects.push_back(Effect::Run(Task { work, cancel: pending.cancel() }));
        pending
    }

    pub(super) fn cancel(&self) -> Cancel {
        self.0.clone()
    }

    pub(super) fn awaits(&self, finished: &Finished) -> bool {
        self.0.is_shared_with(&finished.cancel)
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        self.0.request();
    }
}
