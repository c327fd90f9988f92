//! A section for a README or a post-mortem: the diagram, the counts, each step and the command.

use super::mermaid;
use crate::base::error::Result;
use crate::base::input::Word;
use crate::base::text::{fence_for, grouped};
use crate::engine::scenario::{Count, Side};
use crate::engine::trace::{Fact, Trace};
use crate::view::{TimelineView, heading};

/// It has no width, and no line breaks at it.
const WORD_JOINER: &str = "&#8288;";

pub(crate) fn document(view: &TimelineView, command: &str) -> Result<String> {
    let parts = [
        format!("# {}\n", plain(&heading(view.sides().a.scenario()))),
        fenced("mermaid", &mermaid::diagram(view)?),
        counts(view),
        "## Step by step\n".to_owned(),
        steps(view),
        "## Watch it\n".to_owned(),
        fenced("sh", &format!("{command}\n")),
    ];
    Ok(parts.join("\n"))
}

fn counts(view: &TimelineView) -> String {
    let sides = view.sides();
    let score = |side| view.score(side, view.clock().end());
    let row = |name: &str, cell: &dyn Fn(Side) -> String| {
        let cells: String = sides.iter().map(|(side, _)| format!(" {} |", plain(&cell(side)))).collect();
        format!("| {name} |{cells}\n")
    };
    let count = |side, count: Count| view.side(side).trace().counts()[count];

    let mut table = row("", &|side| view.name(side)) + &"|---".repeat(sides.iter().count() + 1) + "|\n";
    if sides.a.knows(Fact::Client) {
        table += &row("client", &|side| score(side).account().within(60).to_string());
    }
    for name in [Count::Attempts, Count::Requests, Count::Writes, Count::Undone, Count::Replays, Count::Emails] {
        if sides.iter().any(|(side, _)| count(side, name) > 0) {
            table += &row(name.name(), &|side| grouped(count(side, name)));
        }
    }
    if sides.a.knows(Fact::Writes) || sides.a.trace().effects().is_some() {
        table += &row(Count::Stored.name(), &|side| grouped(count(side, Count::Stored)));
    }
    if sides.a.scenario().has_steps() {
        table += &row("by step", &|side| standing(view.side(side).trace()));
    }
    if sides.a.knows(Fact::Intent) {
        table += &row("verdict", &|side| score(side).judgement.to_string());
    }
    table
}

/// "reserve 2, charge 2, ship 1".
fn standing(trace: &Trace) -> String {
    let steps = trace.verdict().map(|verdict| verdict.standing(trace.scenario())).unwrap_or_default();
    steps.iter().map(|(step, count)| format!("{step} {}", grouped(count))).collect::<Vec<_>>().join(", ")
}

fn steps(view: &TimelineView) -> String {
    let mut table = "| Step | Time | What happens |\n|--:|--:|---|\n".to_owned();
    for step in 1..=view.clock().steps() {
        let said = view.narrations(step).into_iter().map(|(side, narration)| {
            side.map(|side| format!("**{side}:** ")).unwrap_or_default() + &plain(&narration.tagged())
        });
        let time = view.clock().after(step).now.elapsed().to_the_millisecond().replace(' ', "&nbsp;");
        table += &format!("| {step} | {time} | {} |\n", said.collect::<Vec<_>>().join("<br>"));
    }
    table
}

/// Text that GitHub and MkDocs both leave as it is.
pub(crate) fn plain(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let starts_word = characters.peek().is_some_and(|next| !next.is_whitespace());
        match character {
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' => escaped.extend(['\\', character]),
            // MkDocs would show a backslash before these.
            '<' | '>' | '&' | '~' | '{' => escaped += &format!("&#{};", u32::from(character)),
            // GitHub's own advice, for a dollar that is not mathematics.
            '$' => escaped += "<span>&#36;</span>",
            _ => escaped.push(character),
        }
        // GitHub finds issues, people and emoji in text that is already unescaped.
        if matches!(character, '#' | '@' | ':') && starts_word {
            escaped += WORD_JOINER;
        }
    }
    escaped
}

pub(crate) fn fenced(language: &str, code: &str) -> String {
    let fence = fence_for(code);
    format!("{fence}{language}\n{code}{fence}\n")
}
