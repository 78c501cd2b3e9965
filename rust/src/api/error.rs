//! An OpenCL error code with its cause, which goes to the log at level `info`.

#![forbid(unsafe_code)]

use crate::runtime::Failure;
use opencl_sys::cl_int;
use std::cell::Cell;
use std::sync::Arc;

pub type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug)]
pub struct Error {
    pub code: cl_int,
    pub cause: &'static str,
}

pub fn error(code: cl_int, cause: &'static str) -> Error {
    Error { code, cause }
}

/// Fails with `code` and `cause` unless `holds`.
pub fn ensure(holds: bool, code: cl_int, cause: &'static str) -> Result {
    if holds { Ok(()) } else { Err(error(code, cause)) }
}

thread_local! {
    static FAILURE_REPORT: Cell<Option<Arc<str>>> = const { Cell::new(None) };
}

/// The report of the failed kernel, if one caused the error that this thread's last call returned.
pub fn take_failure_report() -> Option<String> {
    FAILURE_REPORT.try_with(Cell::take).ok()?.as_deref().map(String::from)
}

impl Error {
    const FAILED_COMMAND: &str = "a command failed";

    /// Notes that the entry point `function` is returning this error.
    #[cold]
    pub fn announce(self, function: &str) -> cl_int {
        if self.cause != Self::FAILED_COMMAND {
            // An earlier report that nobody took must not be mistaken for this error's.
            take_failure_report();
        }
        log::info!("{}: error {}: {}", function.trim_start_matches("jocl_rs::api::"), self.code, self.cause);
        self.code
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Error {
        // Fails only in a thread that is exiting.
        let _ = FAILURE_REPORT.try_with(|report| report.set(failure.report));
        error(failure.code, Error::FAILED_COMMAND)
    }
}
