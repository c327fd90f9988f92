//! Showing why a run of the user's command went wrong.

use std::sync::Arc;

use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::{quote, wrap};
use crate::engine::scenario::Count;
use crate::engine::trace::Trace;
use crate::render::screen::timelines_as_text;
use crate::view::TimelineView;

pub(crate) const WIDTH: usize = 80;

pub(crate) fn paragraph(tone: Tone, text: &str) -> Vec<Phrase> {
    wrap(text, WIDTH).into_iter().map(|line| Phrase::new(tone, line)).collect()
}

/// A paragraph under a heading.
pub(crate) fn explanation(heading: &str, text: &str) -> Vec<Phrase> {
    let heading = Phrase::new(Tone::Strong, format!("{:─<WIDTH$}", format!("── {heading} ")));
    [vec![Phrase::default(), heading], paragraph(Tone::Plain, text)].concat()
}

/// The keys and the timeline of the first few requests.
pub(crate) fn requests(trace: &Trace) -> Vec<Phrase> {
    const SHOWN: usize = 6;

    let count = trace.counts()[Count::Requests] as usize;
    if count == 0 {
        return Vec::new();
    }
    let shown = trace.only(|request| request.index() < SHOWN);
    let keys: Vec<_> = shown.keys_sent().map(|key| quote(&key)).collect();
    let mut lines = vec![Phrase::default()];
    lines.extend((count > SHOWN).then(|| Phrase::new(Tone::Faint, format!("Requests 1 to {SHOWN} of its {count}:"))));
    lines.push(Phrase::new(Tone::Faint, "keys sent").then(Tone::Plain, if keys.is_empty() { "  none" } else { "" }));
    lines.extend(keys.iter().map(|key| Phrase::plain(format!("  {key}"))));
    lines.push(Phrase::default());
    lines.extend(timelines_as_text(&TimelineView::of(Arc::new(shown))));
    lines
}

/// The last few lines that a program printed, if it printed any.
pub(crate) fn stderr_tail(heading: &str, said: &[String]) -> Vec<Phrase> {
    if said.is_empty() {
        return Vec::new();
    }
    let quoted = said.iter().map(|line| Phrase::plain(format!("  {line}")).cut(2 * WIDTH));
    [Phrase::default(), Phrase::new(Tone::Faint, heading)].into_iter().chain(quoted).collect()
}
