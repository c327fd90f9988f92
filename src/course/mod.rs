//! Lessons, their grading and a learner's progress. Nothing here draws.

mod challenge;
mod change;
mod check;
mod fence;
mod folder;
mod lesson;
mod outline;
mod page;
mod progress;
mod prose;
mod question;
mod read;
mod scene;
mod slide;
mod stray;
mod study;
pub(crate) mod template;
#[cfg(test)]
mod tests;
mod turn;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

pub(crate) use challenge::{Challenge, Dial, Grade};
pub(crate) use check::MOST_FLAWS;
pub(crate) use lesson::{Activity, Lesson, Step, Track};
pub(crate) use page::{Feedback, Mood, Page, Prompt};
pub(crate) use progress::{LessonStatus, Progress};
pub(crate) use prose::{Block, Prose, Text, Voice};
pub(crate) use question::{Answer, Question};
pub(crate) use scene::{RunPoint, Scene, SceneView};
pub(crate) use study::Study;
pub(crate) use turn::{Move, Turn};
#[cfg(test)]
pub(crate) use {change::Change, progress::Completion, question::Form};

use crate::error::{Error, Result};
use crate::input::{Document, fold, unknown};
use crate::text::counted;

static BUILT_IN_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/lessons");

/// What the built-in lessons' progress is saved under.
const BUILT_IN: &str = "built-in";
/// The file that ends a course, and is no lesson of it.
const REFERENCE: &str = "reference.md";

#[derive(Clone, Debug)]
pub(crate) struct Course {
    /// The folder or file that it was read from, unless it is built in.
    path: Option<PathBuf>,
    selection: Selection,
    /// Never empty. The reference page, if there is one, is last.
    lessons: Vec<Arc<Lesson>>,
    /// Files beside the lessons that are skipped for their names.
    misnamed: Vec<Error>,
}

/// Which of a course's lessons are wanted. The reference page comes with any.
#[derive(Clone, Debug, Default)]
pub(crate) enum Selection {
    #[default]
    All,
    Track(Track),
    /// Ids, numbers, and other folders or files of lessons, in the order wanted.
    Named(Vec<String>),
}

impl Course {
    /// The lessons in a folder or a file, or the built-in ones.
    pub(crate) fn open(path: Option<&Path>, selection: Selection) -> Result<Self> {
        let mut course =
            Self { path: path.map(Path::to_owned), selection, lessons: read(path, 1)?, misnamed: Vec::new() };
        let guests = match &course.selection {
            Selection::Named(names) => names.iter().filter(|name| course.find(name).is_err()).map(Path::new).collect(),
            Selection::All | Selection::Track(_) => Vec::new(),
        };
        let misnamed = path.into_iter().chain(guests).map(folder::misnamed).collect::<Result<Vec<_>>>()?;
        course.misnamed = misnamed.concat();
        course.lessons = course.selected()?;
        Ok(course)
    }

    pub(crate) fn misnamed(&self) -> &[Error] {
        &self.misnamed
    }

