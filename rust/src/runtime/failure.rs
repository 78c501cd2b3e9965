//! Why a command failed.

#![forbid(unsafe_code)]

use crate::jit::LaunchError;
use opencl_sys::cl_int;
use std::sync::Arc;
use std::time::Duration;

/// A failure as events and queues pass it on.
#[derive(Clone)]
pub struct Failure {
    pub code: cl_int,
    /// What went wrong in the kernel that caused this.
    pub report: Option<Arc<str>>,
}

/// Its text is the report that the application gets.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{kernel}: cancelled")]
    Cancelled { kernel: String },
    #[error("{kernel}: {cause}")]
    NotLaunched { kernel: String, cause: LaunchError },
    /// `fault` is one that the kernel had before, and survived.
    #[error(
        "{kernel}: stopped after {} ms (timeout_ms){}",
        limit.as_millis(),
        fault.as_ref().map(|fault| format!("; {fault}")).unwrap_or_default()
    )]
    TimedOut { kernel: String, limit: Duration, fault: Option<String> },
    /// With the launch's own report, which names the kernel.
    #[error("{0}")]
    Faulted(String),
    #[error("{kernel}: failed")]
    Interrupted { kernel: String },
    #[error("internal error: {0}")]
    Panicked(String),
}
