//! How to fix what a run showed, and which lesson teaches that.

use super::explain::Story;
use super::fault::DrillFault;
use super::judge::Finding;
use super::repeats::{Repeat, Risk};
use crate::base::text::shell::shell_word;
use crate::live::http::fields::Fields;
use crate::live::proxy::write::Write;

pub(super) struct Advice {
    pub text: String,
    pub lesson: &'static str,
}

impl Story<'_> {
    /// `None` if nothing is wrong.
    pub(super) fn advice(&self) -> Option<Advice> {
        let (text, lesson) = match self.finding {
            Finding::Safe { .. } => return None,
            Finding::Repeated(repeat) | Finding::TooMany(_, Some(repeat)) => {
                return Some(self.advice_on(repeat));
            }
            Finding::NotReached => ("Each run of the command must make the same writes.", "request-life"),
            Finding::TooMany(_, None) => (
                "The traffic shows no repeat that explains it. Check that the upstream does all of its work only once \
                 for each key, and that nothing else is writing.",
                "emails",
            ),
            Finding::Unexplained(_) => ("Make --count count only what must not happen twice.", "undo"),
            Finding::Outwaited => (
                "The drill can judge a timeout only if it happens. Give the client a shorter timeout, or raise \
                 --patience above it.",
                "how-long",
            ),
            Finding::Hung => (
                "Limit the number of attempts, and give each a timeout. If the command is only slow, raise --timeout.",
                "out-of-attempts",
            ),
            Finding::Crashed => ("The command should handle a failed request, and exit normally.", "what-to-retry"),
            Finding::Missing(_) if self.fault == Some(DrillFault::Stalled409) => (
                "A 409 says that an earlier attempt is still running, and that attempt can fail. Retry it, or report \
                 an error. If this upstream's 409 means that the work is done, add --skip stalled-409.",
                "race",
            ),
            Finding::Missing(_) if self.run.attempts().len() > 1 => (
                "When the attempts run out, pass the error on to the caller. Do not report success.",
                "out-of-attempts",
            ),
            Finding::Missing(_) | Finding::TooFew(_) => (
                "Only a success says that the work was done. After a timeout or a 5xx, retry with the same key or \
                 report an error. After a 400, pass the error on.",
                "what-to-retry",
            ),
            Finding::SharedKey(_) => (
                "Give each operation, and each step of it, a key of its own. If a test fixes the key, take it from \
                 RETRYLAB_OPERATION.",
                "step-keys",
            ),
            Finding::Undone(_) => (
                "A key replays its first reply, even after that write was taken back. Take a write back only when no \
                 retry will follow, or record that you did, and make the write again with a new key.",
                "undo",
            ),
            Finding::ChangedRetry(_) => (
                "Each request with one key must be the same, also when the whole job runs again. Save the request with \
                 its key, or leave out what changes, such as a timestamp.",
                "rerun",
            ),
            Finding::Altered(_) => {
                ("Build the request once, before the retry loop, and do not change it there.", "text-changed")
            }
            Finding::UndoneInDoubt(_) => (
                "A step that got no answer may have happened. Cancel it too, or find out what happened before you \
                 take the other steps back. If it is harmless, add --accept false-failure.",
                "undo-in-doubt",
            ),
            Finding::Denied(_) => (
                "If your user was told that, it is a false failure. After a lost reply or a 5xx, report that the \
                 outcome is unknown. If the words are about something else, keep them out of the test's output.",
                "out-of-attempts",
            ),
            Finding::Endless => (
                "Limit the attempts, and retry in only one layer. If it is meant to retry for ever, add --skip outage.",
                "layers",
            ),
            Finding::Emptied(_) => (
                "A generator, a file or a stream can be read only once. Make the body again for each attempt, or keep \
                 it as bytes.",
                "text-changed",
            ),
            Finding::GaveUp if self.run.struck().first().is_some_and(|it| it.key.is_none() && !it.is_idempotent()) => (
                "If the command is a test, its output may name the bug. This write has no key, so add one before you \
                 retry it. If the upstream takes none, look the write up, or add --accept gave-up.",
                "refund",
            ),
            Finding::GaveUp => (
                "If the command is a test, its output may name the bug. Otherwise, send the same request again after \
                 this failure. If it is meant to stop here, add --accept gave-up.",
                "what-to-retry",
            ),
        };
        Some(Advice { text: text.to_owned(), lesson })
    }

    fn advice_on(&self, Repeat { first, again, risk, .. }: Repeat) -> Advice {
        let is_rerun = !self.is_struck(first);
        let is_between = |read: &Write| (first.came..=again.came).contains(&read.came);
        let follows_failed_lookup = self.fault == Some(DrillFault::FailedLookup)
            && self.run.struck().iter().any(|it| it.is_read() && it.action.fault.is_some() && is_between(it));
        let (text, lesson) = match &again.key {
            _ if self.run.struck().is_empty() => (
                "Send the request once, or give it a key. If both are intended, give each a key of its own, or add \
                 --skip no-fault.",
                "same-title",
            ),
            Some(_) if risk == Risk::Unproven && matches!(self.finding, Finding::Repeated(_)) => (
                "The client kept its key, and the drill never assumes that an upstream honours one. Give a --count \
                 that rises for this write, or have the upstream repeat its first reply, with the id of what it stored.",
                "green-logs",
            ),
            Some(_) if first.has_key_of(again) => {
                ("The upstream does not honour this key. `retrylab grade-server` tests it.", "race")
            }
            _ if follows_failed_lookup && !is_rerun => (
                "A lookup that fails does not mean \"not found\". Retry the lookup, or report that the outcome is \
                 unknown. If the upstream takes an idempotency key, send the same one with each attempt.",
                "refund",
            ),
            Some(_) if is_rerun => (
                "A later failure made the command run this step again. Make the step's key from something that stays \
                 the same, such as the order's id.",
                "rerun",
            ),
            Some(_) if first.words != again.words => (
                "A request that got an error or no reply may still be stored. Until you know, send the same request \
                 with the same key. Send a different one only after the upstream has refused the first.",
                "what-to-retry",
            ),
            Some(_) => (
                "Make the key once, outside every loop that can repeat the call, and keep it after any error. An SDK \
                 makes a new key for each call unless it is given one.",
                "key-placement",
            ),
            None if first.operation.route != again.operation.route => {
                ("Make the id once, before the retry loop.", "key-placement")
            }
            None if first.is_replaced_by(again) => (
                "Repeating a PUT is safe only if its body stays the same. Make the body once, before the retry loop. If \
                 it comes from a read, do not read again: the first attempt may already have changed the value.",
                "late-put",
            ),
            None if is_rerun => (
                "A later failure made the command run this step again. Record each finished step, and skip it in a \
                 rerun. Or give the step a key, such as the order's id.",
                "rerun",
            ),
            None => (
                "Give the call an idempotency key, made once, before its retry loop. If the upstream takes none, do not \
                 retry while the outcome is unknown.",
                "green-logs",
            ),
        };
        let other = self.baseline.run.writes.iter().find(|write| write.kind == first.kind && again.key.is_none());
        let likely = other.and_then(|other| Fields::likely_key(&[&first.fields, &again.fields], &other.fields));
        let hint = likely.map(|place| format!(" If {place} is its key, add --key {}.", shell_word(&place.to_string())));
        Advice { text: format!("{text}{}", hint.unwrap_or_default()), lesson }
    }
}
