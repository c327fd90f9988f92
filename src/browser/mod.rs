//! The front end that runs in a browser's worker. `web/` has the script that talks to it.
//!
//! The page sends a [`Message`], and gets a [`Frame`] to show. Long work runs here too, when the page asks for
//! it after showing that it has begun. To stop it, the page ends the worker and opens its last link in a new one.

mod act;
mod effects;
mod frame;
mod link;
mod message;
mod program;
mod progress;
mod route;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::time::Duration;

use self::link::Moment;
use self::message::{Download, Frame, Message, Start, TeamLessons};
use self::progress::Storage;
use self::route::{Cover, FILE_LIMIT};
use crate::app::{App, Command, Motion, Notice, Task, Workbench};
use crate::base::error::{Error, Result};
use crate::course::{Course, LessonFiles, Progress, Selection, Study};
use crate::engine::scenario::Program;
use crate::engine::scenario::program::Language;
use crate::render::html::{self, Request, Spacers, Toggle};

/// Of the run's pane, in pixels.
const USUAL_WIDTH: i32 = 640;
const MIN_WIDTH: i32 = 280;
const MAX_WIDTH: i32 = 1_400;

/// The browser edition, as a function from the page's messages to its frames, both in JSON. Not a stable interface.
pub fn browser() -> impl FnMut(&[u8]) -> String {
    let mut session = None;
    move |message| {
        let frame = serde_json::from_slice(message).map_err(Error::new).and_then(|it| answer(&mut session, it));
        let answer = frame.map_err(|error| error.to_string());
        serde_json::to_string(&answer).unwrap_or_default()
    }
}

fn answer(session: &mut Option<Session>, message: Message) -> Result<Frame> {
    let started = match (message, &mut *session) {
        (Message::Site(start), _) => Session::site(start)?,
        (Message::Figure { link, toggles, is_still }, _) => Session::figure(&link, &toggles, motion(is_still))?,
        (message, Some(session)) => return Ok(session.answer(message)),
        (_, None) => return Err(Error::new("nothing has been started")),
    };
    Ok(Frame { stylesheet: Some(html::stylesheet()), ..session.insert(started).frame() })
}

fn motion(is_still: bool) -> Motion {
    if is_still { Motion::Still } else { Motion::Animated }
}

/// An app, and what a page keeps beside it.
struct Session {
    app: App,
    motion: Motion,
    /// `None` unless it is a figure in someone's page.
    toggles: Option<Vec<Toggle>>,
    /// That of the last new exam.
    seed: u64,
    /// Of the run's pane.
    width: i32,
    cover: Option<Cover>,
    /// How many links and files have been opened.
    visits: u32,
    /// The request whose faults are listed.
    picking: Option<Request>,
    tasks: VecDeque<Task>,
    storage: Storage,
    /// The program whose questions the page is answering.
    asking: Option<Program>,
    /// As it was last sent.
    page: String,
    /// Those of the run in view. They are kept while only its position changes.
    spacers: Option<Spacers>,
    // These wait for the next frame.
    download: Option<Download>,
    is_new_entry: bool,
    reveals_run: bool,
}

impl Session {
    fn new(app: App, motion: Motion, toggles: Option<Vec<Toggle>>) -> Self {
        Self {
            app,
            motion,
            toggles,
            seed: 0,
            width: USUAL_WIDTH,
            cover: None,
            visits: 0,
            picking: None,
            tasks: VecDeque::new(),
            storage: Storage::default(),
            asking: None,
            page: String::new(),
            spacers: None,
            download: None,
            is_new_entry: false,
            reveals_run: false,
        }
    }

    fn site(Start { team, seed, now, is_still, stored, unsaved, place }: Start) -> Result<Self> {
        let mut course = Course::new(LessonFiles::built_in()?, &Selection::All, |_| None)?;
        if let Some(TeamLessons { folder, files }) = team {
            let documents = files.iter().map(|file| file.document(LessonFiles::LIMIT)).collect::<Result<Vec<_>>>()?;
            course = course.followed_by(LessonFiles::of_folder(&folder, documents))?;
        }
        let mut app = App::with_course(Study::learning(course, Progress::default()), motion(is_still));
        app.set_time(now);
        app.set_workbench(Workbench { language: Some(Language::JavaScript), ..Workbench::default() });
        let mut session = Self { seed, ..Self::new(app, motion(is_still), None) };
        if let Some(unsaved) = unsaved {
            session.recover_progress(unsaved);
        }
        let notice = session.read_storage(stored);
        session.open(place);
        if let Some(notice) = notice {
            session.say(notice);
        }
        Ok(session)
    }

    fn figure(link: &str, toggles: &[String], motion: Motion) -> Result<Self> {
        let toggles = toggles.iter().map(|text| Toggle::parse(text)).collect::<Result<_>>()?;
        let moment = Moment::parse(link)?.ok_or_else(|| Error::new("a figure needs a scenario"))?;
        Ok(Self::new(App::with_sandbox(moment.open(motion)?), motion, Some(toggles)))
    }

    fn answer(&mut self, message: Message) -> Frame {
        let is_about_a_program = matches!(message, Message::Work | Message::Answers(_));
        if !message.only_moves_through_the_run() {
            self.spacers = None;
        }
        if let Err(error) = self.take(message) {
            self.say(error);
        }
        // A search asks hundreds of times, and the page does not change meanwhile.
        match self.questions().filter(|_| is_about_a_program) {
            Some(questions) => Frame { questions: Some(questions), ..Frame::default() },
            None => self.frame(),
        }
    }

    fn take(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Site(_) | Message::Figure { .. } => {}
            Message::Open(place) => self.open(place),
            Message::Act { action, value, state, now } if state == self.state() => {
                self.app.set_time(now);
                self.act(action, &value)?;
            }
            // The page is sent again, which puts back a control that the dropped action has changed.
            Message::Act { .. } => self.page.clear(),
            Message::File(file) => self.open_file(&file)?,
            Message::Progress(file) => self.import_progress(&file.document(FILE_LIMIT)?)?,
            Message::Stored { text } => {
                if let Some(notice) = self.read_storage(text) {
                    self.say(notice);
                }
            }
            Message::Say { text } => self.say(text),
            Message::Tick { millis } => self.app.tick(Duration::from_millis(millis)),
            Message::Resize { width } => self.width = width.clamp(MIN_WIDTH, MAX_WIDTH),
            Message::Work => self.work(),
            Message::Answers(answers) => self.take_answers(answers.map_err(Error::new)),
        }
        Ok(())
    }

    fn say(&mut self, notice: impl Into<Notice>) {
        self.app.apply(Command::Say(notice.into()));
    }
}
