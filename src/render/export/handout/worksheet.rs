//! The questions and challenges, in full and on two pages, with nothing that is only shown after an answer.

use std::sync::Arc;

use super::{MAX_STEPS, Part, Sheet, headed};
use crate::base::error::Result;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{
    Activity, Block, Board, Checklist, Course, Dial, Lesson, Prompt, Prose, RunPoint, Scene, Step, Turn,
};
use crate::engine::analysis::StoredTasks;
use crate::engine::scenario::Side;
use crate::engine::trace::Trace;
use crate::view::ledger::client_log;
use crate::view::{Listing, Perspective, Program, RunView, design_sections};

/// Two pages of two columns hold this many lines of so many characters, with some to spare.
const MAX_LINES: usize = 200;
const LINE_LENGTH: usize = 54;

/// How much of each exercise is printed.
#[derive(Clone, Copy)]
enum Detail {
    /// What it asks, and its choices or dials to tick.
    Options,
    Question,
    Heading,
}

pub(super) fn full(course: &Course) -> Result<Sheet> {
    let guidance = "Write each answer down before it is shown. If you are not sure, guess.";
    let mut sections = vec![vec![Part::paragraph(Phrase::plain(guidance))]];
    for lesson in course.numbered() {
        let first_exercise = lesson.steps.iter().find(|step| step.is_exercise());
        let printed = steps_to_print(lesson).map(|step| section(step, first_exercise));
        sections.extend(headed(lesson.name(), printed.collect::<Result<_>>()?));
    }
    Ok(Sheet { title: "Retries: worksheet".to_owned(), sections, is_compact: false })
}

/// The exercises, and any text that sets the first one up. Later text draws conclusions.
fn steps_to_print(lesson: &Lesson) -> impl Iterator<Item = &Arc<Step>> {
    let preface = lesson.steps.iter().take_while(|step| matches!(step.activity, Activity::Read));
    preface.chain(lesson.steps.iter().filter(|step| step.is_exercise()))
}

/// Made from the page that a learner first sees, which is known to give nothing away.
fn section(step: &Arc<Step>, first_exercise: Option<&Arc<Step>>) -> Result<Vec<Part>> {
    let page = Turn::new(step).page();
    let mut parts = vec![Part::Subheading(page.heading)];
    let (lead, last) = page.prose.split_last();
    let figures = || page.scene.as_ref().map_or(Ok(Vec::new()), figures);
    match page.prompt {
        Prompt::Continue | Prompt::Watching | Prompt::Resume => parts.push(Part::Prose(page.prose)),
        Prompt::Number | Prompt::Choice(_) => {
            parts.extend([Part::Prose(lead)].into_iter().chain(figures()?).chain([Part::Prose(last)]));
            parts.extend(answer_space(page.prompt));
        }
        Prompt::Schedule(_) => {
            let guidance =
                "Number the lines in the order in which they run. Mark any crash, and any wait for a lease to end.";
            parts.extend([Part::Prose(page.prose), goal(&page.goal), Part::paragraph(Phrase::plain(guidance))]);
            parts.extend(page.board.as_ref().map(workers));
            parts.push(blank());
        }
        Prompt::Dials(mut dials) => {
            if let Activity::Solve(challenge) = &step.activity {
                dials = challenge.rules.dials_on_paper(&challenge.solution)?;
            }
            parts.push(Part::Prose(page.prose));
            // A later challenge's code has the earlier answers in it.
            if first_exercise.is_some_and(|first| first.id == step.id) {
                parts.extend(figures()?);
            }
            for (title, lines) in page.design.iter().flat_map(design_sections) {
                let lines = [format!("# {title}")].into_iter().chain(lines.iter().map(Phrase::to_string));
                parts.push(Part::block(Block::Code(lines.collect())));
            }
            parts.push(goal(&page.goal));
            parts.extend(page.scene.as_ref().map(ledger).transpose()?.flatten());
            parts.extend(dials.iter().map(ticks));
            parts.extend([Part::paragraph(Phrase::plain("Why does that work?")), blank(), blank()]);
        }
    }
    Ok(parts)
}

fn goal(lines: &[Checklist]) -> Part {
    Part::paragraph(Phrase::strong("Goal: ").then(Tone::Plain, goal_sentences(lines)))
}

/// With no boxes, because on a worksheet a box is there to be ticked.
fn goal_sentences(goal: &[Checklist]) -> String {
    goal.iter().map(Checklist::sentence).collect::<Vec<_>>().join(" ")
}

/// Boxes to tick, or a line to write on.
fn answer_space(prompt: Prompt) -> Vec<Part> {
    match prompt {
        Prompt::Choice(choices) => choices.into_iter().map(|it| Part::Ticks(Phrase::default(), vec![it])).collect(),
        // Faults bring rows of their own, so they are written out.
        Prompt::Dials(dials) if dials.iter().all(|dial| dial.target().is_none()) => dials.iter().map(ticks).collect(),
        _ => vec![blank()],
    }
}

