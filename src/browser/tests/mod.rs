//! The session, driven as a page drives it. `web/tests` does the same through a browser.

mod exam;
mod links;
mod progress;
mod review;

use serde_json::{Value, json};

use super::message::Place;
use super::*;
use crate::app::{Model, PlayerCommand};
use crate::base::direction::Direction::{Back, Forward};
use crate::course::{Activity, LessonStatus, Page, Prompt, Timestamp};
use crate::engine::scenario::{Side, builtin};
use crate::render::html::Action;

struct Tab {
    session: Session,
    frame: Frame,
    /// What the browser's storage holds.
    stored: Option<String>,
    now: Timestamp,
}

const MONDAY: Timestamp = Timestamp(1_800_000_000);

impl Tab {
    fn at(link: &str) -> Self {
        Self::with(None, link)
    }

    fn with(stored: Option<&str>, link: &str) -> Self {
        Self::start(stored.map(str::to_owned), Place { link: link.to_owned(), draft: None })
    }

    fn start(stored: Option<String>, place: Place) -> Self {
        Self::start_at(MONDAY, stored, place)
    }

    fn start_at(now: Timestamp, stored: Option<String>, place: Place) -> Self {
        let start = Start { team: None, seed: 0, now, is_still: true, stored: stored.clone(), unsaved: None, place };
        let mut tab = Self { session: Session::site(start).unwrap(), frame: Frame::default(), stored, now };
        tab.send(json!("work"));
        tab
    }

    fn reloaded(&self) -> Self {
        Self::start_at(self.now, self.stored.clone(), self.frame.place.clone())
    }

    fn send(&mut self, message: Value) -> &mut Self {
        self.frame = self.session.answer(serde_json::from_value(message).unwrap());
        if let Some(store) = &self.frame.store {
            assert_eq!(store.replaces, self.stored);
            self.stored = Some(store.text.clone());
        }
        if self.frame.has_work { self.send(json!("work")) } else { self }
    }

    fn open(&mut self, link: &str) -> &mut Self {
        self.send(json!({"open": {"link": link}}))
    }

    fn act(&mut self, action: impl Into<Action>, value: impl ToString) -> &mut Self {
        self.act_on(&self.frame.state.clone(), action, value)
    }

    fn act_on(&mut self, state: &str, action: impl Into<Action>, value: impl ToString) -> &mut Self {
        self.send(
            json!({"act": {"action": action.into(), "value": value.to_string(), "state": state, "now": self.now}}),
        )
    }

    fn drop_file(&mut self, name: &str, text: &str) -> &mut Self {
        self.send(json!({"file": {"name": name, "size": text.len(), "text": text}}))
    }

    /// Another tab has stored this.
    fn hears(&mut self, stored: Option<&str>) -> &mut Self {
        self.stored = stored.map(str::to_owned);
        self.send(json!({"stored": {"text": stored}}))
    }

    fn link(&self) -> &str {
        &self.frame.place.link
    }

    fn study(&self) -> &Study {
        self.session.app.course().unwrap().study()
    }

    fn page(&self) -> &Page {
        let Model::Lesson(_, lesson) = self.session.app.model() else { panic!("{} is no lesson", self.link()) };
        lesson.page()
    }

    fn skip_to(&mut self, is_wanted: impl Fn(&Prompt) -> bool) -> &mut Self {
        while !is_wanted(&self.page().prompt) {
            self.act(Action::Turn(Forward), "");
        }
        self
    }

    /// Turns the first dial to another option.
    fn turn_a_dial(&mut self) -> &mut Self {
        let Prompt::Dials(dials) = &self.page().prompt else { panic!("{} has no dials", self.link()) };
        self.act(Action::Dial(0), (dials[0].chosen + 1) % dials[0].options.len())
    }

    #[track_caller]
    fn shows(&mut self, words: &str) -> &mut Self {
        let shown = self.session.page.clone() + &self.frame.run;
        assert!(shown.contains(words), "{words} is not in {shown}");
        self
    }

    /// Gives each step of the open lesson its own answer, through the controls.
    fn finish_lesson(&mut self) {
        let (link, position) = (self.link().to_owned(), self.study().place().lesson);
        while let Model::Lesson(course, lesson) = self.session.app.model()
            && course.study().place().lesson == position
        {
            let (action, value) = match (&lesson.page().prompt, &course.study().turn().step().activity) {
                (Prompt::Number, Activity::Ask(it)) => (Action::AnswerNumber, it.right_answer().0.to_string()),
                (Prompt::Choice(_), Activity::Ask(it)) => (Action::Choose(it.right_answer().0), String::new()),
                (Prompt::Schedule(_), Activity::Solve(it)) => {
                    let made = lesson.page().board.as_ref().unwrap().history.len();
                    (Action::Schedule, it.solution.schedule()[made].to_string())
                }
                (Prompt::Dials(dials), Activity::Solve(it)) => {
                    assert!(lesson.page().feedback.is_none(), "{link}: {:?}", lesson.page().feedback);
                    let wanted = dials.iter().enumerate().find_map(|(position, dial)| {
                        let option = dial.options.iter().position(|option| it.solution.contains(option))?;
                        (option != dial.chosen).then(|| (Action::Dial(position), option.to_string()))
                    });
                    wanted.unwrap_or((Action::Submit, String::new()))
                }
                _ => (Action::Turn(Forward), String::new()),
            };
            self.act(action, value);
        }
    }
}

