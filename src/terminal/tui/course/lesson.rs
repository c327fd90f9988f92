//! A lesson's controls: a cursor, the digits typed so far, and how far the text is scrolled.

use super::GlossaryControls;
use super::keys::{self, Action};
use crate::app::{Command, CourseApp, LessonCommand, LessonState, Player, PlayerCommand};
use crate::base::direction::Direction;
use crate::base::input::Word;
use crate::course::{Answer, Move, Prompt, Study, Worker, WorkerMove};
use crate::render::screen::course::{AnswerInput, LessonScreen, Scroll, Venue};
use crate::render::screen::{Canvas, Click, Header, RunPane};
use crate::terminal::tui::bindings::Offer;
use crate::terminal::tui::input::{Field, Input, InputAction};
use crate::terminal::tui::{advice, watch};

const MAX_DIGITS: usize = 9;

#[derive(Default)]
pub(crate) struct LessonControls {
    input: AnswerInput,
    scroll: Scroll,
    /// The edition of the page that they were last set for.
    edition: u32,
    /// What has just been asked for, which says how the next page should open.
    last_action: Option<Action>,
}

impl LessonControls {
    pub(crate) fn field(lesson: &LessonState) -> Option<Field> {
        matches!(lesson.page().prompt, Prompt::Number).then_some(Field::Number)
    }

    pub(crate) fn draw(&self, canvas: &mut Canvas, course: &CourseApp, lesson: &LessonState) {
        let (study, notice) = (course.study(), advice::worded(course.notice()));
        let hints: Vec<_> = offers(study, lesson).into_iter().map(|offer| offer.hint).collect();
        let screen = LessonScreen {
            header: Header::of_lesson(study, lesson),
            page: lesson.page(),
            input: &self.input,
            run: lesson.player().map(|player| RunPane::of(player, None)),
            notice: notice.as_deref(),
            venue: if study.is_presenting() { Venue::Room } else { Venue::Desk },
            hints: &hints,
        };
        screen.draw(canvas, self.scroll);
    }

    pub(in crate::terminal::tui) fn handle(
        &mut self,
        input: Input,
        study: &Study,
        lesson: &LessonState,
    ) -> Option<InputAction> {
        let prompt = &lesson.page().prompt;
        match input {
            Input::Key(key) if let Some(action) = keys::action(key, prompt) => self.act(action, study, prompt),
            Input::Key(key) => keys::watching(key).map(InputAction::from),
            Input::Click(Some(Click::Hint(index))) => {
                self.handle(Input::Key(offers(study, lesson).get(index)?.key), study, lesson)
            }
            Input::Click(Some(Click::Item(index))) if lesson.page().board.is_some() => {
                self.act(Action::Schedule(WorkerMove::Run(*Worker::ALL.get(index)?)), study, prompt)
            }
            Input::Click(Some(Click::Item(index))) => {
                self.input.cursor = index;
                let is_dial = matches!(prompt, Prompt::Dials(_));
                self.act(if is_dial { Action::Change(Direction::Forward) } else { Action::Confirm }, study, prompt)
            }
            Input::Click(Some(Click::Value { dial, option })) => {
                let Prompt::Dials(dials) = prompt else { return None };
                self.point_at(dial);
                Some(LessonCommand::Play(Move::Change(dials.get(dial)?.options.get(option)?.clone())).into())
            }
            Input::Click(_) | Input::Wheel(_) => watch::command(input).map(InputAction::from),
        }
    }

    /// Sets the controls for a new page, if there is one.
    pub(crate) fn follow(&mut self, lesson: &LessonState) {
        let action = self.last_action.take();
        if std::mem::replace(&mut self.edition, lesson.edition()) == lesson.edition() {
            return;
        }
        self.scroll = if let Some(Action::Change(_)) = action { Scroll::Cursor } else { Scroll::Top };
        match (&lesson.page().prompt, action) {
            (Prompt::Continue | Prompt::Watching | Prompt::Number | Prompt::Choice(_), _)
            | (_, Some(Action::Turn(_))) => {
                self.input = AnswerInput::default();
            }
            (Prompt::Dials(dials), _) => self.input.cursor = self.input.cursor.min(dials.len().saturating_sub(1)),
            (Prompt::Resume | Prompt::Schedule(_), _) => {}
        }
    }

