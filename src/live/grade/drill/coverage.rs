//! Which faults did not apply to which writes.

use std::collections::BTreeMap;

use super::fault::DrillFault;
use crate::base::text::listed;

#[derive(Default)]
pub(super) struct Coverage(BTreeMap<DrillFault, Writes>);

#[derive(Default)]
struct Writes {
    tried: Vec<String>,
    untried: Vec<String>,
}

impl Coverage {
    pub(super) fn add(&mut self, fault: DrillFault, write: String, was_tried: bool) {
        let Writes { tried, untried } = self.0.entry(fault).or_default();
        if was_tried { tried } else { untried }.push(write);
    }

    /// Each names the shorter of a fault's two lists.
    pub(super) fn notes(self) -> impl Iterator<Item = String> {
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (fault, Writes { tried, untried }) in self.0 {
            let writes = match (tried.len(), untried.len()) {
                (_, 0) => continue,
                (0, 2..) => "Not tried on any write".to_owned(),
                (few @ 1.., many) if few < many => format!("Tried only on {}", listed(tried, "and")),
                _ => format!("Not tried on {}", listed(untried, "or")),
            };
            alike.entry((writes, fault.needs())).or_default().push(fault);
        }
        alike.into_iter().map(|((writes, needs), faults)| {
            format!("{writes}: {}. That needs a client that {needs}.", listed(faults, "and"))
        })
    }
}
