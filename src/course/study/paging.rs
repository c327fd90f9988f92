//! Going from step to step, and in front of a room from slide to slide.

use super::{Audience, Bookmark, Study, Unit};
use crate::base::direction::Direction;
use crate::course::Course;
use crate::course::study::slide::Slide;
use crate::course::study::turn::Turn;

impl Study {
    /// Goes to the next slide or step, skipping what is undone, or to the one before.
    ///
    /// False at the start of the course, and at the end of a lesson: see [`Self::unit_after`] for what comes then.
    pub(crate) fn turn_page(&mut self, direction: Direction) -> bool {
        match direction {
            Direction::Forward => self.forward(),
            Direction::Back => self.back(),
        }
    }

    /// In front of a room, puts the step back as it was first asked.
    pub(crate) fn pose(&mut self) {
        self.show_slide(0);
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
        if self.place.step + 1 == self.lesson().steps.len() {
            return false;
        }
        self.go(Bookmark { step: self.place.step + 1, ..self.place });
        self.show_slide(0);
        self.hand_in_at_the_end();
        true
    }

    fn back(&mut self) -> bool {
        let previous = match (&self.audience, self.place) {
            (Audience::Room(slide @ 1..), _) => {
                self.show_slide(slide - 1);
                return true;
            }
            (_, Bookmark { step: 0, .. }) => {
                let Some(lesson) = self.lesson_before(Unit::Lesson(self.place.lesson)) else { return false };
                Bookmark { lesson, step: self.course.lessons()[lesson].steps.len() - 1 }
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
        (self.syllabus, self.course) = (self.audience.syllabus(&course), course);
        self.restart(place);
    }

    pub(super) fn restart(&mut self, place: Bookmark) {
        self.left.clear();
        self.place = place;
        self.turn = Turn::new(&self.lesson().steps[place.step]);
        self.show_slide(0);
    }

    pub(super) fn go(&mut self, place: Bookmark) {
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
}
