//! Lessons, their grading and a learner's progress. Nothing here draws.

mod challenge;
mod change;
mod check;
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
mod study;
pub(crate) mod template;
#[cfg(test)]
mod tests;
mod turn;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};

pub(crate) use challenge::{Challenge, Dial, Grade};
pub(crate) use lesson::{Activity, Lesson, Step, Track};
pub(crate) use page::{Mood, Page, Prompt, Ruling};
pub(crate) use progress::{Progress, Status};
pub(crate) use prose::{Block, Prose, Text, Voice};
pub(crate) use question::{Answer, Question};
pub(crate) use scene::{Cue, Focus, Scene};
pub(crate) use study::Study;
pub(crate) use turn::{Move, Turn};
#[cfg(test)]
pub(crate) use {change::Change, progress::Mark, question::Form};

use crate::error::{Error, Result};
use crate::input::{Document, fold, unknown};
use crate::text::counted;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/lessons");

/// The file that ends a course, and is no lesson of it.
const REFERENCE: &str = "reference.md";

#[derive(Clone, Debug)]
pub(crate) struct Course {
    /// The folder or file that it was read from, unless it is built in.
    path: Option<PathBuf>,
    selection: Selection,
    /// Never empty. The reference page, if there is one, is last.
    lessons: Vec<Arc<Lesson>>,
}

/// Which of a course's lessons are wanted. The reference page comes with any.
#[derive(Clone, Debug, Default)]
pub(crate) enum Selection {
    #[default]
    All,
    Track(Track),
    /// Ids or numbers, in the order wanted.
    Named(Vec<String>),
}

impl Course {
    /// The lessons in a folder or a file, or the built-in ones.
    pub(crate) fn open(path: Option<&Path>, selection: Selection) -> Result<Self> {
        let documents = match path {
            Some(path) => folder::read(path)?,
            None => built_in()?,
        };
        let mut course = Self { path: path.map(Path::to_owned), selection, lessons: parse(documents)? };
        course.lessons = course.selected()?;
        Ok(course)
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
        self.path.is_none()
    }

    pub(crate) fn is_read_from(&self, folder: &Path) -> bool {
        folder.is_dir() && self.path.as_deref().map(folder::identity) == Some(folder::identity(folder))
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

    /// What has been saved in `home` of this course. Each folder of lessons has its own.
    pub(crate) fn progress(&self, home: Option<PathBuf>) -> Progress {
        Progress::open(home, self.path.as_deref().map_or_else(|| "built-in".to_owned(), folder::identity))
    }

    fn reloaded(&self) -> Result<Self> {
        Self::open(self.path.as_deref(), self.selection.clone())
    }

    fn selected(&self) -> Result<Vec<Arc<Lesson>>> {
        let all = 0..self.lessons.len();
        let mut wanted: Vec<usize> = match &self.selection {
            Selection::All => all.collect(),
            Selection::Named(names) => names.iter().map(|name| self.find(name)).collect::<Result<_>>()?,
            Selection::Track(track) => all.filter(|index| self.lessons[*index].tracks.contains(*track)).collect(),
        };
        if wanted.is_empty() {
            return Err(Error::new("no lesson here is in that track"));
        }
        wanted.retain(|index| self.lessons[*index].number.is_some());
        wanted.extend(self.reference().map(|_| self.lessons.len() - 1));
        let mut seen = std::collections::BTreeSet::new();
        Ok(wanted.into_iter().filter(|index| seen.insert(*index)).map(|index| self.lessons[index].clone()).collect())
    }
}

fn built_in() -> Result<Vec<Document>> {
    let document =
        |file: &include_dir::File| Document::decode(&format!("lessons/{}", file.path().display()), file.contents());
    BUILT_IN.files().filter(|file| folder::is_lesson(file.path())).map(document).collect()
}

/// Numbers the lessons in the order of their files' names.
fn parse(mut documents: Vec<Document>) -> Result<Vec<Arc<Lesson>>> {
    let is_reference = |document: &Document| Path::new(&document.name).ends_with(REFERENCE);
    documents.sort_by_cached_key(|document| (is_reference(document), folder::order(Path::new(&document.name))));
    let mut lessons: Vec<Arc<Lesson>> = Vec::new();
    for document in documents {
        let number = (!is_reference(&document)).then_some(lessons.len() + 1);
        let lesson = Lesson::parse(document, number)?;
        if let Some(twin) = lessons.iter().find(|earlier| earlier.id == lesson.id) {
            let at = lesson.document.text.find(&format!("{}\"", lesson.id)).unwrap_or(0);
            return Err(lesson.document.error(at..at + lesson.id.len(), format!("{} has this id", twin.document.name)));
        }
        lessons.push(Arc::new(lesson));
    }
    Ok(lessons)
}