#[test]
fn a_lesson_of_each_kind_is_solved_through_the_controls() {
    for link in ["/learn/key-placement", "/learn/race", "/learn/tools", "/learn/reconcile", "/learn/ack", "/puzzles/1"]
    {
        let mut tab = Tab::at(link);
        let position = tab.study().place().lesson;
        tab.finish_lesson();
        assert_eq!(tab.study().status(&tab.study().course().lessons()[position]), LessonStatus::Done, "{link}");
    }
}

#[test]
fn the_home_page_opens_the_first_minute_which_survives_a_reload_and_ends_at_lesson_1() {
    let mut tab = Tab::at("/");
    tab.shows("href=\"#/intro?step=2\"").open("/intro?step=2").shows("STORED 2").act(Action::Turn(Forward), "");
    let mut tab = tab.reloaded();
    tab.shows("<mark").shows("key-2").act(Action::Turn(Forward), "").shows("STORED 1").shows("idempotency");
    assert_eq!(tab.act(Action::Turn(Forward), "").link(), "/learn/request-life?step=1");
    assert_eq!(tab.open("/intro?step=9").link(), "/intro?step=4");
    assert_eq!(tab.open("/").link(), "/");
}

#[test]
fn a_choice_shows_its_code_and_a_puzzle_shows_no_run_until_it_is_checked() {
    let mut tab = Tab::at("/learn/undo?step=2");
    assert!(!tab.session.page.contains("except NotDone"));
    tab.act(Action::Dial(2), 1).shows("except NotDone");
    tab.open("/learn/key-placement?step=2").shows("··· per-call").act(Action::Dial(0), 0).shows("··· per-attempt");
    tab.open("/puzzles/1").act(Action::Dial(0), 1).shows("save_receipt");
    assert_eq!(tab.frame.run, "");
    tab.act(Action::Submit, "").shows("STORED").shows("Try again");
}

#[test]
fn an_open_question_draws_nothing_past_its_moment() {
    let mut tab = Tab::at("/learn/key-placement");
    tab.act(Action::Seek, 99).act(PlayerCommand::End, "").shows("key-1");
    assert!(!tab.frame.run.contains("key-2"), "{}", tab.frame.run);
}

#[test]
fn every_built_in_scenario_is_drawn_on_a_phone() {
    let mut tab = Tab::at("/");
    tab.send(json!({"resize": {"width": 336}}));
    for builtin in builtin::ALL.iter().filter(|builtin| builtin.scenario().operation_count() <= 100) {
        tab.open(&format!("/play/{}", builtin.name)).shows("<svg class=\"retrylab").shows("class=\"headline\"");
    }
}

#[test]
fn users_text_stays_text() {
    let mut tab = Tab::at("/");
    tab.drop_file("awkward.toml", include_str!("../../../tests/exports/awkward.toml"));
    tab.act(Action::Set("names.store".into(), Side::A), "<img src=x>").act(PlayerCommand::End, "");
    for _ in 0..2 {
        let shown = tab.shows("&lt;/script&gt;&lt;img src=x&gt;").session.page.clone() + &tab.frame.run;
        assert!(!shown.contains("<img") && !shown.contains("<i>") && !shown.contains('\x1b'), "{shown}");
        tab.act(PlayerCommand::Ledger, "");
    }
}

#[test]
fn an_action_on_a_state_that_has_passed_is_dropped() {
    let mut tab = Tab::at("/learn/request-life");
    let first = tab.frame.state.clone();
    for _ in 0..2 {
        assert_eq!(tab.act_on(&first, Action::Turn(Forward), "").link(), "/learn/request-life?step=2");
    }
    assert!(tab.frame.page.is_some(), "the page must put back what the reader changed");

    let mut tab = Tab::at("/play/race");
    let race = tab.frame.state.clone();
    let link = tab.open("/play/lost-reply").link().to_owned();
    assert_eq!(tab.act_on(&race, Action::Set("client.attempts".into(), Side::A), 5).link(), link);
}

#[test]
fn quick_moves_on_one_board_all_count() {
    let mut tab = Tab::at("/puzzles/fast-claims");
    let state = tab.frame.state.clone();
    tab.act_on(&state, Action::Schedule, "a").act_on(&state, Action::Schedule, "b");
    assert_eq!(tab.page().board.as_ref().unwrap().history.len(), 2);
}

#[test]
fn each_problem_of_a_crowd_is_reached_in_turn() {
    let mut tab = Tab::at("/play/herd");
    let mut seen = Vec::new();
    for goes_back in [false, true, false] {
        tab.shows("Next with a problem").act(PlayerCommand::NextProblem, "");
        assert!(tab.frame.reveals_run && !seen.contains(&tab.link().to_owned()), "{seen:?}");
        seen.push(tab.link().to_owned());
        if goes_back {
            tab.act(Action::Back, "");
        }
    }
}

#[test]
fn a_file_that_is_refused_is_called_what_it_is() {
    Tab::at("/").drop_file("a.toml", "[client]\nkey = 3").shows("a.toml:2");
    Tab::at("/").drop_file("a.json", include_str!("../../../tests/exports/version-1.json")).shows("is a trace");
    Tab::at("/").drop_file("progress.json", r#"{"format": 1, "courses": {"#).shows("progress.json is damaged");
    Tab::at("/").drop_file("x.json", r#"{"name":"x"}"#).shows("x.json is not a progress file");
    for text in [r#"{"name":"x"}"#, "seed = 1"] {
        Tab::at("/")
            .send(json!({"progress": {"name": "x", "size": 9, "text": text}}))
            .shows("x is not a progress file.");
    }
}
