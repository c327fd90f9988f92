//! One step of a lesson: its text, its run, and what it waits for.

use maud::{Markup, html};

use super::action::{Action, button, radios};
use super::board::board;
use super::design::design;
use super::{Links, exam, notice, run_slot};
use crate::app::{CourseApp, LessonState, Notice};
use crate::base::direction::Direction::{Back, Forward};
use crate::course::{Activity, Checklist, Dial, Feedback, Mood, Page, Prompt, Prose, Study};
use crate::render::markup::text::{code_line, phrase, plain, prose, with_code};
use crate::view::ChoiceCode;

/// A dial with more options is a list to open.
const MAX_IN_VIEW: usize = 7;

pub(crate) fn lesson(course: &CourseApp, state: &LessonState, link: Links) -> Markup {
    let (study, page) = (course.study(), state.page());
    let score = study.exam_score();
    // On a narrow page, what sets a run up comes before it, and the explanation after it.
    let (before, after) = match page.prompt {
        _ if page.feedback.is_some() => (Prose::default(), page.prose.clone()),
        Prompt::Number | Prompt::Choice(_) => page.prose.split_last(),
        _ => (page.prose.clone(), Prose::default()),
    };
    // A grade comes before the run that proves it, so that both are in view.
    let is_grade = matches!(study.turn().step().activity, Activity::Solve(_)) && !study.turn().is_hinting();
    let said = page.feedback.as_ref().map(|word| feedback(word, state.edition()));
    let (said_before, said_after) = if is_grade && page.board.is_none() { (said, None) } else { (None, said) };
    let (meaning, news) = match course.notice() {
        Some(notice) if explains_a_dial(notice, page) => (Some(notice.text.as_str()), None),
        other => (None, other),
    };
    let is_summary = !study.lesson().terms.is_empty() && study.place().step + 1 == study.step_count();
    let moves = if let Prompt::Schedule(moves) = &page.prompt { &moves[..] } else { &[] };
    html! {
        .lesson.with-run[page.scene.is_some() || page.board.is_some() || page.design.is_some()] {
            .before.summary[is_summary && page.scene.is_none()] {
                (heading(study, page))
                (said_before.unwrap_or_default())
                (prose(&before))
            }
            @if let Some(workers) = &page.board { (board(workers, moves)) }
            @else if let Some(shown) = &page.design { (design(shown)) }
            @else if page.scene.is_some() { (run_slot()) } @else { div hidden {} }
            .after {
                div {
                    (said_after.unwrap_or_default())
                    @if let Some(score) = &score { (exam::score(course, score, link)) } @else { (prose(&after)) }
                }
                div { (goal(&page.goal)) }
                .prompt { (prompt(page, state.is_grading(), study.continue_label())) }
                nav.buttons aria-label="Steps" {
                    button.quiet data-action=(Action::Turn(Back)) aria-keyshortcuts="PageUp" { "← Back" }
                    @if !matches!(page.prompt, Prompt::Continue | Prompt::Watching) {
                        button.quiet data-action=(Action::Turn(Forward)) aria-keyshortcuts="PageDown" { "Skip" }
                    }
                    @if page.scene.is_some() { button.quiet data-action=(Action::OpenSandbox) { "Open in the sandbox" } }
                }
                p.help role="status" { (with_code(meaning.unwrap_or_default())) }
            }
            .toast { (notice(news)) }
        }
    }
}

fn heading(study: &Study, page: &Page) -> Markup {
    let (name, step) = (study.lesson().name(), study.place().step + 1);
    html! {
        @if let Some(done) = study.just_done() { p.place.good { b { (done) } } } @else { p hidden {} }
        p.place {
            span { (plain(&name)) }
            progress value=(step) max=(study.step_count()) aria-label="Step" {}
            span #step .faint { (study.step_label()) }
        }
        h1 #title tabindex="-1" data-focus={ (name) " " (step) } { (plain(&page.heading)) }
    }
}

/// Such a notice comes with every turn of a dial, so it must cover no control.
fn explains_a_dial(notice: &Notice, page: &Page) -> bool {
    let Prompt::Dials(dials) = &page.prompt else { return false };
    dials.iter().flat_map(|dial| &dial.options).any(|option| option.meaning() == Some(&notice.text))
}

pub(crate) fn goal(lines: &[Checklist]) -> Markup {
    html! { @if !lines.is_empty() { .goal { b { "Goal" } @for line in lines { (checklist(line)) } } } }
}

