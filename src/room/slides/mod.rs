//! The slides that a room adds to a presentation, and the line along their foot.

mod invitation;
mod qr;
mod spread;
mod summary;

use ratatui::layout::Constraint::Fill;
use ratatui::layout::{Layout, Margin, Rect};

pub(crate) use self::invitation::{Invitation, LinkSlide};
pub(crate) use self::qr::Link;
use crate::base::text::phrase::{Phrase, Tone};
use crate::base::text::width;
use crate::render::screen::bars::{Footer, Header, Hint};
use crate::render::screen::canvas::{Canvas, Click, cells, header_body_footer};
use crate::room::state::{PollState, QuizScore, Room, RoomSlide};

const WIDEST: u16 = 100;
/// What the footer keeps for the next press, however long the link is.
const MIN_HINTS_WIDTH: usize = 21;

/// All that is drawn of a room, over the lesson's own screen.
pub(crate) struct RoomScreen<'a> {
    pub room: &'a Room,
    pub invitation: &'a Invitation,
    /// Where the results are saved.
    pub folder: &'a str,
    /// Why they are not being saved.
    pub save_error: Option<&'a str>,
    pub hints: &'a [Hint],
}

impl RoomScreen<'_> {
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let [header, _, footer] = header_body_footer(canvas.area());
        match self.room.slide() {
            None => {}
            Some(RoomSlide::Invitation) => self.invitation.slide(self.room.seating()).draw(canvas),
            Some(RoomSlide::Spread { selected }) => spread::draw(canvas, self.room, selected),
            Some(RoomSlide::Summary { offers_exam }) => {
                summary::draw(canvas, self.room, self.save_error.is_none().then_some(self.folder), offers_exam);
            }
        }
        if let Some(save_error) = self.save_error {
            canvas.clear(header);
            canvas.put(header, 0, Phrase::new(Tone::Bad, format!(" Results are not being saved: {save_error}")));
        }
        self.draw_footer(canvas, footer);
    }

    /// It takes the place of the lesson's own, because a lesson needs every other line.
    fn draw_footer(&self, canvas: &mut Canvas, area: Rect) {
        canvas.clear(area);
        canvas.on_click(area, Click::Popup);
        let count = self.count().then(Tone::Plain, "  ");
        let link = self.invitation.short_link();
        // A link that is cut is no use, so a long one takes the room of the keys.
        let room = usize::from(area.width).saturating_sub(count.width() + 1);
        let link = if width(link) <= room { link } else { "j shows the link" };
        let corner = count.then(Tone::Code, link);
        let [keys, right] = Layout::horizontal([Fill(1), cells(corner.width() + 1)]).areas(area);
        if usize::from(keys.width) >= MIN_HINTS_WIDTH {
            let mut used = 0;
            let fits = |hint: &&Hint| {
                used += width(&hint.key) + hint.label.len() + 3;
                used <= usize::from(keys.width)
            };
            Footer(&self.hints[..self.hints.iter().take_while(fits).count()]).draw(canvas, keys);
        }
        canvas.put(right, 0, corner);
    }

    fn count(&self) -> Phrase {
        let present = self.room.seating().present().count();
        let is_summary = matches!(self.room.slide(), Some(RoomSlide::Summary { .. }));
        let poll = self.room.poll().filter(|_| !is_summary);
        let score = poll.filter(|poll| poll.state() == PollState::Revealed).map(|poll| poll.tally().score());
        match (poll, score) {
            (_, Some(QuizScore { right, answered: answered @ 1.. })) => {
                Phrase::strong(format!("{right} of {answered} right"))
            }
            (Some(poll), _) if poll.state() == PollState::Open || poll.has_votes() => {
                let answered = poll.answered();
                let tone = if answered == present && present > 0 { Tone::Good } else { Tone::Caution };
                Phrase::new(tone, format!("{answered} of {present} answered"))
            }
            _ => Phrase::new(Tone::Faint, format!("{present} here")),
        }
    }
}

/// Covers the screen with a title, and returns the space below it.
fn blank_slide(canvas: &mut Canvas, title: &str, status: Phrase) -> Rect {
    let [header, body, _] = header_body_footer(canvas.area());
    canvas.clear(canvas.area());
    canvas.on_click(canvas.area(), Click::Popup);
    Header { title: title.to_owned(), status: status.into() }.draw(canvas, header);
    body.inner(Margin::new(1 + body.width.saturating_sub(WIDEST) / 2, 0))
}

/// `part` of `whole` as a bar of at most `columns` cells. Anything but none shows.
fn bar(part: usize, whole: usize, columns: usize) -> String {
    "█".repeat((part * columns).div_ceil(whole.max(1)))
}
