//! Where the application's callbacks run.
//!
//! A callback that the application's own call triggers runs inside that call. One that a command triggers goes to
//! the callback thread, in order, so that a slow or blocking callback can't hold up a queue.

#![forbid(unsafe_code)]

use crate::sys::fork::PerProcess;
use crate::sys::sync::Mutex;
use crate::sys::thread::spawn_detached;
use std::cell::Cell;
use std::sync::mpsc;
use std::time::Duration;

type Callback = Box<dyn FnOnce() + Send>;

/// An earlier callback may be waiting for a lock that the caller of [`catch_up`] holds.
const CATCH_UP_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Application,
    RunningCommands,
    CallbackThread,
}

thread_local! {
    static ROLE: Cell<Role> = const { Cell::new(Role::Application) };
}

static MAILBOX: PerProcess<mpsc::Sender<Callback>> = PerProcess::new(|| {
    let (sender, receiver) = mpsc::channel::<Callback>();
    spawn_detached("jocl-rs-notify", move || {
        ROLE.set(Role::CallbackThread);
        receiver.into_iter().for_each(|callback| callback());
    });
    sender
});

pub fn call(callback: impl FnOnce() + Send + 'static) {
    if ROLE.get() != Role::RunningCommands {
        callback();
    } else if let Err(mpsc::SendError(callback)) = MAILBOX.send(Box::new(callback)) {
        // The thread could not be started.
        callback();
    }
}

/// Runs `commands`, handing the callbacks that they trigger to the callback thread.
pub fn deferring<T>(commands: impl FnOnce() -> T) -> T {
    let role = ROLE.replace(Role::RunningCommands);
    let result = commands();
    ROLE.set(role);
    result
}

/// Waits until the callback thread has run what it was handed so far.
pub fn catch_up() {
    if ROLE.get() == Role::Application {
        let (reached, wait) = mpsc::channel::<()>();
        deferring(|| call(move || drop(reached)));
        let _ = wait.recv_timeout(CATCH_UP_LIMIT);
    }
}

/// Callbacks that run when their owner is dropped, newest first.
#[derive(Default)]
pub struct Destructors(Mutex<Vec<Callback>>);

impl Destructors {
    pub fn add(&self, callback: impl FnOnce() + Send + 'static) {
        self.0.lock().push(Box::new(callback));
    }
}

impl Drop for Destructors {
    fn drop(&mut self) {
        let callbacks = std::mem::take(self.0.get_mut());
        if !callbacks.is_empty() {
            call(move || callbacks.into_iter().rev().for_each(|callback| callback()));
        }
    }
}
