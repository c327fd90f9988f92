//! One self-contained page, in which a reader steps through the diagram. Without scripts it shows all.

use maud::{Markup, PreEscaped, html};

use crate::base::text::escape;
use crate::base::text::phrase::Phrase;
use crate::engine::scenario::Side;
use crate::render::markup::Shell;
use crate::render::svg::{Diagram, Ink, Style};
use crate::view::{TimelineView, heading};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub(crate) fn page(view: &TimelineView, style: Style, command: &str) -> String {
    let Diagram { figure, parting } = Diagram::new(view, style);
    let shell = Shell {
        title: &heading(view.sides().a.scenario()),
        policy: Some(POLICY),
        head: html! { style { (style.theme.variables()) (PreEscaped(include_str!("page.css"))) } },
        class: None,
    };
    let page = shell.around(&html! {
        main {
            figure.(style.layout) { (figure.svg) }
            section #player {
                (controls(view.clock().steps(), parting))
                ol #steps aria-live="polite" {
                    @for number in 1..=view.clock().steps() { (step(view, number)) "\n" }
                }
            }
            footer { "In a terminal: " code { (escape(command)) } }
        }
        script { (PreEscaped(include_str!("page.js"))) }
    });
    // The checkout may have given those files Windows line ends.
    page.into_string().replace("\r\n", "\n")
}

fn controls(steps: usize, parting: Option<usize>) -> Markup {
    html! {
        nav aria-label="Steps" hidden {
            button #back aria-keyshortcuts="ArrowLeft" { "← Back" }
            button #next aria-keyshortcuts="ArrowRight" { "Next →" }
            input #position type="range" min="1" max=(steps) value="1" aria-label="Step";
            output #status for="position" {}
            @if let Some(step) = parting { button #parting value=(step) { "◆ Where they part" } }
        }
    }
}

fn step(view: &TimelineView, step: usize) -> Markup {
    html! {
        li data-time=(view.clock().after(step).now.elapsed().to_the_millisecond()) {
            .scores { @for (side, _) in view.sides().iter() { (score(view, side, step)) } }
            .said {
                @for (side, narration) in view.narrations(step) {
                    p { @if let Some(side) = side { b { (side) } " " } (escape(&narration.tagged())) }
                }
            }
        }
    }
}

fn score(view: &TimelineView, side: Side, step: usize) -> Markup {
    let summary = view.score(side, view.clock().after(step)).summary();
    let result = [Phrase::new(summary.tone, &summary.headline), summary.judgement.clone()];
    let facts = Phrase::joined(result.into_iter().filter(|it| !it.is_empty()).chain(summary.facts(40)), "  ");
    html! {
        p {
            @if view.sides().is_pair() { b { (side) } " " }
            @for (tone, words) in facts.parts() { span style={ "color: var(--" (Ink::from(tone)) ")" } { (words) } }
        }
    }
}
