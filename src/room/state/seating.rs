//! Who is in the room: joining, changing a name, and coming back after being removed.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Denial, Event, Room};
use crate::base::input::words;
use crate::base::text::escape;

pub(crate) const MAX_SEATS: usize = 500;
/// In characters.
pub(crate) const MAX_NAME_LENGTH: usize = 40;

/// The secret by which a browser is recognised.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SeatToken(pub String);

/// Counts from 1, in the order of joining.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct SeatNumber(pub usize);

/// One participant's place in the room.
#[derive(Clone, Debug)]
pub(crate) struct Seat {
    pub number: SeatNumber,
    /// Safe to show, and empty if none was given.
    pub name: String,
    pub is_removed: bool,
}

words! {
    /// Whether people may join. Whoever has a seat can always come back to it.
    #[derive(Default)]
    pub(crate) enum Door as "door" {
        #[default]
        Open = "open",
        Closed = "closed",
    }
}

/// Every seat that has been given out.
#[derive(Default)]
pub(crate) struct Seating {
    seats: Vec<Seat>,
    numbers: BTreeMap<SeatToken, SeatNumber>,
    pub(super) door: Door,
}

impl Room {
    /// Joining again with the same token changes nothing, so a phone can safely retry.
    pub(crate) fn join(&mut self, token: &SeatToken, name: &str) -> Result<(), Denial> {
        if self.seating.find(token).is_some() {
            return self.seating.find_present(token).map(drop);
        }
        self.check_admission()?;
        self.record(Event::Joined { token: token.clone(), name: tidy(name)? });
        Ok(())
    }

    /// Gives someone who was removed their seat and their answers back, if a newcomer could join.
    pub(crate) fn rejoin(&mut self, token: &SeatToken, name: &str) -> Result<(), Denial> {
        let &Seat { number, is_removed, .. } = self.seating.find(token).ok_or(Denial::NoSeat)?;
        if is_removed {
            self.check_admission().and(tidy(name))?;
            self.change_seating(Event::Readmitted { seat: number });
        }
        self.rename(token, name)
    }

    pub(crate) fn rename(&mut self, token: &SeatToken, name: &str) -> Result<(), Denial> {
        let (seat, name) = (self.seating.find_present(token)?, tidy(name)?);
        if seat.name != name {
            self.record(Event::Renamed { seat: seat.number, name });
        }
        Ok(())
    }

    fn check_admission(&self) -> Result<(), Denial> {
        match self.seating.door {
            _ if self.has_ended => Err(Denial::Ended),
            Door::Closed => Err(Denial::DoorClosed),
            Door::Open if self.seating.is_full() => Err(Denial::Full),
            Door::Open => Ok(()),
        }
    }
}

fn tidy(name: &str) -> Result<String, Denial> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().count() > MAX_NAME_LENGTH { Err(Denial::LongName) } else { Ok(name) }
}

impl Seating {
    pub(crate) fn door(&self) -> Door {
        self.door
    }

    /// Those who have not been removed.
    pub(crate) fn present(&self) -> impl DoubleEndedIterator<Item = &Seat> {
        self.seats.iter().filter(|seat| !seat.is_removed)
    }

    pub(crate) fn all(&self) -> &[Seat] {
        &self.seats
    }

    pub(crate) fn find(&self, token: &SeatToken) -> Option<&Seat> {
        self.get(*self.numbers.get(token)?)
    }

    pub(crate) fn find_present(&self, token: &SeatToken) -> Result<&Seat, Denial> {
        self.find(token).filter(|seat| !seat.is_removed).ok_or(Denial::NoSeat)
    }

    pub(super) fn is_full(&self) -> bool {
        self.present().count() >= MAX_SEATS
    }

    pub(super) fn get(&self, number: SeatNumber) -> Option<&Seat> {
        self.seats.get(number.0.checked_sub(1)?)
    }

    pub(super) fn get_mut(&mut self, number: SeatNumber) -> Option<&mut Seat> {
        self.seats.get_mut(number.0.checked_sub(1)?)
    }

    pub(super) fn add(&mut self, token: SeatToken, name: &str) {
        let mut seat = Seat { number: SeatNumber(self.seats.len() + 1), name: String::new(), is_removed: false };
        seat.rename(name);
        self.numbers.insert(token, seat.number);
        self.seats.push(seat);
    }
}

impl Seat {
    pub(super) fn rename(&mut self, name: &str) {
        self.name = escape(name).into_owned();
    }
}

/// "Ana (seat 3)", since two people may give one name.
impl fmt::Display for Seat {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name.as_str() {
            "" => write!(formatter, "Seat {}", self.number.0),
            name => write!(formatter, "{name} (seat {})", self.number.0),
        }
    }
}
