//! For the host: the timetable, each answer with its reason, and what to say and ask.

use super::{MAX_STEPS, Part, Sheet, headed};
use crate::base::cancel::Cancel;
use crate::base::error::Result;
use crate::base::text::counted;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Activity, Block, Challenge, Course, Lesson, LessonQuestion, Scene, Step};
use crate::view::RunView;

pub(crate) fn sheet(course: &Course) -> Result<Sheet> {
    let mut timetable = vec![["Minutes", "Lesson"].map(Phrase::plain).into()];
    let (mut sections, mut elapsed) = (Vec::new(), 0);
    for lesson in course.numbered() {
        let slot = format!("{elapsed} to {}", elapsed + lesson.minutes);
        let heading = format!("{} (minutes {slot})", lesson.name());
        timetable.push([slot, lesson.name()].map(Phrase::plain).into());
        sections.extend(headed(heading, lesson_sections(lesson)?));
        elapsed += lesson.minutes;
    }
    let total = Phrase::plain(format!("{} in total, without discussion.", counted(elapsed, "minute")));
    sections.insert(0, vec![Part::block(Block::Table(timetable)), Part::paragraph(total)]);
    Ok(Sheet { title: "Retries: answer key and host's notes".to_owned(), sections, is_compact: false })
}

fn lesson_sections(lesson: &Lesson) -> Result<Vec<Vec<Part>>> {
    let exercises = lesson.steps.iter().filter(|step| step.is_exercise());
    let mut sections = exercises.map(|step| section(step)).collect::<Result<Vec<_>>>()?;
    sections.resize_with(sections.len().max(1), Vec::new);
    sections[0].insert(0, Part::Prose(lesson.notes.clone()));
    if !lesson.discussion.is_empty() {
        sections
            .push(vec![Part::Subheading("To discuss".to_owned()), Part::block(Block::List(lesson.discussion.clone()))]);
    }
    Ok(sections)
}

fn section(step: &Step) -> Result<Vec<Part>> {
    let mut parts = vec![Part::Subheading(step.heading.clone())];
    match &step.activity {
        Activity::Read | Activity::Watch(_) => {}
        Activity::Ask(question) => {
            parts.extend(question.playing_out().map(|scene| run(scene, &step.heading)).transpose()?.flatten());
            parts.push(Part::Prose(step.brief.split_last().1));
            parts.extend(answer(question));
        }
        Activity::Solve(challenge) => parts.extend(solution(challenge)?),
    }
    parts.push(Part::Prose(step.explanation.clone()));
    Ok(parts)
}

/// The whole of a scene's run, if it suits a page.
fn run(mut scene: Scene, title: &str) -> Result<Option<Part>> {
    scene.scenarios.values_mut().for_each(|scenario| title.clone_into(&mut scenario.title));
    let run = RunView::of(&scene)?;
    Ok((run.timelines().is_none() || run.clock().steps() <= MAX_STEPS).then_some(Part::Run(run)))
}

fn answer(question: &LessonQuestion) -> [Part; 2] {
    let replies = question.wrong_answers().into_iter().filter_map(|answer| {
        let lead = Phrase::plain(format!("If they answer “{}”: ", question.wording(answer)));
        Some(lead.and(question.reply(answer)?.clone()))
    });
    let right = Phrase::strong("Answer: ").and(question.wording(question.right_answer()));
    [Part::paragraph(right), Part::block(Block::List(replies.collect()))]
}

fn solution(challenge: &Challenge) -> Result<[Part; 2]> {
    let mut remarks: Vec<_> =
        challenge.hints.iter().map(|hint| Phrase::plain("Hint: ").and(hint.text.clone())).collect();
    for wrong_answer in &challenge.wrong_answers {
        let tried = challenge.describe(&wrong_answer.entry)?;
        let finding = challenge.rules.grade(&wrong_answer.entry, &Cancel::default())?.finding;
        remarks.push(
            Phrase::plain(format!("If they try “{tried}”: "))
                .and(finding)
                .then(Tone::Plain, " ")
                .and(wrong_answer.reply.clone()),
        );
    }
    let solution = Phrase::strong("Solution: ").then(Tone::Plain, challenge.describe(&challenge.solution)?);
    let moves = challenge.rules.board(&challenge.solution).map(|board| board.history).unwrap_or_default();
    let moves = moves.iter().zip(1..).map(|(what, number)| Phrase::plain(format!("Move {number}. {what}")));
    Ok([Part::paragraph(solution), Part::block(Block::List(moves.chain(remarks).collect()))])
}
