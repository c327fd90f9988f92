//! A lesson on the full screen: keys become moves, and the page that results is drawn.

use std::time::Duration;

use super::Request;
use super::keys::{self, Action};
use super::theatre::Theatre;
use crate::course::{Answer, Grade, LessonStatus, Move, Page, Prompt, Study};
use crate::direction::Direction;
use crate::error::Result;
use crate::phrase::{Phrase, Tone};
use crate::screen::course::{AnswerInput, LessonScreen, Scroll, Style};
use crate::screen::{Canvas, Click, Header};
use crate::tui::app::{Field, Input};
use crate::tui::bindings::Offer;
use crate::tui::job::{self, Job};
use crate::tui::playback::Motion;
use crate::tui::player::Action as Watch;

const MOST_DIGITS: usize = 9;

pub(crate) struct Classroom {
    page: Page,
    input: AnswerInput,
    scroll: Scroll,
    theatre: Theatre,
    grading: Option<Job<Result<Grade>>>,
    /// Shown until the next key.
    pub notice: Option<String>,
}

impl Classroom {
    pub(crate) fn new(study: &Study, motion: Motion) -> Result<Self> {
        // With no sentences to read, a room can follow a quicker run.
        let speed = if style(study) == Style::Room { 2.0 } else { 1.0 };
        let (page, theatre) = (page_of(study), Theatre::new(motion, speed)?);
        let mut classroom =
            Self { page, input: AnswerInput::default(), scroll: Scroll::Top, theatre, grading: None, notice: None };
        classroom.take_up_page(study);
        Ok(classroom)
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, study: &Study) {
        let hints: Vec<_> = self.offers(study).into_iter().map(|offer| offer.hint).collect();
        let screen = LessonScreen {
            header: self.header(study),
            page: &self.page,
            input: &self.input,
            run: self.theatre.pane(),
            notice: self.notice.as_deref(),
            style: style(study),
            hints: &hints,
        };
        screen.draw(canvas, self.scroll);
    }

    pub(crate) fn handle(&mut self, input: Input, study: &mut Study) -> Request {
        self.notice = None;
        match input {
            Input::Key(key) if let Some(action) = keys::action(key, &self.page.prompt) => {
                return self.act(action, study);
            }
            Input::Key(key) => keys::watching(key).into_iter().for_each(|action| self.theatre.act(action)),
            Input::Click(Some(Click::Hint(index))) if let Some(offer) = self.offers(study).get(index) => {
                return self.handle(Input::Key(offer.key), study);
            }
            Input::Click(Some(Click::Item(index))) => {
                self.input.cursor = index;
                let is_dial = matches!(self.page.prompt, Prompt::Dials(_));
                return self.act(if is_dial { Action::Change(Direction::Forward) } else { Action::Confirm }, study);
            }
            Input::Click(_) | Input::Wheel(_) => self.theatre.click(input),
        }
        self.notice = self.theatre.take_notice();
        Request::Stay
    }

    pub(crate) fn field(&self) -> Option<Field> {
        matches!(self.page.prompt, Prompt::Number).then_some(Field::Number)
    }

    pub(crate) fn tick(&mut self, elapsed: Duration, study: &mut Study) {
        self.theatre.tick(elapsed);
        match Job::collect(&mut self.grading) {
            None => {}
            Some(Ok(grade)) => {
                study.receive(grade);
                self.refresh(study);
            }
            Some(Err(error)) => {
                self.play(Move::Resume, study);
                self.notice = Some(format!("This could not be checked: {error}"));
            }
        }
        self.notice = self.theatre.take_notice().or(self.notice.take());
    }

    pub(crate) fn next_tick(&self) -> Option<Duration> {
        self.theatre.next_tick().into_iter().chain(self.grading.as_ref().map(|_| job::POLL)).min()
    }

