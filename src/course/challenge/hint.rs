//! Hints, chosen by what the learner still has to fix.

use super::{Challenge, Rules};
use crate::base::error::Result;
use crate::base::input::Node;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::lesson::change::Changes;
use crate::course::lesson::prose::Links;
use crate::course::lesson::read::read_text;

/// A nudge from a lesson's author.
#[derive(Debug)]
pub(crate) struct AuthorsHint {
    pub text: Phrase,
    /// It is not given to a design that has all of these already.
    until: Option<Changes>,
}

impl AuthorsHint {
    /// Reads some text, or a table of `text` and `until`.
    pub(super) fn read(node: &Node, links: &Links, rules: &dyn Rules) -> Result<Self> {
        if node.text().is_ok() {
            return Ok(Self { text: read_text(node, links)?, until: None });
        }
        let fields = node.fields(&["text", "until"])?;
        let until = fields.get("until").map(|list| rules.read_changes(list)).transpose()?;
        Ok(Self { text: read_text(fields.require("text")?, links)?, until })
    }
}

impl Challenge {
    /// The hints that suit a design, from a nudge to all but the answer.
    pub(crate) fn hints_for(&self, design: &Changes) -> Result<Vec<Phrase>> {
        let dials = self.rules.dials(design)?;
        let has = |changes: &Changes| changes.iter().all(|change| dials.iter().any(|dial| dial.setting() == change));
        let open = self.hints.iter().filter(|hint| !hint.until.as_ref().is_some_and(has));
        let open: Vec<_> = open.map(|hint| hint.text.clone()).collect();
        if self.hints.is_empty() || (!open.is_empty() && !has(&self.solution)) {
            return Ok(open);
        }
        let solved = self.rules.dials(&self.solution)?;
        Ok(vec![match dials.iter().find(|dial| !solved.contains(dial)) {
            Some(dial) => {
                Phrase::plain("You are close. Look again at ").then(Tone::Code, &dial.label).then(Tone::Plain, ".")
            }
            None => Phrase::plain("You need no more changes. Check your design."),
        }])
    }
}