    fn act(&mut self, action: Action, study: &Study, prompt: &Prompt) -> Option<InputAction> {
        let play = |action| LessonCommand::Play(action).into();
        self.last_action = Some(action);
        Some(match (action, prompt) {
            (Action::Quit, _) => InputAction::Quit,
            (Action::Home, _) => Command::Back.into(),
            (Action::Help, _) => InputAction::Help(keys::help()),
            (Action::Glossary, _) => InputAction::Glossary(GlossaryControls::new(study.course())),
            (Action::Sandbox, _) => LessonCommand::OpenSandbox.into(),
            (Action::Reload, _) => super::reload(study),
            (Action::Turn(direction), _) => LessonCommand::Turn(direction).into(),
            (Action::Step(direction), _) => PlayerCommand::Step(direction).into(),
            (Action::Confirm, Prompt::Continue | Prompt::Watching) => {
                return self.act(Action::Turn(Direction::Forward), study, prompt);
            }
            (Action::Confirm, Prompt::Resume) => play(Move::Resume),
            (Action::Confirm, Prompt::Schedule(_)) => InputAction::say("Choose who runs next: press a or b."),
            (Action::Schedule(next), Prompt::Schedule(_)) => play(Move::Schedule(next)),
            (Action::Schedule(_), _) => return None,
            (Action::Erase, Prompt::Schedule(_) | Prompt::Resume) => play(Move::Undo),
            (Action::Confirm, Prompt::Dials(_)) => play(Move::Submit),
            (Action::Confirm, Prompt::Choice(_)) => play(Move::Answer(Answer(self.input.cursor as u64))),
            (Action::Confirm, Prompt::Number) => match Answer::parse_number(&self.input.typed) {
                Ok(answer) => play(Move::Answer(answer)),
                Err(_) => InputAction::say("Type a number first. If you are not sure, guess."),
            },
            (Action::Change(direction), Prompt::Dials(dials)) => {
                play(Move::Change(dials.get(self.input.cursor)?.turned(direction)))
            }
            (Action::Hint, Prompt::Number | Prompt::Choice(_)) => {
                InputAction::say("A question has no hints. If you are not sure, guess.")
            }
            (Action::Hint, _) => play(Move::Hint),
            (Action::Solution, _) => play(Move::ShowSolution),
            (Action::Select(direction), Prompt::Dials(dials)) => {
                self.point_at(direction.round(self.input.cursor, dials.len().max(1)));
                InputAction::say(dials.get(self.input.cursor)?.setting().meaning()?)
            }
            (Action::Digit(_) | Action::Erase | Action::Select(_) | Action::Change(_) | Action::More, _) => {
                self.edit(action, prompt);
                return None;
            }
        })
    }

    /// The actions that change only the controls.
    fn edit(&mut self, action: Action, prompt: &Prompt) {
        match (action, prompt) {
            (Action::Digit(digit), Prompt::Choice(choices)) if (1..=choices.len()).contains(&digit.into()) => {
                self.point_at(usize::from(digit) - 1);
            }
            (Action::Digit(digit), Prompt::Number) if self.input.typed.len() < MAX_DIGITS => {
                self.input.typed += &digit.to_string();
                self.scroll = Scroll::Cursor;
            }
            (Action::Erase, _) => drop(self.input.typed.pop()),
            (Action::Select(direction), Prompt::Choice(choices)) => {
                self.point_at(direction.round(self.input.cursor, choices.len()));
            }
            (Action::More, _) => {
                self.scroll = Scroll::Pages(if let Scroll::Pages(pages) = self.scroll { pages + 1 } else { 1 });
            }
            _ => {}
        }
    }

    fn point_at(&mut self, row: usize) {
        (self.input.cursor, self.scroll) = (row, Scroll::Cursor);
    }
}

fn offers(study: &Study, lesson: &LessonState) -> Vec<Offer> {
    keys::offers(lesson.page(), study, lesson.player().is_some_and(Player::is_playing))
}
