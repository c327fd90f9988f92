//! An exercise's keys.

use crossterm::event::KeyCode::{Char, Down, Enter, Esc, Left, PageDown, Right, Up};

use crate::app::{Command, CourseApp, ExerciseCommand, ExerciseState, LessonCommand, PlayerCommand};
use crate::base::direction::Direction::{self, Back, Forward};
use crate::engine::scenario::program::Language;
use crate::render::screen::course::{ExerciseScreen, task_lines};
use crate::render::screen::{Canvas, Click};
use crate::terminal::tui::bindings::{Bindings, Offer, bindings};
use crate::terminal::tui::help::Help;
use crate::terminal::tui::input::{Input, InputAction};
use crate::terminal::tui::{advice, watch};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Confirm,
    Skip,
    Edit,
    Hint,
    Task,
    Solution,
    Scroll(Direction),
    Language,
    Play,
    Step(Direction),
    Help,
    Home,
    Quit,
}

const KEYS: Bindings<Action> = bindings! { "Exercise":
    [Enter] => Action::Confirm, "start", "Write the starter file and check it. After a pass, go on.";
    [Char('n'), PageDown] => Action::Skip, "skip", "Go on to the next lesson or exercise, even with no pass.";
    [Char('e')] => Action::Edit, "edit", "Open your file in $EDITOR. Any editor works: each save is checked.";
    [Char('t')] => Action::Task, "task", "Show the task, and what your program can call.";
    [Char('h')] => Action::Hint, "hint", "Show the next hint.";
    [Char('s')] => Action::Solution, "solution", "Show or hide a solution. A pass then counts as shown, and not as solved.";
    [Up] => Action::Scroll(Back), "scroll", "Scroll the starter, the solution or the report up.";
    [Down] => Action::Scroll(Forward), "scroll", "Scroll it down.";
    [Char('L')] => Action::Language, "language", "Change between Python and JavaScript.";
    [Char(' ')] => Action::Play, "play", "Play or pause the run.";
    [Left] => Action::Step(Back), "step", "Step back through the run.";
    [Right] => Action::Step(Forward), "step", "Step forward.";
    [Char('?')] => Action::Help, "help", "Show this help.";
    [Esc] => Action::Home, "lessons", "Go to the list of lessons.";
    [Char('q')] => Action::Quit, "quit", "Quit. Progress is already saved.";
};

#[derive(Default)]
pub(crate) struct ExerciseControls {
    scroll: usize,
}

impl ExerciseControls {
    pub(crate) fn draw(&mut self, canvas: &mut Canvas, course: &CourseApp, state: &ExerciseState) {
        let hints: Vec<_> = offers(state).into_iter().map(|offer| offer.hint).collect();
        let (count, notice) = (course.study().exercises().len(), advice::worded(course.notice()));
        let screen = ExerciseScreen { state, count, scroll: self.scroll, notice: notice.as_deref(), hints: &hints };
        self.scroll = self.scroll.min(screen.draw(canvas));
    }

    pub(in crate::terminal::tui) fn handle(&mut self, input: Input, state: &ExerciseState) -> Option<InputAction> {
        let action = match input {
            Input::Key(key) if let Some(action) = KEYS.action(key) => action,
            Input::Click(Some(Click::Hint(index))) => KEYS.action(offers(state).get(index)?.key)?,
            input => return watch::command(input).map(InputAction::from),
        };
        let command = match action {
            Action::Confirm if !state.has_passed() => ExerciseCommand::Start,
            Action::Confirm | Action::Skip => return Some(LessonCommand::Turn(Forward).into()),
            Action::Edit => ExerciseCommand::Edit,
            Action::Hint => ExerciseCommand::Hint,
            Action::Solution => ExerciseCommand::Solution,
            Action::Language => ExerciseCommand::Use(other(state.code().language)),
            Action::Scroll(direction) => {
                self.scroll = if direction == Back { self.scroll.saturating_sub(1) } else { self.scroll + 1 };
                return None;
            }
            Action::Task => return Some(InputAction::Help(Help::of_text("The task", task_lines(state)))),
            Action::Play => return Some(PlayerCommand::Play.into()),
            Action::Step(direction) => return Some(PlayerCommand::Step(direction).into()),
            Action::Help => return Some(InputAction::Help(Help::new([KEYS.help()]))),
            Action::Home => return Some(Command::Back.into()),
            Action::Quit => return Some(InputAction::Quit),
        };
        self.scroll = 0;
        Some(Command::from(command).into())
    }
}

fn other(language: Language) -> Language {
    match language {
        Language::Python => Language::JavaScript,
        Language::JavaScript => Language::Python,
    }
}

fn offers(state: &ExerciseState) -> Vec<Offer> {
    let offer = |action| KEYS.offer(&[action]);
    let mut offers = match state.is_started() {
        _ if state.has_passed() => vec![offer(Action::Confirm).labelled("go on"), offer(Action::Edit)],
        true => vec![offer(Action::Edit)],
        false => vec![offer(Action::Confirm), offer(Action::Language).labelled(other(state.code().language).title())],
    };
    offers.extend([Action::Task, Action::Hint].map(offer));
    offers.extend((!state.has_passed()).then(|| offer(Action::Skip)));
    if let Some(player) = state.player() {
        offers.push(offer(Action::Play).labelled(if player.is_playing() { "pause" } else { "play" }));
        offers.push(KEYS.offer(&[Action::Step(Back), Action::Step(Forward)]));
    }
    offers.extend([Action::Solution, Action::Help, Action::Home].map(offer));
    offers
}
