//! The simulator's own store behind real HTTP, and the grading of a real client against it.

mod contents;
pub(crate) mod grade;
mod live_store;
mod log;
mod network;
pub(crate) mod process;
mod request;
mod response;
mod server;
#[cfg(test)]
mod tests;

pub(crate) use live_store::LiveStore;
pub(crate) use log::Log;
pub(crate) use server::{Lost, Server};

use crate::error::{Error, Result};

/// Runs `work` on this thread, and abandons whatever it leaves running.
pub(crate) fn run<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Error::new)?;
    let result = runtime.block_on(work);
    runtime.shutdown_background();
    result
}
