//! A scenario with its names turned into numbers, worked out once for any number of runs.

use std::collections::BTreeMap;

use crate::event::{Key, KeyNames};
use crate::scenario::settings::OnUnknown;
use crate::scenario::{OperationId, OperationKind, Scenario, Settings, Span, Time};
use crate::store::{Account, Record};

/// What is worked out from a scenario once, for all of its runs.
#[derive(Debug)]
pub(super) struct Plan {
    pub settings: Settings,
    /// The starts that the file times, in file order.
    pub timed_starts: Vec<(Time, OperationId)>,
    pub existing_records: Vec<Record>,
    pub given_keys: usize,
    pub empty_key: Option<Key>,
    /// The most requests that the proxies together make of one attempt.
    pub proxy_tries: u64,
    entries: Vec<EntryPlan>,
    operations: Vec<Planned>,
}

/// What the operations of one `[[operations]]` entry have in common.
#[derive(Debug)]
pub(super) struct EntryPlan {
    pub kind: OperationKind,
    pub record: Record,
    pub account: Account,
    /// Equal for entries that say the same thing.
    pub text: u32,
    pub key: Option<Key>,
    pub takes_key: bool,
    pub has_valid_title: bool,
    pub attempts: u32,
    pub on_unknown: OnUnknown,
    pub again: Vec<Span>,
}

#[derive(Clone, Copy, Debug)]
struct Planned {
    entry: u32,
    is_timed: bool,
}

impl Plan {
    pub(crate) fn new(scenario: &Scenario) -> Self {
        let settings = &scenario.settings;
        let names = KeyNames::of(scenario);
        let given_key =
            |name: &str| names.given().binary_search_by(|given| given.as_str().cmp(name)).ok().map(Key::at_index);
        let (mut records, mut accounts, mut texts) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let mut plan = Self {
            settings: settings.clone(),
            timed_starts: Vec::new(),
            existing_records: scenario
                .initial_records()
                .into_iter()
                .map(|name| Record(number(&mut records, name)))
                .collect(),
            given_keys: names.given().len(),
            empty_key: given_key(""),
            proxy_tries: u64::from(settings.proxy.attempts).saturating_pow(settings.proxy.layers),
            entries: Vec::new(),
            operations: Vec::with_capacity(scenario.operation_count()),
        };
        for operation in &scenario.operations {
            for nth in 0..u64::from(operation.count) {
                let start = match operation.every {
                    Some(every) => Some(operation.at.unwrap_or_default() + every * nth),
                    None if plan.operations.is_empty() => Some(operation.at.unwrap_or_default()),
                    None => operation.at.filter(|_| nth == 0),
                };
                let id = OperationId::at_index(plan.operations.len());
                plan.timed_starts.extend(start.map(|start| (Time::ZERO + start, id)));
                plan.operations.push(Planned { entry: plan.entries.len() as u32, is_timed: start.is_some() });
            }
            let record = Record(number(&mut records, operation.record.as_str()));
            let named_record = (operation.kind != OperationKind::Create).then_some(record.0);
            plan.entries.push(EntryPlan {
                kind: operation.kind,
                record,
                account: Account(number(&mut accounts, &operation.account)),
                text: number(&mut texts, (operation.kind, named_record, &operation.title)),
                key: operation.key.as_deref().and_then(given_key),
                takes_key: operation.takes_key(),
                has_valid_title: operation.has_valid_title(),
                attempts: operation.attempts(&settings.client),
                on_unknown: operation.on_unknown(&settings.client),
                again: operation.again.clone(),
            });
        }
        plan
    }

    pub(crate) fn operation_count(&self) -> usize {
        self.operations.len()
    }

    /// There are no more accounts, or texts, than this.
    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn entry(&self, operation: OperationId) -> &EntryPlan {
        &self.entries[self.operations[operation.index()].entry as usize]
    }

    /// The operation that waits for this one to end.
    pub(crate) fn follower(&self, operation: OperationId) -> Option<OperationId> {
        let next = operation.index() + 1;
        self.operations.get(next).filter(|planned| !planned.is_timed).map(|_| OperationId::at_index(next))
    }
}

/// Numbers names from 0, in order of first sight.
fn number<T: Ord>(seen: &mut BTreeMap<T, u32>, name: T) -> u32 {
    let next = seen.len() as u32;
    *seen.entry(name).or_insert(next)
}
