//! Lessons, their grading and a learner's progress. Nothing here draws, or touches a file.

pub(crate) mod authoring;
mod challenge;
mod exam;
mod exercise;
mod glossary;
mod intro;
pub(crate) mod lesson;
mod progress;
mod study;
#[cfg(test)]
mod tests;
mod wording;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use authoring::check::{Graded, MAX_MISTAKES};
pub(crate) use challenge::goal::Checklist;
pub(crate) use challenge::workers::{Board, Holdings, MessageState, Worker, WorkerMove, WorkerState};
pub(crate) use challenge::{Challenge, Design, Dial, Grade};
pub(crate) use exam::{ExamQuestion, ExamScore, Paper, QuestionKind};
pub(crate) use exercise::{Code, Evidence, Exercise, ExerciseGrade, HttpCases, OfferedExercise};
pub(crate) use glossary::{Glossary, GlossaryEntry};
pub(crate) use intro::IntroStep;
pub(crate) use lesson::change::{Change, Changes};
pub(crate) use lesson::files::LessonFiles;
pub(crate) use lesson::prose::{Block, Prose};
pub(crate) use lesson::question::{Answer, Form, LessonQuestion};
pub(crate) use lesson::scene::{RunPoint, Scene, SceneView};
pub(crate) use lesson::summary::Term;
pub(crate) use lesson::{Activity, Lesson, Step, Track};
pub(crate) use progress::review::Timestamp;
pub(crate) use progress::tries::{Marks, TryTotals};
pub(crate) use progress::{Completion, ExamResult, LessonStatus, Progress, ProgressSummary};
pub(crate) use study::draft::Draft;
pub(crate) use study::page::{Feedback, Mood, Page, Prompt};
pub(crate) use study::turn::{Move, Submission, Turn};
pub(crate) use study::{Bookmark, Study, Unit};

use self::lesson::files::{BUILT_IN, PUZZLES, admit};
use crate::base::error::{Error, Result};
use crate::base::input::{fold, unknown};
use crate::base::sort;
use crate::base::text::{counted, listed, quote};

/// The lessons that are to be taken, in order.
#[derive(Clone, Debug)]
pub(crate) struct Course {
    /// Never empty. The reference page, if there is one, is last.
    lessons: Vec<Arc<Lesson>>,
    /// Files beside the lessons that are skipped for their names.
    misnamed: Vec<Error>,
    /// The lessons that a selection left out.
    omitted: Vec<Arc<Lesson>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CourseKind {
    BuiltIn,
    Puzzles,
    Exam,
    /// New questions on what a learner missed.
    Review,
    /// Some of it, at least, was read from files, and can be read again.
    Own,
}

impl CourseKind {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::BuiltIn | Self::Exam | Self::Review | Self::Own => "Learn what a retry really does",
            Self::Puzzles => "Puzzles: each design looks correct, but is not",
        }
    }

    /// What one of its lessons is called.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::BuiltIn | Self::Exam | Self::Review | Self::Own => "lesson",
            Self::Puzzles => "puzzle",
        }
    }
}

/// Which of a course's lessons are wanted. The reference page comes with any.
#[derive(Clone, Debug, Default)]
pub(crate) enum Selection {
    #[default]
    All,
    Track(Track),
    /// Ids, numbers, ranges, and other folders or files of lessons, in the order wanted.
    Named(Vec<String>),
}

impl Course {
    /// `elsewhere` reads the lessons that a selection names by their path, if there is such a path.
    pub(crate) fn new(
        files: LessonFiles,
        selection: &Selection,
        elsewhere: impl Fn(&str) -> Option<Result<LessonFiles>>,
    ) -> Result<Self> {
        let mut whole = files.parse(1)?;
        let mut wanted = match selection {
            Selection::All => whole.lessons.clone(),
            Selection::Named(names) => whole.named(names, elsewhere)?,
            Selection::Track(track) => whole.lessons.iter().filter(|it| it.tracks.contains(*track)).cloned().collect(),
        };
        wanted.retain(|lesson| lesson.number.is_some());
        if wanted.is_empty() && matches!(selection, Selection::Track(_)) {
            return Err(Error::new("no lesson here is in that track"));
        }
        wanted.extend(whole.lessons.pop_if(|last| last.number.is_none()));
        let mut lessons: Vec<Arc<Lesson>> = Vec::new();
        for lesson in wanted {
            if !lessons.iter().any(|it| it.course == lesson.course && it.document.name == lesson.document.name) {
                admit(lesson, &mut lessons)?;
            }
        }
        if lessons.is_empty() {
            return Err(Error::new("that names no lesson, only a reference page"));
        }
        // Whoever asks for part two has had what comes before it.
        if matches!(selection, Selection::Track(Track::PartTwo)) {
            whole.lessons.retain(|lesson| lesson.number > lessons[0].number);
        }
        whole.lessons.retain(|lesson| !lessons.iter().any(|it| Arc::ptr_eq(it, lesson)));
        Ok(Self { lessons, misnamed: whole.misnamed, omitted: whole.lessons })
    }

    #[cfg(test)]
    pub(crate) fn built_in(selection: Selection) -> Self {
        Self::new(LessonFiles::built_in().unwrap(), &selection, |_| None).unwrap()
    }

    pub(crate) fn misnamed(&self) -> &[Error] {
        &self.misnamed
    }

    /// What to say to whoever is about to take it or teach it.
    pub(crate) fn warning(&self) -> Option<String> {
        self.unread().or_else(|| self.gaps())
    }

