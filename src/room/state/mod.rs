//! A workshop's audience: who has a seat, how they voted, and what the host's next press does.
//!
//! The [`Room`] follows the app's model, and answers the host with the app's commands. It has no socket, file or clock.
//! Whatever must survive a restart changes only through an [`Event`].

mod ballot;
mod event;
mod hosting;
mod place;
mod poll;
mod projected;
mod results;
mod seat_view;
mod seating;
mod tally;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::ballot::{Answer, Ballot};
pub(crate) use self::event::Event;
pub(crate) use self::hosting::{HostCommand, Press};
use self::place::{Place, StepId, Trial};
pub(crate) use self::poll::{GradedBallot, Poll, PollId, PollState, Question, Round};
pub(crate) use self::projected::Projected;
use self::projected::StepState;
pub(crate) use self::results::{QuestionSummary, SeatReport};
pub(crate) use self::seat_view::SeatView;
pub(crate) use self::seating::{Door, MAX_NAME_LENGTH, MAX_SEATS, Seat, SeatNumber, SeatToken, Seating};
pub(crate) use self::tally::{QuizScore, Tally, TallyRow, percent};
use crate::app::Model;
use crate::base::error::Result;
use crate::course::{Grade, Step, Study};

/// Everyone who has joined, every vote so far, and what the projector shows.
pub(crate) struct Room {
    seating: Seating,
    /// One for each question, in the order of asking. A [`PollId`] is a position here.
    polls: Vec<Poll>,
    /// `None` while the host is at the list of lessons.
    projected: Option<Projected>,
    slide: Option<RoomSlide>,
    trial: Option<Trial>,
    /// Where the projector was when that was last recorded.
    place: Option<Place>,
    /// The minute of the timetable at which the host began.
    first_minute: Option<u32>,
    has_ended: bool,
    /// Lines of CSV that have not been taken yet.
    answer_lines: Vec<u8>,
    unsaved: Vec<Event>,
    version: RoomVersion,
}

/// One of the room's own slides, which covers the lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoomSlide {
    Invitation,
    /// How people voted, with the row of the design that is to be played.
    Spread {
        selected: usize,
    },
    /// What the room found hard.
    Summary {
        offers_exam: bool,
    },
}

/// Counters of changes. A page waits for one to change, and a press names the one that it was made on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RoomVersion {
    pub all: u64,
    /// Changes that participants may see. Another person's answer is not one.
    pub public: u64,
    /// Changes to what the projector shows.
    pub slide: u64,
    /// Changes to the door, and to who has been removed.
    pub admission: u64,
}

/// Why a participant's request changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Denial {
    #[error("The room is full: it has {MAX_SEATS} seats.")]
    Full,
    #[error("The host has closed the door. Ask the host to let you in.")]
    DoorClosed,
    #[error("A name can have at most {MAX_NAME_LENGTH} characters.")]
    LongName,
    #[error("You have no seat in this room.")]
    NoSeat,
    #[error("The room recognises you by a cookie. Allow cookies for this page, and join again.")]
    NoCookie,
    #[error("Your answer arrived after its vote closed, so it was not counted.")]
    VoteClosed,
    #[error("You have already answered in this vote, and that answer counts.")]
    AlreadyAnswered,
    #[error("That is not one of the possible answers.")]
    NoSuchAnswer,
    #[error("Give a whole number, in the digits 0 to 9.")]
    NotANumber,
    #[error("The room has ended.")]
    Ended,
}

impl Room {
    /// At its invitation, with nobody in it. A resumed room must start above every version that it had before.
    pub(crate) fn new(first_version: u64) -> Self {
        let [all, public, slide, admission] = [first_version; 4];
        Self {
            seating: Seating::default(),
            polls: Vec::new(),
            projected: None,
            slide: Some(RoomSlide::Invitation),
            trial: None,
            place: None,
            first_minute: None,
            has_ended: false,
            answer_lines: results::answers_heading(),
            unsaved: Vec::new(),
            version: RoomVersion { all, public, slide, admission },
        }
    }

    pub(crate) fn seating(&self) -> &Seating {
        &self.seating
    }

    pub(crate) fn slide(&self) -> Option<RoomSlide> {
        self.slide
    }

    pub(crate) fn projected(&self) -> Option<&Projected> {
        self.projected.as_ref()
    }

    pub(crate) fn version(&self) -> RoomVersion {
        self.version
    }

