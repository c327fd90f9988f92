//! The things that a learner turns.

use super::MAX_DESIGNS;
use crate::base::direction::Direction;
use crate::course::lesson::change::{Change, Changes};
use crate::engine::scenario::Target;

/// One thing that the learner may change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dial {
    pub label: String,
    /// What the label leaves unsaid, or nothing.
    pub note: String,
    /// Never empty.
    pub options: Vec<Change>,
    pub chosen: usize,
}

impl Dial {
    /// Set to whichever option `changes` hold, or else to `start`.
    pub(super) fn new(label: impl Into<String>, options: Vec<Change>, start: usize, changes: &Changes) -> Self {
        let chosen = options.iter().position(|option| changes.contains(option)).unwrap_or(start);
        Self { label: label.into(), note: String::new(), options, chosen }
    }

    /// Every way to set them all, each as the dials that it turns. `None` if there are too many.
    pub(super) fn every_combination(dials: &[Self]) -> Option<Vec<Changes>> {
        let mut designs = vec![Changes::default()];
        for dial in dials {
            if designs.len() * dial.options.len() > MAX_DESIGNS {
                return None;
            }
            let set =
                |design: &Changes, option| if option == dial.setting() { design.clone() } else { design.with(option) };
            designs = designs.iter().flat_map(|design| dial.options.iter().map(|option| set(design, option))).collect();
        }
        Some(designs)
    }

    pub(crate) fn setting(&self) -> &Change {
        &self.options[self.chosen]
    }

    /// The request that it gives a fault to, if that is what it does.
    pub(crate) fn target(&self) -> Option<Target> {
        if let Change::Place(line) = self.setting() { Some(line.target) } else { None }
    }

    pub(crate) fn value(&self) -> String {
        self.setting().value()
    }

    /// The next option that way, going round.
    pub(crate) fn turned(&self, direction: Direction) -> Change {
        self.options[direction.round(self.chosen, self.options.len())].clone()
    }

    /// A dial that was not there at the start began at its first option.
    pub(super) fn is_turned_from(&self, start: &[Self]) -> bool {
        self.chosen != start.iter().find(|dial| dial.options == self.options).map_or(0, |dial| dial.chosen)
    }
}
