//! The few settings that the sandbox keeps at hand.

use crate::direction::Direction;
use crate::scenario::{Scenario, Setting, Sides};

/// After the settings that a scenario states, the ones that a learner most often wants.
const EVERYDAY: [&Setting; 6] = [
    Setting::CLIENT_ATTEMPTS,
    Setting::STORE_RECEIPTS,
    Setting::CLIENT_BACKOFF,
    Setting::CLIENT_JITTER,
    Setting::CLIENT_RETRY_ON,
    Setting::FAULTS_LOSE_REPLY,
];

/// Never empty.
pub(super) struct SettingList {
    listed: Vec<&'static Setting>,
    selected: usize,
}

impl SettingList {
    /// What sets the sides apart, then the key, then what the scenario states, then the everyday ones.
    pub(super) fn telling(sides: &Sides<Scenario>) -> Self {
        let differing = sides.b.iter().flat_map(|b| b.settings_changed_from(&sides.a)).map(|change| change.setting);
        let stated = Setting::all().filter(|setting| sides.a.is_given(setting));
        let mut list = Self { listed: Vec::new(), selected: 0 };
        for setting in differing.chain([Setting::CLIENT_KEY]).chain(stated).chain(EVERYDAY).filter(|it| !it.is_label())
        {
            list.select(setting);
        }
        Self { selected: 0, ..list }
    }

    pub(super) fn listed(&self) -> &[&'static Setting] {
        &self.listed
    }

    pub(super) fn selected(&self) -> &'static Setting {
        self.listed[self.selected]
    }

    /// A setting that is not listed joins the list.
    pub(super) fn select(&mut self, setting: &'static Setting) {
        self.selected = self.listed.iter().position(|listed| *listed == setting).unwrap_or(self.listed.len());
        if self.selected == self.listed.len() {
            self.listed.push(setting);
        }
    }

    pub(super) fn select_next(&mut self, direction: Direction) {
        self.selected = direction.round(self.selected, self.listed.len());
    }
}
