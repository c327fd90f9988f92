//! A room and its app, driven by the host's commands and the fields of its participants' forms.

mod pages;
mod results;
mod resuming;
mod voting;

use std::sync::Arc;

use super::{Ballot, Denial, Event, HostCommand, Poll, Press, Room, SeatNumber, SeatToken, SeatView};
use crate::app::{Command, CourseCommand, Destination, Motion};
use crate::base::cancel::Cancel;
use crate::base::direction::Direction::{Back, Forward};
use crate::course::{Activity, Changes, Course, Selection, Step};
use crate::os::files::CourseSource;
use crate::os::runner::Runner;

struct Hosted {
    runner: Runner,
    room: Room,
    /// Those that were taken from the room to resume it.
    events: Vec<Event>,
}

/// Lesson 4: a prediction whose answer is 2, a fix of three dials, a run, and a choice.
fn key_placement() -> Course {
    Course::built_in(Selection::Named(vec!["key-placement".to_owned()]))
}

impl Hosted {
    fn at_the_invitation(course: Course) -> Self {
        let mut runner = Runner::with_course(course, CourseSource::default(), None, Motion::Still);
        runner.perform(CourseCommand::Go(Destination::Continue));
        let mut room = Room::new(0);
        room.follow(runner.app().model());
        Self { runner, room, events: Vec::new() }
    }

    /// At its first step, with a seat for each name.
    fn begin(course: Course, names: &[&str]) -> Self {
        let mut hosted = Self::at_the_invitation(course);
        for (name, seat) in names.iter().zip(1..) {
            hosted.room.join(&token(seat), name).unwrap();
        }
        hosted.press(Press::Begin);
        hosted
    }

    fn key_placement(names: &[&str]) -> Self {
        Self::begin(key_placement(), names)
    }

    fn command(&mut self, command: HostCommand) -> &mut Self {
        for command in self.room.apply(command, self.runner.app().model()) {
            match command {
                // The runner would pick the paper at random.
                Command::Course(CourseCommand::Go(Destination::Exam)) => {
                    self.runner.perform(CourseCommand::TakeExam(7));
                }
                command => self.runner.perform(command),
            }
        }
        self.room.follow(self.runner.app().model());
        self
    }

    #[track_caller]
    fn press(&mut self, expected: Press) -> &mut Self {
        assert_eq!(self.room.next_press(), Some(expected));
        self.next()
    }

    fn next(&mut self) -> &mut Self {
        self.command(HostCommand::Turn(Forward))
    }

    fn back(&mut self) -> &mut Self {
        self.command(HostCommand::Turn(Back))
    }

    fn go_to(&mut self, id: &str) -> &mut Self {
        while self.step().id != id {
            assert!(self.room.next_press().is_some(), "there is no {id}");
            self.next();
        }
        self
    }

    fn go_to_the_results(&mut self) -> &mut Self {
        while self.room.next_press() != Some(Press::ShowSummary) {
            self.next();
        }
        self.next()
    }

    fn step(&self) -> Arc<Step> {
        Arc::clone(&self.room.projected().unwrap().step)
    }

    fn poll(&self) -> &Poll {
        self.room.poll().unwrap()
    }

    /// `fields` are what is typed, or the position of each dial's option.
    fn vote(&mut self, seat: usize, fields: &str) -> Result<(), Denial> {
        self.room.vote(&token(seat), self.poll().round(), Ballot::read(&self.step(), fields)?, "noon")
    }

    /// From seat 1 on, with every design graded.
    fn votes(&mut self, each: &[&str]) -> &mut Self {
        for (fields, seat) in each.iter().zip(1..) {
            self.vote(seat, fields).unwrap();
        }
        while let Some((poll, ballot)) = self.room.next_to_grade() {
            self.room.receive_grade(poll, &ballot, ballot.grade(&Cancel::default()));
        }
        self
    }

    fn tally(&self) -> Vec<(String, usize)> {
        self.poll().tally().rows.iter().map(|row| (row.wording.to_string(), row.votes)).collect()
    }

    fn view(&self, seat: usize) -> SeatView {
        self.room.view_from(self.room.seating().find(&token(seat)).unwrap())
    }
}

fn token(seat: usize) -> SeatToken {
    SeatToken(seat.to_string())
}

/// The fields of a form that has been filled in rightly.
fn right_fields(step: &Step) -> String {
    let fields: Vec<String> = match &step.activity {
        Activity::Read | Activity::Watch(_) => panic!("{} asks nothing", step.heading),
        Activity::Ask(question) => vec![question.right_answer().0.to_string()],
        Activity::Solve(challenge) if challenge.rules.board(&Changes::default()).is_some() => {
            challenge.solution.schedule().iter().map(ToString::to_string).collect()
        }
        Activity::Solve(challenge) => {
            challenge.rules.dials(&challenge.solution).unwrap().iter().map(|dial| dial.chosen.to_string()).collect()
        }
    };
    fields.join(" ")
}
