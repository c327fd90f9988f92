//! The faults of a drill, and the choice of the requests that get them.

use std::collections::BTreeSet;

use super::run::CommandRun;
use crate::base::input::{Word, words};
use crate::engine::event::Status;
use crate::engine::scenario::Fault;
use crate::live::proxy::action::{Action, Ending};
use crate::live::proxy::traffic::Plan;
use crate::live::proxy::write::{Write, is_lookup};

/// A lasting fault ends after this many requests, which is more than the retries of any SDK's defaults.
const LASTS_FOR: usize = 10;
/// A client that outlasts this many failures is not going to stop.
pub(super) const OUTAGE_LASTS_FOR: usize = 50;
/// A client that makes more attempts than this may have a second layer of retries.
const FEW_ATTEMPTS: usize = 3;

words! {
    /// In the order in which they are tried.
    pub(crate) enum DrillFault as "fault" {
        LoseRequest = "lose-request",
        LoseReply = "lose-reply",
        ErrorAfterWrite = "error-after-write",
        GatewayTimeout = "gateway-timeout",
        BadGateway = "bad-gateway",
        InProgress = "in-progress",
        HoldReply = "hold-reply",
        HoldRequest = "hold-request",
        LastingLoss = "lasting-loss",
        Lasting504 = "lasting-504",
        Lasting409 = "lasting-409",
        Stalled409 = "stalled-409",
        Stalled504 = "stalled-504",
        LastingReset = "lasting-reset",
        Lasting503 = "lasting-503",
        Lasting429 = "lasting-429",
        Outage = "outage",
        Rejected = "rejected",
        TemporaryLoss = "temporary-loss",
        Temporary503 = "temporary-503",
        FailedLookup = "failed-lookup",
        // These are tried only if `--only` names them.
        DelayRequest = "delay-request",
        DelayReply = "delay-reply",
        DuplicateRequest = "duplicate-request",
        ErrorBeforeWrite = "error-before-write",
        Throttle = "throttle",
        ResetBeforeWrite = "reset-before-write",
        ResetAfterWrite = "reset-after-write",
    }
}

/// What a fault does to a write, and then to its repeats or lookups.
#[derive(Clone, Copy, Debug)]
struct Steps {
    first: Action,
    then: Action,
    /// How many requests get a fault, with the first.
    requests: usize,
}

impl DrillFault {
    pub(super) fn is_default(self) -> bool {
        self.index() <= Self::FailedLookup.index()
    }

    /// Whether a right client may report a failure.
    pub(super) fn allows_stopping(self, run: &CommandRun) -> bool {
        match self {
            Self::TemporaryLoss | Self::Temporary503 => !run.has_outlasted_fault(),
            _ => self.steps().requests >= LASTS_FOR,
        }
    }

    /// Whether the last of several like writes gets it too. These show a batch that starts again from its first item.
    pub(super) fn is_for_last_write(self) -> bool {
        matches!(self, Self::LoseReply | Self::Lasting503)
    }

    /// The lasting fault of which it is the first part. A run with that one shows where this one should end.
    pub(super) fn shortens(self) -> Option<Self> {
        match self {
            Self::TemporaryLoss => Some(Self::LastingLoss),
            Self::Temporary503 => Some(Self::Lasting503),
            _ => None,
        }
    }

    /// The simpler fault that it continues. Unless the client retries or reads after that one, this one is no different.
    pub(super) fn continues(self) -> Option<Self> {
        match self {
            Self::InProgress | Self::LastingLoss | Self::Stalled409 | Self::FailedLookup => Some(Self::LoseReply),
            Self::LastingReset => Some(Self::LoseRequest),
            Self::Lasting504 => Some(Self::GatewayTimeout),
            Self::Lasting409 => Some(Self::InProgress),
            _ => self.shortens(),
        }
    }

    /// Whether the client sent the requests that this fault is for.
    pub(super) fn applies_to(self, run: &CommandRun) -> bool {
        let Some((write, later)) = run.struck().split_first() else { return false };
        let mut retries = later.iter().filter(|it| self.strikes_again(write, it));
        let is_told_done = |retry: &Write| retry.replies.iter().any(|reply| reply.status == Status::CONFLICT);
        match self {
            Self::FailedLookup => !write.is_read() && run.lookup().is_some(),
            Self::Stalled409 if retries.clone().any(is_told_done) => false,
            Self::Lasting409 => retries.count() >= 2,
            _ => self.continues().is_none() || retries.next().is_some(),
        }
    }

