//! A participant's page.

use std::sync::Arc;

use maud::{Markup, html};

use super::ballot_paper::BallotPaper;
use super::still::code;
use super::{FormField, Updates, alert, document, heading, last_document, name_field};
use crate::base::input::words;
use crate::base::text::counted;
use crate::base::text::phrase::Phrase;
use crate::course::{Feedback, Mood, Page, Prose, Scene, Step, Turn};
use crate::render::html::board::board;
use crate::render::html::lesson::feedback;
use crate::render::markup::text::{plain, prose};
use crate::room::state::{Denial, QuizScore, Room, Seat, SeatReport, SeatView};

words! {
    /// What a name is sent for, when it is not to take a new seat.
    pub(crate) enum SeatButton as "button" {
        Rename = "rename",
        Rejoin = "rejoin",
    }
}

/// All that goes into one participant's page.
pub(crate) struct SeatPage<'a> {
    seat: Seat,
    pub view: SeatView,
    /// What they have filled in and not yet sent.
    pub draft: Option<String>,
    pub denial: Option<Denial>,
    lesson: Option<String>,
    score: QuizScore,
    version: u64,
    /// Gives [`super::still_run`], which it may have cached.
    picture: &'a dyn Fn(&Scene) -> Markup,
}

impl<'a> SeatPage<'a> {
    /// This is quick. The slow part, [`Self::html`], does not need the room.
    pub(crate) fn of(room: &Room, seat: &Seat, picture: &'a dyn Fn(&Scene) -> Markup) -> Self {
        let SeatReport { lessons, exam, .. } = room.report_for(seat.number);
        let projected = room.projected().filter(|_| room.has_begun() && !room.has_ended());
        Self {
            seat: seat.clone(),
            view: room.view_from(seat),
            draft: None,
            denial: None,
            lesson: projected.map(|projected| projected.lesson.name()),
            score: [lessons, exam].into_iter().sum(),
            version: room.version().public,
            picture,
        }
    }

    pub(crate) fn html(&self) -> Markup {
        let (place, body) = match &self.view {
            SeatView::Waiting => ("waiting".to_owned(), waiting()),
            SeatView::Following(page) => (format!("following {}", page.heading), self.to_read(page)),
            SeatView::Asked { round, step, kept } => {
                let (kept, draft, picture) = (kept.as_ref(), self.draft.as_deref(), self.picture);
                let paper = BallotPaper { round: *round, step, kept, draft, picture };
                (format!("poll {} round {}", round.poll.0, round.number), paper.html())
            }
            SeatView::Answered(step, answer) => {
                (format!("answered {}", step.id), self.held(step, "Your answer is in:", &answer.wording))
            }
            SeatView::Missed(step) => (
                format!("missed {}", step.id),
                self.held(step, "The vote is closed.", "Try to predict the answer anyway."),
            ),
            SeatView::Replied(own) => (format!("replied {}", own.ballot.step().id), self.to_read(&own.reply())),
            SeatView::Finished(own) => ("finished".to_owned(), html! { (heading("Your results")) (report(own)) }),
            SeatView::Removed => ("removed".to_owned(), self.removed()),
            SeatView::Ended(own) => return last_document(&html! { (self.top()) (ended(own)) }),
        };
        let QuizScore { right, answered } = self.score;
        let score = (answered > 0).then(|| format!("Your score so far: {right} of {answered} right."));
        let can_rename = !matches!(self.view, SeatView::Asked { .. } | SeatView::Removed);
        let body = html! { (self.top()) (body) @if can_rename { (self.renaming()) } };
        document(&Updates { version: Some(self.version), place, score }, &body)
    }

    fn top(&self) -> Markup {
        html! {
            p.place {
                span { (plain(self.lesson.as_deref().unwrap_or("retrylab"))) }
                span.faint.seat { bdi { (self.seat) } }
            }
            (alert(self.denial))
        }
    }

    fn to_read(&self, page: &Page) -> Markup {
        html! {
            (heading(&page.heading))
            div { @if let Some(word) = &page.feedback { (feedback(word, 0)) } (prose(&page.prose)) }
            div {
                @if let Some(workers) = &page.board { (board(workers, &[])) }
                @if let Some(scene) = &page.scene { ((self.picture)(scene)) }
                (code(page))
            }
        }
    }

    /// The question as it was posed, to think about until its answer is shown.
    fn held(&self, step: &Arc<Step>, word: &str, detail: &str) -> Markup {
        let posed = Turn::new(step).page();
        let feedback = Feedback { mood: Mood::Neutral, word: word.to_owned(), detail: Phrase::plain(detail) };
        let prose = Prose::of([Phrase::plain("Now watch the screen.")]).then(&posed.prose);
        self.to_read(&Page { feedback: Some(feedback), prose, ..posed })
    }

    fn renaming(&self) -> Markup {
        html! { details { summary { "Change your name" } (self.name_form(SeatButton::Rename, "Save")) } }
    }

    fn removed(&self) -> Markup {
        html! {
            (heading("The host removed you"))
            p { "If that was a mistake, join again. You will get your seat and your answers back." }
            (self.name_form(SeatButton::Rejoin, "Join again"))
        }
    }

    fn name_form(&self, button: SeatButton, label: &str) -> Markup {
        html! {
            form method="post" { input type="hidden" name=(FormField::Do) value=(button); (name_field(&self.seat.name, label)) }
        }
    }
}

fn waiting() -> Markup {
    html! { (heading("You have joined")) p { "Keep this page open. It follows the screen, and each question will appear here." } }
}

fn ended(own: &SeatReport) -> Markup {
    html! { (heading("The room has ended")) p { "Thank you for taking part. These are your results." } (report(own)) }
}

fn report(SeatReport { lessons, exam, to_revisit, unscored }: &SeatReport) -> Markup {
    html! {
        .report {
            @for (part, score) in [("In the lessons", lessons), ("In the exam", exam)] {
                @if score.answered > 0 {
                    p.count.accent { span.name { (part) } strong { (score.right) " of " (score.answered) " right" } }
                }
            }
            p {
                @match (lessons.answered + exam.answered, unscored) {
                    (0, 0) => "You gave no answers.",
                    (_, 0) => "Your first answer to each question counts.",
                    _ => { "Your first answer to each question counts. Not scored yet: " (counted(unscored, "answer")) "." }
                }
            }
            @if !to_revisit.is_empty() {
                h2 { "Lessons to review" }
                ul.revisit { @for lesson in to_revisit { li { (plain(lesson)) } } }
            }
            p { "To continue by yourself, run " code { "retrylab learn" } "." }
        }
    }
}
