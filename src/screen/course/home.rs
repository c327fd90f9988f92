//! The home screen: where to go next, and every lesson with how it stands.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::centred;
use crate::app::Destination;
use crate::course::{Lesson, LessonStatus, Study};
use crate::phrase::{Phrase, Tone};
use crate::screen::bars::{Footer, Header, Hint};
use crate::screen::canvas::{Canvas, Click, header_body_footer, row, scroll_to};
use crate::screen::narration::draw_notice;

const WIDEST: usize = 96;
const NARROWEST_PAIR: u16 = 76;

const ABOVE_THE_LESSONS: [Destination; 3] = [Destination::Demo, Destination::Continue, Destination::Sandbox];

pub(crate) struct HomeScreen<'a> {
    pub study: &'a Study,
    pub cursor: Destination,
    pub notice: Option<&'a str>,
    pub hints: &'a [Hint],
}

type Row = (Option<Destination>, Phrase);

/// In the order in which they are listed, which a [`Click::Item`] counts in.
pub(crate) fn destinations(study: &Study) -> Vec<Destination> {
    ABOVE_THE_LESSONS.into_iter().chain((0..study.course().lessons().len()).map(Destination::Lesson)).collect()
}

/// The lesson that is level with this one, when the list is in two columns.
pub(crate) fn across(from: Destination, study: &Study) -> Destination {
    let rows = listing(study);
    let Some(here) = rows.iter().position(|(destination, _)| *destination == Some(from)) else { return from };
    let half = rows.len().div_ceil(2);
    let level = if here < half { (here + half).min(rows.len() - 1) } else { here - half };
    rows[level..].iter().find_map(|(destination, _)| *destination).unwrap_or(from)
}

impl HomeScreen<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas) {
        let [header, body, footer] = header_body_footer(canvas.area());
        let [body, notice] =
            Layout::vertical([Fill(1), Length(if self.notice.is_some() { 2 } else { 0 })]).areas(centred(body, WIDEST));
        let [_, destinations, lessons] =
            Layout::vertical([Length((body.height >= 22).into()), Length(4), Fill(1)]).areas(body);
        self.draw_rows(
            canvas,
            destinations,
            &ABOVE_THE_LESSONS.map(|destination| (Some(destination), self.invitation(destination))),
        );

        let rows = listing(self.study);
        if rows.len() > lessons.height.into() && lessons.width >= NARROWEST_PAIR {
            let [left, right] =
                Layout::horizontal([Length((lessons.width - 1) / 2), Fill(1)]).spacing(1).areas(lessons);
            let (first, second) = rows.split_at(rows.len().div_ceil(2));
            self.draw_rows(canvas, left, first);
            self.draw_rows(canvas, right, second);
        } else {
            self.draw_rows(canvas, lessons, &rows);
        }
        self.notice.into_iter().for_each(|text| draw_notice(canvas, notice, text));
        self.header().draw(canvas, header);
        Footer(self.hints).draw(canvas, footer);
    }

    fn header(&self) -> Header {
        let course = self.study.course();
        let done = course.numbered().filter(|lesson| self.study.status(lesson) == LessonStatus::Done).count();
        let status = match self.study.progress() {
            Some(_) => format!("{done} of {} done", course.numbered().count()),
            None => "presenting".to_owned(),
        };
        let title = "Learn what a retry really does".to_owned();
        Header { title, status: Phrase::new(Tone::Faint, status).into() }
    }

    fn invitation(&self, destination: Destination) -> Phrase {
        let is_new = self.study.is_first_start();
        let (name, about) = match destination {
            Destination::Demo => ("Watch", "One task gets stored twice, and no log shows it".to_owned()),
            Destination::Sandbox => ("Sandbox", "Change any setting, and place any fault".to_owned()),
            _ => (if is_new { "Start" } else { "Continue" }, self.study.lesson().name()),
        };
        Phrase::new(Tone::Strong, name).padded(10).then(Tone::Plain, about)
    }

    fn draw_rows(&self, canvas: &mut Canvas, area: Rect, rows: &[Row]) {
        let destinations = destinations(self.study);
        let selected = rows.iter().position(|(destination, _)| *destination == Some(self.cursor));
        let first = scroll_to(selected.unwrap_or(0), rows.len(), area.height.into());
        for (line, (destination, text)) in rows.iter().skip(first).enumerate() {
            let Some(entry) = destinations.iter().position(|known| Some(*known) == *destination) else {
                canvas.put(area, line, Phrase::blank(1).and(text.clone()));
                continue;
            };
            let is_selected = *destination == Some(self.cursor);
            canvas.put(
                area,
                line,
                Phrase::new(Tone::Caution, if is_selected { " ▸ " } else { "   " }).and(text.clone()),
            );
            canvas.on_click(row(area, line), Click::Item(entry));
        }
    }
}

/// The lessons, each part under its heading.
fn listing(study: &Study) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut part = "";
    for (position, lesson) in study.course().lessons().iter().enumerate() {
        if !lesson.part.is_empty() && std::mem::replace(&mut part, &lesson.part) != lesson.part {
            rows.push((None, Phrase::new(Tone::OddKey, part)));
        }
        rows.push((Some(Destination::Lesson(position)), entry(study, lesson)));
    }
    rows
}

fn entry(study: &Study, lesson: &Lesson) -> Phrase {
    let number = lesson.number.map(|number| number.to_string()).unwrap_or_default();
    let steps_done = study.progress().map_or(0, |progress| progress.steps_done(lesson));
    let name = Phrase::new(Tone::Faint, format!("{number:>2} ")).then(Tone::Plain, &lesson.title);
    match study.status(lesson) {
        LessonStatus::New => name,
        LessonStatus::Started => name.then(Tone::Caution, format!(" {steps_done}/{}", lesson.steps.len())),
        LessonStatus::Shown => name.then(Tone::Caution, " shown"),
        LessonStatus::Done => name.then(Tone::Good, " ✓"),
    }
}
