//! What the pool takes from `sys::sync`, on loom's types. The model keeps the contracts, and not the implementation.

use std::cell::{Cell, RefCell};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::Duration;

pub(crate) use crate::atomic;
pub use loom::sync::RwLock;

thread_local!(static CONDVARS: RefCell<Vec<Arc<Sleepers>>> = const { RefCell::new(Vec::new()) });
loom::thread_local!(static IS_DISMISSED: Cell<bool> = Cell::new(false));

/// Whether [`end`] has cut short a wait of this thread. Until then a worker must go on, since loom tries other orders
/// only for the steps that it has seen.
pub fn is_dismissed() -> bool {
    IS_DISMISSED.with(Cell::get)
}

/// Ends every wait from now on, since loom requires all threads to end, and workers never do.
pub fn end() {
    for sleepers in CONDVARS.take() {
        sleepers.tickets.lock().unwrap().is_over = true;
        sleepers.changed.notify_all();
    }
}

/// Spinning only reads, so one poll stands for any number.
pub fn spin_until(_: Duration, done: impl Fn() -> bool) -> bool {
    done()
}

#[derive(Default)]
pub struct Mutex<T>(loom::sync::Mutex<T>);

pub struct MutexGuard<'a, T> {
    mutex: &'a Mutex<T>,
    /// Absent during a wait.
    held: Option<loom::sync::MutexGuard<'a, T>>,
}

impl<T> Mutex<T> {
    pub fn new(value: T) -> Mutex<T> {
        Mutex(loom::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        MutexGuard { mutex: self, held: Some(self.0.lock().unwrap()) }
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.held.as_ref().unwrap()
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.held.as_mut().unwrap()
    }
}

/// Has no spurious wake-ups. A wait with a limit may time out at any point of the schedule.
pub struct Condvar(Arc<Sleepers>);

#[derive(Default)]
struct Sleepers {
    tickets: loom::sync::Mutex<Tickets>,
    changed: loom::sync::Condvar,
}

#[derive(Default)]
struct Tickets {
    /// The waiters that no wake-up is meant for yet.
    waiting: usize,
    /// Any waiter may take one.
    wakeups: usize,
    is_over: bool,
}

impl Default for Condvar {
    fn default() -> Condvar {
        let sleepers = Arc::<Sleepers>::default();
        CONDVARS.with_borrow_mut(|all| all.push(sleepers.clone()));
        Condvar(sleepers)
    }
}

impl Condvar {
    pub fn wait<T>(&self, guard: &mut MutexGuard<T>, limit: Option<Duration>) -> bool {
        self.0.tickets.lock().unwrap().waiting += 1;
        guard.held = None;
        let mut tickets = self.0.tickets.lock().unwrap();
        while tickets.wakeups == 0 && limit.is_none() && !tickets.is_over {
            tickets = self.0.changed.wait(tickets).unwrap();
        }
        let is_woken = tickets.wakeups > 0;
        *if is_woken { &mut tickets.wakeups } else { &mut tickets.waiting } -= 1;
        IS_DISMISSED.with(|is_dismissed| is_dismissed.set(!is_woken && tickets.is_over));
        drop(tickets);
        *guard = guard.mutex.lock();
        is_woken
    }

    pub fn notify_one(&self) -> bool {
        let mut tickets = self.0.tickets.lock().unwrap();
        let has_sleeper = tickets.waiting > 0;
        if has_sleeper {
            (tickets.waiting, tickets.wakeups) = (tickets.waiting - 1, tickets.wakeups + 1);
            self.0.changed.notify_one();
        }
        has_sleeper
    }
}
