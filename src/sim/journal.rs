//! The client's durable note about one operation.

use crate::event::{JournalNote, TaskId};
use crate::scenario::Time;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Journal {
    state: State,
    expires: Time,
    /// Tells one UNKNOWN from the next, so that a call cannot withdraw from a note it never wrote.
    edition: u32,
}

#[derive(Clone, Copy, Debug, Default)]
enum State {
    #[default]
    Absent,
    Unknown {
        writers: u32,
    },
    Confirmed(Option<TaskId>),
}

/// A call's share in an UNKNOWN note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Share(u32);

impl Journal {
    pub(crate) fn read(&self, now: Time) -> (JournalNote, Option<TaskId>) {
        match self.live(now) {
            State::Absent => (JournalNote::Absent, None),
            State::Unknown { .. } => (JournalNote::Unknown, None),
            State::Confirmed(id) => (JournalNote::Confirmed, id),
        }
    }

    /// Notes UNKNOWN, unless the operation is confirmed, and says whether it did.
    pub(crate) fn note_unknown(&mut self, share: &mut Option<Share>, now: Time, expires: Time) -> bool {
        let writers = match self.live(now) {
            State::Confirmed(_) => return false,
            State::Unknown { writers } => writers,
            State::Absent => {
                self.edition += 1;
                0
            }
        };
        let joins = share.replace(Share(self.edition)) != Some(Share(self.edition));
        self.state = State::Unknown { writers: writers + u32::from(joins) };
        self.expires = expires;
        true
    }

    pub(crate) fn confirm(&mut self, id: Option<TaskId>, expires: Time) {
        self.state = State::Confirmed(id);
        self.expires = expires;
    }

    /// Gives up a share, and says whether that removed the note.
    pub(crate) fn withdraw(&mut self, share: Share, now: Time) -> bool {
        let (State::Unknown { writers }, true) = (self.live(now), share == Share(self.edition)) else {
            return false;
        };
        self.state = if writers == 1 { State::Absent } else { State::Unknown { writers: writers - 1 } };
        writers == 1
    }

    fn live(&self, now: Time) -> State {
        if self.expires.has_passed(now) { State::Absent } else { self.state }
    }
}
