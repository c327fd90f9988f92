//! Going through a course, alone or in front of a room.

pub(crate) mod draft;
mod exam;
pub(crate) mod page;
mod paging;
mod review;
mod slide;
mod standing;
mod syllabus;
pub(crate) mod turn;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::page::Page;
use self::slide::Slide;
use self::syllabus::Syllabus;
pub(crate) use self::syllabus::Unit;
use self::turn::{Move, Turn};
use super::challenge::Grade;
use super::exam::ExamAttempt;
use super::lesson::Lesson;
use super::progress::tries::{Correctness, Try};
use super::progress::{LessonStatus, Progress};
use super::{Course, CourseKind, Timestamp};

/// A course, the step that is open in it, and what has been done so far.
#[derive(Debug)]
pub(crate) struct Study {
    course: Course,
    syllabus: Syllabus,
    audience: Audience,
    /// Set if the course is an exam that a learner is taking. Its answers are then saved, in place of its steps.
    sitting: Option<ExamAttempt>,
    /// If it is an exam, its seed.
    paper: Option<u64>,
    /// If it is an exam or a review, the lesson that each question asks about.
    examined: Vec<Arc<Lesson>>,
    place: Bookmark,
    turn: Turn,
    /// Steps as they were left, so that going back does not mean doing them again.
    left: FxHashMap<Bookmark, Turn>,
    has_unsaved_progress: bool,
    /// As the front end last gave it.
    now: Timestamp,
}

#[derive(Debug)]
enum Audience {
    Learner(Progress),
    /// With the position of the step's present slide.
    Room(usize),
}

/// Positions in the course, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bookmark {
    pub lesson: usize,
    pub step: usize,
}

impl Audience {
    fn syllabus(&self, course: &Course) -> Syllabus {
        Syllabus::new(course, if let Self::Learner(_) = self { course.exercises() } else { Vec::new() })
    }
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
            Some(progress) => Self { now: self.now, ..Self::learning(course, progress.clone()) },
            None => Self::presenting(course),
        }
    }

    /// The lesson that teaches the open step: its own, unless it is an exam's question.
    pub(crate) fn taught_in(&self) -> &Arc<Lesson> {
        self.examined.get(self.place.step).unwrap_or(&self.course.lessons()[self.place.lesson])
    }

    fn new(course: Course, audience: Audience) -> Self {
        let turn = Turn::new(&course.lessons()[0].steps[0]);
        Self {
            syllabus: audience.syllabus(&course),
            course,
            audience,
            sitting: None,
            paper: None,
            examined: Vec::new(),
            place: Bookmark::default(),
            turn,
            left: FxHashMap::default(),
            has_unsaved_progress: false,
            now: Timestamp::default(),
        }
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

    /// What there is to show of the step that is open.
    pub(crate) fn page(&self) -> Page {
        self.score_page().unwrap_or_else(|| self.with_optional_code(self.turn.page()))
    }

    /// What to show of a question that has just been answered, while its run settles it.
    pub(crate) fn page_while_playing(&self) -> Option<Page> {
        self.turn.page_while_playing().map(|page| self.with_optional_code(page))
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
        self.follow_saved_answers();
    }

    /// Opens a lesson where it was left, or at its start if it was finished.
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

    /// A question or a challenge counts as soon as it is done, and a page of text once it has been turned.
    fn note_exercise(&mut self, next: Option<Try>) {
        if let Some(next) = next {
            self.note(next);
        }
        if !self.turn.step().is_exercise() || !self.turn.is_settled() {
            return;
        }
        match &mut self.audience {
            Audience::Learner(_) => self.record(),
            Audience::Room(slide) => *slide = Slide::all(self.turn.step()).len() - 1,
        }
    }

    fn note(&mut self, next: Try) {
        let Audience::Learner(progress) = &mut self.audience else { return };
        let counts = match self.course.kind() {
            CourseKind::Review => return self.note_for_review(self.place.step, Correctness::of(!next.is_miss())),
            CourseKind::Exam => self.note_exam_answer(),
            _ => progress.note(&self.course.lessons()[self.place.lesson], self.turn.step(), next),
        };
        self.has_unsaved_progress |= counts;
        if counts && next.is_miss() {
            self.note_for_review(self.place.step, Correctness::Wrong);
        }
    }

    /// A drawn question is no step of the course.
    fn record(&mut self) {
        if let (Audience::Learner(progress), Some(completion), []) =
            (&mut self.audience, self.turn.completion(), self.examined.as_slice())
        {
            self.has_unsaved_progress |=
                progress.record(&self.course.lessons()[self.place.lesson], self.turn.step(), completion);
        }
    }
}