fn blank() -> Part {
    Part::Blank(Phrase::default())
}

/// Their code side by side, with a space before each line for its number.
fn workers(board: &Board) -> Part {
    let heading = board.workers.iter().map(|state| Phrase::plain(format!("Worker {}", state.worker.letter())));
    let rows = board.workers[0].lines.iter().map(|line| vec![Phrase::plain("( ) ").then(Tone::Code, &line.code); 2]);
    Part::block(Block::Table([heading.collect()].into_iter().chain(rows).collect()))
}

fn ticks(dial: &Dial) -> Part {
    let note = if dial.note.is_empty() { String::new() } else { format!(" ({})", dial.note) };
    let options = dial.options.iter().map(|option| Phrase::plain(option.value()));
    Part::Ticks(Phrase::strong(&dial.label).then(Tone::Plain, note), options.collect())
}

/// A question's code, and its run as far as it is held.
fn figures(scene: &Scene) -> Result<Vec<Part>> {
    let lines =
        |lines: &mut dyn Iterator<Item = &Phrase>| Part::block(Block::Code(lines.map(Phrase::to_string).collect()));
    let scenario = &scene.scenarios.a;
    let code = Program::of(scene).map(|program| lines(&mut Listing::new(program, scenario).lines()));
    let RunPoint::After(time) = scene.until else { return Ok(code.into_iter().collect()) };
    let run = RunView::of(scene)?;
    let step = run.clock().at_point(scene.until).step;
    let run = match run {
        RunView::Timelines(view) if Perspective::of(scene) == Perspective::Client => {
            Some(lines(&mut client_log(view.side(Side::A), view.beats_shown(Side::A, step)).iter()))
        }
        RunView::Timelines(view) if step <= MAX_STEPS => Some(Part::Opening(view, time)),
        _ => None,
    };
    Ok(code.into_iter().chain(run).collect())
}

/// What a reconciliation job would see.
fn ledger(scene: &Scene) -> Result<Option<Part>> {
    if scene.window.is_none() {
        return Ok(None);
    }
    let trace = Trace::simulate(scene.scenarios.a.clone())?;
    let entries = StoredTasks::whole(&trace).entries.into_iter();
    let rows = entries.map(|entry| [entry.at.elapsed().spoken(), entry.account, entry.title].map(Phrase::plain).into());
    let heading = ["Time", "Account", "Text"].map(Phrase::plain).into();
    Ok(Some(Part::block(Block::Table([heading].into_iter().chain(rows).collect()))))
}

/// For a room that has the diagrams and the code on the screen. It has as much of each exercise as fits.
pub(super) fn short(course: &Course) -> Sheet {
    let fuller = [Detail::Options, Detail::Question].into_iter().map(|detail| short_sections(course, detail));
    let mut fitting = fuller.filter(|sections| sections.iter().flatten().map(lines).sum::<usize>() <= MAX_LINES);
    let sections = fitting.next().unwrap_or_else(|| short_sections(course, Detail::Heading));
    Sheet { title: "Retries: your predictions".to_owned(), sections, is_compact: true }
}

fn short_sections(course: &Course, detail: Detail) -> Vec<Vec<Part>> {
    let guidance = "Each question is on the screen. Write your answer down before it is shown.";
    let mut sections = vec![vec![Part::paragraph(Phrase::plain(guidance))]];
    for lesson in course.numbered() {
        let exercises = lesson.steps.iter().filter(|step| step.is_exercise());
        sections.extend(headed(lesson.name(), exercises.map(|step| short_section(step, detail)).collect()));
    }
    sections
}

fn short_section(step: &Arc<Step>, detail: Detail) -> Vec<Part> {
    let page = Turn::new(step).page();
    let heading = Phrase::strong(format!("{}: ", page.heading));
    let asked = match page.goal.as_slice() {
        [] => page.prose.paragraphs().last().cloned().unwrap_or_default(),
        goal => Phrase::plain(goal_sentences(goal)),
    };
    let question = Part::paragraph(heading.clone().and(asked));
    match detail {
        Detail::Options => [question].into_iter().chain(answer_space(page.prompt)).collect(),
        Detail::Question => vec![question, blank()],
        Detail::Heading => vec![Part::Blank(heading)],
    }
}

/// An estimate, from above.
fn lines(part: &Part) -> usize {
    const BOX: usize = 5;
    match part {
        Part::Prose(Prose(blocks)) if let [Block::Paragraph(text)] = blocks.as_slice() => {
            text.width().div_ceil(LINE_LENGTH)
        }
        Part::Ticks(label, options) => {
            (label.width() + options.iter().map(|option| BOX + option.width()).sum::<usize>()).div_ceil(LINE_LENGTH)
        }
        _ => 2,
    }
}
