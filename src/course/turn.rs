//! One step in play: what the learner has done to it so far.

use std::sync::Arc;

use super::challenge::{Challenge, Grade};
use super::change::{Change, Changes};
use super::lesson::{Activity, Step};
use super::progress::Completion;
use super::question::Answer;
use super::scene::Scene;
use crate::cancel::Cancel;
use crate::error::Result;

#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(super) step: Arc<Step>,
    pub(super) phase: Phase,
    pub(super) entry: Changes,
    /// The run that defeated the last entry. It stays on show while the next is worked out.
    pub(super) evidence: Option<Scene>,
    /// Whether the answer has been given away.
    pub(super) shown: bool,
    hints_given: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Open,
    Answered(Answer),
    /// A dial has been turned since the last grade.
    Working,
    /// The presenter has set the dials, for the room to judge.
    Proposed,
    /// With the position of the hint.
    Hinted(usize),
    Submitted,
    Graded(Box<Grade>),
}

/// What a learner can do. One that does not suit the step, or the moment, does nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Answer(Answer),
    Change(Change),
    Submit,
    /// Back to the dials, from a grade or a hint.
    Resume,
    Hint,
    ShowSolution,
}

/// An entry that waits for its grade, which may be worked out on another thread.
#[derive(Clone, Debug)]
pub(crate) struct Submission {
    step: Arc<Step>,
    entry: Changes,
}

impl Turn {
    pub(crate) fn new(step: &Arc<Step>) -> Self {
        let (step, entry) = (Arc::clone(step), Changes::default());
        Self { step, phase: Phase::Open, entry, evidence: None, shown: false, hints_given: 0 }
    }

    pub(crate) fn step(&self) -> &Step {
        &self.step
    }

    pub(crate) fn play(&mut self, action: Move) {
        let step = Arc::clone(&self.step);
        match (&step.activity, action) {
            _ if self.is_settled() => {}
            (Activity::Ask(question), Move::Answer(answer)) if question.admits(answer) => {
                self.phase = Phase::Answered(answer);
            }
            (Activity::Ask(question), Move::ShowSolution) => {
                self.shown = true;
                self.phase = Phase::Answered(question.right_answer());
            }
            (Activity::Solve(challenge), action) => self.work(challenge, action),
            _ => {}
        }
    }

    fn work(&mut self, challenge: &Challenge, action: Move) {
        self.phase = match action {
            Move::Change(change) => {
                self.entry.add(change);
                Phase::Working
            }
            Move::Resume => Phase::Working,
            Move::Submit => Phase::Submitted,
            Move::Hint if self.hints_given < challenge.hints.len() => {
                self.hints_given += 1;
                Phase::Hinted(self.hints_given - 1)
            }
            // After the last hint comes the task itself, and then the first again.
            Move::Hint => {
                self.hints_given = 0;
                Phase::Working
            }
            // It is graded like any other, so what is shown is what passes.
            Move::ShowSolution => {
                (self.entry, self.shown) = (challenge.solution.clone(), true);
                Phase::Submitted
            }
            Move::Answer(_) => return,
        };
    }

    pub(crate) fn submission(&self) -> Option<Submission> {
        (self.phase == Phase::Submitted).then(|| Submission { step: Arc::clone(&self.step), entry: self.entry.clone() })
    }

    /// Takes the grade of [`Self::submission`].
    pub(crate) fn receive(&mut self, grade: Grade) {
        if self.phase == Phase::Submitted {
            if !grade.passed {
                self.evidence.clone_from(&grade.evidence);
            }
            self.phase = Phase::Graded(Box::new(grade));
        }
    }

    /// Whether nothing is left to do but go on.
    pub(crate) fn is_settled(&self) -> bool {
        match &self.phase {
            Phase::Answered(_) => true,
            Phase::Graded(grade) => grade.passed,
            _ => !self.step.is_exercise(),
        }
    }

    /// What it has earned. A wrong prediction earns as much as a right one: making it is the exercise.
    pub(crate) fn completion(&self) -> Option<Completion> {
        self.is_settled().then_some(if self.shown { Completion::Shown } else { Completion::Done })
    }
}

impl Submission {
    pub(crate) fn grade(&self, cancel: &Cancel) -> Result<Grade> {
        match &self.step.activity {
            Activity::Solve(challenge) => challenge.rules.grade(&self.entry, cancel),
            _ => unreachable!("only a challenge is submitted"),
        }
    }
}
