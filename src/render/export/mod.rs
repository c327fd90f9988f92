//! A run as a file, in each format. The words come from `view`, and recordings show `screen`.
//!
//! Nothing here reads a clock or the environment, so the same run always gives the same bytes.

mod format;
pub(crate) mod handout;
mod markdown;
mod mermaid;
mod page;
#[cfg(feature = "cli")]
mod png;
mod recording;
mod series;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::render::svg::{self, Figure, Style};
pub(crate) use format::Format;
pub(crate) use recording::{ScreenSize, Speed};

use crate::base::cancel::Cancel;
use crate::base::error::{Error, Result};
use crate::base::text::{counted, grouped, quote};
use crate::engine::scenario::share;
use crate::engine::scenario::{OperationId, Sides, Source};
use crate::engine::trace::{Trace, stored};
use crate::render::screen::{timelines_as_text, transcript};
use crate::view::{Crowd, Perspective, RunView, TimelineView};

/// The most steps in a diagram, a page or a recording.
const MAX_STEPS: usize = 1_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    /// The operations to show. Empty means all.
    pub operations: BTreeSet<OperationId>,
    pub style: Style,
    pub size: ScreenSize,
    pub speed: Speed,
}

#[derive(Clone, Debug)]
pub(crate) struct Exported {
    pub bytes: Vec<u8>,
    pub warnings: Vec<String>,
}

impl<T: Into<Vec<u8>>> From<T> for Exported {
    fn from(contents: T) -> Self {
        Self { bytes: contents.into(), warnings: Vec::new() }
    }
}

/// One side or two as a file. `source` is where they came from, for the command that shows them again.
pub(crate) fn render(
    source: &Source,
    traces: Sides<&Arc<Trace>>,
    format: Format,
    options: &Options,
    cancel: &Cancel,
) -> Result<Exported> {
    let traces = traces.try_map(|trace| pick(trace, &options.operations))?;
    cancel.check()?;
    let run = || RunView::new(traces.clone(), Perspective::Whole);
    let command = || {
        // `play` opens one operation at a time.
        let pick = options.operations.first().map(|operation| format!(" --operation {operation}")).unwrap_or_default();
        share::command(source, "play", traces.as_ref().map(|trace| trace.scenario())) + &pick
    };
    let exported = match format {
        Format::Json => stored::write_unless(traces.as_ref().map(Arc::as_ref), cancel).map(Exported::from),
        #[cfg(feature = "cli")]
        Format::Text => Ok(text(&run()).into()),
        Format::Mermaid => timelines(&run()).and_then(mermaid::diagram).map(Exported::from),
        Format::Markdown => timelines(&run()).and_then(|it| markdown::document(it, &command())).map(Exported::from),
        Format::Html => timelines(&run()).map(|view| page::page(view, options.style, &command()).into()),
        Format::Svg => drawing(&run(), options.style).map(|figure| figure.svg.into_string().into()),
        #[cfg(feature = "cli")]
        Format::Png => drawing(&run(), options.style).and_then(|figure| png::render(&figure)),
        Format::Csv => Ok(series::table(&Crowd::new(traces.clone())).into()),
        #[cfg(feature = "cli")]
        Format::Gif => admit_steps(&run()).and_then(|run| recording::gif(run, options, cancel)),
        #[cfg(feature = "cli")]
        Format::Cast => admit_steps(&run()).map(|run| recording::cast(run, options, cancel).into()),
        // A terminal's screen and the fonts would double the browser edition.
        #[cfg(not(feature = "cli"))]
        Format::Text | Format::Png | Format::Gif | Format::Cast => {
            return Err(Error::new(format!("only the program exports .{format}")));
        }
    };
    // A cancelled recording is cut short, and must not pass for a whole one.
    cancel.check()?;
    // Only its size can keep a run from a format.
    exported.map_err(|cause| {
        let way_out = if traces.a.operations().len() > 1 {
            "Pick some operations with --operation N, or"
        } else {
            "Shorten it, or"
        };
        Error::new(format!("cannot export .{format}: {cause}. {way_out} export .txt or .csv, which take any run."))
    })
}

fn pick(trace: &Arc<Trace>, operations: &BTreeSet<OperationId>) -> Result<Arc<Trace>> {
    if operations.is_empty() {
        return Ok(Arc::clone(trace));
    }
    let picked = trace.only(|operation| operations.contains(&operation));
    match operations.difference(&picked.operations()).next() {
        None => Ok(Arc::new(picked)),
        Some(absent) => Err(Error::new(format!(
            "--operation: there is no operation {absent} in this run, which has {}",
            counted(trace.operations().len(), "operation")
        ))),
    }
}

/// The timelines, for the formats that draw every step.
fn timelines(run: &RunView) -> Result<&TimelineView> {
    let view = run.timelines().ok_or_else(|| Error::new("this run is a crowd, with too much in it for timelines"))?;
    admit_steps(run).map(|_| view)
}

/// Refuses a run with too many steps to draw.
pub(crate) fn admit_steps(run: &RunView) -> Result<&RunView> {
    match run.clock().steps() {
        ..=MAX_STEPS => Ok(run),
        steps => {
            Err(Error::new(format!("this run has {} steps, and the limit is {}", grouped(steps), grouped(MAX_STEPS))))
        }
    }
}

fn text(run: &RunView) -> String {
    let lines = run.timelines().map_or_else(|| transcript(run), timelines_as_text);
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// The timelines, or a crowd's charts.
fn drawing(run: &RunView, style: Style) -> Result<Figure> {
    match run {
        RunView::Timelines(_) => timelines(run).map(|view| svg::Diagram::new(view, style).figure),
        RunView::Crowd(crowd) => Ok(svg::charts(crowd, style)),
    }
}

/// The warning, if one is due, of characters that an image's font does not have.
fn lacking(image: &str, missing: BTreeSet<String>) -> Vec<String> {
    if missing.is_empty() {
        return Vec::new();
    }
    vec![format!(
        "the {image}'s font lacks {}, each drawn as a box: {}. The .svg, .html and .cast formats have no such limit",
        counted(missing.len(), "character"),
        quote(&Vec::from_iter(missing).join(" "))
    )]
}
