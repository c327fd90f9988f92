//! What there is to say of any run at a step, from before its first.

use super::RunView;
use super::narration::Narration;
use crate::base::text::counted;
use crate::base::text::phrase::FullAndBrief;
use crate::engine::scenario::{Side, Sides};
use crate::engine::trace::Fact;

/// What each side has to say. No side means the only one, or both.
pub(crate) fn commentary(run: &RunView, step: usize) -> Vec<(Option<Side>, FullAndBrief)> {
    let alike = |text: String| FullAndBrief::new(&text, &text);
    match run {
        _ if step == 0 => vec![(None, alike(opening(run)))],
        RunView::Timelines(view) => {
            let both = |said: Narration| FullAndBrief::new(said.full(), said.brief()).map(|it| said.after_tag(it));
            view.narrations(step).into_iter().map(|(side, said)| (side, both(said))).collect()
        }
        RunView::Crowd(crowd) => {
            crowd.sides().iter().map(|(side, _)| (Some(side), alike(crowd.narration(side, step)))).collect()
        }
    }
}

fn opening(run: &RunView) -> String {
    let traces = run.traces();
    if !traces.a.knows(Fact::Intent) {
        return "No request has arrived yet.".to_owned();
    }
    let meant =
        run.timelines().map_or(traces.a.scenario().operation_count(), |view| view.side(Side::A).operations().len());
    let sides = match traces.map(|trace| &trace.scenario().settings) {
        Sides { b: None, .. } => "",
        Sides { a, b: Some(b) } if a.faults == b.faults && a.outage == b.outage => {
            " Both sides get the same faults at the same times."
        }
        _ => " The two sides get different faults.",
    };
    format!("Nothing has happened yet. This run has {}.{sides}", counted(meant, "operation"))
}
