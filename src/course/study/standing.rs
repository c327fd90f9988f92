//! How far a learner has got, and how to say so.

use super::{Audience, Study, Unit};
use crate::base::input::Word;
use crate::base::text::counted;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Completion, LessonStatus, OfferedExercise};
use crate::engine::scenario::program::Language;

impl Study {
    /// "3 of 25 done".
    pub(crate) fn standing(&self) -> String {
        match self.progress().map(|progress| progress.standing(self.course.numbered())) {
            Some(standing) => format!("{} of {} done", standing.done, standing.total),
            None => "presenting".to_owned(),
        }
    }

    /// What the core is, or how much of it is finished. `None` if the course has no core.
    pub(crate) fn core_standing(&self) -> Option<String> {
        let core = self.core();
        let minutes: Vec<_> =
            core.iter().filter_map(|unit| Some(self.course.lessons()[unit.lesson()?].minutes)).collect();
        Some(match core.iter().filter(|unit| self.is_finished(**unit)).count() {
            _ if core.is_empty() => return None,
            0 => format!(
                "The core is {} ({} minutes) and {}, up to a checkout.",
                counted(minutes.len(), "lesson"),
                minutes.iter().sum::<u32>(),
                counted(core.len() - minutes.len(), "exercise")
            ),
            done if done == core.len() => "You have finished the core, and your checkout is correct.".to_owned(),
            done => format!("You have finished {done} of the core's {} lessons and exercises.", core.len()),
        })
    }

    pub(crate) fn is_finished(&self, unit: Unit) -> bool {
        self.status_of(unit).is_finished()
    }

    /// What follows its title in a list.
    pub(crate) fn mark(&self, unit: Unit) -> Phrase {
        match (self.status_of(unit), unit.lesson().zip(self.progress())) {
            (LessonStatus::Done, _) => Phrase::new(Tone::Good, " ✓"),
            (LessonStatus::Shown, _) => Phrase::new(Tone::Caution, " shown"),
            (LessonStatus::Started, Some((lesson, progress))) => {
                let lesson = &self.course.lessons()[lesson];
                Phrase::new(Tone::Caution, format!(" {}/{}", progress.steps_done(lesson), lesson.steps.len()))
            }
            _ => Phrase::default(),
        }
    }

    /// "✓ lesson 3 done", on the first step of the lesson after it.
    pub(crate) fn just_done(&self) -> Option<String> {
        let previous = &self.course.lessons()[self.lesson_before(Unit::Lesson(self.place.lesson))?];
        (self.place.step == 0 && self.status(previous) == LessonStatus::Done)
            .then(|| format!("✓ {} {} done", self.course.kind().noun(), previous.number.unwrap_or_default()))
    }

    /// The one in which most exercises were passed. Python wins a tie.
    pub(crate) fn usual_language(&self) -> Language {
        let passes = |language: Language| self.progress().map(|progress| progress.passes_in(language.name()));
        if passes(Language::JavaScript) > passes(Language::Python) { Language::JavaScript } else { Language::Python }
    }

    pub(crate) fn record_pass(&mut self, exercise: &OfferedExercise, language: &str, completion: Completion) {
        if let Audience::Learner(progress) = &mut self.audience {
            progress.record_exercise(&exercise.key(), language, completion);
            self.has_unsaved_progress = true;
        }
    }

    fn status_of(&self, unit: Unit) -> LessonStatus {
        match unit {
            Unit::Lesson(lesson) => self.status(&self.course.lessons()[lesson]),
            Unit::Exercise(at) => match self.progress().and_then(|progress| progress.best_at(&self.exercises()[at])) {
                Some(Completion::Done) => LessonStatus::Done,
                Some(Completion::Shown) => LessonStatus::Shown,
                None => LessonStatus::New,
            },
        }
    }
}
