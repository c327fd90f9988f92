//! The parsers that we wrote, as the fuzzer calls them. Any input may be refused, but none may cause a panic.

use std::sync::Arc;

use serde_json::json;

use crate::base::error::Result;
use crate::base::input::Document;
use crate::course::Lesson;
use crate::engine::scenario::program::{Interpreter, Runtime};
use crate::engine::scenario::{Assignment, Program, Scenario, ScriptLine, Sides};
use crate::engine::trace::{Trace, stored};
use crate::render::screen::transcript;
use crate::view::{Perspective, RunView};

/// Gives `text` to the parser with this name.
pub fn parse(parser: &str, text: &str) {
    let document = Document::new("input", text);
    let _refusal = match parser {
        "scenario" => scenario(&document),
        "fault" => fault(text),
        "lesson" => Lesson::parse(document, None).map(drop),
        "trace" => stored::read(&document).map(show),
        "link" => link(text),
        "runner" => runner(text),
        _ => panic!("there is no parser called {parser}"),
    }
    .map_err(|error| error.report());
}

fn scenario(document: &Document) -> Result<()> {
    let scenario = Scenario::parse(document)?;
    assert_eq!(Scenario::parse(&Document::new("written", scenario.to_toml())), Ok(scenario));
    Ok(())
}

/// A value for `--fault` or for `--set`.
fn fault(text: &str) -> Result<()> {
    if let Ok(assignment) = Assignment::parse(text) {
        assert_eq!(Assignment::parse(&assignment.to_string()), Ok(assignment));
    }
    let line = ScriptLine::parse(text)?;
    assert_eq!(ScriptLine::parse(&line.to_string()), Ok(line));
    Ok(())
}

fn link(text: &str) -> Result<()> {
    let message = json!({ "figure": { "link": text, "toggles": [], "isStill": true } });
    crate::browser::browser()(message.to_string().as_bytes());
    Ok(())
}

/// Each line is a runner's answer.
fn runner(text: &str) -> Result<()> {
    const SCENARIO: &str = "operations = [{ key = 'a' }, { key = 'b', at = '0ms' }]\ncaller.calls = 2\n\
                            steps = [{ name = 'row', local = true }, { name = 'send', undo = 'undo' }]";
    let answers = Answers(text.lines().rev().map(str::to_owned).collect());
    let program = Program::new(Document::new("p.py", "one\ntwo"), Runtime::Interpreter(Box::new(answers)));
    let trace = Trace::simulate(Scenario::parse(&Document::new("scenario", SCENARIO))?.with_program(program)?)?;
    let file = String::from_utf8(stored::write(Sides::one(&trace))?).expect("a trace is text");
    show(stored::read(&Document::new("written", file)).expect("a trace that was written can be read"));
    Ok(())
}

/// The next is last.
struct Answers(Vec<String>);

impl Interpreter for Answers {
    fn exchange(&mut self, _: &str, _: &str) -> Result<String> {
        Ok(self.0.pop().unwrap_or_else(|| r#"[[0,"return"]]"#.to_owned()))
    }

    fn stop(&mut self) {}
}

fn show(traces: Sides<Trace>) {
    transcript(&RunView::new(traces.map(Arc::new), Perspective::Whole));
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    /// Each file is named for its parser. Most once caused a panic, and the others are where the fuzzer starts.
    #[test]
    fn no_saved_input_causes_a_panic() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fuzz");
        let files: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!files.is_empty());
        for file in files {
            let parser = file.file_name().unwrap().to_str().unwrap().split('-').next().unwrap();
            super::parse(parser, &fs::read_to_string(&file).unwrap());
        }
    }
}
