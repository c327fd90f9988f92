//! An exercise: its task, an editor, and the run that breaks what is in it.

use maud::{Markup, html};

use super::action::{Action, button};
use super::lesson::feedback;
use super::program::text_editor;
use super::{Links, notice, run_slot};
use crate::app::{CourseApp, Destination, ExerciseState};
use crate::base::direction::Direction::Forward;
use crate::course::Unit;
use crate::engine::scenario::program::Language::JavaScript;
use crate::render::markup::text::{phrase, plain, with_code};

/// The lessons' code is the same in every edition.
const FROM_PYTHON: &str = "The lessons show Python, and here you write JavaScript. Put `await` before each call. \
    `raise` is `throw`, `except` is `catch`, and `new_key()` is `crypto.randomUUID()`.";

pub(crate) fn exercise(course: &CourseApp, state: &ExerciseState, link: Links) -> Markup {
    let (study, exercise, offered) = (course.study(), state.exercise(), &state.offered);
    let href = |destination| format!("#{}", link(study, destination));
    let (count, next) = (study.exercises().len(), state.position + 1);
    html! {
        .exercise {
            header {
                p.help {
                    "Exercise " (next) " of " (count) " · A related lesson is "
                    a href=(href(Destination::Lesson(offered.lesson_position))) { (plain(&offered.lesson.name())) }
                }
                h1 #title tabindex="-1" data-focus=(offered.key()) { (plain(&exercise.title)) (phrase(&study.mark(Unit::Exercise(state.position)))) }
                p { (phrase(&exercise.brief)) " " (with_code(&exercise.steps())) }
                @if state.position == 0 { p.help { (with_code(FROM_PYTHON)) } }
            }
            section.work {
                @if state.code().language == JavaScript {
                    (text_editor(&format!("exercise.{}", offered.key()), &state.code().starter, "Check it"))
                } @else {
                    p { "This exercise is only in " (state.code().language.title()) ". Run " code { "retrylab learn" } " to do it in a terminal." }
                }
                .buttons {
                    @if !exercise.hints.is_empty() {
                        (button(Action::Hint, if state.hints().len() < exercise.hints.len() { "Hint" } else { "Hide the hints" }))
                    }
                    (button(Action::ShowSolution, if state.solution().is_some() { "Hide the solution" } else { "Show a solution" }))
                    button.primary[state.has_passed()] data-action=(Action::Turn(Forward)) {
                        @if state.has_passed() { "Go on" } @else { "Skip this exercise" }
                    }
                }
                ol.hints role="status" { @for hint in state.hints() { li { (phrase(hint)) } } }
                @if let Some(solution) = state.solution() { pre.solution tabindex="0" { code { (solution) } } }
                details {
                    summary { "What your program can call" }
                    @if state.position > 0 { p.help { (with_code(FROM_PYTHON)) } }

                    dl { @for (call, about) in exercise.calls(JavaScript) { dt { code { (call) } } dd { (with_code(&about)) } } }
                }
            }
            section.grade {
                div role="status" {
                    @match state.feedback() {
                        Some(said) => (feedback(&said, 0)),
                        None => p.help { "Press “Check it” or Ctrl+Enter. If a fault breaks your program, that run plays here." },
                    }
                }
                @if state.player().is_some() { (run_slot()) }
            }
            .toast { (notice(course.notice())) }
        }
    }
}