    fn act(&mut self, action: Action, study: &mut Study) -> Request {
        match (action, &self.page.prompt) {
            (Action::Quit, _) => return Request::Quit,
            (Action::Home, _) => return Request::Leave,
            (Action::Help, _) => return Request::Help(keys::help()),
            (Action::Sandbox, _) => match self.theatre.carry_out() {
                Some(bench) => return Request::Sandbox(Box::new(bench)),
                None => self.notice = Some("This step has no run to open.".to_owned()),
            },
            (Action::Turn(direction), _) => return self.turn(direction, study),
            (Action::Confirm, Prompt::Continue) => return self.turn(Direction::Forward, study),
            (Action::Confirm, Prompt::Resume) => self.play(Move::Resume, study),
            (Action::Confirm, Prompt::Dials(_)) => self.play(Move::Submit, study),
            (Action::Confirm, Prompt::Choice(_)) => self.play(Move::Answer(Answer(self.input.cursor as u64)), study),
            (Action::Confirm, Prompt::Number) => match Answer::parse_number(&self.input.typed) {
                Ok(answer) => self.play(Move::Answer(answer), study),
                Err(_) => self.notice = Some("Type a number first. A wrong guess costs nothing.".to_owned()),
            },
            (Action::Digit(digit), Prompt::Choice(choices)) if (1..=choices.len()).contains(&digit.into()) => {
                self.input.cursor = usize::from(digit) - 1;
                self.point();
            }
            (Action::Digit(digit), Prompt::Number) if self.input.typed.len() < MOST_DIGITS => {
                self.input.typed += &digit.to_string();
                self.scroll = Scroll::Cursor;
            }
            (Action::Erase, _) => drop(self.input.typed.pop()),
            (Action::Select(direction), Prompt::Choice(choices)) => self.select(direction, choices.len()),
            (Action::Select(direction), Prompt::Dials(dials)) => self.select(direction, dials.len()),
            (Action::Change(direction), Prompt::Dials(dials)) if let Some(dial) = dials.get(self.input.cursor) => {
                self.play(Move::Change(dial.turned(direction)), study);
                self.point();
            }
            (Action::Step(direction), _) => self.theatre.act(Watch::Step(direction)),
            (Action::Hint, Prompt::Number | Prompt::Choice(_)) => {
                self.notice = Some("A question has no hints. A wrong guess costs nothing.".to_owned());
            }
            (Action::Hint, _) => self.play(Move::Hint, study),
            (Action::Solution, _) => self.play(Move::ShowSolution, study),
            (Action::More, _) => {
                self.scroll = Scroll::Pages(if let Scroll::Pages(pages) = self.scroll { pages + 1 } else { 1 });
            }
            (Action::Reload, _) => {
                let outcome = keys::reload(study);
                self.refresh(study);
                self.notice = Some(outcome);
            }
            (Action::Digit(_) | Action::Select(_) | Action::Change(_), _) => {}
        }
        Request::Stay
    }

    fn turn(&mut self, direction: Direction, study: &mut Study) -> Request {
        match direction {
            Direction::Forward if study.forward() => {}
            Direction::Back if study.back() => {}
            Direction::Forward if style(study) == Style::Desk => return Request::Graduate,
            Direction::Forward | Direction::Back => {
                self.notice =
                    Some(format!("That is the {}.", if direction == Direction::Back { "start" } else { "end" }));
                return Request::Stay;
            }
        }
        self.input = AnswerInput::default();
        self.refresh(study);
        Request::Stay
    }

    fn select(&mut self, direction: Direction, count: usize) {
        self.input.cursor = direction.round(self.input.cursor, count.max(1));
        self.point();
    }

    /// Brings the selected row into view, and says what its setting or its fault does.
    fn point(&mut self) {
        self.scroll = Scroll::Cursor;
        if let Prompt::Dials(dials) = &self.page.prompt {
            let meaning = dials.get(self.input.cursor).and_then(|dial| dial.setting().meaning());
            self.notice = self.notice.take().or(meaning.map(str::to_owned));
        }
    }

    fn play(&mut self, action: Move, study: &mut Study) {
        study.play(action);
        self.refresh(study);
    }

    /// Catches up with the study. Work on an earlier entry is dropped.
    fn refresh(&mut self, study: &Study) {
        self.page = page_of(study);
        self.take_up_page(study);
    }

    fn take_up_page(&mut self, study: &Study) {
        self.grading = study.turn().submission().map(|entry| Job::start(move |cancel| entry.grade(cancel)));
        self.theatre.put_on(self.page.scene.as_ref());
        self.notice = self.theatre.take_notice();
        self.scroll = Scroll::Top;
        match &self.page.prompt {
            Prompt::Dials(dials) => self.input.cursor = self.input.cursor.min(dials.len().saturating_sub(1)),
            Prompt::Resume => {}
            Prompt::Continue | Prompt::Number | Prompt::Choice(_) => self.input = AnswerInput::default(),
        }
    }

    fn offers(&self, study: &Study) -> Vec<Offer> {
        keys::offers(&self.page, study, self.theatre.is_playing())
    }

    fn header(&self, study: &Study) -> Header {
        let (lesson, place) = (study.lesson(), study.place());
        let previous = place.lesson.checked_sub(1).map(|previous| &study.course().lessons()[previous]);
        let news = match previous.filter(|previous| place.step == 0 && study.status(previous) == LessonStatus::Done) {
            _ if self.grading.is_some() => Phrase::new(Tone::Caution, "checking…  "),
            _ if self.theatre.is_busy() => Phrase::new(Tone::Caution, "running…  "),
            Some(previous) => {
                Phrase::new(Tone::Good, format!("✓ lesson {} done  ", previous.number.unwrap_or_default()))
            }
            None => Phrase::default(),
        };
        let (step, steps) = (place.step + 1, lesson.steps.len());
        let count = Phrase::new(Tone::Faint, format!("{step} of {steps}"));
        let bar = Phrase::new(Tone::OddKey, "▰".repeat(step)).then(Tone::Faint, "▱".repeat(steps - step) + " ");
        Header {
            title: lesson.name(),
            status: [news.clone().and(bar).and(count.clone()), news.and(count.clone()), count].into(),
        }
    }
}

fn page_of(study: &Study) -> Page {
    study.turn().page().unwrap_or_else(|error| study.turn().apology(&error))
}

fn style(study: &Study) -> Style {
    if study.progress().is_some() { Style::Desk } else { Style::Room }
}
