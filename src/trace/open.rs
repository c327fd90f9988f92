//! Opening a name, a scenario file or a trace.

use std::path::Path;

use super::{Trace, stored};
use crate::error::Result;
use crate::input::Document;
use crate::scenario::{self, Scenario, Sides, Source};

/// A scenario, with its recorded runs if it came from a trace. A file wins over a built-in name.
pub(crate) fn open(argument: &Path) -> Result<(Source, Option<Sides<Trace>>)> {
    if let Some(builtin) = Source::unless_file(argument) {
        return Ok((builtin?, None));
    }
    // By its name too, since an empty file is a good scenario and a damaged trace.
    let is_named_json = argument.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let is_trace = |beginning: &str| is_named_json || stored::looks_like_trace(beginning);
    let limit_for = |beginning: &str| if is_trace(beginning) { stored::FILE_LIMIT } else { scenario::FILE_LIMIT };
    let document = Document::open_any(argument, limit_for)?;
    if !is_trace(&document.text) {
        return Ok((Source::at(argument, Scenario::parse(&document)?), None));
    }
    let recorded = stored::read(&document)?;
    let Sides { a, b } = recorded.as_ref().map(|trace| trace.scenario().clone());
    Ok((Source { versus: b, ..Source::at(argument, a) }, Some(recorded)))
}