fn checklist(Checklist { lead, items }: &Checklist) -> Markup {
    html! {
        @if !lead.is_empty() { p { (plain(lead)) } }
        @for item in items {
            @let (ink, status) = match item.is_met {
                Some(true) => ("good", "met:"),
                Some(false) => ("bad", "not met:"),
                None => ("faint", "to do:"),
            };
            p.item { span.(ink) role="img" aria-label=(status) { (item.mark()) } " " span { (plain(&item.text)) } }
        }
    }
}

pub(crate) fn feedback(Feedback { mood, word, detail }: &Feedback, edition: u32) -> Markup {
    let mood = match mood {
        Mood::Good => "good",
        Mood::Bad => "bad",
        Mood::Neutral => "accent",
    };
    html! { p #feedback .(mood) tabindex="-1" data-focus=(edition) { strong { (word) } " " span { (phrase(detail)) } } }
}

fn prompt(page: &Page, is_grading: bool, continue_label: &str) -> Markup {
    let primary = |action: Action, label: &str| html! { button.primary data-action=(action) aria-keyshortcuts="Enter" { (label) } };
    html! {
        @match &page.prompt {
            Prompt::Continue => (primary(Action::Turn(Forward), continue_label)),
            Prompt::Watching => (primary(Action::Turn(Forward), "Skip to the answer")),
            Prompt::Resume => (primary(Action::Resume, "Try again")),
            Prompt::Number => form.buttons data-action=(Action::AnswerNumber) {
                input name="value" inputmode="numeric" size="8" required autocomplete="off" aria-label="Your answer" placeholder="A number";
                button.primary { "Answer" }
            },
            Prompt::Choice(choices) => .choices role="group" aria-label="Answers" {
                @for (choice, index) in choices.iter().zip(0..) {
                    button data-action=(Action::Choose(index)) aria-keyshortcuts=(index + 1) { (phrase(choice)) }
                }
            },
            Prompt::Schedule(_) => .buttons {
                (button(Action::TakeBack, "Undo a move"))
                (button(Action::Hint, "Hint"))
                (button(Action::ShowSolution, "Show the solution"))
            },
            Prompt::Dials(dials) => {
                (self::dials(dials, page))
                .buttons {
                    button #check .primary data-action=(Action::Submit) aria-keyshortcuts="Enter" aria-busy=(is_grading) { "Check" }
                    (button(Action::Hint, "Hint"))
                    (button(Action::ShowSolution, "Show the solution"))
                }
            }
        }
    }
}

/// Each setting of `page` has the code that it makes. The key's options are places in that code.
pub(crate) fn dials(dials: &[Dial], page: &Page) -> Markup {
    html! {
        .dials {
            @for (position, dial) in dials.iter().enumerate() {
                @let choice = page.scene.as_ref().and_then(|scene| ChoiceCode::of(dial, &scene.scenarios.a));
                @let moves_a_line = choice.as_ref().is_some_and(ChoiceCode::moves_a_line);
                @let note = if moves_a_line { "Choose a place, and the line moves there." } else { &dial.note };
                fieldset {
                    legend { b { (plain(&dial.label)) } @if !note.is_empty() { " " span.faint { (plain(note)) } } }
                    @if !moves_a_line { (options(position, dial)) }
                    @if let Some(choice) = &choice { (choice_code(position, dial, choice)) }
                }
            }
        }
    }
}

fn options(position: usize, dial: &Dial) -> Markup {
    let options: Vec<_> = dial.options.iter().enumerate().map(|(index, it)| (index.to_string(), it.value())).collect();
    html! {
        @if options.len() <= MAX_IN_VIEW {
            (radios(&format!("dial-{position}"), &Action::Dial(position), &options, Some(dial.chosen)))
        } @else {
            select name={ "dial-" (position) } data-action=(Action::Dial(position)) aria-label=(dial.label) {
                @for (index, (value, label)) in options.iter().enumerate() {
                    option value=(value) selected[index == dial.chosen] { (plain(label)) }
                }
            }
        }
    }
}

fn choice_code(position: usize, dial: &Dial, choice: &ChoiceCode) -> Markup {
    let shown = choice.excerpt();
    html! {
        pre.listing {
            @for (place, &line) in shown.iter().enumerate() {
                @let code = code_line(&choice.code.lines[line]);
                @if let Some(option) = choice.option_at(line) {
                    label {
                        input type="radio" name={ "dial-" (position) } value=(option) data-action=(Action::Dial(position))
                            aria-label=(dial.options[option].value()) checked[option == dial.chosen];
                        (code)
                    }
                } @else {
                    span.after-gap[place > 0 && shown[place - 1] + 1 < line].made[choice.code.differs(line)] { (code) }
                }
            }
        }
    }
}
