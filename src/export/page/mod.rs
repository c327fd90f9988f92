//! One self-contained page, in which a reader steps through the diagram. Without scripts it shows all.

use super::svg::{Diagram, spans, xml};
use crate::phrase::Phrase;
use crate::scenario::Side;
use crate::view::{TimelineView, heading};

pub(crate) fn page(view: &TimelineView, command: &str) -> String {
    let Diagram { svg: figure, reaches, parting } = Diagram::new(view);
    let steps: String = reaches.iter().zip(1..).map(|(reach, number)| step(view, number, *reach)).collect();
    let parting = parting.map(|step| format!(r#"<button id="parting" value="{step}">◆ Where they part</button>"#));
    let page = format!(
        include_str!("page.html"),
        title = xml(&heading(view.sides().a.scenario())),
        style = include_str!("page.css"),
        figure = figure,
        steps = steps,
        last = reaches.len(),
        parting = parting.unwrap_or_default(),
        command = xml(command),
        script = include_str!("page.js"),
    );
    // The checkout may have given those files Windows line ends.
    page.replace("\r\n", "\n")
}

fn step(view: &TimelineView, step: usize, reach: i32) -> String {
    let time = view.clock().after(step).now.elapsed().to_the_millisecond();
    let said = view.narrations(step).into_iter().map(|(side, narration)| {
        format!("<p>{}{}</p>", side.map(|side| format!("<b>{side}</b> ")).unwrap_or_default(), xml(&narration.tagged()))
    });
    let scores: String = view.sides().each().values().map(|side| score(view, *side, step)).collect();
    format!(
        "<li data-reach=\"{reach}\" data-time=\"{time}\"><div class=\"scores\">{scores}</div><div class=\"said\">{}</div></li>\n",
        said.collect::<String>()
    )
}

fn score(view: &TimelineView, side: Side, step: usize) -> String {
    let score = view.score(side, view.clock().after(step));
    let name = if view.sides().is_pair() { format!("<b>{side}</b> ") } else { String::new() };
    let facts = [
        Phrase::new(score.tone(), score.headline()),
        score.judgement(),
        score.account().within(40),
        score.journal_note(),
    ];
    let facts = Phrase::joined(facts.into_iter().filter(|fact| !fact.is_empty()), "  ");
    format!("<p>{name}{}</p>", spans("span", &facts))
}
