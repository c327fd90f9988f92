//! What the traffic alone shows of a run: which writes were repeated, which are missing, and which are extra.

use std::collections::BTreeMap;

use crate::live::proxy::write::{Comparison, Id, Known, Reply, Write};

/// The statuses with which servers refuse a known key on a different request.
const KEY_MISMATCH: [u16; 3] = [400, 409, 422];

/// One time that an upstream received a write and did not refuse it.
#[derive(Clone, Copy, Debug)]
struct Delivery<'a> {
    write: &'a Write,
    reply: Option<&'a Reply>,
}

/// A write that reached the upstream more often than with no fault, and that the replies do not clear.
#[derive(Clone, Copy, Debug)]
pub(super) struct Repeat<'a> {
    pub risk: Risk<'a>,
    pub first: &'a Write,
    /// The same as `first`, if the network copied it.
    pub again: &'a Write,
    /// How many requests have this risk, with those two.
    pub copies: usize,
}

impl Repeat<'_> {
    /// Whether the replies prove a duplicate.
    pub(super) fn is_certain(&self) -> bool {
        matches!(self.risk, Risk::Duplicate(..))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Risk<'a> {
    /// The replies have these two ids.
    Duplicate(&'a str, &'a str),
    /// The repeat had no key, or another.
    Unkeyed,
    /// The repeat had the same key, and nothing shows that the upstream honoured it.
    Unproven,
}

/// A write that the command took back, and that was afterwards only replayed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Undone<'a> {
    pub undo: &'a Write,
    pub replay: &'a Write,
    /// How many writes of its kind were not taken back.
    pub remaining: usize,
}

/// The writes of a run, beside those of a run with no fault.
#[derive(Clone, Copy)]
pub(super) struct Writes<'a> {
    pub run: &'a [Write],
    pub clean: &'a [Write],
}

