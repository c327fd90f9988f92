//! One step in play: what the learner has done to it so far.

use std::sync::Arc;

use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::text::phrase::Phrase;
use crate::course::challenge::workers::WorkerMove;
use crate::course::challenge::{Challenge, Grade};
use crate::course::lesson::change::{Change, Changes};
use crate::course::lesson::question::Answer;
use crate::course::lesson::scene::Scene;
use crate::course::lesson::{Activity, Step};
use crate::course::progress::Completion;
use crate::course::progress::tries::{Correctness, Try};

#[derive(Clone, Debug)]
pub(crate) struct Turn {
    pub(super) step: Arc<Step>,
    pub(super) phase: Phase,
    pub(super) entry: Changes,
    /// The run that defeated the last entry. It stays on show while the next is worked out.
    pub(super) evidence: Option<Scene>,
    /// Whether the answer has been given away.
    pub(super) shown: bool,
    /// The hints that have been given since the task was last shown, and all that ever were.
    hints_in_round: Vec<Phrase>,
    hints_read: Vec<Phrase>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Phase {
    Open,
    Answered(Answer),
    /// A dial has been turned since the last grade.
    Working,
    /// The presenter has set the dials, for the room to judge.
    Proposed,
    /// With the position of the hint among those that suit the design.
    Hinted(usize),
    Submitted,
    Graded(Box<Grade>),
}

/// What a learner can do. One that does not suit the step, or the moment, does nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Answer(Answer),
    Change(Change),
    /// The move that ends the game submits it too.
    Schedule(WorkerMove),
    /// Takes back the last of those.
    Undo,
    Submit,
    /// Back to the dials, from a grade or a hint. Workers that have finished start again.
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
        let (hints_in_round, hints_read) = Default::default();
        Self { step, phase: Phase::Open, entry, evidence: None, shown: false, hints_in_round, hints_read }
    }

    pub(crate) fn step(&self) -> &Step {
        &self.step
    }

    /// Returns what the move adds to the learner's record.
    pub(crate) fn play(&mut self, action: Move) -> Option<Try> {
        let step = Arc::clone(&self.step);
        match (&step.activity, action) {
            _ if self.is_settled() => None,
            (Activity::Ask(question), Move::Answer(answer)) if question.admits(answer) => {
                self.phase = Phase::Answered(answer);
                Some(Try::Answer(Correctness::of(answer == question.right_answer())))
            }
            (Activity::Ask(question), Move::ShowSolution) => {
                (self.phase, self.shown) = (Phase::Answered(question.right_answer()), true);
                Some(Try::Solution)
            }
            (Activity::Solve(challenge), action) => self.work(challenge, action),
            _ => None,
        }
    }

    fn work(&mut self, challenge: &Challenge, action: Move) -> Option<Try> {
        let is_over = |entry: &Changes| challenge.rules.board(entry).is_some_and(|board| board.moves.is_empty());
        match action {
            Move::Change(change) => {
                self.entry.add(change);
                self.phase = Phase::Working;
            }
            Move::Schedule(next) => {
                if challenge.rules.board(&self.entry)?.moves.contains(&next) {
                    self.entry.add(Change::Schedule([self.entry.schedule(), &[next]].concat()));
                    self.phase = if is_over(&self.entry) { Phase::Submitted } else { Phase::Working };
                }
            }
            Move::Undo => {
                let (_, earlier) = self.entry.schedule().split_last()?;
                self.entry.add(Change::Schedule(earlier.to_vec()));
                self.phase = Phase::Working;
            }
            Move::Resume => {
                if is_over(&self.entry) {
                    self.entry = Changes::default();
                }
                self.phase = Phase::Working;
            }
            Move::Submit => self.phase = Phase::Submitted,
            Move::Hint => return self.hint(challenge),
            // It is graded like any other, so what is shown is what passes.
            Move::ShowSolution => {
                (self.entry, self.phase, self.shown) = (challenge.solution.clone(), Phase::Submitted, true);
                return Some(Try::Solution);
            }
            Move::Answer(_) => {}
        }
        None
    }

    /// After the last hint comes the task itself, and then the first again.
    fn hint(&mut self, challenge: &Challenge) -> Option<Try> {
        let hints = challenge.hints_for(&self.entry).unwrap_or_default();
        let Some(position) = hints.iter().position(|hint| !self.hints_in_round.contains(hint)) else {
            self.hints_in_round.clear();
            self.phase = Phase::Working;
            return None;
        };
        self.phase = Phase::Hinted(position);
        self.hints_in_round.push(hints[position].clone());
        if self.hints_read.contains(&hints[position]) {
            return None;
        }
        self.hints_read.push(hints[position].clone());
        Some(Try::Hint)
    }

    pub(crate) fn submission(&self) -> Option<Submission> {
        (self.phase == Phase::Submitted).then(|| Submission { step: Arc::clone(&self.step), entry: self.entry.clone() })
    }

    /// Takes the grade of [`Self::submission`].
    pub(crate) fn receive(&mut self, grade: Grade) -> Option<Try> {
        if self.phase != Phase::Submitted {
            return None;
        }
        let check = Try::Check(Correctness::of(grade.passed));
        if !grade.passed {
            self.evidence.clone_from(&grade.evidence);
        }
        self.phase = Phase::Graded(Box::new(grade));
        // To check what one was given is only to ask how it fails.
        (!self.shown && !self.entry.is_empty()).then_some(check)
    }

    pub(crate) fn is_hinting(&self) -> bool {
        matches!(self.phase, Phase::Hinted(_))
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
            Activity::Solve(challenge) => challenge.rules.grade_in_full(&self.entry, &challenge.solution, cancel),
            _ => unreachable!("only a challenge is submitted"),
        }
    }
}
