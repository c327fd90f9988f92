//! The timeline under a failure in the report.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::explain::Story;
use super::judge::Finding;
use crate::base::input::Word;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{listed, quote};
use crate::live::proxy::write::Write;
use crate::render::screen::timelines_as_text;
use crate::view::TimelineView;

const MAX_SHOWN: usize = 6;
/// Between two numbered requests.
const MAX_READS_SHOWN: usize = 2;

impl Story<'_> {
    pub(super) fn timeline(&self) -> Vec<Phrase> {
        let (writes, shown) = (&self.run.writes, self.requests_to_show());
        let mut lines = vec![Phrase::default()];
        let heading = match listed(shown.iter().map(|index| index + 1), "and") {
            numbers if shown.len() < writes.len() => format!("Requests {numbers} of its {}:", writes.len()),
            _ => "Requests:".to_owned(),
        };
        lines.push(Phrase::new(Tone::Faint, heading));
        // The timeline's labels are too short to tell a lookup from a write, and it has no read without a fault.
        let reads = |after: usize| {
            let reads = self.run.unnumbered.iter().filter(move |it| it.after == after).take(MAX_READS_SHOWN);
            reads.map(|it| Phrase::new(Tone::Faint, format!("     {}, answered {}", it.operation, it.status)))
        };
        lines.extend(shown.first().into_iter().flat_map(|first| reads(*first)));
        for (number, write) in shown.iter().map(|index| (index + 1, &writes[*index])) {
            let key = write.key.as_ref().map(|key| format!(" with key {}", quote(key))).unwrap_or_default();
            lines.push(Phrase::plain(format!("  #{number} {}{key}", write.endpoint)));
            lines.extend(reads(number));
        }
        lines.push(Phrase::default());

        // The heading names the cause, so the simulator's other name for it is left out.
        let cause = self.finding.verdict().cause().map(Word::name);
        let trace = self.trace();
        let mut effects = trace.effects().cloned();
        if let Some(effects) = &mut effects {
            effects.problem = effects.problem.filter(|problem| Some(problem.name()) == cause);
        }
        let part = trace.only(|request| shown.contains(&request.index())).with_effects(effects);
        lines.extend(timelines_as_text(&TimelineView::of(Arc::new(part))));
        lines
    }

    /// The indexes of the requests that prove the finding, and then of those around the first fault.
    fn requests_to_show(&self) -> BTreeSet<usize> {
        let writes = &self.run.writes;
        let index_of = |write: &Write| writes.iter().position(|other| std::ptr::eq(other, write));
        let [first, again] = match self.finding {
            Finding::Repeated(repeat) | Finding::TooMany(_, Some(repeat)) => [repeat.first, repeat.again].map(index_of),
            Finding::SharedKey(pair)
            | Finding::ChangedRetry(pair)
            | Finding::Altered(pair)
            | Finding::UndoneInDoubt(pair) => pair.map(index_of),
            Finding::Undone(undone) => [undone.undo, undone.replay].map(index_of),
            _ => [None; 2],
        };
        let first_fault = self.run.struck().first().and_then(index_of);
        let last_fault = writes[..again.unwrap_or(writes.len())].iter().rposition(|it| it.action.fault.is_some());
        let mut shown: BTreeSet<_> = [first, again, first_fault, last_fault].into_iter().flatten().collect();
        for index in first_fault.or(first).unwrap_or(0).saturating_sub(2)..writes.len() {
            if shown.len() == MAX_SHOWN {
                break;
            }
            shown.insert(index);
        }
        shown
    }
}
