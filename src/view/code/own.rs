//! A user's own program, with its lines numbered.

use super::Listing;
use crate::base::text::phrase::{Phrase, Tone};
use crate::engine::event::{ClientEvent, Event, Kind, ProgramEvent};
use crate::engine::scenario::Program;
use crate::view::side::{Perspective, SideView};

impl Listing {
    /// A pane is narrow, so every level is indented by two columns.
    pub(super) fn own(&mut self, program: &Program) {
        let lines: Vec<_> = program.shown_lines().map(|line| line.replace('\t', "    ")).collect();
        let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
        let unit = lines.iter().map(|line| indent(line)).filter(|indent| *indent > 1).min().unwrap_or(2);
        let digits = lines.len().to_string().len();
        for (line, number) in lines.iter().zip(1..) {
            let number = Phrase::new(Tone::Faint, format!("{number:>digits$} "));
            self.lines.push((None, number.and(Phrase::blank(indent(line) * 2 / unit)).then(Tone::Plain, line.trim())));
        }
    }
}

/// The line of the call that acted last. At the end of a run with a problem, it is the line at fault.
pub(super) fn running(side: &SideView, beats: usize) -> Option<usize> {
    let is_end = beats == side.beats().len() && side.perspective() == Perspective::Whole;
    let at_fault = is_end.then(|| side.trace().line_at_fault()).flatten().map(|at| at.line);
    let actor = |event: &Event| match event.kind {
        Kind::Client(_, ClientEvent::Ignored { .. }) | Kind::Transport(..) | Kind::Store(..) => None,
        Kind::Client(call, _) => Some((event.operation, call)),
    };
    let last = side.events_within(beats).rev().find_map(actor);
    let reached =
        side.events_within(beats).rev().filter(|event| actor(event) == last).find_map(|event| match event.kind {
            Kind::Client(_, ClientEvent::Program(ProgramEvent::Reached(at))) if at.line > 0 => Some(at.line),
            _ => None,
        });
    let line = at_fault.or(reached).filter(|line| side.scenario().program.iter().any(|it| it.line(*line).is_some()));
    line.map(|line| line as usize - 1)
}