    /// What a client must do for the fault to apply.
    pub(super) fn needs(self) -> &'static str {
        match self {
            Self::FailedLookup => "reads from the upstream after a lost reply",
            Self::TemporaryLoss | Self::Temporary503 => "makes more than three attempts",
            Self::InProgress => "retries with the same key",
            Self::Lasting409 => "retries a 409 with the same key",
            Self::Stalled409 => "retries with the same key, where a 409 does not mean that the write is done",
            _ => "retries",
        }
    }

    /// Whether it ends only when the client times out.
    pub(super) fn is_hold(self) -> bool {
        self.steps().first.ending == Ending::Held
    }

    pub(super) fn answers_409(self) -> bool {
        self.steps().then.ending == Ending::Error(Status::CONFLICT)
    }

    fn strikes_again(self, first: &Write, later: &Write) -> bool {
        match self {
            Self::FailedLookup => is_lookup(&later.operation) && later.endpoint.upstream == first.endpoint.upstream,
            // A server says that a request is in progress only if it knows the key.
            _ => first.is_resent_as(later) && (first.has_key_of(later) || !self.answers_409()),
        }
    }

    fn steps(self) -> Steps {
        let once = |first| Steps { first, then: Action::NONE, requests: 1 };
        let lasting = |first, then| Steps { first, then, requests: LASTS_FOR };
        let always = |action| lasting(action, action);
        let before_write = |status| Action::of(Fault::ErrorBeforeWrite).ending_with(Ending::Error(status));
        let after_write = |status| Action::of(Fault::ErrorAfterWrite).ending_with(Ending::Error(status));
        let (lost, conflict) = (Action::of(Fault::LoseReply), before_write(Status::CONFLICT));
        match self {
            Self::LoseRequest => once(Action::of(Fault::LoseRequest)),
            Self::LoseReply => once(lost),
            Self::ErrorAfterWrite => once(Action::of(Fault::ErrorAfterWrite)),
            Self::GatewayTimeout => once(after_write(Status::GATEWAY_TIMEOUT)),
            Self::BadGateway => once(after_write(Status::BAD_GATEWAY)),
            Self::InProgress => Steps { first: lost, then: conflict, requests: 2 },
            Self::HoldReply => once(Action::of(Fault::DelayReply).ending_with(Ending::Held)),
            Self::HoldRequest => once(Action::of(Fault::LoseRequest).ending_with(Ending::Held)),
            Self::LastingLoss | Self::TemporaryLoss => always(lost),
            Self::Lasting504 => always(after_write(Status::GATEWAY_TIMEOUT)),
            Self::Lasting409 => lasting(lost, conflict),
            // The first request took the key and never finished, so a 409 does not mean "already done".
            Self::Stalled409 => lasting(Action::of(Fault::LoseRequest), conflict),
            Self::Stalled504 => always(before_write(Status::GATEWAY_TIMEOUT)),
            Self::LastingReset => always(Action::of(Fault::ResetBeforeWrite)),
            Self::Lasting503 | Self::Temporary503 => always(before_write(Status::UNAVAILABLE)),
            Self::Lasting429 => always(before_write(Status::TOO_MANY_REQUESTS)),
            Self::Outage => Steps { requests: OUTAGE_LASTS_FOR, ..always(before_write(Status::SERVER_ERROR)) },
            Self::Rejected => always(before_write(Status::BAD_REQUEST)),
            Self::FailedLookup => lasting(lost, before_write(Status::UNAVAILABLE)),
            Self::DelayRequest => once(Action::of(Fault::DelayRequest)),
            Self::DelayReply => once(Action::of(Fault::DelayReply)),
            Self::DuplicateRequest => once(Action::of(Fault::DuplicateRequest)),
            Self::ErrorBeforeWrite => once(Action::of(Fault::ErrorBeforeWrite)),
            Self::Throttle => once(Action::of(Fault::Throttle)),
            Self::ResetBeforeWrite => once(Action::of(Fault::ResetBeforeWrite)),
            Self::ResetAfterWrite => once(Action::of(Fault::ResetAfterWrite)),
        }
    }
}

/// How many attempts must fail so that an outer retry finds the upstream recovered. `None` if the client makes few.
///
/// `writes` begins with the first that a lasting fault struck. An outer retry shows as another write between two
/// attempts, or as a changed request. The last one is chosen, since it follows all that the earlier ones did. If none
/// shows, only the last attempt is sure to be in one.
pub(super) fn recovery_point(writes: &[Write]) -> Option<usize> {
    let writes: Vec<_> = writes.iter().filter(|write| !write.is_read() || writes[0].is_resent_as(write)).collect();
    let attempts: Vec<_> = (0..writes.len()).filter(|at| writes[0].is_resent_as(writes[*at])).take(LASTS_FOR).collect();
    let begins_again = |failed: &usize| {
        let (last, next) = (attempts[failed - 1], attempts[*failed]);
        next > last + 1 || writes[last].text != writes[next].text || writes[last].key != writes[next].key
    };
    (attempts.len() > FEW_ATTEMPTS).then(|| (2..attempts.len()).rfind(begins_again).unwrap_or(attempts.len() - 1))
}

