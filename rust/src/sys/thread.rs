//! Starting the library's own threads, and reading their panics.

#![forbid(unsafe_code)]

use std::any::Any;

/// Starts a thread that is never joined. Says whether it could.
pub fn spawn_detached(name: &str, body: impl FnOnce() + Send + 'static) -> bool {
    let started = std::thread::Builder::new().name(name.into()).spawn(body);
    started.inspect_err(|error| log::error!("can't start the thread {name}: {error}")).is_ok()
}

/// The message of a caught panic.
pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let literal = payload.downcast_ref::<&str>().copied();
    literal.or_else(|| payload.downcast_ref::<String>().map(String::as_str)).unwrap_or("a panic")
}
