//! The home screen: where to go next, and every lesson with how it stands.

use std::ops::Range;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::centred;
use crate::app::purpose::Purpose;
use crate::app::{CourseApp, Destination};
use crate::base::direction::Direction;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::ranged;
use crate::course::{CourseKind, LessonStatus, Study, Unit};
use crate::render::screen::bars::{Footer, Header, Hint};
use crate::render::screen::canvas::{Canvas, Click, cells, header_body_footer, pointer};
use crate::render::screen::narration::draw_notice;

const WIDEST: usize = 96;
const NARROWEST_PAIR: u16 = 76;
const CORE_MARK: &str = "•";

pub(crate) struct HomeScreen<'a> {
    pub course: &'a CourseApp,
    pub cursor: Destination,
    pub notice: Option<&'a str>,
    pub hints: &'a [Hint],
}

type MenuLine = (Option<Destination>, Phrase);

/// In the order in which they are listed, which a [`Click::Item`] counts in.
pub(crate) fn destinations(course: &CourseApp) -> Vec<Destination> {
    let study = course.study();
    let listed = study.course().parts().into_iter().flat_map(|part| listing(study, &part));
    course.destinations().into_iter().chain(listed.filter_map(|(destination, _)| destination)).collect()
}

/// The first lesson of the part after the one that is open, or before it.
pub(crate) fn in_the_next_part(from: Destination, direction: Direction, study: &Study) -> Destination {
    let parts = study.course().parts();
    Destination::Lesson(parts[direction.round(open_part(from, study), parts.len())].start)
}

/// The one with the selected lesson, or else with the lesson to go on with.
fn open_part(cursor: Destination, study: &Study) -> usize {
    let lesson = match cursor {
        Destination::Lesson(lesson) => lesson,
        Destination::Exercise(position) if let Some(it) = study.exercises().get(position) => it.lesson_position,
        _ => study.place().lesson,
    };
    study.course().parts().iter().position(|part| part.contains(&lesson)).unwrap_or(0)
}

impl HomeScreen<'_> {
    pub(crate) fn draw(self, canvas: &mut Canvas) {
        let [header, body, footer] = header_body_footer(canvas.area());
        let [body, notice] =
            Layout::vertical([Fill(1), Length(if self.notice.is_some() { 2 } else { 0 })]).areas(centred(body, WIDEST));
        let invitations: Vec<_> =
            self.course.destinations().iter().map(|it| (Some(*it), self.invitation(*it))).collect();
        let is_roomy = body.height >= 20;
        let core = self.course.study().core_standing().filter(|_| is_roomy);
        let core =
            core.map(|core| (None, Phrase::new(Tone::Caution, format!("  {CORE_MARK} ")).then(Tone::Plain, core)));
        let others = if body.height >= 22 { self.other_purposes() } else { Vec::new() };
        let gap = (body.height >= 23).then(MenuLine::default);
        let pointers: Vec<_> = core.into_iter().chain(others).chain(gap).collect();
        let [_, above, lessons, below] =
            Layout::vertical([Length(is_roomy.into()), cells(invitations.len() + 1), Fill(1), cells(pointers.len())])
                .areas(body);
        self.draw_rows(canvas, above, &invitations);
        self.draw_lessons(canvas, lessons);
        self.draw_rows(canvas, below, &pointers);
        if let Some(text) = self.notice {
            draw_notice(canvas, notice, text);
        }
        self.header().draw(canvas, header);
        Footer(self.hints).draw(canvas, footer);
    }

    /// All of them if they fit, and otherwise the parts, beside the lessons of one.
    fn draw_lessons(&self, canvas: &mut Canvas, area: Rect) {
        let study = self.course.study();
        let parts = study.course().parts();
        let all: Vec<_> = parts.iter().flat_map(|part| listing(study, part)).collect();
        if all.len() <= area.height.into() || area.width < NARROWEST_PAIR || parts.len() == 1 {
            return self.draw_rows(canvas, area, &all);
        }
        let [left, right] = Layout::horizontal([Fill(1); 2]).spacing(1).areas(area);
        let open = open_part(self.cursor, study);
        let line = |(index, part): (usize, &Range<usize>)| {
            part_entry(study, part, index == open).map(|text| (Some(Click::Part(part.start)), text)).unwrap_or_default()
        };
        canvas.list(left, parts.iter().enumerate().map(line).collect(), open);
        self.draw_rows(canvas, right, &listing(study, &parts[open]));
    }

    fn header(&self) -> Header {
        let study = self.course.study();
        Header {
            title: study.course().kind().title().to_owned(),
            status: Phrase::new(Tone::Faint, study.standing()).into(),
        }
    }

    fn invitation(&self, destination: Destination) -> Phrase {
        let (name, about) = self.course.invitation(destination);
        Phrase::strong(name).padded(11).then(Tone::Plain, about)
    }

    /// This screen is for learning. The rest starts from the command line.
    fn other_purposes(&self) -> Vec<MenuLine> {
        let study = self.course.study();
        if study.course().kind() != CourseKind::BuiltIn || study.is_presenting() {
            return Vec::new();
        }
        let others = Purpose::ALL.into_iter().filter(|purpose| *purpose != Purpose::Learn);
        let pointers =
            others.map(|it| Phrase::new(Tone::Faint, format!("  {:<22}{}", it.heading(), it.first_command())));
        [Phrase::default()].into_iter().chain(pointers).map(|line| (None, line)).collect()
    }

    fn draw_rows(&self, canvas: &mut Canvas, area: Rect, rows: &[MenuLine]) {
        let destinations = destinations(self.course);
        let selected = rows.iter().position(|(destination, _)| *destination == Some(self.cursor));
        let line = |(destination, text): &MenuLine| {
            let entry = destinations.iter().position(|known| Some(*known) == *destination);
            let pointer = entry.map(|_| pointer(*destination == Some(self.cursor))).unwrap_or_default();
            (entry.map(Click::Item), Phrase::blank(1).and(pointer).and(text.clone()))
        };
        canvas.list(area, rows.iter().map(line).collect(), selected.unwrap_or(0));
    }
}

