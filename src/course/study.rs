//! Going through a course, alone or in front of a room.

use std::collections::BTreeMap;

use super::Course;
use super::challenge::Grade;
use super::lesson::Lesson;
use super::progress::{LessonStatus, Progress};
use super::slide::Slide;
use super::tries::Try;
use super::turn::{Move, Turn};
use crate::direction::Direction;

/// A course, the step that is open in it, and what has been done so far.
#[derive(Debug)]
pub(crate) struct Study {
    course: Course,
    audience: Audience,
    place: Bookmark,
    turn: Turn,
    /// Steps as they were left, so that going back does not mean doing them again.
    left: BTreeMap<Bookmark, Turn>,
    has_unsaved_progress: bool,
}

#[derive(Debug)]
enum Audience {
    Learner(Progress),
    /// With the position of the step's present slide.
    Room(usize),
}

/// Positions in the course, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Bookmark {
    pub lesson: usize,
    pub step: usize,
}

impl Study {
    /// Opens at the first step that is still to do.
    pub(crate) fn learning(course: Course, progress: Progress) -> Self {
        let mut study = Self::new(course, Audience::Learner(progress));
        study.open(study.next_lesson());
        study
    }

    /// Opens at the start, and saves nothing.
    pub(crate) fn presenting(course: Course) -> Self {
        Self::new(course, Audience::Room(0))
    }

    /// Another course for the same learner, or the same room.
    pub(crate) fn beside(&self, course: Course) -> Self {
        match self.progress() {
            Some(progress) => Self::learning(course, progress.clone()),
            None => Self::presenting(course),
        }
    }

    fn new(course: Course, audience: Audience) -> Self {
        let turn = Turn::new(&course.lessons()[0].steps[0]);
        Self { course, audience, place: Bookmark::default(), turn, left: BTreeMap::new(), has_unsaved_progress: false }
    }

    pub(crate) fn course(&self) -> &Course {
        &self.course
    }

    pub(crate) fn lesson(&self) -> &Lesson {
        &self.course.lessons()[self.place.lesson]
    }

    pub(crate) fn place(&self) -> Bookmark {
        self.place
    }

    pub(crate) fn turn(&self) -> &Turn {
        &self.turn
    }

    /// `None` in front of a room.
    pub(crate) fn progress(&self) -> Option<&Progress> {
        match &self.audience {
            Audience::Learner(progress) => Some(progress),
            Audience::Room(_) => None,
        }
    }

    pub(crate) fn is_first_start(&self) -> bool {
        self.progress().is_some_and(|progress| !progress.has_begun(&self.course.lessons()[0]))
    }

    pub(crate) fn status(&self, lesson: &Lesson) -> LessonStatus {
        self.progress().map_or(LessonStatus::New, |progress| progress.status(lesson))
    }

    /// The lesson to go on with: the first that is unfinished, or else the last.
    pub(crate) fn next_lesson(&self) -> usize {
        let lessons = self.course.lessons();
        lessons.iter().position(|lesson| !self.status(lesson).is_finished()).unwrap_or(lessons.len() - 1)
    }

    pub(crate) fn is_presenting(&self) -> bool {
        self.progress().is_none()
    }

    /// All of the progress, if any of it is new since this was last called.
    pub(crate) fn take_unsaved(&mut self) -> Option<Progress> {
        if std::mem::take(&mut self.has_unsaved_progress) { self.progress().cloned() } else { None }
    }

    /// Takes in what has been saved, by this study or another.
    pub(crate) fn adopt(&mut self, saved: &Progress) {
        if let Audience::Learner(progress) = &mut self.audience {
            let own = std::mem::replace(progress, saved.clone());
            progress.merge(&own);
        }
    }

    /// Opens a lesson afresh: where it was left, or at its start if it was finished.
    pub(crate) fn open(&mut self, lesson: usize) {
        let step = self.progress().and_then(|progress| progress.first_undone(&self.course.lessons()[lesson]));
        self.restart(Bookmark { lesson, step: step.unwrap_or(0) });
    }

    pub(crate) fn play(&mut self, action: Move) {
        let next = self.turn.play(action);
        self.note_exercise(next);
    }

