//! All that one participant may see of a step. Their page takes the step only from this, so no answer shows early.

use std::sync::Arc;

use super::{Answer, GradedBallot, PollState, Room, RoomSlide, Round, Seat, SeatReport};
use crate::course::{Page, Step};

/// What a seat is shown at some moment.
pub(crate) enum SeatView {
    /// The host has not begun, or is choosing a lesson.
    Waiting,
    /// The projector's page, when there is nothing of the seat's own to show.
    Following(Box<Page>),
    Asked {
        round: Round,
        step: Arc<Step>,
        /// From an earlier round. It counts unless the seat sends another.
        kept: Option<Answer>,
    },
    /// The answer is in, and its reply is not yet due.
    Answered(Arc<Step>, Answer),
    /// The vote closed without an answer from this seat.
    Missed(Arc<Step>),
    Replied(Box<GradedBallot>),
    Finished(SeatReport),
    Ended(SeatReport),
    Removed,
}

impl Room {
    pub(crate) fn view_from(&self, &Seat { number: seat, is_removed, .. }: &Seat) -> SeatView {
        let projected = match &self.projected {
            _ if self.has_ended => return SeatView::Ended(self.report_for(seat)),
            _ if is_removed => return SeatView::Removed,
            _ if matches!(self.slide, Some(RoomSlide::Summary { .. })) => {
                return SeatView::Finished(self.report_for(seat));
            }
            Some(projected) if self.has_begun() => projected,
            _ => return SeatView::Waiting,
        };
        let following = || SeatView::Following(Box::new(projected.page.clone()));
        let Some(poll) = self.poll() else { return following() };
        let (round, step, latest) = (poll.round(), Arc::clone(&projected.step), poll.answers_of(seat).next_back());
        match (poll.state(), latest) {
            (PollState::Open, _) if poll.answer_in(round.number, seat).is_none() => {
                SeatView::Asked { round, step, kept: latest.map(|own| own.answer.clone()) }
            }
            (PollState::Revealed, Some(own)) => match &own.ballot {
                Some(ballot) if ballot.has_reply() => SeatView::Replied(Box::new(ballot.clone())),
                Some(_) => SeatView::Answered(step, own.answer.clone()),
                None => following(),
            },
            (PollState::Revealed, None) => following(),
            (_, Some(own)) => SeatView::Answered(step, own.answer.clone()),
            (_, None) => SeatView::Missed(step),
        }
    }
}
