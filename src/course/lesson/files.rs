//! The files of a course, built in or not, and reading them in order.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use include_dir::{Dir, include_dir};

use super::Lesson;
use super::file_name;
use crate::base::error::{Error, Result};
use crate::base::input::{Document, SizeLimit};
use crate::base::sort;
use crate::course::Course;

#[cfg(not(target_family = "wasm"))]
static BUILT_IN_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/lessons");
/// Without what a browser never shows. `build.rs` makes it.
#[cfg(target_family = "wasm")]
static BUILT_IN_FILES: Dir = include_dir!("$OUT_DIR/lessons");

/// Read once, because the glossary and the check of every other course need it too.
pub(crate) static BUILT_IN_COURSE: LazyLock<Course> = LazyLock::new(|| {
    LessonFiles::built_in().and_then(|files| files.read(1)).expect("tests read every built-in lesson")
});

/// What the built-in lessons' progress is saved under.
pub(crate) const BUILT_IN: &str = "built-in";
/// The same for the puzzles, and the name of their folder.
pub(crate) const PUZZLES: &str = "puzzles";
/// The file that ends a course, and is no lesson of it.
const REFERENCE: &str = "reference.md";

/// The text of one course's lessons.
pub(crate) struct LessonFiles {
    /// What their progress is saved under.
    pub course: String,
    pub documents: Vec<Document>,
    /// Files beside them that are skipped for their names.
    pub misnamed: Vec<Error>,
}

pub(crate) fn built_in_exercises() -> impl Iterator<Item = Document> {
    let files = BUILT_IN_FILES.get_dir("exercises").into_iter().flat_map(Dir::files);
    files.map(|file| {
        Document::new(format!("lessons/{}", file.path().display()), String::from_utf8_lossy(file.contents()))
    })
}

impl Course {
    pub(crate) fn puzzles() -> Result<Self> {
        LessonFiles::built_in_folder(Path::new(PUZZLES)).expect("the puzzles are built in")?.parse(1)
    }

    /// With more lessons, numbered after its own and before its reference page.
    pub(crate) fn followed_by(mut self, more: LessonFiles) -> Result<Self> {
        let (end, mut more) = (self.numbered().count(), more.parse(self.numbered().count() + 1)?);
        more.lessons.retain(|lesson| lesson.number.is_some());
        self.lessons.splice(end..end, more.lessons);
        Ok(self)
    }
}

impl LessonFiles {
    /// For each file.
    pub(crate) const LIMIT: SizeLimit = SizeLimit { of: "a lesson", mebibytes: 1 };

    /// A folder's progress is saved under its name, and so is the same wherever it is kept.
    pub(crate) fn of_folder(folder: &Path, documents: Vec<Document>) -> Self {
        Self { course: format!("folder:{}", file_name::name_of(folder)), documents, misnamed: Vec::new() }
    }

    pub(crate) fn built_in() -> Result<Self> {
        Self::embedded(BUILT_IN, &BUILT_IN_FILES)
    }

    /// The built-in folder of lessons with this name, if there is one.
    pub(crate) fn built_in_folder(name: &Path) -> Option<Result<Self>> {
        let folder = BUILT_IN_FILES.get_dir(name).filter(|_| name == Path::new(PUZZLES))?;
        Some(Self::embedded(PUZZLES, folder))
    }

    fn embedded(course: &str, folder: &Dir) -> Result<Self> {
        let files = folder.files().filter(|file| file_name::is_lesson(file.path()));
        let documents = files.map(|file| {
            let name = format!("lessons/{}", file.path().display());
            Document::from_text(&name, &String::from_utf8_lossy(file.contents()))
        });
        Ok(Self { course: course.to_owned(), documents: documents.collect::<Result<_>>()?, misnamed: Vec::new() })
    }

    /// Numbers the lessons in the order of their files' names.
    pub(crate) fn parse(self, first_number: usize) -> Result<Course> {
        if self.course == BUILT_IN && first_number == 1 { Ok(BUILT_IN_COURSE.clone()) } else { self.read(first_number) }
    }

    fn read(mut self, first_number: usize) -> Result<Course> {
        let is_reference = |document: &Document| Path::new(&document.name).ends_with(REFERENCE);
        sort::by_key(&mut self.documents, |it| (is_reference(it), file_name::order(Path::new(&it.name))));
        let mut lessons = Vec::new();
        for document in self.documents {
            let number = (!is_reference(&document)).then_some(first_number + lessons.len());
            let lesson = Lesson { course: self.course.clone(), ..Lesson::parse(document, number)? };
            admit(Arc::new(lesson), &mut lessons)?;
        }
        Ok(Course { lessons, misnamed: self.misnamed, omitted: Vec::new() })
    }
}

/// Two lessons of one course and id would share their progress.
pub(crate) fn admit(lesson: Arc<Lesson>, lessons: &mut Vec<Arc<Lesson>>) -> Result<()> {
    if let Some(twin) = lessons.iter().find(|earlier| earlier.id == lesson.id && earlier.course == lesson.course) {
        let at = lesson.document.text.find(&format!("{}\"", lesson.id)).unwrap_or(0);
        return Err(lesson.document.error(at..at + lesson.id.len(), format!("{} has this id", twin.document.name)));
    }
    lessons.push(lesson);
    Ok(())
}
