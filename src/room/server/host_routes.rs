//! The host's private page.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};

use super::routes::{FormFields, page};
use super::shared::SharedRoom;
use crate::base::direction::Direction;
use crate::base::input::Word;
use crate::room::pages::{self, FormField, HostButton, HostPage};
use crate::room::state::{Door, HostCommand, Room, SeatNumber};

/// `None` if the link was replaced while the request waited for news.
pub(super) async fn get(shared: &SharedRoom, code: &str, fields: &FormFields) -> Option<Response> {
    fields.wait_for_news(shared, shared.changes()).await;
    shared.is_private_code(code).then(|| show(shared, StatusCode::OK))
}

pub(super) async fn post(shared: &SharedRoom, code: &str, fields: &FormFields) -> Response {
    let (Some(version), Some(command)) = (fields.number(FormField::On), command(fields)) else {
        return StatusCode::UNPROCESSABLE_ENTITY.into_response();
    };
    if shared.press(command, version).await {
        Redirect::to(code).into_response()
    } else {
        show(shared, StatusCode::CONFLICT)
    }
}

fn show(shared: &SharedRoom, status: StatusCode) -> Response {
    if shared.read(Room::has_ended) {
        return page(status, pages::message("The room has ended", "Your terminal says where the results are."));
    }
    // Read first, so that a change during the drawing is still news.
    let version = *shared.changes().borrow();
    let (elapsed, save_error, was_late) = (shared.elapsed(), shared.save_error(), status == StatusCode::CONFLICT);
    let save_error = save_error.as_deref();
    page(status, shared.read(|room| HostPage { room, version, elapsed, save_error, was_late }.html()))
}

fn command(fields: &FormFields) -> Option<HostCommand> {
    let seat = |field| fields.number(field).map(SeatNumber);
    let button = |name| {
        Some(match HostButton::named(name)? {
            HostButton::Next => HostCommand::Turn(Direction::Forward),
            HostButton::Back => HostCommand::Turn(Direction::Back),
            HostButton::VoteAgain => HostCommand::VoteAgain,
            HostButton::OpenDoor => HostCommand::SetDoor(Door::Open),
            HostButton::CloseDoor => HostCommand::SetDoor(Door::Closed),
        })
    };
    (fields.text(FormField::Do).and_then(button))
        .or_else(|| fields.number(FormField::Play).map(HostCommand::Play))
        .or_else(|| seat(FormField::Remove).map(HostCommand::Remove))
        .or_else(|| seat(FormField::Readmit).map(HostCommand::Readmit))
}
