//! The course on the full screen: the home screen, a lesson, and the sandbox that either can open.

mod classroom;
mod home;
mod keys;
#[cfg(test)]
mod tests;
mod theatre;

use std::time::Duration;

use self::classroom::Classroom;
use self::home::Home;
use super::app::{App, Field, Flow, Input};
use super::bench::Bench;
use super::help::Help;
use super::menu::Reaction;
use super::playback::Motion;
use super::sandbox::Sandbox;
use crate::course::Study;
use crate::error::Result;
use crate::scenario::{Source, builtin};
use crate::screen::Canvas;
use crate::screen::course::Destination;

pub(crate) struct School {
    study: Study,
    motion: Motion,
    home: Home,
    /// Each of these, while it is open, covers those above it.
    classroom: Option<Classroom>,
    sandbox: Option<Sandbox>,
    help: Option<Help>,
    warnings: Vec<String>,
}

/// What a screen asks of the school.
enum Request {
    Stay,
    Enter(Destination),
    Sandbox(Box<Bench>),
    Help(Help),
    Leave,
    /// The last step of the course has been turned.
    Graduate,
    Quit,
}

impl School {
    pub(crate) fn at_home(study: Study, motion: Motion) -> Self {
        let home = Home::new(&study);
        let mut school = Self { study, motion, home, classroom: None, sandbox: None, help: None, warnings: Vec::new() };
        school.pass_on_warning();
        school
    }

    pub(crate) fn in_class(study: Study, motion: Motion) -> Result<Self> {
        let mut school = Self::at_home(study, motion);
        school.enter(Destination::Continue)?;
        school.home.notice.take().into_iter().for_each(|warning| school.say(warning));
        Ok(school)
    }

    /// Those that were shown on the way, to be left on the terminal as well.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn enter(&mut self, destination: Destination) -> Result<()> {
        let sandbox = |builtin: &builtin::Builtin| {
            Bench::simulate(Source::builtin(builtin), builtin.sides(), self.motion).map(Sandbox::nested)
        };
        match destination {
            Destination::Demo => self.sandbox.insert(sandbox(builtin::DEMO)?).player().play_until(usize::MAX),
            Destination::Sandbox => self.sandbox = Some(sandbox(builtin::PLAYGROUND)?),
            Destination::Lesson(lesson) => {
                self.study.open(lesson);
                return self.enter(Destination::Continue);
            }
            Destination::Continue => self.classroom = Some(Classroom::new(&self.study, self.motion)?),
        }
        if destination != Destination::Sandbox {
            self.home.cursor = Destination::Continue;
        }
        Ok(())
    }

    fn grant(&mut self, request: Request) -> Flow {
        match request {
            Request::Stay => {}
            Request::Enter(destination) => self.enter(destination).unwrap_or_else(|error| self.say(error.to_string())),
            Request::Sandbox(bench) => self.sandbox = Some(Sandbox::nested(*bench)),
            Request::Help(help) => self.help = Some(help),
            Request::Leave => self.classroom = None,
            Request::Graduate => {
                self.classroom = None;
                self.study.open(self.study.next_lesson());
                self.say("That is the end of the course. Any lesson can be opened again.".to_owned());
            }
            Request::Quit => return Flow::Quit,
        }
        Flow::Continue
    }

    fn say(&mut self, notice: String) {
        *self.classroom.as_mut().map_or(&mut self.home.notice, |classroom| &mut classroom.notice) = Some(notice);
    }

    fn pass_on_warning(&mut self) {
        if let Some(warning) = self.study.take_warning() {
            self.say(format!("Warning: {warning}"));
            self.warnings.push(warning);
        }
    }
}

impl App for School {
    fn draw(&mut self, canvas: &mut Canvas) {
        match (&mut self.sandbox, &mut self.classroom) {
            (Some(sandbox), _) => sandbox.draw(canvas),
            (_, Some(classroom)) => classroom.draw(canvas, &self.study),
            _ => self.home.draw(canvas, &self.study),
        }
        if let Some(help) = &mut self.help {
            help.draw(canvas);
        }
    }

    fn handle(&mut self, input: Input) -> Flow {
        let request = match (&mut self.help, &mut self.sandbox, &mut self.classroom) {
            (Some(help), ..) => {
                if matches!(help.handle(input), Reaction::Close) {
                    self.help = None;
                }
                Request::Stay
            }
            (_, Some(sandbox), _) => match sandbox.handle(input) {
                Flow::Back => {
                    self.sandbox = None;
                    Request::Stay
                }
                flow => return flow,
            },
            (.., Some(classroom)) => classroom.handle(input, &mut self.study),
            _ => self.home.handle(input, &mut self.study),
        };
        let flow = self.grant(request);
        self.pass_on_warning();
        flow
    }

    fn field(&self) -> Option<Field> {
        match (&self.help, &self.sandbox, &self.classroom) {
            (Some(_), ..) => None,
            (_, Some(sandbox), _) => sandbox.field(),
            (.., classroom) => classroom.as_ref()?.field(),
        }
    }

    fn tick(&mut self, elapsed: Duration) {
        match (&mut self.sandbox, &mut self.classroom) {
            (Some(sandbox), _) => sandbox.tick(elapsed),
            (_, Some(classroom)) => classroom.tick(elapsed, &mut self.study),
            _ => {}
        }
        self.pass_on_warning();
    }

    fn next_tick(&self) -> Option<Duration> {
        match (&self.sandbox, &self.classroom) {
            (Some(sandbox), _) => sandbox.next_tick(),
            (_, classroom) => classroom.as_ref()?.next_tick(),
        }
    }
}
