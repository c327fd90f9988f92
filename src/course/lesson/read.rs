//! From a Markdown file to a [`Lesson`].

use std::sync::Arc;

use pulldown_cmark::HeadingLevel;

use rustc_hash::FxHashMap;

use super::fence::BlockKind;
use super::outline::{Element, HeadedText, Outline, TomlBlock};
use super::prose::{Links, Prose, paragraph};
use super::question::LessonQuestion;
use super::scene::Scene;
use super::summary::{Summary, Term};
use super::{Activity, Lesson, Step};
use crate::base::error::{Error, Result};
use crate::base::input::{Document, Fields, Node, Set};
use crate::base::text::phrase::Phrase;
use crate::base::text::{escape, quote};
use crate::course::challenge::Challenge;
use crate::course::exercise::Exercise;
use crate::engine::scenario::syntax::{Switch, Syntax, Whole};
use crate::engine::scenario::{Scenario, check_format};

/// The newest version of the lesson file.
const FORMAT: u64 = 1;
const USUAL_MINUTES: u32 = 5;

/// What the blocks in its steps add to a lesson as a whole.
#[derive(Default)]
struct Extras {
    terms: Vec<Term>,
    exercises: Vec<Arc<Exercise>>,
}

impl Lesson {
    pub(crate) fn parse(document: Document, number: Option<usize>) -> Result<Self> {
        // Markdown takes a lone carriage return for a line's end, but its parser's fences do not.
        let document = Document::new(document.name, document.text.replace("\r\n", "\n").replace('\r', "\n"));
        let outline = Outline::read(&document)?;
        // A block that was not read is the likelier cause of whatever else is wrong.
        Self::read(document, &outline, number).map_err(|error| outline.strays.first().cloned().unwrap_or(error))
    }

    fn read(document: Document, outline: &Outline, number: Option<usize>) -> Result<Self> {
        let Outline { front, links, strays, .. } = outline;
        let (fields, scenario) = read_front(&document, front)?;
        let notes = fields.text("notes")?.unwrap_or_default();
        let mut extras = Extras::default();
        Ok(Self {
            id: read_id(fields.require("id")?)?,
            course: String::new(),
            number,
            title: front.heading.clone(),
            part: escape(&fields.text("part")?.unwrap_or_default()).into_owned(),
            minutes: fields.parse("minutes", |text| Whole(1, 600).parse(text))?.unwrap_or(USUAL_MINUTES),
            tracks: fields.get("tracks").map(|tracks| tracks.parse_list(Set::parse)).transpose()?.unwrap_or_default(),
            leans_on: fields.each("leans-on", read_id)?.unwrap_or_default(),
            notes: Prose::read(&notes, links),
            discussion: fields.each("discuss", |node| read_text(node, links))?.unwrap_or_default(),
            steps: read_steps(&document, outline, scenario.unwrap_or_default(), &mut extras)?,
            terms: extras.terms,
            exercises: extras.exercises,
            strays: strays.clone(),
            document,
        })
    }
}

/// A line or two of Markdown.
pub(crate) fn read_text(node: &Node, links: &Links) -> Result<Phrase> {
    let markdown = node.text()?;
    if markdown.trim().is_empty() {
        return Err(node.error(format!("{} is blank", quote(node.name()))));
    }
    Ok(paragraph(&markdown, links))
}

/// Between the title and the first step: the lesson's own block, and perhaps a scenario.
fn read_front<'a>(document: &'a Document, front: &HeadedText) -> Result<(Fields<'a>, Option<Scenario>)> {
    let (mut fields, mut scenario) = (None, None);
    for element in &front.elements {
        match element {
            Element::Block(block) if block.kind == BlockKind::Lesson && fields.is_none() => {
                let table = table_of(document, block)?;
                // First, because a newer file may be full of names that are unknown here.
                if let Some((_, format)) = table.entries()?.iter().find(|(name, _)| name == "format") {
                    format.parse(|text| check_format(text, FORMAT))?;
                }
                fields =
                    Some(table.fields(&["format", "id", "part", "minutes", "tracks", "leans-on", "notes", "discuss"])?);
            }
            Element::Block(block) if block.kind == BlockKind::Scenario && scenario.is_none() => {
                scenario = Some(Scenario::read(&table_of(document, block)?)?);
            }
            Element::Prose(_, span) | Element::Block(TomlBlock { span, .. }) if fields.is_some() => {
                return Err(document.error(span.clone(), "this belongs in a step: put a `## Heading` above it"));
            }
            _ => break,
        }
    }
    let missing = || document.error(front.span.clone(), "a ```toml lesson block must follow the title");
    Ok((fields.ok_or_else(missing)?, scenario))
}

pub(crate) fn read_id(node: &Node) -> Result<String> {
    let id = node.text()?;
    if id == slug(&id) && id.starts_with(char::is_alphabetic) {
        Ok(id)
    } else {
        Err(node.error("an id is lower-case words joined by hyphens, as in \"double-charge\""))
    }
}

