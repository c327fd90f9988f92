use proptest::prelude::*;

use super::voting::{Happening, happening};
use super::*;
use crate::base::input::Document;
use crate::course::LessonFiles;

impl Hosted {
    /// A new app and a new room, which have only the events that this one saved.
    fn resumed(&mut self, course: Course) -> Self {
        self.events.extend(self.room.take_unsaved());
        let mut resumed = Self::at_the_invitation(course);
        resumed.room = Room::new(0);
        for event in &self.events {
            let stored = serde_json::to_string(event).unwrap();
            resumed.room.replay(serde_json::from_str(&stored).unwrap()).unwrap();
        }
        resumed.events.clone_from(&self.events);
        resumed.room.restore(&mut resumed.runner);
        resumed.room.follow(resumed.runner.app().model());
        resumed.votes(&[]);
        resumed
    }

    /// All that anyone can see.
    fn everything(&self) -> Vec<String> {
        let projected = self.room.projected().map(|it| format!("{:?}", (&it.step.id, it.state, &it.page.feedback)));
        let host = format!("{projected:?} {:?} {:?}", self.room.slide(), self.room.next_press());
        let tables = [self.room.results_csv(), self.room.summary_csv()].map(|csv| String::from_utf8(csv).unwrap());
        let seats = 1..=self.room.seating().all().len();
        let pages = seats.map(|seat| self.page(seat).split_once("data-place").unwrap().1.to_owned());
        [host].into_iter().chain(tables).chain(pages).collect()
    }
}

#[test]
fn a_room_is_resumed_in_its_exam_and_at_the_list_of_lessons() {
    let mut hosted = Hosted::key_placement(&["Ana"]);
    hosted.votes(&["1"]).go_to_the_results().press(Press::BeginExam).next().next().next();
    while !matches!(hosted.view(1), SeatView::Asked { .. }) {
        hosted.next();
    }
    hosted.votes(&[&right_fields(&hosted.step())]);
    assert_eq!(hosted.resumed(key_placement()).everything(), hosted.everything());
    assert_eq!(hosted.go_to_the_results().resumed(key_placement()).everything(), hosted.everything());

    let mut hosted = Hosted::key_placement(&["Ana"]);
    hosted.go_to("fix-it").runner.perform(Command::Back);
    hosted.room.follow(hosted.runner.app().model());
    assert_eq!(hosted.resumed(key_placement()).press(Press::Resume).step().id, "fix-it");
}

#[test]
fn a_challenge_that_nobody_answered_is_resumed_at_each_of_its_slides() {
    let mut hosted = Hosted::key_placement(&["Ana"]);
    hosted.go_to("fix-it");
    for _ in 0..3 {
        assert_eq!(hosted.next().resumed(key_placement()).everything(), hosted.everything());
    }
}

#[test]
fn a_design_that_had_no_grade_gets_one_although_the_host_has_moved_on() {
    let mut hosted = Hosted::key_placement(&["Ana"]);
    hosted.go_to("fix-it").vote(1, "0").unwrap();
    hosted.go_to("why-it-works");
    assert!(hosted.room.results_csv().ends_with(b",not graded\n"));
    assert!(hosted.resumed(key_placement()).room.results_csv().ends_with(b",right\n"));
}

#[test]
fn answers_keep_their_meaning_when_the_lesson_is_edited_before_a_resume() {
    let course = |heading: &str, choices: [&str; 2]| {
        let choice = |text| format!("[[choices]]\ntext = '{text}'\nreply = 'So.'\nright = {}\n", text == "Yes");
        let (settings, choices) = ("format = 1\nid = 'ours'\nminutes = 1", choices.map(choice).concat());
        let text =
            format!("# Ours\n```toml lesson\n{settings}\n```\n## {heading}\nIs it?\n```toml ask\n{choices}```\n");
        let files = LessonFiles::of_folder("ours".as_ref(), vec![Document::new("01-ours.md", &text)]);
        Course::new(files, &Selection::All, |_| None).unwrap()
    };
    let mut hosted = Hosted::begin(course("Safe", ["Yes", "No"]), &["Ana", "Ben"]);
    let results = hosted.votes(&["0", "1"]).room.results_csv();
    assert!(results.ends_with(b"1,Ana,1,1,0,0,right\n2,Ben,0,1,0,0,wrong\n"));
    for edited in [course("Safe", ["No", "Yes"]), course("Another step", ["Yes", "No"])] {
        let mut resumed = hosted.resumed(edited);
        assert_eq!(resumed.next().next().room.results_csv(), results);
    }
}

proptest! {
    #![proptest_config(crate::engine::scenario::strategy::seeded(8))]

    #[test]
    fn whenever_it_is_resumed_everyone_sees_what_they_saw(all in prop::collection::vec(happening(), 30), every in 2..5usize) {
        let course = key_placement();
        let mut hosted = Hosted::begin(course.clone(), &["Ana", "Ben", "Cy"]);
        for (count, happening) in all.into_iter().enumerate() {
            match happening {
                Happening::Host(command) => _ = hosted.command(command),
                Happening::Vote(..) if hosted.room.poll().is_none() => {}
                Happening::Vote(seat, fields) => _ = hosted.vote(seat, fields),
            }
            if count % every == 0 {
                let resumed = hosted.votes(&[]).resumed(course.clone());
                prop_assert_eq!(resumed.everything(), hosted.everything());
                hosted = resumed;
            }
        }
    }
}