    /// An exam teaches nothing, so neither the order of its lessons matters nor what they lean on.
    pub(crate) fn for_an_exam(mut self) -> Self {
        sort::by_key(&mut self.lessons, |lesson| lesson.number.unwrap_or(usize::MAX));
        Self { omitted: Vec::new(), ..self }
    }

    /// Which of its lessons lean on others that the selection leaves out, or puts after them.
    pub(crate) fn gaps(&self) -> Option<String> {
        let number = |lesson: &Arc<Lesson>| lesson.number.unwrap_or_default();
        let mut gaps = Vec::new();
        for (position, lesson) in self.lessons.iter().enumerate() {
            let untaught = self.omitted.iter().chain(&self.lessons[position + 1..]);
            let missed: Vec<_> = untaught.filter(|other| lesson.leans_on.contains(&other.id)).map(number).collect();
            if !missed.is_empty() {
                gaps.push(format!("lesson {} depends on {}", number(lesson), listed(missed, "and")));
            }
        }
        (!gaps.is_empty()).then(|| format!("you may want to do other lessons first: {}", gaps.join("; ")))
    }

    /// The first thing that its author meant to be read, and is not.
    pub(crate) fn unread(&self) -> Option<String> {
        let mut unread = self.misnamed.iter().chain(self.lessons.iter().flat_map(|lesson| &lesson.strays));
        let first = unread.next()?;
        Some(match unread.next() {
            Some(_) => format!("{first}. `retrylab lessons check` lists more"),
            None => first.to_string(),
        })
    }

    pub(crate) fn lessons(&self) -> &[Arc<Lesson>] {
        &self.lessons
    }

    /// Without the reference page.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = &Lesson> {
        self.lessons.iter().map(Arc::as_ref).filter(|lesson| lesson.number.is_some())
    }

    /// The positions of each part's lessons. One that names no part stays with the lesson before it.
    pub(crate) fn parts(&self) -> Vec<Range<usize>> {
        let mut parts: Vec<Range<usize>> = Vec::new();
        for (position, lesson) in self.lessons.iter().enumerate() {
            match parts.last_mut() {
                Some(last) if lesson.part.is_empty() || lesson.part == self.lessons[last.start].part => last.end += 1,
                _ => parts.push(position..position + 1),
            }
        }
        parts
    }

    /// Each part's name and numbered lessons. A part that a selection comes back to is there once.
    pub(crate) fn topics(&self) -> Vec<(&str, Vec<&Lesson>)> {
        let mut topics: Vec<(&str, Vec<&Lesson>)> = Vec::new();
        for lesson in self.numbered() {
            match topics.iter_mut().find(|(name, _)| *name == lesson.part) {
                Some((_, lessons)) => lessons.push(lesson),
                None => topics.push((&lesson.part, vec![lesson])),
            }
        }
        topics
    }

    pub(crate) fn reference(&self) -> Option<&Lesson> {
        self.lessons.last().map(Arc::as_ref).filter(|lesson| lesson.number.is_none())
    }

    pub(crate) fn kind(&self) -> CourseKind {
        let is_all = |course| self.lessons.iter().all(|lesson| lesson.course == course);
        if is_all(BUILT_IN) {
            CourseKind::BuiltIn
        } else if is_all(PUZZLES) {
            CourseKind::Puzzles
        } else if is_all(exam::EXAM) {
            CourseKind::Exam
        } else if is_all(exam::REVIEW) {
            CourseKind::Review
        } else {
            CourseKind::Own
        }
    }

    /// The position of the lesson with this id or number.
    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        let (folded, noun) = (fold(name), self.kind().noun());
        let number = folded.parse::<usize>().ok();
        let is_it = |lesson: &Arc<Lesson>| lesson.id == folded || number.is_some() && lesson.number == number;
        self.lessons.iter().position(is_it).ok_or_else(|| match number {
            Some(number) => {
                Error::new(format!("{noun} {number} is not among these {}", counted(self.numbered().count(), noun)))
            }
            None => unknown(noun, name, &self.lessons.iter().map(|lesson| lesson.id.as_str()).collect::<Vec<_>>()),
        })
    }

    /// The lessons of a range such as `1-25`, if `name` is one.
    fn range(&self, name: &str) -> Result<Option<&[Arc<Lesson>]>> {
        let is_number = |end: &str| end.trim().parse::<usize>().is_ok();
        let ends = name.split_once(['-', '–']).filter(|(first, last)| is_number(first) && is_number(last));
        let Some((first, last)) = ends.filter(|_| self.find(name).is_err()) else { return Ok(None) };
        let (first, last) = (self.find(first.trim())?, self.find(last.trim())?);
        if first > last {
            return Err(Error::new(format!("the range {} runs backwards", quote(name))));
        }
        Ok(Some(&self.lessons[first..=last]))
    }

    /// Lessons from elsewhere are numbered after this course's own.
    fn named(
        &mut self,
        names: &[String],
        elsewhere: impl Fn(&str) -> Option<Result<LessonFiles>>,
    ) -> Result<Vec<Arc<Lesson>>> {
        let (mut lessons, mut next_number) = (Vec::new(), self.numbered().count() + 1);
        for name in names {
            if let Some(range) = self.range(name)? {
                lessons.extend_from_slice(range);
                continue;
            }
            match self.find(name) {
                Ok(position) => lessons.push(Arc::clone(&self.lessons[position])),
                Err(unknown) => {
                    let others = elsewhere(name).unwrap_or(Err(unknown))?.parse(next_number)?;
                    next_number += others.numbered().count();
                    lessons.extend(others.lessons);
                    self.misnamed.extend(others.misnamed);
                }
            }
        }
        Ok(lessons)
    }
}
