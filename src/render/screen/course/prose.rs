//! A lesson's text as lines of a given width.

use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::wrap;
use crate::course::{Block, Checklist, Feedback, Mood, Page, Prose};

/// All that a page says above its prompt, with a blank line between its parts.
pub(crate) fn page_lines(page: &Page, columns: usize) -> Vec<Phrase> {
    let feedback = page.feedback.iter().map(|feedback| wrapped(&feedback_phrase(feedback), columns));
    let goal = page
        .goal
        .iter()
        .enumerate()
        .flat_map(|(index, goal)| checklist_lines(if index == 0 { "Goal:" } else { "And:" }, goal, columns));
    spaced(feedback.chain([prose_lines(&page.prose_within(columns.saturating_sub(2)), columns), goal.collect()]))
}

/// Items share a line where they fit, and an item starts a new line before it is split.
fn checklist_lines(label: &str, checklist: &Checklist, columns: usize) -> Vec<Phrase> {
    let lead = Phrase::new(Tone::Caution, label).then(Tone::Plain, format!(" {}", checklist.lead));
    let mut lines = wrapped(&lead.trimmed(), columns);
    for item in &checklist.items {
        let tone = item.is_met.map_or(Tone::Caution, |is_met| if is_met { Tone::Good } else { Tone::Bad });
        let (mark, text) = (Phrase::new(tone, format!("{} ", item.mark())), Phrase::plain(&item.text));
        match lines.pop_if(|last| last.width() + 1 + mark.width() + text.width() <= columns) {
            Some(last) => lines.push(last.then(Tone::Plain, " ").and(mark).and(text)),
            None => lines.extend(hanging(mark, &text, columns)),
        }
    }
    lines
}

pub(crate) fn prose_lines(prose: &Prose, columns: usize) -> Vec<Phrase> {
    spaced(prose.0.iter().map(|block| match block {
        Block::Paragraph(text) => wrapped(text, columns),
        Block::List(items) => items.iter().flat_map(|item| hanging(Phrase::plain("- "), item, columns)).collect(),
        Block::Code(lines) => {
            lines.iter().flat_map(|line| hanging(Phrase::blank(2), &Phrase::new(Tone::Code, line), columns)).collect()
        }
        Block::Table(rows) => table(rows, columns),
    }))
}

/// `body` wrapped beside `lead`.
pub(crate) fn hanging(mut lead: Phrase, body: &Phrase, columns: usize) -> Vec<Phrase> {
    let indent = lead.width();
    let lines = wrapped(body, columns.saturating_sub(indent)).into_iter();
    lines.map(|line| std::mem::replace(&mut lead, Phrase::blank(indent)).and(line)).collect()
}

/// Joins the parts that have any lines.
pub(crate) fn spaced(parts: impl IntoIterator<Item = Vec<Phrase>>) -> Vec<Phrase> {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(&Phrase::default())
}

pub(crate) fn wrapped(phrase: &Phrase, columns: usize) -> Vec<Phrase> {
    let words = phrase.to_string();
    let mut tones = phrase.parts().flat_map(|(tone, text)| text.chars().map(move |character| (tone, character)));
    // Wrapping only drops spaces, so each character of a line is the next one like it.
    let mut toned = |line: &str| {
        line.chars().fold(Phrase::default(), |toned, character| {
            let tone = tones.find(|(_, next)| *next == character).map_or(Tone::Plain, |(tone, _)| tone);
            toned.then(tone, character.encode_utf8(&mut [0; 4]))
        })
    };
    wrap(&words, columns).iter().map(|line| toned(line)).collect()
}

pub(crate) fn feedback_phrase(feedback: &Feedback) -> Phrase {
    let tone = match feedback.mood {
        Mood::Good => Tone::Good,
        Mood::Bad => Tone::Bad,
        Mood::Neutral => Tone::Caution,
    };
    Phrase::new(tone, &feedback.word).then(Tone::Plain, " ").and(feedback.detail.clone())
}

/// In columns, of which the widest may wrap, and failing that as a list.
fn table(rows: &[Vec<Phrase>], columns: usize) -> Vec<Phrase> {
    const GAP: &str = "  ";
    const NARROWEST_WRAPPED: usize = 16;
    let cell =
        |row: usize, text: &Phrase| if row == 0 { Phrase::new(Tone::Strong, text.to_string()) } else { text.clone() };
    let rows: Vec<Vec<_>> =
        rows.iter().enumerate().map(|(index, row)| row.iter().map(|text| cell(index, text)).collect()).collect();
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(Phrase::width).max().unwrap_or(0);
    let mut widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(widest).collect();
    let excess = widths.iter().map(|width| width + GAP.len()).sum::<usize>().saturating_sub(columns + GAP.len());
    match widths.iter_mut().max() {
        Some(widest) if excess == 0 || *widest >= excess + NARROWEST_WRAPPED => *widest -= excess,
        _ => {
            let item = |row: Vec<Phrase>| hanging(Phrase::plain("- "), &Phrase::joined(row, " / "), columns);
            return rows.into_iter().flat_map(item).collect();
        }
    }
    let lines = |row: &Vec<Phrase>| {
        let cells: Vec<_> = row.iter().zip(&widths).map(|(cell, width)| (wrapped(cell, *width), *width)).collect();
        let height = cells.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0);
        (0..height).map(move |index| {
            let parts = cells.iter().map(|(lines, width)| lines.get(index).cloned().unwrap_or_default().padded(*width));
            Phrase::joined(parts, GAP).trimmed()
        })
    };
    rows.iter().flat_map(lines).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn emphasis_survives_a_line_break() {
        let lines = prose_lines(&Prose::parse("a **b c** d"), 3);
        let parts: Vec<Vec<_>> = lines.iter().map(|line| line.parts().collect()).collect();
        assert_eq!(parts, [[(Tone::Plain, "a "), (Tone::Strong, "b")], [(Tone::Strong, "c"), (Tone::Plain, " d")]]);
    }

    #[test]
    fn a_table_too_wide_for_its_columns_loses_no_word() {
        let prose = Prose::parse("|Kind|Retry?|\n|-|-|\n|A read|Yes|\n");
        let text = |columns| prose_lines(&prose, columns).iter().map(Phrase::to_string).collect::<Vec<_>>();
        assert_eq!(text(14), ["Kind    Retry?", "A read  Yes"]);
        assert_eq!(text(13), ["- Kind /", "  Retry?", "- A read /", "  Yes"]);
        let wordy = prose_lines(&Prose::parse("|Kind|Retry?|\n|-|-|\n|A put|Yes, if late ones are fenced|\n"), 24);
        assert_eq!([1, 2].map(|line| wordy[line].to_string()), ["A put  Yes, if late ones", "       are fenced"]);
    }
}
