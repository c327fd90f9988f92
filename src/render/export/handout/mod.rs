//! A workshop on paper: a worksheet in two lengths, its answer key, the reference page and the glossary.

mod html;
mod key;
mod markdown;
mod worksheet;

use crate::base::error::Result;
use crate::base::input::words;
use crate::base::text::phrase::Phrase;
use crate::course::{Block, Course, GlossaryEntry, Lesson, Prose};
use crate::engine::scenario::Time;
use crate::view::{RunView, TimelineView};

/// A run with more steps than this would fill a page by itself, and is left to the screen.
const MAX_STEPS: usize = 24;

words! {
    pub(crate) enum SheetFormat as "format" {
        Html = "html",
        Markdown = "md",
    }
}

struct Sheet {
    title: String,
    /// Each is kept on one page if it can be.
    sections: Vec<Vec<Part>>,
    /// Two columns of smaller type.
    is_compact: bool,
}

enum Part {
    Heading(String),
    Subheading(String),
    Prose(Prose),
    /// A label, and boxes to tick.
    Ticks(Phrase, Vec<Phrase>),
    /// A label, and the rest of its line to write on.
    Blank(Phrase),
    /// A run, of which nothing after this time is shown, for the reader to finish.
    Opening(Box<TimelineView>, Time),
    Run(RunView),
}

/// Each file's name and contents. The reference and the glossary are separate, because they give the worksheet's answers.
pub(crate) fn files(course: &Course, format: SheetFormat) -> Result<Vec<(String, String)>> {
    let sheets = [
        ("worksheet", Some(worksheet::full(course)?)),
        ("short-worksheet", Some(worksheet::short(course))),
        ("key", Some(key::sheet(course)?)),
        ("reference", course.reference().map(reference)),
        ("glossary", glossary(course)),
    ];
    let mut files = Vec::new();
    for (name, sheet) in sheets {
        let contents = match (sheet, format) {
            (None, _) => continue,
            (Some(sheet), SheetFormat::Html) => html::page(&sheet)?,
            (Some(sheet), SheetFormat::Markdown) => markdown::document(&sheet),
        };
        files.push((format!("{name}.{format}"), contents));
    }
    Ok(files)
}

/// The terms of the chosen lessons, if they teach any.
fn glossary(course: &Course) -> Option<Sheet> {
    let section = |entry: &GlossaryEntry| vec![Part::paragraph(entry.paragraph())];
    let glossary = course.glossary();
    let sections: Vec<_> = glossary.search("").into_iter().filter(|it| it.position.is_some()).map(section).collect();
    (!sections.is_empty()).then(|| Sheet { title: "Retries: glossary".to_owned(), sections, is_compact: true })
}

fn reference(page: &Lesson) -> Sheet {
    let sections =
        page.steps.iter().map(|step| vec![Part::Heading(step.heading.clone()), Part::Prose(step.brief.clone())]);
    Sheet { title: page.title.clone(), sections: sections.collect(), is_compact: false }
}

impl Part {
    fn paragraph(text: Phrase) -> Self {
        Self::Prose(Prose::of([text]))
    }

    fn block(block: Block) -> Self {
        Self::Prose(Prose(vec![block]))
    }
}

/// Sections under a lesson's heading, which stays with the first of them.
fn headed(heading: String, mut sections: Vec<Vec<Part>>) -> Vec<Vec<Part>> {
    if let Some(first) = sections.first_mut() {
        first.insert(0, Part::Heading(heading));
    }
    sections
}
