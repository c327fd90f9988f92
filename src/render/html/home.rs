//! The home page: the first minute's opening, where to go next, and every lesson with its status.

use maud::{Markup, html};

use super::action::{Action, button};
use super::{Links, exam, intro, notice};
use crate::app::{CourseApp, Destination};
use crate::course::{CourseKind, Marks, Study, Unit};
use crate::render::markup::text::{phrase, plain};

pub(crate) fn home(course: &CourseApp, link: Links) -> Markup {
    let (study, kind) = (course.study(), course.study().course().kind());
    // Someone who comes back wants their lesson first, and has seen the opening.
    let has_opening = course.destinations().contains(&Destination::Intro) && study.is_first_start();
    // A site's own lessons follow the built-in ones, and take nothing from them.
    let besides = if kind == CourseKind::Own { &[Destination::Puzzles, Destination::Exam][..] } else { &[] };
    let destinations = course.destinations();
    let ways =
        destinations.iter().chain(besides).filter(|it| !matches!(it, Destination::Intro | Destination::Continue));
    let intro_link = destinations.iter().filter(|it| **it == Destination::Intro && !has_opening);
    let tries = study.progress().and_then(|progress| progress.standing(study.course().numbered()).tries.sentence());
    let href = |destination| format!("#{}", link(study, destination));
    let way = |destination| {
        let (name, about) = course.invitation(destination);
        html! {
            a.button.primary[destination == Destination::Continue && !has_opening] href=(href(destination)) { b { (name) } " " span { (plain(&about)) } }
        }
    };
    html! {
        .home {
            .hero.with-figure[has_opening] {
                div {
                    h1 #title tabindex="-1" data-focus=(kind.title()) { (kind.title()) }
                    @if !has_opening { (way(Destination::Continue)) }
                }
                @if has_opening { (intro::opening(&format!("{}?step=2", href(Destination::Intro)))) }
                nav.ways aria-label="Where to go" { @if has_opening { (way(Destination::Continue)) } @for &destination in ways.chain(intro_link) { (way(destination)) } }
            }
            h2 { @if kind == CourseKind::Puzzles { "The puzzles " } @else { "The course " } span.faint { (study.standing()) } }
            p #first-tries .help { (tries.unwrap_or_default()) }
            @if let Some(core) = study.core_standing() { p.help { (core_mark()) " " (core) } }
            .parts {
                @for part in study.course().parts() {
                    @let heading = &study.course().lessons()[part.start].part;
                    section {
                        @if !heading.is_empty() { h3 { (plain(heading)) } }
                        ul.entries {
                            @for unit in part.flat_map(|lesson| study.units_of(lesson)) {
                                li.code[unit.lesson().is_none()] { (entry(study, unit, &href(unit.into()))) }
                            }
                        }
                    }
                }
            }
            @if kind != CourseKind::Puzzles { (exam::papers(study)) }
            section #progress {
                h2 { "Your progress" }
                p.help {
                    "Your progress is saved only in this browser, and this page asks the browser to keep it permanently. "
                    "Safari may still delete it after seven days without a visit, so download it before a long break. "
                    "The terminal program uses the same file."
                }
                .buttons {
                    (button(Action::DownloadProgress, "Download progress"))
                    label.button { "Add progress from a file" input type="file" accept=".json" data-progress; }
                }
            }
            .toast { (notice(course.notice())) }
        }
    }
}

fn core_mark() -> Markup {
    html! { span.core { "core" } }
}

fn entry(study: &Study, unit: Unit, href: &str) -> Markup {
    let lesson = unit.lesson().map(|position| &study.course().lessons()[position]);
    let first_try = study.progress().zip(lesson).map(|(progress, lesson)| progress.tries(lesson).first_try);
    html! {
        a href=(href) {
            span.number.faint { @if let Some(number) = lesson.and_then(|lesson| lesson.number) { (number) } } " "
            span {
                (plain(&lesson.map_or_else(|| study.name(unit), |lesson| lesson.title.clone())))
                @if study.core().contains(&unit) { " " (core_mark()) }
                @if let Some(Marks { right, asked: asked @ 1.. }) = first_try {
                    " " small.faint { (right) " of " (asked) " right at the first try" }
                }
            }
            span.status { (phrase(&study.mark(unit))) }
        }
    }
}
