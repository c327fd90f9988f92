use std::ops::Range;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::course::Track;
use crate::room::state::{Door, MAX_NAME_LENGTH, MAX_SEATS, PollState, QuizScore, RoomSlide};

const PER_CALL: &str = "0";
const LONG_TIMEOUT: &str = "1 1 1";

fn rows<const N: usize>(rows: [(&str, usize); N]) -> Vec<(String, usize)> {
    rows.map(|(wording, votes)| (wording.to_owned(), votes)).into()
}

#[test]
fn a_seat_has_one_vote_which_it_may_safely_send_again() {
    let mut hosted = Hosted::key_placement(&["Ana"]);
    let sent = ["2", " 2 ", "1"].map(|answer| hosted.vote(1, answer));
    assert_eq!(sent, [Ok(()), Ok(()), Err(Denial::AlreadyAnswered)]);
    assert_eq!(hosted.room.join(&token(1), "Another Ana"), Ok(()));
    assert_eq!((hosted.vote(1, "1"), hosted.vote(2, "1")), (Err(Denial::AlreadyAnswered), Err(Denial::NoSeat)));
    // The reply to the first may have been lost while the vote closed.
    assert_eq!(hosted.press(Press::CloseVote).vote(1, "2"), Ok(()));
    assert_eq!((hosted.tally(), hosted.room.answer_count()), (rows([("2", 1)]), 1));
}

#[test]
fn only_an_answer_that_the_step_offers_is_taken() {
    let mut hosted = Hosted::key_placement(&["Ana"]);
    for (id, answers) in [("fix-it", ["3", "0 2", "x"]), ("why-it-works", ["3", "4", "99"])] {
        hosted.go_to(id);
        assert_eq!(answers.map(|answer| hosted.vote(1, answer)), [Err(Denial::NoSuchAnswer); 3], "{id}");
    }
}

#[test]
fn a_number_is_taken_as_people_type_it_or_they_are_told_how_to() {
    let mut hosted = Hosted::key_placement(&["", "", "", "", ""]);
    let unread = ["", "two", "2 tasks", "-1", "1.5", "٢", "=1+1"];
    assert_eq!(unread.map(|typed| hosted.vote(1, typed)), [Err(Denial::NotANumber); 7]);
    hosted.votes(&["2", "\u{a0}2 ", "02", "2.0", "1,000"]);
    assert_eq!(hosted.tally(), rows([("2", 4), ("1000", 1)]));
}

#[test]
fn the_vote_closes_and_then_the_run_plays_and_only_then_comes_the_answer() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben"]);
    hosted.votes(&["1"]).press(Press::CloseVote);
    assert_eq!(hosted.room.slide(), Some(RoomSlide::Spread { selected: 0 }));
    assert_eq!(hosted.vote(2, "2"), Err(Denial::VoteClosed));
    hosted.press(Press::PlayRun);
    assert!(matches!([hosted.view(1), hosted.view(2)], [SeatView::Answered(..), SeatView::Missed(_)]));
    hosted.press(Press::ShowAnswer);
    assert!(matches!([hosted.view(1), hosted.view(2)], [SeatView::Replied(_), SeatView::Following(_)]));
}

#[test]
fn going_back_opens_a_vote_again_unless_its_answer_has_been_shown() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben", "Cy"]);
    assert_eq!(hosted.votes(&["1"]).press(Press::CloseVote).back().vote(2, "1"), Ok(()));
    hosted.press(Press::CloseVote).press(Press::PlayRun).press(Press::ShowAnswer).back().back();
    assert_eq!(hosted.vote(3, "2"), Err(Denial::VoteClosed));
}

#[test]
fn an_answer_to_an_earlier_vote_is_not_counted_in_a_later_one() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben"]);
    let first_round = hosted.poll().round();
    hosted.votes(&["1"]).command(HostCommand::VoteAgain);
    let late = Ballot::read(&hosted.step(), "2").unwrap();
    assert_eq!(hosted.room.vote(&token(2), first_round, late, "noon"), Err(Denial::VoteClosed));
    assert!(matches!(hosted.view(1), SeatView::Asked { round, .. } if round.number == 2));
}

