//! A workshop on paper: a worksheet in two lengths, its answer key, the reference page and the glossary.

mod html;
mod key;
mod markdown;
mod short_worksheet;
mod worksheet;

use crate::base::error::Result;
use crate::base::input::words;
use crate::base::text::phrase::Phrase;
use crate::course::{Block, Checklist, Course, GlossaryEntry, Lesson, Prose, Scene};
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
    density: Density,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Density {
    Roomy,
    /// Two columns of smaller type.
    Compact,
}

enum Part {
    Heading(String),
    Subheading(String),
    Prose(Prose),
    /// A label, and boxes to tick.
    Ticks(Phrase, Vec<Phrase>),
    /// So many lines to write on.
    Room(usize),
    /// A label, and the rest of its line to write on.
    Blank(Phrase),
    /// A run, of which nothing after this time is shown, for the reader to finish.
    Opening(Box<TimelineView>, Time),
    Run(RunView),
}

/// Each file's name and contents. The reference and the glossary are separate, because they give the worksheet's answers.
pub(crate) fn files(course: &Course, format: SheetFormat) -> Result<Vec<(String, String)>> {
    let sheets = [
        ("worksheet", worksheet::sheet(course)?),
        ("short-worksheet", short_worksheet::sheet(course)),
        ("key", key::sheet(course)?),
    ];
    let file = |(name, sheet): (&str, Sheet)| {
        let contents = match format {
            SheetFormat::Html => html::page(&sheet)?,
            SheetFormat::Markdown => markdown::document(&sheet),
        };
        Ok((format!("{name}.{format}"), contents))
    };
    let reference = course.reference().map(|page| ("reference", reference(page)));
    let glossary = glossary(course).map(|sheet| ("glossary", sheet));
    sheets.into_iter().chain(reference).chain(glossary).map(file).collect()
}

/// The terms of the chosen lessons, if they teach any.
fn glossary(course: &Course) -> Option<Sheet> {
    let section = |entry: &GlossaryEntry| vec![Part::paragraph(entry.paragraph())];
    let glossary = course.glossary();
    let sections: Vec<_> = glossary.search("").into_iter().filter(|it| it.position.is_some()).map(section).collect();
    (!sections.is_empty()).then(|| Sheet { title: "Retries: glossary".to_owned(), sections, density: Density::Compact })
}

fn reference(page: &Lesson) -> Sheet {
    let sections =
        page.steps.iter().map(|step| vec![Part::Heading(step.heading.clone()), Part::Prose(step.brief.clone())]);
    Sheet { title: page.title.clone(), sections: sections.collect(), density: Density::Roomy }
}

impl Part {
    fn paragraph(text: Phrase) -> Self {
        Self::Prose(Prose::of([text]))
    }

    fn block(block: Block) -> Self {
        Self::Prose(Prose(vec![block]))
    }

    /// The whole of a scene's run, if it suits a page.
    fn run(scene: &Scene, title: &str) -> Result<Option<Self>> {
        let mut scene = scene.clone();
        scene.scenarios.values_mut().for_each(|scenario| title.clone_into(&mut scenario.title));
        let suits_a_page = |run: &RunView| run.timelines().is_none() || run.clock().steps() <= MAX_STEPS;
        Ok(Some(RunView::of(&scene)?).filter(suits_a_page).map(Self::Run))
    }
}

/// With no boxes, because on a worksheet a box is there to be ticked.
fn goal_sentences(goal: &[Checklist]) -> String {
    goal.iter().map(Checklist::sentence).collect::<Vec<_>>().join(" ")
}

/// Sections under a lesson's heading, which stays with the first of them.
fn headed(heading: String, mut sections: Vec<Vec<Part>>) -> Vec<Vec<Part>> {
    if let Some(first) = sections.first_mut() {
        first.insert(0, Part::Heading(heading));
    }
    sections
}
