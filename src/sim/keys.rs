//! Where a key is made decides how long it lives: that is all that a placement is.

use super::plan::{EntryPlan, Plan};
use crate::event::Key;
use crate::scenario::OperationId;
use crate::scenario::settings::{Client, KeyPlacement, Reword};

/// Which phrasing of its text a request carries. 0 is the file's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Wording(pub u32);

/// What a call holds in memory, and loses when it ends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Held {
    key: Option<Key>,
    wording: Wording,
    /// The attempt that made that wording.
    worded_in: Option<u32>,
}

/// Makes the client's keys, and keeps those that outlive a call.
#[derive(Debug, Default)]
pub(super) struct Keys {
    made: usize,
    wordings: u32,
    /// The keys that outlive a call: by operation, by text or by account.
    lasting: Vec<Option<Key>>,
}

impl Keys {
    pub(crate) fn reset(&mut self, plan: &Plan) {
        self.made = plan.given_keys;
        self.wordings = 0;
        self.lasting.clear();
        let owners = match plan.settings.client.key {
            KeyPlacement::PerOperation => plan.operation_count(),
            KeyPlacement::PerContent | KeyPlacement::PerAccount => plan.entry_count(),
            KeyPlacement::None | KeyPlacement::PerAttempt | KeyPlacement::PerCall => 0,
        };
        self.lasting.resize(owners, None);
    }

    /// The key for a call's next write. Keys are made on first use, so their names count up on screen.
    pub(crate) fn key(
        &mut self,
        client: &Client,
        operation: OperationId,
        entry: &EntryPlan,
        held: &mut Held,
    ) -> Option<Key> {
        let mut throwaway = None;
        let home = match (client.key, client.reword) {
            (KeyPlacement::None, _) => return None,
            (KeyPlacement::PerOperation, _) if entry.key.is_some() => return entry.key,
            (KeyPlacement::PerAttempt, _) | (KeyPlacement::PerContent, Reword::PerAttempt) => &mut throwaway,
            (KeyPlacement::PerCall, _) | (KeyPlacement::PerContent, Reword::PerCall) => &mut held.key,
            (KeyPlacement::PerOperation, _) => &mut self.lasting[operation.index()],
            (KeyPlacement::PerContent, Reword::Never) => &mut self.lasting[entry.text as usize],
            (KeyPlacement::PerAccount, _) => &mut self.lasting[entry.account.0 as usize],
        };
        Some(*home.get_or_insert_with(|| {
            self.made += 1;
            Key::at_index(self.made - 1)
        }))
    }

    pub(crate) fn wording(&mut self, reword: Reword, attempt: u32, held: &mut Held) -> Wording {
        let worded_in = reword.worded_in(attempt);
        if held.worded_in != worded_in {
            self.wordings += 1;
            (held.wording, held.worded_in) = (Wording(self.wordings), worded_in);
        }
        held.wording
    }
}