impl<'a> Writes<'a> {
    /// The worst comes first. `has_succeeded` is about the command.
    pub(super) fn repeats(self, has_succeeded: bool) -> Vec<Repeat<'a>> {
        let same_text = groups(self.run, |write| write.text).into_iter().filter(|group| group.len() > 1);
        let mut repeats: Vec<_> =
            same_text.filter_map(|it| self.repeat_in(&it, self.allowed_copies(it[0].write))).collect();
        // A retry may have a new timestamp, a new id in its path, or new wording.
        for group in groups(self.run, |write| write.kind) {
            let is_struck = group.iter().any(|delivery| delivery.write.action.fault.is_some());
            let has_like_words =
                count_distinct(&group, |one, other| one.write.words == other.write.words) < group.len();
            let intended = self.intended(group[0].write.kind);
            // Otherwise the extra one may be a report of the failure.
            if intended > 0 && (has_like_words || is_struck && has_succeeded) {
                repeats.extend(self.repeat_in(&group, intended));
            }
        }
        repeats.sort_by_key(|repeat| (!repeat.is_certain(), repeat.risk == Risk::Unproven));
        repeats
    }

    /// A request that was sent twice with no key. With no fault, nothing else says how many were intended.
    pub(super) fn keyless_repeat(self) -> Option<Repeat<'a>> {
        let groups = groups(self.run, |write| write.text).into_iter();
        let mut keyless = groups.map(|group| group.into_iter().filter(|it| it.write.key.is_none()).collect::<Vec<_>>());
        keyless.find_map(|group| self.repeat_in(&group, 1))
    }

    /// Two different writes with one key, of which the second got the reply of the first. The first may be in `clean`.
    pub(super) fn shared_key(self) -> Option<[&'a Write; 2]> {
        let all: Vec<_> = deliveries(self.clean).chain(deliveries(self.run)).collect();
        let run_start = deliveries(self.clean).count();
        let is_replay = |first: usize, later: usize| {
            let ([one, other], is_one_run) = ([all[first], all[later]], first >= run_start);
            let (Some(reply), Some(again)) = (one.reply, other.reply) else { return false };
            // Two stores, or one that was emptied, can count up to the same id.
            let is_one_store = is_one_run && one.write.endpoint == other.write.endpoint;
            one.write.has_key_of(other.write)
                && one.write.endpoint.upstream == other.write.endpoint.upstream
                && one.write.request != other.write.request
                && (again.is_marked_replay
                    || reply.has_body_of(again) && again.own_ids().any(|id| is_one_store || id.is_random()))
        };
        let mut pairs = (run_start..all.len()).flat_map(|later| (0..later).rev().map(move |first| (first, later)));
        pairs
            .find(|(first, later)| is_replay(*first, *later))
            .map(|(first, later)| [all[first].write, all[later].write])
    }

    /// A write that was stored, and a different request with its key that the command then saw refused.
    pub(super) fn changed_retry(self) -> Option<[&'a Write; 2]> {
        let find = |writes: &'a [Write], kind: Option<u64>| {
            let is_refused = |write: &Write| {
                let is_mismatch = |reply: &Reply| KEY_MISMATCH.contains(&reply.status.code());
                write.action.fault.is_none() && write.replies.first().is_some_and(is_mismatch)
            };
            let refused = writes.iter().enumerate().filter(|(_, it)| is_refused(it));
            refused.filter(|(_, it)| kind.is_none_or(|kind| it.kind == kind)).find_map(|(at, again)| {
                let first = deliveries(&writes[..at]).map(|it| it.write).find(|it| it.is_resent_as(again))?;
                (first.text != again.text && first.has_key_of(again)).then_some([first, again])
            })
        };
        // A test may provoke that refusal on purpose.
        find(self.run, None).filter(|[_, again]| find(self.clean, Some(again.kind)).is_none())
    }

    /// A write with a fault whose last attempt had no body, and was stored in its place. A stream can be read only once.
    pub(super) fn emptied_retry(self) -> Option<&'a Write> {
        let first = self.struck().filter(|write| write.has_body)?;
        let is_alike = |it: &&Write| it.endpoint == first.endpoint && it.operation.route == first.operation.route;
        let accepted: Vec<_> = deliveries(self.run).map(|it| it.write).filter(is_alike).collect();
        let (&last, earlier) = accepted.split_last()?;
        let is_usual = self.clean.iter().any(|write| write.endpoint == first.endpoint && !write.has_body);
        let is_replay = last.replies.iter().any(|reply| reply.is_marked_replay) || first.has_key_of(last);
        let is_lost = earlier.iter().all(|it| !it.has_body) || first.is_replaced_by(last) && !is_replay;
        (!last.has_body && !is_usual && is_lost).then_some(last)
    }

    /// A write with a fault that was never stored, and its retry, which was stored with other values.
    pub(super) fn altered_retry(self) -> Option<[&'a Write; 2]> {
        let first = self.struck()?;
        let usual = self.clean.iter().find(|write| write.shape == first.shape)?;
        let is_retry = |it: &&Write| it.came >= first.came && (first.is_resent_as(it) || first.is_replaced_by(it));
        let stored = deliveries(self.run).map(|it| it.write).find(is_retry)?;
        first.content.is_altered_in(&stored.content, &usual.content).then_some([first, stored])
    }

    /// A write that was stored and never confirmed, and a later write that took back only some other step.
    pub(super) fn undo_in_doubt(self) -> Option<[&'a Write; 2]> {
        // A PUT that stays is usually harmless.
        let write = self.struck().filter(|write| write.is_accepted() && !write.is_idempotent())?;
        let group: Vec<_> = deliveries(self.run).filter(|it| write.is_resent_as(it.write)).collect();
        let mut undos = self.extra();
        undos.retain(|undo| undo.has_undone() && undo.came > write.came);
        let is_confirmed = group.iter().any(|it| it.write.action.fault.is_none());
        let is_undone = self.undos_of(&group) > 0
            || undos.iter().any(|undo| undo.operation.route.path.contains(&write.endpoint.noun()));
        undos.first().filter(|_| !is_confirmed && !is_undone).map(|undo| [write, *undo])
    }

    /// The first write that got a fault.
    fn struck(self) -> Option<&'a Write> {
        self.run.iter().find(|write| write.action.fault.is_some()).filter(|write| !write.is_read())
    }

    /// Only an extra write that names the write's id takes it back. `None` if a new write took its place.
    pub(super) fn replay_of_undone(self) -> Option<Undone<'a>> {
        let mut undos = self.extra();
        undos.retain(|undo| undo.has_undone());
        let undo_of = |made: &Delivery<'a>| {
            undos.iter().copied().find(|undo| {
                undo.kind != made.write.kind
                    && undo.endpoint.upstream == made.write.endpoint.upstream
                    && undo.came > made.write.came
                    && made.reply.is_some_and(|reply| reply.own_ids().any(|id| undo.mentions(id)))
            })
        };
        groups(self.run, |write| write.kind).into_iter().find_map(|group| {
            let stored = distinct(&group, |one, other| self.is_one_write(one, other));
            let remaining = stored.iter().filter(|made| undo_of(made).is_none()).count();
            let replayed = |made: &Delivery<'a>| {
                let undo = undo_of(made)?;
                let mut later = group.iter().filter(|it| it.write.came > undo.came && it.write.has_key_of(made.write));
                let replay =
                    later.find(|it| matches!(self.compare(made, it), Comparison::Same | Comparison::Changed))?;
                Some(Undone { undo, replay: replay.write, remaining })
            };
            stored.iter().find_map(replayed).filter(|_| remaining < self.intended(group[0].write.kind))
        })
    }

    /// One write of each kind that the run made fewer of, with how many fewer.
    pub(super) fn missing(self) -> Vec<(&'a Write, usize)> {
        let shortfall = |group: Vec<Delivery<'a>>| {
            let (write, allowed) = (group[0].write, self.allowed_copies(group[0].write));
            let made = groups(self.run, |it| it.text).into_iter().filter(|it| it[0].write.kind == write.kind);
            let made = made.map(|copies| copies.len().min(allowed)).sum();
            (write, self.separate(&group).saturating_sub(made))
        };
        let mut missing: Vec<_> = groups(self.clean, |write| write.kind).into_iter().map(shortfall).collect();
        missing.retain(|(_, count)| *count > 0);
        missing
    }

    /// The writes that only the fault led to, such as a refund or an alert.
    pub(super) fn extra(self) -> Vec<&'a Write> {
        let mut extra = Vec::new();
        for group in groups(self.run, |write| write.kind) {
            let intended = self.intended(group[0].write.kind);
            let is_same = |one: &Delivery<'a>, other: &Delivery<'a>| match intended {
                0 => self.is_one_write(one, other),
                _ => one.write.words == other.write.words,
            };
            extra.extend(distinct(&group, is_same).iter().skip(intended).map(|it| it.write));
        }
        extra
    }

    /// How many writes of a kind the upstream stored, if its replies are believed.
    pub(super) fn stored(self, kind: u64) -> usize {
        let own: Vec<_> = deliveries(self.run).filter(|it| it.write.kind == kind).collect();
        count_distinct(&own, |one, other| self.is_one_write(one, other))
    }

    /// How many writes of a kind there are with no fault.
    pub(super) fn intended(self, kind: u64) -> usize {
        self.separate(&deliveries(self.clean).filter(|it| it.write.kind == kind).collect::<Vec<_>>())
    }

    /// How often one request may be sent as a new write. A command may intend to buy two coffees.
    fn allowed_copies(self, write: &Write) -> usize {
        let copies = groups(self.clean, |it| it.text).into_iter().filter(|it| it[0].write.kind == write.kind);
        copies.map(|copies| self.separate(&copies)).max().unwrap_or(1)
    }

    fn repeat_in(self, group: &[Delivery<'a>], allowed: usize) -> Option<Repeat<'a>> {
        if group.len() <= allowed {
            return None;
        }
        let allowed = allowed + self.undos_of(group);
        let with_ids: Vec<_> =
            group.iter().filter(|it| it.reply.is_some_and(|it| !it.ids.is_empty())).copied().collect();
        let different = distinct(&with_ids, |one, other| !self.differ(one, other));
        let unkeyed = distinct(group, |one, other| self.is_one_write(one, other));
        let unproven = distinct(group, |one, other| self.is_proven_one(one, other));
        let (candidates, risk) = [(different, None), (unkeyed, Some(Risk::Unkeyed)), (unproven, Some(Risk::Unproven))]
            .into_iter()
            .find(|(candidates, _)| candidates.len() > allowed)?;

        // The report shows the pair that is most alike, and that the fault struck.
        let pairs = (1..candidates.len()).flat_map(|later| (0..later).map(move |first| (first, later)));
        let (first, again) =
            pairs.map(|(first, later)| (candidates[first], candidates[later])).min_by_key(|(one, other)| {
                (
                    !one.write.is_resent_as(other.write),
                    one.write.words != other.write.words,
                    one.write.action.fault.is_none(),
                )
            })?;
        let risk = match (risk, self.compare(&first, &again)) {
            (None, Comparison::Different(one, other)) => Risk::Duplicate(one, other),
            (risk, _) => risk?,
        };
        Some(Repeat { risk, first: first.write, again: again.write, copies: candidates.len() })
    }

    /// How many extra writes take back one of the group's. One that names another write's id does not.
    fn undos_of(self, group: &[Delivery<'a>]) -> usize {
        let write = group[0].write;
        let names = |undo: &Write, reply: &Reply| reply.own_ids().any(|id| undo.mentions(id));
        let is_for_group = |undo: &&Write| {
            let mut others = deliveries(self.run).filter(|it| it.write.kind != undo.kind).filter_map(|it| it.reply);
            undo.has_undone()
                && undo.kind != write.kind
                && undo.endpoint.upstream == write.endpoint.upstream
                && undo.came >= write.came
                && (group.iter().filter_map(|it| it.reply).any(|reply| names(undo, reply))
                    || !others.any(|reply| names(undo, reply)))
        };
        self.extra().into_iter().filter(is_for_group).count()
    }

    /// How many writes these are to an upstream that honours keys. Only requests that say the same can be one write.
    fn separate(self, deliveries: &[Delivery<'a>]) -> usize {
        count_distinct(deliveries, |one, other| one.write.is_resent_as(other.write) && self.is_one_write(one, other))
    }

    fn is_one_write(self, one: &Delivery<'a>, other: &Delivery<'a>) -> bool {
        self.is_proven_one(one, other) || one.write.has_key_of(other.write) && !self.differ(one, other)
    }

    fn is_proven_one(self, one: &Delivery<'a>, other: &Delivery<'a>) -> bool {
        match self.compare(one, other) {
            Comparison::Same => true,
            Comparison::Different(..) => false,
            Comparison::Changed | Comparison::Unknown => {
                one.write.is_idempotent() && one.write.text == other.write.text
            }
        }
    }

    fn differ(self, one: &Delivery<'a>, other: &Delivery<'a>) -> bool {
        matches!(self.compare(one, other), Comparison::Different(..))
    }

    fn compare(self, one: &Delivery<'a>, other: &Delivery<'a>) -> Comparison<'a> {
        let (Some(reply), Some(again)) = (one.reply, other.reply) else { return Comparison::Unknown };
        let is_same_key = one.write.has_key_of(other.write);
        if is_same_key && (reply.is_marked_replay || again.is_marked_replay) {
            Comparison::Same
        } else {
            reply.compare(again, is_same_key, |id| self.known(one.write, id))
        }
    }

    /// Whether the id was known before this write: from the run with no fault, or from another write's reply.
    fn known(self, write: &Write, id: &Id) -> Known {
        let got_it = |other: &&Write| {
            // Two tables that count from 1 share their numbers by chance.
            (other.endpoint == write.endpoint || id.is_distinctive())
                && other.replies.iter().flat_map(|reply| &reply.ids).any(|known| known.value == id.value)
        };
        let earlier = self.run.iter().filter(|other| other.came < write.came && other.kind != write.kind);
        let others: Vec<_> = self.clean.iter().chain(earlier).filter(got_it).collect();
        let shares_it = |other: &&Write| {
            other.endpoint.upstream == write.endpoint.upstream
                && (other.request, &other.key) != (write.request, &write.key)
        };
        match others.is_empty() {
            true => Known::No,
            false if id.is_random() && others.iter().any(shares_it) => Known::Shared,
            false => Known::Maybe,
        }
    }
}

fn deliveries(writes: &[Write]) -> impl Iterator<Item = Delivery<'_>> {
    writes
        .iter()
        .filter(|write| !write.is_read())
        .flat_map(|write| write.accepted().map(move |reply| Delivery { write, reply }))
}

/// In order of first arrival.
fn groups(writes: &[Write], likeness: impl Fn(&Write) -> u64) -> Vec<Vec<Delivery<'_>>> {
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), BTreeMap::new());
    for delivery in deliveries(writes) {
        let place = *places.entry(likeness(delivery.write)).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(delivery);
    }
    groups
}

