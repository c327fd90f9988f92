//! The few words that stand for an event on a timeline. Those of the stores are in `store_notes`.

use crate::base::input::Word;
use crate::base::text::phrase::{FullAndBrief, Phrase, Tone, Wordings};
use crate::base::text::{WIDEST_TEXT, clip, width};
use crate::engine::event::{
    BreakerChange, ClientEvent, Cutoff, Ending, Finding, JournalNote, Kind, Message, RequestId, Sender, TransportEvent,
};
use crate::engine::scenario::{Part, Told};
use crate::engine::trace::{Fact, SentRequest};
use crate::view::beat::Beat;
use crate::view::side::{Perspective, SideView};
use crate::view::tone;

/// What a note says, in brief and in full.
pub(super) struct Words {
    tone: Tone,
    short: String,
    long: String,
    /// For a narrow lane, where `short` would be cut.
    narrow: String,
}

impl Words {
    pub(super) fn usual_width(&self) -> usize {
        width(&self.short)
    }

    /// After any tag that says whose they are, in full or in brief, while there is room for that.
    pub(super) fn tagged(self, tag: Option<FullAndBrief>) -> Wordings {
        let [long, short, narrow] = [self.long, self.short, self.narrow].map(|text| Phrase::new(self.tone, text));
        let Some(FullAndBrief { full, brief }) = tag else { return [long, short, narrow].into() };
        let after = |tag: String, words: &Phrase| Phrase::new(Tone::Faint, tag).and(words.clone());
        let [full, brief] = [full, brief].map(|tag| if tag.starts_with('#') { tag + " " } else { tag + ": " });
        [after(full.clone(), &long), after(full, &short), after(brief, &short), long, short, narrow].into()
    }
}

pub(super) fn words(tone: Tone, short: impl Into<String>, long: impl Into<String>) -> Option<Words> {
    let short = short.into();
    narrowed(tone, short.clone(), short, long.into())
}

pub(super) fn narrowed(tone: Tone, narrow: impl Into<String>, short: String, long: String) -> Option<Words> {
    Some(Words { tone, short, long, narrow: narrow.into() })
}

/// Whether a request says nothing that the arrow from the caller has not just said.
pub(super) fn is_plain_start(side: &SideView, beat: &Beat, request: RequestId) -> bool {
    let begins_call = side.events_of(beat).any(|event| matches!(event.kind, Kind::Client(_, ClientEvent::Called(_))));
    begins_call
        && request.part().is_none()
        && side.request(beat.operation, request).is_some_and(|request| !side.is_reworded(request))
}

pub(super) fn client(side: &SideView, beat: &Beat, part: Option<Part>, event: ClientEvent) -> Option<Words> {
    let is_log = side.perspective() == Perspective::Client;
    match event {
        ClientEvent::Program(event) => super::program_notes::program(side, part, event),
        ClientEvent::Ended { ending: Ending::Hung, .. } => words(Tone::Bad, "hangs", "waits for ever"),
        ClientEvent::JournalRead(JournalNote::Unknown) => words(Tone::Caution, "UNKNOWN", "journal: UNKNOWN"),
        ClientEvent::JournalRead(JournalNote::Confirmed) => words(Tone::Good, "CONFIRMED", "journal: CONFIRMED"),
        ClientEvent::Asking { .. } => words(Tone::Plain, "ask", "asks a person"),
        ClientEvent::Asked(Finding::Found(_)) => words(Tone::Plain, "found", "person: found"),
        ClientEvent::Asked(_) => words(Tone::Plain, "not found", "person: not found"),
        ClientEvent::Read { version: Some(version) } => {
            words(Tone::Plain, format!("read v{version}"), format!("reads version {version}"))
        }
        ClientEvent::Sent { request, message, .. } => {
            let request = side.request(beat.operation, request)?;
            let attempt = request.attempt;
            let what = match message {
                _ if request.is_hedge => return words(Tone::Caution, "hedge", format!("attempt {attempt}, hedge")),
                _ if let Some(part) = request.id.part() => return of_step(side, request, part),
                _ if !is_log && side.is_reworded(request) => {
                    return words(Tone::Caution, "new text", format!("attempt {attempt}, new text"));
                }
                Message::Lookup if is_log => " sends a lookup".to_owned(),
                Message::Write(Some(key)) if is_log && side.trace().endpoint(beat.origin()).takes_key() => {
                    format!(" sends {}", side.key_name(key))
                }
                _ => String::new(),
            };
            let tone = message.key().filter(|_| is_log).map_or(Tone::Plain, tone::of_key);
            words(tone, format!("try {attempt}{what}"), format!("attempt {attempt}{what}"))
        }
        ClientEvent::Heard { reply, .. } if is_log => {
            words(Tone::Plain, reply.status.to_string(), format!("receives {}", reply.status))
        }
        ClientEvent::PassedOver => {
            let name = side.scenario().part_name(part?);
            narrowed(Tone::Faint, "skip", format!("skip {name}"), format!("skips {name}"))
        }
        ClientEvent::StepEnded { ending: Ending::BreakerOpen, .. } => {
            words(Tone::Caution, "not sent", "breaker: not sent")
        }
        ClientEvent::Unsent { .. } => words(Tone::Caution, "refused", "connection refused"),
        ClientEvent::Reset { .. } => words(Tone::Caution, "reset", "connection reset"),
        ClientEvent::Breaker(BreakerChange::Opened) => words(Tone::Caution, "breaker", "breaker opens"),
        ClientEvent::Breaker(BreakerChange::Closed) => words(Tone::Good, "closes", "breaker closes"),
        ClientEvent::Ignored { .. } => words(Tone::Faint, "ignored", "too late: ignored"),
        ClientEvent::TimedOut(Cutoff::Timeout) => words(Tone::Caution, "timeout", "timeout"),
        ClientEvent::TimedOut(Cutoff::Deadline) => words(Tone::Caution, "deadline", "deadline"),
        ClientEvent::Ended { ending: Ending::Crashed, .. } => crash(side, beat),
        ClientEvent::Ended { ending: Ending::Stopped, told, .. } if side.tool(beat.operation).is_some() => {
            words(tone::of_told(told), "no retry", format!("no retry: {told}"))
        }
        ClientEvent::Ended { told, id, .. } => {
            // Its own title would tell it nothing.
            let is_own_title =
                |id| side.task_title(beat.origin(), id).is_some_and(|title| Some(title) == side.title(beat.operation));
            let id = id.filter(|id| told == Told::Done && !is_own_title(*id));
            let id = id.map(|id| format!(": {}", side.task_name(beat.origin(), id)));
            words(tone::of_told(told), told.name(), format!("reports {}{}", told.name(), id.unwrap_or_default()))
        }
        _ => None,
    }
}

