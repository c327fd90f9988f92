//! One run of a case: the store, the client's process, and what they left behind.

use std::future::pending;
use std::sync::Arc;

use tokio::time::timeout;

use super::endpoint::{Endpoint, Observed};
use super::{Case, Conflict, Plan};
use crate::base::error::Result;
use crate::engine::event::{Refusal, Status};
use crate::engine::scenario::{Count, Span};
use crate::engine::trace::Trace;
use crate::live::store::network::Statuses;
use crate::live::store::request::Rejection;
use crate::live::{LiveStore, Lost, PRIVATE, Server, Watched, stamp};
use crate::os::process::{Launch, ProcessEnd};

/// A client that sends more than this for one operation is not going to stop.
pub(super) const MAX_REQUESTS: u64 = 50;

/// How one run of a case differs from another.
#[derive(Clone, Copy)]
pub(super) enum Variant {
    Usual,
    GatewayError(Status),
    /// The request is refused as invalid, although the client could not have known that it would be.
    ValidTitle,
    /// It is refused with 403, and not with 400.
    Forbidden,
}

/// How one start of the client ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Process(ProcessEnd),
    /// It was killed while it still waited for the held reply.
    StillWaiting,
}

/// All that is known about one run of a case.
pub(super) struct Run {
    pub case: Case,
    pub trace: Trace,
    pub observed: Observed,
    pub rejection: Option<Rejection>,
    /// Of each start that was left to end by itself.
    pub endings: Vec<Ending>,
    /// The last lines that the last start printed.
    pub output: Vec<String>,
}

impl Run {
    pub(super) async fn of(plan: &Plan, case: Case, variant: Variant) -> Result<Self> {
        let (title, error) = match variant {
            Variant::Usual => (case.title(), None),
            Variant::GatewayError(status) => (case.title(), Some(status)),
            Variant::ValidTitle | Variant::Forbidden => (Case::Quiet.title(), None),
        };
        let replay = (plan.stand_in.conflict == Conflict::Done).then_some(Status::CONFLICT);
        let store = LiveStore::new(&case.scenario(&plan.stand_in)).with_statuses(Statuses { error, replay });
        let refusal = match variant {
            Variant::Forbidden => Some(Refusal::Forbidden),
            _ => (case == Case::BlankTitle).then_some(Refusal::BlankTitle),
        };
        let endpoint = Arc::new(Endpoint::new(plan.stand_in.clone(), case, refusal));
        // If the connection closed in `restarted`, the client could retry before it is killed.
        let lost = if matches!(case, Case::HeldReply | Case::Restarted) { Lost::Hang } else { plan.lost };
        let server = Server::speaking(endpoint.clone(), store, PRIVATE, lost)?;

        let (stamp, base_url) = (stamp(), server.url());
        let launch = Launch::new(&plan.command).tell("base_url", &base_url).tell("url", &format!("{base_url}/tasks"));
        let start = async |operation: u32, max_requests| {
            let launch = launch.clone().tell("title", title).tell("operation", &format!("op{operation}-{stamp}"));
            run_client(plan, case, &server, &launch, max_requests).await
        };
        if case == Case::Restarted {
            start(1, 0).await?;
        }
        let (mut endings, mut output) = (Vec::new(), Vec::new());
        for operation in 1..=if case == Case::SameTitleTwice { 2 } else { 1 } {
            let ending;
            (ending, output) = start(operation, MAX_REQUESTS).await?;
            endings.push(ending);
        }

        let store = server.store().borrow();
        let (trace, rejection) = (store.log().trace(), store.rejections.latest);
        Ok(Self { case, trace, observed: endpoint.take_observed(), rejection, endings, output })
    }
}

/// Runs the client until it exits, runs out of time, or sends more than `max_requests`.
async fn run_client(
    plan: &Plan,
    case: Case,
    server: &Server,
    launch: &Launch,
    max_requests: u64,
) -> Result<(Ending, Vec<String>)> {
    let mut store = server.store().subscribe();
    let before = requests(&store.borrow());
    let is_held = case == Case::HeldReply;
    let time_limit = if is_held { plan.time_limit + plan.patience } else { plan.time_limit };
    let mut process = launch.start()?;
    let ending = tokio::select! {
        ending = process.wait(time_limit) => Ending::Process(ending?),
        _ = store.wait_for(|store| requests(store) - before > max_requests) => Ending::Process(ProcessEnd::Flooded),
        () = still_waiting_after(plan.patience, server), if is_held => Ending::StillWaiting,
    };
    let printed = process.stop().await;
    // The requests that it left in flight still count.
    let _ = store.wait_for(|store| store.next_due().is_none()).await;
    Ok((ending, printed.lines().cloned().collect()))
}

/// Resolves only if the client has neither left nor retried, `patience` after its first request.
async fn still_waiting_after(patience: Span, server: &Server) {
    let mut store = server.store().subscribe();
    let _ = store.wait_for(|store| requests(store) > 0).await;
    let has_left =
        timeout(patience.into(), store.wait_for(|store| store.unanswered > 0 || requests(store) > 1)).await.is_ok();
    if has_left {
        pending::<()>().await;
    }
}

fn requests(store: &LiveStore) -> u64 {
    store.log().counts()[Count::Requests]
}
