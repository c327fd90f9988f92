//! The run that a step shows, and how much of it.

use super::change::Changes;
use crate::error::Result;
use crate::input::{Fields, Node, Word, words};
use crate::scenario::{Scenario, Sides, Span, Time};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Scene {
    pub scenarios: Sides<Scenario>,
    /// Where the playing starts.
    pub from: Cue,
    /// Nothing later may be seen.
    pub until: Cue,
    pub focus: Focus,
    /// Set when the ledger is to be seen as a reconciliation job with this window sees it.
    pub window: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cue {
    /// Before anything has happened.
    Start,
    /// After all that happens at this time.
    After(Time),
    End,
}

words! {
    /// What is shown of a run.
    pub(crate) enum Focus as "view" {
        Timelines = "timelines",
        /// Only what the client can see.
        ClientLog = "client-log",
        /// The timelines, and the client's retry loop.
        ClientCode = "client-code",
        /// The timelines, and the store's handler.
        StoreCode = "store-code",
    }
}

impl Scene {
    /// The names that say what to show, in any block that shows a run.
    pub(super) const NAMES: [&str; 4] = ["with", "versus", "until", "show"];

    /// All of one run.
    pub(crate) fn whole(scenario: Scenario, focus: Focus) -> Self {
        Self { scenarios: Sides::one(scenario), from: Cue::Start, until: Cue::End, focus, window: None }
    }

    pub(super) fn read_watch(table: &Node, scenario: &Scenario) -> Result<Self> {
        let fields = table.fields(&[&Self::NAMES[..], &["from"]].concat())?;
        let from = fields.parse("from", Cue::parse)?.unwrap_or(Cue::Start);
        let scene = Self { from, ..Self::read(&fields, scenario, Cue::End)? };
        if scene.from > scene.until {
            return Err(fields.require("from")?.error("`from` is later than `until`"));
        }
        Ok(scene)
    }

    pub(super) fn read(fields: &Fields, scenario: &Scenario, usual_end: Cue) -> Result<Self> {
        let a = Changes::vary(fields, "with", scenario)?.unwrap_or_else(|| scenario.clone());
        let b = Changes::vary(fields, "versus", &a)?;
        Ok(Self {
            scenarios: Sides { a, b },
            from: Cue::Start,
            until: fields.parse("until", Cue::parse)?.unwrap_or(usual_end),
            focus: fields.parse("show", Focus::parse)?.unwrap_or(Focus::Timelines),
            window: None,
        })
    }

    /// Only how it ends, with no playing.
    pub(crate) fn ended(self) -> Self {
        Self { from: Cue::End, until: Cue::End, ..self }
    }
}

impl Cue {
    fn parse(text: &str) -> Result<Self> {
        Span::parse_unbounded(text).map(|span| Self::After(Time::ZERO + span))
    }
}
