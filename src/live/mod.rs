//! Real HTTP: the simulator's own store behind it, a proxy that makes faults, and the graders of real code.

mod address;
mod conditions;
mod contents;
mod count;
mod fields;
pub(crate) mod grade;
mod keys;
mod listener;
mod live_store;
mod log;
mod network;
pub(crate) mod practice;
pub(crate) mod process;
pub(crate) mod proxy;
mod request;
mod response;
mod route;
mod secrets;
mod server;
pub(crate) mod server_grade;
#[cfg(test)]
mod tests;
mod watched;

pub(crate) use address::{HostPort, Reach, ServerUrl};
pub(crate) use count::CountCommand;
pub(crate) use fields::FieldName;
pub(crate) use listener::{Lost, PRIVATE};
pub(crate) use live_store::LiveStore;
pub(crate) use log::{Excerpt, Log};
pub(crate) use route::RoutePattern;
pub(crate) use server::Server;
pub(crate) use watched::Watched;

use crate::error::{Error, Result};

/// Runs `work` on this thread, and abandons whatever it leaves running.
pub(crate) fn run<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::new)?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}

/// New each time, so that a client which keeps a journal is not misled by an earlier run.
#[expect(clippy::disallowed_methods, reason = "it is made from the time")]
fn stamp() -> String {
    format!("{:x}", std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() % (1 << 40))
}
