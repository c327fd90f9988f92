//! A plain sentence for every event, giving its cause.

mod client;
mod names;
mod program;
mod proxied;
mod store;
mod transport;
mod verdict;
mod workflow;

use super::beat::Beat;
use super::side::SideView;
use crate::base::text::clip;
use crate::engine::event::{Event, Kind, Origin, RequestId, TaskId};
use crate::engine::scenario::settings::Names;
use crate::engine::scenario::{Endpoint, Fault, Operation, OperationId, Settings, settings};
use crate::engine::trace::SentRequest;

/// What one side does in one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Narration {
    /// Whose step it is, as the timelines mark it. Often empty.
    pub tag: String,
    sentences: Vec<Sentence>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Sentence {
    importance: Importance,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Importance {
    /// Said only if there is nothing else to say.
    Aside,
    /// Left out when room is short.
    Context,
    Point,
}

impl Narration {
    pub(super) fn of_beat(side: &SideView, beat: &Beat) -> Self {
        let events = side.events_of(beat);
        let tag = events.clone().next().map(|event| side.tag(event)).unwrap_or_default();
        Self::new(side, beat.origin(), tag, events.map(|event| sentence(side, beat, event)).collect())
    }

    pub(super) fn verdict(side: &SideView) -> Self {
        Self::new(side, OperationId::FIRST.into(), String::new(), verdict::sentences(side))
    }

    /// "The store" is the service that `origin` calls.
    fn new(side: &SideView, origin: Origin, tag: String, mut sentences: Vec<Sentence>) -> Self {
        let (given, label) = (&side.scenario().settings.names, &side.trace().service(origin).label);
        let store = if *label == given.store { label.clone() } else { format!("{label} service") };
        let names = Names { store, ..given.clone() };
        for sentence in &mut sentences {
            sentence.text = names::put_in(&names, &sentence.text);
        }
        Self { tag, sentences }
    }

    pub(crate) fn full(&self) -> String {
        self.down_to(Importance::Context)
    }

    /// In full, after its tag.
    pub(crate) fn tagged(&self) -> String {
        self.after_tag(self.full())
    }

    pub(super) fn after_tag(&self, text: String) -> String {
        if self.tag.is_empty() { text } else { format!("{}: {text}", self.tag) }
    }

    pub(crate) fn brief(&self) -> String {
        self.down_to(Importance::Point)
    }

    fn down_to(&self, importance: Importance) -> String {
        let heaviest = self.sentences.iter().map(|sentence| sentence.importance).max();
        let kept = self.sentences.iter().filter(|sentence| Some(sentence.importance) >= heaviest.min(Some(importance)));
        kept.map(|sentence| sentence.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn sentence(side: &SideView, beat: &Beat, event: &Event) -> Sentence {
    let at = EventContext { side, beat, event };
    match event.kind {
        Kind::Client(call, event) => {
            program::sentence(at, call, event).unwrap_or_else(|| client::sentence(at, call, event))
        }
        Kind::Transport(request, event) => transport::sentence(at, request, event),
        Kind::Store(request, event) => store::sentence(at, request, event),
    }
}

/// An event with what surrounds it.
#[derive(Clone, Copy)]
struct EventContext<'a> {
    side: &'a SideView,
    beat: &'a Beat,
    event: &'a Event,
}

impl<'a> EventContext<'a> {
    fn settings(self) -> &'a Settings {
        &self.side.scenario().settings
    }

    fn operation(self) -> &'a Operation {
        self.side.trace().operation(self.event.operation)
    }

    fn endpoint(self) -> Endpoint {
        self.side.trace().endpoint(self.event.origin())
    }

    /// The settings of the service that the event is about.
    fn store(self) -> &'a settings::Store {
        &self.side.trace().service(self.event.origin()).store
    }

    fn request(self, request: RequestId) -> Option<&'a SentRequest> {
        self.side.request(self.event.operation, request)
    }

    fn fault(self, request: RequestId) -> Option<Fault> {
        self.side.fault(self.event.operation, request)
    }

    /// What happened to its operation before its beat, from the latest back.
    fn earlier(self) -> impl Iterator<Item = Kind> {
        self.side.before(self.beat).filter(move |it| it.operation == self.event.operation).map(|it| it.kind)
    }

    /// The name of the key that the store sees on a request.
    fn key(self, request: RequestId) -> String {
        let key = self.request(request).and_then(|request| request.message.key());
        key.map_or_else(|| "the key".to_owned(), |key| self.side.key_name(key))
    }

    fn task_name(self, id: TaskId) -> String {
        self.side.task_name(self.event.origin(), id)
    }

    fn title(self) -> String {
        format!("“{}”", clip(&self.operation().title, 32))
    }

    fn record(self) -> String {
        match clip(&self.operation().record, 16) {
            _ if self.tool().is_some() => "the record".to_owned(),
            name if name.starts_with(char::is_alphabetic) => format!("“{name}”"),
            number => format!("record {number}"),
        }
    }

    fn tool(self) -> Option<String> {
        self.side.tool(self.event.operation).map(|_| self.title())
    }

    fn beat_has(self, test: impl Fn(Kind) -> bool) -> bool {
        self.side.events_of(self.beat).any(|event| test(event.kind))
    }
}

fn point(text: impl Into<String>) -> Sentence {
    Sentence { importance: Importance::Point, text: text.into() }
}

fn context(text: impl Into<String>) -> Sentence {
    Sentence { importance: Importance::Context, text: text.into() }
}

fn aside(text: impl Into<String>) -> Sentence {
    Sentence { importance: Importance::Aside, text: text.into() }
}
