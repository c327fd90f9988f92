//! How a learner came by each answer: at the first try or not, and after how many checks and hints.

use std::iter::Sum;

use serde::{Deserialize, Serialize};

use crate::base::input::words;
use crate::base::text::counted;

words! {
    pub(crate) enum Correctness as "result" {
        Wrong = "wrong",
        Right = "right",
    }
}

/// One thing that a learner did toward an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Try {
    Answer(Correctness),
    Check(Correctness),
    Hint,
    /// Asked to be shown it.
    Solution,
}

/// What one step took, up to when it was first finished.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct StepTries {
    #[serde(skip_serializing_if = "Option::is_none")]
    first_try: Option<Correctness>,
    checks: u32,
    hints: u32,
}

/// What some steps took, added up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct TryTotals {
    pub first_try: Marks,
    pub checks: u64,
    pub hints: u64,
}

/// So many right, of so many asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Marks {
    pub right: u32,
    pub asked: u32,
}

impl Correctness {
    pub(crate) fn of(is_right: bool) -> Self {
        if is_right { Self::Right } else { Self::Wrong }
    }
}

impl Try {
    /// Whether the learner did not know the answer. A check that fails is only part of the work.
    pub(crate) fn is_miss(self) -> bool {
        matches!(self, Self::Answer(Correctness::Wrong) | Self::Solution)
    }
}

impl StepTries {
    pub(super) fn add(&mut self, next: Try) {
        match next {
            Try::Answer(result) => self.first_try = self.first_try.or(Some(result)),
            Try::Check(result) => {
                self.first_try = self.first_try.or(Some(result));
                self.checks = self.checks.saturating_add(1);
            }
            Try::Hint => self.hints = self.hints.saturating_add(1),
            Try::Solution => self.first_try = self.first_try.or(Some(Correctness::Wrong)),
        }
    }

    /// Takes in a later record of the same step, which may have grown from this one.
    pub(super) fn merge(&mut self, later: Self) {
        self.first_try = self.first_try.or(later.first_try);
        self.checks = self.checks.max(later.checks);
        self.hints = self.hints.max(later.hints);
    }

    pub(super) fn totals(self) -> TryTotals {
        let first_try = self.first_try.map(Marks::of).unwrap_or_default();
        TryTotals { first_try, checks: self.checks.into(), hints: self.hints.into() }
    }
}

impl TryTotals {
    /// `None` until something has been asked.
    pub(crate) fn sentence(self) -> Option<String> {
        let Self { first_try: Marks { right, asked: asked @ 1.. }, checks, hints } = self else { return None };
        let (checks, hints) = (counted(checks, "check"), counted(hints, "hint"));
        Some(format!("{right} of {asked} right at the first try, with {checks} and {hints} in the lessons."))
    }
}

impl Marks {
    pub(crate) fn of(result: Correctness) -> Self {
        Self { right: (result == Correctness::Right).into(), asked: 1 }
    }

    pub(crate) fn is_full(self) -> bool {
        self.right == self.asked
    }
}

impl Sum for Marks {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self { right: sum.right + next.right, asked: sum.asked + next.asked })
    }
}

impl Sum for TryTotals {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, next| Self {
            first_try: [sum.first_try, next.first_try].into_iter().sum(),
            checks: sum.checks + next.checks,
            hints: sum.hints + next.hints,
        })
    }
}