/// Gives a fault to the write that is like one of the run with no fault, and to its repeats.
#[derive(Clone, Debug)]
pub(super) struct FaultPlan {
    fault: DrillFault,
    steps: Steps,
    target: Write,
    /// How many writes of its shape came before it. The upstream refused those.
    alike_before: usize,
    at_endpoint_before: usize,
    known_shapes: BTreeSet<u64>,
    /// The indexes of the writes that have had a fault.
    struck: Vec<usize>,
}

impl FaultPlan {
    /// `target` is an index into `clean`.
    pub(super) fn new(fault: DrillFault, clean: &[Write], target: usize) -> Self {
        let (earlier, target) = (&clean[..target], clean[target].clone());
        let (alike_before, at_endpoint_before) = position(earlier, &target);
        let known_shapes = clean.iter().map(|write| write.shape).collect();
        Self { fault, steps: fault.steps(), target, alike_before, at_endpoint_before, known_shapes, struck: Vec::new() }
    }

    /// Ends the fault after this many requests, if a number is given.
    pub(super) fn ending_after(mut self, requests: Option<usize>) -> Self {
        self.steps.requests = requests.unwrap_or(self.steps.requests);
        self
    }

    fn is_target(&self, earlier: &[Write], write: &Write) -> bool {
        let (alike, at_endpoint) = position(earlier, write);
        if self.known_shapes.contains(&write.shape) {
            write.shape == self.target.shape && alike == self.alike_before
        } else {
            // A random key can look like a word, and so change the shape.
            write.endpoint == self.target.endpoint && at_endpoint == self.at_endpoint_before
        }
    }
}

/// How many earlier writes have its shape, and how many its endpoint.
fn position(earlier: &[Write], write: &Write) -> (usize, usize) {
    let at_endpoint = earlier.iter().filter(|other| other.endpoint == write.endpoint);
    (at_endpoint.clone().filter(|other| other.shape == write.shape).count(), at_endpoint.count())
}

impl Plan for FaultPlan {
    fn action(&mut self, earlier: &[Write], write: &Write) -> Option<Action> {
        let steps = self.steps;
        let action = match self.struck.first() {
            None if self.is_target(earlier, write) => steps.first,
            Some(&first) if self.struck.len() < steps.requests && self.fault.strikes_again(&earlier[first], write) => {
                steps.then
            }
            _ => return None,
        };
        self.struck.push(earlier.len());
        Some(action)
    }

    fn fails_lookup(&self, earlier: &[Write], upstream: usize) -> bool {
        self.fault == DrillFault::FailedLookup
            && self.struck.len() < self.steps.requests
            && self.struck.first().is_some_and(|first| earlier[*first].endpoint.upstream == upstream)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::live::proxy::write::example;

    /// `x` for each write that gets a fault. Each is "PATH BODY KEY STATUS".
    fn struck(fault: DrillFault, clean: &[&str], target: usize, run: &[&str]) -> String {
        let writes = |lines: &[&str]| lines.iter().map(|it| example(&format!("POST {it} -"))).collect::<Vec<_>>();
        let (mut plan, run) = (FaultPlan::new(fault, &writes(clean), target), writes(run));
        (0..run.len()).map(|at| plan.action(&run[..at], &run[at]).map_or('.', |_| 'x')).collect()
    }

    #[test]
    fn a_write_is_found_wherever_it_comes() {
        let clean = ["/orders {} k1 201", "/pay/1 {} k2 401", "/pay/1 {} k2 201"];
        let run = ["/pay/2 {} k3 401", "/pay/2 {} k3 201", "/orders {} k4 201", "/pay/2 {} k3 201"];
        assert_eq!(struck(DrillFault::LoseReply, &clean, 0, &run), "..x.");
        assert_eq!(struck(DrillFault::LoseReply, &clean, 2, &run), ".x..");
        assert_eq!(struck(DrillFault::LoseReply, &clean, 0, &["/orders {} qwxz 201"]), "x");
    }

    #[test]
    fn a_lasting_fault_follows_the_repeats_and_then_ends() {
        let clean = ["/a x k1 201"];
        let run = ["/a x k1 201", "/a x k1 201", "/a y k2 201", "/a x k3 201"];
        assert_eq!(struck(DrillFault::LastingLoss, &clean, 0, &run), "xx.x");
        let stamped = |item: u8, second: u8| {
            format!(r#"/a {{"item":{item},"sent":"2027-01-01T10:00:0{second}Z"}} k{second} 201"#)
        };
        let restamped = [&*stamped(1, 0), &stamped(1, 1), &stamped(2, 2)];
        assert_eq!(struck(DrillFault::LastingLoss, &restamped[..1], 0, &restamped), "xx.");
        assert_eq!(struck(DrillFault::Lasting409, &clean, 0, &run), "xx..");
        assert_eq!(struck(DrillFault::Lasting503, &clean, 0, &[clean[0]; 11]), "xxxxxxxxxx.");
    }
}
