//! A sheet as one page that prints well and fetches nothing.

use std::sync::Arc;

use maud::{Markup, PreEscaped, html};

use super::{Part, Sheet};
use crate::base::error::Result;
use crate::engine::scenario::Side;
use crate::render::export::drawing;
use crate::render::markup::Shell;
use crate::render::markup::text::{phrase, prose};
use crate::render::svg::{Diagram, Style};
use crate::view::TimelineView;

const STYLE: &str = include_str!("sheet.css");

pub(crate) fn page(sheet: &Sheet) -> Result<String> {
    let body = html! {
        h1 { (sheet.title) } "\n"
        @for parts in &sheet.sections {
            section { @for one in parts { (part(one)?) } } "\n"
        }
    };
    let head = html! { style { "\n" (PreEscaped(STYLE)) } };
    let class = sheet.is_compact.then_some("short");
    Ok(Shell { title: &sheet.title, policy: None, head, class }.around(&body).into_string())
}

fn part(part: &Part) -> Result<Markup> {
    Ok(html! {
        @match part {
            Part::Heading(heading) => { h2 { (heading) } "\n" }
            Part::Subheading(heading) => { h3 { (heading) } "\n" }
            Part::Prose(text) => (prose(text)),
            Part::Ticks(label, options) => {
                p.ticks {
                    @if !label.is_empty() { span class={ @if label.parts().count() > 1 { "long " } "label" } { (phrase(label)) } }
                    @for option in options { span.tick { (phrase(option)) } }
                }
                "\n"
            }
            Part::Blank(label) => { p.blank { span { (phrase(label)) } } "\n" }
            Part::Opening(view, time) => {
                @let opening = TimelineView::of(Arc::new(view.side(Side::A).trace().until(*time)));
                figure { (PreEscaped(Diagram::unfinished(&opening))) } "\n"
            }
            Part::Run(run) => {
                @let place = if run.traces().is_pair() || run.timelines().is_none() { "wide" } else { "aside" };
                figure.answer.(place) { (drawing(run, Style::PRINTED)?.svg) } "\n"
            }
        }
    })
}
