//! The client's loop and the store's handler as Python, generated from the settings.

use super::side::SideView;
use crate::course::{Scene, SceneView};
use crate::event::{ClientEvent, Ending, Event, JournalNote, Kind, Message, Refusal, StoreEvent, TransportEvent};
use crate::phrase::{Phrase, Tone};
use crate::scenario::settings::{
    Backoff, Client, Email, Jitter, KeyPlacement, OnUnknown, Receipts, ReceiptsIn, Reword, Scope, Store, UnknownAs,
};
use crate::scenario::{Limit, Scenario, Settings, Side, Sides, Span, Told};
use crate::sim::possible_waits;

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
}

/// A line that events can point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spot {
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
        let (a, b) = (&sides.a.settings, &sides.get(Side::B).settings);
        if a.client == b.client && a.store != b.store { Self::Store } else { Self::Client }
    }
}

impl Listing {
    pub(crate) fn new(program: Program, settings: &Settings) -> Self {
        let mut listing = Self { program, ..Self::default() };
        match program {
            Program::Client => listing.client(&settings.client),
            Program::Store => listing.store(&settings.store),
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
            Program::Client => latest_first.find_map(client_spot),
            Program::Store => side.beats()[..beats].last().and_then(|beat| side.events_of(beat).find_map(store_spot)),
        }?;
        let spot = if spot == Spot::Sleep && self.lines.iter().all(|line| line.0 != Some(spot)) {
            Spot::Refused
        } else {
            spot
        };
        let line_of = |spot| self.lines.iter().position(|line| line.0 == Some(spot));
        line_of(spot).or_else(|| line_of(if self.program == Program::Client { Spot::GiveUp } else { Spot::Write }))
    }

    fn add(&mut self, depth: usize, spot: impl Into<Option<Spot>>, tone: Tone, text: impl AsRef<str>) {
        self.lines.push((spot.into(), Phrase::blank(2 * depth).then(tone, text)));
    }

    fn client(&mut self, client: &Client) {
        let key_line = |listing: &mut Self, depth, placements: &[KeyPlacement]| {
            let source = match client.key {
                KeyPlacement::None | KeyPlacement::PerAttempt | KeyPlacement::PerCall => "new_key()",
                KeyPlacement::PerOperation => "operation.saved_key",
                KeyPlacement::PerContent => "hash(title)",
                KeyPlacement::PerAccount => "KEY_MADE_AT_START_UP",
            };
            if placements.contains(&client.key) {
                listing.add(depth, None, Tone::OddKey, format!("key = {source}"));
            }
        };
        let reword_line = |listing: &mut Self, depth, when| {
            if client.reword == when {
                listing.add(depth, None, Tone::Caution, "title = reword(title)");
            }
        };

        if client.journal {
            self.add(0, Spot::Journal, Tone::Plain, "if journal == CONFIRMED: return DONE");
            self.add(0, None, Tone::Plain, "in_doubt = journal == UNKNOWN");
        }
        reword_line(self, 0, Reword::PerCall);
        key_line(self, 0, &[KeyPlacement::PerCall, KeyPlacement::PerOperation, KeyPlacement::PerAccount]);
        self.add(0, None, Tone::Plain, format!("for attempt in range({}):", client.attempts));
        let only_if_untagged = if client.obey_tags { " and unsafe" } else { "" };
        let remedy = match client.on_unknown {
            OnUnknown::Retry if !client.obey_tags => None,
            OnUnknown::Retry | OnUnknown::Stop => Some((Spot::Stop, format!("if in_doubt{only_if_untagged}: break"))),
            OnUnknown::Lookup => Some((Spot::Reconcile, "if in_doubt and found(): return DONE".to_owned())),
            OnUnknown::Ask => Some((Spot::Reconcile, "if in_doubt and ask(): return DONE".to_owned())),
        };
        if let Some((spot, text)) = remedy {
            self.add(1, spot, Tone::Plain, text);
        }
        reword_line(self, 1, Reword::PerAttempt);
        key_line(self, 1, &[KeyPlacement::PerAttempt, KeyPlacement::PerContent]);
        if client.journal {
            self.add(1, None, Tone::Plain, "journal = UNKNOWN");
        }
        let arguments = if client.key == KeyPlacement::None { "title" } else { "key, title" };
        self.add(1, Spot::Send, Tone::Plain, format!("reply = send({arguments})"));
        if client.journal {
            self.add(1, None, Tone::Plain, "if reply.ok: journal = CONFIRMED");
        }
        self.add(1, Spot::Succeed, Tone::Plain, "if reply.ok: return DONE");
        self.add(1, Spot::Refused, Tone::Plain, "if not can_retry(reply): break");
        if client.backoff != Backoff::None || client.jitter == Jitter::Decorrelated {
            self.add(1, Spot::Sleep, Tone::Plain, format!("sleep({})", wait(client)));
        }
        let last = match client.unknown_as {
            UnknownAs::Unknown => "return UNKNOWN if in_doubt else FAILED",
            UnknownAs::Failed => "return FAILED",
        };
        self.add(0, Spot::GiveUp, Tone::Plain, last);
    }