/// A request that never left has no arrow, so the crash says which it was.
fn crash(side: &SideView, beat: &Beat) -> Option<Words> {
    let unsent = match side.before(beat).next().map(|event| (event.operation, event.kind)) {
        Some((operation, Kind::Transport(request, _))) if side.is_never_sent(operation, request) => request,
        _ => return words(Tone::Bad, "CRASH", "client crashes"),
    };
    let Some(part) = unsent.part() else { return words(Tone::Bad, "CRASH", "CRASH before sending") };
    let text = format!("CRASH before {}", side.scenario().part_name(part));
    narrowed(Tone::Bad, "CRASH", text.clone(), text)
}

/// A workflow's request goes by its step's name.
fn of_step(side: &SideView, request: &SentRequest, part: Part) -> Option<Words> {
    let (name, attempt) = (side.scenario().part_name(part), request.attempt);
    let tone = if part.is_undo() || side.is_reworded(request) { Tone::Caution } else { Tone::Plain };
    let mut long = if attempt == 1 { name.to_string() } else { format!("{name}, attempt {attempt}") };
    match request.client_key {
        Some(key) if side.perspective() == Perspective::Client => long += &format!(" sends {}", side.key_name(key)),
        _ if side.is_reworded(request) => long += ", new text",
        _ => {}
    }
    if attempt > 1 { narrowed(tone, "retry", format!("retry {name}"), long) } else { words(tone, name.as_str(), long) }
}

pub(super) fn transport(side: &SideView, beat: &Beat, event: TransportEvent) -> Option<Words> {
    let beat_has = |wanted| side.events_of(beat).any(|it| matches!(it.kind, Kind::Transport(_, it) if it == wanted));
    match event {
        // All that is seen of a real client is what it sends.
        TransportEvent::Departed { sender: Sender::Client, .. } if !side.knows(Fact::Client) => {
            let operation = side.trace().operation(beat.operation);
            // The end of "POST /v1/charges" tells calls apart.
            let name = operation.title.rsplit([' ', '/']).find(|word| word.starts_with(char::is_alphabetic));
            words(Tone::Plain, clip(name.unwrap_or(operation.kind.name()), 12), clip(&operation.title, WIDEST_TEXT))
        }
        TransportEvent::Departed { sender: Sender::Proxy, .. } if beat_has(TransportEvent::ProxyTimedOut) => {
            words(Tone::Caution, "retries", "timeout: retries")
        }
        TransportEvent::Departed { sender: Sender::Proxy, .. } => words(Tone::Caution, "retries", "retries"),
        TransportEvent::ProxyTimedOut if beat.events.len() == 1 => words(Tone::Caution, "timeout", "stops waiting"),
        // A real proxy has no lane of its own, so these are on the client's.
        TransportEvent::ProxyAbsorbed(_) if !side.knows(Fact::Writes) => {
            words(Tone::Faint, "hidden", "hidden by proxy")
        }
        TransportEvent::ProxyAnswered(status) => {
            words(Tone::Caution, status.to_string(), format!("{status} from proxy"))
        }
        TransportEvent::ProxyAbsorbed(_) => words(Tone::Faint, "hides it", "hides the reply"),
        TransportEvent::ProxyIgnored(_) => words(Tone::Caution, "drops it", "too late: drops it"),
        _ => None,
    }
}
