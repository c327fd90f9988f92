//! `retrylab learn --plain`: a front end of lines of text and typed answers.

mod exercise;
mod telling;
mod typed;

use std::io::{self, BufRead};

pub(crate) use self::exercise::grade_once;
use super::waiting;
use crate::app::{Command, CourseApp, CourseCommand, Destination, LessonCommand, LessonState, Model, PlayerCommand};
use crate::base::direction::Direction;
use crate::base::error::{Error, Result};
use crate::base::input::fold;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Activity, CourseKind, Move, Prompt};
use crate::engine::scenario::Source;
use crate::engine::scenario::share;
use crate::os::output;
use crate::os::runner::Runner;

/// Starts in the lesson or the exercise that is open, and ends with the course or the input.
pub(crate) fn run(runner: Runner) -> Result<()> {
    say("Type help for the commands, or quit to stop. Progress is saved as you go.")?;
    let mut dialogue = Dialogue(runner);
    if let Ok((course, _)) = dialogue.lesson() {
        if course.study().is_first_start() && course.destinations().contains(&Destination::Intro) {
            say("If you are new to retries, type intro for a one-minute introduction.")?;
        }
        if course.destinations().contains(&Destination::Review) {
            say(format!("{}: type review.", course.invitation(Destination::Review).1))?;
        }
    }
    dialogue.tell_step(None)?;
    let mut lines = io::stdin().lock().split(b'\n');
    loop {
        dialogue.0.take_warnings().iter().for_each(output::warn);
        let offer = match dialogue.0.app().model() {
            Model::Intro(intro) => format!("\nPress Enter to {}. ", intro.step().action()),
            Model::Lesson(_, lesson) => telling::prompt(&lesson.page().prompt).to_owned(),
            Model::Exercise(_, state) => exercise::offer(state),
            Model::Home(course) => {
                let farewell = course.notice().map_or("That is the end.", |farewell| &farewell.text);
                return say(format!("{farewell} `retrylab lessons progress` shows what you have done."));
            }
            Model::Sandbox(_) => return Ok(()),
        };
        if output::offer(&offer)?.is_break() {
            return Ok(());
        }
        let Some(line) = lines.next() else { return output::print("\n") };
        let line = line.map_err(|cause| Error::new(format!("cannot read the answer: {cause}")))?;
        let line = fold(String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'));
        dialogue.0.apply(Command::Dismiss);
        let obeyed = match dialogue.0.app().model() {
            _ if matches!(line.as_str(), "quit" | "q" | "exit") => return Ok(()),
            Model::Exercise(..) => dialogue.obey_in_exercise(&line),
            Model::Intro(_) => dialogue.obey_in_intro(&line),
            _ => dialogue.obey_in_lesson(&line),
        };
        obeyed.or_else(|error| say(error.to_string()))?;
    }
}

struct Dialogue(Runner);

impl Dialogue {
    fn lesson(&self) -> Result<(&CourseApp, &LessonState)> {
        match self.0.app().model() {
            Model::Lesson(course, lesson) => Ok((course, lesson)),
            Model::Home(_) | Model::Intro(_) | Model::Exercise(..) | Model::Sandbox(_) => {
                Err(Error::new("No lesson is open."))
            }
        }
    }

    fn obey_in_lesson(&mut self, line: &str) -> Result<()> {
        let (course, lesson) = self.lesson()?;
        let glossary = |query| output::print_phrases(&telling::glossary(&course.study().course().glossary(), query));
        match (line, &lesson.page().prompt) {
            ("help" | "?", _) => typed::HELP.lines().try_for_each(say),
            ("skip" | "next", _) | ("", Prompt::Continue | Prompt::Watching) => self.turn(Direction::Forward),
            ("back", _) => self.turn(Direction::Back),
            ("again", _) => self.tell_step(Some(course.study().place().lesson)),
            ("intro", _) => self.go(Destination::Intro),
            ("review", _) if course.destinations().contains(&Destination::Review) => self.go(Destination::Review),
            ("review", _) => say("There is nothing to review here now. What you miss comes back after a day."),
            ("sandbox", _) => {
                let scene = lesson.page().scene.as_ref().ok_or_else(|| Error::new("This step has no run."))?;
                say(share::command(&Source::nowhere(scene.scenarios.a.clone()), "run", scene.scenarios.as_ref()))
            }
            ("reload", _) => self.0.reload_course().and_then(|()| self.tell_step(None)),
            ("glossary" | "g", _) => glossary(""),
            _ if let Some(query) = line.strip_prefix("glossary ") => glossary(query),
            _ if let Some(name) = line.strip_prefix("lesson ") => {
                self.go(Destination::Lesson(course.study().course().look_up(name)?))
            }
            (_, prompt) => self.play(typed::moves(line, prompt)?),
        }
    }

    fn obey_in_intro(&mut self, line: &str) -> Result<()> {
        match line {
            "" | "skip" | "next" => self.0.apply(LessonCommand::Turn(Direction::Forward)),
            "back" => self.0.apply(LessonCommand::Turn(Direction::Back)),
            "again" => {}
            _ => return Err(Error::new("In the introduction, press Enter to go on, or type back, again or quit.")),
        }
        self.tell_step(None)
    }

    fn go(&mut self, destination: Destination) -> Result<()> {
        self.0.apply(CourseCommand::Go(destination));
        self.tell_step(None)
    }

    fn turn(&mut self, direction: Direction) -> Result<()> {
        let (course, lesson) = self.lesson()?;
        let (place, kind, edition) = (course.study().place(), course.study().course().kind(), lesson.edition());
        self.0.apply(LessonCommand::Turn(direction));
        match self.lesson() {
            // Text has no home screen, so a review ends in the lesson that it interrupted.
            Err(_) if kind == CourseKind::Review => self.go(Destination::Continue),
            Ok((_, lesson)) if lesson.edition() != edition => self.tell_step(Some(place.lesson)),
            Err(_) => self.tell_exercise(),
            _ if direction == Direction::Back => say("This is the first step."),
            _ => Ok(()),
        }
    }

    /// Tells the whole of a step, after its lesson's name unless that is the lesson last told.
    fn tell_step(&mut self, last_lesson: Option<usize>) -> Result<()> {
        if matches!(self.0.app().model(), Model::Intro(_)) {
            // Text takes no time to play.
            self.0.apply(PlayerCommand::End);
        }
        if let Model::Intro(intro) = self.0.app().model() {
            return output::print_phrases(&telling::intro(intro));
        }
        self.0.wait();
        let Ok((course, state)) = self.lesson() else { return self.tell_exercise() };
        let (lesson, place) = (course.study().lesson(), course.study().place());
        if last_lesson != Some(place.lesson) {
            let prefix = match course.study().course().kind() {
                _ if lesson.number.is_none() => "",
                CourseKind::Exam | CourseKind::Review => "",
                CourseKind::Puzzles => "Puzzle ",
                CourseKind::BuiltIn | CourseKind::Own => "Lesson ",
            };
            let name = Phrase::new(Tone::Strong, format!("{prefix}{}", lesson.name()));
            output::print_phrases(&[Phrase::default(), name])?;
        }
        let heading = match place.step < course.study().step_count() {
            true => format!("Step {}: {}", course.study().step_label(), state.page().heading),
            false => state.page().heading.clone(),
        };
        output::print_phrases(&[Phrase::default(), Phrase::new(Tone::Strong, heading), Phrase::default()])?;
        output::print_phrases(&telling::whole(state.page(), telling::run(course, state)))
    }

    /// Tells only what the moves changed.
    fn play(&mut self, moves: Vec<Move>) -> Result<()> {
        let (course, lesson) = self.lesson()?;
        let (before, why_slow) = (lesson.page().clone(), course.study().turn().step().why_slow());
        let only_turns_dials = moves.iter().all(|action| matches!(action, Move::Change(_) | Move::Resume));
        let shows_solution = moves.contains(&Move::ShowSolution);
        let submits = moves.contains(&Move::Submit);
        for action in moves {
            let is_a_workers = matches!(action, Move::Schedule(_));
            self.0.apply(LessonCommand::Play(action));
            // The moves after one that is refused were meant for another position.
            if let (true, Some(refusal)) = (is_a_workers, self.lesson()?.0.notice()) {
                say(&refusal.text)?;
                break;
            }
        }
        let why_slow = why_slow.map(|why| why + " ").unwrap_or_default();
        // If this cannot be printed, nor can the grade, and that is reported.
        let tell = |seconds| drop(say(format!("Still checking after {seconds} s. {why_slow}Ctrl-C quits.")));
        waiting::during(|| self.0.wait(), tell);
        // Text takes no time to play.
        if self.lesson()?.1.page().prompt == Prompt::Watching {
            self.0.apply(LessonCommand::Turn(Direction::Forward));
        }

        let (course, lesson) = self.lesson()?;
        let page = lesson.page();
        let lines = match course.notice() {
            Some(why_not_graded) if submits && page.feedback.is_none() => vec![Phrase::plain(&why_not_graded.text)],
            _ if page.board.is_some() => telling::scheduling(page, &before),
            _ if matches!(before.prompt, Prompt::Number | Prompt::Choice(_)) && page.feedback.is_some() => {
                telling::settlement(page, telling::run(course, lesson))
            }
            _ if only_turns_dials => telling::adjustment(page, &before),
            _ if *page == before && page.feedback.is_none() => vec![Phrase::plain("This step has no hints.")],
            _ if shows_solution && let Activity::Solve(challenge) = &course.study().turn().step().activity => {
                [telling::unlisted_solution(challenge)?, telling::outcome(page, telling::run(course, lesson))].concat()
            }
            _ => telling::outcome(page, telling::run(course, lesson)),
        };
        output::print_phrases(&[vec![Phrase::default()], lines].concat())
    }
}

fn say(line: impl AsRef<str>) -> Result<()> {
    output::print_phrases(&[Phrase::plain(line)])
}
