//! An exam's score, and the list of a learner's papers.

use maud::{Markup, html};

use super::Links;
use super::action::Action;
use crate::app::{CourseApp, Destination};
use crate::course::{ExamResult, ExamScore, Lesson, Study};
use crate::render::markup::text::plain;

/// By topic, with a link to each lesson to review.
pub(super) fn score(app: &CourseApp, score: &ExamScore, link: Links) -> Markup {
    let study = app.main_study();
    let href = |lesson: &Lesson| {
        let position = study.course().find(&lesson.id).ok()?;
        Some(format!("#{}", link(study, Destination::Lesson(position))))
    };
    html! {
        table #score {
            tr { @for column in ExamScore::COLUMNS { th { (column) } } }
            @for part in &score.parts {
                tr {
                    td { (plain(&part.name)) }
                    td.good[part.marks.is_full()] { (part.marks.right) " of " (part.marks.asked) }
                    td { @for lesson in &part.to_review { a href=[href(lesson)] { (plain(&lesson.name())) } } }
                }
            }
        }
        @if let Some(earlier) = app.study().earlier_score() { p { (earlier) } }
        p { "The course page lists your exams, so you can come back to this score." }
    }
}

/// The newest first, and a way to open any other.
pub(super) fn papers(study: &Study) -> Markup {
    let Some(progress) = study.progress() else { return Markup::default() };
    let (results, sheets) = (progress.exams(), progress.answer_sheets());
    let paper = |seed: u64, status: Markup| {
        html! { li { a href={ "#/exam/" (seed) } { span { "Paper " (seed) } " " span.status { (status) } } } }
    };
    html! {
        section #exams {
            h2 { "Exams" }
            ul.entries {
                @for sheet in sheets.iter().rev().filter(|sheet| !sheet.finished) {
                    (paper(sheet.seed, html! { span.caution { "not finished" } }))
                }
                @for ExamResult { seed, marks, .. } in results.iter().rev() {
                    (paper(*seed, html! { (marks.right) " of " (marks.asked) " right" }))
                }
            }
            p.help { "Each paper has a number, and everyone who opens that number here gets the same questions." }
            form.buttons data-action=(Action::OpenExam) {
                input name="value" inputmode="numeric" size="12" required autocomplete="off" aria-label="Paper number" placeholder="Paper number";
                button { "Open this paper" }
            }
        }
    }
}