#[test]
fn whoever_does_nothing_when_a_vote_is_taken_again_keeps_their_answer() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben", "Cy"]);
    hosted.votes(&["1", "2", "2"]).press(Press::CloseVote).command(HostCommand::VoteAgain).votes(&["2"]);
    assert!(hosted.page(2).contains("You answered <b>2</b>") && hosted.page(2).contains("value=\"2\" inputmode"));
    assert_eq!([hosted.poll().answered(), hosted.press(Press::CloseVote).poll().answered()], [1, 3]);
    assert_eq!(hosted.tally(), rows([("2", 3)]));

    // Nobody at all changes their mind, and the host presses twice.
    hosted.command(HostCommand::VoteAgain).command(HostCommand::VoteAgain).press(Press::CloseVote);
    assert_eq!((hosted.poll().round().number, hosted.tally()), (3, rows([("2", 3)])));
}

#[test]
fn the_most_popular_design_meets_its_defeat_before_anyone_is_told_their_grade() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben", "Cy"]);
    hosted.go_to("fix-it").votes(&[PER_CALL, LONG_TIMEOUT, LONG_TIMEOUT]).press(Press::CloseVote);
    assert_eq!(hosted.tally(), rows([("timeout = 5s", 2), ("key = per-call", 1)]));
    assert!(hosted.poll().tally().is_split());

    let defeat = &hosted.press(Press::PlayDesign).room.projected().unwrap().page;
    assert_eq!(defeat.feedback.as_ref().unwrap().word, "Not yet.");
    assert_eq!(defeat.scene.as_ref().unwrap().scenarios.a.to_toml().matches("timeout = \"5s\"").count(), 1);
    assert!(matches!(hosted.view(1), SeatView::Answered(..)));

    hosted.press(Press::ShowSolution);
    assert_eq!(hosted.poll().tally().score(), QuizScore { right: 1, answered: 3 });
    assert!(matches!(hosted.view(1), SeatView::Replied(_)));
}

#[test]
fn the_host_may_play_another_design() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben", "Cy"]);
    hosted.go_to("fix-it").votes(&[PER_CALL, LONG_TIMEOUT, LONG_TIMEOUT]).press(Press::CloseVote);
    hosted.command(HostCommand::Select(9)).press(Press::PlayDesign);
    assert_eq!(hosted.room.projected().unwrap().page.feedback.as_ref().unwrap().word, "Solved:");
}

#[test]
fn the_hosts_page_plays_any_design_once_the_vote_is_closed() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben", "Cy"]);
    let word = |hosted: &Hosted| hosted.room.projected().unwrap().page.feedback.as_ref().map(|it| it.word.clone());
    hosted.go_to("fix-it").votes(&[PER_CALL, LONG_TIMEOUT, LONG_TIMEOUT]).command(HostCommand::Play(0));
    assert!(word(&hosted).is_none() && !hosted.hosts_page().contains("name=\"play\""));
    assert!(hosted.press(Press::CloseVote).hosts_page().contains("name=\"play\" value=\"0\" aria-current=\"false\""));
    assert_eq!([1, 0].map(|design| word(hosted.command(HostCommand::Play(design))).unwrap()), ["Not yet.", "Solved:"]);
}

#[test]
fn someone_who_was_removed_comes_back_with_their_answers_and_can_correct_their_name() {
    let mut hosted = Hosted::key_placement(&["Ana", "Bne"]);
    let ben = SeatNumber(2);
    hosted.votes(&["2", "1"]).command(HostCommand::Remove(ben));
    assert!(hosted.page(2).contains("Join again"));
    assert_eq!((hosted.room.rejoin(&token(2), "Ben"), hosted.tally()), (Ok(()), rows([("2", 1), ("1", 1)])));
    assert!(hosted.room.results_csv().ends_with(b"2,Ben,0,1,0,0,wrong\n"));

    hosted.command(HostCommand::Remove(ben)).command(HostCommand::SetDoor(Door::Closed));
    assert_eq!(hosted.room.rejoin(&token(2), "Ben"), Err(Denial::DoorClosed));
    assert_eq!(hosted.room.rename(&token(2), "Benjamin"), Err(Denial::NoSeat));
    assert_eq!(hosted.command(HostCommand::Readmit(ben)).room.rename(&token(2), "Benjamin"), Ok(()));
    assert!(hosted.room.results_csv().ends_with(b"2,Benjamin,0,1,0,0,wrong\n"));
}

