//! Going where a link or a dropped file says.

use std::path::PathBuf;

use super::Session;
use super::link::{self, Moment};
use super::message::{File, Place};
use super::progress::looks_like_progress;
use crate::app::{Command, CourseCommand, Destination, Experiment, LessonCommand};
use crate::base::error::{Error, Result};
use crate::base::input::SizeLimit;
use crate::base::text::quote;
use crate::course::Draft;
use crate::engine::scenario::{self, Scenario, Sides, Source};
use crate::engine::trace::stored;

/// `web/site/files.js` reads no more than this of a file.
pub(super) const FILE_LIMIT: SizeLimit = SizeLimit { of: "a file in a browser", mebibytes: 4 };

/// A page that only the browser has. The app waits behind it, as it was left.
pub(super) enum Cover {
    Glossary {
        search: String,
    },
    /// The address keeps the link, so that the reader can correct it.
    BadLink {
        link: String,
        error: Error,
    },
}

impl Cover {
    pub(super) fn link(&self) -> String {
        match self {
            Self::Glossary { search } => link::to_glossary(search),
            Self::BadLink { link, .. } => link.clone(),
        }
    }
}

impl Session {
    pub(super) fn open(&mut self, Place { link, draft }: Place) {
        self.leave_page();
        let draft = draft.and_then(|draft| serde_json::from_str(&draft).ok());
        if let Err(error) = self.follow(&link, draft) {
            self.cover = Some(Cover::BadLink { link, error });
        }
    }

    fn leave_page(&mut self) {
        (self.picking, self.cover, self.reveals_run) = (None, None, false);
        self.visits += 1;
    }

    fn follow(&mut self, pasted: &str, draft: Option<Draft>) -> Result<()> {
        let written = link::as_written(pasted)?;
        if let Some(moment) = Moment::parse(&written)? {
            self.app.open_sandbox(moment.open(self.motion)?);
            return Ok(());
        }
        if self.uncovers(&written) {
            return Ok(());
        }
        let (path, query) = link::split(&written);
        let step = link::position(query, if path.first() == Some(&"exam") { "question" } else { "step" })?;
        let command = match path[..] {
            [] | ["learn"] => CourseCommand::Go(Destination::Course),
            ["intro"] => CourseCommand::Go(Destination::Intro),
            ["learn", name] => CourseCommand::Go(self.find_lesson(Destination::Course, name)?),
            ["exercises"] => CourseCommand::Go(Destination::Exercises),
            ["exercises", name] => {
                let position = self.app.course().map_or(Ok(0), |course| course.main_study().find_exercise(name))?;
                CourseCommand::Go(Destination::Exercise(position))
            }
            ["puzzles"] => CourseCommand::Go(Destination::Puzzles),
            ["puzzles", name] => CourseCommand::Go(self.find_lesson(Destination::Puzzles, name)?),
            ["review"] => CourseCommand::Go(Destination::Review),
            ["exam"] => CourseCommand::Go(Destination::Exam),
            ["exam", seed] => CourseCommand::OpenExam(Scenario::parse_seed(seed)?),
            ["glossary"] => {
                self.cover = Some(Cover::Glossary { search: link::value(query, "search").unwrap_or_default() });
                return Ok(());
            }
            _ => return Err(Error::new(format!("There is no page {}.", quote(&format!("/{}", path.join("/")))))),
        };
        self.app.apply(command);
        if let Some(step) = step {
            self.app.apply(LessonCommand::Return(step, draft));
        }
        Ok(())
    }

    /// Closes any sandbox. Returns whether that leaves the link's page in view, which is then as it was left.
    fn uncovers(&mut self, link: &str) -> bool {
        self.app.close_sandbox();
        self.app.apply(Command::Dismiss);
        link::of(self.app.model()) == link
    }

    /// Goes to `home`, and finds a lesson there by its id, its number, or a term that it teaches.
    fn find_lesson(&mut self, home: Destination, name: &str) -> Result<Destination> {
        self.app.apply(CourseCommand::Go(home));
        self.app.course().map_or(Ok(0), |course| course.study().course().look_up(name)).map(Destination::Lesson)
    }

    pub(super) fn open_file(&mut self, file: &File) -> Result<()> {
        let (name, document) = (&file.name, file.document(FILE_LIMIT)?);
        if looks_like_progress(&document.text) {
            return self.import_progress(&document);
        }
        if stored::looks_like_trace(&document.text) {
            return Err(Error::new(match document.text.contains("\"retrylab\"") {
                true => format!("{name} is a trace, which `retrylab play` opens in a terminal."),
                false => format!("{name} is not a progress file, and not a scenario: those are written in TOML."),
            }));
        }
        file.admit(scenario::FILE_LIMIT)?;
        let scenario = Scenario::parse(&document)?;
        let (source, warnings) = (Source::file(PathBuf::from(name), scenario.clone()), scenario.warnings());
        self.app.open_sandbox(Experiment::simulate(
            source,
            Sides::one(scenario.with_any_program_needed()?),
            self.motion,
        )?);
        self.app.apply(link::opening(self.motion));
        self.leave_page();
        (self.is_new_entry, self.reveals_run) = (true, true);
        if !warnings.is_empty() {
            self.say(format!("Note: {}.", warnings.join("; ")));
        }
        Ok(())
    }
}
