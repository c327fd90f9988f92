//! A participant's page: joining, following and answering.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};
use std::time::{Instant, SystemTime};

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use maud::Markup;
use uuid::Uuid;

use super::allowance::Allowance;
use super::routes::{FormFields, page, too_many};
use super::shared::SharedRoom;
use crate::base::input::Word;
use crate::course::Scene;
use crate::room::lock;
use crate::room::pages::{self, FormField, SeatButton, SeatPage};
use crate::room::state::{Ballot, Denial, PollId, Room, Round, SeatNumber, SeatToken, SeatView};

const PICTURES_KEPT: usize = 64;
const COOKIE: &str = "retrylab-seat=";
/// For a person's results, which the link must still show when the room no longer listens.
const KEEP_FOR_A_MONTH: &str = "private, max-age=2592000, immutable";

/// What the participants' requests share.
pub(super) struct Seats {
    shared: Arc<SharedRoom>,
    /// For each seat, so that it makes no difference how many share an address.
    allowances: Mutex<BTreeMap<SeatNumber, Allowance>>,
    /// The runs that were drawn last, since everyone asks for the same few.
    pictures: Mutex<VecDeque<(Scene, Markup)>>,
}

impl Seats {
    pub(super) fn new(shared: Arc<SharedRoom>) -> Self {
        Self { shared, allowances: Mutex::default(), pictures: Mutex::default() }
    }

    pub(super) async fn get(&self, code: &str, headers: &HeaderMap, fields: &FormFields) -> Response {
        let Some(token) = &token(headers) else { return welcome(None) };
        let seat = self.seat_of(token);
        if self.is_over_the_limit(seat) {
            return too_often();
        }
        // Only a seat, whose rate is limited, may keep a connection waiting.
        if seat.is_some() && fields.text(FormField::After).is_some() {
            fields.wait_for_news(&self.shared, self.shared.announcements()).await;
            // The last page is fetched from the link itself, so that the browser caches it under the link.
            if self.shared.read(Room::has_ended) {
                return Redirect::to(code).into_response();
            }
        }
        self.show(token, fields, None)
    }

    pub(super) fn post(&self, code: &str, headers: &HeaderMap, fields: &FormFields) -> Response {
        let Some(token) = &token(headers) else { return welcome(Some(Denial::NoCookie)) };
        let seat = self.seat_of(token);
        if self.is_over_the_limit(seat) {
            return too_often();
        }
        let button = fields.text(FormField::Do).and_then(SeatButton::named);
        let done = match (fields.text(FormField::Name), button) {
            (Some(name), None) => self.shared.update(|room| room.join(token, name)),
            (Some(name), Some(SeatButton::Rejoin)) => self.shared.update(|room| room.rejoin(token, name)),
            (Some(name), Some(SeatButton::Rename)) => self.shared.update(|room| room.rename(token, name)),
            (None, _) => self.vote(token, fields),
        };
        // A late form is no reason to keep someone's results out of their browser's cache.
        if done.is_ok() || seat.is_some() && self.shared.read(Room::has_ended) {
            return (cookie(token), Redirect::to(code)).into_response();
        }
        self.show(token, fields, done.err())
    }

    fn vote(&self, token: &SeatToken, fields: &FormFields) -> Result<(), Denial> {
        let round = round(fields).ok_or(Denial::NoSuchAnswer)?;
        let step = self.shared.read(|room| {
            room.seating().find_present(token)?;
            room.step_of(round.poll).ok_or(Denial::VoteClosed)
        })?;
        let ballot = Ballot::read(&step, &entry(fields))?;
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        self.shared.update(|room| room.vote(token, round, ballot, &time))
    }

    /// With whatever `fields` hold of an answer that has not been sent.
    fn show(&self, token: &SeatToken, fields: &FormFields, denial: Option<Denial>) -> Response {
        let picture = &|scene: &Scene| self.picture(scene);
        let seen = self.shared.read(|room| Some(SeatPage::of(room, room.seating().find(token)?, picture)));
        let Some(mut seen) = seen else {
            return page(status(denial), pages::joining(fields.text(FormField::Name).unwrap_or_default(), denial));
        };
        seen.denial = denial;
        match &seen.view {
            SeatView::Asked { round: asked, .. } if round(fields) == Some(*asked) => seen.draft = Some(entry(fields)),
            SeatView::Ended(_) => {
                return ([(header::CACHE_CONTROL, KEEP_FOR_A_MONTH)], page(StatusCode::OK, seen.html()))
                    .into_response();
            }
            _ => {}
        }
        page(status(denial), seen.html())
    }

    fn picture(&self, scene: &Scene) -> Markup {
        let mut pictures = lock(&self.pictures);
        if let Some((_, known)) = pictures.iter().find(|(drawn, _)| drawn == scene) {
            return known.clone();
        }
        let picture = pages::still_run(scene);
        pictures.truncate(PICTURES_KEPT - 1);
        pictures.push_front((scene.clone(), picture.clone()));
        picture
    }

    fn seat_of(&self, token: &SeatToken) -> Option<SeatNumber> {
        self.shared.read(|room| room.seating().find(token).map(|seat| seat.number))
    }

    /// Counts the request against its seat, if it has one.
    fn is_over_the_limit(&self, seat: Option<SeatNumber>) -> bool {
        seat.is_some_and(|seat| !lock(&self.allowances).entry(seat).or_default().spend(Instant::now()))
    }
}

fn too_often() -> Response {
    too_many("This seat has sent too many requests. Wait for a second.")
}

fn token(headers: &HeaderMap) -> Option<SeatToken> {
    let lines = headers.get_all(header::COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
    let own = |cookie: &str| Uuid::try_parse(cookie.trim().strip_prefix(COOKIE)?).ok();
    lines.filter_map(|line| line.split(';').find_map(own)).next().map(token_of)
}

/// In 32 hexadecimal digits, as a room's record has it.
fn token_of(bits: Uuid) -> SeatToken {
    SeatToken(bits.simple().to_string())
}

/// It lasts for a month, so that a room can be resumed on another day.
fn cookie(SeatToken(token): &SeatToken) -> [(header::HeaderName, String); 1] {
    [(header::SET_COOKIE, format!("{COOKIE}{token}; Max-Age=2592000; HttpOnly; SameSite=Lax"))]
}

/// The token is given out before the seat, so that joining is safe to retry: it is an idempotency key.
fn welcome(denial: Option<Denial>) -> Response {
    (cookie(&token_of(Uuid::new_v4())), page(status(denial), pages::joining("", denial))).into_response()
}

fn round(fields: &FormFields) -> Option<Round> {
    Some(Round { poll: PollId(fields.number(FormField::Poll)?), number: fields.number(FormField::Round).unwrap_or(1) })
}

/// The form's answer, as [`Ballot::read`] takes it.
fn entry(fields: &FormFields) -> String {
    let dials = (0..).map_while(|position| fields.text(format!("dial-{position}")));
    let typed = [FormField::Answer, FormField::Move].into_iter().filter_map(|field| fields.text(field));
    typed.chain(dials).collect::<Vec<_>>().join(" ")
}

fn status(denial: Option<Denial>) -> StatusCode {
    match denial {
        None => StatusCode::OK,
        Some(Denial::Full | Denial::DoorClosed | Denial::NoSeat | Denial::NoCookie) => StatusCode::FORBIDDEN,
        Some(Denial::VoteClosed | Denial::AlreadyAnswered | Denial::Ended) => StatusCode::CONFLICT,
        Some(Denial::LongName | Denial::NoSuchAnswer | Denial::NotANumber) => StatusCode::UNPROCESSABLE_ENTITY,
    }
}
