//! A sheet as one page that prints well and fetches nothing.

use std::sync::Arc;

use super::{Part, Sheet};
use crate::course::{Block, Text, Voice};
use crate::error::Result;
use crate::export::figure;
use crate::export::svg::{Diagram, xml};
use crate::scenario::Side;
use crate::view::TimelineView;

const STYLE: &str = include_str!("sheet.css");

pub(crate) fn page(sheet: &Sheet) -> Result<String> {
    let title = xml(&sheet.title);
    let mut page = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n"
    );
    for section in &sheet.sections {
        page += &element("section", section.iter().map(part).collect::<Result<String>>()?);
    }
    Ok(page + "</html>\n")
}

fn part(part: &Part) -> Result<String> {
    Ok(match part {
        Part::Heading(heading) => element("h2", xml(heading)),
        Part::Subheading(heading) => element("h3", xml(heading)),
        Part::Prose(prose) => prose.0.iter().map(block).collect(),
        Part::Ticks(label, options) => {
            let boxes: String =
                options.iter().map(|option| format!("<span class=\"tick\">{}</span>", text(option))).collect();
            let label = match label.0.len() {
                0 => String::new(),
                1 => format!("<span class=\"label\">{}</span>", text(label)),
                _ => format!("<span class=\"long label\">{}</span>", text(label)),
            };
            format!("<p class=\"ticks\">{label}{boxes}</p>\n")
        }
        Part::Room(lines) => "<p class=\"room\"></p>\n".repeat(*lines),
        Part::Opening(view, time) => {
            let opening = TimelineView::of(Arc::new(view.side(Side::A).trace().until(*time)));
            element("figure", Diagram::unfinished(&opening))
        }
        Part::Run(run) => {
            let place = if run.traces().is_pair() || run.timelines().is_none() { "wide" } else { "aside" };
            format!("<figure class=\"answer {place}\">{}</figure>\n", figure(run)?)
        }
    })
}

fn block(block: &Block) -> String {
    match block {
        Block::Paragraph(paragraph) => element("p", text(paragraph)),
        Block::List(items) => element("ul", items.iter().map(|item| element("li", text(item))).collect()),
        Block::Code(lines) => element("pre", lines.iter().map(|line| xml(line) + "\n").collect()),
        Block::Table(rows) => {
            let row = |(index, cells): (usize, &Vec<Text>)| {
                element(
                    "tr",
                    cells.iter().map(|cell| element(if index == 0 { "th" } else { "td" }, text(cell))).collect(),
                )
            };
            element("table", rows.iter().enumerate().map(row).collect())
        }
    }
}

fn text(text: &Text) -> String {
    let pieces = text.0.iter().map(|piece| match piece.voice {
        Voice::Plain => xml(&piece.words),
        Voice::Strong => format!("<b>{}</b>", xml(&piece.words)),
        Voice::Code => format!("<code>{}</code>", xml(&piece.words)),
    });
    pieces.collect()
}

fn element(name: &str, inside: String) -> String {
    format!("<{name}>{inside}</{name}>\n")
}
