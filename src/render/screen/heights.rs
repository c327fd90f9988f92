//! How the parts of a run share the rows of a screen.
//!
//! Rows are given out in one fixed order, so no part ever shrinks on a taller screen.

use std::ops::Index;

#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Title,
    /// The timelines, a crowd's charts or the ledger.
    Main,
    Tables,
    /// The names of two sides' counts, when only one side's timelines are drawn.
    ScoreTitles,
    Scores,
    Narration,
    Code,
    /// Blank rows between the others.
    Gaps,
}

/// The rows that each part has.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heights([usize; Part::Gaps as usize + 1]);

impl Heights {
    /// Each request in turn brings its part up to so many rows, while any are left. The main part gets the rest.
    pub(super) fn share(mut left: usize, requests: &[(Part, usize)]) -> Self {
        let mut heights = Self::default();
        for &(part, rows) in requests.iter().chain(&[(Part::Main, usize::MAX)]) {
            let more = rows.saturating_sub(heights[part]).min(left);
            heights.0[part as usize] += more;
            left -= more;
        }
        heights
    }
}

impl Index<Part> for Heights {
    type Output = usize;

    fn index(&self, part: Part) -> &usize {
        &self.0[part as usize]
    }
}