    /// Takes the grade of the turn's submission.
    pub(crate) fn receive(&mut self, grade: Grade) {
        let check = self.turn.receive(grade);
        self.note_exercise(check);
    }

    /// Goes to the next slide or step, skipping what is undone, or to the one before. False if there is none.
    pub(crate) fn turn_page(&mut self, direction: Direction) -> bool {
        match direction {
            Direction::Forward => self.forward(),
            Direction::Back => self.back(),
        }
    }

    fn forward(&mut self) -> bool {
        if let Audience::Room(slide) = self.audience
            && slide + 1 < Slide::all(self.turn.step()).len()
            && !self.turn.is_settled()
        {
            self.show_slide(slide + 1);
            return true;
        }
        self.record();
        let Bookmark { lesson, step } = self.place;
        let next = if step + 1 < self.lesson().steps.len() {
            Bookmark { lesson, step: step + 1 }
        } else if lesson + 1 < self.course.lessons().len() {
            Bookmark { lesson: lesson + 1, step: 0 }
        } else {
            return false;
        };
        self.go(next);
        self.show_slide(0);
        true
    }

    fn back(&mut self) -> bool {
        let previous = match (&self.audience, self.place) {
            (Audience::Room(slide @ 1..), _) => {
                self.show_slide(slide - 1);
                return true;
            }
            (_, Bookmark { lesson: 0, step: 0 }) => return false,
            (_, Bookmark { lesson, step: 0 }) => {
                Bookmark { lesson: lesson - 1, step: self.course.lessons()[lesson - 1].steps.len() - 1 }
            }
            (_, Bookmark { lesson, step }) => Bookmark { lesson, step: step - 1 },
        };
        self.go(previous);
        self.show_slide(Slide::all(self.turn.step()).len() - 1);
        true
    }

    /// Takes up lessons that have been read again, and stays as near as it can.
    pub(crate) fn replace_course(&mut self, course: Course) {
        let lesson = course.lessons().iter().position(|lesson| lesson.id == self.lesson().id).unwrap_or(0);
        let steps = &course.lessons()[lesson].steps;
        let step = steps.iter().position(|step| step.id == self.turn.step().id);
        let place = Bookmark { lesson, step: step.unwrap_or(self.place.step.min(steps.len() - 1)) };
        self.course = course;
        self.restart(place);
    }

    fn restart(&mut self, place: Bookmark) {
        self.left.clear();
        self.place = place;
        self.turn = Turn::new(&self.lesson().steps[place.step]);
        self.show_slide(0);
    }

    fn go(&mut self, place: Bookmark) {
        let fresh = || Turn::new(&self.course.lessons()[place.lesson].steps[place.step]);
        let turn = self.left.remove(&place).unwrap_or_else(fresh);
        self.left.insert(std::mem::replace(&mut self.place, place), std::mem::replace(&mut self.turn, turn));
    }

    /// In front of a room, sets the step to one of its slides.
    fn show_slide(&mut self, position: usize) {
        if let Audience::Room(slide) = &mut self.audience {
            *slide = position;
            let step = &self.course.lessons()[self.place.lesson].steps[self.place.step];
            self.turn = Slide::all(step)[position].of(step);
        }
    }

    /// An exercise counts as soon as it is done, and a page of text once it has been turned.
    fn note_exercise(&mut self, next: Option<Try>) {
        if let (Audience::Learner(progress), Some(next)) = (&mut self.audience, next) {
            self.has_unsaved_progress |=
                progress.note(&self.course.lessons()[self.place.lesson], self.turn.step(), next);
        }
        if !self.turn.step().is_exercise() || !self.turn.is_settled() {
            return;
        }
        match &mut self.audience {
            Audience::Learner(_) => self.record(),
            Audience::Room(slide) => *slide = Slide::all(self.turn.step()).len() - 1,
        }
    }

    fn record(&mut self) {
        if let (Audience::Learner(progress), Some(completion)) = (&mut self.audience, self.turn.completion()) {
            self.has_unsaved_progress |=
                progress.record(&self.course.lessons()[self.place.lesson], self.turn.step(), completion);
        }
    }
}
