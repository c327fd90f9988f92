//! `retrylab learn --plain`: the course as lines of text and typed answers.

mod reply;
mod telling;

use std::io::{self, BufRead};
use std::ops::ControlFlow;

use self::reply::{HELP, Reply};
use super::waiting;
use crate::cancel::Cancel;
use crate::cli::output;
use crate::course::{Move, Page, Study};
use crate::error::{Error, Result};
use crate::phrase::{Phrase, Tone};
use crate::scenario::Source;

pub(crate) fn run(study: Study) -> Result<()> {
    say("Type help for the commands, or quit to stop. Progress is saved after each step.")?;
    let mut dialogue = Dialogue { page: study.turn().page()?, study };
    dialogue.arrive(true)?;
    let mut lines = io::stdin().lock().split(b'\n');
    loop {
        std::iter::from_fn(|| dialogue.study.take_warning()).for_each(output::warn);
        if output::offer(telling::prompt(&dialogue.page.prompt))?.is_break() {
            return Ok(());
        }
        let Some(line) = lines.next() else { return output::print("\n") };
        let line = line.map_err(|cause| Error::new(format!("cannot read the answer: {cause}")))?;
        let reply = Reply::parse(&String::from_utf8_lossy(&line), &dialogue.page.prompt);
        match reply.and_then(|reply| dialogue.obey(reply)) {
            Ok(ControlFlow::Continue(())) => {}
            Ok(ControlFlow::Break(())) => return Ok(()),
            Err(error) => say(error.to_string())?,
        }
    }
}

struct Dialogue {
    study: Study,
    /// As it was last told.
    page: Page,
}

impl Dialogue {
    fn obey(&mut self, reply: Reply) -> Result<ControlFlow<()>> {
        let lesson = self.study.place().lesson;
        match reply {
            Reply::Quit => return Ok(ControlFlow::Break(())),
            Reply::Help => HELP.lines().try_for_each(say)?,
            Reply::Sandbox => say(self.sandbox_command()?)?,
            Reply::Play(moves) => self.play(moves)?,
            Reply::Forward if !self.study.forward() => {
                self.study.take_warning().into_iter().for_each(output::warn);
                say("That is the end. `retrylab lessons progress` shows what you have done.")?;
                return Ok(ControlFlow::Break(()));
            }
            Reply::Back if !self.study.back() => say("This is the first step.")?,
            Reply::Forward | Reply::Back | Reply::Again => self.arrive(self.study.place().lesson != lesson)?,
            Reply::Open(name) => {
                self.study.open(self.study.course().find(&name)?);
                self.arrive(true)?;
            }
            Reply::Reload => {
                self.study.reload()?;
                self.arrive(true)?;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Tells the whole of a step.
    fn arrive(&mut self, is_new_lesson: bool) -> Result<()> {
        self.page = self.study.turn().page()?;
        let lesson = self.study.lesson();
        if is_new_lesson {
            let prefix = if lesson.number.is_some() { "Lesson " } else { "" };
            output::print_phrases(&[
                Phrase::default(),
                Phrase::new(Tone::Strong, format!("{prefix}{}", lesson.name())),
            ])?;
        }
        let heading = format!("Step {} of {}: {}", self.study.place().step + 1, lesson.steps.len(), self.page.heading);
        output::print_phrases(&[Phrase::default(), Phrase::new(Tone::Strong, heading), Phrase::default()])?;
        output::print_phrases(&telling::whole(&self.page)?)
    }

    /// Tells only what the moves changed.
    fn play(&mut self, moves: Vec<Move>) -> Result<()> {
        let only_turns_dials = moves.iter().all(|action| matches!(action, Move::Change(_) | Move::Resume));
        moves.into_iter().for_each(|action| self.study.play(action));
        if let Some(submission) = self.study.turn().submission() {
            let why_slow = self.study.turn().step().why_slow().map(|why_slow| why_slow + " ").unwrap_or_default();
            // If this cannot be printed, nor can the grade, and that is reported.
            let tell = |seconds| drop(say(format!("Still checking after {seconds} s. {why_slow}Ctrl-C quits.")));
            let grade = waiting::during(|| submission.grade(&Cancel::default()), tell)?;
            self.study.receive(grade);
        }
        let before = std::mem::replace(&mut self.page, self.study.turn().page()?);
        let lines = if only_turns_dials {
            telling::adjustment(&self.page, &before)
        } else if self.page == before && self.page.feedback.is_none() {
            vec![Phrase::plain("There is none for this step.")]
        } else {
            telling::outcome(&self.page)?
        };
        output::print_phrases(&[vec![Phrase::default()], lines].concat())
    }

    fn sandbox_command(&self) -> Result<String> {
        let scene = self.page.scene.as_ref().ok_or_else(|| Error::new("This step has no run."))?;
        Ok(Source::nowhere(scene.scenarios.a.clone()).command("run", scene.scenarios.as_ref()))
    }
}

fn say(line: impl AsRef<str>) -> Result<()> {
    output::print_phrases(&[Phrase::plain(line)])
}