/// Leaves out each delivery that is the same as an earlier one that stays.
fn distinct<'a>(all: &[Delivery<'a>], is_same: impl Fn(&Delivery<'a>, &Delivery<'a>) -> bool) -> Vec<Delivery<'a>> {
    let mut kept = Vec::new();
    for delivery in all {
        if !kept.iter().any(|earlier| is_same(earlier, delivery)) {
            kept.push(*delivery);
        }
    }
    kept
}

fn count_distinct<'a>(all: &[Delivery<'a>], is_same: impl Fn(&Delivery<'a>, &Delivery<'a>) -> bool) -> usize {
    distinct(all, is_same).len()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::scenario::Fault;
    use crate::live::proxy::action::Action;
    use crate::live::proxy::write::example;

    /// A reply that is a word stands for `{"id": WORD}`.
    fn writes(lines: &[&str]) -> Vec<Write> {
        let write = |line: &&str| match line.rsplit_once(' ').unwrap() {
            (_, "-") => example(line),
            (start, id) => example(&format!(r#"{start} {{"id":"{id}"}}"#)),
        };
        lines.iter().map(write).collect()
    }

    fn worst(clean: &[&str], run: &[&str]) -> &'static str {
        let (clean, mut run) = (writes(clean), writes(run));
        run[0].action = Action::of(Fault::LoseReply);
        match (Writes { run: &run, clean: &clean }).repeats(true).first().map(|repeat| repeat.risk) {
            Some(Risk::Duplicate(..)) => "duplicate",
            Some(Risk::Unkeyed) => "unkeyed",
            Some(Risk::Unproven) => "unproven",
            None => "none",
        }
    }

    #[test]
    fn the_replies_decide_and_the_keys_only_say_how_doubtful_the_rest_is() {
        for (run, expected) in [
            (["POST /a x k 201 i1", "POST /a x k 201 i1"], "none"),
            (["POST /a x - 201 i1", "POST /a x - 201 i1"], "none"),
            (["POST /a x k 201 i1", "POST /a x k 201 i2"], "duplicate"),
            (["POST /a x k1 201 i1", "POST /a reworded k2 201 i2"], "duplicate"),
            (["POST /a x k 201 -", "POST /a x k 201 -"], "unproven"),
            (["POST /a x k 500 -", "POST /a x k 201 i1"], "unproven"),
            (["POST /a x - 201 -", "POST /a x - 201 -"], "unkeyed"),
            (["POST /a x k1 201 -", "POST /a x k2 201 -"], "unkeyed"),
            (["POST /a x - - -", "POST /a x - 201 -"], "none"),
            (["POST /a x - 201 -", "POST /a x - 409 -"], "none"),
            (["POST /a x - 307 -", "POST /a x - 201 -"], "none"),
            (["POST /errors x - 201 -", "POST /errors y - 201 -"], "none"),
        ] {
            assert_eq!(worst(&["POST /a x k0 201 i0"], &run), expected, "{run:?}");
        }
    }

    #[test]
    fn an_id_that_another_write_got_too_shows_no_replay() {
        let twice = |id| [0; 2].map(|_| format!("POST /cart x k 200 {id}"));
        let worst_for = |clean_key, id| {
            worst(&[&format!("POST /cart x {clean_key} 200 {id}")], &twice(id).each_ref().map(String::as_str))
        };
        assert_eq!(worst_for("k0", "cart_8f3a91c2"), "unproven");
        // A store that is emptied counts up to the same id, and a key that is fixed replays the earlier run.
        assert_eq!([worst_for("k0", "1"), worst_for("k", "cart_8f3a91c2")], ["none"; 2]);
    }

    #[test]
    fn only_an_identical_put_is_idempotent() {
        let clean = ["PUT /a/0 x - 200 -"];
        assert_eq!(worst(&clean, &["PUT /a/1 x - 200 -", "PUT /a/1 x - 200 -"]), "none");
        assert_eq!(worst(&clean, &["PUT /a/1 x - 200 i1", "PUT /a/1 x - 200 i2"]), "duplicate");
        assert_eq!(worst(&clean, &["PUT /a/1 x - 200 -", "PUT /a/2 x - 200 -"]), "unkeyed");
        assert_eq!(worst(&[clean[0], "PUT /a/9 x - 200 -"], &["PUT /a/1 x - 200 -", "PUT /a/2 x - 200 -"]), "none");
    }

    #[test]
    fn a_repeat_is_found_when_it_takes_the_place_of_the_next_write_but_not_when_it_is_intended() {
        let twice = ["POST /a x k3 201 i3", "POST /a x k4 201 i4"];
        assert_eq!(worst(&["POST /a x k1 201 i1", "POST /a y k2 201 i2"], &twice), "duplicate");
        assert_eq!(worst(&["POST /a x k1 201 i1", "POST /a x k2 201 i2"], &twice), "none");
    }

    #[test]
    fn a_retry_that_has_lost_its_body_is_found_if_nothing_else_holds_the_content() {
        let is_emptied = |lines: &[&str]| {
            let mut run = writes(lines);
            run[0].action = crate::live::proxy::action::Action::of(crate::engine::scenario::Fault::LoseReply);
            Writes { run: &run, clean: &writes(&["PUT /a/0 x - 200 -"]) }.emptied_retry().is_some()
        };
        assert!(is_emptied(&["PUT /a/1 x - - -", "PUT /a/1  - 200 -"]));
        assert!(is_emptied(&["PUT /a/1 x - 200 -", "PUT /a/1  - 200 -"]));
        assert!(is_emptied(&["POST /b x k - -", "POST /b  k 201 i1"]));
        assert!(!is_emptied(&["POST /b x k 201 i1", "POST /b  k 201 i1"]));
        assert!(!is_emptied(&["PUT /a/1 x - - -", "PUT /a/1  - 400 -", "PUT /a/1 x - 200 -"]));
    }

    #[test]
    fn a_retry_must_store_the_same_values_but_may_describe_its_attempt() {
        let is_altered = |status: &str, retry: &str| {
            let first = r#"{"sum":5,"nonce":"b","sent":1790000001}"#;
            let clean = writes(&[r#"POST /a {"sum":5,"nonce":"a","sent":1790000001} k0 201 -"#]);
            let mut run = writes(&[&format!("POST /a {first} k {status} -"), &format!("POST /a {retry} k 201 -")]);
            run[0].action = Action::of(Fault::LoseRequest);
            Writes { run: &run, clean: &clean }.altered_retry().is_some()
        };
        assert!(is_altered("-", r#"{"sum":500,"nonce":"b","sent":1790000001}"#));
        assert!(is_altered("-", r#"{"nonce":"b","sent":1790000001}"#));
        assert!(!is_altered("-", r#"{"sum":5,"nonce":"c","sent":1790000002,"attempt":2}"#));
        assert!(!is_altered("201", r#"{"sum":500,"nonce":"b","sent":1790000001}"#));
    }

    #[test]
    fn any_field_of_the_operation_counts_as_altered_and_a_call_id_does_not() {
        let is_altered = |body: &str, [first, retry]: [&str; 2]| {
            let line = |value, status| format!("POST /a {} k {status} -", body.replace('#', value));
            let mut run = writes(&[&line(first, "-"), &line(retry, "201")]);
            run[0].action = Action::of(Fault::LoseRequest);
            Writes { run: &run, clean: &writes(&[&line(first, "201")]) }.altered_retry().is_some()
        };
        for name in ["seat", "vat", "format", "candidate", "entries", "conversion"] {
            assert!(is_altered(&format!(r#"{{"{name}":#}}"#), ["12", "13"]), "{name}");
        }
        for name in ["sent_at", "sentAt", "RETRY_COUNT", "numRetries", "metadata[attempt]"] {
            assert!(!is_altered(&format!(r#"{{"{name}":#}}"#), ["1", "2"]), "{name}");
        }
        assert!(is_altered(r#"{"capture":#}"#, ["true", "false"]));
        assert!(!is_altered(r#"{"is_retry":#}"#, ["false", "true"]));
        assert!(!is_altered(r#"{"jsonrpc":"2.0","id":#,"method":"pay"}"#, ["1", "2"]));
    }

    #[test]
    fn a_step_in_doubt_must_be_taken_back_with_the_steps_before_it() {
        let is_found = |status: &str, later: &[&str]| {
            let clean = writes(&["POST /charges x k0 201 ch0", "POST /seats x k0 201 se0"]);
            let seat = format!("POST /seats x k {status} se1");
            let mut run = writes(&[&["POST /charges x k 201 ch1", &seat], later].concat());
            (0..).zip(&mut run).for_each(|(at, write)| write.came = crate::engine::scenario::Time::from_micros(at));
            run[1].action = Action::of(Fault::LoseReply);
            Writes { run: &run, clean: &clean }.undo_in_doubt().is_some()
        };
        let refund = r#"POST /refunds {"charge":"ch1"} - 201 re1"#;
        assert!(is_found("201", &[refund]));
        assert!(!is_found("201", &[]) && !is_found("-", &[refund]));
        assert!(!is_found("201", &[r#"POST /seats/cancel {"charge":"ch1"} - 200 -"#, refund]));
        assert!(!is_found("201", &["POST /seats x k 201 se1", refund]));
    }

    #[test]
    fn a_random_id_with_no_digit_is_still_an_id() {
        let (clean, run) = (writes(&["PUT /a/op-eafdfbfff3 x - 200 -"]), writes(&["PUT /a/op-eafdfbfffe x - 200 -"]));
        assert!(Writes { run: &run, clean: &clean }.missing().is_empty());
    }

    #[test]
    fn a_refund_balances_only_the_charge_that_it_names() {
        let clean = ["POST /charges x k0 201 ch0", "POST /holds x k0 201 ho0"];
        let run = |undo| ["POST /charges x k1 201 ch1", "POST /charges x k2 201 ch2", "POST /holds x k1 201 ho1", undo];
        assert_eq!(worst(&clean, &run(r#"POST /refunds {"charge":"ch1"} - 201 re1"#)), "none");
        assert_eq!(worst(&clean, &run(r#"POST /refunds {"charge":"ch1"} - 500 -"#)), "duplicate");
        assert_eq!(worst(&clean, &run("DELETE /holds/ho1 - - 200 -")), "duplicate");
        assert_eq!(worst(&clean, &run("POST /charges/ch1/capture - - 200 -")), "duplicate");
    }

    #[test]
    fn a_key_is_shared_if_a_different_request_gets_the_same_reply() {
        let is_shared =
            |clean: &[&str], run: &[&str]| Writes { run: &writes(run), clean: &writes(clean) }.shared_key().is_some();
        assert!(is_shared(&[], &["POST /a x k 201 i1", "POST /a y k 201 i1"]));
        assert!(is_shared(&["POST /a x k 201 ch_8f3a91c2"], &["POST /a y k 201 ch_8f3a91c2"]));
        assert!(!is_shared(&["POST /a x k 201 i1"], &["POST /a y k 201 i1"]));
        assert!(!is_shared(&[], &["POST /a x k 201 i1", "POST /b y k 201 i1"]));
        assert!(!is_shared(&[], &["POST /a x k 201 i1", "POST /a x k 201 i1"]));
    }
}
