//! The exercises whose programs speak real HTTP. Each one's solution is the starter of the next on its side.

use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::{Code, Exercise, Grading, HttpCases};
use crate::base::error::Result;
use crate::base::input::{Document, Node, Word};
use crate::course::lesson::prose::Links;
use crate::engine::scenario::program::Language;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/exercises");

/// Each with the id of the lesson that it follows.
pub(super) fn exercises() -> Result<Vec<(String, Arc<Exercise>)>> {
    let document = Document::new("assets/exercises/http.toml", text_of("http.toml"));
    let mut all = Vec::new();
    for (side, list) in Node::root(&document)?.entries()? {
        let mut names = Vec::new();
        for (stage, table) in list.items().iter().enumerate() {
            let fields = table.fields(&["id", "title", "lesson", "brief", "hints", "cases"])?;
            // It keeps the earlier cases, so that one fix cannot undo another.
            names.extend(fields.each("cases", Node::text)?.unwrap_or_default());
            let grading = Grading::Http(HttpCases { side: side.clone(), names: names.join(",") });
            let code = Language::ALL.iter().map(|language| code(*language, &side, stage)).collect();
            let exercise = Exercise::new(&fields, &Links::default(), grading, code)?;
            all.push((fields.require("lesson")?.text()?, Arc::new(exercise)));
        }
    }
    Ok(all)
}

fn code(language: Language, side: &str, stage: usize) -> Code {
    let extension = if language == Language::Python { "py" } else { "mjs" };
    let [starter, solution] =
        [stage, stage + 1].map(|stage| text_of(&format!("{language}/{side}_{stage}.{extension}")));
    let name = format!("{side}_plumbing.{extension}");
    let text = text_of(&format!("{language}/{name}"));
    Code { language, starter, solution, plumbing: Some((name, text)) }
}

fn text_of(path: &str) -> String {
    FILES.get_file(path).and_then(|file| file.contents_utf8()).expect("every stage is built in").to_owned()
}
