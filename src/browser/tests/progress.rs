//! What is saved agrees with what is in view, in every tab.

use super::*;
use crate::browser::message::Earlier;

fn after_finishing(links: &[&str]) -> String {
    let mut tab = Tab::at("/");
    for link in links {
        tab.open(link).finish_lesson();
    }
    tab.stored.unwrap()
}

#[test]
fn continue_leads_to_the_next_lesson_however_the_progress_came() {
    let stored = after_finishing(&["/learn/1", "/learn/2", "/learn/3", "/learn/4"]);
    let [mut with_a_file, mut second_tab, mut in_a_lesson, mut at_the_puzzles] =
        ["/", "/", "/learn/1", "/puzzles"].map(Tab::at);
    for tab in [
        &mut Tab::with(Some(&stored), "/"),
        with_a_file.drop_file("progress.json", &stored),
        second_tab.hears(Some(&stored)),
        in_a_lesson.hears(Some(&stored)).open("/"),
        at_the_puzzles.hears(Some(&stored)).open("/"),
    ] {
        assert_eq!(tab.study().lesson().number, Some(5));
        tab.shows("href=\"#/exercises/key-in-the-loop\"><b>Continue");
    }
}

#[test]
fn two_tabs_lose_nothing_of_each_others_progress() {
    let mut tab = Tab::at("/learn/race");
    tab.finish_lesson();
    let merged = tab.hears(Some(&after_finishing(&["/learn/key-placement"]))).stored.clone();
    assert!(tab.hears(merged.as_deref()).frame.store.is_none());
    Tab::with(merged.as_deref(), "/").shows(">2 of ");
}

#[test]
fn an_answer_is_saved_by_the_frame_that_shows_it_and_the_home_page_counts_it() {
    let mut tab = Tab::at("/learn/key-placement");
    assert!(tab.skip_to(|prompt| *prompt == Prompt::Number).act(Action::AnswerNumber, 9).frame.store.is_some());
    tab.reloaded()
        .open("/")
        .shows("0 of 1 right at the first try, with 0 checks")
        .shows("0 of 1 right at the first try<");
}

#[test]
fn damaged_progress_is_kept_aside_with_a_notice_on_any_page() {
    let whole = after_finishing(&["/learn/1"]);
    for link in ["/", "/learn/race", "/play/race", "/exam/7", "/nowhere"] {
        let mut tab = Tab::with(Some(&whole[..whole.len() / 2]), link);
        assert_eq!(tab.shows("was damaged").frame.store.as_ref().unwrap().earlier, Earlier::Damaged, "{link}");
    }
}

#[test]
fn progress_from_a_newer_release_is_left_alone() {
    let mut tab = Tab::with(Some(r#"{"format": 2}"#), "/learn/1");
    let store = tab.shows("needs a newer retrylab").act(Action::Turn(Forward), "").frame.store.as_ref();
    assert_eq!(store.unwrap().earlier, Earlier::Newer);
}