    pub(crate) fn has_begun(&self) -> bool {
        self.first_minute.is_some()
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Whether people are seated, and have not yet seen the results.
    pub(crate) fn is_under_way(&self) -> bool {
        self.seating.present().next().is_some() && !matches!(self.slide, Some(RoomSlide::Summary { .. }))
    }

    /// The poll on the step that is projected.
    pub(crate) fn poll(&self) -> Option<&Poll> {
        let projected = self.projected.as_ref()?;
        self.polls.iter().rfind(|poll| poll.question.id == projected.id)
    }

    /// What a ballot for this poll is about.
    pub(crate) fn step_of(&self, poll: PollId) -> Option<Arc<Step>> {
        self.polls.get(poll.0)?.step().cloned()
    }

    /// Catches up with the app. Call it whenever the app may have changed.
    pub(crate) fn follow(&mut self, model: Model) {
        let (study, projected) = match model {
            Model::Home(course) => (course.study(), None),
            Model::Lesson(course, lesson) => (course.study(), Some(Projected::of(course.study(), lesson))),
            Model::Intro(_) | Model::Exercise(..) | Model::Sandbox(_) => return,
        };
        let (step, state) = (StepId::open_in(study), projected.as_ref().map(|it| it.state));
        if !self.place.as_ref().is_some_and(|old| old.step == step && old.state.is_some() == state.is_some()) {
            self.trial = None;
            self.slide.take_if(|slide| *slide != RoomSlide::Invitation);
        }
        if self.projected != projected {
            self.projected = projected;
            self.find_ungraded_steps(study);
            self.change_slide();
        }
        self.follow_with_the_poll();
        let place = Place { step, state, slide: self.slide, trial: self.trial };
        if self.place.as_ref() != Some(&place) {
            self.record(Event::Shown(place));
        }
    }

    /// `Ok` for an answer that was counted before, so that a phone can safely retry.
    pub(crate) fn vote(&mut self, token: &SeatToken, round: Round, ballot: Ballot, time: &str) -> Result<(), Denial> {
        let seat = self.seating.find_present(token)?.number;
        let is_open = !self.has_ended && self.poll().and_then(Poll::open_round) == Some(round);
        let (poll, answer) = (round.poll, ballot.answer());
        match self.polls.get(poll.0).and_then(|poll| poll.answer_in(round.number, seat)) {
            Some(earlier) if earlier.entry == answer.entry => return Ok(()),
            Some(_) => return Err(Denial::AlreadyAnswered),
            None if !is_open => return Err(Denial::VoteClosed),
            None if !ballot.is_complete() => return Err(Denial::NoSuchAnswer),
            None => {}
        }
        self.record(Event::Answered { time: time.to_owned(), poll, seat, answer });
        self.polls[poll.0].keep(ballot);
        Ok(())
    }

    /// A design that needs a grade, from the latest poll that has one.
    pub(crate) fn next_to_grade(&self) -> Option<(PollId, Ballot)> {
        self.polls.iter().rev().find_map(|poll| Some((poll.id, poll.next_to_grade()?.clone())))
    }

    pub(crate) fn receive_grade(&mut self, poll: PollId, ballot: &Ballot, grade: Result<Grade>) {
        if let Some(event) = self.polls[poll.0].receive_grade(ballot, grade) {
            self.record(event);
        }
        if self.polls[poll.0].state() == PollState::Revealed {
            self.announce();
        }
    }

    /// Every phone gets its results, and the room cannot be resumed.
    pub(crate) fn end(&mut self) {
        self.record(Event::Ended);
        self.announce();
    }

    /// Opens a poll on a new exercise, and stops it from taking answers once the projector gives anything away.
    fn follow_with_the_poll(&mut self) {
        let Some(projected) = self.projected.as_ref().filter(|it| it.step.is_exercise() && self.has_begun()) else {
            return;
        };
        let (shown, step) = (projected.state, Arc::clone(&projected.step));
        if self.poll().is_none() {
            self.record(Event::Asked(Question::of(projected)));
            self.announce();
        }
        let Some(PollId(position)) = self.poll().map(|poll| poll.id) else { return };
        let poll = &mut self.polls[position];
        poll.attach(&step);
        let state = match (shown, poll.state()) {
            (StepState::Answered, _) => PollState::Revealed,
            (StepState::Posed, _) if !poll.has_votes() && self.slide.is_none() => PollState::Open,
            (StepState::Proposed | StepState::Tried | StepState::Playing, PollState::Open) => PollState::Closed,
            (_, state) => state,
        };
        self.set_poll_state(state);
    }

    /// A room that was killed may have designs without a grade, on steps that the host has already left.
    fn find_ungraded_steps(&mut self, study: &Study) {
        for poll in self.polls.iter_mut().filter(|poll| poll.step().is_none() && poll.has_ungraded()) {
            if let Some((_, step)) = poll.question.id.find_in(study) {
                poll.attach(step);
            }
        }
    }

    fn set_poll_state(&mut self, state: PollState) {
        if let Some(poll) = self.poll().filter(|poll| poll.state() != state).map(|poll| poll.id) {
            self.record(Event::Voting { poll, state });
            self.announce();
        }
    }

    fn change_slide(&mut self) {
        self.version.slide += 1;
        self.announce();
    }

    fn announce(&mut self) {
        self.version.public += 1;
        self.version.all += 1;
    }
}
