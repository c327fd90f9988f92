//! The simulator's own store behind real HTTP, and the grading of a real client against it.

mod conditions;
mod contents;
mod fields;
pub(crate) mod grade;
mod listener;
mod live_store;
mod log;
mod network;
pub(crate) mod practice;
pub(crate) mod process;
mod request;
mod response;
mod route;
mod server;
pub(crate) mod server_grade;
#[cfg(test)]
mod tests;

pub(crate) use fields::FieldName;
pub(crate) use listener::{Lost, PRIVATE};
pub(crate) use live_store::LiveStore;
pub(crate) use log::Log;
pub(crate) use route::RoutePattern;
pub(crate) use server::Server;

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