/// Lower-case words joined by hyphens.
pub(crate) fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-")
}

/// The id of a step that states none.
fn id_from(heading: &str) -> String {
    let id = slug(heading);
    if id.is_empty() { heading.to_owned() } else { id }
}

/// Any id that a heading can give, so that a step can keep its id when its heading changes.
fn read_step_id(node: &Node) -> Result<String> {
    node.parse(|id| {
        if id.is_empty() || id != id_from(id) {
            return Err(Error::new("write lower-case words joined by hyphens, as in \"fix-it\""));
        }
        Ok(id.to_owned())
    })
}

fn read_steps(
    document: &Document,
    outline: &Outline,
    mut scenario: Scenario,
    extras: &mut Extras,
) -> Result<Vec<Arc<Step>>> {
    let mut steps: Vec<Arc<Step>> = Vec::new();
    let mut headings = FxHashMap::default();
    for section in &outline.steps {
        let refuse = |why: &str| Err(document.error(section.span.clone(), why));
        if section.level == HeadingLevel::H1 {
            return refuse("a file holds one lesson, and a step's heading starts with `##`");
        }
        let step = read_step(document, section, outline, &mut scenario, extras)?;
        if step.brief.is_empty() {
            return refuse("this step says nothing: write a sentence under its heading");
        }
        match headings.insert(step.id.clone(), &section.heading) {
            Some(earlier) if id_from(earlier) == id_from(&step.heading) => {
                return refuse("an earlier step has this heading, and progress is saved by heading");
            }
            Some(_) => return refuse("an earlier step has this id, and progress is saved by id"),
            None => {}
        }
        steps.push(Arc::new(step));
    }
    if steps.is_empty() {
        return Err(document.error(0..0, "this lesson has no steps: each starts with a `## Heading`"));
    }
    Ok(steps)
}

/// A scenario block changes `scenario` for this step and those after it.
fn read_step(
    document: &Document,
    section: &HeadedText,
    outline: &Outline,
    scenario: &mut Scenario,
    extras: &mut Extras,
) -> Result<Step> {
    let (title, links) = (&outline.front.heading, &outline.links);
    let mut step = Step {
        id: id_from(&section.heading),
        heading: section.heading.clone(),
        is_optional: false,
        brief: Prose::default(),
        activity: Activity::Read,
        explanation: Prose::default(),
        span: section.span.clone(),
    };
    let mut has_step_block = false;
    for element in &section.elements {
        let block = match element {
            Element::Block(block) => block,
            Element::Prose(more, _) => {
                let prose = if step.is_exercise() { &mut step.explanation } else { &mut step.brief };
                prose.0.extend_from_slice(&more.0);
                continue;
            }
        };
        let refuse = |why: &str| Err(document.error(block.span.clone(), why));
        if !matches!(step.activity, Activity::Read) {
            return refuse("a step has one activity, as its last block: start another step with a `## Heading`");
        }
        let table = table_of(document, block)?;
        if scenario.title.is_empty() {
            title.clone_into(&mut scenario.title);
        }
        step.activity = match block.kind {
            BlockKind::Lesson => return refuse("this block belongs under the title"),
            BlockKind::Step if has_step_block => return refuse("this step has a `toml step` block already"),
            BlockKind::Step => {
                let fields = table.fields(&["id", "optional"])?;
                step.id = fields.get("id").map(read_step_id).transpose()?.unwrap_or(step.id);
                step.is_optional |= fields.parse("optional", |text| Switch.parse(text))?.unwrap_or(false);
                has_step_block = true;
                continue;
            }
            BlockKind::Scenario => {
                *scenario = Scenario::read(&table)?;
                continue;
            }
            BlockKind::Summary => {
                let summary = Summary::read(&table, links)?;
                step.brief.0.extend(summary.prose().0);
                extras.terms.extend(summary.terms);
                // So adding a summary to a lesson takes nobody's finished lesson away.
                step.is_optional = true;
                continue;
            }
            BlockKind::Exercise => {
                let exercise = Exercise::read(&table, scenario, links)?;
                if extras.exercises.iter().any(|earlier| earlier.id == exercise.id) {
                    return refuse("an earlier exercise has this id, and progress is saved by id");
                }
                extras.exercises.push(Arc::new(exercise));
                continue;
            }
            BlockKind::Watch => Activity::Watch(Scene::read_watch(&table, scenario)?),
            BlockKind::Predict => Activity::Ask(LessonQuestion::read_prediction(&table, scenario, links)?),
            BlockKind::Ask => Activity::Ask(LessonQuestion::read_reasoning(&table, links)?),
            BlockKind::Break | BlockKind::Fix | BlockKind::Interleave | BlockKind::Sort | BlockKind::Reconcile => {
                Activity::Solve(Challenge::read(block.kind, &table, scenario, links)?)
            }
        };
        step.span = block.span.clone();
    }
    Ok(step)
}

fn table_of<'a>(document: &'a Document, block: &TomlBlock) -> Result<Node<'a>> {
    Node::embedded(document, block.contents.clone())
}
