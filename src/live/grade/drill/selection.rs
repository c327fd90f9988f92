//! The names of a drill's cases, and which of them `--only` and `--skip` choose.

use super::fault::DrillFault;
use crate::base::error::Result;
use crate::base::input::{Word, fold, unknown};

/// The case that fails if something is wrong before any fault is made.
pub(super) const NO_FAULT: &str = "no-fault";

/// A write to drill, by its names.
#[derive(Clone, Debug)]
pub(super) struct WriteName {
    /// "payments POST /charges", with a number if an earlier one has that name.
    pub write: String,
    /// The same without the upstream's name, which chooses that write on every upstream.
    pub request: String,
    pub test: Option<String>,
    /// Whether it is the last of several like writes, and not the first.
    pub is_last: bool,
}

impl WriteName {
    /// With its test.
    pub(super) fn full(&self) -> String {
        self.in_test(&self.write)
    }

    fn in_test(&self, write: &str) -> String {
        let test = self.test.as_ref().map(|test| format!(" in {test}"));
        format!("{write}{}", test.unwrap_or_default())
    }

    pub(super) fn case(&self, fault: DrillFault) -> String {
        self.case_of(fault, &self.write)
    }

    fn case_of(&self, fault: DrillFault, write: &str) -> String {
        format!("{fault} on {}{}", if self.is_last { "the last " } else { "" }, self.in_test(write))
    }

    /// The names of the case that have the fault in them.
    fn names_with(&self, fault: DrillFault) -> [String; 3] {
        [fault.to_string(), self.case(fault), self.case_of(fault, &self.request)]
    }

    fn aliases(&self, fault: DrillFault) -> impl Iterator<Item = String> {
        let of_write = [self.full(), self.in_test(&self.request), self.write.clone(), self.request.clone()];
        self.names_with(fault).into_iter().chain(of_write).chain(self.test.clone())
    }
}

/// Each name is of a fault, a write, a test or a whole case.
pub(crate) struct Selection {
    pub only: Vec<String>,
    pub skip: Vec<String>,
}

impl Selection {
    /// Refuses a name that is no case's, since a typing mistake would change what is tested.
    pub(super) fn check_names(&self, writes: &[WriteName]) -> Result<()> {
        let cases = writes.iter().flat_map(|write| DrillFault::ALL.iter().flat_map(|fault| write.aliases(*fault)));
        let known: Vec<_> = cases.chain([NO_FAULT.to_owned()]).collect();
        let Some(name) = self.only.iter().chain(&self.skip).find(|name| !known.iter().any(|it| is_same(name, it)))
        else {
            return Ok(());
        };
        let mut choices: Vec<_> = DrillFault::NAMES.iter().map(ToString::to_string).collect();
        choices.extend(writes.iter().map(WriteName::full));
        Err(unknown("case", name, &choices.iter().map(String::as_str).collect::<Vec<_>>()))
    }

    /// Whether the fault is a case at all for this write, even one that is left out.
    pub(super) fn offers(&self, write: &WriteName, fault: DrillFault) -> bool {
        let is_named = |name: &String| write.names_with(fault).iter().any(|it| is_same(name, it));
        (fault.is_default() || self.only.iter().any(is_named)) && (!write.is_last || fault.is_for_last_write())
    }

    pub(super) fn chooses(&self, write: &WriteName, fault: DrillFault) -> bool {
        self.offers(write, fault) && self.chooses_any(&write.aliases(fault).collect::<Vec<_>>())
    }

    pub(super) fn chooses_any(&self, aliases: &[String]) -> bool {
        let has = |names: &[String]| names.iter().any(|name| aliases.iter().any(|alias| is_same(name, alias)));
        (self.only.is_empty() || has(&self.only)) && !has(&self.skip)
    }
}

fn is_same(typed: &str, name: &str) -> bool {
    fold(typed.trim()) == fold(name)
}
