//! The client's code and each store's handler as Python, generated from the settings, or else the user's own program.

mod client;
mod file;
mod own;
mod store;
#[cfg(test)]
#[cfg(feature = "cli")]
mod tests;
mod workflow;

pub(crate) use file::{javascript_starter, python_file};

use super::side::SideView;
use crate::base::text::phrase::{Phrase, Tone};
use crate::course::{Scene, SceneView};
use crate::engine::event::Kind;
use crate::engine::scenario::{Name, Part, Scenario, Service, Side, Sides};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Program {
    #[default]
    Client,
    Store,
}

/// A program as lines of code.
#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    lines: Vec<(Option<Spot>, Phrase)>,
    program: Program,
    /// The depth of the function whose lines are being added.
    indent: usize,
}

/// A line that events can point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spot {
    Checkpoint,
    Part(Part),
    TurnBack,
    RolledBack,
    Finish,
    Breaker,
    Drop,
    Journal,
    Reconcile,
    Send,
    Succeed,
    Refused,
    Stop,
    Sleep,
    GiveUp,
    Check,
    Replay,
    Claim,
    Write,
    Email,
    Answer,
}

impl Program {
    /// The one that a lesson's scene asks for, if any.
    pub(crate) fn of(scene: &Scene) -> Option<Self> {
        match scene.view {
            SceneView::ClientCode => Some(Self::Client),
            SceneView::StoreCode => Some(Self::Store),
            SceneView::Timelines | SceneView::ClientLog => None,
        }
    }

    /// The one in which the sides differ.
    pub(crate) fn telling(sides: Sides<&Scenario>) -> Self {
        let (a, b) = (sides.a, *sides.get(Side::B));
        let stores = |scenario: &Scenario| scenario.services().into_iter().map(|service| service.store);
        let is_one_client = a.settings.client == b.settings.client && a.settings.workflow == b.settings.workflow;
        if a.program.is_none() && is_one_client && !stores(a).eq(stores(b)) { Self::Store } else { Self::Client }
    }

    /// The service whose handler is shown after `beats` beats: the last to have had a request.
    pub(crate) fn service(side: &SideView, beats: usize) -> &Service {
        let last = side.events_within(beats).rfind(|event| matches!(event.kind, Kind::Store(..)));
        last.map_or(&side.trace().services()[0], |event| side.trace().service(event.origin()))
    }
}

impl Listing {
    /// The store's program is that of the first service.
    pub(crate) fn new(program: Program, scenario: &Scenario) -> Self {
        Self::with_service(program, scenario, scenario.service_names()[0])
    }

    pub(crate) fn with_service(program: Program, scenario: &Scenario, service: Name) -> Self {
        let mut listing = Self { program, ..Self::default() };
        match program {
            Program::Client if let Some(own) = &scenario.program => listing.own(own),
            Program::Client => listing.client(scenario),
            Program::Store => listing.store(scenario, service),
        }
        listing
    }

    pub(crate) fn lines(&self) -> impl ExactSizeIterator<Item = &Phrase> {
        self.lines.iter().map(|(_, line)| line)
    }

    /// The line that is running after `beats` beats.
    pub(crate) fn running(&self, side: &SideView, beats: usize) -> Option<usize> {
        let mut latest_first = side.events_within(beats).rev();
        let spot = match self.program {
            Program::Client if side.scenario().program.is_some() => return own::running(side, beats),
            Program::Client if side.scenario().has_steps() => {
                latest_first.find_map(|event| workflow::spot(event, &side.scenario().settings))
            }
            Program::Client => latest_first.find_map(client::spot),
            Program::Store => side.beats()[..beats].last().and_then(|beat| side.events_of(beat).find_map(store::spot)),
        }?;
        let line_of = |spot| self.lines.iter().position(|line| line.0 == Some(spot));
        line_of(spot).or_else(|| line_of(if self.program == Program::Client { Spot::GiveUp } else { Spot::Write }))
    }

    /// The lines that compensate a workflow's steps, under the one that says when.
    pub(super) fn compensation(&self) -> impl Iterator<Item = usize> {
        let compensates = |line: &usize| match self.lines[*line].0 {
            Some(Spot::Part(part)) => part.is_undo(),
            spot => spot == Some(Spot::TurnBack),
        };
        (0..self.lines.len()).filter(compensates)
    }

    pub(super) fn insert(&mut self, position: usize, line: Phrase) {
        self.lines.insert(position, (None, line));
    }

    pub(super) fn remove(&mut self, position: usize) {
        self.lines.remove(position);
    }

    fn add(&mut self, depth: usize, spot: impl Into<Option<Spot>>, tone: Tone, text: impl AsRef<str>) {
        self.lines.push((spot.into(), Phrase::blank(2 * (self.indent + depth)).then(tone, text)));
    }
}
