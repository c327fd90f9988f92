use std::time::Duration;

use super::*;
use crate::course::{Answer, Turn};
use crate::render::markup::text::{phrase, plain, prose};
use crate::room::pages::{HostPage, SeatPage, still_run};
use crate::room::state::{PollState, SeatReport};

impl Hosted {
    pub(super) fn page(&self, seat: usize) -> String {
        SeatPage::of(&self.room, self.room.seating().find(&token(seat)).unwrap(), &still_run).html().into_string()
    }

    pub(super) fn hosts_page(&self) -> String {
        HostPage { room: &self.room, version: 0, elapsed: Duration::ZERO, save_error: None, was_late: false }
            .html()
            .into_string()
    }
}

#[test]
fn each_participant_gets_the_reply_to_their_own_answer_and_not_before_it_is_due() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben", "Cy"]);
    let Activity::Ask(question) = &hosted.step().activity else { panic!("the first step asks a question") };
    let [one, other] = [1, 7].map(|number| phrase(question.reply(Answer(number)).unwrap()).into_string());
    let replies = ["Right:", &one, &other];
    assert!(["<svg", "key-1", "class=\"listing\""].iter().all(|part| hosted.page(1).contains(part)));
    hosted.votes(&["2", "1", "7"]);
    for press in [Press::CloseVote, Press::PlayRun, Press::ShowAnswer] {
        let pages = [1, 2, 3].map(|seat| hosted.page(seat)).concat();
        assert!(!replies.iter().chain(&["key-2", "data-score"]).any(|it| pages.contains(it)), "before {press:?}");
        hosted.press(press);
    }
    let told = [1, 2, 3].map(|seat| replies.map(|reply| hosted.page(seat).contains(reply)));
    assert_eq!(told, [[true, false, false], [false, true, false], [false, false, true]]);
    assert!(hosted.page(1).contains("Your score so far: 1 of 1 right."));
}

#[test]
fn a_page_is_the_same_whoever_else_joins_and_whatever_they_answer() {
    let mut hosted = Hosted::key_placement(&["Ana"]);
    let before = hosted.page(1);
    hosted.room.join(&token(2), "Ben").unwrap();
    hosted.vote(2, "2").unwrap();
    assert_eq!(hosted.page(1), before);
}

#[test]
fn a_name_is_text_in_both_pages() {
    let hosted = Hosted::key_placement(&["\"><img src=x>\u{202e}"]);
    for page in [hosted.page(1), hosted.hosts_page()] {
        assert!(page.contains("&quot;&gt;&lt;img src=x&gt;\\u{202e}") && !page.contains("<img"), "{page}");
    }
}

#[test]
fn the_host_has_the_answer_the_notes_and_the_next_step() {
    let hosted = Hosted::key_placement(&[]);
    let (page, lesson) = (hosted.hosts_page(), &hosted.room.projected().unwrap().lesson);
    let parts = [prose(&lesson.steps[0].explanation), prose(&lesson.notes), phrase(&lesson.discussion[0])];
    for part in parts.into_iter().chain([plain(&lesson.steps[1].heading)]).map(|part| part.into_string()) {
        assert!(!part.is_empty() && page.contains(&part), "no {part} in {page}");
    }
}

fn answer_everything_rightly(course: Course) {
    let steps = course.lessons().iter().flat_map(|lesson| &lesson.steps);
    let exercises = steps.filter(|step| step.is_exercise()).count();
    let mut hosted = Hosted::begin(course, &["Ana"]);
    while hosted.room.next_press() != Some(Press::ShowSummary) {
        let (step, page) = (hosted.step(), hosted.page(1));
        assert!(!page.contains("Not drawn") && !page.contains("cannot be played"), "{}: {page}", step.heading);
        if matches!(hosted.view(1), SeatView::Asked { .. }) {
            let has_a_run = Turn::new(&step).page().scene.is_some();
            assert_eq!(page.contains("class=\"counts\"") || page.contains("big screen"), has_a_run, "{}", step.heading);
            hosted.votes(&[&right_fields(&step)]);
            while hosted.poll().state() != PollState::Revealed {
                hosted.next();
            }
            let reply = hosted.page(1);
            assert!(reply.contains("Right:") || reply.contains("Solved:"), "{}: {reply}", step.heading);
        } else {
            hosted.next();
        }
    }
    let SeatView::Finished(SeatReport { lessons, .. }) = hosted.next().view(1) else {
        panic!("the room has not finished")
    };
    assert_eq!((lessons.right, lessons.answered), (exercises, exercises));
}

#[test]
fn every_exercise_of_the_course_can_be_answered_from_a_seat() {
    answer_everything_rightly(Course::built_in(Selection::All));
}

#[test]
fn every_puzzle_can_be_answered_from_a_seat() {
    answer_everything_rightly(Course::puzzles().unwrap());
}
