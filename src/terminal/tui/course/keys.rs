//! A lesson's keys, and the ones that its footer offers.

use crossterm::event::KeyCode::{self, Backspace, Char, Down, Enter, Esc, Left, PageDown, PageUp, Right, Up};

use crate::app::PlayerCommand;
use crate::base::direction::Direction::{self, Back, Forward};
use crate::course::{CourseKind, Page, Prompt, RunPoint, SceneView, Study, Worker, WorkerMove};
use crate::terminal::tui::bindings::{Bindings, Offer, bindings};
use crate::terminal::tui::help::Help;
use crate::terminal::tui::watch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Confirm,
    Turn(Direction),
    Select(Direction),
    Change(Direction),
    Step(Direction),
    Schedule(WorkerMove),
    Digit(u8),
    Erase,
    Hint,
    Solution,
    More,
    Sandbox,
    Reload,
    Glossary,
    Help,
    Home,
    Quit,
}

const KEYS: Bindings<Action> = bindings! { "Lesson":
    [Enter] => Action::Confirm, "go on", "Continue, give your answer, skip to the end of its run, or check a challenge.";
    [PageUp] => Action::Turn(Back), "back", "Go back one step. A presenter's remote sends this key.";
    [PageDown] => Action::Turn(Forward), "next", "Go to the next step, even if this one is not done. When presenting, show what comes next.";
    [Up] => Action::Select(Back), "select", "Select the choice or setting above. A digit selects a choice too.";
    [Down] => Action::Select(Forward), "select", "Select the one below.";
    [Left, Char('[')] => Action::Change(Back), "change", "In a challenge, give the selected setting its previous value.";
    [Right, Char(']')] => Action::Change(Forward), "change", "Give it its next value.";
    [Char(',')] => Action::Step(Back), "step", "Step back through the run. Outside a challenge, ← does this too.";
    [Char('.')] => Action::Step(Forward), "step", "Step forward. Outside a challenge, → does this too.";
    [Char('a')] => Action::Schedule(WorkerMove::Run(Worker::A)), "run", "With two workers, run A's next line. ← does this too.";
    [Char('b')] => Action::Schedule(WorkerMove::Run(Worker::B)), "run", "Run B's next line. → does this too.";
    [Char('A')] => Action::Schedule(WorkerMove::Crash(Worker::A)), "crash", "Crash A, if the step allows a crash.";
    [Char('B')] => Action::Schedule(WorkerMove::Crash(Worker::B)), "crash", "Crash B.";
    [Char('w')] => Action::Schedule(WorkerMove::Wait), "wait", "Wait until the lease on a worker's claim expires.";
    [Char('x')] => Action::Schedule(WorkerMove::LoseReply), "lose", "Lose the reply to the line that has just run, if the step allows that.";
    [Backspace] => Action::Erase, "undo", "Delete a digit, or undo a worker's move.";
    [Char('h')] => Action::Hint, "hint", "Show the next hint. After the last hint, show the task again.";
    [Char('s')] => Action::Solution, "solution", "Show the answer. The step then counts as shown, and not as solved.";
    [Char('m')] => Action::More, "more", "Show more of a text that does not fit.";
    [Char('o')] => Action::Sandbox, "sandbox", "Open this run in the sandbox, with every setting.";
    [Char('r')] => Action::Reload, "reload", "Read a folder of lessons again.";
    [Char('g')] => Action::Glossary, "glossary", "Search the terms that the lessons teach.";
    [Char('?')] => Action::Help, "help", "Show this help.";
    [Esc] => Action::Home, "lessons", "Go to the list of lessons.";
    [Char('q')] => Action::Quit, "quit", "Quit. Progress is already saved.";
};

/// The player's keys that a lesson has too.
const WATCHING: [PlayerCommand; 7] = [
    PlayerCommand::Play,
    PlayerCommand::Start,
    PlayerCommand::End,
    PlayerCommand::Speed(Back),
    PlayerCommand::Speed(Forward),
    PlayerCommand::OtherSide,
    PlayerCommand::OtherPerspective,
];