#[test]
fn a_removed_seat_stops_counting_and_a_closed_door_keeps_out_only_newcomers() {
    let mut hosted = Hosted::key_placement(&["Ana", "Ben"]);
    hosted.votes(&["2", "99"]).command(HostCommand::Remove(SeatNumber(2))).command(HostCommand::SetDoor(Door::Closed));
    assert_eq!((hosted.tally(), hosted.vote(2, "1")), (rows([("2", 1)]), Err(Denial::NoSeat)));
    let joined = [1, 2, 3].map(|seat| hosted.room.join(&token(seat), ""));
    assert_eq!(joined, [Ok(()), Err(Denial::NoSeat), Err(Denial::DoorClosed)]);
}

#[test]
fn seats_and_names_have_limits() {
    let mut room = Room::new(0);
    assert_eq!(room.join(&token(1), &"é".repeat(MAX_NAME_LENGTH + 1)), Err(Denial::LongName));
    assert!((1..=MAX_SEATS).all(|seat| room.join(&token(seat), &"é".repeat(MAX_NAME_LENGTH)).is_ok()));
    assert_eq!([room.join(&token(MAX_SEATS + 1), ""), room.join(&token(1), "")], [Err(Denial::Full), Ok(())]);
}

#[test]
fn the_clock_is_held_against_the_timetable() {
    let mut hosted = Hosted::begin(Course::built_in(Selection::Track(Track::Short)), &[]);
    hosted.go_to("add-a-key");
    let Range { start, end } = hosted.room.projected().unwrap().minutes;
    let pace = |minutes: u32| hosted.room.pace(Duration::from_secs(60) * minutes).unwrap();
    assert_eq!(pace(end), format!("Minute {end}: on time. This lesson is planned for minutes {start} to {end}."));
    assert!(pace(start - 1).contains("1 minute ahead") && pace(end + 3).contains("3 minutes behind"));
}

#[derive(Clone, Debug)]
pub(super) enum Happening {
    Host(HostCommand),
    Vote(usize, &'static str),
}

pub(super) fn happening() -> impl Strategy<Value = Happening> {
    let seldom = vec![
        HostCommand::Turn(Back),
        HostCommand::Select(1),
        HostCommand::VoteAgain,
        HostCommand::ShowInvitation,
        HostCommand::Play(0),
        HostCommand::Remove(SeatNumber(3)),
        HostCommand::Readmit(SeatNumber(3)),
    ];
    let answers = proptest::sample::select(vec![PER_CALL, LONG_TIMEOUT, "1", "2"]);
    prop_oneof![
        Just(Happening::Host(HostCommand::Turn(Forward))),
        proptest::sample::select(seldom).prop_map(Happening::Host),
        (1..=3usize, answers).prop_map(|(seat, fields)| Happening::Vote(seat, fields)),
    ]
}

proptest! {
    #![proptest_config(crate::engine::scenario::strategy::seeded(24))]

    #[test]
    fn in_any_order_no_reply_comes_before_the_answer_and_no_vote_after(all in prop::collection::vec(happening(), 40)) {
        let mut hosted = Hosted::key_placement(&["Ana", "Ben", "Cy"]);
        let mut given_away = Vec::new();
        for happening in all {
            let page = &hosted.room.projected().unwrap().page;
            let word = page.feedback.as_ref().map_or("", |feedback| feedback.word.as_str());
            let shows_the_answer = ["Answer:", "Solution:", "Solved:"].contains(&word);
            if shows_the_answer {
                given_away.push(hosted.step().id.clone());
                prop_assert_eq!(hosted.poll().state(), PollState::Revealed);
            }
            if matches!(hosted.view(1), SeatView::Replied(_)) {
                prop_assert!(given_away.contains(&hosted.step().id));
            }
            match happening {
                Happening::Host(command) => _ = hosted.command(command),
                Happening::Vote(..) if hosted.room.poll().is_none() => {}
                Happening::Vote(seat, fields) => {
                    let before = hosted.room.answer_count();
                    let _ = hosted.vote(seat, fields);
                    prop_assert!(!shows_the_answer || hosted.votes(&[]).room.answer_count() == before);
                }
            }
        }
    }
}
