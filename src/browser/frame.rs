//! What the page is to show, what its address is to say, and what it is to save: all from one moment.

use maud::{Markup, html};

use super::message::{Frame, Place};
use super::route::Cover;
use super::{Session, link};
use crate::app::Model;
use crate::course::{IntroStep, Page, Prompt};
use crate::render::html::{self, RunPane};
use crate::view::heading;

impl Session {
    pub(super) fn frame(&mut self) -> Frame {
        self.carry_out_effects();
        let (page, title) = self.draw();
        let page = page.into_string();
        let is_new = page != self.page;
        self.page = page;
        let mut spacers = self.spacers.take();
        let run = self.run_pane().map(|pane| pane.html(self.width, &mut spacers).into_string());
        self.spacers = spacers;
        let has_work = !self.tasks.is_empty();
        Frame {
            stylesheet: None,
            page: is_new.then(|| self.page.clone()),
            run: run.unwrap_or_default(),
            state: self.state(),
            place: self.place(),
            is_new_entry: std::mem::take(&mut self.is_new_entry),
            title,
            reveals_run: !has_work && std::mem::take(&mut self.reveals_run),
            next_tick: self.app.next_tick().filter(|_| self.cover.is_none()).map(|wait| wait.as_millis() as u64),
            has_work,
            store: self.storage.take_unsaved(),
            download: self.download.take(),
            questions: None,
        }
    }

    /// Names all that decides what a control means. An action that was made on another state is dropped.
    pub(super) fn state(&self) -> String {
        let within = match self.app.model() {
            _ if self.cover.is_some() => String::new(),
            model @ (Model::Home(_) | Model::Exercise(..)) => link::of(model),
            model @ Model::Intro(intro) => format!("{} {}", link::of(model), intro.has_played()),
            model @ Model::Lesson(_, lesson) => format!("{} {}", link::of(model), awaited(lesson.page())),
            Model::Sandbox(sandbox) => format!(
                "sandbox {} {} {} {}",
                sandbox.openings(),
                sandbox.player().operation().map(|it| it.to_string()).unwrap_or_default(),
                sandbox.experiment().scenarios().is_pair(),
                sandbox.sweeps().is_some(),
            ),
        };
        format!("{} {within} {}", self.visits, self.picking.map(String::from).unwrap_or_default())
    }

    fn place(&self) -> Place {
        let model = self.app.model();
        match (&self.cover, model) {
            (Some(cover), _) => Place { link: cover.link(), draft: None },
            (None, Model::Lesson(course, _)) => {
                let draft = course.study().draft().and_then(|draft| serde_json::to_string(&draft).ok());
                Place { link: link::of(model), draft }
            }
            (None, _) => Place { link: link::of(model), draft: None },
        }
    }

    /// The page without its run, and its title.
    fn draw(&self) -> (Markup, Option<String>) {
        let model = self.app.model();
        let (page, title) = match (&self.cover, model, &self.toggles) {
            (Some(Cover::BadLink { error, .. }), ..) => (html::bad_link(error), None),
            (Some(Cover::Glossary { search }), ..) => {
                let page = self.app.course().map(|course| html::glossary(course.main_study(), search, link::to));
                (page.unwrap_or_default(), Some("Glossary".to_owned()))
            }
            (None, Model::Home(course), _) => (html::home(course, link::to), None),
            (None, Model::Intro(intro), _) => (html::intro(intro), Some(IntroStep::TITLE.to_owned())),
            (None, Model::Lesson(course, lesson), _) => {
                (html::lesson(course, lesson, link::to), Some(course.study().lesson().name()))
            }
            (None, Model::Exercise(course, state), _) => {
                (html::exercise(course, state, link::to), Some(state.exercise().title.clone()))
            }
            (None, Model::Sandbox(sandbox), Some(toggles)) => (html::embedded(sandbox, toggles), None),
            (None, Model::Sandbox(sandbox), None) => {
                (html::sandbox(sandbox, self.app.covers_a_lesson()), Some(heading(sandbox.experiment().scenario())))
            }
        };
        let picker = self.picking.and_then(|request| html::fault_picker(model, request));
        (html! { (page) (picker.unwrap_or_default()) @if self.cover.is_some() { (html::notice_from(model)) } }, title)
    }

    fn run_pane(&self) -> Option<RunPane<'_>> {
        match self.app.model() {
            _ if self.cover.is_some() => None,
            Model::Home(_) => None,
            Model::Intro(intro) => Some(RunPane::in_intro(intro.player())),
            Model::Lesson(_, lesson) => lesson.player().map(|player| RunPane::in_lesson(player, lesson.page())),
            Model::Exercise(_, exercise) => exercise.player().map(RunPane::in_exercise),
            Model::Sandbox(sandbox) if self.toggles.is_some() => Some(RunPane::new(sandbox.player())),
            Model::Sandbox(sandbox) => Some(RunPane::in_sandbox(sandbox.player())),
        }
    }
}

/// What a lesson's page has said, and what it waits for. Turning a dial or running a worker changes neither.
fn awaited(page: &Page) -> String {
    let prompt = match &page.prompt {
        Prompt::Continue => "continue",
        Prompt::Number | Prompt::Choice(_) => "answer",
        Prompt::Dials(dials) => &dials.iter().map(|dial| dial.label.as_str()).collect::<Vec<_>>().join(","),
        Prompt::Schedule(_) => "schedule",
        Prompt::Resume => "resume",
        Prompt::Watching => "watching",
    };
    format!("{} {prompt}", page.feedback.as_ref().map_or("", |feedback| &feedback.word))
}
