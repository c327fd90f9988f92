//! The app on the whole terminal.

use std::time::Duration;

use super::course::{ExerciseControls, GlossaryControls, HomeControls, LessonControls, intro};
use super::help::{Help, Section};
use super::input::{Field, Flow, Input, InputAction, Interactive};
use super::menu::Reaction;
use super::sandbox::SandboxControls;
use crate::app::{Command, CourseCommand, Destination, Model};
use crate::os::runner::{Attention, Runner};
use crate::render::screen::Canvas;

/// How often work on other threads is looked in on.
const POLL: Duration = Duration::from_millis(15);

/// The app, and the controls of each of its screens.
pub(crate) struct FullScreen {
    pub runner: Runner,
    home: HomeControls,
    lesson: LessonControls,
    exercise: ExerciseControls,
    sandbox: SandboxControls,
    /// While it is open, it covers any screen and takes all input.
    popup: Option<Popup>,
    /// The keys of whatever is laid over it, for the top of the help.
    outer_keys: Option<Section>,
}

enum Popup {
    Help(Help),
    Glossary(GlossaryControls),
}

impl FullScreen {
    pub(crate) fn new(runner: Runner) -> Self {
        let home = HomeControls::new(runner.app().model());
        let mut screen = Self {
            runner,
            home,
            lesson: Default::default(),
            exercise: Default::default(),
            sandbox: Default::default(),
            popup: None,
            outer_keys: None,
        };
        screen.follow_model();
        screen
    }

    pub(crate) fn with_keys(self, outer_keys: Section) -> Self {
        Self { outer_keys: Some(outer_keys), ..self }
    }

    /// Whether the help or the glossary is open.
    pub(crate) fn has_help(&self) -> bool {
        self.popup.is_some()
    }

    pub(crate) fn apply(&mut self, command: Command) {
        self.runner.apply(command);
        self.follow_model();
    }

    pub(crate) fn draw_app(&mut self, canvas: &mut Canvas) {
        let app = self.runner.app();
        match app.model() {
            Model::Home(course) => self.home.draw(canvas, course),
            Model::Intro(intro) => intro::draw(canvas, intro),
            Model::Lesson(course, lesson) => self.lesson.draw(canvas, course, lesson),
            Model::Exercise(course, exercise) => self.exercise.draw(canvas, course, exercise),
            Model::Sandbox(sandbox) => self.sandbox.draw(canvas, sandbox, app),
        }
    }

    pub(crate) fn draw_help(&mut self, canvas: &mut Canvas) {
        match &mut self.popup {
            Some(Popup::Help(help)) => help.draw(canvas),
            Some(Popup::Glossary(glossary)) => glossary.draw(canvas),
            None => {}
        }
    }

    /// Returns the popup if it stays open.
    fn handle_popup(&mut self, mut popup: Popup, input: Input) -> Option<Popup> {
        let reaction = match &mut popup {
            Popup::Help(help) => help.handle(input),
            Popup::Glossary(glossary) => glossary.handle(input),
        };
        match (reaction, &popup) {
            (Reaction::Close, _) => None,
            (Reaction::Accept, Popup::Glossary(glossary)) if let Some(lesson) = glossary.lesson() => {
                self.lesson = LessonControls::default();
                self.apply(CourseCommand::Go(Destination::Lesson(lesson)).into());
                None
            }
            _ => Some(popup),
        }
    }

    /// Keeps the controls in step with the app, and resets those of a screen that has been left.
    fn follow_model(&mut self) {
        match self.runner.app().model() {
            Model::Home(_) | Model::Intro(_) | Model::Exercise(..) => (self.lesson, self.sandbox) = Default::default(),
            Model::Lesson(_, lesson) => {
                self.lesson.follow(lesson);
                self.sandbox = SandboxControls::default();
            }
            Model::Sandbox(sandbox) => self.sandbox.follow(sandbox),
        }
    }

    fn attention(&self) -> Attention {
        if self.popup.is_some() || self.sandbox.has_popup() { Attention::InADialog } else { Attention::Free }
    }
}

impl Interactive for FullScreen {
    fn draw(&mut self, canvas: &mut Canvas) {
        self.draw_app(canvas);
        self.draw_help(canvas);
    }

    fn handle(&mut self, input: Input) -> Flow {
        if let Some(popup) = self.popup.take() {
            self.popup = self.handle_popup(popup, input);
            return Flow::Continue;
        }
        if !self.sandbox.has_dialog() {
            self.runner.apply(Command::Dismiss);
        }
        let app = self.runner.app();
        let intent = match app.model() {
            Model::Home(course) => self.home.handle(input, course),
            Model::Intro(intro) => intro::handle(input, intro),
            Model::Lesson(course, lesson) => self.lesson.handle(input, course.study(), lesson),
            Model::Exercise(_, exercise) => self.exercise.handle(input, exercise),
            Model::Sandbox(sandbox) => self.sandbox.handle(input, sandbox, app),
        };
        match intent {
            None => {}
            Some(InputAction::Apply(command)) => self.runner.apply(command),
            Some(InputAction::Help(help)) => self.popup = Some(Popup::Help(help.after(self.outer_keys.clone()))),
            Some(InputAction::Glossary(glossary)) => self.popup = Some(Popup::Glossary(glossary)),
            Some(InputAction::Quit) => return Flow::Quit,
        }
        self.follow_model();
        Flow::Continue
    }

    fn field(&self) -> Option<Field> {
        match self.runner.app().model() {
            _ if let Some(popup) = &self.popup => matches!(popup, Popup::Glossary(_)).then_some(Field::Text),
            Model::Home(_) | Model::Intro(_) | Model::Exercise(..) => None,
            Model::Lesson(_, lesson) => LessonControls::field(lesson),
            Model::Sandbox(_) => self.sandbox.field(),
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        self.runner.tick(elapsed);
        self.runner.collect(self.attention());
        self.follow_model();
    }

    fn next_tick(&self) -> Option<Duration> {
        let poll = self.runner.is_busy(self.attention()).then_some(POLL);
        self.runner.app().next_tick().into_iter().chain(poll).chain(self.runner.next_look()).min()
    }

    fn runner(&mut self) -> Option<&mut Runner> {
        Some(&mut self.runner)
    }
}