    /// The first thing that its author meant to be read, and is not.
    pub(crate) fn warning(&self) -> Option<String> {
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

    pub(crate) fn reference(&self) -> Option<&Lesson> {
        self.lessons.last().map(Arc::as_ref).filter(|lesson| lesson.number.is_none())
    }

    pub(crate) fn is_built_in(&self) -> bool {
        self.lessons.iter().all(|lesson| lesson.course == BUILT_IN)
    }

    /// Whether any file in a folder is a lesson.
    pub(crate) fn is_in(folder: &Path) -> bool {
        folder::lesson_files(folder).is_ok_and(|files| files.iter().any(|file| read(Some(file), 1).is_ok()))
    }

    /// The position of the lesson with this id or number.
    pub(crate) fn find(&self, name: &str) -> Result<usize> {
        let folded = fold(name);
        let number = folded.parse::<usize>().ok();
        let is_it = |lesson: &Arc<Lesson>| lesson.id == folded || number.is_some() && lesson.number == number;
        self.lessons.iter().position(is_it).ok_or_else(|| match number {
            Some(number) => {
                Error::new(format!("lesson {number} is not among these {}", counted(self.numbered().count(), "lesson")))
            }
            None => unknown("lesson", name, &self.lessons.iter().map(|lesson| lesson.id.as_str()).collect::<Vec<_>>()),
        })
    }

    fn reloaded(&self) -> Result<Self> {
        Self::open(self.path.as_deref(), self.selection.clone())
    }

    fn selected(&self) -> Result<Vec<Arc<Lesson>>> {
        let mut wanted = match &self.selection {
            Selection::All => self.lessons.clone(),
            Selection::Named(names) => self.named(names)?,
            Selection::Track(track) => self.lessons.iter().filter(|it| it.tracks.contains(*track)).cloned().collect(),
        };
        wanted.retain(|lesson| lesson.number.is_some());
        if wanted.is_empty() && matches!(self.selection, Selection::Track(_)) {
            return Err(Error::new("no lesson here is in that track"));
        }
        wanted.extend(self.lessons.last().filter(|last| last.number.is_none()).cloned());
        let mut lessons = Vec::new();
        for lesson in wanted {
            if !lessons.iter().any(|earlier: &Arc<Lesson>| {
                earlier.course == lesson.course && earlier.document.name == lesson.document.name
            }) {
                admit(lesson, &mut lessons)?;
            }
        }
        if lessons.is_empty() { Err(Error::new("that names no lesson, only a reference page")) } else { Ok(lessons) }
    }

    /// Lessons from elsewhere are numbered after this course's own.
    fn named(&self, names: &[String]) -> Result<Vec<Arc<Lesson>>> {
        let (mut lessons, mut next_number) = (Vec::new(), self.numbered().count() + 1);
        for name in names {
            match self.find(name) {
                Ok(position) => lessons.push(Arc::clone(&self.lessons[position])),
                Err(_) if Path::new(name).exists() => {
                    let guests = read(Some(Path::new(name)), next_number)?;
                    next_number += guests.iter().filter(|guest| guest.number.is_some()).count();
                    lessons.extend(guests);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(lessons)
    }
}

fn built_in() -> Result<Vec<Document>> {
    let document =
        |file: &include_dir::File| Document::decode(&format!("lessons/{}", file.path().display()), file.contents());
    BUILT_IN_FILES.files().filter(|file| folder::is_lesson(file.path())).map(document).collect()
}

/// Numbers the lessons in the order of their files' names.
fn read(path: Option<&Path>, first_number: usize) -> Result<Vec<Arc<Lesson>>> {
    let mut documents = path.map_or_else(built_in, folder::read)?;
    let course = path.map_or_else(|| BUILT_IN.to_owned(), folder::identity);
    let is_reference = |document: &Document| Path::new(&document.name).ends_with(REFERENCE);
    documents.sort_by_cached_key(|document| (is_reference(document), folder::order(Path::new(&document.name))));
    let mut lessons: Vec<Arc<Lesson>> = Vec::new();
    for document in documents {
        let number = (!is_reference(&document)).then_some(first_number + lessons.len());
        let lesson = Lesson { course: course.clone(), ..Lesson::parse(document, number)? };
        admit(Arc::new(lesson), &mut lessons)?;
    }
    Ok(lessons)
}

/// Two lessons of one course and id would share their progress.
fn admit(lesson: Arc<Lesson>, lessons: &mut Vec<Arc<Lesson>>) -> Result<()> {
    if let Some(twin) = lessons.iter().find(|earlier| earlier.id == lesson.id && earlier.course == lesson.course) {
        let at = lesson.document.text.find(&format!("{}\"", lesson.id)).unwrap_or(0);
        return Err(lesson.document.error(at..at + lesson.id.len(), format!("{} has this id", twin.document.name)));
    }
    lessons.push(lesson);
    Ok(())
}