    fn store(&mut self, store: &Store) {
        let email_line = |listing: &mut Self, depth, when| {
            let verb = if when == Email::Outbox { "outbox.add" } else { "send_email" };
            if store.email == when {
                let arguments = if store.email_key { "title, key" } else { "title" };
                listing.add(depth, Spot::Email, Tone::Caution, format!("{verb}({arguments})"));
            }
        };
        let table = if store.receipts_in == ReceiptsIn::Memory { "memory" } else { "receipts" };
        let slot = if store.scope == Scope::Account { "account, key" } else { "key" };
        let lasting = |name, limit| match limit {
            Limit::At(span) => format!(", {name}=\"{span}\""),
            Limit::Unlimited => String::new(),
        };
        let save = |what: &str| format!("save_receipt(key, {what}{})", lasting("ttl", store.ttl));

        if store.receipts != Receipts::None {
            self.add(0, Spot::Replay, Tone::Plain, format!("if saved := {table}[{slot}]:"));
            self.add(
                1,
                None,
                Tone::Plain,
                if store.compare { "return replay_or_422(saved, title)" } else { "return saved" },
            );
        }
        let depth = usize::from(store.receipts == Receipts::Atomic);
        match store.receipts {
            Receipts::None | Receipts::AfterWrite => {}
            Receipts::BeforeWrite => self.add(0, Spot::Claim, Tone::OddKey, save("SUCCESS")),
            Receipts::Claim => {
                let claim = format!("if not claim(key{}): return 409", lasting("lease", store.lease));
                self.add(0, Spot::Claim, Tone::OddKey, claim);
            }
            Receipts::Atomic => {
                self.add(0, None, Tone::OddKey, "with transaction():");
                self.add(1, Spot::Claim, Tone::OddKey, "if not claim(key): return 409");
            }
        }
        email_line(self, depth, Email::Inline);
        if store.fencing {
            self.add(depth, Spot::Check, Tone::Plain, "if is_stale(request): return 412");
        }
        self.add(depth, Spot::Write, Tone::Plain, "result = write(title)");
        email_line(self, depth, Email::Outbox);
        if store.receipts != Receipts::None {
            self.add(depth, None, Tone::OddKey, save("result"));
        }
        email_line(self, 0, Email::AfterWrite);
        self.add(0, Spot::Answer, Tone::Plain, "return result");
    }
}

/// In seconds, with `attempt` counted from 0.
fn wait(client: &Client) -> String {
    let [delay, most] = [client.delay, client.max_delay].map(|span| span.millis() / 1e3);
    let wait = match client.backoff {
        Backoff::None => "0".to_owned(),
        Backoff::Fixed => delay.to_string(),
        Backoff::Linear => format!("{delay} * (attempt + 1)"),
        Backoff::Exponential => format!("{delay} * 2**attempt"),
    };
    let capped = |wait| if reaches_cap(client) { format!("min({most}, {wait})") } else { wait };
    match client.jitter {
        Jitter::None => capped(wait),
        Jitter::Full => format!("random() * {}", capped(wait)),
        Jitter::Equal => format!("uniform(0.5, 1) * {}", capped(wait)),
        Jitter::Decorrelated => format!("last := {}", capped(format!("uniform({delay}, 3 * last)"))),
    }
}

fn reaches_cap(client: &Client) -> bool {
    let uncapped = Client { max_delay: client.max_delay * 2 + Span::from_micros(1), ..client.clone() };
    possible_waits(&uncapped).any(|wait| *wait.end() > client.max_delay)
}

fn client_spot(event: &Event) -> Option<Spot> {
    let Kind::Client(_, event) = event.kind else { return None };
    Some(match event {
        ClientEvent::JournalRead(JournalNote::Confirmed) | ClientEvent::Ended { ending: Ending::Confirmed, .. } => {
            Spot::Journal
        }
        ClientEvent::Sent { message: Message::Lookup, .. }
        | ClientEvent::Asking { .. }
        | ClientEvent::Ended { ending: Ending::Found, .. } => Spot::Reconcile,
        ClientEvent::Sent { .. } | ClientEvent::Reading | ClientEvent::Ended { ending: Ending::Crashed, .. } => {
            Spot::Send
        }
        ClientEvent::Waiting { .. } => Spot::Sleep,
        ClientEvent::Ended { told: Told::Done, .. } => Spot::Succeed,
        ClientEvent::Ended { ending: Ending::Stopped | Ending::Blocked, .. } => Spot::Stop,
        ClientEvent::Ended { ending: Ending::NotRetried, .. } => Spot::Refused,
        ClientEvent::Ended { .. } => Spot::GiveUp,
        _ => return None,
    })
}

fn store_spot(event: &Event) -> Option<Spot> {
    match event.kind {
        Kind::Store(_, StoreEvent::Replayed { .. } | StoreEvent::Refused(Refusal::OtherText)) => Some(Spot::Replay),
        Kind::Store(_, StoreEvent::Began { .. } | StoreEvent::Refused(Refusal::Claimed)) => Some(Spot::Claim),
        Kind::Store(_, StoreEvent::Refused(Refusal::Fenced)) => Some(Spot::Check),
        Kind::Store(_, StoreEvent::Wrote { .. } | StoreEvent::Failed(_) | StoreEvent::Crashed(_)) => Some(Spot::Write),
        Kind::Store(_, StoreEvent::Emailed) => Some(Spot::Email),
        Kind::Transport(_, TransportEvent::ReplyLost) => Some(Spot::Answer),
        _ => None,
    }
}