pub(crate) fn action(key: KeyCode, prompt: &Prompt) -> Option<Action> {
    match (key, KEYS.action(key)) {
        (Char(digit @ '0'..='9'), _) => Some(Action::Digit(digit as u8 - b'0')),
        (_, Some(Action::Change(direction))) if matches!(prompt, Prompt::Schedule(_)) => {
            Some(Action::Schedule(WorkerMove::Run(if direction == Back { Worker::A } else { Worker::B })))
        }
        (_, Some(Action::Change(direction))) if !matches!(prompt, Prompt::Dials(_)) => Some(Action::Step(direction)),
        (_, action) => action,
    }
}

pub(crate) fn watching(key: KeyCode) -> Option<PlayerCommand> {
    watch::KEYS.action(key).filter(|action| WATCHING.contains(action))
}

pub(crate) fn help() -> Help {
    Help::new([KEYS.help(), watch::KEYS.help_for(&WATCHING)])
}

/// From the most wanted to the least, and then help and quit, which always show.
pub(crate) fn offers(page: &Page, study: &Study, is_playing: bool) -> Vec<Offer> {
    let both_ways = |action: fn(Direction) -> Action| KEYS.offer(&[action(Back), action(Forward)]);
    let own = |action| KEYS.offer(&[action]);
    let is_presenting = study.is_presenting();
    let has_lessons = matches!(study.course().kind(), CourseKind::BuiltIn | CourseKind::Own);
    let is_last_step = study.place().step + 1 == study.step_count();

    let mut offers = Vec::new();
    if is_presenting {
        offers.extend([own(Action::Turn(Forward)), own(Action::Turn(Back))]);
    }
    match &page.prompt {
        Prompt::Continue | Prompt::Watching if is_presenting => {}
        Prompt::Watching => offers.push(own(Action::Confirm).labelled("skip to the answer")),
        Prompt::Continue if is_last_step && study.paper().is_some() => {
            offers.push(own(Action::Confirm).labelled("finish exam"));
        }
        Prompt::Continue if is_last_step && has_lessons => offers.push(own(Action::Confirm).labelled("finish lesson")),
        Prompt::Continue => offers.push(own(Action::Confirm)),
        Prompt::Schedule(moves) => {
            // The page names every move, and the footer those that a click on a worker cannot make.
            let rare = moves.iter().filter(|next| !matches!(next, WorkerMove::Run(_)));
            offers.extend(rare.map(|next| own(Action::Schedule(*next))));
            offers.extend([own(Action::Erase), own(Action::Hint), own(Action::Solution)]);
        }
        Prompt::Resume if page.board.is_some() => {
            offers.extend([own(Action::Confirm).labelled("start again"), own(Action::Erase)]);
        }
        Prompt::Resume => offers.push(own(Action::Confirm).labelled("try again")),
        Prompt::Number => offers.push(own(Action::Confirm).labelled("answer")),
        Prompt::Choice(_) => offers.extend([both_ways(Action::Select), own(Action::Confirm).labelled("answer")]),
        Prompt::Dials(dials) => {
            offers.extend((dials.len() > 1).then(|| both_ways(Action::Select)));
            offers.extend([both_ways(Action::Change), own(Action::Confirm).labelled("check")]);
            offers.extend([own(Action::Hint), own(Action::Solution)]);
        }
    }
    if page.scene.as_ref().is_some_and(|scene| scene.view == SceneView::ClientLog && scene.until == RunPoint::End) {
        offers.push(watch::KEYS.offer(&[PlayerCommand::OtherPerspective]).labelled("show what happened"));
    }
    if study.course().kind() == CourseKind::Own {
        offers.push(own(Action::Reload));
    }
    if page.scene.as_ref().is_some_and(|scene| scene.window.is_none()) {
        let step = match page.prompt {
            Prompt::Dials(_) => both_ways(Action::Step),
            _ => both_ways(Action::Change).labelled("step"),
        };
        offers.extend([
            watch::KEYS.offer(&[PlayerCommand::Play]).labelled(if is_playing { "pause" } else { "play" }),
            step,
        ]);
    }
    offers.push(own(Action::Home).labelled(if study.course().kind() == CourseKind::Puzzles {
        "puzzles"
    } else {
        "lessons"
    }));
    offers.push(own(Action::Glossary));
    offers.extend(page.scene.is_some().then(|| own(Action::Sandbox)));
    offers.extend((!is_presenting).then(|| own(Action::Turn(Back))));
    offers.extend([own(Action::Help), own(Action::Quit)]);
    offers
}