/// `None` if it has no numbered lesson.
fn part_entry(study: &Study, part: &Range<usize>, is_open: bool) -> Option<Phrase> {
    let lessons: Vec<_> = study.course().lessons()[part.clone()].iter().filter(|it| it.number.is_some()).collect();
    let (first, last) = (lessons.first()?, lessons.last()?);
    let numbers = ranged(&(first.number? as u64..=last.number? as u64));
    let standing = match lessons.iter().filter(|lesson| study.status(lesson) == LessonStatus::Done).count() {
        0 => Phrase::default(),
        done if done == lessons.len() => Phrase::new(Tone::Good, " ✓"),
        done => Phrase::new(Tone::Caution, format!(" {done}/{}", lessons.len())),
    };
    let name = if first.part.is_empty() { &first.title } else { &first.part };
    let (tone, arrow) = if is_open { (Tone::Strong, "  →") } else { (Tone::Plain, "") };
    let core = core_mark(study, part.clone().flat_map(|lesson| study.units_of(lesson)));
    let numbers = Phrase::new(Tone::Faint, format!("{numbers:>8}"));
    Some(numbers.and(core).then(tone, name).and(standing).then(Tone::Faint, arrow))
}

/// A part's lessons and their exercises, under its heading.
fn listing(study: &Study, part: &Range<usize>) -> Vec<MenuLine> {
    let lessons = study.course().lessons();
    let heading = &lessons[part.start].part;
    let heading = (!heading.is_empty()).then(|| (None, Phrase::new(Tone::Code, heading)));
    let units = part.clone().flat_map(|lesson| study.units_of(lesson));
    heading.into_iter().chain(units.map(|unit| (Some(unit.into()), entry(study, unit)))).collect()
}

fn entry(study: &Study, unit: Unit) -> Phrase {
    let (number, title) = match unit {
        Unit::Lesson(at) => (study.course().lessons()[at].number, Phrase::plain(&study.course().lessons()[at].title)),
        Unit::Exercise(at) => {
            (None, Phrase::new(Tone::Faint, "code: ").then(Tone::Plain, &study.exercises()[at].exercise.title))
        }
    };
    let number = Phrase::new(Tone::Faint, format!("{:>2}", number.map(|it| it.to_string()).unwrap_or_default()));
    number.and(core_mark(study, [unit].into_iter())).and(title).and(study.mark(unit))
}

/// What stands between a number and its title.
fn core_mark(study: &Study, mut units: impl Iterator<Item = Unit>) -> Phrase {
    match study.core() {
        [] => Phrase::blank(1),
        core if units.any(|unit| core.contains(&unit)) => Phrase::new(Tone::Caution, format!(" {CORE_MARK} ")),
        _ => Phrase::blank(3),
    }
}
