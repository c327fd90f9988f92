//! A sheet as Markdown, with its diagrams as text.

use super::{Part, Sheet};
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Block, RunPoint};
use crate::engine::scenario::{Side, Time};
use crate::render::export::markdown::{fenced, plain};
use crate::render::export::text as drawn;
use crate::render::screen::{TimelineLines, narrowest};
use crate::view::TimelineView;

const DIAGRAM_WIDTH: usize = 56;
/// Bare lifelines, to draw the rest of a run on.
const SPARE_LINES: usize = 4;

pub(crate) fn document(sheet: &Sheet) -> String {
    let parts = sheet.sections.iter().flatten().flat_map(paragraphs).filter(|paragraph| !paragraph.is_empty());
    [format!("# {}\n", plain(&sheet.title))].into_iter().chain(parts).collect::<Vec<_>>().join("\n")
}

fn paragraphs(part: &Part) -> Vec<String> {
    match part {
        Part::Heading(heading) => vec![format!("## {}\n", plain(heading))],
        Part::Subheading(heading) => vec![format!("### {}\n", plain(heading))],
        Part::Prose(prose) => prose.0.iter().map(block).collect(),
        Part::Ticks(label, options) => {
            let boxes: String = options.iter().map(|option| format!(" ☐ {}", text(option))).collect();
            vec![format!("{}{boxes}\n", text(label)).trim_start().to_owned()]
        }
        Part::Blank(label) => vec![text(label) + &"\\_".repeat(40) + "\n"],
        Part::Opening(view, time) => vec![fenced("text", &opening(view, *time))],
        Part::Run(run) => vec![fenced("text", &drawn(run))],
    }
}

fn opening(view: &TimelineView, time: Time) -> String {
    let timelines = TimelineLines::new(view, &[Side::A], view.clock().at_point(RunPoint::After(time)));
    let width = narrowest(view).max(DIAGRAM_WIDTH);
    let lines =
        (0..timelines.len() + SPARE_LINES).map(|it| timelines.gutter(it).and(timelines.line(it, Side::A, width)));
    let headings = TimelineLines::gutter_heading().and(timelines.headings(Side::A, width));
    [headings].into_iter().chain(lines).map(|line| format!("{}\n", line.trimmed())).collect()
}

fn block(block: &Block) -> String {
    match block {
        Block::Paragraph(paragraph) => text(paragraph) + "\n",
        Block::List(items) => items.iter().map(|item| format!("- {}\n", text(item))).collect(),
        Block::Code(lines) => fenced("text", &(lines.join("\n") + "\n")),
        Block::Table(rows) => {
            let cell = |cell: &Phrase| format!(" {} |", plain(&cell.to_string()));
            let mut lines: Vec<_> =
                rows.iter().map(|row| format!("|{}\n", row.iter().map(cell).collect::<String>())).collect();
            lines.insert(lines.len().min(1), "|---".repeat(rows.first().map_or(0, Vec::len)) + "|\n");
            lines.concat()
        }
    }
}

fn text(text: &Phrase) -> String {
    let pieces = text.parts().map(|(tone, words)| match tone {
        // Emphasis that ends in a space is no emphasis to Markdown.
        Tone::Strong if words.trim_end() != words => format!("**{}** ", plain(words.trim_end())),
        Tone::Strong => format!("**{}**", plain(words)),
        Tone::Code if !words.contains('`') => format!("`{words}`"),
        _ => plain(words),
    });
    pieces.collect()
}
